//! Lists every Python file under `core/lib` as `(relative path, bytes)`, sorted by path, for
//! `src/rpython/library.rs` to embed.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

/// Relative to this crate.
const LIBRARY: &str = "../../lib";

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
    println!("cargo::rerun-if-changed={LIBRARY}");
    let mut paths = Vec::new();
    find_sources(Path::new(LIBRARY), "", &mut paths)?;
    paths.sort();
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR"));
    let mut rows = String::new();
    for path in paths {
        let file = format!("/{LIBRARY}/{path}");
        rows += &format!(
            "({path:?}, include_bytes!(concat!(env!(\"CARGO_MANIFEST_DIR\"), {file:?}))),\n"
        );
    }
    fs::write(out.join("library.rs"), format!("&[\n{rows}]"))
}
