//! Arithmetic and comparisons on bools, integers and floats.

use std::rc::Rc;

use kindling_ir::{Fault, Prim};
use kindling_load::{Class, SpecialMethod, Type as BuiltinClass};
use kindling_source::Span;
use kindling_syntax::ast::{BinaryOp, CompareOp, UnaryOp};

use crate::block::numbers::arithmetic_kind;
use crate::errors::RuleResult;
use crate::errors::explainer::{Complaint, WrittenOperator};
use crate::errors::warnings::Warning;
use crate::program::library::Library;
use crate::rules::Typer;
use crate::typed::Operand;
use crate::types::{Integer, Type, TypeKind, common_number};

impl Typer<'_> {
    /// An index, a count or a code: any integer, as an `int`.
    pub(super) fn integer(&mut self, value: Operand, role: &str) -> RuleResult {
        if !value.ty.kind.is_integer() {
            return Err(self.explain().wrong_type(value, &format!("{role} must be an int")).into());
        }
        self.steps().convert(value, Type::INT.kind)
    }

    /// A call of a class such as `r_uint`.
    pub(super) fn call_integer_class(
        &mut self,
        class: &Rc<Class>,
        integer: Integer,
        args: &[Operand],
    ) -> RuleResult {
        self.prebuilt.note_integer_class(integer, class);
        let mut value = args.first().copied().unwrap_or_else(|| self.types.int(0));
        if self.types.is_wide_integer(value) {
            value = self.call_method_named(value, SpecialMethod::Int, &[])?;
        }
        if !value.ty.kind.is_number() {
            return Err(self
                .explain()
                .wrong_type(value, &format!("`{}` needs a number", class.name()))
                .into());
        }
        self.steps().wrap(value, integer)
    }

    pub(super) fn unary(&mut self, op: UnaryOp, value: Operand) -> RuleResult {
        match (op, value.ty.kind) {
            (UnaryOp::Pos, kind) if kind.is_number() => {
                self.steps().convert(value, arithmetic_kind(value, value))
            }
            (UnaryOp::Neg, TypeKind::Float) => {
                self.steps().prim(Prim::FloatNeg, &[value], Type::FLOAT)
            }
            (UnaryOp::Neg | UnaryOp::Invert, kind) if kind.is_integer() => {
                let TypeKind::Int(integer) = arithmetic_kind(value, value) else {
                    return Ok(value);
                };
                let from = self.types.int(if op == UnaryOp::Neg { 0 } else { -1 });
                let from = self.steps().wrap(from, integer)?;
                let op = if op == UnaryOp::Neg { BinaryOp::Sub } else { BinaryOp::Xor };
                self.arithmetic(op, from, value)
            }
            _ => {
                let message = format!("unary `{}` needs a number", op.symbol());
                self.special_method(
                    value,
                    SpecialMethod::unary(op),
                    &[],
                    Complaint::Needs(&message),
                )
            }
        }
    }

    pub(super) fn absolute(&mut self, value: Operand) -> RuleResult {
        match value.ty.kind {
            TypeKind::Float => self.steps().prim(Prim::FloatAbs, &[value], Type::FLOAT),
            TypeKind::Int(integer) if !integer.signed => Ok(value),
            kind if kind.is_integer() => {
                let value = self.steps().convert(value, Type::INT.kind)?;
                let is_negative = self.steps().prim_with(Prim::IntLt, value, 0, Type::BOOL)?;
                let negated = self.unary(UnaryOp::Neg, value)?;
                self.steps().select(is_negative, negated, value, Type::COUNT)
            }
            _ => self.special_method(
                value,
                SpecialMethod::Abs,
                &[],
                Complaint::Needs("`abs` needs a number"),
            ),
        }
    }

    /// A binary operator on two numbers.
    pub(super) fn arithmetic(&mut self, op: BinaryOp, a: Operand, b: Operand) -> RuleResult {
        use kindling_syntax::ast::BinaryOp::*;
        if let (And | Or | Xor, TypeKind::Bool, TypeKind::Bool) = (op, a.ty.kind, b.ty.kind) {
            let prim = [Prim::WordAnd, Prim::WordOr, Prim::WordXor][op as usize - And as usize];
            return self.steps().prim(prim, &[a, b], Type::BOOL);
        }
        let kind = match op {
            TrueDiv => TypeKind::Float,
            LShift | RShift if b.ty.kind != TypeKind::Float => arithmetic_kind(a, a),
            _ => arithmetic_kind(a, b),
        };
        if op == Pow {
            let args = [self.steps().convert(a, kind)?, self.steps().convert(b, kind)?];
            return self.call_library(Library::Power, &args);
        }
        let TypeKind::Int(integer) = kind else { return self.float_arithmetic(op, a, b) };
        if op == Div {
            self.warn(Warning::FloorDivision);
        }
        let (left, right) = (a.ty.nonneg, b.ty.nonneg);
        let wide = if integer == Integer::UINT { kind } else { Type::INT.kind };
        let (a, b) = (self.steps().convert(a, wide)?, self.steps().convert(b, wide)?);
        let (prim, nonneg) = match op {
            Add => (Prim::IntAdd, left && right),
            Sub => (Prim::IntSub, false),
            Mul => (Prim::IntMul, left && right),
            Mod if integer.signed => (Prim::IntMod, right),
            Mod => (Prim::UintRem, true),
            LShift => (Prim::IntShl, false),
            RShift if integer.signed => (Prim::IntShr, left),
            RShift => (Prim::UintShr, true),
            And => (Prim::IntAnd, left || right),
            Or => (Prim::IntOr, left && right),
            Xor => (Prim::IntXor, left && right),
            _ if integer.signed => (Prim::IntFloorDiv, left && right),
            _ => (Prim::UintDiv, true),
        };
        if matches!(op, Div | FloorDiv | Mod) {
            let is_nonzero = self.steps().prim_with(Prim::IntNe, b, 0, Type::BOOL)?;
            self.check(Fault::DivisionByZero, is_nonzero)?;
        }
        let result = self.steps().prim(
            prim,
            &[a, b],
            Type::of(wide).nonneg(nonneg || wide != Type::INT.kind),
        )?;
        self.steps().wrap(result, integer)
    }

    fn float_arithmetic(&mut self, op: BinaryOp, a: Operand, b: Operand) -> RuleResult {
        let args =
            [self.steps().convert(a, TypeKind::Float)?, self.steps().convert(b, TypeKind::Float)?];
        let prim = match op {
            BinaryOp::Add => Prim::FloatAdd,
            BinaryOp::Sub => Prim::FloatSub,
            BinaryOp::Mul => Prim::FloatMul,
            BinaryOp::Div | BinaryOp::TrueDiv => Prim::FloatDiv,
            BinaryOp::Mod => return self.call_library(Library::FloatMod, &args),
            BinaryOp::FloorDiv => {
                return self.call_library(Library::FloatFloorDiv, &args);
            }
            _ => {
                return Err(self
                    .explain()
                    .wrong_operands(WrittenOperator::Binary(op), a, b)
                    .into());
            }
        };
        // Elsewhere the quotient is an infinity, as in translated RPython.
        if prim == Prim::FloatDiv && self.here.catches.zero_division_error {
            let is_nonzero = self.truth(args[1])?;
            self.check(Fault::DivisionByZero, is_nonzero)?;
        }
        let float =
            [a, b].into_iter().find(|it| it.ty.kind == TypeKind::Float && it.slot.is_some());
        self.steps().prim(
            prim,
            &args,
            Type::FLOAT.at(float.map_or(Span::NONE, |float| float.ty.origin)),
        )
    }

    /// `ovfcheck(a op b)`.
    pub(super) fn checked_binary(&mut self, op: BinaryOp, a: Operand, b: Operand) -> RuleResult {
        if !a.ty.kind.is_integer() || !b.ty.kind.is_integer() || op == BinaryOp::TrueDiv {
            return self.binary(op, a, b);
        }
        if arithmetic_kind(a, b) == TypeKind::Int(Integer::UINT) {
            let error = self.error("`ovfcheck` needs signed integers");
            return Err(error.note("unsigned arithmetic wraps, and never overflows").into());
        }
        let args =
            [self.steps().convert(a, Type::INT.kind)?, self.steps().convert(b, Type::INT.kind)?];
        let overflows = match op {
            BinaryOp::Add => self.steps().prim(Prim::AddOverflows, &args, Type::BOOL)?,
            BinaryOp::Sub => self.steps().prim(Prim::SubOverflows, &args, Type::BOOL)?,
            BinaryOp::Mul => self.steps().prim(Prim::MulOverflows, &args, Type::BOOL)?,
            BinaryOp::LShift => {
                let shifted = self.steps().prim(Prim::IntShl, &args, Type::INT)?;
                let restored = self.steps().prim(Prim::IntShr, &[shifted, args[1]], Type::INT)?;
                let loses_bits =
                    self.steps().prim(Prim::IntNe, &[restored, args[0]], Type::BOOL)?;
                let limit = self.types.int(63);
                let is_far = self.steps().prim(Prim::IntLt, &[limit, args[1]], Type::BOOL)?;
                let has_bits = self.truth(args[0])?;
                let loses_all = self.steps().both(is_far, has_bits)?;
                self.steps().either(loses_bits, loses_all)?
            }
            _ => {
                let is_least =
                    self.steps().prim_with(Prim::IntEq, args[0], i64::MIN, Type::BOOL)?;
                let negates = self.steps().prim_with(Prim::IntEq, args[1], -1, Type::BOOL)?;
                self.steps().both(is_least, negates)?
            }
        };
        self.raise_if(overflows, BuiltinClass::OverflowError)?;
        self.arithmetic(op, args[0], args[1])
    }

    /// `ovfcheck(-x)` or `ovfcheck(abs(x))`.
    pub(super) fn checked_sign_change(&mut self, value: Operand, is_abs: bool) -> RuleResult {
        if value.ty.kind == Type::INT.kind {
            let is_least = self.steps().prim_with(Prim::IntEq, value, i64::MIN, Type::BOOL)?;
            self.raise_if(is_least, BuiltinClass::OverflowError)?;
        }
        if is_abs { self.absolute(value) } else { self.unary(UnaryOp::Neg, value) }
    }

    /// `min(a, b)` or `max(a, b)`. Of two numbers that are equal or unordered, RPython takes the
    /// second. It has no other `min`, so for the rest Python's rule holds: the first.
    pub(super) fn extreme(&mut self, a: Operand, b: Operand, is_max: bool) -> RuleResult {
        let beats = if is_max { CompareOp::Gt } else { CompareOp::Lt };
        if !a.ty.kind.is_number() || !b.ty.kind.is_number() {
            let takes_second = self.compare(beats, b, a)?;
            return self.conditional(takes_second, |_| Ok(b), |_| Ok(a));
        }
        let takes_first = self.compare(beats, a, b)?;
        let kind = common_number(a.ty.kind, b.ty.kind);
        let (a, b) = (self.steps().convert(a, kind)?, self.steps().convert(b, kind)?);
        let nonneg = if is_max { a.ty.nonneg || b.ty.nonneg } else { a.ty.nonneg && b.ty.nonneg };
        self.steps().select(takes_first, a, b, Type::of(kind).nonneg(nonneg))
    }
}
