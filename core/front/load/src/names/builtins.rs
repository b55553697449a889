//! The built-in functions, and the methods of built-in classes.

use crate::Value;

crate::name_table! {
    /// A function of `__builtin__` that is written in Rust. Built-in classes are in [`crate::Type`].
    pub enum BuiltinFunction {
        Abs = "abs",
        All = "all",
        Any = "any",
        Apply = "apply",
        Bin = "bin",
        Callable = "callable",
        Chr = "chr",
        Cmp = "cmp",
        Compile = "compile",
        DelAttr = "delattr",
        Dir = "dir",
        DivMod = "divmod",
        Eval = "eval",
        Exit = "exit",
        Filter = "filter",
        Format = "format",
        GetAttr = "getattr",
        Globals = "globals",
        HasAttr = "hasattr",
        Hash = "hash",
        Hex = "hex",
        Id = "id",
        Import = "__import__",
        Intern = "intern",
        IsInstance = "isinstance",
        IsSubclass = "issubclass",
        Iter = "iter",
        Len = "len",
        Locals = "locals",
        Map = "map",
        Max = "max",
        Min = "min",
        Next = "next",
        Oct = "oct",
        Ord = "ord",
        Pow = "pow",
        Print = "print",
        Range = "range",
        Reduce = "reduce",
        Repr = "repr",
        Round = "round",
        SetAttr = "setattr",
        Sorted = "sorted",
        Sum = "sum",
        UniChr = "unichr",
        Vars = "vars",
        Zip = "zip",
    }
}

crate::name_table! {
    /// The methods of strings, lists and dicts that a later stage has a rule for.
    pub enum BuiltinMethod {
        Append = "append",
        Capitalize = "capitalize",
        Clear = "clear",
        Copy = "copy",
        Count = "count",
        Decode = "decode",
        Encode = "encode",
        EndsWith = "endswith",
        Extend = "extend",
        Format = "format",
        Get = "get",
        HasKey = "has_key",
        Index = "index",
        Insert = "insert",
        Items = "items",
        IterItems = "iteritems",
        IterKeys = "iterkeys",
        IterValues = "itervalues",
        Join = "join",
        Keys = "keys",
        Lower = "lower",
        LStrip = "lstrip",
        Pop = "pop",
        PopItem = "popitem",
        Remove = "remove",
        Replace = "replace",
        Reverse = "reverse",
        RStrip = "rstrip",
        SetDefault = "setdefault",
        Sort = "sort",
        StartsWith = "startswith",
        Strip = "strip",
        Update = "update",
        Upper = "upper",
        Values = "values",
    }
}

impl BuiltinFunction {
    pub fn of(value: &Value) -> Option<BuiltinFunction> {
        match value {
            Value::Builtin(builtin) => builtin.function,
            _ => None,
        }
    }
}
