//! The folder of `kindling build --web`: a finished program, and the player that runs it with no toolchain.

mod declarations;
mod packing;
mod slimming;
mod writing;

use kindling_ir::{Op, Program, Service};
use kindling_system::{System, math};
use kindling_vm::Parts;
use packing::literal;
use wasm_encoder::{CustomSection, Section};

use crate::build::optimize_stored;

/// Near the start of each file. A later build replaces no file that lacks it.
const MARK: &str = "Written by kindling build --web";

/// Writes `index.js` with the program and the player's base, and `jit.js` with the rest. `name` is the
/// program's `argv[0]`, and `player` reads the files of the package's `dist/player`.
pub fn write_web_folder(
    folder: &str,
    built: &[u8],
    name: &str,
    player: &dyn Fn(&str) -> Option<Vec<u8>>,
    system: &dyn System,
) -> Result<(), String> {
    let read =
        |name: &str| player(name).ok_or(format!("this installation lacks the player's `{name}`"));
    let (mut program, sources) =
        kindling_built::decode(built).map_err(|refusal| refusal.to_string())?;
    let math =
        math_of(&program).into_iter().map(|it| Ok(literal(&read(&format!("math.{it}.wasm"))?)));
    let math = math.collect::<Result<Vec<_>, String>>()?.join(", ");
    let own_types = declarations::of(&program.interface);
    let codes = optimize_stored(&mut program, true)?;
    let Parts { module, base: tables, jit } =
        slimming::executable(program, codes, sources).to_parts();

    let name = name.rsplit(['/', '\\']).next().unwrap_or(name);
    let name: String = name.encode_utf16().map(|unit| format!("\\u{unit:04x}")).collect();
    let [base, module, tables] = [read("base.wasm")?, module, tables].map(|it| literal(&it));
    let index = format!(
        "// {MARK}\nconst kindlingProgram = {{\n  name: \"{name}\",\n  base: {base},\n  math: [{math}],\n  \
         module: {module},\n  tables: {tables},\n}};\n"
    );
    // A bundler wants the file even if the program has no portal, and so never asks for it.
    let mut tool = Vec::new();
    if !jit.is_empty() {
        tool = read("jit.wasm")?;
        CustomSection { name: "kindling".into(), data: jit.into() }.append_to(&mut tool);
    }
    // The manifest makes `index.js` an ES module for Node, whatever the package around it says.
    let manifest = format!("{{\n  \"description\": \"{MARK}\",\n  \"type\": \"module\"\n}}\n");
    let files = [
        ("jit.js", format!("// {MARK}\nexport default {};\n", literal(&tool)).into()),
        ("index.js", [index.into(), read("folder.min.js")?].concat()),
        (
            "index.d.ts",
            [format!("// {MARK}\n").into(), read("folder.types.txt")?, own_types.into()].concat(),
        ),
        ("package.json", manifest.into()),
    ];
    writing::replace_all(folder, &files, system)
}

/// The mathematical functions that a program may call.
fn math_of(program: &Program) -> Vec<&'static str> {
    let mut called = Vec::new();
    for function in program.functions.values() {
        let calls = function.insts.values().filter(|inst| inst.op == Op::Host(Service::Math));
        called.extend(calls.map(|call| function.as_const(call.args[0]).map(|it| it.bits)));
    }
    let may_be_called =
        |&(number, _): &(u64, _)| called.iter().any(|it| it.is_none_or(|it| it == number));
    (0..).zip(math::names()).filter(may_be_called).map(|(_, name)| name).collect()
}
