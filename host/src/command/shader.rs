//! `kindling shader`: prints a shader, or the layout of its uniforms.

use std::sync::Arc;

use kindling::Options;

use crate::args::{Imports, parse_seconds};
use crate::supervisor::Supervisor;
use crate::{Status, existing, print, print_reports};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  kindling shader scene.py > scene.frag
  kindling shader scene.py --vertex > scene.vert
  kindling shader scene.py --uniforms > scene.json")]
pub struct Shader {
    /// Print the vertex shader in place of the fragment shader
    #[arg(long, conflicts_with = "uniforms")]
    vertex: bool,
    /// Print the layout of the uniforms as JSON
    #[arg(long)]
    uniforms: bool,
    /// Stop after this long
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    timeout: Option<f64>,
    #[command(flatten)]
    imports: Imports,
    /// The file whose `shader` is compiled
    #[arg(value_name = "FILE.py")]
    target: String,
}

pub fn shader(args: Shader, supervisor: &Arc<Supervisor>) -> Status {
    let Shader { vertex, uniforms, timeout, imports, target } = args;
    let target = imports.of(existing(target)?);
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
