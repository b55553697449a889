//! Turns what the JIT does into events. With no listener, none of it runs.

use std::rc::Rc;

use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
use indexmap::IndexSet;
use kindling_ir::{DriverId, Op, Origin, OriginData, Place};
use kindling_jitcodes::record;
use kindling_source::Position;
use rustc_hash::FxBuildHasher;

use crate::compile::{Lowered, OpStart};
use crate::guest::Guest;
use crate::log::{AbortReason, DropReason, Event, EventKind, LoggedOp, OpOffset, TraceKind};
use crate::params::Pass;
use crate::record::Recorder;
use crate::state::probe::{Abort, Recording};
use crate::state::{ExitKind, JitState, Plan};
use crate::trace::text::Printer;
use crate::trace::{ExitId, KeyId, ModuleId, PieceId, Step, TraceId, TraceOp, TraceStart};

#[derive(Clone, Copy)]
pub struct Reporter<'a> {
    jit: &'a JitState,
}

impl<'a> Reporter<'a> {
    pub fn new(jit: &'a JitState) -> Reporter<'a> {
        Reporter { jit }
    }

    pub fn report(&self, event: impl FnOnce() -> EventKind) {
        if let Some(listener) = self.jit.listener() {
            listener
                .log
                .send(|| Event { ms: self.since(self.jit.started_ms.get()), kind: event() });
        }
    }

    fn since(&self, ms: f64) -> f64 {
        self.jit.system.now_ms() - ms
    }

    fn location(&self, key: KeyId) -> String {
        self.jit.keys.location(&self.jit.program, key)
    }

    fn printing<T>(&self, print: impl FnOnce(&Printer) -> T) -> T {
        print(&Printer { program: &self.jit.program, location: &|key| self.location(key) })
    }

    pub fn recording(&self, recorder: &Recorder, driver: DriverId) {
        self.report(|| {
            let (location, guard) = self.describe(recorder.source);
            let driver = self.jit.program.drivers[driver].name.to_string();
            EventKind::Recording { trace: recorder.trace.as_u32(), driver, location, guard }
        });
    }

    pub fn invalidated(&self, trace: TraceId, place: Place, origin: Origin) {
        self.report(|| EventKind::Invalidated {
            trace: trace.as_u32(),
            field: self.jit.program.place_name(place),
            position: self.position(origin),
        });
    }

    /// The innermost place in the user's own source.
    fn position(&self, origin: Origin) -> Option<Position> {
        self.locate(self.jit.program.inlining_chain(origin))
    }

    fn locate<'o>(&self, mut chain: impl Iterator<Item = &'o OriginData>) -> Option<Position> {
        let locate = &self.jit.listener()?.locate;
        chain.find_map(|origin| locate(origin.span))
    }

    /// The place in the guest program that a recording starts at, or after, and its guard.
    fn describe(&self, source: TraceStart) -> (String, Option<u32>) {
        let registry = self.jit.registry.borrow();
        let mut kind = match source {
            TraceStart::Key(key) => return (self.location(key), None),
            TraceStart::Exit(exit) => registry.exits[exit].kind,
        };
        let guard = match (source, kind) {
            (TraceStart::Exit(exit), ExitKind::Guard(..)) => Some(exit.as_u32()),
            _ => None,
        };
        let key = loop {
            let ExitKind::Guard(piece, index) = kind else {
                break if let ExitKind::Call(key) = kind { Some(key) } else { None };
            };
            let mut before = registry.pieces[piece].piece.ops[..index].iter().rev();
            let passed = before.find_map(|op| match op.step.kind {
                TraceOp::Location(key) => Some(key),
                _ => None,
            });
            match (passed, registry.pieces[piece].from) {
                (None, Some(exit)) => kind = registry.exits[exit].kind,
                _ => break passed,
            }
        };
        (key.map(|key| self.location(key)).unwrap_or_default(), guard)
    }

    /// `index` is that of the recorded op that the step is, or comes from.
    fn logged(&self, recorder: &Recorder, index: usize, step: &Step, text: String) -> LoggedOp {
        let callee = step.kind.callee().filter(|_| matches!(step.kind, TraceOp::Ir(_)));
        let reason = callee.map(|callee| match step.kind {
            TraceOp::Ir(Op::Call(_)) => self.jit.codes.class(callee).reason().to_owned(),
            _ => "it is a conditional call".to_owned(),
        });
        let location = match step.kind {
            TraceOp::Location(key) => Some(self.location(key)),
            _ => None,
        };
        let position = self.locate(recorder.callers.chain(&self.jit.program, index, step.origin));
        LoggedOp { text, position, reason, location, ..LoggedOp::default() }
    }

    fn logged_piece(&self, recorder: &Recorder, id: PieceId, first: usize) -> Vec<LoggedOp> {
        self.printing(|printer| {
            let piece = &self.jit.registry.borrow().pieces[id].piece.clone();
            let line = |text| LoggedOp { text, ..LoggedOp::default() };
            let label = LoggedOp { piece: Some(id.as_u32()), ..line(printer.label(id, piece)) };
            let place = |origin| self.position(origin);
            let ops = piece.ops.iter().map(|op| LoggedOp {
                recorded: op.source.checked_sub(first as u32),
                guard: op.exit.map(|exit| exit.as_u32()),
                rebuilds: op.resume.as_ref().map(|it| printer.resume(&self.jit.codes, it, &place)),
                ..self.logged(recorder, op.source as usize, &op.step, printer.optimized(op))
            });
            std::iter::once(label).chain(ops).chain([line(printer.end(&piece.end))]).collect()
        })
    }

    pub fn compiled(
        &self,
        recorder: &Recorder,
        kind: TraceKind,
        source: TraceStart,
        pieces: &[PieceId],
        first: usize,
        removals: &[Option<Pass>],
    ) {
        let trace = recorder.trace.as_u32();
        self.report(|| {
            let duration_ms = self.since(recorder.started_ms);
            let (location, guard) = self.describe(source);
            let ops = recorder.ops.iter().enumerate().skip(first).zip(removals);
            let recorded = ops.map(|((index, op), &removed_by)| {
                let text = self.printing(|printer| printer.step(&op.step));
                LoggedOp { removed_by, ..self.logged(recorder, index, &op.step, text) }
            });
            let recorded = recorded.collect();
            let optimized: Vec<_> =
                pieces.iter().flat_map(|&id| self.logged_piece(recorder, id, first)).collect();
            let indent = |op: &LoggedOp| if op.piece.is_some() { "" } else { "  " };
            let text = optimized.iter().flat_map(|op| [indent(op), &op.text, "\n"]).collect();
            EventKind::Compiled {
                trace,
                kind,
                location,
                guard,
                recorded,
                optimized,
                text,
                duration_ms,
            }
        });
        let (watch, mut probe) = (self.jit.watch(), self.jit.probe.borrow_mut());
        if let (&[preamble, body], true) = (pieces, watch.modules) {
            probe.labels[body] =
                self.jit.registry.borrow().pieces[preamble].piece.ops.len() as u32 + 2;
        }
        if watch.findings {
            let recording = Recording {
                trace,
                steps: recorder.ops.iter().map(|op| op.step.clone()).collect(),
                callers: recorder.callers.clone(),
                headers: recorder.headers.iter().map(|it| (it.start, it.reds.clone())).collect(),
            };
            probe.recordings.push((Rc::new(recording), pieces.to_vec()));
        }
    }

    /// `culprit` is a guest function that is no longer inlined for it.
    pub fn aborted(&self, recorder: &Recorder, reason: AbortReason, culprit: Option<KeyId>) {
        let trace = recorder.trace.as_u32();
        self.report(|| {
            let duration_ms = self.since(recorder.started_ms);
            let reason = match culprit {
                Some(key) => format!("{reason}; {} is no longer inlined", self.location(key)),
                None => reason.to_string(),
            };
            EventKind::Aborted { trace, reason, duration_ms }
        });
        // Learning what to inline is no trouble that the program could avoid.
        if self.jit.watch().findings && reason != AbortReason::InlinesLong {
            let (location, ops) = (self.describe(recorder.source).0, recorder.ops.len());
            let last = recorder.ops.last().into_iter();
            let chain =
                last.flat_map(|op| recorder.callers.chain(&self.jit.program, ops, op.step.origin));
            let abort = Abort {
                trace,
                reason,
                location,
                chain: chain.cloned().collect(),
                ops,
                source: recorder.source,
            };
            self.jit.probe.borrow_mut().aborts.push(abort);
        }
    }

    pub fn module(
        &self,
        id: ModuleId,
        plan: &Plan,
        lowered: &Lowered,
        bytes: &[u8],
        started_ms: f64,
    ) {
        self.report(|| {
            let duration_ms = self.since(started_ms);
            let (pieces, registry) = (plan.iter().flatten(), self.jit.registry.borrow());
            let traces: IndexSet<_, FxBuildHasher> =
                pieces.clone().map(|&id| registry.pieces[id].trace.as_u32()).collect();
            let is_wanted = self.jit.watch().modules;
            EventKind::Module {
                module: id.as_u32().into(),
                traces: traces.into_iter().collect(),
                pieces: pieces.map(|id| id.as_u32()).collect(),
                bytes: bytes.len(),
                duration_ms,
                wasm: is_wanted.then(|| BASE64_STANDARD.encode(bytes)),
                ops: is_wanted.then(|| self.op_offsets(lowered)),
            }
        });
    }

    fn op_offsets(&self, Lowered { functions, op_starts, .. }: &Lowered) -> Vec<OpOffset> {
        let (registry, probe) = (self.jit.registry.borrow(), self.jit.probe.borrow());
        let logged = |(id, index): (PieceId, usize)| {
            (registry.pieces[id].trace.as_u32(), probe.labels[id] + 1 + index as u32)
        };
        let mut offsets: Vec<OpOffset> = Vec::new();
        for (function, sites) in kindling_emit::trace_sites(&self.jit.program, functions) {
            let find = OpStart::finder(&op_starts[function]);
            for (offset, site) in sites {
                let op = site.and_then(&find).and_then(|start| start.op).map(logged);
                offsets.pop_if(|last| last.0 == offset);
                if offsets.last().is_none_or(|last| last.1 != op) {
                    offsets.push((offset, op));
                }
            }
        }
        offsets
    }

    pub fn installed(&self, module: ModuleId, started_ms: f64) {
        let (module, duration_ms) = (module.as_u32().into(), self.since(started_ms));
        self.report(|| EventKind::Installed { module, duration_ms });
    }

    pub fn failed(&self, module: ModuleId, reason: String) {
        self.report(|| EventKind::Failed { module: module.as_u32().into(), reason });
    }

    /// Exact counts are kept to the end. The others go with the trace.
    pub fn dropped(&self, guest: &mut Guest, trace: TraceId, reason: DropReason) {
        if self.jit.listener().is_some() && !self.jit.watch().counts_runs() {
            let registry = self.jit.registry.borrow();
            let pieces = registry.traces[trace].pieces.iter().map(|&id| &registry.pieces[id].piece);
            for exit in pieces.flat_map(|piece| &piece.ops).filter_map(|op| op.exit) {
                self.guard(guest, exit, None);
            }
        }
        self.report(|| EventKind::Dropped { trace: trace.as_u32(), reason });
    }

    /// At the end of a log: how often each piece ran, and each guard failed.
    pub fn guards(&self, guest: &mut Guest) {
        if self.jit.listener().is_none() {
            return;
        }
        let (registry, probe) = (self.jit.registry.borrow(), self.jit.probe.borrow());
        let exact = self.jit.watch().counts_runs().then(|| probe.failures(guest.engine, &registry));
        for (id, piece) in registry.pieces.all().into_iter().filter(|_| exact.is_some()) {
            let (trace, runs) = (piece.trace.as_u32(), probe.runs(guest.engine, id));
            self.report(|| EventKind::Count { trace, piece: id.as_u32(), runs });
        }
        for (id, _) in registry.exits.all() {
            self.guard(guest, id, exact.as_ref().map(|exact| exact[id]));
        }
    }

    fn guard(&self, guest: &mut Guest, id: ExitId, exact_failures: Option<u64>) {
        let registry = self.jit.registry.borrow();
        let (exit, trace) =
            (&registry.exits[id], |piece: PieceId| registry.pieces[piece].trace.as_u32());
        let ExitKind::Guard(piece, _) = exit.kind else { return };
        let counted = || guest.word(exit.record + record::EXIT_COUNT).into();
        if let failures @ 1.. = exact_failures.unwrap_or_else(counted) {
            let (guard, bridge) = (id.as_u32(), exit.target.map(trace));
            self.report(|| EventKind::Guard { guard, trace: trace(piece), failures, bridge });
        }
    }
}
