//! The types of live objects, which become the prebuilt heap.

use std::rc::Rc;

use kindling_load::rpython::{IntrinsicClass, Mark};
use kindling_load::{Identity, Instance, Type as BuiltinClass, Value};
use kindling_source::Span;
use kindling_syntax::Name;

use crate::classes::declarations::integer_class;
use crate::errors::RuleResult;
use crate::errors::conflicts::JoinPoint;
use crate::program::attributes::PrebuiltAttribute;
use crate::program::dispatches::FEW_CASES;
use crate::program::prebuilt::{ContentsOwner, PrebuiltContents, dict_entries};
use crate::rules::Typer;
use crate::types::{CellId, ClassId, Type, TypeKind};

const MAX_PREBUILT_TUPLE_DEPTH: u32 = 40;

impl Typer<'_> {
    /// The live object that a type stands for, if it admits only one.
    pub(crate) fn known_value(&mut self, ty: Type) -> Option<Value> {
        self.prebuilt.known_value(ty, &self.types, self.interpreter)
    }

    pub(crate) fn constant(&mut self, value: &Value) -> RuleResult {
        self.type_of(value, 0).map(|ty| ty.at(self.here.span).into())
    }

    /// The one instance of a built-in exception that implicit faults raise.
    pub(crate) fn prebuilt_exception(&mut self, builtin: BuiltinClass) -> RuleResult {
        let class = self.interpreter.class(builtin);
        let make = || Value::Instance(Instance::new(class, None));
        let exception =
            self.prebuilt.exceptions.entry((builtin, Identity::None)).or_insert_with(make).clone();
        self.constant(&exception)
    }

    fn type_of(&mut self, value: &Value, depth: u32) -> RuleResult<Type> {
        if let Some(name) = kindling_load::rpython::absent_name(value) {
            let error =
                self.error(format!("Kindling has no `{name}`, which this needs at run time"));
            let why = value.as_class().and_then(|class| Mark::WhyAbsent.inherited(class));
            let why = why.as_ref().and_then(Value::as_str);
            return Err(error.note(why.unwrap_or("its module imports, but lacks it")).into());
        }
        let kind = match value {
            Value::None => return Ok(Type::NONE),
            Value::Bool(flag) => return Ok(self.types.bool(*flag).ty),
            Value::Int(_) | Value::Long(_) => {
                let Some(number) = value.as_int() else {
                    let error = self.error(format!("{value:?} is too large for an int"));
                    return Err(error.help("wrap it in `r_uint(...)` or `intmask(...)`").into());
                };
                return Ok(self.types.int(number).ty);
            }
            Value::Float(_) => TypeKind::Float,
            Value::Str(text) if text.len() == 1 => TypeKind::Char,
            Value::Str(_) => TypeKind::Str,
            Value::Unicode(text) if text.len() == 1 => TypeKind::UniChar,
            Value::Unicode(_) => TypeKind::Unicode,
            Value::ByteArray(_) => TypeKind::ByteArray,
            Value::Tuple(_) if depth > MAX_PREBUILT_TUPLE_DEPTH => {
                return Err(self.error("this prebuilt tuple is nested too deeply").into());
            }
            Value::Tuple(items) => {
                let parts = items.iter().map(|item| self.type_of(item, depth + 1));
                let parts = parts.collect::<RuleResult<Vec<_>>>()?;
                self.check_tuple_size(parts.iter().copied())?;
                TypeKind::Tuple(self.types.intern_parts(&parts))
            }
            Value::WeakRef(reference) => {
                let target = self.type_of(&reference.get().unwrap_or_default(), depth + 1)?;
                let target = self.types.or_none(target).unwrap_or(Type::NONE);
                TypeKind::WeakRef(self.types.intern_parts(&[target]))
            }
            Value::Method(method) => match &method.receiver {
                None => return self.type_of(&method.function, depth),
                Some(receiver) => match self.bound_method(&method.function, receiver, depth)? {
                    Some(kind) => kind,
                    None => return Ok(self.types.choice_of(value)),
                },
            },
            Value::StaticMethod(wrapper) => return self.type_of(&wrapper.function, depth),
            Value::Class(class) => {
                self.types.class_id(class);
                return Ok(self.types.choice_of(value));
            }
            Value::Function(_) | Value::Builtin(_) | Value::Module(_) | Value::NotImplemented => {
                return Ok(self.types.choice_of(value));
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
        Ok(self.types.constant_of(kind, value))
    }

    /// A prebuilt bound method is like one made at run time, if its name finds it again.
    fn bound_method(
        &mut self,
        function: &Value,
        receiver: &Value,
        depth: u32,
    ) -> RuleResult<Option<TypeKind>> {
        let ty = self.type_of(receiver, depth + 1)?;
        let name = match (function, ty.kind) {
            (_, TypeKind::Choice(_)) => None,
            (Value::Builtin(builtin), _) => Some(Name::new(builtin.name)),
            (Value::Function(python), TypeKind::Instance(class)) => {
                let found = self.types.classes[class].object.lookup(python.name());
                found.filter(|found| found.is(function)).map(|_| python.name())
            }
            _ => None,
        };
        Ok(name.map(|name| TypeKind::Method(name, self.types.intern_parts(&[ty]))))
    }

    /// The type of a prebuilt list, dict or instance that inference has not met before.
    fn first_sight(&mut self, value: &Value) -> RuleResult<Type> {
        if let Value::Instance(instance) = value
            && let Some(ty) = self.special_instance(value, instance)?
        {
            return Ok(ty);
        }
        let kind = match value.plain() {
            Value::List(_) | Value::Range(_) => {
                let items = self.run(|interpreter| interpreter.collect(value))?;
                let list = self.types.new_list();
                self.add_contents(self.types.list(list).items, JoinPoint::Items, items);
                TypeKind::List(list)
            }
            Value::Dict(dict) => {
                let (keys, values) = dict.items().into_iter().unzip();
                self.prebuilt_dict(keys, values, None)
            }
            _ => {
                let class = self.types.class_id(&self.interpreter.class_of(value));
                self.instantiate(class)?;
                if let Value::Instance(instance) = value {
                    self.add_prebuilt_instance(class, instance);
                }
                TypeKind::Instance(class)
            }
        };
        Ok(self.types.constant_of(kind, value))
    }

    /// The type of an instance that stands for a built-in value, or that is frozen.
    fn special_instance(
        &mut self,
        value: &Value,
        instance: &Rc<Instance>,
    ) -> RuleResult<Option<Type>> {
        let class = instance.class();
        if let Some(integer) = integer_class(&class) {
            self.prebuilt.note_integer_class(integer, &class);
            let bits = value.as_wrapped_int().unwrap_or_default();
            return Ok(Some(self.types.scalar(TypeKind::Int(integer), bits as u64).ty));
        }
        let attribute = |this: &mut Self, name: PrebuiltAttribute| {
            this.run(|vm| vm.get_attr(value, name.name()))
        };
        match IntrinsicClass::of(&class) {
            Some(IntrinsicClass::RDict) => {
                let functions = [
                    attribute(self, PrebuiltAttribute::KeyEq)?,
                    attribute(self, PrebuiltAttribute::KeyHash)?,
                ];
                let (keys, values) = self.run(|vm| dict_entries(vm, value))?.into_iter().unzip();
                let kind = self.prebuilt_dict(keys, values, Some(functions));
                return Ok(Some(self.types.constant_of(kind, value)));
            }
            Some(IntrinsicClass::Erased) => {
                let (key, content) = (
                    attribute(self, PrebuiltAttribute::ErasedKey)?,
                    attribute(self, PrebuiltAttribute::ErasedValue)?,
                );
                let cell = self.types.erased_cell(&key);
                self.add_contents(cell, JoinPoint::Erased, vec![content]);
                return Ok(Some(self.types.constant_of(TypeKind::Erased, value)));
            }
            _ => {}
        }
        if Mark::Freeze.inherited(&class).is_some() {
            let frozen = self.run(|vm| vm.call_method(value, Mark::Freeze.name(), &[]))?;
            if frozen.as_int() == Some(1) {
                return Ok(Some(self.types.choice_of(value)));
            }
        }
        if Mark::Cleanup.inherited(&class).is_some() {
            self.run(|vm| vm.call_method(value, Mark::Cleanup.name(), &[]))?;
        }
        Ok(None)
    }

    fn prebuilt_dict(
        &mut self,
        keys: Vec<Value>,
        values: Vec<Value>,
        functions: Option<[Value; 2]>,
    ) -> TypeKind {
        let id = self.types.new_dict(functions.is_some());
        let def = self.types.dict(id);
        self.add_contents(def.keys, JoinPoint::Keys, keys);
        self.add_contents(def.values, JoinPoint::Values, values);
        for (cell, function) in
            def.functions.into_iter().flatten().zip(functions.into_iter().flatten())
        {
            self.add_contents(cell, JoinPoint::KeyFunction, vec![function]);
        }
        TypeKind::Dict(id)
    }
    fn add_contents(&mut self, cell: CellId, place: JoinPoint, values: Vec<Value>) {
        self.prebuilt.add_contents(ContentsOwner::Cell(cell, place), values, self.here.span);
    }

    pub(super) fn add_field_value(&mut self, class: ClassId, name: Name, value: Value, span: Span) {
        let span = if span == Span::NONE { self.here.span } else { span };
        self.prebuilt.add_contents(ContentsOwner::Field(class, name), vec![value], span);
    }

    /// Types what the prebuilt objects that were met so far contain.
    pub(crate) fn type_contents(&mut self) {
        let outer = self.here.span;
        while let Some(PrebuiltContents { owner, values, span }) = self.prebuilt.next_contents() {
            self.here.span = span;
            // A large table of functions or classes becomes one exact set, and not a family.
            let mut members = Vec::new();
            for value in &values {
                let ty = self.constant(value).map_or_else(|stuck| self.give_up(stuck), |it| it.ty);
                match (ty.kind, ty.constant) {
                    (TypeKind::Choice(_), Some(member)) if values.len() > FEW_CASES => {
                        members.push(member)
                    }
                    _ => self.write_contents(owner, ty),
                }
            }
            if !members.is_empty() {
                members.sort_unstable();
                members.dedup();
                let choice = self.types.choice(&members).at(span);
                self.write_contents(owner, choice);
            }
        }
        self.here.span = outer;
    }

    fn write_contents(&mut self, owner: ContentsOwner, ty: Type) {
        match owner {
            ContentsOwner::Cell(cell, place) => self.write(cell, ty.varying(), place),
            ContentsOwner::Field(class, name) => self.write_field(class, name, ty),
        }
    }
}
