//! The crates of the core depend on each other only as `docs/architecture.md` says.

use std::path::Path;
use std::process::Command;

use serde_json::Value;

use crate::common::root;

/// Each folder of `core`, with the other folders that its crates may use.
const LAYERS: [(&str, &[&str]); 6] = [
    ("base", &[]),
    ("code", &["base"]),
    ("front", &["base", "code"]),
    ("middle", &["base", "code"]),
    ("run", &["base", "code"]),
    ("tools", &["base", "code", "front", "middle", "run"]),
];

/// The folder that holds a crate's folder.
fn layer_of(folder: &Path) -> &str {
    folder.parent().and_then(|layer| layer.file_name()?.to_str()).unwrap()
}

#[test]
fn no_crate_depends_on_a_later_layer() {
    let args = ["metadata", "--no-deps", "--offline", "--format-version=1"];
    let output = Command::new(env!("CARGO")).args(args).current_dir(root()).output().unwrap();
    let metadata: Value = serde_json::from_slice(&output.stdout).unwrap();
    let mut checked = Vec::new();
    for package in metadata["packages"].as_array().unwrap() {
        let layer =
            layer_of(Path::new(package["manifest_path"].as_str().unwrap()).parent().unwrap());
        let Some((_, allowed)) = LAYERS.iter().find(|(name, _)| *name == layer) else { continue };
        // Only tests use a dependency that has a kind.
        let needed =
            package["dependencies"].as_array().unwrap().iter().filter(|it| it["kind"].is_null());
        for folder in needed.filter_map(|dependency| dependency["path"].as_str()) {
            let used = layer_of(Path::new(folder));
            assert!(used == layer || allowed.contains(&used), "{} uses {folder}", package["name"]);
        }
        checked.push(package["name"].as_str().unwrap());
    }
    assert!(checked.contains(&"kindling-jit") && checked.contains(&"kindling-syntax"));
}

#[test]
fn no_module_of_the_jit_imports_from_a_later_one() {
    let sources = root().join("core/run/jit/src");
    let library = std::fs::read_to_string(sources.join("lib.rs")).unwrap();
    let declared = library.lines().filter_map(|line| line.split_once("mod ")?.1.strip_suffix(';'));
    let modules: Vec<&str> = declared.collect();
    let mut pending = vec![sources.clone()];
    while let Some(path) = pending.pop() {
        if path.is_dir() {
            pending.extend(path.read_dir().unwrap().map(|entry| entry.unwrap().path()));
            continue;
        }
        let top = path.strip_prefix(&sources).unwrap().iter().next().map(Path::new).unwrap();
        let Some(rank) = modules.iter().position(|&name| top.file_stem().unwrap() == name) else {
            continue;
        };
        let text = std::fs::read_to_string(&path).unwrap();
        for later in &modules[rank + 1..] {
            let is_used =
                [':', ';'].iter().any(|end| text.contains(&format!("crate::{later}{end}")));
            assert!(!is_used, "{} imports from {later}", path.display());
        }
    }
    assert!(modules.contains(&"optimize"));
}
