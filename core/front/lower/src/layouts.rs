//! The layouts of instances, strings, containers and tuples.
//!
//! Containers with different types of items get different layouts even where those are stored
//! alike: a write to one then can't change what was read from the other.

use std::rc::Rc;

use cranelift_entity::{EntityRef, SecondaryMap};
use kindling_infer::typed::ContainerField;
use kindling_infer::types::{ArrayRole, ClassId, Integer, Type, TypeKind};
use kindling_ir::{Field, FieldId, Items, Layout, LayoutId, LayoutKind, Mutability, Storage};
use kindling_load::rpython::Mark;
use kindling_syntax::Name;
use rustc_hash::FxHashMap;

use crate::ProgramLowering;

/// What tells the items of containers apart.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct ItemClass {
    storage: Storage,
    kind: std::mem::Discriminant<TypeKind>,
    class: Option<ClassId>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum LayoutKey {
    Text(TypeKind),
    Array(ItemClass, ArrayRole),
    List(LayoutId),
    Dict([LayoutId; 2], [Option<Storage>; 2]),
    /// The parts, and whether they can change.
    Record(Vec<Option<Storage>>, bool),
    WeakRef,
}

#[derive(Default)]
pub(crate) struct Layouts {
    classes: SecondaryMap<ClassId, Option<LayoutId>>,
    /// The number of the last layout that belongs to a class.
    pub last_class: u32,
    attributes: FxHashMap<(ClassId, Name), FieldId>,
    shared: FxHashMap<LayoutKey, LayoutId>,
    /// The field of each part or [`ContainerField`] that has one.
    members: FxHashMap<(LayoutId, usize), FieldId>,
}

/// Packs fields, filling the gaps that alignment leaves.
#[derive(Clone)]
struct FieldPacker {
    end: u32,
    /// The free bytes before `end`.
    gaps: Vec<u32>,
}

impl FieldPacker {
    fn new() -> FieldPacker {
        FieldPacker { end: kindling_abi::header::SIZE, gaps: Vec::new() }
    }

    fn place(&mut self, size: u32) -> u32 {
        let is_free = |start: u32| (start..start + size).all(|byte| self.gaps.contains(&byte));
        if let Some(start) =
            self.gaps.iter().copied().find(|&start| start % size == 0 && is_free(start))
        {
            self.gaps.retain(|byte| !(start..start + size).contains(byte));
            return start;
        }
        let start = self.end.next_multiple_of(size);
        self.gaps.extend(self.end..start);
        self.end = start + size;
        start
    }
}

impl ProgramLowering<'_> {
    fn add_layout(
        &mut self,
        kind: LayoutKind,
        name: impl Into<Rc<str>>,
        parent: Option<LayoutId>,
    ) -> LayoutId {
        let inherited = parent.map(|parent| &self.program.layouts[parent]);
        let layout = Layout {
            name: name.into(),
            kind,
            parent,
            last_subclass: self.program.layouts.next_key(),
            fields: inherited.map_or(Vec::new(), |parent| parent.fields.clone()),
            fixed_size: inherited.map_or(kindling_abi::header::SIZE, |parent| parent.fixed_size),
            items: None,
            token: inherited.and_then(|parent| parent.token),
            finalizer: None,
            weak: false,
        };
        self.program.layouts.push(layout)
    }

    fn add_field(
        &mut self,
        owner: LayoutId,
        packer: &mut FieldPacker,
        name: &str,
        storage: Storage,
        mutability: Mutability,
    ) -> FieldId {
        let field = self.program.fields.push(Field {
            name: name.into(),
            owner,
            offset: packer.place(storage.size()),
            storage,
            mutability,
            frozen_items: false,
            virtualizable: false,
            virtualizable_items: None,
        });
        let layout = &mut self.program.layouts[owner];
        layout.fields.push(field);
        layout.fixed_size = packer.end;
        field
    }

    /// Numbers the classes in preorder and gives them their fields.
    pub(crate) fn lay_out_classes(&mut self) {
        let classes = &self.types.classes;
        self.add_layout(LayoutKind::Instance, "none", None);
        let mut packers = FxHashMap::<ClassId, FieldPacker>::default();
        let mut arrays = Vec::new();
        for class in classes.preorder() {
            let def = &classes[class];
            let mut packer =
                def.parent.map_or_else(FieldPacker::new, |parent| packers[&parent].clone());
            let name = self.unique_name(format!("class {}", def.object.name()));
            let layout = self.add_layout(
                LayoutKind::Instance,
                &name["class ".len()..],
                def.parent.map(|parent| self.class_layout(parent)),
            );
            self.layouts.classes[class] = Some(layout);
            self.layouts.last_class = layout.as_u32();
            for base in classes.ancestry(class) {
                let base = self.class_layout(base);
                self.program.layouts[base].last_subclass = layout;
            }
            if classes.virtualizable_root(class) == Some(class) {
                let token = self.add_field(
                    layout,
                    &mut packer,
                    "$token",
                    Storage::Word,
                    Mutability::Mutable,
                );
                self.program.layouts[layout].token = Some(token);
            }
            for (&name, &cell) in &def.fields {
                let ty = self.types.content(cell);
                // A traceback shows the fields of an exception, so even the constant ones are stored.
                let is_stored =
                    ty.constant.is_none() || def.object.extends(kindling_load::Type::BaseException);
                if let Some(storage) = self.types.storage(ty).filter(|_| is_stored) {
                    let field =
                        self.add_field(layout, &mut packer, &name, storage, Mutability::Mutable);
                    self.layouts.attributes.insert((class, name), field);
                    arrays
                        .extend(self.apply_markings(class, name, field, ty).then_some((field, ty)));
                }
            }
            self.program.layouts[layout].finalizer =
                def.finalizer.map(|body| self.function_id(body));
            packers.insert(class, packer);
        }
        for (field, ty) in arrays {
            self.program.fields[field].virtualizable_items = Some(self.items_layout(ty));
        }
    }

    /// Follows `_immutable_`, `_immutable_fields_` and `_virtualizable_`. Tells whether the field
    /// holds a virtualizable's array.
    fn apply_markings(&mut self, class: ClassId, name: Name, field: FieldId, ty: Type) -> bool {
        let (classes, field) = (&self.types.classes, &mut self.program.fields[field]);
        let is_list = matches!(ty.kind, TypeKind::List(_));
        if let Some(marking) = classes.marking(class, Mark::Virtualizable, name) {
            field.virtualizable = true;
            return is_list && marking.covers_items && !marking.is_quasi;
        }
        match classes.marking(class, Mark::ImmutableFields, name) {
            Some(marking) => {
                field.mutability = if marking.is_quasi {
                    Mutability::QuasiImmutable
                } else {
                    Mutability::Immutable
                };
                field.frozen_items = is_list && marking.covers_items;
            }
            None if classes[class].object.mro().any(|base| Mark::Immutable.is_set(&base.dict)) => {
                field.mutability = Mutability::Immutable;
            }
            None => {}
        }
        false
    }

    pub(crate) fn class_layout(&self, class: ClassId) -> LayoutId {
        self.layouts.classes[class].expect("a class is laid out before its subclasses")
    }

    /// The field of an attribute, unless its type says all there is, and that type.
    pub(crate) fn attribute(&self, class: ClassId, name: Name) -> Option<(FieldId, Type)> {
        let (owner, cell) = self.types.classes.field(class, name)?;
        Some((*self.layouts.attributes.get(&(owner, name))?, self.types.content(cell)))
    }

    /// All the attributes that take room in an instance.
    pub(crate) fn attributes(&self, class: ClassId) -> Vec<(Name, FieldId, Type)> {
        let classes = &self.types.classes;
        let names = classes.ancestry(class).flat_map(|owner| classes[owner].fields.keys());
        names
            .filter_map(|&name| self.attribute(class, name).map(|(field, ty)| (name, field, ty)))
            .collect()
    }

    fn shared_layout(
        &mut self,
        key: LayoutKey,
        make: impl FnOnce(&mut Self) -> LayoutId,
    ) -> LayoutId {
        if let Some(&layout) = self.layouts.shared.get(&key) {
            return layout;
        }
        let layout = make(self);
        self.layouts.shared.insert(key, layout);
        layout
    }

    fn add_array(
        &mut self,
        kind: LayoutKind,
        name: String,
        storage: Storage,
        offset: u32,
    ) -> LayoutId {
        let name = self.unique_name(name);
        let id = self.add_layout(kind, name, None);
        let layout = &mut self.program.layouts[id];
        (layout.items, layout.fixed_size) = (Some(Items { storage, offset }), offset);
        id
    }

    fn add_struct(
        &mut self,
        kind: LayoutKind,
        name: String,
        members: &[(usize, &str, Option<Storage>, Mutability)],
    ) -> LayoutId {
        let name = self.unique_name(name);
        let (layout, mut packer) = (self.add_layout(kind, name, None), FieldPacker::new());
        for &(index, name, storage, mutability) in members {
            if let Some(storage) = storage {
                let field = self.add_field(layout, &mut packer, name, storage, mutability);
                self.layouts.members.insert((layout, index), field);
            }
        }
        layout
    }

    /// The field that holds a part of a tuple or the like, or a [`ContainerField`] of a container.
    pub(crate) fn member(&self, layout: LayoutId, index: usize) -> Option<FieldId> {
        self.layouts.members.get(&(layout, index)).copied()
    }

    /// An array of items of a type. Items with no content take a byte each.
    pub(crate) fn array_layout(&mut self, item: Type, role: ArrayRole) -> LayoutId {
        let storage = self.types.storage(item);
        let kind = match (storage, item.kind) {
            (None, _) => TypeKind::None,
            // Snapshots don't see the depths of nested containers.
            (_, TypeKind::List(_) | TypeKind::Dict(_)) => TypeKind::Erased,
            (_, kind) => kind,
        };
        let class = if let TypeKind::Instance(class) = kind { Some(class) } else { None };
        let storage = storage.unwrap_or(Storage::Byte);
        let key = LayoutKey::Array(
            ItemClass { storage, kind: std::mem::discriminant(&kind), class },
            role,
        );
        self.shared_layout(key, |this| {
            let name = match kind {
                TypeKind::Erased | TypeKind::Choice(_) | TypeKind::Method(..) => {
                    storage.name().into()
                }
                TypeKind::Tuple(_) => "tuple".into(),
                kind => this.types.spell(Type::of(kind)),
            };
            let layout = this.add_array(
                LayoutKind::Array,
                format!("array<{name}>"),
                storage,
                kindling_abi::ITEMS_OFFSET,
            );
            if role == ArrayRole::Frozen {
                this.program.item_mutability[layout] = Mutability::Immutable;
            }
            layout
        })
    }

    /// The type of the items of a string or a list, as they are stored.
    pub(crate) fn item_type(&self, sequence: Type) -> Type {
        match sequence.kind {
            TypeKind::List(list) => self.types.content(self.types.list(list).items),
            TypeKind::Unicode => Type::of(TypeKind::UniChar),
            _ => Type::of(TypeKind::Char),
        }
    }

    /// The layout that holds the items of a string or a list.
    pub(crate) fn items_layout(&mut self, sequence: Type) -> LayoutId {
        let item = self.item_type(sequence);
        if let TypeKind::List(list) = sequence.kind {
            return self.array_layout(item, self.types.list(list).role());
        }
        let storage = self.types.storage(item).unwrap_or(Storage::U8);
        self.shared_layout(LayoutKey::Text(sequence.kind), |this| {
            let kind = match sequence.kind {
                TypeKind::Unicode => LayoutKind::Unicode,
                TypeKind::ByteArray => LayoutKind::ByteArray,
                _ => LayoutKind::Str,
            };
            this.add_array(kind, this.types.spell(sequence), storage, kindling_abi::CHARS_OFFSET)
        })
    }

    /// The struct of a resizable list or of a dict.
    pub(crate) fn container_layout(&mut self, container: Type) -> Option<LayoutId> {
        let plain = |member: ContainerField, storage| {
            (member as usize, member.name(), Some(storage), Mutability::Mutable)
        };
        let inner = |this: &Self, array: LayoutId| {
            let name = &this.program.layouts[array].name;
            name["array<".len()..name.rfind('>').unwrap_or(name.len())].to_owned()
        };
        match container.kind {
            TypeKind::List(list) if self.types.list(list).resized.is_some() => {
                let array = self.items_layout(container);
                let members = [
                    plain(ContainerField::Length, Storage::U32),
                    plain(ContainerField::Items, Storage::Ref),
                ];
                Some(self.shared_layout(LayoutKey::List(array), |this| {
                    this.add_struct(
                        LayoutKind::List,
                        format!("list<{}>", inner(this, array)),
                        &members,
                    )
                }))
            }
            TypeKind::Dict(dict) => {
                let (def, types) = (self.types.dict(dict), self.types);
                let arrays = [def.keys, def.values]
                    .map(|cell| self.array_layout(types.content(cell), ArrayRole::Plain));
                let functions = def.functions.map_or([None; 2], |cells| {
                    cells.map(|cell| types.storage(types.content(cell)))
                });
                Some(self.shared_layout(LayoutKey::Dict(arrays, functions), |this| {
                    let counters =
                        [ContainerField::Length, ContainerField::Used, ContainerField::Filled]
                            .map(|member| plain(member, Storage::U32));
                    let tables = [
                        ContainerField::Keys,
                        ContainerField::Values,
                        ContainerField::Hashes,
                        ContainerField::Index,
                    ]
                    .map(|member| plain(member, Storage::Ref));
                    let callable = |(member, storage): (ContainerField, _)| {
                        (member as usize, member.name(), storage, Mutability::Immutable)
                    };
                    let callables =
                        [(ContainerField::Eq, functions[0]), (ContainerField::Hash, functions[1])]
                            .map(callable);
                    let name =
                        format!("dict<{},{}>", inner(this, arrays[0]), inner(this, arrays[1]));
                    this.add_struct(
                        LayoutKind::Dict,
                        name,
                        &[&counters[..], &tables, &callables].concat(),
                    )
                }))
            }
            _ => None,
        }
    }

    /// The type that a member of a container is stored as. Null fits any of its arrays.
    pub(crate) fn member_type(&self, container: Type, member: ContainerField) -> Type {
        let functions = if let TypeKind::Dict(dict) = container.kind {
            self.types.dict(dict).functions
        } else {
            None
        };
        match (member, functions) {
            (ContainerField::Length | ContainerField::Used | ContainerField::Filled, _) => {
                Type::of(TypeKind::Int(Integer::INT))
            }
            (ContainerField::Eq, Some([cell, _])) | (ContainerField::Hash, Some([_, cell])) => {
                self.types.content(cell)
            }
            _ => Type::of(TypeKind::Erased),
        }
    }

    /// The object that holds the parts of a tuple, a cursor, an iterator or a weak reference.
    pub(crate) fn record_layout(&mut self, ty: Type) -> LayoutId {
        if let TypeKind::WeakRef(_) = ty.kind {
            return self.shared_layout(LayoutKey::WeakRef, |this| {
                let layout = this.add_struct(
                    LayoutKind::WeakRef,
                    "weakref".into(),
                    &[(0, "target", Some(Storage::Ref), Mutability::Mutable)],
                );
                this.program.layouts[layout].weak = true;
                layout
            });
        }
        let storages: Vec<_> =
            self.parts(ty).iter().map(|&part| self.types.storage(part)).collect();
        let is_iterator = matches!(ty.kind, TypeKind::Iterator(..));
        self.shared_layout(LayoutKey::Record(storages.clone(), is_iterator), |this| {
            let (kind, noun, mutability) = if is_iterator {
                (LayoutKind::Iterator, "iterator", Mutability::Mutable)
            } else {
                (LayoutKind::Tuple, "tuple", Mutability::Immutable)
            };
            let names: Vec<_> = (0..storages.len()).map(|index| format!("item{index}")).collect();
            let members: Vec<_> = storages
                .iter()
                .enumerate()
                .map(|(index, &storage)| (index, &*names[index], storage, mutability))
                .collect();
            let spelt: Vec<_> =
                storages.iter().map(|storage| storage.map_or("none", Storage::name)).collect();
            this.add_struct(kind, format!("{noun}<{}>", spelt.join(",")), &members)
        })
    }

    pub(crate) fn parts(&self, ty: Type) -> Rc<[Type]> {
        ty.kind.parts().map_or(Rc::default(), |parts| self.types.parts(parts))
    }

    pub(crate) fn subclass_count(&self, class: u32) -> u32 {
        self.program.layouts[LayoutId::new(class as usize)].last_subclass.as_u32() - class
    }
}

#[cfg(test)]
mod tests {
    use super::FieldPacker;

    #[test]
    fn small_fields_fill_the_gap_after_the_header() {
        let mut packer = FieldPacker::new();
        assert_eq!([8, 1, 2, 4, 1].map(|size| packer.place(size)), [8, 4, 6, 16, 5]);
        assert_eq!(packer.end, 20);
    }
}
