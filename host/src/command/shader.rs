//! `kindling shader`: prints a shader, or the layout of its uniforms.

use std::sync::Arc;

use kindling::Options;
use kindling::command_line::ShaderArgs;

use crate::supervisor::Supervisor;
use crate::{CommandResult, print, print_reports, target_of};

pub fn shader(args: ShaderArgs, supervisor: &Arc<Supervisor>) -> CommandResult {
    let ShaderArgs { vertex, uniforms, timeout, imports, target } = args;
    let target = target_of(imports, target)?;
    let options = Options { timeout, ..Options::default() };
    supervisor.enforce_timeout(timeout);
    let compiled = supervisor.session(None).with_shader(&target, &options, |shader| {
        let text = match (vertex, uniforms) {
            (true, _) => shader.vertex,
            (_, true) => {
                serde_json::to_string_pretty(&shader.layout).expect("it is plain data") + "\n"
            }
            _ => shader.fragment,
        };
        (text, shader.warnings)
    });
    supervisor.finish(None)?;
    supervisor.signals.give_way();
    match compiled {
        Ok((text, warnings)) => {
            print_reports(&warnings);
            print(text.as_bytes())
        }
        Err(errors) => Ok(print_reports(&errors)),
    }
}
