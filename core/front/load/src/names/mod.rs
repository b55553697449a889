//! The names that Python gives a meaning, each declared once in a table that gives an enum.
//!
//! A name in a program is looked up with `from_name`, and from there on code matches on the enum.

mod builtins;
mod special;

pub use builtins::{BuiltinFunction, BuiltinMethod};
pub use special::{OperatorMethods, SpecialMethod};

/// Declares an enum whose variants stand for names in Python source, with `ALL`, `name`,
/// `from_name` and `Display`.
#[macro_export]
macro_rules! name_table {
    (
        $(#[$meta:meta])*
        $visibility:vis enum $table:ident { $($(#[$row_meta:meta])* $row:ident = $name:literal,)* }
    ) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        $visibility enum $table {
            $($(#[$row_meta])* $row,)*
        }

        #[allow(dead_code, reason = "a private table need not use all three")]
        impl $table {
            pub const ALL: &[$table] = &[$($table::$row),*];

            pub const fn name(self) -> &'static str {
                match self {
                    $($table::$row => $name,)*
                }
            }

            pub fn from_name(name: &str) -> Option<$table> {
                match name {
                    $($name => Some($table::$row),)*
                    _ => None,
                }
            }
        }

        impl std::fmt::Display for $table {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str(self.name())
            }
        }
    };
}
