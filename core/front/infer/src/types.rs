//! What inference knows of a value, and the tables that types refer to.

use std::hash::{Hash, Hasher};
use std::rc::Rc;

use cranelift_entity::{PrimaryMap, entity_impl};
use indexmap::{IndexMap, IndexSet};
use kindling_ir::Storage;
use kindling_load::{Identity, Value};
use kindling_source::Span;
use kindling_syntax::Name;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::classes::Classes;
use crate::typed::Site;

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident,)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $name(u32);
        entity_impl!($name);
    )*};
}

ids! {
    /// An interned live object.
    ConstId,
    /// An interned sequence of types.
    PartsId,
    /// An interned set of constants.
    SetId,
    CellId,
    ListId,
    DictId,
    ClassId,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Integer {
    pub bits: u8,
    pub signed: bool,
}

impl Integer {
    pub const INT: Integer = Integer { bits: 64, signed: true };
    pub const I32: Integer = Integer { bits: 32, signed: true };
    pub const UINT: Integer = Integer { bits: 64, signed: false };

    pub fn storage(self) -> Storage {
        match (self.bits, self.signed) {
            (8, true) => Storage::I8,
            (8, false) => Storage::U8,
            (16, true) => Storage::I16,
            (16, false) => Storage::U16,
            (32, true) => Storage::I32,
            (32, false) => Storage::U32,
            _ => Storage::I64,
        }
    }
}

/// How an iteration advances. Each comment lists the parts of its state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Course {
    /// Position, stop, step.
    Range,
    /// Position, sequence.
    Forward,
    /// Position after the next item, sequence.
    Backward,
    /// Position, dict.
    Keys,
    Values,
    Items,
    /// Something with a `next` method.
    Object,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Walk {
    pub course: Course,
    /// From `enumerate`: one more part, the last, counts the items.
    pub counted: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    /// No value has come here yet, and perhaps none will.
    Never,
    /// What an error left. Nothing more is reported about it.
    Unknown,
    None,
    Bool,
    Int(Integer),
    Float,
    /// A raw address or size, between an intrinsic and its op.
    Word,
    Char,
    UniChar,
    Str,
    Unicode,
    ByteArray,
    Tuple(PartsId),
    List(ListId),
    Dict(DictId),
    /// Of this class or a subclass.
    Instance(ClassId),
    /// One of some functions, classes or frozen objects.
    Choice(SetId),
    /// Bound to its one part, which is all that it is at run time.
    Method(Name, PartsId),
    /// The state of a `for`, which nothing shares: each step makes a new one.
    Cursor(Walk, PartsId),
    /// The same state in an object, which each step changes.
    Iterator(Walk, PartsId),
    /// To its one part.
    WeakRef(PartsId),
    Erased,
}

impl Kind {
    pub fn parts(self) -> Option<PartsId> {
        match self {
            Kind::Tuple(parts)
            | Kind::Method(_, parts)
            | Kind::Cursor(_, parts)
            | Kind::Iterator(_, parts)
            | Kind::WeakRef(parts) => Some(parts),
            _ => None,
        }
    }

    pub fn with_parts(self, parts: PartsId) -> Kind {
        match self {
            Kind::Tuple(_) => Kind::Tuple(parts),
            Kind::Method(name, _) => Kind::Method(name, parts),
            Kind::Cursor(walk, _) => Kind::Cursor(walk, parts),
            Kind::Iterator(walk, _) => Kind::Iterator(walk, parts),
            Kind::WeakRef(_) => Kind::WeakRef(parts),
            other => other,
        }
    }

    pub fn is_integer(self) -> bool {
        matches!(self, Kind::Bool | Kind::Int(_))
    }

    pub fn is_number(self) -> bool {
        self.is_integer() || self == Kind::Float
    }

    pub fn is_character(self) -> bool {
        matches!(self, Kind::Char | Kind::UniChar)
    }

    pub fn is_text(self) -> bool {
        self.is_character() || matches!(self, Kind::Str | Kind::Unicode | Kind::ByteArray)
    }

    pub fn is_unicode(self) -> bool {
        matches!(self, Kind::UniChar | Kind::Unicode)
    }

    /// The string that a character is the shortest form of.
    pub fn widened(self) -> Kind {
        match self {
            Kind::Char => Kind::Str,
            Kind::UniChar => Kind::Unicode,
            other => other,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Type {
    pub kind: Kind,
    pub nullable: bool,
    /// An integer that is not negative unless it overflowed. This only spares an index its
    /// wrapping, never its check.
    pub nonneg: bool,
    /// A choice of one that is not nullable always has this.
    pub constant: Option<ConstId>,
    /// Where such a value came from, for messages. It is no part of the type's identity.
    pub origin: Span,
}

impl Type {
    pub const NEVER: Type = Type::of(Kind::Never);
    pub const UNKNOWN: Type = Type::of(Kind::Unknown);
    pub const NONE: Type = Type::of(Kind::None).nullable(true);
    pub const BOOL: Type = Type::of(Kind::Bool).nonneg(true);
    pub const INT: Type = Type::of(Kind::Int(Integer::INT));
    pub const COUNT: Type = Type::INT.nonneg(true);
    pub const FLOAT: Type = Type::of(Kind::Float);
    pub const WORD: Type = Type::of(Kind::Word);
    pub const STR: Type = Type::of(Kind::Str);

    pub const fn of(kind: Kind) -> Type {
        let nonneg = matches!(kind, Kind::Bool | Kind::Int(Integer { signed: false, .. }));
        Type { kind, nullable: false, nonneg, constant: None, origin: Span::NONE }
    }

    pub const fn nullable(self, nullable: bool) -> Type {
        Type { nullable, ..self }
    }

    pub const fn nonneg(self, nonneg: bool) -> Type {
        Type { nonneg, ..self }
    }

    pub fn at(self, origin: Span) -> Type {
        Type { origin, ..self }
    }

    /// The same without its constant, unless that is all there is to it.
    pub fn varying(self) -> Type {
        if matches!(self.kind, Kind::Choice(_)) { self } else { Type { constant: None, ..self } }
    }

    pub fn is_never(self) -> bool {
        self.kind == Kind::Never
    }

    /// Whether the type alone tells the value.
    pub fn is_known(self) -> bool {
        self.constant.is_some() || self.kind == Kind::None
    }

    fn identity(&self) -> (Kind, bool, bool, Option<ConstId>) {
        (self.kind, self.nullable, self.nonneg, self.constant)
    }
}

impl PartialEq for Type {
    fn eq(&self, other: &Type) -> bool {
        self.identity() == other.identity()
    }
}

impl Eq for Type {}

impl Hash for Type {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.identity().hash(state);
    }
}

/// The type of a place that many blocks write and read: an attribute, a result, a list's items.
pub struct Cell {
    pub ty: Type,
    /// The cell that it was merged into.
    pub(crate) merged: Option<CellId>,
    /// The blocks to look at again when the type grows.
    pub(crate) readers: Vec<Site>,
    /// The cells that admit all that this one does.
    pub(crate) fed: Vec<CellId>,
    /// Part of a snapshot: it never changes.
    pub(crate) sealed: bool,
}

/// All the lists that can meet in one variable.
#[derive(Clone, Copy)]
pub struct ListDef {
    pub items: CellId,
    /// A place that changes the length.
    pub resized: Option<Span>,
    /// A place that assigns a slice. That resizes the list, unless it is `declared_fixed`.
    pub(crate) spliced: Option<Span>,
    /// It can be in a field that is declared with `[*]`.
    pub(crate) declared_fixed: bool,
    pub mutated: bool,
    /// The array of a virtualizable.
    pub exclusive: bool,
    pub(crate) merged: Option<ListId>,
}

/// Arrays that the JIT treats specially have layouts of their own.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum ArrayRole {
    Plain,
    /// Declared never to change, though some code stores into such arrays.
    Frozen,
    /// The array of a virtualizable.
    Exclusive,
}

impl ListDef {
    pub fn role(self) -> ArrayRole {
        match self {
            ListDef { exclusive: true, .. } => ArrayRole::Exclusive,
            ListDef { declared_fixed: true, mutated: true, .. } => ArrayRole::Frozen,
            _ => ArrayRole::Plain,
        }
    }

    /// A list to which nothing has been done yet.
    pub(crate) fn of(items: CellId) -> ListDef {
        ListDef {
            items,
            resized: None,
            spliced: None,
            declared_fixed: false,
            mutated: false,
            exclusive: false,
            merged: None,
        }
    }
}

#[derive(Clone, Copy)]
pub struct DictDef {
    pub keys: CellId,
    pub values: CellId,
    /// An `r_dict`'s equality and hash.
    pub functions: Option<[CellId; 2]>,
    pub mutated: bool,
    pub(crate) merged: Option<DictId>,
}

#[derive(Default)]
pub struct Types {
    pub classes: Classes,
    /// The type of all that is erased under a key.
    pub erased: FxHashMap<Identity, CellId>,
    /// The type of each prebuilt list, dict and instance.
    pub prebuilt: FxHashMap<Identity, Type>,
    pub(crate) cells: PrimaryMap<CellId, Cell>,
    pub(crate) lists: PrimaryMap<ListId, ListDef>,
    pub(crate) dicts: PrimaryMap<DictId, DictDef>,
    constants: IndexMap<Identity, Value, FxBuildHasher>,
    parts: IndexSet<Rc<[Type]>, FxBuildHasher>,
    sets: IndexSet<Rc<[ConstId]>, FxBuildHasher>,
}

fn intern<T: Hash + Eq + Copy>(table: &mut IndexSet<Rc<[T]>, FxBuildHasher>, items: &[T]) -> u32 {
    table.get_index_of(items).unwrap_or_else(|| table.insert_full(items.into()).0) as u32
}

impl Types {
    pub(crate) fn intern(&mut self, value: &Value) -> ConstId {
        let entry = self.constants.entry(value.identity());
        let id = ConstId(entry.index() as u32);
        entry.or_insert_with(|| value.clone());
        id
    }

    pub fn constant(&self, id: ConstId) -> &Value {
        &self.constants[id.0 as usize]
    }

    pub fn value(&self, ty: Type) -> Option<&Value> {
        ty.constant.map(|id| self.constant(id))
    }

    /// The bits of a constant number or character.
    pub fn bits(&self, ty: Type) -> Option<u64> {
        scalar_bits(self.value(ty)?, ty.kind)
    }

    pub(crate) fn intern_parts(&mut self, parts: &[Type]) -> PartsId {
        PartsId(intern(&mut self.parts, parts))
    }

    pub fn parts(&self, id: PartsId) -> Rc<[Type]> {
        self.parts[id.0 as usize].clone()
    }

    pub fn part(&self, id: PartsId, index: usize) -> Type {
        self.parts[id.0 as usize][index]
    }

    /// One of these constants, which are sorted and distinct.
    pub(crate) fn choice(&mut self, members: &[ConstId]) -> Type {
        let constant = if let [only] = members { Some(*only) } else { None };
        Type { constant, ..Type::of(Kind::Choice(SetId(intern(&mut self.sets, members)))) }
    }

    pub fn members(&self, id: SetId) -> Rc<[ConstId]> {
        self.sets[id.0 as usize].clone()
    }

    pub(crate) fn new_cell(&mut self, ty: Type, sealed: bool) -> CellId {
        self.cells.push(Cell { ty, merged: None, readers: Vec::new(), fed: Vec::new(), sealed })
    }

    pub(crate) fn cell_root(&self, mut id: CellId) -> CellId {
        while let Some(next) = self.cells[id].merged {
            id = next;
        }
        id
    }

    pub fn content(&self, id: CellId) -> Type {
        self.cells[self.cell_root(id)].ty
    }

    pub fn list_root(&self, mut id: ListId) -> ListId {
        while let Some(next) = self.lists[id].merged {
            id = next;
        }
        id
    }

    pub fn list(&self, id: ListId) -> ListDef {
        let def = self.lists[self.list_root(id)];
        ListDef { resized: def.resized.or(def.spliced.filter(|_| !def.declared_fixed)), ..def }
    }

    pub(crate) fn list_mut(&mut self, id: ListId) -> &mut ListDef {
        let root = self.list_root(id);
        &mut self.lists[root]
    }

    pub(crate) fn new_list(&mut self, items: CellId) -> ListId {
        self.lists.push(ListDef::of(items))
    }

    pub fn dict_root(&self, mut id: DictId) -> DictId {
        while let Some(next) = self.dicts[id].merged {
            id = next;
        }
        id
    }

    pub fn dict(&self, id: DictId) -> DictDef {
        self.dicts[self.dict_root(id)]
    }

    pub(crate) fn dict_mut(&mut self, id: DictId) -> &mut DictDef {
        let root = self.dict_root(id);
        &mut self.dicts[root]
    }

    pub(crate) fn new_dict(&mut self, custom: bool) -> DictId {
        let mut cell = || self.new_cell(Type::NEVER, false);
        let (keys, values, functions) = (cell(), cell(), custom.then(|| [cell(), cell()]));
        self.dicts.push(DictDef { keys, values, functions, mutated: false, merged: None })
    }

    pub(crate) fn is_sealed(&self, cell: CellId) -> bool {
        self.cells[cell].sealed
    }

    /// How a value of the type lies in memory, unless it has no content at run time.
    pub fn storage(&self, ty: Type) -> Option<Storage> {
        Some(match ty.kind {
            Kind::Never | Kind::Unknown | Kind::None => return None,
            Kind::Choice(_) if ty.constant.is_some() => return None,
            Kind::Bool => Storage::Byte,
            Kind::Int(integer) => integer.storage(),
            Kind::Float => Storage::F64,
            Kind::Word | Kind::Choice(_) => Storage::Word,
            Kind::Char => Storage::U8,
            Kind::UniChar => Storage::U32,
            Kind::Method(_, receiver) => return self.storage(self.part(receiver, 0)),
            _ => Storage::Ref,
        })
    }

    /// The type of the values that are not `None`.
    pub(crate) fn without_none(&self, ty: Type) -> Type {
        match ty.kind {
            Kind::None => Type::NEVER,
            Kind::Choice(set) if self.sets[set.0 as usize].len() == 1 => {
                Type { constant: Some(self.sets[set.0 as usize][0]), ..ty.nullable(false) }
            }
            _ => ty.nullable(false),
        }
    }
}

/// The bits that stand for a live number or character where a value of this kind is stored.
pub fn scalar_bits(value: &Value, kind: Kind) -> Option<u64> {
    match (kind, value.plain()) {
        (Kind::Float, Value::Float(number)) => Some(number.to_bits()),
        (Kind::Float, Value::Long(number)) => {
            num_traits::ToPrimitive::to_f64(&**number).map(f64::to_bits)
        }
        (Kind::Float, other) => other.as_int().map(|number| (number as f64).to_bits()),
        (Kind::Bool | Kind::Int(_) | Kind::Word, other) => {
            other.as_wrapped_int().map(i64::cast_unsigned)
        }
        (Kind::Char, Value::Str(text)) => text.first().map(|&byte| byte.into()),
        (Kind::UniChar, Value::Unicode(text)) => text.first().map(|&code| code.into()),
        _ => None,
    }
}
