//! Modules that programs import but seldom call: debuggers, test helpers, RPython's own translator.
//!
//! Each imports as an empty module whose every attribute is a stand-in from `core/lib/_absent.py`.
//! A stand-in is refused by name where the running program would need it.

use std::rc::Rc;

use kindling_syntax::Name;

use super::Mark;
use crate::{Interpreter, Module, Result, Value};

/// Modules that only translate, test or log. Calling a stand-in of theirs at import time gives
/// another stand-in. They win over the path, where importing one would load RPython's whole
/// translator.
const TOOLS: &str = "py.test py.log py.io rpython.annotator rpython.config rpython.conftest \
    rpython.flowspace rpython.jit.backend rpython.jit.codewriter rpython.jit.metainterp \
    rpython.jit.tool rpython.memory.gc rpython.memory.gctransform rpython.rtyper \
    rpython.tool.udir rpython.tool.ansi_print rpython.translator.backendopt rpython.translator.c \
    rpython.translator.driver rpython.translator.interactive rpython.translator.platform \
    rpython.translator.tool rpython.translator.translator";

/// Test and logging tools from outside RPython. They behave as [`TOOLS`], unless the path has them.
const OUTSIDE_TOOLS: &str = "doctest dotviewer logging pytest unittest warnings";

/// The modules of `rpython.rlib` that wrap C. These win over the path too.
const BINDINGS: &str = "_rsocket_rffi clibffi jit_libffi libffi rdynload rmmap rpoll \
    rposix_environ rsignal rsocket rstacklet rtermios rurandom rvmprof rzlib";

/// The standard modules that are not built in, unless the path has them.
const STANDARD: &str = "argparse array ast base64 binascii bisect cPickle cProfile cmd code codecs \
    csv ctypes datetime decimal difflib dis fcntl fractions getopt heapq imp \
    locale marshal mmap multiprocessing optparse pdb pickle pkgutil platform pprint profile random \
    readline resource select shlex shutil signal socket subprocess termios textwrap \
    thread threading timeit tokenize traceback tty unicodedata urllib urllib2 uuid zlib";

/// Whether `name` is in the list, or inside a package that is.
fn lists(list: &str, name: &str) -> bool {
    let is_within = |rest: &str| rest.is_empty() || rest.starts_with('.');
    list.split(' ').any(|listed| name.strip_prefix(listed).is_some_and(is_within))
}

/// The full name of the missing member that `value` stands in for, if it is a stand-in or derives
/// from one.
pub fn absent_name(value: &Value) -> Option<Name> {
    Mark::Absent.inherited(value.as_class()?)?.as_str().map(Name::new)
}

pub(super) fn is_absent(module: &Module) -> bool {
    Mark::Absent.get(&module.dict).is_some()
}

fn module(name: &str, is_tool: bool) -> Rc<Module> {
    let module = Module::new(name);
    Mark::Absent.set(&module.dict, is_tool.into());
    module
}

/// The absent module of this name, if it wins over the path.
pub(super) fn before_path(name: &str) -> Option<Rc<Module>> {
    let is_binding = name.strip_prefix("rpython.rlib.").is_some_and(|name| lists(BINDINGS, name));
    (is_binding || lists(TOOLS, name)).then(|| module(name, !is_binding))
}

/// The absent module of this name, once the path has turned out to lack it.
pub(super) fn after_path(name: &str) -> Option<Rc<Module>> {
    let is_tool = lists(OUTSIDE_TOOLS, name);
    (is_tool || lists(STANDARD, name)).then(|| module(name, is_tool))
}

/// Makes an attribute of an absent module. Names such as `__path__` stay missing, since they would
/// change how the module is imported.
pub(super) fn stand_in(vm: &mut Interpreter, module: &Module, name: &str) -> Result<Option<Value>> {
    let Some(is_tool) = Mark::Absent.get(&module.dict).filter(|_| !name.starts_with("__")) else {
        return Ok(None);
    };
    let args = [Value::str(format!("{}.{name}", module.name)), is_tool];
    vm.call_library("_absent", "stand_in", &args).map(Some)
}
