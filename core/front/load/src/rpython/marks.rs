//! Marks: the attributes through which a program and the library speak to the translator.
//!
//! A hint such as `@elidable` only sets a mark. Import time treats marks as ordinary attributes, and
//! the later stages read them through [`Mark`]. The flags that only the JIT reads are in the IR's table of hints.

use crate::{Class, Dict, Value};

crate::name_table! {
    pub enum Mark {
        // RPython's marks on functions
        /// `True`, or `'try'` to leave the decision to the inliner.
        AlwaysInline = "_always_inline_",
        DontInline = "_dont_inline_",
        /// The policy of `specialize`, such as `'specialize:arg(0)'`.
        Specialize = "_annspecialcase_",
        /// The declared types of the parameters.
        EnforceArgs = "_annenforceargs_",
        /// The declared type of the result.
        EnforceResult = "_annenforceresult_",
        NotRPython = "_not_rpython_",
        /// `False` keeps traces out of the function. Either value overrides the `jitpolicy`.
        LookInside = "_jit_look_inside_",
        /// The operation that the JIT knows the function as, such as `'str.concat(a, b)'`.
        Oopspec = "oopspec",

        // RPython's marks on classes
        Mixin = "_mixin_",
        /// All the fields that the class may have. Python's `__slots__` counts as this too.
        Attrs = "_attrs_",
        Immutable = "_immutable_",
        /// Names of fields, each with an optional `?` and `[*]`.
        ImmutableFields = "_immutable_fields_",
        /// Names of fields, each with an optional `[*]`.
        Virtualizable = "_virtualizable_",
        /// A method. If it returns `True`, the attributes of the instance are constants.
        Freeze = "_freeze_",
        /// A method that is called before the instance goes into the prebuilt heap.
        Cleanup = "_cleanup_",

        // The library's marks on functions
        /// The name of an [`Intrinsic`](super::Intrinsic), or on a class of an
        /// [`IntrinsicClass`](super::IntrinsicClass).
        Intrinsic = "_intrinsic_",
        /// The function's name in the module `operator`.
        Operator = "_operator_",
        /// On a function or in a module's globals: code over raw memory, which may not allocate and
        /// gets no GC code and no stack check.
        Raw = "_raw_",
        /// In a module's globals: its code is trusted, and only a build with the verifiers checks its
        /// indexes and its uses of `None`.
        Unchecked = "_unchecked_",
        /// A call may start a collection, although the function allocates nothing.
        Collects = "_collects_",
        /// A call may pass keywords that the function has no parameter for.
        DropsKeywords = "_drops_keywords_",
        /// On a function with `*args`: it gets a copy for each number of them, whatever their types,
        /// and takes them as plain parameters.
        Spreads = "_spreads_",
        /// What an operation does with lists and dicts: see `containers` in `intrinsics.py`.
        Containers = "_containers_",
        /// On the `next` of a generator's frame class: the generator function.
        Resumes = "_resumes_",
        /// On a function with `*args`: what it gets for an argument that is written `bytes`. The
        /// evaluator reads this one.
        ForBytes = "_for_bytes_",

        // The library's marks on classes
        /// `(bits, signed)`, on `r_uint` and the sized integers.
        Integer = "_integer_",
        /// An integer of 128 bits.
        WideInteger = "_is_wide_integer_",
        /// A pointer of `lltype`.
        Pointer = "_is_pointer_",
        /// Instances compare by value: a shader's vectors and matrices, and `r_singlefloat`.
        ByValue = "_is_value_",
        /// The method that `==` calls for wide integers, pointers and classes that compare by value.
        Equals = "_equals_",
        /// `(module, name)` of the function that a call of this import-time class means at run time.
        RunTimeCall = "_run_time_call_",
        /// The field of a shader's vector or matrix that holds its GLSL value.
        GlslValue = "_glsl_",
        /// On a stand-in: its full name. In a module's globals: a missing attribute is a stand-in,
        /// and the value says whether import time may call it.
        Absent = "_absent_",
        /// On a stand-in: the reason to give when it is refused.
        WhyAbsent = "_why_absent_",
    }
}

impl Mark {
    /// The mark's value in the dict of a function, a class or a module.
    pub fn get(self, dict: &Dict) -> Option<Value> {
        dict.get_name(self.name())
    }

    pub fn is_set(self, dict: &Dict) -> bool {
        Mark::is_set_by_name(self.name(), dict)
    }

    /// Whether the dict has the attribute, with a value other than `None`, `False` and 0.
    pub fn is_set_by_name(name: &str, dict: &Dict) -> bool {
        dict.get_name(name).is_some_and(|value| !value.is_none() && value.as_int() != Some(0))
    }

    /// The mark's value on the class, or else on its nearest ancestor that has it.
    pub fn inherited(self, class: &Class) -> Option<Value> {
        class.lookup(self.name())
    }

    pub fn set(self, dict: &Dict, value: Value) {
        dict.set_name(self.name(), value);
    }
}
