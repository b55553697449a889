//! The verifier finds each kind of damage to a piece.

use std::rc::Rc;

use kindling_ir::{Prim, Type};

use super::harness::pieces;
use crate::trace::{End, Operand, Part, Piece, Resume, TraceOp, Var, verify};

const TRACE: &str = "
    (i0, i1)
    p2 = new Box()
    set_field Box.value(p2, i1)
    w3 = int_lt(i0, i1)
    guard_true(w3) [i0, p2]
    i4 = int_add(i0, i1)
    return(i4)";

fn resume(piece: &mut Piece) -> &mut Resume {
    Rc::make_mut(piece.ops[1].resume.as_mut().unwrap())
}

#[test]
fn each_broken_invariant_is_named() {
    let (program, pieces) = pieces("all", TRACE);
    let verdict = |damage: fn(&mut Piece)| {
        let mut piece = pieces[0].clone();
        damage(&mut piece);
        verify::optimized(&program, &piece.inputs, &piece.ops, &piece.end)
    };
    assert_eq!(verdict(|_| {}), Ok(()));
    let refuses = |words: &str, damage| {
        let why = verdict(damage).unwrap_err();
        assert!(why.contains(words), "{why}");
    };
    refuses("is not defined", |piece| piece.ops.swap(0, 1));
    refuses("is not defined", |piece| _ = piece.ops.pop());
    refuses("is defined twice", |piece| piece.ops.push(piece.ops[2].clone()));
    refuses("it takes", |piece| piece.ops[2].step.kind = Prim::FloatAdd.into());
    refuses("it gives", |piece| piece.ops[2].step.result = Some(Var { id: 9, ty: Type::Ref }));
    refuses("only a recording", |piece| piece.ops[2].step.kind = TraceOp::Copy);
    refuses("a state to resume", |piece| piece.ops[1].resume = None);
    refuses("no guard implies it", |piece| piece.ops[1].implied = true);
    refuses("does not pass on", |piece| _ = resume(piece).inputs.pop());
    refuses("not in order", |piece| resume(piece).inputs.reverse());
    refuses("no object of its shape", |piece| resume(piece).shape.roots[1] = Part::Object(1));
    refuses("does not fit its layout", |piece| _ = resume(piece).shape.objects[0].parts.pop());
    refuses("it raises", |piece| piece.end = End::Raise(Operand::int(1)));
}

#[test]
#[should_panic(expected = "after recording, a trace is not valid: op 0")]
#[cfg(debug_assertions)]
fn a_recording_is_verified_before_it_is_optimized() {
    pieces("all", "(i0)\ni2 = int_add(i0, i1)\nreturn(i2)");
}
