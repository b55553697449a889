//! Making, reading and writing instances, tuples, strings and containers.

use kindling_infer::typed::{Action, ContainerField, Operand, TypedStep};
use kindling_infer::types::{ClassId, Type, TypeKind};
use kindling_ir::{Fault, FieldId, LayoutId, Op, Prim, Storage, Value};
use kindling_syntax::Name;

use crate::function::{FunctionWriter, SlotValue};

impl FunctionWriter<'_, '_, '_> {
    pub fn object_step(&mut self, step: &TypedStep) -> SlotValue {
        let (args, ty) = (&step.args[..], step.ty);
        match step.action {
            Action::New => return SlotValue::One(self.new_instance(ty)),
            Action::GetAttr(class, name) => return self.get_attribute(args[0], class, name),
            Action::SetAttr(class, name) => {
                if let Some((field, ty)) = self.lowering.attribute(class, name) {
                    let (object, value) = (self.value(args[0]), self.value_as(args[1], ty));
                    self.force_for(field, object);
                    self.set_field(Some(field), object, value);
                }
            }
            Action::Force => {
                if let TypeKind::Instance(class) = args[0].ty.kind {
                    let object = self.value(args[0]);
                    self.force(self.lowering.class_layout(class), object);
                }
            }
            Action::Pack => {
                let parts: Vec<_> = args.iter().map(|&arg| (self.held(arg), arg.ty)).collect();
                return match ty.kind {
                    TypeKind::Tuple(_) | TypeKind::Cursor(..) => SlotValue::Parts(parts.into()),
                    _ => SlotValue::One(self.record(&parts, ty)),
                };
            }
            Action::Part(index) => {
                let (held, own) = self.part(&self.held(args[0]), args[0].ty, index);
                let is_lazy =
                    matches!(held, SlotValue::Parts(_)) || own.kind == ty.kind && !own.is_known();
                return if is_lazy { held } else { self.convert(&held, own, ty).into() };
            }
            Action::SetPart(index) => {
                let (layout, part) = (
                    self.lowering.record_layout(args[0].ty),
                    self.lowering.parts(args[0].ty)[index],
                );
                let (object, value) = (self.value(args[0]), self.value_as(args[1], part));
                self.set_field(self.lowering.member(layout, index), object, value);
            }
            Action::NewSequence => return SlotValue::One(self.new_sequence(args[0], ty)),
            Action::NewDict => {
                return self
                    .lowering
                    .container_layout(ty)
                    .map(|layout| self.new_object(layout))
                    .into();
            }
            Action::Length => {
                let object = self.value(args[0]);
                let stored = self.get_member(object, args[0].ty, ContainerField::Length);
                return SlotValue::One(stored.unwrap_or_else(|| {
                    self.builder.value(Op::Length, &[object], kindling_ir::Type::Int)
                }));
            }
            Action::GetItem => return self.get_item(args[0], args[1], ty).into(),
            Action::SetItem => {
                if let Some(value) = self.value_as(args[2], self.lowering.item_type(args[0].ty)) {
                    let ((array, layout), index) = (self.items(args[0]), self.value(args[1]));
                    self.builder.effect(Op::SetItem(layout), &[array, index, value]);
                }
            }
            Action::CopyItems => {
                let ((source, _), (target, layout)) = (self.items(args[0]), self.items(args[1]));
                let values = [&[source, target], &self.values(&args[2..])[..]].concat();
                self.builder.effect(Op::CopyItems(layout), &values);
            }
            Action::GetMember(member) => {
                let object = self.value(args[0]);
                return self.get_member(object, args[0].ty, member).into();
            }
            Action::SetMember(member) => {
                let (object, container) = (self.value(args[0]), args[0].ty);
                let value = self.value_as(args[1], self.lowering.member_type(container, member));
                let field = self.member_field(container, member);
                self.set_field(field, object, value);
            }
            _ => unreachable!("not a step on an object"),
        }
        SlotValue::Nothing
    }

    fn new_object(&mut self, layout: LayoutId) -> Value {
        self.risky(Op::New(layout), &[], Some(kindling_ir::Type::Ref)).expect("it has a result")
    }

    fn get_field(&mut self, field: FieldId, object: Value) -> Value {
        let ty = self.lowering.program.fields[field].storage.ty();
        self.builder.value(Op::GetField(field), &[object], ty)
    }

    fn set_field(&mut self, field: Option<FieldId>, object: Value, value: Option<Value>) {
        if let (Some(field), Some(value)) = (field, value) {
            self.builder.effect(Op::SetField(field), &[object, value]);
        }
    }

    fn new_instance(&mut self, ty: Type) -> Value {
        let TypeKind::Instance(class) = ty.kind else { unreachable!("only an instance is new") };
        let object = self.new_object(self.lowering.class_layout(class));
        for (name, field, ty) in self.lowering.attributes(class) {
            let default = self.lowering.types.classes.lookup(class, &name);
            let value = default.and_then(|(value, _)| self.nonzero_constant(&value, ty));
            self.set_field(Some(field), object, value);
        }
        object
    }

    fn force(&mut self, class: LayoutId, object: Value) {
        if let Some(token) = self.lowering.program.layouts[class].token {
            self.builder.effect(Op::ForceVirtualizable(token), &[object]);
        }
    }

    fn force_for(&mut self, field: FieldId, object: Value) {
        let field = &self.lowering.program.fields[field];
        if field.virtualizable {
            self.force(field.owner, object);
        }
    }

    fn get_attribute(&mut self, object: Operand, class: ClassId, name: Name) -> SlotValue {
        let Some((field, _)) = self.lowering.attribute(class, name) else {
            return SlotValue::Nothing;
        };
        let object = self.value(object);
        self.force_for(field, object);
        let value = self.get_field(field, object);
        let owner = self.lowering.types.classes.field(class, name).map(|(owner, _)| owner);
        if owner.is_some_and(|owner| self.lowering.inferred.unassigned.contains(&(owner, name))) {
            let is_ref = self.builder.function.ty(value) == kindling_ir::Type::Ref;
            let is_set =
                self.builder.prim_with(if is_ref { Prim::RefNe } else { Prim::WordNe }, value, 0);
            self.builder.check(Fault::Unassigned, is_set);
        }
        SlotValue::One(value)
    }

    /// Allocates the object that holds some parts.
    pub fn record(&mut self, parts: &[(SlotValue, Type)], ty: Type) -> Value {
        let (layout, types) = (self.lowering.record_layout(ty), self.lowering.parts(ty));
        let values: Vec<_> = parts
            .iter()
            .zip(&*types)
            .map(|((held, from), &to)| self.convert(held, *from, to))
            .collect();
        let object = self.builder.value(Op::New(layout), &[], kindling_ir::Type::Ref);
        for (index, value) in values.into_iter().enumerate() {
            self.set_field(self.lowering.member(layout, index), object, value);
        }
        object
    }

    /// One part of a tuple or the like, and the type that it is held as.
    pub fn part(&mut self, whole: &SlotValue, ty: Type, index: usize) -> (SlotValue, Type) {
        let part = self.lowering.parts(ty)[index];
        if let SlotValue::Parts(parts) = whole {
            return parts[index].clone();
        }
        let layout = self.lowering.record_layout(ty);
        let field = self.lowering.member(layout, index).filter(|_| !part.is_known());
        let (Some(field), Some(object)) = (field, field.and_then(|_| self.convert(whole, ty, ty)))
        else {
            return (SlotValue::Nothing, part);
        };
        let value = match ty.kind {
            TypeKind::WeakRef(_) => {
                self.builder.load(Storage::Ref, object, self.lowering.program.fields[field].offset)
            }
            _ => self.get_field(field, object),
        };
        (SlotValue::One(value), part)
    }

    fn member_field(&mut self, container: Type, member: ContainerField) -> Option<FieldId> {
        let layout = self.lowering.container_layout(container)?;
        self.lowering.member(layout, member as usize)
    }

    fn get_member(
        &mut self,
        object: Value,
        container: Type,
        member: ContainerField,
    ) -> Option<Value> {
        self.member_field(container, member).map(|field| self.get_field(field, object))
    }

    /// The array that holds the items of a string or a list.
    fn items(&mut self, sequence: Operand) -> (Value, LayoutId) {
        let object = self.value(sequence);
        let array = self.get_member(object, sequence.ty, ContainerField::Items).unwrap_or(object);
        (array, self.lowering.items_layout(sequence.ty))
    }

    fn new_sequence(&mut self, length: Operand, ty: Type) -> Value {
        let (length, layout) = (self.value(length), self.lowering.items_layout(ty));
        let array = self
            .risky(Op::NewArray(layout), &[length], Some(kindling_ir::Type::Ref))
            .expect("it has a result");
        let Some(layout) = self.lowering.container_layout(ty) else { return array };
        let list = self.new_object(layout);
        for (member, value) in [(ContainerField::Length, length), (ContainerField::Items, array)] {
            self.set_field(self.lowering.member(layout, member as usize), list, Some(value));
        }
        list
    }

    fn get_item(&mut self, sequence: Operand, index: Operand, item: Type) -> Option<Value> {
        let gives = self.lowering.value_type(item)?;
        let is_frozen = match sequence.ty.kind {
            TypeKind::List(list) => !self.lowering.types.list(list).mutated,
            kind => kind != TypeKind::ByteArray,
        };
        let ((array, layout), index) = (self.items(sequence), self.value(index));
        let op = if is_frozen { Op::GetFrozenItem(layout) } else { Op::GetItem(layout) };
        Some(self.builder.value(op, &[array, index], gives))
    }
}
