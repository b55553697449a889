//! Reads a recorded trace from its text, optimizes it, and prints the result.
//!
//! The first line lists the inputs, a guard or a call ends with the values that are live in
//! brackets, and the last line is `jump(...)` or `return(...)`.

use std::rc::Rc;

use kindling_ir::{Block, Const, Fault, FuncId, Op, Origin, Prim, Program, Storage, Type};
use kindling_jitcodes::{CodePoint, JitCodes};
use kindling_load::testing;

use super::super::{Segment, Start, World, optimize_loop, optimize_straight};
use crate::program::JitProgram;
use crate::trace::text::Printer;
use crate::trace::*;

struct NoWorld;

impl World for NoWorld {
    fn load_constant(&self, _: u32, _: Storage) -> Option<Const> {
        None
    }

    fn call_exit(&self, _: KeyId, _: &Shape, _: usize) -> Option<ExitId> {
        unreachable!("these traces call no portal")
    }

    fn portal(&self, _: KeyId) -> FuncId {
        unreachable!("these traces call no portal")
    }
}

fn translate() -> (Program, JitCodes) {
    let (mut vm, module) = testing::import(include_str!("program.py"));
    let entry = kindling_load::rpython::target::entry_point(&mut vm, &module, &[]).ok().unwrap();
    let inferred = kindling_infer::infer(&mut vm, entry, Default::default())
        .map_err(|errors| format!("{errors:?}"))
        .unwrap();
    let mut program = kindling_lower::lower(&mut vm, inferred).unwrap();
    kindling_codewriter::split_portals(&mut program).unwrap();
    kindling_passes::run(&mut program, kindling_passes::Phase::Shared, &mut ());
    let codes = kindling_codewriter::link(&mut program, true).unwrap();
    (program, codes)
}

fn operand(program: &Program, text: &str) -> Operand {
    let types = [('i', Type::Int), ('f', Type::Float), ('p', Type::Ref), ('w', Type::Word)];
    let var = |(letter, ty)| Some(Var { id: text.strip_prefix(letter)?.parse().ok()?, ty });
    let class = program.layouts.iter().find(|(_, layout)| &*layout.name == text);
    match (types.into_iter().find_map(var), class) {
        (Some(var), _) => var.into(),
        (_, Some((class, _))) => Const::word(class.as_u32()).into(),
        _ if text == "null" => Operand::NULL,
        _ => Operand::int(text.parse().expect(text)),
    }
}

fn operands(program: &Program, text: &str, open: char, close: char) -> Vec<Operand> {
    let inner = text.rsplit_once(open).map_or("", |(_, rest)| rest.split(close).next().unwrap());
    inner.split(", ").filter(|item| !item.is_empty()).map(|item| operand(program, item)).collect()
}

fn kind(program: &Program, name: &str, detail: &str) -> TraceOp {
    let printer = Printer { program, location: &|key| key.to_string() };
    let field = || program.fields.keys().find(|&field| printer.field(field) == detail).unwrap();
    let layout = |name| program.layouts.iter().find(|(_, it)| &*it.name == name).unwrap().0;
    let numbers = || {
        let holds_ints = |layout: &kindling_ir::Layout| layout.items.map(|it| it.storage);
        program.layouts.iter().find(|(_, it)| holds_ints(it) == Some(Storage::I64)).unwrap().0
    };
    let text = || layout("str");
    let function = || {
        let is_named = |it: &kindling_ir::Function| {
            &*it.name == detail || it.hints.builtin().is_some_and(|it| it.name() == detail)
        };
        program.functions.iter().find(|(_, it)| is_named(it)).unwrap().0
    };
    match name {
        "guard_true" | "guard_false" => TraceOp::Guard(name == "guard_true"),
        "raised" => TraceOp::Raised,
        "own_virtualizable" => TraceOp::Own(program.layouts[layout("Frame")].token.unwrap()),
        "check" => Op::Check(Fault::IndexOutOfRange).into(),
        "new" => Op::New(layout(detail)).into(),
        "new_array" => Op::NewArray(numbers()).into(),
        "new_text" => Op::NewArray(text()).into(),
        "set_char" => Op::SetItem(text()).into(),
        "get_item" => Op::GetItem(numbers()).into(),
        "set_item" => Op::SetItem(numbers()).into(),
        "get_field" => Op::GetField(field()).into(),
        "set_field" => Op::SetField(field()).into(),
        "class_of" => Op::ClassOf.into(),
        "length" => Op::Length.into(),
        "call" => Op::Call(function()).into(),
        _ => Prim::from_name(name).expect(name).into(),
    }
}

fn snapshot(values: Vec<Operand>) -> Rc<Snapshot> {
    let place = CodePoint { block: Block::from_u32(0), index: 0 };
    let activation = Activation::new(FuncId::from_u32(0), place, None);
    Rc::new(Snapshot { activation, values, caller: None, after_call: false })
}

fn recorded(program: &Program, line: &str) -> Recorded {
    let (result, rest) = line.split_once(" = ").map_or((None, line), |(a, b)| (Some(a), b));
    let head = rest.split('(').next().unwrap();
    let (name, detail) = head.split_once(' ').unwrap_or((head, ""));
    let step = Step {
        kind: kind(program, name, detail),
        args: operands(program, rest, '(', ')').into(),
        result: result.and_then(|result| operand(program, result).var()),
        origin: Origin::from_u32(0),
    };
    let snapshot = line.contains('[').then(|| snapshot(operands(program, line, '[', ']')));
    Recorded { step, snapshot, forced: false }
}

/// The pieces that the optimizer makes of a trace. `passes` is a value of `enable_opts`.
pub fn pieces(passes: &str, trace: &str) -> (Program, Vec<Piece>) {
    let (translated, codes) = translate();
    let (program, codes) = (&translated, &codes);
    let lines: Vec<&str> = trace.trim().lines().map(str::trim).collect();
    let inputs = operands(program, lines[0], '(', ')');
    let inputs: Vec<Var> = inputs.iter().filter_map(|input| input.var()).collect();
    let ops: Vec<_> =
        lines[1..lines.len() - 1].iter().map(|line| recorded(program, line)).collect();
    let last = lines[lines.len() - 1];
    let reds = operands(program, last, '(', ')');
    let close = match last.starts_with("jump") {
        true => Close::Jump { key: KeyId::from_u32(0), snapshot: snapshot(reds.clone()), reds },
        false => Close::Return(reds.first().copied()),
    };
    let origin = Origin::from_u32(0);
    let segment = Segment { inputs: &inputs, ops: &ops, first: 0, close: &close, origin };
    let program = &kindling_ir::Declarations::of(program.clone(), true);
    let (context, passes) = (JitProgram { program, codes }, passes.parse().unwrap());
    let ids = [0, 1].map(PieceId::from_u32);
    let pieces = match close {
        Close::Jump { .. } => {
            optimize_loop(context, &NoWorld, passes, segment, ids).unwrap().pieces
        }
        _ => vec![
            optimize_straight(context, &NoWorld, passes, Start::Reds, segment, None).unwrap().0,
        ],
    };
    (translated, pieces)
}

pub fn optimized(passes: &str, trace: &str) -> String {
    let (program, pieces) = &pieces(passes, trace);
    let printer = Printer { program, location: &|key| key.to_string() };
    let mut text = String::new();
    for (id, piece) in (0..).map(PieceId::from_u32).zip(pieces) {
        text += &(printer.label(id, piece) + "\n");
        for op in &piece.ops {
            let state = op.resume.as_ref().map(|resume| {
                let Shape { objects, stores, .. } = &resume.shape;
                format!(" with {} virtual, {} delayed", objects.len(), stores.len())
            });
            text += &format!("  {}{}\n", printer.optimized(op), state.unwrap_or_default());
        }
        text += &format!("  {}\n", printer.end(&piece.end));
    }
    let class = format!(", {})", operand(program, "Box"));
    text.replace(" with 0 virtual, 0 delayed", "").replace(&class, ", Box)")
}
