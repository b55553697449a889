//! From the bytes of a source file to its [`ast`].
//!
//! The grammar is all of Python 2.7, and those spellings of Python 3 that don't conflict with it.
//! Every variable of the tree is resolved to a slot, a cell or a global. **This stage knows no
//! values**: what a name means is for `load` to find out.

pub mod ast;
mod name;

pub use name::Name;

use crate::source::{Diagnostic, FileId, Span};

/// How deep expressions and statements may nest, taken together.
pub const MAX_NESTING: u32 = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Module,
    /// The text of an `exec`, which inherits the `__future__` imports of the code that runs it.
    Exec(ast::Future),
    /// The text of an `eval`: one expression, which becomes a `return` statement.
    Eval(ast::Future),
}

/// Parses `source`, the text of `file`, and stops at the first error.
pub fn parse(file: FileId, source: &[u8], mode: Mode) -> Result<ast::Module, Box<Diagnostic>> {
    let span = Span { file, start: 0, end: source.len() as u32 };
    Err(Box::new(Diagnostic::error(span, format!("{mode:?} text can't be parsed yet"))))
}
