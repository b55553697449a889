//! What holds at the entry of a piece, in a form that outlives the optimizer.

use std::rc::Rc;

use kindling_analysis::range::Range;
use kindling_ir::{FieldId, LayoutId, Op, Prim};
use rustc_hash::FxHashMap;

use super::{Operand, Operands, PieceId, Shape, TraceOp, Var};

/// An op applied to operands.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Expr {
    pub kind: TraceOp,
    pub args: Operands,
}

impl Expr {
    /// Puts the operands of a commutative primitive in one order, a constant last.
    pub fn new(kind: impl Into<TraceOp>, args: &[Operand]) -> Expr {
        let (kind, mut args) = (kind.into(), Operands::from_slice(args));
        if matches!(kind, TraceOp::Ir(Op::Prim(prim)) if prim.is_commutative()) {
            let rank = |arg: Operand| arg.var().map_or(u32::MAX, |var| var.id);
            if rank(args[0]) > rank(args[1]) {
                args.swap(0, 1);
            }
        }
        Expr { kind, args }
    }

    pub fn prim(&self) -> Option<Prim> {
        if let TraceOp::Ir(Op::Prim(prim)) = self.kind { Some(prim) } else { None }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ValueInfo {
    pub range: Range,
    /// Only a `ref` or a `word` has this: an `int` has its range.
    pub non_zero: bool,
    pub class: Option<LayoutId>,
    /// The value is the array in this field of a virtualizable, which is reached in no other way.
    pub private: Option<FieldId>,
}

#[derive(Clone, Debug, Default)]
pub struct Facts {
    /// Ops with their results. Each is about constants, inputs and the results before it.
    pub results: Vec<(Expr, Operand)>,
    pub infos: Vec<(Var, ValueInfo)>,
}

/// What the body of a loop assumes.
#[derive(Clone)]
pub struct Label {
    /// The roots of the shape are the reds.
    pub shape: Shape,
    /// Their `infos` are copied from below, once those are settled.
    pub facts: Facts,
    pub infos: FxHashMap<Var, ValueInfo>,
    /// The variables that the body needs.
    pub inputs: Vec<Var>,
    /// The first id that none of its variables has.
    pub next_var: u32,
}

/// A compiled loop, as a target of jumps.
#[derive(Clone)]
pub struct Loop {
    pub preamble: PieceId,
    pub body: Option<(PieceId, Rc<Label>)>,
}
