//! Every op, with its name and purity. Primitives have their own table, with their evaluation.

use crate::{CalleesId, DriverId, FieldId, FuncId, LayoutId, Prim, Service, Storage, Vector};

/// What a failed `check` reports.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Fault {
    NoneUsed,
    IndexOutOfRange,
    DivisionByZero,
    Assertion,
    BadSlice,
    BadUnpack,
    BadCharacter,
    /// Reached what inference proved unreachable.
    Unreachable,
    Unassigned,
    UnboundLocal,
}

impl Fault {
    pub const ALL: [Fault; 10] = {
        use Fault::*;
        [
            NoneUsed,
            IndexOutOfRange,
            DivisionByZero,
            Assertion,
            BadSlice,
            BadUnpack,
            BadCharacter,
            Unreachable,
            Unassigned,
            UnboundLocal,
        ]
    };

    pub fn name(self) -> &'static str {
        [
            "none",
            "index",
            "zero",
            "assert",
            "slice",
            "unpack",
            "character",
            "unreachable",
            "unassigned",
            "unbound",
        ][self as usize]
    }

    pub fn message(self) -> &'static str {
        match self {
            Fault::NoneUsed => "None is used where an object is needed",
            Fault::IndexOutOfRange => "index out of range",
            Fault::DivisionByZero => "division by zero",
            Fault::Assertion => "assertion failed",
            Fault::BadSlice => "the bounds of a slice don't fit",
            Fault::BadUnpack => "wrong number of values to unpack",
            Fault::BadCharacter => "character code out of range",
            Fault::Unassigned => "this attribute has not been assigned",
            Fault::UnboundLocal => "this variable has not been assigned",
            Fault::Unreachable => "reached code that should be unreachable",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purity {
    /// Equal arguments give equal results. It may be reused or dropped, but not hoisted: a
    /// check before it may be what makes it safe.
    Pure,
    /// Reads or allocates: it may be dropped if its result is unused.
    Removable,
    Effectful,
}

macro_rules! ops {
    ($($(#[$doc:meta])* $variant:ident $(($($payload:ty),*))? $name:literal $purity:ident,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Op {
            Prim(Prim),
            $($(#[$doc])* $variant $(($($payload),*))?,)*
        }

        impl Op {
            pub fn name(self) -> &'static str {
                match self {
                    Op::Prim(prim) => prim.name(),
                    $(Op::$variant { .. } => $name,)*
                }
            }

            pub fn purity(self) -> Purity {
                match self {
                    Op::Prim(_) => Purity::Pure,
                    $(Op::$variant { .. } => Purity::$purity,)*
                }
            }
        }
    };
}

ops! {
    /// `(word, a, b) -> a` if the word is not zero, else `b`.
    Select "select" Pure,
    /// `(word, details...)`: stops the program with the instruction's origin if the word is zero. The
    /// details are for the message: an index and a length, or a [template](super::message) and its values.
    Check(Fault) "check" Effectful,

    /// `() -> ref`, zeroed. Raises `MemoryError`.
    New(LayoutId) "new" Removable,
    /// `(length: int) -> ref`, zeroed. Raises `MemoryError`, also for a negative length.
    NewArray(LayoutId) "new_array" Removable,
    /// `(ref) -> word`: the object's layout.
    ClassOf "class_of" Pure,
    /// `(array) -> int`.
    Length "length" Pure,
    /// `(ref) -> value`.
    GetField(FieldId) "get_field" Removable,
    /// `(ref, value)`.
    SetField(FieldId) "set_field" Effectful,
    /// `(array, index: int) -> value`.
    GetItem(LayoutId) "get_item" Removable,
    /// Like `get_item`, from an array that never changes once it is filled.
    GetFrozenItem(LayoutId) "get_frozen_item" Removable,
    /// `(array, index: int, value)`.
    SetItem(LayoutId) "set_item" Effectful,
    /// `(from, to, from_index, to_index, count)`. The ranges may overlap. The layout is `to`'s;
    /// `from` has the same item storage.
    CopyItems(LayoutId) "copy_items" Effectful,
    /// `(address: word) -> value` at that address plus the offset, in data that never changes:
    /// the tables of methods and class attributes.
    LoadConstant(Storage, u32) "load_constant" Pure,

    /// `(word or ref) -> value` at that address plus the offset. Never cached, never reordered.
    RawLoad(Storage, u32) "raw_load" Removable,
    /// `(word or ref, value)`, with no barrier.
    RawStore(Storage, u32) "raw_store" Effectful,
    /// `(to: word, from: word, bytes: word)`.
    RawCopy "raw_copy" Effectful,
    /// `(to: word, byte: word, bytes: word)`.
    RawFill "raw_fill" Effectful,
    /// `(words...)`: a row of [`Vector`], which is as raw as the ops above.
    Vector(Vector) "vector" Effectful,
    /// `() -> word`, in pages of 64 KiB.
    MemorySize "memory_size" Removable,
    /// `(pages: word) -> word`: the old size, or all ones.
    MemoryGrow "memory_grow" Effectful,
    /// `(ref) -> word`, good until the next collection.
    AddressOf "address_of" Removable,
    /// `(word) -> ref`.
    RefAt "ref_at" Removable,
    /// `(ref)`: under reference counting, the object lives at least until here.
    KeepAlive "keep_alive" Effectful,
    /// `()`: under reference counting, runs the finalizers of the objects that have died.
    Finalize "finalize" Effectful,
    /// `(class: word)`: an exception starts here, as far as its traceback goes.
    Raising "raising" Effectful,

    Call(FuncId) "call" Effectful,
    /// `(pointer: word, arguments...)`.
    CallIndirect(CalleesId) "call_indirect" Effectful,
    /// `(word, arguments...)`: calls if the word is not zero, with no branch that the JIT sees.
    CallIf(FuncId) "call_if" Effectful,
    /// `(value, arguments...) -> value` unless that is zero or null, else the call's result.
    CallIfZero(FuncId) "call_if_zero" Effectful,
    /// `(up to four values of any type) -> int`. The host gets their bits, a `ref` as its address.
    Host(Service) "host" Effectful,

    /// `(greens..., reds...)`, in the driver's order. With `reds='auto'`, `lower` gives the greens.
    MergePoint(DriverId) "merge_point" Effectful,
    /// `(greens...)` or `()`: `can_enter_jit`. The next merge point closes a loop of the guest program.
    LoopHeader(DriverId) "loop_header" Effectful,
    /// `(value) -> value`, which a trace guards and takes as a constant.
    Promote "promote" Effectful,
    /// `(value) -> value`, which a trace takes as a constant with no guard.
    Sample "sample" Effectful,
    /// `() -> word`.
    WeAreJitted "we_are_jitted" Pure,
    /// `(value) -> word`.
    IsConstant "is_constant" Removable,
    /// `(value) -> word`.
    IsVirtual "is_virtual" Removable,
    /// `(value)`: stops a program whose trace does not know the value.
    AssertGreen "assert_green" Effectful,
    /// `(ref, class: word)`.
    RecordExactClass "record_exact_class" Effectful,
    /// `(text: ref, ints...)`: a note in the trace.
    JitDebug "jit_debug" Effectful,
    /// `(ref) -> ref`: a virtualizable that no suspended trace holds, so its fields need no forcing.
    AccessDirectly "access_directly" Effectful,
    /// `(ref)`: makes a suspended trace write a virtualizable back. The field is its token.
    ForceVirtualizable(FieldId) "force_virtualizable" Effectful,
}

impl Op {
    /// The function that the op calls, if it names one.
    pub fn callee(self) -> Option<FuncId> {
        match self {
            Op::Call(callee) | Op::CallIf(callee) | Op::CallIfZero(callee) => Some(callee),
            _ => None,
        }
    }

    /// A function with such an op is never recorded through.
    pub fn is_untraceable(self) -> bool {
        matches!(self, Op::Host(_) | Op::RawStore(..) | Op::RawCopy | Op::RawFill)
            || matches!(self, Op::MemorySize | Op::MemoryGrow | Op::AddressOf | Op::RefAt)
            || matches!(self, Op::Vector(_))
    }

    /// Whether it is there for the JIT, and gone from the program once that is linked.
    pub fn is_for_jit(self) -> bool {
        use Op::*;
        matches!(self, MergePoint(_) | LoopHeader(_) | CallIf(_) | CallIfZero(_))
            || matches!(self, Promote | Sample | WeAreJitted | IsConstant | IsVirtual | AssertGreen)
            || matches!(self, RecordExactClass | JitDebug | AccessDirectly | ForceVirtualizable(_))
    }

    pub fn is_call(self) -> bool {
        self.callee().is_some() || matches!(self, Op::CallIndirect(_))
    }
}

impl From<Prim> for Op {
    fn from(prim: Prim) -> Op {
        Op::Prim(prim)
    }
}
