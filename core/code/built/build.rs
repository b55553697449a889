//! Names this build of the run time by a digest of its source. A finished program is made for one
//! ABI and one JIT, and a version number does not tell two commits apart.

use std::path::{Path, PathBuf};
use std::{fs, io};

use sha1::{Digest, Sha1};

/// Relative to this crate. Outside the repository there are none, and the version is enough.
const LAYERS: [&str; 3] = ["../../base", "../../code", "../../run"];

fn add_sources(path: &Path, digest: &mut Sha1) -> io::Result<()> {
    if path.is_dir() {
        let entries = fs::read_dir(path)?.map(|entry| Ok(entry?.path()));
        let mut paths = entries.collect::<io::Result<Vec<PathBuf>>>()?;
        paths.sort();
        paths.iter().try_for_each(|path| add_sources(path, digest))?;
    } else if path.extension().is_some_and(|extension| extension == "rs") {
        digest.update(fs::read(path)?);
    }
    Ok(())
}

fn main() -> io::Result<()> {
    let mut digest = Sha1::new();
    for layer in LAYERS.map(Path::new).into_iter().filter(|layer| layer.is_dir()) {
        println!("cargo::rerun-if-changed={}", layer.display());
        add_sources(layer, &mut digest)?;
    }
    let (version, digest) = (env!("CARGO_PKG_VERSION"), format!("{:x}", digest.finalize()));
    println!("cargo::rustc-env=KINDLING_BUILD={version}+{}", &digest[..16]);
    Ok(())
}
