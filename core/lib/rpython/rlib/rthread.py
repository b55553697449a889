"""Thread-local variables and the like, for a program that has only one thread."""


class RThreadError(Exception):
    pass


error = RThreadError


def get_ident():
    return 1


get_or_make_ident = get_ident


def _define_variable(owner, getter, setter, initial):
    """Each variable has a class of its own, and so a type of its own."""
    class Variable(object):
        def _cleanup_(self):
            self.value = initial

    def put(value):
        variable.value = value

    variable = Variable()
    variable._cleanup_()
    setattr(owner, getter, lambda: variable.value)
    setattr(owner, setter, put)


class ThreadLocalField(object):
    def __init__(self, FIELDTYPE, fieldname, loop_invariant=False):
        _define_variable(self, 'getraw', 'setraw', FIELDTYPE._convert(0))
        self.get_or_make_raw = self.getraw

    def _freeze_(self):
        return True


class ThreadLocalReference(ThreadLocalField):
    def __init__(self, Cls, loop_invariant=False):
        _define_variable(self, 'get', 'set', None)

    @staticmethod
    def automatic_keepalive(config):
        return True


class Lock(object):
    def __init__(self):
        self._is_held = False

    def acquire(self, flag):
        if self._is_held and flag:
            raise RThreadError("the only thread would wait for itself")
        was_free, self._is_held = not self._is_held, True
        return was_free

    def release(self):
        if not self._is_held:
            raise RThreadError("the lock was not previously acquired")
        self._is_held = False

    def __enter__(self):
        self.acquire(True)

    def __exit__(self, *exception):
        self.release()


def allocate_lock():
    return Lock()


# Any other name imports too, and is refused if the running program needs it.
_absent_ = True
