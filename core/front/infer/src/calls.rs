//! Calls: of functions, methods and classes, and of variables that hold them.

use std::rc::Rc;

use kindling_flow::CallShape;
use kindling_ir::Fault;
use kindling_load::{Class, Function, Value, closest_name};
use kindling_syntax::Name;

use crate::constants::{class_mark, integer_class};
use crate::typed::{Action, Operand, Operands};
use crate::types::{ClassId, Kind, Type};
use crate::{Inference, Outcome, Stop, is_marked};

#[derive(Clone, Default)]
pub(crate) struct Arguments {
    pub positional: Vec<Operand>,
    pub keywords: Vec<(Name, Operand)>,
    /// They are those of an attribute hook, which gets a copy for each name.
    pub is_for_hook: bool,
}

impl From<&[Operand]> for Arguments {
    fn from(positional: &[Operand]) -> Arguments {
        Arguments { positional: positional.into(), ..Arguments::default() }
    }
}

impl Arguments {
    pub fn after(&self, first: Operand) -> Arguments {
        let positional = std::iter::once(first).chain(self.positional.iter().copied()).collect();
        Arguments { positional, keywords: self.keywords.clone(), is_for_hook: self.is_for_hook }
    }

    pub fn all(&self) -> Operands {
        let named = self.keywords.iter().map(|&(_, value)| value);
        self.positional.iter().copied().chain(named).collect()
    }
}

impl Inference<'_> {
    pub(crate) fn arguments(&mut self, shape: &CallShape, args: &[Operand]) -> Outcome<Arguments> {
        let (args, star) = args.split_at(args.len() - usize::from(shape.star));
        let (positional, named) = args.split_at(args.len() - shape.keywords.len());
        let mut arguments = Arguments::from(positional);
        arguments.keywords.extend(shape.keywords.iter().copied().zip(named.iter().copied()));
        if let [star] = *star {
            if !matches!(star.ty.kind, Kind::Tuple(_)) {
                let error = self.wrong_type(star, "what follows `*` in a call must be a tuple");
                return Err(error.note("the number of arguments must be known").into());
            }
            arguments.positional.extend(self.all_parts(star)?);
        }
        Ok(arguments)
    }

    pub(crate) fn call(&mut self, callee: Operand, args: &Arguments) -> Outcome {
        let callee = self.present(callee)?;
        match callee.ty.kind {
            Kind::Choice(_) => self.for_each_value(callee, &args.all(), |this, one| {
                let value = this.types.value(one.ty).cloned().ok_or(Stop::Never)?;
                this.call_value(&value, args)
            }),
            Kind::Method(name, _) => {
                let receiver = self.part(callee, 0)?;
                self.call_method(receiver, name, args)
            }
            Kind::WeakRef(parts) if args.all().is_empty() => {
                let target = self.or_none(self.types.part(parts, 0)).unwrap_or(Type::NONE);
                self.emit(Action::Part(0), &[callee], target)
            }
            Kind::Instance(_) if self.has_method(callee, "__call__") => {
                self.call_method(callee, Name::new("__call__"), args)
            }
            _ => Err(self.wrong_type(callee, "this can't be called").into()),
        }
    }

    pub(crate) fn call_value(&mut self, callee: &Value, args: &Arguments) -> Outcome {
        match callee {
            Value::Function(function) => self.call_function(function, args, None),
            Value::Builtin(builtin) => self.call_builtin(builtin, args),
            Value::Class(class) => self.construct(class, args),
            Value::StaticMethod(wrapper) => self.call_value(&wrapper.function, args),
            Value::Method(method) => match &method.receiver {
                Some(receiver) => {
                    let args = args.after(self.constant(receiver)?);
                    self.call_value(&method.function, &args)
                }
                None => self.call_value(&method.function, args),
            },
            _ => {
                let operand = self.constant(callee)?;
                if !matches!(operand.ty.kind, Kind::Choice(_)) {
                    return self.call(operand, args);
                }
                match self.run(|interpreter| interpreter.find_attr(callee, "__call__"))? {
                    Some(method @ Value::Method(_)) => self.call_value(&method, args),
                    _ => Err(self.wrong_type(operand, "this can't be called").into()),
                }
            }
        }
    }

    /// `mixer` is the class that has its own copy of a mixin's method.
    pub(crate) fn call_function(
        &mut self,
        function: &Rc<Function>,
        args: &Arguments,
        mixer: Option<ClassId>,
    ) -> Outcome {
        let info = self.function_info(function)?;
        if let Some(name) = info.intrinsic {
            return self.call_intrinsic(name.as_str(), args);
        }
        if info.is_memo() {
            let args = self.bind(function, args)?;
            return self.call_memo(function, &args);
        }
        if info.changes_containers {
            for arg in args.all() {
                match arg.ty.kind {
                    Kind::List(list) => _ = self.changing(list, false),
                    Kind::Dict(dict) => self.types.dict_mut(dict).mutated = true,
                    _ => {}
                }
            }
        }
        let (body, args) = self.enter(function, args, mixer)?;
        self.type_first(body);
        self.may_raise_anything();
        let result = self.read(self.bodies[body].result);
        self.emit(Action::Call(body), &args, result)
    }

    /// The value of each parameter, then the items of `*args`.
    pub(crate) fn bind(&mut self, function: &Function, args: &Arguments) -> Outcome<Operands> {
        let (code, given) = (&function.code, args.positional.len());
        let params = &code.params;
        if args.keywords.is_empty() && given == params.len() {
            return Ok(args.positional[..].into());
        }
        let defaults = function.defaults();
        let name = function.name();
        let complain = |this: &Self, message: String| {
            this.error(message).label(code.span, format!("`{name}` is defined here"))
        };
        if given > params.len() && code.star.is_none() {
            let is_method = params.first().is_some_and(|first| first.name == "self");
            let (most, given) =
                (params.len() - usize::from(is_method), given - usize::from(is_method));
            let limit = if defaults.is_empty() { "" } else { "at most " };
            let plural = if most == 1 { "" } else { "s" };
            let message =
                format!("`{name}` takes {limit}{most} argument{plural}, but gets {given}");
            return Err(complain(self, message).into());
        }
        let mut bound: Vec<_> = args.positional.iter().copied().map(Some).collect();
        bound.resize(given.max(params.len()), None);
        for &(keyword, value) in &args.keywords {
            let Some(index) = params.iter().position(|param| param.name == keyword) else {
                if is_marked(&function.dict, "_drops_keywords_") {
                    continue;
                }
                let mut error = complain(self, format!("`{name}` has no parameter `{keyword}`"));
                let closest =
                    closest_name(&keyword, params.iter().map(|param| param.name.as_str()));
                error.help = closest.map(|closest| format!("did you mean `{closest}`?"));
                return Err(error.into());
            };
            if bound[index].replace(value).is_some() {
                return Err(complain(self, format!("`{name}` gets `{keyword}` twice")).into());
            }
        }
        let mut fill = |(index, value): (usize, Option<Operand>)| match value {
            Some(value) => Ok(value),
            None => match (index + defaults.len()).checked_sub(params.len()) {
                Some(default) => self.constant(&defaults[default]),
                None => {
                    let missing = params[index].name;
                    Err(complain(
                        self,
                        format!("this call of `{name}` lacks the argument `{missing}`"),
                    )
                    .into())
                }
            },
        };
        bound.into_iter().enumerate().map(&mut fill).collect()
    }

    fn construct(&mut self, class: &Rc<Class>, args: &Arguments) -> Outcome {
        let mark = class_mark(class);
        match (class.builtin, integer_class(class), mark.as_deref(), &args.positional[..]) {
            (Some(kindling_load::Type::Object), ..) => {}
            (Some(_), ..) if class.extends(kindling_load::Type::EnvironmentError) => {}
            (Some(builtin), ..) if builtin.is_exception() => {
                return self.builtin_exception(builtin, &args.positional);
            }
            (Some(builtin), ..) => return self.call_builtin_class(builtin, args),
            (_, Some(integer), _, values) => {
                self.integer_classes.entry(integer).or_insert_with(|| class.clone());
                let value = values.first().copied().unwrap_or_else(|| self.int(0));
                let value = match self.is_wide_integer(value) {
                    true => self.call_method_named(value, "__int__", &[])?,
                    false => value,
                };
                if !value.ty.kind.is_number() {
                    return Err(self
                        .wrong_type(value, &format!("`{}` needs a number", class.name()))
                        .into());
                }
                return self.wrap(value, integer);
            }
            (_, _, Some("dict"), _) => {
                return self.call_builtin_class(kindling_load::Type::Dict, args);
            }
            (_, _, Some("r_dict"), _) => {
                let [equality, hash, ..] = args.all()[..] else {
                    return Err(self.wrong_argument_count("r_dict", args.all().len()).into());
                };
                let swapped = args.positional.is_empty() && args.keywords[0].0 == "key_hash";
                return self.new_dict(Some(if swapped {
                    [hash, equality]
                } else {
                    [equality, hash]
                }));
            }
            _ => {}
        }
        let id = self.class_id(class);
        if self.types.classes.lookup(id, "__new__").is_some() {
            let error =
                self.error(format!("`{}` has a `__new__`, which can't run here", class.name()));
            return Err(error.help("do its work in `__init__`, or in a function").into());
        }
        let instance = self.new_instance(id)?;
        match self.types.classes.lookup(id, "__init__") {
            Some((Value::Function(init), mixer)) => {
                self.call_function(&init, &args.after(instance), mixer)?
            }
            Some((other, _)) => self.call_value(&other, &args.after(instance))?,
            None => self.builtin_init(instance, &args.all())?,
        };
        Ok(instance)
    }

    pub(crate) fn new_instance(&mut self, class: ClassId) -> Outcome {
        self.instantiate(class)?;
        self.allocate(Action::New, &[], Type::of(Kind::Instance(class)).at(self.here.span))
    }

    /// The `__init__` of `object` or of a built-in exception.
    pub(crate) fn builtin_init(&mut self, instance: Operand, args: &[Operand]) -> Outcome {
        let Kind::Instance(class) = instance.ty.kind else {
            return Err(self.wrong_type(instance, "`__init__` needs an instance").into());
        };
        let class = self.types.classes[class].object.clone();
        if class.extends(kindling_load::Type::EnvironmentError) {
            let (number, texts) = match *args {
                [number, _, ..] if number.ty.kind.is_integer() => (number, &args[1..]),
                _ => (self.int(0), if args.len() == 1 { args } else { &[] }),
            };
            self.assign(instance, Name::new("errno"), number, false)?;
            for (index, name) in ["strerror", "filename"].into_iter().enumerate() {
                let text = texts.get(index).filter(|text| text.ty.kind.widened() == Kind::Str);
                self.assign(instance, Name::new(name), *text.unwrap_or(&Type::NONE.into()), false)?;
            }
        } else if class.extends(kindling_load::Type::BaseException) {
            self.keep_arguments(instance, args)?;
        } else if !args.is_empty() {
            let error = self.error(format!("`{}` takes no arguments", class.name()));
            return Err(error.label(class.span, "it has no `__init__`").into());
        }
        Ok(Type::NONE.into())
    }

    /// What `raise value` raises.
    pub(crate) fn exception_from(&mut self, value: Operand) -> Outcome {
        let mut value = self.present(value)?;
        if self.classes_in(value.ty).is_some() {
            value = self.call(value, &Arguments::default())?;
        }
        match value.ty.kind {
            Kind::Instance(class)
                if self.types.classes[class].object.extends(kindling_load::Type::BaseException) =>
            {
                Ok(value)
            }
            _ => {
                let error = self.wrong_type(value, "only an exception can be raised");
                Err(error.help("use a class that derives from `Exception`").into())
            }
        }
    }

    /// Calls what the receiver's class defines under a name.
    pub(crate) fn call_by_class(
        &mut self,
        receiver: Operand,
        name: Name,
        args: &Arguments,
    ) -> Outcome {
        let inputs = args.after(receiver).all();
        self.for_each_definition(receiver, name, &inputs, |this, receiver, found| match found {
            Some((Value::Function(function), mixer)) => {
                this.call_function(&function, &args.after(receiver), mixer)
            }
            Some((Value::ClassMethod(wrapper), _)) => {
                let args = args.after(this.class_of(receiver)?);
                this.call_value(&wrapper.function, &args)
            }
            Some((other, _)) => this.call_value(&other, args),
            None => this.fail(Fault::Unreachable),
        })
    }

    fn call_method(&mut self, receiver: Operand, name: Name, args: &Arguments) -> Outcome {
        if let Kind::Instance(_) = receiver.ty.kind {
            let shared = self.call_in_family(receiver, name, args);
            return shared.unwrap_or_else(|| self.call_by_class(receiver, name, args));
        }
        if receiver.ty.kind.is_text() {
            let module = self.text_method_module(name)?.ok_or(Stop::Never)?;
            let function = self.library(module, name.as_str())?;
            let mut args = args.after(receiver);
            if receiver.ty.kind.is_unicode() && name != "encode" {
                args.positional.iter_mut().for_each(|arg| *arg = self.as_unicode(*arg));
            }
            return self.call_value(&function, &args);
        }
        let args = self.positional(args, &name)?;
        match receiver.ty.kind {
            Kind::List(_) => self.list_method(receiver, name.as_str(), args),
            Kind::Dict(_) => self.dict_method(receiver, name.as_str(), args),
            _ => {
                self.call_library("kindling.iterating", "next_item", &[&[receiver], args].concat())
            }
        }
    }

    /// The arguments of something that takes no keywords.
    pub(crate) fn positional<'a>(
        &self,
        args: &'a Arguments,
        callee: &str,
    ) -> Outcome<&'a [Operand]> {
        match args.keywords.first() {
            Some((keyword, _)) => {
                Err(self.error(format!("`{callee}` does not take `{keyword}=` at run time")).into())
            }
            None => Ok(&args.positional),
        }
    }

    pub(crate) fn call_method_named(
        &mut self,
        receiver: Operand,
        name: &str,
        args: &[Operand],
    ) -> Outcome {
        let method = self.get_attr(receiver, Name::new(name))?;
        self.call(method, &args.into())
    }

    /// Calls a method such as `__len__`, or complains that the receiver is of the wrong type.
    pub(crate) fn special_method(
        &mut self,
        receiver: Operand,
        name: &str,
        args: &[Operand],
        complaint: &str,
    ) -> Outcome {
        if receiver.ty.kind == Kind::None || self.has_method(receiver, name) {
            return self.rewrite(|this| this.call_method_named(receiver, name, args));
        }
        let mut error = self.wrong_type(receiver, complaint);
        if let Kind::Instance(class) = receiver.ty.kind {
            error = error.help(format!(
                "give `{}` a method `{name}`",
                self.types.classes[class].object.name()
            ));
        }
        Err(error.into())
    }
}
