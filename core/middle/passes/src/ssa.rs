//! Puts variables that are assigned in several blocks into SSA form.
//!
//! A read looks for the assignment among the block's predecessors and adds a parameter where they
//! join, so the work follows the live range. Parameters that prove redundant are left to `params`.

use std::hash::Hash;

use kindling_ir::{Block, Cfg, Const, Function, Target, Type, Value};
use rustc_hash::FxHashMap;

pub struct Variables<'c, K> {
    cfg: &'c Cfg,
    assigned: FxHashMap<(K, Block), Value>,
    on_entry: FxHashMap<(K, Block), Value>,
    /// Parameters, by block and position, whose arguments are still to be found.
    unfilled: Vec<(K, Block, usize)>,
}

impl<'c, K: Copy + Eq + Hash> Variables<'c, K> {
    pub fn new(cfg: &'c Cfg) -> Self {
        let (assigned, on_entry) = Default::default();
        Variables { cfg, assigned, on_entry, unfilled: Vec::new() }
    }

    pub fn assign(&mut self, variable: K, block: Block, value: Value) {
        self.assigned.insert((variable, block), value);
    }

    /// The value after the block's assignments so far. Those of the blocks that dominate it must
    /// all have been made, and every way to it must pass one.
    pub fn read(&mut self, function: &mut Function, variable: K, block: Block, ty: Type) -> Value {
        let mut above = block;
        let value = loop {
            let key = (variable, above);
            if let Some(&value) = self.assigned.get(&key).or_else(|| self.on_entry.get(&key)) {
                break value;
            }
            match self.cfg.predecessors(above) {
                [] => unreachable!("a variable of {} is read but not assigned", function.name),
                &[only] => above = only,
                _ => {
                    self.unfilled.push((variable, above, function.blocks[above].params.len()));
                    let param = add_param(function, self.cfg, above, ty);
                    self.on_entry.insert(key, param);
                    break param;
                }
            }
        };
        if above != block {
            self.on_entry.insert((variable, block), value);
        }
        value
    }

    /// Gives the new parameters their arguments, once every assignment has been made.
    pub fn finish(mut self, function: &mut Function) {
        while let Some((variable, block, position)) = self.unfilled.pop() {
            let ty = function.ty(function.blocks[block].params[position]);
            for &from in self.cfg.predecessors(block) {
                let value = self.read(function, variable, from, ty);
                let from_end = function.blocks[block].params.len() - position;
                for edge in edges(function, from, block) {
                    let index = edge.args.len() - from_end;
                    edge.args[index] = value;
                }
            }
        }
    }
}

/// Adds a parameter that is zero on every edge.
pub fn add_param(function: &mut Function, cfg: &Cfg, block: Block, ty: Type) -> Value {
    let zero = function.constant(Const::zero(ty));
    // The edges from one predecessor need not stand together.
    let mut predecessors = cfg.predecessors(block).to_vec();
    predecessors.sort_unstable();
    predecessors.dedup();
    for from in predecessors {
        edges(function, from, block).for_each(|edge| edge.args.push(zero));
    }
    function.add_param(block, ty)
}

fn edges(function: &mut Function, from: Block, to: Block) -> impl Iterator<Item = &mut Target> {
    function.blocks[from].terminator.targets_mut().filter(move |target| target.block == to)
}
