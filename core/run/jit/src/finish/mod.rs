//! What becomes of a recording: pieces in the registry, or else a back-off. And how a trace ends,
//! when a place that it depends on is written.

mod places;
mod world;

use std::ops::Range;

use kindling_ir::{Origin, Place};
use kindling_jitcodes::record;
use kindling_runtime::Stop;
use world::with_world;

use crate::guest::Guest;
use crate::log::{AbortReason, TraceKind};
use crate::optimize::{self, Contradiction, Removals, Segment, Start, World};
use crate::record::Recorder;
use crate::report::Reporter;
use crate::state::probe::Probe;
use crate::state::{ExitKind, Inlining, JitState};
use crate::trace::{Close, KeyId, Loop, Piece, PieceId, TraceStart, verify};
use crate::{inlining, modules};

/// Optimized pieces that are not yet part of the registry.
struct Draft {
    kind: TraceKind,
    source: TraceStart,
    pieces: Vec<Piece>,
    /// The recorded ops that the pieces stand for.
    recorded: Range<usize>,
    removals: Removals,
}

/// Why a recording has not become code.
enum Failure {
    Abort(AbortReason),
    Stop(Stop),
}

impl From<Stop> for Failure {
    fn from(stop: Stop) -> Failure {
        Failure::Stop(stop)
    }
}

impl From<Contradiction> for Failure {
    fn from(_: Contradiction) -> Failure {
        Failure::Abort(AbortReason::Contradiction)
    }
}

pub struct Finisher<'a, 'g> {
    jit: &'a JitState,
    guest: &'a mut Guest<'g>,
}

impl<'a, 'g> Finisher<'a, 'g> {
    pub fn new(jit: &'a JitState, guest: &'a mut Guest<'g>) -> Self {
        Finisher { jit, guest }
    }

    /// `header` is the index of the loop header at which a new loop starts.
    pub fn compile(
        mut self,
        mut recorder: Recorder,
        close: Close,
        header: Option<usize>,
    ) -> Result<(), Stop> {
        let (jit, compiled_ms) = (self.jit, self.jit.stats.get().compile_ms);
        match self.try_compile(&mut recorder, close, header) {
            Ok(()) => {
                let spent_ms = jit.system.now_ms() - recorder.started_ms;
                jit.count(|stats| stats.record_ms += spent_ms - (stats.compile_ms - compiled_ms));
            }
            Err(Failure::Abort(reason)) => self.abort(&recorder, reason, None),
            Err(Failure::Stop(stop)) => return Err(stop),
        }
        modules::install(jit, self.guest, None);
        Ok(())
    }

    /// `culprit` is a guest function that is no longer inlined, so that another try may succeed.
    pub fn give_up(
        mut self,
        recorder: Recorder,
        reason: AbortReason,
        culprit: Option<KeyId>,
    ) -> Result<(), Stop> {
        // An exit with no code goes through Rust each time, so even a way to the interpreter helps.
        if let (None, TraceStart::Exit(_), Some(last)) =
            (culprit, recorder.source, &recorder.last_arrival)
            && self.is_valid(&recorder)
        {
            let close = Close::Interpret { key: last.key, reds: last.reds.clone() };
            if let Err(Failure::Stop(stop)) =
                self.compile_straight(&recorder, last.position, &close)
            {
                return Err(stop);
            }
        }
        self.abort(&recorder, reason, culprit);
        modules::install(self.jit, self.guest, None);
        Ok(())
    }

    fn is_valid(&self, recorder: &Recorder) -> bool {
        !self.jit.registry.borrow().traces[recorder.trace].invalid
    }

    fn abort(&self, recorder: &Recorder, reason: AbortReason, culprit: Option<KeyId>) {
        let jit = self.jit;
        match culprit {
            Some(culprit) => jit.keys.set_inlining(culprit, Inlining::Never),
            None if reason == AbortReason::InlinesLong => {}
            None => jit.back_off(recorder.source),
        }
        Reporter::new(jit).aborted(recorder, reason, culprit);
        jit.registry.borrow_mut().withdraw(recorder.trace);
        jit.count(|stats| {
            stats.aborts += 1;
            stats.record_ms += jit.system.now_ms() - recorder.started_ms;
        });
    }

    /// Compiles the loop, if there is one, and then what leads to it.
    fn try_compile(
        &mut self,
        recorder: &mut Recorder,
        close: Close,
        header: Option<usize>,
    ) -> Result<(), Failure> {
        if !self.is_valid(recorder) {
            return Err(Failure::Abort(AbortReason::Invalidated));
        }
        if inlining::starts_over(self.jit, self.guest, recorder) {
            return Err(Failure::Abort(AbortReason::InlinesLong));
        }
        let Some(header) = header.map(|index| &recorder.headers[index]) else {
            return self.compile_straight(recorder, recorder.ops.len(), &close);
        };
        let (key, ops) = (header.arrival.key, &recorder.ops[header.start..]);
        // A recording within this one may have got there first.
        if self.jit.registry.borrow().target(key).is_none() {
            let (inputs, first, origin) = (&header.reds, header.start, ops[0].step.origin);
            self.compile_loop(
                recorder,
                key,
                Segment { inputs, ops, first, close: &close, origin },
            )?;
        }
        let (end, close) = (header.arrival.position, header.arrival.clone().jump());
        if recorder.source != TraceStart::Key(key) {
            self.make_room(&[], 0)?;
            recorder.trace = self.jit.registry.borrow_mut().add_lead_in(recorder.trace);
        }
        self.compile_straight(recorder, end, &close)
    }

    fn optimize<T>(
        &mut self,
        recorder: &Recorder,
        work: impl FnOnce(&dyn World) -> Result<T, Contradiction>,
    ) -> Result<T, Failure> {
        let (jit, isolate) = (self.jit, self.guest.engine.isolation());
        let isolated = |world: &dyn World| jit.isolated(isolate, || work(world));
        let outcome = with_world(jit, self.guest, recorder.trace, isolated)?;
        Ok(outcome.ok_or(Failure::Abort(AbortReason::Defect))??)
    }

    fn compile_loop(
        &mut self,
        recorder: &Recorder,
        key: KeyId,
        segment: Segment,
    ) -> Result<(), Failure> {
        let jit = self.jit;
        let ids: Vec<PieceId> = jit.registry.borrow().pieces.next_keys().take(2).collect();
        let (first, ids) = (ids[0], [ids[0], ids[1]]);
        let (context, passes) = (jit.context(), jit.settings.get().enable_opts);
        let (target, pieces, removals) = self.optimize(recorder, |world| match segment.close {
            Close::Jump { .. } => optimize::optimize_loop(context, world, passes, segment, ids)
                .map(|it| (it.target, it.pieces, it.removals)),
            _ => optimize::optimize_straight(context, world, passes, Start::Reds, segment, None)
                .map(|(piece, removals)| {
                    (Loop { preamble: first, body: None }, vec![piece], removals)
                }),
        })?;
        let (kind, source) = (TraceKind::Loop, TraceStart::Key(key));
        let recorded = segment.first..recorder.ops.len();
        self.add(recorder, Draft { kind, source, pieces, recorded, removals })?;
        jit.registry.borrow_mut().set_target(key, target);
        Ok(())
    }

    /// Compiles the first `end` ops, unless where they start has code by now.
    fn compile_straight(
        &mut self,
        recorder: &Recorder,
        end: usize,
        close: &Close,
    ) -> Result<(), Failure> {
        let (jit, source) = (self.jit, recorder.source);
        let registry = jit.registry.borrow();
        let exit = match source {
            TraceStart::Key(key) if registry.entry(key).is_some() => return Ok(()),
            TraceStart::Exit(exit) if registry.exits[exit].target.is_some() => return Ok(()),
            TraceStart::Key(_) => None,
            TraceStart::Exit(exit) => Some(&registry.exits[exit]),
        };
        let resume = exit.and_then(|exit| exit.resume.clone());
        let guard = exit.and_then(|exit| match exit.kind {
            ExitKind::Guard(parent, index) => Some((registry.pieces[parent].piece.clone(), index)),
            _ => None,
        });
        let target = match close {
            Close::Jump { key, .. } => registry.target(*key).cloned(),
            _ => None,
        };
        drop(registry);
        // Even a piece that never gets to its jump may name what that loop assumes.
        target.iter().for_each(|it| jit.registry.borrow_mut().depend(recorder.trace, it.preamble));

        let kind = if guard.is_some() { TraceKind::Bridge } else { TraceKind::Function };
        let guard = guard.as_ref().map(|(piece, index)| (&**piece, *index));
        let start = resume.as_ref().map_or(Start::Reds, |resume| Start::Exit(resume, guard));
        let origin = jit.program.functions[jit.codes.glue.leave].origin;
        let (inputs, ops) = (&recorder.inputs, &recorder.ops[..end]);
        let segment = Segment { inputs, ops, first: 0, close, origin };
        let (context, passes) = (jit.context(), jit.settings.get().enable_opts);
        let (piece, removals) = self.optimize(recorder, |world| {
            optimize::optimize_straight(context, world, passes, start, segment, target.as_ref())
        })?;
        self.add(recorder, Draft { kind, source, pieces: vec![piece], recorded: 0..end, removals })
    }

    fn add(&mut self, recorder: &Recorder, mut draft: Draft) -> Result<(), Failure> {
        if !draft.pieces.iter().all(fits_transfer_buffer) {
            return Err(Failure::Abort(AbortReason::TooManyLiveValues));
        }
        let (jit, ops) = (self.jit, draft.pieces.iter().map(|it| it.ops.len() as u64).sum::<u64>());
        let check = |it: &Piece| verify::optimized(&jit.program, &it.inputs, &it.ops, &it.end);
        if draft.pieces.iter().try_for_each(check).is_err() || jit.has_mishap() {
            return Err(Failure::Abort(AbortReason::Defect));
        }
        let probes = draft.pieces.iter().filter_map(|it| Probe::record_size(jit.watch(), it));
        let cell = match draft.source {
            TraceStart::Key(key) => jit.keys.get(key).cell_size(),
            TraceStart::Exit(_) => 0,
        };
        self.make_room(&draft.pieces, cell + probes.sum::<u32>())?;
        draft.pieces.iter_mut().for_each(|piece| places::place_in_source(jit, piece, recorder));
        let ids = self.register(recorder, &mut draft);
        jit.count(|stats| {
            stats.trace_ops += ops;
            match draft.kind {
                TraceKind::Bridge => stats.bridges += 1,
                _ => stats.loops += 1,
            }
        });
        let Draft { kind, source, recorded, removals, .. } = draft;
        Reporter::new(jit).compiled(recorder, kind, source, &ids, recorded.start, &removals);
        // A body comes before its preamble, which can't run without it.
        ids.iter().rev().for_each(|&id| modules::start(jit, self.guest, &vec![vec![id]]));
        Ok(())
    }

    fn make_room(&mut self, pieces: &[Piece], more: u32) -> Result<(), Failure> {
        let has_room = self.jit.registry.borrow_mut().make_room(self.guest, pieces, more)?;
        if has_room && !self.jit.has_mishap() {
            Ok(())
        } else {
            Err(Failure::Abort(AbortReason::OutOfMemory))
        }
    }

    /// Moves the draft's pieces into the registry, and leads their start to them.
    fn register(&mut self, recorder: &Recorder, draft: &mut Draft) -> Vec<PieceId> {
        let (jit, guest, mut registry) =
            (self.jit, &mut *self.guest, self.jit.registry.borrow_mut());
        let from = if let TraceStart::Exit(exit) = draft.source { Some(exit) } else { None };
        let pieces = std::mem::take(&mut draft.pieces);
        let ids = registry.add_pieces(guest, recorder.trace, pieces, from);
        if let TraceStart::Key(key) = draft.source {
            registry.set_entry(guest, (key, &jit.keys.get(key)), ids[0]);
        }
        for key in recorder.headers.iter().map(|header| header.arrival.key) {
            registry.cool_down(guest, (key, &jit.keys.get(key)), ids[0]);
        }
        for &id in &ids {
            let piece = registry.pieces[id].piece.clone();
            verify::debug_assert_valid("registering", || {
                verify::links(jit.context(), &piece, &|target| &registry.pieces[target].piece)
            });
            let Range { start, end } = draft.recorded;
            registry.set_steps(guest, id, |op| recorder.steps_between(start, op.unwrap_or(end)));
            if let Some(size) = Probe::record_size(jit.watch(), &piece) {
                jit.probe.borrow_mut().records[id] = registry.pool.take(size);
            }
            if draft.kind != TraceKind::Bridge {
                registry.open_account(guest, id, jit.fuse_threshold());
                let price = inlining::price(jit, piece.ops.len());
                inlining::allow_calls(&mut registry, guest, id, price);
            }
        }
        ids
    }
}

fn fits_transfer_buffer(piece: &Piece) -> bool {
    let guards = piece.ops.iter().filter_map(|op| Some(op.resume.as_ref()?.inputs.len()));
    let most = guards.chain([piece.end.operands().len()]).max().unwrap_or(0);
    kindling_abi::TRANSFER + 8 * most as u32 <= record::ARGUMENTS
}

/// Throws away the traces that depend on a place, which the code at `origin` is about to write.
pub fn invalidate(jit: &JitState, guest: &mut Guest, object: u32, place: Place, origin: Origin) {
    let traces = jit.watches.write(guest, (object, place), |guest, dependents| {
        jit.registry.borrow_mut().invalidate(guest, dependents)
    });
    jit.count(|stats| stats.invalidations += traces.len() as u64);
    traces.into_iter().for_each(|trace| Reporter::new(jit).invalidated(trace, place, origin));
}
