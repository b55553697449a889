//! Links the modules that a program can import, and finds what it can use of the library.
//!
//! All of the user's code is kept. A definition of the library is *dormant* until kept code mentions
//! its name, and one that stays so is never emitted. The run time prunes its own definitions by the
//! same [`Mentions`].

mod computed_names;
mod origins;
mod scanner;

use indexmap::IndexSet;
pub use origins::{Driver, last_name};
use ruff_python_ast::{self as ast, Stmt};
use ruff_text_size::{Ranged, TextSize};
use rustc_hash::{FxHashMap, FxHashSet};
use scanner::Scanner;

use crate::modules::{Home, MAIN, Missing, Module, ModuleId, Modules};

/// The module of `export` and `extern`.
pub const EMBEDDING: &str = "kindling.embed";

/// The methods that the run time calls by name.
const CALLED_BY_RUN_TIME: &[&str] =
    &["close", "flush", "keys", "readline", "send", "throw", "write", "_run_exitfuncs"];

#[derive(Default)]
pub struct Mentions {
    /// Attributes, strings, and the names that are imported from built-in modules.
    pub attributes: IndexSet<String>,
    /// The members of classes that are written in Python, which no built-in type need have.
    pub members: FxHashSet<String>,
    /// What stands before and after the computed part of an attribute's name.
    pub affixes: IndexSet<(String, String)>,
    /// The globals that may be builtins.
    pub builtins: IndexSet<String>,
    /// The modules of which any name may be asked for.
    pub whole_modules: IndexSet<ModuleId>,
    /// Each name, attribute, keyword and string of the user's code.
    pub user_words: FxHashSet<String>,
    /// The attributes that the program assigns, or has as strings.
    pub provided_for: FxHashSet<String>,
}

impl Mentions {
    fn has_affixes_of(&self, name: &str) -> bool {
        self.affixes.iter().any(|(start, end)| {
            let is_plausible = !start.is_empty() || !name.starts_with('_');
            is_plausible && name.starts_with(start.as_str()) && name.ends_with(end.as_str())
        })
    }
}

/// What kept code uses of one module's globals.
#[derive(Default)]
struct Uses {
    names: FxHashSet<String>,
    /// The modules that `import *` it, and so use what they themselves mention.
    star_importers: Vec<ModuleId>,
    star_sources: Vec<ModuleId>,
    /// The globals that are used as values, and not only for an attribute.
    values: FxHashSet<String>,
    /// The attributes that are read from each global.
    attributes: FxHashMap<String, Vec<String>>,
}

#[derive(Clone, Copy)]
enum Definition<'a> {
    Global(&'a Stmt),
    Method(&'a Stmt),
    Import(&'a Stmt, &'a ast::Alias),
}

struct Dormant<'a> {
    module: &'a Module,
    name: &'a str,
    definition: Definition<'a>,
}

impl Dormant<'_> {
    fn start(&self) -> TextSize {
        match self.definition {
            Definition::Global(statement) | Definition::Method(statement) => statement.start(),
            Definition::Import(_, alias) => alias.start(),
        }
    }
}

#[derive(Default)]
pub struct Reach {
    pub mentions: Mentions,
    pub linked: IndexSet<ModuleId>,
    /// What each statement or name of an import leads to, by where it starts.
    pub imports: FxHashMap<(ModuleId, TextSize), Result<ModuleId, Missing>>,
    /// The globals that can only be one module.
    pub aliases: FxHashMap<(ModuleId, String), ModuleId>,
    /// The module that makes the parameters of generic definitions, if there are any.
    pub type_parameters: Option<ModuleId>,
    /// Whether the user's code imports `builtins`.
    pub changes_builtins: bool,
    /// The modules that code may hold in ways that linking can't follow.
    escaped: FxHashSet<ModuleId>,
    /// For each global that `from` binds, where it comes from.
    imported_names: FxHashMap<(ModuleId, String), (ModuleId, String)>,
    drivers: Vec<Driver>,
    /// The names of the user's generator functions that have a `try` or a `with`.
    pub generators_that_clean_up: FxHashSet<String>,
    /// The names of each module's globals that are dropped.
    pub left_out: FxHashMap<ModuleId, Vec<String>>,
    dropped: FxHashSet<(ModuleId, TextSize)>,
    uses: FxHashMap<ModuleId, Uses>,
}

impl Reach {
    pub fn is_dropped(&self, module: &Module, node: impl Ranged) -> bool {
        self.dropped.contains(&(module.id, node.start()))
    }

    /// The module and those that it takes names from by `import *`.
    pub fn with_star_sources(&self, module: ModuleId) -> IndexSet<ModuleId> {
        let mut found = IndexSet::from([module]);
        let mut next = 0;
        while let Some(&importer) = found.get_index(next) {
            found.extend(self.uses.get(&importer).into_iter().flat_map(|it| &it.star_sources));
            next += 1;
        }
        found
    }

    /// Whether a module may have a global of this name.
    pub fn may_bind(&self, modules: &Modules<'_>, module: ModuleId, name: &str) -> bool {
        let mut sources = self.with_star_sources(module).into_iter().map(|it| modules.all[it]);
        // Only the run time knows a built-in module's names, but these are never among them.
        let may_be_built_in =
            !matches!(name, "super" | "globals" | "locals" | "vars" | "eval" | "exec");
        sources
            .any(|it| (it.home == Home::BuiltIn && may_be_built_in) || it.scopes.binds_global(name))
    }

    fn is_used(&self, module: ModuleId, name: &str, asking: &mut Vec<ModuleId>) -> bool {
        asking.push(module);
        self.mentions.whole_modules.contains(&module)
            || self.uses.get(&module).is_some_and(|uses| {
                let mut importers = uses.star_importers.iter();
                uses.names.contains(name)
                    || importers.any(|it| !asking.contains(it) && self.is_used(*it, name, asking))
            })
    }

    fn wakes(&self, dormant: &Dormant<'_>) -> bool {
        let (name, is_method) = (dormant.name, matches!(dormant.definition, Definition::Method(_)));
        let is_attribute = is_method
            || self.escaped.contains(&dormant.module.id)
            || self.mentions.attributes.contains("modules");
        // Its calls are all decided by `constants`.
        if name == "is_mentioned" {
            return false;
        }
        CALLED_BY_RUN_TIME.contains(&name)
            || (is_attribute && self.mentions.attributes.contains(name))
            || (is_attribute && self.mentions.has_affixes_of(name))
            || (is_method && self.mentions.members.contains(name))
            || self.is_used(dormant.module.id, name, &mut Vec::new())
    }
}

struct Linker<'m, 'a> {
    modules: &'m mut Modules<'a>,
    reach: Reach,
    unscanned: Vec<&'a Module>,
    dormant: Vec<Dormant<'a>>,
}

impl<'a> Linker<'_, 'a> {
    fn link(&mut self, module: ModuleId) {
        let module = self.modules.all[module];
        if self.reach.linked.insert(module.id) {
            self.unscanned.push(module);
            // The run time raises its `HostError`.
            self.reach
                .mentions
                .whole_modules
                .extend((module.name == EMBEDDING).then_some(module.id));
            module.package.into_iter().for_each(|package| self.link(package));
        }
    }

    /// Takes `name.attribute` as a use of a module's global where the name can only be that module.
    fn follow_aliases(&mut self) {
        let Reach { uses, aliases, escaped, mentions, linked, .. } = &mut self.reach;
        let mut found = Vec::new();
        for (&id, own) in uses.iter_mut() {
            for (name, attributes) in std::mem::take(&mut own.attributes) {
                let alias = aliases.get(&(id, name.clone())).copied();
                let is_asleep =
                    || self.dormant.iter().any(|it| it.module.id == id && it.name == name);
                match alias.filter(|&it| self.modules.all[it].home == Home::Library) {
                    Some(module) => found.extend(attributes.into_iter().map(|it| (module, it))),
                    None if is_asleep() => _ = own.attributes.insert(name, attributes),
                    None => mentions.attributes.extend(attributes),
                }
            }
        }
        for (module, name) in found {
            let module = uses.entry(module).or_default();
            module.values.insert(name.clone());
            module.names.insert(name);
        }
        for module in linked.iter().map(|&id| self.modules.all[id]) {
            // A module is an attribute of its package.
            let Some((package, (_, name))) = module.package.zip(module.name.rsplit_once('.'))
            else {
                continue;
            };
            if mentions.attributes.contains(name)
                || uses.get(&package).is_some_and(|it| it.values.contains(name))
            {
                escaped.insert(module.id);
            }
        }
        for ((id, name), &module) in aliases.iter() {
            // Another module may import the name from this one.
            let is_value = |it: &Uses| it.values.contains(name) || !it.star_importers.is_empty();
            if uses.get(id).is_some_and(is_value) || mentions.attributes.contains(name) {
                escaped.insert(module);
            }
        }
    }

    /// The user's modules come first, since the library asks what they mention.
    fn next_module(&mut self) -> Option<&'a Module> {
        let users = self.unscanned.iter().position(|it| it.is_users());
        users.map(|at| self.unscanned.remove(at)).or_else(|| self.unscanned.pop())
    }
}

pub fn link(modules: &mut Modules<'_>) -> Reach {
    let (reach, unscanned, dormant) = Default::default();
    let mut linker = Linker { modules, reach, unscanned, dormant };
    linker.link(MAIN);
    loop {
        while let Some(module) = linker.next_module() {
            Scanner::new(&mut linker, module).scan_module();
        }
        linker.follow_aliases();
        let reach = &linker.reach;
        let woken: Vec<_> = linker.dormant.extract_if(.., |it| reach.wakes(it)).collect();
        if woken.is_empty() && linker.reach.uses.values().all(|it| it.attributes.is_empty()) {
            break;
        }
        woken.iter().for_each(|it| Scanner::new(&mut linker, it.module).scan(it.definition));
    }
    let mut reach = linker.reach;
    reach.dropped = linker.dormant.iter().map(|it| (it.module.id, it.start())).collect();
    for dormant in
        linker.dormant.iter().filter(|it| !matches!(it.definition, Definition::Method(_)))
    {
        reach.left_out.entry(dormant.module.id).or_default().push(dormant.name.to_owned());
    }
    // What `import *` takes from a built-in module, the importer mentions as a plain name.
    for (module, uses) in &reach.uses {
        let is_built_in = linker.modules.all[*module].home == Home::BuiltIn;
        if is_built_in && !uses.star_importers.is_empty() {
            let mut names: Vec<_> =
                reach.uses.values().flat_map(|it| it.names.iter().cloned()).collect();
            names.sort();
            reach.mentions.attributes.extend(names);
        }
    }
    reach
}
