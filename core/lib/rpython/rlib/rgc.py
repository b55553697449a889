"""The collector, as far as a program can steer it."""
from kindling.intrinsics import inline, we_are_translated


def collect(generation=2):
    """A full collection, which clears weak references and runs finalizers.

    Reference counting has done both already, and finds no cycles.
    """
    if we_are_translated():
        from _abi import COUNTS_REFERENCES
        from kindling import collector
        if not COUNTS_REFERENCES:
            collector.collect()
collect._jit_look_inside_ = False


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
    """A permission that is not used."""


def increase_root_stack_depth(new_depth):
    """The host sets the depth of the stack."""


@inline
def add_memory_pressure(estimate, object=None):
    """Nothing to count: a program holds no memory outside its heap."""


def _unchanged(func):
    return func


# In RPython these ask translation to prove something. They change no program.
no_collect = no_release_gil = must_be_light_finalizer = _unchanged
