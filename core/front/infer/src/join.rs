//! The lattice: how two types meet, and how cells grow.
//!
//! The library's generic functions see containers through *snapshots*: sealed lists and dicts that
//! stand for a representation. They are interned, so all lists that are stored alike share one copy
//! of a function, and nothing that the library does can change a list of the user's.

use kindling_ir::Storage;
use kindling_source::Span;
use smallvec::SmallVec;

use crate::Inference;
use crate::types::{ArrayRole, CellId, DictDef, DictId, Integer, Kind, ListDef, ListId, Type};

/// Past this, a snapshot takes a nested container as an opaque reference.
const SNAPSHOT_DEPTH: u32 = 6;

/// The innermost two types that have nothing in common, the older first.
pub(crate) struct Conflict(pub Type, pub Type);

type Joined<T = Type> = Result<T, Box<Conflict>>;

#[derive(PartialEq, Eq, Hash)]
pub(crate) enum Shape {
    List { item: Type, resizable: bool, role: ArrayRole },
    Dict { key: Type, value: Type, functions: Option<[Type; 2]> },
}

/// The kind of the sum of two numbers.
pub(crate) fn common_number(a: Kind, b: Kind) -> Kind {
    match (a, b) {
        _ if a == b => a,
        (Kind::Float, _) | (_, Kind::Float) => Kind::Float,
        (Kind::Int(Integer::UINT), _) | (_, Kind::Int(Integer::UINT)) => Kind::Int(Integer::UINT),
        _ => Kind::Int(Integer::INT),
    }
}

impl Inference<'_> {
    /// The least type above both. It equals `old` if that is wide enough. Lists and dicts that meet
    /// become one.
    pub(crate) fn join(&mut self, old: Type, new: Type) -> Joined {
        let conflict = || Box::new(Conflict(old, new));
        let kind = match (old.kind, new.kind) {
            _ if old == new => return Ok(old),
            (Kind::Unknown, _) | (_, Kind::Never) => return Ok(old),
            (Kind::Never, _) | (_, Kind::Unknown) => return Ok(new),
            (Kind::None, _) => return self.or_none(new).ok_or_else(conflict),
            (_, Kind::None) => return self.or_none(old).ok_or_else(conflict),
            (a, b) if a == b => a,
            (a, b) if a.is_number() && b.is_number() => common_number(a, b),
            (a, b) if a.widened() == b.widened() => a.widened(),
            (Kind::Instance(a), Kind::Instance(b)) => {
                Kind::Instance(self.types.classes.common_base(a, b).ok_or_else(conflict)?)
            }
            (Kind::List(a), Kind::List(b)) => Kind::List(self.join_lists(a, b)?),
            (Kind::Dict(a), Kind::Dict(b)) => {
                let custom = |id| self.types.dict(id).functions.is_some();
                if custom(a) != custom(b) {
                    return Err(conflict());
                }
                Kind::Dict(self.join_dicts(a, b)?)
            }
            (Kind::Choice(a), Kind::Choice(b)) => {
                let mut members = [self.types.members(a), self.types.members(b)].concat();
                members.sort();
                members.dedup();
                self.types.choice(&members).kind
            }
            (a, b) => {
                let (Some(left), Some(right)) = (a.parts(), b.parts()) else {
                    return Err(conflict());
                };
                let (lefts, rights) = (self.types.parts(left), self.types.parts(right));
                if a.with_parts(right) != b || lefts.len() != rights.len() {
                    return Err(conflict());
                }
                let mut parts = SmallVec::<[Type; 4]>::new();
                for (&left, &right) in lefts.iter().zip(&*rights) {
                    parts.push(self.join(left.at(old.origin), right.at(new.origin))?);
                }
                if parts.contains(&Type::UNKNOWN) {
                    return Ok(Type::UNKNOWN);
                }
                a.with_parts(self.types.intern_parts(&parts))
            }
        };
        Ok(Type {
            kind,
            nullable: old.nullable || new.nullable,
            nonneg: Type::of(kind).nonneg || kind != Kind::Float && old.nonneg && new.nonneg,
            constant: old.constant.filter(|_| old.constant == new.constant && old.kind == kind),
            // A message about a float should show where that came in.
            origin: if kind == Kind::Float && old.kind != kind { new.origin } else { old.origin },
        })
    }

    /// The type that also admits `None`, if there is one.
    pub(crate) fn or_none(&mut self, ty: Type) -> Option<Type> {
        let kind = match ty.kind {
            Kind::Never => return Some(Type::NONE),
            Kind::Unknown => return Some(ty),
            Kind::Bool | Kind::Int(_) | Kind::Float | Kind::Word => return None,
            Kind::Tuple(_) | Kind::Cursor(..) => return None,
            Kind::Method(name, receiver) => {
                let receiver = self.types.part(receiver, 0).varying();
                let receiver = Type { kind: receiver.kind.widened(), ..receiver };
                if self.types.storage(receiver) != Some(Storage::Ref) {
                    return None;
                }
                Kind::Method(name, self.types.intern_parts(&[receiver]))
            }
            other => other.widened(),
        };
        Some(Type { kind, nullable: true, constant: None, ..ty })
    }

    fn join_lists(&mut self, old: ListId, new: ListId) -> Joined<ListId> {
        let (a, b) = (self.types.list_root(old), self.types.list_root(new));
        let (first, second) = (self.types.lists[a], self.types.lists[b]);
        match (self.types.is_sealed(first.items), self.types.is_sealed(second.items)) {
            _ if a == b => return Ok(old),
            (true, true) => return Ok(old),
            (true, false) => return self.take_shape(b, first).map(|()| new),
            (false, true) => return self.take_shape(a, second).map(|()| old),
            (false, false) => {}
        }
        let (root, other) = (a.min(b), a.max(b));
        self.types.lists[other].merged = Some(root);
        self.types.lists[root] = ListDef {
            resized: first.resized.or(second.resized),
            spliced: first.spliced.or(second.spliced),
            declared_fixed: first.declared_fixed || second.declared_fixed,
            mutated: first.mutated || second.mutated,
            exclusive: first.exclusive || second.exclusive,
            ..self.types.lists[root]
        };
        self.unite(first.items, second.items).map(|()| old)
    }

    fn take_shape(&mut self, list: ListId, snapshot: ListDef) -> Joined<()> {
        let def = self.types.list_mut(list);
        def.resized = def.resized.or(snapshot.resized);
        def.mutated = true;
        let items = def.items;
        self.grow(items, self.types.content(snapshot.items))
    }

    fn join_dicts(&mut self, old: DictId, new: DictId) -> Joined<DictId> {
        let (a, b) = (self.types.dict_root(old), self.types.dict_root(new));
        let (first, second) = (self.types.dict(a), self.types.dict(b));
        if a == b || self.types.is_sealed(second.keys) {
            return Ok(old);
        }
        if self.types.is_sealed(first.keys) {
            return Ok(new);
        }
        self.types.dicts[a.max(b)].merged = Some(a.min(b));
        self.types.dicts[a.min(b)].mutated = first.mutated || second.mutated;
        self.unite(first.keys, second.keys)?;
        self.unite(first.values, second.values)?;
        let functions = first.functions.into_iter().flatten();
        for (left, right) in functions.zip(second.functions.into_iter().flatten()) {
            self.unite(left, right)?;
        }
        Ok(old)
    }

    /// Makes two cells one.
    pub(crate) fn unite(&mut self, a: CellId, b: CellId) -> Joined<()> {
        let (a, b) = (self.types.cell_root(a), self.types.cell_root(b));
        let (root, other) = (a.min(b), a.max(b));
        let ty = self.types.cells[other].ty;
        if root == other {
            return Ok(());
        }
        if self.types.is_sealed(root) || self.types.is_sealed(other) {
            self.grow(root, ty)?;
            return self.grow(other, self.types.content(root));
        }
        self.types.cells[other].merged = Some(root);
        let readers = std::mem::take(&mut self.types.cells[other].readers);
        let grown = self.grow(root, ty);
        let root = self.types.cell_root(root);
        if self.types.cells[root].ty == ty {
            self.types.cells[root].readers.extend(readers);
        } else {
            self.wake_all(readers);
        }
        grown
    }

    /// Widens a cell to admit a type. After a conflict its type is unknown.
    pub(crate) fn grow(&mut self, cell: CellId, ty: Type) -> Joined<()> {
        loop {
            let root = self.types.cell_root(cell);
            let old = self.types.cells[root].ty;
            if old == ty || self.types.is_sealed(root) {
                return Ok(());
            }
            let joined = self.join(old, ty);
            // Joining a list that holds itself can change this very cell.
            let current = self.types.cell_root(cell);
            if joined.is_ok() && (current != root || self.types.cells[root].ty != old) {
                continue;
            }
            let new = *joined.as_ref().unwrap_or(&Type::UNKNOWN);
            if new != old {
                self.types.cells[current].ty = new;
                let readers = std::mem::take(&mut self.types.cells[current].readers);
                self.wake_all(readers);
                for fed in self.types.cells[current].fed.clone() {
                    _ = self.grow(fed, new);
                }
            }
            return joined.map(drop);
        }
    }

    /// Keeps one result as wide as another. A conflict is not reported: it leaves the type unknown.
    pub(crate) fn feed(&mut self, from: CellId, to: CellId) {
        self.types.cells[from].fed.push(to);
        _ = self.grow(to, self.types.content(from));
    }

    /// The cell's type. The current block is looked at again when that grows.
    pub(crate) fn read(&mut self, cell: CellId) -> Type {
        let root = self.types.cell_root(cell);
        let cell = &mut self.types.cells[root];
        if !cell.sealed {
            self.here.watch(&mut cell.readers);
        }
        cell.ty
    }

    /// The type without what varies between values that are stored alike.
    pub(crate) fn snapshot(&mut self, ty: Type) -> Type {
        let nullable = ty.nullable;
        self.snapshot_within(ty, 0).nullable(nullable)
    }

    fn snapshot_within(&mut self, ty: Type, depth: u32) -> Type {
        let content =
            |this: &mut Self, cell| this.snapshot_within(this.types.content(cell), depth + 1);
        let kind = match ty.kind {
            Kind::Never | Kind::None => return Type::NONE,
            Kind::Choice(_) if ty.constant.is_some() => return ty,
            Kind::List(_) | Kind::Dict(_) if depth > SNAPSHOT_DEPTH => Kind::Erased,
            Kind::List(list) => {
                let def = self.types.list(list);
                let (item, role) = (content(self, def.items), def.role());
                self.sealed(Shape::List { item, resizable: def.resized.is_some(), role })
            }
            Kind::Dict(dict) => {
                let DictDef { keys, values, functions, .. } = self.types.dict(dict);
                let (key, value) = (content(self, keys), content(self, values));
                let functions = functions.map(|cells| cells.map(|cell| content(self, cell)));
                self.sealed(Shape::Dict { key, value, functions })
            }
            kind => match kind.parts() {
                Some(parts) => {
                    let mut parts = self.types.parts(parts).to_vec();
                    for part in &mut parts {
                        let nullable = part.nullable;
                        *part = self.snapshot_within(*part, depth);
                        part.nullable &= nullable || matches!(kind, Kind::Tuple(_));
                    }
                    kind.with_parts(self.types.intern_parts(&parts))
                }
                None => kind,
            },
        };
        let is_pointer = matches!(self.types.storage(ty), Some(Storage::Ref | Storage::Word));
        Type::of(kind).nullable(is_pointer && !matches!(kind, Kind::Tuple(_) | Kind::Cursor(..)))
    }

    /// The snapshot of a list that is never resized.
    pub(crate) fn array_of(&mut self, item: Type, role: ArrayRole) -> Type {
        let item = self.snapshot_within(item, 1);
        Type::of(self.sealed(Shape::List { item, resizable: false, role }))
    }

    fn sealed(&mut self, shape: Shape) -> Kind {
        let types = &mut self.types;
        *self.shapes.entry(shape).or_insert_with_key(|shape| match *shape {
            Shape::List { item, resizable, role } => {
                let (items, resized) =
                    (types.new_cell(item, true), resizable.then_some(Span::NONE));
                let (exclusive, declared_fixed) =
                    (role == ArrayRole::Exclusive, role == ArrayRole::Frozen);
                let def = ListDef {
                    resized,
                    mutated: true,
                    exclusive,
                    declared_fixed,
                    ..ListDef::of(items)
                };
                Kind::List(types.lists.push(def))
            }
            Shape::Dict { key, value, functions } => {
                let (keys, values) = (types.new_cell(key, true), types.new_cell(value, true));
                let functions = functions.map(|pair| pair.map(|ty| types.new_cell(ty, true)));
                Kind::Dict(types.dicts.push(DictDef {
                    keys,
                    values,
                    functions,
                    mutated: true,
                    merged: None,
                }))
            }
        })
    }
}
