//! The attributes that built-in objects keep outside any dict, such as `func_code` and `__mro__`.

use std::rc::Rc;

use kindling_source::Span;
use kindling_syntax::{Name, ast};
use rustc_hash::FxHashMap;

use super::attributes::namespace;
use crate::objects::frame::PythonFrame;
use crate::{
    Class, Code, CodeBody, Function, Instance, Interpreter, ObjectId, Result, Type, Value,
};

/// The `func_code` of each definition that has been asked for it, so that it keeps its identity.
#[derive(Default)]
pub(crate) struct CodeObjects(FxHashMap<Span, Rc<Code>>);

impl CodeObjects {
    fn get(&mut self, code: &Rc<ast::Function>) -> Value {
        let (name, span, body) = (code.name, code.span, CodeBody::Function(code.clone()));
        let new = || Rc::new(Code { id: ObjectId::next(), body, name, span });
        Value::Code(self.0.entry(span).or_insert_with(new).clone())
    }
}

fn classes<'a>(classes: impl IntoIterator<Item = &'a Rc<Class>>) -> Value {
    Value::tuple(classes.into_iter().cloned().map(Value::Class))
}

fn names(names: impl Iterator<Item = Name>) -> Value {
    Value::tuple(names.map(|name| Value::str(&*name)))
}

fn tuple_or_none(items: Vec<Value>) -> Value {
    if items.is_empty() { Value::None } else { Value::tuple(items) }
}

fn function_field(function: &Function, name: &str) -> Option<Value> {
    Some(match name {
        "__name__" | "func_name" => Value::str(&*function.name()),
        "__doc__" | "func_doc" => function.doc.borrow().clone(),
        "__module__" => function.module(),
        "__defaults__" | "func_defaults" => tuple_or_none(function.defaults().to_vec()),
        "__globals__" | "func_globals" => Value::Dict(function.globals.clone()),
        "__closure__" | "func_closure" => {
            tuple_or_none(function.closure.iter().cloned().map(Value::Cell).collect())
        }
        "func_dict" => Value::Dict(function.dict.clone()),
        _ => return None,
    })
}

fn exception_field(exception: &Instance, name: &str) -> Option<Value> {
    let (class, args) = (exception.class(), exception.args());
    let argument = |index: usize| args.get(index).cloned().unwrap_or_default();
    Some(match name {
        "args" => Value::Tuple(args),
        "message" if args.len() == 1 => argument(0),
        "message" => Value::str(""),
        "code" if class.extends(Type::SystemExit) => argument(0),
        "errno" | "strerror" | "filename" if class.extends(Type::EnvironmentError) => Value::None,
        _ if class.extends(Type::UnicodeError) => argument(
            ["encoding", "object", "start", "end", "reason"].iter().position(|n| *n == name)?,
        ),
        _ => return None,
    })
}

/// The code of a module's or a class's frame. It tells where the frame runs, and has no statements.
fn outer_code(frame: &PythonFrame) -> Value {
    let (future, warnings) = (frame.future, Vec::new());
    let body = CodeBody::Module(Rc::new(ast::Module {
        body: Vec::new(),
        doc: None,
        future,
        warnings,
        global_uses: Vec::new(),
    }));
    let span = Span { start: 0, end: 0, ..frame.position.get() };
    Value::Code(Rc::new(Code { id: ObjectId::next(), body, name: frame.name, span }))
}

pub(crate) fn class_field(class: &Rc<Class>, name: &str) -> Option<Value> {
    Some(match name {
        "__name__" => Value::str(&*class.name()),
        "__bases__" if class.is_old_style => {
            classes(class.bases.iter().filter(|base| base.builtin.is_none()))
        }
        "__bases__" => classes(&class.bases),
        "__base__" => class.bases.first().cloned().map_or(Value::None, Value::Class),
        "__mro__" => classes(class.mro()),
        "__doc__" => class.dict.get_name(name).unwrap_or_default(),
        "__module__" if class.builtin?.is_exception() => Value::str("exceptions"),
        "__module__" => Value::str("__builtin__"),
        _ => return None,
    })
}

fn line_of(vm: &Interpreter, span: Span) -> Value {
    Value::Int(vm.sources.position(span).map_or(0, |position| position.line.into()))
}

fn code_field(vm: &Interpreter, code: &Code, name: &str) -> Option<Value> {
    Some(match (name, &code.body) {
        ("co_name", _) => Value::str(&*code.name),
        ("co_filename", _) => Value::str(&vm.sources.file(code.span.file)?.path),
        ("co_firstlineno", _) => line_of(vm, code.span),
        (_, CodeBody::Function(function)) => function_code_field(function, name)?,
        ("co_argcount" | "co_nlocals" | "co_flags", _) => Value::Int(0),
        ("co_varnames" | "co_cellvars" | "co_freevars", _) => Value::tuple([]),
        _ => return None,
    })
}

fn function_code_field(code: &ast::Function, name: &str) -> Option<Value> {
    let scope = &code.scope;
    Some(match name {
        "co_argcount" => code.params.len().into(),
        "co_nlocals" => scope.locals.len().into(),
        "co_varnames" => names(scope.locals.iter().copied()),
        "co_cellvars" => names(scope.cells.iter().map(|cell| cell.name)),
        "co_freevars" => names(scope.free.iter().map(|free| free.name)),
        "co_flags" => Value::Int(
            0x3 | i64::from(code.star.is_some()) << 2
                | i64::from(code.double_star.is_some()) << 3
                | i64::from(scope.is_generator) << 5,
        ),
        _ => return None,
    })
}

fn frame_field(vm: &mut Interpreter, frame: &PythonFrame, name: &str) -> Option<Value> {
    Some(match name {
        "f_locals" => Value::Dict(frame.locals()),
        "f_globals" => Value::Dict(frame.globals.clone()),
        "f_builtins" => Value::Dict(vm.modules.builtins.dict.clone()),
        "f_code" => {
            frame.code.as_ref().map_or_else(|| outer_code(frame), |code| vm.code_objects.get(code))
        }
        "f_lineno" => line_of(vm, frame.position.get()),
        "f_back" => vm.stack.caller_of(frame).map_or(Value::None, Value::frame),
        _ => return None,
    })
}

fn builtin_field(vm: &mut Interpreter, value: &Value, name: &str) -> Option<Value> {
    Some(match (value, name) {
        (Value::Function(function), "__code__" | "func_code") => {
            vm.code_objects.get(&function.code)
        }
        (Value::Function(function), _) => function_field(function, name)?,
        (Value::Code(code), _) => code_field(vm, code, name)?,
        (Value::Frame(frame), _) => frame_field(vm, frame, name)?,
        (Value::Builtin(builtin), "__name__") => Value::str(builtin.name),
        (Value::Builtin(builtin), "__module__") => Value::str(builtin.module),
        (Value::Cell(cell), "cell_contents") => cell.get()?,
        (Value::Property(property), "fget") => property.getter.clone(),
        (Value::Property(property), "fset") => property.setter.clone(),
        (Value::Property(property), "fdel") => property.deleter.clone(),
        (Value::Property(property), "__doc__") => property.doc.clone(),
        (Value::StaticMethod(wrapper) | Value::ClassMethod(wrapper), "__func__") => {
            wrapper.function.clone()
        }
        (Value::Slice(parts), "start") => parts[0].clone(),
        (Value::Slice(parts), "stop") => parts[1].clone(),
        (Value::Slice(parts), "step") => parts[2].clone(),
        (Value::Int(_) | Value::Long(_), "real" | "numerator") => value.clone(),
        (Value::Int(_) | Value::Long(_), "imag") => Value::Int(0),
        (Value::Int(_) | Value::Long(_), "denominator") => Value::Int(1),
        (Value::Float(_), "real") => value.clone(),
        (Value::Float(_), "imag") => Value::Float(0.0),
        (_, "__doc__") => Value::None,
        _ => return None,
    })
}

pub(crate) fn field(vm: &mut Interpreter, value: &Value, name: &str) -> Result<Option<Value>> {
    Ok(match (value, name) {
        (_, "__class__") => Some(Value::Class(vm.class_of(value))),
        (Value::Method(method), "im_func" | "__func__") => Some(method.function.clone()),
        (Value::Method(method), "im_self" | "__self__") => {
            Some(method.receiver.clone().unwrap_or_default())
        }
        (Value::Method(method), "im_class") => {
            Some(method.class.clone().map_or(Value::None, Value::Class))
        }
        (Value::Method(method), _) => vm.find_attr(&method.function, name)?,
        (Value::Instance(instance), "__dict__") if instance.class().slots.is_some() => None,
        (_, "__dict__") => namespace(value).map(Value::Dict),
        (Value::Module(module), _) => vm.importer().lazy_attribute(module, name)?,
        (Value::Instance(instance), _) if instance.class().extends(Type::BaseException) => {
            exception_field(instance, name)
        }
        _ => builtin_field(vm, value.plain(), name),
    })
}

/// Sets a built-in attribute. False if `name` is none, so that it belongs in the dict.
pub(crate) fn set_field(
    vm: &mut Interpreter,
    value: &Value,
    name: &str,
    new: &Value,
) -> Result<bool> {
    match (value, name, new) {
        (Value::Class(class), "__name__", _) => class.name.set(vm.name_of(new)?),
        (Value::Function(function), "__name__" | "func_name", _) => {
            function.name.set(vm.name_of(new)?);
        }
        (Value::Function(function), "__doc__" | "func_doc", _) => {
            function.doc.replace(new.clone());
        }
        (Value::Function(function), "__module__", _) => drop(function.module.replace(new.clone())),
        (Value::Function(function), "__defaults__" | "func_defaults", _) => {
            let defaults = if new.is_none() { Vec::new() } else { vm.collect(new)? };
            function.defaults.replace(defaults.into_iter().collect());
        }
        (Value::Function(function), "__dict__" | "func_dict", Value::Dict(dict)) => {
            let items = dict.named_items();
            function.dict.clear();
            items.into_iter().for_each(|(name, item)| function.dict.set_name(name, item));
        }
        (Value::Instance(instance), "__dict__", Value::Dict(dict)) => {
            instance.dict.replace(Some(dict.clone()));
        }
        (Value::Instance(instance), "__class__", Value::Class(class))
            if class.builtin.is_none() && class.layout == instance.class().layout =>
        {
            instance.class.replace(class.clone());
        }
        (Value::Instance(instance), "args", _) if instance.class().layout.is_exception() => {
            instance.args.replace(Some(vm.collect(new)?.into_iter().collect()));
        }
        (_, "__class__" | "__dict__", _)
        | (Value::Class(_), "__bases__" | "__mro__", _)
        | (Value::Function(_), "__code__" | "func_code" | "func_globals" | "func_closure", _) => {
            raise!(vm, TypeError, "this assignment to {name} is not supported")
        }
        _ => return Ok(false),
    }
    Ok(true)
}
