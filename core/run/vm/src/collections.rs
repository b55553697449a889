//! Counts the guest's collections, and times its pauses for the stats and the log.

use std::cell::Cell;
use std::rc::Rc;

use kindling_abi::cell;
use kindling_ir::Storage;
use kindling_jit::{Event, EventKind};
use kindling_runtime::Engine;
use kindling_system::System;
use serde::Serialize;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
pub struct GcStats {
    pub minor: u64,
    pub major: u64,
    pub compactions: u64,
    pub allocated_bytes: u64,
    /// How often the collector stopped the program: for a collection, or for a step of one.
    pub pauses: u64,
    pub longest_pause_ms: f64,
    pub total_pause_ms: f64,
    /// Under reference counting: the objects that were allocated, and not freed when the run ended.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub live_objects: Option<u64>,
    /// Under reference counting: how often the heap was walked to merge its free blocks.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub heap_walks: Option<u64>,
}

/// Minor collections within this share of the run so far make one event, which keeps a log short.
const GRAIN: f64 = 0.005;

pub(crate) struct Collections {
    system: Rc<dyn System>,
    send: Option<Rc<dyn Fn(Event)>>,
    origin_ms: Cell<f64>,
    began_ms: Cell<f64>,
    /// The stats that the host keeps, which are those of pauses. The guest counts the others.
    timed: Cell<GcStats>,
    /// The time and the totals of the last event.
    reported: Cell<(f64, GcStats)>,
}

impl Collections {
    pub fn new(system: Rc<dyn System>, send: Option<Rc<dyn Fn(Event)>>) -> Self {
        let (origin_ms, began_ms, timed, reported) = Default::default();
        Collections { origin_ms, system, send, began_ms, timed, reported }
    }

    /// The times of events count from now.
    pub fn start_clock(&self) {
        self.origin_ms.set(self.system.now_ms());
    }

    pub fn stats(&self, engine: &mut dyn Engine) -> GcStats {
        let top = engine.load(cell::NURSERY_TOP, Storage::U32);
        let young = top.saturating_sub(engine.load(cell::NURSERY_START, Storage::U32));
        GcStats {
            minor: engine.load(cell::MINOR_COLLECTIONS, Storage::I64),
            major: engine.load(cell::MAJOR_COLLECTIONS, Storage::I64),
            compactions: engine.load(cell::COMPACTIONS, Storage::I64),
            allocated_bytes: engine.load(cell::ALLOCATED_BYTES, Storage::I64) + young,
            ..self.timed.get()
        }
    }

    pub fn total_pause_ms(&self) -> f64 {
        self.timed.get().total_pause_ms
    }

    pub fn begin_pause(&self) {
        self.began_ms.set(self.elapsed_ms());
    }

    pub fn end_pause(&self, engine: &mut dyn Engine) {
        let (now, mut timed) = (self.elapsed_ms(), self.timed.get());
        let pause_ms = now - self.began_ms.get();
        timed.pauses += 1;
        timed.longest_pause_ms = timed.longest_pause_ms.max(pause_ms);
        timed.total_pause_ms += pause_ms;
        self.timed.set(timed);

        let (then, totals) = self.reported.get();
        if self.send.is_some()
            && (now - then >= now * GRAIN || self.stats(engine).major > totals.major)
        {
            self.report(engine);
        }
    }

    /// Sends what is not yet reported. The steps of a major collection count toward the next event.
    pub fn report(&self, engine: &mut dyn Engine) {
        let Some(send) = &self.send else { return };
        let (ms, totals, (_, before)) =
            (self.elapsed_ms(), self.stats(engine), self.reported.get());
        let (minor, major) = (totals.minor - before.minor, totals.major - before.major);
        if minor + major > 0 {
            self.reported.set((ms, totals));
            let duration_ms = totals.total_pause_ms - before.total_pause_ms;
            send(Event { ms, kind: EventKind::Collection { minor, major, duration_ms } });
        }
    }

    fn elapsed_ms(&self) -> f64 {
        self.system.now_ms() - self.origin_ms.get()
    }
}
