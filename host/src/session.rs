//! Joins the core, the process's system and Wasmtime to an observer and a cache.

use std::rc::Rc;
use std::sync::Arc;

use kindling_core::{
    Built, CheckResult, Engine, Event, Follower, Host, Lowered, Options, Outcome, Progress, Report,
    Runtime, Shader, Stop, System, Target, Variant,
};

use crate::CtrlC;
use crate::cache::{Cache, CachedRun};
use crate::system::{Access, Listener};
use crate::{Interrupter, NativeSystem, Standalone, THREAD_STACK, Wasmtime, engine, room};

/// Receives each event of the JIT's log.
pub type Log = Box<dyn Fn(Event) + Send>;

/// Follows work while it is under way. It is called on the thread that does the work.
pub trait Observer: Send + Sync {
    /// How far translation or the program has got.
    fn progress(&self, _progress: Progress) {}
    /// What the program is about to do to the world, at import time or later.
    fn access(&self, _access: Access) {}
    /// Whether to end quietly with [`exit::INTERRUPTED`](crate::exit::INTERRUPTED). A running
    /// program is sure to ask only if it has a timeout: see [`Observer::running`].
    fn is_interrupted(&self) -> bool {
        false
    }
    /// Where Ctrl-C waits for a program that catches it.
    fn ctrl_c(&self) -> Option<&CtrlC> {
        None
    }
    /// Called before the program starts, with a handle that stops it even if it never polls.
    fn running(&self, _program: Interrupter) {}
}

/// The crate's functions, with an optional cache and observer.
#[derive(Clone, Default)]
pub struct Session {
    /// Where [`Session::run`] keeps translations that were slow.
    pub cache: Option<Cache>,
    /// Who follows the work.
    pub observer: Option<Arc<dyn Observer>>,
}

impl Session {
    /// See [`run`](crate::run).
    pub fn run(&self, target: &Target, options: &Options, log: Option<Log>) -> Outcome {
        let cached = self.cache.as_ref().and_then(|cache| cache.for_run(target, options));
        self.work(cached, |system, runtime| {
            let log = log.map(|log| log as Box<dyn Fn(Event)>);
            kindling_core::run(target, options, system, runtime, log)
        })
    }

    #[doc(hidden)]
    pub fn run_standalone(&self, program: Standalone, name: &Target, options: &Options) -> Outcome {
        let Standalone { file, machine_code } = program;
        let parties = Subscribers { observer: self.observer.clone(), cached: None, machine_code };
        parties.work(|system, runtime| {
            kindling_core::run_built(Some(file), name, options, system, runtime, None)
        })
    }

    /// See [`build`](crate::build).
    pub fn build(&self, target: &Target, options: &Options) -> Built {
        self.work(None, |system, runtime| kindling_core::build(target, options, system, runtime))
    }

    /// See [`check`](crate::check).
    pub fn check(&self, target: &Target) -> Vec<Report> {
        self.work(None, |system, runtime| kindling_core::check(target, system, runtime))
    }

    /// What [`Session::check`] gives, with the program's language and its types by place.
    pub fn check_types(&self, target: &Target) -> CheckResult {
        self.work(None, |system, runtime| kindling_core::check_types(target, system, runtime))
    }

    /// See [`with_shader`](crate::with_shader).
    pub fn with_shader<T: Send>(
        &self,
        target: &Target,
        options: &Options,
        then: impl FnOnce(Shader) -> T + Send,
    ) -> Result<T, Vec<Report>> {
        self.work(None, |system, runtime| {
            kindling_core::compile_shader(target, options, system, runtime).map(then)
        })
    }

    pub(crate) fn work<T: Send>(
        &self,
        cached: Option<CachedRun>,
        work: impl FnOnce(Rc<dyn System>, &dyn Runtime) -> T + Send,
    ) -> T {
        Subscribers { observer: self.observer.clone(), cached, machine_code: Vec::new() }.work(work)
    }
}

/// The observer and the cache entry of one call, which both follow its progress and accesses.
struct Subscribers {
    observer: Option<Arc<dyn Observer>>,
    cached: Option<CachedRun>,
    /// That of the program module, if it was made ahead of time.
    machine_code: Vec<u8>,
}

impl Subscribers {
    fn work<T: Send>(self, work: impl FnOnce(Rc<dyn System>, &dyn Runtime) -> T + Send) -> T {
        let start = move || {
            let parties = Rc::new(self);
            work(Rc::new(NativeSystem::with_listener(parties.clone())), &Followed(parties))
        };
        std::thread::scope(|scope| {
            let builder = std::thread::Builder::new().name("kindling".into());
            let thread = builder.stack_size(room::stack(THREAD_STACK)).spawn_scoped(scope, start);
            let result = thread.expect("the system has room for a thread").join();
            result.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })
    }

    fn tell_observer(&self, access: Access) {
        self.observer.as_ref().inspect(|observer| observer.access(access));
    }
}

impl Listener for Subscribers {
    fn access(&self, access: Access) {
        self.tell_observer(access);
        self.cached.as_ref().inspect(|cached| cached.access(access));
    }

    fn is_interrupted(&self) -> bool {
        self.observer.as_ref().is_some_and(|observer| observer.is_interrupted())
    }

    fn ctrl_c(&self) -> Option<&CtrlC> {
        self.observer.as_ref()?.ctrl_c()
    }
}

impl Follower for Subscribers {
    fn progress(&self, progress: Progress) {
        self.cached.as_ref().inspect(|cached| cached.progress(progress));
        self.observer.as_ref().inspect(|observer| observer.progress(progress));
    }

    fn recall(&self) -> Option<Lowered> {
        self.cached.as_ref()?.recall(|access| self.tell_observer(access))
    }

    fn offer_executable(&self, file: &[u8], variant: Variant, encode: &dyn Fn() -> Vec<u8>) {
        self.cached.as_ref().inspect(|cached| cached.keep_executable(file, variant, encode));
    }

    fn recall_executable(&self, file: &[u8], variant: Variant) -> Option<Vec<u8>> {
        self.cached.as_ref()?.recall_executable(file, variant)
    }
}

/// [`Wasmtime`], with a follower.
struct Followed(Rc<Subscribers>);

impl Runtime for Followed {
    fn stack_budget(&self) -> u32 {
        Wasmtime.stack_budget()
    }

    fn import_stack(&self) -> usize {
        Wasmtime.import_stack()
    }

    fn heap_gauge(&self) -> fn() -> usize {
        Wasmtime.heap_gauge()
    }

    fn needs_poll(&self) -> bool {
        Wasmtime.needs_poll()
    }

    fn instantiate(&self, module: &[u8], host: Rc<dyn Host>) -> Result<Box<dyn Engine>, Stop> {
        let interrupter = Interrupter::default();
        self.0.observer.as_ref().inspect(|observer| observer.running(interrupter.clone()));
        engine::start(host, interrupter, |engine| match &self.0.cached {
            Some(cached) => cached.compile(engine, module),
            None => engine::load(engine, &self.0.machine_code, module),
        })
    }

    fn disassemble(&self, module: &[u8]) -> String {
        Wasmtime.disassemble(module)
    }

    fn follower(&self) -> Option<Rc<dyn Follower>> {
        Some(self.0.clone())
    }
}
