"""From the start of the run to the program's entry point."""
from kindling.intrinsics import host, inline, intmask, is_a
from kindling.replies import take_reply


def main(entry):
    if _takes_arguments(entry):
        return _exit_status(entry(_arguments()))
    return _exit_status(entry())
main._annspecialcase_ = 'specialize:arg(0)'


def _takes_arguments(entry):
    is_bound = getattr(entry, 'im_self', None) is not None
    code = getattr(entry, 'im_func', entry).func_code
    has_star = code.co_flags & 4 != 0
    return has_star or code.co_argcount > is_bound
_takes_arguments._annspecialcase_ = 'specialize:memo'


def _arguments():
    count = host('argument_count')
    argv = []
    while len(argv) < count:
        argv.append(take_reply(host('argument', len(argv))))
    return argv


@inline
def _exit_status(result):
    if is_a(result, 'none'):
        return 0
    return intmask(result)
