//! Runs RPython interpreters with a meta-tracing JIT on Wasmtime.
//!
//! ```no_run
//! let options = kindling::Options { args: vec!["hello.bf".into()], ..Default::default() };
//! let outcome = kindling::run(&kindling::Target::new("bf.py"), &options, None);
//! println!("{} loops were compiled", outcome.stats.jit.loops);
//! ```
//!
//! A program gets the process's own files, streams and environment. To lend it others, call
//! [`kindling_core::run`] with a [`System`](kindling_core::System) of your own and [`Wasmtime`].

mod allocator;
mod engine;
mod stdout;
mod system;

use std::rc::Rc;

pub use allocator::Allocator;
pub use engine::{THREAD_STACK, Wasmtime};
pub use kindling_core::{
    Built, Dump, DumpError, Edit, Event, EventKind, Finding, FindingKind, Format, JitMode, Options,
    Outcome, Report, Severity, Stats, Target, Urgency, Watch, apply_edits, exit, parse_size,
    stages,
};
pub use stdout::flush as flush_stdout;
pub use system::NativeSystem;

/// Translates a program and runs it. `log` hears of all that the JIT decides.
pub fn run(target: &Target, options: &Options, log: Option<Box<dyn Fn(Event) + Send>>) -> Outcome {
    on_large_stack(|system| {
        let log = log.map(|log| log as Box<dyn Fn(Event)>);
        kindling_core::run(target, options, system, &Wasmtime, log)
    })
}

/// Translates a program into the bytes of a file that [`run`] takes in place of the source.
pub fn build(target: &Target, options: &Options) -> Built {
    on_large_stack(|system| kindling_core::build(target, options, system, &Wasmtime))
}

/// Every error and warning of a program, which is imported but not run.
pub fn check(target: &Target) -> Vec<Report> {
    on_large_stack(|system| kindling_core::check(target, system, &Wasmtime))
}

/// The program as it is after one stage of translation.
pub fn dump(target: &Target, dump: &Dump) -> Result<String, DumpError> {
    on_large_stack(|system| kindling_core::dump(target, dump, system, &Wasmtime))
}

/// Runs a program on the reference interpreter after each stage of translation.
pub fn interpret(target: &Target, options: &Options) -> Result<(), Vec<Report>> {
    on_large_stack(|system| kindling_core::interpret(target, options, system, &Wasmtime))
}

fn on_large_stack<T: Send>(work: impl FnOnce(Rc<NativeSystem>) -> T + Send) -> T {
    std::thread::scope(|scope| {
        let builder = std::thread::Builder::new().name("kindling".into()).stack_size(THREAD_STACK);
        let thread = builder.spawn_scoped(scope, || work(Rc::default()));
        let result = thread.expect("the system has room for a thread").join();
        stdout::flush();
        result.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}
