//! The meta-tracing JIT.
//!
//! ```text
//! prepare → machine + record → optimize → compile → (engine) → exits → machine, again
//! ```
//!
//! `prepare` runs at translation. The rest runs when the guest calls one of the JIT's services: at
//! a hot merge point, at an exit that leads to no code or is crossed often, to force a
//! virtualizable, or to invalidate. **Rust never calls a trace**: it answers with the pointer of
//! the function that goes on, and the guest tail-calls that.

mod callers;
mod compile;
mod finish;
mod fuse;
mod guest;
mod knowledge;
mod log;
mod machine;
mod optimize;
mod params;
pub mod profile;
mod record;
mod registry;
mod report;
mod trace;

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use guest::{Guest, read_string};
use kindling_abi::{cell, shadow};
use kindling_ir::{Declarations, DriverId, LayoutId, Origin, Place, Program, Service, Storage};
use kindling_jitcodes::{HOT, JitCodes, record as layout};
use kindling_runtime::{Engine, Stop};
use kindling_source::{Position, Span};
use kindling_system::System;
pub use log::{Event, EventKind, LOG_VERSION, Stats, Watch};
use machine::{Machine, Rebuilt};
pub use params::{Params, Settings};
use record::{Recorder, Source};
use registry::{ExitKind, Registry};
use trace::{ExitId, Made, Part, PieceId, Virtual};
pub use trace::{Kind, Operand, Step, Var};

/// The engine's stack that the machine takes while it calls the guest.
const MACHINE_BYTES: u32 = if cfg!(debug_assertions) { 16 << 10 } else { 4 << 10 };
/// Recordings that may wait on calls while another starts.
const MAX_RECORDINGS: u32 = 8;

#[derive(Clone, Copy)]
struct Context<'a> {
    program: &'a Program,
    codes: &'a JitCodes,
}

/// Counts how many of something are under way.
struct Nesting<'a>(&'a Cell<u32>);

impl<'a> Nesting<'a> {
    fn new(count: &'a Cell<u32>) -> Nesting<'a> {
        count.set(count.get() + 1);
        Nesting(count)
    }
}

impl Drop for Nesting<'_> {
    fn drop(&mut self) {
        self.0.set(self.0.get() - 1);
    }
}

/// Where the log goes.
pub struct Listener {
    pub send: Rc<dyn Fn(Event)>,
    pub watch: Watch,
    /// Gives nothing for a span in the library.
    pub locate: Box<dyn Fn(Span) -> Option<Position>>,
}

pub struct Jit {
    program: Rc<Declarations>,
    codes: Rc<JitCodes>,
    system: Rc<dyn System>,
    listener: Option<Listener>,
    params: Params,
    settings: Cell<Settings>,
    registry: RefCell<Registry>,
    stats: Cell<Stats>,
    started_ms: Cell<f64>,
    machines: Cell<u32>,
    /// With this many machines on the stack, the interpreter enters no compiled code.
    max_machines: Cell<u32>,
    recordings: Cell<u32>,
    spare_registers: RefCell<Vec<Vec<machine::Reg>>>,
}

impl Jit {
    /// `params` win over the program's own.
    pub fn new(
        program: Rc<Declarations>,
        codes: Rc<JitCodes>,
        params: Params,
        system: Rc<dyn System>,
        listener: Option<Listener>,
    ) -> Jit {
        let mut settings = Settings::default();
        params.apply(&mut settings);
        let mut registry = Registry::default();
        registry.probe.watch = listener.as_ref().map(|it| it.watch).unwrap_or_default();
        Jit {
            program,
            codes,
            system,
            listener,
            params,
            settings: Cell::new(settings),
            registry: RefCell::new(registry),
            stats: Cell::default(),
            started_ms: Cell::default(),
            machines: Cell::default(),
            max_machines: Cell::default(),
            recordings: Cell::default(),
            spare_registers: RefCell::default(),
        }
    }

    /// Before the program starts, once the host has set its cells.
    pub fn start(&self, engine: &mut dyn Engine) {
        self.started_ms.set(self.system.now_ms());
        self.report(|| EventKind::Start { version: LOG_VERSION });
        let guest = &mut self.guest(engine);
        let withheld = guest.word(cell::STACK_WITHHELD) * shadow::STACK_RATIO;
        self.max_machines
            .set(((guest.word(cell::STACK_BUDGET) - withheld) / 4 / MACHINE_BYTES).max(2));
        self.set_increments(guest);
    }

    /// After it has ended, however that was.
    pub fn finish(&self, engine: &mut dyn Engine) {
        self.report_guards(&mut self.guest(engine));
    }

    pub fn stats(&self) -> Stats {
        self.stats.get()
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
            Service::JitForce => self.force(guest, a).map(|()| 0)?,
            Service::JitInvalidate => {
                self.invalidate(guest, a, Place::from_bits(b), Origin::from_u32(c));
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

    fn hot(&self, guest: &mut Guest, driver: DriverId) -> Result<u32, Stop> {
        self.install(guest, None)?;
        self.run_machine(guest, |machine| machine.hot(driver))
    }

    /// Keeps the frames that a stop has passed in one request, for its traceback.
    fn note_stop(&self, answer: Result<u32, Stop>) -> Result<u32, Stop> {
        answer.inspect_err(|_| {
            let tracebacks = &mut self.registry.borrow_mut().tracebacks;
            tracebacks.requests.push(std::mem::take(&mut tracebacks.machine_frames));
        })
    }

    fn context(&self) -> Context<'_> {
        Context { program: &self.program, codes: &self.codes }
    }

    fn guest<'a>(&'a self, engine: &'a mut dyn Engine) -> Guest<'a> {
        Guest { engine, context: self.context() }
    }

    fn count(&self, change: impl FnOnce(&mut Stats)) {
        let mut stats = self.stats.get();
        change(&mut stats);
        self.stats.set(stats);
    }

    fn set_params(&self, guest: &mut Guest, text: u32) -> Result<(), String> {
        let mut settings = self.settings.get();
        read_string(guest.engine, text).parse::<Params>()?.apply(&mut settings);
        self.params.apply(&mut settings);
        self.settings.set(settings);
        self.set_increments(guest);
        Ok(())
    }

    fn set_increments(&self, guest: &mut Guest) {
        let settings = self.settings.get();
        let has_room = self.machines.get() < self.max_machines.get() && !guest.is_in_debt();
        for (cell, threshold) in [
            (cell::LOOP_INCREMENT, settings.threshold),
            (cell::ENTRY_INCREMENT, settings.function_threshold),
        ] {
            let counts = has_room && threshold > 0;
            guest.set_word(
                cell,
                if counts { u64::from(HOT).div_ceil(threshold as u64) as u32 } else { 0 },
            );
        }
    }

    fn has_budget(&self) -> bool {
        (self.stats().modules as i64) < self.settings.get().max_modules
    }

    fn may_record(&self) -> bool {
        let has_room = self.machines.get() < self.max_machines.get();
        has_room && self.has_budget() && self.recordings.get() < MAX_RECORDINGS
    }

    fn fuse_threshold(&self) -> u64 {
        u32::try_from(self.settings.get().fuse_threshold)
            .ok()
            .filter(|&it| it > 0)
            .unwrap_or(u32::MAX)
            .into()
    }

    fn start_recording(&self, source: Source, driver: DriverId) -> Box<Recorder<'_>> {
        let trace = self.registry.borrow_mut().traces.push(Default::default());
        self.report(|| {
            let (location, guard) = self.describe(source);
            let driver = self.program.drivers[driver].name.to_string();
            EventKind::Recording { trace: trace.as_u32(), driver, location, guard }
        });
        Box::new(Recorder::new(self, trace, source))
    }

    /// Charges the machine's own frames to the guest's stack while it runs.
    fn run_machine(
        &self,
        guest: &mut Guest,
        run: impl FnOnce(Machine) -> Result<u32, Stop>,
    ) -> Result<u32, Stop> {
        const WORDS: u32 = MACHINE_BYTES / shadow::STACK_RATIO / 4;
        let top = guest.word(cell::SHADOW_TOP);
        guest.set_word(top + 4 * WORDS, shadow::skip(WORDS));
        guest.set_word(cell::SHADOW_TOP, top + 4 * WORDS + 4);
        let nesting = Nesting::new(&self.machines);
        let is_last = self.machines.get() == self.max_machines.get();
        if is_last {
            self.set_increments(guest);
        }
        let next = run(Machine::new(self, self.guest(guest.engine), top + 4 * WORDS + 4))?;
        drop(nesting);
        if is_last {
            self.set_increments(guest);
        }
        guest.set_word(cell::SHADOW_TOP, top);
        Ok(next)
    }

    fn exit(&self, guest: &mut Guest, record: u32, account: u32) -> Result<u32, Stop> {
        if guest.word(account + layout::ACCOUNT_LEFT) == u32::MAX {
            let head = PieceId::from_u32(guest.word(account + layout::ACCOUNT_ID));
            self.fuse(guest, head)?;
        }
        let id = ExitId::from_u32(guest.word(record + layout::EXIT_ID));
        let (target, resume) = {
            let exit = &self.registry.borrow().exits[id];
            (exit.target, exit.resume.clone())
        };
        // With a state to resume, interpreting beats waiting for the engine.
        self.install(guest, target.filter(|_| resume.is_none()))?;
        let slot = target.map_or(0, |target| self.registry.borrow().pieces[target].slot);
        let Some(resume) = resume.filter(|_| slot == 0) else { return Ok(slot) };

        let mut registry = self.registry.borrow_mut();
        if registry.probe.watch.counts_runs() {
            registry.probe.resumed[id] += 1;
        }
        let exit = &mut registry.exits[id];
        exit.failures += i64::from(!guest.is_in_debt() && !guest.has_finalizers_due());
        let is_hot = target.is_none() && exit.failures >= self.settings.get().trace_eagerness;
        if is_hot {
            exit.failures = 0;
        }
        let records = is_hot && self.may_record() && exit.backoff.allows();
        let is_call = matches!(exit.kind, ExitKind::Call(_));
        let way = match exit.kind {
            ExitKind::Guard(piece, index) => registry.pieces[piece].piece.ops[index].way.clone(),
            _ => None,
        };
        drop(registry);
        self.count(|stats| stats.guard_failures += u64::from(!records && !is_call));
        self.run_machine(guest, |machine| machine.leave(id, &resume, way, records))
    }

    fn fuse(&self, guest: &mut Guest, head: PieceId) -> Result<(), Stop> {
        guest.call(self.codes.glue.poll, &[])?;
        self.install(guest, None)?;
        let threshold = if self.has_budget() { self.fuse_threshold() } else { u32::MAX.into() };
        let plan = self.registry.borrow_mut().settle_account(guest, head, threshold);
        if let Some(plan) = plan {
            self.count(|stats| stats.fusions += 1);
            self.start_module(guest, &plan);
        }
        Ok(())
    }

    /// Brings a virtualizable up to date, with all else that its suspended trace holds.
    fn force(&self, guest: &mut Guest, object: u32) -> Result<(), Stop> {
        let layout = LayoutId::from_u32(guest.engine.load(object, Storage::Half) as u32);
        let token = self.program.layouts[layout].token.expect("only virtualizables are forced");
        let token = object + self.program.fields[token].offset;
        let base = guest.word(token);
        if base == machine::RECORDING {
            guest.set_word(token, 0);
            return Ok(());
        }
        let site = self.registry.borrow().sites[guest.word(base) as usize].clone();
        let inputs = &site.suspension.inputs;
        let load =
            |(var, offset): (&trace::Var, &u32)| guest.engine.load(base + offset, var.ty.storage());
        let bits = inputs.iter().zip(&site.offsets).map(load).collect();
        let mut shape = site.suspension.shape.clone();
        let count = shape.objects.len() as u32;
        let parts = (0..count).map(Part::Object).collect();
        shape.objects.push(Virtual { made: Made::New(self.codes.glue.holder), parts });
        let rebuilt = Rebuilt::new(guest, &shape, inputs, bits, 0)?;
        guest.set_word(base + site.holder_offset, rebuilt.part(Part::Object(count)) as u32);
        for (&owner, &token) in shape.roots.iter().zip(&site.suspension.tokens) {
            guest.set_word(rebuilt.part(owner) as u32 + self.program.fields[token].offset, 0);
        }
        Ok(())
    }

    fn invalidate(&self, guest: &mut Guest, object: u32, place: Place, origin: Origin) {
        let traces = self.registry.borrow_mut().invalidate(guest, object, place);
        self.count(|stats| stats.invalidations += traces.len() as u64);
        for trace in traces {
            self.report(|| EventKind::Invalidated {
                trace: trace.as_u32(),
                field: self.program.place_name(place),
                position: self.position(origin),
            });
        }
    }
}

/// Serves `jit_set_params` in a run with no JIT: it still refuses what is no list of parameters.
pub fn check_params(engine: &mut dyn Engine, text: u32) -> u64 {
    read_string(engine, text).parse::<Params>().is_err().into()
}
