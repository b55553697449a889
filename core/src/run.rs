//! Translates a program, runs it on an engine, and says how it ended.

use std::cell::OnceCell;
use std::rc::Rc;

use kindling_abi::cell;
use kindling_coach::{Finding, Outline};
use kindling_ir::{Gc, Program, Service, Storage};
use kindling_jit::{Event, EventKind, Jit, Listener, Params, Watch};
use kindling_runtime::{Engine, Export, Host, Services, Stop};
use kindling_source::{Diagnostic, Report, Sources, Span};
use kindling_system::System;

use crate::coaching::Notes;
use crate::collections::Collections;
use crate::failure::{Failure, cause};
use crate::stats::GcStats;
use crate::translate::Translation;
use crate::{Follower, JitMode, Options, Progress, Stats, Target, exit};

const PAGE: u64 = 1 << 16;
/// One short of all, so that the end of memory is a 32-bit address too.
const MOST_PAGES: u64 = 0xffff;

/// A host's means to run WebAssembly, and the room on its stack.
pub trait Runtime {
    /// The bytes of the engine's stack that the guest may use.
    fn stack_budget(&self) -> u32;
    /// The bytes of Rust's stack that calls at import time may use.
    fn import_stack(&self) -> usize;
    /// How to ask for the bytes of heap that Rust is using.
    fn heap_gauge(&self) -> fn() -> usize;
    /// Whether a run needs regular visits from the guest even without a time limit: to flush its
    /// output, or to let the engine switch to better code.
    fn needs_poll(&self) -> bool;
    /// Compiles and instantiates the program module, whose import leads to `host`.
    fn instantiate(&self, module: &[u8], host: Rc<dyn Host>) -> Result<Box<dyn Engine>, Stop>;
    /// A module in WebAssembly's text format.
    fn disassemble(&self, module: &[u8]) -> String;
    /// Who hears how far a translation or a run has got.
    fn follower(&self) -> Option<Rc<dyn Follower>> {
        None
    }
}

#[derive(Clone, Debug, Default, serde::Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Outcome {
    /// The program's own, or one of [`exit`].
    pub exit_code: i32,
    pub stats: Stats,
    /// Why the program was refused, if it was.
    pub diagnostics: Vec<Report>,
    /// With [`Watch::findings`]: warnings, then advice with the costliest first.
    pub findings: Vec<Finding>,
    /// With [`Watch::findings`]: an estimate of the work done, which the clock has no part in.
    pub executed_ops: u64,
    /// After an interruption: where the program was, as text.
    pub interrupted_at: String,
}

/// Runs a program from its source, or from a file that [`build`](super::build) has made. The reason
/// for a refusal or a fatal error is written to the system's stderr.
pub fn run(
    target: &Target,
    options: &Options,
    system: Rc<dyn System>,
    runtime: &dyn Runtime,
    log: Option<Box<dyn Fn(Event)>>,
) -> Outcome {
    run_built(None, target, options, system, runtime, log)
}

/// The same, but a built `file` that is given stands for the target's, which is then only a name.
pub fn run_built(
    file: Option<Vec<u8>>,
    target: &Target,
    options: &Options,
    system: Rc<dyn System>,
    runtime: &dyn Runtime,
    log: Option<Box<dyn Fn(Event)>>,
) -> Outcome {
    let translation = Translation::new(target, options, system.clone(), runtime);
    let mut run = Run {
        target,
        options,
        system,
        runtime,
        translation,
        stats: Stats::default(),
        review: <_>::default(),
        interrupted_at: String::new(),
    };
    let mut diagnostics = Vec::new();
    let exit_code = match run.translate_and_execute(file, log) {
        Ok(status) => status,
        Err(errors) if run.system.is_interrupted() => {
            let reports = run.translation.reports(&errors).into_iter();
            run.interrupted_at = reports.take(1).map(|report| report.rendered).collect();
            exit::INTERRUPTED
        }
        Err(errors) => {
            run.stats.translate_ms = run.translation.stopwatch.elapsed_ms();
            diagnostics = run.translation.reports(&errors);
            diagnostics.iter().for_each(|report| run.complain(&format!("{}\n", report.rendered)));
            if run.translation.is_late() { exit::FATAL } else { exit::REFUSED }
        }
    };
    run.system.flush();
    let stats = Stats { stages: run.translation.stopwatch.stages, ..run.stats };
    let (findings, executed_ops) = run.review;
    Outcome {
        exit_code,
        stats,
        diagnostics,
        findings,
        executed_ops,
        interrupted_at: run.interrupted_at,
    }
}

struct Run<'r> {
    target: &'r Target,
    options: &'r Options,
    system: Rc<dyn System>,
    runtime: &'r dyn Runtime,
    translation: Translation<'r>,
    stats: Stats,
    review: (Vec<Finding>, u64),
    interrupted_at: String,
}

impl Run<'_> {
    fn translate_and_execute(
        &mut self,
        file: Option<Vec<u8>>,
        log: Option<Box<dyn Fn(Event)>>,
    ) -> Result<i32, Vec<Diagnostic>> {
        let (watch, mut outline) = (self.options.watch, None);
        let file = if file.is_some() { file } else { self.translation.built_file()? };
        let mut program = match file {
            Some(file) => self.translation.open(&file)?,
            None if let Some(program) = self.translation.recall() => program,
            None => {
                let program = self.translation.checked_program_after(|inferred, sources| {
                    outline = watch.findings.then(|| Outline::new(inferred, sources));
                });
                let warnings =
                    self.translation.reports(&self.translation.interpreter.failed_imports);
                warnings.iter().for_each(|report| self.complain(&format!("{}\n", report.rendered)));
                program?
            }
        };
        let poll = self.runtime.needs_poll() || self.options.timeout.is_some();
        let (gc, params) = (program.gc(), self.jit_params(&program));
        let stopwatch = &mut self.translation.stopwatch;
        let (codes, notes) = Notes::take(outline, &mut program, params.is_some(), stopwatch);
        kindling_backend::run(&mut program, &kindling_backend::Options { poll }, stopwatch);
        let codes = codes.map(Rc::new);
        let program = Rc::new(program);

        let max_pages = max_pages(&program, self.options)?;
        let module = kindling_emit::program_module(&program, max_pages);
        self.stats.wasm_bytes = module.len();
        self.translation.stopwatch.lap("emit");

        let follower = self.runtime.follower();
        let router = Rc::new(Router { follower, ..Router::new(self.services()) });
        // The JIT keeps its notes only for a listener.
        let deaf = || watch.findings.then(|| Rc::new(drop::<Event>) as Rc<dyn Fn(Event)>);
        let log = log.map(Rc::from).or_else(deaf);
        let mut engine = match self.runtime.instantiate(&module, router.clone()) {
            Ok(engine) => engine,
            Err(stop) => {
                return Err(vec![Diagnostic::error(Span::NONE, cause(&stop, self.options))]);
            }
        };
        self.translation.stopwatch.lap("engine");
        set_cells(&mut *engine, self.runtime, self.options, max_pages);

        let sources = Rc::new(std::mem::take(&mut self.translation.interpreter.sources));
        if let (Some(send), true) = (&log, watch.collections) {
            let collections = || Collections::start(self.system.clone(), send.clone());
            router.collections.get_or_init(collections);
        }
        match (codes.clone(), params, log) {
            (Some(codes), Some(params), log) => {
                let listener = log.map(|send| listener(send, watch, sources.clone()));
                let (program, system) = (program.clone(), self.system.clone());
                let jit = Jit::new(program, codes, params, system, listener);
                router.jit.get_or_init(|| jit).start(&mut *engine);
            }
            (_, _, Some(send)) => {
                send(Event {
                    ms: 0.0,
                    kind: EventKind::Start { version: kindling_jit::LOG_VERSION },
                });
            }
            _ => {}
        }
        let ending = self.execute(&router, &mut *engine);
        if gc == Gc::Refcount {
            self.stats.gc.live_objects = Some(engine.load(cell::LIVE_OBJECTS, Storage::I64));
            self.stats.gc.heap_walks = Some(engine.load(cell::HEAP_WALKS, Storage::I64));
        }
        if let Some(notes) = notes {
            let profile = router.jit.get().map(|jit| jit.profile(&mut *engine)).unwrap_or_default();
            let (codes, system) = (codes.as_deref(), &*self.system);
            self.review = notes.review(&mut *engine, &program, codes, profile, &sources, system);
        }
        let (jit, options) = (router.jit.get(), self.options);
        let failure = Failure { engine: &mut *engine, program: &program, jit, options };
        Ok(self.status(ending, failure, &sources))
    }

    /// `None` if the JIT is off.
    fn jit_params(&self, program: &Program) -> Option<Params> {
        match (&self.options.jit, program.gc()) {
            (JitMode::Auto, Gc::Generational) => Some(Params::default()),
            (JitMode::On(params), Gc::Generational) => Some(params.clone()),
            (JitMode::On(_), Gc::Refcount) => {
                self.complain("warning: the JIT is off, since `--gc refcount` runs without it\n");
                None
            }
            (JitMode::Off, _) | (JitMode::Auto, Gc::Refcount) => None,
        }
    }

    fn services(&self) -> Services {
        let name = self.target.main.clone().into_bytes();
        let argv = std::iter::once(name).chain(self.options.args.iter().cloned()).collect();
        Services::new(
            self.translation.interpreter.process.clone(),
            argv,
            self.translation.deadline_ms,
        )
    }

    fn execute(&mut self, router: &Router, engine: &mut dyn Engine) -> Result<u64, Stop> {
        self.stats.translate_ms = self.translation.stopwatch.elapsed_ms();
        self.translation.stopwatch.tell(Progress::Started { wasm_bytes: self.stats.wasm_bytes });
        let ending = if self.translation.is_late() {
            Err(Stop::Timeout)
        } else {
            engine.call(Export::Start, 0)
        };
        let written = router.services.finish();
        self.stats.run_ms = self.translation.stopwatch.elapsed_ms() - self.stats.translate_ms;
        self.stats.gc = GcStats::read(engine);
        router.collections.get().inspect(|collections| collections.report(engine));
        if let Some(jit) = router.jit.get() {
            jit.finish(engine);
            self.stats.jit = jit.stats();
        }
        let Some(errno) = written.err().filter(|_| !self.system.is_interrupted()) else {
            return ending;
        };
        let is_late = errno == kindling_system::Errno::TIMED_OUT;
        let why = if is_late { "it was not read in time".to_owned() } else { errno.to_string() };
        self.complain(&format!("fatal error: some of the program's output was lost: {why}\n"));
        match ending {
            Ok(status) if status as u8 == 0 => Ok(exit::FATAL as u64),
            Err(Stop::Exit(status)) if status as u8 == 0 => Err(Stop::Exit(exit::FATAL)),
            _ => ending,
        }
    }

    fn status(&mut self, ending: Result<u64, Stop>, failure: Failure, sources: &Sources) -> i32 {
        let exception = failure.engine.load(cell::EXCEPTION, Storage::Ref);
        match ending {
            Ok(status) if exception == 0 => i32::from(status as u8),
            Err(Stop::Exit(exit::INTERRUPTED)) if self.system.is_interrupted() => {
                self.interrupted_at = failure.describe(ending.as_ref().err(), sources);
                exit::INTERRUPTED
            }
            Err(Stop::Exit(status)) => i32::from(status as u8),
            _ => {
                self.complain(&failure.describe(ending.as_ref().err(), sources));
                exit::FATAL
            }
        }
    }

    fn complain(&self, text: &str) {
        self.translation.interpreter.process.borrow_mut().complain(text);
    }
}

pub(crate) fn max_pages(program: &Program, options: &Options) -> Result<u32, Vec<Diagnostic>> {
    let pages = options.max_memory.map_or(MOST_PAGES, |max| (max / PAGE).min(MOST_PAGES));
    let needed = u64::from(
        program.image.end() + kindling_abi::shadow::SLACK + kindling_abi::NURSERY_RESERVE,
    );
    if pages * PAGE < needed {
        let message = format!(
            "the program needs more than {}K of memory before it starts, and the limit is {}K",
            needed >> 10,
            (pages * PAGE) >> 10
        );
        return Err(vec![Diagnostic::error(Span::NONE, message)]);
    }
    Ok(pages as u32)
}

pub(crate) fn set_cells(
    engine: &mut dyn Engine,
    runtime: &dyn Runtime,
    options: &Options,
    max_pages: u32,
) {
    // The shadow stack lies in the guest's memory, so a small memory gets a small stack.
    let most = (u64::from(max_pages) * PAGE / 2) as u32;
    kindling_runtime::stack::set_budget(engine, runtime.stack_budget(), most);
    engine.store(cell::GC_STRESS, Storage::U32, options.gc_stress.into());
    engine.store(cell::MAX_PAGES, Storage::U32, max_pages.into());
    engine.store(cell::WATCH_COLLECTIONS, Storage::U32, 1);
}

fn listener(send: Rc<dyn Fn(Event)>, watch: Watch, sources: Rc<Sources>) -> Listener {
    let locate = move |span| (!sources.is_builtin(span)).then(|| sources.position(span)).flatten();
    Listener { send, watch, locate: Box::new(locate) }
}

/// Sends each request of the guest to the part that serves it.
pub(crate) struct Router {
    pub services: Services,
    jit: OnceCell<Jit>,
    collections: OnceCell<Collections>,
    follower: Option<Rc<dyn Follower>>,
}

impl Router {
    pub fn new(services: Services) -> Router {
        Router { services, jit: OnceCell::new(), collections: OnceCell::new(), follower: None }
    }

    fn tell(&self, progress: impl FnOnce() -> Progress<'static>) {
        self.follower.as_ref().inspect(|follower| follower.progress(progress()));
    }

    fn collection(&self, engine: &mut dyn Engine, has_ended: bool) -> Result<u64, Stop> {
        if !has_ended {
            self.tell(|| Progress::Gc(GcStats::read(engine)));
            // A loop that makes huge objects takes long over the few turns until its next poll.
            self.services.serve(engine, Service::Poll, [0; 4])?;
        }
        self.collections.get().inspect(|it| it.serve(engine, has_ended));
        Ok(0)
    }
}

impl Host for Router {
    fn serve(&self, engine: &mut dyn Engine, id: u32, args: [u64; 4]) -> Result<u64, Stop> {
        let unknown = || Stop::Engine(format!("there is no service {id}"));
        let service = *Service::ALL.get(id as usize).ok_or_else(unknown)?;
        match self.jit.get() {
            Some(jit) if service.is_jit() => {
                let answer = jit.serve(engine, service, args);
                self.tell(|| Progress::Jit(jit.stats()));
                answer
            }
            _ if service == Service::JitSetParams => {
                Ok(kindling_jit::check_params(engine, args[0] as u32))
            }
            _ if service == Service::Collection => self.collection(engine, args[0] != 0),
            _ => self.services.serve(engine, service, args),
        }
    }
}
