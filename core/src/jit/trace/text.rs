//! The text form of traces.

use super::{End, Kind, Operand, Optimized, Piece, Step, Var};
use crate::ir::{FieldId, Op, Program, Type};
use crate::jit::registry::Registry;

impl std::fmt::Display for Var {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let letter = match self.ty {
            Type::Int => 'i',
            Type::Float => 'f',
            Type::Ref => 'p',
            Type::Word => 'w',
        };
        write!(f, "{letter}{}", self.id)
    }
}

impl std::fmt::Display for Operand {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Operand::Var(var) => var.fmt(f),
            Operand::Const(constant) => constant.fmt(f),
        }
    }
}

fn list(items: &[impl ToString]) -> String {
    items.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ")
}

pub struct Printer<'a> {
    pub program: &'a Program,
    pub registry: &'a Registry,
}

impl Printer<'_> {
    /// What `get_printable_location` said, or else the driver and its greens.
    pub fn location(&self, key: super::KeyId) -> String {
        let key = &self.registry.keys[key];
        let plain = || format!("{}({})", self.program.drivers[key.driver].name, list(&key.greens));
        key.location.clone().unwrap_or_else(plain)
    }

    pub fn field(&self, field: FieldId) -> String {
        let field = &self.program.fields[field];
        format!("{}.{}", self.program.layouts[field.owner].name, field.name)
    }

    pub fn step(&self, step: &Step) -> String {
        let (name, detail) = match step.kind {
            Kind::Ir(op) => (op.name(), self.detail(op)),
            Kind::Guard(true) => ("guard_true", None),
            Kind::Guard(false) => ("guard_false", None),
            Kind::NewText(_) => ("new_text", None),
            Kind::Raised => ("raised", None),
            Kind::Catch => ("catch", None),
            Kind::Forced => ("forced", None),
            Kind::Invalidated(trace) => ("invalidated", Some(trace.to_string())),
            Kind::Invalidate(field) => ("invalidate", Some(self.field(field))),
            Kind::Own(_) => ("own_virtualizable", None),
            Kind::Copy => ("copy", None),
            Kind::Location(key) => return format!("# {}", self.location(key).escape_debug()),
            Kind::CallPortal(key) => ("call_portal", Some(self.location(key))),
            Kind::CallExit(exit, _) => ("call_portal", Some(exit.to_string())),
        };
        let result = step.result.map(|var| format!("{var} = ")).unwrap_or_default();
        let detail = detail.map(|detail| format!(" {}", detail.escape_debug())).unwrap_or_default();
        format!("{result}{name}{detail}({})", list(&step.args))
    }

    fn detail(&self, op: Op) -> Option<String> {
        match op {
            Op::Check(fault) => Some(fault.name().to_owned()),
            Op::New(layout) | Op::NewArray(layout) => {
                Some(self.program.layouts[layout].name.to_string())
            }
            Op::GetField(field) | Op::SetField(field) => Some(self.field(field)),
            op => op.callee().map(|callee| self.program.functions[callee].name.to_string()),
        }
    }

    pub fn optimized(&self, op: &Optimized) -> String {
        let mut text = self.step(&op.step);
        if let Some((exit, resume)) = op.exit.zip(op.resume.as_ref()) {
            text += &format!(" {exit} [{}]", list(&resume.inputs));
        }
        if op.implied {
            text += " implied";
        }
        text
    }

    pub fn label(&self, id: super::PieceId, piece: &Piece) -> String {
        format!("label {id}({})", list(&piece.inputs))
    }

    pub fn end(&self, end: &End) -> String {
        let operands = list(end.operands());
        match end {
            End::Jump(piece, _) => format!("jump {piece}({operands})"),
            End::Interpret(key, _) => {
                format!("interpret {}({operands})", self.location(*key).escape_debug())
            }
            End::Return(_) => format!("return({operands})"),
            End::Raise(_) => format!("raise({operands})"),
            End::Unreached => "unreachable".to_owned(),
        }
    }
}
