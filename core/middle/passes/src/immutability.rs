//! Holds the program to what it declares immutable. A field or a list that may be written after its
//! construction becomes quasi-immutable: traces still fold it, and such a write throws them away.

use std::rc::Rc;

use kindling_analysis::ProgramEffects;
use kindling_analysis::construction::{At, Construction, instructions};
use kindling_ir::{CallGraph, Mutability, Place, Program};
use kindling_source::{Diagnostic, Sources};

use crate::{PASSES, Phase, WholeProgram};

pub const NAME: &str = "immutability";

pub fn run(program: &mut Program, context: &mut WholeProgram) {
    let late = late_writes(program, Rc::new(std::mem::take(&mut context.effects)));
    for &(place, _) in &late {
        *match place {
            Place::Field(field) => &mut program.fields[field].mutability,
            Place::Items(array) => &mut program.item_mutability[array],
        } = Mutability::QuasiImmutable;
    }
}

/// Says which of the user's declarations [`run`] would weaken. It takes the passes before that.
pub fn late_write_warnings(mut program: Program, sources: &Sources) -> Vec<Diagnostic> {
    let writes_immutable = |id| {
        instructions(&program, id).any(|(_, inst)| {
            let place = Place::written_by(inst.op).filter(|_| program.is_users(inst.origin));
            place.is_some_and(|(place, _)| program.mutability(place) == Mutability::Immutable)
        })
    };
    if !program.functions.keys().any(writes_immutable) {
        return Vec::new();
    }
    let mut context = WholeProgram::new(&program, Phase::Shared);
    let earlier = PASSES.iter().take_while(|pass| pass.1 != NAME);
    earlier.for_each(|pass| pass.2.run(&mut program, &mut context));
    let warning = |(place, at): (Place, At)| {
        let function = &program.functions[at.function];
        let origin = function.insts[function.blocks[at.block].insts[at.index]].origin;
        let span = program.inlining_chain(origin).find(|it| !sources.is_builtin(it.span))?.span;
        let (subject, cure) = match place {
            Place::Field(field) => {
                let field = &program.fields[field];
                let name = format!("`{}.{}`", program.layouts[field.owner].name, field.name);
                (name, format!("if that is meant, declare it as `'{}?'`", field.name))
            }
            Place::Items(_) => ("this list".into(), "fill the list before it is stored".into()),
        };
        let message = format!("{subject} is declared immutable, and this may change it later");
        let note = "each such write throws away the compiled code that has read it";
        Some(Diagnostic::warning(span, message).note(note).help(cure))
    };
    late_writes(&program, Rc::new(context.effects)).into_iter().filter_map(warning).collect()
}

/// For each place that is declared immutable, the first store that may come after a read.
fn late_writes(program: &Program, effects: Rc<ProgramEffects>) -> Vec<(Place, At)> {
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
