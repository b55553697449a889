//! The passes one by one, for a client that works on a single function until it has some form.

use cranelift_entity::EntityRef;
use kindling_analysis::{Effects, ProgramEffects};
use kindling_ir::{CallGraph, Function, Inst, InstData, Program};

use crate::split::{self, Answers};
use crate::{Context, Phase, inline, remove_allocations, simplify, unroll};

pub struct Tools {
    context: Context,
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
        let context = Context { phase: Phase::Program, graph, effects, constant_fields };
        Tools { context, answers: Answers::default() }
    }

    /// `calls` is sorted.
    pub fn inline(&self, function: &mut Function, program: &mut Program, calls: &[Inst]) {
        inline::inline_all(function, program, &self.context.effects, calls);
    }

    /// Folds, and removes loads and allocations.
    pub fn simplify(&self, function: &mut Function, program: &Program) {
        simplify(function, program, &self.context);
        remove_allocations(function, program, &self.context);
    }

    /// See [`split`]. Whether it changed anything.
    pub fn split(&mut self, function: &mut Function, program: &Program) -> bool {
        split::parameters(function, program, &self.context.effects, &mut self.answers)
    }

    /// See [`unroll`]. Whether it changed anything.
    pub fn unroll(
        function: &mut Function,
        room: usize,
        gains: &dyn Fn(&Function, &InstData) -> bool,
    ) -> bool {
        unroll::loops(function, room, gains)
    }
}
