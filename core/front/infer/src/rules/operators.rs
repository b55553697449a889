//! Binary operators and comparisons, sorted by the types of their operands.

use kindling_ir::{Prim, Storage};
use kindling_load::SpecialMethod;
use kindling_load::rpython::Mark;
use kindling_syntax::ast::{BinaryOp, CompareOp};

use crate::errors::RuleResult;
use crate::errors::explainer::WrittenOperator;
use crate::errors::warnings::Warning;
use crate::program::library::Library;
use crate::rules::Typer;
use crate::typed::{Action, Operand};
use crate::types::{Type, TypeKind};

/// Whether two strings can meet in one operation.
pub(super) fn are_alike(a: TypeKind, b: TypeKind) -> bool {
    a.is_text() && b.is_text() && a.is_unicode() == b.is_unicode()
}

impl Typer<'_> {
    pub(super) fn binary(&mut self, op: BinaryOp, a: Operand, b: Operand) -> RuleResult {
        use BinaryOp::{Add, Mod, Mul};
        let [a, b] = if op == Add { self.made_alike(a, b) } else { [a, b] };
        match (op, a.ty.kind, b.ty.kind) {
            (_, left, right) if left.is_number() && right.is_number() => self.arithmetic(op, a, b),
            (Mod, left, _) if left.is_text() => self.format(a, b),
            (_, TypeKind::None, _) => self.present(a),
            (Add, left, TypeKind::None)
                if !matches!(left, TypeKind::Instance(_)) && !left.is_number() =>
            {
                self.present(b)
            }
            (Add, left, right) if are_alike(left, right) => {
                if let (Some(left), Some(right)) =
                    (self.types.known_text(a), self.types.known_text(b))
                {
                    let sum = self.run(|interpreter| interpreter.binary(Add, &left, &right))?;
                    return self.constant(&sum);
                }
                let args = [self.present(a)?, self.present(b)?];
                self.call_library(Library::TextConcat, &args)
            }
            (Add, TypeKind::List(_), TypeKind::List(_)) => self.concat_lists(a, b),
            (Add, TypeKind::Tuple(_), TypeKind::Tuple(_)) => {
                let items = [self.steps().all_parts(a)?, self.steps().all_parts(b)?].concat();
                self.tuple(&items)
            }
            (Mul, left, TypeKind::List(_)) if left.is_integer() => self.binary(Mul, b, a),
            (Mul, left, right) if left.is_integer() && right.is_text() => self.binary(Mul, b, a),
            (Mul, TypeKind::List(_), right) if right.is_integer() => self.repeat_list(a, b),
            (Mul, left, right) if left.is_text() && right.is_integer() => {
                let args = [self.present(a)?, self.integer(b, "a count")?];
                self.call_library(Library::TextRepeat, &args)
            }
            _ => self.overloaded(op, [a, b], false),
        }
    }

    fn made_alike(&mut self, a: Operand, b: Operand) -> [Operand; 2] {
        let meets_unicode = a.ty.kind.is_unicode() || b.ty.kind.is_unicode();
        [a, b].map(|operand| if meets_unicode { self.types.as_unicode(operand) } else { operand })
    }

    pub(super) fn in_place(&mut self, op: BinaryOp, a: Operand, b: Operand) -> RuleResult {
        match (op, a.ty.kind) {
            (BinaryOp::Add, TypeKind::List(_)) => {
                self.extend_list(a, b).map(|_| self.here.refined(a))
            }
            (BinaryOp::Mul, TypeKind::List(_)) => self.repeat_list_in_place(a, b),
            (_, TypeKind::Instance(_)) => self.overloaded(op, [a, b], true),
            _ => self.binary(op, a, b),
        }
    }

    pub(super) fn compare(&mut self, op: CompareOp, a: Operand, b: Operand) -> RuleResult {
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
            Eq | Ne if are_scalars => self.steps().compare_scalars(op, a, b),
            Eq => self.equal(a, b),
            Is => self.identical(a, b),
            In => self.contains(b, a),
            Ne => self.equal(a, b).and_then(|test| self.steps().not(test)),
            IsNot => self.identical(a, b).and_then(|test| self.steps().not(test)),
            NotIn => self.contains(b, a).and_then(|test| self.steps().not(test)),
        }
    }

    /// `low < high` or `low <= high`, whichever way round the source wrote it.
    fn compare_ordered(
        &mut self,
        op: CompareOp,
        low: Operand,
        high: Operand,
        written: CompareOp,
    ) -> RuleResult {
        let (left, right) = (low.ty.kind, high.ty.kind);
        if left.is_number() && right.is_number() || left.is_character() && left == right {
            return self.steps().compare_scalars(op, low, high);
        }
        if are_alike(left, right) || left == TypeKind::None || right == TypeKind::None {
            let args = [self.present(low)?, self.present(high)?];
            return self.call_library(
                if op == CompareOp::Lt { Library::TextLt } else { Library::TextLe },
                &args,
            );
        }
        if let (TypeKind::Tuple(_), TypeKind::Tuple(_)) = (left, right) {
            let (lows, highs) = (self.steps().all_parts(low)?, self.steps().all_parts(high)?);
            return self.compare_in_turn(op, &lows, &highs);
        }
        self.overloaded_order(written, if written == op { [low, high] } else { [high, low] })
    }

    /// Orders two tuples by their first items that differ.
    fn compare_in_turn(
        &mut self,
        op: CompareOp,
        lows: &[Operand],
        highs: &[Operand],
    ) -> RuleResult {
        let ([low, lows @ ..], [high, highs @ ..]) = (lows, highs) else {
            return Ok(self
                .types
                .bool(lows.is_empty() && (op == CompareOp::Le || !highs.is_empty())));
        };
        let are_equal = self.compare(CompareOp::Eq, *low, *high)?;
        self.conditional(
            are_equal,
            |this| this.compare_in_turn(op, lows, highs),
            |this| this.compare(op, *low, *high),
        )
    }

    fn equal(&mut self, a: Operand, b: Operand) -> RuleResult {
        match (a.ty.kind, b.ty.kind) {
            (TypeKind::None, _) | (_, TypeKind::None) => self.identical(a, b),
            _ if self.types.is_wide_integer(a) => {
                self.call_method_named(a, Mark::Equals.name(), &[b])
            }
            _ if self.types.is_wide_integer(b) => self.equal(b, a),
            (left, right) if are_alike(left, right) => {
                match (self.types.known_text(a), self.types.known_text(b)) {
                    (Some(left), Some(right)) => Ok(self.types.bool(left.is(&right))),
                    _ => self.call_library(Library::TextEq, &[a, b]),
                }
            }
            (TypeKind::List(_), TypeKind::List(_)) => self.equal_lists(a, b),
            (TypeKind::Tuple(_), TypeKind::Tuple(_)) => {
                let (lefts, rights) = (self.steps().all_parts(a)?, self.steps().all_parts(b)?);
                let mut all = self.types.bool(lefts.len() == rights.len());
                for (left, right) in lefts.into_iter().zip(rights) {
                    let next = |this: &mut Self| this.compare(CompareOp::Eq, left, right);
                    all = self.conditional(all, next, |this| Ok(this.types.bool(false)))?;
                }
                Ok(all)
            }
            (TypeKind::Instance(_), TypeKind::Instance(_))
                if self.types.is_pointer(a) || self.types.has_class_mark(a.ty, Mark::ByValue) =>
            {
                self.call_method_named(a, Mark::Equals.name(), &[b])
            }
            (TypeKind::Instance(_), TypeKind::Instance(_)) => {
                for operand in [a, b] {
                    self.warn_if_defined(
                        operand,
                        &[SpecialMethod::Eq, SpecialMethod::Cmp],
                        Warning::IgnoredEquality,
                    );
                }
                self.identical(a, b)
            }
            (TypeKind::Choice(_), TypeKind::Choice(_))
            | (TypeKind::Erased, TypeKind::Erased)
            | (TypeKind::WeakRef(_), TypeKind::WeakRef(_))
            | (TypeKind::Method(..), TypeKind::Method(..)) => self.identical(a, b),
            _ => Err(self
                .explain()
                .wrong_operands(WrittenOperator::Compare(CompareOp::Eq), a, b)
                .into()),
        }
    }

    fn identical(&mut self, a: Operand, b: Operand) -> RuleResult {
        let are_refs =
            [a, b].iter().all(|value| self.types.storage(value.ty) == Some(Storage::Ref));
        match (a.ty.kind, b.ty.kind) {
            (TypeKind::Unknown, _) | (_, TypeKind::Unknown) => {
                self.steps().emit(Action::Copy, &[], Type::BOOL)
            }
            (_, TypeKind::None) => self.steps().compare_with_none(a, true),
            (TypeKind::None, _) => self.steps().compare_with_none(b, true),
            (TypeKind::Choice(left), TypeKind::Choice(right)) => {
                let can_meet = a.ty.nullable && b.ty.nullable
                    || self.types.sets.overlap(left, right, self.here.at);
                let result = if can_meet && !(a.ty.is_known() && b.ty.is_known()) {
                    let words = [
                        self.steps().convert(a, TypeKind::Word)?,
                        self.steps().convert(b, TypeKind::Word)?,
                    ];
                    self.steps().emit(Action::Op(Prim::WordEq.into()), &words, Type::BOOL)?
                } else {
                    let constant = self.types.bool(can_meet);
                    self.here.new_slot(constant.ty)
                };
                self.steps().learn_class(result, a, b);
                self.steps().learn_class(result, b, a);
                for (subject, other) in [(a, b), (b, a)] {
                    if can_meet && other.ty.is_known() {
                        self.here.learn(result, true, subject, other.ty);
                    }
                }
                Ok(result)
            }
            (TypeKind::Method(left, _), TypeKind::Method(right, _)) if left != right => {
                Ok(self.types.bool(false))
            }
            _ if self.types.is_pointer(a) && self.types.is_pointer(b) => self.equal(a, b),
            (TypeKind::Instance(_), TypeKind::Instance(_))
                if a.ty.is_known() && b.ty.is_known() =>
            {
                Ok(self.types.bool(a.ty.constant == b.ty.constant))
            }
            (TypeKind::Tuple(_), TypeKind::Tuple(_)) => {
                Err(self.error("tuples have no identity").help("compare them with `==`").into())
            }
            (left, right) if are_refs => {
                let result =
                    self.steps().emit(Action::Op(Prim::RefEq.into()), &[a, b], Type::BOOL)?;
                if let (TypeKind::Instance(left), TypeKind::Instance(right)) = (left, right) {
                    for (subject, other, class) in [(a, b, right), (b, a, left)] {
                        if !other.ty.nullable {
                            let ty = self.types.as_instance_of(subject.ty, class);
                            self.here.learn(result, true, subject, ty);
                        }
                    }
                }
                Ok(result)
            }
            (left, right) if left.is_integer() && right.is_integer() || are_alike(left, right) => {
                self.compare(CompareOp::Eq, a, b)
            }
            (TypeKind::Float, TypeKind::Float) => self.compare(CompareOp::Eq, a, b),
            _ => {
                let nones = [
                    self.steps().compare_with_none(a, true)?,
                    self.steps().compare_with_none(b, true)?,
                ];
                self.steps().both(nones[0], nones[1])
            }
        }
    }

    fn contains(&mut self, container: Operand, item: Operand) -> RuleResult {
        let container = self.present(container)?;
        match container.ty.kind {
            TypeKind::List(_) => self.list_contains(container, item),
            TypeKind::Dict(_) => self.dict_contains(container, item),
            TypeKind::Tuple(_) => {
                let candidates = self.steps().all_parts(container)?;
                self.is_among(item, &candidates)
            }
            kind if are_alike(kind, item.ty.kind)
                || kind == TypeKind::ByteArray
                || item.ty.kind == TypeKind::None =>
            {
                if let (TypeKind::Char, Some(text)) =
                    (item.ty.kind, self.types.known_text(container))
                    && let Some(bytes) = text.as_bytes().filter(|bytes| bytes.len() <= 8)
                {
                    let chars: Vec<_> = bytes
                        .iter()
                        .map(|&byte| self.types.scalar(TypeKind::Char, byte.into()))
                        .collect();
                    return self.is_among(item, &chars);
                }
                let args = [container, self.present(item)?];
                self.call_library(Library::TextContains, &args)
            }
            _ if self.has_method(container, SpecialMethod::Contains) => {
                let found = self.call_method_named(container, SpecialMethod::Contains, &[item])?;
                self.truth(found)
            }
            _ => Err(self
                .explain()
                .wrong_operands(WrittenOperator::Compare(CompareOp::In), item, container)
                .into()),
        }
    }

    fn is_among(&mut self, item: Operand, candidates: &[Operand]) -> RuleResult {
        let mut any = self.types.bool(false);
        for &candidate in candidates {
            let test = self.compare(CompareOp::Eq, item, candidate)?;
            any = self.steps().either(any, test)?;
        }
        Ok(any)
    }
}
