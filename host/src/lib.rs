//! Runs RPython interpreters with a meta-tracing JIT on Wasmtime.
//!
//! ```
//! use kindling::{Options, Target};
//!
//! # let folder = tempfile::tempdir()?;
//! # std::env::set_current_dir(&folder)?;
//! std::fs::write("count.py", "def main(argv):\n    return len(argv[1])\n")?;
//! let target = Target::new("count.py");
//! assert!(kindling::check(&target).is_empty());
//!
//! let options = Options { args: vec!["four".into()], timeout: Some(60.0), ..Options::default() };
//! let outcome = kindling::run(&target, &options, None);
//! assert_eq!(outcome.exit_code, 4);
//! assert_eq!(outcome.stats.jit.loops, 0);
//! # Ok::<(), std::io::Error>(())
//! ```
//!
//! Each call works on a thread of its own, which has the large stack that programs recurse on, and
//! returns when that is done. Calls don't affect each other, and may be made from several threads.
//!
//! - A [`Program`] is for embedding: the application calls its exports and supplies its externs.
//! - A [`Session`] adds a [`Cache`] of translations, and an [`Observer`] of the work under way.
//! - With [`Allocator`] as the global allocator, [`Options::max_memory`] also bounds the sum of what
//!   import time and translation allocate.
//! - A program gets the process's own files, streams and environment. To lend it others, call
//!   [`kindling_core::run`] with a [`System`](kindling_core::System) of your own and [`Wasmtime`].

#![warn(missing_docs)]

mod allocator;
mod cache;
// Public only for the command, and for the test that generates its counterpart in the npm package.
#[doc(hidden)]
pub mod command_line;
mod ctrl_c;
mod embed;
mod engine;
mod interrupter;
mod room;
mod session;
mod standalone;
mod system;

pub use allocator::Allocator;
pub use cache::Cache;
pub use ctrl_c::CtrlC;
pub use embed::{
    Arguments, Caller, Error, ErrorKind, FromValue, Handle, Host, Import, ImportResult, IntoValue,
    Program, Sandbox, Value, Vm,
};
pub use engine::{THREAD_STACK, Wasmtime};
pub use interrupter::Interrupter;
pub use kindling_core::{
    Built, CheckResult, ChosenLanguage, Dump, DumpError, Edit, EditMisfit, Event, EventKind,
    Finding, FindingKind, Format, Gc, JitMode, Language, LineTime, LiveShader, LocationTime,
    Options, Outcome, Progress, Report, RunError, Severity, Shader, Stats, Target, TimeProfile,
    TimeSplit, TypedPlace, Uniform, UniformClass, UniformLayout, UniformType, UniformValue,
    Urgency, Watch, apply_edits, exit, interface, parse_size, shader_stages, stages,
};
pub use room::check_address_space;
pub use session::{Log, Observer, Session};
#[doc(hidden)]
pub use standalone::Standalone;
pub use system::buffers::flush_files;
pub use system::platform::path_of;
pub use system::stdout::{flush as flush_stdout, flush_within as flush_stdout_within};
pub use system::{Access, NativeSystem, write_all};

/// Translates a program and runs it. `log` hears of all that the JIT decides.
///
/// Why a program was refused, or how it failed, is written to stderr.
pub fn run(target: &Target, options: &Options, log: Option<Log>) -> Outcome {
    Session::default().run(target, options, log)
}

/// Translates a program into the bytes of a file that [`run`] takes in place of the source.
pub fn build(target: &Target, options: &Options) -> Built {
    Session::default().build(target, options)
}

/// Every error and warning of a program, which is imported but not run.
pub fn check(target: &Target) -> Vec<Report> {
    Session::default().check(target)
}

/// Compiles a module's `shader`, and lends it to `then`, which may [start](Shader::start) it on
/// [`Wasmtime`].
pub fn with_shader<T: Send>(
    target: &Target,
    options: &Options,
    then: impl FnOnce(Shader) -> T + Send,
) -> Result<T, Vec<Report>> {
    Session::default().with_shader(target, options, then)
}

/// The program as it is after one stage of translation.
pub fn dump(target: &Target, dump: &Dump) -> Result<String, DumpError> {
    Session::default()
        .work(None, |system, runtime| kindling_core::dump(target, dump, system, runtime))
}

/// Runs a program on the reference interpreter after each stage of translation.
pub fn interpret(target: &Target, options: &Options) -> Result<(), Vec<Report>> {
    Session::default()
        .work(None, |system, runtime| kindling_core::interpret(target, options, system, runtime))
}
