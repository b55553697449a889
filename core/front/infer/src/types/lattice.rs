//! How two types meet, and how cells grow. RPython's coercions are all here: numbers widen, a
//! character becomes a string, instances go to their common base, and anything else is a conflict.

use smallvec::SmallVec;

use crate::solver::worklist::Worklist;
use crate::types::{CellId, DictId, Integer, ListDef, ListId, Type, TypeKind, Types};

/// The innermost two types that have nothing in common, the older first.
pub(crate) struct TypeConflict(pub Type, pub Type);

pub(crate) type Joined<T = Type> = Result<T, Box<TypeConflict>>;

/// The type of the sum of two numbers.
pub(crate) fn common_number(a: TypeKind, b: TypeKind) -> TypeKind {
    match (a, b) {
        _ if a == b => a,
        (TypeKind::Float, _) | (_, TypeKind::Float) => TypeKind::Float,
        (TypeKind::Int(Integer::UINT), _) | (_, TypeKind::Int(Integer::UINT)) => {
            TypeKind::Int(Integer::UINT)
        }
        _ => TypeKind::Int(Integer::INT),
    }
}

/// The tables of types, with the worklist that hears when one of them grows.
pub(crate) struct Lattice<'a> {
    pub types: &'a mut Types,
    pub worklist: &'a mut Worklist,
}

impl Lattice<'_> {
    /// The least type above both. It equals `old` if that is wide enough. Lists and dicts that meet
    /// become one.
    pub(crate) fn join(&mut self, old: Type, new: Type) -> Joined {
        let conflict = || Box::new(TypeConflict(old, new));
        let kind = match (old.kind, new.kind) {
            _ if old == new => return Ok(old),
            (TypeKind::Unknown, _) | (_, TypeKind::Never) => return Ok(old),
            (TypeKind::Never, _) | (_, TypeKind::Unknown) => return Ok(new),
            (TypeKind::None, _) => return self.types.or_none(new).ok_or_else(conflict),
            (_, TypeKind::None) => return self.types.or_none(old).ok_or_else(conflict),
            (a, b) if a == b => a,
            (a, b) if a.is_number() && b.is_number() => {
                let common = common_number(a, b);
                self.types.converts_numbers |= common != TypeKind::Int(Integer::INT);
                common
            }
            (a, b) if a.widened() == b.widened() => a.widened(),
            (TypeKind::Instance(a), TypeKind::Instance(b)) => {
                TypeKind::Instance(self.types.classes.common_base(a, b).ok_or_else(conflict)?)
            }
            (TypeKind::List(a), TypeKind::List(b)) => TypeKind::List(self.join_lists(a, b)?),
            (TypeKind::Dict(a), TypeKind::Dict(b)) => {
                let custom = |id| self.types.dict(id).functions.is_some();
                if custom(a) != custom(b) {
                    return Err(conflict());
                }
                TypeKind::Dict(self.join_dicts(a, b)?)
            }
            (TypeKind::Choice(a), TypeKind::Choice(b)) => {
                TypeKind::Choice(self.types.sets.union(a, b, &self.types.classes, self.worklist))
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
            nonneg: Type::of(kind).nonneg || kind != TypeKind::Float && old.nonneg && new.nonneg,
            constant: old.constant.filter(|_| old.constant == new.constant && old.kind == kind),
            // A message about a float should show where that came in.
            origin: if kind == TypeKind::Float && old.kind != kind {
                new.origin
            } else {
                old.origin
            },
        })
    }

    fn join_lists(&mut self, old: ListId, new: ListId) -> Joined<ListId> {
        let (a, b) = (self.types.lists.root(old), self.types.lists.root(new));
        let (first, second) = (self.types.lists[a], self.types.lists[b]);
        match (self.types.is_sealed(first.items), self.types.is_sealed(second.items)) {
            _ if a == b => return Ok(old),
            (true, true) => return Ok(old),
            (true, false) => return self.take_shape(b, first).map(|()| new),
            (false, true) => return self.take_shape(a, second).map(|()| old),
            (false, false) => {}
        }
        self.types.lists.merge(a, b);
        self.types.lists[a] = ListDef {
            resized: first.resized.or(second.resized),
            spliced: first.spliced.or(second.spliced),
            declared_fixed: first.declared_fixed || second.declared_fixed,
            mutated: first.mutated || second.mutated,
            exclusive: first.exclusive || second.exclusive,
            ..self.types.lists[a]
        };
        self.unite(first.items, second.items).map(|()| old)
    }

    /// Makes a user's list fit a snapshot that it has met.
    fn take_shape(&mut self, list: ListId, snapshot: ListDef) -> Joined<()> {
        let def = self.types.list_mut(list);
        def.resized = def.resized.or(snapshot.resized);
        def.mutated = true;
        let items = def.items;
        self.grow(items, self.types.content(snapshot.items))
    }

    fn join_dicts(&mut self, old: DictId, new: DictId) -> Joined<DictId> {
        let (a, b) = (self.types.dicts.root(old), self.types.dicts.root(new));
        let (first, second) = (self.types.dict(a), self.types.dict(b));
        if a == b || self.types.is_sealed(second.keys) {
            return Ok(old);
        }
        if self.types.is_sealed(first.keys) {
            return Ok(new);
        }
        self.types.dicts.merge(a, b);
        self.types.dicts[a].mutated = first.mutated || second.mutated;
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
        let (a, b) = (self.types.cells.root(a), self.types.cells.root(b));
        let (root, other) = (a.min(b), a.max(b));
        let ty = self.types.cells[other].ty;
        if root == other {
            return Ok(());
        }
        if self.types.is_sealed(root) || self.types.is_sealed(other) {
            self.grow(root, ty)?;
            return self.grow(other, self.types.content(root));
        }
        let mut readers = std::mem::take(&mut self.types.cells[other].readers);
        self.types.cells.merge(root, other);
        let grown = self.grow(root, ty);

        if self.types.cells[root].ty == ty {
            self.types.cells[root].readers.append(readers);
        } else {
            self.worklist.wake_all(&mut readers);
        }
        grown
    }

    /// Widens a cell to admit a type. After a conflict its type is unknown.
    pub(crate) fn grow(&mut self, cell: CellId, ty: Type) -> Joined<()> {
        loop {
            let root = self.types.cells.root(cell);
            let old = self.types.cells[root].ty;
            if old == ty || self.types.is_sealed(root) {
                return Ok(());
            }
            let joined = self.join(old, ty);
            // Joining a list that holds itself can change this very cell.
            let current = self.types.cells.root(cell);
            if joined.is_ok() && (current != root || self.types.cells[root].ty != old) {
                continue;
            }
            let new = *joined.as_ref().unwrap_or(&Type::UNKNOWN);
            if new != old {
                self.types.cells[current].ty = new;
                self.worklist.wake_all(&mut self.types.cells[current].readers);
                for fed in self.types.cells[current].fed.clone() {
                    _ = self.grow(fed, new);
                }
            }
            return joined.map(drop);
        }
    }

    /// Keeps one cell as wide as another. A conflict is not reported: it leaves the type unknown.
    pub(crate) fn feed(&mut self, from: CellId, to: CellId) {
        self.types.cells[from].fed.push(to);
        _ = self.grow(to, self.types.content(from));
    }
}
