//! The interpreter's state, and the limits that it keeps to.

use std::cell::RefCell;
use std::rc::Rc;

use kindling_abi::Gc;
use kindling_source::{Diagnostic, Sources, Span};
use kindling_system::System;
use kindling_system::process::Process;
use rustc_hash::FxHashMap;

use crate::frame::Frame;
use crate::object::Numbering;
use crate::{Class, Code, Dict, Exception, Module, ObjectId, Result, Type, Value, builtins};

#[derive(Clone, Debug)]
pub struct Config {
    /// Import roots, after the target's folder.
    pub path: Vec<String>,
    /// `sys.argv`.
    pub argv: Vec<String>,
    /// The most Python calls in progress, whatever `sys.setrecursionlimit` asks for.
    pub max_depth: usize,
    /// The native stack that Python calls may use. Leave some hundreds of KB beyond it.
    pub stack_bytes: usize,
    /// On `System::now_ms`.
    pub deadline_ms: Option<f64>,
    /// In bytes: limits each allocation, and with `allocated` their sum.
    pub max_memory: usize,
    /// The bytes in use, if the host counts them.
    pub allocated: Option<fn() -> usize>,
    /// The policy that the program is translated for, which the library can ask.
    pub gc: Gc,
}

impl Default for Config {
    fn default() -> Config {
        Config {
            path: Vec::new(),
            argv: Vec::new(),
            max_depth: 100_000,
            stack_bytes: 700 << 10,
            deadline_ms: None,
            max_memory: 1 << 30,
            allocated: None,
            gc: Gc::default(),
        }
    }
}

/// How many calls and turns of loops pass between two looks at the clock.
const TICKS_PER_POLL: u32 = 16;

pub struct Interpreter {
    pub sources: Sources,
    /// From parsing the user's files.
    pub warnings: Vec<Diagnostic>,
    /// Warnings of imports from `rpython` that failed, which even a run shows.
    pub failed_imports: Vec<Diagnostic>,
    pub system: Rc<dyn System>,
    /// The run goes on with it.
    pub process: Rc<RefCell<Process>>,
    pub(crate) config: Config,
    classes: Vec<Rc<Class>>,
    pub(crate) builtins: Rc<Module>,
    pub(crate) sys: Rc<Module>,
    /// `sys.modules`.
    pub(crate) modules: Rc<Dict>,
    /// The built-in modules that a file on the path may replace there.
    pub(crate) library_modules: Rc<Dict>,
    /// The `func_code` of each definition that has been asked for it.
    pub(crate) code_objects: FxHashMap<Span, Rc<Code>>,
    /// Innermost last.
    pub(crate) frames: Vec<Rc<Frame>>,
    /// `sys.exc_info()`.
    pub(crate) handling: Option<Exception>,
    /// The containers whose `repr` is under way.
    pub(crate) printing: Vec<ObjectId>,
    /// Whether the next `print` to the standard output starts with a space.
    pub(crate) soft_space: bool,
    pub(crate) recursion_limit: usize,
    depth: usize,
    stack_base: usize,
    ticks: u32,
    _numbering: Numbering,
}

impl Interpreter {
    pub fn new(system: Rc<dyn System>, config: Config) -> Interpreter {
        let numbering = Numbering::start();
        let mut classes: Vec<Rc<Class>> = Vec::with_capacity(Type::ALL.len());
        for &builtin in Type::ALL {
            let base = builtin.base().map(|base| &classes[base as usize]);
            classes.push(Class::new_builtin(builtin, base));
        }
        let vm = Interpreter {
            sources: Sources::default(),
            warnings: Vec::new(),
            failed_imports: Vec::new(),
            process: Rc::new(RefCell::new(Process::new(system.clone()))),
            system,
            config,
            classes,
            builtins: Module::new("__builtin__"),
            sys: Module::new("sys"),
            modules: Dict::new(),
            library_modules: Dict::new(),
            code_objects: FxHashMap::default(),
            frames: Vec::new(),
            handling: None,
            printing: Vec::new(),
            soft_space: false,
            // What RPython's own translator sets.
            recursion_limit: 2000,
            depth: 0,
            stack_base: 0,
            ticks: 0,
            _numbering: numbering,
        };
        builtins::install(&vm);
        vm
    }

    pub fn gc(&self) -> Gc {
        self.config.gc
    }

    pub fn class(&self, builtin: Type) -> Rc<Class> {
        self.classes[builtin as usize].clone()
    }

    pub fn class_of(&self, value: &Value) -> Rc<Class> {
        match value {
            Value::Instance(instance) => instance.class(),
            Value::Class(class) => {
                class.metaclass.clone().unwrap_or_else(|| self.class(Type::Type))
            }
            _ => self.class(value.builtin_type()),
        }
    }

    pub fn type_name(&self, value: &Value) -> &'static str {
        self.class_of(value).name().as_str()
    }

    /// Runs one level of anything that a program can nest without end.
    pub(crate) fn nested<T>(&mut self, run: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let marker = 0u8;
        let stack = std::ptr::from_ref(&marker).addr();
        if self.depth == 0 {
            self.stack_base = stack;
        }
        if self.frames.len() >= self.recursion_limit
            || self.depth >= self.config.max_depth
            || self.stack_base.abs_diff(stack) > self.config.stack_bytes
        {
            raise!(self, RuntimeError, "maximum recursion depth exceeded");
        }
        self.tick()?;
        self.depth += 1;
        let result = run(self);
        self.depth -= 1;
        result
    }

    /// Called by everything that can go on for long.
    #[inline]
    pub fn tick(&mut self) -> Result<()> {
        self.ticks += 1;
        if self.ticks < TICKS_PER_POLL { Ok(()) } else { self.poll() }
    }

    pub(crate) fn poll(&mut self) -> Result<()> {
        self.ticks = 0;
        let is_late = |deadline| self.system.now_ms() >= deadline;
        if self.config.deadline_ms.is_some_and(is_late) || self.system.is_interrupted() {
            return Err(self.timeout());
        }
        self.reserve::<u8>(0)
    }

    /// Fails unless an allocation of `count` items keeps within the memory limit.
    pub(crate) fn reserve<T>(&self, count: u64) -> Result<()> {
        let in_use = self.config.allocated.map_or(0, |allocated| allocated()) as u64;
        let needed = count.saturating_mul(size_of::<T>() as u64).saturating_add(in_use);
        let limit = self.config.max_memory.min(isize::MAX as usize);
        if needed > limit as u64 {
            raise!(
                self,
                MemoryError,
                "import time and translation need more than the limit of {} MB",
                limit >> 20
            );
        }
        Ok(())
    }
}

impl Drop for Interpreter {
    /// Breaks the cycles through modules and classes, which hold most of the objects.
    fn drop(&mut self) {
        let mut classes = self.classes.clone();
        while let Some(class) = classes.pop() {
            classes.extend(class.subclasses.take().iter().filter_map(|class| class.upgrade()));
            class.dict.clear();
        }
        for module in self.modules.values().into_iter().chain(self.library_modules.values()) {
            if let Value::Module(module) = module {
                module.dict.clear();
            }
        }
    }
}
