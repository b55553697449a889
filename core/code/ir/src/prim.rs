//! The table of primitive ops: name, signature and meaning. All are pure and none traps.

use crate::Type;

/// A Rust type that stands for an IR type in the table.
trait Bits {
    const TYPE: Type;
    fn from_bits(bits: u64) -> Self;
    fn to_bits(self) -> u64;
}

struct Address(u32);

macro_rules! bits {
    ($($rust:ty: $ty:ident, $from:expr, $to:expr;)*) => {$(
        impl Bits for $rust {
            const TYPE: Type = Type::$ty;
            fn from_bits(bits: u64) -> Self {
                $from(bits)
            }
            fn to_bits(self) -> u64 {
                $to(self)
            }
        }
    )*};
}

bits! {
    i64: Int, u64::cast_signed, i64::cast_unsigned;
    u64: Int, u64::from, u64::from;
    f64: Float, f64::from_bits, f64::to_bits;
    u32: Word, |bits| bits as u32, u64::from;
    bool: Word, |bits| bits != 0, u64::from;
    Address: Ref, |bits| Address(bits as u32), |address: Address| u64::from(address.0);
}

macro_rules! prims {
    ($($(#[$doc:meta])* $variant:ident $name:literal ($($arg:ident: $ty:ty),*) -> $result:ty = $body:expr;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Prim { $($(#[$doc])* $variant,)* }

        impl Prim {
            pub const ALL: &[Prim] = &[$(Prim::$variant),*];

            pub fn name(self) -> &'static str {
                match self { $(Prim::$variant => $name,)* }
            }

            pub fn params(self) -> &'static [Type] {
                match self { $(Prim::$variant => &[$(<$ty>::TYPE),*],)* }
            }

            pub fn result(self) -> Type {
                match self { $(Prim::$variant => <$result>::TYPE,)* }
            }

            /// The bits of the result, from the bits of the arguments.
            pub fn eval(self, args: &[u64]) -> u64 {
                match (self, args) {
                    $((Prim::$variant, &[$($arg),*]) => {
                        $(let $arg = <$ty as Bits>::from_bits($arg);)*
                        <$result as Bits>::to_bits($body)
                    })*
                    _ => unreachable!("{} with {} arguments", self.name(), args.len()),
                }
            }
        }
    };
}

// A `check` rules out a zero divisor before any division, so what those give here is arbitrary.
prims! {
    IntAdd "int_add" (a: i64, b: i64) -> i64 = a.wrapping_add(b);
    IntSub "int_sub" (a: i64, b: i64) -> i64 = a.wrapping_sub(b);
    IntMul "int_mul" (a: i64, b: i64) -> i64 = a.wrapping_mul(b);
    /// Rounds toward zero. The least integer divided by -1 wraps.
    IntDiv "int_div" (a: i64, b: i64) -> i64 = if b == 0 { 0 } else { a.wrapping_div(b) };
    IntRem "int_rem" (a: i64, b: i64) -> i64 = if b == 0 { 0 } else { a.wrapping_rem(b) };
    /// Python's `//`.
    IntFloorDiv "int_floordiv" (a: i64, b: i64) -> i64 = floor_divide(a, b).0;
    /// Python's `%`.
    IntMod "int_mod" (a: i64, b: i64) -> i64 = floor_divide(a, b).1;
    UintDiv "uint_div" (a: u64, b: u64) -> u64 = a.checked_div(b).unwrap_or(0);
    UintRem "uint_rem" (a: u64, b: u64) -> u64 = a.checked_rem(b).unwrap_or(0);
    IntAnd "int_and" (a: i64, b: i64) -> i64 = a & b;
    IntOr "int_or" (a: i64, b: i64) -> i64 = a | b;
    IntXor "int_xor" (a: i64, b: i64) -> i64 = a ^ b;
    /// Shift counts are taken modulo 64.
    IntShl "int_shl" (a: i64, b: i64) -> i64 = a.wrapping_shl(b as u32);
    IntShr "int_shr" (a: i64, b: i64) -> i64 = a.wrapping_shr(b as u32);
    UintShr "uint_shr" (a: u64, b: i64) -> u64 = a.wrapping_shr(b as u32);
    IntLeadingZeros "int_clz" (a: u64) -> i64 = a.leading_zeros().into();
    IntTrailingZeros "int_ctz" (a: u64) -> i64 = a.trailing_zeros().into();
    IntOnes "int_popcount" (a: u64) -> i64 = a.count_ones().into();

    /// `ovfcheck(a + b)` is a branch on this, then a plain `int_add`.
    AddOverflows "add_overflows" (a: i64, b: i64) -> bool = a.checked_add(b).is_none();
    SubOverflows "sub_overflows" (a: i64, b: i64) -> bool = a.checked_sub(b).is_none();
    MulOverflows "mul_overflows" (a: i64, b: i64) -> bool = a.checked_mul(b).is_none();

    IntEq "int_eq" (a: i64, b: i64) -> bool = a == b;
    IntNe "int_ne" (a: i64, b: i64) -> bool = a != b;
    IntLt "int_lt" (a: i64, b: i64) -> bool = a < b;
    IntLe "int_le" (a: i64, b: i64) -> bool = a <= b;
    UintLt "uint_lt" (a: u64, b: u64) -> bool = a < b;
    UintLe "uint_le" (a: u64, b: u64) -> bool = a <= b;

    FloatAdd "float_add" (a: f64, b: f64) -> f64 = a + b;
    FloatSub "float_sub" (a: f64, b: f64) -> f64 = a - b;
    FloatMul "float_mul" (a: f64, b: f64) -> f64 = a * b;
    FloatDiv "float_div" (a: f64, b: f64) -> f64 = a / b;
    FloatNeg "float_neg" (a: f64) -> f64 = -a;
    FloatAbs "float_abs" (a: f64) -> f64 = a.abs();
    FloatSqrt "float_sqrt" (a: f64) -> f64 = a.sqrt();
    FloatFloor "float_floor" (a: f64) -> f64 = a.floor();
    FloatCeil "float_ceil" (a: f64) -> f64 = a.ceil();
    FloatTrunc "float_trunc" (a: f64) -> f64 = a.trunc();
    FloatCopysign "float_copysign" (a: f64, b: f64) -> f64 = a.copysign(b);
    /// Rounds to the nearest single-precision value.
    FloatSingle "float_single" (a: f64) -> f64 = f64::from(a as f32);
    FloatEq "float_eq" (a: f64, b: f64) -> bool = a == b;
    FloatNe "float_ne" (a: f64, b: f64) -> bool = a != b;
    FloatLt "float_lt" (a: f64, b: f64) -> bool = a < b;
    FloatLe "float_le" (a: f64, b: f64) -> bool = a <= b;

    IntToFloat "int_to_float" (a: i64) -> f64 = a as f64;
    UintToFloat "uint_to_float" (a: u64) -> f64 = a as f64;
    /// Saturates, and takes NaN to 0.
    FloatToInt "float_to_int" (a: f64) -> i64 = a as i64;
    FloatToUint "float_to_uint" (a: f64) -> u64 = a as u64;
    FloatToBits "float_to_bits" (a: f64) -> u64 = a.to_bits();
    BitsToFloat "bits_to_float" (a: u64) -> f64 = f64::from_bits(a);
    WordToInt "word_to_int" (a: u32) -> u64 = a.into();
    IntToWord "int_to_word" (a: u64) -> u32 = a as u32;

    Not "not" (a: u32) -> bool = a == 0;
    WordAdd "word_add" (a: u32, b: u32) -> u32 = a.wrapping_add(b);
    WordSub "word_sub" (a: u32, b: u32) -> u32 = a.wrapping_sub(b);
    WordMul "word_mul" (a: u32, b: u32) -> u32 = a.wrapping_mul(b);
    WordAnd "word_and" (a: u32, b: u32) -> u32 = a & b;
    WordOr "word_or" (a: u32, b: u32) -> u32 = a | b;
    WordXor "word_xor" (a: u32, b: u32) -> u32 = a ^ b;
    WordShl "word_shl" (a: u32, b: u32) -> u32 = a.wrapping_shl(b);
    WordShr "word_shr" (a: u32, b: u32) -> u32 = a.wrapping_shr(b);
    WordEq "word_eq" (a: u32, b: u32) -> bool = a == b;
    WordNe "word_ne" (a: u32, b: u32) -> bool = a != b;
    /// Words compare unsigned.
    WordLt "word_lt" (a: u32, b: u32) -> bool = a < b;
    WordLe "word_le" (a: u32, b: u32) -> bool = a <= b;

    RefEq "ref_eq" (a: Address, b: Address) -> bool = a.0 == b.0;
    RefNe "ref_ne" (a: Address, b: Address) -> bool = a.0 != b.0;
}

fn floor_divide(a: i64, b: i64) -> (i64, i64) {
    if b == 0 {
        return (0, 0);
    }
    let (quotient, rest) = (a.wrapping_div(b), a.wrapping_rem(b));
    if rest != 0 && (rest ^ b) < 0 { (quotient - 1, rest + b) } else { (quotient, rest) }
}

impl Prim {
    pub fn from_name(name: &str) -> Option<Prim> {
        Prim::ALL.iter().copied().find(|prim| prim.name() == name)
    }

    /// Whether its result is 0 or 1. The front end takes `and`, `or` and `xor` of no other words.
    pub fn gives_bool(self) -> bool {
        use Prim::*;
        let is_number = matches!(self, WordAdd | WordSub | WordMul | WordShl | WordShr | IntToWord);
        self.result() == Type::Word && !is_number
    }

    pub fn is_commutative(self) -> bool {
        use Prim::*;
        matches!(self, IntAdd | IntMul | IntAnd | IntOr | IntXor | AddOverflows | MulOverflows)
            || matches!(self, WordAdd | WordMul | WordAnd | WordOr | WordXor)
            || matches!(self, IntEq | IntNe | WordEq | WordNe | RefEq | RefNe | FloatEq | FloatNe)
    }

    /// The comparison with the opposite result, and whether its arguments are swapped. NaN leaves
    /// the orderings of floats without one.
    pub fn negation(self) -> Option<(Prim, bool)> {
        use Prim::*;
        let equalities = [(IntEq, IntNe), (WordEq, WordNe), (RefEq, RefNe), (FloatEq, FloatNe)];
        let orderings = [(IntLt, IntLe), (UintLt, UintLe), (WordLt, WordLe)];
        let other = |&(a, b): &(Prim, Prim)| {
            if self == a { Some(b) } else { (self == b).then_some(a) }
        };
        let unswapped = equalities.iter().find_map(other).map(|prim| (prim, false));
        unswapped.or_else(|| orderings.iter().find_map(other).map(|prim| (prim, true)))
    }

    /// The test that two values of a type are equal.
    pub fn equality(ty: Type) -> Prim {
        match ty {
            Type::Int => Prim::IntEq,
            Type::Float => Prim::FloatEq,
            Type::Ref => Prim::RefEq,
            Type::Word => Prim::WordEq,
        }
    }
}
