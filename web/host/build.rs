//! Assembles the small modules that stand between Rust and its guest.

use std::error::Error;
use std::path::Path;
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    for name in ["gate", "window"] {
        let source = format!("src/{name}.wat");
        println!("cargo::rerun-if-changed={source}");
        let module = Path::new(&env::var("OUT_DIR")?).join(name).with_extension("wasm");
        fs::write(module, wat::parse_file(source)?)?;
    }
    Ok(())
}
