//! The prebuilt heap: live objects, written as the guest will find them.

use kindling_infer::typed::ContainerField;
use kindling_infer::types::{ArrayRole, Integer, Type, TypeKind, scalar_bits};
use kindling_infer::{PrebuiltAttribute, dict_entries};
use kindling_ir::{Const, FieldId, LayoutId, Storage};
use kindling_load::{Identity, Value};
use kindling_source::Span;
use rustc_hash::FxHashMap;

use crate::ProgramLowering;

#[derive(Default)]
pub(crate) struct ImageObjects {
    /// A tuple may be needed in several layouts. Every other object has one.
    addresses: FxHashMap<(Identity, Option<LayoutId>), u32>,
    /// Objects that have an address and no contents yet.
    unfilled: Vec<(u32, Value, Type)>,
    /// The words of functions and frozen objects.
    words: FxHashMap<Identity, u32>,
}

impl ImageObjects {
    pub fn list_into(&self, addresses: &mut super::Addresses) {
        for ((identity, _), &address) in &self.addresses {
            let first = addresses.entry(identity.clone()).or_insert(address);
            *first = address.min(*first);
        }
    }
}

impl ProgramLowering<'_> {
    /// A live value as a value of a type that admits it, unless that has no content.
    pub(crate) fn constant(&mut self, value: &Value, ty: Type) -> Option<Const> {
        let value_type = self.value_type(ty)?;
        let bits = match (ty.kind, value) {
            (_, Value::None) => 0,
            (TypeKind::Method(..), Value::Method(method)) => {
                return self.constant(method.receiver.as_ref()?, self.parts(ty)[0]);
            }
            (kind, _) => match scalar_bits(value, kind) {
                Some(bits) => bits,
                None if matches!(kind, TypeKind::Choice(_) | TypeKind::Word) => {
                    self.word(value).into()
                }
                None => self.address(value, ty).into(),
            },
        };
        let bits = if ty.kind == TypeKind::Word { Storage::Word.extend(bits) } else { bits };
        Some(Const { ty: value_type, bits })
    }

    /// The number that stands for a class, a function or a frozen object.
    pub(crate) fn word(&mut self, value: &Value) -> u32 {
        match value {
            Value::None => 0,
            Value::Bool(flag) => (*flag).into(),
            Value::StaticMethod(wrapper) => self.word(&wrapper.function),
            Value::Method(method) if method.receiver.is_none() => self.word(&method.function),
            _ => match value.as_class().and_then(|class| self.types.classes.id(class)) {
                Some(class) => self.class_layout(class).as_u32(),
                None => {
                    let next = self.layouts.last_class + 1 + self.heap.words.len() as u32;
                    *self.heap.words.entry(value.identity()).or_insert(next)
                }
            },
        }
    }

    fn allocate(&mut self, layout: LayoutId, length: usize) -> u32 {
        self.program.image.allocate(layout, &self.program.layouts[layout], length as u32)
    }

    pub(crate) fn address(&mut self, value: &Value, ty: Type) -> u32 {
        // The place that holds an object may know it by a base class, or by a snapshot.
        let ty = self.types.prebuilt.get(&value.identity()).copied().unwrap_or(ty);
        if ty.kind == TypeKind::Erased {
            let [key, content] = [PrebuiltAttribute::ErasedKey, PrebuiltAttribute::ErasedValue]
                .map(|name| self.interpreter.get_attr(value, name.name()).unwrap_or_default());
            let Some(&cell) = self.types.erased.get(&key.identity()) else { return 0 };
            return self
                .constant(&content, self.types.content(cell))
                .map_or(0, |erased| erased.bits as u32);
        }
        let record = ty.kind.parts().map(|_| self.record_layout(ty));
        let key = (value.identity(), record);
        // Tuples with one layout can still differ in those of the tuples within them.
        let is_shared = !self.parts(ty).iter().any(|part| matches!(part.kind, TypeKind::Tuple(_)));
        if let Some(&address) = self.heap.addresses.get(&key).filter(|_| is_shared) {
            return address;
        }
        let address = match (value.plain(), ty.kind) {
            (Value::Str(text), _) => self.text(ty, text.len(), text),
            (Value::ByteArray(array), _) => {
                let bytes = array.bytes.borrow();
                self.text(ty, bytes.len(), &bytes)
            }
            (Value::Unicode(text), _) => {
                let bytes: Vec<_> = text.iter().flat_map(|code| code.to_le_bytes()).collect();
                self.text(ty, text.len(), &bytes)
            }
            (_, kind) => {
                let mut length = 0;
                let layout = match (kind, record, self.container_layout(ty)) {
                    (_, Some(layout), _) | (_, _, Some(layout)) => layout,
                    (TypeKind::Instance(class), ..) => self.class_layout(class),
                    _ => {
                        length = self.interpreter.len(value).unwrap_or_default();
                        self.items_layout(ty)
                    }
                };
                let address = self.allocate(layout, length);
                self.heap.unfilled.push((address, value.clone(), ty));
                address
            }
        };
        self.heap.addresses.insert(key, address);
        address
    }

    fn text(&mut self, ty: Type, length: usize, bytes: &[u8]) -> u32 {
        let layout = self.items_layout(ty);
        let address = self.allocate(layout, length);
        self.program.image.write_bytes(address + self.program.items(layout).offset, bytes);
        address
    }

    /// Writes the contents of every object that has an address, and of those that they refer to.
    pub(crate) fn fill_objects(&mut self) {
        while let Some((address, value, ty)) = self.heap.unfilled.pop() {
            if let Err(raised) = self.fill(address, &value, ty) {
                self.errors.push(self.interpreter.diagnostic(&raised, Span::NONE));
            }
        }
    }

    fn fill(&mut self, address: u32, value: &Value, ty: Type) -> kindling_load::Result<()> {
        match (ty.kind, value) {
            (TypeKind::Instance(class), Value::Instance(instance)) => {
                let dict = instance.dict();
                for (name, field, ty) in self.attributes(class) {
                    let default =
                        || self.types.classes.lookup(class, &name).map(|(value, _)| value);
                    if let Some(value) = dict.get_name(name).or_else(default) {
                        self.write_field(address, Some(field), &value, ty);
                    }
                }
            }
            (TypeKind::List(_), _) => {
                let (items, array) = (self.interpreter.collect(value)?, self.items_layout(ty));
                match self.container_layout(ty) {
                    Some(list) => {
                        self.write_count(address, list, ContainerField::Length, items.len());
                        self.write_array(
                            address,
                            (list, ContainerField::Items),
                            array,
                            &items,
                            self.item_type(ty),
                        );
                    }
                    None => self.write_items(address, array, &items, self.item_type(ty)),
                }
            }
            (TypeKind::Dict(_), _) => self.fill_dict(address, value, ty)?,
            (TypeKind::WeakRef(_), Value::WeakRef(reference)) => {
                let layout = self.record_layout(ty);
                self.write_field(
                    address,
                    self.member(layout, 0),
                    &reference.get().unwrap_or_default(),
                    self.parts(ty)[0],
                );
            }
            _ => {
                let (layout, items) =
                    (self.record_layout(ty), value.as_sequence().unwrap_or_default());
                for (index, (item, &part)) in items.iter().zip(&*self.parts(ty)).enumerate() {
                    self.write_field(address, self.member(layout, index), item, part);
                }
            }
        }
        Ok(())
    }

    /// The index is left to be built on first use, so that nothing is hashed here.
    fn fill_dict(&mut self, address: u32, value: &Value, ty: Type) -> kindling_load::Result<()> {
        let (TypeKind::Dict(dict), Some(layout)) = (ty.kind, self.container_layout(ty)) else {
            return Ok(());
        };
        let def = self.types.dict(dict);
        if def.functions.is_some() {
            for (member, name) in [
                (ContainerField::Eq, PrebuiltAttribute::KeyEq),
                (ContainerField::Hash, PrebuiltAttribute::KeyHash),
            ] {
                let function = self.interpreter.get_attr(value, name.name())?;
                self.write_field(
                    address,
                    self.member(layout, member as usize),
                    &function,
                    self.member_type(ty, member),
                );
            }
        }
        let (keys, values): (Vec<_>, Vec<_>) =
            dict_entries(self.interpreter, value)?.into_iter().unzip();
        if keys.is_empty() {
            return Ok(());
        }
        self.write_count(address, layout, ContainerField::Length, keys.len());
        self.write_count(address, layout, ContainerField::Used, keys.len());
        // The first lookup fills the hashes and the index. They are made here so that no lookup allocates.
        let slots = (keys.len() * 3).div_ceil(2).next_power_of_two();
        let table = self.array_layout(Type::of(TypeKind::Int(Integer::I32)), ArrayRole::Plain);
        for (member, length) in
            [(ContainerField::Hashes, keys.len()), (ContainerField::Index, slots)]
        {
            let array = self.allocate(table, length);
            self.write_bits(address, self.member(layout, member as usize), array.into());
        }
        for (member, items, cell) in
            [(ContainerField::Keys, keys, def.keys), (ContainerField::Values, values, def.values)]
        {
            let item = self.types.content(cell);
            let array = self.array_layout(item, ArrayRole::Plain);
            self.write_array(address, (layout, member), array, &items, item);
        }
        Ok(())
    }

    fn write_bits(&mut self, object: u32, field: Option<FieldId>, bits: u64) {
        if let Some(field) = field.map(|field| &self.program.fields[field]) {
            self.program.image.write(object + field.offset, field.storage, bits);
        }
    }

    fn write_field(&mut self, object: u32, field: Option<FieldId>, value: &Value, ty: Type) {
        if let Some(constant) = self.constant(value, ty) {
            self.write_bits(object, field, constant.bits);
        }
    }

    fn write_count(&mut self, object: u32, layout: LayoutId, member: ContainerField, count: usize) {
        self.write_bits(object, self.member(layout, member as usize), count as u64);
    }

    /// Makes an array, and stores it in a member of a container.
    fn write_array(
        &mut self,
        object: u32,
        (layout, member): (LayoutId, ContainerField),
        array: LayoutId,
        items: &[Value],
        item: Type,
    ) {
        let address = self.allocate(array, items.len());
        self.write_items(address, array, items, item);
        self.write_bits(object, self.member(layout, member as usize), address.into());
    }

    fn write_items(&mut self, address: u32, layout: LayoutId, items: &[Value], item: Type) {
        let place = self.program.items(layout);
        for (index, value) in (0..).zip(items) {
            if let Some(constant) = self.constant(value, item) {
                self.program.image.write(
                    address + place.offset + index * place.storage.size(),
                    place.storage,
                    constant.bits,
                );
            }
        }
    }
}
