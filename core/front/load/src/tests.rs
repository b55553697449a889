//! The scripts in `core/tests/load` print what Python 2.7 prints for them, which is in `NAME.out`.
//! The tests written out here cover what differs from Python: imports, messages and limits.

use std::rc::Rc;

use kindling_source::{Diagnostic, Span};
use kindling_system::testing::Files;

use crate::rpython::{RPythonLibrary, target};
use crate::testing::import;
use crate::{ImportLimits, ImportOptions, Interpreter, Library, Module, Value};

fn start(files: &[(&str, &str)], options: ImportOptions) -> (Interpreter, Rc<Files>) {
    let system = Files::new(files);
    (Interpreter::new(system.clone(), Rc::new(RPythonLibrary::default()), options), system)
}

fn limited(limits: ImportLimits) -> ImportOptions {
    ImportOptions { limits, ..ImportOptions::default() }
}

fn run_main(vm: &mut Interpreter, path: &str) -> crate::Result<Rc<Module>> {
    let bytes = vm.importer().read_main(path)?;
    vm.importer().run_main(path, bytes)
}

/// What the first file prints.
fn output_with(files: &[(&str, &str)], options: ImportOptions) -> String {
    let (mut vm, system) = start(files, options);
    if let Err(error) = run_main(&mut vm, files[0].0) {
        panic!("{:#?}", vm.diagnostic(&error, Span::NONE));
    }
    String::from_utf8(system.errors.take()).unwrap()
}

fn output(source: &str) -> String {
    output_with(&[("main.py", source)], ImportOptions::default())
}

/// Where the first file is refused, and why.
fn refusal_with(files: &[(&str, &str)], options: ImportOptions) -> (String, Diagnostic) {
    let (mut vm, _) = start(files, options);
    let entry =
        run_main(&mut vm, files[0].0).and_then(|module| target::entry_point(&mut vm, &module, &[]));
    let diagnostic = vm.diagnostic(&entry.unwrap_err(), Span::NONE);
    (vm.sources.position(diagnostic.span).unwrap().to_string(), diagnostic)
}

fn refusal(source: &str) -> (String, Diagnostic) {
    refusal_with(&[("main.py", source)], ImportOptions::default())
}

macro_rules! scripts {
    ($($name:ident)*) => {$(
        #[test]
        fn $name() {
            let files = [
                (concat!(stringify!($name), ".py"), include_str!(concat!("../tests/programs/", stringify!($name), ".py"))),
                ("checking.py", include_str!("../tests/programs/checking.py")),
            ];
            let printed = output_with(&files, ImportOptions::default());
            let expected = include_str!(concat!("../tests/programs/", stringify!($name), ".out"));
            for (printed, expected) in printed.lines().zip(expected.lines()) {
                assert_eq!(printed, expected);
            }
            assert_eq!(printed.len(), expected.len());
        }
    )*};
}

scripts!(classes containers control_flow frames iterators long_containers lookups number_edges
    numbers_and_text standard_modules tool_modules);

#[test]
fn every_built_in_module_imports() {
    let (mut vm, _) = import("");
    for (path, _) in RPythonLibrary::default().files() {
        let path = path.strip_prefix("_fallbacks/").unwrap_or(path);
        let name = path.trim_end_matches(".py").trim_end_matches("/__init__").replace('/', ".");
        if let Err(error) = vm.importer().import(&name) {
            panic!("{name}: {}", vm.describe(&error));
        }
    }
}

#[test]
fn python_3_spellings_work() {
    let source = "
class A(object):
    def name(self) -> str: return 'a'
class B(A):
    def name(self): return super().name() + 'b'
width = 6
print(f'{B().name()!r:>{width}}|{1.5:.2f}', 2, sep='-', end='.')";
    assert_eq!(output(source), "  'ab'|1.50-2.");
}

#[test]
fn packages_import_relatively_and_in_cycles() {
    let files = [
        (
            "app/main.py",
            "import pkg.sub.leaf, extra\nfrom pkg import *\nprint pkg.sub.leaf.found, b.name",
        ),
        ("app/pkg/__init__.py", "__all__ = ['b']"),
        ("app/pkg/a.py", "name = 'a'\nimport b"),
        ("app/pkg/b.py", "from . import a\nname = a.name + 'b'"),
        ("app/pkg/extra.py", "name = 'inner'"),
        ("app/pkg/sub/__init__.py", ""),
        (
            "app/pkg/sub/leaf.py",
            "from ..a import b\nfrom .. import strict\nfound = b.name, strict.extra.name",
        ),
        ("app/pkg/strict.py", "from __future__ import absolute_import\nimport extra"),
        ("root/extra.py", "name = 'outer'"),
    ];
    let options = ImportOptions { path: vec!["root".into()], ..ImportOptions::default() };
    assert_eq!(output_with(&files, options), "('ab', 'outer') ab\n");
}

#[test]
fn a_built_in_package_wins_and_takes_the_rest_from_the_path() {
    let files = [
        (
            "main.py",
            "from rpython.rlib import jit, added\nprint hasattr(jit, 'JitDriver'), added.x",
        ),
        ("rpython/rlib/jit.py", "raise ValueError"),
        ("rpython/rlib/added.py", "x = 1"),
    ];
    assert_eq!(output_with(&files, ImportOptions::default()), "True 1\n");
}

#[test]
fn a_fallback_yields_to_the_programs_own_module() {
    let main = ("main.py", "import stat\nprint hasattr(stat, 'S_ISDIR')");
    assert_eq!(output_with(&[main], ImportOptions::default()), "True\n");
    assert_eq!(output_with(&[main, ("stat.py", "mean = 1")], ImportOptions::default()), "False\n");
}

#[test]
fn what_is_never_called_imports() {
    let source = "
import pdb, logging, py, unittest.case
from rpython.rlib import rsocket
from rpython.jit.metainterp.test.support import LLJitMixin
log = logging.getLogger('x')
log.debug('passes')
class Test(LLJitMixin, unittest.TestCase):
    @py.test.mark.skipif('True')
    def test(self): pass
for use in pdb.set_trace, rsocket.RSocket, lambda: bool(log.disabled), lambda: list(log.handlers):
    try: use()
    except NotImplementedError as error: print error
import random
print random.mine";
    let files = [
        ("main.py", source),
        ("random.py", "mine = 4"),
        ("rpython/rlib/rsocket.py", "raise ValueError"),
    ];
    let expected = "Kindling has no `pdb.set_trace`\nKindling has no `rpython.rlib.rsocket.RSocket`
Kindling has no `logging.getLogger.disabled`\nKindling has no `logging.getLogger.handlers`\n4\n";
    assert_eq!(output_with(&files, ImportOptions::default()), expected);
}

#[test]
fn a_failed_import_from_rpython_is_a_warning_even_if_caught() {
    let source = "
for _ in 1, 2:
    try: from rpython.rlib.jit import elidable, no_such_hint
    except ImportError: pass
try: import rpython.rlib.no_such_module
except ImportError: pass
try: import no_such_module
except ImportError: pass
import importlib
importlib.import_module('rpython.nothing')";
    let (mut vm, _) = start(&[("main.py", source)], ImportOptions::default());
    assert!(run_main(&mut vm, "main.py").is_err());
    let line = |warning: &Diagnostic| vm.sources.position(warning.span).unwrap().line;
    assert_eq!(vm.warnings.failed_imports.iter().map(line).collect::<Vec<_>>(), [3, 5, 10]);
    assert!(vm.warnings.failed_imports[0].message.contains("'no_such_hint' from rpython.rlib.jit"));
}

#[test]
fn files_are_read_by_lines() {
    let source =
        "with open('data') as f:\n    print repr(f.readline()), f.tell(), list(f)\nprint f.closed";
    let files = [("main.py", source), ("data", "a\nb\nc")];
    assert_eq!(output_with(&files, ImportOptions::default()), "'a\\n' 2 ['b\\n', 'c']\nTrue\n");
}

#[test]
fn an_exception_points_at_the_users_line() {
    let files = [
        ("main.py", "import table\ntable.build()"),
        ("table.py", "import string\ndef build():\n    x = string.maketrans('a', '')"),
    ];
    let (position, diagnostic) = refusal_with(&files, ImportOptions::default());
    assert_eq!(position, "table.py:3:9");
    assert_eq!(diagnostic.message, "ValueError: maketrans arguments must have same length");
    let traceback = r#"Traceback (most recent call last):
  File "main.py", line 2, in <module>
    table.build()
  File "table.py", line 3, in build
    x = string.maketrans('a', '')"#;
    assert_eq!(diagnostic.notes, [traceback]);
}

#[test]
fn an_exception_points_at_the_innermost_expression() {
    for (statement, column) in [
        ("return 1 + a.missing", 16),
        ("if a and not a < late: pass", 22),
        ("if not a in a: pass", 12),
        ("a += late", 10),
        ("return f(a.missing())", 14),
        ("return [a * None for _ in 'x']", 13),
    ] {
        let (position, _) = refusal(&format!("def f(a):\n    {statement}\n    late = 0\nf(1)"));
        assert_eq!(position, format!("main.py:2:{column}"), "{statement}");
    }
}

#[test]
fn a_syntax_error_points_into_the_imported_file() {
    let files = [("main.py", "import broken"), ("broken.py", "\nx = = 1")];
    assert_eq!(refusal_with(&files, ImportOptions::default()).0, "broken.py:2:5");
}

#[test]
fn misspelt_names_get_a_suggestion() {
    for (source, suggestion) in [
        ("counter = 1\nprint countre", "counter"),
        ("def f(length): return lenght\nf(1)", "length"),
        ("[].apend(1)", "append"),
        ("import rpython.rlib.rstrings", "rpython.rlib.rstring"),
        ("from rpython.rlib.jit import JITDriver", "JitDriver"),
        ("from rpython.rlib import objectmodle", "objectmodel"),
    ] {
        assert_eq!(refusal(source).1.help, Some(format!("did you mean `{suggestion}`?")));
    }
    assert_eq!(refusal("print nothing_like_it").1.help, None);
}

#[test]
fn the_entry_point_is_found_in_each_form() {
    for ending in [
        "def target(*args): return run, None",
        "def target(driver, args):\n    driver.exe_name = args[0]\n    return run",
        "entry_point = run",
        "main = run",
    ] {
        let (mut vm, module) = import(&format!("def run(argv): pass\n{ending}"));
        let entry = target::entry_point(&mut vm, &module, &["name".into()]).unwrap();
        assert!(entry.is(&module.dict.get_name("run").unwrap()), "{ending}");
    }
    assert_eq!(refusal("x = 1").1.message, "this program has no entry point");
    assert_eq!(refusal("\ndef target(*args): return 1").0, "main.py:2:1");
}

#[test]
fn recursion_of_every_kind_ends_in_an_error() {
    let prelude = "
import sys
sys.setrecursionlimit(10 ** 9)
from itertools import chain as join, izip
deep, chain, joined, zipped, numbered = (), iter([1]), [1], [1], [1]
for i in xrange(20000):
    deep, chain = (deep,), (x for x in chain)
    joined, zipped, numbered = join(joined), izip(zipped), enumerate(numbered)
a, b = [], []
a.append(a); b.append(b)
class Loop(object):
    def __getattr__(self, name): return self.other
Loop.__call__ = Loop()
";
    let attempts = "
for attempt in ['repr(deep)', 'hash(deep)', 'id(deep)', 'a == b', 'Loop().x', 'Loop()()', 'next(chain)',
                'next(joined)', 'next(zipped)', 'next(numbered)']:
    try: eval(attempt)
    except RuntimeError: print 'stopped',";
    assert_eq!(output(&format!("{prelude}{attempts}")), ["stopped"; 10].join(" "));
}

#[test]
fn long_chains_are_freed_without_recursion() {
    let source = "
class Node(object): pass
head = None
for i in xrange(20000):
    node = Node()
    node.next = [(head,)]
    head = node
head = node = None
print 'freed'";
    assert_eq!(output(source), "freed\n");
}

#[test]
fn the_deadline_cannot_be_caught() {
    for endless in ["while 1: pass", "any(iter(int, 1))", "3 ** 10 ** 9", "sum(xrange(10 ** 15))"] {
        let source = format!("while 1:\n    try:\n        {endless}\n    except: pass");
        let options = limited(ImportLimits { deadline_ms: Some(10.0), ..ImportLimits::default() });
        let (position, diagnostic) = refusal_with(&[("main.py", &source)], options);
        assert_eq!(diagnostic.message, "the time limit passed at import time");
        assert!(position.starts_with("main.py:3:"), "{position}");
    }
}

#[test]
fn huge_allocations_are_refused() {
    for source in [
        "'x' * 10 ** 12",
        "[0] * 10 ** 30",
        "range(10 ** 12)",
        "1 << 10 ** 12",
        "7 ** 10 ** 12",
        "'%999999999999d' % 1",
        "''.ljust(10 ** 12)",
        "bytearray(10 ** 12)",
        "s = 'x'\nwhile 1: s += s",
        "list(iter(int, 1))",
        "d = {}\nwhile 1: d[len(d)] = 0",
    ] {
        let options = limited(ImportLimits { max_memory: 1 << 20, ..ImportLimits::default() });
        let (_, diagnostic) = refusal_with(&[("main.py", source)], options);
        assert!(diagnostic.message.starts_with("MemoryError"), "{source}");
    }
}

#[test]
fn builtins_survive_odd_arguments() {
    let files = [
        ("main.py", "import odd_arguments\nprint odd_arguments.exercise(4)"),
        ("odd_arguments.py", include_str!("../tests/programs/odd_arguments.py")),
    ];
    let calls = output_with(
        &files,
        limited(ImportLimits { max_memory: 1 << 20, ..ImportLimits::default() }),
    );
    assert!(calls.trim().parse::<u32>().unwrap() > 4000);
}

#[test]
fn identities_are_the_same_in_every_run() {
    let identities = || {
        let (_vm, module) = import("a, b, c, d = [], [], (1, 'x'), (1, 'x')");
        ["a", "b", "c", "d"].map(|name| module.dict.get_name(name).as_ref().map(Value::identity))
    };
    let first = identities();
    assert_eq!(first, identities());
    assert!(first[0] != first[1] && first[2] == first[3]);
}
