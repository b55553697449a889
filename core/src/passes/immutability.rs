//! Holds the program to what it declares immutable. A field or a list that may be written after its
//! construction becomes quasi-immutable: traces still fold it, and such a write throws them away.

use std::rc::Rc;

use super::Context;
use crate::analysis::ProgramEffects;
use crate::analysis::construction::{At, Construction, instructions};
use crate::ir::{CallGraph, Mutability, Place, Program};

pub fn run(program: &mut Program, context: &mut Context) {
    let late = late_writes(program, Rc::new(std::mem::take(&mut context.effects)));
    for &(place, _) in &late {
        *match place {
            Place::Field(field) => &mut program.fields[field].mutability,
            Place::Items(array) => &mut program.item_mutability[array],
        } = Mutability::QuasiImmutable;
    }
}

/// For each place that is declared immutable, the first store that may come after a read.
pub fn late_writes(program: &Program, effects: Rc<ProgramEffects>) -> Vec<(Place, At)> {
    let graph = &CallGraph::new(program);
    let (mut proof, mut late) = (None, indexmap::IndexMap::<_, _>::new());
    for (at, inst) in graph.bottom_up().flat_map(|id| instructions(program, id)) {
        if let Some((place, _)) = Place::written_by(inst.op)
            && program.mutability(place) == Mutability::Immutable
            && !late.contains_key(&place)
            && !proof
                .get_or_insert_with(|| Construction::new(program, graph, effects.clone()))
                .initializes(at)
        {
            late.insert(place, at);
        }
    }
    late.into_iter().collect()
}
