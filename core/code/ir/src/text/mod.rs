//! The IR as text: what `kindling dump` prints, and what tests are written in.
//!
//! ```text
//! layout Point { x: i64 immutable, next: ref }      ; also quasi, virtualizable
//! layout Pixel : Point { color: u8 }                ; subclasses follow in preorder
//! layout Ints [i64]
//! object origin = Point { x = 3 }
//! object primes = Ints [2, 3, 5]
//! callees getters(ref) -> int = get_x
//! driver loop greens(pc: int) reds(p: ref)
//!
//! fn get_x(p: ref) -> int elidable {
//!     some = ref_ne p, null
//!     branch some, found(p), found(@origin)
//! found(q: ref):
//!     x = get_field Point.x, q
//!     return x
//! }
//! ```
//!
//! Constants are `3`, `3.0`, `3w` (a word), `null` and `@30000` (an object, in hexadecimal). The
//! parser also takes `@object`, `&function` (its pointer) and `%Layout` (its class id). A value is
//! defined above its uses. The printer numbers values and blocks afresh, so two functions that differ
//! only in their ids print alike. A name with odd characters is quoted, and the later of two equal
//! names ends in `#` and its id. The image is not printed.

mod declarations;
mod lexer;
mod parse;
mod print;

pub use lexer::ParseError;
pub use parse::parse;
pub use print::Printer;

/// Helps tests whose input and expectation are texts.
pub mod testing {
    use super::Printer;
    use crate::{FuncId, Program, verify};

    /// A verified program. `main` is its main function; without one, all its functions are exported.
    #[track_caller]
    pub fn program(text: &str) -> Program {
        let program = super::parse(text).unwrap_or_else(|error| panic!("{error}"));
        for function in program.functions.values() {
            verify::function(&program, function).unwrap_or_else(|error| panic!("{error}"));
        }
        program
    }

    #[track_caller]
    pub fn find(program: &Program, name: &str) -> FuncId {
        let found = program.functions.iter().find(|(_, function)| &*function.name == name);
        found.unwrap_or_else(|| panic!("no function is named {name}")).0
    }

    /// Asserts that `change` turns the program `before` into the one in which the functions of
    /// `after` replace those of the same names.
    #[track_caller]
    pub fn assert_becomes(before: &str, change: impl FnOnce(&mut Program), after: &str) {
        let mut actual = program(before);
        change(&mut actual);
        verify::program(&actual).unwrap_or_else(|error| panic!("{error}"));
        let expected = program(&format!("{before}\n{after}"));
        let (actual_text, expected_text) = (Printer::new(&actual), Printer::new(&expected));
        let reachable = crate::CallGraph::new(&actual);
        for (id, function) in
            expected.functions.iter().filter(|(id, _)| reachable.is_reachable(*id))
        {
            let actual = actual_text.function(&actual.functions[id]);
            let expected = expected_text.function(function);
            assert!(actual == expected, "expected\n{expected}\nbut got\n{actual}");
        }
    }
}

#[cfg(test)]
mod tests;
