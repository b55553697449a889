//! Shows what lies in the guest's memory as Python would, for the message of a run that has failed.

use kindling_ir::message::{self, Placeholder, ValueKind};
use kindling_ir::{Field, Layout, LayoutId, LayoutKind, Program, Storage};
use kindling_runtime::Engine;
use kindling_system::float_text::{self, ADD_DOT_0};
use kindling_system::quoting::quoted;

/// How many objects deep a value is shown.
const DEPTH: usize = 2;
const MOST_ITEMS: usize = 8;
const LONGEST_QUOTE: usize = 200;
const LONGEST_MESSAGE: usize = 64 << 10;

pub struct GuestValues<'v> {
    pub engine: &'v mut dyn Engine,
    pub program: &'v Program,
}

impl<'v> GuestValues<'v> {
    /// The class of an exception, then its arguments and its fields.
    pub fn exception(&mut self, address: u32) -> String {
        let Some(layout) = self.layout(address) else { return "exception".into() };
        let mut parts = Vec::new();
        let mut kept = |name| self.member(address, layout, name).filter(|&bits| bits != 0);
        let (text, arguments) = (kept(message::TEXT_FIELD), kept(message::ARGUMENTS_FIELD));
        parts.extend(text.map(|text| self.text(text as u32)));
        parts.extend(arguments.map(|arguments| {
            let shown = self.object(arguments as u32, DEPTH);
            let only = shown.strip_prefix('(').and_then(|rest| rest.strip_suffix(",)"));
            only.unwrap_or(&shown).to_owned()
        }));
        parts.extend(self.attributes(address, layout, DEPTH));
        parts.retain(|part| !part.is_empty());
        let colon = if parts.is_empty() { "" } else { ": " };
        format!("{}{colon}{}", self.class_name(address), parts.join(", "))
    }

    pub fn class_name(&mut self, exception: u32) -> String {
        let own = self.layout(exception).map(|layout| layout.name.to_string());
        self.text_member(exception, message::CLASS_FIELD).or(own).unwrap_or_default()
    }

    pub fn text_member(&mut self, address: u32, name: &str) -> Option<String> {
        let layout = self.layout(address)?;
        let text = self.member(address, layout, name)?;
        Some(self.text(text as u32))
    }

    /// The message of an `assert`, from its template and the details that fill that in.
    pub fn message(&mut self, template: u32, details: &[u64]) -> String {
        let template = kindling_runtime::read_string(self.engine, template.into());
        let (mut rest, mut shown) = (&template[..], String::new());
        for &bits in details {
            let (text, placeholder) = message::take(&mut rest);
            shown += &String::from_utf8_lossy(text);
            let Some(placeholder) = placeholder else { break };
            shown += &self.converted(placeholder, bits);
        }
        shown
    }

    fn converted(&mut self, placeholder: Placeholder, bits: u64) -> String {
        let Placeholder { kind, code, width, pads_with_zeros, precision } = placeholder;
        let number = if kind == ValueKind::Int { (bits as i64).into() } else { i128::from(bits) };
        let sign = if number < 0 { "-" } else { "" };
        let text = match (kind, code) {
            (ValueKind::Float, b'e' | b'f' | b'g') => {
                float_text::format(f64::from_bits(bits), code, precision.into(), 0)
            }
            (ValueKind::Float, _) => self.value(Storage::F64, bits, 0),
            (ValueKind::Object, b'r') => self.object(bits as u32, DEPTH),
            (ValueKind::Object, _) => self.text(bits as u32),
            (ValueKind::Character, b'r') => quoted("", &[bits as u32]),
            (ValueKind::Character, _) | (_, b'c') => character(bits as u32).into(),
            (ValueKind::Bool, b's' | b'r') => self.value(Storage::Byte, bits, 0),
            (_, b'x') => format!("{sign}{:x}", number.abs()),
            (_, b'X') => format!("{sign}{:X}", number.abs()),
            (_, b'o') => format!("{sign}{:o}", number.abs()),
            _ => number.to_string(),
        };
        let width = usize::from(width);
        match text.strip_prefix('-') {
            _ if !pads_with_zeros => format!("{text:>width$}"),
            Some(digits) => format!("-{digits:0>0$}", width.saturating_sub(1)),
            None => format!("{text:0>width$}"),
        }
    }

    /// An object as `str` gives it.
    fn text(&mut self, address: u32) -> String {
        match self.layout(address).map(|layout| (layout.kind, layout)) {
            Some((LayoutKind::Str, layout)) => {
                let codes = self.items(address, layout, LONGEST_MESSAGE).into_iter();
                String::from_utf8_lossy(&codes.map(|code| code as u8).collect::<Vec<_>>()).into()
            }
            Some((LayoutKind::Unicode, layout)) => {
                let codes = self.items(address, layout, LONGEST_MESSAGE);
                codes.into_iter().map(|code| character(code as u32)).collect()
            }
            _ => self.object(address, DEPTH),
        }
    }

    fn value(&mut self, storage: Storage, bits: u64, depth: usize) -> String {
        match storage {
            Storage::Ref => self.object(bits as u32, depth),
            Storage::F64 => float_text::format(f64::from_bits(bits), b'r', 0, ADD_DOT_0),
            Storage::Byte => (if bits == 0 { "False" } else { "True" }).into(),
            Storage::U8 => quoted("", &[bits as u32]),
            // A function or a class, by its number.
            Storage::Half | Storage::Word => "...".into(),
            _ => (bits as i64).to_string(),
        }
    }

    /// An object as `repr` gives it, with the fields of an instance.
    fn object(&mut self, address: u32, depth: usize) -> String {
        let Some(layout) = self.layout(address) else { return "None".into() };
        let length = self.engine.load(address + kindling_abi::LENGTH_OFFSET, Storage::U32) as usize;
        let noun = layout.name.split('<').next().unwrap_or_default();
        match (layout.kind, depth.checked_sub(1)) {
            (LayoutKind::Str | LayoutKind::Unicode, _) => {
                let codes = self.items(address, layout, LONGEST_QUOTE).into_iter();
                let codes: Vec<_> = codes.map(|code| code as u32).collect();
                let cut = if length > codes.len() { "..." } else { "" };
                quoted(if layout.kind == LayoutKind::Str { "" } else { "u" }, &codes) + cut
            }
            (LayoutKind::Dict | LayoutKind::Iterator | LayoutKind::WeakRef, _) | (_, None) => {
                format!("<{noun}>")
            }
            (_, Some(depth)) if layout.items.is_some() => self.list(address, length, depth),
            (LayoutKind::List, Some(depth))
                if let Some(items) = self.member(address, layout, "items") =>
            {
                let length = self.member(address, layout, "length").unwrap_or_default();
                self.list(items as u32, length as usize, depth)
            }
            (LayoutKind::Tuple, Some(depth)) => {
                let fields = layout.fields.iter().map(|&field| &self.program.fields[field]);
                let items: Vec<_> = fields.map(|it| self.field(address, it, depth)).collect();
                format!("({}{})", items.join(", "), if items.len() == 1 { "," } else { "" })
            }
            (_, Some(depth)) => {
                format!("{noun}({})", self.attributes(address, layout, depth).join(", "))
            }
        }
    }

    fn list(&mut self, array: u32, length: usize, depth: usize) -> String {
        let Some(layout @ Layout { items: Some(items), .. }) = self.layout(array) else {
            return "[]".into();
        };
        let first = self.items(array, layout, length.min(MOST_ITEMS)).into_iter();
        let mut shown: Vec<_> = first.map(|bits| self.value(items.storage, bits, depth)).collect();
        shown.extend((length > MOST_ITEMS).then(|| "...".into()));
        format!("[{}]", shown.join(", "))
    }

    /// The fields that the user has named.
    fn attributes(&mut self, address: u32, layout: &Layout, depth: usize) -> Vec<String> {
        let fields = layout.fields.iter().map(|&field| &self.program.fields[field]);
        let named = fields.filter(|field| !field.name.starts_with('$'));
        named.map(|field| format!("{}={}", field.name, self.field(address, field, depth))).collect()
    }

    fn field(&mut self, address: u32, field: &Field, depth: usize) -> String {
        let bits = self.engine.load(address + field.offset, field.storage);
        self.value(field.storage, bits, depth)
    }

    fn member(&mut self, address: u32, layout: &Layout, name: &str) -> Option<u64> {
        let mut fields = layout.fields.iter().map(|&field| &self.program.fields[field]);
        let field = fields.find(|field| &*field.name == name)?;
        Some(self.engine.load(address + field.offset, field.storage))
    }

    fn items(&mut self, address: u32, layout: &Layout, most: usize) -> Vec<u64> {
        let Some(items) = layout.items else { return Vec::new() };
        let length = self.engine.load(address + kindling_abi::LENGTH_OFFSET, Storage::U32) as u32;
        let item = |index| address + items.offset + index * items.storage.size();
        (0..length).take(most).map(|index| self.engine.load(item(index), items.storage)).collect()
    }

    pub fn layout(&mut self, address: u32) -> Option<&'v Layout> {
        let id = (address != 0).then(|| self.engine.load(address, Storage::Half))?;
        self.program.layouts.get(LayoutId::from_u32(id as u32))
    }
}

fn character(code: u32) -> char {
    char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER)
}
