//! The functions and methods that are written in Rust.
//!
//! Each is declared with a signature such as `"split(self, sep?, maxsplit?)"`, and receives its
//! arguments as one slice, in the signature's order:
//!
//! - `name?` is optional. One that is left out before one that is given arrives as `None`.
//! - `*` takes any further arguments. With `**`, the keyword arguments are passed on by themselves.
//! - `self` is checked to be of the method's class, and is the [plain](Value::plain) value.
//!   `this` is checked too, but may be an instance of a subclass.

mod digests;
mod functions;
mod host;
mod mappings;
mod numbers;
mod objects;
mod packing;
mod patterns;
mod process;
mod sequences;
mod slots;
mod strings;
mod sys;

use std::rc::Rc;

pub(crate) use objects::initialize_exception;
use smallvec::SmallVec;

use crate::protocols::call::{Keywords, arity_mismatch};
use crate::{
    BuiltinFunction, Dict, ImportOptions, Instance, Interpreter, Module, ObjectId, Result,
    SpecialMethod, Type, Value, Wrapper,
};

type NativeCode = dyn Fn(&mut Interpreter, &[Value], &Keywords) -> Result;

/// A function written in Rust. Built-in classes (`int`, `list`, `xrange`, `enumerate`, `reversed`,
/// `type`, `super`, `weakref.ref`) are `Value::Class` instead.
pub struct Builtin {
    pub id: ObjectId,
    /// `len`, `join`, `sqrt`.
    pub name: &'static str,
    /// Which function of `__builtin__` it is.
    pub function: Option<BuiltinFunction>,
    /// The class that it is a method of.
    pub owner: Option<Type>,
    /// `__builtin__`, `sys` or `_host`.
    pub module: &'static str,
    params: &'static str,
    /// Parsed from `params` at the first call, since most builtins are never called.
    shape: std::cell::OnceCell<BuiltinSignature>,
    run: Box<NativeCode>,
}

struct BuiltinSignature {
    names: Vec<&'static str>,
    least: usize,
    most: usize,
    takes_keywords: bool,
    receiver: Receiver,
}

/// What becomes of a builtin's first argument.
#[derive(Clone, Copy, PartialEq)]
enum Receiver {
    Unchecked,
    /// `self`
    Plain,
    /// `this`
    Whole,
}

impl BuiltinSignature {
    fn of(params: &'static str) -> BuiltinSignature {
        let all = || params.split(", ").filter(|param| !param.is_empty());
        let named = || all().filter(|param| !param.starts_with('*'));
        BuiltinSignature {
            names: named().map(|param| param.trim_end_matches('?')).collect(),
            least: named().filter(|param| !param.ends_with('?')).count(),
            most: if all().any(|param| param == "*") { usize::MAX } else { named().count() },
            takes_keywords: params.ends_with("**"),
            receiver: match named().next() {
                Some("self") => Receiver::Plain,
                Some("this") => Receiver::Whole,
                _ => Receiver::Unchecked,
            },
        }
    }
}

impl Builtin {
    /// Which special method of its class it is.
    pub fn special_method(&self) -> Option<SpecialMethod> {
        self.owner.and_then(|_| SpecialMethod::from_name(self.name))
    }

    /// `len`, `str.join`, `_host.sqrt`.
    pub fn qualified_name(&self) -> String {
        match (self.owner, self.module) {
            (Some(owner), _) => format!("{}.{}", owner.name(), self.name),
            (None, "__builtin__") => self.name.to_owned(),
            (None, module) => format!("{module}.{}", self.name),
        }
    }

    fn shape(&self) -> &BuiltinSignature {
        self.shape.get_or_init(|| BuiltinSignature::of(self.params))
    }

    /// Calls a function that runs no Python code. None if it fails, or takes other arguments.
    pub(crate) fn try_call(&self, vm: &mut Interpreter, args: &[Value]) -> Option<Value> {
        let fits = self.owner.is_none() && self.shape().least == args.len();
        if fits { (self.run)(vm, args, &[]).ok() } else { None }
    }

    pub(crate) fn call(
        &self,
        vm: &mut Interpreter,
        given: &[Value],
        keywords: &Keywords,
    ) -> Result {
        let shape = self.shape();
        let is_ready = |first: &Value| match (shape.receiver, self.owner, first) {
            (Receiver::Unchecked, ..) | (_, None, _) => true,
            (Receiver::Whole, Some(owner), Value::Instance(it)) => it.class.borrow().extends(owner),
            (_, _, Value::Instance(_)) => false,
            (_, Some(owner), _) => first.builtin_type() == owner,
        };
        if (keywords.is_empty() || shape.takes_keywords)
            && (shape.least..=shape.most).contains(&given.len())
            && given.first().is_none_or(is_ready)
        {
            return vm.nested(|vm| (self.run)(vm, given, keywords));
        }
        self.arrange_and_call(vm, shape, given, keywords)
    }

    #[inline(never)]
    fn arrange_and_call(
        &self,
        vm: &mut Interpreter,
        shape: &BuiltinSignature,
        given: &[Value],
        keywords: &Keywords,
    ) -> Result {
        let mut args = SmallVec::<[Value; 5]>::new();
        given.iter().for_each(|value| args.push(value.clone()));
        let mut required = given.len().min(shape.least);
        for (name, value) in keywords.iter().filter(|_| !shape.takes_keywords) {
            match shape.names.iter().position(|param| *name == *param) {
                Some(position) if position >= given.len() => {
                    args.resize(args.len().max(position + 1), Value::None);
                    args[position] = value.clone();
                    required += usize::from(position < shape.least);
                }
                _ => raise!(
                    vm,
                    TypeError,
                    "{}() got an unexpected keyword argument '{name}'",
                    self.title()
                ),
            }
        }
        if required < shape.least || args.len() > shape.most {
            let receiver = usize::from(self.owner.is_some() && !given.is_empty());
            let [least, most, given] =
                [shape.least, shape.most, args.len()].map(|n| n.saturating_sub(receiver));
            raise!(vm, TypeError, "{}() {}", self.title(), arity_mismatch(least, most, given));
        }
        if let Some(owner) = self.owner.filter(|_| shape.receiver != Receiver::Unchecked) {
            if !vm.class_of(&args[0]).extends(owner) {
                let (name, found) = (self.qualified_name(), vm.classes.type_name(&args[0]));
                raise!(
                    vm,
                    TypeError,
                    "{name}() requires a '{}' object, not '{found}'",
                    owner.name()
                );
            }
            if shape.receiver == Receiver::Plain {
                args[0] = args[0].plain().clone();
            }
        }
        vm.nested(|vm| (self.run)(vm, &args, keywords))
    }

    /// The name for error messages: a constructor goes by its class.
    fn title(&self) -> &'static str {
        match (self.owner, self.special_method()) {
            (Some(owner), Some(SpecialMethod::New | SpecialMethod::Init)) => owner.name(),
            _ => self.name,
        }
    }
}

/// An optional argument, unless it is missing or `None`.
fn optional(args: &[Value], index: usize) -> Option<&Value> {
    args.get(index).filter(|value| !value.is_none())
}

/// The dict of a module or a class, being filled.
struct Definitions {
    dict: Rc<Dict>,
    owner: Option<Type>,
    module: &'static str,
}

impl Definitions {
    fn of_class(vm: &Interpreter, owner: Type) -> Definitions {
        Definitions {
            dict: vm.class(owner).dict.clone(),
            owner: Some(owner),
            module: "__builtin__",
        }
    }

    fn of_module(module: &Module) -> Definitions {
        Definitions { dict: module.dict.clone(), owner: None, module: module.name.as_str() }
    }

    fn def(
        &self,
        signature: &'static str,
        run: impl Fn(&mut Interpreter, &[Value]) -> Result + 'static,
    ) {
        self.def_with_keywords(signature, move |vm, args, _| run(vm, args));
    }

    fn def_with_keywords(
        &self,
        signature: &'static str,
        run: impl Fn(&mut Interpreter, &[Value], &Keywords) -> Result + 'static,
    ) {
        self.declare(signature, Box::new(run), |builtin| builtin);
    }

    fn def_function(
        &self,
        function: BuiltinFunction,
        params: &'static str,
        run: impl Fn(&mut Interpreter, &[Value]) -> Result + 'static,
    ) {
        self.declare_function(function, params, Box::new(move |vm, args, _| run(vm, args)));
    }

    fn declare_function(
        &self,
        function: BuiltinFunction,
        params: &'static str,
        run: Box<NativeCode>,
    ) {
        let builtin = self.builtin(function.name(), params, run);
        let builtin = Builtin { function: Some(function), ..builtin };
        self.dict.set_name(function.name(), Value::Builtin(Rc::new(builtin)));
    }

    /// As [`Definitions::def`], for a name that is not a literal.
    fn def_named(
        &self,
        name: &'static str,
        params: &'static str,
        run: impl Fn(&mut Interpreter, &[Value]) -> Result + 'static,
    ) {
        let builtin = self.builtin(name, params, Box::new(move |vm, args, _| run(vm, args)));
        self.dict.set_name(name, Value::Builtin(Rc::new(builtin)));
    }

    fn def_static(
        &self,
        signature: &'static str,
        run: impl Fn(&mut Interpreter, &[Value], &Keywords) -> Result + 'static,
    ) {
        self.declare(signature, Box::new(run), |function| Value::StaticMethod(wrapper(function)));
    }

    /// A `__new__`. `make` gets the arguments after the class, and gives the plain value.
    fn def_new(&self, signature: &'static str, make: fn(&mut Interpreter, &[Value]) -> Result) {
        let owner = self.owner.unwrap_or(Type::Object);
        self.def_static(signature, move |vm, args, _| match &args[0] {
            Value::Class(class) if class.builtin == Some(owner) => make(vm, &args[1..]),
            Value::Class(class) if class.layout == owner => {
                Ok(Value::Instance(Instance::new(class.clone(), Some(make(vm, &args[1..])?))))
            }
            _ => raise!(vm, TypeError, "{0}.__new__(X): X is not a subtype of {0}", owner.name()),
        });
    }

    fn declare(&self, signature: &'static str, run: Box<NativeCode>, decorate: fn(Value) -> Value) {
        let (name, params) = signature.split_once('(').expect("a signature has parentheses");
        let builtin = self.builtin(name, &params[..params.len() - 1], run);
        self.dict.set_name(name, decorate(Value::Builtin(Rc::new(builtin))));
    }

    fn builtin(&self, name: &'static str, params: &'static str, run: Box<NativeCode>) -> Builtin {
        let (id, owner, module) = (ObjectId::next(), self.owner, self.module);
        Builtin { id, name, function: None, owner, module, params, shape: Default::default(), run }
    }
}

fn wrapper(function: Value) -> Rc<Wrapper> {
    Rc::new(Wrapper { id: ObjectId::next(), function })
}

/// Fills the built-in classes, `__builtin__` and `sys`.
pub(crate) fn install(vm: &Interpreter, options: &ImportOptions) {
    slots::install(vm);
    objects::install(vm);
    numbers::install(vm);
    strings::install(vm);
    sequences::install(vm);
    mappings::install(vm);
    functions::install(vm);
    sys::install(vm, options);
}

/// Makes a module that is written in Rust, on its first import.
pub(crate) fn native_module(vm: &Interpreter, name: &str) -> Option<Rc<Module>> {
    match name {
        "_host" => Some(host::module(vm)),
        "_digests" => Some(digests::module()),
        "_packing" => Some(packing::module()),
        "_patterns" => Some(patterns::module()),
        _ => None,
    }
}
