//! Making classes, and asking what is an instance or a subclass of what.

use std::cell::RefCell;
use std::rc::Rc;

use kindling_source::Span;
use kindling_syntax::Name;
use rustc_hash::FxHashSet;

use crate::objects::cycles::push_weak;
use crate::{Class, Dict, Interpreter, ObjectId, Result, SpecialMethod, Type, Value, Wrapper};

/// The C3 linearization of some bases, if they have one.
fn merge_ancestors(bases: &[Rc<Class>]) -> Option<Vec<Rc<Class>>> {
    let mut stacks: Vec<Vec<&Rc<Class>>> = bases.iter().map(|b| b.mro().rev().collect()).collect();
    stacks.push(bases.iter().rev().collect());
    let mut merged = Vec::new();
    loop {
        stacks.retain(|stack| !stack.is_empty());
        if stacks.is_empty() {
            return Some(merged);
        }
        let is_free = |head: &&Rc<Class>| !stacks.iter().any(|s| s[..s.len() - 1].contains(head));
        let next = stacks.iter().filter_map(|stack| stack.last().copied()).find(is_free)?;
        for stack in &mut stacks {
            stack.pop_if(|head| *head == next);
        }
        merged.push(next.clone());
    }
}

/// The resolution order of an old-style class: depth first and left to right, but with `object`
/// last.
fn old_style_ancestors(bases: &[Rc<Class>]) -> Vec<Rc<Class>> {
    let mut ancestors: Vec<Rc<Class>> = Vec::new();
    for class in bases.iter().flat_map(Class::mro) {
        if !ancestors.contains(class) {
            ancestors.push(class.clone());
        }
    }
    ancestors.sort_by_key(|class| class.builtin.is_some());
    ancestors
}

fn can_be_extended(builtin: Type) -> bool {
    use Type::{Bool, Module, Slice, Super, WeakRef, XRange};
    builtin.is_exception()
        || matches!(builtin, WeakRef | Module)
        || builtin.is_named() && !matches!(builtin, Bool | XRange | Slice | Super)
}

impl Interpreter {
    /// Ends a `class` statement whose body has filled `namespace`.
    pub(crate) fn finish_class(
        &mut self,
        name: Name,
        bases: Vec<Value>,
        namespace: Rc<Dict>,
        globals: &Dict,
    ) -> Result {
        let new_style = bases.iter().find(|base| base.as_class().is_none_or(|c| !c.is_old_style));
        let metaclass = namespace
            .get_name("__metaclass__")
            .or_else(|| new_style.map(|base| Value::Class(self.class_of(base))))
            .or_else(|| globals.get_name("__metaclass__").filter(|_| bases.is_empty()));
        let Some(metaclass) = metaclass else {
            return self.new_class(None, name, &bases, &namespace);
        };
        self.call(&metaclass, &[Value::str(&*name), Value::tuple(bases), Value::Dict(namespace)])
    }

    /// `type.__new__`. A class without a metaclass is old-style.
    pub(crate) fn new_class(
        &mut self,
        metaclass: Option<Rc<Class>>,
        name: Name,
        bases: &[Value],
        namespace: &Dict,
    ) -> Result {
        let is_old_style = metaclass.is_none();
        let bases = self.check_bases(bases)?;
        let mut metaclass = metaclass.unwrap_or_else(|| self.class(Type::Type));
        for inherited in bases.iter().filter_map(|base| base.metaclass.as_ref()) {
            if inherited.is_subclass(&metaclass) {
                metaclass = inherited.clone();
            } else if !metaclass.is_subclass(inherited) {
                raise!(self, TypeError, "the metaclasses of the bases of {name} conflict");
            }
        }
        let ancestors =
            if is_old_style { Some(old_style_ancestors(&bases)) } else { merge_ancestors(&bases) };
        let Some(ancestors) = ancestors else {
            raise!(
                self,
                TypeError,
                "the bases of {name} have no consistent method resolution order"
            );
        };
        let builtins = || ancestors.iter().filter_map(|class| class.builtin);
        let layout = builtins().next().unwrap_or(Type::Object);
        if builtins().any(|b| !(layout.extends(b) || layout.is_exception() && b.is_exception())) {
            raise!(self, TypeError, "multiple bases have instance lay-out conflict");
        }
        let dict = self.class_dict(namespace);
        let slots = if is_old_style { None } else { self.slots_of(name, &dict, &bases)? };
        let class = Rc::new(Class {
            id: ObjectId::next(),
            bases,
            dict,
            span: self.defining_span(&metaclass),
            builtin: None,
            layout,
            metaclass: metaclass.builtin.is_none().then_some(metaclass),
            is_old_style,
            slots,
            name: name.into(),
            ancestors,
            subclasses: RefCell::default(),
            attribute_hooks: Default::default(),
        });
        class.dict.belong_to_class();
        for base in &class.bases {
            push_weak(&mut base.subclasses.borrow_mut(), Rc::downgrade(&class));
        }
        Ok(Value::Class(class))
    }

    fn check_bases(&self, values: &[Value]) -> Result<Vec<Rc<Class>>> {
        let mut bases = Vec::new();
        for value in values {
            let Value::Class(base) = value else {
                raise!(
                    self,
                    TypeError,
                    "a base must be a class, not {}",
                    self.classes.type_name(value)
                );
            };
            if !can_be_extended(base.layout) {
                raise!(self, TypeError, "type '{}' is not an acceptable base type", base.name());
            }
            if bases.contains(base) {
                raise!(self, TypeError, "duplicate base class {}", base.name());
            }
            bases.push(base.clone());
        }
        // Here an old-style class derives from `object` already, so that must come after it.
        if bases.iter().any(|base| base.is_old_style) {
            bases.sort_by_key(|base| base.builtin == Some(Type::Object));
        }
        if bases.is_empty() {
            bases.push(self.class(Type::Object));
        }
        Ok(bases)
    }

    fn class_dict(&self, namespace: &Dict) -> Rc<Dict> {
        let dict = namespace.copy();
        if let Some(function @ Value::Function(_)) = dict.get_name("__new__") {
            let wrapper = Rc::new(Wrapper { id: ObjectId::next(), function });
            dict.set_name("__new__", Value::StaticMethod(wrapper));
        }
        if dict.get_name("__module__").is_none() {
            let module = self.stack.current().and_then(|frame| frame.globals.get_name("__name__"));
            dict.set_name("__module__", module.unwrap_or_default());
        }
        dict.set_name("__doc__", dict.get_name("__doc__").unwrap_or_default());
        dict
    }

    fn slots_of(
        &mut self,
        class: Name,
        dict: &Dict,
        bases: &[Rc<Class>],
    ) -> Result<Option<FxHashSet<String>>> {
        let declared = match dict.get_name("__slots__") {
            None => return Ok(None),
            Some(one @ Value::Str(_)) => vec![one],
            Some(many) => self.collect(&many)?,
        };
        let inherited: Option<Vec<_>> = bases.iter().map(|base| base.slots.as_ref()).collect();
        let Some(inherited) = inherited else { return Ok(None) };
        let mut slots: FxHashSet<String> = inherited.into_iter().flatten().cloned().collect();
        for slot in &declared {
            slots.insert(match self.name_of(slot)? {
                slot if slot == "__dict__" => return Ok(None),
                slot if slot.starts_with("__") && !slot.ends_with("__") => {
                    format!("_{}{slot}", class.trim_start_matches('_'))
                }
                slot => slot.to_string(),
            });
        }
        Ok(Some(slots))
    }

    /// The span of the statement that asks for a class, skipping the metaclass's own `__new__`.
    fn defining_span(&self, metaclass: &Class) -> Span {
        let skipped = |name: Name| metaclass.builtin.is_none() && name == SpecialMethod::New.name();
        self.stack.position_in(|frame| !skipped(frame.name))
    }

    /// `classes` is a class or a tuple, as for `isinstance`.
    pub fn is_instance(&mut self, value: &Value, classes: &Value) -> Result<bool> {
        self.derives(value, &self.class_of(value), classes, SpecialMethod::InstanceCheck)
    }

    pub fn is_subclass(&mut self, class: &Value, classes: &Value) -> Result<bool> {
        let Value::Class(derived) = class else {
            raise!(self, TypeError, "issubclass() arg 1 must be a class");
        };
        self.derives(class, derived, classes, SpecialMethod::SubclassCheck)
    }

    fn derives(
        &mut self,
        subject: &Value,
        class: &Class,
        classes: &Value,
        hook: SpecialMethod,
    ) -> Result<bool> {
        match classes {
            Value::Class(base) if base.metaclass.is_none() => Ok(class.is_subclass(base)),
            Value::Tuple(alternatives) => {
                for classes in alternatives.iter() {
                    if self.nested(|vm| vm.derives(subject, class, classes, hook))? {
                        return Ok(true);
                    }
                }
                Ok(false)
            }
            _ => match self.call_special(classes, hook, std::slice::from_ref(subject))? {
                Some(answer) => self.truth(&answer),
                None => raise!(self, TypeError, "arg 2 must be a class or a tuple of classes"),
            },
        }
    }
}
