//! `object`, `type`, exceptions, descriptors, functions, generators and weak references.

use std::rc::Rc;

use kindling_syntax::name;

use super::{Definitions, optional, wrapper};
use crate::objects::object::Referent;
use crate::{
    Class, CodeBody, Function, Instance, Interpreter, Method, Module, ObjectId, Property, Result,
    Super, Tuple, Type, Value, WeakRef,
};

pub(super) fn install(vm: &Interpreter) {
    object(&Definitions::of_class(vm, Type::Object));
    metaclass(&Definitions::of_class(vm, Type::Type));
    exception(&Definitions::of_class(vm, Type::BaseException));
    property(&Definitions::of_class(vm, Type::Property));
    generator(&Definitions::of_class(vm, Type::Generator));
    weak_reference(&Definitions::of_class(vm, Type::WeakRef));
    let new = |owner, signature, make| Definitions::of_class(vm, owner).def_new(signature, make);
    new(Type::StaticMethod, "__new__(cls, function)", |_, args| {
        Ok(Value::StaticMethod(wrapper(args[0].clone())))
    });
    new(Type::ClassMethod, "__new__(cls, function)", |_, args| {
        Ok(Value::ClassMethod(wrapper(args[0].clone())))
    });
    new(Type::Super, "__new__(cls, type, obj)", new_super);
    new(Type::Function, "__new__(cls, code, globals, name?, argdefs?, closure?)", new_function);
    new(Type::Method, "__new__(cls, function, instance, class?)", |_, args| {
        let (receiver, class) = (optional(args, 1).cloned(), args.get(2).and_then(Value::as_class));
        Ok(Value::Method(Rc::new(Method {
            function: args[0].clone(),
            receiver,
            class: class.cloned(),
        })))
    });
    module(&Definitions::of_class(vm, Type::Module));
}

fn module(table: &Definitions) {
    table.def_static("__new__(cls, *, **)", |vm, args, _| {
        let class = class_argument(vm, &args[0])?;
        Ok(match (class.builtin, class.layout) {
            (Some(_), Type::Module) => {
                Value::Module(Module::new(args.get(1).and_then(Value::as_str).unwrap_or_default()))
            }
            (None, Type::Module) => Value::Instance(Instance::new(class, None)),
            _ => raise!(vm, TypeError, "module.__new__(X): X is not a subtype of module"),
        })
    });
    table.def("__init__(this, name, doc?)", |vm, args| {
        vm.default_change_attr(&args[0], name!("__name__"), Some(&args[1]))?;
        let doc = args.get(2).cloned().unwrap_or_default();
        vm.default_change_attr(&args[0], name!("__doc__"), Some(&doc)).map(|()| Value::None)
    });
}

fn class_argument(vm: &Interpreter, value: &Value) -> Result<Rc<Class>> {
    match value {
        Value::Class(class) => Ok(class.clone()),
        _ => raise!(vm, TypeError, "expected a class, not {}", vm.classes.type_name(value)),
    }
}

fn object(table: &Definitions) {
    table.def_static("__new__(cls, *, **)", |vm, args, keywords| {
        vm.new_object(&class_argument(vm, &args[0])?, args.len() > 1 || !keywords.is_empty())
    });
    table.def("__init__(this, *, **)", |_, _| Ok(Value::None));
    table.def("__repr__(this)", |vm, args| Ok(Value::str(vm.default_repr(&args[0]))));
    table.def("__str__(this)", |vm, args| vm.repr(&args[0]).map(Value::str));
    table.def("__hash__(this)", |vm, args| super::functions::id(vm, &args[0]).map(Value::Int));
    table.def("__format__(this, spec)", |vm, args| vm.format_value(&args[0], &args[1]));
    table.def("__getattribute__(this, name)", |vm, args| {
        let name = vm.name_of(&args[1])?;
        vm.default_attribute(&args[0], name)?
            .ok_or_else(|| vm.classes.no_attribute(&args[0], &name))
    });
    for signature in ["__setattr__(this, name, value)", "__delattr__(this, name)"] {
        table.def(signature, |vm, args| {
            let name = vm.name_of(&args[1])?;
            vm.default_change_attr(&args[0], name, args.get(2)).map(|()| Value::None)
        });
    }
}

fn metaclass(table: &Definitions) {
    table.def_static("__new__(cls, name, bases, dict)", |vm, args, _| {
        let (metaclass, name) = (class_argument(vm, &args[0])?, vm.name_of(&args[1])?);
        let (Value::Tuple(bases), Value::Dict(namespace)) = (args[2].plain(), args[3].plain())
        else {
            raise!(vm, TypeError, "type() takes a name, a tuple of bases and a dict");
        };
        if metaclass.layout != Type::Type {
            raise!(vm, TypeError, "type.__new__(X): X is not a subtype of type");
        }
        let mut inherited = bases.iter().filter_map(|base| base.as_class()?.metaclass.clone());
        if let Some(winner) =
            inherited.find(|other| *other != metaclass && other.is_subclass(&metaclass))
        {
            let winner = Value::Class(winner);
            return vm.call_method(
                &winner,
                "__new__",
                &crate::protocols::call::prepend(&winner, &args[1..]),
            );
        }
        vm.new_class(Some(metaclass), name, bases, namespace)
    });
    table.def_with_keywords("__call__(this, *, **)", |vm, args, keywords| {
        vm.construct(&class_argument(vm, &args[0])?, &args[1..], keywords)
    });
    table.def("__repr__(this)", |vm, args| vm.builtin_repr(&args[0]).map(Value::str));
    table.def("mro(this)", |vm, args| {
        Ok(Value::list(class_argument(vm, &args[0])?.mro().cloned().map(Value::Class)))
    });
    table.def("__subclasses__(this)", |vm, args| {
        Ok(Value::list(class_argument(vm, &args[0])?.subclasses().into_iter().map(Value::Class)))
    });
    table.def("__instancecheck__(this, instance)", |vm, args| {
        Ok(vm.class_of(&args[1]).is_subclass(&*class_argument(vm, &args[0])?).into())
    });
    table.def("__subclasscheck__(this, subclass)", |vm, args| {
        Ok(class_argument(vm, &args[1])?.is_subclass(&*class_argument(vm, &args[0])?).into())
    });
}

/// `BaseException.__init__`
pub(crate) fn initialize_exception(instance: &Instance, mut args: &[Value]) {
    if matches!(args.len(), 2 | 3) && instance.class().extends(Type::EnvironmentError) {
        for (name, value) in ["errno", "strerror", "filename"].iter().zip(args) {
            instance.dict().set_name(*name, value.clone());
        }
        args = &args[..2];
    }
    instance.args.replace(Some(args.iter().cloned().collect()));
}

fn args_of(exception: &Value) -> Tuple {
    match exception {
        Value::Instance(instance) => instance.args(),
        _ => Tuple::default(),
    }
}

fn exception_text(vm: &mut Interpreter, exception: &Value) -> Result {
    let (class, args) = (vm.class_of(exception), args_of(exception));
    let text = match &args[..] {
        [] => Vec::new(),
        [key] if class.extends(Type::KeyError) => vm.repr(key)?,
        [message] => vm.str(message)?,
        [errno, text] if class.extends(Type::EnvironmentError) => {
            let (format, values) = match vm.get_attr(exception, "filename")? {
                Value::None => ("[Errno %s] %s", Value::Tuple(args.clone())),
                file => ("[Errno %s] %s: %r", Value::tuple([errno.clone(), text.clone(), file])),
            };
            return vm.percent(&Value::str(format), &values);
        }
        [_, _, _, _, _] if class.extends(Type::UnicodeError) => {
            return vm.call_library("_codecs", "describe_error", &args);
        }
        _ => vm.repr(&Value::Tuple(args.clone()))?,
    };
    Ok(Value::str(text))
}

fn exception(table: &Definitions) {
    table.def_static("__new__(cls, *, **)", |vm, args, _| {
        let class = class_argument(vm, &args[0])?;
        if !class.layout.is_exception() {
            raise!(vm, TypeError, "{} is not an exception class", class.name());
        }
        Ok(Value::Instance(Instance::new(class, None)))
    });
    table.def("__init__(this, *)", |_, args| {
        if let Value::Instance(instance) = &args[0] {
            initialize_exception(instance, &args[1..]);
        }
        Ok(Value::None)
    });
    table.def("__str__(this)", |vm, args| exception_text(vm, &args[0]));
    table.def("__repr__(this)", |vm, args| {
        let listed = vm.repr(&Value::Tuple(args_of(&args[0])))?;
        Ok(Value::str([vm.classes.type_name(&args[0]).as_bytes(), &listed].concat()))
    });
    table.def("__getitem__(this, index)", |vm, args| {
        vm.get_item(&Value::Tuple(args_of(&args[0])), &args[1])
    });
}

/// The getter, the setter, the deleter and the doc string.
fn accessors(property: &Value) -> [Value; 4] {
    let Value::Property(property) = property else { unreachable!("`self` is checked") };
    [&property.getter, &property.setter, &property.deleter, &property.doc].map(Value::clone)
}

fn new_property(vm: &mut Interpreter, args: &[Value]) -> Result {
    let [getter, setter, deleter, mut doc] =
        std::array::from_fn(|i| args.get(i).cloned().unwrap_or_default());
    if doc.is_none() {
        doc = vm.find_attr(&getter, "__doc__")?.unwrap_or_default();
    }
    Ok(Value::Property(Rc::new(Property { id: ObjectId::next(), getter, setter, deleter, doc })))
}

fn property(table: &Definitions) {
    table.def_new("__new__(cls, fget?, fset?, fdel?, doc?)", new_property);
    table.def("__init__(self, fget?, fset?, fdel?, doc?)", |vm, args| {
        if accessors(&args[0])[..3].iter().zip(&args[1..]).any(|(old, new)| !old.is(new)) {
            raise!(vm, TypeError, "a subclass of property must choose its accessors in __new__");
        }
        Ok(Value::None)
    });
    for (index, name) in ["getter", "setter", "deleter"].into_iter().enumerate() {
        table.def_named(name, "self, function", move |vm, args| {
            let mut accessors = accessors(&args[0]);
            accessors[index] = args[1].clone();
            new_property(vm, &accessors)
        });
    }
    for (index, signature) in
        [(1, "__set__(self, instance, value)"), (2, "__delete__(self, instance)")]
    {
        table.def(signature, move |vm, args| match &accessors(&args[0])[index] {
            Value::None => raise!(vm, AttributeError, "can't change a read-only property"),
            accessor => vm.call(accessor, &args[1..]),
        });
    }
}

fn new_super(vm: &mut Interpreter, args: &[Value]) -> Result {
    let (class, receiver) = (class_argument(vm, &args[0])?, args[1].clone());
    let is_subclass = receiver.as_class().is_some_and(|derived| derived.is_subclass(&class));
    if !is_subclass && !vm.class_of(&receiver).is_subclass(&class) {
        raise!(vm, TypeError, "super(type, obj): obj must be an instance or subtype of type");
    }
    Ok(Value::Super(Rc::new(Super { id: ObjectId::next(), class, receiver })))
}

fn new_function(vm: &mut Interpreter, args: &[Value]) -> Result {
    let (code, globals) = match (&args[0], args[1].plain()) {
        (Value::Code(code), Value::Dict(globals)) if let CodeBody::Function(code) = &code.body => {
            (code, globals)
        }
        _ => raise!(vm, TypeError, "function() takes the code of a function, and a dict"),
    };
    let items = |index| optional(args, index).and_then(Value::as_sequence).unwrap_or_default();
    let cell = |value| if let Value::Cell(cell) = value { Some(cell) } else { None };
    let closure: Vec<_> = items(4).into_iter().filter_map(cell).collect();
    if closure.len() != code.scope.free.len() {
        raise!(
            vm,
            ValueError,
            "{} requires a closure of {} cells",
            code.name,
            code.scope.free.len()
        );
    }
    let function =
        Function::new(code.clone(), globals.clone(), items(3).into_iter().collect(), closure);
    if let Some(name) = optional(args, 2) {
        function.name.set(vm.name_of(name)?);
    }
    Ok(Value::Function(function))
}

fn resume(vm: &mut Interpreter, generator: &Value, incoming: Result) -> Result {
    let Value::Generator(generator) = generator else { unreachable!("`self` is checked") };
    generator
        .resume(vm, Some(incoming))?
        .ok_or_else(|| vm.classes.error_with_args(Type::StopIteration, &[]))
}

fn generator(table: &Definitions) {
    table.def("send(self, value)", |vm, args| resume(vm, &args[0], Ok(args[1].clone())));
    table.def("throw(self, type, value?, traceback?)", |vm, args| {
        let exception = vm.instantiate_exception(&args[1], args.get(2).unwrap_or(&Value::None))?;
        resume(vm, &args[0], Err(exception))
    });
    table.def("close(self)", |vm, args| {
        match resume(vm, &args[0], Err(vm.classes.error_with_args(Type::GeneratorExit, &[]))) {
            Ok(_) => raise!(vm, RuntimeError, "generator ignored GeneratorExit"),
            Err(end) if end.is(Type::GeneratorExit) || end.is(Type::StopIteration) => {
                Ok(Value::None)
            }
            error => error,
        }
    });
}

fn weak_reference(table: &Definitions) {
    table.def_new("__new__(cls, object, callback?)", |vm, args| {
        if optional(args, 1).is_some() {
            raise!(vm, TypeError, "a callback of a weak reference is not supported");
        }
        let (referent_id, referent) = match &args[0] {
            Value::Instance(instance) => (instance.id, Referent::Instance(Rc::downgrade(instance))),
            Value::Class(class) => (class.id, Referent::Lasting(args[0].clone())),
            Value::Function(function) => (function.id, Referent::Lasting(args[0].clone())),
            other => raise!(
                vm,
                TypeError,
                "cannot create weak reference to '{}' object",
                vm.classes.type_name(other)
            ),
        };
        Ok(Value::WeakRef(Rc::new(WeakRef { id: ObjectId::next(), referent, referent_id })))
    });
    table.def("__call__(self)", |_, args| {
        let Value::WeakRef(reference) = &args[0] else { unreachable!("`self` is checked") };
        Ok(reference.get().unwrap_or_default())
    });
}
