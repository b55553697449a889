//! Which variables are live where. Sets are sparse, so the cost follows the live ranges.

use cranelift_entity::EntityRef;

use crate::{Block, Cfg, Function, Value};

pub struct Liveness {
    live_in: Vec<Vec<Value>>,
}

impl Liveness {
    pub(crate) fn new(function: &Function, cfg: &Cfg) -> Liveness {
        let mut homes = vec![None; function.value_count()];
        let mut uses = Vec::new();
        for &block in &cfg.order {
            let data = &function.blocks[block];
            let insts = data.insts.iter().map(|&inst| &function.insts[inst]);
            let results = insts.clone().filter_map(|inst| inst.result);
            for value in data.params.iter().copied().chain(results) {
                homes[value.index()] = Some(block);
            }
            // A definition dominates its uses, so it has been seen by now.
            let used = insts.flat_map(|inst| inst.args.iter().copied());
            let from_above = |value: &Value| homes[value.index()].is_some_and(|home| home != block);
            uses.extend(used.chain(data.terminator.uses()).filter(from_above).map(|v| (v, block)));
        }
        uses.sort_unstable();
        let mut live_in = vec![Vec::new(); function.blocks.len()];
        let mut stack = Vec::new();
        for (value, block) in uses {
            stack.push(block);
            while let Some(block) = stack.pop() {
                let live = &mut live_in[block.index()];
                if homes[value.index()] != Some(block) && live.last() != Some(&value) {
                    live.push(value);
                    stack.extend(cfg.predecessors(block));
                }
            }
        }
        Liveness { live_in }
    }

    /// The variables that are live at a block's start: sorted, and without its own parameters.
    pub fn live_in(&self, block: Block) -> &[Value] {
        &self.live_in[block.index()]
    }

    /// The variables defined before the instruction at `index` and used by it or later, sorted. An
    /// index past the last instruction stands for the terminator.
    pub fn live_before(&self, function: &Function, block: Block, index: usize) -> Vec<Value> {
        let data = &function.blocks[block];
        let mut live: Vec<Value> = data.terminator.uses().collect();
        for target in data.terminator.targets() {
            live.extend(self.live_in(target.block));
        }
        let rest = data.insts[index..].iter().map(|&inst| &function.insts[inst]);
        live.extend(rest.clone().flat_map(|inst| &inst.args));
        let mut later: Vec<Value> = rest.filter_map(|inst| inst.result).collect();
        later.sort_unstable();
        live.sort_unstable();
        live.dedup();
        live.retain(|v| function.as_const(*v).is_none() && later.binary_search(v).is_err());
        live
    }
}
