//! Whole-program type inference.
//!
//! In goes the live entry point. Out comes [`Inferred`]: a typed copy of every function that it can
//! reach, in which each operation is resolved into simple [steps](typed::Action) with their checks.
//!
//! Blocks are typed from a queue. A block notes what it read (a result, an attribute, a list's
//! items, which classes have instances) and is typed afresh when that grows. **Types only grow**, so
//! the order of work does not matter, and the last visit of a block leaves the steps that count.
//! Constants are part of types: a branch that they rule out is never typed.
//!
//! Most operations on strings, lists and dicts become calls of `core/lib/kindling`, whose README
//! has the conventions. **This stage knows no layout**, only how a single value is stored.

mod attempts;
mod attributes;
mod blocks;
mod builtins;
mod calls;
mod classes;
mod constants;
mod dicts;
mod drivers;
mod errors;
mod failures;
mod families;
mod format;
mod hooks;
mod initialization;
mod intrinsics;
mod iteration;
mod join;
mod limits;
mod narrowing;
mod numbers;
mod operators;
mod origins;
mod overloading;
mod sequences;
mod signatures;
mod specialize;
mod steps;
#[cfg(test)]
mod tests;
mod text;
pub mod typed;
pub mod types;
mod warnings;

use std::collections::VecDeque;
use std::rc::Rc;

use blocks::{Here, Progress};
pub use constants::dict_entries;
use cranelift_entity::{PrimaryMap, SecondaryMap};
use errors::Place;
use kindling_flow::Graph;
use kindling_load::{Class, Function, Instance, Interpreter, ObjectId, Value};
use kindling_source::{Diagnostic, Span};
use kindling_syntax::Name;
use rustc_hash::{FxHashMap, FxHashSet};
pub use specialize::is_marked;
pub use text::Namer;
pub use typed::Inferred;
use typed::{Body, BodyId, Operand, Site};
use types::{ClassId, Integer, Kind, Type, Types};

/// Why an operation gives no value.
#[derive(Clone)]
enum Stop {
    /// It never finishes, as far as is known yet.
    Never,
    /// It is wrong for the types so far. That counts only if it still is at the end.
    Error(Box<Diagnostic>),
    /// The same for an attribute that nothing assigns, which may be a symptom of another error.
    Missing(ClassId, Name),
}

impl From<Diagnostic> for Stop {
    fn from(diagnostic: Diagnostic) -> Stop {
        Stop::Error(Box::new(diagnostic))
    }
}

type Outcome<T = Operand> = Result<T, Stop>;

struct Inference<'a> {
    interpreter: &'a mut Interpreter,
    findings: &'a mut attempts::Findings,
    types: Types,
    bodies: PrimaryMap<BodyId, Body>,
    progress: SecondaryMap<BodyId, Progress>,
    queue: VecDeque<BodyId>,
    roots: Vec<BodyId>,
    /// The block being typed.
    here: Here,
    /// How many other blocks wait for this one in the middle of their typing.
    paused: u32,
    /// At first, operations on lists and dicts are only typed. Their functions are instantiated
    /// once the representations have settled.
    settled: bool,

    functions: FxHashMap<ObjectId, specialize::FunctionInfo>,
    copies: FxHashMap<(ObjectId, Vec<specialize::Key>), BodyId>,
    graphs: FxHashMap<ObjectId, Rc<Graph>>,
    assignments: FxHashMap<ObjectId, origins::Assignments>,
    memos: FxHashMap<(ObjectId, Vec<kindling_load::Identity>), Value>,
    library: FxHashMap<(&'static str, &'static str), Value>,
    /// The list or dict that an expression makes.
    containers: FxHashMap<(Option<BodyId>, Option<kindling_flow::Var>, u32), Kind>,
    groups: attributes::Groups,
    families: families::Families,
    hooks: hooks::Hooks,
    shapes: FxHashMap<join::Shape, Kind>,

    contents: Vec<constants::Contents>,
    /// The prebuilt instances of built-in exceptions, by their arguments.
    exceptions: FxHashMap<(kindling_load::Type, kindling_load::Identity), Value>,
    integer_classes: FxHashMap<Integer, Rc<Class>>,
    uses_unicode: bool,

    /// The size of all bodies.
    operations: usize,
    /// The limit that has ended inference.
    exceeded: Option<Diagnostic>,
    errors: Vec<Diagnostic>,
    /// The instructions whose error has been reported, by their index in the block.
    excused: FxHashSet<(Site, usize)>,
}

/// Types all that the entry point and the collector can reach.
pub fn infer(interpreter: &mut Interpreter, entry: Value) -> Result<Inferred, Vec<Diagnostic>> {
    let mut findings = attempts::Findings::default();
    loop {
        if let Some(outcome) = attempt(interpreter, &mut findings, &entry) {
            return outcome;
        }
    }
}

/// Gives nothing if it has added to the findings.
fn attempt(
    interpreter: &mut Interpreter,
    findings: &mut attempts::Findings,
    entry: &Value,
) -> Option<Result<Inferred, Vec<Diagnostic>>> {
    let mut inference = Inference {
        interpreter,
        findings,
        types: Types::default(),
        bodies: PrimaryMap::new(),
        progress: SecondaryMap::new(),
        queue: VecDeque::new(),
        roots: Vec::new(),
        here: Here::default(),
        paused: 0,
        settled: false,
        functions: FxHashMap::default(),
        copies: FxHashMap::default(),
        graphs: FxHashMap::default(),
        assignments: FxHashMap::default(),
        memos: FxHashMap::default(),
        library: FxHashMap::default(),
        containers: FxHashMap::default(),
        groups: FxHashMap::default(),
        families: Default::default(),
        hooks: Default::default(),
        shapes: FxHashMap::default(),
        contents: Vec::new(),
        exceptions: FxHashMap::default(),
        integer_classes: FxHashMap::default(),
        uses_unicode: false,
        operations: 0,
        exceeded: None,
        errors: Vec::new(),
        excused: FxHashSet::default(),
    };
    match inference.run_to_end(entry).map_err(|stop| inference.give_up(stop)) {
        Ok(None) => None,
        Ok(Some(inferred)) if inference.errors.is_empty() => Some(Ok(inferred)),
        _ => {
            inference.errors.sort_by_key(|error| error.span);
            Some(Err(inference.errors))
        }
    }
}

impl Inference<'_> {
    fn run_to_end(&mut self, entry: &Value) -> Outcome<Option<Inferred>> {
        let memory_error = self.prebuilt_exception(kindling_load::Type::MemoryError)?;
        let memory_error = self.known_value(memory_error.ty).unwrap_or_default();
        let stack_overflow = match self.library("rpython.rlib.rstackovf", "StackOverflow")? {
            Value::Class(class) => Value::Instance(Instance::new(class, None)),
            _ => return Err(self.error("`StackOverflow` is not a class").into()),
        };
        self.constant(&stack_overflow)?;

        let entry = self.constant(entry)?.ty;
        let main = self.library_root("kindling.startup", "main", &[entry], Type::INT)?;
        let mut routines = Vec::new();
        let gc = self.interpreter.gc();
        for &routine in gc.routines() {
            let params = vec![Type::INT; routine.arity()];
            let body = self.library_root(gc.package(), routine.name(), &params, Type::INT);
            routines.push((routine, body?));
        }
        let mut widen = [Some(self.widening(Kind::Char)?), None];
        self.solve();
        if self.uses_unicode {
            widen[1] = Some(self.widening(Kind::UniChar)?);
            self.solve();
        }
        if self.withdraw_assumptions() {
            return Ok(None);
        }
        if self.errors.is_empty() {
            self.finish_families()?;
        }
        if let Some(exceeded) = self.exceeded.take() {
            self.errors = vec![exceeded];
            return Err(Stop::Never);
        }
        self.check_fixed_lists();
        let warnings = self.warnings();
        let (types, bodies) = (std::mem::take(&mut self.types), std::mem::take(&mut self.bodies));
        let roots = std::mem::take(&mut self.roots);
        let unassigned = initialization::unassigned(&types, &bodies, &roots);
        Ok(Some(Inferred {
            unassigned,
            types,
            bodies,
            roots,
            main,
            routines,
            widen,
            memory_error,
            stack_overflow,
            warnings,
        }))
    }

    fn widening(&mut self, character: Kind) -> Outcome<BodyId> {
        let (param, result) = (Type::of(character), Type::of(character.widened()));
        self.library_root("kindling.strings", "widen", &[param], result)
    }

    fn library_root(
        &mut self,
        module: &'static str,
        name: &'static str,
        params: &[Type],
        result: Type,
    ) -> Outcome<BodyId> {
        let Value::Function(function) = self.library(module, name)? else {
            return Err(self.error(format!("`{module}.{name}` is not a function")).into());
        };
        let body = self.root_body(&function, params)?;
        self.write(self.bodies[body].result, result, Place::Result(body));
        Ok(body)
    }

    /// A function that something other than the program calls.
    fn root_body(&mut self, function: &Rc<Function>, params: &[Type]) -> Outcome<BodyId> {
        let args: Vec<_> = params.iter().map(|&ty| Operand::from(ty)).collect();
        let (body, _) = self.enter(function, &args[..].into(), None)?;
        self.roots.push(body);
        Ok(body)
    }

    /// Works until no type grows and every error has been found.
    fn solve(&mut self) {
        loop {
            self.type_contents();
            while let Some(body) = self.queue.pop_front() {
                self.type_body(body);
            }
            if self.update_families() {
                continue;
            }
            self.settled = true;
            if self.exceeded.is_some() || !self.wake_outdated() && !self.report_failures() {
                return;
            }
        }
    }

    /// A function or a table of `core/lib`, whose module is imported on first use.
    fn library(&mut self, module: &'static str, name: &'static str) -> Outcome<Value> {
        if let Some(found) = self.library.get(&(module, name)) {
            return Ok(found.clone());
        }
        let found = self.run(|interpreter| interpreter.import_name(module, name))?;
        self.library.insert((module, name), found.clone());
        Ok(found)
    }

    /// Runs Python code, whose exception is an error here.
    fn run<T>(
        &mut self,
        code: impl FnOnce(&mut Interpreter) -> kindling_load::Result<T>,
    ) -> Outcome<T> {
        let span: Span = self.here.span;
        code(self.interpreter).map_err(|raised| self.interpreter.diagnostic(&raised, span).into())
    }
}
