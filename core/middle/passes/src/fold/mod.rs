//! Folds a function in one walk, each block after those that can lead to it.
//!
//! Constants, ranges, numbered values and the contents of memory all feed one another in that walk,
//! and a block that no live edge reaches is not visited. What folding leaves unused stays for
//! `dead` to remove.

mod facts;
mod image;
mod memory;
mod ops;
mod prims;

use cranelift_entity::EntityRef;
use facts::Facts;
pub use image::constant_fields;
use kindling_analysis::Raises;
use kindling_analysis::range::Range;
use kindling_ir::{
    Args, Block, Cfg, Const, Dominators, Function, Op, Prim, Program, Target, Terminator, Type,
    Value,
};
use memory::Memory;

use crate::WholeProgram;
use crate::aliases::Aliases;
use crate::graph::{Definitions, LoopWalker, argument, drop_handler, is_merge_point};

/// A variable that a loop only ever raises by `MAX_STEP` would need years to gain `MAX_CLIMB`.
const MAX_STEP: i64 = 16;
const MAX_CLIMB: i64 = 1 << 60;

/// What becomes of an op.
enum Folded {
    /// It stays, and its result lies in this range.
    Gives(Range),
    Is(Value),
    Becomes(Op, Args),
    Vanishes,
}

/// What the live edges into a block have in common, back edges aside.
struct Arrival {
    dominator: Option<Block>,
    /// For each parameter, its argument if that is always the same, and the range of them all.
    args: Vec<(Option<Value>, Range)>,
    /// What the branch into the block has tested, if there is only one edge.
    condition: Option<(Value, Range)>,
    memory: Memory,
}

struct Folder<'a> {
    function: &'a mut Function,
    program: &'a Program,
    context: &'a WholeProgram,
    cfg: &'a Cfg,
    dominators: &'a Dominators,
    definitions: Definitions,
    loops: LoopWalker,
    arrivals: Vec<Option<Arrival>>,
    aliases: Aliases,
    facts: Facts,
    memory: Memory,
    /// For each variable, a number that rises with the order of definition.
    birthdays: Vec<u32>,
    today: u32,
    /// A check in the current block always fails.
    stops: bool,
}

pub fn run(function: &mut Function, program: &Program, context: &WholeProgram) {
    let cfg = function.cfg();
    let dominators = function.dominators();
    let inst_count = cfg.order.iter().map(|&block| function.blocks[block].insts.len()).sum();
    let mut pending = vec![function.entry];
    let mut folder = Folder {
        program,
        context,
        cfg: &cfg,
        dominators: &dominators,
        definitions: Definitions::new(function, &cfg.order),
        loops: LoopWalker::default(),
        arrivals: function.blocks.keys().map(|_| None).collect(),
        aliases: Aliases::default(),
        facts: Facts::new(function, inst_count),
        memory: Memory::default(),
        birthdays: vec![0; function.value_count()],
        today: 0,
        stops: false,
        function,
    };
    // With children in reverse postorder, this reaches a block after all its forward edges.
    while let Some(block) = pending.pop() {
        if folder.enter(block) {
            folder.block(block);
            pending.extend(dominators.children(block).iter().rev());
        }
    }
    folder.aliases.pass_names(folder.function);
}

impl Folder<'_> {
    fn range(&mut self, value: Value) -> Range {
        self.facts.range(self.function, value)
    }

    fn define(&mut self, variable: Value, range: Range) {
        self.today += 1;
        self.birthdays[variable.index()] = self.today;
        self.facts.narrow(self.function, variable, range);
    }

    /// The simplest form that a value has here.
    fn current(&mut self, value: Value) -> Value {
        let value = self.aliases.resolve(value);
        match self.range(value).single() {
            Some(bits) if self.function.as_const(value).is_none() => self.with_bits(value, bits),
            _ => value,
        }
    }

    fn with_bits(&mut self, like: Value, bits: i64) -> Value {
        self.function.constant(Const { ty: self.function.ty(like), bits: bits as u64 })
    }

    /// Sets up what is known at the start of a block. False if nothing leads to it.
    fn enter(&mut self, block: Block) -> bool {
        let cfg = self.cfg;
        let arrival = self.arrivals[block.index()].take();
        let mut latches = cfg.predecessors(block).iter().filter(|&&it| cfg.is_back_edge(it, block));
        let is_loop = latches.clone().next().is_some();
        let has_side_entry = latches.any(|&latch| !self.dominators.dominates(block, latch));
        if arrival.is_none() && !has_side_entry && block != self.function.entry {
            return false;
        }
        let is_merge_point = is_merge_point(self.function, block);
        let Some(arrival) = arrival.filter(|_| !has_side_entry && !is_merge_point) else {
            // A side entry has not been seen yet, so there too nothing is known.
            self.facts.enter(block, None);
            self.memory = Memory::default();
            for position in 0..self.function.blocks[block].params.len() {
                self.define(self.function.blocks[block].params[position], Range::ALL);
            }
            return true;
        };
        self.facts.enter(block, arrival.dominator);
        self.memory = arrival.memory;
        if let Some((value, range)) = arrival.condition {
            self.learn(value, range, 0);
        }
        for (position, (only, range)) in arrival.args.into_iter().enumerate() {
            let param = self.function.blocks[block].params[position];
            match only {
                _ if is_loop => {
                    let range = self.counter(block, position, range);
                    self.define(param, range.unwrap_or(Range::ALL));
                }
                Some(value) => self.aliases.set(param, value),
                None => self.define(param, range),
            }
        }
        if is_loop && !self.memory.is_empty() {
            for block in self.loops.body(self.function, cfg, block) {
                for &inst in &self.function.blocks[block].insts {
                    self.memory.pass(
                        self.function.insts[inst].op,
                        self.function,
                        &self.context.effects,
                    );
                }
            }
        }
        true
    }

    /// The range of a loop's parameter that starts in `start` and only takes small steps up.
    fn counter(&self, header: Block, position: usize, start: Range) -> Option<Range> {
        let param = self.function.blocks[header].params[position];
        let latches =
            self.cfg.predecessors(header).iter().filter(|&&it| self.cfg.is_back_edge(it, header));
        let edges = latches.flat_map(|&latch| self.function.blocks[latch].terminator.targets());
        let climbs = |edge| {
            let arg = argument(self.function, edge, position);
            let step = arg.map(|arg| self.as_sum(self.aliases.resolve(arg)));
            step.is_some_and(|(base, step)| base == param && (0..=MAX_STEP).contains(&step))
        };
        let counts = self.function.ty(param) == Type::Int
            && edges.filter(|it| it.block == header).all(climbs);
        start.plus(Range::new(0, MAX_CLIMB)).filter(|_| counts)
    }

    fn block(&mut self, block: Block) {
        let mut insts = std::mem::take(&mut self.function.blocks[block].insts);
        let mut terminator = std::mem::take(&mut self.function.blocks[block].terminator);
        let last = insts.last().copied();
        insts.retain(|&inst| !self.stops && self.inst(inst));
        let raises =
            |&inst: &_| self.context.effects.raises(self.function.insts[inst].op) != Raises::Never;
        if std::mem::take(&mut self.stops) {
            terminator = Terminator::Unreachable;
        } else if insts.last().copied().filter(raises) != last {
            drop_handler(&mut terminator);
        }
        terminator.map_uses(|value| self.current(value));
        self.terminator(block, &mut terminator);
        let data = &mut self.function.blocks[block];
        (data.insts, data.terminator) = (insts, terminator);
    }

    fn terminator(&mut self, block: Block, terminator: &mut Terminator) {
        if let Terminator::Branch { condition, yes, no } = terminator {
            while let Some((Prim::Not, inner, _)) = self.prim_of(*condition) {
                *condition = inner;
                std::mem::swap(yes, no);
            }
        }
        let decided = match terminator {
            Terminator::Branch { condition, .. } => self.range(*condition).truth().map(i64::from),
            Terminator::Switch { value, cases, .. } => {
                let range = self.range(*value);
                cases.retain(|case| range.contains(Range::only(case.0)));
                range.single()
            }
            _ => None,
        };
        if let Some(target) = decided.and_then(|bits| terminator.target_for(bits as u64)) {
            *terminator = Terminator::Jump(target.clone());
        }
        match terminator {
            Terminator::Branch { condition, yes, no } => {
                self.follow(block, yes, Some((*condition, Range::NON_ZERO)));
                self.follow(block, no, Some((*condition, Range::only(0))));
            }
            Terminator::Switch { value, cases, default } => {
                for (case, target) in cases {
                    self.follow(block, target, Some((*value, Range::only(*case))));
                }
                self.follow(block, default, None);
            }
            _ => terminator.targets_mut().for_each(|target| self.follow(block, target, None)),
        }
    }

    /// Takes what is known along an edge, on which `condition` holds too.
    fn follow(&mut self, from: Block, edge: &mut Target, condition: Option<(Value, Range)>) {
        if let Some((tested, range)) = condition
            && self.function.ty(tested) == Type::Word
            && edge.args.contains(&tested)
            && let Some(bits) = self.range(tested).meet(range).and_then(Range::single)
        {
            // This is how `a and b` comes to be threaded.
            let constant = self.with_bits(tested, bits);
            edge.args.iter_mut().filter(|arg| **arg == tested).for_each(|arg| *arg = constant);
        }
        if self.cfg.is_back_edge(from, edge.block) {
            return;
        }
        let implicit = self.function.blocks[edge.block].params.len() - edge.args.len();
        let given = edge.args.iter().map(|&arg| (Some(arg), self.facts.range(self.function, arg)));
        let args = std::iter::repeat_n((None, Range::NON_ZERO), implicit).chain(given);
        match &mut self.arrivals[edge.block.index()] {
            Some(arrival) => {
                for (known, (arg, range)) in arrival.args.iter_mut().zip(args) {
                    *known = (arg.filter(|_| arg == known.0), range.join(known.1));
                }
                arrival.dominator =
                    arrival.dominator.and_then(|it| self.facts.common_dominator(it, from));
                arrival.condition = None;
                arrival.memory.intersect(&self.memory);
            }
            first => {
                let (args, memory) = (args.collect(), self.memory.clone());
                *first = Some(Arrival { dominator: Some(from), args, condition, memory });
            }
        }
    }
}
