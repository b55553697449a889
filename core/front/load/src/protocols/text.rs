//! What `str` and `unicode` share, and the conversions between them.

use std::rc::Rc;

use crate::{Interpreter, Result, Value};

/// A byte of a `str` or a code point of a `unicode`.
pub(crate) trait TextUnit: Copy + Ord + From<u8> + Into<u32> + 'static {
    /// The units of `value`, if it is a string that converts to this kind of string.
    fn extract(vm: &mut Interpreter, value: &Value) -> Result<Option<Rc<[Self]>>>;
    /// The units of a bytearray, if they are of this kind.
    fn of_bytes(bytes: &[u8]) -> Option<&[Self]>;
    fn wrap(units: &[Self]) -> Value;
    fn from_code(code: u32) -> Option<Self>;
    /// The character, for classifying it. Bytes past ASCII belong to no class.
    fn character(self) -> char;

    fn is(self, ascii: u8) -> bool {
        self == ascii.into()
    }

    fn is_space(self) -> bool {
        self.character().is_whitespace()
    }
}

impl TextUnit for u8 {
    #[inline]
    fn extract(_: &mut Interpreter, value: &Value) -> Result<Option<Rc<[u8]>>> {
        Ok(match value.plain() {
            Value::Str(bytes) => Some(bytes.clone()),
            Value::ByteArray(array) => Some(array.bytes.borrow()[..].into()),
            Value::Unicode(text) => {
                text.iter().map(|&c| u8::try_from(c).ok().filter(u8::is_ascii)).collect()
            }
            _ => None,
        })
    }

    fn of_bytes(bytes: &[u8]) -> Option<&[u8]> {
        Some(bytes)
    }

    fn wrap(units: &[u8]) -> Value {
        if let [byte] = units { Value::character(*byte) } else { Value::str(units) }
    }

    fn from_code(code: u32) -> Option<u8> {
        code.try_into().ok()
    }

    fn character(self) -> char {
        if self.is_ascii() { self.into() } else { char::REPLACEMENT_CHARACTER }
    }
}

impl TextUnit for u32 {
    fn extract(vm: &mut Interpreter, value: &Value) -> Result<Option<Rc<[u32]>>> {
        Ok(match value.plain() {
            Value::Unicode(text) => Some(text.clone()),
            Value::Str(bytes) if bytes.is_ascii() => Some(widen(bytes).collect()),
            bytes @ Value::Str(_) => {
                let decoded = vm.decode(std::slice::from_ref(bytes))?;
                Some(vm.text(&decoded)?)
            }
            _ => None,
        })
    }

    fn of_bytes(_: &[u8]) -> Option<&[u32]> {
        None
    }

    fn wrap(units: &[u32]) -> Value {
        Value::Unicode(units.into())
    }

    fn from_code(code: u32) -> Option<u32> {
        (code <= char::MAX as u32).then_some(code)
    }

    fn character(self) -> char {
        char::from_u32(self).unwrap_or(char::REPLACEMENT_CHARACTER)
    }
}

pub(crate) fn is_unicode(value: &Value) -> bool {
    matches!(value.plain(), Value::Unicode(_))
}

pub(crate) fn widen<T: TextUnit>(bytes: &[u8]) -> impl Iterator<Item = T> {
    bytes.iter().map(|&byte| byte.into())
}

/// Surrogates are encoded like any other code point, as in Python 2.
pub(crate) fn encode_utf8(text: &[u32]) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(text.len());
    for &code in text {
        match char::from_u32(code) {
            Some(character) => bytes.extend(character.encode_utf8(&mut [0; 4]).bytes()),
            None => {
                bytes.extend([0xed, 0x80 | (code >> 6 & 0x3f) as u8, 0x80 | (code & 0x3f) as u8])
            }
        }
    }
    bytes
}

fn asks_for_utf8(args: &[Value]) -> bool {
    matches!(args.get(1).and_then(Value::as_str), Some("utf-8" | "utf8" | "UTF-8"))
}

impl Interpreter {
    /// A string argument, converted as ASCII if it is of the other kind.
    pub(crate) fn text<T: TextUnit>(&mut self, value: &Value) -> Result<Rc<[T]>> {
        match T::extract(self, value)? {
            Some(text) => Ok(text),
            None => {
                raise!(self, TypeError, "expected a string, not {}", self.classes.type_name(value))
            }
        }
    }

    /// Reads a string argument. Unlike [`Interpreter::text`], it does not copy a bytearray.
    pub(crate) fn read_text<T: TextUnit, R>(
        &mut self,
        value: &Value,
        read: impl FnOnce(&[T]) -> R,
    ) -> Result<R> {
        if let Value::ByteArray(array) = value.plain()
            && let Some(units) = T::of_bytes(&array.bytes.borrow())
        {
            return Ok(read(units));
        }
        Ok(read(&self.text(value)?))
    }

    /// A string argument for the host, such as a path.
    pub(crate) fn string(&mut self, value: &Value) -> Result<String> {
        let bytes = match value.plain() {
            Value::Unicode(text) => encode_utf8(text).into(),
            _ => self.text::<u8>(value)?,
        };
        Ok(String::from_utf8_lossy(&bytes).into_owned())
    }

    /// `text.encode(encoding, errors)`, given those three, of which the last two are optional.
    pub(crate) fn encode(&mut self, args: &[Value]) -> Result {
        match args[0].plain() {
            Value::Unicode(text) if asks_for_utf8(args) => Ok(Value::str(encode_utf8(text))),
            _ => self.call_library("_codecs", "encode", args),
        }
    }

    /// `text.decode(encoding, errors)`, given those three, of which the last two are optional.
    pub(crate) fn decode(&mut self, args: &[Value]) -> Result {
        match args[0].plain() {
            Value::Str(bytes)
                if asks_for_utf8(args)
                    && let Ok(text) = str::from_utf8(bytes) =>
            {
                Ok(Value::Unicode(text.chars().map(u32::from).collect()))
            }
            _ => self.call_library("_codecs", "decode", args),
        }
    }

    /// Calls a function of the built-in library, which holds the rarely used parts of the builtins.
    pub fn call_library(&mut self, module: &str, name: &str, args: &[Value]) -> Result {
        let function = self.import_name(module, name)?;
        self.call(&function, args)
    }
}
