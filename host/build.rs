//! Builds the web player into the command, which `build --web` copies from.
//!
//! The player is Wasm and JavaScript, so the repository's own script builds it. Where that can't be
//! done, everything but `build --web` still works.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

/// What the player is made of, from the repository's root.
const SOURCES: [&str; 10] = [
    "Cargo.toml",
    "core/base",
    "core/code",
    "core/run",
    "web/bindgen",
    "web/host",
    "web/player",
    "web/js/player/folder",
    "scripts/steps.js",
    "Cargo.lock",
];

fn files_in(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path()));
    let mut paths = paths.collect::<io::Result<Vec<_>>>()?;
    paths.retain(|path| path.is_file() && !path.to_string_lossy().contains(".bindings."));
    paths.sort();
    Ok(paths)
}

fn build_player(root: &Path, folder: &Path) -> io::Result<Vec<PathBuf>> {
    let scripts =
        [files_in(&root.join("web/js"))?, files_in(&root.join("web/js/player"))?].concat();
    for source in SOURCES.map(|source| root.join(source)).iter().chain(&scripts) {
        println!("cargo::rerun-if-changed={}", source.display());
    }
    // What Cargo has set is for this crate's target and profile, and may name Clippy.
    let is_for_this_build = |name: &str| {
        ["RUSTC", "CARGO_ENCODED_", "CARGO_PROFILE_", "CLIPPY_"]
            .iter()
            .any(|it| name.starts_with(it))
    };
    let variables = env::vars_os().filter(|(name, _)| !is_for_this_build(&name.to_string_lossy()));
    let mut node = Command::new("node");
    node.env_clear().envs(variables).current_dir(root).stdout(io::stderr());
    if !node.args(["scripts/build.js", "--player"]).arg(folder).status()?.success() {
        return Err(io::Error::other("`node scripts/build.js --player` has failed"));
    }
    files_in(folder)
}

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR"));
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let is_wanted = env::var_os("CARGO_FEATURE_WEB").is_some();
    let files = if is_wanted { build_player(&root, &out.join("player")) } else { Ok(Vec::new()) };
    let files = files.unwrap_or_else(|error| {
        println!(
            "cargo::warning=`kindling build --web` is left out, which takes Node to build: {error}"
        );
        Vec::new()
    });
    let row = |path: &PathBuf| {
        format!("({:?}, include_bytes!({path:?})),\n", path.file_name().unwrap_or_default())
    };
    fs::write(out.join("player.rs"), format!("&[{}]", files.iter().map(row).collect::<String>()))
}
