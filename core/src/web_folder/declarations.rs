//! A program's interface as TypeScript. It goes after the player's own declarations, which name
//! `Exports` and `Imports`.

use std::fmt::Write;

use kindling_abi::interface::{Interface, Prototype, ValueKind, ValueType};

/// Which way a value crosses. The host may pass more than it can get.
#[derive(Clone, Copy)]
enum Toward {
    Guest,
    Host,
}

pub fn of(interface: &Interface) -> String {
    let mut text = String::new();
    for (index, class) in (0..).zip(&interface.classes) {
        let name = class_name(interface, index);
        let parent = class.parent.map_or("Handle".into(), |it| class_name(interface, it));
        let _ = writeln!(
            text,
            "\ndeclare const is{name}: unique symbol;\nexport interface {name} extends {parent} {{\n  \
             readonly [is{name}]: true;\n}}"
        );
    }
    for (name, functions, [params, result]) in [
        ("Exports", &interface.exports, [Toward::Guest, Toward::Host]),
        ("Imports", &interface.externs, [Toward::Host, Toward::Guest]),
    ] {
        let member = |function| member(interface, function, params, result);
        let members: String = functions.iter().map(member).collect();
        let _ = writeln!(text, "\nexport interface {name} {{\n{members}}}");
    }
    text
}

/// The suffix keeps it apart from TypeScript's own names, and a number from a class of the same name.
fn class_name(interface: &Interface, class: u32) -> String {
    let name = &interface.classes[class as usize].name;
    let earlier = interface.classes[..class as usize].iter().filter(|it| it.name == *name).count();
    let name = name.replace(|it: char| !it.is_ascii_alphanumeric(), "_");
    let start = if name.starts_with(|it: char| !it.is_ascii_digit()) { "" } else { "_" };
    format!(
        "{start}{name}Handle{}",
        if earlier > 0 { (earlier + 1).to_string() } else { "".into() }
    )
}

fn member(interface: &Interface, function: &Prototype, params: Toward, result: Toward) -> String {
    let param = |(name, ty): &(String, ValueType)| {
        format!("{}: {}", parameter_name(name), type_name(interface, *ty, params))
    };
    let params: Vec<String> = function.params.iter().map(param).collect();
    let result = match function.result.kind {
        ValueKind::None => "void".into(),
        _ => type_name(interface, function.result, result),
    };
    format!("  {:?}: ({}) => {result};\n", function.name, params.join(", "))
}

/// The words that TypeScript reserves and Python does not.
const RESERVED: &str = "await case catch const debugger default delete do enum export extends false \
    function implements instanceof interface let new null package private protected public static \
    super switch this throw true typeof var void arguments eval";

fn parameter_name(name: &str) -> String {
    let is_reserved = RESERVED.split(' ').any(|word| word == name);
    let name = name.replace(|it: char| !it.is_ascii_alphanumeric(), "_");
    if is_reserved { name + "$" } else { name }
}

fn type_name(interface: &Interface, ty: ValueType, toward: Toward) -> String {
    let name = match (ty.kind, toward) {
        (ValueKind::None, _) => "null".into(),
        (ValueKind::Bool, _) => "boolean".into(),
        (ValueKind::Int, _) => "number | bigint".into(),
        (ValueKind::Float, _) => "number".into(),
        (ValueKind::Str, _) => "string".into(),
        (ValueKind::Bytes, Toward::Guest) => "Uint8Array | ArrayBuffer".into(),
        (ValueKind::Bytes, Toward::Host) => "Uint8Array".into(),
        (ValueKind::Handle(class), _) => class_name(interface, class),
    };
    if ty.is_optional { name + " | null" } else { name }
}
