//! `repr`, `str` and `unicode`.

use std::rc::Rc;

use kindling_system::float_text::{self, ADD_DOT_0};
use kindling_system::quoting::quote;

use super::text::TextUnit;
use crate::{Class, Interpreter, Result, SpecialMethod, Type, Value};

fn qualified_name(class: &Class) -> String {
    match class.dict.get_name("__module__").as_ref().and_then(Value::as_str) {
        Some(module) if module != "__builtin__" => format!("{module}.{}", class.name()),
        _ if class.builtin.is_some_and(Type::is_exception) => {
            format!("exceptions.{}", class.name())
        }
        _ => class.name().to_string(),
    }
}

impl Interpreter {
    pub fn repr(&mut self, value: &Value) -> Result<Vec<u8>> {
        if value.is_overloadable() {
            self.converted(value, SpecialMethod::Repr)
        } else {
            self.builtin_repr(value)
        }
    }

    fn converted(&mut self, value: &Value, method: SpecialMethod) -> Result<Vec<u8>> {
        let text = self.call_special(value, method, &[])?.unwrap_or_default();
        if !matches!(text.plain(), Value::Str(_) | Value::Unicode(_)) {
            raise!(
                self,
                TypeError,
                "{method} returned non-string (type {})",
                self.classes.type_name(&text)
            );
        }
        self.str(text.plain())
    }

    pub fn str(&mut self, value: &Value) -> Result<Vec<u8>> {
        Ok(match value {
            Value::Str(bytes) => bytes.to_vec(),
            Value::ByteArray(array) => array.bytes.borrow().clone(),
            Value::Unicode(_) => match u8::extract(self, value)? {
                Some(ascii) => ascii.to_vec(),
                None => {
                    self.encode(std::slice::from_ref(value)).and_then(|text| self.str(&text))?
                }
            },
            Value::Long(number) => number.to_string().into(),
            Value::Float(number) => float_text::format(*number, b'g', 12, ADD_DOT_0).into(),
            Value::Class(class) if class.is_old_style => qualified_name(class).into(),
            _ if value.is_overloadable() => self.converted(value, SpecialMethod::Str)?,
            _ => self.builtin_repr(value)?,
        })
    }

    pub(crate) fn unicode(&mut self, value: &Value) -> Result<Rc<[u32]>> {
        let text = match value {
            Value::Instance(_) => match self.call_special(value, SpecialMethod::Unicode, &[])? {
                Some(text) => text,
                None if matches!(value.plain(), Value::Unicode(_)) => value.clone(),
                None => self.call_special(value, SpecialMethod::Str, &[])?.unwrap_or_default(),
            },
            Value::Unicode(_) => value.clone(),
            _ => Value::str(self.str(value)?),
        };
        self.text(&text)
    }

    /// `object.__repr__`
    pub(crate) fn default_repr(&self, value: &Value) -> String {
        let (class, id) = (self.class_of(value), value.object_id().map_or(0, |id| id.0));
        let noun = if class.is_old_style { "instance" } else { "object" };
        format!("<{} {noun} at {id:#x}>", qualified_name(&class))
    }

    pub(crate) fn builtin_repr(&mut self, value: &Value) -> Result<Vec<u8>> {
        let text = match value {
            Value::None | Value::Bool(_) | Value::Int(_) | Value::Long(_) => format!("{value:?}"),
            Value::NotImplemented => "NotImplemented".into(),
            Value::Ellipsis => "Ellipsis".into(),
            Value::Float(number) => float_text::format(*number, b'r', 0, ADD_DOT_0),
            Value::Str(text) => return Ok(quote("", text)),
            Value::Unicode(text) => return Ok(quote("u", text)),
            Value::ByteArray(array) => {
                return Ok([quote("bytearray(b", &array.bytes.borrow()), b")".into()].concat());
            }
            Value::Tuple(items) if items.len() == 1 => {
                return self.listing(value, "(", items, ",)");
            }
            Value::Tuple(items) => return self.listing(value, "(", items, ")"),
            Value::List(list) => return self.listing(value, "[", &list.to_vec(), "]"),
            Value::Set(members) => return self.listing(value, "set([", &members.keys(), "])"),
            Value::FrozenSet(members) => {
                return self.listing(value, "frozenset([", &members.keys(), "])");
            }
            Value::Slice(parts) => return self.listing(value, "slice(", &**parts, ")"),
            Value::Dict(dict) => {
                let flat: Vec<Value> =
                    dict.items().into_iter().flat_map(<[Value; 2]>::from).collect();
                return self.listing(value, "{", &flat, "}");
            }
            Value::Range(range) => match (range.start, range.at(range.len), range.step) {
                (0, stop, 1) => format!("xrange({stop})"),
                (start, stop, 1) => format!("xrange({start}, {stop})"),
                (start, stop, step) => format!("xrange({start}, {stop}, {step})"),
            },
            Value::Class(class) if class.builtin.is_some() => {
                format!("<type '{}'>", qualified_name(class))
            }
            Value::Class(class) => format!("<class '{}'>", qualified_name(class)),
            Value::Function(function) => {
                format!("<function {} at {:#x}>", function.name(), function.id.0)
            }
            Value::Builtin(builtin) => format!("<built-in function {}>", builtin.qualified_name()),
            Value::Module(module) => format!("<module '{}'>", module.name),
            Value::Method(method) => {
                let class = method.class.as_ref().map_or("?", |class| class.name().as_str());
                let name = self.find_attr(&method.function, "__name__")?.unwrap_or_default();
                let name = name.as_str().unwrap_or("?");
                let Some(receiver) = &method.receiver else {
                    return Ok(format!("<unbound method {class}.{name}>").into());
                };
                let open = format!("<bound method {class}.{name} of ");
                return self.listing(value, &open, std::slice::from_ref(receiver), ">");
            }
            _ => self.default_repr(value),
        };
        Ok(text.into())
    }

    /// The items of a container between two brackets; those of a dict alternate keys and values.
    fn listing(
        &mut self,
        container: &Value,
        open: &str,
        items: &[Value],
        close: &str,
    ) -> Result<Vec<u8>> {
        let id = container.object_id();
        if id.is_some_and(|id| self.in_repr.contains(&id)) {
            return Ok(format!("{open}...{close}").into());
        }
        let outer = self.in_repr.len();
        self.in_repr.extend(id);
        let text = self.nested(|vm| {
            let mut text = open.as_bytes().to_vec();
            for (index, item) in items.iter().enumerate() {
                if index > 0 {
                    let after_key = matches!(container, Value::Dict(_)) && index % 2 == 1;
                    text.extend(if after_key { b": " } else { b", " });
                }
                text.extend(vm.repr(item)?);
                vm.budget.reserve::<u8>(text.len() as u64)?;
            }
            text.extend(close.bytes());
            Ok(text)
        });
        self.in_repr.truncate(outer);
        text
    }
}
