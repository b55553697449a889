//! Jitcodes and the classes of calls, as users read them.

use std::fmt::Write;

use kindling_analysis::Raises;
use kindling_ir::text::Printer;
use kindling_ir::{FuncId, Program};

use crate::{CallClass, JitCodes, Residual};

impl CallClass {
    pub fn reason(self) -> &'static str {
        match self {
            CallClass::Regular => "it is recorded through",
            CallClass::Recursive(_) => "it is a portal",
            CallClass::Residual(Residual::DontLookInside) => "it is dont_look_inside",
            CallClass::Residual(Residual::CallsHost) => "it calls the host",
            CallClass::Residual(Residual::RawMemory) => "it uses raw memory",
            CallClass::Residual(Residual::Loop) => "it has a loop and is not unroll_safe",
            CallClass::Elidable => "it is elidable",
            CallClass::LoopInvariant => "it is loop_invariant",
            CallClass::NotInTrace => "it is not_in_trace",
        }
    }
}

impl JitCodes {
    /// The text of every jitcode and the descriptor of every callee, or of those with this name.
    pub fn dump(&self, program: &Program, function: Option<&str>) -> String {
        let mut callees: Vec<_> = self.calls.classes.iter().collect();
        callees.sort_by_key(|(id, _)| **id);
        let (mut text, printer) = (String::new(), Printer::new(program));
        for (&id, &class) in callees {
            let name = &*program.functions[id].name;
            if function.is_none_or(|wanted| wanted == name) {
                _ = writeln!(text, "; {name}: {}", self.descriptor(program, id, class));
                if let Some(code) = self.calls.codes.get(&id) {
                    _ = writeln!(text, "{}", printer.function(&code.function));
                }
            }
        }
        text
    }

    fn descriptor(&self, program: &Program, callee: FuncId, class: CallClass) -> String {
        let mut parts = vec![match (class, &program.functions[callee].hints.oopspec) {
            (CallClass::Regular, _) => "regular".to_owned(),
            (CallClass::Recursive(_), _) => "recursive".to_owned(),
            (_, Some(oopspec)) => format!("builtin {oopspec}, {}", class.reason()),
            (_, None) => format!("residual, {}", class.reason()),
        }];
        let effects = self.effects(callee);
        let flags = [
            (effects.raises == Raises::Never, "can't raise"),
            (effects.raises == Raises::Anything, "can raise"),
            (effects.collects, "collects"),
            (effects.forces, "forces"),
            (effects.invalidates, "invalidates"),
        ];
        parts.extend(flags.iter().filter(|(holds, _)| *holds).map(|(_, name)| (*name).to_owned()));
        for (verb, fields, items) in [
            ("reads", &effects.fields_read, &effects.items_read),
            ("writes", &effects.fields_written, &effects.items_written),
        ] {
            let fields = fields.ones().filter_map(|field| program.fields.values().nth(field));
            let arrays = items.ones().filter_map(|array| program.layouts.values().nth(array));
            let names: Vec<_> = fields.map(|f| &*f.name).chain(arrays.map(|a| &*a.name)).collect();
            if !names.is_empty() {
                parts.push(format!("{verb} {}", names.join(" ")));
            }
        }
        parts.join("; ")
    }
}
