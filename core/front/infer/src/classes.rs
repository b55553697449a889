//! The tree of classes, which of them have instances, and where each attribute lives.
//!
//! An attribute that is assigned through an instance is a field of the highest class that it is
//! used through. Any other is found in the classes themselves.

use std::rc::Rc;

use cranelift_entity::PrimaryMap;
use indexmap::IndexMap;
use kindling_load::{Class, Instance, Value};
use kindling_source::Diagnostic;
use kindling_syntax::Name;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::errors::Place;
use crate::typed::{BodyId, Site};
use crate::types::{CellId, ClassId, ConstId, Kind, Type};
use crate::{Inference, Outcome, is_marked};

/// How the name starts of a field that the library adds to a program's class, declared or not.
const LIBRARY_FIELD: &str = "_kindling_";

pub struct ClassDef {
    pub object: Rc<Class>,
    pub constant: ConstId,
    pub parent: Option<ClassId>,
    pub children: Vec<ClassId>,
    pub fields: IndexMap<Name, CellId, FxBuildHasher>,
    pub finalizer: Option<BodyId>,
    /// Those among it and its subclasses that have instances.
    pub(crate) live: Vec<ClassId>,
    pub(crate) prebuilt: Vec<Rc<Instance>>,
    depth: u32,
    instantiated: bool,
    /// The blocks that depend on `live`.
    readers: Vec<Site>,
}

/// The classes that have an attribute of some name, as a field or in a prebuilt instance.
#[derive(Default)]
struct Holders {
    classes: Vec<ClassId>,
    /// Those through which it is assigned.
    assigners: Vec<ClassId>,
    readers: Vec<Site>,
}

#[derive(Default)]
pub struct Classes {
    pub defs: PrimaryMap<ClassId, ClassDef>,
    ids: FxHashMap<kindling_load::ObjectId, ClassId>,
    holders: FxHashMap<Name, Holders>,
}

impl std::ops::Index<ClassId> for Classes {
    type Output = ClassDef;

    fn index(&self, id: ClassId) -> &ClassDef {
        &self.defs[id]
    }
}

fn is_mixin(class: &Class) -> bool {
    matches!(class.dict.get_name("_mixin_"), Some(Value::Bool(true) | Value::Int(1)))
}

fn real_bases(class: &Class) -> impl Iterator<Item = &Rc<Class>> {
    class
        .bases
        .iter()
        .filter(|base| base.builtin != Some(kindling_load::Type::Object) && !is_mixin(base))
}

/// The names in a class's own declaration, such as `_attrs_`.
fn declared_names(class: &Class, declaration: &str) -> Option<Vec<Value>> {
    let names = class.dict.get_name(declaration)?;
    Some(match &names {
        Value::Set(names) | Value::FrozenSet(names) | Value::Dict(names) => names.keys(),
        _ => names.as_sequence().unwrap_or_else(|| vec![names]),
    })
}

fn declared_fields(class: &Class) -> Option<Vec<Value>> {
    let lists = ["_attrs_", "__slots__"].map(|list| declared_names(class, list));
    lists.into_iter().flatten().reduce(|a, b| [a, b].concat())
}

impl Classes {
    pub fn id(&self, class: &Class) -> Option<ClassId> {
        self.ids.get(&class.id).copied()
    }

    /// The class, then its bases.
    pub fn ancestry(&self, class: ClassId) -> impl Iterator<Item = ClassId> {
        std::iter::successors(Some(class), |&class| self[class].parent)
    }

    pub fn is_subclass(&self, class: ClassId, base: ClassId) -> bool {
        let steps = self[class].depth.checked_sub(self[base].depth);
        steps.is_some_and(|steps| self.ancestry(class).nth(steps as usize) == Some(base))
    }

    /// Whether it can be a base of classes that the tree does not put below it.
    pub(crate) fn is_outside_tree(&self, class: ClassId) -> bool {
        let object = &self[class].object;
        is_mixin(object) || object.builtin == Some(kindling_load::Type::Object)
    }

    /// The highest of the class and its bases.
    pub(crate) fn root(&self, class: ClassId) -> ClassId {
        self.ancestry(class).last().unwrap_or(class)
    }

    pub(crate) fn common_base(&self, a: ClassId, b: ClassId) -> Option<ClassId> {
        self.ancestry(a).find(|&base| self.is_subclass(b, base))
    }

    /// The field that instances of the class have under a name, and the class that introduces it.
    pub fn field(&self, class: ClassId, name: Name) -> Option<(ClassId, CellId)> {
        self.ancestry(class).find_map(|class| Some((class, *self[class].fields.get(&name)?)))
    }

    /// How the class or a base lists a field in `_immutable_fields_` or `_virtualizable_`: what
    /// follows the name there, such as `?[*]`.
    pub fn marking(&self, class: ClassId, declaration: &str, name: Name) -> Option<String> {
        let entries = self[class].object.mro().filter_map(|base| declared_names(base, declaration));
        entries.flatten().find_map(|entry| {
            let suffix = entry.as_str()?.strip_prefix(name.as_str())?;
            matches!(suffix, "" | "?" | "[*]" | "?[*]").then(|| suffix.to_owned())
        })
    }

    /// The highest of the class and its bases that declares `_virtualizable_`.
    pub fn virtualizable_root(&self, class: ClassId) -> Option<ClassId> {
        let declares = |&class: &ClassId| self[class].object.lookup("_virtualizable_").is_some();
        self.ancestry(class).take_while(declares).last()
    }

    /// An attribute that the program gives the class, and the class that has its own copy of it if
    /// it is a mixin's.
    pub fn lookup(&self, class: ClassId, name: &str) -> Option<(Value, Option<ClassId>)> {
        let found = self[class].object.lookup_with_owner(name);
        let (owner, value) = found.filter(|(owner, _)| owner.builtin.is_none())?;
        let value = match value {
            Value::Method(unbound) if unbound.receiver.is_none() => unbound.function.clone(),
            value => value,
        };
        let mixes_in = |&class: &ClassId| self[class].object.is_subclass(&owner);
        let user = is_mixin(&owner).then(|| self.ancestry(class).take_while(mixes_in).last());
        Some((value, user.flatten()))
    }

    /// Whether the class or a base lists the field in `_attrs_` or `__slots__`.
    pub(crate) fn declares(&self, class: ClassId, name: Name) -> bool {
        let mut names = self[class].object.mro().filter_map(|base| declared_fields(base)).flatten();
        names.any(|entry| entry.as_str() == Some(&name))
    }

    /// Whether `_attrs_` or `__slots__` let the class have the field.
    fn admits(&self, class: ClassId, name: Name) -> bool {
        declared_fields(&self[class].object).is_none()
            || name.starts_with(LIBRARY_FIELD)
            || self.declares(class, name)
    }

    /// Whether the class and each of its bases declare their fields, and this is none of them.
    pub(crate) fn rules_out(&self, class: ClassId, name: Name) -> bool {
        let mut own = self.ancestry(class).take_while(|&base| self[base].object.builtin.is_none());
        !self.admits(class, name) && own.all(|base| !self.admits(base, name))
    }

    pub(crate) fn note_assignment(&mut self, class: ClassId, name: Name) {
        let assigners = &mut self.holders.entry(name).or_default().assigners;
        if !assigners.contains(&class) {
            assigners.push(class);
        }
    }

    /// Whether the field may have moved up from a subclass.
    pub(crate) fn has_several_holders(&self, name: Name) -> bool {
        self.holders.get(&name).is_some_and(|holders| holders.classes.len() > 1)
    }

    /// A class at or below this one whose instances are never given the attribute.
    pub(crate) fn lacking(&self, class: ClassId, name: Name) -> Option<ClassId> {
        let assigners = &self.holders.get(&name)?.assigners;
        self[class].live.iter().copied().find(|&live| {
            !assigners.iter().any(|&assigner| self.is_subclass(live, assigner))
                && self.lookup(live, &name).is_none()
                && self[live].prebuilt.iter().all(|it| it.dict().get_name(&name).is_none())
        })
    }

    /// The class or a subclass that has the attribute in its instances.
    pub(crate) fn holder(&self, class: ClassId, name: Name) -> Option<ClassId> {
        let holders = &self.holders.get(&name)?.classes;
        holders.iter().copied().find(|&holder| self.is_subclass(holder, class))
    }
}

impl Inference<'_> {
    pub(crate) fn class_id(&mut self, class: &Rc<Class>) -> ClassId {
        let unknown = |class: &&Rc<Class>| self.types.classes.id(class).is_none();
        let chain = std::iter::successors(Some(class), |class| real_bases(class).next());
        for object in chain.take_while(unknown).collect::<Vec<_>>().into_iter().rev() {
            let constant = self.types.intern(&Value::Class(object.clone()));
            let classes = &mut self.types.classes;
            let parent = real_bases(object).next().and_then(|base| classes.id(base));
            let id = classes.defs.push(ClassDef {
                object: object.clone(),
                constant,
                parent,
                children: Vec::new(),
                fields: IndexMap::default(),
                finalizer: None,
                live: Vec::new(),
                prebuilt: Vec::new(),
                depth: parent.map_or(0, |parent| classes[parent].depth + 1),
                instantiated: false,
                readers: Vec::new(),
            });
            classes.ids.insert(object.id, id);
            if let Some(parent) = parent {
                classes.defs[parent].children.push(id);
            }
        }
        self.types.classes.ids[&class.id]
    }

    pub(crate) fn builtin_class(&mut self, builtin: kindling_load::Type) -> ClassId {
        self.class_id(&self.interpreter.class(builtin))
    }

    /// The exact classes that an instance of this type can have.
    pub(crate) fn live_classes(&mut self, ty: Type) -> &[ClassId] {
        let Kind::Instance(class) = ty.kind else { return &[] };
        let def = &mut self.types.classes.defs[class];
        if ty.is_known() {
            return def.live.iter().find(|&&live| live == class).map_or(&[], std::slice::from_ref);
        }
        self.here.watch(&mut def.readers);
        &def.live
    }

    /// Notes that the class has instances.
    pub(crate) fn instantiate(&mut self, class: ClassId) -> Outcome<()> {
        if self.types.classes[class].instantiated {
            return Ok(());
        }
        let ancestry: Vec<_> = self.types.classes.ancestry(class).collect();
        for &base in &ancestry {
            let object = self.types.classes[base].object.clone();
            if real_bases(&object).count() > 1 {
                let error = self.error(format!("`{}` has more than one base class", object.name()));
                let help = "mark all but one with `_mixin_ = True`, or use `import_from_mixin`";
                return Err(error.label(object.span, "it is defined here").help(help).into());
            }
            let immutable = |class: &&Rc<Class>| is_marked(&class.dict, "_immutable_");
            if object.dict.get_name("_immutable_").is_some()
                && !immutable(&&object)
                && let Some(base) = object.mro().find(immutable)
            {
                let (name, base_name) = (object.name(), base.name());
                let message =
                    format!("`{name}` can't be mutable, since its base `{base_name}` is not");
                let error = Diagnostic::error(object.span, message);
                let error = error.label(base.span, "this has `_immutable_ = True`");
                let help =
                    format!("list the fields of `{base_name}` in `_immutable_fields_` instead");
                return Err(error.help(help).into());
            }
            if object.layout != kindling_load::Type::Object && !object.layout.is_exception() {
                let (name, builtin) = (object.name(), object.layout.name());
                let error = self.error(format!("`{name}` derives from the built-in `{builtin}`"));
                let help = format!("keep the {builtin} in an attribute instead");
                return Err(error.label(object.span, "it is defined here").help(help).into());
            }
        }
        self.types.classes.defs[class].instantiated = true;
        for base in ancestry {
            let def = &mut self.types.classes.defs[base];
            def.live.push(class);
            let (readers, fields) = (std::mem::take(&mut def.readers), def.fields.clone());
            self.wake_all(readers);
            self.families.note_new_subclass(base);
            fields.into_keys().for_each(|name| self.add_class_default(class, name));
        }
        if let Some((Value::Function(function), _)) = self.types.classes.lookup(class, "__del__") {
            let body = self.root_body(&function, &[Type::of(Kind::Instance(class))])?;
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
                self.report(error.help("rename one of them"));
            }
            Some(value) => self.add_field_value(class, name, value, object.span),
            None => {}
        }
    }

    /// Takes in the attributes of a prebuilt instance. Only those that the program uses get a type.
    pub(crate) fn add_prebuilt_instance(&mut self, class: ClassId, instance: &Rc<Instance>) {
        self.types.classes.defs[class].prebuilt.push(instance.clone());
        for (name, value) in instance.dict().named_items() {
            if self.types.classes.field(class, name).is_some() {
                self.add_field_value(class, name, value, self.types.classes[class].object.span);
            } else {
                self.add_holder(class, name);
            }
        }
    }

    fn add_holder(&mut self, class: ClassId, name: Name) {
        let holders = self.types.classes.holders.entry(name).or_default();
        if !holders.classes.contains(&class) {
            holders.classes.push(class);
            let readers = std::mem::take(&mut holders.readers);
            self.wake_all(readers);
        }
    }

    /// Whether the class has the field as things stand. The block is typed again if that changes.
    pub(crate) fn has_field(&mut self, class: ClassId, name: Name) -> bool {
        self.here.watch(&mut self.types.classes.holders.entry(name).or_default().readers);
        self.types.classes.field(class, name).is_some()
    }

    /// The field to read, which is moved up to the class if only subclasses have it.
    pub(crate) fn find_field(&mut self, class: ClassId, name: Name) -> Outcome<Option<CellId>> {
        if let Some((_, cell)) = self.types.classes.field(class, name) {
            return Ok(Some(cell));
        }
        self.here.watch(&mut self.types.classes.holders.entry(name).or_default().readers);
        match self.types.classes.holder(class, name) {
            Some(_) => self.add_field(class, name).map(Some),
            None => Ok(None),
        }
    }

    pub(crate) fn add_field(&mut self, class: ClassId, name: Name) -> Outcome<CellId> {
        let classes = &self.types.classes;
        if let Some((_, cell)) = classes.field(class, name) {
            return Ok(cell);
        }
        if !classes.admits(class, name) {
            return Err(self.undeclared_attribute(class, name).into());
        }
        // The JIT takes a virtualizable's fields from the class that lists them.
        let lists = |&base: &ClassId| classes.marking(base, "_virtualizable_", name).is_some();
        let class = classes.ancestry(class).take_while(lists).last().unwrap_or(class);

        let live = classes[class].live.iter().copied();
        let gaining: Vec<_> = live.filter(|&live| classes.field(live, name).is_none()).collect();
        let holders = classes.holders.get(&name).into_iter().flat_map(|all| &all.classes).copied();
        let below: Vec<_> = holders.filter(|&holder| classes.is_subclass(holder, class)).collect();
        let cell = self.types.new_cell(Type::NEVER, false);
        self.types.classes.defs[class].fields.insert(name, cell);
        for holder in below.into_iter().filter(|&holder| holder != class) {
            if let Some(moved) = self.types.classes.defs[holder].fields.shift_remove(&name) {
                self.merge(cell, moved, Place::Attribute(class, name));
            }
        }
        self.add_holder(class, name);
        for class in gaining {
            self.add_class_default(class, name);
            let span = self.types.classes[class].object.span;
            for instance in self.types.classes[class].prebuilt.clone() {
                if let Some(value) = instance.dict().get_name(&name) {
                    self.add_field_value(class, name, value, span);
                }
            }
        }
        Ok(cell)
    }

    pub(crate) fn write_field(&mut self, class: ClassId, name: Name, ty: Type) {
        let Some((owner, cell)) = self.types.classes.field(class, name) else { return };
        self.write(cell, ty, Place::Attribute(owner, name));
        if let Kind::List(list) = ty.kind {
            let [is_virtualizable, is_immutable] = ["_virtualizable_", "_immutable_fields_"]
                .map(|declaration| self.types.classes.marking(owner, declaration, name))
                .map(|mark| mark.is_some_and(|mark| mark.ends_with("[*]")));
            let def = self.types.list_mut(list);
            def.exclusive |= is_virtualizable;
            def.declared_fixed |= is_virtualizable || is_immutable;
        }
    }
}
