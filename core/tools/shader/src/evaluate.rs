//! Computes an operation of GLSL whose arguments are constants, by running its RPython.

use cranelift_entity::SecondaryMap;
use kindling_ir::{Const, FuncId, Op, Program, Service, Terminator, Value};
use kindling_system::math;

/// No operation has a loop, or calls deeper than this.
const MAX_BLOCKS: usize = 64;
const MAX_DEPTH: u32 = 3;

/// Runs an operation. A vector that it returns becomes a new prebuilt object. None if it reads a
/// texture.
pub fn call(program: &mut Program, callee: FuncId, args: &[u64]) -> Option<Const> {
    let ty = program.functions[callee].signature.result?;
    Some(Const { ty, bits: run(program, callee, args, MAX_DEPTH)? })
}

fn run(program: &mut Program, callee: FuncId, args: &[u64], depth: u32) -> Option<u64> {
    let function = program.functions[callee].clone();
    let mut values: SecondaryMap<Value, u64> = SecondaryMap::new();
    let read = |values: &SecondaryMap<Value, u64>, list: &[Value]| -> Vec<u64> {
        list.iter().map(|&it| function.as_const(it).map_or(values[it], |it| it.bits)).collect()
    };
    let (mut block, mut given) = (function.entry, args.to_vec());
    for _ in 0..MAX_BLOCKS {
        let data = &function.blocks[block];
        data.params.iter().zip(&given).for_each(|(&param, &bits)| values[param] = bits);
        for inst in data.insts.iter().map(|&inst| &function.insts[inst]) {
            let bits = apply(program, inst.op, &read(&values, &inst.args), depth)?;
            inst.result.inspect(|&result| values[result] = bits);
        }
        let operands = read(&values, data.terminator.operands());
        let edge = match &data.terminator {
            Terminator::Return(_) => return operands.first().copied(),
            Terminator::Jump(edge) => edge,
            other => other.target_for(*operands.first()?)?,
        };
        (block, given) = (edge.block, read(&values, &edge.args));
    }
    None
}

fn apply(program: &mut Program, op: Op, args: &[u64], depth: u32) -> Option<u64> {
    match op {
        Op::Prim(prim) => Some(prim.eval(args)),
        Op::Select => Some(args[if args[0] != 0 { 1 } else { 2 }]),
        Op::Check(_) => (args[0] != 0).then_some(0),
        Op::Call(callee) => run(program, callee, args, depth.checked_sub(1)?),
        Op::Host(Service::Math) => {
            let [a, b] = [args[1], args[2]].map(f64::from_bits);
            Some(math::apply(args[0] as usize, a, b).to_bits())
        }
        Op::New(layout) => Some(program.image.allocate(layout, &program.layouts[layout], 0).into()),
        Op::GetField(field) => {
            let field = &program.fields[field];
            program.image.read(args[0] as u32 + field.offset, field.storage)
        }
        Op::SetField(field) => {
            let field = &program.fields[field];
            program.image.write(args[0] as u32 + field.offset, field.storage, args[1]);
            Some(0)
        }
        _ => None,
    }
}
