//! Moves the constant part of a raw function's addresses into its loads and stores, where it is free.
//! **Raw code must not add a positive constant to a negative `int` to get an address.**

use cranelift_entity::SecondaryMap;
use kindling_ir::{Builder, Function, Inst, InstData, Op, Prim, Value};

use crate::Backend;

pub fn run(context: &mut Backend) {
    context.program.functions.values_mut().filter(|function| function.hints.raw).for_each(fold);
}

fn fold(function: &mut Function) {
    let mut definitions = SecondaryMap::<Value, Option<Inst>>::new();
    for &block in &function.cfg().order {
        let builder = &mut Builder::at(function, block, 0, function.origin);
        for inst in std::mem::take(&mut builder.function.blocks[block].insts) {
            let InstData { mut op, ref args, result, .. } = builder.function.insts[inst];
            if let Op::RawLoad(_, offset @ 0) | Op::RawStore(_, offset @ 0) = &mut op
                && let Some((base, constant)) = as_sum(builder.function, &definitions, args[0])
            {
                *offset = constant;
                let base = builder.prim(Prim::IntToWord, &[base]);
                let data = &mut builder.function.insts[inst];
                (data.op, data.args[0]) = (op, base);
            }
            result.into_iter().for_each(|value| definitions[value] = Some(inst));
            builder.append(inst);
        }
    }
}

fn as_sum(
    function: &Function,
    definitions: &SecondaryMap<Value, Option<Inst>>,
    address: Value,
) -> Option<(Value, u32)> {
    let operands = |value: Value, prim: Prim| {
        let inst = &function.insts[definitions[value]?];
        (inst.op == prim.into()).then_some(&inst.args)
    };
    let terms = operands(operands(address, Prim::IntToWord)?[0], Prim::IntAdd)?;
    Some((terms[0], function.as_const(terms[1])?.bits.try_into().ok()?))
}
