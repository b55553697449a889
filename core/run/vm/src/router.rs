//! The guest's one import.

use std::rc::Rc;

use kindling_ir::Service;
use kindling_jit::{JitPort, Standby};
use kindling_runtime::{Engine, Host, Services, Stop};
use kindling_system::System;

use crate::collections::{Collections, GcStats};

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
    pub(crate) jit: Rc<dyn JitPort>,
    pub(crate) collections: Collections,
    pub(crate) on_activity: Option<Box<dyn Fn(Activity)>>,
}

impl Router {
    /// One with no JIT, which nobody listens to.
    pub fn new(services: Services, system: Rc<dyn System>) -> Router {
        let (jit, collections) = (Standby::for_good(Vec::new()), Collections::new(system, None));
        Router { services, jit: Rc::new(jit), collections, on_activity: None }
    }

    /// The time so far of the collector, and of the JIT.
    pub(crate) fn timed_ms(&self) -> [f64; 2] {
        [self.collections.total_pause_ms(), self.jit.stats().own_ms()]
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
        match *Service::ALL.get(id as usize).ok_or_else(unknown)? {
            service if service.is_jit() => {
                let answer = self.jit.serve(engine, service, args);
                self.tell(|| Activity::Jit(self.jit.stats()));
                answer
            }
            Service::Collection => self.collection(engine, args[0] != 0),
            service => self.services.serve(engine, service, args),
        }
    }
}
