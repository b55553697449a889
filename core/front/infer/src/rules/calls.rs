//! Calls: of functions, methods and classes, and of variables that hold them.

use std::rc::Rc;

use kindling_flow::CallShape;
use kindling_ir::Fault;
use kindling_load::rpython::{IntrinsicClass, Mark};
use kindling_load::{
    BuiltinMethod, Class, Function, SpecialMethod, Type as BuiltinClass, Value, closest_name,
};
use kindling_syntax::Name;

use crate::classes::declarations::integer_class;
use crate::classes::definitions::Definition;
use crate::errors::explainer::Complaint;
use crate::errors::{RuleResult, Stuck};
use crate::program::arguments::CallArguments;
use crate::program::attributes::SpecialAttribute;
use crate::program::copies::Specialization;
use crate::program::dispatches::DispatchUse;
use crate::program::library::Library;
use crate::rules::Typer;
use crate::typed::{Action, Operand, Operands};
use crate::types::{ClassId, Type, TypeKind};

/// Whether a call of the class only allocates an instance and calls `__init__`.
pub(super) fn is_made_by_init(class: &Class) -> bool {
    match class.builtin {
        Some(builtin) => {
            builtin == BuiltinClass::Object || class.extends(BuiltinClass::EnvironmentError)
        }
        None => {
            integer_class(class).is_none()
                && !matches!(
                    IntrinsicClass::of(class),
                    Some(IntrinsicClass::Dict | IntrinsicClass::RDict)
                )
        }
    }
}

impl Typer<'_> {
    pub(super) fn arguments(
        &mut self,
        shape: &CallShape,
        args: &[Operand],
    ) -> RuleResult<CallArguments> {
        let (args, star) = args.split_at(args.len() - usize::from(shape.star));
        let (positional, named) = args.split_at(args.len() - shape.keywords.len());
        let mut arguments = CallArguments::from(positional);
        arguments.keywords.extend(shape.keywords.iter().copied().zip(named.iter().copied()));
        if let [star] = *star {
            if !matches!(star.ty.kind, TypeKind::Tuple(_)) {
                let error =
                    self.explain().wrong_type(star, "what follows `*` in a call must be a tuple");
                return Err(error.note("the number of arguments must be known").into());
            }
            arguments.positional.extend(self.steps().all_parts(star)?);
        }
        Ok(arguments)
    }

    pub(super) fn call(&mut self, callee: Operand, args: &CallArguments) -> RuleResult {
        let callee = self.present(callee)?;
        match callee.ty.kind {
            TypeKind::Choice(_) => self.use_each_value(callee, DispatchUse::Call, args),
            TypeKind::Method(name, _) => {
                let receiver = self.steps().part(callee, 0)?;
                self.call_method(receiver, name, args)
            }
            TypeKind::WeakRef(parts) if args.all().is_empty() => {
                let target = self.types.or_none(self.types.part(parts, 0)).unwrap_or(Type::NONE);
                self.steps().emit(Action::Part(0), &[callee], target)
            }
            TypeKind::Instance(_) if self.has_method(callee, SpecialMethod::Call) => {
                self.call_method(callee, SpecialMethod::Call.into(), args)
            }
            _ => Err(self
                .explain()
                .complain(callee, Complaint::Cannot("this can't be called"))
                .into()),
        }
    }

    pub(super) fn call_value(&mut self, callee: &Value, args: &CallArguments) -> RuleResult {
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
                if !matches!(operand.ty.kind, TypeKind::Choice(_)) {
                    return self.call(operand, args);
                }
                match self
                    .run(|interpreter| interpreter.find_attr(callee, SpecialMethod::Call.name()))?
                {
                    Some(method @ Value::Method(_)) => self.call_value(&method, args),
                    _ => Err(self
                        .explain()
                        .complain(operand, Complaint::Cannot("this can't be called"))
                        .into()),
                }
            }
        }
    }

    /// `mixer` is the class that has its own copy of a mixin's method.
    pub(super) fn call_function(
        &mut self,
        function: &Rc<Function>,
        args: &CallArguments,
        mixer: Option<ClassId>,
    ) -> RuleResult {
        let info = self.function_info(function)?;
        if let Some(intrinsic) = info.intrinsic {
            return self.call_intrinsic(intrinsic, args);
        }
        if info.policy == Specialization::Memo {
            let args = self.bind(function, args)?;
            return self.call_memo(function, &args);
        }
        if info.changes_containers {
            for arg in args.all() {
                match arg.ty.kind {
                    TypeKind::List(list) => _ = self.changing(list, false),
                    TypeKind::Dict(dict) => self.types.note_dict_change(dict),
                    _ => {}
                }
            }
        }
        let first_new = self.bodies.all.next_key();
        let (body, args) = self.enter(function, args, mixer)?;
        self.type_first(first_new);
        self.may_raise_anything();
        let result = self.read(self.bodies[body].result);
        self.steps().emit(Action::Call(body), &args, result)
    }

    /// The value of each parameter, then the items of `*args`.
    pub(super) fn bind(
        &mut self,
        function: &Function,
        args: &CallArguments,
    ) -> RuleResult<Operands> {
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
                if Mark::DropsKeywords.is_set(&function.dict) {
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

    fn construct(&mut self, class: &Rc<Class>, args: &CallArguments) -> RuleResult {
        if is_made_by_init(class) {
            let (instance, init) = self.begin_construction(class)?;
            match init {
                Some((Value::Function(init), mixer)) => {
                    self.call_function(&init, &args.after(instance), mixer)?
                }
                Some((other, _)) => self.call_value(&other, &args.after(instance))?,
                None => self.builtin_init(instance, &args.all())?,
            };
            return Ok(instance);
        }
        match (class.builtin, integer_class(class), IntrinsicClass::of(class)) {
            (Some(builtin), ..) if builtin.is_exception() => {
                self.builtin_exception(builtin, &args.positional)
            }
            (Some(builtin), ..) => self.call_builtin_class(builtin, args),
            (_, Some(integer), _) => self.call_integer_class(class, integer, &args.positional),
            (.., Some(IntrinsicClass::RDict)) => self.new_custom_dict(args),
            _ => self.call_builtin_class(BuiltinClass::Dict, args),
        }
    }
    /// Allocates an instance for a call of its class, and finds the `__init__` to call on it.
    pub(super) fn begin_construction(
        &mut self,
        class: &Rc<Class>,
    ) -> RuleResult<(Operand, Definition)> {
        let id = self.types.class_id(class);
        if self.types.classes.lookup(id, SpecialMethod::New.name()).is_some() {
            let error =
                self.error(format!("`{}` has a `__new__`, which can't run here", class.name()));
            return Err(error.help("do its work in `__init__`, or in a function").into());
        }
        Ok((self.new_instance(id)?, self.types.classes.lookup(id, SpecialMethod::Init.name())))
    }

    pub(super) fn new_instance(&mut self, class: ClassId) -> RuleResult {
        self.instantiate(class)?;
        self.allocate(Action::New, &[], Type::of(TypeKind::Instance(class)).at(self.here.span))
    }

    /// The `__init__` of `object` or of a built-in exception.
    pub(super) fn builtin_init(&mut self, instance: Operand, args: &[Operand]) -> RuleResult {
        let TypeKind::Instance(class) = instance.ty.kind else {
            return Err(self.explain().wrong_type(instance, "`__init__` needs an instance").into());
        };
        let class = self.types.classes[class].object.clone();
        if class.extends(BuiltinClass::EnvironmentError) {
            let (number, texts) = match *args {
                [number, _, ..] if number.ty.kind.is_integer() => (number, &args[1..]),
                _ => (self.types.int(0), if args.len() == 1 { args } else { &[] }),
            };
            self.assign(instance, SpecialAttribute::Errno.into(), number, false)?;
            for (index, name) in
                [SpecialAttribute::StrError, SpecialAttribute::FileName].into_iter().enumerate()
            {
                let text = texts.get(index).filter(|text| text.ty.kind.widened() == TypeKind::Str);
                self.assign(instance, name.into(), *text.unwrap_or(&Type::NONE.into()), false)?;
            }
        } else if class.extends(BuiltinClass::BaseException) {
            self.keep_arguments(instance, args)?;
        } else if !args.is_empty() {
            let error = self.error(format!("`{}` takes no arguments", class.name()));
            return Err(error.label(class.span, "it has no `__init__`").into());
        }
        Ok(Type::NONE.into())
    }
    /// Calls what the receiver's class defines under a name.
    pub(super) fn call_by_class(
        &mut self,
        receiver: Operand,
        name: Name,
        args: &CallArguments,
    ) -> RuleResult {
        let inputs = args.after(receiver).all();
        self.for_each_definition(receiver, name, &inputs, |this, receiver, found| {
            this.call_definition(receiver, found, args)
        })
    }

    pub(super) fn call_definition(
        &mut self,
        receiver: Operand,
        definition: Definition,
        args: &CallArguments,
    ) -> RuleResult {
        match definition {
            Some((Value::Function(function), mixer)) => {
                self.call_function(&function, &args.after(receiver), mixer)
            }
            Some((Value::ClassMethod(wrapper), _)) => {
                let args = args.after(self.steps().class_of(receiver)?);
                self.call_value(&wrapper.function, &args)
            }
            Some((other, _)) => self.call_value(&other, args),
            None => self.fail(Fault::Unreachable),
        }
    }

    fn call_method(&mut self, receiver: Operand, name: Name, args: &CallArguments) -> RuleResult {
        if let TypeKind::Instance(_) = receiver.ty.kind {
            let shared = self.use_shared(receiver, &DispatchUse::CallMethod(name), args);
            return shared.unwrap_or_else(|| self.call_by_class(receiver, name, args));
        }
        if receiver.ty.kind.is_text() {
            let function = self.library.text_method(name, self.interpreter);
            let function = self.diagnosed(function)?.ok_or(Stuck::Never)?;
            let mut args = args.after(receiver);
            if receiver.ty.kind.is_unicode()
                && BuiltinMethod::from_name(&name) != Some(BuiltinMethod::Encode)
            {
                args.positional.iter_mut().for_each(|arg| *arg = self.types.as_unicode(*arg));
            }
            return self.call_value(&function, &args);
        }
        let args = self.positional(args, &name)?;
        match receiver.ty.kind {
            TypeKind::List(_) => self.list_method(receiver, name, args),
            TypeKind::Dict(_) => self.dict_method(receiver, name, args),
            _ => self.call_library(Library::NextItem, &[&[receiver], args].concat()),
        }
    }

    /// The arguments of something that takes no keywords.
    pub(super) fn positional<'a>(
        &self,
        args: &'a CallArguments,
        callee: &str,
    ) -> RuleResult<&'a [Operand]> {
        match args.keywords.first() {
            Some((keyword, _)) => {
                Err(self.error(format!("`{callee}` does not take `{keyword}=` at run time")).into())
            }
            None => Ok(&args.positional),
        }
    }

    pub(super) fn call_method_named(
        &mut self,
        receiver: Operand,
        name: impl Into<Name>,
        args: &[Operand],
    ) -> RuleResult {
        let method = self.get_attr(receiver, name.into())?;
        self.call(method, &args.into())
    }

    /// Calls a method such as `__len__`, or complains that the receiver is of the wrong type.
    pub(super) fn special_method(
        &mut self,
        receiver: Operand,
        name: SpecialMethod,
        args: &[Operand],
        complaint: Complaint,
    ) -> RuleResult {
        if receiver.ty.kind == TypeKind::None || self.has_method(receiver, name) {
            return self.rewrite(|this| this.call_method_named(receiver, name, args));
        }
        let mut error = self.explain().complain(receiver, complaint);
        if let TypeKind::Instance(class) = receiver.ty.kind {
            error = error.help(format!(
                "give `{}` a method `{name}`",
                self.types.classes[class].object.name()
            ));
        }
        Err(error.into())
    }
}
