//! The functions through which a target's main module speaks to the translator.

use kindling_abi::interface::Interface;
use kindling_source::{Diagnostic, Span};

use super::embedding;
use crate::{Interpreter, Module, Result, SpecialMethod, Type, Value};

crate::name_table! {
    /// The globals of the main module that have a meaning.
    enum TargetGlobal {
        Target = "target",
        EntryPoint = "entry_point",
        Main = "main",
        GcHooks = "get_gchooks",
        JitPolicy = "jitpolicy",
    }
}

impl TargetGlobal {
    fn get(self, module: &Module) -> Option<Value> {
        module.dict.get_name(self.name())
    }
}

pub fn names_an_entry_point(module: &Module) -> bool {
    use TargetGlobal::{EntryPoint, Main, Target};
    [Target, EntryPoint, Main].iter().any(|global| global.get(module).is_some())
}

/// The function that the program starts with. A program with an export needs none of its own.
pub fn entry_point(vm: &mut Interpreter, module: &Module, target_args: &[String]) -> Result {
    let own = match interface(vm, module)?.lacks_entry_point {
        true => None,
        false => Some(hooked_entry_point(vm, module, target_args)?),
    };
    // `target` may have declared more.
    match own {
        Some(own) if interface(vm, module)? == Interface::default() => Ok(own),
        _ => embedding::around(vm, own),
    }
}

/// What the program has declared for a host.
pub fn interface(vm: &mut Interpreter, module: &Module) -> Result<Interface> {
    let interface = embedding::declared(vm)?;
    let lacks_entry_point = !interface.exports.is_empty() && !names_an_entry_point(module);
    Ok(Interface { lacks_entry_point, ..interface })
}

/// The program's own entry point, set up to call the hooks of `get_gchooks()` if the module has that.
fn hooked_entry_point(vm: &mut Interpreter, module: &Module, target_args: &[String]) -> Result {
    let entry = declared_entry_point(vm, module, target_args)?;
    let Some(get_hooks) = TargetGlobal::GcHooks.get(module) else { return Ok(entry) };
    let hooks = vm.call(&get_hooks, &[])?;
    vm.call_library("kindling.gc_hooks", "around", &[entry, hooks])
}

/// The `look_inside_function` of the policy that the module's `jitpolicy(driver)` returns.
pub fn jit_policy(vm: &mut Interpreter, module: &Module) -> Result<Option<Value>> {
    let Some(make) = TargetGlobal::JitPolicy.get(module) else { return Ok(None) };
    let driver = vm.import_name("_driver", "driver")?;
    let policy = vm.call(&make, &[driver])?;
    vm.find_attr(&policy, "look_inside_function")
}

/// What `target(driver, args)` returns, or else `entry_point` or `main`.
fn declared_entry_point(vm: &mut Interpreter, module: &Module, target_args: &[String]) -> Result {
    let (entry, span) = match TargetGlobal::Target.get(module) {
        Some(target) if vm.class_of(&target).special(SpecialMethod::Call).is_some() => {
            let driver = vm.import_name("_driver", "driver")?;
            let args = [driver, Value::list(target_args.iter().map(Value::str))];
            let (count, span) = parameters_of(vm, &target).unwrap_or((2, module.start()));
            let result = vm.call(&target, &args[..count.min(2)])?;
            let first = result.as_sequence().and_then(|items| items.into_iter().next());
            (Some(first.unwrap_or(result)), span)
        }
        _ => (
            TargetGlobal::EntryPoint.get(module).or_else(|| TargetGlobal::Main.get(module)),
            module.start(),
        ),
    };
    let diagnostic = match entry {
        Some(entry @ (Value::Function(_) | Value::Method(_))) => return Ok(entry),
        Some(other) => {
            let found = vm.classes.type_name(&other);
            Diagnostic::error(span, format!("the entry point must be a function, not {found}"))
                .help("end `target` with `return entry_point, None`")
        }
        None => Diagnostic::error(span, "this program has no entry point")
            .help("add `def entry_point(argv):`, which returns the exit status, or an `@export`"),
    };
    Err(vm.classes.refusal(Type::TypeError, diagnostic))
}

/// How many arguments a call can pass, and where the callee is defined, if that is in Python.
fn parameters_of(vm: &mut Interpreter, callee: &Value) -> Option<(usize, Span)> {
    match callee {
        Value::Function(function) => {
            let code = &function.code;
            Some((if code.star.is_some() { usize::MAX } else { code.params.len() }, code.span))
        }
        Value::Method(method) => {
            let (count, span) = parameters_of(vm, &method.function)?;
            Some((count.saturating_sub(method.receiver.iter().count()), span))
        }
        Value::Instance(_) => match vm.get_attr(callee, SpecialMethod::Call.name()).ok()? {
            method @ Value::Method(_) => parameters_of(vm, &method),
            _ => None,
        },
        _ => None,
    }
}
