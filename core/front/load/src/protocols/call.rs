//! Calls, and the matching of arguments to parameters.

use std::rc::Rc;

use kindling_syntax::{Name, name};
use smallvec::SmallVec;

use super::attributes::is_method;
use crate::objects::exception::{ErrorDetail, Exception};
use crate::objects::frame::PythonFrame;
use crate::objects::generator::Generator;
use crate::{
    Class, Dict, Function, Instance, Interpreter, Method, Result, SpecialMethod, Type, Value,
};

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
    #[inline]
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
            Value::Function(function)
                if keywords.is_empty()
                    && let Some(shortcut) = function.shortcut.get()
                    && args.iter().all(|arg| matches!(arg, Value::Int(_) | Value::Float(_)))
                    && let Some(Value::Float(result)) = shortcut.try_call(self, args)
                    && result.is_finite() =>
            {
                Ok(Value::Float(result))
            }
            Value::Function(function) => self.call_function(function, None, args, keywords),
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

    /// A call with `first` before the other arguments.
    pub(crate) fn call_on(
        &mut self,
        callee: &Value,
        first: &Value,
        args: &[Value],
        keywords: &Keywords,
    ) -> Result {
        match (callee, args) {
            (Value::Function(function), _) => {
                self.call_function(function, Some(first), args, keywords)
            }
            (_, []) => self.call_with_keywords(callee, std::slice::from_ref(first), keywords),
            (_, [a]) => self.call_with_keywords(callee, &[first.clone(), a.clone()], keywords),
            (_, [a, b]) => {
                self.call_with_keywords(callee, &[first.clone(), a.clone(), b.clone()], keywords)
            }
            _ => self.call_with_keywords(callee, &prepend(first, args), keywords),
        }
    }

    fn call_method_object(
        &mut self,
        method: &Method,
        args: &[Value],
        keywords: &Keywords,
    ) -> Result {
        if let Some(receiver) = &method.receiver {
            return self.call_on(&method.function, receiver, args, keywords);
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
        match &class.special(method) {
            None => Ok(None),
            Some(found) if is_method(found) => self.call_on(found, value, args, keywords).map(Some),
            Some(found) => {
                let bound = self.bind(found.clone(), Some(value), &class)?;
                self.call_with_keywords(&bound, args, keywords).map(Some)
            }
        }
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
            let object = if class.builtin_owner(SpecialMethod::New) == Some(Type::Object) {
                vm.new_object(class, !args.is_empty() || !keywords.is_empty())?
            } else {
                let new = class.special(SpecialMethod::New);
                let new = match &new {
                    Some(Value::StaticMethod(wrapper)) => &wrapper.function,
                    new => new.as_ref().unwrap_or(&Value::None),
                };
                vm.call_on(new, &Value::Class(class.clone()), args, keywords)?
            };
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

    /// `object.__new__`
    pub(crate) fn new_object(&self, class: &Rc<Class>, has_arguments: bool) -> Result {
        let name = class.name();
        if class.layout != Type::Object && !class.layout.is_exception() {
            raise!(self, TypeError, "cannot create '{name}' instances this way");
        }
        let inherits = |method| class.builtin_owner(method) == Some(Type::Object);
        if has_arguments && inherits(SpecialMethod::Init) && inherits(SpecialMethod::New) {
            raise!(self, TypeError, "{name}() takes no arguments");
        }
        if let Some(Value::FrozenSet(missing)) =
            class.dict.read_name(name!("__abstractmethods__")).as_deref()
            && let Some((method, _)) = missing.named_items().first()
        {
            raise!(self, TypeError, "can't instantiate {name}, whose method {method} is abstract");
        }
        Ok(Value::Instance(Instance::new(class.clone(), None)))
    }

    fn call_function(
        &mut self,
        function: &Function,
        first: Option<&Value>,
        args: &[Value],
        keywords: &Keywords,
    ) -> Result {
        let (frame, count) = (function.take_frame(), function.code.params.len());
        let before = usize::from(first.is_some());
        let at =
            |index: usize| first.filter(|_| index == 0).unwrap_or_else(|| &args[index - before]);
        let (mut slots, given) = (frame.slots.borrow_mut(), before + args.len());
        (0..count.min(given)).for_each(|index| at(index).copy_to(&mut slots[index]));
        if function.code.star.is_some() {
            slots[count] = Some(Value::tuple((count..given).map(|index| at(index).clone())));
        }
        drop(slots);
        self.enter(function, frame, given, keywords)
    }

    /// Calls a function whose frame has the positional arguments, of which there are `given`.
    #[inline]
    pub(crate) fn enter(
        &mut self,
        function: &Function,
        frame: Rc<PythonFrame>,
        given: usize,
        keywords: &Keywords,
    ) -> Result {
        let code = &*function.code;
        if given != code.params.len() || !keywords.is_empty() || code.double_star.is_some() {
            self.match_arguments(function, &mut frame.slots.borrow_mut(), given, keywords)?;
        }
        frame.share_parameters(&code.scope);
        if code.scope.is_generator {
            return Ok(Value::Generator(Generator::new(frame)));
        }
        let result = self.run(&frame, &code.body);
        function.recycle(frame);
        result
    }

    /// Fills the parameters that the `given` positional arguments have left unbound.
    fn match_arguments(
        &self,
        function: &Function,
        slots: &mut [Option<Value>],
        given: usize,
        keywords: &Keywords,
    ) -> Result<()> {
        let (code, name) = (&function.code, function.name());
        let count = code.params.len();
        let extra = code.double_star.map(|_| Dict::new());
        for &(keyword, ref value) in keywords {
            match (code.params.iter().position(|param| param.name == keyword), &extra) {
                (Some(slot), _) if slots[slot].is_none() => value.copy_to(&mut slots[slot]),
                (None, Some(extra)) if extra.get_name(keyword).is_none() => {
                    extra.store_named(keyword, value);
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
        let positional = &mut slots[..count + usize::from(code.star.is_some())];
        let defaults = function.defaults.borrow();
        for (slot, default) in positional[..count].iter_mut().rev().zip(defaults.iter().rev()) {
            if slot.is_none() {
                default.copy_to(slot);
            }
        }
        let most = if code.star.is_some() { usize::MAX } else { count };
        let missing = positional.iter().position(Option::is_none);
        if given > most || missing.is_some() {
            if let Some(slot) = missing.filter(|_| !keywords.is_empty()) {
                raise!(self, TypeError, "{name}() lacks its argument '{}'", code.params[slot].name);
            }
            let given = given.max(positional.iter().flatten().count().min(given + keywords.len()));
            let mismatch = arity_mismatch(count.saturating_sub(defaults.len()), most, given);
            raise!(self, TypeError, "{name}() {mismatch}");
        }
        if let Some(extra) = extra {
            slots[count + usize::from(code.star.is_some())] = Some(Value::Dict(extra));
        }
        Ok(())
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
