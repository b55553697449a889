//! What becomes of a recording: pieces, then modules, then table slots; or else a back-off.

use std::cell::RefCell;
use std::rc::Rc;

use kindling_ir::{Const, FuncId, Storage, Type};
use kindling_jitcodes::{Place, record};
use kindling_runtime::Stop;

use crate::callers::Tracebacks;
use crate::fuse::Plan;
use crate::guest::Guest;
use crate::log::{EventKind, TraceKind};
use crate::optimize::{self, Loop, Removals, Segment, Start, World};
use crate::record::{Recorder, Source};
use crate::registry::ExitKind;
use crate::trace::{Activation, Close, End, ExitId, KeyId, Part, Piece, PieceId, Resume, Shape};
use crate::{Jit, compile};

/// Optimized pieces that are not yet part of the registry.
struct Draft {
    kind: TraceKind,
    pieces: Vec<Piece>,
    /// The recorded ops that they stand for, and what became of those.
    first: usize,
    removals: Removals,
}

type Drafted = Result<Draft, &'static str>;

/// With the engine further behind, the interpreter would only record what is about to be compiled.
const MAX_BACKLOG: usize = 6;

const CONTRADICTION: &str = "the trace contradicts what is known at its start";

impl Jit {
    /// `header` is the loop header at which a new loop starts.
    pub(crate) fn compile(
        &self,
        guest: &mut Guest,
        mut recorder: Recorder,
        close: Close,
        header: Option<usize>,
    ) -> Result<(), Stop> {
        if self.registry.borrow().traces[recorder.trace].invalid {
            let reason = "a quasi-immutable field changed while it was recorded";
            self.back_off(&recorder, reason, true);
            return Ok(());
        }
        let (mut end, mut close) = (recorder.ops.len(), close);
        let compiled_ms = self.stats().compile_ms;
        if let Some(header) = header.map(|index| &recorder.headers[index]) {
            let (key, ops) = (header.arrival.key, &recorder.ops[header.start..]);
            // A recording within this one may have got there first.
            if self.registry.borrow().keys[key].target.is_none() {
                let origin = ops[0].step.origin;
                let segment = Segment {
                    inputs: &header.reds,
                    ops,
                    first: header.start,
                    close: &close,
                    origin,
                };
                if let Err(reason) = self.compile_loop(guest, &recorder, key, segment)? {
                    self.back_off(&recorder, reason, true);
                    return Ok(());
                }
            }
            (end, close) = (header.arrival.position, header.arrival.clone().jump());
            if recorder.source != Source::Key(key) {
                recorder.trace = self.registry.borrow_mut().add_lead_in(guest, recorder.trace)?;
            }
        }
        match self.compile_straight(guest, &recorder, end, &close)? {
            Ok(()) => {
                let spent_ms = self.system.now_ms() - recorder.started_ms;
                self.count(|stats| stats.record_ms += spent_ms - (stats.compile_ms - compiled_ms));
            }
            Err(reason) => self.back_off(&recorder, reason, true),
        }
        self.install(guest, None)
    }

    fn compile_loop(
        &self,
        guest: &mut Guest,
        recorder: &Recorder,
        key: KeyId,
        segment: Segment,
    ) -> Result<Result<(), &'static str>, Stop> {
        let first = self.registry.borrow().pieces.next_key();
        let ids = [first, PieceId::from_u32(first.as_u32() + 1)];
        let mut target = Loop { preamble: first, body: None };
        let (context, passes) = (self.context(), self.settings.get().enable_opts);
        let optimized = self.with_world(guest, |world| match segment.close {
            Close::Jump { .. } => optimize::optimize_loop(context, world, passes, segment, ids)
                .map(|it| {
                    target = it.target;
                    (it.pieces, it.removals)
                }),
            _ => optimize::optimize_straight(context, world, passes, Start::Reds, segment, None)
                .map(|(piece, removals)| (vec![piece], removals)),
        })?;
        let draft = optimized.map_err(|_| CONTRADICTION).map(|(pieces, removals)| Draft {
            kind: TraceKind::Loop,
            pieces,
            first: segment.first,
            removals,
        });
        let added = self.add(guest, recorder, draft, Source::Key(key))?;
        if added.is_ok() {
            self.registry.borrow_mut().keys[key].target = Some(target);
        }
        Ok(added)
    }

    /// Compiles the first `end` ops, unless where they start has code by now.
    fn compile_straight(
        &self,
        guest: &mut Guest,
        recorder: &Recorder,
        end: usize,
        close: &Close,
    ) -> Result<Result<(), &'static str>, Stop> {
        let registry = self.registry.borrow();
        let (kind, resume, guard) = match recorder.source {
            Source::Key(key) if registry.keys[key].entry.is_some() => return Ok(Ok(())),
            Source::Exit(exit) if registry.exits[exit].target.is_some() => return Ok(Ok(())),
            Source::Key(_) => (TraceKind::Function, None, None),
            Source::Exit(exit) => {
                match (registry.exits[exit].kind, registry.exits[exit].resume.clone()) {
                    (ExitKind::Guard(parent, index), resume) => (
                        TraceKind::Bridge,
                        resume,
                        Some((registry.pieces[parent].piece.clone(), index)),
                    ),
                    (_, resume) => (TraceKind::Function, resume, None),
                }
            }
        };
        let target = match close {
            Close::Jump { key, .. } => registry.keys[*key].target.clone(),
            _ => None,
        };
        drop(registry);
        let guard = guard.as_ref().map(|(piece, index)| (&**piece, *index));
        let start = resume.as_ref().map_or(Start::Reds, |resume| Start::Exit(resume, guard));
        let origin = self.program.functions[self.codes.glue.leave].origin;
        let segment = Segment {
            inputs: &recorder.inputs,
            ops: &recorder.ops[..end],
            first: 0,
            close,
            origin,
        };
        let (context, passes) = (self.context(), self.settings.get().enable_opts);
        let optimized = self.with_world(guest, |world| {
            optimize::optimize_straight(context, world, passes, start, segment, target.as_ref())
        })?;
        let draft = optimized.map(|(piece, removals)| Draft {
            kind,
            pieces: vec![piece],
            first: 0,
            removals,
        });
        self.add(guest, recorder, draft.map_err(|_| CONTRADICTION), recorder.source)
    }

    fn add(
        &self,
        guest: &mut Guest,
        recorder: &Recorder,
        draft: Drafted,
        source: Source,
    ) -> Result<Result<(), &'static str>, Stop> {
        let mut draft = match draft {
            Ok(draft) if draft.pieces.iter().all(fits_transfer_buffer) => draft,
            Ok(_) => return Ok(Err("too many values are live at a guard")),
            Err(reason) => return Ok(Err(reason)),
        };
        let ops: usize = draft.pieces.iter().map(|piece| piece.ops.len()).sum();
        self.count(|stats| stats.trace_ops += ops as u64);
        let mut registry = self.registry.borrow_mut();
        for piece in &mut draft.pieces {
            self.place_in_source(piece, recorder, &mut registry.tracebacks);
        }
        let from = if let Source::Exit(exit) = source { Some(exit) } else { None };
        let ids = registry.add_pieces(guest, recorder.trace, draft.pieces, from)?;
        if let Source::Key(key) = source {
            registry.set_entry(guest, key, ids[0])?;
        }
        for header in &recorder.headers {
            registry.cool_down(guest, header.arrival.key, ids[0]);
        }
        for &id in ids.iter().filter(|_| draft.kind != TraceKind::Bridge) {
            registry.open_account(guest, id, self.fuse_threshold());
        }
        drop(registry);
        self.count(|stats| match draft.kind {
            TraceKind::Bridge => stats.bridges += 1,
            _ => stats.loops += 1,
        });
        self.report_compiled(recorder, draft.kind, source, &ids, draft.first, &draft.removals);
        // A body comes before its preamble, which can't run without it.
        ids.iter().rev().for_each(|&id| self.start_module(guest, &vec![vec![id]]));
        Ok(Ok(()))
    }

    /// Gives a piece what its tracebacks need.
    fn place_in_source(&self, piece: &mut Piece, recorder: &Recorder, tracebacks: &mut Tracebacks) {
        for op in &mut piece.ops {
            if let Some(around) = recorder.surroundings.at(op.source as usize) {
                op.full_origin = tracebacks.origin(&self.program, op.step.origin, &around.calls);
                op.way = op.resume.as_ref().and_then(|_| around.way.clone());
            }
        }
        let last = recorder.surroundings.at(recorder.ops.len());
        if let (End::Raise(_), Some(way)) = (&piece.end, last.and_then(|last| last.way.as_ref())) {
            let origin = tracebacks.origin_of_way(&self.program, way);
            piece.raised_at = origin.map(|origin| (origin, way.starts_here));
        }
    }

    pub(crate) fn start_module(&self, guest: &mut Guest, plan: &Plan) {
        let started = self.system.now_ms();
        let mut registry = self.registry.borrow_mut();
        let functions = compile::lower(self.context(), &mut registry, plan);
        let number = registry.tracebacks.modules.len() as u32 + 1;
        let (module, origins) = kindling_emit::trace_module(&self.program, &functions, number);
        registry.tracebacks.modules.push(origins);
        let bytes = module.len();
        self.report_module(&mut registry, plan, &functions, &module, started);
        // What the coach sees must not depend on how soon the engine is done.
        let in_background = self.settings.get().background != 0 && !registry.probe.watch.findings;
        let ticket = guest.engine.compile(module, in_background);
        registry.compiling.push_back((ticket, plan[0][0]));
        self.count(|stats| {
            (stats.modules, stats.wasm_bytes) =
                (stats.modules + 1, stats.wasm_bytes + bytes as u64);
            stats.compile_ms += self.system.now_ms() - started;
        });
        let modules = self.stats().modules;
        if modules as i64 == self.settings.get().max_modules {
            self.report(|| EventKind::BudgetSpent { modules });
        }
    }

    /// Installs the modules that are ready, and waits until the `needed` piece has one.
    pub(crate) fn install(&self, guest: &mut Guest, needed: Option<PieceId>) -> Result<(), Stop> {
        let mut registry = self.registry.borrow_mut();
        while let Some(&(ticket, piece)) = registry.compiling.front() {
            let must_wait = registry.compiling.len() > MAX_BACKLOG
                || needed.is_some_and(|needed| registry.pieces[needed].slot == 0);
            if !must_wait && !guest.engine.is_compiled(ticket) {
                break;
            }
            let started = self.system.now_ms();
            let slot = guest.engine.install(ticket)?;
            registry.compiling.pop_front();
            registry.set_slot(guest, piece, slot);
            self.report_installed(&registry, started);
            self.count(|stats| stats.compile_ms += self.system.now_ms() - started);
        }
        Ok(())
    }

    /// `culprit` is a guest function that is no longer inlined, so that another try may succeed.
    pub(crate) fn give_up(
        &self,
        guest: &mut Guest,
        recorder: Recorder,
        reason: &str,
        culprit: Option<KeyId>,
    ) -> Result<(), Stop> {
        if let Some(key) = culprit {
            self.registry.borrow_mut().keys[key].dont_inline = true;
            let location = self.printing(|printer| printer.location(key));
            self.back_off(&recorder, &format!("{reason}; {location} is no longer inlined"), false);
            return Ok(());
        }
        // An exit with no code goes through Rust each time, so even a way to the interpreter helps.
        let is_valid = !self.registry.borrow().traces[recorder.trace].invalid;
        if let (Source::Exit(_), Some(last), true) =
            (recorder.source, &recorder.last_arrival, is_valid)
        {
            let close = Close::Interpret { key: last.key, reds: last.reds.clone() };
            _ = self.compile_straight(guest, &recorder, last.position, &close)?;
        }
        self.back_off(&recorder, reason, true);
        self.install(guest, None)
    }

    fn back_off(&self, recorder: &Recorder, reason: &str, is_lasting: bool) {
        let mut registry = self.registry.borrow_mut();
        match recorder.source {
            Source::Key(key) if is_lasting => registry.keys[key].backoff.fail(),
            Source::Exit(exit) if is_lasting => registry.exits[exit].backoff.fail(),
            _ => {}
        }
        drop(registry);
        self.report_aborted(recorder, reason);
        self.count(|stats| {
            stats.aborts += 1;
            stats.record_ms += self.system.now_ms() - recorder.started_ms;
        });
    }

    fn with_world<T>(
        &self,
        guest: &mut Guest,
        work: impl FnOnce(&dyn World) -> T,
    ) -> Result<T, Stop> {
        let world = Running { jit: self, guest: RefCell::new(guest), found: RefCell::default() };
        let result = work(&world);
        let mut registry = self.registry.borrow_mut();
        world.found.take().into_iter().try_for_each(|object| registry.retain(guest, object))?;
        Ok(result)
    }
}

fn fits_transfer_buffer(piece: &Piece) -> bool {
    let guards = piece.ops.iter().filter_map(|op| Some(op.resume.as_ref()?.inputs.len()));
    let most = guards.chain([piece.end.operands().len()]).max().unwrap_or(0);
    kindling_abi::TRANSFER + 8 * most as u32 <= record::ARGUMENTS
}

struct Running<'a, 'g> {
    jit: &'a Jit,
    guest: RefCell<&'a mut Guest<'g>>,
    /// Objects that have become constants.
    found: RefCell<Vec<u32>>,
}

impl World for Running<'_, '_> {
    fn load_constant(&self, address: u32, storage: Storage) -> Option<Const> {
        let mut guest = self.guest.borrow_mut();
        let constant = Const { ty: storage.ty(), bits: guest.engine.load(address, storage) };
        if constant.ty == Type::Ref {
            if guest.is_young(constant.bits as u32) {
                return None;
            }
            self.found.borrow_mut().push(constant.bits as u32);
        }
        Some(constant)
    }

    fn call_exit(&self, id: KeyId, shape: &Shape, limit: usize) -> Option<ExitId> {
        let function = self.portal(id);
        let mut registry = self.jit.registry.borrow_mut();
        let key = &registry.keys[id];
        let known = key.calls.iter().find(|(known, _)| known == shape).map(|call| call.1);
        if known.is_some() || key.calls.len() >= limit {
            return known;
        }
        // A call is a guard that has failed at the portal's merge point.
        let place = Place { block: self.jit.codes.portals[&key.driver].header, index: 0 };
        let code = self.jit.codes.code(function);
        let greens = key.greens.iter().map(|&green| Part::Value(green.into()));
        let values: Vec<Part> = greens.chain(shape.roots.iter().copied()).collect();
        let params = &code.function.blocks[place.block].params;
        let value =
            |live| values[params.iter().position(|param| param == live).expect("only those")];
        let state =
            Shape { roots: code.live_at(place).iter().map(value).collect(), ..shape.clone() };
        let frames = vec![Activation { function, place, key: Some(id), looping: false }];
        let resume = Resume {
            frames,
            after_call: false,
            inputs: state.vars(),
            shape: state,
            arrays: Vec::new(),
            refused_by: None,
        };
        let exit = registry.add_exit(ExitKind::Call(id), Some(Rc::new(resume)));
        registry.keys[id].calls.push((shape.clone(), exit));
        Some(exit)
    }

    fn portal(&self, key: KeyId) -> FuncId {
        self.jit.codes.portals[&self.jit.registry.borrow().keys[key].driver].function
    }
}
