//! The nesting of a function's loops, and the repair of cycles that have several entries.

use std::rc::Rc;

use cranelift_entity::SecondaryMap;
use fixedbitset::FixedBitSet;

use crate::{Args, Block, Cfg, Const, Function, Target, Terminator, Type};

/// The natural loops of a function. Each is named by its header block.
pub struct Loops {
    innermost: SecondaryMap<Block, Option<Block>>,
    parents: SecondaryMap<Block, Option<Block>>,
}

impl Loops {
    pub(crate) fn new(cfg: &Cfg) -> Result<Loops, Block> {
        let mut loops = Loops { innermost: SecondaryMap::new(), parents: SecondaryMap::new() };
        let mut stack = Vec::new();
        for &header in cfg.order.iter().rev() {
            stack.extend(cfg.predecessors(header).iter().filter(|&&b| cfg.is_back_edge(b, header)));
            if !stack.is_empty() {
                loops.innermost[header] = Some(header);
            }
            while let Some(block) = stack.pop() {
                let block = loops.around(block).last().unwrap_or(block);
                if block == header {
                    continue;
                } else if cfg.rank(block) < cfg.rank(header) {
                    return Err(header);
                } else if loops.is_header(block) {
                    loops.parents[block] = Some(header);
                } else {
                    loops.innermost[block] = Some(header);
                }
                stack.extend(cfg.predecessors(block));
            }
        }
        Ok(loops)
    }

    pub fn is_header(&self, block: Block) -> bool {
        self.innermost[block] == Some(block)
    }

    pub fn innermost(&self, block: Block) -> Option<Block> {
        self.innermost[block]
    }

    /// The loops that a block lies in, from the inside out.
    pub fn around(&self, block: Block) -> impl Iterator<Item = Block> {
        std::iter::successors(self.innermost[block], |&header| self.parents[header])
    }
}

/// Gives every cycle a single entry.
pub fn make_reducible(function: &mut Function) -> (Rc<Cfg>, Rc<Loops>) {
    if function.loops().is_err() {
        detach_handlers(function);
    }
    loop {
        let cfg = function.cfg();
        match function.loops() {
            Ok(loops) => return (cfg, loops),
            Err(first) => add_header(function, &cfg, first),
        }
    }
}

/// Gives each `try` a handler that is no entry of a cycle. A new header could not take its
/// exception, which comes before the edge's arguments.
fn detach_handlers(function: &mut Function) {
    for &block in &function.cfg().order {
        let Terminator::Try { handler, .. } = &function.blocks[block].terminator else { continue };
        let mut onward = handler.clone();
        let landing = function.add_block(&[Type::Ref]);
        onward.args.insert(0, function.blocks[landing].params[0]);
        function.blocks[landing].terminator = Terminator::Jump(onward);
        if let Terminator::Try { handler, .. } = &mut function.blocks[block].terminator {
            *handler = landing.into();
        }
    }
}

/// Leads every way into the cycle through `first` to a new block, which switches on where it was
/// going. No block of a cycle dominates another of its entries, so definitions still dominate uses.
fn add_header(function: &mut Function, cfg: &Cfg, first: Block) {
    let is_outside = |block: &Block| cfg.rank(*block) < cfg.rank(first);
    let mut members = FixedBitSet::with_capacity(cfg.order.len());
    let mut stack = vec![first];
    while let Some(block) = stack.pop() {
        if !is_outside(&block) && !members.put(cfg.rank(block)) {
            stack.extend(cfg.predecessors(block));
        }
    }
    let members = members.ones().map(|rank| cfg.order[rank]);
    let entries = members.filter(|&block| cfg.predecessors(block).iter().any(is_outside));

    // The entries share the header's parameters, type by type.
    let mut types = vec![Type::Int];
    let mut place = |entry: Block| {
        let mut places = Vec::new();
        for &param in &function.blocks[entry].params {
            let ty = function.ty(param);
            let free = (1..types.len()).find(|at| types[*at] == ty && !places.contains(at));
            places.push(free.unwrap_or_else(|| {
                types.push(ty);
                types.len() - 1
            }));
        }
        (entry, places)
    };
    let entries: Vec<(Block, Vec<usize>)> = entries.map(&mut place).collect();

    let header = function.add_block(&types);
    let params = function.blocks[header].params.clone();
    let mut blank: Args = types.iter().map(|&ty| function.constant(Const::zero(ty))).collect();
    let mut cases = Vec::new();
    for (case, (entry, places)) in (0..).zip(entries) {
        blank[0] = function.constant(Const::int(case));
        // The other entries may head loops of their own, which stay as they are.
        let detours = |from: &&Block| entry == first || !cfg.is_back_edge(**from, entry);
        for &from in cfg.predecessors(entry).iter().filter(detours) {
            let targets = function.blocks[from].terminator.targets_mut();
            for target in targets.filter(|target| target.block == entry) {
                let mut args = blank.clone();
                places.iter().zip(&target.args).for_each(|(&at, &arg)| args[at] = arg);
                *target = Target { block: header, args };
            }
        }
        let args = places.iter().map(|&at| params[at]).collect();
        cases.push((case, Target { block: entry, args }));
    }
    let (_, default) = cases.remove(0);
    function.blocks[header].terminator = Terminator::Switch { value: params[0], cases, default };
}

/// The blocks that are marked cold, and those that only cold blocks lead to.
pub fn cold_blocks(function: &Function, cfg: &Cfg) -> SecondaryMap<Block, bool> {
    let mut cold = SecondaryMap::with_capacity(function.blocks.len());
    for &block in &cfg.order[1..] {
        let mut sources = cfg.predecessors(block).iter();
        cold[block] = function.blocks[block].cold
            || sources.all(|&from| cold[from] || cfg.is_back_edge(from, block));
    }
    cold
}
