//! The modules that have been imported.

use std::rc::Rc;

use crate::protocols::attributes::namespace;
use crate::{Dict, Module, Value};

pub(crate) struct ModuleTable {
    /// `__builtin__`
    pub builtins: Rc<Module>,
    pub sys: Rc<Module>,
    /// `sys.modules`, which the program may change.
    pub loaded: Rc<Dict>,
    /// The library's own copy of each module that a file on the path may replace in `loaded`.
    pub replaceable: Rc<Dict>,
}

impl ModuleTable {
    pub fn new() -> ModuleTable {
        let (builtins, sys) = (Module::new("__builtin__"), Module::new("sys"));
        let table = ModuleTable { builtins, sys, loaded: Dict::new(), replaceable: Dict::new() };
        table.add(&table.builtins);
        table.add(&table.sys);
        table
    }

    /// Any object: a program may put one in a module's place.
    pub fn get(&self, name: &str) -> Option<Value> {
        self.loaded.get_name(name)
    }

    pub fn add(&self, module: &Rc<Module>) {
        self.loaded.set_name(module.name, Value::Module(module.clone()));
    }

    /// The folders that hold the modules of a package. The package "" stands for `sys.path`.
    pub fn search_path(&self, package: &str) -> Vec<String> {
        let path = match self.get(package) {
            Some(module) => namespace(&module).and_then(|dict| dict.get_name("__path__")),
            _ => self.sys.dict.get_name("path").filter(|_| package.is_empty()),
        };
        let path = path.and_then(|path| path.as_sequence()).unwrap_or_default();
        path.iter().filter_map(|directory| directory.as_str().map(str::to_owned)).collect()
    }

    /// Empties the globals of every module, to break the cycles through them.
    pub fn clear(&self) {
        for module in self.loaded.values().into_iter().chain(self.replaceable.values()) {
            if let Value::Module(module) = module {
                module.dict.clear();
            }
        }
    }
}
