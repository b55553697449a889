"""Between RPython's values and low-level pointers."""
from kindling.intrinsics import inline
from rpython.rlib.objectmodel import compute_unique_id, specialize
from rpython.rtyper.lltypesystem import llmemory, lltype

_helpers, _blocks = {}, {}


@specialize.memo()
def llhelper(F, f):
    if (F, f) not in _helpers:
        _helpers[F, f] = lltype.functionptr(F.TO, f.__name__, f)
    return _helpers[F, f]


@inline
def hlstr(text):
    """A string has no other, low-level form."""
    return text


hlunicode = llstr = llunicode = hlstr


@specialize.memo()
def _block_for(cls):
    """The class of blocks that hold the instances of the family of `cls`."""
    root = [base for base in cls.__mro__ if base is not object and '_mixin_' not in vars(base)][-1]
    if root not in _blocks:
        class Holder(llmemory.InstanceBlock):
            def identity(self):
                return compute_unique_id(self.instance)
        _blocks[root] = Holder
    return _blocks[root]


@inline
def cast_instance_to_gcref(instance):
    if instance is None:
        return lltype.nullptr(llmemory.GCREF.TO)
    block = _block_for(type(instance))(0, 0)
    block.instance = instance
    return llmemory.GCREF.TO._pointer(block, 0)


@specialize.arg(0)
def try_cast_gcref_to_instance(Class, gcref):
    block = gcref._block
    if isinstance(block, _block_for(Class)):
        instance = block.instance
        if isinstance(instance, Class):
            return instance
    return None


@specialize.arg(0)
def cast_gcref_to_instance(Class, gcref):
    instance = try_cast_gcref_to_instance(Class, gcref)
    assert instance is not None or not gcref
    return instance


# Any other name imports too, and is refused if the running program needs it.
_absent_ = True
