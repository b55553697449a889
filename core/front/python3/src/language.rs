//! The rule that says which language a program is, from its source alone.

use std::fmt;

use kindling_source::Sources;
use kindling_syntax::Mode;
use ruff_python_ast::Stmt;
use ruff_python_ast::statement_visitor::{self, StatementVisitor};
use typed_arena::Arena;

use crate::Request;
use crate::modules::{MAIN, Module, ModuleId, Modules};

/// Why a program is in the language that it is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reason {
    /// A file imports from a package that is there for RPython.
    Imports {
        path: String,
        package: &'static str,
    },
    OnlyPython2 {
        path: String,
    },
    DefinesTarget,
    /// The main file defines this function and never refers to it.
    UnusedEntryPoint(&'static str),
    NoSignOfRPython,
}

impl Reason {
    pub fn means_python3(&self) -> bool {
        *self == Reason::NoSignOfRPython
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Reason::Imports { path, package } => write!(f, "{path} imports from `{package}`"),
            Reason::OnlyPython2 { path } => write!(f, "{path} parses only as Python 2"),
            Reason::DefinesTarget => write!(f, "the main file defines `target`"),
            Reason::UnusedEntryPoint(name) => {
                write!(f, "the main file defines `{name}` and never refers to it")
            }
            Reason::NoSignOfRPython => write!(f, "nothing in it speaks for RPython"),
        }
    }
}

const RPYTHON_PACKAGES: [&str; 2] = ["rpython", "kindling.shader"];

pub fn choose_language(request: Request<'_>) -> Reason {
    let (mut sources, arena) = (Sources::default(), Arena::new());
    // With no library, only the program's own files are read.
    let mut modules = Modules::new(Request { library: &[], ..request }, &mut sources, &arena);
    if let Some(reason) = entry_point_of(modules.all[MAIN]) {
        return reason;
    }
    let mut next = 0;
    while next < modules.all.len() {
        let module = modules.all[ModuleId::from_u32(next as u32)];
        if let Some(reason) = examine(&mut modules, module) {
            return reason;
        }
        next += 1;
    }
    Reason::NoSignOfRPython
}

fn entry_point_of(main: &Module) -> Option<Reason> {
    let defines = |name: &str| main.scopes.functions.contains(name);
    if defines("target") {
        return Some(Reason::DefinesTarget);
    }
    let is_unused = |name: &&str| main.scopes.binds_global(name) && !main.scopes.reads_global(name);
    let unused = ["entry_point", "main"].into_iter().filter(is_unused);
    unused
        .into_iter()
        .find(|name| defines(name) || main.scopes.is_imported(name))
        .map(Reason::UnusedEntryPoint)
}

/// Looks for a sign of RPython in one file, and reads the files that it imports.
fn examine(modules: &mut Modules<'_>, module: &Module) -> Option<Reason> {
    let path = module.path.clone();
    if modules.errors.iter().any(|error| error.span.file == module.file) {
        let bytes = &modules.sources().file(module.file)?.bytes;
        if kindling_syntax::parse(module.file, bytes, Mode::Module).is_ok() {
            return Some(Reason::OnlyPython2 { path });
        }
        // A file that neither language can parse still shows what it was meant as.
        let text = String::from_utf8_lossy(bytes);
        return text.lines().find_map(|line| sign_in_line(line.trim_start(), module));
    }
    let mut imports = Imports::default();
    imports.visit_body(&module.body);
    for (level, name) in imports.0 {
        if let Some(package) = rpython_package(&name).filter(|_| level == 0) {
            return Some(Reason::Imports { path, package });
        }
        // Python 2 tries the importer's own package first.
        if modules.resolve(module, level, &name).is_err() && level == 0 {
            modules.resolve(module, 1, &name).ok();
        }
    }
    None
}

fn rpython_package(name: &str) -> Option<&'static str> {
    let is_within = |rest: &str| rest.is_empty() || rest.starts_with('.');
    RPYTHON_PACKAGES.into_iter().find(|package| name.strip_prefix(package).is_some_and(is_within))
}

fn sign_in_line(line: &str, module: &Module) -> Option<Reason> {
    let mut words = line.split([' ', '(']);
    match (words.next()?, words.next()?) {
        ("def", "target") if module.id == MAIN => Some(Reason::DefinesTarget),
        ("from" | "import", name) => {
            Some(Reason::Imports { path: module.path.clone(), package: rpython_package(name)? })
        }
        _ => None,
    }
}

/// The leading dots and the dotted name of all that a file may import.
#[derive(Default)]
struct Imports(Vec<(u32, String)>);

impl StatementVisitor<'_> for Imports {
    fn visit_stmt(&mut self, statement: &Stmt) {
        match statement {
            Stmt::Import(import) => {
                self.0.extend(import.names.iter().map(|it| (0, it.name.to_string())))
            }
            Stmt::ImportFrom(import) => {
                let module = import.module.as_deref().unwrap_or_default();
                let members = import.names.iter().map(|it| format!("{module}.{}", it.name));
                self.0.extend(members.map(|name| (import.level, name)));
            }
            _ => statement_visitor::walk_stmt(self, statement),
        }
    }
}
