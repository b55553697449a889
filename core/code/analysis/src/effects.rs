//! What a call of each function can do.

use cranelift_entity::{EntityRef, PrimaryMap};
use fixedbitset::FixedBitSet;
use kindling_ir::{CallGraph, Callee, CalleesId, FieldId, FuncId, LayoutId, Op, Place, Program};

use crate::summarize;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Raises {
    #[default]
    Never,
    /// Only `MemoryError` or `StackOverflow`.
    OnExhaustion,
    Anything,
}

/// What a call of a function can do. Stores that fill an object which it has just allocated are not
/// among its writes.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Effects {
    pub fields_read: FixedBitSet,
    pub fields_written: FixedBitSet,
    /// The layouts of the arrays whose items it reads.
    pub items_read: FixedBitSet,
    pub items_written: FixedBitSet,
    pub raises: Raises,
    pub collects: bool,
    /// Touches a virtualizable's fields.
    pub forces: bool,
    /// Writes a quasi-immutable field.
    pub invalidates: bool,
    /// Calls the host, writes raw memory or runs finalizers, the collector's own work aside.
    pub external: bool,
    /// Reaches a merge point, and so the JIT, which allocates and compiles.
    pub enters_portal: bool,
    /// The function itself lies on a cycle of the call graph.
    pub recursive: bool,
}

impl Effects {
    pub fn reads(&self, place: Place) -> bool {
        match place {
            Place::Field(field) => self.reads_field(field),
            Place::Items(array) => self.reads_items(array),
        }
    }

    pub fn writes(&self, place: Place) -> bool {
        match place {
            Place::Field(field) => self.writes_field(field),
            Place::Items(array) => self.writes_items(array),
        }
    }

    pub fn reads_field(&self, field: FieldId) -> bool {
        self.fields_read.contains(field.index())
    }

    pub fn writes_field(&self, field: FieldId) -> bool {
        self.fields_written.contains(field.index())
    }

    pub fn reads_items(&self, array: LayoutId) -> bool {
        self.items_read.contains(array.index())
    }

    pub fn writes_items(&self, array: LayoutId) -> bool {
        self.items_written.contains(array.index())
    }
}

#[derive(Clone, Default)]
pub struct ProgramEffects {
    pub functions: PrimaryMap<FuncId, Effects>,
    pub indirect: PrimaryMap<CalleesId, Effects>,
}

impl ProgramEffects {
    /// The effects of every function, reachable or not.
    pub fn of(program: &Program) -> ProgramEffects {
        let functions = program.functions.keys().map(Callee::Direct);
        let all = functions.chain(program.callees.keys().map(Callee::Indirect));
        ProgramEffects::within(program, &CallGraph::from_roots(program, all))
    }

    /// The effects of the functions that a call graph reaches. The others are given none.
    pub fn within(program: &Program, graph: &CallGraph) -> ProgramEffects {
        let mut effects = ProgramEffects::blank(program);
        for component in graph.components() {
            effects.summarize(program, graph, component);
        }
        effects
    }

    /// To be filled by [`ProgramEffects::summarize`].
    pub fn blank(program: &Program) -> ProgramEffects {
        ProgramEffects {
            functions: program.functions.keys().map(|_| Effects::default()).collect(),
            indirect: program.callees.keys().map(|_| Effects::default()).collect(),
        }
    }

    /// Works out one component of the call graph, after all that it calls.
    pub fn summarize(&mut self, program: &Program, graph: &CallGraph, component: &[Callee]) {
        summarize::component(self, program, graph, component);
    }

    pub fn of_callee(&self, callee: Callee) -> &Effects {
        match callee {
            Callee::Direct(function) => &self.functions[function],
            Callee::Indirect(callees) => &self.indirect[callees],
        }
    }

    pub(crate) fn of_callee_mut(&mut self, callee: Callee) -> &mut Effects {
        match callee {
            Callee::Direct(function) => &mut self.functions[function],
            Callee::Indirect(callees) => &mut self.indirect[callees],
        }
    }

    /// The callee's effects, if the op is a call.
    pub fn of_op(&self, op: Op) -> Option<&Effects> {
        Callee::of_op(op).map(|callee| self.of_callee(callee))
    }

    /// What an op of any kind can raise.
    pub fn raises(&self, op: Op) -> Raises {
        match op {
            Op::New(_) | Op::NewArray(_) | Op::MergePoint(_) => Raises::OnExhaustion,
            _ => self.of_op(op).map_or(Raises::Never, |effects| effects.raises),
        }
    }

    /// Whether an op of any kind can run the collector.
    pub fn collects(&self, op: Op) -> bool {
        match op {
            Op::New(_) | Op::NewArray(_) | Op::MergePoint(_) | Op::ForceVirtualizable(_) => true,
            Op::Host(service) => service.reenters(),
            _ => self.of_op(op).is_some_and(|effects| effects.collects),
        }
    }
}
