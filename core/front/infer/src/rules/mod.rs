//! The typing rules of RPython: for each operation and the types of its operands, the steps that it
//! takes and the type that it gives.
//!
//! The rules call each other as the operations do, so they are all methods of [`Typer`]. They keep
//! nothing themselves: what they learn goes into the parts that it holds. `blocks` is where they
//! start, and `control`, `dispatch` and `sharing` are what the others are built from.

mod attributes;
mod blocks;
mod builtins;
mod calls;
mod classes;
mod constants;
mod control;
mod copies;
mod dicts;
mod dispatch;
mod drivers;
mod exceptions;
mod format;
mod hooks;
mod intrinsics;
mod iteration;
mod library;
mod lists;
mod narrowing;
mod numbers;
mod operators;
mod overloading;
mod sequences;
mod sharing;
mod signatures;

use std::rc::Rc;

use kindling_load::{Function, Interpreter, Value};
use kindling_source::{Diagnostic, Span};

use crate::block::steps::StepWriter;
use crate::block::{BodyCaches, CurrentBlock};
use crate::classes::definitions::Definitions;
use crate::errors::conflicts::JoinPoint;
use crate::errors::explainer::Explainer;
use crate::errors::warnings::Warning;
use crate::errors::{ErrorLog, RuleResult, Stuck};
use crate::program::copies::Specializer;
use crate::program::dispatches::SharedDispatches;
use crate::program::hooks::AttributeHooks;
use crate::program::library::{Library, LibraryCache};
use crate::program::prebuilt::PrebuiltObjects;
use crate::solver::assumptions::Assumptions;
use crate::solver::budget::Budget;
use crate::solver::notes::ProgramNotes;
use crate::solver::worklist::Worklist;
use crate::typed::{Bodies, BodyId};
use crate::types::{CellId, Joined, Lattice, Type, TypeConflict, Types};

pub(crate) struct Typer<'a> {
    /// Runs the Python code that inference needs: imports, memo functions, attributes of constants.
    pub interpreter: &'a mut Interpreter,
    pub types: Types,
    pub bodies: Bodies,
    pub notes: ProgramNotes,
    pub worklist: Worklist,
    pub hooks: AttributeHooks,
    pub errors: ErrorLog,
    pub budget: Budget,
    /// At first, operations on lists and dicts are only typed. Their functions are instantiated
    /// once the representations have settled.
    pub settled: bool,
    definitions: Definitions,
    specializer: Specializer,
    dispatches: SharedDispatches,
    prebuilt: PrebuiltObjects,
    library: LibraryCache,
    caches: BodyCaches,
    here: CurrentBlock,
}

impl<'a> Typer<'a> {
    pub fn new(interpreter: &'a mut Interpreter, assumptions: &Assumptions) -> Typer<'a> {
        Typer {
            interpreter,
            types: Types::new(assumptions.largest_exact_set),
            bodies: Bodies::default(),
            notes: ProgramNotes::default(),
            worklist: Worklist::default(),
            hooks: AttributeHooks::new(assumptions),
            errors: ErrorLog::default(),
            budget: Budget::default(),
            settled: false,
            definitions: Definitions::default(),
            specializer: Specializer::new(assumptions),
            dispatches: SharedDispatches::default(),
            prebuilt: PrebuiltObjects::default(),
            library: LibraryCache::default(),
            caches: BodyCaches::default(),
            here: CurrentBlock::new(None, Span::NONE),
        }
    }

    fn steps(&mut self) -> StepWriter<'_> {
        StepWriter { here: &mut self.here, types: &mut self.types }
    }

    fn lattice(&mut self) -> Lattice<'_> {
        Lattice { types: &mut self.types, worklist: &mut self.worklist }
    }

    fn join(&mut self, old: Type, new: Type) -> Joined {
        self.lattice().join(old, new)
    }

    /// The cell's type. The current block is typed again when that grows.
    fn read(&mut self, cell: CellId) -> Type {
        self.types.read(cell, self.here.at)
    }

    /// Widens a cell, or reports that it can't hold the type.
    pub fn write(&mut self, cell: CellId, ty: Type, place: JoinPoint) {
        let ty =
            if self.interpreter.sources.is_builtin(ty.origin) { ty.at(self.here.span) } else { ty };
        if let Err(conflict) = self.lattice().grow(cell, ty) {
            self.report_conflict(&conflict, place);
        }
    }

    /// Makes two cells one, or reports that their types conflict.
    fn merge(&mut self, a: CellId, b: CellId, place: JoinPoint) {
        if let Err(conflict) = self.lattice().unite(a, b) {
            self.report_conflict(&conflict, place);
        }
    }

    pub fn explain(&self) -> Explainer<'_> {
        let Typer { types, bodies, hooks, .. } = self;
        Explainer { types, bodies, hooks, sources: &self.interpreter.sources, span: self.here.span }
    }

    pub fn error(&self, message: impl Into<String>) -> Diagnostic {
        self.explain().error(message)
    }

    fn report_conflict(&mut self, conflict: &TypeConflict, place: JoinPoint) {
        self.report_in(self.here.body(), self.explain().conflict(conflict, place));
    }

    pub fn report_in(&mut self, body: Option<BodyId>, error: Diagnostic) {
        let error = self.explain().at_users_call(body, error);
        self.errors.add(error);
    }

    /// Reports an error that no later type can mend.
    pub fn give_up(&mut self, stuck: Stuck) -> Type {
        if let Some(error) = self.explain().diagnostic(stuck, self.here.span) {
            self.report_in(self.here.body(), error);
        }
        Type::UNKNOWN
    }

    fn warn(&mut self, warning: Warning) {
        if !self.interpreter.sources.is_builtin(self.here.span) {
            self.here.notes.warnings.push((self.here.span, warning));
        }
    }

    /// Runs Python code, whose exception is an error of the current operation.
    pub fn run<T>(
        &mut self,
        code: impl FnOnce(&mut Interpreter) -> kindling_load::Result<T>,
    ) -> RuleResult<T> {
        let result = code(self.interpreter);
        self.diagnosed(result)
    }

    fn diagnosed<T>(&mut self, result: kindling_load::Result<T>) -> RuleResult<T> {
        result.map_err(|raised| self.interpreter.diagnostic(&raised, self.here.span).into())
    }

    pub fn library(&mut self, item: Library) -> RuleResult<Value> {
        let found = self.library.get(item, self.interpreter);
        self.diagnosed(found)
    }

    pub fn library_function(&self, value: &Value) -> RuleResult<Rc<Function>> {
        let refuse = || self.error(format!("the library's {value:?} is not a function")).into();
        value.as_function().cloned().ok_or_else(refuse)
    }
}
