//! Everything that the JIT decides, as plain data.

use serde::Serialize;

use super::params::Pass;
use crate::source::Position;

/// Raised whenever a reader of the last version could misread a log.
pub const LOG_VERSION: u32 = 1;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Stats {
    /// Function-entry traces too.
    pub loops: u64,
    pub bridges: u64,
    pub aborts: u64,
    /// Only those that went through the blackhole.
    pub guard_failures: u64,
    pub invalidations: u64,
    pub fusions: u64,
    pub modules: u64,
    pub wasm_bytes: u64,
    /// Recording and optimizing.
    pub record_ms: f64,
    /// Emitting, and waiting for the engine.
    pub compile_ms: f64,
}

#[derive(Clone, Debug, Serialize)]
pub struct Event {
    /// Since the program started.
    pub ms: f64,
    #[serde(flatten)]
    pub kind: EventKind,
}

#[derive(Clone, Debug, Serialize)]
#[serde(tag = "event", rename_all = "snake_case")]
pub enum EventKind {
    /// Always first.
    Start {
        version: u32,
    },
    Recording {
        trace: u32,
        driver: String,
        location: String,
        guard: Option<u32>,
    },
    Aborted {
        trace: u32,
        reason: String,
    },
    Compiled {
        trace: u32,
        kind: TraceKind,
        location: String,
        /// The guard that a bridge starts from.
        guard: Option<u32>,
        recorded: Vec<LoggedOp>,
        optimized: Vec<LoggedOp>,
        /// The optimized ops, a line each. In a peeled loop, the last `label` starts the body.
        text: String,
    },
    /// A module was handed to the engine. It is fused if it holds several traces.
    Module {
        traces: Vec<u32>,
        bytes: usize,
    },
    Invalidated {
        trace: u32,
        field: String,
        position: Option<Position>,
    },
    /// The budget of modules is spent, and nothing more is compiled.
    BudgetSpent {
        modules: u64,
    },
    /// At the end, for each guard that failed: how often outside a fused module.
    Guard {
        guard: u32,
        trace: u32,
        failures: u64,
        bridge: Option<u32>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum TraceKind {
    Loop,
    /// From a portal's entry.
    Function,
    Bridge,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct LoggedOp {
    pub text: String,
    /// The line of the interpreter that it comes from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub position: Option<Position>,
    /// Of an optimized op: the index of the recorded op that gave rise to it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub recorded: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub guard: Option<u32>,
    /// Of a recorded op that left nothing in the trace, or in the body of its peeled loop.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub removed_by: Option<Pass>,
    /// Of a call: why it was not recorded through.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
}
