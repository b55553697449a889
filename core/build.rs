//! Embeds every Python file under `lib` as a table of `(relative path, bytes)`, sorted by path.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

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
    println!("cargo::rerun-if-changed=lib");
    let mut paths = Vec::new();
    find_sources(Path::new("lib"), "", &mut paths)?;
    paths.sort();
    let row = |path: &String| {
        format!(
            "({path:?}, include_bytes!(concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/lib/\", {path:?}))),\n"
        )
    };
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR"));
    fs::write(out.join("library.rs"), format!("&[\n{}]", paths.iter().map(row).collect::<String>()))
}
