//! Finding, running and remembering modules; and running code given as a string.
//!
//! A file on the path wins over a built-in module of its name, but for those that are [`FIXED`]. The
//! library goes on using its own. What is built in only in part lies in `core/lib/_fallbacks`, and
//! yields to Python's or RPython's own library too. A built-in package takes what it lacks from
//! packages of its name on the path. Some modules that exist nowhere import all the same: see
//! [`absent`].

use std::rc::Rc;

use kindling_source::{FileId, Span};
use kindling_syntax::{Mode, Name, ast};

use crate::attributes::namespace;
use crate::exception::Detail;
use crate::frame::Frame;
use crate::{
    CodeBody, Dict, Exception, Interpreter, Module, Result, Type, Value, absent, builtins,
};

/// The bytes of one file, or of one string that is run.
const MAX_SOURCE: usize = 16 << 20;

/// The files of `core/lib`, sorted by path.
pub(crate) static LIBRARY: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/library.rs"));

/// The built-in modules that win over the path, as they do in Python, which has them compiled in.
const FIXED: &[&str] = &["__future__", "errno", "gc", "itertools", "math", "time"];

/// Attributes of common modules that are defined elsewhere, so as to be loaded only when used: the
/// module, the module that defines them, and their names.
const DEFERRED: &[(&str, &str, &[&str])] = &[
    ("__builtin__", "_file", &["file", "open", "raw_input", "execfile"]),
    ("__builtin__", "_complex", &["complex"]),
    ("sys", "_file", &["stdin", "stdout", "stderr", "__stdin__", "__stdout__", "__stderr__"]),
    ("sys", "_sysinfo", &["version_info", "float_info", "flags"]),
    ("weakref", "_weak_dicts", &["WeakKeyDictionary", "WeakValueDictionary"]),
    ("collections", "_collections", &["defaultdict", "Counter", "deque", "namedtuple"]),
    (
        "collections",
        "_protocols",
        &["Hashable", "Callable", "Sized", "Container", "Iterable", "Iterator"],
    ),
    ("collections", "_protocols", &["Sequence", "Set", "Mapping", "MutableMapping"]),
];

fn library_file(path: &str) -> Option<&'static [u8]> {
    LIBRARY.binary_search_by_key(&path, |file| file.0).ok().map(|index| LIBRARY[index].1)
}

pub(crate) fn is_library_module(name: &str) -> bool {
    [".py", "/__init__.py"].iter().any(|end| library_file(&format!("{name}{end}")).is_some())
}

fn is_replaceable(package: &str, name: &str) -> bool {
    package.is_empty() && !FIXED.contains(&name) && library_file(&format!("{name}.py")).is_some()
}

fn join(directory: &str, name: &str) -> String {
    match directory {
        "" => name.to_owned(),
        _ => format!("{}/{name}", directory.trim_end_matches('/')),
    }
}

fn qualify(package: &str, name: &str) -> String {
    if package.is_empty() { name.to_owned() } else { format!("{package}.{name}") }
}

pub(crate) struct ModuleSource {
    pub path: String,
    pub bytes: Rc<[u8]>,
    pub builtin: bool,
    /// The `__path__` of a package.
    pub directories: Option<Vec<String>>,
}

impl Interpreter {
    /// Imports for the library by absolute dotted name, and gives the last module of the path.
    pub fn import(&mut self, name: &str) -> Result {
        match self.modules.get_name(name) {
            _ if is_replaceable("", name) => self.library_module(name),
            Some(module) => Ok(module),
            None => {
                Ok(self.import_within("", &name.split('.').map(Name::new).collect::<Vec<_>>())?.1)
            }
        }
    }

    /// The built-in one of a module that the path may replace.
    fn library_module(&mut self, name: &str) -> Result {
        if let Some(module) = self.library_modules.get_name(name) {
            return Ok(module);
        }
        let (module, path) = (Module::new(name), format!("{name}.py"));
        let bytes = library_file(&path).unwrap_or_default().into();
        self.library_modules.set_name(name, Value::Module(module.clone()));
        let source = ModuleSource { path, bytes, builtin: true, directories: None };
        self.run_module(&module, source).inspect_err(|_| {
            self.library_modules.remove_name(name);
        })?;
        Ok(Value::Module(module))
    }

    /// `from module import name`.
    pub fn import_name(&mut self, module: &str, name: &str) -> Result {
        let module = self.import(module)?;
        self.import_from(&module, name)
    }

    /// The first and the last module of `path`. An `implicit` import tries the importer's package
    /// before the roots.
    pub fn import_path(
        &mut self,
        globals: &Dict,
        site: Span,
        level: u32,
        implicit: bool,
        path: &[Name],
    ) -> Result<(Value, Value)> {
        let importer = globals.get_name("__name__").unwrap_or_default();
        let parent = |name| str::rsplit_once(name, '.').map_or("", |(parent, _)| parent);
        let importer = importer.as_str().unwrap_or_default();
        let is_package = globals.get_name("__path__").is_some();
        let mut package = if is_package { importer } else { parent(importer) };
        if level > 0 {
            package = (1..level).fold(package, |package, _| parent(package));
            if package.is_empty() {
                raise!(self, ValueError, "this relative import reaches outside any package");
            }
        } else if !implicit || package.is_empty() || !self.has_submodule(package, &path[0]) {
            package = "";
        }
        match path {
            [name] if self.sources.is_builtin(site) && is_replaceable(package, name) => {
                self.library_module(name).map(|module| (module.clone(), module))
            }
            _ => self.import_within(package, path),
        }
    }

    fn has_submodule(&self, package: &str, name: &str) -> bool {
        match self.modules.get_name(&qualify(package, name)) {
            Some(module) => !module.is_none(),
            None => self.find_source(package, name).is_some(),
        }
    }

    fn import_within(&mut self, package: &str, path: &[Name]) -> Result<(Value, Value)> {
        let (mut package, mut first) = (package.to_owned(), None);
        let mut last = self.modules.get_name(&package).unwrap_or_default();
        for name in path {
            last = self.submodule(&package, name)?.ok_or_else(|| self.no_module(&package, name))?;
            first.get_or_insert_with(|| last.clone());
            package = qualify(&package, name);
        }
        Ok((first.unwrap_or_else(|| last.clone()), last))
    }

    /// An attribute of a module, or else its submodule.
    pub fn import_from(&mut self, module: &Value, name: &str) -> Result {
        if let Some(value) = self.find_attr(module, name)? {
            return Ok(value);
        }
        let package = self.get_attr(module, "__name__")?;
        let package = self.name_of(&package)?;
        self.submodule(&package, name)?.ok_or_else(|| {
            let mut known = self.submodule_names(&package);
            known.extend(self.attribute_names(module).iter().map(Name::to_string));
            let message = format!("cannot import name '{name}' from {package}");
            self.detailed_error(Type::ImportError, &message, Detail::suggest(name, known))
        })
    }

    pub(crate) fn deferred_attribute(
        &mut self,
        module: &Module,
        name: &str,
    ) -> Result<Option<Value>> {
        let row = DEFERRED.iter().find(|row| module.name == row.0 && row.2.contains(&name));
        let start = module.start.get();
        let row = row.filter(|_| start == Span::NONE || self.sources.is_builtin(start));
        let Some((_, source, _)) = row else { return self.stand_in(module, name) };
        let value = self.import_name(source, name)?;
        module.dict.set_name(name, value.clone());
        Ok(Some(value))
    }

    /// For `import *`.
    pub(crate) fn load_deferred(&mut self, module: &Value) -> Result<()> {
        let named = |name| matches!(module, Value::Module(module) if module.name == name);
        let mut names = DEFERRED.iter().filter(|row| named(row.0)).flat_map(|row| row.2);
        names.try_for_each(|name| self.get_attr(module, name).map(drop))
    }

    /// Where the modules of a package are looked for. The package "" stands for the roots.
    fn search_path(&self, package: &str) -> Vec<String> {
        let path = match self.modules.get_name(package) {
            Some(module) => namespace(&module).and_then(|dict| dict.get_name("__path__")),
            _ => self.sys.dict.get_name("path").filter(|_| package.is_empty()),
        };
        let path = path.and_then(|path| path.as_sequence()).unwrap_or_default();
        path.iter().filter_map(|directory| directory.as_str().map(str::to_owned)).collect()
    }

    fn submodule(&mut self, package: &str, name: &str) -> Result<Option<Value>> {
        let qualified = qualify(package, name);
        if let Some(module) = self.modules.get_name(&qualified) {
            return Ok(Some(module).filter(|module| !module.is_none()));
        }
        let ready = match is_library_module(&qualified.replace('.', "/")) {
            true => None,
            false => builtins::native_module(self, &qualified)
                .or_else(|| absent::before_path(&qualified)),
        };
        if let Some(module) = ready {
            self.modules.set_name(&qualified, Value::Module(module));
        } else if let Some(source) = self.find_source(package, name) {
            let module = Module::new(&qualified);
            self.modules.set_name(&qualified, Value::Module(module.clone()));
            self.run_module(&module, source).inspect_err(|_| {
                self.modules.remove_name(&qualified);
            })?;
        } else if is_replaceable(package, name) {
            let module = self.library_module(name)?;
            self.modules.set_name(name, module);
        } else {
            let Some(module) = absent::after_path(&qualified) else { return Ok(None) };
            self.modules.set_name(&qualified, Value::Module(module));
        }
        // A module may have put another object in its place.
        let module = self.modules.get_name(&qualified);
        if let (Some(Value::Module(parent)), Some(module)) =
            (self.modules.get_name(package), &module)
        {
            parent.dict.set_name(name, module.clone());
        }
        Ok(module)
    }

    fn find_source(&self, package: &str, name: &str) -> Option<ModuleSource> {
        let (mut directories, is_replaceable) =
            (self.search_path(package), is_replaceable(package, name));
        let has =
            |directory: &str, file: &str| self.system.metadata(&join(directory, file)).is_ok();
        // Python's own library, which is known by this file, needs modules that are written in C.
        directories.retain(|directory| !is_replaceable || !has(directory, "sre_compile.py"));
        let stems: Vec<String> =
            directories.iter().map(|directory| join(directory, name)).collect();
        let stem = qualify(package, name).replace('.', "/");
        for (ending, is_package) in [("/__init__.py", true), (".py", false)] {
            let path = format!("{stem}{ending}");
            if let Some(bytes) = library_file(&path).filter(|_| !is_replaceable) {
                let exists =
                    |stem: &&String| self.system.metadata(stem).is_ok_and(|m| m.is_directory);
                let directories =
                    is_package.then(|| stems.iter().filter(exists).cloned().collect());
                return Some(ModuleSource {
                    path,
                    bytes: bytes.into(),
                    builtin: true,
                    directories,
                });
            }
        }
        let read = |path: String, directories| {
            let bytes = self.system.read_file(&path).ok()?.into();
            Some(ModuleSource { path, bytes, builtin: false, directories })
        };
        let on_path = stems.into_iter().find_map(|stem| {
            read(format!("{stem}/__init__.py"), Some(vec![stem.clone()]))
                .or_else(|| read(format!("{stem}.py"), None))
        });
        on_path.or_else(|| {
            let path = format!("_fallbacks/{stem}.py");
            let bytes = library_file(&path)?.into();
            Some(ModuleSource { path, bytes, builtin: true, directories: None })
        })
    }

    fn submodule_names(&self, package: &str) -> Vec<String> {
        let prefix = qualify(package, "").replace('.', "/");
        let builtin =
            LIBRARY.iter().filter_map(|file| file.0.strip_prefix(&prefix)?.split('/').next());
        let listed = self.search_path(package).into_iter().flat_map(|directory| {
            let directory = if directory.is_empty() { "." } else { &directory };
            let mut names = self.system.list_directory(directory).unwrap_or_default();
            names.sort();
            names
        });
        let files = builtin.map(str::to_owned).chain(listed).chain(["sys".to_owned()]);
        files
            .map(|file| file.trim_end_matches(".py").to_owned())
            .filter(|n| !n.contains('.'))
            .collect()
    }

    fn no_module(&self, package: &str, name: &str) -> Exception {
        let similar = super::closest_name(name, self.submodule_names(package));
        let help = match similar {
            Some(similar) => format!("did you mean `{}`?", qualify(package, &similar)),
            None => "it is not built in, not in the target's folder and not under any import root"
                .into(),
        };
        let message = format!("No module named {}", qualify(package, name));
        self.detailed_error(Type::ImportError, &message, Detail::Help(help))
    }

    pub(crate) fn run_module(&mut self, module: &Module, source: ModuleSource) -> Result<()> {
        let globals = &module.dict;
        globals.set_name("__file__", Value::str(&source.path));
        globals.set_name("__package__", Value::None);
        globals.set_name("__builtins__", Value::Module(self.builtins.clone()));
        if let Some(directories) = source.directories {
            globals.set_name("__path__", Value::list(directories.iter().map(Value::str)));
        }
        let file = self.sources.add(source.path, source.bytes, source.builtin);
        module.start.set(Span { file, start: 0, end: 0 });
        let code = self.parse(file, Mode::Module)?;
        globals.set_name("__doc__", code.doc.clone().map_or(Value::None, Value::Str));
        let frame = Frame::of_module(globals.clone(), globals.clone(), code.future);
        self.run(&Rc::new(frame), &code.body).map(drop)
    }

    fn parse(&mut self, file: FileId, mode: Mode) -> Result<ast::Module> {
        let source = self.sources.file(file).expect("the file was just added");
        if source.bytes.len() > MAX_SOURCE {
            let (path, limit) = (&source.path, MAX_SOURCE >> 20);
            raise!(
                self,
                MemoryError,
                "`{path}` is longer than the limit of {limit} MB for a source"
            );
        }
        // A tree takes at least this multiple of its text.
        self.reserve::<[u8; 8]>(source.bytes.len() as u64)?;
        let mut code = kindling_syntax::parse(file, &source.bytes, mode)
            .map_err(|e| self.refusal(Type::SyntaxError, *e))?;
        if !source.builtin {
            self.warnings.append(&mut code.warnings);
        }
        Ok(code)
    }

    /// Parses a string on behalf of the running code. Without a path, it is named after that code.
    pub(crate) fn compile(
        &mut self,
        text: &Value,
        path: Option<String>,
        mode: fn(ast::Future) -> Mode,
    ) -> Result<Rc<ast::Module>> {
        let bytes = match text.plain() {
            Value::Str(bytes) => bytes.clone(),
            Value::Unicode(text) => super::text::encode_utf8(text).into(),
            _ => raise!(self, TypeError, "expected a string or code, not {}", self.type_name(text)),
        };
        let (future, span) = match self.frames.last() {
            Some(frame) => (frame.future, frame.position.get()),
            None => (ast::Future::default(), Span::NONE),
        };
        let path = path.unwrap_or_else(|| match self.sources.position(span) {
            Some(position) => format!("<string at {}:{}>", position.file, position.line),
            None => "<string>".to_owned(),
        });
        let file = self.sources.add(path, bytes, self.sources.is_builtin(span));
        Ok(Rc::new(self.parse(file, mode(future))?))
    }

    /// `exec` and `eval`.
    pub(crate) fn run_dynamic(
        &mut self,
        code: &Value,
        globals: &Value,
        locals: &Value,
        mode: fn(ast::Future) -> Mode,
    ) -> Result {
        let given = |namespace: &Value| match namespace.plain() {
            Value::None => Ok(None),
            Value::Dict(dict) => Ok(Some(dict.clone())),
            _ => Err(self.error(Type::TypeError, "the globals and locals of code must be dicts")),
        };
        let (globals, locals) = match (given(globals)?, given(locals)?) {
            (Some(globals), locals) => (globals.clone(), locals.unwrap_or(globals)),
            (None, locals) => {
                let frame = self.current_frame()?;
                (frame.globals.clone(), locals.unwrap_or_else(|| frame.locals()))
            }
        };
        let code = match code {
            Value::Code(code) => match &code.body {
                CodeBody::Module(code) => code.clone(),
                CodeBody::Function(_) => {
                    raise!(self, TypeError, "running the code of a function is not supported")
                }
            },
            Value::Instance(file) if file.base.is_none() => {
                let text = self.call_method(code, "read", &[])?;
                self.compile(&text, None, mode)?
            }
            text => self.compile(text, None, mode)?,
        };
        if globals.get_name("__builtins__").is_none() {
            globals.set_name("__builtins__", Value::Module(self.builtins.clone()));
        }
        self.run(&Rc::new(Frame::of_module(globals, locals, code.future)), &code.body)
    }

    pub(crate) fn current_frame(&self) -> Result<Rc<Frame>> {
        let frame = self.frames.last().cloned();
        frame.ok_or_else(|| self.error(Type::RuntimeError, "this works only at import time"))
    }
}
