//! Loop peeling: the first iteration is a preamble, and the body starts from all that it found out.
//!
//! The label is a guess: everything that holds after the preamble. The body is optimized under it,
//! and what does not come round again, or was not used, is dropped, until the label is stable.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::describe::Describer;
use super::enter::{Mismatch, Position};
use super::{Contradiction, Optimizer, Removals, Segment, World, dead};
use crate::knowledge::Location;
use crate::params::{Pass, Passes};
use crate::program::JitProgram;
use crate::trace::{
    Close, End, Expr, Facts, Label, Loop, Operand, Part, Piece, PieceId, Snapshot, ValueInfo, Var,
};

/// How often a label is weakened before the loop is left unpeeled. One seldom needs more than three
/// rounds.
const MAX_ROUNDS: usize = 8;

pub struct OptimizedLoop {
    pub target: Loop,
    /// The preamble, then the body if the loop was peeled.
    pub pieces: Vec<Piece>,
    pub removals: Removals,
}

/// `ids` are those that the preamble and the body will get.
pub fn optimize_loop<'c>(
    context: JitProgram<'c>,
    world: &'c dyn World,
    passes: Passes,
    segment: Segment,
    ids: [PieceId; 2],
) -> Result<OptimizedLoop, Contradiction> {
    let Close::Jump { reds, snapshot, .. } = segment.close else {
        unreachable!("a loop ends in a jump")
    };
    segment.debug_assert_valid(context);
    let mut preamble = Optimizer::new(context, world, passes, segment.origin);
    let inputs = preamble.start_with_reds(segment.inputs);
    preamble.run(segment)?;
    let peeled = passes
        .has(Pass::Unroll)
        .then(|| peel(&preamble, segment, reds, snapshot, ids[1]))
        .flatten();

    let (label, body) = peeled.unzip();
    let mut target = Loop { preamble: ids[0], body: label.map(|label| (ids[1], Rc::new(label))) };
    let end = preamble.close(segment.close, Some(&target), None);
    let body = body.filter(|_| matches!(end, End::Jump(to, _) if to == ids[1]));
    target.body.take_if(|_| body.is_none());
    let (first, mut removals) = preamble.finish(inputs, &[], Facts::default(), end, segment.first);
    let mut pieces = vec![first];
    if let Some((body, in_body)) = body {
        pieces.push(body);
        for (removal, later) in removals.iter_mut().zip(in_body) {
            *removal = removal.or(later.map(|_| Pass::Unroll));
        }
    }
    Ok(OptimizedLoop { target, pieces, removals })
}

fn peel(
    preamble: &Optimizer,
    segment: Segment,
    reds: &[Operand],
    snapshot: &Snapshot,
    id: PieceId,
) -> Option<(Label, (Piece, Removals))> {
    let mut label = Label::after(preamble.clone(), reds);
    for _ in 0..MAX_ROUNDS {
        let mut body =
            Optimizer::new(preamble.context, preamble.world, preamble.passes, segment.origin);
        body.next_var = label.next_var;
        label.facts.infos = label.infos.iter().map(|(&var, &info)| (var, info)).collect();
        body.assume(&label.facts, None);
        let objects = body.materialize(&label.shape);
        let root = |part: &Part| match *part {
            Part::Value(value) => value,
            Part::Object(index) => objects[index as usize],
        };
        let roots = label.shape.roots.iter().map(root);
        body.renamed.extend(segment.inputs.iter().map(|var| var.id).zip(roots));

        body.knowledge.track_lookups();
        body.run(segment).ok()?;
        let consulted = body.knowledge.take_lookups();
        body.allow_handover_at(snapshot);
        let arrival = body.come_round(&label, &body.operands(reds));
        if !label.weaken(arrival.mismatches, &consulted) {
            body.guard_against_debt();
            label.inputs = needed_inputs(&body, &arrival.values);
            let args = label.inputs.iter().map(|var| body.knowledge.resolve(arrival.values[var]));
            let end = End::Jump(id, args.collect());
            let at_entry: Vec<Var> = arrival.values.keys().copied().collect();
            let piece = body.finish(
                label.inputs.clone(),
                &at_entry,
                label.facts.clone(),
                end,
                segment.first,
            );
            return Some((label, piece));
        }
    }
    None
}

/// The label's variables that an op uses, or that feed one which is needed in the next iteration.
fn needed_inputs(body: &Optimizer, next: &FxHashMap<Var, Operand>) -> Vec<Var> {
    let mut inputs = Vec::new();
    loop {
        let passed = inputs.iter().filter_map(|var| body.knowledge.resolve(next[var]).var());
        let live = dead::mark(body.context, &body.ops, passed).live_at_entry;
        let mut needed: Vec<Var> = live.into_iter().chain(inputs.iter().copied()).collect();
        needed.sort_unstable();
        needed.dedup();
        if needed.len() == inputs.len() {
            return inputs;
        }
        inputs = needed;
    }
}

/// What holds of both values, where `old` is the label's belief so far.
pub(super) fn widen(old: ValueInfo, new: ValueInfo) -> ValueInfo {
    ValueInfo {
        range: old.range.widen(new.range),
        non_zero: old.non_zero && new.non_zero,
        class: old.class.filter(|_| old.class == new.class),
        private: old.private.filter(|_| old.private == new.private),
    }
}

impl Label {
    fn after(mut preamble: Optimizer, reds: &[Operand]) -> Label {
        preamble.flush_cheap_stores();
        let mut describer = Describer::new(&preamble);
        describer.roots(reds.iter().map(|&red| preamble.operand(red)));
        describer.stores(|_| true);
        let mut shape = describer.finish_with_virtualizable();

        let mut leaves: Vec<Var> = Vec::new();
        for part in shape.parts_mut() {
            leaves.extend(if let Part::Value(value) = part { value.var() } else { None });
        }
        // What memory holds under a delayed store is of no use, and not the same next time.
        let delayed: Vec<Location> =
            preamble.delayed.iter().map(|s| preamble.location(s)).collect();
        let is_current = |expr: &Expr| Location::of(expr).is_none_or(|at| !delayed.contains(&at));
        let mut facts = preamble.knowledge.export(&leaves, is_current);

        // Two places with one value now may differ later, so each gets a variable of its own.
        let mut infos: FxHashMap<Var, ValueInfo> =
            std::mem::take(&mut facts.infos).into_iter().collect();
        let mut seen = FxHashSet::default();
        let values = shape.parts_mut().filter_map(|part| match part {
            Part::Value(value) => Some(value),
            Part::Object(_) => None,
        });
        for value in values.chain(facts.results.iter_mut().map(|(_, result)| result)) {
            if let Some(var) = value.var().filter(|&var| !seen.insert(var)) {
                let copy = preamble.fresh(var.ty);
                infos.insert(copy, preamble.knowledge.info(var.into()));
                *value = copy.into();
            }
        }
        Label { shape, facts, infos, inputs: Vec::new(), next_var: preamble.next_var }
    }

    pub fn info(&self, var: Var) -> ValueInfo {
        self.infos.get(&var).copied().unwrap_or_default()
    }

    fn variable(&mut self, ty: kindling_ir::Type, info: ValueInfo) -> Operand {
        let var = Var { id: self.next_var, ty };
        self.next_var += 1;
        // It changes from one iteration to the next, so only its sign is worth a guess.
        let range = crate::knowledge::Range::NATURAL.widen(info.range);
        let range = if ty == kindling_ir::Type::Int { range } else { info.range };
        self.infos.insert(var, ValueInfo { range, ..info });
        var.into()
    }

    /// Drops what the body has not upheld or not used. Says whether the label has changed.
    fn weaken(&mut self, mismatches: Vec<Mismatch>, consulted: &FxHashSet<Expr>) -> bool {
        let changed = !mismatches.is_empty();
        let (mut facts, mut stores) = (FxHashSet::default(), FxHashSet::default());
        for mismatch in mismatches {
            match mismatch {
                Mismatch::Part(position, ty, info) => {
                    let variable = Part::Value(self.variable(ty, info));
                    let old = std::mem::replace(self.part_mut(position), variable);
                    if let Some((own, _)) = self.shape.virtualizable.as_mut().filter(|v| v.0 == old)
                    {
                        *own = variable;
                    }
                }
                Mismatch::Info(var, info) => drop(self.infos.insert(var, info)),
                Mismatch::Result(index, info) => {
                    let ty = self.facts.results[index].1.ty();
                    self.facts.results[index].1 = self.variable(ty, info);
                }
                Mismatch::Fact(index) => drop(facts.insert(index)),
                Mismatch::Store(index) => drop(stores.insert(index)),
            }
        }
        let count = self.facts.results.len();
        let mut indexes = 0..;
        self.facts.results.retain(|(expr, _)| {
            indexes.next().is_some_and(|index| !facts.contains(&index)) && consulted.contains(expr)
        });
        let mut indexes = 0..;
        self.shape.stores.retain(|_| indexes.next().is_some_and(|index| !stores.contains(&index)));
        self.drop_unreachable();
        changed || self.facts.results.len() < count
    }

    fn part_mut(&mut self, position: Position) -> &mut Part {
        match position {
            Position::Root(index) => &mut self.shape.roots[index],
            Position::Slot(object, slot) => &mut self.shape.objects[object].parts[slot],
            Position::Store(index) => &mut self.shape.stores[index].value,
        }
    }

    /// Drops the facts and stores about variables that the label no longer defines, which would
    /// otherwise cost a round each time.
    fn drop_unreachable(&mut self) {
        let mut defined = FxHashSet::default();
        let mut seen = vec![false; self.shape.objects.len()];
        let mut pending = [&self.shape.roots[..], &[Part::Value(Operand::NULL)]].concat();
        let mut stores = vec![false; self.shape.stores.len()];
        let mut facts = vec![false; self.facts.results.len()];
        while let Some(first) = pending.pop() {
            match first {
                Part::Value(value) => defined.extend(value.var()),
                Part::Object(index) if !std::mem::replace(&mut seen[index as usize], true) => {
                    pending.extend(&self.shape.objects[index as usize].parts);
                }
                Part::Object(_) => {}
            }
            if !pending.is_empty() {
                continue;
            }
            let is_defined = |operand: &Operand| operand.var().is_none_or(|v| defined.contains(&v));
            for ((expr, result), reached) in self.facts.results.iter().zip(&mut facts) {
                if !*reached && expr.args.iter().all(is_defined) {
                    *reached = true;
                    pending.push(Part::Value(*result));
                }
            }
            for (store, reached) in self.shape.stores.iter().zip(&mut stores) {
                if !*reached && is_defined(&store.object) {
                    *reached = true;
                    pending.push(store.value);
                }
            }
        }
        let (mut facts, mut stores) = (facts.into_iter(), stores.into_iter());
        self.facts.results.retain(|_| facts.next() == Some(true));
        self.shape.stores.retain(|_| stores.next() == Some(true));
        self.infos.retain(|var, _| defined.contains(var));
        self.shape.virtualizable.take_if(|(part, _)| match *part {
            Part::Value(value) => value.var().is_some_and(|var| !defined.contains(&var)),
            Part::Object(index) => !seen[index as usize],
        });
    }
}
