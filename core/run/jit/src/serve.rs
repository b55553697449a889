//! Serves the guest's requests to the JIT.

use std::cell::Cell;
use std::rc::Rc;

use kindling_abi::link::CodePlace;
use kindling_abi::{cell, shadow};
use kindling_ir::{Declarations, DriverId, Origin, Place, Service};
use kindling_jitcodes::{JitCodes, is_tick, record};
use kindling_runtime::{Engine, Stop};
use kindling_system::System;

use crate::counters::{Ticker, set_increments};
use crate::finish::invalidate;
use crate::force::force;
use crate::guest::{Guest, read_string};
use crate::locator::Locator;
use crate::log::{DropReason, EventKind, LOG_VERSION, Stats};
use crate::machine::{Errand, Machine, SpareBuffers};
use crate::params::{Params, Settings};
use crate::profile::Profile;
use crate::report::Reporter;
use crate::state::{ExitKind, JitState, Listener, Nesting, Pin};
use crate::sweep;
use crate::trace::{ExitId, ModuleId, PieceId};
use crate::{inlining, modules};

/// The engine's stack that the machine takes while it calls the guest.
const MACHINE_BYTES: u32 = if cfg!(debug_assertions) { 16 << 10 } else { 4 << 10 };
/// One in so many failures of guards is timed, since a look at the clock costs a good part of one.
const FAILURES_PER_SAMPLE: u64 = 16;
/// A longer sample is more likely to show that the process has lost its processor.
const LONGEST_SAMPLE_MS: f64 = 1.0;
/// With the budget spent, a guard must fail so many times as often to get a bridge. By then its
/// failures have cost more than the bridge will.
const OVERDUE: i64 = 80;
/// The values that one promotion may get code for, each at the end of a longer chain of guards.
const MAX_PROMOTIONS: usize = 24;
/// How many of those keep their code once there are more.
const KEPT_PROMOTIONS: usize = 3;

pub struct Jit {
    state: JitState,
    /// The host's parameters, which win over those that the program sets.
    params: Params,
    spare_buffers: SpareBuffers,
    ticker: Ticker,
    /// The exits that have led to the blackhole.
    departures: Cell<u64>,
}

/// What an instance needs of its JIT. A [`Standby`](crate::Standby) has it too, so code that knows only
/// this trait links without the JIT.
pub trait JitPort {
    /// Once the host has set its cells.
    fn start(&self, engine: &mut dyn Engine);
    /// For the services that [`Service::is_jit`].
    fn serve(&self, engine: &mut dyn Engine, service: Service, args: [u64; 4])
    -> Result<u64, Stop>;
    fn stats(&self) -> Stats;
    /// The origin of the code at a place in one of the JIT's modules.
    fn origin_at(&self, place: CodePlace) -> Option<Origin>;
    /// Turns the origins of the engine's frames, or those that an exception has passed, into the
    /// program's. Both are innermost first.
    fn expand(&self, frames: &[Origin]) -> Vec<Origin>;
}

impl JitPort for Jit {
    fn start(&self, engine: &mut dyn Engine) {
        let (jit, guest) = (&self.state, &mut self.guest(engine));
        jit.started_ms.set(jit.system.now_ms());
        Reporter::new(jit).report(|| EventKind::Start { version: LOG_VERSION });
        let withheld = guest.word(cell::STACK_WITHHELD) * shadow::STACK_RATIO;
        let sure_stack = guest.word(cell::STACK_BUDGET) - withheld;
        jit.depth.max_machines.set((sure_stack / 4 / MACHINE_BYTES).max(2));
        self.ticker.tick(jit, guest);
        set_increments(&self.state, guest);
    }

    fn serve(
        &self,
        engine: &mut dyn Engine,
        service: Service,
        args: [u64; 4],
    ) -> Result<u64, Stop> {
        let (guest, [a, b, c, _]) = (&mut self.guest(engine), args.map(|arg| arg as u32));
        let answer = match service {
            Service::JitHot => self.note_stop(self.hot(guest, DriverId::from_u32(a)))?,
            Service::JitExit => self.note_stop(self.exit(guest, a, b))?,
            Service::JitForce => force(&self.state, guest, a).map(|()| 0)?,
            Service::JitInvalidate => {
                invalidate(&self.state, guest, a, Place::from_bits(b), Origin::from_u32(c));
                0
            }
            Service::JitDebt => {
                set_increments(&self.state, guest);
                0
            }
            Service::JitConstants => sweep::in_collection(&self.state, guest)?.into(),
            _ => self.set_params(guest, a).is_err().into(),
        };
        Ok(answer.into())
    }

    fn stats(&self) -> Stats {
        self.state.stats.get()
    }

    fn origin_at(&self, place: CodePlace) -> Option<Origin> {
        let registry = self.state.registry.borrow();
        registry.modules.get(ModuleId::from_u32(place.module))?.origins.at(place.offset)
    }

    fn expand(&self, frames: &[Origin]) -> Vec<Origin> {
        self.state.tracebacks.borrow().expand(self.state.context(), frames)
    }
}

impl Jit {
    /// `settings` are those that the program has set so far.
    pub fn new(
        program: Rc<Declarations>,
        codes: Rc<JitCodes>,
        settings: Settings,
        params: Params,
        system: Rc<dyn System>,
        listener: Option<Listener>,
    ) -> Jit {
        let state = JitState::new(program, codes, params.over(settings), system, listener);
        Jit {
            state,
            params,
            spare_buffers: SpareBuffers::default(),
            ticker: Ticker::default(),
            departures: Cell::default(),
        }
    }

    /// Sends the events that end a log.
    pub fn finish(&self, engine: &mut dyn Engine) {
        Reporter::new(&self.state).guards(&mut self.guest(engine));
    }

    /// How often each op has run, for a listener that watches for findings.
    pub fn profile(&self, engine: &mut dyn Engine) -> Profile {
        Profile::of(&self.state, engine)
    }

    /// Answers the profiler's questions.
    pub fn locator(&self) -> Locator<'_> {
        Locator(&self.state)
    }

    fn guest<'a>(&'a self, engine: &'a mut dyn Engine) -> Guest<'a> {
        Guest { engine, context: self.state.context() }
    }

    /// Keeps the frames that a stop has passed in one request, for its traceback.
    fn note_stop(&self, answer: Result<u32, Stop>) -> Result<u32, Stop> {
        answer.inspect_err(|_| {
            let tracebacks = &mut *self.state.tracebacks.borrow_mut();
            tracebacks.requests.push(std::mem::take(&mut tracebacks.machine_frames));
        })
    }

    fn hot(&self, guest: &mut Guest, driver: DriverId) -> Result<u32, Stop> {
        let jit = &self.state;
        let postponed = jit.sampling.borrow_mut().arrivals_left.take();
        if let Some(arrivals) = postponed {
            guest.set_word(cell::ARRIVALS_LEFT, arrivals);
            return self.run_machine(guest, |machine| machine.hot(driver, Errand::Locate));
        }
        modules::install(jit, guest, None);
        let is_tick = is_tick(guest.word(cell::ARRIVALS_LEFT));
        let has_time = jit.with_budget(guest, |budget| {
            match (is_tick, budget.has_room()) {
                (true, _) => budget.relax(),
                (false, false) => budget.note_refusal(),
                (false, true) => {}
            }
            budget.has_room()
        });
        match is_tick {
            true => self.ticker.tick(jit, guest),
            false => self.ticker.note_hot(),
        }
        set_increments(jit, guest);
        self.suffer(guest);
        let may_record = !is_tick && has_time && jit.may_record();
        let errand = if may_record { Errand::Record } else { Errand::Pass };
        self.run_machine(guest, |machine| machine.hot(driver, errand))
    }

    /// Throws a trace away at random, if the parameter `stress` asks for that.
    fn suffer(&self, guest: &mut Guest) {
        if self.state.has_mishap() {
            sweep::drop_any(&self.state, guest);
        }
    }

    /// Takes the addresses of an exit's record and of the account that its crossing was charged to.
    fn exit(&self, guest: &mut Guest, exit: u32, account: u32) -> Result<u32, Stop> {
        let jit = &self.state;
        if guest.word(account + record::ACCOUNT_LEFT) == u32::MAX {
            let head = PieceId::from_u32(guest.word(account + record::ACCOUNT_ID));
            modules::fuse(jit, guest, head)?;
        }
        let id = ExitId::from_u32(guest.word(exit + record::EXIT_ID));
        let (target, resume) = {
            let exit = &jit.registry.borrow().exits[id];
            (exit.target, exit.resume.clone())
        };
        // With a state to resume, interpreting beats waiting for the engine.
        modules::install(jit, guest, target.filter(|_| resume.is_none()));
        let mut registry = jit.registry.borrow_mut();
        let target = registry.exits[id].target;
        let slot = target.map_or(0, |target| registry.pieces[target].slot);
        let Some(resume) = resume.filter(|_| slot == 0) else { return Ok(slot) };

        let _pinned = jit.pin(Pin::Exit(id));
        if jit.watch().counts_runs() {
            jit.probe.borrow_mut().resumed[id] += 1;
        }
        let exit = &mut registry.exits[id];
        let counts_calls = exit.counts_calls;
        exit.failures +=
            i64::from(!counts_calls && !guest.is_in_debt() && !guest.has_finalizers_due());
        let eagerness = jit.settings.get().trace_eagerness;
        let needed = match jit.budget.get().has_room() {
            true => eagerness,
            false => eagerness.saturating_mul(OVERDUE),
        };
        let is_hot = !counts_calls && target.is_none() && exit.failures >= needed;
        if is_hot {
            exit.failures = 0;
        }
        let records = is_hot && jit.may_record() && exit.backoff.allows();
        let kind = exit.kind;
        let exception_path = match kind {
            ExitKind::Guard(piece, at) => {
                registry.pieces[piece].piece.ops[at].exception_path.clone()
            }
            _ => None,
        };
        drop(registry);
        if let (true, ExitKind::Guard(piece, _)) = (counts_calls, kind) {
            inlining::reconsider(jit, guest, piece);
        }
        self.suffer(guest);
        let records = records && !self.cut_chain(guest, id) && sweep::before_recording(jit, guest);
        let is_call = matches!(kind, ExitKind::Call(_));
        jit.count(|stats| stats.guard_failures += u64::from(!records && !is_call));
        let leave = |machine: Machine| machine.leave(id, &resume, exception_path, records);
        self.departures.set(self.departures.get() + 1);
        if records || !self.departures.get().is_multiple_of(FAILURES_PER_SAMPLE) {
            return self.run_machine(guest, leave);
        }
        self.run_sample(guest, leave)
    }

    /// If a hot guard ends too long a chain of promotions, drops most of that chain, so that a bridge
    /// for any value takes its place. Says whether it did.
    fn cut_chain(&self, guest: &mut Guest, exit: ExitId) -> bool {
        let mut registry = self.state.registry.borrow_mut();
        let chain = registry.chain(exit);
        if chain.len() < MAX_PROMOTIONS {
            return false;
        }
        let last_kept = &mut registry.exits[chain[chain.len() - KEPT_PROMOTIONS]];
        last_kept.is_general = true;
        let rest = last_kept.target.map(|piece| registry.pieces[piece].trace);
        drop(registry);
        sweep::drop_now(&self.state, guest, rest, DropReason::TooManyValues);
        true
    }

    /// Times a run of the blackhole, and charges that to the budget for the untimed ones too.
    fn run_sample(
        &self,
        guest: &mut Guest,
        run: impl FnOnce(Machine) -> Result<u32, Stop>,
    ) -> Result<u32, Stop> {
        let (jit, calls_ms) = (&self.state, Rc::new(Cell::new(0.0)));
        let started = jit.system.now_ms();
        let next =
            self.run_machine(guest, |machine| run(machine.timing_calls(calls_ms.clone())))?;
        let own_ms = (jit.system.now_ms() - started - calls_ms.get()).min(LONGEST_SAMPLE_MS);
        jit.count(|stats| stats.blackhole_ms += own_ms * FAILURES_PER_SAMPLE as f64);
        self.ticker.rest_if_overdrawn(jit, guest);
        Ok(next)
    }

    /// Charges the machine's own frames to the guest's stack while it runs.
    fn run_machine(
        &self,
        guest: &mut Guest,
        run: impl FnOnce(Machine) -> Result<u32, Stop>,
    ) -> Result<u32, Stop> {
        const WORDS: u32 = MACHINE_BYTES / shadow::STACK_RATIO / 4;
        let (jit, top) = (&self.state, guest.word(cell::SHADOW_TOP));
        let own_top = top + 4 * WORDS + 4;
        guest.set_word(own_top - 4, shadow::skip(WORDS));
        guest.set_word(cell::SHADOW_TOP, own_top);
        let nesting = Nesting::new(&jit.depth.machines);
        let is_last = jit.depth.machines.get() == jit.depth.max_machines.get();
        if is_last {
            set_increments(&self.state, guest);
        }
        let next = run(Machine::new(jit, &self.spare_buffers, self.guest(guest.engine), own_top))?;
        drop(nesting);
        if is_last {
            set_increments(&self.state, guest);
        }
        guest.set_word(cell::SHADOW_TOP, top);
        Ok(next)
    }

    fn set_params(&self, guest: &mut Guest, text: u32) -> Result<(), String> {
        let settings = with_program_params(guest.engine, text, self.state.settings.get())?;
        self.state.settings.set(self.params.over(settings));
        set_increments(&self.state, guest);
        Ok(())
    }
}

/// The settings after `jit_set_params` with the string at `text`.
pub fn with_program_params(
    engine: &mut dyn Engine,
    text: u32,
    settings: Settings,
) -> Result<Settings, String> {
    Ok(read_string(engine, text).parse::<Params>()?.over(settings))
}
