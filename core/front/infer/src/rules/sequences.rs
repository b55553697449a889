//! What tuples, strings and lists have in common: lengths, items and slices.

use kindling_ir::{Fault, Prim};
use kindling_load::{BuiltinMethod, SpecialMethod, Value};

use crate::errors::RuleResult;
use crate::errors::conflicts::JoinPoint;
use crate::errors::explainer::Complaint;
use crate::program::library::Library;
use crate::rules::Typer;
use crate::typed::{Action, Operand};
use crate::types::{Integer, Type, TypeKind};

const MAX_TUPLE_DEPTH: usize = 64;
/// A type is a tree, which nested tuples can double at each level.
const MAX_TUPLE_ITEMS: usize = 100_000;

impl Typer<'_> {
    pub(super) fn tuple(&mut self, items: &[Operand]) -> RuleResult {
        self.check_tuple_size(items.iter().map(|item| item.ty))?;
        if items.iter().any(|item| self.types.nests_deeper(item.ty, MAX_TUPLE_DEPTH)) {
            return Err(self.error("this tuple is nested without end").help("use a class").into());
        }
        self.steps().pack(TypeKind::Tuple, items)
    }
    pub(super) fn check_tuple_size(&self, parts: impl Iterator<Item = Type>) -> RuleResult<()> {
        if self.types.has_more_items(parts, MAX_TUPLE_ITEMS) {
            let message =
                format!("this tuple has more than {MAX_TUPLE_ITEMS} items at all its levels");
            return Err(self.error(message).help("use a list or a class").into());
        }
        Ok(())
    }

    pub(super) fn length(&mut self, value: Operand) -> RuleResult {
        let value = self.present(value)?;
        if let (TypeKind::List(list), Some(Value::List(prebuilt))) =
            (value.ty.kind, self.types.value(value.ty).cloned())
            && self.types.list(list).resized.is_none()
        {
            // The block is typed again if the list turns out to be resized.
            let snapshot = self.types.snapshot(value.ty);
            self.here.notes.snapshots.push((value.ty, snapshot));
            return Ok(self.types.int(prebuilt.items.borrow().len() as i64));
        }
        self.length_of(value)
    }

    /// The length of a value that is not `None`.
    pub(super) fn length_of(&mut self, value: Operand) -> RuleResult {
        match (value.ty.kind, self.types.known_text(value)) {
            (TypeKind::Tuple(parts), _) => Ok(self.types.int(self.types.parts(parts).len() as i64)),
            (TypeKind::Char | TypeKind::UniChar, _) => Ok(self.types.int(1)),
            (_, Some(Value::Str(text))) => Ok(self.types.int(text.len() as i64)),
            (_, Some(Value::Unicode(text))) => Ok(self.types.int(text.len() as i64)),
            _ if self.is_never_filled(value.ty) => Ok(self.types.int(0)),
            (
                TypeKind::Str
                | TypeKind::Unicode
                | TypeKind::ByteArray
                | TypeKind::List(_)
                | TypeKind::Dict(_),
                _,
            ) => self.steps().emit(Action::Length, &[value], Type::COUNT),
            _ => self.special_method(
                value,
                SpecialMethod::Len,
                &[],
                Complaint::Needs("`len` needs a string, a list, a dict or a tuple"),
            ),
        }
    }

    /// Whether this is a list or a dict that nothing puts an item in.
    fn is_never_filled(&mut self, container: Type) -> bool {
        let items = match container.kind {
            TypeKind::List(list) => self.types.list(list).items,
            TypeKind::Dict(dict) => self.types.dict(dict).keys,
            _ => return false,
        };
        self.read(items).is_never()
    }

    /// An index as a position in the sequence, which is checked.
    pub(super) fn position(&mut self, sequence: Operand, index: Operand) -> RuleResult {
        let written = self.integer(index, "an index")?;
        let (mut index, length) = (written, self.length_of(sequence)?);
        if !index.ty.nonneg {
            let is_negative = self.steps().prim_with(Prim::IntLt, index, 0, Type::BOOL)?;
            let from_end = self.steps().prim(Prim::IntAdd, &[index, length], Type::INT)?;
            index = self.steps().select(is_negative, from_end, index, Type::INT)?;
        }
        let is_inside = self.steps().prim(Prim::UintLt, &[index, length], Type::BOOL)?;
        self.check_with(Fault::IndexOutOfRange, is_inside, &[written, length])?;
        Ok(index)
    }

    /// An item of a string or a list, with no check.
    pub(super) fn item_at(&mut self, sequence: Operand, position: Operand) -> RuleResult {
        let ty = match sequence.ty.kind {
            TypeKind::List(list) => self.read(self.types.list(list).items),
            TypeKind::Str => Type::of(TypeKind::Char),
            TypeKind::Unicode => Type::of(TypeKind::UniChar),
            TypeKind::ByteArray => Type::COUNT,
            _ => return Ok(sequence),
        };
        self.steps().emit(Action::GetItem, &[sequence, position], ty)
    }

    pub(super) fn get_item(&mut self, object: Operand, index: Operand) -> RuleResult {
        let object = self.present(object)?;
        match object.ty.kind {
            TypeKind::Tuple(parts) => {
                let count = self.types.parts(parts).len() as i64;
                let Some(index) = self.types.known_int(index) else {
                    let error = self.error("a tuple can only be indexed by a constant");
                    let error = error.note("each item of a tuple has a type of its own");
                    return Err(error
                        .help("use a list, or loop over `unrolling_iterable(range(n))`")
                        .into());
                };
                if !(-count..count).contains(&index) {
                    let message = format!("index {index} is outside a tuple of {count} items");
                    return Err(self.error(message).into());
                }
                self.steps().part(object, index.rem_euclid(count) as usize)
            }
            TypeKind::Dict(_) => self.dict_get_item(object, index),
            kind if kind.is_text() || matches!(kind, TypeKind::List(_)) => {
                let position = self.position(object, index)?;
                if let (Some(text), Some(at)) =
                    (self.types.known_text(object), self.types.known_int(position))
                    && let Ok(character) = self.interpreter.get_item(&text, &Value::Int(at))
                {
                    return self.constant(&character);
                }
                self.item_at(object, position)
            }
            _ => self.special_method(
                object,
                SpecialMethod::GetItem,
                &[index],
                Complaint::Cannot("this can't be indexed"),
            ),
        }
    }

    pub(super) fn set_item(
        &mut self,
        object: Operand,
        index: Operand,
        value: Operand,
    ) -> RuleResult {
        let object = self.present(object)?;
        let value = match object.ty.kind {
            TypeKind::List(list) => {
                let items = self.changing(list, false);
                self.write(items, value.ty.varying(), JoinPoint::Items);
                value
            }
            TypeKind::ByteArray if value.ty.kind == TypeKind::Char => value,
            TypeKind::ByteArray => {
                let byte = self.integer(value, "an item of a bytearray")?;
                self.steps().wrap(byte, Integer { bits: 8, signed: false })?
            }
            TypeKind::Dict(_) => return self.dict_set_item(object, index, value),
            _ => {
                return self.special_method(
                    object,
                    SpecialMethod::SetItem,
                    &[index, value],
                    Complaint::Cannot("the items of this can't be assigned"),
                );
            }
        };
        let position = self.position(object, index)?;
        self.steps().effect(Action::SetItem, &[object, position, value])
    }

    pub(super) fn del_item(&mut self, object: Operand, index: Operand) -> RuleResult {
        let object = self.present(object)?;
        match object.ty.kind {
            TypeKind::List(_) => {
                self.list_method(object, BuiltinMethod::Pop.name().into(), &[index])
            }
            TypeKind::Dict(_) => self.dict_del_item(object, index),
            _ => self.special_method(
                object,
                SpecialMethod::DelItem,
                &[index],
                Complaint::Cannot("the items of this can't be deleted"),
            ),
        }
    }

    fn bounds(&mut self, start: Operand, stop: Operand) -> RuleResult<[Operand; 2]> {
        let mut bound = |bound: Operand, missing| match bound.ty.kind {
            TypeKind::None => Ok(self.types.int(missing)),
            _ => self.integer(bound, "a bound of a slice"),
        };
        Ok([bound(start, 0)?, bound(stop, i64::MAX)?])
    }

    pub(super) fn get_slice(
        &mut self,
        object: Operand,
        start: Operand,
        stop: Operand,
    ) -> RuleResult {
        let object = self.present(object)?;
        let [start, stop] = self.bounds(start, stop)?;
        match object.ty.kind {
            TypeKind::Tuple(_) => {
                let (Some(start), Some(stop)) =
                    (self.types.known_int(start), self.types.known_int(stop))
                else {
                    return Err(self.error("a tuple can only be sliced by constants").into());
                };
                let items = self.steps().all_parts(object)?;
                let count = items.len() as i64;
                let clamp =
                    |at: i64| if at < 0 { (at + count).max(0) } else { at.min(count) } as usize;
                self.tuple(items.get(clamp(start)..clamp(stop)).unwrap_or_default())
            }
            TypeKind::List(list) => {
                let ty = self.list_sharing(self.types.list(list).items);
                self.call_helper(Library::ListSlice, &[ty.into(), object, start, stop], ty)
            }
            kind if kind.is_text() => self.call_library(Library::TextSlice, &[object, start, stop]),
            _ => self.special_method(
                object,
                SpecialMethod::GetSlice,
                &[start, stop],
                Complaint::Cannot("this can't be sliced"),
            ),
        }
    }

    pub(super) fn set_slice(
        &mut self,
        object: Operand,
        start: Operand,
        stop: Operand,
        value: Operand,
    ) -> RuleResult {
        let object = self.present(object)?;
        let [start, stop] = self.bounds(start, stop)?;
        let TypeKind::List(list) = object.ty.kind else {
            let complaint = Complaint::Needs("only a list's slices can be assigned");
            return self.special_method(
                object,
                SpecialMethod::SetSlice,
                &[start, stop, value],
                complaint,
            );
        };
        let (items, span) = (self.changing(list, false), self.here.span);
        if !self.types.is_sealed(items) {
            self.types.list_mut(list).spliced.get_or_insert(span);
        }
        let value = self.list_like(value, items)?;
        self.call_helper(Library::ListSetSlice, &[object, start, stop, value], Type::NONE)
    }

    pub(super) fn del_slice(
        &mut self,
        object: Operand,
        start: Operand,
        stop: Operand,
    ) -> RuleResult {
        let object = self.present(object)?;
        let [start, stop] = self.bounds(start, stop)?;
        let TypeKind::List(list) = object.ty.kind else {
            let complaint = Complaint::Needs("only a list's slices can be deleted");
            return self.special_method(object, SpecialMethod::DelSlice, &[start, stop], complaint);
        };
        self.changing(list, true);
        self.call_helper(Library::ListDelSlice, &[object, start, stop], Type::NONE)
    }

    pub(super) fn unpack(&mut self, sequence: Operand, count: usize) -> RuleResult {
        let sequence = self.present(sequence)?;
        match sequence.ty.kind {
            TypeKind::Tuple(parts) if self.types.parts(parts).len() == count => Ok(sequence),
            kind if kind.is_text() || matches!(kind, TypeKind::List(_)) => {
                let length = self.length_of(sequence)?;
                let fits = self.steps().prim_with(Prim::IntEq, length, count as i64, Type::BOOL)?;
                self.check(Fault::BadUnpack, fits)?;
                let item = |index| {
                    let index = self.types.int(index as i64);
                    self.item_at(sequence, index)
                };
                let items = (0..count).map(item).collect::<RuleResult<Vec<_>>>()?;
                self.tuple(&items)
            }
            _ => Err(self
                .explain()
                .wrong_type(sequence, &format!("this must have {count} items to unpack"))
                .into()),
        }
    }
}
