//! Serves the guest's requests to the JIT.

use std::rc::Rc;

use kindling_abi::link::CodePlace;
use kindling_abi::{cell, shadow};
use kindling_ir::{Declarations, DriverId, Origin, Place, Service};
use kindling_jitcodes::{HOT, JitCodes, record};
use kindling_runtime::{Engine, Stop};
use kindling_system::System;

use crate::finish::invalidate;
use crate::force::force;
use crate::guest::{Guest, read_string};
use crate::log::{EventKind, LOG_VERSION, Stats};
use crate::machine::{Machine, SpareRegisters};
use crate::modules;
use crate::params::{Params, Settings};
use crate::profile::Profile;
use crate::report::Reporter;
use crate::state::{ExitKind, JitState, Listener, Nesting};
use crate::trace::{ExitId, PieceId};

/// The engine's stack that the machine takes while it calls the guest.
const MACHINE_BYTES: u32 = if cfg!(debug_assertions) { 16 << 10 } else { 4 << 10 };

pub struct Jit {
    state: JitState,
    /// The host's parameters, which win over those that the program sets.
    params: Params,
    spare_registers: SpareRegisters,
}

impl Jit {
    pub fn new(
        program: Rc<Declarations>,
        codes: Rc<JitCodes>,
        params: Params,
        system: Rc<dyn System>,
        listener: Option<Listener>,
    ) -> Jit {
        let mut settings = Settings::default();
        params.apply(&mut settings);
        let state = JitState::new(program, codes, settings, system, listener);
        Jit { state, params, spare_registers: SpareRegisters::default() }
    }

    /// Before the program starts, once the host has set its cells.
    pub fn start(&self, engine: &mut dyn Engine) {
        let (jit, guest) = (&self.state, &mut self.guest(engine));
        jit.started_ms.set(jit.system.now_ms());
        Reporter::new(jit).report(|| EventKind::Start { version: LOG_VERSION });
        let withheld = guest.word(cell::STACK_WITHHELD) * shadow::STACK_RATIO;
        let sure_stack = guest.word(cell::STACK_BUDGET) - withheld;
        jit.depth.max_machines.set((sure_stack / 4 / MACHINE_BYTES).max(2));
        self.set_increments(guest);
    }

    /// Sends the events that end a log.
    pub fn finish(&self, engine: &mut dyn Engine) {
        Reporter::new(&self.state).guards(&mut self.guest(engine));
    }

    pub fn stats(&self) -> Stats {
        self.state.stats.get()
    }

    /// How often each op has run, for a listener that watches for findings.
    pub fn profile(&self, engine: &mut dyn Engine) -> Profile {
        Profile::of(&self.state, engine)
    }

    /// The origin of the code at a place in one of the JIT's modules.
    pub fn origin_at(&self, place: CodePlace) -> Option<Origin> {
        self.state.tracebacks.borrow().origin_at(place)
    }

    /// Turns the origins of the engine's frames, or those that an exception has passed, into the
    /// program's. Both are innermost first.
    pub fn expand(&self, frames: &[Origin]) -> Vec<Origin> {
        self.state.tracebacks.borrow().expand(self.state.context(), frames)
    }

    /// For the services that [`Service::is_jit`].
    pub fn serve(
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
                self.set_increments(guest);
                0
            }
            _ => self.set_params(guest, a).is_err().into(),
        };
        Ok(answer.into())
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
        modules::install(&self.state, guest, None)?;
        self.run_machine(guest, |machine| machine.hot(driver))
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
        modules::install(jit, guest, target.filter(|_| resume.is_none()))?;
        let mut registry = jit.registry.borrow_mut();
        let slot = target.map_or(0, |target| registry.pieces[target].slot);
        let Some(resume) = resume.filter(|_| slot == 0) else { return Ok(slot) };

        if jit.watch().counts_runs() {
            jit.probe.borrow_mut().resumed[id] += 1;
        }
        let exit = &mut registry.exits[id];
        exit.failures += i64::from(!guest.is_in_debt() && !guest.has_finalizers_due());
        let is_hot = target.is_none() && exit.failures >= jit.settings.get().trace_eagerness;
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
        let is_call = matches!(kind, ExitKind::Call(_));
        jit.count(|stats| stats.guard_failures += u64::from(!records && !is_call));
        self.run_machine(guest, |machine| machine.leave(id, &resume, exception_path, records))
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
            self.set_increments(guest);
        }
        let next =
            run(Machine::new(jit, &self.spare_registers, self.guest(guest.engine), own_top))?;
        drop(nesting);
        if is_last {
            self.set_increments(guest);
        }
        guest.set_word(cell::SHADOW_TOP, top);
        Ok(next)
    }

    fn set_params(&self, guest: &mut Guest, text: u32) -> Result<(), String> {
        let mut settings = self.state.settings.get();
        read_string(guest.engine, text).parse::<Params>()?.apply(&mut settings);
        self.params.apply(&mut settings);
        self.state.settings.set(settings);
        self.set_increments(guest);
        Ok(())
    }

    /// Tells the interpreter what an arrival adds to a counter. With 0 it enters no compiled code.
    fn set_increments(&self, guest: &mut Guest) {
        let settings = self.state.settings.get();
        let has_room = self.state.depth.has_room_for_machine() && !guest.is_in_debt();
        for (cell, threshold) in [
            (cell::LOOP_INCREMENT, settings.threshold),
            (cell::ENTRY_INCREMENT, settings.function_threshold),
        ] {
            let counts = has_room && threshold > 0;
            let increment = if counts { u64::from(HOT).div_ceil(threshold as u64) } else { 0 };
            guest.set_word(cell, increment as u32);
        }
    }
}

/// Serves `jit_set_params` in a run with no JIT: it still refuses what is no list of parameters.
pub fn check_params(engine: &mut dyn Engine, text: u32) -> u64 {
    read_string(engine, text).parse::<Params>().is_err().into()
}
