//! Parses and runs source text: a module's file, or a string given to `exec`, `eval` or `compile`.

use std::rc::Rc;

use kindling_source::{FileId, Span};
use kindling_syntax::{Mode, ast};

use crate::import::ModuleSource;
use crate::objects::frame::PythonFrame;
use crate::{CodeBody, Interpreter, Module, Result, Type, Value};

/// The most bytes in one file, or in one string that is run.
const MAX_SOURCE: usize = 16 << 20;

pub(crate) fn run_module(
    vm: &mut Interpreter,
    module: &Module,
    source: ModuleSource,
) -> Result<()> {
    let globals = &module.dict;
    globals.set_name("__file__", Value::str(&source.path));
    globals.set_name("__package__", Value::None);
    globals.set_name("__builtins__", Value::Module(vm.modules.builtins.clone()));
    if let Some(directories) = source.directories {
        globals.set_name("__path__", Value::list(directories.iter().map(Value::str)));
    }
    let file = vm.sources.add(source.path, source.bytes, source.builtin);
    module.start.set(Span { file, start: 0, end: 0 });
    let code = parse(vm, file, Mode::Module)?;
    globals.set_name("__doc__", code.doc.clone().map_or(Value::None, Value::Str));
    let frame = PythonFrame::of_module(globals.clone(), globals.clone(), code.future);
    vm.run(&Rc::new(frame), &code.body).map(drop)
}

fn parse(vm: &mut Interpreter, file: FileId, mode: Mode) -> Result<ast::Module> {
    let source = vm.sources.file(file).expect("the file was just added");
    if source.bytes.len() > MAX_SOURCE {
        let (path, limit) = (&source.path, MAX_SOURCE >> 20);
        raise!(vm, MemoryError, "`{path}` is longer than the limit of {limit} MB for a source");
    }
    // A tree takes at least this multiple of its text.
    vm.budget.reserve::<[u8; 8]>(source.bytes.len() as u64)?;
    let mut code = kindling_syntax::parse(file, &source.bytes, mode)
        .map_err(|e| vm.classes.refusal(Type::SyntaxError, *e))?;
    if !source.builtin {
        vm.warnings.others.append(&mut code.warnings);
    }
    Ok(code)
}

/// Parses a string on behalf of the running code. Without a path, it is named after that code.
pub(crate) fn compile(
    vm: &mut Interpreter,
    text: &Value,
    path: Option<String>,
    mode: fn(ast::Future) -> Mode,
) -> Result<Rc<ast::Module>> {
    let bytes = match text.plain() {
        Value::Str(bytes) => bytes.clone(),
        Value::Unicode(text) => crate::protocols::text::encode_utf8(text).into(),
        _ => raise!(vm, TypeError, "expected a string or code, not {}", vm.classes.type_name(text)),
    };
    let (future, span) = match vm.stack.current() {
        Some(frame) => (frame.future, frame.position.get()),
        None => (ast::Future::default(), Span::NONE),
    };
    let path = path.unwrap_or_else(|| match vm.sources.position(span) {
        Some(position) => format!("<string at {}:{}>", position.file, position.line),
        None => "<string>".to_owned(),
    });
    let file = vm.sources.add(path, bytes, vm.sources.is_builtin(span));
    Ok(Rc::new(parse(vm, file, mode(future))?))
}

/// `exec` and `eval`.
pub(crate) fn run_dynamic(
    vm: &mut Interpreter,
    code: &Value,
    globals: &Value,
    locals: &Value,
    mode: fn(ast::Future) -> Mode,
) -> Result {
    let given = |namespace: &Value| match namespace.plain() {
        Value::None => Ok(None),
        Value::Dict(dict) => Ok(Some(dict.clone())),
        _ => Err(vm.classes.error(Type::TypeError, "the globals and locals of code must be dicts")),
    };
    let (globals, locals) = match (given(globals)?, given(locals)?) {
        (Some(globals), locals) => (globals.clone(), locals.unwrap_or(globals)),
        (None, locals) => {
            let frame = vm.current_frame()?;
            (frame.globals.clone(), locals.unwrap_or_else(|| frame.locals()))
        }
    };
    let code = match code {
        Value::Code(code) => match &code.body {
            CodeBody::Module(code) => code.clone(),
            CodeBody::Function(_) => {
                raise!(vm, TypeError, "running the code of a function is not supported")
            }
        },
        Value::Instance(file) if file.base.is_none() => {
            let text = vm.call_method(code, "read", &[])?;
            compile(vm, &text, None, mode)?
        }
        text => compile(vm, text, None, mode)?,
    };
    if globals.get_name("__builtins__").is_none() {
        globals.set_name("__builtins__", Value::Module(vm.modules.builtins.clone()));
    }
    vm.run(&Rc::new(PythonFrame::of_module(globals, locals, code.future)), &code.body)
}
