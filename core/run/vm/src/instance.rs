//! One instance of an executable, with its engine, its JIT and those who watch it.

use std::cell::RefCell;
use std::rc::Rc;

use kindling_built::Executable;
use kindling_jit::profile::Profile;
use kindling_jit::{Event, EventKind, Jit, JitPort, LOG_VERSION, Listener, Log, Watch};
use kindling_runtime::{Engine, Host, Stop};
use kindling_system::process::Process;

use crate::calls::{Caller, Externs};
use crate::collections::{Collections, GcStats};
use crate::profiler::{Part, Profiled, Profiler, Stack};
use crate::router::Activity;
use crate::setup::Setup;
use crate::state::{InstanceState, Invocation, LazyExecutable, Returned};

/// Who watches an instance, and for what.
#[derive(Default)]
pub struct Observation {
    pub watch: Watch,
    pub log: Option<Rc<dyn Fn(Event)>>,
    pub on_activity: Option<Box<dyn Fn(Activity)>>,
}

pub struct Instance {
    state: Rc<InstanceState>,
    engine: Box<dyn Engine>,
    jit: Option<Rc<Jit>>,
    profiled: Option<Rc<Profiled>>,
    log: Option<Rc<Log>>,
}

impl Instance {
    /// `instantiate` compiles a module, and links its import to the host that it is given.
    pub fn new(
        executable: Rc<Executable>,
        process: Rc<RefCell<Process>>,
        setup: Setup,
        Observation { watch, log, on_activity }: Observation,
        externs: Option<Box<dyn Externs>>,
        instantiate: impl FnOnce(&[u8], Rc<dyn Host>) -> Result<Box<dyn Engine>, Stop>,
    ) -> Result<Instance, Stop> {
        let system = process.borrow().system.clone();
        // The JIT keeps the notes for the coach and the profiler only for a listener.
        let deaf = || {
            (watch.findings || watch.profile).then(|| Rc::new(drop::<Event>) as Rc<dyn Fn(Event)>)
        };
        let log = log.or_else(deaf).map(|send| Rc::new(Log::new(send)));
        let jit = executable.jitcodes.clone().zip(setup.jit.params()).map(|(codes, params)| {
            let listener = log.clone().map(|log| listener(log, watch, executable.clone()));
            let program = executable.declarations.clone();
            Rc::new(Jit::new(program, codes, Default::default(), params, system.clone(), listener))
        });
        let port = jit.clone().map(|jit| jit as Rc<dyn JitPort>);
        let (summary, whole) = (executable.summary.clone(), executable.clone());
        let whole = Rc::new(LazyExecutable::new(Box::new(|| whole)));
        let mut state = InstanceState::new(summary, whole, process, setup, port, externs)?;
        let timed = log.clone().filter(|_| watch.collections);
        let send = timed.map(|log| Rc::new(move |event| log.send(|| event)) as Rc<dyn Fn(Event)>);
        state.router.collections = Collections::new(system.clone(), send);
        state.router.on_activity = on_activity;
        let state = Rc::new(state);
        let profiled = watch.profile.then(|| {
            let profiler = Profiler::new(system, executable.clone());
            Rc::new(Profiled { state: state.clone(), profiler, jit: jit.clone() })
        });
        let host = profiled.clone().map_or(state.clone() as Rc<dyn Host>, |it| it);
        let mut engine = instantiate(&executable.module, host)?;
        state.prepare(&mut *engine);
        if let (None, Some(log)) = (&jit, &log) {
            log.send(|| Event { ms: 0.0, kind: EventKind::Start { version: LOG_VERSION } });
        }
        Ok(Instance { state, engine, jit, profiled, log })
    }

    /// See [`InstanceState::run_main`].
    pub fn run_main(&mut self, invocation: Invocation) -> Returned {
        let timed_ms = || self.state.router.timed_ms().iter().sum();
        self.profiled.as_ref().inspect(|it| it.profiler.begin(timed_ms()));
        self.state.run_main(&mut *self.engine, invocation)
    }

    pub fn state(&self) -> &InstanceState {
        &self.state
    }

    /// The way to its exports.
    pub fn caller(&mut self) -> Caller<'_> {
        Caller::new(&self.state, &mut *self.engine)
    }

    /// The guest's memory, between calls.
    pub fn engine(&mut self) -> &mut dyn Engine {
        &mut *self.engine
    }

    pub fn gc_stats(&mut self) -> GcStats {
        self.state.gc_stats(&mut *self.engine)
    }

    pub fn jit_stats(&self) -> kindling_jit::Stats {
        self.state.jit_stats()
    }

    /// With [`Watch::findings`]: how often each op of each trace has run.
    pub fn jit_profile(&mut self) -> Profile {
        self.jit.as_ref().map(|jit| jit.profile(&mut *self.engine)).unwrap_or_default()
    }

    /// With [`Watch::profile`]: each stack that the calls so far were seen in, with its milliseconds.
    pub fn stacks(&self) -> Option<Vec<(Stack, f64)>> {
        let mut stacks = self.profiled.as_ref()?.profiler.stacks(self.jit.as_deref());
        let parts = [Part::Collector, Part::Jit].map(Stack::of);
        stacks.extend(parts.into_iter().zip(self.state.router.timed_ms()));
        Some(stacks)
    }

    /// Sends the events that end a log: the last collections, and the counts of guards and pieces.
    pub fn end_log(&mut self) {
        self.log.as_ref().inspect(|log| log.reopen());
        let engine = &mut *self.engine;
        self.state.router.collections.report(engine);
        self.jit.as_ref().inspect(|jit| jit.finish(engine));
    }
}

fn listener(log: Rc<Log>, watch: Watch, executable: Rc<Executable>) -> Listener {
    let locate = move |span| {
        let sources = &executable.sources;
        if sources.is_builtin(span) { None } else { sources.position(span) }
    };
    Listener { log, watch, locate: Box::new(locate) }
}
