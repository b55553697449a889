"""Stand-ins for the members of modules that Kindling lacks, which `rpython/absent.rs` lists.

A stand-in is a class, so that it can be derived from and named by an `except`.
"""

_TESTERS = ('pytest.', 'py.test.', 'unittest.', 'doctest.')
# The members that only describe a test. Any other call would run or judge one, and seem to have
# passed.
_MARKERS = ('mark', 'fixture', 'yield_fixture', 'param', 'importorskip', 'skip', 'skipIf',
            'skipUnless', 'expectedFailure')


class _StandIn(type):
    def __getattr__(cls, name):
        if name.startswith('_') or '_absent_' not in cls.__dict__:
            raise AttributeError("'%s' has no attribute '%s'" % (cls.__name__, name))
        member = stand_in('%s.%s' % (cls._absent_, name), cls._is_tool_)
        setattr(cls, name, member)
        return member

    def __call__(cls, *args, **keywords):
        if not cls._is_tool_:
            cls._refuse()
        if cls._absent_.startswith(_TESTERS):
            if not any(part in _MARKERS for part in cls._absent_.split('.')):
                cls._refuse()
            if len(args) == 1 and callable(args[0]) and not keywords:
                return args[0]
        return stand_in(cls._absent_, True)

    def _refuse(cls, *operands):
        raise NotImplementedError("Kindling has no `%s`" % cls._absent_)

    # A value that could change what the program does is refused, and not made up.
    __nonzero__ = __iter__ = __getitem__ = __len__ = __int__ = _refuse
    __setitem__ = __delitem__ = __contains__ = _refuse


def stand_in(name, is_tool):
    return _StandIn(name.rpartition('.')[2], (object,), {'_absent_': name, '_is_tool_': is_tool})
