//! What an instance is apart from its engine: its process, its JIT's port, and whether it is alive.
//!
//! A host is entered again while it calls the guest, so all of this is shared. **It names neither the
//! JIT itself nor the profiler**, so the base of the web player links without them.

use std::cell::{Cell, LazyCell, OnceCell, RefCell};
use std::rc::Rc;

use kindling_abi::interface::Interface;
use kindling_abi::{CALLED_MAIN, PAGE, cell, link};
use kindling_built::{Executable, Summary};
use kindling_ir::{Service, Storage};
use kindling_jit::{JitPort, Standby};
use kindling_runtime::{Engine, Export, Host, INTERRUPTED, Services, Stop};
use kindling_system::process::Process;
use kindling_system::{Errno, System};

use crate::calls::{Caller, Embedding, Externs};
use crate::collections::GcStats;
use crate::failure::{Failure, RunError};
use crate::router::Router;
use crate::setup::Setup;

/// The status of a run that has failed, or is out of time.
pub const FATAL: i32 = 70;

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

/// Counts a timeout in seconds from now: tells the system when it ends, and returns that time.
pub fn start_deadline(system: &dyn System, timeout: Option<f64>) -> Option<f64> {
    let deadline_ms = timeout.map(|seconds| system.now_ms() + seconds * 1000.0);
    deadline_ms.inspect(|&ms| system.set_deadline(ms))
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ending {
    Returned(u64),
    /// The program has ended its process with this status.
    Exited(i32),
    /// The host has interrupted it. The traceback says where it was.
    Interrupted(RunError),
    TimedOut(RunError),
    Failed(RunError),
}

pub struct Returned {
    pub ending: Ending,
    /// Why some of the call's output could not be written.
    pub lost_output: Option<Errno>,
}

/// Reading an executable's tables takes longer than all the rest of a start, and most runs never need them.
pub type LazyExecutable = LazyCell<Rc<Executable>, Box<dyn FnOnce() -> Rc<Executable>>>;

pub struct InstanceState {
    summary: Summary,
    executable: Rc<LazyExecutable>,
    pub(crate) system: Rc<dyn System>,
    pub(crate) router: Router,
    pub(crate) embedding: Embedding,
    /// The seconds that each call may take.
    pub(crate) timeout: Cell<Option<f64>>,
    setup: Setup,
    max_pages: u32,
    has_heap: Cell<bool>,
    /// A call has stopped half way, perhaps within a collection. Every later one ends as it did.
    end: OnceCell<Ending>,
}

impl InstanceState {
    pub fn new(
        summary: Summary,
        executable: Rc<LazyExecutable>,
        process: Rc<RefCell<Process>>,
        setup: Setup,
        jit: Option<Rc<dyn JitPort>>,
        externs: Option<Box<dyn Externs>>,
    ) -> Result<InstanceState, Stop> {
        let max_pages = setup.max_pages(summary.image_end);
        let max_pages = max_pages.map_err(|message| Stop::Fatal { message, origin: None })?;
        let system = process.borrow().system.clone();
        let jit = jit.unwrap_or_else(|| Rc::new(Standby::for_good(summary.resumes.clone())));
        let router = Router { jit, ..Router::new(Services::new(process), system.clone()) };
        let (timeout, has_heap, end) = Default::default();
        let embedding = Embedding::new(externs);
        Ok(InstanceState {
            summary,
            executable,
            system,
            router,
            embedding,
            timeout,
            setup,
            max_pages,
            has_heap,
            end,
        })
    }

    /// Once the module is instantiated, and before any call.
    pub fn prepare(&self, engine: &mut dyn Engine) {
        // The shadow stack lies in the guest's memory, so a small memory gets a small stack.
        let most = self.max_pages * (PAGE / 2);
        kindling_runtime::stack::set_budget(engine, self.setup.stack_budget, most);
        engine.store(cell::GC_STRESS, Storage::U32, self.setup.gc_stress.into());
        engine.store(cell::MAX_PAGES, Storage::U32, self.max_pages.into());
        engine.store(cell::WATCH_COLLECTIONS, Storage::U32, 1);
        self.router.collections.start_clock();
        self.router.jit.start(engine);
    }

    pub fn interface(&self) -> &Interface {
        &self.summary.interface
    }

    /// How the instance has ended, if it can't be called any more.
    pub fn end(&self) -> Option<&Ending> {
        self.end.get()
    }

    /// Sets the heap up, once. Gives the result of a call that can't go on to the guest's own code.
    pub(crate) fn set_up(&self, engine: &mut dyn Engine) -> Option<Result<u64, Stop>> {
        if !self.has_heap.get() {
            let result = engine.call(Export::Start, 0);
            if result.is_err() || has_exception(engine) {
                return Some(result);
            }
            self.has_heap.set(true);
        }
        self.end().map(|_| Ok(0))
    }

    /// Calls the entry point. After a return or an uncaught exception it can be called again, and
    /// finds the objects and the traces that this call leaves.
    pub fn run_main(&self, engine: &mut dyn Engine, invocation: Invocation) -> Returned {
        let Invocation { argv, deadline_ms, timeout } = invocation;
        self.router.services.begin(argv, deadline_ms);
        self.timeout.set(timeout);
        self.embedding.depth.set(1);
        engine.store(cell::CALLED, Storage::I64, CALLED_MAIN.into());
        let is_late = deadline_ms.is_some_and(|deadline| self.system.now_ms() >= deadline);
        let early = if is_late { Some(Err(Stop::Timeout)) } else { self.set_up(engine) };
        let result = early.unwrap_or_else(|| engine.call(Export::Invoke, link::MAIN_HANDLE));
        self.embedding.depth.set(0);
        let lost_output = self.router.services.finish().err();
        Returned { ending: self.ending(engine, result), lost_output }
    }

    /// Takes in how a call has ended. The instance lives on after a return or an exception.
    pub(crate) fn ending(&self, engine: &mut dyn Engine, result: Result<u64, Stop>) -> Ending {
        if let Some(end) = self.end() {
            return end.clone();
        }
        let has_exception = has_exception(engine);
        let mut describe = || self.failure(engine).describe(result.as_ref().err());
        let ending = match result {
            Ok(bits) if !has_exception => return Ending::Returned(bits),
            Err(Stop::Exit(INTERRUPTED)) if self.system.is_interrupted() => {
                Ending::Interrupted(describe())
            }
            Err(Stop::Exit(status)) => Ending::Exited(status),
            Err(Stop::Timeout) => Ending::TimedOut(describe()),
            _ => Ending::Failed(describe()),
        };
        if result.is_ok() && self.has_heap.get() {
            engine.store(cell::EXCEPTION, Storage::Ref, 0);
            return ending;
        }
        self.end.get_or_init(|| ending).clone()
    }

    pub(crate) fn failure<'f>(&'f self, engine: &'f mut dyn Engine) -> Failure<'f> {
        let (executable, timeout) = (&self.executable, self.timeout.get());
        Failure { engine, executable, jit: &*self.router.jit, timeout }
    }

    /// Tells on stderr what went wrong in a run. Gives the exit status, and where an interruption was.
    pub fn conclude(&self, Returned { ending, lost_output }: Returned) -> (i32, String) {
        let services = &self.router.services;
        let lost_output = lost_output.filter(|_| !self.system.is_interrupted());
        if let Some(errno) = lost_output {
            let is_late = errno == Errno::TIMED_OUT;
            let why = if is_late { "it was not read in time".into() } else { errno.to_string() };
            services
                .complain(&format!("fatal error: some of the program's output was lost: {why}\n"));
        }
        let own = |status: u8| match status {
            0 if lost_output.is_some() => FATAL,
            status => status.into(),
        };
        match ending {
            Ending::Returned(status) => (own(status as u8), String::new()),
            Ending::Exited(status) => (own(status as u8), String::new()),
            Ending::Interrupted(error) => (INTERRUPTED, error.traceback),
            Ending::TimedOut(error) | Ending::Failed(error) => {
                services.complain(&error.traceback);
                (FATAL, String::new())
            }
        }
    }

    /// Writes all that the program has left unwritten, as at the end of a run.
    pub fn finish_output(&self) -> Result<(), Errno> {
        self.router.services.finish()
    }

    pub fn gc_stats(&self, engine: &mut dyn Engine) -> GcStats {
        let counts_references = self.summary.counts_references;
        let mut count = |cell| counts_references.then(|| engine.load(cell, Storage::I64));
        let (live_objects, heap_walks) = (count(cell::LIVE_OBJECTS), count(cell::HEAP_WALKS));
        GcStats { live_objects, heap_walks, ..self.router.collections.stats(engine) }
    }

    pub fn jit_stats(&self) -> kindling_jit::Stats {
        self.router.jit.stats()
    }
}

pub(crate) fn has_exception(engine: &mut dyn Engine) -> bool {
    engine.load(cell::EXCEPTION, Storage::Ref) != 0
}

impl Host for InstanceState {
    fn serve(&self, engine: &mut dyn Engine, id: u32, args: [u64; 4]) -> Result<u64, Stop> {
        match Service::ALL.get(id as usize) {
            Some(Service::GiveText) => Ok(self.embedding.take_text(engine, args[0])),
            Some(Service::CallExtern) => Caller::new(self, engine).call_extern(args[0] as usize),
            _ => self.router.serve(engine, id, args),
        }
    }
}
