//! The releases on the way of an exception out of a function. Each call that can raise would need
//! one for all that is live, so they are shared: a tree of blocks, each of which releases one value
//! and jumps toward the exit. The values that live longest lie nearest to that.

use std::cmp::Reverse;

use cranelift_entity::SecondaryMap;
use kindling_ir::{Block, Builder, Cfg, FuncId, Function, Liveness, Op, Type, Value};
use rustc_hash::FxHashSet;

pub struct Cleanups {
    release: FuncId,
    /// The rank of the last block that each value is live in.
    ends: SecondaryMap<Value, u32>,
    /// For each block, the cleanup blocks that jump to it, with the value that each releases.
    before: SecondaryMap<Block, Vec<(Value, Block)>>,
}

impl Cleanups {
    pub fn new(release: FuncId, cfg: &Cfg, liveness: &Liveness) -> Cleanups {
        let mut ends = SecondaryMap::new();
        for (rank, &block) in (0..).zip(&cfg.order) {
            liveness.live_in(block).iter().for_each(|&value| ends[value] = rank);
        }
        Cleanups { release, ends, before: SecondaryMap::new() }
    }

    /// Whether a block is a rare way out, to which no count is handed.
    pub fn can_precede(function: &Function, block: Block) -> bool {
        let data = &function.blocks[block];
        let leaves = data.terminator.targets().next().is_none();
        data.cold && leaves && data.params.iter().all(|&param| function.ty(param) != Type::Ref)
    }

    /// A block that takes the exit's parameters, and leads there once it has released the values.
    pub fn releasing(
        &mut self,
        builder: &mut Builder,
        mut values: Vec<Value>,
        exit: Block,
    ) -> Block {
        let (mut left, mut next) = (values.iter().copied().collect::<FxHashSet<_>>(), exit);
        while let Some(&(value, block)) = self.before[next].iter().rfind(|it| left.contains(&it.0))
        {
            left.remove(&value);
            next = block;
        }
        values.retain(|value| left.contains(value));
        values.sort_by_key(|&value| Reverse(self.ends[value]));
        let params = builder.function.blocks[exit].params.iter();
        let types: Vec<Type> = params.map(|&param| builder.function.ty(param)).collect();
        for value in values {
            let block = builder.add_cold_block(&types);
            builder.switch_to(block);
            builder.effect(Op::Call(self.release), &[value]);
            builder.jump(next, &builder.function.blocks[block].params.clone());
            self.before[next].push((value, block));
            next = block;
        }
        next
    }
}
