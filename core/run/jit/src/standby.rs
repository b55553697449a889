//! Stands in for a JIT that is not loaded yet, and hands over to it once it is.
//!
//! The interpreter counts as usual until a loop is hot. That asks for the JIT. Until it is there the
//! interpreter naps, and asks again after each nap.

use std::cell::{Cell, OnceCell};
use std::rc::Rc;

use kindling_abi::cell;
use kindling_abi::link::CodePlace;
use kindling_ir::{Origin, Service, Storage};
use kindling_jitcodes::{ARRIVALS_PER_TICK, is_tick};
use kindling_runtime::{Engine, Stop};

use crate::counters::{NAPPING, increment};
use crate::log::Stats;
use crate::params::{Params, Settings};
use crate::serve::{JitPort, with_program_params};

/// The answer to a request for the JIT.
pub enum Delivery {
    Here(Rc<dyn JitPort>),
    NotYet,
    Never,
}

/// Is given the settings in force, and the host's parameters.
pub type Fetch = Box<dyn Fn(Settings, &Params) -> Delivery>;

pub struct Standby {
    params: Params,
    settings: Cell<Settings>,
    /// By driver, the pointer of the function that interprets on from a merge point.
    resumes: Vec<u32>,
    fetch: Fetch,
    is_wanted: Cell<bool>,
    jit: OnceCell<Rc<dyn JitPort>>,
}

impl Standby {
    /// For a run with the JIT off, which still refuses what is no list of parameters.
    pub fn for_good(resumes: Vec<u32>) -> Standby {
        Standby::new(Params::default(), resumes, Box::new(|_, _| Delivery::Never))
    }

    pub fn new(params: Params, resumes: Vec<u32>, fetch: Fetch) -> Standby {
        let settings = params.over(Settings::default()).into();
        Standby { params, settings, resumes, fetch, is_wanted: false.into(), jit: OnceCell::new() }
    }

    fn count(&self, engine: &mut dyn Engine, thresholds: [i64; 2]) {
        for (cell, threshold) in
            [cell::LOOP_INCREMENT, cell::ENTRY_INCREMENT].iter().zip(thresholds)
        {
            engine.store(*cell, Storage::U32, increment(threshold, 0).unwrap_or(0).into());
        }
    }

    fn hot(&self, engine: &mut dyn Engine) {
        let is_tick = is_tick(engine.load(cell::ARRIVALS_LEFT, Storage::U32) as u32);
        self.is_wanted.update(|is_wanted| is_wanted || !is_tick);
        if !self.is_wanted.get() {
            return self.start(engine);
        }
        match (self.fetch)(self.settings.get(), &self.params) {
            Delivery::Here(jit) => self.jit.get_or_init(|| jit).start(engine),
            Delivery::NotYet => {
                engine.store(cell::ARRIVALS_LEFT, Storage::U32, (NAPPING | NAP).into());
            }
            Delivery::Never => self.count(engine, [0, 0]),
        }
    }
}

/// The arrivals between two requests: about a millisecond of a simple interpreter.
const NAP: u32 = ARRIVALS_PER_TICK / 8;

impl JitPort for Standby {
    fn start(&self, engine: &mut dyn Engine) {
        let Settings { threshold, function_threshold, .. } = self.settings.get();
        engine.store(cell::ARRIVALS_LEFT, Storage::U32, ARRIVALS_PER_TICK.into());
        self.count(engine, [threshold, function_threshold]);
    }

    fn serve(
        &self,
        engine: &mut dyn Engine,
        service: Service,
        args: [u64; 4],
    ) -> Result<u64, Stop> {
        Ok(match (self.jit.get(), service) {
            (Some(jit), _) => return jit.serve(engine, service, args),
            (None, Service::JitHot) => {
                self.hot(engine);
                self.resumes[args[0] as usize].into()
            }
            (None, Service::JitSetParams) => {
                let settings = with_program_params(engine, args[0] as u32, self.settings.get());
                let Ok(settings) = settings else { return Ok(1) };
                self.settings.set(self.params.over(settings));
                self.start(engine);
                0
            }
            // Only compiled code gives the others anything to do.
            (None, _) => 0,
        })
    }

    fn stats(&self) -> Stats {
        self.jit.get().map(|jit| jit.stats()).unwrap_or_default()
    }

    fn origin_at(&self, place: CodePlace) -> Option<Origin> {
        self.jit.get()?.origin_at(place)
    }

    fn expand(&self, frames: &[Origin]) -> Vec<Origin> {
        self.jit.get().map_or_else(|| frames.to_vec(), |jit| jit.expand(frames))
    }
}
