//! The types of live objects, which become the prebuilt heap.

use std::rc::Rc;

use kindling_load::{Class, Instance, Value};
use kindling_source::Span;
use kindling_syntax::Name;

use crate::errors::Place;
use crate::typed::Operand;
use crate::types::{CellId, ClassId, Integer, Kind, Type};
use crate::{Inference, Outcome};

const MAX_TUPLE_DEPTH: u32 = 40;

/// Live values that a place starts with. They are typed from a queue, since the prebuilt heap can
/// be deeper than the stack.
pub(crate) struct Contents {
    destination: Destination,
    values: Vec<Value>,
    span: Span,
}

enum Destination {
    Cell(CellId, Place),
    Field(ClassId, Name),
}

/// The `_intrinsic_` mark of a class.
pub fn class_mark(class: &Class) -> Option<Name> {
    class.lookup("_intrinsic_")?.as_str().map(Name::new)
}

/// The integer type that a class such as `r_uint` stands for.
pub(crate) fn integer_class(class: &Class) -> Option<Integer> {
    let mark = class.lookup("_integer_")?.as_sequence()?;
    let [bits, signed] = &mark[..] else { return None };
    Some(Integer { bits: bits.as_int()? as u8, signed: signed.as_int()? != 0 })
}

impl Inference<'_> {
    fn constant_of(&mut self, kind: Kind, value: &Value) -> Type {
        self.uses_unicode |= kind.is_unicode();
        Type { constant: Some(self.types.intern(value)), ..Type::of(kind) }
    }

    /// The constant number or character with these bits.
    pub(crate) fn scalar(&mut self, kind: Kind, bits: u64) -> Operand {
        let value = match kind {
            Kind::Bool => Value::Bool(bits != 0),
            Kind::Float => Value::Float(f64::from_bits(bits)),
            Kind::Char => Value::str([bits as u8]),
            Kind::UniChar => Value::Unicode([bits as u32].into()),
            _ => Value::Int(bits as i64),
        };
        let ty = self.constant_of(kind, &value);
        ty.nonneg(ty.nonneg || kind.is_integer() && bits as i64 >= 0).into()
    }

    pub(crate) fn int(&mut self, number: i64) -> Operand {
        self.scalar(Type::INT.kind, number as u64)
    }

    pub(crate) fn bool(&mut self, flag: bool) -> Operand {
        self.scalar(Kind::Bool, flag.into())
    }

    pub(crate) fn text(&mut self, text: impl AsRef<[u8]>) -> Operand {
        self.constant_of(Kind::Str, &Value::str(text)).into()
    }

    /// A constant str of ASCII as unicode, for where it meets one. Anything else stays as it is.
    pub(crate) fn as_unicode(&mut self, operand: Operand) -> Operand {
        match self.types.value(operand.ty) {
            Some(Value::Str(text)) if text.is_ascii() => {
                let kind = if text.len() == 1 { Kind::UniChar } else { Kind::Unicode };
                let text = Value::Unicode(text.iter().map(|&byte| byte.into()).collect());
                self.constant_of(kind, &text).at(operand.ty.origin).into()
            }
            _ => operand,
        }
    }

    pub(crate) fn known_int(&self, operand: Operand) -> Option<i64> {
        self.types.bits(operand.ty).filter(|_| operand.ty.kind.is_integer()).map(u64::cast_signed)
    }

    pub(crate) fn known_bool(&self, operand: Operand) -> Option<bool> {
        self.known_int(operand).map(|number| number != 0)
    }

    pub(crate) fn known_name(&self, operand: Operand) -> Option<Name> {
        self.types.value(operand.ty)?.as_str().map(Name::new)
    }

    /// The live object that a type stands for, if it admits only one.
    pub(crate) fn known_value(&mut self, ty: Type) -> Option<Value> {
        match (ty.kind, self.types.value(ty).cloned()) {
            (Kind::None, _) => Some(Value::None),
            (Kind::Int(integer), Some(value)) if integer != Integer::INT => {
                let bits = value.as_wrapped_int()?;
                let number =
                    if integer.signed { Value::Int(bits) } else { Value::long(bits as u64) };
                let Some(class) = self.integer_classes.get(&integer).cloned() else {
                    return Some(number);
                };
                self.interpreter.call(&Value::Class(class), &[number]).ok()
            }
            (Kind::Tuple(parts), None) => {
                let parts = self.types.parts(parts);
                let items: Option<Vec<_>> = parts.iter().map(|&ty| self.known_value(ty)).collect();
                items.map(Value::tuple)
            }
            (_, value) => value,
        }
    }

    pub(crate) fn constant(&mut self, value: &Value) -> Outcome {
        self.type_of(value, 0).map(|ty| ty.at(self.here.span).into())
    }

    /// The one instance of a built-in exception that implicit faults raise.
    pub(crate) fn prebuilt_exception(&mut self, builtin: kindling_load::Type) -> Outcome {
        let class = self.interpreter.class(builtin);
        let make = || Value::Instance(Instance::new(class, None));
        let exception = self
            .exceptions
            .entry((builtin, kindling_load::Identity::None))
            .or_insert_with(make)
            .clone();
        self.constant(&exception)
    }

    fn type_of(&mut self, value: &Value, depth: u32) -> Outcome<Type> {
        if let Some(name) = kindling_load::absent_name(value) {
            let error =
                self.error(format!("Kindling has no `{name}`, which this needs at run time"));
            let why = value.as_class().and_then(|class| class.lookup("_why_absent_"));
            let why = why.as_ref().and_then(Value::as_str);
            return Err(error.note(why.unwrap_or("its module imports, but lacks it")).into());
        }
        let kind = match value {
            Value::None => return Ok(Type::NONE),
            Value::Bool(flag) => return Ok(self.bool(*flag).ty),
            Value::Int(_) | Value::Long(_) => {
                let Some(number) = value.as_int() else {
                    let error = self.error(format!("{value:?} is too large for an int"));
                    return Err(error.help("wrap it in `r_uint(...)` or `intmask(...)`").into());
                };
                return Ok(self.int(number).ty);
            }
            Value::Float(_) => Kind::Float,
            Value::Str(text) if text.len() == 1 => Kind::Char,
            Value::Str(_) => Kind::Str,
            Value::Unicode(text) if text.len() == 1 => Kind::UniChar,
            Value::Unicode(_) => Kind::Unicode,
            Value::ByteArray(_) => Kind::ByteArray,
            Value::Tuple(_) if depth > MAX_TUPLE_DEPTH => {
                return Err(self.error("this prebuilt tuple is nested too deeply").into());
            }
            Value::Tuple(items) => {
                let parts = items.iter().map(|item| self.type_of(item, depth + 1));
                let parts = parts.collect::<Outcome<Vec<_>>>()?;
                self.check_tuple_size(parts.iter().copied())?;
                Kind::Tuple(self.types.intern_parts(&parts))
            }
            Value::WeakRef(reference) => {
                let target = self.type_of(&reference.get().unwrap_or_default(), depth + 1)?;
                let target = self.or_none(target).unwrap_or(Type::NONE);
                Kind::WeakRef(self.types.intern_parts(&[target]))
            }
            Value::Method(method) => match &method.receiver {
                None => return self.type_of(&method.function, depth),
                Some(receiver) => match self.bound_method(&method.function, receiver, depth)? {
                    Some(kind) => kind,
                    None => return Ok(self.choice_of(value)),
                },
            },
            Value::StaticMethod(wrapper) => return self.type_of(&wrapper.function, depth),
            Value::Class(class) => {
                self.class_id(class);
                return Ok(self.choice_of(value));
            }
            Value::Function(_) | Value::Builtin(_) | Value::Module(_) | Value::NotImplemented => {
                return Ok(self.choice_of(value));
            }
            Value::List(_) | Value::Dict(_) | Value::Instance(_) | Value::Range(_) => {
                if let Some(&ty) = self.types.prebuilt.get(&value.identity()) {
                    return Ok(ty);
                }
                let ty = self.first_sight(value)?;
                self.types.prebuilt.insert(value.identity(), ty);
                return Ok(ty);
            }
            Value::Set(_) | Value::FrozenSet(_) => {
                let error = self.error("a set can't be used at run time");
                return Err(error
                    .help("use a dict whose values are None: `dict.fromkeys(...)`")
                    .into());
            }
            other => {
                let what = other.builtin_type().name();
                return Err(self
                    .error(format!("a `{what}` object can't be used at run time"))
                    .into());
            }
        };
        Ok(self.constant_of(kind, value))
    }

    fn choice_of(&mut self, value: &Value) -> Type {
        let member = self.types.intern(value);
        self.types.choice(&[member])
    }

    /// A prebuilt bound method is like one made at run time, if its name finds it again.
    fn bound_method(
        &mut self,
        function: &Value,
        receiver: &Value,
        depth: u32,
    ) -> Outcome<Option<Kind>> {
        let ty = self.type_of(receiver, depth + 1)?;
        let name = match (function, ty.kind) {
            (_, Kind::Choice(_)) => None,
            (Value::Builtin(builtin), _) => Some(Name::new(builtin.name)),
            (Value::Function(python), Kind::Instance(class)) => {
                let found = self.types.classes[class].object.lookup(&python.name());
                found.filter(|found| found.is(function)).map(|_| python.name())
            }
            _ => None,
        };
        Ok(name.map(|name| Kind::Method(name, self.types.intern_parts(&[ty]))))
    }

    fn first_sight(&mut self, value: &Value) -> Outcome<Type> {
        if let Value::Instance(instance) = value
            && let Some(ty) = self.special_instance(value, instance)?
        {
            return Ok(ty);
        }
        let kind = match value.plain() {
            Value::List(_) | Value::Range(_) => {
                let items = self.run(|interpreter| interpreter.collect(value))?;
                let cell = self.types.new_cell(Type::NEVER, false);
                self.add_contents(cell, Place::Items, items);
                Kind::List(self.types.new_list(cell))
            }
            Value::Dict(dict) => {
                let (keys, values) = dict.items().into_iter().unzip();
                self.prebuilt_dict(keys, values, None)
            }
            _ => {
                let class = self.class_id(&self.interpreter.class_of(value));
                self.instantiate(class)?;
                if let Value::Instance(instance) = value {
                    self.add_prebuilt_instance(class, instance);
                }
                Kind::Instance(class)
            }
        };
        Ok(self.constant_of(kind, value))
    }

    /// An instance that stands for a built-in value, or that is frozen.
    fn special_instance(
        &mut self,
        value: &Value,
        instance: &Rc<Instance>,
    ) -> Outcome<Option<Type>> {
        let class = instance.class();
        if let Some(integer) = integer_class(&class) {
            self.integer_classes.entry(integer).or_insert(class);
            let bits = value.as_wrapped_int().unwrap_or_default();
            return Ok(Some(self.scalar(Kind::Int(integer), bits as u64).ty));
        }
        let attribute = |this: &mut Self, name| this.run(|vm| vm.get_attr(value, name));
        match class_mark(&class).as_deref() {
            Some("r_dict") => {
                let functions = [attribute(self, "key_eq")?, attribute(self, "key_hash")?];
                let (keys, values) = self.run(|vm| dict_entries(vm, value))?.into_iter().unzip();
                let kind = self.prebuilt_dict(keys, values, Some(functions));
                return Ok(Some(self.constant_of(kind, value)));
            }
            Some("erased") => {
                let (key, content) = (attribute(self, "key")?, attribute(self, "value")?);
                let cell = self.erased_cell(&key);
                self.add_contents(cell, Place::Erased, vec![content]);
                return Ok(Some(self.constant_of(Kind::Erased, value)));
            }
            _ => {}
        }
        if class.lookup("_freeze_").is_some() {
            let frozen = self.run(|vm| vm.call_method(value, "_freeze_", &[]))?;
            if frozen.as_int() == Some(1) {
                return Ok(Some(self.choice_of(value)));
            }
        }
        if class.lookup("_cleanup_").is_some() {
            self.run(|vm| vm.call_method(value, "_cleanup_", &[]))?;
        }
        Ok(None)
    }

    pub(crate) fn erased_cell(&mut self, key: &Value) -> CellId {
        if let Some(&cell) = self.types.erased.get(&key.identity()) {
            return cell;
        }
        let cell = self.types.new_cell(Type::NEVER, false);
        self.types.erased.insert(key.identity(), cell);
        cell
    }

    fn prebuilt_dict(
        &mut self,
        keys: Vec<Value>,
        values: Vec<Value>,
        functions: Option<[Value; 2]>,
    ) -> Kind {
        let id = self.types.new_dict(functions.is_some());
        let def = self.types.dict(id);
        self.add_contents(def.keys, Place::Keys, keys);
        self.add_contents(def.values, Place::Values, values);
        for (cell, function) in
            def.functions.into_iter().flatten().zip(functions.into_iter().flatten())
        {
            self.add_contents(cell, Place::KeyFunction, vec![function]);
        }
        Kind::Dict(id)
    }

    fn add_contents(&mut self, cell: CellId, place: Place, values: Vec<Value>) {
        let (destination, span) = (Destination::Cell(cell, place), self.here.span);
        self.contents.push(Contents { destination, values, span });
    }

    pub(crate) fn add_field_value(&mut self, class: ClassId, name: Name, value: Value, span: Span) {
        let destination = Destination::Field(class, name);
        let span = if span == Span::NONE { self.here.span } else { span };
        self.contents.push(Contents { destination, values: vec![value], span });
    }

    /// Types what the prebuilt objects that were met so far contain.
    pub(crate) fn type_contents(&mut self) {
        let span = self.here.span;
        while let Some(Contents { destination, values, span }) = self.contents.pop() {
            self.here.span = span;
            for value in &values {
                let ty = self.constant(value).map(|constant| constant.ty);
                let ty = ty.unwrap_or_else(|stop| self.give_up(stop));
                match destination {
                    Destination::Cell(cell, place) => self.write(cell, ty.varying(), place),
                    Destination::Field(class, name) => self.write_field(class, name, ty),
                }
            }
        }
        self.here.span = span;
    }
}

/// The entries of a prebuilt dict or `r_dict`, in order.
pub fn dict_entries(
    interpreter: &mut kindling_load::Interpreter,
    dict: &Value,
) -> kindling_load::Result<Vec<(Value, Value)>> {
    let is_custom = class_mark(&interpreter.class_of(dict)).is_some();
    if let (Value::Dict(dict), false) = (dict.plain(), is_custom) {
        return Ok(dict.items());
    }
    let items = interpreter.call_method(dict, "items", &[])?;
    let pair = |item: &Value| <[Value; 2]>::try_from(item.as_sequence()?).ok().map(Into::into);
    Ok(interpreter.collect(&items)?.iter().filter_map(pair).collect())
}
