//! The passes one by one, for a client that works on a single function until it has some form.

use cranelift_entity::EntityRef;
use kindling_analysis::{Effects, ProgramEffects};
use kindling_ir::{CallGraph, Function, Inst, InstData, Program};

use crate::split::{self, Answers};
use crate::{Phase, WholeProgram, inline, remove_allocations, simplify, unroll};

pub struct Tools {
    context: WholeProgram,
    answers: Answers,
}

impl Tools {
    /// In prebuilt objects, every field is taken as constant but those that `changes` writes.
    pub fn new(program: &Program, mut effects: ProgramEffects, changes: &Effects) -> Tools {
        for (id, function) in &program.functions {
            if function.hints.glsl().is_some() {
                effects.functions[id] = Effects::default();
            }
        }
        let fields = program.fields.keys().filter(|&field| !changes.writes_field(field));
        let constant_fields = fields.map(|field| field.index()).collect();
        let graph = CallGraph::new(program);
        let context = WholeProgram { phase: Phase::Program, graph, effects, constant_fields };
        Tools { context, answers: Answers::default() }
    }

    /// Inlines the `calls`, which are sorted.
    pub fn inline(&self, function: &mut Function, program: &mut Program, calls: &[Inst]) {
        inline::inline_all(function, program, &self.context.effects, calls);
    }

    /// Folds, and removes loads and allocations.
    pub fn simplify(&self, function: &mut Function, program: &Program) {
        simplify(function, program, &self.context);
        remove_allocations(function, program, &self.context);
    }

    /// Splits parameters into their classes and fields: see [`split`]. Says whether it has changed
    /// anything.
    pub fn split(&mut self, function: &mut Function, program: &Program) -> bool {
        split::parameters(function, program, &self.context.effects, &mut self.answers)
    }

    /// Unrolls counted loops: see [`unroll`]. Says whether it has changed anything.
    pub fn unroll(
        function: &mut Function,
        room: usize,
        gains: &dyn Fn(&Function, &InstData) -> bool,
    ) -> bool {
        unroll::loops(function, room, gains)
    }
}
