//! Lists every Python file under `core/lib` and `core/stdlib` as `(relative path, bytes)`, sorted by path, for
//! `src/rpython/library.rs` to embed: once all, and once without those that only Python 3 needs.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

/// Relative to this crate.
const CORE: &str = "../..";
const LIBRARY: &str = "lib";
/// Python 3's modules, whose paths keep this folder.
const STANDARD_LIBRARY: &str = "stdlib";
const ONLY_FOR_PYTHON3: [&str; 2] = ["stdlib/", "lib/kindling/python3/"];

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
    let [mut texts, mut all, mut rpython] = [const { String::new() }; 3];
    for (index, path) in paths.iter().enumerate() {
        let file =
            format!("concat!(env!(\"CARGO_MANIFEST_DIR\"), {:?})", format!("/{CORE}/{path}"));
        // Both lists point to one static, so that no text is embedded twice.
        texts += &format!(
            "static TEXT_{index}: [u8; include_bytes!({file}).len()] = *include_bytes!({file});\n"
        );
        let row = format!("({:?}, &TEXT_{index}),\n", key(path));
        all += &row;
        if !ONLY_FOR_PYTHON3.iter().any(|folder| path.starts_with(folder)) {
            rpython += &row;
        }
    }
    let list = |name, rows| format!("static {name}: &[LibraryFile] = &[\n{rows}];\n");
    fs::write(
        out.join("library.rs"),
        texts + &list("ALL_FILES", all) + &list("RPYTHON_FILES", rpython),
    )
}
