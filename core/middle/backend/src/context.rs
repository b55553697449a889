//! What the passes share: the functions to transform, their effects, and the helpers made so far.

use kindling_analysis::{Effects, ProgramEffects};
use kindling_ir::{
    Builder, CallGraph, FuncId, Function, Gc, Op, Origin, Program, Routine, Signature, Type, Value,
};
use rustc_hash::FxHashMap;

use crate::Options;

/// A function that the back end writes itself, once for a program.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Helper {
    Start,
    Invoke,
    Poll,
    Sample,
    Note,
    Catch,
    Raise,
    New,
    Bump,
    /// The offset of the items, and the size of each.
    NewArray(u32, u32),
    Barrier(Routine),
    Finalize,
    Retain,
    Release,
}

impl std::fmt::Display for Helper {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Helper::Start => "start",
            Helper::Invoke => "invoke",
            Helper::Poll => "poll",
            Helper::Sample => "sample",
            Helper::Note => "note",
            Helper::Catch => "catch",
            Helper::Raise => "raise",
            Helper::New => "new",
            Helper::Bump => "bump",
            Helper::NewArray(offset, size) => return write!(f, "new array of {offset}+{size}n"),
            Helper::Barrier(routine) => return write!(f, "barrier to {}", routine.name()),
            Helper::Finalize => "finalize",
            Helper::Retain => "retain",
            Helper::Release => "release",
        })
    }
}

pub struct Backend<'p> {
    pub program: &'p mut Program,
    pub options: Options,
    pub gc: Gc,
    pub has_finalizers: bool,
    pub effects: ProgramEffects,
    /// The functions to transform: all that are reachable and not raw.
    pub functions: Vec<FuncId>,
    helpers: FxHashMap<Helper, FuncId>,
    /// The origin of code that stands nowhere in the source.
    pub origin: Origin,
}

impl<'p> Backend<'p> {
    pub fn new(program: &'p mut Program, options: Options) -> Self {
        let graph = CallGraph::new(program);
        let effects = ProgramEffects::within(program, &graph);
        let functions = graph.bottom_up().filter(|&id| !program.functions[id].hints.raw).collect();
        let origin = program.synthetic_origin("run time");
        let (gc, has_finalizers) = (program.gc(), program.has_finalizers());
        let helpers = FxHashMap::default();
        Backend { program, options, gc, has_finalizers, effects, functions, helpers, origin }
    }

    /// Lends each function in turn. Meanwhile the program holds an empty one in its place.
    pub fn each_function(&mut self, mut change: impl FnMut(&mut Self, FuncId, &mut Function)) {
        let mut lent = Function::new("", Signature::default(), self.origin);
        for id in self.functions.clone() {
            std::mem::swap(&mut lent, &mut self.program.functions[id]);
            change(self, id, &mut lent);
            std::mem::swap(&mut lent, &mut self.program.functions[id]);
        }
    }

    /// A helper, which is built when it is first needed. If it raises, later passes
    /// see to that; it gets no other treatment.
    pub fn helper(
        &mut self,
        helper: Helper,
        (params, result): (&[Type], Option<Type>),
        effects: Effects,
        build: impl FnOnce(&mut Self, &mut Builder, &[Value]),
    ) -> FuncId {
        if let Some(&id) = self.helpers.get(&helper) {
            return id;
        }
        let signature = Signature { params: params.to_vec(), result };
        let mut function = Function::new(format!("<{helper}>"), signature, self.origin);
        let params = function.params().to_vec();
        build(self, &mut Builder::new(&mut function), &params);
        let id = self.program.functions.push(function);
        if effects.raises != Default::default() {
            self.functions.push(id);
        }
        self.effects.functions.push(effects);
        self.helpers.insert(helper, id);
        id
    }

    pub fn existing_helper(&self, helper: Helper) -> Option<FuncId> {
        self.helpers.get(&helper).copied()
    }

    pub fn is_helper(&self, id: FuncId) -> bool {
        self.program.functions[id].origin == self.origin
            && self.helpers.values().any(|&it| it == id)
    }

    /// Calls the collector, with arguments of any type, and gives its `int`.
    pub fn call_routine(&self, builder: &mut Builder, routine: Routine, args: &[Value]) -> Value {
        let args: Vec<Value> = args.iter().map(|&arg| builder.encode_bits(arg)).collect();
        builder.value(Op::Call(self.program.routine(routine)), &args, Type::Int)
    }
}
