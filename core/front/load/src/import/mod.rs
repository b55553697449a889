//! Imports modules: finds each, runs it once and remembers it.
//!
//! A file on the path wins over a top-level module of the built-in [`Library`], unless that module
//! is fixed, but the library goes on using its own. A built-in package wins over the path, and takes
//! the modules that it lacks from packages of its name there.

mod finder;
mod library;
mod table;

use std::rc::Rc;

use kindling_source::{Diagnostic, Span};
use kindling_syntax::Name;

pub(crate) use self::finder::{ModuleFinder, ModuleSource};
pub use self::library::{Library, LibraryFile};
pub(crate) use self::table::ModuleTable;
use crate::eval::source::run_module;
use crate::objects::exception::ErrorDetail;
use crate::{Dict, Exception, Interpreter, Module, Result, Type, Value, builtins, closest_name};

fn qualify(package: &str, name: &str) -> String {
    if package.is_empty() { name.to_owned() } else { format!("{package}.{name}") }
}

/// The module that an `import` statement names, and where the statement stands.
#[derive(Clone, Copy)]
pub struct ImportRequest<'a> {
    /// The globals of the importing code.
    pub globals: &'a Dict,
    pub span: Span,
    /// The number of leading dots.
    pub level: u32,
    /// Whether to try the importer's package before the roots, as Python 2 does by default.
    pub is_implicitly_relative: bool,
    pub path: &'a [Name],
}

/// Borrows the whole interpreter, since importing a module runs it.
pub struct Importer<'a> {
    vm: &'a mut Interpreter,
}

impl Interpreter {
    pub fn importer(&mut self) -> Importer<'_> {
        Importer { vm: self }
    }

    /// `from module import name` as the library would do it: the program can't replace `module`.
    pub fn import_name(&mut self, module: &str, name: &str) -> Result {
        let module = self.importer().import(module)?;
        self.importer().member(&module, name)
    }
}

impl Importer<'_> {
    pub fn read_main(&mut self, path: &str) -> Result<Vec<u8>> {
        self.vm.system.read_file(path).map_err(|errno| {
            let message = format!("can't read {path}: {errno}");
            self.vm.classes.refusal(Type::IOError, Diagnostic::error(Span::NONE, message))
        })
    }

    /// Runs the main file as a module named after it (not `__main__`), with its folder on the path.
    pub fn run_main(&mut self, path: &str, bytes: Vec<u8>) -> Result<Rc<Module>> {
        let (folder, file) = path.split_at(path.rfind(['/', '\\']).map_or(0, |slash| slash + 1));
        let folder = folder.strip_suffix('/').filter(|rest| !rest.is_empty()).unwrap_or(folder);
        if let Some(Value::List(roots)) = self.vm.modules.sys.dict.get_name("path") {
            roots.items.borrow_mut().insert(0, Value::str(folder));
        }
        let name = file.strip_suffix(".py").unwrap_or(file).replace('.', "_");
        let module = Module::new(&name);
        if !self.vm.finder.is_in_library(&name) && self.vm.modules.get(&name).is_none() {
            self.vm.modules.add(&module);
        }
        self.run_text(&module, path.to_owned(), bytes).map(|()| module)
    }

    /// Runs a source of the program's as a module that no import finds.
    pub fn run_text(
        &mut self,
        module: &Module,
        path: String,
        text: impl Into<Vec<u8>>,
    ) -> Result<()> {
        let bytes = text.into().into();
        run_module(self.vm, module, ModuleSource { path, bytes, builtin: false, directories: None })
    }

    /// Imports by absolute dotted name as the library would, and gives the last module of the path.
    pub fn import(&mut self, name: &str) -> Result {
        match self.vm.modules.get(name) {
            _ if self.vm.finder.is_replaceable("", name) => self.library_copy(name),
            Some(module) => Ok(module),
            None => {
                Ok(self.import_within("", &name.split('.').map(Name::new).collect::<Vec<_>>())?.1)
            }
        }
    }

    /// Gives the first and the last module of the statement's path.
    pub fn import_path(&mut self, request: ImportRequest<'_>) -> Result<(Value, Value)> {
        let ImportRequest { globals, span, level, is_implicitly_relative, path } = request;
        let importer = globals.get_name("__name__").unwrap_or_default();
        let parent = |name| str::rsplit_once(name, '.').map_or("", |(parent, _)| parent);
        let importer = importer.as_str().unwrap_or_default();
        let is_package = globals.get_name("__path__").is_some();
        let mut package = if is_package { importer } else { parent(importer) };
        if level > 0 {
            package = (1..level).fold(package, |package, _| parent(package));
            if package.is_empty() {
                raise!(self.vm, ValueError, "this relative import reaches outside any package");
            }
        } else if !is_implicitly_relative
            || package.is_empty()
            || !self.has_submodule(package, &path[0])
        {
            package = "";
        }
        let modules = match path {
            [name]
                if self.vm.sources.is_builtin(span)
                    && self.vm.finder.is_replaceable(package, name) =>
            {
                self.library_copy(name).map(|module| (module.clone(), module))
            }
            _ => self.import_within(package, path),
        };
        modules.inspect_err(|error| self.warn_of_failure(path, span, error))
    }

    /// One name of a `from path import ...` statement, whose module is `module`.
    pub fn import_from(&mut self, path: &[Name], module: &Value, name: Name, span: Span) -> Result {
        self.member(module, &name).inspect_err(|error| self.warn_of_failure(path, span, error))
    }

    /// An attribute of a module, or else its submodule.
    pub(crate) fn member(&mut self, module: &Value, name: &str) -> Result {
        if let Some(value) = self.vm.find_attr(module, name)? {
            return Ok(value);
        }
        let package = self.vm.get_attr(module, "__name__")?;
        let package = self.vm.name_of(&package)?;
        self.submodule(&package, name)?.ok_or_else(|| {
            let mut known = self.submodule_names(&package);
            known.extend(self.vm.attribute_names(module).iter().map(Name::to_string));
            let message = format!("cannot import name '{name}' from {package}");
            self.vm.classes.detailed_error(
                Type::ImportError,
                &message,
                ErrorDetail::suggest(name, known),
            )
        })
    }

    /// An attribute that the library adds to a module on first use.
    pub(crate) fn lazy_attribute(&mut self, module: &Module, name: &str) -> Result<Option<Value>> {
        let value = self.vm.finder.library.clone().lazy_attribute(self.vm, module, name)?;
        Ok(value.inspect(|value| module.dict.set_name(name, value.clone())))
    }

    /// Makes the lazy attributes of a module, so that `import *` finds them in its dict.
    pub(crate) fn make_lazy_attributes(&mut self, module: &Value) -> Result<()> {
        let Value::Module(plain) = module else { return Ok(()) };
        let mut names = self.vm.finder.library.lazy_names(plain).into_iter();
        names.try_for_each(|name| self.vm.get_attr(module, name).map(drop))
    }

    fn warn_of_failure(&mut self, path: &[Name], span: Span, error: &Exception) {
        if error.is(Type::ImportError)
            && let Some(root) = path.first()
            && let Some(cost) = self.vm.finder.library.cost_of_fallback(root)
            && !self.vm.sources.is_builtin(span)
            && self.vm.warnings.failed_imports.iter().all(|warning| warning.span != span)
        {
            let message = format!("this import fails with {}", self.vm.describe(error));
            self.vm.warnings.failed_imports.push(Diagnostic::warning(span, message).note(cost));
        }
    }

    /// The library's own version of a module that the path may replace.
    fn library_copy(&mut self, name: &str) -> Result {
        let copies = self.vm.modules.replaceable.clone();
        if let Some(module) = copies.get_name(name) {
            return Ok(module);
        }
        let source = self.vm.finder.library_source(format!("{name}.py"));
        self.run_into(&copies, name, source.ok_or_else(|| self.no_module("", name))?)
    }

    /// Runs a new module. It is in `table` meanwhile, so that cyclic imports find it.
    fn run_into(&mut self, table: &Dict, name: &str, source: ModuleSource) -> Result {
        let module = Module::new(name);
        table.set_name(name, Value::Module(module.clone()));
        run_module(self.vm, &module, source).inspect_err(|_| drop(table.remove_name(name)))?;
        Ok(Value::Module(module))
    }

    fn has_submodule(&self, package: &str, name: &str) -> bool {
        match self.vm.modules.get(&qualify(package, name)) {
            Some(module) => !module.is_none(),
            None => self.find_source(package, name).is_some(),
        }
    }

    fn import_within(&mut self, package: &str, path: &[Name]) -> Result<(Value, Value)> {
        let (mut package, mut first) = (package.to_owned(), None);
        let mut last = self.vm.modules.get(&package).unwrap_or_default();
        for name in path {
            last = self.submodule(&package, name)?.ok_or_else(|| self.no_module(&package, name))?;
            first.get_or_insert_with(|| last.clone());
            package = qualify(&package, name);
        }
        Ok((first.unwrap_or_else(|| last.clone()), last))
    }

    /// Imports one module of a package that has been imported. None if there is no such module.
    fn submodule(&mut self, package: &str, name: &str) -> Result<Option<Value>> {
        let (qualified, loaded) = (qualify(package, name), self.vm.modules.loaded.clone());
        if let Some(module) = loaded.get_name(qualified.as_str()) {
            return Ok(Some(module).filter(|module| !module.is_none()));
        }
        let library = self.vm.finder.library.clone();
        if !self.vm.finder.is_in_library(&qualified)
            && let Some(module) = builtins::native_module(self.vm, &qualified)
                .or_else(|| library.module_before_path(&qualified))
        {
            self.vm.modules.add(&module);
        } else if let Some(source) = self.find_source(package, name) {
            self.run_into(&loaded, &qualified, source)?;
        } else if self.vm.finder.is_replaceable(package, name) {
            loaded.set_name(name, self.library_copy(name)?);
        } else {
            let Some(module) = library.module_after_path(&qualified) else { return Ok(None) };
            self.vm.modules.add(&module);
        }
        // A module may have put another object in its place.
        let module = loaded.get_name(qualified.as_str());
        if let (Some(Value::Module(parent)), Some(module)) = (loaded.get_name(package), &module) {
            parent.dict.set_name(name, module.clone());
        }
        Ok(module)
    }

    fn find_source(&self, package: &str, name: &str) -> Option<ModuleSource> {
        self.vm.finder.find(&self.vm.modules.search_path(package), package, name)
    }

    fn submodule_names(&self, package: &str) -> Vec<String> {
        self.vm.finder.names_in(&self.vm.modules.search_path(package), package)
    }

    fn no_module(&self, package: &str, name: &str) -> Exception {
        let help = match closest_name(name, self.submodule_names(package)) {
            Some(similar) => format!("did you mean `{}`?", qualify(package, &similar)),
            None => "it is not built in, not in the target's folder and not under any import root"
                .into(),
        };
        let message = format!("No module named {}", qualify(package, name));
        self.vm.classes.detailed_error(Type::ImportError, &message, ErrorDetail::Help(help))
    }
}
