"""The collector, as far as a program can steer it."""
from kindling.intrinsics import generic, inline, is_a, we_are_translated


def collect(generation=2):
    """A full collection, which clears weak references and runs finalizers.

    Reference counting has done both already, and finds no cycles.
    """
    if we_are_translated():
        from _abi import COUNTS_REFERENCES
        from kindling import collector
        if not COUNTS_REFERENCES:
            collector.collect()
    else:
        import _host
        _host.collect_cycles()
collect._jit_look_inside_ = False


def collect_step():
    """A whole collection is the only step there is. Gives the states before and after it."""
    collect()
    return _COLLECTING << 8 | _AT_REST


_AT_REST, _COLLECTING = 0, 1


def old_state(states):
    return states >> 8 & 0xff


def new_state(states):
    return states & 0xff


def is_done(states):
    return is_done__states(old_state(states), new_state(states))


def is_done__states(oldstate, newstate):
    return oldstate != _AT_REST and newstate == _AT_REST


def disable():
    """Puts off major collections for as long as memory lasts."""
    _pause(1)


def enable():
    _pause(0)


def _pause(paused):
    if we_are_translated():
        from kindling import collector
        collector.pause(paused)
_pause._jit_look_inside_ = False


def isenabled():
    if we_are_translated():
        from kindling import collector
        return not collector.is_paused()
    return True
isenabled._jit_look_inside_ = False


@inline
def can_move(obj):
    """No object is promised its place."""
    return True


@inline
def pin(obj):
    """Always declines, as RPython's may."""
    return False


@inline
def unpin(obj):
    pass


@inline
def may_ignore_finalizer(obj):
    """Takes the object off its `FinalizerQueue`. A `__del__` runs all the same."""
    if we_are_translated() and is_a(obj, 'instance'):
        object.__setattr__(obj, '_kindling_is_queued', False)


class _Guard(object):
    """Lives as long as its object does, and has the `__del__` that the object lacks."""


def _refuse_counting():
    from _abi import COUNTS_REFERENCES
    if COUNTS_REFERENCES:
        raise NotImplementedError("`--gc refcount` has no `FinalizerQueue`: use `__del__`")
_refuse_counting._annspecialcase_ = 'specialize:memo'


class FinalizerQueue(object):
    """A subclass names its `Class`, and has a `finalizer_trigger` that calls `next_dead`."""

    def _freeze_(self):
        return True

    def _guard_class(queue):
        class Guard(_Guard):
            def __del__(self):
                if self.owner._kindling_is_queued:
                    Guard.arrived.append(self.owner)
                    queue.finalizer_trigger()

        # A queue of two stacks: the dead arrive on one, and are taken from the other.
        Guard.arrived, Guard.leaving = [], []
        return queue.__dict__.setdefault('_Guard', Guard)
    _guard_class._annspecialcase_ = 'specialize:memo'

    def register_finalizer(self, obj):
        """An object that is made at import time never dies."""
        if we_are_translated():
            _refuse_counting()
            assert isinstance(obj, self.Class)
            guard = self._guard_class()()
            guard.owner = obj
            object.__setattr__(obj, '_kindling_guard', guard)
            object.__setattr__(obj, '_kindling_is_queued', True)
    register_finalizer._annspecialcase_ = 'specialize:arg(0)'
    register_finalizer._jit_look_inside_ = False

    def next_dead(self):
        """None if there is none."""
        Guard = self._guard_class()
        if not Guard.leaving:
            while Guard.arrived:
                Guard.leaving.append(Guard.arrived.pop())
        return Guard.leaving.pop() if Guard.leaving else None
    next_dead._annspecialcase_ = 'specialize:arg(0)'
    next_dead._jit_look_inside_ = False


def increase_root_stack_depth(new_depth):
    """The host sets the depth of the stack."""


@inline
def add_memory_pressure(estimate, object=None):
    """Nothing to count: a program holds no memory outside its heap."""


@inline
def cast_instance_to_gcref(x):
    from rpython.rtyper import annlowlevel
    return annlowlevel.cast_instance_to_gcref(x)


def try_cast_gcref_to_instance(Class, gcref):
    from rpython.rtyper import annlowlevel
    return annlowlevel.try_cast_gcref_to_instance(Class, gcref)
try_cast_gcref_to_instance._annspecialcase_ = 'specialize:arg(0)'


def cast_gcref_to_int(gcref):
    return gcref._hash_()


# Arrays of `lltype`

@inline
def ll_arraycopy(source, dest, source_start, dest_start, length):
    """The ranges may overlap."""
    from rpython.rtyper.lltypesystem import memory
    memory.copy(source._moved(source_start), dest._moved(dest_start), length * source._item_size)


@inline
def ll_arraymove(array, source_start, dest_start, length):
    ll_arraycopy(array, array, source_start, dest_start, length)


@generic
def ll_arrayfill(array, item):
    for i in range(len(array)):
        array[i] = item


@inline
def ll_arrayclear(array):
    from rpython.rtyper.lltypesystem import memory
    memory.fill(array, 0, len(array) * array._item_size)


def _unchanged(func):
    return func


# In RPython these ask translation to prove something. They change no program.
no_collect = no_release_gil = must_be_light_finalizer = _unchanged
