//! Calls, and the matching of arguments to parameters.

use std::rc::Rc;

use kindling_syntax::Name;
use smallvec::SmallVec;

use super::attributes::is_method;
use crate::objects::exception::{ErrorDetail, Exception};
use crate::objects::frame::PythonFrame;
use crate::objects::generator::Generator;
use crate::{Class, Dict, Function, Interpreter, Method, Result, SpecialMethod, Type, Value};

pub(crate) type Keywords = [(Name, Value)];

pub(crate) fn prepend(first: &Value, rest: &[Value]) -> SmallVec<[Value; 5]> {
    let mut all = SmallVec::new();
    all.push(first.clone());
    rest.iter().for_each(|value| all.push(value.clone()));
    all
}

/// `takes exactly 2 arguments (3 given)`
pub(crate) fn arity_mismatch(least: usize, most: usize, given: usize) -> String {
    let (bound, count) = match () {
        () if least == most => ("exactly", least),
        () if given < least => ("at least", least),
        () => ("at most", most),
    };
    format!("takes {bound} {count} argument{} ({given} given)", if count == 1 { "" } else { "s" })
}

impl Interpreter {
    pub fn call(&mut self, callee: &Value, args: &[Value]) -> Result {
        self.call_with_keywords(callee, args, &[])
    }

    pub fn call_method(&mut self, receiver: &Value, name: &str, args: &[Value]) -> Result {
        let method = self.get_attr(receiver, name)?;
        self.call(&method, args)
    }

    pub fn call_with_keywords(
        &mut self,
        callee: &Value,
        args: &[Value],
        keywords: &[(Name, Value)],
    ) -> Result {
        match callee {
            Value::Function(function) => self.call_function(function, args, keywords),
            Value::Builtin(builtin) => builtin.call(self, args, keywords),
            Value::Method(method) => self.call_method_object(method, args, keywords),
            Value::Class(class) if class.metaclass.is_none() => {
                self.construct(class, args, keywords)
            }
            _ => match self.bound_special(callee, SpecialMethod::Call)? {
                Some(call) => self.nested(|vm| vm.call_with_keywords(&call, args, keywords)),
                None => {
                    raise!(
                        self,
                        TypeError,
                        "'{}' object is not callable",
                        self.classes.type_name(callee)
                    )
                }
            },
        }
    }

    fn call_method_object(
        &mut self,
        method: &Method,
        args: &[Value],
        keywords: &Keywords,
    ) -> Result {
        if let Some(receiver) = &method.receiver {
            return self.call_with_keywords(&method.function, &prepend(receiver, args), keywords);
        }
        if let Some(class) = &method.class
            && !args.first().is_some_and(|first| self.class_of(first).is_subclass(class))
        {
            let name = self.get_attr(&method.function, "__name__")?;
            let (name, class) = (self.name_of(&name)?, class.name());
            raise!(
                self,
                TypeError,
                "unbound method {name}() must be called with {class} instance as first argument"
            );
        }
        self.call_with_keywords(&method.function, args, keywords)
    }

    /// Looks up a special method on the value's class, ignoring the instance's dict, and binds it.
    pub(crate) fn bound_special(
        &mut self,
        value: &Value,
        method: SpecialMethod,
    ) -> Result<Option<Value>> {
        let class = self.class_of(value);
        class.special(method).map(|found| self.bind(found, Some(value), &class)).transpose()
    }

    /// Calls a special method. None if the value's class lacks it.
    pub(crate) fn call_special(
        &mut self,
        value: &Value,
        method: SpecialMethod,
        args: &[Value],
    ) -> Result<Option<Value>> {
        self.call_special_with(value, method, args, &[])
    }

    fn call_special_with(
        &mut self,
        value: &Value,
        method: SpecialMethod,
        args: &[Value],
        keywords: &Keywords,
    ) -> Result<Option<Value>> {
        let class = self.class_of(value);
        let Some(found) = class.special(method) else { return Ok(None) };
        if is_method(&found) {
            return self.call_with_keywords(&found, &prepend(value, args), keywords).map(Some);
        }
        let bound = self.bind(found, Some(value), &class)?;
        self.call_with_keywords(&bound, args, keywords).map(Some)
    }

    /// `type.__call__`
    pub(crate) fn construct(
        &mut self,
        class: &Rc<Class>,
        args: &[Value],
        keywords: &Keywords,
    ) -> Result {
        if let (Some(Type::Type), [value]) = (class.builtin, args) {
            return Ok(Value::Class(self.class_of(value)));
        }
        self.nested(|vm| {
            let new = match class.special(SpecialMethod::New).unwrap_or_default() {
                Value::StaticMethod(wrapper) => wrapper.function.clone(),
                new => new,
            };
            let all = prepend(&Value::Class(class.clone()), args);
            let object = vm.call_with_keywords(&new, &all, keywords)?;
            if vm.class_of(&object).is_subclass(class)
                && let Some(result) =
                    vm.call_special_with(&object, SpecialMethod::Init, args, keywords)?
                && !result.is_none()
            {
                raise!(vm, TypeError, "__init__() should return None");
            }
            Ok(object)
        })
    }

    fn call_function(
        &mut self,
        function: &Function,
        args: &[Value],
        keywords: &Keywords,
    ) -> Result {
        let slots = self.match_arguments(function, args, keywords)?;
        self.enter(function, slots)
    }

    /// Calls a function whose parameters have their values in the first of `slots`.
    pub(crate) fn enter(&mut self, function: &Function, mut slots: Vec<Option<Value>>) -> Result {
        slots.resize_with(function.code.scope.locals.len().max(slots.len()), || None);
        let frame = PythonFrame::of_function(function, slots);
        if function.code.scope.is_generator {
            return Ok(Value::Generator(Generator::new(frame)));
        }
        self.run(&frame, &function.code.body)
    }

    fn match_arguments(
        &self,
        function: &Function,
        args: &[Value],
        keywords: &Keywords,
    ) -> Result<Vec<Option<Value>>> {
        let (code, name) = (&function.code, function.name());
        let count = code.params.len();
        let mut slots = Vec::with_capacity(code.scope.locals.len());
        slots.extend(args.iter().take(count).cloned().map(Some));
        slots.resize_with(count, || None);
        if code.star.is_some() {
            slots.push(Some(Value::tuple(args.iter().skip(count).cloned())));
        }
        let extra = code.double_star.map(|_| Dict::new());
        for (keyword, value) in keywords {
            match (code.params.iter().position(|param| param.name == *keyword), &extra) {
                (Some(slot), _) if slots[slot].is_none() => slots[slot] = Some(value.clone()),
                (None, Some(extra)) if extra.get_name(keyword).is_none() => {
                    extra.set_name(keyword, value.clone());
                }
                (None, None) => {
                    raise!(
                        self,
                        TypeError,
                        "{name}() got an unexpected keyword argument '{keyword}'"
                    )
                }
                _ => raise!(
                    self,
                    TypeError,
                    "{name}() got multiple values for keyword argument '{keyword}'"
                ),
            }
        }
        if args.len() != count {
            let defaults = function.defaults.borrow();
            for (slot, default) in slots[..count].iter_mut().rev().zip(defaults.iter().rev()) {
                slot.get_or_insert_with(|| default.clone());
            }
            let most = if code.star.is_some() { usize::MAX } else { count };
            if args.len() > most || slots.iter().any(Option::is_none) {
                let given =
                    args.len().max(slots.iter().flatten().count().min(args.len() + keywords.len()));
                let mismatch = arity_mismatch(count.saturating_sub(defaults.len()), most, given);
                match slots.iter().position(Option::is_none).filter(|_| !keywords.is_empty()) {
                    Some(slot) => {
                        raise!(
                            self,
                            TypeError,
                            "{name}() lacks its argument '{}'",
                            code.params[slot].name
                        )
                    }
                    None => raise!(self, TypeError, "{name}() {mismatch}"),
                }
            }
        }
        slots.extend(extra.map(|extra| Some(Value::Dict(extra))));
        Ok(slots)
    }

    /// What `raise raised, argument` raises.
    pub(crate) fn instantiate_exception(
        &mut self,
        raised: &Value,
        argument: &Value,
    ) -> Result<Exception> {
        let raisable = |class: &Class| class.is_old_style || class.extends(Type::BaseException);
        let value = match (raised, argument) {
            (Value::Class(class), _) if !raisable(class) => raised.clone(),
            (Value::Class(class), Value::Instance(given)) if given.class().is_subclass(class) => {
                argument.clone()
            }
            (Value::Class(_), Value::None) => self.call(raised, &[])?,
            (Value::Class(_), Value::Tuple(args)) => self.call(raised, args)?,
            (Value::Class(_), _) => self.call(raised, std::slice::from_ref(argument))?,
            (_, Value::None) => raised.clone(),
            _ => raise!(self, TypeError, "instance exception may not have a separate value"),
        };
        match value {
            Value::Instance(instance) if raisable(&instance.class()) => {
                Ok(Exception::new(instance, ErrorDetail::None))
            }
            _ => {
                let found = self.classes.type_name(&value);
                raise!(self, TypeError, "exceptions must derive from BaseException, not {found}")
            }
        }
    }

    /// The arguments that `**mapping` stands for.
    pub(crate) fn keywords_of(&mut self, mapping: &Value) -> Result<Vec<(Name, Value)>> {
        let Some(items) = self.mapping_items(mapping)? else {
            let found = self.classes.type_name(mapping);
            raise!(self, TypeError, "argument after ** must be a mapping, not {found}");
        };
        items.into_iter().map(|(key, value)| Ok((self.name_of(&key)?, value))).collect()
    }
}
