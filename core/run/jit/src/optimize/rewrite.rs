//! Pure ops: folding, what integer ranges settle, reuse, and cheaper equivalents.

use kindling_ir::{Const, Op, Prim, Storage, Type};

use super::Optimizer;
use crate::knowledge::{Range, range};
use crate::params::Pass;
use crate::trace::{Expr, Made, Operand, TraceOp};

type Rule<'c> = fn(&Optimizer<'c>, &Expr) -> Option<Operand>;

impl<'c> Optimizer<'c> {
    /// The result of a pure op that need not run, and the pass that knows it.
    pub(super) fn known(&self, expr: &Expr) -> Option<(Operand, Pass)> {
        let rules: [(Pass, Rule<'c>); 4] = [
            (Pass::Virtualize, Self::of_virtual),
            (Pass::Rewrite, Self::fold),
            (Pass::IntBounds, Self::by_ranges),
            (Pass::Pure, Self::repeated),
        ];
        let mut enabled = rules.into_iter().filter(|(pass, _)| self.passes.has(*pass));
        enabled.find_map(|(pass, rule)| Some((rule(self, expr)?, pass)))
    }

    fn of_virtual(&self, expr: &Expr) -> Option<Operand> {
        let allocation = |operand: Operand| {
            let object = self.virtuals.get(&operand.var()?)?;
            if let Made::New(layout) = object.made { Some((layout, object)) } else { None }
        };
        match (expr.kind, &expr.args[..]) {
            (TraceOp::Ir(Op::ClassOf), &[object]) => {
                Some(Const::word(allocation(object)?.0.as_u32()).into())
            }
            (TraceOp::Ir(Op::Length), &[array]) => {
                let (layout, array) = allocation(array)?;
                Some(Operand::int(array.length(self.context.program, layout).into()))
            }
            (TraceOp::Ir(Op::Prim(prim @ (Prim::RefEq | Prim::RefNe))), &[a, b]) => {
                let null = b == Operand::NULL && self.is_virtual(a);
                let settled = null || allocation(a).or(allocation(b)).is_some();
                settled.then_some(Operand::bool((a == b) == (prim == Prim::RefEq)))
            }
            _ => None,
        }
    }

    fn fold(&self, expr: &Expr) -> Option<Operand> {
        let TraceOp::Ir(op) = expr.kind else { return None };
        let first = *expr.args.first()?;
        let constant = |offset: u32, storage| {
            let address =
                first.bits().filter(|&bits| bits != 0 || offset >= kindling_abi::IMAGE)? as u32;
            self.world.load_constant(address + offset, storage).map(Operand::from)
        };
        match op {
            Op::Prim(prim) => {
                let bits: Option<smallvec::SmallVec<[u64; 2]>> =
                    expr.args.iter().map(|arg| arg.bits()).collect();
                match bits {
                    Some(bits) => Some(Const { ty: prim.result(), bits: prim.eval(&bits) }.into()),
                    None => self.identity(prim, first, expr.args.get(1).copied()),
                }
            }
            Op::Select if expr.args[1] == expr.args[2] => Some(expr.args[1]),
            Op::Select => Some(expr.args[if self.knowledge.truth(first)? { 1 } else { 2 }]),
            Op::ClassOf => match self.knowledge.info(first).class {
                Some(class) => Some(Const::word(class.as_u32()).into()),
                None => constant(0, Storage::Half),
            },
            Op::Length => constant(kindling_abi::LENGTH_OFFSET, Storage::U32),
            Op::LoadConstant(storage, offset) => constant(offset, storage),
            _ => None,
        }
    }

    fn identity(&self, prim: Prim, a: Operand, b: Option<Operand>) -> Option<Operand> {
        use Prim::*;
        let knowledge = &self.knowledge;
        let undone = |inner: Prim| {
            let def = knowledge.def(a).filter(|def| def.prim() == Some(inner))?;
            Some(knowledge.resolve(def.args[0]))
        };
        let Some(b) = b else {
            return match prim {
                Not => knowledge.truth(a).map(|truth| Operand::bool(!truth)),
                IntToWord => undone(WordToInt),
                BitsToFloat => undone(FloatToBits),
                _ => None,
            };
        };
        match (prim, b.as_int()) {
            (IntAdd | IntSub | IntOr | IntXor | IntShl | IntShr | UintShr, Some(0)) => Some(a),
            (WordAdd | WordSub | WordOr | WordXor, Some(0)) | (IntAnd, Some(-1)) => Some(a),
            (IntMul | IntDiv | IntFloorDiv | UintDiv, Some(1)) => Some(a),
            (IntMul | IntAnd | WordAnd, Some(0)) => Some(b),
            (WordAnd | WordEq, Some(1)) | (WordNe, Some(0)) if knowledge.is_boolean(a) => Some(a),
            (RefEq | RefNe | WordEq | WordNe, Some(0)) if knowledge.info(a).non_zero => {
                Some(Operand::bool(matches!(prim, RefNe | WordNe)))
            }
            (IntSub | IntXor, _) if a == b => Some(Operand::int(0)),
            _ if a == b && a.ty() != Type::Float && prim.negation().is_some() => {
                Some(Operand::bool(prim.eval(&[0, 0]) != 0))
            }
            (RefEq | RefNe, _) if knowledge.are_distinct(a, b) => {
                Some(Operand::bool(prim == RefNe))
            }
            _ => None,
        }
    }

    fn by_ranges(&self, expr: &Expr) -> Option<Operand> {
        let (prim, &[a, b]) = (expr.prim()?, &expr.args[..]) else { return None };
        if a.ty() != Type::Int {
            return None;
        }
        let (left, right) = (self.knowledge.range(a), self.knowledge.range(b));
        let within = |high: i64| Range::new(0, high).contains(left);
        match (prim, right.single()) {
            _ if prim.result() == Type::Word => range::decide(prim, left, right).map(Operand::bool),
            (Prim::IntAnd, Some(mask)) if mask & mask.wrapping_add(1) == 0 && within(mask) => {
                Some(a)
            }
            (Prim::IntMod | Prim::IntRem, _) if right.low > 0 && within(right.low - 1) => Some(a),
            _ => self.knowledge.range_of(expr).single().map(Operand::int),
        }
    }

    fn repeated(&self, expr: &Expr) -> Option<Operand> {
        let related = match (expr.prim(), &expr.args[..]) {
            (Some(prim), &[a, b]) if prim.negation().is_some() => {
                self.knowledge.relation(prim, a, b)
            }
            _ => None,
        };
        related.map(Operand::bool).or_else(|| self.knowledge.lookup(expr))
    }

    /// An op with the same result that is cheaper, or that others are more likely to repeat.
    pub(super) fn simpler(&self, expr: &Expr) -> Option<Expr> {
        use Prim::*;
        let knowledge = &self.knowledge;
        let prim = expr.prim().filter(|_| self.passes.has(Pass::Rewrite))?;
        let a = expr.args[0];
        let with = |prim: Prim, value: i64| Some(Expr::new(prim, &[a, Operand::int(value)]));
        let Some(&b) = expr.args.get(1) else {
            let def = knowledge.def(a).filter(|_| prim == Not)?;
            let (negation, swapped) = def.prim()?.negation()?;
            let [x, y] = [def.args[0], def.args[1]].map(|arg| knowledge.resolve(arg));
            return Some(Expr::new(negation, &if swapped { [y, x] } else { [x, y] }));
        };
        let natural = knowledge.range(a).is_natural() && knowledge.range(b).is_natural();
        let is_power = |value: i64| value > 0 && value & (value - 1) == 0;
        match (prim, b.as_int()) {
            (IntEq | IntNe, Some(value @ 0..=1)) => {
                let def = knowledge.def(a).filter(|def| def.prim() == Some(WordToInt))?;
                let word = [knowledge.resolve(def.args[0]), Const::word(value as u32).into()];
                Some(Expr::new(if prim == IntEq { WordEq } else { WordNe }, &word))
            }
            (WordEq, Some(0)) | (WordNe, Some(1)) if knowledge.is_boolean(a) => {
                Some(Expr::new(Not, &[a]))
            }
            (IntSub, Some(value)) => with(IntAdd, value.wrapping_neg()),
            (SubOverflows, Some(value)) => with(AddOverflows, value.checked_neg()?),
            (IntAdd, Some(value)) => {
                let (base, offset) = knowledge.offset_form(a);
                let sum = [knowledge.resolve(base), Operand::int(offset.wrapping_add(value))];
                (base != a).then(|| Expr::new(IntAdd, &sum))
            }
            (IntFloorDiv, Some(by)) if is_power(by) => with(IntShr, by.trailing_zeros().into()),
            (UintDiv, Some(by)) if is_power(by) => with(UintShr, by.trailing_zeros().into()),
            (IntMod | UintRem, Some(by)) if is_power(by) => with(IntAnd, by - 1),
            (IntFloorDiv | IntDiv, _) if natural => Some(Expr::new(UintDiv, &[a, b])),
            (IntMod | IntRem, _) if natural => Some(Expr::new(UintRem, &[a, b])),
            (FloatDiv, Some(bits)) => {
                let reciprocal = 1.0 / f64::from_bits(bits as u64);
                let exact = bits << 12 == 0 && reciprocal.is_normal();
                exact.then(|| Expr::new(FloatMul, &[a, Const::float(reciprocal).into()]))
            }
            _ => None,
        }
    }
}
