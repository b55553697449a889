//! Spells the ops on ints that need 64 bits. Such an int is a `uvec2`, with its lower half first.

use kindling_ir::{InstData, Op, Prim, Type, Value};

use super::expressions::Speller;
use super::syntax::Expression;
use crate::{GlslType, Refusable};

/// The wide int whose upper half is zero.
pub fn of_lower_half(half: Expression) -> Expression {
    Expression::call("uvec2", &[half, Expression::primary("0")])
}

impl Speller<'_> {
    /// An int where all its 64 bits are needed.
    pub fn wide_value(&mut self, value: Value) -> Refusable<Expression> {
        let narrow = match self.function.as_const(value).map(|constant| constant.bits) {
            Some(bits) if i32::try_from(bits as i64).is_err() => {
                let (lower, upper) = (bits as u32, bits >> 32);
                return Ok(Expression::primary(format!("uvec2({lower:#x}u, {upper:#x}u)")));
            }
            None if self.variables.widths.is_wide(value) => return self.as_it_is(value),
            _ => self.value(value, GlslType::Int)?,
        };
        Ok(self.helpers.call("wide", &[narrow]))
    }

    /// An op that has a wide form, in the type of its result.
    pub fn wide_form(&mut self, inst: &InstData, result: Value) -> Refusable<Expression> {
        let expression = match inst.op {
            Op::Prim(prim) => self.wide_prim(prim, &inst.args)?,
            _ => {
                let (yes, no) = (self.wide_value(inst.args[1])?, self.wide_value(inst.args[2])?);
                self.value(inst.args[0], GlslType::Bool)?.choose(&yes, &no)
            }
        };
        let is_narrow =
            self.function.ty(result) == Type::Int && !self.variables.widths.is_wide(result);
        Ok(if is_narrow { Expression::call("int", &[expression]) } else { expression })
    }

    fn wide_prim(&mut self, prim: Prim, values: &[Value]) -> Refusable<Expression> {
        use Prim::*;
        let mut args = Vec::new();
        for (at, &value) in values.iter().enumerate() {
            args.push(match (prim, at) {
                (FloatToInt, _) => self.value(value, GlslType::Float)?,
                (IntShl | IntShr | UintShr, 1) => self.value(value, GlslType::Int)?,
                _ => self.wide_value(value)?,
            });
        }
        let infix = |operator| Ok(args[0].infix(operator, &args[1]));
        let helper = match prim {
            IntAnd => return infix("&"),
            IntOr => return infix("|"),
            IntXor => return infix("^"),
            IntEq => return infix("=="),
            IntNe => return infix("!="),
            IntAdd => "wide_add",
            IntSub => "wide_sub",
            IntMul => "wide_mul",
            IntFloorDiv => "wide_div",
            IntMod => "wide_mod",
            UintDiv => "wide_udiv",
            UintRem => "wide_umod",
            IntShl => "wide_shl",
            IntShr => "wide_shr",
            UintShr => "wide_ushr",
            IntLt | IntLe => "wide_less",
            UintLt | UintLe => "wide_below",
            IntToFloat => "wide_to_float",
            FloatToInt => "wide_of_float",
            _ => unreachable!("{prim:?} has no wide form"),
        };
        if matches!(prim, IntLe | UintLe) {
            args.reverse();
            return Ok(self.helpers.call(helper, &args).prefixed("!"));
        }
        Ok(self.helpers.call(helper, &args))
    }
}
