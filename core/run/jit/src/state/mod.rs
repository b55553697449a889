//! All that the JIT keeps from one request of the guest to the next, in parts that each have one job.
//!
//! The JIT is entered again while it runs, whenever it calls the guest. So **no part is borrowed
//! across a call that can come back to the JIT.** The collector's routines can't.

mod backoff;
mod constants;
mod fuse;
mod keys;
pub mod probe;
mod registry;
#[cfg(test)]
mod tests;
mod tracebacks;
mod watches;

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::Rc;

pub use constants::Constants;
pub use fuse::Plan;
pub use keys::Keys;
use kindling_ir::Declarations;
use kindling_jitcodes::JitCodes;
use kindling_runtime::Ticket;
use kindling_source::{Position, Span};
use kindling_system::System;
use probe::Probe;
pub use registry::{ExitKind, Registry};
use tracebacks::Tracebacks;
use watches::Watches;

use crate::log::{Event, Stats, Watch};
use crate::params::Settings;
use crate::program::JitProgram;
use crate::trace::{PieceId, Suspension};

/// Recordings that may wait on calls while another starts.
const MAX_RECORDINGS: u32 = 8;

/// Where the log goes.
pub struct Listener {
    pub send: Rc<dyn Fn(Event)>,
    pub watch: Watch,
    /// Gives nothing for a span in the library.
    pub locate: Box<dyn Fn(Span) -> Option<Position>>,
}

/// A call in compiled code that leaves virtualizables out of date, and where its frame on the shadow
/// stack keeps what forcing needs.
pub struct SuspendedCall {
    pub suspension: Rc<Suspension>,
    /// The offset of each of the suspension's inputs.
    pub offsets: Vec<u32>,
    pub holder_offset: u32,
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

pub struct JitState {
    pub program: Rc<Declarations>,
    pub codes: Rc<JitCodes>,
    pub system: Rc<dyn System>,
    pub listener: Option<Listener>,
    pub settings: Cell<Settings>,
    pub stats: Cell<Stats>,
    /// When the program started, on the system's clock.
    pub started_ms: Cell<f64>,
    pub depth: Depth,
    pub keys: Keys,
    pub constants: Constants,
    pub watches: Watches,
    pub registry: RefCell<Registry>,
    /// The modules that the engine is compiling, oldest first, each with the piece that it starts with.
    pub compiling: RefCell<VecDeque<(Ticket, PieceId)>>,
    /// Compiled code names each by its index.
    pub suspended_calls: RefCell<Vec<Rc<SuspendedCall>>>,
    pub tracebacks: RefCell<Tracebacks>,
    pub probe: RefCell<Probe>,
}

impl JitState {
    pub fn new(
        program: Rc<Declarations>,
        codes: Rc<JitCodes>,
        settings: Settings,
        system: Rc<dyn System>,
        listener: Option<Listener>,
    ) -> JitState {
        JitState {
            constants: Constants::new(program.image.end()),
            program,
            codes,
            system,
            listener,
            settings: Cell::new(settings),
            stats: Cell::default(),
            started_ms: Cell::default(),
            depth: Depth::default(),
            keys: Keys::default(),
            watches: Watches::default(),
            registry: RefCell::default(),
            compiling: RefCell::default(),
            suspended_calls: RefCell::default(),
            tracebacks: RefCell::default(),
            probe: RefCell::default(),
        }
    }

    pub fn context(&self) -> JitProgram<'_> {
        JitProgram { program: &self.program, codes: &self.codes }
    }

    pub fn watch(&self) -> Watch {
        self.listener.as_ref().map(|listener| listener.watch).unwrap_or_default()
    }

    pub fn count(&self, change: impl FnOnce(&mut Stats)) {
        let mut stats = self.stats.get();
        change(&mut stats);
        self.stats.set(stats);
    }

    pub fn has_budget(&self) -> bool {
        (self.stats.get().modules as i64) < self.settings.get().max_modules
    }

    pub fn may_record(&self) -> bool {
        let has_room = self.depth.has_room_for_machine();
        has_room && self.has_budget() && self.depth.recordings.get() < MAX_RECORDINGS
    }

    /// The crossings that pay for the smallest fused module.
    pub fn fuse_threshold(&self) -> u64 {
        let threshold = u32::try_from(self.settings.get().fuse_threshold).ok();
        threshold.filter(|&it| it > 0).unwrap_or(u32::MAX).into()
    }
}
