//! The coach: says what keeps a program's traces slow, and which hint would help.
//!
//! In go what one run did (the JIT's [`Profile`], and a [`Census`] of the compiled program) and
//! what is true of every run (the program before inlining, with its effects). Out come
//! [`Finding`]s, ranked by the time or else the ops that they account for.
//!
//! **The run says what is worth doing; only the program says what is safe.** `folding`, `frames`
//! and `troubles` read the run. A finding has edits only if [`kindling_analysis::proofs`] shows them
//! to be safe, and `bundles` ranks the findings.

mod advice;
mod bundles;
mod census;

mod edits;
mod facts;
mod folding;
mod frames;
mod gains;
mod outline;

mod syntax;
mod timing;
mod troubles;

use std::collections::BTreeSet;

use census::BlockCounts;
pub use census::Census;
use edits::Editor;
pub use edits::{Edit, EditMisfit, apply_edits};
use facts::ProgramFacts;
use gains::{HintChain, MissingHint};
use kindling_ir::{Op, OriginData, Program};
use kindling_jit::TraceOp;
use kindling_jit::profile::{Executed, Profile};
use kindling_jitcodes::JitCodes;
use kindling_source::{Place, Sources, Span, place};
use kindling_system::System;
pub use outline::Outline;
use rustc_hash::FxHashMap;
use serde::Serialize;
pub use timing::Sample;

/// The cost of going back from a trace to the interpreter, in ops.
const RESUME_COST: u64 = 300;
/// Advice is left out if it accounts for less than one op in so many, or for few in all.
const SMALLEST_SHARE: u64 = 1000;
const SMALLEST_COST: u64 = 500;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum FindingKind {
    UnrollSafe,
    ImmutableField,
    Elidable,
    Promote,
    FailingPromote,
    Escape,
    Virtualizable,
    Abort,
    NoDriver,
    ImpureElidable,
    ManyBridges,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Urgency {
    /// A hint can make the program wrong.
    Warning,
    Advice,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Finding {
    pub kind: FindingKind,
    pub severity: Urgency,
    #[serde(flatten)]
    pub place: Place,
    /// What was seen.
    pub message: String,
    /// What to do about it.
    pub fix: String,
    /// An estimate of the executed ops that it accounts for, or that its edits would save.
    pub cost: u64,
    /// The same in milliseconds, if the run was profiled for long enough. Findings then rank by this.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    pub ms: Option<f64>,
    pub traces: Vec<u32>,
    /// The edits that make the fix. Empty unless they are proved to leave the output as it is.
    pub edits: Vec<Edit>,
    /// The indexes of the findings without which its fix does little. `edits` includes theirs.
    pub needs: Vec<usize>,
}

/// Executed ops, and the traces that they are in.
#[derive(Clone, Default)]
struct OpCost {
    ops: u64,
    traces: BTreeSet<u32>,
}

impl OpCost {
    fn of(ops: u64) -> OpCost {
        OpCost { ops, traces: BTreeSet::new() }
    }

    fn add(&mut self, ops: u64, trace: u32) {
        self.ops += ops;
        self.traces.extend((ops > 0).then_some(trace));
    }

    fn merge(&mut self, other: &OpCost) {
        self.ops += other.ops;
        self.traces.extend(&other.traces);
    }
}

/// All that is kept of a translation and its run.
pub struct Evidence<'a> {
    pub outline: &'a Outline,
    /// The program after the first pass, before any inlining.
    pub source_program: &'a Program,
    /// The program as it was emitted, which has the origins of all ops.
    pub program: &'a Program,
    pub codes: Option<&'a JitCodes>,
    pub counts: BlockCounts<'a>,
    pub profile: Profile,
    /// Empty unless the run was profiled.
    pub samples: Vec<Sample>,
    pub sources: &'a Sources,
    pub system: &'a dyn System,
}

struct Coach<'a> {
    run: &'a Evidence<'a>,
    facts: ProgramFacts<'a>,
    editor: Editor<'a>,
    executed_ops: u64,
    findings: Vec<Finding>,
    /// The finding whose edits give each hint.
    fixes: FxHashMap<MissingHint, usize>,
    /// Each finding that makes a virtualizable, with the hints that make its indexes constant.
    frames: Vec<(usize, HintChain)>,
}

/// Warnings, then advice with the costliest first; and the ops that the run executed.
// An entry of `coach.wasm`, which `web/bindgen` splits off here.
#[inline(never)]
pub fn review(run: &Evidence) -> (Vec<Finding>, u64) {
    let traced = run.profile.pieces.iter().flat_map(|piece| &piece.ops);
    let traced: u64 = traced.map(|op| op.runs * own_cost(op.step.kind)).sum();
    let executed_ops = run.counts.total + traced + run.profile.resumed * RESUME_COST;
    let mut coach = Coach {
        run,
        facts: ProgramFacts::new(run.source_program, run.outline, run.sources),
        editor: Editor::new(run.sources, run.system),
        executed_ops,
        findings: Vec::new(),
        fixes: FxHashMap::default(),
        frames: Vec::new(),
    };
    let gains = folding::study(&coach);
    let held = coach.advise_frames(&gains);
    coach.advise(&gains, &held);
    coach.report_troubles();
    (coach.ranked(&gains), executed_ops)
}

fn own_cost(kind: TraceOp) -> u64 {
    match kind {
        TraceOp::Location(_) => 0,
        TraceOp::Ir(Op::New(_) | Op::NewArray(_)) => 8,
        _ => 1,
    }
}

impl Coach<'_> {
    /// The cost of all runs of an op, with all that it calls.
    fn cost_of(&self, op: &Executed) -> u64 {
        let called = match op.step.kind {
            TraceOp::Ir(Op::Call(callee)) => 10 + self.run.counts.cost_of_a_call(callee),
            _ => 0,
        };
        op.runs.saturating_mul(own_cost(op.step.kind) + called).min(self.executed_ops)
    }

    fn matters(&self, cost: &OpCost) -> bool {
        cost.ops >= SMALLEST_COST.max(self.executed_ops / SMALLEST_SHARE)
    }

    /// The innermost place in the user's own source.
    fn own<'o>(&self, mut chain: impl Iterator<Item = &'o OriginData>) -> Option<&'o OriginData> {
        chain.find(|origin| !self.run.sources.is_builtin(origin.span))
    }

    fn report(
        &mut self,
        kind: FindingKind,
        span: Span,
        cost: &OpCost,
        (message, fix): (String, String),
        edits: Option<Vec<Edit>>,
    ) {
        // The user can't change the library.
        if self.run.sources.is_builtin(span) {
            return;
        }
        let is_warning = kind == FindingKind::ImpureElidable;
        let (ops, ms_per_op) = (cost.ops.min(self.executed_ops), self.ms_per_op(kind, span, cost));
        self.findings.extend(place(self.run.sources, span).map(|place| Finding {
            kind,
            severity: if is_warning { Urgency::Warning } else { Urgency::Advice },
            place,
            message,
            fix,
            cost: ops,
            ms: ms_per_op.map(|ms| ms * ops.max(1) as f64),
            traces: cost.traces.iter().copied().collect(),
            edits: edits.unwrap_or_default(),
            needs: Vec::new(),
        }));
    }

    /// `index`, if the finding there exists and has edits.
    fn fix_at(&self, index: usize) -> Option<usize> {
        self.findings.get(index).filter(|it| !it.edits.is_empty()).map(|_| index)
    }
}
