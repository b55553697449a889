//! Reading and writing attributes.

use std::rc::Rc;

use kindling_ir::Fault;
use kindling_load::{BuiltinMethod, Dict, SpecialMethod, Value, closest_name};
use kindling_source::Diagnostic;
use kindling_syntax::Name;

use crate::classes::definitions::{Definition, DefinitionTable, is_method};
use crate::errors::warnings::Warning;
use crate::errors::{RuleResult, Stuck};
use crate::program::arguments::CallArguments;
use crate::program::attributes::SpecialAttribute;
use crate::program::dispatches::DispatchUse;
use crate::program::library::Library;
use crate::rules::Typer;
use crate::rules::dicts::DICT_METHODS;
use crate::rules::lists::LIST_METHODS;
use crate::typed::{Action, Operand};
use crate::types::{ClassId, SetId, Type, TypeKind};

fn is_class_attribute(name: Name) -> bool {
    SpecialAttribute::from_name(&name) == Some(SpecialAttribute::Class)
}

/// The methods that a list or a dict has at run time.
fn container_methods(kind: TypeKind) -> &'static [BuiltinMethod] {
    match kind {
        TypeKind::List(_) => LIST_METHODS,
        TypeKind::Dict(_) => DICT_METHODS,
        _ => &[],
    }
}

impl Typer<'_> {
    /// What the classes of an instance define under a name. The block is typed again if that changes.
    pub(super) fn definitions(&mut self, instance: Type, name: Name) -> &DefinitionTable {
        self.definitions.of(instance, name, &self.types.classes, self.here.at)
    }

    pub(super) fn has_method(&mut self, object: Operand, method: SpecialMethod) -> bool {
        match object.ty.kind {
            TypeKind::Choice(set) => self.steps().every_member(set, |types, member| {
                matches!(types.constant(member), Value::Instance(frozen) if frozen.class().special(method).is_some())
            }),
            TypeKind::Iterator(..) => method == SpecialMethod::Next,
            TypeKind::Instance(_) => self.definitions.any(object.ty, method.into(), &self.types.classes, self.here.at),
            _ => false,
        }
    }

    /// Warns if the value is an instance with one of the special methods that RPython ignores.
    pub(super) fn warn_if_defined(
        &mut self,
        value: Operand,
        methods: &[SpecialMethod],
        warning: Warning,
    ) {
        let is_instance = matches!(value.ty.kind, TypeKind::Instance(_));
        if is_instance && methods.iter().any(|&method| self.has_method(value, method)) {
            self.warn(warning);
        }
    }
    pub(super) fn bound(&mut self, receiver: Operand, name: Name) -> RuleResult {
        let kind = TypeKind::Method(name, self.types.intern_parts(&[receiver.ty]));
        self.steps().emit(Action::Copy, &[receiver], Type::of(kind).at(receiver.ty.origin))
    }
    pub(super) fn get_attr(&mut self, object: Operand, name: Name) -> RuleResult {
        let object = self.present(object)?;
        let is_method = match object.ty.kind {
            TypeKind::Instance(class) => return self.get_instance_attr(object, class, name, true),
            TypeKind::Choice(set) => return self.get_prebuilt_attr(object, set, name),
            _ if is_class_attribute(name) => return self.type_of_value(object),
            kind if kind.is_text() => self.text_methods()?.get_name(name).is_some(),
            TypeKind::Iterator(..) => SpecialMethod::from_name(&name) == Some(SpecialMethod::Next),
            kind => BuiltinMethod::from_name(&name)
                .is_some_and(|it| container_methods(kind).contains(&it)),
        };
        if is_method {
            self.bound(object, name)
        } else {
            Err(self.no_such_method(object.ty, name)?.into())
        }
    }

    fn text_methods(&mut self) -> RuleResult<Rc<Dict>> {
        let table = self.library.text_methods(self.interpreter);
        self.diagnosed(table)
    }

    /// The error for an attribute of a built-in type.
    fn no_such_method(&mut self, ty: Type, name: Name) -> RuleResult<Diagnostic> {
        let what = self.types.describe(ty);
        let class = self.prebuilt.class_of(ty, &self.types, self.interpreter);
        let in_python = class.is_some_and(|class| class.lookup(name).is_some());
        let mut error = match in_python {
            true => self.error(format!("`{name}` of {what} is not available at run time")),
            false => self
                .explain()
                .with_origin(self.error(format!("{what} has no attribute `{name}`")), ty),
        };
        let candidates: Vec<&str> = match ty.kind {
            kind if kind.is_text() => {
                self.text_methods()?.named_items().iter().map(|it| it.0.as_str()).collect()
            }
            TypeKind::Iterator(..) => vec![SpecialMethod::Next.name()],
            kind => container_methods(kind).iter().map(|method| method.name()).collect(),
        };
        error.help = match BuiltinMethod::from_name(&name) {
            Some(BuiltinMethod::Sort) => {
                Some("use `rpython.rlib.listsort.make_timsort_class`".into())
            }
            Some(BuiltinMethod::Format) => Some("use `%` or an f-string".into()),
            _ if in_python => None,
            _ => {
                closest_name(&name, candidates).map(|closest| format!("did you mean `{closest}`?"))
            }
        };
        Ok(error)
    }

    pub(super) fn get_instance_attr(
        &mut self,
        instance: Operand,
        class: ClassId,
        name: Name,
        with_hook: bool,
    ) -> RuleResult {
        if is_class_attribute(name) {
            return self.steps().class_of(instance);
        }
        if let Some(cell) = self.find_field(class, name)? {
            if self.types.classes.has_several_holders(name) {
                self.warn(Warning::MayLack(class, name));
            }
            let ty = self.read(cell);
            if ty.is_known() || ty.is_never() {
                return self.steps().emit(Action::Copy, &[], ty);
            }
            return self.steps().emit(Action::GetAttr(class, name), &[instance], ty);
        }
        if with_hook && let Some(is_awake) = self.hook_for(instance, name, SpecialMethod::GetAttr) {
            let definitions = self.definitions(instance.ty, name);
            let is_for_some = definitions.some_class_has_it();
            if definitions.some_class_lacks_it()
                && (is_awake
                    || is_for_some && self.calls_own_hook(instance, SpecialMethod::GetAttr))
            {
                let value = self.read_by_class(instance, name, true);
                return self.unless_refused(value, class, name);
            }
        }
        if let Some(value) =
            self.use_shared(instance, &DispatchUse::Read(name), &CallArguments::default())
        {
            return value;
        }
        let definitions = self.definitions(instance.ty, name);
        if !definitions.some_class_has_it() {
            // As in RPython, a field that is declared may be read where nothing ever assigns it.
            if self.types.classes.declares(class, name) {
                return self.fail(Fault::Unreachable);
            }
            return Err(Stuck::Missing(class, name));
        }
        if definitions.values().all(is_method) {
            return self.bound(instance, name);
        }
        self.read_by_class(instance, name, false)
    }
    /// Reads what the instance's class defines under a name.
    fn read_by_class(&mut self, instance: Operand, name: Name, with_hook: bool) -> RuleResult {
        self.for_each_definition(instance, name, &[instance], |this, instance, found| match found {
            None if with_hook => this.call_hook(instance, name, None),
            found => this.read_definition(instance, name, found),
        })
    }

    pub(super) fn read_definition(
        &mut self,
        instance: Operand,
        name: Name,
        definition: Definition,
    ) -> RuleResult {
        match definition {
            Some((Value::Property(property), mixer)) => {
                self.call_accessor(&property.getter, &[instance], mixer, name)
            }
            Some((value, _)) if is_method(&value) => self.bound(instance, name),
            Some((Value::StaticMethod(wrapper), Some(mixer))) => {
                let args =
                    [self.constant(&wrapper.function)?, self.types.class_constant(mixer).into()];
                self.call_library(Library::CopyForMixer, &args)
            }
            Some((value, _)) => self.constant(&value),
            None => self.fail(Fault::Unreachable),
        }
    }

    fn call_accessor(
        &mut self,
        accessor: &Value,
        args: &[Operand],
        mixer: Option<ClassId>,
        name: Name,
    ) -> RuleResult {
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
    fn get_prebuilt_attr(&mut self, object: Operand, set: SetId, name: Name) -> RuleResult {
        let (usage, args) = (DispatchUse::Read(name), CallArguments::default());
        if let Some(value) = self.use_shared(object, &usage, &args) {
            return value;
        }
        self.types.sets.watch(set, self.here.at);
        let owners = self.types.sets.members(set).iter().map(|&one| self.types.constant(one));
        let (owners, mut found): (Vec<_>, _) = (owners.cloned().collect(), Vec::new());
        for owner in &owners {
            found.extend(self.run(|interpreter| interpreter.find_attr(owner, name))?);
        }
        match &found[..] {
            [] => _ = self.run(|interpreter| interpreter.get_attr(&owners[0], name))?,
            // As in RPython, the only value that there is also serves the members that lack it.
            [value, others @ ..] if others.iter().all(|other| other.is(value)) => {
                return self.constant(value);
            }
            _ => {}
        }
        self.for_each_value(object, &[], |this, one| this.type_case(&usage, one, None, &args))
    }

    pub(super) fn set_attr(&mut self, object: Operand, name: Name, value: Operand) -> RuleResult {
        self.assign(object, name, value, true)
    }

    /// Assigns an attribute. Without the hook, this is `object.__setattr__`.
    pub(super) fn assign(
        &mut self,
        object: Operand,
        name: Name,
        value: Operand,
        with_hook: bool,
    ) -> RuleResult {
        let object = self.present(object)?;
        let TypeKind::Instance(class) = object.ty.kind else {
            let what = self.types.describe(object.ty);
            let error =
                self.error(format!("the attributes of {what} can't be assigned at run time"));
            return Err(error
                .help("keep what changes in an attribute of a prebuilt instance")
                .into());
        };
        if with_hook
            && !self.types.classes.rules_out(class, name)
            && self.calls_own_hook(object, SpecialMethod::SetAttr)
        {
            let (hook, inputs) = (SpecialMethod::SetAttr.into(), [object, value]);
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
        let hook =
            if with_hook { self.hook_for(object, name, SpecialMethod::SetAttr) } else { None };
        let definitions = self.definitions(object.ty, name);
        let is_uniform = definitions.groups().len() <= 1;
        if hook.is_none() && !definitions.values().any(|value| matches!(value, Value::Property(_)))
        {
            return self.set_field(object, name, value);
        }
        let outcome =
            self.for_each_definition(object, name, &[object, value], |this, object, found| match (
                found, hook,
            ) {
                (Some((Value::Property(property), mixer)), _) => this
                    .call_accessor(&property.setter, &[object, value], mixer, name)
                    .map(|_| Type::NONE.into()),
                (None, Some(_)) if !is_uniform && this.has_room_for(object, name) => {
                    this.set_field(object, name, value)
                }
                (None, Some(true)) => this.call_hook(object, name, Some(value)),
                (None, Some(false)) => Err(Stuck::Missing(class, name)),
                _ => this.set_field(object, name, value),
            });
        if hook == Some(true) { self.unless_refused(outcome, class, name) } else { outcome }
    }

    fn has_room_for(&self, instance: Operand, name: Name) -> bool {
        matches!(instance.ty.kind, TypeKind::Instance(class) if !self.types.classes.rules_out(class, name))
    }

    fn set_field(&mut self, object: Operand, name: Name, value: Operand) -> RuleResult {
        let TypeKind::Instance(class) = object.ty.kind else { return Err(Stuck::Never) };
        self.add_field(class, name)?;
        self.types.classes.note_assignment(class, name);
        self.write_field(class, name, value.ty);
        self.steps().effect(Action::SetAttr(class, name), &[object, value])
    }

    /// `hasattr`, which is a constant.
    pub(super) fn has_attr(&mut self, object: Operand, name: Name) -> RuleResult {
        if let TypeKind::Choice(_) = object.ty.kind {
            return self.use_each_value(
                object,
                DispatchUse::HasAttr(name),
                &CallArguments::default(),
            );
        }
        let error = self.error("`hasattr` needs a class or a frozen object at run time");
        Err(error.help("use `isinstance`, or a class attribute with a default").into())
    }
}
