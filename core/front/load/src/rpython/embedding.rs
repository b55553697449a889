//! Reads what a program has declared through `kindling.embed`.

use kindling_abi::interface::{HandleClass, Interface, Prototype, ValueKind, ValueType};

use crate::{Interpreter, Result, Value};

/// The module of the library that keeps the declarations.
const CALLS: &str = "kindling.embed.calls";

pub(super) fn declared(vm: &mut Interpreter) -> Result<Interface> {
    if vm.modules.get(CALLS).is_none() {
        return Ok(Interface::default());
    }
    let [exports, externs, classes] = fields(&vm.call_library(CALLS, "interface", &[])?);
    Ok(Interface {
        exports: list(&exports, prototype),
        externs: list(&externs, prototype),
        classes: list(&classes, |row| {
            let [name, parent] = fields(row);
            HandleClass { name: text(&name), parent: parent.as_int().map(|it| it as u32) }
        }),
        lacks_entry_point: false,
    })
}

/// The entry point that serves the host's calls, and leads a run to the program's own.
pub(super) fn around(vm: &mut Interpreter, entry: Option<Value>) -> Result {
    vm.call_library(CALLS, "around", &[entry.unwrap_or_default()])
}

fn prototype(row: &Value) -> Prototype {
    let [name, params, result] = fields(row);
    let param = |row: &Value| {
        let [name, ty] = fields(row);
        (text(&name), value_type(&ty))
    };
    Prototype { name: text(&name), params: list(&params, param), result: value_type(&result) }
}

fn value_type(row: &Value) -> ValueType {
    let [kind, is_optional] = fields(row);
    let named = ValueKind::NAMED.iter().find(|row| kind.as_str() == Some(row.0)).map(|row| row.1);
    let kind = named.or(kind.as_int().map(|class| ValueKind::Handle(class as u32)));
    let is_optional = is_optional.as_int() == Some(1);
    ValueType { kind: kind.expect("the library names a kind or a class"), is_optional }
}

fn text(value: &Value) -> String {
    String::from_utf8_lossy(value.as_bytes().unwrap_or_default()).into_owned()
}

fn list<T>(rows: &Value, read: impl Fn(&Value) -> T) -> Vec<T> {
    rows.as_sequence().unwrap_or_default().iter().map(read).collect()
}

fn fields<const N: usize>(row: &Value) -> [Value; N] {
    let items = row.as_sequence().and_then(|items| items.try_into().ok());
    items.expect("the library writes rows of this length")
}
