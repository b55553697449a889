//! The interpreter's state: one part for each job.

mod budget;
mod call_stack;
mod classes;
mod diagnostics;

use std::cell::RefCell;
use std::rc::Rc;

use kindling_source::Sources;
use kindling_system::System;
use kindling_system::process::Process;

pub(crate) use self::budget::Budget;
pub use self::budget::ImportLimits;
use self::call_stack::CallStack;
pub use self::classes::BuiltinClasses;
pub use self::diagnostics::ImportWarnings;
use crate::import::{Library, ModuleFinder, ModuleTable};
use crate::objects::frame::PythonFrame;
use crate::objects::object::Numbering;
use crate::protocols::introspection::CodeObjects;
use crate::protocols::print::Console;
use crate::{Class, ObjectId, Result, Type, Value, builtins};

#[derive(Clone, Debug, Default)]
pub struct ImportOptions {
    /// Import roots, after the main file's folder.
    pub path: Vec<String>,
    /// `sys.argv`
    pub argv: Vec<String>,
    pub limits: ImportLimits,
}

pub struct Interpreter {
    pub sources: Sources,
    pub warnings: ImportWarnings,
    pub system: Rc<dyn System>,
    /// Open files, the current folder and the like. The translated program inherits them.
    pub process: Rc<RefCell<Process>>,
    pub classes: BuiltinClasses,
    pub(crate) budget: Budget,
    pub(crate) stack: CallStack,
    pub(crate) modules: ModuleTable,
    pub(crate) finder: ModuleFinder,
    pub(crate) console: Console,
    pub(crate) code_objects: CodeObjects,
    /// The containers whose `repr` is under way, so that a cycle is shown as `[...]`.
    pub(crate) in_repr: Vec<ObjectId>,
    _numbering: Numbering,
}

impl Interpreter {
    pub fn new(
        system: Rc<dyn System>,
        library: Rc<dyn Library>,
        options: ImportOptions,
    ) -> Interpreter {
        let numbering = Numbering::start();
        let classes = BuiltinClasses::new();
        let vm = Interpreter {
            sources: Sources::default(),
            warnings: ImportWarnings::default(),
            process: Rc::new(RefCell::new(Process::new(system.clone()))),
            budget: Budget::new(options.limits.clone(), system.clone(), classes.clone()),
            stack: CallStack::new(library.recursion_limit()),
            modules: ModuleTable::new(),
            finder: ModuleFinder::new(system.clone(), library),
            console: Console::new(system.clone()),
            code_objects: CodeObjects::default(),
            in_repr: Vec::new(),
            system,
            classes,
            _numbering: numbering,
        };
        builtins::install(&vm, &options);
        vm
    }

    pub fn class(&self, builtin: Type) -> Rc<Class> {
        self.classes.get(builtin).clone()
    }

    #[inline]
    pub fn class_of(&self, value: &Value) -> Rc<Class> {
        self.classes.of(value)
    }

    /// Enforces the limits on time and memory. Every loop that can run for long must call this.
    #[inline]
    pub fn tick(&mut self) -> Result<()> {
        self.budget.tick()
    }

    /// Starts one more level of recursion, which [`Budget::leave`] ends.
    #[inline]
    pub(crate) fn descend(&mut self) -> Result<()> {
        self.tick()?;
        if self.stack.is_full() || !self.budget.try_enter() {
            return Err(self.budget.too_deep());
        }
        Ok(())
    }

    /// Runs one level of anything that a program can nest without end.
    #[inline(always)]
    pub(crate) fn nested<T>(&mut self, run: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.descend()?;
        let result = run(self);
        self.budget.leave();
        result
    }

    /// The caller's frame, for a builtin such as `globals`.
    pub(crate) fn current_frame(&self) -> Result<Rc<PythonFrame>> {
        let missing = || self.classes.error(Type::RuntimeError, "this works only at import time");
        self.stack.current().cloned().ok_or_else(missing)
    }
}

impl Drop for Interpreter {
    /// Breaks the cycles through classes and modules, which hold most of the objects.
    fn drop(&mut self) {
        self.classes.clear();
        self.modules.clear();
    }
}
