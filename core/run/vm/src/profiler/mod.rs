//! A sampling profiler that needs no signal and no second thread, since a browser has neither.
//!
//! The program and its traces count their instructions down, and look at the clock every few
//! microseconds. Once a millisecond has passed, the engine's stack is a sample. So samples are even in
//! time, and within those microseconds even in work. The collector, the JIT and the host's services
//! are timed and not sampled.

mod report;
mod stack;

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use kindling_abi::cell;
use kindling_built::Executable;
use kindling_ir::{Origin, Service, Storage};
use kindling_jit::Jit;
use kindling_runtime::{Engine, Host, Stop};
use kindling_system::System;
pub use report::{LineTime, LocationTime, TimeProfile, TimeSplit};
use rustc_hash::FxHashMap;
pub use stack::{Part, Stack};

use crate::InstanceState;

/// The instructions between two looks at the clock. They vary, so that no loop falls in step with them.
const WORK: std::ops::Range<u64> = 2000..6000;
const INTERVAL_MS: f64 = 1.0;
/// Deep stacks are dear to list, and get an interval of so many times that cost.
const INTERVALS_PER_COST: f64 = 10.0;
/// Beyond so many different stacks a new one keeps only its innermost places, and beyond twice as many none.
const MAX_STACKS: usize = 20_000;

/// Where a sample is taken.
#[derive(Clone, Copy)]
pub enum Site {
    /// In the frame that has asked for a service.
    Caller,
    /// At one of these, in the function that has called the sampling helper.
    Among([Origin; 4]),
    /// In one of so many first ops of a piece.
    Piece(u32, usize),
}

pub(crate) struct Profiler {
    system: Rc<dyn System>,
    executable: Rc<Executable>,
    random: RefCell<fastrand::Rng>,
    /// The time on the clock up to which all is accounted for, but for the collector's and the JIT's.
    settled_ms: Cell<f64>,
    interval_ms: Cell<f64>,
    /// The time of services that no sample stands for yet.
    served_ms: Cell<f64>,
    /// A sample of the interpreter, which is yet to say where in the guest program it was.
    unlocated: RefCell<Option<(Stack, f64)>>,
    stacks: RefCell<FxHashMap<Stack, f64>>,
}

/// The host of a guest that is profiled.
pub(crate) struct Profiled {
    pub state: Rc<InstanceState>,
    pub profiler: Profiler,
    pub jit: Option<Rc<Jit>>,
}

impl Host for Profiled {
    fn serve(&self, engine: &mut dyn Engine, id: u32, args: [u64; 4]) -> Result<u64, Stop> {
        let (state, jit) = (&self.state, self.jit.as_deref());
        let origin = |bits: u64| Origin::from_u32(bits as u32);
        let site = match (Service::ALL.get(id as usize), args) {
            (Some(Service::Sample), [_, 0, 0, 0]) => Site::Caller,
            (Some(Service::Sample), [_, 0, a, b]) => {
                Site::Among([a >> 32, a, b >> 32, b].map(origin))
            }
            (Some(Service::Sample), [piece, ops, ..]) => Site::Piece(piece as u32, ops as usize),
            (Some(&it), _) if it.is_jit() || it == Service::Collection => {
                return state.serve(engine, id, args);
            }
            _ => return self.profiler.serving(engine, jit, |it| state.serve(it, id, args)),
        };
        self.profiler.look(engine, jit, site, state.router.timed_ms().iter().sum());
        Ok(0)
    }
}

impl Profiler {
    pub fn new(system: Rc<dyn System>, executable: Rc<Executable>) -> Profiler {
        let (random, interval_ms) = (fastrand::Rng::with_seed(0).into(), INTERVAL_MS.into());
        let (settled_ms, served_ms, unlocated, stacks) = Default::default();
        Profiler {
            system,
            executable,
            random,
            settled_ms,
            interval_ms,
            served_ms,
            unlocated,
            stacks,
        }
    }

    /// Before each call of the guest. `timed_ms` is the time of the collector and the JIT so far.
    pub fn begin(&self, timed_ms: f64) {
        self.settled_ms.set(self.system.now_ms() - timed_ms);
    }

    /// The guest's count of work has run out.
    pub fn look(&self, engine: &mut dyn Engine, jit: Option<&Jit>, site: Site, timed_ms: f64) {
        engine.store(cell::WORK_LEFT, Storage::Word, self.random.borrow_mut().u64(WORK));
        let ms = self.system.now_ms() - timed_ms - self.settled_ms.get();
        if ms >= self.interval_ms.get() {
            self.settled_ms.update(|settled| settled + ms);
            self.sample(engine, jit, site, ms);
        }
    }

    /// Times a service, which may be a long wait.
    pub fn serving<T>(
        &self,
        engine: &mut dyn Engine,
        jit: Option<&Jit>,
        serve: impl FnOnce(&mut dyn Engine) -> T,
    ) -> T {
        let started = self.system.now_ms();
        let answer = serve(engine);
        let ms = self.system.now_ms() - started;
        self.settled_ms.update(|settled| settled + ms);
        self.served_ms.update(|served| served + ms);
        if self.served_ms.get() >= self.interval_ms.get() {
            self.sample(engine, jit, Site::Caller, self.served_ms.take());
        }
        answer
    }

    fn sample(&self, engine: &mut dyn Engine, jit: Option<&Jit>, site: Site, ms: f64) {
        let started = self.system.now_ms();
        self.locate(jit);
        let stack =
            Stack::capture(engine, &self.executable, jit, site, &mut self.random.borrow_mut());
        match jit.filter(|_| stack.is_in_portal) {
            Some(jit) => {
                jit.locator().ask_interpreter(engine);
                self.unlocated.replace(Some((stack, ms)));
            }
            None => self.add(stack, ms),
        }
        let cost = self.system.now_ms() - started;
        self.settled_ms.update(|settled| settled + cost);
        self.interval_ms.set((INTERVALS_PER_COST * cost).max(INTERVAL_MS));
    }

    fn locate(&self, jit: Option<&Jit>) {
        let location = jit.and_then(|jit| jit.locator().take_location());
        if let Some((mut stack, ms)) = self.unlocated.take() {
            stack.guest.extend(location.map(Rc::from));
            self.add(stack, ms);
        }
    }

    fn add(&self, mut stack: Stack, ms: f64) {
        let mut stacks = self.stacks.borrow_mut();
        for (limit, depth) in [(MAX_STACKS, 1), (2 * MAX_STACKS, 0)] {
            if stacks.len() >= limit && !stacks.contains_key(&stack) {
                stack.shorten(depth);
            }
        }
        *stacks.entry(stack).or_default() += ms;
    }

    /// Each stack that has been seen, with its milliseconds.
    pub fn stacks(&self, jit: Option<&Jit>) -> Vec<(Stack, f64)> {
        self.locate(jit);
        self.stacks.borrow().iter().map(|(stack, &ms)| (stack.clone(), ms)).collect()
    }
}
