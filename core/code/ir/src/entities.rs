//! Dense ids, value types and constants.

/// Declares dense ids, each with the prefix that it prints with.
#[macro_export]
macro_rules! entities {
    ($($(#[$doc:meta])* $name:ident $prefix:literal,)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $name(u32);
        cranelift_entity::entity_impl!($name, $prefix);
    )*};
}

entities! {
    Value "v",
    Inst "inst",
    Block "block",
    FuncId "fn",
    /// Also the class id in an object's header, and a class as a run-time value (a `word`).
    LayoutId "layout",
    FieldId "field",
    /// The functions that an indirect call can reach.
    CalleesId "callees",
    DriverId "driver",
    /// A source span with its inlining chain.
    Origin "origin",
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Type {
    /// 64 bits: integers of every size, characters, lengths.
    Int,
    Float,
    /// 32 bits: null, or an object that the collector must know of.
    Ref,
    /// 32 bits that are never scanned: bools (0 or 1), class ids, function pointers, addresses.
    Word,
}

impl Type {
    pub fn name(self) -> &'static str {
        match self {
            Type::Int => "int",
            Type::Float => "float",
            Type::Ref => "ref",
            Type::Word => "word",
        }
    }

    /// The storage that holds any value of this type.
    pub fn storage(self) -> Storage {
        match self {
            Type::Int => Storage::I64,
            Type::Float => Storage::F64,
            Type::Ref => Storage::Ref,
            Type::Word => Storage::Word,
        }
    }
}

/// How a value lies in memory. A store truncates and a load extends, but `lower` stores only
/// values that fit, so a load gives back what was stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Storage {
    I8,
    U8,
    I16,
    U16,
    I32,
    U32,
    I64,
    F64,
    Ref,
    /// A `word` in one byte.
    Byte,
    /// A `word` in two bytes.
    Half,
    Word,
}

impl Storage {
    pub const ALL: [Storage; 12] = {
        use Storage::*;
        [I8, U8, I16, U16, I32, U32, I64, F64, Ref, Byte, Half, Word]
    };

    pub fn name(self) -> &'static str {
        ["i8", "u8", "i16", "u16", "i32", "u32", "i64", "f64", "ref", "byte", "half", "word"]
            [self as usize]
    }

    pub fn size(self) -> u32 {
        match self {
            Storage::I8 | Storage::U8 | Storage::Byte => 1,
            Storage::I16 | Storage::U16 | Storage::Half => 2,
            Storage::I32 | Storage::U32 | Storage::Ref | Storage::Word => 4,
            Storage::I64 | Storage::F64 => 8,
        }
    }

    pub fn ty(self) -> Type {
        match self {
            Storage::F64 => Type::Float,
            Storage::Ref => Type::Ref,
            Storage::Byte | Storage::Half | Storage::Word => Type::Word,
            _ => Type::Int,
        }
    }

    /// The bits of the value that a load gives when memory holds the low bytes of `bits`.
    pub fn extend(self, bits: u64) -> u64 {
        match self {
            Storage::I8 => bits as i8 as u64,
            Storage::I16 => bits as i16 as u64,
            Storage::I32 => bits as i32 as u64,
            _ => bits & (u64::MAX >> (64 - 8 * self.size())),
        }
    }
}

/// A value known at compile time. A `ref` is the address of an object that never moves. The bits of
/// a `ref` or a `word` are zero-extended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Const {
    pub ty: Type,
    pub bits: u64,
}

impl Const {
    pub const NULL: Const = Const::zero(Type::Ref);

    pub const fn zero(ty: Type) -> Const {
        Const { ty, bits: 0 }
    }

    pub const fn int(value: i64) -> Const {
        Const { ty: Type::Int, bits: value as u64 }
    }

    pub const fn float(value: f64) -> Const {
        Const { ty: Type::Float, bits: value.to_bits() }
    }

    pub const fn word(value: u32) -> Const {
        Const { ty: Type::Word, bits: value as u64 }
    }

    pub const fn bool(value: bool) -> Const {
        Const::word(value as u32)
    }

    pub const fn object(address: u32) -> Const {
        Const { ty: Type::Ref, bits: address as u64 }
    }
}

impl std::fmt::Display for Const {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.ty {
            Type::Int => write!(f, "{}", self.bits as i64),
            Type::Float => write!(f, "{:?}", f64::from_bits(self.bits)),
            Type::Word => write!(f, "{}w", self.bits),
            Type::Ref if self.bits == 0 => write!(f, "null"),
            Type::Ref => write!(f, "@{:x}", self.bits),
        }
    }
}
