//! The range of each integer of a stage, from its ops and from the branches that lead to them.

use std::rc::Rc;

use cranelift_entity::SecondaryMap;
use kindling_analysis::range::{self, Range};
use kindling_ir::{
    Block, Cfg, Const, Dominators, Function, InstData, Op, Prim, Program, Target, Terminator, Type,
    Value,
};
use kindling_passes::Definitions;

use super::INT;
use super::magnitudes::{self, Magnitude};
use crate::{GlslType, Uniform, marks};

/// The turns of one loop, for one pixel, that a counter is given room for. A browser ends a frame
/// long before that.
const TURNS: i64 = 1 << 20;
/// How often a loop's parameter grows as it comes, and how often it is then taken for a counter.
/// After both it may be anything.
const PLAIN_GROWTHS: u32 = 3;
const COUNTER_GROWTHS: u32 = 3;
/// The rounds that take back what growing has overdone.
const NARROWINGS: usize = 3;
/// How deep a condition is searched for comparisons.
const CONDITION_DEPTH: u32 = 4;

/// What a branch has shown of some values.
type KnownRanges = Vec<(Value, Range)>;

/// How a loop's parameter has grown.
#[derive(Clone, Copy, Default)]
struct Growth {
    times: u32,
    /// The steps of a turn, down and up, [`TURNS`] of which its range has room for.
    steps: (i64, i64),
}

struct RangeAnalysis<'a> {
    function: &'a Function,
    cfg: &'a Cfg,
    program: &'a Program,
    definitions: Definitions,
    dominators: Rc<Dominators>,
    ranges: SecondaryMap<Value, Range>,
    magnitudes: SecondaryMap<Value, Magnitude>,
    /// For each value: narrower ranges, each for what a block dominates.
    facts: SecondaryMap<Value, Vec<(Block, Range)>>,
    /// For each parameter: what comes to it on forward edges, and on back edges.
    entering: SecondaryMap<Value, Option<(Range, Magnitude)>>,
    returning: SecondaryMap<Value, Option<(Range, Magnitude)>>,
    growths: SecondaryMap<Value, Option<Growth>>,
}

pub fn find(
    function: &Function,
    cfg: &Cfg,
    uniforms: &[&Uniform],
    program: &Program,
) -> SecondaryMap<Value, Range> {
    let (ranges, magnitudes, facts, entering, returning, growths) = Default::default();
    let mut analysis = RangeAnalysis {
        function,
        cfg,
        program,
        definitions: Definitions::new(function, &cfg.order),
        dominators: function.dominators(),
        ranges,
        magnitudes,
        facts,
        entering,
        returning,
        growths,
    };
    let (&position, inputs) = function.params().split_first().expect("a stage has a position");
    analysis.magnitudes[position] = Magnitude::at_most(1.0);
    for (&input, uniform) in inputs.iter().zip(uniforms) {
        // A frame is stopped if an int does not fit its uniform.
        analysis.ranges[input] = if uniform.kind == GlslType::Bool { Range::BOOL } else { INT };
        analysis.magnitudes[input] = Magnitude::UNKNOWN;
    }
    analysis.round(RangeAnalysis::grown);
    while analysis.round(RangeAnalysis::grown) {}
    (0..NARROWINGS).for_each(|_| _ = analysis.round(RangeAnalysis::narrowed));
    analysis.ranges
}

impl RangeAnalysis<'_> {
    /// Goes through all blocks once. Gives whether the range of a loop's parameter has changed.
    fn round(&mut self, at_header: fn(&mut Self, Value, Range) -> Range) -> bool {
        let (function, mut changed) = (self.function, false);
        self.facts.clear();
        for &block in &self.cfg.order {
            let data = &function.blocks[block];
            for &param in &data.params {
                let Some((mut range, mut magnitude)) = self.entering[param].take() else {
                    continue;
                };
                if self.cfg.is_loop_header(block) {
                    (range, magnitude) = (at_header(self, param, range), magnitude.unproved());
                    changed |= range != self.ranges[param];
                }
                (self.ranges[param], self.magnitudes[param]) = (range, magnitude);
            }
            for inst in data.insts.iter().map(|&inst| &function.insts[inst]) {
                let Some(result) = inst.result else { continue };
                match function.ty(result) {
                    Type::Int | Type::Word => self.ranges[result] = self.range_of(inst, block),
                    _ => self.magnitudes[result] = self.magnitude_of(inst, block),
                }
            }
            match &data.terminator {
                Terminator::Branch { condition, yes, no } => {
                    self.follow(block, yes, self.given(*condition, true, block));
                    self.follow(block, no, self.given(*condition, false, block));
                }
                other => {
                    other.targets().for_each(|edge| self.follow(block, edge, KnownRanges::new()))
                }
            }
        }
        changed
    }

    fn follow(&mut self, from: Block, edge: &Target, facts: KnownRanges) {
        let is_back = self.cfg.is_back_edge(from, edge.block);
        for (&param, &arg) in self.function.blocks[edge.block].params.iter().zip(&edge.args) {
            let (range, magnitude) = (self.range_given(arg, from, &facts), self.magnitude(arg));
            let so_far =
                if is_back { &mut self.returning[param] } else { &mut self.entering[param] };
            let (old_range, old_magnitude) = so_far.unwrap_or((range, magnitude));
            *so_far = Some((range.join(old_range), magnitude.join(old_magnitude)));
        }
        let edges = self.function.blocks[from].terminator.targets();
        if self.cfg.predecessors(edge.block) == [from]
            && edges.filter(|other| other.block == edge.block).count() == 1
        {
            facts
                .into_iter()
                .for_each(|(value, range)| self.facts[value].push((edge.block, range)));
        }
    }

    /// A range for a loop's parameter that holds what the last round brought back to it.
    fn grown(&mut self, param: Value, entering: Range) -> Range {
        let (Some(growth), Some((returning, _))) =
            (&mut self.growths[param], self.returning[param].take())
        else {
            self.growths[param] = Some(Growth::default());
            return entering;
        };
        let old = self.ranges[param];
        let (down, up) =
            (old.low.saturating_sub(returning.low), returning.high.saturating_sub(old.high));
        let (down, up) = (down.max(0), up.max(0));
        if down <= growth.steps.0 && up <= growth.steps.1 {
            return old.join(entering);
        }
        growth.times += 1;
        entering.join(if growth.times <= PLAIN_GROWTHS {
            old.join(returning)
        } else if growth.times <= PLAIN_GROWTHS + COUNTER_GROWTHS {
            growth.steps = (down, up);
            let low = old.low.saturating_sub(down.saturating_mul(TURNS));
            Range::new(low, old.high.saturating_add(up.saturating_mul(TURNS)))
        } else {
            Range::ALL
        })
    }

    fn narrowed(&mut self, param: Value, entering: Range) -> Range {
        let coming = self.returning[param].take().map_or(entering, |it| it.0.join(entering));
        self.ranges[param].meet(coming).unwrap_or(coming)
    }

    /// The range of a value within a block.
    fn range(&self, value: Value, block: Block) -> Range {
        let own = self.function.as_const(value).map_or(self.ranges[value], Range::of_const);
        let known = self.facts[value].iter().filter(|it| self.dominators.dominates(it.0, block));
        known.fold(own, |range, fact| range.meet(fact.1).unwrap_or(range))
    }

    fn range_given(&self, value: Value, block: Block, facts: &KnownRanges) -> Range {
        let known = facts.iter().filter(|fact| fact.0 == value);
        known.fold(self.range(value, block), |range, fact| range.meet(fact.1).unwrap_or(range))
    }

    /// The ranges that follow from the condition being true, or being false.
    fn given(&self, condition: Value, holds: bool, block: Block) -> KnownRanges {
        let (mut facts, mut waiting) =
            (KnownRanges::new(), vec![(condition, holds, CONDITION_DEPTH)]);
        while let Some((condition, holds, depth)) = waiting.pop() {
            let definition = self.definitions.of(self.function, condition).filter(|_| depth > 0);
            let Some(InstData { op: Op::Prim(prim), args, .. }) = definition else { continue };
            let comparison = if holds { Some((*prim, false)) } else { prim.negation() };
            match (prim, holds, comparison) {
                (Prim::Not, ..) => waiting.push((args[0], !holds, depth - 1)),
                (Prim::WordAnd, true, _) | (Prim::WordOr, false, _) => {
                    waiting.extend(args.iter().map(|&arg| (arg, holds, depth - 1)));
                }
                (_, _, Some((prim, is_swapped))) if prim.params() == [Type::Int; 2] => {
                    let (a, b) = if is_swapped { (args[1], args[0]) } else { (args[0], args[1]) };
                    let bounds = range::given(prim, self.range(a, block), self.range(b, block));
                    facts.extend(bounds.into_iter().flat_map(|it| [(a, it.0), (b, it.1)]));
                }
                _ => {}
            }
        }
        facts.retain(|fact| self.function.as_const(fact.0).is_none());
        facts
    }

    fn table(&self, inst: &InstData) -> Vec<Const> {
        let table = self.function.as_const(inst.args[0]);
        table.map_or(Vec::new(), |table| marks::items(self.program, table))
    }

    fn range_of(&self, inst: &InstData, block: Block) -> Range {
        let args = &inst.args;
        match inst.op {
            Op::Prim(Prim::FloatToInt) => self.magnitude(args[0]).truncated(),
            Op::Prim(prim) => {
                let (a, b) = (self.range(args[0], block), self.range(args[args.len() - 1], block));
                let general = range::of_prim(prim, a, b);
                signed_result(prim, a, b).and_then(|it| it.meet(general)).unwrap_or(general)
            }
            Op::Select => {
                let arm = |at, holds| {
                    self.range_given(args[at], block, &self.given(args[0], holds, block))
                };
                arm(1, true).join(arm(2, false))
            }
            Op::GetItem(_) | Op::GetFrozenItem(_) => {
                self.table(inst).into_iter().map(Range::of_const).reduce(Range::join).unwrap_or(INT)
            }
            // No operation of `kindling.shader` gives a whole number, except `==`.
            _ => Range::BOOL,
        }
    }

    fn magnitude(&self, value: Value) -> Magnitude {
        let Some(constant) = self.function.as_const(value) else { return self.magnitudes[value] };
        if matches!(constant.ty, Type::Int | Type::Word) {
            return Magnitude::UNKNOWN;
        }
        let magnitude = Magnitude::of_numbers(marks::components(self.program, constant));
        // A product with a matrix adds up several.
        let kind = marks::constant_kind(self.program, constant);
        let is_matrix = matches!(kind, Some(GlslType::Mat2 | GlslType::Mat3 | GlslType::Mat4));
        if is_matrix { magnitude.unproved() } else { magnitude }
    }

    fn magnitude_of(&self, inst: &InstData, block: Block) -> Magnitude {
        let args: Vec<Magnitude> = inst.args.iter().map(|&arg| self.magnitude(arg)).collect();
        match inst.op {
            Op::Prim(Prim::IntToFloat) => Magnitude::of_int(self.range(inst.args[0], block)),
            Op::Select => args[1].join(args[2]),
            Op::GetItem(_) | Op::GetFrozenItem(_) => {
                Magnitude::of_numbers(self.table(inst).iter().map(|it| f64::from_bits(it.bits)))
            }
            _ => {
                let last = inst.args.last().and_then(|&arg| self.function.as_const(arg));
                let divisor =
                    last.filter(|it| it.ty == Type::Float).map(|it| f64::from_bits(it.bits));
                magnitudes::of_result(self.program, inst, &args, divisor)
            }
        }
    }
}

/// Bounds for the ops of which [`range::of_prim`] tells little once an argument may be negative.
fn signed_result(prim: Prim, a: Range, b: Range) -> Option<Range> {
    let reach = |range: Range| Some(range.low.checked_abs()?.max(range.high.checked_abs()?));
    Some(match prim {
        Prim::IntFloorDiv if b.is_natural() => a.join(Range::only(0)),
        Prim::IntFloorDiv => {
            let least = if b.high < 0 { b.high.checked_neg()? } else { 1 };
            let most = reach(a)? / least + i64::from(least > 1);
            Range::new(-most, most)
        }
        Prim::IntMod => Range::new(b.low.min(0), b.high.max(0)),
        Prim::IntAnd | Prim::IntOr | Prim::IntXor => {
            let both = a.join(b);
            let ones = i64::MAX >> ((both.high.max(!both.low).max(1)).leading_zeros() - 1);
            Range::new(!ones, ones)
        }
        Prim::IntShl if Range::new(0, 62).contains(b) => {
            range::result(Prim::IntMul, a, Range::new(1 << b.low, 1 << b.high), false)
        }
        _ => return None,
    })
}
