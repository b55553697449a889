//! Turns the Wasm that Cargo has built into the files of the npm package. It runs wasm-bindgen, as a
//! library so that the lock file fixes its version, and splits the tools off the compiler.
//!
//! Usage: `kindling-bindgen CARGO_OUTPUT SOURCE_FOLDER PACKAGE_FOLDER [--keep-names]`

mod module;
mod split;

use std::fs;
use std::path::Path;

use split::Tool;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// The code that a plain run does without. `web/js/compiler.ts` must load a tool before a request
/// reaches one of its entries. An entry that Rust calls needs `#[inline(never)]`.
const TOOLS: [Tool; 3] = [
    Tool {
        name: "coach",
        entries: &["kindling_coach::review", "kindling_coach::outline::Outline::new"],
    },
    Tool {
        name: "shader",
        entries: &[
            "kindling_shader::compile",
            "session_shader",
            "shadersession_code",
            "shadersession_animate",
            "shadersession_render",
        ],
    },
    Tool {
        name: "views",
        entries: &[
            "session_dump",
            "session_pipeline",
            "session_callGraph",
            "session_shaderPipeline",
        ],
    },
];

/// The types that `web/src` names in the signatures of its exports.
const COMPILER_TYPES: &str = r#"import type * as api from "./index.js";
import type { Engine } from "./engine.js";
import type { System } from "./system.js";
"#;

fn main() -> Result<()> {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let [built, source, package, flags @ ..] = &args[..] else {
        return Err("too few arguments".into());
    };
    let [built, source, package] = [built, source, package].map(Path::new);
    let keeps_names = flags.iter().any(|flag| flag == "--keep-names");
    fs::create_dir_all(package)?;

    let bind = |name: &str, imports: &str, keeps_names: bool| -> Result<Vec<u8>> {
        let mut output = wasm_bindgen_cli_support::Bindgen::new()
            .input_path(built.join(format!("kindling_{name}.wasm")))
            .no_modules(true)?
            .typescript(true)
            .ts_typed_array_buffers(true)
            .omit_default_module_path(true)
            .remove_name_section(!keeps_names)
            .remove_producers_section(true)
            .generate_output()?;
        // The bindings keep their instance in variables. In a function, each call gets its own.
        let (script, types) = (output.js(), output.ts().unwrap_or_default());
        let script = format!("export function bindings() {{\n{script}\nreturn wasm_bindgen;\n}}\n");
        let types = format!("{imports}{types}\nexport function bindings(): typeof wasm_bindgen;\n");
        fs::write(package.join(format!("{name}.bindings.js")), script)?;
        fs::write(source.join(format!("{name}.bindings.d.ts")), types)?;
        Ok(output.wasm_mut().emit_wasm())
    };

    fs::write(package.join("listing.wasm"), bind("listing", "", keeps_names)?)?;
    let (compiler, tools) = split::split(&bind("web", COMPILER_TYPES, true)?, &TOOLS, keeps_names)?;
    fs::write(package.join("kindling.wasm"), compiler)?;
    for (Tool { name, .. }, wasm) in TOOLS.iter().zip(tools) {
        fs::write(package.join(format!("{name}.wasm")), wasm)?;
    }
    Ok(())
}
