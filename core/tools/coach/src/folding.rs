//! Replays each recording, asking which hints would have made each value a constant.
//!
//! A value that would be constant carries the hints that it takes. An op all of whose operands would
//! be constant would fold away, and so its cost is credited to each of those hints.

use std::rc::Rc;

use kindling_analysis::proofs::Verdict;
use kindling_ir::{Builtin, FieldId, FuncId, Mutability, Op, Purity, Type};
use kindling_jit::profile::{PieceProfile, Recording};
use kindling_jit::{Operand, Step, TraceOp, Var};
use kindling_jitcodes::{CallClass, Residual};
use kindling_source::Span;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Coach;

use crate::gains::{FieldTraffic, Gains, HintChain, MissingHint, Red};
use crate::outline::ListUse;

/// An object is worth promoting if a place in a trace meets no more different ones than this.
const FEW_OBJECTS: u32 = 6;
/// A loop is worth unrolling if a call runs it no more often than this.
const FEW_ITERATIONS: u64 = 16;
/// A field that is written no more often than this in a run is worth a `?`.
const FEW_WRITES: u64 = 200;

/// What one recorded op cost in the compiled code, how often it ran, and how many different values
/// it met.
#[derive(Clone, Copy, Default)]
struct OpWeight {
    cost: u64,
    runs: u64,
    values: u32,
}

struct Replay<'c, 'a> {
    coach: &'c Coach<'a>,
    gains: Gains,
    verdicts: FxHashMap<Span, Verdict>,
    /// How often each field was written after construction.
    writes: FxHashMap<FieldId, u64>,
    /// For each load of an object: its runs at places that met few different ones, and at the rest.
    variety: FxHashMap<Span, (u64, u64)>,
    /// The places in the source that any recording has passed.
    traced: FxHashSet<Span>,
    trace: u32,
    needs: FxHashMap<Var, HintChain>,
    reds: FxHashMap<Var, Red>,
    /// For a value that was loaded from a field of the user's, or from the list in one: that field
    /// and its object.
    loaded: FxHashMap<Var, (FieldId, Operand)>,
    /// The objects that the recording has made, if their size is constant or could be.
    allocated: FxHashSet<Var>,
}

pub fn study(coach: &Coach) -> Gains {
    let (gains, verdicts, needs, reds, loaded, allocated) = Default::default();
    let (writes, variety) = (count_writes(coach), count_variety(coach));
    let mut replay = Replay {
        coach,
        gains,
        verdicts,
        writes,
        variety,
        traced: traced_spans(coach),
        trace: 0,
        needs,
        reds,
        loaded,
        allocated,
    };
    for pieces in coach.run.profile.pieces.chunk_by(|a, b| Rc::ptr_eq(&a.recording, &b.recording)) {
        replay.recording(&pieces[0].recording, &weigh(coach, pieces));
    }
    replay.gains
}

fn weigh(coach: &Coach, pieces: &[PieceProfile]) -> Vec<OpWeight> {
    let steps = &pieces[0].recording.steps;
    let mut weights = vec![OpWeight::default(); steps.len()];
    // A store that was delayed names the op that forced it, and is found by its origin.
    let earlier = |op: &kindling_jit::profile::Executed| {
        let candidates = steps.get(..=op.source).unwrap_or(steps);
        let found = candidates
            .iter()
            .rposition(|it| it.origin == op.step.origin && it.kind == op.step.kind);
        found.filter(|_| matches!(op.step.kind, TraceOp::Ir(Op::SetField(_) | Op::SetItem(_))))
    };
    for op in pieces.iter().flat_map(|piece| &piece.ops) {
        let is_store = matches!(op.step.kind, TraceOp::Ir(Op::SetField(_) | Op::SetItem(_)));
        let source = is_store.then(|| earlier(op)).flatten().unwrap_or(op.source);
        if let Some(weight) = weights.get_mut(source) {
            weight.cost += coach.cost_of(op);
            weight.runs += op.runs;
            if steps[source].origin == op.step.origin {
                weight.values = weight.values.max(op.values.unwrap_or(0));
            }
        }
    }
    weights
}

fn count_writes(coach: &Coach) -> FxHashMap<FieldId, u64> {
    let (facts, run) = (&coach.facts, coach.run);
    let compiled = run.counts.executed().map(|(inst, runs)| (inst.op.into(), inst.origin, runs));
    // What a trace writes, it writes often.
    let steps = run.profile.pieces.iter().flat_map(|piece| &piece.recording.steps);
    let traced = steps.map(|step| (step.kind, step.origin, FEW_WRITES + 1));
    let (mut writes, mut initializes) = (FxHashMap::default(), FxHashMap::default());
    for (kind, origin, runs) in compiled.chain(traced) {
        let (TraceOp::Ir(Op::SetField(field)), span) = (kind, run.program.origins[origin].span)
        else {
            continue;
        };
        let is_early = || {
            facts.proofs.index.stores[field]
                .iter()
                .all(|&at| facts.span(at) != span || facts.proofs.initializes(at))
        };
        if facts.content(field).is_some()
            && !*initializes.entry((field, span)).or_insert_with(is_early)
        {
            *writes.entry(field).or_default() += runs;
        }
    }
    writes
}

fn traced_spans(coach: &Coach) -> FxHashSet<Span> {
    let recordings = coach.run.profile.pieces.iter().map(|piece| &piece.recording);
    let steps = recordings.flat_map(|it| it.steps.iter().enumerate().map(move |step| (it, step)));
    let chains = steps
        .flat_map(|(it, (index, step))| it.callers.chain(coach.run.program, index, step.origin));
    chains.map(|origin| origin.span).collect()
}

fn count_variety(coach: &Coach) -> FxHashMap<Span, (u64, u64)> {
    let mut variety = FxHashMap::<Span, (u64, u64)>::default();
    for op in coach.run.profile.pieces.iter().flat_map(|piece| &piece.ops) {
        if let (TraceOp::Ir(Op::GetField(_)), Some(values)) = (op.step.kind, op.values) {
            let (few, many) =
                variety.entry(coach.run.program.origins[op.step.origin].span).or_default();
            *(if values <= FEW_OBJECTS { few } else { many }) += op.runs;
        }
    }
    variety
}

fn is_promotion(hint: &MissingHint) -> bool {
    matches!(hint, MissingHint::Promote(..) | MissingHint::PromoteRed(..))
}

fn with(mut hints: HintChain, hint: MissingHint) -> HintChain {
    hints.extend((!hints.contains(&hint)).then_some(hint));
    hints
}

impl Replay<'_, '_> {
    fn recording(&mut self, recording: &Recording, weights: &[OpWeight]) {
        self.trace = recording.trace;
        (self.needs, self.reds, self.loaded, self.allocated) = Default::default();
        let mut headers = recording.headers.iter().peekable();
        for (index, (step, &weight)) in recording.steps.iter().zip(weights).enumerate() {
            if let TraceOp::Location(_) = step.kind
                && let Some((_, reds)) = headers.next_if(|(start, _)| *start <= index)
            {
                self.header(self.coach.run.program.origins[step.origin].span, reds);
            }
            let chain = recording.callers.chain(self.coach.run.program, index, step.origin);
            let Some(span) = self.coach.own(chain).map(|origin| origin.span) else { continue };
            if let Some(hints) = self.step(step, span, weight) {
                self.credit(&hints, weight.cost);
                self.needs.extend(step.result.map(|result| (result, hints)));
            }
        }
    }

    fn header(&mut self, merge_point: Span, reds: &[Var]) {
        for (index, &var) in reds.iter().enumerate() {
            self.reds.insert(var, (merge_point, index));
            if var.ty == Type::Int {
                self.needs.insert(
                    var,
                    with(HintChain::new(), MissingHint::PromoteRed((merge_point, index), None)),
                );
            }
        }
    }

    fn credit(&mut self, hints: &[MissingHint], cost: u64) {
        if cost > 0 && !hints.is_empty() {
            *self.gains.chains.entry(hints.into()).or_default() += cost;
        }
        for &hint in hints {
            self.gains.hints.entry(hint).or_default().cost.add(cost, self.trace);
        }
    }

    /// Folding this op is reason enough to promote the objects that it depends on.
    fn endorse(&mut self, hints: &[MissingHint], weight: OpWeight) {
        for &hint in hints {
            if is_promotion(&hint) && !self.is_numeric(&hint) {
                self.gains.hints.entry(hint).or_default().pro += weight.runs;
            }
        }
    }

    /// Whether the hint promotes a number, which pays only for the indexes that are computed from
    /// it.
    fn is_numeric(&self, hint: &MissingHint) -> bool {
        match *hint {
            MissingHint::Promote(_, field) => {
                self.coach.run.program.fields[field].storage.ty() == Type::Int
            }
            hint => matches!(hint, MissingHint::PromoteRed(..)),
        }
    }

    /// The hints that would make all the operands constant. None if no hints would.
    fn needs(&self, operands: &[Operand]) -> Option<HintChain> {
        let mut vars = operands.iter().filter_map(|operand| operand.var());
        vars.try_fold(HintChain::new(), |hints, var| {
            Some(self.needs.get(&var)?.iter().copied().fold(hints, with))
        })
    }

    fn firm_needs(&self, operands: &[Operand]) -> Option<HintChain> {
        self.needs(operands).filter(|hints| !hints.iter().any(|hint| self.is_numeric(hint)))
    }

    /// The hints that would fold the op away.
    fn step(&mut self, step: &Step, span: Span, weight: OpWeight) -> Option<HintChain> {
        let op = match step.kind {
            TraceOp::Ir(op) => op,
            TraceOp::Guard(_) => return self.needs(&step.args),
            _ => return None,
        };
        match op {
            Op::GetField(field) => self.load(step, field, span, weight),
            Op::SetField(field) => {
                self.traffic(field, step.args[0], weight)?.is_stored = true;
                None
            }
            Op::GetItem(_) | Op::GetFrozenItem(_) | Op::SetItem(_) => self.item(op, step, weight),
            Op::New(_) | Op::NewArray(_) => {
                let is_fixed = self.firm_needs(&step.args).is_some();
                self.allocated.extend(step.result.filter(|_| is_fixed));
                self.fix_length(&step.args, weight);
                None
            }
            Op::Call(callee) => self.call(callee, step, span, weight),
            Op::Check(_) => self.needs(&step.args),
            _ => self.needs(&step.args).filter(|_| op.purity() == Purity::Pure),
        }
    }

    /// Credits the hints that would make a new list's length constant, so that the list can be
    /// virtual.
    fn fix_length(&mut self, length: &[Operand], weight: OpWeight) {
        if let Some(hints) = self.firm_needs(length) {
            self.endorse(&hints, weight);
            self.credit(&hints, weight.cost);
        }
    }

    fn traffic(
        &mut self,
        field: FieldId,
        object: Operand,
        weight: OpWeight,
    ) -> Option<&mut FieldTraffic> {
        let red = *self.reds.get(&object.var()?)?;
        let traffic = self.gains.reds.entry(red).or_default().entry(field).or_default();
        traffic.cost.add(weight.cost, self.trace);
        Some(traffic)
    }

    fn load(
        &mut self,
        step: &Step,
        field: FieldId,
        span: Span,
        weight: OpWeight,
    ) -> Option<HintChain> {
        let (facts, object, result) = (&self.coach.facts, step.args[0], step.result?);
        let (data, known) = (&self.coach.run.program.fields[field], self.needs(&[object]));
        let Some(content) = facts.content(field) else {
            if data.mutability == Mutability::Immutable {
                return known;
            }
            let outer = *self.loaded.get(&object.var()?)?;
            facts.content(outer.0)?.list?;
            self.loaded.insert(result, outer);
            let hint = match facts.writes_through(outer.0).next() {
                Some(_) => self.unsettled(outer.0)?,
                None => MissingHint::Copied(outer.0),
            };
            return known.map(|hints| with(hints, hint));
        };
        self.loaded.insert(result, (field, object));
        self.traffic(field, object, weight);

        let is_plain = data.mutability == Mutability::Mutable && !data.virtualizable;
        let settles =
            (is_plain && facts.proofs.is_settled(field)).then_some(MissingHint::Immutable(field));
        let is_rare =
            is_plain && self.writes.get(&field).is_none_or(|&writes| writes <= FEW_WRITES);
        let is_promoted = known.iter().flatten().any(is_promotion);
        let folded = known.and_then(|hints| match (data.mutability, settles) {
            (Mutability::Mutable, Some(hint)) => Some(with(hints, hint)),
            (Mutability::Mutable, None) => {
                (is_rare && !is_promoted).then(|| with(hints, MissingHint::Quasi(field)))
            }
            _ => Some(hints).filter(|hints| !hints.is_empty()),
        });
        // In a chain of loads, promote the later object, which is more likely to repeat.
        let repeats = self.variety.get(&span).is_some_and(|&(few, many)| few > 20 * many);
        let is_promotable = content.class.is_some() && repeats;
        if folded.is_some() && !(is_promoted && is_promotable) {
            return folded;
        }
        self.credit(settles.as_slice(), weight.cost);
        if let Some(hints) = folded {
            let gain = self.gains.hints.entry(MissingHint::Promote(span, field)).or_default();
            gain.implied_by = hints.into_iter().filter(is_promotion).collect();
        }
        let promotion = match object.var().and_then(|var| self.reds.get(&var)) {
            _ if is_promotable => MissingHint::Promote(span, field),
            _ if result.ty != Type::Int || facts.proofs.never_changes(field) => return None,
            Some(&red) => MissingHint::PromoteRed(red, Some(field)),
            None => MissingHint::Promote(span, field),
        };
        Some(with(HintChain::new(), promotion))
    }

    /// The hint for a list that is written, but only by code that no trace has passed.
    fn unsettled(&self, field: FieldId) -> Option<MissingHint> {
        let mut writes = self.coach.facts.writes_through(field).peekable();
        let is_quiet = writes.peek().is_some() && writes.all(|it| !self.traced.contains(&it));
        is_quiet.then_some(MissingHint::Unsettled(field))
    }

    fn item(&mut self, op: Op, step: &Step, weight: OpWeight) -> Option<HintChain> {
        let (facts, index) = (&self.coach.facts, self.needs(&step.args[1..2]));
        for &hint in index.iter().flatten() {
            if self.is_numeric(&hint) {
                let gain = self.gains.hints.entry(hint).or_default();
                *(if weight.values <= 1 { &mut gain.pro } else { &mut gain.contra }) += weight.runs;
            }
        }
        if weight.values <= 1 {
            self.credit(index.as_deref().unwrap_or_default(), weight.cost);
        }
        let source = step.args[0].var().and_then(|array| self.loaded.get(&array)).copied();
        if let Some(traffic) =
            source.and_then(|(field, object)| self.traffic(field, object, weight))
        {
            traffic.has_item_stores |= matches!(op, Op::SetItem(_));
            traffic.has_varying_index |= index.is_none() || weight.values > 1;
            let known = std::mem::take(&mut traffic.index_needs);
            traffic.index_needs = index.into_iter().flatten().fold(known, with);
        }
        let hints = self.needs(&step.args[..2])?;
        match (op, source) {
            (Op::GetFrozenItem(_), _) => Some(hints),
            (Op::GetItem(_), Some((field, _))) => match facts.content(field)?.list? {
                ListUse::Resized => Some(hints),
                _ if self.coach.run.program.fields[field].frozen_items => Some(hints),
                _ if facts.proofs.is_frozen(field) => Some(with(hints, MissingHint::Frozen(field))),
                _ => Some(with(hints, self.unsettled(field)?)),
            },
            _ => None,
        }
    }

    fn call(
        &mut self,
        callee: FuncId,
        step: &Step,
        span: Span,
        weight: OpWeight,
    ) -> Option<HintChain> {
        let facts = &self.coach.facts;
        let class = self.coach.run.codes?.class_if_reached(callee)?;
        let (is_own, function) = (facts.proofs.is_users(callee), &facts.program.functions[callee]);
        if let Some(hints) = self.firm_needs(&step.args) {
            let is_lookup = function.hints.builtin() == Some(Builtin::DictLookup)
                && !facts.container_writes.contains(&span);
            let definition = if is_own {
                Some(facts.definition(callee))
            } else {
                facts.definition_around.get(&span).copied()
            };
            let verdict =
                definition.map(|it| *self.verdicts.entry(it).or_insert_with(|| facts.verdict(it)));
            match (class, definition.zip(verdict)) {
                (CallClass::Elidable, _) if !is_own => return Some(hints),
                (CallClass::Elidable, _) => {
                    self.endorse(&hints, weight);
                    return Some(hints);
                }
                (_, Some((definition, Verdict::Pure))) => {
                    self.endorse(&hints, weight);
                    return Some(with(hints, MissingHint::Elidable(definition)));
                }
                (_, Some((_, verdict))) if is_lookup || is_own && verdict == Verdict::Unproved => {
                    if !self.unrolls(callee, class, step, weight) {
                        self.credit(&with(hints, MissingHint::Unproved(span)), weight.cost);
                    }
                    return None;
                }
                _ => {}
            }
        }
        if let Some(length) = facts.proofs.container_operation(callee).and_then(|it| it.length) {
            self.fix_length(&step.args[length..=length], weight);
        }
        self.unrolls(callee, class, step, weight);
        None
    }

    /// Credits `unroll_safe`, if the callee's loops are short and no varying number bounds them.
    fn unrolls(&mut self, callee: FuncId, class: CallClass, step: &Step, weight: OpWeight) -> bool {
        let (facts, counts) = (&self.coach.facts, &self.coach.run.counts);
        let is_for_its_loop = matches!(class, CallClass::Residual(Residual::Loop));
        if !is_for_its_loop || !facts.proofs.is_users(callee) || weight.runs == 0 {
            return false;
        }
        let own = counts.loops(callee).into_iter().filter(|it| it.origin.caller.is_none());
        let is_short =
            own.map(|it| it.iterations).max().unwrap_or(0) <= FEW_ITERATIONS * counts.calls(callee);
        let is_fixed = |arg: &Operand| {
            self.firm_needs(&[*arg]).is_some()
                || arg.var().is_some_and(|var| self.allocated.contains(&var))
        };
        let Some(bounds) = facts.proofs.loop_bounds(callee) else { return false };
        // The guest may choose the length of any list that the trace has not made at a known one.
        let is_open = |arg: &Operand| !arg.var().is_some_and(|var| self.allocated.contains(&var));
        let bounds: Vec<_> = bounds.into_iter().map(|at| step.args[at]).filter(is_open).collect();
        let Some(hints) =
            self.firm_needs(&bounds).filter(|_| is_short && step.args.iter().any(is_fixed))
        else {
            return false;
        };
        self.credit(&with(hints, MissingHint::UnrollSafe(facts.definition(callee))), weight.cost);
        true
    }
}
