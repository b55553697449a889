//! The guest's one import.

use std::rc::Rc;

use kindling_ir::Origin;
use kindling_ir::Service;
use kindling_jit::Jit;
use kindling_runtime::{Engine, Host, Services, Stop};
use kindling_system::System;

use crate::collections::{Collections, GcStats};
use crate::profiler::{Profiler, Site};

/// What an instance tells of a call while that goes on.
#[derive(Clone, Copy)]
pub enum Activity {
    /// The JIT has had a turn.
    Jit(kindling_jit::Stats),
    /// A collection is about to start.
    Gc(GcStats),
}

/// Sends each request of the guest to the part that serves it.
pub struct Router {
    pub services: Services,
    pub(crate) jit: Option<Jit>,
    pub(crate) collections: Collections,
    pub(crate) profiler: Option<Profiler>,
    pub(crate) on_activity: Option<Box<dyn Fn(Activity)>>,
}

impl Router {
    pub fn new(services: Services, system: Rc<dyn System>) -> Router {
        let collections = Collections::new(system, None);
        Router { services, jit: None, collections, profiler: None, on_activity: None }
    }

    /// The time so far of the collector, and of the JIT.
    pub(crate) fn timed_ms(&self) -> [f64; 2] {
        [self.collections.total_pause_ms(), self.jit.as_ref().map_or(0.0, |it| it.stats().own_ms())]
    }

    fn serve_profiled(
        &self,
        profiler: &Profiler,
        engine: &mut dyn Engine,
        service: Service,
        args: [u64; 4],
    ) -> Result<u64, Stop> {
        let jit = self.jit.as_ref();
        let origin = |bits: u64| Origin::from_u32(bits as u32);
        let site = match (service, args) {
            (Service::Sample, [_, 0, 0, 0]) => Site::Caller,
            (Service::Sample, [_, 0, a, b]) => Site::Among([a >> 32, a, b >> 32, b].map(origin)),
            (Service::Sample, [piece, ops, ..]) => Site::Piece(piece as u32, ops as usize),
            _ => return profiler.serving(engine, jit, |it| self.services.serve(it, service, args)),
        };
        profiler.look(engine, jit, site, self.timed_ms().iter().sum());
        Ok(0)
    }

    fn tell(&self, activity: impl FnOnce() -> Activity) {
        self.on_activity.as_ref().inspect(|tell| tell(activity()));
    }

    fn collection(&self, engine: &mut dyn Engine, has_ended: bool) -> Result<u64, Stop> {
        if has_ended {
            self.collections.end_pause(engine);
        } else {
            self.tell(|| Activity::Gc(self.collections.stats(engine)));
            // A loop that makes huge objects takes long over the few turns until its next poll.
            self.services.serve(engine, Service::Poll, [0; 4])?;
            self.collections.begin_pause();
        }
        Ok(0)
    }
}

impl Host for Router {
    fn serve(&self, engine: &mut dyn Engine, id: u32, args: [u64; 4]) -> Result<u64, Stop> {
        let unknown = || Stop::Engine(format!("there is no service {id}"));
        let service = *Service::ALL.get(id as usize).ok_or_else(unknown)?;
        match &self.jit {
            Some(jit) if service.is_jit() => {
                let answer = jit.serve(engine, service, args);
                self.tell(|| Activity::Jit(jit.stats()));
                answer
            }
            _ if service == Service::JitSetParams => {
                Ok(kindling_jit::check_params(engine, args[0] as u32))
            }
            _ if service == Service::JitConstants => Ok(0),
            _ if service == Service::Collection => self.collection(engine, args[0] != 0),
            _ if let Some(profiler) = &self.profiler => {
                self.serve_profiled(profiler, engine, service, args)
            }
            _ => self.services.serve(engine, service, args),
        }
    }
}
