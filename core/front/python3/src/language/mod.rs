//! The rule that says which language a program is, from its source alone.
//!
//! It is applied to each file's [`Outline`] in two steps. The first has only our own parser, so that the
//! usual RPython program needs nothing of Python 3's. Whatever sign it finds, the second would find one too.

mod outline;

use std::fmt;

use kindling_source::Sources;
use kindling_syntax::Mode;
use outline::Outline;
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

    /// With any other reason, `--python 3` might translate the program.
    pub fn rules_out_python3(&self) -> bool {
        matches!(self, Reason::Imports { .. } | Reason::OnlyPython2 { .. })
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

/// The first step, which passes over each file that is not Python 2.
pub fn plain_sign_of_rpython(request: Request<'_>) -> Option<Reason> {
    let (mut sources, arena) = (Sources::default(), Arena::new());
    let modules = Modules::unparsed(own_files(request), &mut sources, &arena);
    search(modules, |modules, module| {
        Ok(parse_python2(modules, module)
            .map(|tree| Outline::of_python2(&tree))
            .unwrap_or_default())
    })
}

/// The second step, for a program in which the first has found no sign.
#[inline(never)]
pub fn choose_language(request: Request<'_>) -> Reason {
    let (mut sources, arena) = (Sources::default(), Arena::new());
    let modules = Modules::new(own_files(request), &mut sources, &arena);
    let sign = search(modules, |modules, module| {
        if !modules.errors.iter().any(|error| error.span.file == module.file) {
            return Ok(Outline::of_python3(module));
        }
        if parse_python2(modules, module).is_some() {
            return Err(Reason::OnlyPython2 { path: module.path.clone() });
        }
        // A file that neither language can parse still shows what it was meant as.
        let text = String::from_utf8_lossy(bytes_of(modules, module));
        let sign = text.lines().find_map(|line| sign_in_line(line.trim_start(), module));
        sign.map_or_else(|| Ok(Outline::of_python3(module)), Err)
    });
    sign.unwrap_or(Reason::NoSignOfRPython)
}

/// Whether any file imports from a package that is there for RPython. Like the first step, it has only our own parser.
pub fn imports_for_rpython(request: Request<'_>) -> bool {
    let (mut sources, arena) = (Sources::default(), Arena::new());
    let modules = Modules::unparsed(own_files(request), &mut sources, &arena);
    let sign = search(modules, |modules, module| {
        if let Some(tree) = parse_python2(modules, module) {
            return Ok(Outline {
                imports: Outline::of_python2(&tree).imports,
                ..Outline::default()
            });
        }
        let text = String::from_utf8_lossy(bytes_of(modules, module));
        let mut signs = text.lines().filter_map(|line| sign_in_line(line.trim_start(), module));
        signs.find(Reason::rules_out_python3).map_or_else(|| Ok(Outline::default()), Err)
    });
    sign.is_some()
}

fn own_files(request: Request<'_>) -> Request<'_> {
    Request { library: &[], ..request }
}

fn bytes_of<'m>(modules: &'m Modules<'_>, module: &Module) -> &'m [u8] {
    modules.sources().file(module.file).map_or(&[], |file| &file.bytes)
}

fn parse_python2(modules: &Modules<'_>, module: &Module) -> Option<kindling_syntax::ast::Module> {
    kindling_syntax::parse(module.file, bytes_of(modules, module), Mode::Module).ok()
}

/// Looks for a sign of RPython in the main file and all that it imports. `read` may find one itself.
fn search(
    mut modules: Modules<'_>,
    read: impl Fn(&Modules<'_>, &Module) -> Result<Outline, Reason>,
) -> Option<Reason> {
    let mut next = 0;
    while let Some(&module) = modules.all.get(ModuleId::from_u32(next)) {
        let sign = match read(&modules, module) {
            Ok(outline) => examine(&mut modules, module, &outline),
            Err(sign) => Some(sign),
        };
        if sign.is_some() {
            return sign;
        }
        next += 1;
    }
    None
}

fn entry_point_of(main: &Outline) -> Option<Reason> {
    if main.functions.iter().any(|name| name == "target") {
        return Some(Reason::DefinesTarget);
    }
    let is_unused = |name: &&str| main.unused.iter().any(|it| it == name);
    outline::ENTRY_POINTS.into_iter().find(is_unused).map(Reason::UnusedEntryPoint)
}

/// Looks for a sign of RPython in one file, and reads the files that it imports.
fn examine(modules: &mut Modules<'_>, module: &Module, outline: &Outline) -> Option<Reason> {
    if let Some(reason) = entry_point_of(outline).filter(|_| module.id == MAIN) {
        return Some(reason);
    }
    for (level, name) in &outline.imports {
        if let Some(package) = rpython_package(name).filter(|_| *level == 0) {
            return Some(Reason::Imports { path: module.path.clone(), package });
        }
        // Python 2 tries the importer's own package first.
        if modules.resolve(module, *level, name).is_err() && *level == 0 {
            modules.resolve(module, 1, name).ok();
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
