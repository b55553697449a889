//! The live objects that the program reaches, which become its prebuilt heap.

use std::rc::Rc;

use kindling_load::rpython::IntrinsicClass;
use kindling_load::{BuiltinMethod, Class, Identity, Interpreter, Type as BuiltinClass, Value};
use kindling_source::Span;
use kindling_syntax::Name;
use rustc_hash::FxHashMap;

use crate::errors::conflicts::JoinPoint;
use crate::types::{CellId, ClassId, Integer, Type, TypeKind, Types};

/// Live values that a cell or a field starts with.
pub(crate) struct PrebuiltContents {
    pub owner: ContentsOwner,
    pub values: Vec<Value>,
    /// The place to blame if they can't be typed.
    pub span: Span,
}

#[derive(Clone, Copy)]
pub(crate) enum ContentsOwner {
    Cell(CellId, JoinPoint),
    Field(ClassId, Name),
}

#[derive(Default)]
pub(crate) struct PrebuiltObjects {
    /// Contents wait here to be typed, since the prebuilt heap can be deeper than the stack.
    untyped: Vec<PrebuiltContents>,
    /// The prebuilt instances of built-in exceptions, by their arguments.
    pub exceptions: FxHashMap<(BuiltinClass, Identity), Value>,
    /// The class, such as `r_uint`, by which the program first named each type of integer.
    integer_classes: FxHashMap<Integer, Rc<Class>>,
}

impl PrebuiltObjects {
    pub fn add_contents(&mut self, owner: ContentsOwner, values: Vec<Value>, span: Span) {
        self.untyped.push(PrebuiltContents { owner, values, span });
    }

    pub fn next_contents(&mut self) -> Option<PrebuiltContents> {
        self.untyped.pop()
    }

    pub fn note_integer_class(&mut self, integer: Integer, class: &Rc<Class>) {
        self.integer_classes.entry(integer).or_insert_with(|| class.clone());
    }

    /// The live object that a type stands for, if it admits only one.
    pub fn known_value(
        &self,
        ty: Type,
        types: &Types,
        interpreter: &mut Interpreter,
    ) -> Option<Value> {
        match (ty.kind, types.value(ty).cloned()) {
            (TypeKind::None, _) => Some(Value::None),
            (TypeKind::Int(integer), Some(value)) if integer != Integer::INT => {
                let bits = value.as_wrapped_int()?;
                let number =
                    if integer.signed { Value::Int(bits) } else { Value::long(bits as u64) };
                let Some(class) = self.integer_classes.get(&integer).cloned() else {
                    return Some(number);
                };
                interpreter.call(&Value::Class(class), &[number]).ok()
            }
            (TypeKind::Tuple(parts), None) => {
                let parts = types.parts(parts);
                let items = parts.iter().map(|&ty| self.known_value(ty, types, interpreter));
                items.collect::<Option<Vec<_>>>().map(Value::tuple)
            }
            (_, value) => value,
        }
    }

    /// The class of a value that is no instance of the program's classes.
    pub(crate) fn class_of(
        &self,
        ty: Type,
        types: &Types,
        interpreter: &Interpreter,
    ) -> Option<Rc<Class>> {
        let builtin = match ty.kind {
            TypeKind::None => BuiltinClass::NoneType,
            TypeKind::Bool => BuiltinClass::Bool,
            TypeKind::Int(Integer::INT) => BuiltinClass::Int,
            TypeKind::Int(integer) => return self.integer_classes.get(&integer).cloned(),
            TypeKind::Float => BuiltinClass::Float,
            TypeKind::Char | TypeKind::Str => BuiltinClass::Str,
            TypeKind::UniChar | TypeKind::Unicode => BuiltinClass::Unicode,
            TypeKind::ByteArray => BuiltinClass::ByteArray,
            TypeKind::Tuple(_) => BuiltinClass::Tuple,
            TypeKind::List(_) => BuiltinClass::List,
            TypeKind::Dict(_) => BuiltinClass::Dict,
            TypeKind::Method(..) => BuiltinClass::Method,
            TypeKind::WeakRef(_) => BuiltinClass::WeakRef,
            TypeKind::Choice(set) => {
                let first = types.constant(*types.sets.members(set).first()?);
                return Some(interpreter.class_of(first));
            }
            _ => return None,
        };
        Some(interpreter.class(builtin))
    }
}

/// The entries of a prebuilt dict or `r_dict`, in order.
pub fn dict_entries(
    interpreter: &mut Interpreter,
    dict: &Value,
) -> kindling_load::Result<Vec<(Value, Value)>> {
    let is_custom = IntrinsicClass::of(&interpreter.class_of(dict)).is_some();
    if let (Value::Dict(dict), false) = (dict.plain(), is_custom) {
        return Ok(dict.items());
    }
    let items = interpreter.call_method(dict, BuiltinMethod::Items.name(), &[])?;
    let pair = |item: &Value| <[Value; 2]>::try_from(item.as_sequence()?).ok().map(Into::into);
    Ok(interpreter.collect(&items)?.iter().filter_map(pair).collect())
}
