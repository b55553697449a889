//! Findings that no missing hint explains: branches, escapes, aborts, wrong hints, and loops the JIT can't see.

use std::collections::BTreeMap;

use cranelift_entity::SecondaryMap;
use kindling_analysis::proofs::Verdict;
use kindling_ir::{CallGraph, Callee, Op, Prim};
use kindling_jit::profile::{Executed, PieceProfile};
use kindling_jit::{AbortReason, Operand, TraceOp};
use kindling_source::Span;
use rustc_hash::FxHashSet;

use crate::{Coach, FindingKind, OpCost, RESUME_COST};

/// A promotion is failing if one place in a trace has grown a chain of this many bridges.
const LONG_CHAIN: u32 = 10;
/// A branch of the interpreter is worth a word if so many bridges start at it.
const MANY_BRIDGES: u32 = 25;
/// A loop is worth a driver if it accounts for one in `HOT_SHARE` of all ops, and for `HOT_COST` at
/// least.
const HOT_SHARE: u64 = 5;
const HOT_COST: u64 = 100_000;
/// What recording an op costs, in ops.
const RECORDING_COST: u64 = 500;

impl Coach<'_> {
    pub(crate) fn report_troubles(&mut self) {
        self.report_impurities();
        self.report_failing_promotions();
        self.report_branches();
        self.report_escapes();
        self.report_aborts();
        self.report_loops();
    }

    fn span_of(&self, piece: &PieceProfile, op: &Executed) -> Option<Span> {
        self.own(piece.recording.callers.chain(self.run.program, op.source, op.step.origin))
            .map(|it| it.span)
    }

    fn report_impurities(&mut self) {
        let functions = &self.facts.program.functions;
        let marked = self
            .facts
            .definitions
            .iter()
            .filter(|(_, copies)| copies.iter().any(|&id| functions[id].hints.elidable));
        for definition in marked.map(|(&span, _)| span).collect::<Vec<_>>() {
            let name = self.name_of(definition);
            let texts = match self.facts.impurity(definition) {
                Some(Verdict::Writes(what)) => (
                    format!(
                        "`{name}` is elidable, but it writes to {}, and a trace may leave the call out",
                        self.facts.describe(what)
                    ),
                    "remove `@elidable`, or move the write out of it".into(),
                ),
                Some(Verdict::Reads(what)) => (
                    format!(
                        "`{name}` is elidable, but it reads {}, which can change, and a trace keeps the old result",
                        self.facts.describe(what)
                    ),
                    "remove `@elidable`, or pass it a version that changes along with that".into(),
                ),
                _ => continue,
            };
            self.report(FindingKind::ImpureElidable, definition, &OpCost::default(), texts, None);
        }
    }

    fn report_failing_promotions(&mut self) {
        let (program, pieces) = (self.facts.program, &self.run.profile.pieces);
        let insts = || program.functions.values().flat_map(|function| function.insts.values());
        let promotions = insts().filter(|inst| inst.op == Op::Promote);
        let promotions: FxHashSet<_> =
            promotions.map(|inst| program.origins[inst.origin].span).collect();
        // For each piece: the promotion whose failing guard it is a bridge of, and the length of
        // the chain of such bridges.
        let mut chains = vec![None; pieces.len()];
        let mut found = BTreeMap::<Span, (OpCost, u32)>::new();
        let mut given_up = FxHashSet::default();
        for (index, piece) in pieces.iter().enumerate() {
            for (position, op) in
                piece.ops.iter().filter(|op| matches!(op.step.kind, TraceOp::Guard(_))).enumerate()
            {
                let is_promotion =
                    promotions.contains(&self.run.program.origins[op.step.origin].span);
                let Some(span) = self.span_of(piece, op).filter(|_| is_promotion) else { continue };
                let before = chains[index].filter(|&(known, _)| known == span && position == 0);
                let length = before.map_or(1, |(_, length): (Span, u32)| length + 1);
                op.bridge.inspect(|&bridge| chains[bridge] = Some((span, length)));
                let (cost, longest) = found.entry(span).or_default();
                cost.add(
                    op.failures * if op.bridge.is_some() { 10 } else { RESUME_COST },
                    piece.recording.trace,
                );
                *longest = length.max(*longest);
                given_up.extend(op.is_general.then_some(span));
            }
        }
        // Without the promotion, `assert_green` could stop the program.
        let is_asserted = insts().any(|inst| inst.op == Op::AssertGreen);
        for (span, (cost, longest)) in found {
            let trouble = if given_up.contains(&span) {
                "so many values that the JIT has given it up there".to_owned()
            } else if longest >= LONG_CHAIN && self.matters(&cost) {
                format!("{longest} values, and each gets a bridge")
            } else {
                continue;
            };
            let message = format!("this promotion keeps failing: one place has met {trouble}");
            let edits = self.editor.unpromote(span).filter(|_| !is_asserted);
            let fix = "remove it, or promote something that varies less".into();
            self.report(FindingKind::FailingPromote, span, &cost, (message, fix), edits);
        }
    }

    /// A bridge costs its recording, and the failures of its guard until then.
    fn report_branches(&mut self) {
        let (pieces, mut found) =
            (&self.run.profile.pieces, BTreeMap::<Span, (OpCost, u32)>::new());
        for piece in pieces {
            for op in &piece.ops {
                let Some((bridge, span)) = op.bridge.zip(self.span_of(piece, op)) else { continue };
                let (recording, (cost, count)) =
                    (&pieces[bridge].recording, found.entry(span).or_default());
                let waiting = op.resumed * RESUME_COST;
                cost.add(waiting + RECORDING_COST * recording.steps.len() as u64, recording.trace);
                *count += 1;
            }
        }
        let all: u32 = found.values().map(|(_, count)| count).sum();
        for (span, (cost, count)) in found {
            if count >= MANY_BRIDGES && self.matters(&cost) {
                let message = format!(
                    "{count} of the {all} bridges start here, and each is recorded and compiled anew"
                );
                let fix = "if it is the interpreter's choice and not the guest's, compute without a branch, or \
                           move it into a `@dont_look_inside` function";
                self.report(FindingKind::ManyBridges, span, &cost, (message, fix.into()), None);
            }
        }
    }

    fn report_escapes(&mut self) {
        let mut found = BTreeMap::<(Span, String, (String, &str)), OpCost>::new();
        for piece in &self.run.profile.pieces {
            for (index, op) in piece.ops.iter().enumerate() {
                if let TraceOp::Ir(Op::New(layout) | Op::NewArray(layout)) = op.step.kind
                    && let Some((span, way)) =
                        self.span_of(piece, op).zip(self.way_out(piece, index))
                {
                    let name = self.run.program.layouts[layout].name.to_string();
                    found
                        .entry((span, name, way))
                        .or_default()
                        .add(self.cost_of(op), piece.recording.trace);
                }
            }
        }
        // An allocation is often needed, so only the costly ones are worth a look.
        for ((span, name, (way, fix)), cost) in found {
            if self.matters(&OpCost::of(cost.ops / 20)) {
                let message = format!("this `{name}` is allocated in a trace, because {way}");
                self.report(FindingKind::Escape, span, &cost, (message, fix.into()), None);
            }
        }
    }

    /// Why the object of the op at `index` must exist, and what might help.
    fn way_out(&self, piece: &PieceProfile, index: usize) -> Option<(String, &'static str)> {
        const STORED: &str = "an object costs nothing while only variables, a virtualizable or other such objects hold it";
        let (program, step) = (self.run.program, &piece.ops[index].step);
        if step.args.first().is_some_and(|length| length.var().is_some()) {
            return Some((
                "its length is not constant".into(),
                "promote the length, if it seldom varies",
            ));
        }
        let object = Operand::Var(step.result?);
        for op in piece.ops[index + 1..].iter().filter(|op| op.step.args.contains(&object)) {
            let is_held = op.step.args.last() == Some(&object);
            let at = self.span_of(piece, op).and_then(|span| self.run.sources.position(span));
            let at = at.map(|at| format!(" at line {}", at.line)).unwrap_or_default();
            return Some(match op.step.kind {
                TraceOp::Ir(Op::SetField(field)) if is_held => {
                    (format!("it is stored in `{}`{at}", self.facts.field_name(field)), STORED)
                }
                TraceOp::Ir(Op::SetItem(_)) if is_held => {
                    (format!("it is stored in a list{at}"), STORED)
                }
                TraceOp::Ir(Op::GetItem(_) | Op::GetFrozenItem(_) | Op::SetItem(_))
                    if op.step.args[1].var().is_some() =>
                {
                    (
                        format!("its index{at} is not constant"),
                        "promote the index, if it seldom varies",
                    )
                }
                TraceOp::Ir(Op::Prim(Prim::RefEq | Prim::RefNe)) => continue,
                TraceOp::CallExit(..) => {
                    (format!("it is passed to a call of the portal{at}"), STORED)
                }
                kind => {
                    let Some(callee) = kind.callee() else { continue };
                    let name = &program.origins[program.functions[callee].origin].function;
                    let fix = match self.facts.proofs.is_users(callee) {
                        true => "let traces go through that call, or pass it the parts",
                        false => {
                            "the library needs it whole, so only using that operation less will help"
                        }
                    };
                    (format!("it is passed to `{name}`{at}"), fix)
                }
            });
        }
        piece.outputs.contains(&object).then(|| {
            (
                "it outlives the trace".into(),
                "it stays virtual only around a loop that always ends with such an object",
            )
        })
    }

    /// The ops that ran in the interpreter's loops, or on the way back to them from a trace.
    fn interpreted_ops(&self) -> u64 {
        let (counts, profile) = (&self.run.counts, &self.run.profile);
        let cost = |&portal| counts.calls(portal).saturating_mul(counts.cost_of_a_call(portal));
        let in_portals = profile.portals.iter().map(cost).fold(0, u64::saturating_add);
        in_portals.min(counts.total) + profile.resumed * RESUME_COST
    }

    /// An abort costs its recording, and the ops that are interpreted for want of its trace. Those
    /// ops are shared out by how long each recording, compiled or not, kept its loop in the
    /// interpreter.
    fn report_aborts(&mut self) {
        let profile = &self.run.profile;
        let compiled: FxHashSet<_> = profile.pieces.iter().map(|it| it.recording.trace).collect();
        let waits =
            profile.aborts.iter().map(|(_, wait)| wait).sum::<f64>() + compiled.len() as f64;
        let ops_per_wait = self.interpreted_ops() as f64 / waits;

        let mut found = BTreeMap::<(Span, AbortReason), (OpCost, u32, &str)>::new();
        let merge_point = self.facts.merge_points.keys().min().copied();
        for (abort, wait) in &profile.aborts {
            let Some(span) = self.own(abort.chain.iter()).map(|it| it.span).or(merge_point) else {
                continue;
            };
            // Where a long trace happens to end says nothing, so all of them are shown at the first.
            let reason = abort.reason;
            let key = found.keys().find(|key| key.1 == reason).copied().unwrap_or((span, reason));
            let (cost, count, _) =
                found.entry(key).or_insert((OpCost::default(), 0, &abort.location));
            let recording = RECORDING_COST * (abort.ops as u64 + 1);
            cost.add(recording + (ops_per_wait * wait) as u64, abort.trace);
            *count += 1;
        }
        for ((span, reason), (cost, count, location)) in found {
            let message = match count {
                1 => format!("a recording from {location} was given up here: {reason}"),
                _ => format!(
                    "{count} recordings were given up, the first from {location} and here: {reason}"
                ),
            };
            let fix = if reason == AbortReason::TooLong {
                "take `@unroll_safe` off a long loop, mark a large function `@dont_look_inside`, or raise `trace_limit`"
            } else if reason == AbortReason::Invalidated {
                "take the `?` off a field that is written in a hot loop"
            } else {
                "keep what causes it out of traces with `@dont_look_inside`"
            };
            self.report(FindingKind::Abort, span, &cost, (message, fix.into()), None);
        }
    }

    /// The costliest loop of each function that neither runs under a portal nor leads to one.
    fn report_loops(&mut self) {
        let (facts, counts) = (&self.facts, &self.run.counts);
        let portals = facts.merge_points.values().map(|(_, at)| Callee::Direct(at.function));
        let mut is_near_portal = SecondaryMap::new();
        CallGraph::from_roots(facts.program, portals)
            .bottom_up()
            .for_each(|id| is_near_portal[id] = true);
        let is_apart = |id: &kindling_ir::FuncId| {
            !is_near_portal[*id] && !facts.proofs.effects.functions[*id].enters_portal
        };
        let mut found = BTreeMap::<Span, (u64, u64, Span)>::new();
        for counted in counts.functions().iter().flat_map(|&id| counts.loops(id)) {
            if let Some(&definition) = facts.definition_around.get(&counted.origin.span)
                && facts.definitions[&definition].iter().all(is_apart)
            {
                let this = (counted.cost, counted.iterations, counted.origin.span);
                found.entry(definition).and_modify(|best| *best = this.max(*best)).or_insert(this);
            }
        }
        for (definition, (cost, iterations, span)) in found {
            let name = self.name_of(definition);
            if cost >= HOT_COST.max(self.executed_ops / HOT_SHARE) && iterations >= 1000 {
                let message = format!(
                    "this loop of `{name}` ran {iterations} times, and the JIT never sees it"
                );
                let fix = "if it interprets a program, give it a `JitDriver` whose greens are the place in that \
                           program, and call `jit_merge_point` at its top";
                self.report(
                    FindingKind::NoDriver,
                    span,
                    &OpCost::of(cost),
                    (message, fix.into()),
                    None,
                );
            }
        }
    }
}
