//! The target's `jitpolicy`, which says what functions the JIT must not trace into.

use kindling_infer::Inferred;
use kindling_load::rpython::Mark;
use kindling_load::{Interpreter, Result, Value};

/// Marks each of the user's functions that `look_inside` rejects. A function's own hint wins.
pub fn apply(
    interpreter: &mut Interpreter,
    look_inside: &Value,
    inferred: &Inferred,
) -> Result<()> {
    for body in inferred.bodies.values() {
        let is_users = !interpreter.sources.is_builtin(body.function.code.span);
        if is_users && !body.is_portal && Mark::LookInside.get(&body.function.dict).is_none() {
            let function = Value::Function(body.function.clone());
            let answer = interpreter.call(look_inside, std::slice::from_ref(&function))?;
            if !interpreter.truth(&answer)? {
                Mark::LookInside.set(&body.function.dict, Value::Bool(false));
            }
        }
    }
    Ok(())
}
