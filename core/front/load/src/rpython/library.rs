//! `core/lib`: the parts of Python 2.7's and RPython's libraries that are built in.
//!
//! Every Python file there is embedded, so a new module needs no entry here.

use std::cell::Cell;
use std::rc::Rc;

use kindling_abi::Gc;
use kindling_source::Span;

use super::absent;
use crate::{Interpreter, Library, LibraryFile, Module, Result, Value};

// `build.rs` lists `RPYTHON_FILES` and `ALL_FILES`.
include!(concat!(env!("OUT_DIR"), "/library.rs"));

/// The modules that win over the path, as they do in Python, which has them compiled in.
const FIXED: &[&str] = &["__future__", "errno", "gc", "itertools", "math", "time"];

/// Attributes that are imported on first use, to keep start-up short. A row has the module, the
/// module that defines the attributes, and their names.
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

#[derive(Default)]
pub struct RPythonLibrary {
    /// The memory management that the program is translated for, which the library can ask.
    gc: Gc,
    with_python3: Cell<Option<&'static [LibraryFile]>>,
}

impl RPythonLibrary {
    pub fn new(gc: Gc) -> RPythonLibrary {
        RPythonLibrary { gc, ..RPythonLibrary::default() }
    }

    /// Adds Python 3's run time and standard library. Nothing else leads to their text, so the npm
    /// package can load it on demand.
    #[inline(never)]
    pub fn add_python3(&self) {
        self.with_python3.set(Some(ALL_FILES));
    }

    /// The module `_abi`: the constants that the collector shares with the compiler.
    fn abi_module(&self) -> Rc<Module> {
        let module = Module::new("_abi");
        for &(name, value) in kindling_abi::NAMED {
            module.dict.set_name(name, Value::Int(value.into()));
        }
        module.dict.set_name("COUNTS_REFERENCES", Value::Bool(self.gc == Gc::Refcount));
        module
    }
}

impl Library for RPythonLibrary {
    fn files(&self) -> &'static [LibraryFile] {
        self.with_python3.get().unwrap_or(RPYTHON_FILES)
    }

    fn is_fixed(&self, module: &str) -> bool {
        FIXED.contains(&module)
    }

    fn module_before_path(&self, name: &str) -> Option<Rc<Module>> {
        if name == "_abi" { Some(self.abi_module()) } else { absent::before_path(name) }
    }

    fn module_after_path(&self, name: &str) -> Option<Rc<Module>> {
        absent::after_path(name)
    }

    fn is_stand_in(&self, module: &Module) -> bool {
        absent::is_absent(module)
    }

    fn lazy_attribute(
        &self,
        vm: &mut Interpreter,
        module: &Module,
        name: &str,
    ) -> Result<Option<Value>> {
        let is_builtin = module.start() == Span::NONE || vm.sources.is_builtin(module.start());
        match DEFERRED.iter().find(|row| module.name == row.0 && row.2.contains(&name)) {
            Some((_, source, _)) if is_builtin => vm.import_name(source, name).map(Some),
            _ => absent::stand_in(vm, module, name),
        }
    }

    fn lazy_names(&self, module: &Module) -> Vec<&'static str> {
        let rows = DEFERRED.iter().filter(|row| module.name == row.0);
        rows.flat_map(|row| row.2).copied().collect()
    }

    /// Programs catch a failed import from `rpython` and go on with dummy hints, so without a JIT.
    fn cost_of_fallback(&self, package: &str) -> Option<&'static str> {
        (package == "rpython").then_some(
            "if the error is caught, its fallback runs in place of RPython's library and hints",
        )
    }

    /// The limit that RPython's own translator sets.
    fn recursion_limit(&self) -> usize {
        2000
    }
}
