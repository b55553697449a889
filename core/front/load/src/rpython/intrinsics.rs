//! The functions and classes of the library that the translator implements itself.

use super::Mark;
use crate::{Class, Function, Value};

crate::name_table! {
    /// A function of `core/lib/kindling/intrinsics.py`, which documents each.
    pub enum Intrinsic {
        // The machine
        Prim = "prim",
        Host = "host",
        Check = "check",
        RawLoad = "raw_load",
        RawStore = "raw_store",
        RawCopy = "raw_copy",
        RawFill = "raw_fill",
        Vector = "vector",
        MemorySize = "memory_size",
        MemoryGrow = "memory_grow",
        AddressOf = "address_of",

        // Types
        IsA = "is_a",
        ClassName = "class_name",
        WeAreTranslated = "we_are_translated",
        IsKnown = "is_known",
        Instantiate = "instantiate",
        Intmask = "intmask",
        WideCharacter = "wide_character",
        Ovfcheck = "ovfcheck",
        Erase = "erase",
        Unerase = "unerase",

        // Strings, arrays, lists and dicts
        NewLike = "new_like",
        GetItem = "get_item",
        SetItem = "set_item",
        CopyItems = "copy_items",
        ExpectText = "expect_text",
        HoldsRefs = "holds_refs",
        ClearItem = "clear_item",
        GetField = "get_field",
        SetField = "set_field",
        NewDictLike = "new_dict_like",

        // The JIT
        Promote = "promote",
        Sample = "sample",
        WeAreJitted = "we_are_jitted",
        IsConstant = "is_constant",
        IsVirtual = "is_virtual",
        AssertGreen = "assert_green",
        RecordExactClass = "record_exact_class",
        JitDebug = "jit_debug",
        AccessDirectly = "access_directly",
        ForceVirtualizable = "force_virtualizable",
        CallIf = "call_if",
        CallIfZero = "call_if_zero",
        JitMergePoint = "jit_merge_point",
        CanEnterJit = "can_enter_jit",
    }
}

crate::name_table! {
    /// A class that stands for a type of the translator's own.
    pub enum IntrinsicClass {
        /// `OrderedDict`, since every dict keeps its order.
        Dict = "dict",
        /// `r_dict(eq, hash, ...)`. A prebuilt one has `key_eq`, `key_hash` and `items()`.
        RDict = "r_dict",
        /// A prebuilt result of `erase`, with `key` and `value`.
        Erased = "erased",
        UnrollingIterable = "unrolling_iterable",
    }
}

crate::name_table! {
    /// The functions of `operator` that become the operation itself, so that `ovfcheck` or an
    /// `except` around the call applies to it.
    pub enum OperatorFunction {
        Neg = "neg",
        Abs = "abs",
        GetItem = "getitem",
        SetItem = "setitem",
        DelItem = "delitem",
        Add = "add",
        Sub = "sub",
        Mul = "mul",
        Div = "div",
        FloorDiv = "floordiv",
        Mod = "mod",
        LShift = "lshift",
    }
}

impl Intrinsic {
    pub fn of(function: &Function) -> Option<Intrinsic> {
        Intrinsic::from_name(Mark::Intrinsic.get(&function.dict)?.as_str()?)
    }

    pub fn of_value(value: &Value) -> Option<Intrinsic> {
        Intrinsic::of(value.as_function()?)
    }
}

impl IntrinsicClass {
    /// Subclasses inherit it.
    pub fn of(class: &Class) -> Option<IntrinsicClass> {
        IntrinsicClass::from_name(Mark::Intrinsic.inherited(class)?.as_str()?)
    }
}

impl OperatorFunction {
    pub fn of(function: &Function) -> Option<OperatorFunction> {
        OperatorFunction::from_name(Mark::Operator.get(&function.dict)?.as_str()?)
    }
}
