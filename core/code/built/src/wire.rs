//! How values lie in a built file: numbers as LEB128, lists after their length, and each distinct
//! word and op once, with its index standing for it from then on.

use std::rc::Rc;

use kindling_ir::{Block, CalleesId, DriverId, FieldId, FuncId, LayoutId, Op, Origin, Value};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::Refusal;

pub type Read<T> = Result<T, Refusal>;

#[derive(Default)]
pub struct Writer {
    pub bytes: Vec<u8>,
    words: FxHashMap<Rc<str>, u32>,
    pub ops: FxHashMap<Op, u32>,
}

impl Writer {
    pub fn put<T: Stored>(&mut self, value: &T) {
        value.write(self);
    }

    pub fn number(&mut self, number: u64) {
        let (bytes, length) = leb128fmt::encode_u64(number).expect("ten bytes hold any number");
        self.bytes.extend_from_slice(&bytes[..length]);
    }

    pub fn count(&mut self, count: usize) {
        self.number(count as u64);
    }

    pub fn blob(&mut self, bytes: &[u8]) {
        self.count(bytes.len());
        self.bytes.extend_from_slice(bytes);
    }

    pub fn word(&mut self, word: &str) {
        if let Some(&index) = self.words.get(word) {
            return self.put(&index);
        }
        let index = self.words.len() as u32;
        self.words.insert(word.into(), index);
        self.put(&index);
        self.blob(word.as_bytes());
    }

    pub fn list<T: Stored>(&mut self, items: &[T]) {
        self.count(items.len());
        items.iter().for_each(|item| self.put(item));
    }

    /// A list in which each number is near the one before. The lowest bit of a difference is its sign.
    pub fn differences(&mut self, numbers: impl ExactSizeIterator<Item = u32>) {
        self.count(numbers.len());
        let mut last = 0;
        for number in numbers {
            let step = number.wrapping_sub(std::mem::replace(&mut last, number)).cast_signed();
            self.put(&(step << 1 ^ step >> 31).cast_unsigned());
        }
    }
}

/// How many there are of each kind of entity. An id beyond that is refused as it is read.
#[derive(Default)]
pub struct Counts {
    pub functions: u32,
    pub layouts: u32,
    pub fields: u32,
    pub callees: u32,
    pub drivers: u32,
    pub origins: u32,
    /// The values, and next the blocks, of the function that is being read.
    pub values: u32,
    pub blocks: u32,
}

pub struct Reader<'b> {
    rest: &'b [u8],
    words: Vec<Rc<str>>,
    pub ops: Vec<Op>,
    pub counts: Counts,
    pub version: u32,
}

impl<'b> Reader<'b> {
    pub fn new(bytes: &'b [u8], version: u32) -> Reader<'b> {
        Reader {
            rest: bytes,
            words: Vec::new(),
            ops: Vec::new(),
            counts: Counts::default(),
            version,
        }
    }

    pub fn get<T: Stored>(&mut self) -> Read<T> {
        T::read(self)
    }

    pub fn number(&mut self) -> Read<u64> {
        let mut length = 0;
        let number = leb128fmt::decode_uint_slice::<u64, 64>(self.rest, &mut length);
        self.rest = &self.rest[length.min(self.rest.len())..];
        number.or(Err(Refusal::Damaged))
    }

    pub fn below(&mut self, limit: u32) -> Read<u32> {
        let number = self.number()?;
        require(number < u64::from(limit)).map(|()| number as u32)
    }

    /// The length of a list. Each item takes a byte at least, so no list is longer than the file.
    pub fn count(&mut self) -> Read<u32> {
        let count = self.number()?;
        require(count <= self.rest.len() as u64).map(|()| count as u32)
    }

    pub fn blob(&mut self) -> Read<&'b [u8]> {
        let length = self.count()? as usize;
        self.rest.split_off(..length).ok_or(Refusal::Damaged)
    }

    pub fn differences(&mut self) -> Read<Vec<u32>> {
        let (mut numbers, mut last) = (self.get::<Vec<u32>>()?, 0u32);
        for number in &mut numbers {
            last = last.wrapping_add(*number >> 1 ^ (*number & 1).wrapping_neg());
            *number = last;
        }
        Ok(numbers)
    }

    /// The one of `known` that the next word names.
    pub fn choice<T: Copy>(&mut self, known: &[T], name: fn(T) -> &'static str) -> Read<T> {
        let word: Rc<str> = self.get()?;
        known.iter().copied().find(|&it| *name(it) == *word).ok_or_else(|| unknown(&word))
    }

    pub fn finish(&self) -> Read<()> {
        require(self.rest.is_empty())
    }
}

pub fn require(condition: bool) -> Read<()> {
    if condition { Ok(()) } else { Err(Refusal::Damaged) }
}

pub fn unknown(word: &str) -> Refusal {
    Refusal::Unknown(word.to_owned())
}

pub trait Stored: Sized {
    fn write(&self, writer: &mut Writer);
    fn read(reader: &mut Reader) -> Read<Self>;
}

/// Implements [`Stored`] from an expression that writes and one that reads.
macro_rules! stored {
    ($($type:ty: |$it:pat_param, $writer:ident| $write:expr, |$reader:ident| $read:expr;)*) => {$(
        impl Stored for $type {
            fn write(&self, $writer: &mut Writer) {
                let $it = self;
                $write
            }

            fn read($reader: &mut Reader) -> Read<Self> {
                $read
            }
        }
    )*};
}

/// Stores each field in the order given. A field that is not listed is a compile error.
macro_rules! records {
    ($($type:ident { $($field:ident),* })*) => {
        stored! {$(
            $type: |$type { $($field),* }, writer| { $(writer.put($field);)* },
                |reader| Ok($type { $($field: reader.get()?),* });
        )*}
    };
}

pub(crate) use records;
pub(crate) use stored;

stored! {
    u64: |&it, writer| writer.number(it), |reader| reader.number();
    i64: |&it, writer| writer.number(it.cast_unsigned()),
        |reader| reader.number().map(u64::cast_signed);
    u32: |&it, writer| writer.number(it.into()),
        |reader| reader.number()?.try_into().or(Err(Refusal::Damaged));
    usize: |&it, writer| writer.count(it), |reader| Ok(reader.get::<u32>()? as usize);
    bool: |&it, writer| writer.number(it.into()), |reader| Ok(reader.below(2)? == 1);
    Rc<str>: |it, writer| writer.word(it), |reader| {
        let index = reader.below(reader.words.len() as u32 + 1)? as usize;
        if index == reader.words.len() {
            let word = str::from_utf8(reader.blob()?).or(Err(Refusal::Damaged))?;
            reader.words.push(word.into());
        }
        Ok(reader.words[index].clone())
    };
    SmallVec<[Value; 4]>: |it, writer| writer.list(it), |reader| {
        let mut values = SmallVec::new();
        for _ in 0..reader.count()? {
            values.push(reader.get()?);
        }
        Ok(values)
    };
}

macro_rules! ids {
    ($($type:ident < $count:ident,)*) => {
        stored! {$(
            $type: |it, writer| writer.put(&it.as_u32()),
                |reader| reader.below(reader.counts.$count).map($type::from_u32);
        )*}
    };
}

ids! {
    FuncId < functions,
    LayoutId < layouts,
    FieldId < fields,
    CalleesId < callees,
    DriverId < drivers,
    Origin < origins,
    Value < values,
    Block < blocks,
}

impl<T: Stored> Stored for Option<T> {
    fn write(&self, writer: &mut Writer) {
        writer.list(self.as_slice());
    }

    fn read(reader: &mut Reader) -> Read<Self> {
        if reader.get()? { reader.get().map(Some) } else { Ok(None) }
    }
}

impl<T: Stored> Stored for Vec<T> {
    fn write(&self, writer: &mut Writer) {
        writer.list(self);
    }

    fn read(reader: &mut Reader) -> Read<Self> {
        let mut items = Vec::new();
        for _ in 0..reader.count()? {
            items.push(reader.get()?);
        }
        Ok(items)
    }
}

impl<A: Stored, B: Stored> Stored for (A, B) {
    fn write(&self, writer: &mut Writer) {
        writer.put(&self.0);
        writer.put(&self.1);
    }

    fn read(reader: &mut Reader) -> Read<Self> {
        Ok((reader.get()?, reader.get()?))
    }
}
