//! Turns the body of a generator into its `next`: a state machine over the attributes of a frame.
//!
//! The state is 0 at the start, `n` at the `n`th `yield`, and -1 while the body runs, which it
//! stays if that returns or raises.

use kindling_load::Value;
use kindling_syntax::Name;
use kindling_syntax::ast::CompareOp;

use crate::graph::*;

pub fn state_name() -> Name {
    kindling_syntax::name!("resume at")
}

/// The attribute that saves a variable across a `yield`. Each `yield` has its own, since a
/// variable's type may differ between them.
pub fn saved_name(variable: Option<Name>, state: usize, index: usize) -> Name {
    Name::new(&format!("{} #{state}.{index}", variable.map_or("value", Name::as_str)))
}

/// Splits the body at each `yield`. `graph` must be closed, so that the jump after a `yield` passes
/// all that has to be saved. Afterwards it must be closed again.
pub fn split(graph: &mut Graph, yields: &[Block], finished: Value) {
    let (frame, span) = (Operand::Var(graph.params()[0]), graph.span);
    let int = |number: i64| Operand::Const(Value::Int(number));
    let start = std::mem::replace(&mut graph.blocks[Graph::ENTRY].exit, Exit::AssertionFailed);
    let state = graph.add_inst(Graph::ENTRY, Op::GetSaved(state_name()), [frame.clone()], span);
    graph.add_inst(Graph::ENTRY, Op::SetAttr(state_name()), [frame.clone(), int(-1)], span);

    let mut resumptions = vec![graph.add_block(span)];
    graph.blocks[resumptions[0]].exit = start;
    for &block in yields {
        let number = resumptions.len();
        let data = &mut graph.blocks[block];
        let marker = data.insts.pop().expect("a `yield` leaves a mark");
        let (own_frame, span) = (&marker.args[0], marker.span);
        let Exit::Jump(mut edge) =
            std::mem::replace(&mut data.exit, Exit::Return(marker.args[1].clone()))
        else {
            unreachable!("a jump follows a `yield`")
        };
        data.span = span;
        let resumption = graph.add_block(span);
        for (index, arg) in edge.args.iter_mut().enumerate() {
            if arg.as_var() == own_frame.as_var() {
                *arg = frame.clone();
            } else if let Operand::Var(var) = arg {
                let saved = graph.vars[*var];
                let name = saved_name(saved.name, number, index);
                graph.add_inst(
                    block,
                    Op::SetAttr(name),
                    [own_frame.clone(), Operand::Var(*var)],
                    span,
                );
                *var = graph.add_inst(resumption, Op::GetSaved(name), [frame.clone()], span);
                graph.vars[*var] = saved;
            }
        }
        graph.add_inst(
            block,
            Op::SetAttr(state_name()),
            [own_frame.clone(), int(number as i64)],
            span,
        );
        graph.blocks[resumption].exit = Exit::Jump(edge);
        resumptions.push(resumption);
    }

    let mut block = Graph::ENTRY;
    for (number, resumption) in resumptions.into_iter().enumerate() {
        let test = graph.add_inst(
            block,
            Op::Compare(CompareOp::Eq),
            [Operand::Var(state), int(number as i64)],
            span,
        );
        let next = graph.add_block(span);
        graph.blocks[block].exit = Exit::Branch { test, yes: resumption.into(), no: next.into() };
        block = next;
    }
    graph.blocks[block].exit = Exit::Raise(Operand::Const(finished));
}
