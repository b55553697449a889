//! Finds the instructions that are computed where their only use is, on Wasm's operand stack, and
//! those that need not be computed at all.
//!
//! Only a tree's root has an effect, so its operands can be evaluated in any order, or not at all.

use cranelift_entity::EntityRef;
use kindling_ir::{Cfg, Function, Inst, InstData, Op, Purity, Terminator, Value};

use crate::prims::repeats_operands;

const MAX_HEIGHT: u32 = 24;

#[derive(Clone, Copy, Default)]
struct Usage {
    count: u32,
    /// These three describe the use seen last: the index of its tree's root, the writes that follow
    /// that root, and the use's depth below it.
    root: u32,
    epoch: u32,
    depth: u32,
}

pub struct Trees {
    usages: Vec<Usage>,
    definitions: Vec<Option<Inst>>,
    nested: Vec<bool>,
    /// For each instruction that is computed, the index of its root within the block.
    roots: Vec<Option<u32>>,
}

impl Trees {
    /// Walks backward, so that it has seen every use of a value when it meets the definition.
    pub fn new(function: &Function, cfg: &Cfg) -> Trees {
        let values = function.value_count();
        let mut trees = Trees {
            usages: vec![Usage::default(); values],
            definitions: vec![None; values],
            nested: vec![false; values],
            roots: vec![None; function.insts.len()],
        };
        let mut epoch = 0;
        for &block in cfg.order.iter().rev() {
            let data = &function.blocks[block];
            epoch += 1;
            let block_epoch = epoch;
            let last = Usage { count: 1, root: data.insts.len() as u32, epoch, depth: 0 };
            let repeated = matches!(data.terminator, Terminator::Switch { .. });
            trees.note(data.terminator.operands(), Usage { count: 1 + repeated as u32, ..last });
            for target in data.terminator.targets() {
                for (&param, &arg) in function.blocks[target.block].params.iter().zip(&target.args)
                {
                    if cfg.is_back_edge(block, target.block) || trees.is_used(param) {
                        trees.note(&[arg], last);
                    }
                }
            }
            for (index, &inst) in data.insts.iter().enumerate().rev() {
                let InstData { op, ref args, result, .. } = function.insts[inst];
                let usage = result.map_or(Usage::default(), |value| trees.usages[value.index()]);
                let effectful = op.purity() == Purity::Effectful;
                if usage.count == 0 && !effectful {
                    continue;
                }
                epoch += u32::from(effectful && !matches!(op, Op::Check(_)));
                let oldest = if reads_memory(op) { epoch } else { block_epoch };
                let nested = !effectful
                    && usage.count == 1
                    && usage.epoch >= oldest
                    && usage.depth < MAX_HEIGHT;
                if let Some(result) = result {
                    trees.definitions[result.index()] = Some(inst);
                    trees.nested[result.index()] = nested;
                }
                let count = 1 + repeats_operands(function, op, args) as u32;
                let usage = match nested {
                    true => Usage { count, depth: usage.depth + 1, ..usage },
                    false => Usage { count, root: index as u32, epoch, depth: 0 },
                };
                trees.roots[inst.index()] = Some(usage.root);
                trees.note(args, usage);
            }
        }
        trees
    }

    fn note(&mut self, values: &[Value], usage: Usage) {
        for value in values {
            let old = &mut self.usages[value.index()];
            *old = Usage { count: old.count + usage.count, ..usage };
        }
    }

    pub fn is_used(&self, value: Value) -> bool {
        self.usages[value.index()].count > 0
    }

    pub fn definition(&self, value: Value) -> Option<Inst> {
        self.definitions[value.index()]
    }

    /// The instruction to compute in place of a use of the value, if it has no local.
    pub fn nested(&self, value: Value) -> Option<Inst> {
        self.definition(value).filter(|_| self.nested[value.index()])
    }

    /// The index in its block at which an instruction is computed, if it is.
    pub fn root(&self, inst: Inst) -> Option<usize> {
        self.roots[inst.index()].map(|root| root as usize)
    }
}

/// Even a pure load can't move past a call, after which its object may have moved.
fn reads_memory(op: Op) -> bool {
    !matches!(op, Op::Prim(_) | Op::Select | Op::AddressOf | Op::RefAt)
}
