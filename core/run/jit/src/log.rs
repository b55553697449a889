//! Everything that the JIT decides, as plain data.

use std::cell::Cell;
use std::rc::Rc;

use kindling_source::Position;
use serde::{Deserialize, Serialize};

use crate::params::Pass;

/// Raised whenever a reader of the last version could misread a log.
pub const LOG_VERSION: u32 = 1;

/// The events and the ops within them that a log may have, which come to about 60 MB.
const LOG_ROOM: usize = 500_000;

/// Sends events until there have been too many, however long the run is.
pub struct Log {
    send: Rc<dyn Fn(Event)>,
    room: Cell<usize>,
}

impl Log {
    pub fn new(send: Rc<dyn Fn(Event)>) -> Log {
        Log { send, room: Cell::new(LOG_ROOM) }
    }

    /// `event` is not called once the log is full.
    pub fn send(&self, event: impl FnOnce() -> Event) {
        if self.room.get() == 0 {
            return;
        }
        let event = event();
        let size = match &event.kind {
            EventKind::Compiled { recorded, optimized, .. } => recorded.len() + optimized.len(),
            _ => 0,
        };
        self.room.set(self.room.get().saturating_sub(1 + size));
        let ms = event.ms;
        (self.send)(event);
        if self.room.get() == 0 {
            (self.send)(Event { ms, kind: EventKind::Truncated });
        }
    }

    /// Makes room for the counts that end a log.
    pub fn reopen(&self) {
        self.room.set(LOG_ROOM);
    }
}

/// What a run reports beyond the JIT's own decisions.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "WatchSwitches"))]
#[serde(default)]
pub struct Watch {
    /// `count` events, and exact `guard` events. Compiled code counts its runs, which slows it.
    pub counts: bool,
    /// `collection` events.
    pub collections: bool,
    /// The bytes of each module, and the op that each part of them is for.
    pub modules: bool,
    /// The coach's findings, for which the whole program counts what it does. It implies `counts`.
    pub findings: bool,
    /// A profile of the run's time, for which the whole program counts its work.
    pub profile: bool,
}

impl Watch {
    pub(crate) fn counts_runs(self) -> bool {
        self.counts || self.findings
    }
}

/// Why a recording was given up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum AbortReason {
    TooLong,
    /// A quasi-immutable field that the recording had read was written.
    Invalidated,
    NotInTraceRaised,
    OutOfMemory,
    /// The optimizer found a guard that must fail.
    Contradiction,
    /// A guard's values would not fit in the transfer buffer.
    TooManyLiveValues,
    /// The optimizer has made a trace that the verifier rejects, or has broken an assumption of its own.
    Defect,
    /// `assert_green` was given a value that had too many others to be promoted.
    NotGreen,
    /// It has inlined long guest functions. The next one calls them.
    InlinesLong,
}

impl std::fmt::Display for AbortReason {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            AbortReason::TooLong => "the trace is too long",
            AbortReason::Invalidated => "a quasi-immutable field changed while it was recorded",
            AbortReason::NotInTraceRaised => "a not_in_trace function raised",
            AbortReason::OutOfMemory => "memory ran out",
            AbortReason::Contradiction => "the trace contradicts what is known at its start",
            AbortReason::TooManyLiveValues => "too many values are live at a guard",
            AbortReason::Defect => "the JIT has found a fault in its own work",
            AbortReason::NotGreen => "assert_green was given a value that has had too many others",
            AbortReason::InlinesLong => {
                "it is recorded again, with calls of its long guest functions"
            }
        })
    }
}

/// Why a trace was dropped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum DropReason {
    /// It has not run for `loop_longevity` recordings.
    Cold,
    /// It was invalidated, or its module has failed.
    Invalid,
    /// One of its greens has died, or an object that it has promoted.
    LostObject,
    /// It was among the least used when there were `max_modules`.
    Crowded,
    /// It was for one of the many values of a promotion, which now has one bridge for all.
    TooManyValues,
    /// It has inlined a guest function whose paths multiply, and which is now called.
    TooManyPaths,
    /// It has called guest functions so often that they are now inlined.
    HotCalls,
    /// Its parent was dropped, or the loop that it jumps to.
    NeedsDropped,
    /// The parameter `stress` has chosen it.
    Stress,
}

/// An offset in a module, and the trace and the optimized op that the code from there on is for.
pub type OpOffset = (u32, Option<(u32, u32)>);

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "JitStats"))]
pub struct Stats {
    /// Traces of loops, and of functions from their entry.
    pub loops: u64,
    pub bridges: u64,
    pub aborts: u64,
    /// The failures that went on in the blackhole, and not in a bridge.
    pub guard_failures: u64,
    pub invalidations: u64,
    /// The traces whose code has been freed.
    pub dropped: u64,
    pub fusions: u64,
    pub modules: u64,
    /// The modules that have not been freed, and the green keys that the JIT knows.
    pub live_modules: u64,
    pub live_keys: u64,
    /// The optimized ops of all traces.
    pub trace_ops: u64,
    pub wasm_bytes: u64,
    /// Recording and optimizing.
    pub record_ms: f64,
    /// Emitting, and waiting for the engine.
    pub compile_ms: f64,
    /// Leaving compiled code at failed guards, as estimated from a sample of them.
    pub blackhole_ms: f64,
    /// How often the JIT was over its budget, and stood aside for a while.
    pub rests: u64,
}

impl Stats {
    /// All the time that the JIT has taken for itself.
    pub fn own_ms(&self) -> f64 {
        self.record_ms + self.compile_ms + self.blackhole_ms
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "JitEvent"))]
pub struct Event {
    /// Since the program started.
    pub ms: f64,
    #[serde(flatten)]
    pub kind: EventKind,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "JitEventKind"))]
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
        #[serde(default)]
        duration_ms: f64,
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
        /// Since its recording began.
        #[serde(default)]
        duration_ms: f64,
    },
    /// A module was handed to the engine. It is fused if it holds several traces.
    Module {
        #[serde(default)]
        module: u64,
        traces: Vec<u32>,
        #[serde(default)]
        pieces: Vec<u32>,
        bytes: usize,
        #[serde(default)]
        duration_ms: f64,
        /// With `watch.modules`: the module, in Base64.
        #[serde(skip_serializing_if = "Option::is_none")]
        #[cfg_attr(feature = "typescript", ts(optional))]
        wasm: Option<String>,
        /// With `watch.modules`, by rising offset: the trace and the optimized op that the code from
        /// there on is for, if any.
        #[serde(skip_serializing_if = "Option::is_none")]
        #[cfg_attr(feature = "typescript", ts(optional))]
        ops: Option<Vec<OpOffset>>,
    },
    /// The run has waited this long for the engine.
    Installed {
        module: u64,
        duration_ms: f64,
    },
    /// The collections since the last such event. Each major one starts with a minor one.
    Collection {
        minor: u64,
        major: u64,
        duration_ms: f64,
    },
    /// At the end: how often a piece was entered.
    Count {
        trace: u32,
        piece: u32,
        runs: u64,
    },
    Invalidated {
        trace: u32,
        field: String,
        position: Option<Position>,
    },
    /// A module could not be compiled or linked. Its traces are dropped, unless they have other code.
    Failed {
        module: u64,
        reason: String,
    },
    /// A trace's code has been freed.
    Dropped {
        trace: u32,
        reason: DropReason,
    },
    /// The log is full. Only the counts at its end follow.
    Truncated,
    /// There are `max_modules`, for the first time.
    BudgetSpent {
        modules: u64,
    },
    /// At the end of the run or of its trace, for each guard that failed: how often. Failures within a fused module are
    /// among them only with `watch.counts`.
    Guard {
        guard: u32,
        trace: u32,
        failures: u64,
        bridge: Option<u32>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum TraceKind {
    Loop,
    /// From a portal's entry.
    Function,
    Bridge,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "TraceOp", optional_fields))]
pub struct LoggedOp {
    pub text: String,
    /// The line of the interpreter that it comes from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub position: Option<Position>,
    /// The index of the recorded op that gave rise to this optimized one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub recorded: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub guard: Option<u32>,
    /// The pass that left nothing of this recorded op in the trace, or in the body of its peeled loop.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(as = "Option<String>"))]
    pub removed_by: Option<Pass>,
    /// Why this call was not recorded through.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// The place in the guest program that this merge point stands for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub location: Option<String>,
    /// The piece that this label starts.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub piece: Option<u32>,
    /// The frames, objects and stores that this optimized guard rebuilds, a line each.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rebuilds: Option<String>,
}

#[cfg(test)]
mod tests {
    use serde_json::Value;

    use super::*;

    fn is_within(old: &Value, new: &Value) -> bool {
        match (old, new) {
            (Value::Object(old), _) => old.iter().all(|(key, old)| is_within(old, &new[key])),
            (Value::Array(old), _) => {
                old.iter().enumerate().all(|(at, old)| is_within(old, &new[at]))
            }
            _ => old == new,
        }
    }

    #[test]
    fn a_full_log_says_so_once_and_takes_no_more() {
        let (events, cuts) = (Rc::new(Cell::new(0)), Rc::new(Cell::new(0)));
        let counts = [events.clone(), cuts.clone()];
        let log = Log::new(Rc::new(move |event: Event| {
            counts[usize::from(matches!(event.kind, EventKind::Truncated))].update(|it| it + 1);
        }));
        let event =
            || Event { ms: 0.0, kind: EventKind::Installed { module: 1, duration_ms: 0.0 } };
        (0..2 * LOG_ROOM).for_each(|_| log.send(event));
        assert_eq!((events.get(), cuts.get()), (LOG_ROOM, 1));
    }

    #[test]
    fn a_log_of_version_1_still_reads_and_loses_nothing() {
        let lines: Vec<_> = include_str!("../../../../tests/logs/version1.jsonl").lines().collect();
        assert!(lines[0].contains(&format!(r#""version":{LOG_VERSION}"#)));
        for line in lines {
            let event: Event = serde_json::from_str(line).unwrap();
            let old: Value = serde_json::from_str(line).unwrap();
            assert!(is_within(&old, &serde_json::to_value(event).unwrap()), "{line}");
        }
    }
}
