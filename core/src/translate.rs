//! The pipeline: each stage in its turn, timed.

use std::cell::RefCell;
use std::rc::Rc;

use kindling_abi::interface::Interface;
use kindling_infer::Inferred;
use kindling_ir::{Gc, Program};
use kindling_jitcodes::JitCodes;
use kindling_load::rpython::{RPythonLibrary, target};
use kindling_load::{ImportLimits, ImportOptions, Interpreter, Value};
use kindling_passes::{Observer, Phase};
use kindling_python3::{Request, Rewritten};
use kindling_shader::{Paths, ShaderObject};
use kindling_source::{Diagnostic, Report, Severity, Sources, Span};
use kindling_system::System;
use kindling_system::process::Process;

use crate::language::{self, SourceMap};
use crate::stats::Stopwatch;
use crate::{ChosenLanguage, Language, Lowered, Options, Progress, Runtime, Target, policy};

pub type Checked<T> = Result<T, Vec<Diagnostic>>;

pub struct Translation<'t> {
    target: &'t Target,
    /// The target's file, from when it is read until it is used. It may be a pipe, so it is read once.
    file: Option<Vec<u8>>,
    library: Rc<RPythonLibrary>,
    pub interpreter: Interpreter,
    pub stopwatch: Stopwatch,
    /// On the clock of [`System::now_ms`].
    pub deadline_ms: Option<f64>,
    /// The target is to be taken as a shader, though it may have an entry point too.
    pub wants_shader: bool,
    /// The target's `shader`, once the target has been taken as one.
    pub shader: Option<ShaderObject>,
    /// The names of a shader's prebuilt objects, once it is lowered.
    pub paths: Paths,
    /// The target's exports and externs, once it is imported.
    interface: Rc<Interface>,
    /// The target's language, once its source is read.
    pub language: Option<ChosenLanguage>,
    /// The main file, as the language was chosen by it.
    main_source: Vec<u8>,
    source_map: Option<SourceMap>,
}

impl<'t> Translation<'t> {
    pub fn new(
        target: &'t Target,
        options: &Options,
        system: Rc<dyn System>,
        runtime: &dyn Runtime,
    ) -> Translation<'t> {
        let stopwatch = Stopwatch::start(system.clone(), runtime.follower());
        let deadline_ms = options.start_deadline(&*system);
        let mut limits = ImportLimits {
            stack_bytes: runtime.import_stack(),
            allocated: Some(runtime.heap_gauge()),
            deadline_ms,
            ..ImportLimits::default()
        };
        if let Some(bytes) = options.max_memory {
            limits.max_memory = bytes.try_into().unwrap_or(usize::MAX);
        }
        let import = ImportOptions {
            path: import_roots(target, &*system),
            // Programs tell that they are being translated by the command's name.
            argv: [&["rpython".to_owned(), target.main.clone()], &target.target_args[..]].concat(),
            limits,
        };
        let library = Rc::new(RPythonLibrary::new(target.gc.unwrap_or_default()));
        let interpreter = Interpreter::new(system, library.clone(), import);
        let (file, wants_shader, shader, paths, interface, main_source, source_map) =
            Default::default();
        Translation {
            target,
            file,
            library,
            interpreter,
            stopwatch,
            deadline_ms,
            wants_shader,
            shader,
            paths,
            interface,
            language: runtime.settled_language(),
            main_source,
            source_map,
        }
    }

    pub fn is_late(&self) -> bool {
        self.deadline_ms.is_some_and(|deadline| self.interpreter.system.now_ms() >= deadline)
    }

    fn read(&mut self) -> Checked<Vec<u8>> {
        let file = if self.target.is_module { Some(Vec::new()) } else { self.file.take() };
        let file =
            file.map_or_else(|| self.interpreter.importer().read_main(&self.target.main), Ok);
        self.diagnose(file)
    }

    /// The target's file, if it is a built one.
    pub fn built_file(&mut self) -> Checked<Option<Vec<u8>>> {
        self.file = Some(self.read()?);
        Ok(self.file.take_if(|file| kindling_built::is_built(file)))
    }

    /// What [`Self::checked_program`] gives, from a built file.
    pub fn open(&mut self, file: &[u8]) -> Checked<Program> {
        let refuse =
            |why: kindling_built::Refusal| vec![Diagnostic::error(Span::NONE, why.to_string())];
        let (program, sources) = kindling_built::decode(file).map_err(refuse)?;
        self.stopwatch.lap("read");
        self.check_gc(program.gc())?;
        // No file is written that fails here.
        let program =
            self.split_portals(program).map_err(|_| refuse(kindling_built::Refusal::Damaged))?;
        self.interpreter.sources = sources;
        Ok(program)
    }

    /// Refuses a built file of another policy than the target asks for.
    pub fn check_gc(&self, built_with: Gc) -> Checked<()> {
        let Some(wanted) = self.target.gc.filter(|&wanted| wanted != built_with) else {
            return Ok(());
        };
        let message = format!("this file was built with `--gc {built_with}`");
        let help = format!("build it again with `--gc {wanted}`, or run it without `--gc`");
        Err(vec![Diagnostic::error(Span::NONE, message).help(help)])
    }

    /// Imports the target, and gives its entry point and its JIT policy.
    fn load(&mut self, source: Vec<u8>) -> kindling_load::Result<(Value, Option<Value>)> {
        let vm = &mut self.interpreter;
        let module = vm.importer().run_main(&self.target.main, source)?;
        if self.wants_shader || kindling_shader::is_only_a_shader(&module) {
            let shader = self.shader.insert(ShaderObject::load(vm, module)?);
            return Ok((shader.entry_point.clone(), None));
        }
        Ok((self.entry_point(&module)?, target::jit_policy(&mut self.interpreter, &module)?))
    }

    /// Also notes the module's exports and externs.
    fn entry_point(&mut self, module: &kindling_load::Module) -> kindling_load::Result {
        let entry = target::entry_point(&mut self.interpreter, module, &self.target.target_args)?;
        self.interface = target::interface(&mut self.interpreter, module)?.into();
        Ok(entry)
    }

    /// The target's source, which a built file does not have.
    pub fn source(&mut self) -> Checked<Vec<u8>> {
        let source = self.read()?;
        if kindling_built::is_built(&source) {
            let message = "this is a built file, which has no source: it can only be run";
            return Err(vec![Diagnostic::error(Span::NONE, message)]);
        }
        Ok(source)
    }

    /// Lends the program's files to the Python 3 front end.
    pub fn with_request<T>(&self, work: impl FnOnce(Request<'_>) -> T) -> T {
        let system = &*self.interpreter.system;
        let source = Some(&self.main_source[..]).filter(|_| !self.target.is_module);
        let roots = import_roots(self.target, system);
        work(language::request(&self.target.main, source, &roots, system, &self.library))
    }

    /// Chooses the language, and rewrites the program if that is Python 3.
    pub fn rewrite(&mut self, source: &[u8]) -> Option<Rewritten> {
        self.main_source = source.to_vec();
        let given = if self.wants_shader { Some(Language::RPython) } else { self.target.language };
        let given = if self.target.is_module { Some(Language::Python3) } else { given };
        if self.language.is_none() {
            self.language = Some(self.with_request(|request| ChosenLanguage::of(request, given)));
        }
        self.is_python3().then(|| {
            self.library.add_python3();
            let mut sources = self.take_sources();
            let rewritten = self.with_request(|it| kindling_python3::rewrite(it, &mut sources));
            self.interpreter.sources = sources;
            rewritten
        })
    }

    pub fn is_python3(&self) -> bool {
        self.language.as_ref().is_some_and(|chosen| chosen.language == Language::Python3)
    }

    fn infer_python3(&mut self, mut rewritten: Rewritten) -> Checked<Inferred> {
        self.stopwatch.lap(REWRITE);
        self.interpreter.warnings.others = std::mem::take(&mut rewritten.warnings);
        let loaded = language::load(&mut self.interpreter, &self.target.main, rewritten);
        self.stopwatch.lap("load");
        let (module, source_map) = loaded?;
        let entry = self.entry_point(&module);
        let entry = self.diagnose(entry)?;
        self.source_map = Some(source_map);
        let inferred =
            kindling_infer::infer(&mut self.interpreter, entry, self.target.gc.unwrap_or_default());
        self.stopwatch.lap("infer");
        inferred
    }

    pub fn infer(&mut self) -> Checked<Inferred> {
        let source = self.source()?;
        if let Some(rewritten) = self.rewrite(&source) {
            return self.infer_python3(rewritten);
        }
        let loaded = self.load(source);
        self.stopwatch.lap("load");
        let (entry, policy) = self.diagnose(loaded)?;

        let inferred =
            kindling_infer::infer(&mut self.interpreter, entry, self.target.gc.unwrap_or_default());
        self.stopwatch.lap("infer");
        let inferred = inferred.map_err(|errors| self.placed_in_shader(errors))?;
        self.interpreter.warnings.others.extend_from_slice(&inferred.warnings);
        if let Some(policy) = policy {
            let applied = policy::apply(&mut self.interpreter, &policy, &inferred);
            self.diagnose(applied)?;
        }
        Ok(inferred)
    }

    /// If the target is a shader, moves the errors that lie in the library to its methods.
    pub fn placed_in_shader(&self, mut errors: Vec<Diagnostic>) -> Vec<Diagnostic> {
        if let Some(shader) = &self.shader {
            errors.iter_mut().for_each(|error| shader.blame(error, &self.interpreter.sources));
        }
        errors
    }

    fn diagnose<T>(&mut self, result: kindling_load::Result<T>) -> Checked<T> {
        result.map_err(|exception| vec![self.interpreter.diagnostic(&exception, Span::NONE)])
    }

    pub fn lower(&mut self) -> Checked<Program> {
        let inferred = self.infer()?;
        self.lower_inferred(inferred)
    }

    pub fn lower_inferred(&mut self, inferred: Inferred) -> Checked<Program> {
        let mut addresses = self.shader.as_ref().map(|_| kindling_lower::Addresses::default());
        let program =
            kindling_lower::lower_with_names(&mut self.interpreter, inferred, addresses.as_mut());
        if let Some((shader, addresses)) = self.shader.as_ref().zip(addresses) {
            self.paths = kindling_shader::paths(&shader.module, &addresses);
        }
        self.stopwatch.lap("lower");
        let mut program = Program { interface: self.interface.clone(), ..program? };
        self.source_map.iter().for_each(|map| map.apply(&mut program, &self.interpreter.sources));
        Ok(program)
    }

    /// Runs every stage that can refuse a program.
    pub fn checked_program(&mut self) -> Checked<Program> {
        self.checked_program_after(|_, _| {})
    }

    /// The same, with a look at the types before lowering uses them up.
    pub fn checked_program_after(
        &mut self,
        look: impl FnOnce(&Inferred, &Self),
    ) -> Checked<Program> {
        let inferred = self.infer()?;
        look(&inferred, self);
        let program = self.lower_inferred(inferred)?;
        let sources = &self.interpreter.sources;
        if !self.interpreter.process.borrow().has_open_files() {
            self.stopwatch.tell(Progress::Lowered(&|| Lowered {
                file: kindling_built::encode(&kindling_built::lowered(&program, sources), None),
                texts: kindling_built::texts(&program, sources),
            }));
        }
        self.split_portals(program)
    }

    fn split_portals(&mut self, mut program: Program) -> Checked<Program> {
        kindling_codewriter::split_portals(&mut program)?;
        self.stopwatch.lap(PORTALS);
        Ok(program)
    }

    /// Adds the warnings that take the optimizer to find.
    pub fn review(&mut self, program: Program) {
        // They are about declarations, which only RPython has.
        if self.source_map.is_some() {
            return;
        }
        let warnings = kindling_passes::late_write_warnings(program, &self.interpreter.sources);
        self.interpreter.warnings.others.extend(warnings);
    }

    /// The process of import time, which a run goes on with.
    pub fn process(&self) -> Rc<RefCell<Process>> {
        self.interpreter.process.clone()
    }

    /// After this, no message can point into the source.
    pub fn take_sources(&mut self) -> Sources {
        std::mem::take(&mut self.interpreter.sources)
    }

    /// Writes to the program's stderr.
    pub fn complain(&self, text: &str) {
        self.process().borrow_mut().complain(text);
    }

    pub fn complain_of(&self, reports: &[Report]) {
        reports.iter().for_each(|report| self.complain(&format!("{}\n", report.rendered)));
    }

    /// The warnings that a run shows too.
    pub fn failed_imports(&self) -> Vec<Report> {
        self.reports(&self.interpreter.warnings.failed_imports)
    }

    pub fn warnings(&self) -> Vec<Report> {
        self.reports(
            &[&self.interpreter.warnings.failed_imports[..], &self.interpreter.warnings.others]
                .concat(),
        )
    }

    /// What to add to an error that the other language might not have given.
    fn language_note(&self, error: &Diagnostic) -> Option<String> {
        let is_cut_short = self.is_late() || self.interpreter.system.is_interrupted();
        let has_no_choice = self.wants_shader || self.target.is_module;
        let chosen = self.language.as_ref().filter(|_| error.span != Span::NONE)?;
        if is_cut_short || has_no_choice { None } else { self.with_request(|it| chosen.doubt(it)) }
    }

    pub fn reports(&self, diagnostics: &[Diagnostic]) -> Vec<Report> {
        let mut diagnostics = diagnostics.to_vec();
        if let Some(first) = diagnostics.iter_mut().find(|it| it.severity == Severity::Error) {
            first.notes.extend(self.language_note(first));
        }
        let Target { main, color, .. } = self.target;
        let report = |diagnostic| Report::new(diagnostic, &self.interpreter.sources, main, *color);
        diagnostics.iter().map(report).collect()
    }
}

/// Takes a checked program to the form that is emitted.
pub fn optimize(
    program: &mut Program,
    with_jit: bool,
    options: &kindling_backend::Options,
    observer: &mut dyn Observer,
) -> Option<JitCodes> {
    let codes = run_passes(program, with_jit, observer);
    kindling_backend::run(program, options, observer);
    codes
}

/// All of [`optimize`] but the back end.
pub fn run_passes(
    program: &mut Program,
    with_jit: bool,
    observer: &mut dyn Observer,
) -> Option<JitCodes> {
    kindling_passes::mark_raises(program);
    kindling_passes::run(program, Phase::Shared, observer);
    let codes = kindling_codewriter::link(program, with_jit && program.gc() != Gc::Refcount);
    observer.after(LINK, program);
    kindling_passes::run(program, Phase::Program, observer);
    codes
}

/// The stage that makes RPython of Python 3.
pub const REWRITE: &str = "rewrite";
/// The stage that splits each function with a merge point, and the last that can refuse a program.
pub const PORTALS: &str = "portals";
/// The step of [`optimize`] that takes the jitcodes and leaves the program without JIT ops.
pub const LINK: &str = "link";

impl Observer for Stopwatch {
    fn after(&mut self, pass: &'static str, _: &Program) {
        self.lap(pass);
    }
}

pub fn import_roots(target: &Target, system: &dyn System) -> Vec<String> {
    let separator = if cfg!(windows) { ';' } else { ':' };
    let variable = system.python_path();
    let roots = variable.iter().flat_map(|value| value.split(separator));
    target
        .path
        .iter()
        .cloned()
        .chain(roots.filter(|root| !root.is_empty()).map(str::to_owned))
        .collect()
}
