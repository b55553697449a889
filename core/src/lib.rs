//! All that a host calls: [`run`], [`build`], [`check`], [`dump`], [`interpret`] and
//! [`compile_shader`].
//!
//! In go a [`Target`], options, and the host's [`System`](kindling_system::System) and [`Runtime`]. Out comes
//! plain data. **No type of a stage crosses this boundary**, and nothing here knows a host.

mod build;
mod call_graph;
mod coaching;
mod dump;
pub mod embed;
mod finish;
mod interpret;
mod language;
mod options;
mod pipeline;
mod policy;
mod progress;
mod run;
mod runtime;
mod shader;
mod stats;
mod translate;
mod types;
mod web_folder;

use std::rc::Rc;

pub use build::{Built, build, check_built, finished, refinish, stored_module};
pub use call_graph::{Call, CallGraphView, CallKind, FunctionNode, call_graph};
pub use dump::{DumpError, dump, stages};
pub use finish::compile;
pub use interpret::interpret;
pub use kindling_abi::{Gc, interface, link};
pub use kindling_coach::{Edit, EditMisfit, Finding, FindingKind, Urgency, apply_edits};
pub use kindling_ir::Storage;
pub use kindling_jit::{Event, EventKind, Watch};
pub use kindling_runtime::{CallStack, Engine, Export, Host, Isolate, Stop, Ticket};
pub use kindling_source::{Place, Report, Severity};
pub use kindling_system::{
    Change, Errno, Identity, Metadata, OpenMode, Status, Subject, System, names,
};
pub use kindling_vm::{
    GcStats, JitMode, LineTime, LocationTime, Parts, RunError, TimeProfile, TimeSplit, parse_size,
};
pub use language::{ChosenLanguage, Language, language_without_python3};
pub use options::{Dump, Format, Options, Target};
pub use pipeline::{GraphBlock, GraphEdge, Pipeline, PipelineStep, pipeline, shader_pipeline};
pub use progress::{Follower, Lowered, Progress, Variant};
pub use run::{Outcome, run, run_built};
pub use runtime::Runtime;
pub use shader::{
    LiveShader, Shader, Uniform, UniformClass, UniformLayout, UniformType, UniformValue,
    compile_shader, shader_stages,
};
pub use stats::{StageTime, Stats};
use translate::Translation;
pub use types::{CheckResult, TypedPlace, check_types};
pub use web_folder::write_web_folder;

/// The exit statuses that are not the program's own.
pub mod exit {
    /// A host's command was used wrongly.
    pub const USAGE: i32 = 2;
    /// The program was refused, or passed a limit of size or memory before it started.
    pub const REFUSED: i32 = 65;
    /// A fatal error at run time, or out of time.
    pub const FATAL: i32 = kindling_vm::FATAL;
    /// The host has [interrupted](kindling_system::System::is_interrupted) the run.
    pub const INTERRUPTED: i32 = kindling_runtime::INTERRUPTED;
}

/// Every error and warning of a program, which is imported but not run.
pub fn check(target: &Target, system: Rc<dyn System>, runtime: &dyn Runtime) -> Vec<Report> {
    let mut translation = Translation::new(target, &Options::default(), system, runtime);
    let program = translation.checked_program();
    let errors = shader::errors_of(&mut translation, program);
    let mut reports = translation.warnings();
    reports.extend(translation.reports(&errors));
    reports
}
