//! Attribute access and descriptors.

use std::cell::LazyCell;
use std::rc::Rc;

use kindling_syntax::Name;

use super::introspection::{class_field, field, set_field};
use crate::{Class, Dict, Interpreter, Method, Result, SpecialMethod, Super, Type, Value};

/// The dict that holds a value's own attributes.
pub(crate) fn namespace(value: &Value) -> Option<Rc<Dict>> {
    match value {
        Value::Instance(instance) => Some(instance.dict()),
        Value::Class(class) => Some(class.dict.clone()),
        Value::Module(module) => Some(module.dict.clone()),
        Value::Function(function) => Some(function.dict.clone()),
        _ => None,
    }
}

/// An attribute in the value's [`namespace`].
#[inline]
fn own_attribute(value: &Value, name: Name) -> Option<Value> {
    match value {
        Value::Instance(instance) => instance.own(name),
        Value::Class(class) => class.dict.get_name(name),
        Value::Module(module) => module.dict.get_name(name),
        Value::Function(function) => LazyCell::get(&function.dict)?.get_name(name),
        _ => None,
    }
}

/// Whether a class attribute takes the instance as its first argument.
pub(crate) fn is_method(value: &Value) -> bool {
    match value {
        Value::Function(_) => true,
        Value::Builtin(builtin) => builtin.owner.is_some(),
        _ => false,
    }
}

/// Whether a class attribute takes precedence over an instance's own.
fn is_data_descriptor(value: &Value) -> bool {
    match value {
        Value::Property(_) => true,
        Value::Instance(instance) => {
            let class = instance.class();
            class
                .special(SpecialMethod::Set)
                .or_else(|| class.special(SpecialMethod::Delete))
                .is_some()
        }
        _ => false,
    }
}

impl Interpreter {
    /// The name that a string spells, as in `getattr`.
    pub(crate) fn name_of(&mut self, value: &Value) -> Result<Name> {
        match value.plain() {
            Value::Str(bytes) => Ok(Name::from_bytes(bytes)),
            Value::Unicode(_) => Ok(Name::from_bytes(&self.str(value.plain())?)),
            _ => raise!(
                self,
                TypeError,
                "a name must be a string, not {}",
                self.classes.type_name(value)
            ),
        }
    }

    pub fn get_attr(&mut self, value: &Value, name: impl Into<Name>) -> Result {
        self.required_attribute(value, name.into())
    }

    fn required_attribute(&mut self, value: &Value, name: Name) -> Result {
        match value {
            Value::Instance(instance)
                if instance.class.borrow().ignores(name)
                    && let Some(dict) = &*instance.dict.borrow()
                    && let Some(found) = dict.read_name(name) =>
            {
                found.clone_as(Ok)
            }
            Value::Module(module)
                if self.classes.get(Type::Module).ignores(name)
                    && let Some(found) = module.dict.read_name(name) =>
            {
                found.clone_as(Ok)
            }
            _ => self.attribute_or_error(value, name),
        }
    }

    #[inline(never)]
    fn attribute_or_error(&mut self, value: &Value, name: Name) -> Result {
        self.attribute(value, name)?.ok_or_else(|| self.classes.no_attribute(value, &name))
    }

    /// As [`Interpreter::get_attr`], but a missing attribute gives None.
    pub fn find_attr(&mut self, value: &Value, name: impl Into<Name>) -> Result<Option<Value>> {
        match self.attribute(value, name.into()) {
            Err(exception) if exception.is(Type::AttributeError) => Ok(None),
            found => found,
        }
    }

    /// The function of a method, if `value.name` would do no more than bind it to `value`.
    pub(crate) fn plain_method(&self, value: &Value, name: Name) -> Option<Value> {
        let method = |class: &Class| class.read(name).filter(|it| is_method(it))?.clone_as(Some);
        match value {
            Value::Class(_) | Value::Module(_) | Value::Super(_) | Value::Function(_) => None,
            Value::Instance(instance) => {
                let class = instance.class.borrow();
                if class.has_attribute_hook() || instance.own(name).is_some() {
                    return None;
                }
                method(&class)
            }
            _ => method(self.classes.get(value.builtin_type())),
        }
    }

    /// The bound `method`, such as `__getattr__`, if the program has overridden it for this value.
    #[inline(always)]
    fn hook(&mut self, value: &Value, method: SpecialMethod) -> Result<Option<Value>> {
        let may_have_it = match value {
            Value::Instance(instance) if method != SpecialMethod::GetAttr => {
                instance.class.borrow().has_attribute_hook()
            }
            _ => value.is_overloadable(),
        };
        if may_have_it { self.written_special(value, method) } else { Ok(None) }
    }

    fn written_special(&mut self, value: &Value, method: SpecialMethod) -> Result<Option<Value>> {
        let class = self.class_of(value);
        class.written(method).map(|found| self.bind(found, Some(value), &class)).transpose()
    }

    #[inline]
    fn attribute(&mut self, value: &Value, name: Name) -> Result<Option<Value>> {
        let found = match self.hook(value, SpecialMethod::GetAttribute)? {
            Some(hook) => self.call(&hook, &[Value::Str(name.shared_bytes())]).map(Some),
            None => self.default_attribute(value, name),
        };
        let missing = found.as_ref().map_or_else(|e| e.is(Type::AttributeError), Option::is_none);
        if missing && let Some(hook) = self.hook(value, SpecialMethod::GetAttr)? {
            return self.call(&hook, &[Value::Str(name.shared_bytes())]).map(Some);
        }
        found
    }

    /// `object.__getattribute__`
    pub(crate) fn default_attribute(&mut self, value: &Value, name: Name) -> Result<Option<Value>> {
        if let Value::Super(proxy) = value
            && let Some(found) = self.super_attribute(proxy, name)?
        {
            return Ok(Some(found));
        }
        let class = self.class_of(value);
        let inherited = class.lookup(name);
        if !inherited.as_ref().is_some_and(is_data_descriptor) {
            let own = match value {
                Value::Class(own) => match class_field(own, &name) {
                    Some(found) => Some(found),
                    None => {
                        own.lookup(name).map(|found| self.bind(found, None, own)).transpose()?
                    }
                },
                _ => own_attribute(value, name),
            };
            if own.is_some() {
                return Ok(own);
            }
        }
        match inherited {
            Some(found) => self.bind(found, Some(value), &class).map(Some),
            None => field(self, value, &name),
        }
    }

    fn super_attribute(&mut self, proxy: &Super, name: Name) -> Result<Option<Value>> {
        let (class, receiver) = match &proxy.receiver {
            Value::Class(class) if class.is_subclass(&proxy.class) => (class.clone(), None),
            receiver => (self.class_of(receiver), Some(receiver)),
        };
        let mut later = class.mro().skip_while(|ancestor| **ancestor != proxy.class).skip(1);
        let found = later.find_map(|ancestor| ancestor.dict.get_name(name));
        found.map(|found| self.bind(found, receiver, &class)).transpose()
    }

    /// Applies the descriptor protocol to an attribute found in `class`. `receiver` is None for an
    /// access through the class.
    pub fn bind(&mut self, found: Value, receiver: Option<&Value>, class: &Rc<Class>) -> Result {
        let method = |function: &Value, receiver: Option<Value>| {
            let (function, class) = (function.clone(), Some(class.clone()));
            Value::Method(Rc::new(Method { function, receiver, class }))
        };
        Ok(match (&found, receiver) {
            (Value::Function(_), None) => method(&found, None),
            (_, Some(_)) if is_method(&found) => method(&found, receiver.cloned()),
            (Value::Method(unbound), Some(_))
                if unbound.receiver.is_none()
                    && unbound.class.as_ref().is_none_or(|owner| class.is_subclass(owner)) =>
            {
                method(&unbound.function, receiver.cloned())
            }
            (Value::StaticMethod(wrapper), _) => wrapper.function.clone(),
            (Value::ClassMethod(wrapper), _) => {
                method(&wrapper.function, Some(Value::Class(class.clone())))
            }
            (Value::Property(property), Some(receiver)) => {
                if property.getter.is_none() {
                    raise!(self, AttributeError, "unreadable attribute");
                }
                self.call(&property.getter, std::slice::from_ref(receiver))?
            }
            (Value::Instance(_), _) => {
                let args = [receiver.cloned().unwrap_or_default(), Value::Class(class.clone())];
                self.nested(|vm| vm.call_special(&found, SpecialMethod::Get, &args))?
                    .unwrap_or(found)
            }
            _ => found,
        })
    }

    pub fn set_attr(&mut self, value: &Value, name: impl Into<Name>, new: Value) -> Result<()> {
        self.change_attr(value, name.into(), Some(&new))
    }

    /// Sets an attribute, or with None deletes it.
    pub(crate) fn change_attr(
        &mut self,
        value: &Value,
        name: Name,
        new: Option<&Value>,
    ) -> Result<()> {
        let method = if new.is_some() { SpecialMethod::SetAttr } else { SpecialMethod::DelAttr };
        let Some(hook) = self.hook(value, method)? else {
            return self.default_change_attr(value, name, new);
        };
        let new = new.map_or(&[][..], std::slice::from_ref);
        self.call_on(&hook, &Value::Str(name.shared_bytes()), new, &[]).map(drop)
    }

    /// `object.__setattr__` and `object.__delattr__`
    pub(crate) fn default_change_attr(
        &mut self,
        value: &Value,
        name: Name,
        new: Option<&Value>,
    ) -> Result<()> {
        let class = self.class_of(value);
        if !class.ignores(name)
            && let Some(descriptor) = class.lookup(name).filter(is_data_descriptor)
        {
            let method = if new.is_some() { "__set__" } else { "__delete__" };
            let args = super::call::prepend(value, new.map_or(&[], std::slice::from_ref));
            return self.call_method(&descriptor, method, &args).map(drop);
        }
        if let Value::Class(own) = value
            && own.builtin.is_some()
        {
            raise!(self, TypeError, "can't set attributes of built-in type '{}'", own.name());
        }
        if set_field(self, value, &name, new.unwrap_or(&Value::None))? {
            return Ok(());
        }
        let allowed = !matches!(value, Value::Instance(_))
            || class.slots.as_ref().is_none_or(|slots| slots.contains(&*name));
        match (allowed.then(|| namespace(value)).flatten(), new) {
            (Some(dict), Some(new)) => dict.store_named(name, new),
            (Some(dict), None) if dict.remove_name(name).is_some() => {}
            _ => return Err(self.classes.no_attribute(value, &name)),
        }
        Ok(())
    }

    /// `dir(value)`
    pub fn attribute_names(&self, value: &Value) -> Vec<Name> {
        let mut dicts: Vec<Rc<Dict>> = namespace(value).into_iter().collect();
        if !matches!(value, Value::Module(_)) {
            let class = value.as_class().cloned().unwrap_or_else(|| self.class_of(value));
            dicts.extend(class.mro().map(|class| class.dict.clone()));
        }
        let items = dicts.iter().flat_map(|dict| dict.named_items());
        let mut names: Vec<Name> = items.map(|(name, _)| name).collect();
        names.sort();
        names.dedup();
        names
    }
}
