//! The intrinsics that reach into strings, lists and dicts.

use kindling_ir::{Fault, Storage};
use kindling_load::rpython::Intrinsic;

use crate::errors::RuleResult;
use crate::errors::conflicts::JoinPoint;
use crate::rules::Typer;
use crate::typed::{Action, ContainerField, Operand};
use crate::types::{ArrayRole, Integer, Type, TypeKind};

impl Typer<'_> {
    fn holds_refs(&mut self, array: Operand) -> bool {
        let TypeKind::List(list) = array.ty.kind else { return false };
        let item = self.read(self.types.list(list).items);
        self.types.storage(item) == Some(Storage::Ref)
    }

    /// Makes two strings or lists store their items alike.
    fn match_items(&mut self, a: Type, b: Type) {
        match (a.kind, b.kind) {
            (TypeKind::List(a), TypeKind::List(b)) => {
                self.merge(self.types.list(a).items, self.types.list(b).items, JoinPoint::Items);
            }
            (TypeKind::List(list), text) | (text, TypeKind::List(list)) => {
                let character = if text.is_unicode() { TypeKind::UniChar } else { TypeKind::Char };
                self.write(self.types.list(list).items, Type::of(character), JoinPoint::Items);
            }
            _ => {}
        }
    }

    fn member_type(&mut self, container: Operand, member: ContainerField) -> RuleResult<Type> {
        let item = match (container.ty.kind, member) {
            (_, ContainerField::Length | ContainerField::Used | ContainerField::Filled) => {
                return Ok(Type::COUNT);
            }
            (TypeKind::List(list), ContainerField::Items) => {
                let def = self.types.list(list);
                return Ok(self.types.array_of(self.types.content(def.items), def.role()));
            }
            (TypeKind::Dict(dict), _) => {
                let def = self.types.dict(dict);
                match (member, def.functions) {
                    (ContainerField::Keys, _) => self.read(def.keys),
                    (ContainerField::Values, _) => self.read(def.values),
                    (ContainerField::Eq, Some([equality, _])) => return Ok(self.read(equality)),
                    (ContainerField::Hash, Some([_, hash])) => return Ok(self.read(hash)),
                    _ => Type::of(TypeKind::Int(Integer::I32)),
                }
            }
            _ => {
                return Err(self
                    .explain()
                    .wrong_type(container, "this must be a list or a dict")
                    .into());
            }
        };
        Ok(self.types.array_of(item, ArrayRole::Plain).nullable(true))
    }

    pub(super) fn storage_intrinsic(
        &mut self,
        name: Intrinsic,
        args: &[Operand],
    ) -> RuleResult<Option<Operand>> {
        let is_sequence = |value: Operand| {
            matches!(
                value.ty.kind,
                TypeKind::Str | TypeKind::Unicode | TypeKind::ByteArray | TypeKind::List(_)
            )
        };
        Ok(Some(match (name, args) {
            (Intrinsic::NewLike, &[model, length])
                if is_sequence(model) || model.ty.kind.is_character() =>
            {
                let length = self.integer(length, "a length")?;
                self.allocate(Action::NewSequence, &[length], Type::of(model.ty.kind.widened()))?
            }
            (Intrinsic::NewDictLike, &[model]) => {
                self.allocate(Action::NewDict, &[], Type::of(model.ty.kind))?
            }
            (Intrinsic::GetItem, &[sequence, index]) => {
                let index = self.integer(index, "an index")?;
                let item = self.item_at(sequence, index)?;
                match (sequence.ty.kind, item.ty.kind) {
                    (TypeKind::None, _) => return self.fail(Fault::NoneUsed),
                    (TypeKind::List(_), TypeKind::Int(integer)) if integer.bits < 64 => {
                        self.steps().convert(item, Type::INT.kind)?
                    }
                    (TypeKind::List(_), _) => item,
                    _ => self.steps().reinterpret(item, Type::COUNT)?,
                }
            }
            (Intrinsic::SetItem, &[sequence, index, value]) if is_sequence(sequence) => {
                if let TypeKind::List(list) = sequence.ty.kind {
                    let items = self.changing(list, false);
                    self.write(items, value.ty.varying(), JoinPoint::Items);
                }
                let index = self.integer(index, "an index")?;
                self.steps().effect(Action::SetItem, &[sequence, index, value])?
            }
            (Intrinsic::CopyItems, &[source, target, from, to, count])
                if is_sequence(source) && is_sequence(target) =>
            {
                if let TypeKind::List(list) = target.ty.kind {
                    self.changing(list, false);
                }
                self.match_items(source.ty, target.ty);
                let [from, to, count] =
                    [from, to, count].map(|number| self.integer(number, "an index"));
                self.steps().effect(Action::CopyItems, &[source, target, from?, to?, count?])?
            }
            (Intrinsic::ExpectText, &[model, text]) => {
                let is_wide = |value: Operand| value.ty.kind.is_unicode();
                let fits = text.ty.kind.is_text() && is_wide(text) == is_wide(model);
                if !fits && text.ty.kind != TypeKind::None {
                    let wanted = if is_wide(model) { "a unicode string" } else { "a str" };
                    return Err(self
                        .explain()
                        .wrong_type(text, &format!("this needs {wanted}"))
                        .into());
                }
                Type::NONE.into()
            }
            (Intrinsic::HoldsRefs, &[array]) => {
                let holds = self.holds_refs(array);
                self.types.bool(holds)
            }
            (Intrinsic::ClearItem, &[array, index]) => match self.holds_refs(array) {
                true => self.steps().effect(Action::SetItem, &[array, index, Type::NONE.into()])?,
                false => Type::NONE.into(),
            },
            (Intrinsic::GetField, &[container, name]) => {
                let member = self.row(name, ContainerField::from_name)?;
                let ty = self.member_type(container, member)?;
                self.steps().emit(Action::GetMember(member), &[container], ty)?
            }
            (Intrinsic::SetField, &[container, name, value]) => {
                let member = self.row(name, ContainerField::from_name)?;
                self.steps().effect(Action::SetMember(member), &[container, value])?
            }
            _ => return Ok(None),
        }))
    }
}
