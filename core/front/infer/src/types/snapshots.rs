//! Snapshots: sealed list and dict types that stand for a representation.
//!
//! The library's generic functions see containers only through snapshots. These are interned, so all
//! lists that are stored alike share one copy of a function, and nothing that the library does can
//! change the type of a user's list.

use kindling_ir::Storage;
use kindling_source::Span;

use crate::types::{ArrayRole, DictDef, ListDef, Type, TypeKind, Types};

/// Below this depth, a snapshot takes a nested container as an opaque reference.
const SNAPSHOT_DEPTH: u32 = 6;

#[derive(PartialEq, Eq, Hash)]
pub(super) enum SnapshotShape {
    List { item: Type, resizable: bool, role: ArrayRole },
    Dict { key: Type, value: Type, functions: Option<[Type; 2]> },
}

impl Types {
    /// The type without what varies between values that are stored alike.
    pub(crate) fn snapshot(&mut self, ty: Type) -> Type {
        let nullable = ty.nullable;
        self.snapshot_within(ty, 0).nullable(nullable)
    }

    fn snapshot_within(&mut self, ty: Type, depth: u32) -> Type {
        let content = |this: &mut Self, cell| this.snapshot_within(this.content(cell), depth + 1);
        let kind = match ty.kind {
            TypeKind::Never | TypeKind::None => return Type::NONE,
            TypeKind::Choice(_) if ty.constant.is_some() => return ty,
            TypeKind::List(_) | TypeKind::Dict(_) if depth > SNAPSHOT_DEPTH => TypeKind::Erased,
            TypeKind::List(list) => {
                let def = self.list(list);
                let (item, role) = (content(self, def.items), def.role());
                self.sealed(SnapshotShape::List { item, resizable: def.resized.is_some(), role })
            }
            TypeKind::Dict(dict) => {
                let DictDef { keys, values, functions, .. } = self.dict(dict);
                let (key, value) = (content(self, keys), content(self, values));
                let functions = functions.map(|cells| cells.map(|cell| content(self, cell)));
                self.sealed(SnapshotShape::Dict { key, value, functions })
            }
            kind => match kind.parts() {
                Some(parts) => {
                    let mut parts = self.parts(parts).to_vec();
                    for part in &mut parts {
                        let nullable = part.nullable;
                        *part = self.snapshot_within(*part, depth);
                        part.nullable &= nullable || matches!(kind, TypeKind::Tuple(_));
                    }
                    kind.with_parts(self.intern_parts(&parts))
                }
                None => kind,
            },
        };
        let is_pointer = matches!(self.storage(ty), Some(Storage::Ref | Storage::Word));
        Type::of(kind)
            .nullable(is_pointer && !matches!(kind, TypeKind::Tuple(_) | TypeKind::Cursor(..)))
    }

    /// The snapshot of a list that is never resized.
    pub(crate) fn array_of(&mut self, item: Type, role: ArrayRole) -> Type {
        let item = self.snapshot_within(item, 1);
        Type::of(self.sealed(SnapshotShape::List { item, resizable: false, role }))
    }
    fn sealed(&mut self, shape: SnapshotShape) -> TypeKind {
        if let Some(&kind) = self.snapshots.get(&shape) {
            return kind;
        }
        let kind = match shape {
            SnapshotShape::List { item, resizable, role } => {
                let def = ListDef {
                    resized: resizable.then_some(Span::NONE),
                    mutated: true,
                    exclusive: role == ArrayRole::Exclusive,
                    declared_fixed: role == ArrayRole::Frozen,
                    ..ListDef::of(self.add_cell(item, true))
                };
                TypeKind::List(self.lists.push(def))
            }
            SnapshotShape::Dict { key, value, functions } => {
                let (keys, values) = (self.add_cell(key, true), self.add_cell(value, true));
                let functions = functions.map(|pair| pair.map(|ty| self.add_cell(ty, true)));
                TypeKind::Dict(self.dicts.push(DictDef { keys, values, functions, mutated: true }))
            }
        };
        self.snapshots.insert(shape, kind);
        kind
    }
}
