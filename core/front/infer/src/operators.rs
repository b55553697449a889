//! Binary operators and comparisons, sorted by the types of their operands.

use kindling_ir::{Prim, Storage};
use kindling_syntax::ast::{BinaryOp, CompareOp};

use crate::typed::{Action, Operand};
use crate::types::{Kind, Type};
use crate::warnings::Warning;
use crate::{Inference, Outcome};

const STRINGS: &str = "kindling.strings";

/// Whether two strings can meet in one operation.
pub(crate) fn are_alike(a: Kind, b: Kind) -> bool {
    a.is_text() && b.is_text() && a.is_unicode() == b.is_unicode()
}

impl Inference<'_> {
    pub(crate) fn binary(&mut self, op: BinaryOp, a: Operand, b: Operand) -> Outcome {
        use BinaryOp::{Add, Mod, Mul};
        let [a, b] = if op == Add { self.made_alike(a, b) } else { [a, b] };
        match (op, a.ty.kind, b.ty.kind) {
            (_, left, right) if left.is_number() && right.is_number() => self.arithmetic(op, a, b),
            (Mod, left, _) if left.is_text() => self.format(a, b),
            (_, Kind::None, _) => self.present(a),
            (Add, left, Kind::None) if !matches!(left, Kind::Instance(_)) && !left.is_number() => {
                self.present(b)
            }
            (Add, left, right) if are_alike(left, right) => {
                if let (Some(left), Some(right)) = (self.known_text(a), self.known_text(b)) {
                    let sum = self.run(|interpreter| interpreter.binary(Add, &left, &right))?;
                    return self.constant(&sum);
                }
                let args = [self.present(a)?, self.present(b)?];
                self.call_library(STRINGS, "concat", &args)
            }
            (Add, Kind::List(_), Kind::List(_)) => self.concat_lists(a, b),
            (Add, Kind::Tuple(_), Kind::Tuple(_)) => {
                let items = [self.all_parts(a)?, self.all_parts(b)?].concat();
                self.tuple(&items)
            }
            (Mul, left, Kind::List(_)) if left.is_integer() => self.binary(Mul, b, a),
            (Mul, left, right) if left.is_integer() && right.is_text() => self.binary(Mul, b, a),
            (Mul, Kind::List(_), right) if right.is_integer() => self.repeat_list(a, b),
            (Mul, left, right) if left.is_text() && right.is_integer() => {
                let args = [self.present(a)?, self.integer(b, "a count")?];
                self.call_library(STRINGS, "repeat", &args)
            }
            _ => self.overloaded(op, [a, b], false),
        }
    }

    fn made_alike(&mut self, a: Operand, b: Operand) -> [Operand; 2] {
        let meets_unicode = a.ty.kind.is_unicode() || b.ty.kind.is_unicode();
        [a, b].map(|operand| if meets_unicode { self.as_unicode(operand) } else { operand })
    }

    /// A constant str or unicode.
    pub(crate) fn known_text(&self, text: Operand) -> Option<kindling_load::Value> {
        let is_immutable = text.ty.kind.is_text() && text.ty.kind != Kind::ByteArray;
        self.types.value(text.ty).filter(|_| is_immutable).cloned()
    }

    pub(crate) fn in_place(&mut self, op: BinaryOp, a: Operand, b: Operand) -> Outcome {
        match (op, a.ty.kind) {
            (BinaryOp::Add, Kind::List(_)) => self.extend_list(a, b).map(|_| self.here.refined(a)),
            (BinaryOp::Mul, Kind::List(_)) => self.repeat_list_in_place(a, b),
            (_, Kind::Instance(_)) => self.overloaded(op, [a, b], true),
            _ => self.binary(op, a, b),
        }
    }

    pub(crate) fn compare(&mut self, op: CompareOp, a: Operand, b: Operand) -> Outcome {
        use CompareOp::*;
        let [a, b] = self.made_alike(a, b);
        let (left, right) = (a.ty.kind, b.ty.kind);
        let are_scalars =
            left.is_number() && right.is_number() || left.is_character() && left == right;
        match op {
            Gt => self.compare_ordered(Lt, b, a, op),
            Ge => self.compare_ordered(Le, b, a, op),
            Lt => self.compare_ordered(Lt, a, b, op),
            Le => self.compare_ordered(Le, a, b, op),
            Eq | Ne if are_scalars => self.compare_scalars(op, a, b),
            Eq => self.equal(a, b),
            Is => self.identical(a, b),
            In => self.contains(b, a),
            Ne => self.equal(a, b).and_then(|test| self.not(test)),
            IsNot => self.identical(a, b).and_then(|test| self.not(test)),
            NotIn => self.contains(b, a).and_then(|test| self.not(test)),
        }
    }

    /// `low < high` or `low <= high`, whichever way round the source wrote it.
    fn compare_ordered(
        &mut self,
        op: CompareOp,
        low: Operand,
        high: Operand,
        written: CompareOp,
    ) -> Outcome {
        let (left, right) = (low.ty.kind, high.ty.kind);
        if left.is_number() && right.is_number() || left.is_character() && left == right {
            return self.compare_scalars(op, low, high);
        }
        if are_alike(left, right) || left == Kind::None || right == Kind::None {
            let args = [self.present(low)?, self.present(high)?];
            return self.call_library(
                STRINGS,
                if op == CompareOp::Lt { "lt" } else { "le" },
                &args,
            );
        }
        if let (Kind::Tuple(_), Kind::Tuple(_)) = (left, right) {
            let (lows, highs) = (self.all_parts(low)?, self.all_parts(high)?);
            return self.compare_in_turn(op, &lows, &highs);
        }
        self.overloaded_order(written, if written == op { [low, high] } else { [high, low] })
    }

    /// Orders two tuples by their first items that differ.
    fn compare_in_turn(&mut self, op: CompareOp, lows: &[Operand], highs: &[Operand]) -> Outcome {
        let ([low, lows @ ..], [high, highs @ ..]) = (lows, highs) else {
            return Ok(self.bool(lows.is_empty() && (op == CompareOp::Le || !highs.is_empty())));
        };
        let are_equal = self.compare(CompareOp::Eq, *low, *high)?;
        self.conditional(
            are_equal,
            |this| this.compare_in_turn(op, lows, highs),
            |this| this.compare(op, *low, *high),
        )
    }

    /// A pointer of `lltype` is an instance that stands for a value, with its own `==` and truth.
    pub(crate) fn is_pointer(&self, value: Operand) -> bool {
        let Kind::Instance(class) = value.ty.kind else { return false };
        self.types.classes[class].object.lookup("_is_pointer_").is_some()
    }

    /// An integer of 128 bits is an instance too, which can also equal a number.
    pub(crate) fn is_wide_integer(&self, value: Operand) -> bool {
        let Kind::Instance(class) = value.ty.kind else { return false };
        self.types.classes[class].object.lookup("_is_wide_integer_").is_some()
    }

    fn equal(&mut self, a: Operand, b: Operand) -> Outcome {
        match (a.ty.kind, b.ty.kind) {
            (Kind::None, _) | (_, Kind::None) => self.identical(a, b),
            _ if self.is_wide_integer(a) => self.call_method_named(a, "_equals_", &[b]),
            _ if self.is_wide_integer(b) => self.equal(b, a),
            (left, right) if are_alike(left, right) => {
                match (self.known_text(a), self.known_text(b)) {
                    (Some(left), Some(right)) => Ok(self.bool(left.is(&right))),
                    _ => self.call_library(STRINGS, "eq", &[a, b]),
                }
            }
            (Kind::List(_), Kind::List(_)) => self.equal_lists(a, b),
            (Kind::Tuple(_), Kind::Tuple(_)) => {
                let (lefts, rights) = (self.all_parts(a)?, self.all_parts(b)?);
                let mut all = self.bool(lefts.len() == rights.len());
                for (left, right) in lefts.into_iter().zip(rights) {
                    let next = |this: &mut Self| this.compare(CompareOp::Eq, left, right);
                    all = self.conditional(all, next, |this| Ok(this.bool(false)))?;
                }
                Ok(all)
            }
            (Kind::Instance(class), Kind::Instance(_))
                if self.is_pointer(a)
                    || self.types.classes[class].object.lookup("_is_value_").is_some() =>
            {
                self.call_method_named(a, "_equals_", &[b])
            }
            (Kind::Instance(_), Kind::Instance(_)) => {
                for operand in [a, b] {
                    self.warn_if_defined(operand, &["__eq__", "__cmp__"], Warning::IgnoredEquality);
                }
                self.identical(a, b)
            }
            (Kind::Choice(_), Kind::Choice(_))
            | (Kind::Erased, Kind::Erased)
            | (Kind::WeakRef(_), Kind::WeakRef(_))
            | (Kind::Method(..), Kind::Method(..)) => self.identical(a, b),
            _ => Err(self.wrong_operands("==", a, b).into()),
        }
    }

    fn identical(&mut self, a: Operand, b: Operand) -> Outcome {
        let are_refs =
            [a, b].iter().all(|value| self.types.storage(value.ty) == Some(Storage::Ref));
        match (a.ty.kind, b.ty.kind) {
            (Kind::Unknown, _) | (_, Kind::Unknown) => self.emit(Action::Copy, &[], Type::BOOL),
            (_, Kind::None) => self.compare_with_none(a, true),
            (Kind::None, _) => self.compare_with_none(b, true),
            (Kind::Choice(left), Kind::Choice(right)) => {
                let (lefts, rights) = (self.types.members(left), self.types.members(right));
                let can_meet =
                    a.ty.nullable && b.ty.nullable || lefts.iter().any(|one| rights.contains(one));
                let result = if can_meet && !(a.ty.is_known() && b.ty.is_known()) {
                    let words = [self.convert(a, Kind::Word)?, self.convert(b, Kind::Word)?];
                    self.emit(Action::Op(Prim::WordEq.into()), &words, Type::BOOL)?
                } else {
                    let constant = self.bool(can_meet);
                    self.here.new_slot(constant.ty)
                };
                self.learn_class(result, a, b);
                self.learn_class(result, b, a);
                for (subject, other) in [(a, b), (b, a)] {
                    if can_meet && other.ty.is_known() {
                        self.here.learn(result, true, subject, other.ty);
                    }
                }
                Ok(result)
            }
            (Kind::Method(left, _), Kind::Method(right, _)) if left != right => {
                Ok(self.bool(false))
            }
            _ if self.is_pointer(a) && self.is_pointer(b) => self.equal(a, b),
            (Kind::Instance(_), Kind::Instance(_)) if a.ty.is_known() && b.ty.is_known() => {
                Ok(self.bool(a.ty.constant == b.ty.constant))
            }
            (Kind::Tuple(_), Kind::Tuple(_)) => {
                Err(self.error("tuples have no identity").help("compare them with `==`").into())
            }
            (left, right) if are_refs => {
                let result = self.emit(Action::Op(Prim::RefEq.into()), &[a, b], Type::BOOL)?;
                if let (Kind::Instance(left), Kind::Instance(right)) = (left, right) {
                    for (subject, other, class) in [(a, b, right), (b, a, left)] {
                        if !other.ty.nullable {
                            let ty = self.as_instance_of(subject.ty, class);
                            self.here.learn(result, true, subject, ty);
                        }
                    }
                }
                Ok(result)
            }
            (left, right) if left.is_integer() && right.is_integer() || are_alike(left, right) => {
                self.compare(CompareOp::Eq, a, b)
            }
            (Kind::Float, Kind::Float) => self.compare(CompareOp::Eq, a, b),
            _ => {
                let nones = [self.compare_with_none(a, true)?, self.compare_with_none(b, true)?];
                self.both(nones[0], nones[1])
            }
        }
    }

    fn contains(&mut self, container: Operand, item: Operand) -> Outcome {
        let container = self.present(container)?;
        match container.ty.kind {
            Kind::List(_) => self.list_method(container, "__contains__", &[item]),
            Kind::Dict(_) => self.dict_method(container, "__contains__", &[item]),
            Kind::Tuple(_) => {
                let candidates = self.all_parts(container)?;
                self.is_among(item, &candidates)
            }
            kind if are_alike(kind, item.ty.kind)
                || kind == Kind::ByteArray
                || item.ty.kind == Kind::None =>
            {
                if let (Kind::Char, Some(text)) = (item.ty.kind, self.known_text(container))
                    && let Some(bytes) = text.as_bytes().filter(|bytes| bytes.len() <= 8)
                {
                    let chars: Vec<_> =
                        bytes.iter().map(|&byte| self.scalar(Kind::Char, byte.into())).collect();
                    return self.is_among(item, &chars);
                }
                let args = [container, self.present(item)?];
                self.call_library("kindling.searching", "contains", &args)
            }
            _ if self.has_method(container, "__contains__") => {
                let found = self.call_method_named(container, "__contains__", &[item])?;
                self.truth(found)
            }
            _ => Err(self.wrong_operands("in", item, container).into()),
        }
    }

    fn is_among(&mut self, item: Operand, candidates: &[Operand]) -> Outcome {
        let mut any = self.bool(false);
        for &candidate in candidates {
            let test = self.compare(CompareOp::Eq, item, candidate)?;
            any = self.either(any, test)?;
        }
        Ok(any)
    }
}
