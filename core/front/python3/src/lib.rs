//! Rewrites a Python 3 program into one module of RPython.
//!
//! In go the main file and the files that it imports, the standard library's among them. Out comes
//! text that calls the run time in `core/lib/kindling/python3`, and a place in the source for each of its lines.
//! **Nothing of the program runs here or at import time**: a module's body is compiled like any function.
//!
//! | module      | job                                                                    |
//! | ----------- | ---------------------------------------------------------------------- |
//! | `language`  | whether a program is Python 3 or RPython                               |
//! | `modules`   | finds, decodes and parses files                                        |
//! | `scopes`    | what each name refers to, and the errors that a parser can't see       |
//! | `reach`     | links the modules, and drops what the program can't use of the library |
//! | `constants` | the conditions that are decided here                                   |
//! | `emit`      | writes the RPython                                                     |
//! | `types`     | what the source proves of each name, for an editor                     |

mod constants;
mod emit;
mod language;
mod modules;
mod reach;
mod scopes;
mod types;

use kindling_source::{Diagnostic, Sources, Span};
use kindling_system::System;
pub use language::{Reason, choose_language, imports_for_rpython, plain_sign_of_rpython};
use typed_arena::Arena;
pub use types::describe;

/// A file of the built-in library: its path and its text.
pub type LibraryFile = (&'static str, &'static [u8]);

/// Where a program's files are.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub main: &'a str,
    /// `None` if `main` is no path, but the name of a module to run.
    pub source: Option<&'a [u8]>,
    /// Import roots, searched after the folder of `main`.
    pub roots: &'a [String],
    pub system: &'a dyn System,
    /// Sorted by path.
    pub library: &'static [LibraryFile],
}

/// A name that the program takes from a module that is written in RPython, which only that
/// module can confirm.
pub struct Wanted {
    pub module: String,
    pub name: String,
    /// What to report if the module lacks it.
    pub refusal: Diagnostic,
}

#[derive(Default)]
pub struct Rewritten {
    /// Empty if there are errors.
    pub text: String,
    /// For each line of `text`, the source that it stands for.
    pub line_spans: Vec<Span>,
    pub wanted: Vec<Wanted>,
    pub errors: Vec<Diagnostic>,
    pub warnings: Vec<Diagnostic>,
}

/// Adds each file that it reads to `sources`.
#[inline(never)]
pub fn rewrite(request: Request<'_>, sources: &mut Sources) -> Rewritten {
    let arena = Arena::new();
    let mut modules = modules::Modules::new(request, sources, &arena);
    let reach = reach::link(&mut modules);
    if modules.errors.is_empty() {
        emit::program(&modules, &reach)
    } else {
        Rewritten { errors: modules.errors, ..Rewritten::default() }
    }
}
