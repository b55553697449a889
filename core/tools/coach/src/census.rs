//! Counts the blocks of the compiled program, to know what calls and loops cost outside traces.

use cranelift_entity::SecondaryMap;
use indexmap::IndexMap;
use kindling_ir::{
    Block, Builder, CallGraph, FuncId, Function, InstData, Op, OriginData, Program, Storage,
    Terminator,
};
use kindling_runtime::Engine;
use rustc_hash::FxBuildHasher;

use crate::own_cost;

type ByBlock<T> = SecondaryMap<FuncId, SecondaryMap<Block, T>>;

pub struct Census {
    /// The program as it was before the counters were added.
    program: Program,
    /// The functions that have counters, callees before their callers.
    functions: Vec<FuncId>,
    /// The address of each block's counter. Blocks that always run together share one.
    counters: ByBlock<u32>,
}

pub struct BlockCounts<'a> {
    census: &'a Census,
    runs: ByBlock<u64>,
    /// The average cost of one call of each function, with all that it calls outside its own
    /// recursion.
    averages: SecondaryMap<FuncId, u64>,
    pub total: u64,
}

pub struct CountedLoop<'a> {
    /// The origin of the loop's test, in the function whose source has the loop.
    pub origin: &'a OriginData,
    pub iterations: u64,
    pub cost: u64,
}

impl Census {
    /// Adds a counter to each block. Call it just before the back end.
    pub fn instrument(program: &mut Program) -> Census {
        let graph = CallGraph::new(program);
        let functions: Vec<_> =
            graph.bottom_up().filter(|&id| !program.functions[id].hints.raw).collect();
        let mut census = Census { program: program.clone(), functions, counters: ByBlock::new() };
        for &id in &census.functions {
            let (function, counters) = (&mut program.functions[id], &mut census.counters[id]);
            let cfg = function.cfg();
            for &block in &cfg.order {
                let follows = |&before: &Block| match &function.blocks[before].terminator {
                    Terminator::Jump(to) | Terminator::Try { normal: to, .. } => to.block == block,
                    _ => false,
                };
                counters[block] = match cfg.predecessors(block) {
                    [before] if follows(before) => counters[*before],
                    _ => {
                        let (address, origin) = (program.image.reserve(8), function.origin);
                        Builder::at(function, block, 0, origin).increment(address);
                        address
                    }
                };
            }
        }
        census
    }

    pub fn read(&self, engine: &mut dyn Engine) -> BlockCounts<'_> {
        let mut counts = BlockCounts {
            census: self,
            runs: ByBlock::new(),
            averages: SecondaryMap::new(),
            total: 0,
        };
        for &id in &self.functions {
            let (function, mut inclusive) = (&self.program.functions[id], 0u64);
            for (block, &address) in self.counters[id].iter().filter(|(_, address)| **address != 0)
            {
                let runs = engine.load(address, Storage::I64);
                counts.runs[id][block] = runs;
                counts.total += runs
                    * (1 + insts(function, block).map(|it| own_cost(it.op.into())).sum::<u64>());
                inclusive = inclusive.saturating_add(counts.cost_of_block(id, block));
            }
            counts.averages[id] = inclusive / counts.calls(id).max(1);
        }
        counts
    }
}

fn insts(function: &Function, block: Block) -> impl Iterator<Item = &InstData> {
    function.blocks[block].insts.iter().map(|&inst| &function.insts[inst])
}

impl<'a> BlockCounts<'a> {
    pub fn functions(&self) -> &'a [FuncId] {
        &self.census.functions
    }

    pub fn calls(&self, id: FuncId) -> u64 {
        self.runs[id][self.census.program.functions[id].entry]
    }

    pub fn cost_of_a_call(&self, id: FuncId) -> u64 {
        self.averages[id]
    }

    fn cost_of_block(&self, id: FuncId, block: Block) -> u64 {
        let program = &self.census.program;
        let cost = |inst: &InstData| match inst.op {
            Op::Call(callee) => 1 + self.averages[callee],
            Op::CallIndirect(callees) => {
                let callees = program.callees[callees].functions.iter();
                1 + callees.max_by_key(|&&it| self.calls(it)).map_or(0, |&it| self.averages[it])
            }
            op => own_cost(op.into()),
        };
        let once = insts(&program.functions[id], block).map(cost).fold(1, u64::saturating_add);
        once.saturating_mul(self.runs[id][block])
    }

    /// Every instruction that ran, and how often.
    pub fn executed(&self) -> impl Iterator<Item = (&InstData, u64)> {
        self.runs.iter().flat_map(|(id, blocks)| {
            let function = &self.census.program.functions[id];
            let ran = blocks.iter().filter(|(_, runs)| **runs > 0);
            ran.flat_map(move |(block, &runs)| insts(function, block).map(move |inst| (inst, runs)))
        })
    }

    /// The loops of a function that ran, including those that were inlined into it.
    pub fn loops(&self, id: FuncId) -> Vec<CountedLoop<'a>> {
        let program = &self.census.program;
        let function = &program.functions[id];
        let cfg = function.cfg();
        let Ok(loops) = function.loops() else { return Vec::new() };
        let depth = |block: Block| program.inlining_chain(function.blocks[block].origin).count();
        // By header: the cost, and the least depth of inlining.
        let mut found = IndexMap::<Block, (u64, usize), FxBuildHasher>::default();
        for &block in cfg.order.iter().filter(|&&block| self.runs[id][block] > 0) {
            for header in loops.around(block) {
                let (cost, least) = found.entry(header).or_insert((0, depth(header)));
                *cost = cost.saturating_add(self.cost_of_block(id, block));
                *least = depth(block).min(*least);
            }
        }
        let counted = found.into_iter().filter_map(|(header, (cost, least))| {
            let origin = program
                .inlining_chain(function.blocks[header].origin)
                .nth(depth(header) - least)?;
            Some(CountedLoop { origin, iterations: self.runs[id][header], cost })
        });
        counted.collect()
    }
}
