//! wasm-bindgen as a part of the workspace, so that its version is the one in the lock file.
//!
//! Usage: `kindling-bindgen INPUT.wasm FOLDER [--keep-names]`

mod order;

use std::error::Error;
use std::fs;
use std::path::Path;

fn main() -> Result<(), Box<dyn Error>> {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let [input, folder, flags @ ..] = &args[..] else {
        return Err("usage: kindling-bindgen INPUT.wasm FOLDER [--keep-names]".into());
    };
    let mut output = wasm_bindgen_cli_support::Bindgen::new()
        .input_path(input)
        .no_modules(true)?
        .omit_default_module_path(true)
        .remove_producers_section(true)
        .generate_output()?;

    // The bindings keep their instance in variables. In a function, each call gets its own.
    let script = output.js();
    let module = format!("export function bindings() {{\n{script}\nreturn wasm_bindgen;\n}}\n");
    let folder = Path::new(folder);
    fs::create_dir_all(folder)?;
    fs::write(folder.join("bindings.js"), module)?;
    let wasm = output.wasm_mut().emit_wasm();
    let keeps_names = flags.iter().any(|flag| flag == "--keep-names");
    fs::write(
        folder.join("kindling.wasm"),
        if keeps_names { wasm } else { order::by_name(&wasm)? },
    )?;
    Ok(())
}
