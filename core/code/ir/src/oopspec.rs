//! What a later stage knows about a function of the built-in library, beyond its code.
//!
//! The library says it with the attribute `oopspec`. A user's function never has one.

use std::fmt;
use std::rc::Rc;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Oopspec {
    Builtin(Builtin),
    /// The wrapper of one of a shader's methods.
    Stage(ShaderStage),
    /// An operation of GLSL, as `TYPE FORM`.
    Glsl(Rc<str>),
}

macro_rules! named {
    ($($(#[$doc:meta])* $type:ident { $($(#[$note:meta])* $variant:ident $name:literal,)* })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $type { $($(#[$note])* $variant,)* }

        impl $type {
            pub const ALL: &[$type] = &[$($type::$variant),*];

            pub fn name(self) -> &'static str {
                match self { $($type::$variant => $name,)* }
            }

            fn from_name(name: &str) -> Option<$type> {
                $type::ALL.iter().copied().find(|it| it.name() == name)
            }
        }
    )*};
}

named! {
    /// A function whose calls the JIT keeps, and may reason about.
    Builtin {
        StrConcat "str.concat",
        StrSlice "str.slice",
        StrEq "str.eq",
        StrCompare "str.compare",
        StrHash "str.hash",
        StrFromInt "str.from_int",
        IdentityHash "identity_hash",
        DictLookup "dict.lookup",
        /// The recorder answers it with the size of its trace.
        TraceLength "jit.trace_length",
    }

    ShaderStage {
        Vertex "vertex",
        Fragment "fragment",
        Animate "animate",
    }
}

impl Oopspec {
    /// Reads what the library and built files write, such as `str.concat` or `stage vertex`.
    pub fn parse(text: &str) -> Option<Oopspec> {
        match text.split_once(' ') {
            Some(("glsl", operation)) => Some(Oopspec::Glsl(operation.into())),
            Some(("stage", name)) => ShaderStage::from_name(name).map(Oopspec::Stage),
            _ => Builtin::from_name(text).map(Oopspec::Builtin),
        }
    }
}

impl fmt::Display for Oopspec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Oopspec::Builtin(builtin) => f.write_str(builtin.name()),
            Oopspec::Stage(stage) => write!(f, "stage {}", stage.name()),
            Oopspec::Glsl(operation) => write!(f, "glsl {operation}"),
        }
    }
}
