//! The text form of traces.

use kindling_ir::{FieldId, Op, Origin, Program, Type};
use kindling_jitcodes::JitCodes;
use kindling_source::Position;

use super::{
    Activation, End, KeyId, Made, Operand, Optimized, Part, Piece, Resume, Slot, Step, TraceOp, Var,
};

/// How many frames, objects or stores the text of a guard shows.
const SHOWN: usize = 24;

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

impl std::fmt::Display for Part {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Part::Value(operand) => operand.fmt(f),
            Part::Object(index) => write!(f, "#{index}"),
        }
    }
}

fn abridged(items: impl ExactSizeIterator<Item = String>) -> impl Iterator<Item = String> {
    let rest = items.len().checked_sub(SHOWN + 1).map(|more| format!("... {} more", more + 1));
    items.take(SHOWN).chain(rest)
}

pub fn list(items: &[impl ToString]) -> String {
    items.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ")
}

pub struct Printer<'a> {
    pub program: &'a Program,
    /// Names a place in the guest program.
    pub location: &'a dyn Fn(KeyId) -> String,
}

impl Printer<'_> {
    pub fn field(&self, field: FieldId) -> String {
        self.program.place_name(kindling_ir::Place::Field(field))
    }

    pub fn step(&self, step: &Step) -> String {
        let (name, detail) = match step.kind {
            TraceOp::Ir(op @ Op::JitDebug) => (op.name(), self.constant_text(step.args[0])),
            TraceOp::Ir(op) => (op.name(), self.detail(op)),
            TraceOp::Guard(true) => ("guard_true", None),
            TraceOp::Guard(false) => ("guard_false", None),
            TraceOp::NewText(_) => ("new_text", None),
            TraceOp::Raised => ("raised", None),
            TraceOp::Catch => ("catch", None),
            TraceOp::Forced => ("forced", None),
            TraceOp::CountCall => ("count_call", None),
            TraceOp::InDebt => ("in_debt", None),
            TraceOp::Invalidated(trace) => ("invalidated", Some(trace.to_string())),
            TraceOp::Invalidate(place) => ("invalidate", Some(self.program.place_name(place))),
            TraceOp::Own(_) => ("own_virtualizable", None),
            TraceOp::Copy => ("copy", None),
            TraceOp::Location(key) => return format!("# {}", (self.location)(key).escape_debug()),
            TraceOp::CallPortal(key) => ("call_portal", Some((self.location)(key))),
            TraceOp::CallExit(exit, _) => ("call_portal", Some(exit.to_string())),
        };
        let result = step.result.map(|var| format!("{var} = ")).unwrap_or_default();
        let detail = detail.map(|detail| format!(" {}", detail.escape_debug())).unwrap_or_default();
        // The details of a check are only for its message.
        let count =
            if matches!(step.kind, TraceOp::Ir(Op::Check(_))) { 1 } else { step.args.len() };
        format!("{result}{name}{detail}({})", list(&step.args[..count]))
    }

    fn constant_text(&self, operand: Operand) -> Option<String> {
        let Operand::Const(constant) = operand else { return None };
        let text = kindling_ir::text::Printer::new(self.program).describe(constant)?;
        Some(text.replace('\'', ""))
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

    /// The frames, outermost first; the objects, as `#0`, `#1`; and the stores that were delayed.
    pub fn resume(
        &self,
        codes: &JitCodes,
        resume: &Resume,
        locate: &dyn Fn(Origin) -> Option<Position>,
    ) -> String {
        let mut roots = resume.shape.roots.iter();
        let frames = resume.frames.iter().map(|&Activation { function, place, .. }| {
            let (code, live) =
                (&codes.code(function).function, codes.code(function).live_at(place));
            let values = live.iter().zip(&mut roots).map(|(value, part)| {
                let name = code.variable_names.get(value);
                name.map_or_else(|| part.to_string(), |name| format!("{name}={part}"))
            });
            let block = &code.blocks[place.block];
            let next = block.insts.get(place.index as usize);
            let position = locate(next.map_or(block.origin, |&inst| code.insts[inst].origin));
            let at = position.map(|at| format!(" at {}:{}", at.file, at.line)).unwrap_or_default();
            format!("frame {}({}){at}", code.name, list(&values.collect::<Vec<_>>()))
        });
        let objects = resume.shape.objects.iter().enumerate().map(|(index, object)| {
            format!("object #{index} = {}", self.made(object.made, &object.parts))
        });
        let stores = resume.shape.stores.iter().map(|store| match store.slot {
            Slot::Field(field) => {
                format!(
                    "store {}.{} = {}",
                    store.object, self.program.fields[field].name, store.value
                )
            }
            Slot::Item(_, index) => format!("store {}[{index}] = {}", store.object, store.value),
        });
        abridged(frames)
            .chain(abridged(objects))
            .chain(abridged(stores))
            .collect::<Vec<_>>()
            .join("\n")
    }

    fn made(&self, made: Made, parts: &[Part]) -> String {
        let layout = match made {
            Made::New(layout) => &self.program.layouts[layout],
            Made::Call(id) => {
                return format!("{}({})", self.program.functions[id].name, list(parts));
            }
            Made::Fetched(_) => return "what forcing has built".to_owned(),
        };
        let parts = parts.iter().enumerate().map(|(at, part)| match layout.fields.get(at) {
            Some(&field) => format!("{}={part}", self.program.fields[field].name),
            None => part.to_string(),
        });
        format!("{}({})", layout.name, list(&abridged(parts).collect::<Vec<_>>()))
    }

    pub fn label(&self, id: super::PieceId, piece: &Piece) -> String {
        format!("label {id}({})", list(&piece.inputs))
    }

    pub fn end(&self, end: &End) -> String {
        let operands = list(end.operands());
        match end {
            End::Jump(piece, _) => format!("jump {piece}({operands})"),
            End::Join(exit, _) => format!("join {exit}({operands})"),
            End::Dispatch(driver, _) => {
                format!("dispatch {}({operands})", self.program.drivers[*driver].name)
            }
            End::Interpret(key, _) => {
                format!("interpret {}({operands})", (self.location)(*key).escape_debug())
            }
            End::Return(_) => format!("return({operands})"),
            End::Raise(_) => format!("raise({operands})"),
            End::Unreached => "unreachable".to_owned(),
        }
    }
}
