//! What the interpreter asks of its built-in library.

use std::rc::Rc;

use crate::{Interpreter, Module, Result, Value};

/// A file of a library: its path, such as `os/path.py`, and its text.
pub type LibraryFile = (&'static str, &'static [u8]);

/// The modules that are built into an interpreter, and the rules that go with them.
///
/// Besides the modules that programs import, a library has those that the builtins delegate to:
/// `_codecs`, `_complex`, `_floats` and `_views`.
pub trait Library {
    /// Sorted by path. A file under `_fallbacks/` is used only if the path has no such module.
    fn files(&self) -> &'static [LibraryFile];

    /// Whether this top-level module of the library wins over a file of its name on the path.
    fn is_fixed(&self, module: &str) -> bool;

    /// A module that has no file, and wins over the path.
    fn module_before_path(&self, name: &str) -> Option<Rc<Module>>;

    /// A module that has no file, for when the path lacks it too.
    fn module_after_path(&self, name: &str) -> Option<Rc<Module>>;

    /// Whether the module only pretends to exist, so that a program's own fallback is better.
    fn is_stand_in(&self, module: &Module) -> bool;

    /// Makes an attribute that a module's dict lacks. The result is stored there.
    fn lazy_attribute(
        &self,
        vm: &mut Interpreter,
        module: &Module,
        name: &str,
    ) -> Result<Option<Value>>;

    /// The lazy attributes that `from module import *` must make.
    fn lazy_names(&self, module: &Module) -> Vec<&'static str>;

    /// What a program loses if it catches a failed import from this package, if that is worth a
    /// warning.
    fn cost_of_fallback(&self, package: &str) -> Option<&'static str>;

    /// The initial value of `sys.getrecursionlimit()`.
    fn recursion_limit(&self) -> usize;
}
