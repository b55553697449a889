//! The modules of the built-in library that a shader treats specially.

use kindling_ir::{Origin, Program};
use kindling_source::Sources;

/// What a module is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LibraryTopic {
    Strings,
    Printing,
    Dicts,
    Hashing,
    /// Python's `math`, whose errors a GPU does not raise.
    Math,
}

const MODULES: [(&str, LibraryTopic); 17] = [
    ("kindling/characters.py", LibraryTopic::Strings),
    ("kindling/codecs.py", LibraryTopic::Strings),
    ("kindling/describing.py", LibraryTopic::Strings),
    ("kindling/floats.py", LibraryTopic::Strings),
    ("kindling/formatting.py", LibraryTopic::Strings),
    ("kindling/padding.py", LibraryTopic::Strings),
    ("kindling/parsing.py", LibraryTopic::Strings),
    ("kindling/searching.py", LibraryTopic::Strings),
    ("kindling/splitting.py", LibraryTopic::Strings),
    ("kindling/strings.py", LibraryTopic::Strings),
    ("kindling/stripping.py", LibraryTopic::Strings),
    ("rpython/rlib/rstring.py", LibraryTopic::Strings),
    ("kindling/printing.py", LibraryTopic::Printing),
    ("kindling/dicts.py", LibraryTopic::Dicts),
    ("kindling/hashing.py", LibraryTopic::Hashing),
    ("kindling/identity.py", LibraryTopic::Hashing),
    ("math.py", LibraryTopic::Math),
];

impl LibraryTopic {
    /// The topic of the module that an origin lies in.
    pub fn of(program: &Program, sources: &Sources, origin: Origin) -> Option<LibraryTopic> {
        let file = sources.file(program.origins[origin].span.file).filter(|file| file.builtin)?;
        MODULES.iter().find(|(path, _)| *path == file.path).map(|&(_, topic)| topic)
    }

    /// Why a GPU can never run this module's code, if it can't.
    pub fn objection(self) -> Option<&'static str> {
        Some(match self {
            LibraryTopic::Strings => NO_STRINGS,
            LibraryTopic::Printing => "a GPU can't print",
            LibraryTopic::Dicts => "a GPU has no dicts",
            LibraryTopic::Hashing => "a GPU can't hash objects",
            LibraryTopic::Math => return None,
        })
    }
}

pub const NO_STRINGS: &str = "a GPU has no strings";
