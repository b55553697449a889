"""Gives an operation a site, which goes into the traceback of whatever it raises."""
from kindling.intrinsics import spreading
from kindling.python3.model.tracebacks import passing


def sited(function):
    @spreading
    def at_site(site, *operands):
        try:
            return function(*operands)
        except Exception as exception:
            raise passing(exception, site)

    at_site.__name__ = function.__name__ + '_at'
    at_site._dont_inline_ = True
    return at_site
