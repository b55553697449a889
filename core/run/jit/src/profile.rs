//! What a watched run finds out about its traces: how often each op ran, and on what values.
//!
//! Compiled code counts only when it is asked to. A piece then has a record in the guest: its
//! runs, and for each op a 64-bit set of the hashes of the values that it met.

use std::rc::Rc;

use cranelift_entity::SecondaryMap;
use kindling_ir::{FuncId, Op, Origin, OriginData, Program, Storage, Type};
use kindling_runtime::Engine;
use smallvec::SmallVec;

use crate::Jit;
use crate::compile::Mark;
use crate::log::Watch;
use crate::record::Source;
use crate::registry::{ExitKind, Registry};
use crate::trace::{End, ExitId, KeyId, Kind, Operand, Piece, PieceId, Step, Var};

/// The JIT's notes for a listener.
#[derive(Default)]
pub struct Probe {
    pub watch: Watch,
    /// The address of each piece's record.
    pub records: SecondaryMap<PieceId, u32>,
    /// The index of each piece's label among the optimized ops of its event.
    pub labels: SecondaryMap<PieceId, u32>,
    /// How often each exit went back to the interpreter.
    pub resumed: SecondaryMap<ExitId, u64>,
    /// Of the module that is being built.
    pub marks: Vec<Mark>,
    pub recordings: Vec<(Rc<Recording>, Vec<PieceId>)>,
    pub aborts: Vec<Abort>,
}

impl Probe {
    pub fn record_size(&self, piece: &Piece) -> Option<u32> {
        let sets = if self.watch.findings { piece.ops.len() } else { 0 };
        self.watch.counts_runs().then(|| value_set_offset(sets))
    }
}

pub fn value_set_offset(index: usize) -> u32 {
    8 + 8 * index as u32
}

/// The value of an op that a `promote` might be for: an object that it loads, or its index.
pub fn sampled(step: &Step) -> Option<Var> {
    match step.kind {
        Kind::Ir(Op::GetField(_)) => step.result.filter(|result| result.ty == Type::Ref),
        Kind::Ir(Op::GetItem(_) | Op::GetFrozenItem(_) | Op::SetItem(_)) => step.args[1].var(),
        _ => None,
    }
}

/// The calls that a recording was inside of, innermost first, from each op on at which they change.
#[derive(Clone, Default)]
pub struct Callers(Vec<(usize, SmallVec<[Origin; Callers::DEPTH]>)>);

impl Callers {
    const DEPTH: usize = 8;

    pub fn note(&mut self, index: usize, calls: impl Iterator<Item = Origin>) {
        self.0.pop_if(|(start, _)| *start == index);
        self.0.push((index, calls.take(Callers::DEPTH).collect()));
    }

    /// Where the op at `index` comes from, and the calls that led there, inlined or not.
    pub fn chain<'a>(
        &'a self,
        program: &'a Program,
        index: usize,
        origin: Origin,
    ) -> impl Iterator<Item = &'a OriginData> {
        let latest = self.0[..self.0.partition_point(|(start, _)| *start <= index)].last();
        let calls = latest.into_iter().flat_map(|(_, calls)| calls).copied();
        std::iter::once(origin).chain(calls).flat_map(|origin| program.inlining_chain(origin))
    }
}

pub struct Recording {
    pub trace: u32,
    pub steps: Vec<Step>,
    pub callers: Callers,
    /// At each loop header: the index of its first op, and the driver's reds.
    pub headers: Vec<(usize, Vec<Var>)>,
}

#[derive(Clone)]
pub struct Abort {
    pub trace: u32,
    pub reason: String,
    /// Where it started in the guest program, and where it got to in the interpreter.
    pub location: String,
    pub chain: Vec<OriginData>,
    pub ops: usize,
    pub(crate) source: Source,
}

/// An optimized op.
pub struct Executed {
    pub step: Step,
    /// An index into [`Recording::steps`], if it is within them.
    pub source: usize,
    pub runs: u64,
    /// Of a guard: how often it failed, and the index of its bridge among [`Profile::pieces`].
    pub failures: u64,
    pub bridge: Option<usize>,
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
    /// Each with how long its loop or guard then went without a trace. The unit is one warm-up.
    pub aborts: Vec<(Abort, f64)>,
    /// The functions that interpret the guest program where it has no trace.
    pub portals: Vec<FuncId>,
    /// How often compiled code went back to the interpreter.
    pub resumed: u64,
}

impl Registry {
    pub fn runs(&self, engine: &mut dyn Engine, piece: PieceId) -> u64 {
        engine.load(self.probe.records[piece], Storage::I64)
    }

    /// An exit leads to the interpreter or to a piece that nothing else leads to, so this counts
    /// the failures within a fused module too.
    pub fn failures(&self, engine: &mut dyn Engine) -> SecondaryMap<ExitId, u64> {
        let mut failures = self.probe.resumed.clone();
        for (id, piece) in &self.pieces {
            if let Some(exit) = piece.from {
                failures[exit] += self.runs(engine, id);
            }
        }
        failures
    }
}

impl Jit {
    /// Once a run with [`Watch::findings`] has ended.
    pub fn profile(&self, engine: &mut dyn Engine) -> Profile {
        let registry = self.registry.borrow();
        let (probe, failures) = (&registry.probe, registry.failures(engine));
        let mut pieces = Vec::new();
        for (recording, ids) in &probe.recordings {
            for &id in ids {
                debug_assert_eq!(pieces.len(), id.as_u32() as usize);
                let (piece, mut left) = (&registry.pieces[id].piece, registry.runs(engine, id));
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
                        bridge: bridge.map(|bridge| bridge.as_u32() as usize),
                        values: sampled(&op.step)
                            .map(|_| engine.load(set, Storage::I64).count_ones()),
                    }
                });
                let (ops, outputs) = (ops.collect(), piece.end.operands().to_vec());
                pieces.push(PieceProfile { recording: recording.clone(), ops, outputs });
            }
        }
        let guards = registry.exits.iter().filter(|it| matches!(it.1.kind, ExitKind::Guard(..)));
        let resumed = guards.map(|(id, _)| probe.resumed[id]).sum();
        let portals = self.codes.glue.interpreters.clone();
        Profile { pieces, aborts: self.waits(&registry, failures), portals, resumed }
    }

    /// Gives [`Profile::aborts`]. A place that got its trace in the end waited one more warm-up.
    fn waits(
        &self,
        registry: &Registry,
        mut failures: SecondaryMap<ExitId, u64>,
    ) -> Vec<(Abort, f64)> {
        let eagerness = self.settings.get().trace_eagerness.max(1) as f64;
        let is_bridge = |id: PieceId| !matches!(registry.pieces[id].piece.end, End::Interpret(..));
        let mut earlier = SecondaryMap::<KeyId, i32>::new();
        let mut wait = |source| match source {
            Source::Key(key) if registry.keys[key].entry.is_none() => {
                // The backoff makes the JIT wait four times as long after each abort.
                earlier[key] += 1;
                4f64.powi(earlier[key].min(12))
            }
            Source::Exit(exit) if !registry.exits[exit].target.is_some_and(is_bridge) => {
                std::mem::take(&mut failures[exit]) as f64 / eagerness
            }
            _ => 1.0,
        };
        registry.probe.aborts.iter().map(|abort| (abort.clone(), wait(abort.source))).collect()
    }
}
