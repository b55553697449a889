//! Giving classes their instances and their fields.

use std::rc::Rc;

use kindling_load::rpython::Mark;
use kindling_load::{Instance, SpecialMethod, Type as BuiltinClass, Value};
use kindling_syntax::Name;

use crate::classes::NewField;
use crate::errors::RuleResult;
use crate::errors::conflicts::JoinPoint;
use crate::rules::Typer;
use crate::types::{CellId, ClassId, Type, TypeKind};

impl Typer<'_> {
    pub(super) fn builtin_class(&mut self, builtin: BuiltinClass) -> ClassId {
        self.types.class_id(&self.interpreter.class(builtin))
    }
    /// Notes that the class has instances.
    pub(super) fn instantiate(&mut self, class: ClassId) -> RuleResult<()> {
        let Typer { types, worklist, .. } = self;
        if types.classes.is_instantiated(class) {
            return Ok(());
        }
        types.classes.check_instantiable(class, self.here.span)?;
        types.classes.instantiate(class, worklist);
        let classes = &types.classes;
        types.sets.add_live_class(class, classes, worklist);
        self.definitions.add_live_class(class, classes, worklist);
        self.dispatches.add_live_class(class, classes);
        let fields = classes.ancestry(class).flat_map(|base| classes[base].fields.keys());
        for name in fields.copied().collect::<Vec<_>>() {
            self.add_class_default(class, name);
        }
        if let Some((Value::Function(function), _)) =
            self.types.classes.lookup(class, SpecialMethod::Del.name())
        {
            let body = self.root_body(&function, &[Type::of(TypeKind::Instance(class))])?;
            self.types.classes.defs[class].finalizer = Some(body);
        }
        Ok(())
    }

    /// A class attribute with the name of a field is the field's first value.
    fn add_class_default(&mut self, class: ClassId, name: Name) {
        let object = self.types.classes[class].object.clone();
        match self.types.classes.lookup(class, &name).map(|(value, _)| value) {
            Some(Value::Function(_) | Value::Property(_) | Value::ClassMethod(_)) => {
                let message =
                    format!("`{name}` is both a method of `{}` and an attribute", object.name());
                let error = self.error(message).label(object.span, "this class has the method");
                self.report_in(self.here.body(), error.help("rename one of them"));
            }
            Some(value) => self.add_field_value(class, name, value, object.span),
            None => {}
        }
    }

    /// Takes in the attributes of a prebuilt instance. Only those that the program uses get a type.
    pub(super) fn add_prebuilt_instance(&mut self, class: ClassId, instance: &Rc<Instance>) {
        self.types.classes.defs[class].prebuilt.push(instance.clone());
        for (name, value) in instance.dict().named_items() {
            if self.types.classes.field(class, name).is_some() {
                self.add_field_value(class, name, value, self.types.classes[class].object.span);
            } else {
                self.types.classes.add_holder(class, name, &mut self.worklist);
            }
        }
    }

    /// Whether the class has the field as things stand. The block is typed again if that changes.
    pub(super) fn has_field(&mut self, class: ClassId, name: Name) -> bool {
        self.types.classes.watch_field(name, self.here.at);
        self.types.classes.field(class, name).is_some()
    }

    /// The field to read, which is moved up to the class if only subclasses have it.
    pub(super) fn find_field(&mut self, class: ClassId, name: Name) -> RuleResult<Option<CellId>> {
        if let Some((_, cell)) = self.types.classes.field(class, name) {
            return Ok(Some(cell));
        }
        self.types.classes.watch_field(name, self.here.at);
        match self.types.classes.holder(class, name) {
            Some(_) => self.add_field(class, name).map(Some),
            None => Ok(None),
        }
    }
    pub(super) fn add_field(&mut self, class: ClassId, name: Name) -> RuleResult<CellId> {
        if let Some((_, cell)) = self.types.classes.field(class, name) {
            return Ok(cell);
        }
        if !self.types.classes.admits(class, name) {
            return Err(self.explain().undeclared_attribute(class, name).into());
        }
        let cell = self.types.new_cell();
        let NewField { owner, replaced, gaining } = self.types.classes.add_field(class, name, cell);
        for moved in replaced {
            self.merge(cell, moved, JoinPoint::Attribute(owner, name));
        }
        self.types.classes.add_holder(owner, name, &mut self.worklist);
        for class in gaining {
            self.add_class_default(class, name);
            let span = self.types.classes[class].object.span;
            for instance in self.types.classes[class].prebuilt.clone() {
                if let Some(value) = instance.dict().get_name(name) {
                    self.add_field_value(class, name, value, span);
                }
            }
        }
        Ok(cell)
    }

    pub(super) fn write_field(&mut self, class: ClassId, name: Name, ty: Type) {
        let Some((owner, cell)) = self.types.classes.field(class, name) else { return };
        self.write(cell, ty, JoinPoint::Attribute(owner, name));
        if let TypeKind::List(list) = ty.kind {
            let [is_virtualizable, is_immutable] = [Mark::Virtualizable, Mark::ImmutableFields]
                .map(|mark| self.types.classes.covers_items(owner, mark, name));
            let def = self.types.list_mut(list);
            def.exclusive |= is_virtualizable;
            def.declared_fixed |= is_virtualizable || is_immutable;
        }
    }
}
