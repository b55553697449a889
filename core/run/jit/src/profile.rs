//! What a watched run finds out about its traces: how often each op ran, and on what values.

use std::rc::Rc;

use cranelift_entity::SecondaryMap;
use kindling_ir::{FuncId, Storage};
use kindling_runtime::Engine;

pub use crate::state::probe::{Abort, Recording};
use crate::state::probe::{sampled, value_set_offset};
use crate::state::{ExitKind, JitState, Registry};
use crate::trace::{End, ExitId, KeyId, Operand, PieceId, Step, TraceStart};

/// An optimized op.
pub struct Executed {
    pub step: Step,
    /// An index into [`Recording::steps`], if it is within them.
    pub source: usize,
    pub runs: u64,
    /// How often a guard failed.
    pub failures: u64,
    /// How many of those failures led back to the interpreter.
    pub resumed: u64,
    /// The index of a guard's bridge among [`Profile::pieces`].
    pub bridge: Option<usize>,
    /// Whether a guard's promotion has met so many values that its bridge serves for any.
    pub is_general: bool,
    /// About how many different values it met, if it is [`sampled`].
    pub values: Option<u32>,
}

pub struct PieceProfile {
    pub recording: Rc<Recording>,
    pub ops: Vec<Executed>,
    /// What it jumps, returns or raises with.
    pub outputs: Vec<Operand>,
}

#[derive(Default)]
pub struct Profile {
    pub pieces: Vec<PieceProfile>,
    /// Each abort, with how long its loop or guard then went without a trace. The unit is one warm-up.
    pub aborts: Vec<(Abort, f64)>,
    /// The functions that interpret the guest program where it has no trace.
    pub portals: Vec<FuncId>,
    /// How often compiled code went back to the interpreter.
    pub resumed: u64,
}

impl Profile {
    pub(crate) fn of(jit: &JitState, engine: &mut dyn Engine) -> Profile {
        let (registry, probe) = (jit.registry.borrow(), jit.probe.borrow());
        let failures = probe.failures(engine, &registry);
        let mut pieces = Vec::new();
        for (recording, ids) in &probe.recordings {
            for &id in ids {
                debug_assert_eq!(pieces.len(), id.as_u32() as usize);
                let (piece, mut left) = (&registry.pieces[id].piece, probe.runs(engine, id));
                let ops = piece.ops.iter().enumerate().map(|(index, op)| {
                    let (runs, failures) = (left, op.exit.map_or(0, |exit| failures[exit]));
                    left = left.saturating_sub(failures);
                    let set = probe.records[id] + value_set_offset(index);
                    let bridge = op.exit.and_then(|exit| registry.exits[exit].target);
                    Executed {
                        step: op.step.clone(),
                        source: op.source as usize,
                        runs,
                        failures,
                        resumed: op.exit.map_or(0, |exit| probe.resumed[exit]),
                        bridge: bridge.map(|bridge| bridge.as_u32() as usize),
                        is_general: op.exit.is_some_and(|exit| registry.exits[exit].is_general),
                        values: sampled(&op.step)
                            .map(|_| engine.load(set, Storage::I64).count_ones()),
                    }
                });
                let (ops, outputs) = (ops.collect(), piece.end.operands().to_vec());
                pieces.push(PieceProfile { recording: recording.clone(), ops, outputs });
            }
        }
        let guards =
            registry.exits.all().into_iter().filter(|it| matches!(it.1.kind, ExitKind::Guard(..)));
        let resumed = guards.map(|(id, _)| probe.resumed[id]).sum();
        let portals = jit.codes.glue.interpreters.clone();
        Profile { pieces, aborts: Profile::waits(jit, &registry, failures), portals, resumed }
    }

    /// Gives [`Profile::aborts`]. A place that got its trace in the end waited one more warm-up.
    fn waits(
        jit: &JitState,
        registry: &Registry,
        mut failures: SecondaryMap<ExitId, u64>,
    ) -> Vec<(Abort, f64)> {
        let eagerness = jit.settings.get().trace_eagerness.max(1) as f64;
        let is_bridge = |id: PieceId| !matches!(registry.pieces[id].piece.end, End::Interpret(..));
        let mut earlier = SecondaryMap::<KeyId, i32>::new();
        let mut wait = |source| match source {
            TraceStart::Key(key) if registry.entry(key).is_none() => {
                // The backoff makes the JIT wait four times as long after each abort.
                earlier[key] += 1;
                4f64.powi(earlier[key].min(12))
            }
            TraceStart::Exit(exit) if !registry.exits[exit].target.is_some_and(is_bridge) => {
                std::mem::take(&mut failures[exit]) as f64 / eagerness
            }
            _ => 1.0,
        };
        jit.probe.borrow().aborts.iter().map(|abort| (abort.clone(), wait(abort.source))).collect()
    }
}
