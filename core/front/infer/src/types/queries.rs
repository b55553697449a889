//! Questions about one type that depend on no block.

use kindling_ir::Storage;
use kindling_load::rpython::Mark;

use crate::typed::Operand;
use crate::types::{ClassId, Type, TypeKind, Types};

impl Types {
    /// How a value of the type lies in memory, unless it has no content at run time.
    pub fn storage(&self, ty: Type) -> Option<Storage> {
        Some(match ty.kind {
            TypeKind::Never | TypeKind::Unknown | TypeKind::None => return None,
            TypeKind::Choice(_) if ty.constant.is_some() => return None,
            TypeKind::Bool => Storage::Byte,
            TypeKind::Int(integer) => integer.storage(),
            TypeKind::Float => Storage::F64,
            TypeKind::Word | TypeKind::Choice(_) => Storage::Word,
            TypeKind::Char => Storage::U8,
            TypeKind::UniChar => Storage::U32,
            TypeKind::Method(_, receiver) => return self.storage(self.part(receiver, 0)),
            _ => Storage::Ref,
        })
    }
    /// The type of the values that are not `None`.
    pub(crate) fn without_none(&self, ty: Type) -> Type {
        match ty.kind {
            TypeKind::None => Type::NEVER,
            TypeKind::Choice(set) if let [only] = *self.sets.members(set) => {
                Type { constant: Some(only), ..ty.nullable(false) }
            }
            _ => ty.nullable(false),
        }
    }

    /// The type that also admits `None`, if there is one.
    pub(crate) fn or_none(&mut self, ty: Type) -> Option<Type> {
        let kind = match ty.kind {
            TypeKind::Never => return Some(Type::NONE),
            TypeKind::Unknown => return Some(ty),
            TypeKind::Bool | TypeKind::Int(_) | TypeKind::Float | TypeKind::Word => return None,
            TypeKind::Tuple(_) | TypeKind::Cursor(..) => return None,
            TypeKind::Method(name, receiver) => {
                let receiver = self.part(receiver, 0).varying();
                let receiver = Type { kind: receiver.kind.widened(), ..receiver };
                if self.storage(receiver) != Some(Storage::Ref) {
                    return None;
                }
                TypeKind::Method(name, self.intern_parts(&[receiver]))
            }
            other => other.widened(),
        };
        Some(Type { kind, nullable: true, constant: None, ..ty })
    }
    /// The type of those values of `ty` that are instances of `class`.
    pub(crate) fn as_instance_of(&self, ty: Type, class: ClassId) -> Type {
        let classes = &self.classes;
        match ty.kind {
            TypeKind::Instance(own) if classes.is_subclass(own, class) => ty.nullable(false),
            TypeKind::Instance(own) if classes.is_subclass(class, own) && ty.constant.is_none() => {
                Type::of(TypeKind::Instance(class)).at(ty.origin)
            }
            _ => Type::NEVER,
        }
    }
    /// A type with only what `specialize.argtype` looks at.
    pub(crate) fn outline(&mut self, ty: Type) -> Type {
        Type::of(match (ty.kind, ty.kind.parts()) {
            (TypeKind::List(list), _) => TypeKind::List(self.lists.root(list)),
            (TypeKind::Dict(dict), _) => TypeKind::Dict(self.dicts.root(dict)),
            (kind, Some(parts)) => {
                let parts: Vec<_> =
                    self.parts(parts).iter().map(|&part| self.outline(part)).collect();
                kind.with_parts(self.intern_parts(&parts))
            }
            (kind, None) => kind,
        })
    }
    /// Whether the type is an instance of a class that has or inherits the mark.
    pub(crate) fn has_class_mark(&self, ty: Type, mark: Mark) -> bool {
        matches!(ty.kind, TypeKind::Instance(class) if mark.inherited(&self.classes[class].object).is_some())
    }

    /// A pointer of `lltype` is an instance that stands for a value, with its own `==` and truth.
    pub(crate) fn is_pointer(&self, value: Operand) -> bool {
        self.has_class_mark(value.ty, Mark::Pointer)
    }

    /// An integer of 128 bits is an instance that can also equal a number.
    pub(crate) fn is_wide_integer(&self, value: Operand) -> bool {
        self.has_class_mark(value.ty, Mark::WideInteger)
    }

    pub(crate) fn virtualizable_class(&self, value: Operand) -> Option<ClassId> {
        let TypeKind::Instance(class) = value.ty.kind else { return None };
        self.classes.virtualizable_root(class).map(|_| class)
    }
    pub(crate) fn is_hashable(&self, ty: Type) -> bool {
        match ty.kind {
            TypeKind::List(_) | TypeKind::Dict(_) | TypeKind::ByteArray => false,
            TypeKind::Tuple(parts) => self.parts(parts).iter().all(|&part| self.is_hashable(part)),
            _ => true,
        }
    }

    /// Whether tuples nest within the type to more than `limit` levels.
    pub(crate) fn nests_deeper(&self, ty: Type, limit: usize) -> bool {
        let TypeKind::Tuple(parts) = ty.kind else { return false };
        limit == 0 || self.parts(parts).iter().any(|&part| self.nests_deeper(part, limit - 1))
    }

    /// Whether a tuple of these parts has more than `limit` items at all its levels.
    pub(crate) fn has_more_items(&self, parts: impl Iterator<Item = Type>, limit: usize) -> bool {
        let mut waiting: Vec<Type> = parts.collect();
        let mut items = waiting.len();
        while let Some(ty) = waiting.pop().filter(|_| items <= limit) {
            if let TypeKind::Tuple(parts) = ty.kind {
                let parts = self.parts(parts);
                items += parts.len();
                waiting.extend_from_slice(&parts);
            }
        }
        items > limit
    }
}
