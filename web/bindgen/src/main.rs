//! Turns the Wasm that Cargo has built into the files of the npm package. It runs wasm-bindgen, as a
//! library so that the lock file fixes its version, and splits the tools off the compiler and the player.
//!
//! Usage: `kindling-bindgen compiler|player CARGO_OUTPUT SOURCE_FOLDER PACKAGE_FOLDER [--keep-names]`

mod module;
mod relocations;
mod split;

use std::fs;
use std::path::Path;

use kindling_system::math;
use split::{Options, Tool};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// The code that a plain run does without. `web/js/compiler.ts` must load a tool before a request
/// reaches one of its entries. An entry that Rust calls needs `#[inline(never)]`.
fn compiler_tools() -> Vec<Tool> {
    let shader =
        ["session_shader", "shadersession_code", "shadersession_animate", "shadersession_render"];
    let views = ["session_dump", "session_pipeline", "session_callGraph", "session_shaderPipeline"];
    vec![
        Tool::new("coach", ["kindling_coach::review", "kindling_coach::outline::Outline::new"]),
        Tool::new("shader", ["kindling_shader::compile"].into_iter().chain(shader)),
        Tool::new("views", views),
    ]
}

/// Python 3's front end and library. Most of it is constants, so it is cut off before wasm-bindgen drops
/// the relocations, which it can be since it calls no JavaScript itself.
fn python3_tool() -> Tool {
    let entries = [
        "kindling_python3::rewrite",
        "kindling_python3::types::describe",
        "kindling_python3::language::choose_language",
        "kindling_load::rpython::library::RPythonLibrary::add_python3",
    ];
    Tool::new("python3", entries)
}

/// `web/js/player` links the JIT when a loop is hot. The package takes all mathematical functions at
/// once, and a folder for the web each that its program calls.
fn player_tools() -> Vec<Tool> {
    let entry = |name| format!("kindling_system::math::separate::{name}");
    let each = math::names().map(|name| Tool::new(&format!("math.{name}"), [entry(name)]));
    let jit = Tool::new("jit", ["kindling_player::late_jit::make"]);
    [jit, Tool::new("math", math::names().map(entry))].into_iter().chain(each).collect()
}

const PLAYER_TYPES: &str = r#"import type { Engine } from "../engine.js";
import type { Interface } from "../generated/system.types.js";
import type { System } from "../system.js";
import type { PlayerHost } from "./session.js";
"#;

/// The types that `web/src` names in the signatures of its exports.
const COMPILER_TYPES: &str = r#"import type * as api from "./index.js";
import type { Engine } from "./engine.js";
import type { System } from "./system.js";
"#;

fn main() -> Result<()> {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let [product, built, source, package, flags @ ..] = &args[..] else {
        return Err("too few arguments".into());
    };
    let [built, source, package] = [built, source, package].map(Path::new);
    let keeps_names = flags.iter().any(|flag| flag == "--keep-names");
    fs::create_dir_all(package)?;

    let bind = |name: &str, wasm: Vec<u8>, imports: &str, keeps_names: bool| -> Result<Vec<u8>> {
        let mut output = wasm_bindgen_cli_support::Bindgen::new()
            .input_bytes(name, wasm)
            .no_modules(true)?
            .typescript(true)
            .ts_typed_array_buffers(true)
            .omit_default_module_path(true)
            .remove_name_section(!keeps_names)
            .remove_producers_section(true)
            .generate_output()?;
        // The bindings keep their instance in variables. In a function, each call gets its own.
        let (script, types) = (output.js(), output.ts().unwrap_or_default());
        // It is dropped whole, so no object needs a finalizer, which would keep it for longer.
        let script = format!(
            "let FinalizationRegistry;\nexport function bindings() {{\n{script}\nreturn wasm_bindgen;\n}}\n"
        );
        let types = format!("{imports}{types}\nexport function bindings(): typeof wasm_bindgen;\n");
        fs::write(package.join(format!("{name}.bindings.js")), script)?;
        fs::write(source.join(format!("{name}.bindings.d.ts")), types)?;
        Ok(output.wasm_mut().emit_wasm())
    };

    let read = |name: &str| fs::read(built.join(format!("kindling_{name}.wasm")));
    let write = |name: &str, wasm: Vec<u8>| fs::write(package.join(format!("{name}.wasm")), wasm);

    let tools = if product == "player" { player_tools() } else { compiler_tools() };
    let options = Options { keeps_names, ..Options::default() };
    let modules = if product == "player" {
        // wasm-bindgen would drop the relocations. No tool of the player calls JavaScript itself.
        let (base, modules) =
            split::split(&read("player")?, &tools, Options { silences_panics: true, ..options })?;
        write("base", bind("player", base, PLAYER_TYPES, keeps_names)?)?;
        modules
    } else {
        write("listing", bind("listing", read("listing")?, "", keeps_names)?)?;
        let first = Options { prefix: "python3_", ..options };
        let (rest, python3) = split::split(&read("web")?, &[python3_tool()], first)?;
        write("python3", python3.concat())?;
        let whole = bind("web", rest, COMPILER_TYPES, true)?;
        let (base, modules) = split::split(&whole, &tools, options)?;
        write("kindling", base)?;
        modules
    };
    tools.iter().zip(modules).try_for_each(|(tool, module)| write(&tool.name, module))?;
    Ok(())
}
