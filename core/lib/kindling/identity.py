"""What tells an instance from all others, wherever the collector moves it."""
from kindling.collector import ids
from kindling.intrinsics import address_of, elidable, generic, inline, oopspec


@inline
def identity_hash(instance):
    if instance is None:
        return 0
    return _identity_hash(instance)


@oopspec('identity_hash(instance)')
@elidable
@generic
def _identity_hash(instance):
    return ids.identity_hash(address_of(instance))


@generic
def unique_id(instance):
    if instance is None:
        return 0
    return ids.unique_id(address_of(instance))
unique_id._jit_look_inside_ = False
