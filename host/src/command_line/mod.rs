//! The command line, declared once. The native command parses with it, and the npm package's command
//! with `web/js/generated/command.ts`, which a test generates from it.

pub mod files;

use std::ffi::OsString;
use std::path::PathBuf;

use clap::builder::PossibleValuesParser;
use clap::{Args, Parser, ValueEnum};

use crate::{Format, Gc, JitMode, Language, Target};

const EXAMPLES: &str = "Examples:
  kindling new tiny
  kindling run bf.py hello.bf
  kindling run --jit threshold=100 --stats stats.json bf.py hello.bf
  kindling explain bf.py hello.bf
  kindling check bf.py
  kindling build bf.py -o bf.kindling
  kindling shader scene.py
  kindling dump --stage lower --function execute bf.py";

const RUN_EXAMPLES: &str = "Examples:
  kindling run bf.py hello.bf
  kindling run --watch bf.py hello.bf
  kindling run --jit off --stats stats.json bf.py hello.bf
  kindling run --gc refcount --stats stats.json bf.py hello.bf
  kindling run --timeout 5 --max-memory 256M bf.py hello.bf

Environment:
  PYTHONPATH          More import roots
  KINDLING_CACHE_DIR  Where the native command keeps slow translations
  KINDLING_NO_CACHE   If set, the same as --no-cache

Exit status:
  The program's own; 2 for wrong usage; 65 if it was refused; 70 for a fatal error or a timeout";

const BUILD_EXAMPLES: &str = "Examples:
  kindling build bf.py -o bf.kindling
  kindling run bf.kindling hello.bf
  kindling build --web bf.py -o site/bf
  kindling build --executable bf.py -o bf";

const SHADER_EXAMPLES: &str = "Examples:
  kindling shader scene.py > scene.frag
  kindling shader scene.py --vertex > scene.vert
  kindling shader scene.py --uniforms > scene.json";

const EXPLAIN_EXAMPLES: &str = "Examples:
  kindling explain bf.py hello.bf
  kindling explain --apply --traces 0 bf.py hello.bf";

const CHECK_EXAMPLES: &str = "Examples:
  kindling check bf.py
  kindling check --format json --path src target.py";

const LSP_EXAMPLES: &str = "Example, as the command of an editor's language server:
  kindling lsp --stdio";

const NEW_EXAMPLES: &str = "Example:
  kindling new tiny
  kindling run tiny/target.py tiny/primes.tiny";

const DUMP_EXAMPLES: &str = "Examples:
  kindling dump --stage infer --function execute bf.py
  kindling dump --stage lower --function execute --format dot bf.py | dot -Tsvg > execute.svg";

const INTERPRET_EXAMPLES: &str = "Example:
  kindling interpret bf.py hello.bf";

const COMPLETIONS_EXAMPLES: &str = "Examples:
  source <(kindling completions bash)
  kindling completions fish > ~/.config/fish/completions/kindling.fish";

/// Runs an interpreter written in RPython as a virtual machine with a meta-tracing JIT.
#[derive(Parser)]
#[command(name = "kindling", version, args_override_self = true, after_help = EXAMPLES)]
pub enum Command {
    /// Translate a program and run it
    #[command(after_help = RUN_EXAMPLES)]
    Run(RunOrWatchArgs),
    /// Translate a program into a file for `run`, a folder for the web, or an executable
    #[command(after_help = BUILD_EXAMPLES)]
    Build(BuildArgs),
    /// Run a program, then print its hot traces and what would make them faster
    #[command(after_help = EXPLAIN_EXAMPLES)]
    Explain(ExplainArgs),
    /// Print every error and warning of a program, without running it
    #[command(after_help = CHECK_EXAMPLES)]
    Check(CheckArgs),
    /// Serve an editor with errors, types and the coach's edits, on stdin and stdout
    #[command(after_help = LSP_EXAMPLES)]
    Lsp {
        /// Changes nothing; some editors pass it
        #[arg(long)]
        stdio: bool,
    },
    /// Print a module's `shader` as GLSL ES 3.00
    #[command(after_help = SHADER_EXAMPLES)]
    Shader(ShaderArgs),
    /// Start a language from a small working interpreter
    #[command(after_help = NEW_EXAMPLES)]
    New(NewArgs),
    /// Print a program as it is after one stage of translation
    #[command(after_help = DUMP_EXAMPLES)]
    Dump(DumpArgs),
    /// Run a program's IR slowly after each stage, to find one that changes what it does
    #[command(after_help = INTERPRET_EXAMPLES)]
    Interpret(InterpretArgs),
    /// Print the script that lets a shell complete this command's words
    #[command(after_help = COMPLETIONS_EXAMPLES)]
    Completions(CompletionsArgs),
}

#[derive(Args)]
pub struct ImportArgs {
    /// One more import root, after the target's folder and before PYTHONPATH
    #[arg(long, value_name = "DIR")]
    path: Vec<String>,
    /// One more argument for the program's target() function
    #[arg(long, value_name = "ARG", allow_hyphen_values = true)]
    target_arg: Vec<String>,
    /// Take the target as the name of a Python 3 module, as `python3 -m` does
    #[arg(short, long)]
    pub module: bool,
    /// The language: 2 for RPython, 3 for Python 3. By default the source says which it is
    #[arg(long, value_name = "VERSION")]
    python: Option<Language>,
    /// How memory is managed: `generational`, or `refcount`, which runs without the JIT
    #[arg(long, value_name = "POLICY")]
    gc: Option<Gc>,
}

impl ImportArgs {
    pub fn target(self, main: String, color: bool) -> Target {
        Target {
            main,
            is_module: self.module,
            path: self.path,
            target_args: self.target_arg,
            language: self.python,
            gc: self.gc,
            color,
        }
    }
}

#[derive(Args)]
pub struct RunOrWatchArgs {
    /// Start again whenever a file that the program has read changes
    #[arg(long)]
    pub watch: bool,
    #[command(flatten)]
    pub run: RunArgs,
}

#[derive(Args)]
pub struct RunArgs {
    /// `off`, or parameters such as threshold=3,trace_eagerness=2
    #[arg(long, value_name = "PARAMS")]
    pub jit: Option<JitMode>,
    /// Write times and counts as JSON
    #[arg(long, value_name = "FILE")]
    pub stats: Option<PathBuf>,
    /// Write the JIT's events as JSON Lines
    #[arg(long, value_name = "FILE")]
    pub jit_log: Option<PathBuf>,
    /// Write where the time goes as folded stacks, for a flame graph
    #[arg(long, value_name = "FILE")]
    pub profile: Option<PathBuf>,
    /// The memory that the program may use, such as 256M
    #[arg(long, value_name = "SIZE", value_parser = crate::parse_size)]
    pub max_memory: Option<u64>,
    /// Stop after this long, import time included
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    pub timeout: Option<f64>,
    /// Collect garbage at every Nth allocation
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    pub gc_stress: Option<u32>,
    /// Neither use nor keep a cached translation
    #[arg(long)]
    pub no_cache: bool,
    #[command(flatten)]
    pub imports: ImportArgs,
    /// The program's file, then its arguments
    #[arg(value_names = ["TARGET.py", "ARG"], num_args = 1.., required = true)]
    #[arg(trailing_var_arg = true)]
    pub argv: Vec<OsString>,
}

#[derive(Args)]
pub struct BuildArgs {
    /// The file to write, or with --web the folder
    #[arg(short, long, value_name = "PATH")]
    pub output: PathBuf,
    /// Write an ES module that runs in a page, a worker, a bundler or Node
    #[arg(long, conflicts_with = "executable")]
    pub web: bool,
    /// Write a program for this kind of machine that needs no Kindling (native command only)
    #[arg(long)]
    pub executable: bool,
    /// The memory that translation may use, such as 256M
    #[arg(long, value_name = "SIZE", value_parser = crate::parse_size)]
    pub max_memory: Option<u64>,
    /// Stop after this long
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    pub timeout: Option<f64>,
    #[command(flatten)]
    pub imports: ImportArgs,
    /// The program's file
    #[arg(value_name = "TARGET.py")]
    pub target: String,
}

#[derive(Args)]
pub struct ShaderArgs {
    /// Print the vertex shader in place of the fragment shader
    #[arg(long, conflicts_with = "uniforms")]
    pub vertex: bool,
    /// Print the layout of the uniforms as JSON
    #[arg(long)]
    pub uniforms: bool,
    /// Stop after this long
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    pub timeout: Option<f64>,
    #[command(flatten)]
    pub imports: ImportArgs,
    /// The file whose `shader` is compiled
    #[arg(value_name = "FILE.py")]
    pub target: String,
}

#[derive(Args)]
pub struct ExplainArgs {
    /// Write the fixes that are proved safe into the program's files
    #[arg(long)]
    pub apply: bool,
    /// How many of the hottest traces to print
    #[arg(long, value_name = "N", default_value_t = 3)]
    pub traces: usize,
    #[command(flatten)]
    pub run: RunArgs,
}

#[derive(Args)]
pub struct NewArgs {
    /// The folder, which is made if it is missing
    #[arg(value_name = "DIR")]
    pub folder: PathBuf,
}

#[derive(Args)]
pub struct CompletionsArgs {
    pub shell: clap_complete::Shell,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum ReportFormat {
    Text,
    Json,
}

#[derive(Args)]
pub struct CheckArgs {
    /// Text on stderr, or an array on stdout
    #[arg(long, default_value = "text")]
    pub format: ReportFormat,
    #[command(flatten)]
    pub imports: ImportArgs,
    /// The program's file
    #[arg(value_name = "TARGET.py")]
    pub target: String,
}

#[derive(Args)]
pub struct DumpArgs {
    /// The stage whose result is printed
    #[arg(long, value_name = "NAME", value_parser = PossibleValuesParser::new([crate::stages(), crate::shader_stages()].concat()))]
    pub stage: String,
    /// Only the functions of this name
    #[arg(long, value_name = "NAME")]
    pub function: Option<String>,
    /// `text`, or `dot` for Graphviz
    #[arg(long, default_value = "text")]
    pub format: Format,
    #[command(flatten)]
    pub imports: ImportArgs,
    /// The program's file
    #[arg(value_name = "TARGET.py")]
    pub target: String,
}

#[derive(Args)]
pub struct InterpretArgs {
    #[command(flatten)]
    pub imports: ImportArgs,
    /// The program's file
    #[arg(value_name = "TARGET.py")]
    pub target: String,
    /// Its arguments
    #[arg(value_name = "ARG", trailing_var_arg = true, allow_hyphen_values = true)]
    pub args: Vec<OsString>,
}

fn parse_seconds(text: &str) -> Result<f64, String> {
    let seconds = text.parse().ok().filter(|&seconds: &f64| seconds > 0.0);
    seconds.ok_or_else(|| format!("`{text}` is no positive number of seconds"))
}
