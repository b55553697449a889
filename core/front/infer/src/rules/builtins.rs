//! Python's built-in functions and classes, as far as they exist at run time.

use kindling_ir::{Fault, Prim};
use kindling_load::rpython::Intrinsic;
use kindling_load::{
    Builtin, BuiltinFunction, BuiltinMethod, SpecialMethod, Type as BuiltinClass, Value,
};
use kindling_syntax::Name;
use kindling_syntax::ast::{BinaryOp, CompareOp};

use crate::errors::RuleResult;
use crate::errors::explainer::Complaint;
use crate::errors::warnings::Warning;
use crate::program::arguments::CallArguments;
use crate::program::attributes::SpecialAttribute;
use crate::program::library::Library;
use crate::rules::Typer;
use crate::typed::{Action, Operand};
use crate::types::{Integer, Type, TypeKind};

/// What to write in place of a built-in function that exists only at import time.
fn alternative_to_function(function: BuiltinFunction) -> Option<&'static str> {
    Some(match function {
        BuiltinFunction::Sorted => "sort a copy with `rpython.rlib.listsort.make_timsort_class`",
        BuiltinFunction::Map | BuiltinFunction::Filter => "use a list comprehension",
        BuiltinFunction::Id => "use `rpython.rlib.objectmodel.compute_unique_id`",
        BuiltinFunction::Exit => "return from the entry point, or call `os._exit`",
        _ => return None,
    })
}

/// What to write in place of a built-in class that can be called only at import time.
fn alternative_to_class(class: BuiltinClass) -> Option<&'static str> {
    Some(match class {
        BuiltinClass::Set | BuiltinClass::FrozenSet => "use a dict whose values are None",
        BuiltinClass::Long => "use `int`, or `r_uint` from `rpython.rlib.rarithmetic`",
        BuiltinClass::Tuple => "keep the list, or write the tuple out",
        BuiltinClass::Super => "call the base's method as `Base.method(self, ...)`",
        _ => return None,
    })
}

fn exists_at_run_time(function: BuiltinFunction) -> bool {
    use kindling_load::BuiltinFunction::*;
    matches!(
        function,
        Abs | All | Any | Bin | Chr | Cmp | DivMod | GetAttr | HasAttr | Hash | Hex | IsInstance
    ) || matches!(
        function,
        IsSubclass | Iter | Len | Max | Min | Next | Oct | Ord | Pow | Range | Repr | Round
    ) || matches!(function, SetAttr | Sum | UniChr | Zip)
}

impl Typer<'_> {
    fn unavailable(&self, name: &str, alternative: Option<&str>) -> RuleResult {
        let mut error = self.error(format!("`{name}` is not available at run time"));
        error.help = alternative.map(String::from);
        Err(error.into())
    }

    pub(super) fn call_builtin(&mut self, builtin: &Builtin, args: &CallArguments) -> RuleResult {
        let name = builtin.name;
        let special = builtin.special_method();
        match (builtin.owner, &args.positional[..]) {
            (Some(_), &[instance, ref rest @ ..]) if special == Some(SpecialMethod::Init) => {
                return self.builtin_init(instance, rest);
            }
            (Some(_), &[class, ..]) if special == Some(SpecialMethod::New) => {
                return self.call_intrinsic(Intrinsic::Instantiate, &[class][..].into());
            }
            (Some(BuiltinClass::Object), &[object, attribute, value])
                if special == Some(SpecialMethod::SetAttr) =>
            {
                let attribute = self.attribute_name(attribute, "object.__setattr__")?;
                return self.assign(object, attribute, value, false);
            }
            (Some(BuiltinClass::Object), &[object, attribute])
                if special == Some(SpecialMethod::GetAttribute)
                    && let TypeKind::Instance(class) = object.ty.kind =>
            {
                let attribute = self.attribute_name(attribute, "object.__getattribute__")?;
                let object = self.present(object)?;
                return self.get_instance_attr(object, class, attribute, false);
            }
            (Some(_), &[receiver, ref rest @ ..])
                if !matches!(receiver.ty.kind, TypeKind::Choice(_)) =>
            {
                return self.call_method_named(receiver, name, rest);
            }
            _ => {}
        }
        match builtin.function {
            Some(function) if exists_at_run_time(function) => {
                self.call_builtin_function(function, self.positional(args, name)?)
            }
            function => self
                .unavailable(&builtin.qualified_name(), function.and_then(alternative_to_function)),
        }
    }

    fn call_builtin_function(&mut self, function: BuiltinFunction, args: &[Operand]) -> RuleResult {
        use kindling_load::BuiltinFunction::*;
        let name = function.name();
        match (function, args) {
            (Len, &[value]) => self.length(value),
            (Abs, &[value]) => self.absolute(value),
            (Ord, &[character]) => self.code_of(character),
            (Chr, &[code]) => self.character(code, TypeKind::Char, 0x100),
            (UniChr, &[code]) => self.character(code, TypeKind::UniChar, 0x11_0000),
            (IsInstance, &[value, class]) => self.is_instance(value, class),
            (IsSubclass, &[class, base]) => self.is_subclass(class, base),
            (Range, _) => self.range(args),
            (Iter, &[iterable]) => self.iter(iterable),
            (Next, &[iterator]) => {
                let method = self.next_method(iterator);
                self.special_method(
                    iterator,
                    method,
                    &[],
                    Complaint::Needs("`next` needs an iterator"),
                )
            }
            (Next, &[_, _]) => self.call_library(Library::NextOr, args),
            (Min | Max, &[items]) => {
                let is_list = matches!(items.ty.kind, TypeKind::List(_));
                let args = [
                    if is_list { items } else { self.list_from(items)? },
                    self.types.bool(function == Max),
                ];
                self.call_library(Library::Extreme, &args)
            }
            (Min | Max, &[first, ref rest @ ..]) => {
                rest.iter().try_fold(first, |best, &next| self.extreme(best, next, function == Max))
            }
            (Sum, &[items]) => {
                let zero = self.types.int(0);
                self.call_library(Library::Sum, &[items, zero])
            }
            (Sum, &[_, _]) => self.call_library(Library::Sum, args),
            (Any, &[_]) => self.call_library(Library::Any, args),
            (All, &[_]) => self.call_library(Library::All, args),
            (Zip, &[_, _]) => self.call_library(Library::Zip, args),
            (Repr, &[_]) => self.call_library(Library::ToRepr, args),
            (Hex | Oct | Bin, &[number]) => {
                self.integer(number, &format!("the argument of `{name}`"))?;
                let convert = match function {
                    Hex => Library::ToHex,
                    Oct => Library::ToOct,
                    _ => Library::ToBin,
                };
                self.call_library(convert, args)
            }
            (Hash, &[_]) => self.call_library(Library::Hash, args),
            (Round, &[_] | &[_, _]) => self.call_library(Library::Round, args),
            (Pow, &[a, b]) => self.binary(BinaryOp::Pow, a, b),
            (DivMod, &[a, b])
                if (self.has_method(a, SpecialMethod::DivMod)
                    || self.has_method(b, SpecialMethod::RDivMod))
                    && !(self.has_method(a, SpecialMethod::FloorDiv)
                        && self.has_method(a, SpecialMethod::Mod)) =>
            {
                self.overloaded_divmod(a, b)
            }
            (DivMod, &[a, b]) => {
                let pair =
                    [self.binary(BinaryOp::FloorDiv, a, b)?, self.binary(BinaryOp::Mod, a, b)?];
                self.tuple(&pair)
            }
            (Cmp, &[a, b]) => {
                let (above, below) =
                    (self.compare(CompareOp::Gt, a, b)?, self.compare(CompareOp::Lt, a, b)?);
                self.binary(BinaryOp::Sub, above, below)
            }
            (GetAttr | HasAttr, &[object, attribute]) => {
                let attribute = self.attribute_name(attribute, name)?;
                if function == GetAttr {
                    self.get_attr(object, attribute)
                } else {
                    self.has_attr(object, attribute)
                }
            }
            (GetAttr, &[object, attribute, default]) => {
                let attribute = self.attribute_name(attribute, name)?;
                let is_there = self.has_attr(object, attribute)?;
                self.conditional(is_there, |this| this.get_attr(object, attribute), |_| Ok(default))
            }
            (SetAttr, &[object, attribute, value]) => {
                let attribute = self.attribute_name(attribute, name)?;
                self.set_attr(object, attribute, value)
            }
            _ => Err(self.explain().wrong_argument_count(name, args.len()).into()),
        }
    }

    fn attribute_name(&self, name: Operand, function: &str) -> RuleResult<Name> {
        self.types.known_name(name).ok_or_else(|| {
            let error = self.error(format!("the name in `{function}` must be a constant string"));
            error
                .help("loop over an `unrolling_iterable` of the names, or use `specialize.arg`")
                .into()
        })
    }

    fn code_of(&mut self, character: Operand) -> RuleResult {
        let mut character = self.present(character)?;
        if matches!(character.ty.kind, TypeKind::Str | TypeKind::Unicode) {
            let length = self.length_of(character)?;
            let is_single = self.steps().prim_with(Prim::IntEq, length, 1, Type::BOOL)?;
            self.check(Fault::BadCharacter, is_single)?;
            let first = self.types.int(0);
            character = self.item_at(character, first)?;
        }
        if !character.ty.kind.is_character() {
            return Err(self.explain().wrong_type(character, "`ord` needs a character").into());
        }
        self.steps().reinterpret(character, Type::COUNT)
    }

    fn character(&mut self, code: Operand, kind: TypeKind, limit: i64) -> RuleResult {
        let code = self.integer(code, "the code of a character")?;
        let fits = self.steps().prim_with(Prim::UintLt, code, limit, Type::BOOL)?;
        self.check(Fault::BadCharacter, fits)?;
        self.types.uses_unicode |= kind.is_unicode();
        self.steps().reinterpret(code, Type::of(kind))
    }

    /// `type(value)`. As in RPython, that is `None` for an instance that turns out to be `None`.
    pub(super) fn type_of_value(&mut self, value: Operand) -> RuleResult {
        if let (TypeKind::Instance(_), true) = (value.ty.kind, value.ty.nullable) {
            let is_present = self.steps().compare_with_none(value, false)?;
            let of_instance = |this: &mut Self| this.steps().class_of(value);
            let class = self.conditional(is_present, of_instance, |_| Ok(Type::NONE.into()))?;
            self.here.note_class_of(class, value);
            return Ok(class);
        }
        if value.ty.kind != TypeKind::None && value.ty.nullable {
            let value = self.present(value)?;
            return self.type_of_value(value);
        }
        match (value.ty.kind, self.prebuilt.class_of(value.ty, &self.types, self.interpreter)) {
            (TypeKind::Instance(_), _) => self.steps().class_of(value),
            (TypeKind::Choice(_), _) => self.get_attr(value, SpecialAttribute::Class.into()),
            (_, Some(class)) => self.constant(&Value::Class(class)),
            (_, None) => Err(self.explain().wrong_type(value, "`type` needs an instance").into()),
        }
    }

    pub(super) fn call_builtin_class(
        &mut self,
        class: BuiltinClass,
        args: &CallArguments,
    ) -> RuleResult {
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
            (Class::Int, &[value]) if value.ty.kind.is_number() => {
                self.steps().wrap(value, Integer::INT)
            }
            (Class::Float, &[value]) if value.ty.kind.is_number() => {
                self.steps().convert(value, TypeKind::Float)
            }
            (Class::Int | Class::Float, &[value])
                if matches!(value.ty.kind, TypeKind::Instance(_)) =>
            {
                let name =
                    if class == Class::Int { SpecialMethod::Int } else { SpecialMethod::Float };
                self.special_method(
                    value,
                    name,
                    &[],
                    Complaint::Needs("this is neither a number nor a string"),
                )
            }
            (Class::Int | Class::Float, &[value, ..])
                if !value.ty.kind.is_text() && value.ty.kind != TypeKind::None =>
            {
                Err(self
                    .explain()
                    .wrong_type(value, &format!("`{}` needs a number or a string", class.name()))
                    .into())
            }
            (Class::Int, &[_] | &[_, _]) => self.call_library(Library::ToInt, args),
            (Class::Float, &[_]) => self.call_library(Library::ToFloat, args),
            (Class::Str, &[value]) => self.text_of(value),
            (Class::Unicode, &[_]) => self.call_library(Library::ToUnicode, args),
            (Class::ByteArray, &[_]) => self.call_library(Library::ToByteArray, args),
            (Class::Bool, []) => Ok(self.types.bool(false)),
            (Class::Int, []) => Ok(self.types.int(0)),
            (Class::Float, []) => Ok(self.types.scalar(TypeKind::Float, 0)),
            (Class::Str, []) => Ok(self.types.text("")),
            (Class::List, []) => self.list_display(&[]),
            (Class::List, &[iterable]) => self.list_from(iterable),
            (Class::Dict, []) => self.new_dict(None),
            (Class::Dict, &[dict]) if matches!(dict.ty.kind, TypeKind::Dict(_)) => {
                self.call_method_named(dict, BuiltinMethod::Copy.name(), &[])
            }
            (Class::Tuple, &[tuple]) if matches!(tuple.ty.kind, TypeKind::Tuple(_)) => Ok(tuple),
            (Class::XRange, _) => self.range(args),
            (Class::Reversed, &[sequence]) => self.reversed(sequence),
            (Class::Enumerate, &[iterable, start]) => self.enumerate(iterable, start),
            (Class::Enumerate, &[iterable]) => {
                let start = self.types.int(0);
                self.enumerate(iterable, start)
            }
            (Class::WeakRef, &[target]) => {
                if !matches!(target.ty.kind, TypeKind::Instance(_) | TypeKind::None) {
                    return Err(self
                        .explain()
                        .wrong_type(target, "a weak reference needs an instance")
                        .into());
                }
                let referent = self.types.or_none(target.ty).unwrap_or(Type::NONE);
                let kind = TypeKind::WeakRef(self.types.intern_parts(&[referent]));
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
            ) => Err(self.explain().wrong_argument_count(class.name(), args.len()).into()),
            _ => self.unavailable(class.name(), alternative_to_class(class)),
        }
    }

    /// `str(value)`.
    pub(super) fn text_of(&mut self, value: Operand) -> RuleResult {
        self.warn_if_defined(
            value,
            &[SpecialMethod::Str, SpecialMethod::Repr],
            Warning::IgnoredText,
        );
        match (value.ty.kind, self.types.value(value.ty)) {
            (TypeKind::Str, _) if !value.ty.nullable => Ok(value),
            (TypeKind::Char, Some(_)) => Ok(value),
            (TypeKind::Int(Integer::INT), Some(number)) => {
                Ok(self.types.text(format!("{number:?}")))
            }
            _ => self.call_library(Library::ToStr, &[value]),
        }
    }
}
