//! All that the JIT keeps from one request of the guest to the next, in parts that each have one job.
//!
//! The JIT is entered again while it runs, whenever it calls the guest. So **no part is borrowed
//! across a call that can come back to the JIT.** A collection is such a call, and the other routines are not.

mod arena;
mod backoff;
mod budget;
mod constants;
mod fuse;
mod graph;
mod junctions;
mod keys;
mod lifetime;
mod pool;
pub mod probe;
mod registry;
mod sampling;
#[cfg(test)]
mod tests;
mod tracebacks;
mod watches;

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::Rc;

pub use backoff::Backoff;
use budget::{Budget, Totals};
pub use constants::Constants;
pub use fuse::Plan;
pub use graph::{ExitKind, Module};
pub use junctions::GuestPosition;
pub use keys::{GreenKey, Inlining, Keys};
use kindling_abi::cell;
use kindling_ir::Declarations;
use kindling_jitcodes::JitCodes;
use kindling_runtime::{Isolate, Ticket};
use kindling_source::{Position, Span};
use kindling_system::System;
pub use lifetime::{Doomed, InUse};
use probe::Probe;
pub use registry::Registry;
pub use sampling::{GuestStack, Sampling, TracePlace};
use tracebacks::Tracebacks;
use watches::Watches;

use crate::guest::Records;
use crate::log::{Log, Stats, Watch};
use crate::params::Settings;
use crate::program::JitProgram;
use crate::trace::{ExitId, KeyId, ModuleId, Suspension, TraceId, TraceStart};

/// Recordings that may wait on calls while another starts.
const MAX_RECORDINGS: u32 = 8;

/// Where the log goes.
pub struct Listener {
    pub log: Rc<Log>,
    pub watch: Watch,
    /// Gives nothing for a span in the library.
    pub locate: Box<dyn Fn(Span) -> Option<Position>>,
}

/// A call in compiled code that leaves virtualizables out of date, and where its frame on the shadow
/// stack keeps what forcing needs.
pub struct SuspendedCall {
    pub suspension: Rc<Suspension>,
    /// The offset of each of the suspension's inputs from the address in the token.
    pub offsets: Vec<i32>,
    pub holder_offset: i32,
}

/// How deeply the JIT is nested within itself, which bounds its share of the engine's stack.
#[derive(Default)]
pub struct Depth {
    pub machines: Cell<u32>,
    /// With this many machines on the stack, the interpreter enters no compiled code.
    pub max_machines: Cell<u32>,
    pub recordings: Cell<u32>,
}

impl Depth {
    pub fn has_room_for_machine(&self) -> bool {
        self.machines.get() < self.max_machines.get()
    }
}

/// Raises a count of [`Depth`] for as long as it lives, so that no early return can leave that too high.
pub struct Nesting<'a>(&'a Cell<u32>);

impl<'a> Nesting<'a> {
    pub fn new(count: &'a Cell<u32>) -> Nesting<'a> {
        count.set(count.get() + 1);
        Nesting(count)
    }
}

impl Drop for Nesting<'_> {
    fn drop(&mut self) {
        self.0.set(self.0.get() - 1);
    }
}

/// What a running machine needs of the registry, so that no sweep may free it.
#[derive(Clone, Copy)]
pub enum Pin {
    Exit(ExitId),
    Recording(TraceId),
}

/// Holds a [`Pin`] for as long as it lives. Like the machines, these nest.
pub struct Pinned<'a>(&'a RefCell<Vec<Pin>>);

impl Drop for Pinned<'_> {
    fn drop(&mut self) {
        self.0.borrow_mut().pop();
    }
}

pub struct JitState {
    pub program: Rc<Declarations>,
    pub codes: Rc<JitCodes>,
    pub system: Rc<dyn System>,
    listener: Option<Listener>,
    pub settings: Cell<Settings>,
    pub stats: Cell<Stats>,
    /// When the program started, on the system's clock.
    pub started_ms: Cell<f64>,
    pub depth: Depth,
    pub budget: Cell<Budget>,
    /// The source of the mishaps that the parameter `stress` asks for.
    random: RefCell<fastrand::Rng>,
    pub keys: Keys,
    pub constants: Constants,
    pub watches: Watches,
    pub registry: RefCell<Registry>,
    /// The modules that the engine is compiling, oldest first. One that was not even handed to the
    /// engine has the reason for that.
    pub compiling: RefCell<VecDeque<(Result<Ticket, String>, ModuleId)>>,
    pub pins: RefCell<Vec<Pin>>,
    /// The time of the last sweep for cold code, on the registry's clock.
    pub swept_at: Cell<u64>,
    /// Whether there have ever been `max_modules`.
    pub was_crowded: Cell<bool>,
    pub tracebacks: RefCell<Tracebacks>,
    pub probe: RefCell<Probe>,
    pub sampling: RefCell<Sampling>,
}

impl JitState {
    pub fn new(
        program: Rc<Declarations>,
        codes: Rc<JitCodes>,
        settings: Settings,
        system: Rc<dyn System>,
        listener: Option<Listener>,
    ) -> JitState {
        let jit = JitState {
            constants: Constants::new(program.image_end),
            program,
            codes,
            system,
            listener,
            settings: Cell::new(settings),
            stats: Cell::default(),
            started_ms: Cell::default(),
            depth: Depth::default(),
            budget: Cell::default(),
            random: RefCell::new(fastrand::Rng::with_seed(0)),
            keys: Keys::default(),
            watches: Watches::default(),
            registry: RefCell::default(),
            compiling: RefCell::default(),
            pins: RefCell::default(),
            swept_at: Cell::default(),
            was_crowded: Cell::default(),
            tracebacks: RefCell::default(),
            probe: RefCell::default(),
            sampling: RefCell::default(),
        };
        if jit.watch().counts_runs() {
            jit.registry.borrow_mut().keep_history();
            jit.keys.keep_history();
        }
        jit
    }

    pub fn context(&self) -> JitProgram<'_> {
        JitProgram { program: &self.program, codes: &self.codes }
    }

    #[inline(always)]
    pub fn listener(&self) -> Option<&Listener> {
        self.listener.as_ref().filter(|_| cfg!(feature = "watch"))
    }

    #[inline(always)]
    pub fn watch(&self) -> Watch {
        self.listener().map(|listener| listener.watch).unwrap_or_default()
    }

    pub fn count(&self, change: impl FnOnce(&mut Stats)) {
        let mut stats = self.stats.get();
        change(&mut stats);
        self.stats.set(stats);
    }

    /// Changes the budget, after it has been brought up to date. A run that must be repeatable
    /// can't heed the clock, and its budget never runs out.
    pub fn with_budget<T>(
        &self,
        records: &mut dyn Records,
        change: impl FnOnce(&mut Budget) -> T,
    ) -> T {
        let (settings, stats, mut budget) =
            (self.settings.get(), self.stats.get(), self.budget.get());
        if settings.budget >= 0 && self.is_timed() {
            let own_ms = stats.own_ms();
            let elapsed_ms = self.system.now_ms() - self.started_ms.get();
            let [low, high] = [0, 4].map(|at| u64::from(records.word(cell::SPARED_STEPS + at)));
            let totals = Totals { elapsed_ms, own_ms, spared_steps: high << 32 | low };
            budget.settle(totals, settings.budget as f64 / 100.0);
        } else {
            budget = Budget::default();
        }
        let result = change(&mut budget);
        self.budget.set(budget);
        result
    }

    /// Whether what is compiled may depend on the clock. What the coach sees must not.
    pub fn is_timed(&self) -> bool {
        self.settings.get().background != 0 && !self.watch().findings
    }

    /// Whether something is to go wrong now, because the parameter `stress` asks for that.
    pub fn has_mishap(&self) -> bool {
        let period = self.settings.get().stress;
        period > 0 && self.random.borrow_mut().i64(0..period) == 0
    }

    /// Gives nothing if the work panics. It must change nothing that code depends on, and borrow no
    /// part of the state for long.
    pub fn isolated<T>(&self, isolate: Isolate, work: impl FnOnce() -> T) -> Option<T> {
        let (is_injected, mut work, mut result) = (self.has_mishap(), Some(work), None);
        let has_ended = isolate(&mut || {
            if is_injected {
                std::panic::resume_unwind(Box::new(()));
            }
            result = work.take().map(|work| work());
        });
        debug_assert!(has_ended || is_injected, "the JIT has panicked");
        result
    }

    pub fn pick(&self, count: usize) -> usize {
        self.random.borrow_mut().usize(..count)
    }

    pub fn with_backoff<T>(&self, start: TraceStart, change: impl FnOnce(&mut Backoff) -> T) -> T {
        match start {
            TraceStart::Key(key) => self.keys.with_backoff(key, change),
            TraceStart::Exit(exit) => change(&mut self.registry.borrow_mut().exits[exit].backoff),
        }
    }

    /// Makes the next recording from here wait longer.
    pub fn back_off(&self, start: TraceStart) {
        self.with_backoff(start, Backoff::fail);
    }

    pub fn pin(&self, pin: Pin) -> Pinned<'_> {
        self.pins.borrow_mut().push(pin);
        Pinned(&self.pins)
    }

    /// Makes a trace keep an object that it names.
    pub fn hold(&self, trace: TraceId, object: u32) {
        if !self.constants.is_immortal(object) {
            self.registry.borrow_mut().traces[trace].holdings.objects.insert(object);
        }
    }

    /// Makes a trace last no longer than an object that it was recorded for.
    pub fn anchor(&self, trace: TraceId, object: u32) {
        if !self.constants.is_immortal(object) {
            self.registry.borrow_mut().traces[trace].holdings.anchors.insert(object);
        }
    }

    pub fn hold_key(&self, trace: TraceId, key: KeyId) {
        if self.registry.borrow_mut().traces[trace].holdings.keys.insert(key) {
            self.keys.get(key).objects().for_each(|green| self.hold(trace, green));
        }
    }

    /// Like [`JitState::anchor`], for the greens of a key at which the trace starts.
    pub fn anchor_key(&self, trace: TraceId, key: KeyId) {
        self.hold_key(trace, key);
        self.keys.get(key).objects().for_each(|green| self.anchor(trace, green));
    }

    /// How long code may go unused, on the registry's clock.
    pub fn longevity(&self) -> u64 {
        let longevity = u64::try_from(self.settings.get().loop_longevity).ok();
        longevity.filter(|&it| it > 0).unwrap_or(u64::MAX)
    }

    pub fn may_add_module(&self) -> bool {
        (self.registry.borrow().modules.len() as i64) < self.settings.get().max_modules
    }

    pub fn may_record(&self) -> bool {
        self.depth.has_room_for_machine() && self.depth.recordings.get() < MAX_RECORDINGS
    }

    /// The crossings that pay for the smallest fused module.
    pub fn fuse_threshold(&self) -> u64 {
        let threshold = u32::try_from(self.settings.get().fuse_threshold).ok();
        threshold.filter(|&it| it > 0).unwrap_or(u32::MAX).into()
    }
}
