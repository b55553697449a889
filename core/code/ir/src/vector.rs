//! The table of vector ops, which work on 16 characters in memory at once.
//!
//! **No value of the IR is a vector**: an op loads its operands and stores its result or reduces it
//! to a word. So the passes, the roots and the JIT have no fifth type to know.

/// How many characters a vector op takes.
const LANES: usize = 16;

macro_rules! vectors {
    ($($(#[$doc:meta])* $variant:ident $name:literal $arity:literal,)*) => {
        /// The arguments are words, with the addresses first. *Marks* have a bit for each character
        /// that passes a test, the first one's lowest.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Vector { $($(#[$doc])* $variant,)* }

        impl Vector {
            pub const ALL: &[Vector] = &[$(Vector::$variant),*];

            pub fn name(self) -> &'static str {
                match self { $(Vector::$variant => $name,)* }
            }

            pub fn arity(self) -> usize {
                match self { $(Vector::$variant => $arity,)* }
            }
        }
    };
}

vectors! {
    /// `(at, byte) -> marks` of the bytes that equal this one.
    Equal "equal" 2,
    /// `(at, first, count) -> marks` of the bytes from `first` to `first + count - 1`, modulo 256.
    Among "among" 3,
    /// `(a, b) -> marks` of the bytes that are the same at both addresses.
    Same "same" 2,
    /// `(at, bits) -> marks` of the `u32`s that have any of the bits.
    Wide "wide" 2,
    /// `(to, from, first, count, change)`: copies bytes, and takes the exclusive or of `change` with
    /// those that `Among` marks.
    Flip "flip" 5,
    /// `(to, from)`: copies bytes to `u32`s. The two ranges are apart.
    Widen "widen" 2,
    /// `(to, from)`: copies `u32`s to bytes, as the nearest byte to each signed value.
    Narrow "narrow" 2,
}

impl Vector {
    pub fn from_name(name: &str) -> Option<Vector> {
        Vector::ALL.iter().copied().find(|vector| vector.name() == name)
    }

    /// An op either writes or gives marks.
    pub fn writes(self) -> bool {
        matches!(self, Vector::Flip | Vector::Widen | Vector::Narrow)
    }

    /// Runs the op, and gives its marks or 0. `None` is an access outside the memory.
    pub fn eval(self, memory: &mut [u8], args: &[u64]) -> Option<u64> {
        let byte = |position: usize| args[position] as u8;
        let span = |position: usize, width: usize| {
            args[position] as usize..args[position] as usize + LANES * width
        };
        let bytes = |position| <[u8; LANES]>::try_from(memory.get(span(position, 1))?).ok();
        let codes = |position| {
            let (codes, _) = memory.get(span(position, 4))?.as_chunks();
            Some(<[_; LANES]>::try_from(codes).ok()?.map(i32::from_le_bytes))
        };
        let is_among = |it: u8, first: usize| it.wrapping_sub(byte(first)) < byte(first + 1);
        let marks = |passes: [bool; LANES]| {
            Some(passes.iter().rev().fold(0, |marks, &it| marks << 1 | u64::from(it)))
        };
        let written: Vec<u8> = match self {
            Vector::Equal => return marks(bytes(0)?.map(|it| it == byte(1))),
            Vector::Among => return marks(bytes(0)?.map(|it| is_among(it, 1))),
            Vector::Same => {
                let (a, b) = (bytes(0)?, bytes(1)?);
                return marks(std::array::from_fn(|lane| a[lane] == b[lane]));
            }
            Vector::Wide => return marks(codes(0)?.map(|it| it & args[1] as i32 != 0)),
            Vector::Flip => {
                bytes(1)?.map(|it| if is_among(it, 2) { it ^ byte(4) } else { it }).into()
            }
            Vector::Widen => bytes(1)?.map(|it| [it, 0, 0, 0]).concat(),
            Vector::Narrow => codes(1)?.map(|it| it.clamp(0, 255) as u8).into(),
        };
        memory.get_mut(span(0, written.len() / LANES))?.copy_from_slice(&written);
        Some(0)
    }
}
