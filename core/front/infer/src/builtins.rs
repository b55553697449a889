//! Python's built-in functions and classes, as far as they exist at run time.

use kindling_ir::{Fault, Prim};
use kindling_load::{Builtin, Value};
use kindling_syntax::Name;
use kindling_syntax::ast::{BinaryOp, CompareOp};

use crate::calls::Arguments;
use crate::typed::{Action, Operand};
use crate::types::{Integer, Kind, Type};
use crate::warnings::Warning;
use crate::{Inference, Outcome};

const FORMATTING: &str = "kindling.formatting";
const ITERATING: &str = "kindling.iterating";

const FUNCTIONS: [&str; 27] = [
    "abs",
    "all",
    "any",
    "bin",
    "chr",
    "cmp",
    "divmod",
    "getattr",
    "hasattr",
    "hash",
    "hex",
    "isinstance",
    "issubclass",
    "iter",
    "len",
    "max",
    "min",
    "next",
    "oct",
    "ord",
    "pow",
    "range",
    "repr",
    "round",
    "setattr",
    "sum",
    "unichr",
];

/// What to write in place of a built-in that exists only at import time.
fn alternative(name: &str) -> Option<&'static str> {
    Some(match name {
        "sorted" => "sort a copy with `rpython.rlib.listsort.make_timsort_class`",
        "map" | "filter" => "use a list comprehension",
        "input" => "use `raw_input`",
        "set" | "frozenset" => "use a dict whose values are None",
        "id" => "use `rpython.rlib.objectmodel.compute_unique_id`",
        "long" => "use `int`, or `r_uint` from `rpython.rlib.rarithmetic`",
        "tuple" => "keep the list, or write the tuple out",
        "exit" | "quit" | "sys.exit" => "return from the entry point, or call `os._exit`",
        "super" => "call the base's method as `Base.method(self, ...)`",
        _ => return None,
    })
}

impl Inference<'_> {
    fn unavailable(&self, name: &str) -> Outcome {
        let mut error = self.error(format!("`{name}` is not available at run time"));
        error.help = alternative(name).map(String::from);
        Err(error.into())
    }

    pub(crate) fn call_builtin(&mut self, builtin: &Builtin, args: &Arguments) -> Outcome {
        let name = builtin.name;
        match (builtin.owner, &args.positional[..]) {
            (Some(_), &[instance, ref rest @ ..]) if name == "__init__" => {
                return self.builtin_init(instance, rest);
            }
            (Some(_), &[class, ..]) if name == "__new__" => {
                return self.call_intrinsic("instantiate", &[class][..].into());
            }
            (Some(kindling_load::Type::Object), &[object, attribute, value])
                if name == "__setattr__" =>
            {
                let attribute = self.attribute_name(attribute, "object.__setattr__")?;
                return self.assign(object, attribute, value, false);
            }
            (Some(kindling_load::Type::Object), &[object, attribute])
                if name == "__getattribute__"
                    && let Kind::Instance(class) = object.ty.kind =>
            {
                let attribute = self.attribute_name(attribute, "object.__getattribute__")?;
                let object = self.present(object)?;
                return self.get_instance_attr(object, class, attribute, false);
            }
            (Some(_), &[receiver, ref rest @ ..])
                if !matches!(receiver.ty.kind, Kind::Choice(_)) =>
            {
                return self.call_method_named(receiver, name, rest);
            }
            (None, _) if builtin.module == "__builtin__" => {}
            _ => return self.unavailable(&builtin.qualified_name()),
        }
        let args = self.positional(args, name)?;
        match (name, args) {
            ("len", &[value]) => self.length(value),
            ("abs", &[value]) => self.absolute(value),
            ("ord", &[character]) => self.code_of(character),
            ("chr", &[code]) => self.character(code, Kind::Char, 0x100),
            ("unichr", &[code]) => self.character(code, Kind::UniChar, 0x11_0000),
            ("isinstance", &[value, class]) => self.is_instance(value, class),
            ("issubclass", &[class, base]) => self.is_subclass(class, base),
            ("range", _) => self.range(args),
            ("iter", &[iterable]) => self.iter(iterable),
            ("next", &[iterator]) => {
                let name = if self.has_method(iterator, "__next__") { "__next__" } else { "next" };
                self.special_method(iterator, name, &[], "`next` needs an iterator")
            }
            ("next", &[_, _]) => self.call_library(ITERATING, "next_or", args),
            ("min" | "max", &[items]) => {
                let is_list = matches!(items.ty.kind, Kind::List(_));
                let args = [
                    if is_list { items } else { self.list_from(items)? },
                    self.bool(name == "max"),
                ];
                self.call_library(ITERATING, "extreme_of", &args)
            }
            ("min" | "max", &[first, ref rest @ ..]) => {
                rest.iter().try_fold(first, |best, &next| self.extreme(best, next, name == "max"))
            }
            ("sum", &[items]) => {
                let zero = self.int(0);
                self.call_library(ITERATING, "sum_of", &[items, zero])
            }
            ("sum", &[_, _]) => self.call_library(ITERATING, "sum_of", args),
            ("any", &[_]) => self.call_library(ITERATING, "any_of", args),
            ("all", &[_]) => self.call_library(ITERATING, "all_of", args),
            ("zip", &[_, _]) => self.call_library(ITERATING, "zip_two", args),
            ("repr", &[_]) => self.call_library(FORMATTING, "to_repr", args),
            ("hex" | "oct" | "bin", &[number]) => {
                self.integer(number, &format!("the argument of `{name}`"))?;
                self.call_library(FORMATTING, Name::new(&format!("to_{name}")).as_str(), args)
            }
            ("hash", &[_]) => self.call_library("kindling.hashing", "hash_of", args),
            ("round", &[_] | &[_, _]) => {
                self.call_library("kindling.arithmetic", "round_float", args)
            }
            ("pow", &[a, b]) => self.binary(BinaryOp::Pow, a, b),
            ("divmod", &[a, b])
                if (self.has_method(a, "__divmod__") || self.has_method(b, "__rdivmod__"))
                    && !(self.has_method(a, "__floordiv__") && self.has_method(a, "__mod__")) =>
            {
                self.arithmetic_method("divmod", "divmod", [a, b], false)
            }
            ("divmod", &[a, b]) => {
                let pair =
                    [self.binary(BinaryOp::FloorDiv, a, b)?, self.binary(BinaryOp::Mod, a, b)?];
                self.tuple(&pair)
            }
            ("cmp", &[a, b]) => {
                let (above, below) =
                    (self.compare(CompareOp::Gt, a, b)?, self.compare(CompareOp::Lt, a, b)?);
                self.binary(BinaryOp::Sub, above, below)
            }
            ("getattr" | "hasattr", &[object, attribute]) => {
                let attribute = self.attribute_name(attribute, name)?;
                if name == "getattr" {
                    self.get_attr(object, attribute)
                } else {
                    self.has_attr(object, attribute)
                }
            }
            ("getattr", &[object, attribute, default]) => {
                let attribute = self.attribute_name(attribute, name)?;
                let is_there = self.has_attr(object, attribute)?;
                self.conditional(is_there, |this| this.get_attr(object, attribute), |_| Ok(default))
            }
            ("setattr", &[object, attribute, value]) => {
                let attribute = self.attribute_name(attribute, name)?;
                self.set_attr(object, attribute, value)
            }
            _ if FUNCTIONS.contains(&name) || name == "zip" => {
                Err(self.wrong_argument_count(name, args.len()).into())
            }
            _ => self.unavailable(name),
        }
    }

    fn attribute_name(&self, name: Operand, function: &str) -> Outcome<Name> {
        self.known_name(name).ok_or_else(|| {
            let error = self.error(format!("the name in `{function}` must be a constant string"));
            error
                .help("loop over an `unrolling_iterable` of the names, or use `specialize.arg`")
                .into()
        })
    }

    fn code_of(&mut self, character: Operand) -> Outcome {
        let mut character = self.present(character)?;
        if matches!(character.ty.kind, Kind::Str | Kind::Unicode) {
            let length = self.length_of(character)?;
            let is_single = self.prim_with(Prim::IntEq, length, 1, Type::BOOL)?;
            self.check(Fault::BadCharacter, is_single)?;
            let first = self.int(0);
            character = self.item_at(character, first)?;
        }
        if !character.ty.kind.is_character() {
            return Err(self.wrong_type(character, "`ord` needs a character").into());
        }
        self.reinterpret(character, Type::COUNT)
    }

    fn character(&mut self, code: Operand, kind: Kind, limit: i64) -> Outcome {
        let code = self.integer(code, "the code of a character")?;
        let fits = self.prim_with(Prim::UintLt, code, limit, Type::BOOL)?;
        self.check(Fault::BadCharacter, fits)?;
        self.uses_unicode |= kind.is_unicode();
        self.reinterpret(code, Type::of(kind))
    }

    /// `type(value)`. As in RPython, that is `None` for an instance that turns out to be `None`.
    pub(crate) fn type_of_value(&mut self, value: Operand) -> Outcome {
        if let (Kind::Instance(_), true) = (value.ty.kind, value.ty.nullable) {
            let is_present = self.compare_with_none(value, false)?;
            let of_instance = |this: &mut Self| this.class_of(value);
            let class = self.conditional(is_present, of_instance, |_| Ok(Type::NONE.into()))?;
            self.here.classes_of.extend(class.slot.map(|slot| (slot, value)));
            return Ok(class);
        }
        if value.ty.kind != Kind::None && value.ty.nullable {
            let value = self.present(value)?;
            return self.type_of_value(value);
        }
        match (value.ty.kind, self.builtin_class_of(value.ty)) {
            (Kind::Instance(_), _) => self.class_of(value),
            (Kind::Choice(_), _) => self.get_attr(value, Name::new("__class__")),
            (_, Some(class)) => self.constant(&Value::Class(class)),
            (_, None) => Err(self.wrong_type(value, "`type` needs an instance").into()),
        }
    }

    pub(crate) fn call_builtin_class(
        &mut self,
        class: kindling_load::Type,
        args: &Arguments,
    ) -> Outcome {
        use kindling_load::Type as Class;
        if let (Class::Enumerate, &[iterable], &[(_, start)]) =
            (class, &args.positional[..], &args.keywords[..])
        {
            return self.enumerate(iterable, start);
        }
        let args = self.positional(args, class.name())?;
        match (class, args) {
            (Class::Type, &[value]) => self.type_of_value(value),
            (Class::Bool, &[value]) => self.truth(value),
            (Class::Int, &[value]) if value.ty.kind.is_number() => self.wrap(value, Integer::INT),
            (Class::Float, &[value]) if value.ty.kind.is_number() => {
                self.convert(value, Kind::Float)
            }
            (Class::Int | Class::Float, &[value]) if matches!(value.ty.kind, Kind::Instance(_)) => {
                let name = if class == Class::Int { "__int__" } else { "__float__" };
                self.special_method(value, name, &[], "this is neither a number nor a string")
            }
            (Class::Int | Class::Float, &[value, ..])
                if !value.ty.kind.is_text() && value.ty.kind != Kind::None =>
            {
                Err(self
                    .wrong_type(value, &format!("`{}` needs a number or a string", class.name()))
                    .into())
            }
            (Class::Int, &[_] | &[_, _]) => self.call_library("kindling.parsing", "to_int", args),
            (Class::Float, &[_]) => self.call_library("kindling.floats", "to_float", args),
            (Class::Str, &[value]) => self.text_of(value),
            (Class::Unicode, &[_]) => self.call_library("kindling.codecs", "to_unicode", args),
            (Class::ByteArray, &[_]) => self.call_library("kindling.codecs", "to_bytearray", args),
            (Class::Bool, []) => Ok(self.bool(false)),
            (Class::Int, []) => Ok(self.int(0)),
            (Class::Float, []) => Ok(self.scalar(Kind::Float, 0)),
            (Class::Str, []) => Ok(self.text("")),
            (Class::List, []) => self.list_display(&[]),
            (Class::List, &[iterable]) => self.list_from(iterable),
            (Class::Dict, []) => self.new_dict(None),
            (Class::Dict, &[dict]) if matches!(dict.ty.kind, Kind::Dict(_)) => {
                self.call_method_named(dict, "copy", &[])
            }
            (Class::Tuple, &[tuple]) if matches!(tuple.ty.kind, Kind::Tuple(_)) => Ok(tuple),
            (Class::XRange, _) => self.range(args),
            (Class::Reversed, &[sequence]) => self.reversed(sequence),
            (Class::Enumerate, &[iterable, start]) => self.enumerate(iterable, start),
            (Class::Enumerate, &[iterable]) => {
                let start = self.int(0);
                self.enumerate(iterable, start)
            }
            (Class::WeakRef, &[target]) => {
                if !matches!(target.ty.kind, Kind::Instance(_) | Kind::None) {
                    return Err(self
                        .wrong_type(target, "a weak reference needs an instance")
                        .into());
                }
                let referent = self.or_none(target.ty).unwrap_or(Type::NONE);
                let kind = Kind::WeakRef(self.types.intern_parts(&[referent]));
                self.allocate(Action::Pack, &[target], Type::of(kind))
            }
            (
                Class::Type | Class::Bool | Class::Int | Class::Float | Class::Str | Class::Unicode,
                _,
            )
            | (
                Class::ByteArray
                | Class::List
                | Class::Dict
                | Class::Reversed
                | Class::Enumerate
                | Class::WeakRef,
                _,
            ) => Err(self.wrong_argument_count(class.name(), args.len()).into()),
            _ => self.unavailable(class.name()),
        }
    }

    /// `str(value)`.
    pub(crate) fn text_of(&mut self, value: Operand) -> Outcome {
        self.warn_if_defined(value, &["__str__", "__repr__"], Warning::IgnoredText);
        match (value.ty.kind, self.types.value(value.ty)) {
            (Kind::Str, _) if !value.ty.nullable => Ok(value),
            (Kind::Char, Some(_)) => Ok(value),
            (Kind::Int(Integer::INT), Some(number)) => Ok(self.text(format!("{number:?}"))),
            _ => self.call_library(FORMATTING, "to_str", &[value]),
        }
    }
}
