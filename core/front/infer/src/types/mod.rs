//! What inference knows of a value, the tables that types refer to, and how types meet.

mod constants;
mod containers;
mod lattice;
mod queries;
pub(crate) mod sets;
mod snapshots;
mod tables;
mod text;
mod union_find;

use std::hash::{Hash, Hasher};

use cranelift_entity::entity_impl;
use kindling_ir::Storage;
use kindling_source::Span;
use kindling_syntax::Name;

pub use constants::scalar_bits;
pub use containers::{ArrayRole, DictDef, ListDef};
pub(crate) use lattice::{Joined, Lattice, TypeConflict, common_number};
pub use tables::Types;
pub(crate) use text::brief;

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
    /// A set of functions, classes or frozen objects.
    SetId,
    /// The type of a place that many blocks write and read: an attribute, a result, a list's items.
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
pub enum TypeKind {
    /// No value has come here yet, and perhaps none will.
    Never,
    /// The type of an expression whose error has been reported. It causes no further errors.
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
    /// An instance of this class or of a subclass.
    Instance(ClassId),
    /// One of some functions, classes or frozen objects.
    Choice(SetId),
    /// A bound method. Its one part is the receiver, which alone exists at run time.
    Method(Name, PartsId),
    /// The state of a `for`, which nothing shares: each step makes a new one.
    Cursor(Walk, PartsId),
    /// The state of an iteration in an object, which each step changes.
    Iterator(Walk, PartsId),
    /// A weak reference. Its one part is the referent.
    WeakRef(PartsId),
    /// A reference whose type `erase` has hidden.
    Erased,
}

impl TypeKind {
    pub fn parts(self) -> Option<PartsId> {
        match self {
            TypeKind::Tuple(parts)
            | TypeKind::Method(_, parts)
            | TypeKind::Cursor(_, parts)
            | TypeKind::Iterator(_, parts)
            | TypeKind::WeakRef(parts) => Some(parts),
            _ => None,
        }
    }

    pub fn with_parts(self, parts: PartsId) -> TypeKind {
        match self {
            TypeKind::Tuple(_) => TypeKind::Tuple(parts),
            TypeKind::Method(name, _) => TypeKind::Method(name, parts),
            TypeKind::Cursor(walk, _) => TypeKind::Cursor(walk, parts),
            TypeKind::Iterator(walk, _) => TypeKind::Iterator(walk, parts),
            TypeKind::WeakRef(_) => TypeKind::WeakRef(parts),
            other => other,
        }
    }

    pub fn is_integer(self) -> bool {
        matches!(self, TypeKind::Bool | TypeKind::Int(_))
    }

    pub fn is_number(self) -> bool {
        self.is_integer() || self == TypeKind::Float
    }

    pub fn is_character(self) -> bool {
        matches!(self, TypeKind::Char | TypeKind::UniChar)
    }

    pub fn is_text(self) -> bool {
        self.is_character()
            || matches!(self, TypeKind::Str | TypeKind::Unicode | TypeKind::ByteArray)
    }

    pub fn is_unicode(self) -> bool {
        matches!(self, TypeKind::UniChar | TypeKind::Unicode)
    }

    /// The string type for a character type. Other types stay as they are.
    pub fn widened(self) -> TypeKind {
        match self {
            TypeKind::Char => TypeKind::Str,
            TypeKind::UniChar => TypeKind::Unicode,
            other => other,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Type {
    pub kind: TypeKind,
    pub nullable: bool,
    /// An integer that is not negative unless it overflowed. This only spares an index its
    /// wrapping, never its check.
    pub nonneg: bool,
    /// The only value that the type admits. Always set for a choice of one that is not nullable.
    pub constant: Option<ConstId>,
    /// Where such a value came from, for messages. It is no part of the type's identity.
    pub origin: Span,
}

impl Type {
    pub const NEVER: Type = Type::of(TypeKind::Never);
    pub const UNKNOWN: Type = Type::of(TypeKind::Unknown);
    pub const NONE: Type = Type::of(TypeKind::None).nullable(true);
    pub const BOOL: Type = Type::of(TypeKind::Bool).nonneg(true);
    pub const INT: Type = Type::of(TypeKind::Int(Integer::INT));
    pub const COUNT: Type = Type::INT.nonneg(true);
    pub const FLOAT: Type = Type::of(TypeKind::Float);
    pub const WORD: Type = Type::of(TypeKind::Word);
    pub const STR: Type = Type::of(TypeKind::Str);

    pub const fn of(kind: TypeKind) -> Type {
        let nonneg = matches!(kind, TypeKind::Bool | TypeKind::Int(Integer { signed: false, .. }));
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

    /// The type without its constant. A choice keeps it, since a choice of one has no content at run time.
    pub fn varying(self) -> Type {
        if matches!(self.kind, TypeKind::Choice(_)) {
            self
        } else {
            Type { constant: None, ..self }
        }
    }

    pub fn is_never(self) -> bool {
        self.kind == TypeKind::Never
    }

    /// Whether the type alone tells the value.
    pub fn is_known(self) -> bool {
        self.constant.is_some() || self.kind == TypeKind::None
    }

    fn identity(&self) -> (TypeKind, bool, bool, Option<ConstId>) {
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
