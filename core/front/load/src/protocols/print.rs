//! The `print` statement and function.

use std::rc::Rc;

use kindling_system::{Errno, System};

use super::text::{TextUnit, encode_utf8};
use crate::{Interpreter, Result, Type, Value};

/// Where `print` writes until the program uses `sys.stdout`: the standard error, since the standard
/// output belongs to the translated program.
pub(crate) struct Console {
    system: Rc<dyn System>,
    /// Whether the next item starts with a space.
    soft_space: bool,
}

impl Console {
    pub fn new(system: Rc<dyn System>) -> Console {
        Console { system, soft_space: false }
    }

    fn write(&mut self, text: &[u8], soft_space: bool) -> std::result::Result<(), Errno> {
        self.soft_space = soft_space;
        self.system.write(2, text)
    }
}

/// The file that `print >>dest` means. None for the [`Console`].
fn print_destination(vm: &Interpreter, dest: &Value) -> Option<Value> {
    if dest.is_none() { vm.modules.sys.dict.get_name("stdout") } else { Some(dest.clone()) }
}

pub(crate) fn print_item(vm: &mut Interpreter, dest: &Value, value: &Value) -> Result<()> {
    let text = printable(vm, value)?;
    let needs_space = match print_destination(vm, dest) {
        Some(file) => {
            vm.find_attr(&file, "softspace")?.and_then(|flag| flag.as_int()).unwrap_or(0) != 0
        }
        None => vm.console.soft_space,
    };
    if needs_space {
        print_text(vm, dest, b" ", false)?;
    }
    let is_string = matches!(value.plain(), Value::Str(_) | Value::Unicode(_));
    let ends_line = is_string && text.last().is_some_and(|&last| last.is_space() && last != b' ');
    print_text(vm, dest, &text, !ends_line)
}

pub(crate) fn printable(vm: &mut Interpreter, value: &Value) -> Result<Vec<u8>> {
    match value {
        Value::Unicode(text) => Ok(encode_utf8(text)),
        _ => vm.str(value),
    }
}

pub(crate) fn print_text(
    vm: &mut Interpreter,
    dest: &Value,
    text: &[u8],
    soft_space: bool,
) -> Result<()> {
    let Some(file) = print_destination(vm, dest) else {
        return vm.console.write(text, soft_space).map_err(|errno| vm.classes.os_error(errno));
    };
    vm.call_method(&file, "write", &[Value::str(text)])?;
    match vm.set_attr(&file, "softspace", Value::Int(soft_space.into())) {
        Err(error) if error.is(Type::AttributeError) => Ok(()),
        outcome => outcome,
    }
}
