//! Turns what the JIT does into events. With no listener, none of it runs.

use std::rc::Rc;

use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
use indexmap::IndexSet;
use kindling_ir::{Function, Op, Origin, OriginData};
use kindling_jitcodes::record;
use kindling_source::Position;
use rustc_hash::FxBuildHasher;

use crate::Jit;
use crate::compile::Mark;
use crate::fuse::Plan;
use crate::guest::Guest;
use crate::log::{Event, EventKind, LoggedOp, OpOffset, TraceKind};
use crate::params::Pass;
use crate::profile::{Abort, Recording};
use crate::record::{Recorder, Source};
use crate::registry::{ExitKind, Registry};
use crate::trace::text::Printer;
use crate::trace::{Kind, PieceId, Step};

impl Jit {
    pub(crate) fn report(&self, event: impl FnOnce() -> EventKind) {
        if let Some(listener) = &self.listener {
            (listener.send)(Event {
                ms: self.system.now_ms() - self.started_ms.get(),
                kind: event(),
            });
        }
    }

    pub(crate) fn printing<T>(&self, print: impl FnOnce(&Printer) -> T) -> T {
        print(&Printer { program: &self.program, registry: &self.registry.borrow() })
    }

    /// The innermost place in the user's own source.
    pub(crate) fn position(&self, origin: Origin) -> Option<Position> {
        self.locate(self.program.inlining_chain(origin))
    }

    fn locate<'a>(&self, mut chain: impl Iterator<Item = &'a OriginData>) -> Option<Position> {
        let locate = &self.listener.as_ref()?.locate;
        chain.find_map(|origin| locate(origin.span))
    }

    /// The place in the guest program that a recording starts at, or after, and its guard.
    pub(crate) fn describe(&self, source: Source) -> (String, Option<u32>) {
        self.printing(|printer| {
            let registry = printer.registry;
            let mut kind = match source {
                Source::Key(key) => return (printer.location(key), None),
                Source::Exit(exit) => registry.exits[exit].kind,
            };
            let guard = match (source, kind) {
                (Source::Exit(exit), ExitKind::Guard(..)) => Some(exit.as_u32()),
                _ => None,
            };
            let key = loop {
                let ExitKind::Guard(piece, index) = kind else {
                    break if let ExitKind::Call(key) = kind { Some(key) } else { None };
                };
                let mut before = registry.pieces[piece].piece.ops[..index].iter().rev();
                let passed = before.find_map(|op| match op.step.kind {
                    Kind::Location(key) => Some(key),
                    _ => None,
                });
                match (passed, registry.pieces[piece].from) {
                    (None, Some(exit)) => kind = registry.exits[exit].kind,
                    _ => break passed,
                }
            };
            (key.map(|key| printer.location(key)).unwrap_or_default(), guard)
        })
    }

    /// `index` is that of the recorded op that the step is, or comes from.
    fn logged(&self, recorder: &Recorder, index: usize, step: &Step, text: String) -> LoggedOp {
        let callee = step.kind.callee().filter(|_| matches!(step.kind, Kind::Ir(_)));
        let reason = callee.map(|callee| match step.kind {
            Kind::Ir(Op::Call(_)) => self.codes.class(callee).reason().to_owned(),
            _ => "it is a conditional call".to_owned(),
        });
        let location = match step.kind {
            Kind::Location(key) => Some(self.printing(|printer| printer.location(key))),
            _ => None,
        };
        let position = self.locate(recorder.callers.chain(&self.program, index, step.origin));
        LoggedOp { text, position, reason, location, ..LoggedOp::default() }
    }

    fn logged_piece(&self, recorder: &Recorder, id: PieceId, first: usize) -> Vec<LoggedOp> {
        self.printing(|printer| {
            let piece = &printer.registry.pieces[id].piece;
            let line = |text| LoggedOp { text, ..LoggedOp::default() };
            let label = LoggedOp { piece: Some(id.as_u32()), ..line(printer.label(id, piece)) };
            let place = |origin| self.position(origin);
            let ops = piece.ops.iter().map(|op| LoggedOp {
                recorded: op.source.checked_sub(first as u32),
                guard: op.exit.map(|exit| exit.as_u32()),
                rebuilds: op.resume.as_ref().map(|it| printer.resume(&self.codes, it, &place)),
                ..self.logged(recorder, op.source as usize, &op.step, printer.optimized(op))
            });
            std::iter::once(label).chain(ops).chain([line(printer.end(&piece.end))]).collect()
        })
    }

    pub(crate) fn report_compiled(
        &self,
        recorder: &Recorder,
        kind: TraceKind,
        source: Source,
        pieces: &[PieceId],
        first: usize,
        removals: &[Option<Pass>],
    ) {
        let trace = recorder.trace.as_u32();
        self.report(|| {
            let duration_ms = self.system.now_ms() - recorder.started_ms;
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
        let Registry { probe, pieces: compiled, .. } = &mut *self.registry.borrow_mut();
        if let (&[preamble, body], true) = (pieces, probe.watch.modules) {
            probe.labels[body] = compiled[preamble].piece.ops.len() as u32 + 2;
        }
        if probe.watch.findings {
            let recording = Recording {
                trace,
                steps: recorder.ops.iter().map(|op| op.step.clone()).collect(),
                callers: recorder.callers.clone(),
                headers: recorder.headers.iter().map(|it| (it.start, it.reds.clone())).collect(),
            };
            probe.recordings.push((Rc::new(recording), pieces.to_vec()));
        }
    }

    pub(crate) fn report_aborted(&self, recorder: &Recorder, reason: &str) {
        let trace = recorder.trace.as_u32();
        self.report(|| {
            let duration_ms = self.system.now_ms() - recorder.started_ms;
            EventKind::Aborted { trace, reason: reason.into(), duration_ms }
        });
        if self.registry.borrow().probe.watch.findings {
            let (location, ops) = (self.describe(recorder.source).0, recorder.ops.len());
            let last = recorder.ops.last().into_iter();
            let chain =
                last.flat_map(|op| recorder.callers.chain(&self.program, ops, op.step.origin));
            let abort = Abort {
                trace,
                reason: reason.into(),
                location,
                chain: chain.cloned().collect(),
                ops,
                source: recorder.source,
            };
            self.registry.borrow_mut().probe.aborts.push(abort);
        }
    }

    pub(crate) fn report_module(
        &self,
        registry: &mut Registry,
        plan: &Plan,
        functions: &[Function],
        bytes: &[u8],
        started_ms: f64,
    ) {
        self.report(|| {
            let duration_ms = self.system.now_ms() - started_ms;
            let pieces = plan.iter().flatten();
            let traces: IndexSet<_, FxBuildHasher> =
                pieces.clone().map(|&id| registry.pieces[id].trace.as_u32()).collect();
            let is_wanted = registry.probe.watch.modules;
            EventKind::Module {
                module: self.stats().modules,
                traces: traces.into_iter().collect(),
                pieces: pieces.map(|id| id.as_u32()).collect(),
                bytes: bytes.len(),
                duration_ms,
                wasm: is_wanted.then(|| BASE64_STANDARD.encode(bytes)),
                ops: is_wanted.then(|| self.op_offsets(registry, functions)),
            }
        });
    }

    fn op_offsets(&self, registry: &mut Registry, functions: &[Function]) -> Vec<OpOffset> {
        let marks = std::mem::take(&mut registry.probe.marks);
        let logged = |(id, index): (PieceId, usize)| {
            (registry.pieces[id].trace.as_u32(), registry.probe.labels[id] + 1 + index as u32)
        };
        let mut offsets: Vec<OpOffset> = Vec::new();
        for (name, sites) in kindling_emit::trace_sites(&self.program, functions) {
            let own =
                marks.chunk_by(|a, b| a.function == b.function).find(|it| it[0].function == name);
            let find = Mark::finder(own.unwrap_or_default());
            for (offset, site) in sites {
                let op = site.and_then(&find).and_then(|mark| mark.op).map(logged);
                offsets.pop_if(|last| last.0 == offset);
                if offsets.last().is_none_or(|last| last.1 != op) {
                    offsets.push((offset, op));
                }
            }
        }
        offsets
    }

    /// Modules are installed in the order in which they were made.
    pub(crate) fn report_installed(&self, registry: &Registry, started_ms: f64) {
        self.report(|| EventKind::Installed {
            module: self.stats().modules - registry.compiling.len() as u64 - 1,
            duration_ms: self.system.now_ms() - started_ms,
        });
    }

    pub(crate) fn report_guards(&self, guest: &mut Guest) {
        if self.listener.is_none() {
            return;
        }
        let registry = self.registry.borrow();
        let trace = |piece: PieceId| registry.pieces[piece].trace.as_u32();
        let exact = registry.probe.watch.counts_runs().then(|| registry.failures(guest.engine));
        for id in registry.pieces.keys().filter(|_| exact.is_some()) {
            let runs = registry.runs(guest.engine, id);
            self.report(|| EventKind::Count { trace: trace(id), piece: id.as_u32(), runs });
        }
        for (id, exit) in &registry.exits {
            let ExitKind::Guard(piece, _) = exit.kind else { continue };
            let failures = match &exact {
                Some(exact) => exact[id],
                None => guest.word(exit.record + record::EXIT_COUNT).into(),
            };
            if failures > 0 {
                let (guard, bridge) = (id.as_u32(), exit.target.map(trace));
                self.report(|| EventKind::Guard { guard, trace: trace(piece), failures, bridge });
            }
        }
    }
}
