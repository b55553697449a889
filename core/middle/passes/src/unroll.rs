//! Spells out the loops whose turns can be counted and whose counter indexes an array.
//!
//! The body is copied ahead of the loop once for each turn and once for the last test. That keeps
//! the meaning whatever the count is. Folding then finds the counter constant and the loop dead.

use cranelift_entity::{EntityRef, SecondaryMap};
use kindling_ir::{Block, Cfg, Function, InstData, Op, Target, Value};
use rustc_hash::FxHashMap;

use crate::graph::Definitions;
use crate::ssa::Variables;

const MAX_TURNS: usize = 64;
/// How deep an expression is followed to the counter.
const MAX_DEPTH: u32 = 6;

/// Unrolls loops, by at most `room` ops in all. `gains` says which accesses of items want a
/// constant index.
pub fn loops(
    function: &mut Function,
    mut room: usize,
    gains: &dyn Fn(&Function, &InstData) -> bool,
) -> bool {
    let cfg = function.cfg();
    let Ok(loops) = function.loops() else { return false };
    let definitions = Definitions::new(function, &cfg.order);
    let mut chosen: Vec<(Vec<Block>, usize)> = Vec::new();
    for &header in cfg.order.iter().filter(|&&block| loops.is_header(block)) {
        if chosen.iter().any(|(outer, _)| outer.contains(&header)) {
            continue;
        }
        let is_inside = |block: &&Block| loops.around(**block).any(|it| it == header);
        let body: Vec<Block> = cfg.order.iter().filter(is_inside).copied().collect();
        let insts = body.iter().flat_map(|&block| &function.blocks[block].insts);
        let counter = Counter { function, definitions: &definitions, header };
        let mut accesses = insts.clone().map(|&it| &function.insts[it]);
        if accesses.any(|it| gains(function, it) && counter.feeds(it.args[1], MAX_DEPTH))
            && let Some(turns) = counter.turns(&cfg, &body)
            && let Some(left) = room.checked_sub((insts.count() + body.len()) * (turns + 1))
        {
            room = left;
            chosen.push((body, turns + 1));
        }
    }
    chosen.iter().for_each(|(body, copies)| peel(function, body, *copies));
    !chosen.is_empty()
}

struct Counter<'f> {
    function: &'f Function,
    definitions: &'f Definitions,
    header: Block,
}

impl Counter<'_> {
    fn position(&self, value: Value) -> Option<usize> {
        self.function.blocks[self.header].params.iter().position(|&param| param == value)
    }

    fn arithmetic(&self, value: Value, depth: u32) -> Option<&InstData> {
        let inst = self.definitions.of(self.function, value)?;
        (depth > 0 && matches!(inst.op, Op::Prim(_) | Op::Select)).then_some(inst)
    }

    fn feeds(&self, value: Value, depth: u32) -> bool {
        let feeds = |inst: &InstData| inst.args.iter().any(|&arg| self.feeds(arg, depth - 1));
        self.position(value).is_some() || self.arithmetic(value, depth).is_some_and(feeds)
    }

    fn evaluate(&self, value: Value, params: &[Option<u64>], depth: u32) -> Option<u64> {
        if let Some(constant) = self.function.as_const(value) {
            return Some(constant.bits);
        }
        let Some(inst) = self.arithmetic(value, depth) else {
            return *params.get(self.position(value)?)?;
        };
        let args = inst.args.iter().map(|&arg| self.evaluate(arg, params, depth - 1));
        let args: Vec<u64> = args.collect::<Option<_>>()?;
        Some(match inst.op {
            Op::Prim(prim) => prim.eval(&args),
            _ => args[if args[0] != 0 { 1 } else { 2 }],
        })
    }

    /// What the header's parameters are given, where the edges agree.
    fn arguments(&self, edges: &[&Target], params: &[Option<u64>]) -> Vec<Option<u64>> {
        let agreed = |position: usize| {
            let mut all =
                edges.iter().map(|it| self.evaluate(*it.args.get(position)?, params, MAX_DEPTH));
            let first = all.next()?;
            first.filter(|_| all.all(|other| other == first))
        };
        (0..self.function.blocks[self.header].params.len()).map(agreed).collect()
    }

    /// How often the header's test lets the loop go on.
    fn turns(&self, cfg: &Cfg, body: &[Block]) -> Option<usize> {
        let (mut entries, mut latches) = (Vec::new(), Vec::new());
        for &from in cfg.predecessors(self.header) {
            let edges = self.function.blocks[from].terminator.targets();
            let list = if body.contains(&from) { &mut latches } else { &mut entries };
            list.extend(edges.filter(|edge| edge.block == self.header));
        }
        let test = &self.function.blocks[self.header].terminator;
        let mut params = self.arguments(&entries, &[]);
        for turn in 0..=MAX_TURNS {
            let outcome = self.evaluate(*test.operands().first()?, &params, MAX_DEPTH)?;
            if !body.contains(&test.target_for(outcome)?.block) {
                return Some(turn);
            }
            params = self.arguments(&latches, &params);
        }
        None
    }
}

fn defined_in(function: &Function, block: Block) -> Vec<Value> {
    let data = &function.blocks[block];
    let results = data.insts.iter().filter_map(|&inst| function.insts[inst].result);
    data.params.iter().copied().chain(results).collect()
}

/// Puts copies of a loop's body, whose header is first, ahead of it.
fn peel(function: &mut Function, body: &[Block], copies: usize) {
    let header = body[0];
    let mut outside = Cfg::reachable(function);
    outside.retain(|block| !body.contains(block));
    let mut homes: SecondaryMap<Value, Option<Block>> = SecondaryMap::new();
    let mut defined = Vec::new();
    for &block in body {
        defined
            .extend(defined_in(function, block).into_iter().inspect(|&it| homes[it] = Some(block)));
    }
    // Each value of the loop, with a block that defines it or a copy of it, and that copy.
    let mut versions: Vec<_> = defined.iter().map(|&it| (it, homes[it], it)).collect();
    let mut next = header;
    for _ in 0..copies {
        let blocks: FxHashMap<Block, Block> =
            body.iter().map(|&block| (block, function.add_block(&[]))).collect();
        let mut values = FxHashMap::default();
        for &value in &defined {
            let copy = function.add_variable(function.ty(value));
            function.pass_name(value, copy);
            values.insert(value, copy);
            versions.push((value, homes[value].map(|home| blocks[&home]), copy));
        }
        let copy_of = |value: Value| values.get(&value).copied().unwrap_or(value);
        for block in body {
            let mut data = function.blocks[*block].clone();
            data.params.iter_mut().for_each(|param| *param = copy_of(*param));
            for inst in &mut data.insts {
                let mut copy = function.insts[*inst].clone();
                copy.args.iter_mut().chain(&mut copy.result).for_each(|it| *it = copy_of(*it));
                *inst = function.insts.push(copy);
            }
            data.terminator.map_uses(copy_of);
            for Target { block, .. } in data.terminator.targets_mut() {
                *block = if *block == header { next } else { *blocks.get(block).unwrap_or(block) };
            }
            function.blocks[blocks[block]] = data;
        }
        next = blocks[&header];
    }
    for &block in &outside {
        let edges = function.blocks[block].terminator.targets_mut();
        edges.filter(|edge| edge.block == header).for_each(|edge| edge.block = next);
    }

    let cfg = function.cfg();
    let mut variables = Variables::new(&cfg);
    for (value, home, version) in versions {
        home.inspect(|&home| variables.assign(value, home, version));
    }
    let first_new = function.value_count();
    for &block in &outside {
        let data = &function.blocks[block];
        let args = data.insts.iter().flat_map(|&inst| function.insts[inst].args.iter().copied());
        let used: Vec<Value> = args.chain(data.terminator.uses()).collect();
        let mut aliases = super::Aliases::default();
        for value in used.into_iter().filter(|&it| it.index() < first_new && homes[it].is_some()) {
            aliases.set(value, variables.read(function, value, block, function.ty(value)));
        }
        aliases.apply(function, &[block]);
    }
    variables.finish(function);
}
