//! Joins each fix to those that it needs, so that any one finding's edits pay by themselves.
//!
//! An op often folds only if several hints are all there: `elidable` does nothing for a call until
//! the fields that its arguments come from are immutable. The ops then count for the last hint of
//! that chain, and its finding takes on the edits of the others.

use std::cmp::Reverse;

use smallvec::SmallVec;

use crate::gains::Gains;
use crate::{Coach, Finding};

/// Findings that together fold some ops. They are indexes, in the order in which the ops need them.
struct Bundle {
    findings: SmallVec<[usize; 4]>,
    ops: u64,
}

impl Coach<'_> {
    /// Gives the findings in their final order.
    pub(crate) fn ranked(mut self, gains: &Gains) -> Vec<Finding> {
        let bundles = self.bundles(gains);
        for (index, finding) in self.findings.iter_mut().enumerate() {
            let own = || bundles.iter().filter(|it| it.findings.contains(&index));
            let best = own().max_by_key(|it| (it.findings.last() == Some(&index), it.ops));
            let Some(best) = best else { continue };
            let is_covered = |it: &&Bundle| it.findings.iter().all(|it| best.findings.contains(it));
            let cost =
                own().filter(is_covered).map(|it| it.ops).sum::<u64>().min(self.executed_ops);
            finding.ms = finding.ms.map(|ms| ms * cost as f64 / finding.cost.max(1) as f64);
            finding.cost = cost;
            finding.needs = best.findings.iter().copied().filter(|&it| it != index).collect();
        }
        for (index, hints) in &self.frames {
            self.findings[*index].needs =
                hints.iter().filter_map(|hint| self.fixes.get(hint)).copied().collect();
        }

        let findings = &self.findings;
        let mut order: Vec<usize> = (0..findings.len()).collect();
        let microseconds = |finding: &Finding| finding.ms.map(|ms| (1000.0 * ms) as u64);
        let rank = |it: &Finding| (it.severity, Reverse((microseconds(it), it.cost)));
        order.sort_by_key(|&it| rank(&findings[it]));
        let complete = |&index: &usize| {
            let mut finding = findings[index].clone();
            let needs = std::mem::take(&mut finding.needs);
            for (rank, &other) in order.iter().enumerate().filter(|it| needs.contains(it.1)) {
                finding.needs.push(rank);
                finding.edits.extend(findings[other].edits.iter().cloned());
            }
            finding
        };
        order.iter().map(complete).collect()
    }

    /// The chains of hints in which every hint has edits.
    fn bundles(&self, gains: &Gains) -> Vec<Bundle> {
        let bundles = gains.chains.iter().filter_map(|(hints, &ops)| {
            let findings = hints.iter().map(|hint| self.fixes.get(hint).copied());
            Some(Bundle { findings: findings.collect::<Option<_>>()?, ops })
        });
        bundles.collect()
    }
}
