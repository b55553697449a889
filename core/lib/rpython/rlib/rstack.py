"""How deep the recursion is."""
from kindling.intrinsics import raw_load, we_are_translated


def stack_check():
    """Nothing to do: every function that can recurse checks the stack."""


def stack_almost_full():
    """Whether less than a sixteenth is left."""
    if not we_are_translated():
        return False
    from _abi import SHADOW_LIMIT, SHADOW_TOP
    from kindling.collector.roots import STACK_BASE
    limit = raw_load('u32', SHADOW_LIMIT)
    return limit - raw_load('u32', SHADOW_TOP) < limit - raw_load('u32', STACK_BASE) >> 4
stack_almost_full._jit_look_inside_ = False

# Any other name imports too, and is refused if the running program needs it.
_absent_ = True
