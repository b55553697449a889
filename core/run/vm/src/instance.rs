//! One instance of an executable: its memory, its process and its JIT.

use std::cell::RefCell;
use std::rc::Rc;

use kindling_abi::{PAGE, cell, link};
use kindling_built::Executable;
use kindling_ir::{Gc, Storage};
use kindling_jit::profile::Profile;
use kindling_jit::{Event, EventKind, Jit, LOG_VERSION, Listener, Log, Params, Watch};
use kindling_runtime::{Engine, Export, Host, INTERRUPTED, Services, Stop};
use kindling_system::process::Process;
use kindling_system::{Errno, System};

use crate::collections::{Collections, GcStats};
use crate::failure::{Failure, RunError};
use crate::profiler::{Part, Profiler, Stack};
use crate::router::{Activity, Router};

/// What holds for the whole life of an instance.
#[derive(Default)]
pub struct Setup {
    /// The bytes of the engine's stack that the guest may use.
    pub stack_budget: u32,
    /// Collect at every Nth allocation. Never, if 0.
    pub gc_stress: u32,
    /// The host's parameters for the JIT, which win over those that the program sets.
    pub params: Params,
    pub watch: Watch,
    pub log: Option<Rc<dyn Fn(Event)>>,
    pub on_activity: Option<Box<dyn Fn(Activity)>>,
}

/// One call of the entry point.
#[derive(Default)]
pub struct Invocation {
    /// The arguments, which start with the program's name.
    pub argv: Vec<Vec<u8>>,
    /// On the clock of [`System::now_ms`].
    pub deadline_ms: Option<f64>,
    /// The seconds that the deadline stands for, which a message names.
    pub timeout: Option<f64>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ending {
    Returned(u64),
    /// The program has ended its process with this status.
    Exited(i32),
    /// The host has interrupted it. The traceback says where it was.
    Interrupted(RunError),
    Failed(RunError),
}

pub struct Returned {
    pub ending: Ending,
    /// Why some of the call's output could not be written.
    pub lost_output: Option<Errno>,
}

enum Life {
    /// The heap is not yet set up.
    New,
    Ready,
    /// A call has stopped half way, perhaps within a collection. Every later one ends as it did.
    Over(Ending),
}

pub struct Instance {
    executable: Rc<Executable>,
    system: Rc<dyn System>,
    engine: Box<dyn Engine>,
    router: Rc<Router>,
    log: Option<Rc<Log>>,
    life: Life,
}

impl Instance {
    /// `instantiate` compiles a module, and links its import to the host that it is given.
    pub fn new(
        executable: Rc<Executable>,
        process: Rc<RefCell<Process>>,
        setup: Setup,
        instantiate: impl FnOnce(&[u8], Rc<dyn Host>) -> Result<Box<dyn Engine>, Stop>,
    ) -> Result<Instance, Stop> {
        let Setup { stack_budget, gc_stress, params, watch, log, on_activity } = setup;
        let system = process.borrow().system.clone();
        // The JIT keeps the notes for the coach and the profiler only for a listener.
        let deaf = || {
            (watch.findings || watch.profile).then(|| Rc::new(drop::<Event>) as Rc<dyn Fn(Event)>)
        };
        let log = log.or_else(deaf).map(|send| Rc::new(Log::new(send)));
        let jit = executable.jitcodes.clone().map(|codes| {
            let listener = log.clone().map(|log| listener(log, watch, executable.clone()));
            Jit::new(executable.declarations.clone(), codes, params, system.clone(), listener)
        });
        let timed = log.clone().filter(|_| watch.collections);
        let send = timed.map(|log| Rc::new(move |event| log.send(|| event)) as Rc<dyn Fn(Event)>);
        let collections = Collections::new(system.clone(), send);
        let profiler = watch.profile.then(|| Profiler::new(system.clone(), executable.clone()));
        let router =
            Router { services: Services::new(process), jit, collections, profiler, on_activity };
        let router = Rc::new(router);
        let mut engine = instantiate(&executable.module, router.clone())?;

        // The shadow stack lies in the guest's memory, so a small memory gets a small stack.
        let most = executable.max_pages * (PAGE / 2);
        kindling_runtime::stack::set_budget(&mut *engine, stack_budget, most);
        engine.store(cell::GC_STRESS, Storage::U32, gc_stress.into());
        engine.store(cell::MAX_PAGES, Storage::U32, executable.max_pages.into());
        engine.store(cell::WATCH_COLLECTIONS, Storage::U32, 1);
        router.collections.start_clock();
        match (&router.jit, &log) {
            (Some(jit), _) => jit.start(&mut *engine),
            (None, Some(log)) => {
                log.send(|| Event { ms: 0.0, kind: EventKind::Start { version: LOG_VERSION } });
            }
            (None, None) => {}
        }
        Ok(Instance { executable, system, engine, router, log, life: Life::New })
    }

    /// Calls the entry point. After a return or an uncaught exception it can be called again, and
    /// finds the objects and the traces that this call leaves.
    pub fn run_main(&mut self, invocation: Invocation) -> Returned {
        let Invocation { argv, deadline_ms, timeout } = invocation;
        if let Life::Over(ending) = &self.life {
            return Returned { ending: ending.clone(), lost_output: None };
        }
        self.router.services.begin(argv, deadline_ms);
        self.router.profiler.as_ref().inspect(|it| it.begin(self.router.timed_ms().iter().sum()));
        let is_late = deadline_ms.is_some_and(|deadline| self.system.now_ms() >= deadline);
        let result = if is_late { Err(Stop::Timeout) } else { self.call_main() };
        let lost_output = self.router.services.finish().err();
        let ending = self.ending(&result, timeout);
        if result.is_ok() && matches!(self.life, Life::Ready) {
            self.engine.store(cell::EXCEPTION, Storage::Ref, 0);
        } else {
            self.life = Life::Over(ending.clone());
        }
        Returned { ending, lost_output }
    }

    fn call_main(&mut self) -> Result<u64, Stop> {
        if matches!(self.life, Life::New) {
            self.engine.call(Export::Start, 0)?;
            if self.has_exception() {
                return Ok(0);
            }
            self.life = Life::Ready;
        }
        self.engine.call(Export::Invoke, link::MAIN_HANDLE)
    }

    fn has_exception(&mut self) -> bool {
        self.engine.load(cell::EXCEPTION, Storage::Ref) != 0
    }

    fn ending(&mut self, result: &Result<u64, Stop>, timeout: Option<f64>) -> Ending {
        let has_exception = self.has_exception();
        let (engine, jit) = (&mut *self.engine, self.router.jit.as_ref());
        let failure = Failure { engine, executable: &self.executable, jit, timeout };
        match *result {
            Ok(status) if !has_exception => Ending::Returned(status),
            Err(Stop::Exit(INTERRUPTED)) if self.system.is_interrupted() => {
                Ending::Interrupted(failure.describe(result.as_ref().err()))
            }
            Err(Stop::Exit(status)) => Ending::Exited(status),
            _ => Ending::Failed(failure.describe(result.as_ref().err())),
        }
    }

    /// The guest's memory, between calls.
    pub fn engine(&mut self) -> &mut dyn Engine {
        &mut *self.engine
    }

    pub fn gc_stats(&mut self) -> GcStats {
        let counts_references = self.executable.declarations.gc() == Gc::Refcount;
        let mut count = |cell| counts_references.then(|| self.engine.load(cell, Storage::I64));
        let (live_objects, heap_walks) = (count(cell::LIVE_OBJECTS), count(cell::HEAP_WALKS));
        GcStats { live_objects, heap_walks, ..self.router.collections.stats(&mut *self.engine) }
    }

    pub fn jit_stats(&self) -> kindling_jit::Stats {
        self.router.jit.as_ref().map(Jit::stats).unwrap_or_default()
    }

    /// With [`Watch::findings`]: how often each op of each trace has run.
    pub fn jit_profile(&mut self) -> Profile {
        self.router.jit.as_ref().map(|jit| jit.profile(&mut *self.engine)).unwrap_or_default()
    }

    /// With [`Watch::profile`]: each stack that the calls so far were seen in, with its milliseconds.
    pub fn stacks(&self) -> Option<Vec<(Stack, f64)>> {
        let mut stacks = self.router.profiler.as_ref()?.stacks(self.router.jit.as_ref());
        stacks.extend(
            [Part::Collector, Part::Jit].map(Stack::of).into_iter().zip(self.router.timed_ms()),
        );
        Some(stacks)
    }

    /// Sends the events that end a log: the last collections, and the counts of guards and pieces.
    pub fn end_log(&mut self) {
        self.log.as_ref().inspect(|log| log.reopen());
        let engine = &mut *self.engine;
        self.router.collections.report(engine);
        self.router.jit.as_ref().inspect(|jit| jit.finish(engine));
    }
}

fn listener(log: Rc<Log>, watch: Watch, executable: Rc<Executable>) -> Listener {
    let locate = move |span| {
        let sources = &executable.sources;
        if sources.is_builtin(span) { None } else { sources.position(span) }
    };
    Listener { log, watch, locate: Box::new(locate) }
}
