//! Counts the guest's collections, and times them for the log.

use std::cell::Cell;
use std::rc::Rc;

use kindling_abi::cell;
use kindling_ir::Storage;
use kindling_jit::{Event, EventKind};
use kindling_runtime::Engine;
use kindling_system::System;
use serde::Serialize;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
pub struct GcStats {
    pub minor: u64,
    pub major: u64,
    pub allocated_bytes: u64,
    /// Under reference counting: the objects that were allocated, and not freed when the run ended.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub live_objects: Option<u64>,
    /// Under reference counting: how often the heap was walked to merge its free blocks.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub heap_walks: Option<u64>,
}

impl GcStats {
    pub(crate) fn read(engine: &mut dyn Engine) -> GcStats {
        let top = engine.load(cell::NURSERY_TOP, Storage::U32);
        let young = top.saturating_sub(engine.load(cell::NURSERY_START, Storage::U32));
        GcStats {
            minor: engine.load(cell::MINOR_COLLECTIONS, Storage::I64),
            major: engine.load(cell::MAJOR_COLLECTIONS, Storage::I64),
            allocated_bytes: engine.load(cell::ALLOCATED_BYTES, Storage::I64) + young,
            ..GcStats::default()
        }
    }
}

/// Minor collections within this share of the run so far make one event, which keeps a log short.
const GRAIN: f64 = 0.005;

pub(crate) struct Collections {
    system: Rc<dyn System>,
    send: Rc<dyn Fn(Event)>,
    origin_ms: Cell<f64>,
    began_ms: Cell<f64>,
    /// The time in collections since the last event. `reported` has that event's time and totals.
    spent_ms: Cell<f64>,
    reported: Cell<(f64, GcStats)>,
}

impl Collections {
    pub fn new(system: Rc<dyn System>, send: Rc<dyn Fn(Event)>) -> Self {
        let (origin_ms, began_ms, spent_ms, reported) = Default::default();
        Collections { origin_ms, system, send, began_ms, spent_ms, reported }
    }

    /// The times of events count from now.
    pub fn start_clock(&self) {
        self.origin_ms.set(self.system.now_ms());
    }

    pub fn serve(&self, engine: &mut dyn Engine, has_ended: bool) {
        let now = self.system.now_ms() - self.origin_ms.get();
        if !has_ended {
            return self.began_ms.set(now);
        }
        self.spent_ms.set(self.spent_ms.get() + now - self.began_ms.get());
        let (then, totals) = self.reported.get();
        if now - then >= now * GRAIN || GcStats::read(engine).major > totals.major {
            self.report(engine);
        }
    }

    /// Sends what is not yet reported.
    pub fn report(&self, engine: &mut dyn Engine) {
        let (ms, totals) = (self.system.now_ms() - self.origin_ms.get(), GcStats::read(engine));
        let (_, before) = self.reported.replace((ms, totals));
        let (minor, major) = (totals.minor - before.minor, totals.major - before.major);
        if minor + major > 0 {
            let duration_ms = self.spent_ms.take();
            (self.send)(Event { ms, kind: EventKind::Collection { minor, major, duration_ms } });
        }
    }
}
