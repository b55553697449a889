//! Reading and writing attributes.

use std::rc::Rc;

use indexmap::IndexMap;
use kindling_ir::{Fault, Op};
use kindling_load::{Function, Value, closest_name};
use kindling_syntax::Name;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::dicts::DICT_METHODS;
use crate::sequences::LIST_METHODS;
use crate::typed::{Action, Operand};
use crate::types::{ClassId, Kind, Type};
use crate::warnings::Warning;
use crate::{Inference, Outcome, Stop, hooks};

/// An attribute as it stands in a class, and the class that has its own copy if it is a mixin's.
pub(crate) type Definition = Option<(Value, Option<ClassId>)>;

/// Classes that define the same under a name.
pub(crate) struct Group {
    definition: Definition,
    /// Their nearest common base.
    base: ClassId,
    classes: Rc<[Type]>,
}

/// For a class, a name and whether the class is exact: the groups, and how many classes they cover.
pub(crate) type Groups = FxHashMap<(ClassId, Name, bool), (usize, Rc<[Group]>)>;

pub(crate) fn is_method(value: &Value) -> bool {
    matches!(value, Value::Function(_) | Value::ClassMethod(_))
}

impl Inference<'_> {
    /// The classes that an instance can have, grouped by what they define under a name.
    fn definitions(&mut self, instance: Type, name: Name) -> Rc<[Group]> {
        let Kind::Instance(class) = instance.kind else { return Rc::default() };
        let (key, count) = ((class, name, instance.is_known()), self.live_classes(instance).len());
        if let Some((_, groups)) = self.groups.get(&key).filter(|(known, _)| *known == count) {
            return groups.clone();
        }
        let mut found = IndexMap::<_, (Definition, Vec<ClassId>), FxBuildHasher>::default();
        for class in self.live_classes(instance).to_vec() {
            let definition = self.types.classes.lookup(class, &name);
            let identity = definition.as_ref().map(|(value, mixer)| (value.identity(), *mixer));
            found.entry(identity).or_insert((definition, Vec::new())).1.push(class);
        }
        let group = |(definition, members): (Definition, Vec<ClassId>)| {
            let common = |a, &b| self.types.classes.common_base(a, b).unwrap_or(a);
            let base = members.iter().fold(members[0], common);
            let key = |&class: &ClassId| self.types.choice(&[self.types.classes[class].constant]);
            Group { definition, base, classes: members.iter().map(key).collect() }
        };
        let groups: Rc<[Group]> = found.into_values().map(group).collect();
        self.groups.insert(key, (count, groups.clone()));
        groups
    }

    /// Dispatches on the instance's class. Each case gets the instance with a type to match.
    pub(crate) fn for_each_definition(
        &mut self,
        instance: Operand,
        name: Name,
        inputs: &[Operand],
        mut case: impl FnMut(&mut Self, Operand, Definition) -> Outcome,
    ) -> Outcome {
        let groups = self.definitions(instance.ty, name);
        let groups = groups.iter().map(|group| (group.classes.clone(), group)).collect();
        let selector =
            |this: &mut Self| this.emit(Action::Op(Op::ClassOf), &[instance], Type::WORD);
        self.dispatch(selector, inputs, groups, |this, group| {
            let ty = Type { kind: Kind::Instance(group.base), ..instance.ty };
            case(this, Operand { ty, ..instance }, group.definition.clone())
        })
    }

    pub(crate) fn has_method(&mut self, object: Operand, name: &str) -> bool {
        match object.ty.kind {
            Kind::Choice(set) => self.types.members(set).iter().all(|&member| {
                matches!(self.types.constant(member), Value::Instance(frozen) if frozen.class().lookup(name).is_some())
            }),
            Kind::Iterator(..) => name == "next",
            _ => self.definitions(object.ty, Name::new(name)).iter().any(|group| group.definition.is_some()),
        }
    }

    /// The functions that the classes of an instance define under a name.
    pub(crate) fn methods(&mut self, instance: Type, name: Name) -> Vec<Rc<Function>> {
        let groups = self.definitions(instance, name);
        let function = |group: &Group| match &group.definition {
            Some((Value::Function(function), _)) => Some(function.clone()),
            _ => None,
        };
        groups.iter().filter_map(function).collect()
    }

    /// The module of the library that has a method of strings.
    pub(crate) fn text_method_module(&mut self, name: Name) -> Outcome<Option<&'static str>> {
        let Value::Dict(methods) = self.library("kindling.strings", "METHODS")? else {
            return Ok(None);
        };
        let module = methods.get_name(&name);
        Ok(module
            .and_then(|module| Some(Name::new(&format!("kindling.{}", module.as_str()?)).as_str())))
    }

    pub(crate) fn bound(&mut self, receiver: Operand, name: Name) -> Outcome {
        let kind = Kind::Method(name, self.types.intern_parts(&[receiver.ty]));
        self.emit(Action::Copy, &[receiver], Type::of(kind).at(receiver.ty.origin))
    }

    pub(crate) fn get_attr(&mut self, object: Operand, name: Name) -> Outcome {
        let object = self.present(object)?;
        let methods: &[&str] = match object.ty.kind {
            Kind::Instance(class) => return self.get_instance_attr(object, class, name, true),
            Kind::Choice(_) => return self.get_prebuilt_attr(object, name),
            _ if name == "__class__" => return self.type_of_value(object),
            kind if kind.is_text() && self.text_method_module(name)?.is_some() => {
                return self.bound(object, name);
            }
            Kind::List(_) => &LIST_METHODS,
            Kind::Dict(_) => &DICT_METHODS,
            Kind::Iterator(..) => &["next"],
            _ => &[],
        };
        if methods.contains(&name.as_str()) {
            return self.bound(object, name);
        }
        let what = self.describe(object.ty);
        let in_python =
            self.builtin_class_of(object.ty).is_some_and(|class| class.lookup(&name).is_some());
        let mut error = match in_python {
            true => self.error(format!("`{name}` of {what} is not available at run time")),
            false => {
                self.with_origin(self.error(format!("{what} has no attribute `{name}`")), object.ty)
            }
        };
        let mut candidates: Vec<_> = methods.iter().map(|&method| Name::new(method)).collect();
        if let (true, Value::Dict(table)) =
            (object.ty.kind.is_text(), self.library("kindling.strings", "METHODS")?)
        {
            candidates.extend(table.named_items().into_iter().map(|(name, _)| name));
        }
        error.help = match name.as_str() {
            "sort" => Some("use `rpython.rlib.listsort.make_timsort_class`".into()),
            "format" => Some("use `%` or an f-string".into()),
            _ if in_python => None,
            _ => closest_name(&name, candidates.iter().map(|name| name.as_str()))
                .map(|closest| format!("did you mean `{closest}`?")),
        };
        Err(error.into())
    }

    pub(crate) fn get_instance_attr(
        &mut self,
        instance: Operand,
        class: ClassId,
        name: Name,
        with_hook: bool,
    ) -> Outcome {
        if name == "__class__" {
            return self.class_of(instance);
        }
        if let Some(cell) = self.find_field(class, name)? {
            if self.types.classes.has_several_holders(name) {
                self.warn(Warning::MayLack(class, name));
            }
            let ty = self.read(cell);
            if ty.is_known() || ty.is_never() {
                return self.emit(Action::Copy, &[], ty);
            }
            return self.emit(Action::GetAttr(class, name), &[instance], ty);
        }
        if with_hook && let Some(is_awake) = self.hook_for(instance, name, hooks::GET) {
            let is_lacking = |group: &Group| group.definition.is_none();
            let definitions = self.definitions(instance.ty, name);
            let is_for_some = !definitions.iter().all(is_lacking);
            if definitions.iter().any(is_lacking)
                && (is_awake || is_for_some && self.calls_own_hook(instance, hooks::GET))
            {
                let value = self.read_by_class(instance, name, true);
                return self.unless_refused(value, class, name);
            }
        }
        if let Some(value) = self.read_in_family(instance, name) {
            return value;
        }
        let definitions = self.definitions(instance.ty, name);
        let mut values =
            definitions.iter().filter_map(|group| group.definition.as_ref()).peekable();
        if values.peek().is_none() {
            // As in RPython, a field that is declared may be read where nothing ever assigns it.
            if self.types.classes.declares(class, name) {
                return self.fail(Fault::Unreachable);
            }
            return Err(Stop::Missing(class, name));
        }
        if values.all(|(value, _)| is_method(value)) {
            return self.bound(instance, name);
        }
        self.read_by_class(instance, name, false)
    }

    /// What the instance's class defines under a name.
    pub(crate) fn read_by_class(
        &mut self,
        instance: Operand,
        name: Name,
        with_hook: bool,
    ) -> Outcome {
        self.for_each_definition(instance, name, &[instance], |this, instance, found| match found {
            Some((Value::Property(property), mixer)) => {
                this.call_accessor(&property.getter, &[instance], mixer, name)
            }
            Some((value, _)) if is_method(&value) => this.bound(instance, name),
            Some((Value::StaticMethod(wrapper), Some(mixer))) => {
                let mixer = Value::Class(this.types.classes[mixer].object.clone());
                let args = [this.constant(&wrapper.function)?, this.constant(&mixer)?];
                this.call_library("kindling.mixins", "copy_for", &args)
            }
            Some((value, _)) => this.constant(&value),
            None if with_hook => this.call_hook(instance, name, None),
            None => this.fail(Fault::Unreachable),
        })
    }

    fn call_accessor(
        &mut self,
        accessor: &Value,
        args: &[Operand],
        mixer: Option<ClassId>,
        name: Name,
    ) -> Outcome {
        match accessor {
            Value::Function(function) => self.call_function(function, &args.into(), mixer),
            Value::None => {
                let action = if args.len() == 1 { "read" } else { "assigned" };
                Err(self.error(format!("the property `{name}` can't be {action}")).into())
            }
            other => self.call_value(other, &args.into()),
        }
    }

    /// An attribute of a class, a function, a module or a frozen object.
    fn get_prebuilt_attr(&mut self, object: Operand, name: Name) -> Outcome {
        let Kind::Choice(set) = object.ty.kind else { return Err(Stop::Never) };
        let owners = self.types.members(set);
        let owners: Vec<_> = owners.iter().map(|&one| self.types.constant(one).clone()).collect();
        let mut found = Vec::new();
        for owner in &owners {
            found.extend(self.run(|interpreter| interpreter.find_attr(owner, &name))?);
        }
        match &found[..] {
            [] => _ = self.run(|interpreter| interpreter.get_attr(&owners[0], &name))?,
            // As in RPython, the only value that there is also serves those that lack it.
            [value, others @ ..] if others.iter().all(|other| other.is(value)) => {
                return self.constant(value);
            }
            _ => {}
        }
        self.for_each_value(object, &[], |this, one| {
            let owner = this.types.value(one.ty).cloned().unwrap_or_default();
            match this.run(|interpreter| interpreter.find_attr(&owner, &name))? {
                Some(value) => this.constant(&value),
                None => this.fail(Fault::Unreachable),
            }
        })
    }

    pub(crate) fn set_attr(&mut self, object: Operand, name: Name, value: Operand) -> Outcome {
        self.assign(object, name, value, true)
    }

    /// Without the hook, this is `object.__setattr__`.
    pub(crate) fn assign(
        &mut self,
        object: Operand,
        name: Name,
        value: Operand,
        with_hook: bool,
    ) -> Outcome {
        let object = self.present(object)?;
        let Kind::Instance(class) = object.ty.kind else {
            let what = self.describe(object.ty);
            let error =
                self.error(format!("the attributes of {what} can't be assigned at run time"));
            return Err(error
                .help("keep what changes in an attribute of a prebuilt instance")
                .into());
        };
        if with_hook
            && !self.types.classes.rules_out(class, name)
            && self.calls_own_hook(object, hooks::SET)
        {
            let (hook, inputs) = (Name::new(hooks::SET), [object, value]);
            return self.for_each_definition(
                object,
                hook,
                &inputs,
                |this, object, found| match found {
                    Some(_) => this.call_hook(object, name, Some(value)),
                    None => this.assign(object, name, value, false),
                },
            );
        }
        if self.types.classes.field(class, name).is_some() {
            return self.set_field(object, name, value);
        }
        let hook = if with_hook { self.hook_for(object, name, hooks::SET) } else { None };
        let definitions = self.definitions(object.ty, name);
        let is_property = |group: &Group| matches!(group.definition, Some((Value::Property(_), _)));
        if hook.is_none() && !definitions.iter().any(is_property) {
            return self.set_field(object, name, value);
        }
        let outcome =
            self.for_each_definition(object, name, &[object, value], |this, object, found| match (
                found, hook,
            ) {
                (Some((Value::Property(property), mixer)), _) => this
                    .call_accessor(&property.setter, &[object, value], mixer, name)
                    .map(|_| Type::NONE.into()),
                (None, Some(_)) if definitions.len() > 1 && this.has_room_for(object, name) => {
                    this.set_field(object, name, value)
                }
                (None, Some(true)) => this.call_hook(object, name, Some(value)),
                (None, Some(false)) => Err(Stop::Missing(class, name)),
                _ => this.set_field(object, name, value),
            });
        if hook == Some(true) { self.unless_refused(outcome, class, name) } else { outcome }
    }

    fn has_room_for(&self, instance: Operand, name: Name) -> bool {
        matches!(instance.ty.kind, Kind::Instance(class) if !self.types.classes.rules_out(class, name))
    }

    fn set_field(&mut self, object: Operand, name: Name, value: Operand) -> Outcome {
        let Kind::Instance(class) = object.ty.kind else { return Err(Stop::Never) };
        self.add_field(class, name)?;
        self.types.classes.note_assignment(class, name);
        self.write_field(class, name, value.ty);
        self.effect(Action::SetAttr(class, name), &[object, value])
    }

    /// `hasattr`, which is a constant.
    pub(crate) fn has_attr(&mut self, object: Operand, name: Name) -> Outcome {
        if let Kind::Choice(_) = object.ty.kind {
            return self.for_each_value(object, &[], |this, one| {
                let owner = this.types.value(one.ty).cloned().unwrap_or_default();
                let found = this.run(|interpreter| interpreter.find_attr(&owner, &name))?;
                Ok(this.bool(found.is_some()))
            });
        }
        let error = self.error("`hasattr` needs a class or a frozen object at run time");
        Err(error.help("use `isinstance`, or a class attribute with a default").into())
    }
}
