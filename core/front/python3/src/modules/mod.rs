//! The modules of a program, each read and analysed once.

mod finder;
mod nesting;
pub mod text;

use cranelift_entity::{PrimaryMap, entity_impl};
pub use finder::Home;
use finder::{Finder, Found};
use kindling_source::{Diagnostic, FileId, Sources, Span};
use ruff_python_ast::Stmt;
use ruff_text_size::Ranged;
use rustc_hash::FxHashMap;
use typed_arena::Arena;

use crate::Request;
use crate::scopes::Scopes;

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ModuleId(u32);
entity_impl!(ModuleId, "module");

pub const MAIN: ModuleId = ModuleId(0);

pub struct Module {
    pub id: ModuleId,
    pub name: String,
    pub home: Home,
    pub path: String,
    pub package: Option<ModuleId>,
    /// The folders of its modules, if it is a package.
    pub folders: Option<Vec<String>>,
    pub file: FileId,
    pub text: String,
    /// Empty for a built-in module, and for one with a syntax error.
    pub body: Vec<Stmt>,
    pub scopes: Scopes,
}

impl Module {
    pub fn span(&self, node: impl Ranged) -> Span {
        text::span(self.file, node.range())
    }

    pub fn is_users(&self) -> bool {
        self.home == Home::User
    }
}

/// Why an import finds nothing.
#[derive(Clone)]
pub enum Missing {
    /// The dotted name, up to the part that is not there.
    Module(String),
    /// CPython's message for a relative import that has no package to start from.
    Package(&'static str),
}

/// What a name is looked for in.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Parent {
    Roots(Home),
    Package(ModuleId),
}

/// Gives the body and the scopes of a file's text, and adds its errors.
type Analyser = fn(FileId, &str, &mut Vec<Diagnostic>) -> (Vec<Stmt>, Scopes);

fn analyse(file: FileId, text: &str, errors: &mut Vec<Diagnostic>) -> (Vec<Stmt>, Scopes) {
    let mut body = match text::parse(file, text) {
        Ok(module) => module.body.into_iter().collect(),
        Err(found) => {
            errors.extend(found);
            Vec::new()
        }
    };
    let scopes = Scopes::of(&body, file, text, errors);
    if scopes.is_too_deep {
        // Dropping the tree would recurse as deep as it is.
        std::mem::forget(std::mem::take(&mut body));
    }
    (body, scopes)
}

pub struct Modules<'a> {
    analyser: Analyser,
    finder: Finder<'a>,
    sources: &'a mut Sources,
    arena: &'a Arena<Module>,
    pub all: PrimaryMap<ModuleId, &'a Module>,
    searched: FxHashMap<(Parent, String), Option<ModuleId>>,
    by_path: FxHashMap<(Home, String), ModuleId>,
    pub runs_a_module: bool,
    pub errors: Vec<Diagnostic>,
}

impl<'a> Modules<'a> {
    /// Reads the main file.
    pub fn new(request: Request<'a>, sources: &'a mut Sources, arena: &'a Arena<Module>) -> Self {
        Modules::with(analyse, request, sources, arena)
    }

    /// Finds and reads files but leaves each body empty, and so needs nothing of Ruff's parser.
    pub fn unparsed(
        request: Request<'a>,
        sources: &'a mut Sources,
        arena: &'a Arena<Module>,
    ) -> Self {
        Modules::with(|_, _, _| Default::default(), request, sources, arena)
    }

    fn with(
        analyser: Analyser,
        request: Request<'a>,
        sources: &'a mut Sources,
        arena: &'a Arena<Module>,
    ) -> Self {
        let (all, searched, by_path, errors) = Default::default();
        let finder = Finder::new(request);
        let mut modules = Modules {
            analyser,
            finder,
            sources,
            arena,
            all,
            searched,
            by_path,
            runs_a_module: request.source.is_none(),
            errors,
        };
        let (path, bytes) = (request.main.to_owned(), request.source.map(<[u8]>::to_vec));
        modules.add(
            "__main__".into(),
            None,
            Found { home: Home::User, path, bytes, folders: None },
        );
        if modules.runs_a_module && modules.find_main(request.main).is_none() {
            let message = format!("no module named `{}` can be run", request.main);
            let help = "run it from the folder that has its package, or give that with `--path`";
            modules.errors.push(Diagnostic::error(Span::NONE, message).help(help));
        }
        modules
    }

    /// Puts the file that `python3 -m` would run in the place of the empty main module.
    fn find_main(&mut self, dotted_name: &str) -> Option<()> {
        let (packages, name) = dotted_name.rsplit_once('.').unwrap_or(("", dotted_name));
        let mut package = match packages {
            "" => None,
            _ => Some(self.resolve(self.all[MAIN], 0, packages).ok()?),
        };
        let mut found =
            self.find(package.map_or(Parent::Roots(Home::User), Parent::Package), name)?;
        if found.folders.is_some() {
            package = self.resolve(self.all[MAIN], 0, dotted_name).ok();
            found = self.find(Parent::Package(package?), "__main__")?;
        }
        found.bytes.as_ref()?;
        self.all[MAIN] = self.read(MAIN, "__main__".into(), package, found);
        Some(())
    }

    fn find(&self, parent: Parent, name: &str) -> Option<Found> {
        match parent {
            Parent::Roots(importer) => self.finder.top_level(name, importer),
            Parent::Package(id) => {
                let package = self.all[id];
                self.finder.within(
                    package.home,
                    package.folders.as_deref().unwrap_or_default(),
                    name,
                )
            }
        }
    }

    fn add(&mut self, name: String, package: Option<ModuleId>, found: Found) -> ModuleId {
        let module = self.read(self.all.next_key(), name, package, found);
        self.all.push(module)
    }

    fn read(
        &mut self,
        id: ModuleId,
        name: String,
        package: Option<ModuleId>,
        found: Found,
    ) -> &'a Module {
        let Found { home, path, bytes, folders } = found;
        let bytes = bytes.unwrap_or_default();
        let file = self.sources.next_file();
        let decoded = text::decode(file, &bytes);
        let stored = decoded.as_ref().map_or(&bytes[..], String::as_bytes);
        self.sources.add(path.clone(), stored.into(), home != Home::User);
        let text = decoded.unwrap_or_else(|error| {
            self.errors.push(*error);
            String::new()
        });
        let (body, scopes) = (self.analyser)(file, &text, &mut self.errors);
        let module = Module { id, name, home, path, package, folders, file, text, body, scopes };
        self.arena.alloc(module)
    }

    fn child(&mut self, parent: Parent, name: &str) -> Option<ModuleId> {
        let key = (parent, name.to_owned());
        if let Some(&known) = self.searched.get(&key) {
            return known;
        }
        let (full_name, package) = match parent {
            Parent::Roots(_) if name == "__main__" => return Some(MAIN),
            Parent::Roots(_) => (name.to_owned(), None),
            Parent::Package(id) => (format!("{}.{name}", self.all[id].name), Some(id)),
        };
        let id = self.find(parent, name).map(|found| {
            let key = (found.home, found.path.clone());
            let known = self.by_path.get(&key).copied();
            let id = known.unwrap_or_else(|| self.add(full_name, package, found));
            self.by_path.insert(key, id);
            id
        });
        self.searched.insert(key, id);
        id
    }

    pub fn of_library(&mut self, name: &str) -> Option<ModuleId> {
        self.child(Parent::Roots(Home::Library), name)
    }

    pub fn submodule(&mut self, package: ModuleId, name: &str) -> Option<ModuleId> {
        self.child(Parent::Package(package), name)
    }

    /// The module that `level` dots and then `path` name in an import.
    pub fn resolve(
        &mut self,
        importer: &Module,
        level: u32,
        path: &str,
    ) -> Result<ModuleId, Missing> {
        let mut current = None;
        if level > 0 {
            let own = if importer.folders.is_some() { Some(importer.id) } else { importer.package };
            let mut package = own.ok_or(Missing::Package(
                "attempted relative import with no known parent package",
            ))?;
            for _ in 1..level {
                package = self.all[package].package.ok_or(Missing::Package(
                    "attempted relative import beyond top-level package",
                ))?;
            }
            current = Some(package);
        }
        let home = if importer.is_users() { Home::User } else { Home::Library };
        for part in path.split('.').filter(|part| !part.is_empty()) {
            let found = self.child(current.map_or(Parent::Roots(home), Parent::Package), part);
            current = Some(found.ok_or_else(|| {
                let package = current.map(|package| format!("{}.", self.all[package].name));
                Missing::Module(package.unwrap_or_default() + part)
            })?);
        }
        Ok(current.expect("an import has a dot or a name"))
    }

    pub fn sources(&self) -> &Sources {
        self.sources
    }
}
