"""The collector, as far as a program can steer it."""
from kindling.intrinsics import inline, we_are_translated


def collect(generation=2):
    """A full collection, which clears weak references and runs finalizers."""
    if we_are_translated():
        from kindling import collector
        collector.collect()
collect._jit_look_inside_ = False


@inline
def add_memory_pressure(estimate, object=None):
    """Nothing to count: a program holds no memory outside its heap."""


def _unchanged(func):
    return func


# In RPython these ask translation to prove something. They change no program.
no_collect = no_release_gil = must_be_light_finalizer = _unchanged
