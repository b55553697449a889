//! The shapes of heap objects, and the objects that exist before the program starts.

use std::rc::Rc;

use kindling_abi::header;

use crate::{FieldId, FuncId, LayoutId, Op, Storage};

/// The first eight bytes of a new object.
pub fn first_word(layout: LayoutId, length: u64) -> u64 {
    length << 32 | u64::from(layout.as_u32())
}

/// A field, or any item of the arrays with a layout.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Place {
    Field(FieldId),
    Items(LayoutId),
}

impl Place {
    /// What an op writes, and the position of the object among its arguments.
    pub fn written_by(op: Op) -> Option<(Place, usize)> {
        match op {
            Op::SetField(field) => Some((Place::Field(field), 0)),
            Op::SetItem(array) => Some((Place::Items(array), 0)),
            Op::CopyItems(array) => Some((Place::Items(array), 1)),
            _ => None,
        }
    }

    /// Whether an op reads the place from its first argument, if that is of the right layout.
    pub fn is_loaded_by(self, op: Op) -> bool {
        match op {
            Op::GetField(field) => self == Place::Field(field),
            Op::GetItem(array) | Op::GetFrozenItem(array) => self == Place::Items(array),
            _ => false,
        }
    }

    /// The form in which the guest passes it to the JIT.
    pub fn to_bits(self) -> u32 {
        match self {
            Place::Field(field) => field.as_u32() << 1,
            Place::Items(array) => array.as_u32() << 1 | 1,
        }
    }

    pub fn from_bits(bits: u32) -> Place {
        match bits & 1 {
            0 => Place::Field(FieldId::from_u32(bits >> 1)),
            _ => Place::Items(LayoutId::from_u32(bits >> 1)),
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mutability {
    #[default]
    Mutable,
    /// Written only while its object is built.
    Immutable,
    /// `field?`, or declared immutable and written later. The JIT takes it as a constant, and
    /// throws code away when it is written.
    QuasiImmutable,
}

#[derive(Clone, Debug)]
pub struct Field {
    pub name: Rc<str>,
    /// The layout that introduces it. Those of subclasses have it at the same offset.
    pub owner: LayoutId,
    pub offset: u32,
    pub storage: Storage,
    pub mutability: Mutability,
    /// `field[*]` in `_immutable_fields_`: it holds an array whose items never change.
    pub frozen_items: bool,
    /// Listed in `_virtualizable_`.
    pub virtualizable: bool,
    /// `field[*]` in `_virtualizable_`: it holds an array of this layout, which nothing else holds.
    pub virtualizable_items: Option<LayoutId>,
}

/// The variable part of an array or a string. Its length is at [`kindling_abi::LENGTH_OFFSET`].
#[derive(Clone, Copy, Debug)]
pub struct Items {
    pub storage: Storage,
    pub offset: u32,
}

/// What the objects of a layout are in the source.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LayoutKind {
    Instance,
    Tuple,
    Iterator,
    WeakRef,
    /// A resizable list: its length, and an array.
    List,
    Dict,
    /// The items of a list or a dict.
    Array,
    Str,
    Unicode,
    ByteArray,
}

impl LayoutKind {
    /// For the readers of built files and of the text form, which hold only a layout's name.
    pub fn of_stored(name: &str, has_items: bool, is_weak: bool) -> LayoutKind {
        match (name.split_once('<').map(|(noun, _)| noun), name) {
            (_, "str") if has_items => LayoutKind::Str,
            (_, "unicode") if has_items => LayoutKind::Unicode,
            (_, "bytearray") if has_items => LayoutKind::ByteArray,
            _ if has_items => LayoutKind::Array,
            _ if is_weak => LayoutKind::WeakRef,
            (Some("tuple"), _) => LayoutKind::Tuple,
            (Some("iterator"), _) => LayoutKind::Iterator,
            (Some("list"), _) => LayoutKind::List,
            (Some("dict"), _) => LayoutKind::Dict,
            _ => LayoutKind::Instance,
        }
    }
}

/// Classes are numbered in preorder, so `isinstance` is a range test. Layout 0 is no object's, so
/// that 0 can stand for `None` among classes.
#[derive(Clone, Debug)]
pub struct Layout {
    pub name: Rc<str>,
    pub kind: LayoutKind,
    pub parent: Option<LayoutId>,
    /// The last id among its subclasses, or its own.
    pub last_subclass: LayoutId,
    /// All its fields, inherited ones first.
    pub fields: Vec<FieldId>,
    /// Where the header, the length and the fields end, before rounding.
    pub fixed_size: u32,
    pub items: Option<Items>,
    /// In a virtualizable: the `word` field that points at the record of a suspended trace.
    pub token: Option<FieldId>,
    /// `__del__`, as `(ref)`.
    pub finalizer: Option<FuncId>,
    /// Its only field is a `ref` that the collector clears rather than follows. Reads of it are
    /// raw loads, so that no pass reuses one.
    pub weak: bool,
}

impl Layout {
    /// The bytes that an object takes, given its length (0 for one without items).
    pub fn size(&self, length: u64) -> u64 {
        let end = match self.items {
            Some(items) => u64::from(items.offset) + length * u64::from(items.storage.size()),
            None => self.fixed_size.into(),
        };
        end.next_multiple_of(kindling_abi::ALIGNMENT.into())
    }

    /// Whether the collector must hear of each allocation, which is then never removed or inlined.
    pub fn needs_registration(&self) -> bool {
        self.finalizer.is_some() || self.weak
    }
}

/// The guest's memory from [`kindling_abi::IMAGE`] on, as the program finds it.
#[derive(Clone, Default)]
pub struct Image {
    pub bytes: Vec<u8>,
    /// The address of each object, ascending.
    pub objects: Vec<u32>,
}

impl Image {
    pub fn end(&self) -> u32 {
        kindling_abi::IMAGE + self.bytes.len() as u32
    }

    /// Zeroed bytes that are no object.
    pub fn reserve(&mut self, size: u32) -> u32 {
        let address = self.end();
        self.bytes
            .resize(self.bytes.len() + size.next_multiple_of(kindling_abi::ALIGNMENT) as usize, 0);
        address
    }

    /// A zeroed object with its header and its length.
    pub fn allocate(&mut self, id: LayoutId, layout: &Layout, length: u32) -> u32 {
        let address = self.reserve(layout.size(length.into()) as u32);
        self.objects.push(address);
        self.write(address, Storage::Half, id.as_u32().into());
        let flags = header::NEEDS_BARRIER | header::PREBUILT;
        self.write(address + header::FLAGS_OFFSET, Storage::Half, flags.into());
        if layout.items.is_some() {
            self.write(address + kindling_abi::LENGTH_OFFSET, Storage::U32, length.into());
        }
        address
    }

    pub fn write(&mut self, address: u32, storage: Storage, bits: u64) {
        self.write_bytes(address, &bits.to_le_bytes()[..storage.size() as usize]);
    }

    pub fn write_bytes(&mut self, address: u32, bytes: &[u8]) {
        self.bytes[(address - kindling_abi::IMAGE) as usize..][..bytes.len()]
            .copy_from_slice(bytes);
    }

    /// Loads from the image. Gives `None` outside it, where dead code may well point.
    pub fn read(&self, address: u32, storage: Storage) -> Option<u64> {
        let size = storage.size() as usize;
        let bytes =
            self.bytes.get(address.checked_sub(kindling_abi::IMAGE)? as usize..)?.get(..size)?;
        let mut bits = [0; 8];
        bits[..size].copy_from_slice(bytes);
        Some(storage.extend(u64::from_le_bytes(bits)))
    }
}
