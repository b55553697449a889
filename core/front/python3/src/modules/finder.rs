//! Where a module's file is.

use crate::Request;

/// The folders of the library's modules that are written in Python 3, and in RPython.
const STANDARD_LIBRARY: &str = "stdlib";
const BUILT_IN: &str = "kindling/python3/modules";

/// CPython has these loaded before it looks at the path.
const NEVER_REPLACED: &[&str] = &[
    "__future__",
    "abc",
    "atexit",
    "builtins",
    "errno",
    "io",
    "itertools",
    "kindling",
    "os",
    "sys",
    "time",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Home {
    /// The program's own.
    User,
    Library,
    /// Written in RPython.
    BuiltIn,
}

pub struct Found {
    pub home: Home,
    pub path: String,
    /// `None` for a built-in module, and for a folder with no `__init__.py`.
    pub bytes: Option<Vec<u8>>,
    /// The folders of a package's modules.
    pub folders: Option<Vec<String>>,
}

pub struct Finder<'a> {
    request: Request<'a>,
    roots: Vec<String>,
}

fn join(folder: &str, name: &str) -> String {
    if folder.is_empty() {
        name.to_owned()
    } else {
        format!("{}/{name}", folder.trim_end_matches('/'))
    }
}

impl<'a> Finder<'a> {
    pub fn new(request: Request<'a>) -> Finder<'a> {
        let folder = &request.main[..request.main.rfind(['/', '\\']).map_or(0, |slash| slash + 1)];
        let folder = if request.source.is_some() { folder } else { "" };
        let roots = std::iter::once(folder.to_owned()).chain(request.roots.iter().cloned());
        Finder { request, roots: roots.collect() }
    }

    /// A top-level module, as code of that home sees it. The library never sees the user's.
    pub fn top_level(&self, name: &str, importer: Home) -> Option<Found> {
        let own = (importer == Home::User && !NEVER_REPLACED.contains(&name))
            .then(|| self.within(Home::User, &self.roots, name))
            .flatten();
        if own.as_ref().is_some_and(|own| own.bytes.is_some()) {
            return own;
        }
        // The library's private modules are not CPython's.
        if importer == Home::User && name.starts_with('_') && name != "__future__" {
            return own;
        }
        let built_in = self.within(Home::BuiltIn, &[BUILT_IN.to_owned()], name);
        let built_in = built_in.map(|found| Found { bytes: None, folders: None, ..found });
        built_in
            .or_else(|| self.within(Home::Library, &[STANDARD_LIBRARY.to_owned()], name))
            .or(own)
    }

    pub fn within(&self, home: Home, folders: &[String], name: &str) -> Option<Found> {
        let mut portions = Vec::new();
        for stem in folders.iter().map(|folder| join(folder, name)) {
            let package = (format!("{stem}/__init__.py"), Some(vec![stem.clone()]));
            for (path, folders) in [package, (format!("{stem}.py"), None)] {
                if let Some(bytes) = self.read(home, &path) {
                    return Some(Found { home, path, bytes: Some(bytes), folders });
                }
            }
            if home == Home::User && self.request.system.list_directory(&stem).is_ok() {
                portions.push(stem);
            }
        }
        let path = portions.first()?.clone();
        Some(Found { home, path, bytes: None, folders: Some(portions) })
    }

    fn read(&self, home: Home, path: &str) -> Option<Vec<u8>> {
        if home == Home::User {
            return self.request.system.read_file(path).ok();
        }
        let files = self.request.library;
        files.binary_search_by_key(&path, |file| file.0).ok().map(|at| files[at].1.to_vec())
    }
}
