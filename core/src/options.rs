//! What a caller can ask for.

use std::str::FromStr;

use kindling_ir::Gc;
use kindling_jit::Watch;
use kindling_system::System;
use kindling_vm::{Invocation, JitMode, Setup};

use crate::{Language, Runtime};

/// A program's source, and how to import it.
#[derive(Clone, Debug, Default)]
pub struct Target {
    /// The path of the file that has the entry point.
    pub main: String,
    /// Whether `main` is the dotted name of a module of Python 3, as after `python3 -m`.
    pub is_module: bool,
    /// Import roots, searched after the folder of `main` and before `PYTHONPATH`.
    pub path: Vec<String>,
    /// The arguments for its `target()` function.
    pub target_args: Vec<String>,
    /// By default, its source says which it is.
    pub language: Option<Language>,
    /// How its memory is managed. By default as a built file says, or else by [`Gc::Generational`].
    pub gc: Option<Gc>,
    /// Whether rendered messages have ANSI colours.
    pub color: bool,
}

impl Target {
    pub fn new(main: impl Into<String>) -> Target {
        Target { main: main.into(), ..Target::default() }
    }
}

/// How to run a program.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// The program's `argv[1:]`.
    pub args: Vec<Vec<u8>>,
    pub jit: JitMode,
    /// In bytes.
    pub max_memory: Option<u64>,
    /// In seconds, import time included.
    pub timeout: Option<f64>,
    /// Collect at every Nth allocation. Never, if 0. Reference counting overwrites what it frees.
    pub gc_stress: u32,
    pub watch: Watch,
}

impl Options {
    /// Counts the timeout from now, and returns the time at which it ends.
    pub(crate) fn start_deadline(&self, system: &dyn System) -> Option<f64> {
        kindling_vm::start_deadline(system, self.timeout)
    }

    /// What holds for the whole life of an instance on that runtime.
    pub fn setup(&self, runtime: &dyn Runtime) -> Setup {
        let Options { max_memory, gc_stress, ref jit, .. } = *self;
        Setup { stack_budget: runtime.stack_budget(), max_memory, gc_stress, jit: jit.clone() }
    }

    pub(crate) fn argv(&self, target: &Target) -> Vec<Vec<u8>> {
        std::iter::once(target.main.clone().into_bytes()).chain(self.args.clone()).collect()
    }

    pub(crate) fn invocation(&self, argv: Vec<Vec<u8>>, deadline_ms: Option<f64>) -> Invocation {
        Invocation { argv, deadline_ms, timeout: self.timeout }
    }
}

/// What [`dump`](super::dump) shows.
#[derive(Clone, Debug, Default)]
pub struct Dump {
    /// One of [`stages`](super::stages) or of [`shader_stages`](super::shader_stages).
    pub stage: String,
    /// Only the functions of this name.
    pub function: Option<String>,
    pub format: Format,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Format {
    #[default]
    Text,
    /// Graphviz.
    Dot,
}

impl FromStr for Format {
    type Err = String;

    fn from_str(text: &str) -> Result<Format, String> {
        match text {
            "text" => Ok(Format::Text),
            "dot" => Ok(Format::Dot),
            _ => Err(format!("`{text}` is no format; they are text and dot")),
        }
    }
}
