//! What the JIT's ops mean to the compiled program: mostly nothing, sometimes a rare call.

use kindling_abi::cell;
use kindling_ir::sequences::invalidate_if_watched;
use kindling_ir::{
    Block, Builder, Const, FuncId, Function, InstData, Op, Prim, Program, Service, Storage, Target,
    Terminator, Type, Value,
};
use rustc_hash::FxHashMap;

/// Replaces each op that is there for the JIT. Merge points stay if the JIT is enabled.
pub fn lower_jit_ops(program: &mut Program, enabled: bool) {
    for id in program.functions.keys() {
        let is_concerned = |inst: &InstData| concerns(program, inst.op, enabled);
        if program.functions[id].insts.values().any(is_concerned) {
            let Function { name, signature, origin, .. } = &program.functions[id];
            let blank = Function::new(name.clone(), signature.clone(), *origin);
            let mut function = std::mem::replace(&mut program.functions[id], blank);
            Lowering { program, enabled, aliases: <_>::default() }.function(&mut function);
            program.functions[id] = function;
        }
    }
}

fn concerns(program: &Program, op: Op, enabled: bool) -> bool {
    match op {
        Op::MergePoint(_) => !enabled,
        _ => op.is_for_jit() || enabled && program.invalidated_by(op).is_some(),
    }
}

struct Lowering<'a> {
    program: &'a Program,
    enabled: bool,
    aliases: FxHashMap<Value, Value>,
}

impl Lowering<'_> {
    fn function(&mut self, function: &mut Function) {
        for &block in &function.cfg().order {
            // Backward, since lowering an instruction may move the later ones to a new block.
            for index in (0..function.blocks[block].insts.len()).rev() {
                let inst = &function.insts[function.blocks[block].insts[index]];
                if concerns(self.program, inst.op, self.enabled) {
                    let inst = inst.clone();
                    function.blocks[block].insts.remove(index);
                    self.inst(Builder::at(function, block, index, inst.origin), inst);
                }
            }
        }
        function.map_uses(|mut value| {
            while let Some(&alias) = self.aliases.get(&value) {
                value = alias;
            }
            value
        });
    }

    fn inst(&mut self, mut builder: Builder, inst: InstData) {
        match inst.op {
            Op::Promote | Op::Sample | Op::AccessDirectly => {
                self.aliases.extend(inst.result.map(|result| (result, inst.args[0])));
            }
            Op::WeAreJitted | Op::IsConstant | Op::IsVirtual => {
                self.aliases.extend(inst.result.map(|result| (result, builder.word(0))));
            }
            Op::LoopHeader(_) if self.enabled => {
                let increment = builder.load_cell(Storage::Word, cell::LOOP_INCREMENT);
                builder.store_cell(Storage::Word, cell::LOOP_HEADER, increment);
            }
            Op::ForceVirtualizable(token) if self.enabled => {
                let held =
                    builder.load(Storage::Word, inst.args[0], self.program.fields[token].offset);
                builder.rarely(held, |builder| {
                    builder.value(Op::Host(Service::JitForce), &inst.args, Type::Int);
                });
            }
            op if let Some((place, position)) = self.program.invalidated_by(op) => {
                invalidate_if_watched(&mut builder, inst.args[position], place);
                builder.effect(inst.op, &inst.args);
            }
            Op::CallIf(callee) | Op::CallIfZero(callee) => {
                conditional_call(
                    builder,
                    &inst,
                    callee,
                    self.program.functions[callee].signature.result,
                );
            }
            _ => {}
        }
    }
}

fn conditional_call(mut builder: Builder, inst: &InstData, callee: FuncId, ty: Option<Type>) {
    let rest: Block = builder.function.split_block(builder.block(), builder.index());
    let after = &mut builder.function.blocks[rest];
    after.params.extend(inst.result);
    let mut handler = None;
    if let Terminator::Try { normal, handler: target } = &after.terminator
        && after.insts.is_empty()
    {
        handler = Some(target.clone());
        after.terminator = Terminator::Jump(normal.clone());
    }
    let tested = inst.args[0];
    let condition = match inst.op {
        Op::CallIf(_) => tested,
        _ => {
            let ty = builder.function.ty(tested);
            let zero = builder.constant(Const::zero(ty));
            builder.prim(Prim::equality(ty), &[tested, zero])
        }
    };
    let call = builder.add_cold_block(&[]);
    let kept: Vec<Value> = inst.result.map(|_| tested).into_iter().collect();
    builder.branch(condition, call, Target::new(rest, &kept));
    builder.switch_to(call);
    let result = builder.insert(Op::Call(callee), &inst.args[1..], ty);
    let given: Vec<Value> = inst.result.and(result).into_iter().collect();
    let normal = Target::new(rest, &given);
    builder.terminate(match handler {
        Some(handler) => Terminator::Try { normal, handler },
        None => Terminator::Jump(normal),
    });
}
