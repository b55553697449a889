//! Finds the source of a module, in the built-in library or on the path.

use std::rc::Rc;

use kindling_system::System;

use super::{Library, qualify};

pub(crate) struct ModuleSource {
    pub path: String,
    pub bytes: Rc<[u8]>,
    pub builtin: bool,
    /// The `__path__` of a package.
    pub directories: Option<Vec<String>>,
}

pub(crate) struct ModuleFinder {
    system: Rc<dyn System>,
    pub library: Rc<dyn Library>,
}

fn join(directory: &str, name: &str) -> String {
    match directory {
        "" => name.to_owned(),
        _ => format!("{}/{name}", directory.trim_end_matches('/')),
    }
}

impl ModuleFinder {
    pub fn new(system: Rc<dyn System>, library: Rc<dyn Library>) -> ModuleFinder {
        ModuleFinder { system, library }
    }

    fn library_file(&self, path: &str) -> Option<&'static [u8]> {
        let files = self.library.files();
        files.binary_search_by_key(&path, |file| file.0).ok().map(|index| files[index].1)
    }

    pub fn library_source(&self, path: String) -> Option<ModuleSource> {
        let bytes = self.library_file(&path)?.into();
        Some(ModuleSource { path, bytes, builtin: true, directories: None })
    }

    /// Whether the library has a module or a package of this dotted name, other than a fallback.
    pub fn is_in_library(&self, name: &str) -> bool {
        let stem = name.replace('.', "/");
        [".py", "/__init__.py"]
            .iter()
            .any(|end| self.library_file(&format!("{stem}{end}")).is_some())
    }

    /// Whether this is a module of the library that a file on the path may replace.
    pub fn is_replaceable(&self, package: &str, name: &str) -> bool {
        package.is_empty()
            && !self.library.is_fixed(name)
            && self.library_file(&format!("{name}.py")).is_some()
    }

    /// Searches the library, then `directories`, then the library's fallbacks. A replaceable module
    /// is searched for in `directories` only.
    pub fn find(&self, directories: &[String], package: &str, name: &str) -> Option<ModuleSource> {
        let is_replaceable = self.is_replaceable(package, name);
        // Python's own library, which is known by this file, needs modules that are written in C.
        let is_pythons_library =
            |directory: &str| self.system.metadata(&join(directory, "sre_compile.py")).is_ok();
        let usable = directories.iter().filter(|it| !is_replaceable || !is_pythons_library(it));
        let stems: Vec<String> = usable.map(|directory| join(directory, name)).collect();
        let stem = qualify(package, name).replace('.', "/");
        if !is_replaceable {
            if let Some(source) = self.library_source(format!("{stem}/__init__.py")) {
                let exists =
                    |stem: &String| self.system.metadata(stem).is_ok_and(|m| m.is_directory);
                let directories = Some(stems.into_iter().filter(exists).collect());
                return Some(ModuleSource { directories, ..source });
            }
            if let Some(source) = self.library_source(format!("{stem}.py")) {
                return Some(source);
            }
        }
        let read = |path: String, directories| {
            let bytes = self.system.read_file(&path).ok()?.into();
            Some(ModuleSource { path, bytes, builtin: false, directories })
        };
        let on_path = stems.into_iter().find_map(|stem| {
            read(format!("{stem}/__init__.py"), Some(vec![stem.clone()]))
                .or_else(|| read(format!("{stem}.py"), None))
        });
        on_path.or_else(|| self.library_source(format!("_fallbacks/{stem}.py")))
    }

    /// The modules that a package seems to have, for suggesting one in place of a misspelt name.
    pub fn names_in(&self, directories: &[String], package: &str) -> Vec<String> {
        let prefix = qualify(package, "").replace('.', "/");
        let paths = self.library.files().iter().map(|file| file.0);
        let builtin = paths.filter_map(|path| path.strip_prefix(&prefix)?.split('/').next());
        let listed = directories.iter().flat_map(|directory| {
            let directory = if directory.is_empty() { "." } else { directory };
            let mut names = self.system.list_directory(directory).unwrap_or_default();
            names.sort();
            names
        });
        let files = builtin.map(str::to_owned).chain(listed).chain(["sys".to_owned()]);
        files
            .map(|file| file.trim_end_matches(".py").to_owned())
            .filter(|name| !name.contains('.'))
            .collect()
    }
}
