//! Steps that narrow and compare numbers.

use kindling_ir::Prim;
use kindling_syntax::ast::CompareOp;

use crate::block::steps::StepWriter;
use crate::errors::RuleResult;
use crate::typed::Operand;
use crate::types::{Integer, Type, TypeKind, common_number};

/// The kind that an operation on two numbers is done in.
pub(crate) fn arithmetic_kind(a: Operand, b: Operand) -> TypeKind {
    match common_number(a.ty.kind, b.ty.kind) {
        TypeKind::Bool => Type::INT.kind,
        kind => kind,
    }
}

impl StepWriter<'_> {
    /// Any number as an integer of some type, by dropping the bits that don't fit.
    pub fn wrap(&mut self, value: Operand, integer: Integer) -> RuleResult {
        let ty = Type::of(TypeKind::Int(integer));
        let value = match value.ty.kind {
            kind if kind == ty.kind => return Ok(value),
            TypeKind::Float if integer == Integer::UINT => {
                // A negative number wraps and a huge one gives 0, as C's cast does on the machines that RPython runs on.
                let zero = self.types.scalar(TypeKind::Float, 0);
                let is_negative = self.prim(Prim::FloatLt, &[value, zero], Type::BOOL)?;
                let wrapped = self.prim(Prim::FloatToInt, &[value], ty)?;
                let plain = self.prim(Prim::FloatToUint, &[value], ty)?;
                let limit = self.types.scalar(TypeKind::Float, 2f64.powi(64).to_bits());
                let is_huge = self.prim(Prim::FloatLe, &[limit, value], Type::BOOL)?;
                let nothing = self.types.scalar(ty.kind, 0);
                let plain = self.select(is_huge, nothing, plain, ty)?;
                self.select(is_negative, wrapped, plain, ty)?
            }
            TypeKind::Float => self.prim(Prim::FloatToInt, &[value], Type::INT)?,
            TypeKind::Bool => self.convert(value, Type::INT.kind)?,
            _ => value,
        };
        let unused = 64 - i64::from(integer.bits);
        match (unused, integer.signed) {
            (0, _) => {
                let fits = value.ty.nonneg && value.ty.kind != TypeKind::Int(Integer::UINT);
                self.reinterpret(value, ty.nonneg(ty.nonneg || fits))
            }
            (_, false) => self.prim_with(Prim::IntAnd, value, (u64::MAX >> unused) as i64, ty),
            (_, true) => {
                let high = self.prim_with(Prim::IntShl, value, unused, Type::INT)?;
                self.prim_with(Prim::IntShr, high, unused, ty)
            }
        }
    }

    /// `==`, `!=`, `<` or `<=` on two numbers or two characters.
    pub fn compare_scalars(&mut self, op: CompareOp, a: Operand, b: Operand) -> RuleResult {
        use kindling_ir::Prim::*;
        let kind = if a.ty.kind.is_character() { Type::INT.kind } else { arithmetic_kind(a, b) };
        let prims = match kind {
            TypeKind::Float => [FloatEq, FloatNe, FloatLt, FloatLe],
            TypeKind::Int(Integer::UINT) => [IntEq, IntNe, UintLt, UintLe],
            _ => [IntEq, IntNe, IntLt, IntLe],
        };
        let args = match a.ty.kind.is_character() {
            true => [a, b],
            false => [self.convert(a, kind)?, self.convert(b, kind)?],
        };
        let result = self.prim(prims[op as usize], &args, Type::BOOL)?;
        if (a.ty.kind, b.ty.kind) == (Type::INT.kind, Type::INT.kind) {
            self.learn_signs(op, result, a, b);
        }
        Ok(result)
    }

    /// Notes that a number which is no less than a non-negative one is not negative either.
    fn learn_signs(&mut self, op: CompareOp, test: Operand, a: Operand, b: Operand) {
        let mut bound = |outcome, low: Operand, high: Operand, is_strict: bool| {
            let is_floor = low.ty.nonneg || is_strict && self.types.known_int(low) == Some(-1);
            if is_floor && high.ty.constant.is_none() {
                self.here.learn(test, outcome, high, high.ty.nonneg(true));
            }
        };
        match op {
            CompareOp::Eq | CompareOp::Ne => {
                bound(op == CompareOp::Eq, a, b, false);
                bound(op == CompareOp::Eq, b, a, false);
            }
            _ => {
                bound(true, a, b, op == CompareOp::Lt);
                bound(false, b, a, op == CompareOp::Le);
            }
        }
    }
}
