//! The part of `_host` that reaches the system: the services that the running program has too.

use kindling_abi::Service;
use kindling_system::Errno;
use kindling_system::process::requests::{Answer, Request};

use super::Definitions;
use super::host::bits;
use crate::{Interpreter, Result, Value};

/// `_host.serve`. The result is the service's int or str, or a negated error number.
fn serve(vm: &mut Interpreter, args: &[Value]) -> Result {
    let name = vm.string(&args[0])?;
    let Some(service) = Service::from_name(&name) else {
        raise!(vm, ValueError, "there is no service `{name}`");
    };
    // A string argument is passed as its index in `texts`.
    let (mut words, mut texts) = ([0; 4], Vec::new());
    for (word, value) in words.iter_mut().zip(&args[1..]) {
        *word = match value.plain() {
            Value::Str(text) => {
                texts.push(text.clone());
                texts.len() as u64 - 1
            }
            Value::Float(number) => number.to_bits(),
            _ => bits(vm, value)?,
        };
    }
    let text = &mut |index| texts.get(index as usize).map(|it| it.to_vec()).unwrap_or_default();
    let outcome = vm.process.borrow_mut().serve(Request { service, args: words, text });
    match outcome {
        Ok(Answer::Int(number)) => Ok(Value::Int(number.cast_signed())),
        Ok(Answer::Reply(bytes)) => Ok(Value::str(bytes)),
        // The host cuts a wait short when the time is up.
        Err(Errno(number)) => vm.budget.poll().map(|()| Value::Int((-number).into())),
    }
}

pub(super) fn install(table: &Definitions) {
    table.def("serve(service, *)", serve);
    table.def("errors()", |_, _| {
        let row =
            |(Errno(number), name, _)| Value::tuple([Value::Int(number.into()), Value::str(name)]);
        Ok(Value::list(Errno::all().map(row)))
    });
    table.def("time()", |vm, _| Ok(vm.system.time().into()));
    table.def("sleep(seconds)", |vm, args| {
        let left = vm.budget.milliseconds_left().map_or(f64::MAX, |left| left + 1.0);
        let seconds = vm.float(&args[0])?.max(0.0).min(left / 1000.0);
        vm.process.borrow_mut().sleep(seconds.clamp(0.0, u32::MAX.into()));
        vm.budget.poll().map(|()| Value::None)
    });
}
