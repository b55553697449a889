//! Turns a finding's ops into time, by what an op has cost in the code that the finding is about.

use kindling_ir::Origin;
use kindling_source::Span;

use crate::{Coach, FindingKind, OpCost};

/// With less time in samples of the program's code, their shares are mostly chance.
const LEAST_SAMPLED_MS: f64 = 100.0;

/// The time that the profiler has seen in one stack.
pub struct Sample {
    /// The trace that ran, or that made the residual call.
    pub trace: Option<u32>,
    /// The interpreter's calls, innermost first. The collector and the JIT have none.
    pub origins: Vec<Origin>,
    pub ms: f64,
}

impl Coach<'_> {
    fn sampled_ms(&self, counts: impl Fn(&Sample) -> bool) -> f64 {
        let samples = self.run.samples.iter().filter(|it| !it.origins.is_empty() && counts(it));
        samples.map(|sample| sample.ms).sum()
    }

    /// What each of a finding's ops has taken, if the run was profiled for long enough.
    pub(crate) fn ms_per_op(&self, kind: FindingKind, span: Span, cost: &OpCost) -> Option<f64> {
        let all_ms = Some(self.sampled_ms(|_| true)).filter(|&ms| ms >= LEAST_SAMPLED_MS)?;
        let pieces = self.run.profile.pieces.iter();
        let pieces = pieces.filter(|piece| cost.traces.contains(&piece.recording.trace));
        let traced: u64 = pieces.flat_map(|piece| &piece.ops).map(|op| self.cost_of(op)).sum();
        let (ms, ops) = if kind == FindingKind::NoDriver {
            let around = |span| self.facts.definition_around.get(&span);
            let is_within = |sample: &Sample| {
                let chains = sample.origins.iter().map(|&it| self.run.program.inlining_chain(it));
                chains.flatten().any(|code| around(code.span) == around(span))
            };
            (self.sampled_ms(is_within), cost.ops)
        } else if traced >= cost.ops {
            (self.sampled_ms(|it| it.trace.is_some_and(|it| cost.traces.contains(&it))), traced)
        } else {
            // Most of its cost lies outside its traces, as that of an abort does.
            (all_ms, self.executed_ops)
        };
        Some(ms / ops.max(1) as f64)
    }
}
