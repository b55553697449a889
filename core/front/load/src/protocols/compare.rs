//! Comparison, hashing and truth.

use std::cmp::Ordering;

use kindling_syntax::ast::CompareOp;
use kindling_syntax::hash_text;
use num_traits::Zero;

use super::items::{builtin_len, item_at};
use super::numbers::{Number, scramble};
use crate::{Dict, Interpreter, Result, SpecialMethod, Type, Value};

/// Whether `op` is true of operands with this ordering. None means unequal but unordered, as for a
/// NaN.
#[inline]
fn holds(op: CompareOp, ordering: Option<Ordering>) -> bool {
    match ordering {
        None => op == CompareOp::Ne,
        Some(Ordering::Less) => matches!(op, CompareOp::Ne | CompareOp::Lt | CompareOp::Le),
        Some(Ordering::Equal) => matches!(op, CompareOp::Eq | CompareOp::Le | CompareOp::Ge),
        Some(Ordering::Greater) => matches!(op, CompareOp::Ne | CompareOp::Gt | CompareOp::Ge),
    }
}

/// The comparison of the commonest operands. None for the others.
#[inline(always)]
fn plain_comparison(op: CompareOp, left: &Value, right: &Value) -> Option<bool> {
    let ordering = match (op, left, right) {
        (CompareOp::Is, ..) => return Some(left.is(right)),
        (CompareOp::IsNot, ..) => return Some(!left.is(right)),
        (CompareOp::In | CompareOp::NotIn, ..) => return None,
        (_, Value::Int(a), Value::Int(b)) => Some(a.cmp(b)),
        (_, Value::Str(a), Value::Str(b)) => Some(a.cmp(b)),
        (_, Value::Float(a), Value::Float(b)) => a.partial_cmp(b),
        _ => return None,
    };
    Some(holds(op, ordering))
}

impl Interpreter {
    pub fn compare(&mut self, op: CompareOp, left: &Value, right: &Value) -> Result {
        match plain_comparison(op, left, right) {
            Some(answer) => Ok(Value::Bool(answer)),
            None => self.compare_objects(op, left, right),
        }
    }

    /// The comparisons that [`plain_comparison`] leaves.
    fn compare_objects(&mut self, op: CompareOp, left: &Value, right: &Value) -> Result {
        Ok(Value::Bool(match op {
            CompareOp::In => self.contains(right, left)?,
            CompareOp::NotIn => !self.contains(right, left)?,
            _ if left.is_overloadable() || right.is_overloadable() => {
                return self.compare_overloaded(op, left, right);
            }
            _ => match self.builtin_compare(op, left, right)? {
                Some(answer) => answer,
                None => holds(op, Some(self.arbitrary_order(left, right))),
            },
        }))
    }

    fn compare_overloaded(&mut self, op: CompareOp, left: &Value, right: &Value) -> Result {
        if let Some((method, mirrored)) = SpecialMethod::comparison(op)
            && let Some(answer) = self.overloaded(method, mirrored, left, right)?
        {
            return Ok(answer);
        }
        let ordering = if let Some(sign) = self.try_operator(left, SpecialMethod::Cmp, right)? {
            self.clamped_int(&sign)?.cmp(&0)
        } else if let Some(sign) = self.try_operator(right, SpecialMethod::Cmp, left)? {
            0.cmp(&self.clamped_int(&sign)?)
        } else {
            self.arbitrary_order(left, right)
        };
        Ok(Value::Bool(holds(op, Some(ordering))))
    }

    /// Python 2 orders everything: None, then numbers, then the rest by the name of its type.
    fn arbitrary_order(&self, left: &Value, right: &Value) -> Ordering {
        let rank = |value| {
            (!Value::is_none(value), Number::of(value).is_none(), self.classes.type_name(value))
        };
        rank(left).cmp(&rank(right)).then_with(|| left.identity().cmp(&right.identity()))
    }

    #[inline]
    pub(crate) fn holds(&mut self, op: CompareOp, left: &Value, right: &Value) -> Result<bool> {
        match plain_comparison(op, left, right) {
            Some(answer) => Ok(answer),
            None => match &self.compare_objects(op, left, right) {
                Ok(answer) => self.truth(answer),
                Err(exception) => Err(exception.clone()),
            },
        }
    }

    /// The equality that containers use: an object is always equal to itself.
    pub fn same_or_equal(&mut self, left: &Value, right: &Value) -> Result<bool> {
        Ok(left.is(right) || self.holds(CompareOp::Eq, left, right)?)
    }

    /// `cmp(left, right)`
    pub(crate) fn three_way(&mut self, left: &Value, right: &Value) -> Result<i64> {
        Ok(match self.same_or_equal(left, right)? {
            true => 0,
            false if self.holds(CompareOp::Lt, left, right)? => -1,
            false => 1,
        })
    }

    /// The comparison as built-in classes have it. None if they have none for this pair.
    pub(crate) fn builtin_compare(
        &mut self,
        op: CompareOp,
        left: &Value,
        right: &Value,
    ) -> Result<Option<bool>> {
        use Value::{ByteArray, FrozenSet, Set, Str, Unicode};
        let (left, right) = (left.plain(), right.plain());
        let ordering = match (left, right) {
            _ if let (Some(a), Some(b)) = (Number::of(left), Number::of(right)) => a.compare(&b),
            (Str(a), Str(b)) => Some(a.cmp(b)),
            (Str(bytes), Unicode(_)) | (Unicode(_), Str(bytes))
                if !bytes.is_ascii() && matches!(op, CompareOp::Eq | CompareOp::Ne) =>
            {
                None
            }
            (Str(_) | Unicode(_), Str(_) | Unicode(_)) => {
                Some(self.text::<u32>(left)?.cmp(&self.text(right)?))
            }
            (Str(_) | ByteArray(_), Str(_) | ByteArray(_)) => {
                let (short, long) = if builtin_len(left) <= builtin_len(right) {
                    (left, right)
                } else {
                    (right, left)
                };
                let copy = self.text::<u8>(short)?;
                let ordering = self.read_text(long, |long| copy[..].cmp(long))?;
                Some(if std::ptr::eq(short, left) { ordering } else { ordering.reverse() })
            }
            (Value::Tuple(_), Value::Tuple(_)) | (Value::List(_), Value::List(_)) => {
                return self.compare_items(op, left, right).map(Some);
            }
            (Value::Slice(a), Value::Slice(b)) => {
                return self
                    .compare_items(op, &Value::tuple(a.to_vec()), &Value::tuple(b.to_vec()))
                    .map(Some);
            }
            (Set(a) | FrozenSet(a), Set(b) | FrozenSet(b)) => self.inclusion(a, b)?,
            (Value::Dict(a), Value::Dict(b)) if a.len() != b.len() => Some(a.len().cmp(&b.len())),
            (Value::Dict(a), Value::Dict(b)) => self.inclusion(a, b)?,
            (Value::WeakRef(a), Value::WeakRef(b))
                if let (Some(a), Some(b)) = (a.get(), b.get()) =>
            {
                self.same_or_equal(&a, &b)?.then_some(Ordering::Equal)
            }
            _ => return Ok(None),
        };
        Ok(Some(holds(op, ordering)))
    }

    /// Compares two tuples or lists in place, though an item's `__eq__` may change them.
    fn compare_items(&mut self, op: CompareOp, left: &Value, right: &Value) -> Result<bool> {
        let is_equality = matches!(op, CompareOp::Eq | CompareOp::Ne);
        if is_equality && builtin_len(left) != builtin_len(right) {
            return Ok(op == CompareOp::Ne);
        }
        self.nested(|vm| {
            for (a, b) in (0..).map_while(|at| item_at(left, at).zip(item_at(right, at))) {
                if !vm.same_or_equal(&a, &b)? {
                    return if is_equality {
                        Ok(op == CompareOp::Ne)
                    } else {
                        vm.holds(op, &a, &b)
                    };
                }
            }
            Ok(holds(op, Some(builtin_len(left).cmp(&builtin_len(right)))))
        })
    }

    /// Orders two dicts or sets by inclusion. None if neither has all the items of the other.
    fn inclusion(&mut self, a: &Dict, b: &Dict) -> Result<Option<Ordering>> {
        let (small, large) = if a.len() <= b.len() { (a, b) } else { (b, a) };
        self.nested(|vm| {
            let mut position = 0;
            while let Some((key, value)) = small.next_item(&mut position) {
                match large.get(vm, &key)? {
                    Some(other) if vm.same_or_equal(&value, &other)? => {}
                    _ => return Ok(None),
                }
            }
            Ok(Some(a.len().cmp(&b.len())))
        })
    }

    #[inline]
    pub fn truth(&mut self, value: &Value) -> Result<bool> {
        match value {
            Value::None => Ok(false),
            Value::Bool(flag) => Ok(*flag),
            Value::Int(number) => Ok(*number != 0),
            _ => self.truth_of_object(value),
        }
    }

    fn truth_of_object(&mut self, value: &Value) -> Result<bool> {
        Ok(match value {
            Value::Long(number) => !number.is_zero(),
            Value::Float(number) => *number != 0.0,
            _ if value.is_overloadable() => {
                for method in [SpecialMethod::NonZero, SpecialMethod::Len] {
                    if let Some(answer) = self.call_special(value, method, &[])? {
                        return Ok(self.clamped_int(&answer)? != 0);
                    }
                }
                true
            }
            _ => super::items::builtin_len(value) != Some(0),
        })
    }

    #[inline]
    pub fn hash(&mut self, value: &Value) -> Result<i64> {
        match value {
            Value::Int(number) => Ok(*number),
            Value::Str(text) => Ok(hash_text(text)),
            Value::Instance(it)
                if it.class.borrow().builtin_owner(SpecialMethod::Hash) == Some(Type::Object) =>
            {
                Ok(it.id.0 as i64)
            }
            _ => self.hash_of_object(value),
        }
    }

    fn hash_of_object(&mut self, value: &Value) -> Result<i64> {
        if !value.is_overloadable() {
            return self.builtin_hash(value);
        }
        let Some(method) = self.bound_special(value, SpecialMethod::Hash)?.filter(|m| !m.is_none())
        else {
            raise!(self, TypeError, "unhashable type: '{}'", self.classes.type_name(value));
        };
        match Number::of(&self.call(&method, &[])?) {
            Some(number) => Ok(number.hash()),
            None => raise!(self, TypeError, "__hash__() should return an int"),
        }
    }

    pub(crate) fn builtin_hash(&mut self, value: &Value) -> Result<i64> {
        Ok(match value {
            Value::Str(text) => hash_text(text),
            Value::Unicode(text) => hash_text(text),
            Value::Tuple(items) => {
                self.fold_hashes(items, |a, b| scramble(a.wrapping_mul(1_000_003) ^ b))?
            }
            Value::FrozenSet(members) => {
                self.fold_hashes(&members.keys(), |a, b| a.wrapping_add(scramble(b)))?
            }
            Value::Method(method) => {
                let id = |value: &Value| value.object_id().map_or(0, |id| id.0 as i64);
                id(&method.function) << 24 ^ method.receiver.as_ref().map_or(0, id)
            }
            Value::Range(range) => scramble(scramble(range.start) ^ range.step) ^ range.len,
            Value::WeakRef(reference) => reference.referent_id.0 as i64,
            Value::List(_)
            | Value::Dict(_)
            | Value::Set(_)
            | Value::ByteArray(_)
            | Value::Slice(_) => {
                raise!(self, TypeError, "unhashable type: '{}'", self.classes.type_name(value))
            }
            _ if let Some(id) = value.object_id() => id.0 as i64,
            _ => Number::of(value).map_or(0, |number| number.hash()),
        })
    }

    fn fold_hashes(&mut self, items: &[Value], mix: fn(i64, i64) -> i64) -> Result<i64> {
        self.nested(|vm| {
            items.iter().try_fold(0x345678, |hash, item| Ok(mix(hash, vm.hash(item)?)))
        })
    }
}
