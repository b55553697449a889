//! Turns what the JIT does into events. With no listener, none of it runs.

use super::Jit;
use super::guest::Guest;
use super::log::{Event, EventKind, LoggedOp, TraceKind};
use super::params::Pass;
use super::prepare::record;
use super::record::{Recorder, Source};
use super::registry::ExitKind;
use super::trace::text::Printer;
use super::trace::{Kind, PieceId, Step};
use crate::ir::Origin;
use crate::source::Position;

impl Jit {
    pub(super) fn report(&self, event: impl FnOnce() -> EventKind) {
        if let Some(listener) = &self.listener {
            (listener.send)(Event {
                ms: self.system.now_ms() - self.started_ms.get(),
                kind: event(),
            });
        }
    }

    pub(super) fn printing<T>(&self, print: impl FnOnce(&Printer) -> T) -> T {
        print(&Printer { program: &self.program, registry: &self.registry.borrow() })
    }

    /// The innermost place in the user's own source.
    pub(super) fn position(&self, origin: Origin) -> Option<Position> {
        let locate = &self.listener.as_ref()?.locate;
        self.program.inlining_chain(origin).find_map(|origin| locate(origin.span))
    }

    /// The place in the guest program that a recording starts at, or after, and its guard.
    pub(super) fn describe(&self, source: Source) -> (String, Option<u32>) {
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

    fn logged(&self, step: &Step, text: String) -> LoggedOp {
        let callee = step.kind.callee().filter(|_| matches!(step.kind, Kind::Ir(_)));
        let reason = callee.map(|callee| match step.kind {
            Kind::Ir(crate::ir::Op::Call(_)) => self.codes.class(callee).reason().to_owned(),
            _ => "it is a conditional call".to_owned(),
        });
        LoggedOp { text, position: self.position(step.origin), reason, ..LoggedOp::default() }
    }

    pub(super) fn report_compiled(
        &self,
        recorder: &Recorder,
        kind: TraceKind,
        source: Source,
        pieces: &[PieceId],
        first: usize,
        removals: &[Option<Pass>],
    ) {
        self.report(|| {
            let (location, guard) = self.describe(source);
            self.printing(|printer| {
                let recorded =
                    recorder.ops[first..].iter().zip(removals).map(|(op, &removed_by)| LoggedOp {
                        removed_by,
                        ..self.logged(&op.step, printer.step(&op.step))
                    });
                let mut optimized = Vec::new();
                let mut text = String::new();
                for &id in pieces {
                    let piece = &printer.registry.pieces[id].piece;
                    let line = |text| LoggedOp { text, ..LoggedOp::default() };
                    let start = optimized.len();
                    optimized.push(line(printer.label(id, piece)));
                    optimized.extend(piece.ops.iter().map(|op| LoggedOp {
                        recorded: op.source.checked_sub(first as u32),
                        guard: op.exit.map(|exit| exit.as_u32()),
                        ..self.logged(&op.step, printer.optimized(op))
                    }));
                    optimized.push(line(printer.end(&piece.end)));
                    for (index, op) in optimized[start..].iter().enumerate() {
                        text.extend([if index == 0 { "" } else { "  " }, &op.text, "\n"]);
                    }
                }
                let (trace, recorded) = (recorder.trace.as_u32(), recorded.collect());
                EventKind::Compiled { trace, kind, location, guard, recorded, optimized, text }
            })
        });
    }

    pub(super) fn report_guards(&self, guest: &mut Guest) {
        let registry = self.registry.borrow();
        let trace = |piece: PieceId| registry.pieces[piece].trace.as_u32();
        for (id, exit) in registry.exits.iter().filter(|_| self.listener.is_some()) {
            if let ExitKind::Guard(piece, _) = exit.kind
                && let failures @ 1.. = guest.word(exit.record + record::EXIT_COUNT).into()
            {
                let (guard, bridge) = (id.as_u32(), exit.target.map(trace));
                self.report(|| EventKind::Guard { guard, trace: trace(piece), failures, bridge });
            }
        }
    }
}
