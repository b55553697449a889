//! What the source says of a function.

use crate::{Builtin, Oopspec};

/// Declares [`Hints`]. Each row is a hint for the JIT, with the attribute that its decorator sets.
macro_rules! hints {
    ($($hint:ident $attribute:literal,)*) => {
        #[derive(Clone, Debug, Default, PartialEq, Eq)]
        pub struct Hints {
            pub always_inline: bool,
            pub dont_inline: bool,
            /// Part of the collector: it gets no GC code, no stack check and no countdown.
            pub raw: bool,
            /// Runs the collector, though it allocates nothing.
            pub collects: bool,
            /// Thought to take much of the run's time, so worth more code. Only linking and passes say so.
            pub hot: bool,
            /// No exception that passes through it is reported with a traceback, so it notes none.
            /// Never under reference counting, which hands a count to the helper that notes a raise.
            pub untraced: bool,
            /// An `__init__`. Only the tools ask, so built files and the text form leave it out.
            pub constructor: bool,
            $(pub $hint: bool,)*
            pub dont_look_inside: bool,
            pub oopspec: Option<Oopspec>,
        }

        impl Hints {
            /// The hints for the JIT of a function, given which attributes it has.
            pub fn for_jit(is_set: impl Fn(&str) -> bool) -> Hints {
                Hints { $($hint: is_set($attribute),)* ..Hints::default() }
            }

            /// Each flag with its name in the text form and in built files.
            pub fn flags(&mut self) -> impl Iterator<Item = (&'static str, &mut bool)> {
                [
                    ("always_inline", &mut self.always_inline),
                    ("dont_inline", &mut self.dont_inline),
                    ("raw", &mut self.raw),
                    ("collects", &mut self.collects),
                    $((stringify!($hint), &mut self.$hint),)*
                    ("dont_look_inside", &mut self.dont_look_inside),
                    ("hot", &mut self.hot),
                    ("untraced", &mut self.untraced),
                ]
                .into_iter()
            }

            /// Whether the JIT must see calls of the function as calls.
            pub fn matter_to_jit(&self) -> bool {
                $(self.$hint ||)* self.dont_look_inside || self.raw || self.oopspec.is_some()
            }
        }
    };
}

hints! {
    elidable "_elidable_function_",
    loop_invariant "_jit_loop_invariant_",
    not_in_trace "_jit_not_in_trace_",
    unroll_safe "_jit_unroll_safe_",
}

impl Hints {
    /// `TYPE FORM`, if the function is an operation of GLSL, whose result its arguments decide.
    pub fn glsl(&self) -> Option<&str> {
        if let Some(Oopspec::Glsl(operation)) = &self.oopspec { Some(operation) } else { None }
    }

    pub fn builtin(&self) -> Option<Builtin> {
        if let Some(Oopspec::Builtin(builtin)) = self.oopspec { Some(builtin) } else { None }
    }
}
