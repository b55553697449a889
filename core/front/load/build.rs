//! Lists every Python file under `core/lib` and `core/stdlib` as `(relative path, bytes)`, sorted by path, for
//! `src/rpython/library.rs` to embed.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

/// Relative to this crate.
const CORE: &str = "../..";
const LIBRARY: &str = "lib";
/// Python 3's modules, whose paths keep this folder.
const STANDARD_LIBRARY: &str = "stdlib";

fn find_sources(directory: &Path, prefix: &str, found: &mut Vec<String>) -> io::Result<()> {
    for entry in fs::read_dir(directory)? {
        let entry = entry?;
        let path = format!("{prefix}{}", entry.file_name().to_string_lossy());
        if entry.file_type()?.is_dir() {
            find_sources(&entry.path(), &format!("{path}/"), found)?;
        } else if path.ends_with(".py") {
            found.push(path);
        }
    }
    Ok(())
}

fn main() -> io::Result<()> {
    let mut paths = Vec::new();
    for folder in [LIBRARY, STANDARD_LIBRARY] {
        println!("cargo::rerun-if-changed={CORE}/{folder}");
        find_sources(&Path::new(CORE).join(folder), &format!("{folder}/"), &mut paths)?;
    }
    let key = |path: &String| path.strip_prefix(&format!("{LIBRARY}/")).unwrap_or(path).to_owned();
    paths.sort_by_cached_key(key);
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR"));
    let mut rows = String::new();
    for path in paths {
        let (file, path) = (format!("/{CORE}/{path}"), key(&path));
        rows += &format!(
            "({path:?}, include_bytes!(concat!(env!(\"CARGO_MANIFEST_DIR\"), {file:?}))),\n"
        );
    }
    fs::write(out.join("library.rs"), format!("&[\n{rows}]"))
}
