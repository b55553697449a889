//! What a caller can ask for.

use std::str::FromStr;

use kindling_ir::Gc;
use kindling_jit::{Params, Watch};
use kindling_system::System;
use kindling_vm::{Invocation, Setup};

use crate::Runtime;

/// A program's source, and how to import it.
#[derive(Clone, Debug, Default)]
pub struct Target {
    /// The path of the file that has the entry point.
    pub main: String,
    /// Import roots, searched after the folder of `main` and before `PYTHONPATH`.
    pub path: Vec<String>,
    /// The arguments for its `target()` function.
    pub target_args: Vec<String>,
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
    /// Counts the timeout from now: tells the system when it ends, and returns that time.
    pub(crate) fn start_deadline(&self, system: &dyn System) -> Option<f64> {
        let deadline_ms = self.timeout.map(|seconds| system.now_ms() + seconds * 1000.0);
        deadline_ms.inspect(|&ms| system.set_deadline(ms))
    }

    /// The setup of an instance that nobody listens to.
    pub(crate) fn setup(&self, runtime: &dyn Runtime) -> Setup {
        let params =
            if let JitMode::On(params) = &self.jit { params.clone() } else { Params::default() };
        let (stack_budget, gc_stress, watch) = (runtime.stack_budget(), self.gc_stress, self.watch);
        Setup { stack_budget, gc_stress, params, watch, ..Setup::default() }
    }

    pub(crate) fn argv(&self, target: &Target) -> Vec<Vec<u8>> {
        std::iter::once(target.main.clone().into_bytes()).chain(self.args.clone()).collect()
    }

    pub(crate) fn invocation(&self, argv: Vec<Vec<u8>>, deadline_ms: Option<f64>) -> Invocation {
        Invocation { argv, deadline_ms, timeout: self.timeout }
    }
}

/// Parses from `off`, `on`, or parameters such as `threshold=3,trace_eagerness=2`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum JitMode {
    /// On, unless the program counts references.
    #[default]
    Auto,
    Off,
    /// The parameters win over those that the program sets.
    On(Params),
}

impl FromStr for JitMode {
    type Err = String;

    fn from_str(text: &str) -> Result<JitMode, String> {
        match text {
            "off" => Ok(JitMode::Off),
            "on" => Ok(JitMode::On(Params::default())),
            _ => text.parse().map(JitMode::On),
        }
    }
}

/// Reads a number of bytes such as `65536`, `256M` or `1.5G`.
pub fn parse_size(text: &str) -> Result<u64, String> {
    let digits = text.trim_end_matches(|c: char| c.is_ascii_alphabetic());
    let unit: u64 = match text[digits.len()..].to_ascii_uppercase().as_str() {
        "" | "B" => 1,
        "K" | "KB" | "KIB" => 1 << 10,
        "M" | "MB" | "MIB" => 1 << 20,
        "G" | "GB" | "GIB" => 1 << 30,
        _ => 0,
    };
    match digits.parse::<f64>().map(|number| (number * unit as f64) as u64) {
        Ok(bytes) if bytes > 0 => Ok(bytes),
        _ => Err(format!("`{text}` is no size; write one such as 512K, 256M or 2G")),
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_have_binary_units() {
        assert_eq!(parse_size("256M"), Ok(256 << 20));
        assert_eq!(parse_size("1.5gb"), Ok(3 << 29));
        assert_eq!(parse_size("4096"), Ok(4096));
        for wrong in ["", "M", "-1M", "0", "12X", "nan"] {
            assert!(parse_size(wrong).is_err(), "{wrong}");
        }
    }
}
