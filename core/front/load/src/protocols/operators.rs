//! Unary and binary operators: on built-in values, and through special methods.

use std::rc::Rc;

use kindling_syntax::ast::{BinaryOp, UnaryOp};

use super::arithmetic;
use super::numbers::Number;
use crate::{Dict, Interpreter, Result, SpecialMethod, Value};

#[inline(always)]
fn as_float(value: &Value) -> Option<f64> {
    match *value {
        Value::Float(number) => Some(number),
        Value::Int(number) => Some(number as f64),
        _ => None,
    }
}

impl Interpreter {
    pub fn unary(&mut self, op: UnaryOp, value: &Value) -> Result {
        let result = match value.is_overloadable() {
            true => self.call_special(value, SpecialMethod::unary(op), &[])?,
            false => Number::of(value).and_then(|number| arithmetic::unary(op, number)),
        };
        let Some(result) = result else {
            let (symbol, found) = (op.symbol(), self.classes.type_name(value));
            raise!(self, TypeError, "bad operand type for unary {symbol}: '{found}'");
        };
        Ok(result)
    }

    pub fn binary(&mut self, op: BinaryOp, left: &Value, right: &Value) -> Result {
        match (left, right) {
            (Value::Int(a), Value::Int(b)) if let Some(it) = arithmetic::int_binary(op, *a, *b) => {
                Ok(Value::Int(it))
            }
            _ => self.binary_beyond_ints(op, left, right),
        }
    }

    #[inline(never)]
    fn binary_beyond_ints(&mut self, op: BinaryOp, left: &Value, right: &Value) -> Result {
        if let (Some(a), Some(b)) = (as_float(left), as_float(right))
            && (matches!(left, Value::Float(_)) || matches!(right, Value::Float(_)))
            && let Some(result) = arithmetic::float_binary(&self.budget, op, a, b)?
        {
            return Ok(Value::Float(result));
        }
        self.binary_of_objects(op, left, right)
    }

    #[inline(never)]
    fn binary_of_objects(&mut self, op: BinaryOp, left: &Value, right: &Value) -> Result {
        let result = if left.is_overloadable() || right.is_overloadable() {
            let methods = SpecialMethod::binary(op);
            self.overloaded(methods.plain, methods.reflected, left, right)?
        } else {
            self.builtin_binary(op, left, right)?
        };
        let Some(result) = result else {
            let (symbol, left, right) =
                (op.symbol(), self.classes.type_name(left), self.classes.type_name(right));
            raise!(
                self,
                TypeError,
                "unsupported operand type(s) for {symbol}: '{left}' and '{right}'"
            );
        };
        Ok(result)
    }

    /// `left op= right`
    #[inline]
    pub fn in_place(&mut self, op: BinaryOp, left: &Value, right: &Value) -> Result {
        if matches!(left, Value::List(_) | Value::Set(_) | Value::ByteArray(_) | Value::Instance(_))
            && let Some(result) =
                self.try_operator(left, SpecialMethod::binary(op).in_place, right)?
        {
            return Ok(result);
        }
        self.binary(op, left, right)
    }

    /// None if the method is missing or gives `NotImplemented`.
    pub(crate) fn try_operator(
        &mut self,
        value: &Value,
        method: SpecialMethod,
        other: &Value,
    ) -> Result<Option<Value>> {
        match self.call_special(value, method, std::slice::from_ref(other)) {
            Ok(Some(Value::NotImplemented)) => Ok(None),
            result => result,
        }
    }

    /// Tries `method` on the left operand and `reflected` on the right. The right one goes first if
    /// its class is a subclass that overrides `reflected`.
    pub(crate) fn overloaded(
        &mut self,
        method: SpecialMethod,
        reflected: SpecialMethod,
        left: &Value,
        right: &Value,
    ) -> Result<Option<Value>> {
        let (left_class, right_class) = (self.class_of(left), self.class_of(right));
        let mut attempts = [(left, method, right), (right, reflected, left)];
        // The right operand also goes first after a built-in sequence, as in `[0] * x` where `x`
        // has `__rmul__`.
        let is_sequence = matches!(left, Value::List(_) | Value::Tuple(_));
        if left_class != right_class
            && (is_sequence || right_class.is_subclass(&left_class))
            && right_class
                .lookup_with_owner(reflected)
                .is_some_and(|(owner, _)| !left_class.is_subclass(&owner))
        {
            attempts.reverse();
        }
        let [first, second] = attempts;
        match self.try_operator(first.0, first.1, first.2) {
            Ok(None) => self.try_operator(second.0, second.1, second.2),
            result => result,
        }
    }

    /// The operator as built-in classes have it, whatever subclasses the operands are of.
    pub(crate) fn builtin_binary(
        &mut self,
        op: BinaryOp,
        left: &Value,
        right: &Value,
    ) -> Result<Option<Value>> {
        use BinaryOp::{Add, And, Mod, Mul, Or, Sub, Xor};
        Ok(Some(match (op, left.plain(), right.plain()) {
            (And, Value::Bool(a), Value::Bool(b)) => Value::Bool(a & b),
            (Or, Value::Bool(a), Value::Bool(b)) => Value::Bool(a | b),
            (Xor, Value::Bool(a), Value::Bool(b)) => Value::Bool(a ^ b),
            _ if let (Some(a), Some(b)) = (Number::of(left), Number::of(right)) => {
                return arithmetic::binary(&mut self.budget, op, &a, &b);
            }
            (Mod, format @ (Value::Str(_) | Value::Unicode(_)), _) => {
                self.percent(format, right)?
            }
            (Add, a, b) => return self.concatenate(a, b),
            (Mul, Value::Int(_) | Value::Long(_) | Value::Bool(_), sequence) => {
                return self.repeat(sequence, left);
            }
            (Mul, sequence, _) => return self.repeat(sequence, right),
            (And | Or | Sub | Xor, Value::Set(a), Value::Set(b) | Value::FrozenSet(b)) => {
                Value::Set(self.combine_sets(op, a, b)?)
            }
            (And | Or | Sub | Xor, Value::FrozenSet(a), Value::Set(b) | Value::FrozenSet(b)) => {
                Value::FrozenSet(self.combine_sets(op, a, b)?)
            }
            _ => return Ok(None),
        }))
    }

    fn concatenate(&mut self, left: &Value, right: &Value) -> Result<Option<Value>> {
        Ok(Some(match (left, right) {
            (Value::Str(a), Value::Str(b)) => Value::str(self.budget.joined(a, b)?),
            (Value::Str(_) | Value::Unicode(_), Value::Str(_) | Value::Unicode(_)) => {
                let (a, b) = (self.text::<u32>(left)?, self.text::<u32>(right)?);
                Value::Unicode(self.budget.joined(&a, &b)?.into())
            }
            (Value::Str(_) | Value::ByteArray(_), Value::Str(_) | Value::ByteArray(_)) => {
                let (a, b) = (self.text::<u8>(left)?, self.text::<u8>(right)?);
                Value::bytearray(self.budget.joined(&a, &b)?)
            }
            (Value::Tuple(a), Value::Tuple(b)) => Value::tuple(self.budget.joined(a, b)?),
            (Value::List(a), Value::List(b)) => {
                Value::list(self.budget.joined(&a.items.borrow(), &b.items.borrow())?)
            }
            _ => return Ok(None),
        }))
    }

    fn repeat(&mut self, sequence: &Value, count: &Value) -> Result<Option<Value>> {
        if self.as_index(count)?.is_none() {
            return Ok(None);
        }
        let count = self.clamped_int(count)?;
        Ok(Some(match sequence {
            Value::Str(text) => Value::str(self.budget.repeated(text, count)?),
            Value::Unicode(text) => Value::Unicode(self.budget.repeated(text, count)?.into()),
            Value::ByteArray(array) => {
                Value::bytearray(self.budget.repeated(&array.bytes.borrow(), count)?)
            }
            Value::Tuple(items) => Value::tuple(self.budget.repeated(items, count)?),
            Value::List(list) => Value::list(self.budget.repeated(&list.items.borrow(), count)?),
            _ => return Ok(None),
        }))
    }

    /// The members of `a op b`, where `op` is `&`, `|`, `-` or `^`.
    pub(crate) fn combine_sets(&mut self, op: BinaryOp, a: &Dict, b: &Dict) -> Result<Rc<Dict>> {
        if op == BinaryOp::Or {
            let result = a.copy();
            b.keys().iter().try_for_each(|member| result.insert(self, member, &Value::None))?;
            return Ok(result);
        }
        let result = Dict::new();
        // An intersection walks the smaller set.
        let (a, b) = if op == BinaryOp::And && b.len() < a.len() { (b, a) } else { (a, b) };
        let sides = [(a, b), (b, a)];
        for (own, other) in &sides[..if op == BinaryOp::Xor { 2 } else { 1 }] {
            for member in &own.keys() {
                if other.contains(self, member)? == (op == BinaryOp::And) {
                    result.insert(self, member, &Value::None)?;
                }
            }
        }
        Ok(result)
    }
}
