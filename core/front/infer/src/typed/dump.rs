//! The typed graphs as text.

use std::fmt::Write;

use cranelift_entity::EntityRef;
use indexmap::IndexSet;
use kindling_flow::Var;

use crate::typed::{Inferred, Namer, SpecialCall, TypedBody};
use crate::types::{Type, TypeKind, brief};

impl Inferred {
    /// The special methods that each instruction calls, as text, indexed by its result.
    pub fn remarks(&self, body: &TypedBody, namer: &Namer) -> Vec<String> {
        let mut remarks = vec![String::new(); body.variables.len()];
        for call in body.blocks.iter().flat_map(|block| &block.special_calls) {
            remarks[call.result.index()] += &self.call_text(call, namer);
        }
        remarks
    }

    /// A line under an instruction: `-> call Vector.__mul__<number>(Vector, float(int))`.
    fn call_text(&self, call: &SpecialCall, namer: &Namer) -> String {
        let callee = &self.bodies[call.callee];
        let argument = |(&arg, param): (&Type, &Type)| match self.types.value(arg) {
            _ if arg.kind.is_integer() && param.kind == TypeKind::Float => {
                format!("float({})", self.types.spell(arg))
            }
            Some(name) if arg.kind.is_text() => brief(name),
            _ => self.types.spell(arg),
        };
        let args: Vec<_> = call.args.iter().zip(callee.params()).map(argument).collect();
        format!("\n        -> call {}({})", namer.full_name(callee), args.join(", "))
    }

    /// The graphs of the functions that the program reaches, or of those with one name.
    pub fn dump(&self, function: Option<&str>, dot: bool, with_types: bool) -> String {
        let namer = Namer::new(&self.types);
        let bodies: IndexSet<_> = self.bodies.reachable().iter().map(|site| site.body).collect();
        let mut text = String::new();
        for body in bodies.into_iter().map(|body| &self.bodies[body]) {
            let names = [body.function.name().to_string(), namer.name(body), namer.full_name(body)];
            if function.is_some_and(|wanted| !names.iter().any(|name| name == wanted)) {
                continue;
            }
            let note = |var: Var| match with_types {
                true => format!(": {}", self.types.detail(body.variables[var.index()])),
                false => String::new(),
            };
            let remarks = self.remarks(body, &namer);
            let remark = |var: Var| {
                if with_types { remarks[var.index()].clone() } else { String::new() }
            };
            if dot {
                text += &body.graph.dot(&note, &remark);
                continue;
            }
            let result = format!(" -> {}", self.types.detail(self.types.content(body.result)));
            let _ =
                writeln!(text, "function {}{}", names[2], if with_types { &result } else { "" });
            for (block, typed) in body.graph.blocks.keys().zip(&body.blocks) {
                if typed.params.is_some() || !with_types {
                    text += &body.graph.block_text(block, &note, &remark);
                }
            }
            text.push('\n');
        }
        if with_types && !dot && function.is_none() {
            for def in self.types.classes.defs.values().filter(|def| !def.fields.is_empty()) {
                let _ = writeln!(text, "class {}", def.object.name());
                for (name, &cell) in &def.fields {
                    let _ = writeln!(
                        text,
                        "    {name}: {}",
                        self.types.detail(self.types.content(cell))
                    );
                }
            }
        }
        text
    }
}
