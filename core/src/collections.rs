//! Times the guest's collections, for the log.

use std::cell::Cell;
use std::rc::Rc;

use kindling_jit::{Event, EventKind};
use kindling_runtime::Engine;
use kindling_system::System;

use crate::stats::GcStats;

/// Minor collections within this share of the run so far make one event, which keeps a log short.
const GRAIN: f64 = 0.005;

pub(crate) struct Collections {
    system: Rc<dyn System>,
    send: Rc<dyn Fn(Event)>,
    origin_ms: f64,
    began_ms: Cell<f64>,
    /// Since the last event, which was sent at that time with those totals.
    spent_ms: Cell<f64>,
    reported: Cell<(f64, GcStats)>,
}

impl Collections {
    pub fn start(system: Rc<dyn System>, send: Rc<dyn Fn(Event)>) -> Self {
        let (began_ms, spent_ms, reported) = Default::default();
        Collections { origin_ms: system.now_ms(), system, send, began_ms, spent_ms, reported }
    }

    pub fn serve(&self, engine: &mut dyn Engine, has_ended: bool) {
        let now = self.system.now_ms() - self.origin_ms;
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
        let (ms, totals) = (self.system.now_ms() - self.origin_ms, GcStats::read(engine));
        let (_, before) = self.reported.replace((ms, totals));
        let (minor, major) = (totals.minor - before.minor, totals.major - before.major);
        if minor + major > 0 {
            let duration_ms = self.spent_ms.take();
            (self.send)(Event { ms, kind: EventKind::Collection { minor, major, duration_ms } });
        }
    }
}
