//! The program's main file, and the entry point that it names.

use std::rc::Rc;

use kindling_source::{Diagnostic, Span};

use crate::import::{ModuleSource, is_library_module};
use crate::{Interpreter, Module, Result, SpecialMethod, Type, Value};

impl Interpreter {
    pub fn run_main(&mut self, path: &str) -> Result<Rc<Module>> {
        let bytes = self.read_main(path)?;
        self.run_main_source(path, bytes)
    }

    pub fn read_main(&mut self, path: &str) -> Result<Vec<u8>> {
        self.system.read_file(path).map_err(|errno| {
            let message = format!("can't read {path}: {errno}");
            self.refusal(Type::IOError, Diagnostic::error(Span::NONE, message))
        })
    }

    /// Runs the target file as a module named after it (not `__main__`).
    pub fn run_main_source(&mut self, path: &str, bytes: Vec<u8>) -> Result<Rc<Module>> {
        let (folder, file) = path.split_at(path.rfind(['/', '\\']).map_or(0, |slash| slash + 1));
        let folder = folder.strip_suffix('/').filter(|rest| !rest.is_empty()).unwrap_or(folder);
        if let Some(Value::List(roots)) = self.sys.dict.get_name("path") {
            roots.items.borrow_mut().insert(0, Value::str(folder));
        }
        let name = file.strip_suffix(".py").unwrap_or(file).replace('.', "_");
        let module = Module::new(&name);
        if !is_library_module(&name) && self.modules.get_name(&name).is_none() {
            self.modules.set_name(&name, Value::Module(module.clone()));
        }
        let (path, bytes) = (path.to_owned(), bytes.into());
        self.run_module(&module, ModuleSource { path, bytes, builtin: false, directories: None })?;
        Ok(module)
    }

    /// What `target(driver, args)` returns, or else `entry_point` or `main`.
    pub fn entry_point(&mut self, module: &Module, target_args: &[String]) -> Result {
        let named = |name| module.dict.get_name(name);
        let (entry, span) = match named("target") {
            Some(target) if self.class_of(&target).special(SpecialMethod::Call).is_some() => {
                let driver = self.import_name("_driver", "driver")?;
                let args = [driver, Value::list(target_args.iter().map(Value::str))];
                let (count, span) = self.parameters_of(&target).unwrap_or((2, module.start.get()));
                let result = self.call(&target, &args[..count.min(2)])?;
                let first = result.as_sequence().and_then(|items| items.into_iter().next());
                (Some(first.unwrap_or(result)), span)
            }
            _ => (named("entry_point").or_else(|| named("main")), module.start.get()),
        };
        let diagnostic = match entry {
            Some(entry @ (Value::Function(_) | Value::Method(_))) => return Ok(entry),
            Some(other) => {
                let found = self.type_name(&other);
                Diagnostic::error(span, format!("the entry point must be a function, not {found}"))
                    .help("end `target` with `return entry_point, None`")
            }
            None => Diagnostic::error(span, "this program has no entry point")
                .help("add `def entry_point(argv):`, which returns the exit status"),
        };
        Err(self.refusal(Type::TypeError, diagnostic))
    }

    /// How many arguments a call can pass, and where the callee is defined, if that is in Python.
    fn parameters_of(&mut self, callee: &Value) -> Option<(usize, Span)> {
        match callee {
            Value::Function(function) => {
                let code = &function.code;
                Some((if code.star.is_some() { usize::MAX } else { code.params.len() }, code.span))
            }
            Value::Method(method) => {
                let (count, span) = self.parameters_of(&method.function)?;
                Some((count.saturating_sub(method.receiver.iter().count()), span))
            }
            Value::Instance(_) => match self.get_attr(callee, "__call__").ok()? {
                method @ Value::Method(_) => self.parameters_of(&method),
                _ => None,
            },
            _ => None,
        }
    }

    /// The entry point of the program around the module's `shader`, and that object.
    pub fn shader_entry(&mut self, module: &Module, mailbox: u32) -> Result<(Value, Value)> {
        let diagnostic = match module.dict.get_name("shader") {
            Some(shader @ Value::Instance(_))
                if self.method_span(&shader, "fragment").is_some() =>
            {
                let make = self.import_name("kindling.shader.stages", "entry_point")?;
                return Ok((
                    self.call(&make, &[shader.clone(), Value::Int(mailbox.into())])?,
                    shader,
                ));
            }
            Some(_) => Diagnostic::error(
                module.start.get(),
                "`shader` is no instance with a method `fragment`",
            ),
            None => Diagnostic::error(module.start.get(), "this module has no `shader`"),
        };
        let help = "add `shader = Scene()`, for a class that has `def fragment(self, position):`";
        Err(self.refusal(Type::TypeError, diagnostic.help(help)))
    }

    /// Where a method of an object is defined.
    pub fn method_span(&mut self, object: &Value, name: &str) -> Option<Span> {
        let found = self.get_attr(object, name).ok()?;
        match if let Value::Method(method) = &found { &method.function } else { &found } {
            Value::Function(function) => Some(function.code.span),
            _ => None,
        }
    }
}

pub fn is_only_a_shader(module: &Module) -> bool {
    let has = |name| module.dict.get_name(name).is_some();
    has("shader") && !["target", "entry_point", "main"].into_iter().any(has)
}
