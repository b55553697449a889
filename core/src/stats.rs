//! What a run cost.

use std::rc::Rc;

use kindling_system::System;
use kindling_vm::GcStats;
use serde::Serialize;

use crate::{Follower, Progress};

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Stats {
    /// From reading the source to the program's first instruction.
    pub translate_ms: f64,
    pub run_ms: f64,
    pub jit: kindling_jit::Stats,
    pub gc: GcStats,
    /// The parts of `translate_ms`, in order.
    pub stages: Vec<StageTime>,
    /// The size of the program module.
    pub wasm_bytes: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct StageTime {
    pub name: String,
    pub ms: f64,
}

/// Splits the time since it was made among stages.
pub(crate) struct Stopwatch {
    system: Rc<dyn System>,
    started_ms: f64,
    lap_ms: f64,
    pub stages: Vec<StageTime>,
    pub follower: Option<Rc<dyn Follower>>,
}

impl Stopwatch {
    pub fn start(system: Rc<dyn System>, follower: Option<Rc<dyn Follower>>) -> Stopwatch {
        let now = system.now_ms();
        Stopwatch { system, started_ms: now, lap_ms: now, stages: Vec::new(), follower }
    }

    pub fn tell(&self, progress: Progress) {
        self.follower.as_ref().inspect(|follower| follower.progress(progress));
    }

    /// Gives the time since the last lap to `stage`.
    pub fn lap(&mut self, stage: &str) {
        let now = self.system.now_ms();
        let stage = StageTime { name: stage.to_owned(), ms: now - self.lap_ms };
        self.tell(Progress::Stage(&stage));
        self.stages.push(stage);
        self.lap_ms = now;
    }

    pub fn elapsed_ms(&self) -> f64 {
        self.system.now_ms() - self.started_ms
    }
}
