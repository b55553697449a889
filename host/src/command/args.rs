//! The command line.

use std::ffi::OsString;
use std::io::IsTerminal;
use std::path::PathBuf;

use clap::builder::PossibleValuesParser;
use clap::{Args, Parser};
use kindling::{Format, JitMode, Target};

const EXAMPLES: &str = "Examples:
  kindling run bf.py hello.bf
  kindling run --jit threshold=100 --stats stats.json bf.py hello.bf
  kindling explain bf.py hello.bf
  kindling check bf.py
  kindling build bf.py -o bf.kindling
  kindling dump --stage lower --function execute bf.py";

/// Runs an interpreter written in RPython as a virtual machine with a meta-tracing JIT.
#[derive(Parser)]
#[command(name = "kindling", version, after_help = EXAMPLES)]
pub enum Command {
    /// Translate a program and run it
    Run(Run),
    /// Translate a program into one file, which `run` takes in place of the source
    Build(crate::build::Build),
    /// Run a program, then print its hot traces and what would make them faster
    Explain(Explain),
    /// Print every error and warning of a program, without running it
    Check(Check),
    /// Print a program as it is after one stage of translation
    Dump(Dump),
    /// Run a program's IR slowly after each stage, to find one that changes what it does
    Interpret(Interpret),
}

#[derive(Args)]
pub struct Imports {
    /// One more import root, after the target's folder and before PYTHONPATH
    #[arg(long, value_name = "DIR")]
    path: Vec<String>,
    /// One more argument for the program's target() function
    #[arg(long, value_name = "ARG", allow_hyphen_values = true)]
    target_arg: Vec<String>,
}

impl Imports {
    pub fn of(self, main: String) -> Target {
        let plain = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
        let color = !plain && std::io::stderr().is_terminal();
        Target { main, path: self.path, target_args: self.target_arg, color }
    }
}

#[derive(Args)]
pub struct Run {
    /// `off`, or parameters such as threshold=3,trace_eagerness=2
    #[arg(long, value_name = "PARAMS")]
    pub jit: Option<JitMode>,
    /// Write times and counts as JSON
    #[arg(long, value_name = "FILE")]
    pub stats: Option<PathBuf>,
    /// Write the JIT's events as JSON Lines
    #[arg(long, value_name = "FILE")]
    pub jit_log: Option<PathBuf>,
    /// The memory that the program may use, such as 256M
    #[arg(long, value_name = "SIZE", value_parser = kindling::parse_size)]
    pub max_memory: Option<u64>,
    /// Stop after this long, import time included
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    pub timeout: Option<f64>,
    /// Collect garbage at every Nth allocation
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    pub gc_stress: Option<u32>,
    #[command(flatten)]
    pub imports: Imports,
    /// The program's file, then its arguments
    #[arg(value_names = ["TARGET.py", "ARG"], num_args = 1.., required = true)]
    #[arg(trailing_var_arg = true)]
    pub argv: Vec<OsString>,
}

#[derive(Args)]
pub struct Explain {
    /// Write the fixes that are proved safe into the program's files
    #[arg(long)]
    pub apply: bool,
    /// How many of the hottest traces to print
    #[arg(long, value_name = "N", default_value_t = 3)]
    pub traces: usize,
    #[command(flatten)]
    pub run: Run,
}

#[derive(Args)]
pub struct Check {
    #[command(flatten)]
    pub imports: Imports,
    /// The program's file
    #[arg(value_name = "TARGET.py")]
    pub target: String,
}

#[derive(Args)]
pub struct Dump {
    /// The stage whose result is printed
    #[arg(long, value_name = "NAME", value_parser = PossibleValuesParser::new(kindling::stages()))]
    pub stage: String,
    /// Only the functions of this name
    #[arg(long, value_name = "NAME")]
    pub function: Option<String>,
    /// `text`, or `dot` for Graphviz
    #[arg(long, default_value = "text")]
    pub format: Format,
    #[command(flatten)]
    pub imports: Imports,
    /// The program's file
    #[arg(value_name = "TARGET.py")]
    pub target: String,
}

#[derive(Args)]
pub struct Interpret {
    #[command(flatten)]
    pub imports: Imports,
    /// The program's file
    #[arg(value_name = "TARGET.py")]
    pub target: String,
    /// Its arguments
    #[arg(value_name = "ARG", trailing_var_arg = true, allow_hyphen_values = true)]
    pub args: Vec<OsString>,
}

pub fn parse_seconds(text: &str) -> Result<f64, String> {
    let seconds = text.parse().ok().filter(|&seconds: &f64| seconds > 0.0);
    seconds.ok_or_else(|| format!("`{text}` is no positive number of seconds"))
}
