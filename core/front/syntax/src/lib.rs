//! From the bytes of a source file to its [`ast`].
//!
//! The grammar is all of Python 2.7, and those spellings of Python 3 that don't conflict with it.
//! Every variable of the tree is resolved to a slot, a cell or a global. **This stage knows no
//! values**: what a name means is for `load` to find out.

pub mod ast;
mod dump;
pub mod encoding;
pub mod format;
mod lexer;
mod name;
mod parser;
mod scopes;
#[cfg(test)]
mod tests;
mod token;

pub use dump::dump;
use kindling_source::{Diagnostic, FileId};
pub use name::{Name, hash_text};

type Result<T> = std::result::Result<T, Box<Diagnostic>>;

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
pub fn parse(file: FileId, source: &[u8], mode: Mode) -> Result<ast::Module> {
    let mut module = parser::parse(file, source, mode)?;
    scopes::resolve(&mut module, matches!(mode, Mode::Eval(_)))?;
    Ok(module)
}
