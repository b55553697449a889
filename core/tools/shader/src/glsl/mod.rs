//! Writes a flat, pure function as the `main` of a shader.
//!
//! [`variables`] decides which values get a variable and which share one, [`expressions`] spells
//! the others out in the [`syntax`], with [`wide`] for ints of 64 bits,
//! [`structure`] nests the blocks as `if` and `while`, and [`text`] lays that out
//! and declares each variable where it is first needed.

mod expressions;
pub mod helpers;
mod structure;
mod syntax;
mod text;
mod variables;
mod wide;

use expressions::Speller;
use kindling_ir::Function;
use kindling_passes::Definitions;
use variables::Variables;

use crate::names::{Identifiers, Paths};
use crate::refusals::Refusals;
use crate::{Refusable, Uniform};

const PREAMBLE: &str = "#version 300 es\nprecision highp float;\nprecision highp int;\n";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    Vertex,
    Fragment,
}

impl Stage {
    /// The stage's declarations, the first lines of its `main`, its input and its output.
    fn interface(self) -> [&'static str; 4] {
        match self {
            Stage::Vertex => [
                "layout(location = 0) in vec2 corner;\nout vec2 position;\n",
                "    position = corner;\n",
                "corner",
                "gl_Position",
            ],
            Stage::Fragment => {
                ["in vec2 position;\nout vec4 frag_color;\n", "", "position", "frag_color"]
            }
        }
    }

    fn assemble(self, globals: &[String], body: &str) -> String {
        let [declarations, start, ..] = self.interface();
        let globals: String =
            globals.iter().filter(|it| !it.is_empty()).map(|it| it.clone() + "\n").collect();
        format!("{PREAMBLE}\n{declarations}\n{globals}void main() {{\n{start}{body}}}\n")
    }
}

/// The vertex stage of a shader that has no `vertex`: the square fills the picture.
pub fn plain_vertex() -> String {
    Stage::Vertex.assemble(&[], "    gl_Position = vec4(corner, 0.0, 1.0);\n")
}

/// The function's parameters are the position, and then one for each of `uniforms`.
pub fn write(
    function: &Function,
    stage: Stage,
    uniforms: &[&Uniform],
    paths: &Paths,
    refusals: &Refusals,
) -> Refusable<String> {
    let [.., input, output] = stage.interface();
    let cfg = &function.cfg();
    let definitions = &Definitions::new(function, &cfg.order);
    let mut identifiers = Identifiers::default();
    let mut declarations = String::new();
    for Uniform { name, kind, .. } in uniforms {
        let precision = if *kind == super::GlslType::Sampler2D { "highp " } else { "" };
        declarations += &format!("uniform {precision}{} {name};\n", kind.name());
        identifiers.keep(name);
    }
    let variables = Variables::new(
        function,
        cfg,
        definitions,
        (input, uniforms),
        identifiers,
        refusals.program,
    );
    let mut speller = Speller::new(function, definitions, variables, paths, refusals);
    let statements = structure::build(function, cfg, &mut speller, output)?;
    let body = text::lay_out(&statements, &speller.variables);
    Ok(stage.assemble(&[declarations, speller.constants(), speller.helpers.definitions()], &body))
}
