//! Chooses the pieces to compile into one module, once crossing between theirs has cost enough.
//!
//! Crossings out of a loop or a function, and out of its bridges, are charged to its head. A module
//! is paid for by crossings in proportion to its size, so the time spent fusing stays below a fixed
//! share of the time lost without it.

use std::collections::BinaryHeap;

use kindling_jitcodes::record;

use super::registry::Registry;
use crate::guest::Records;
use crate::trace::{ExitId, PieceId, TraceOp};

const MAX_OPS: usize = 5000;
/// A module costs `fuse_threshold` crossings for every so many of its ops.
const OPS_PER_THRESHOLD: u64 = 16;
/// An exit that took a smaller share than this of a head's crossings stays outside.
const RAREST: u64 = 400;
/// Crossings also stand in for the countdown, so Rust must hear of them now and then.
const MAX_PERIOD: u64 = 1 << 20;

/// The functions of a module, each as its pieces with the entry first. The first function is the module's entry.
pub type Plan = Vec<Vec<PieceId>>;

impl Registry {
    /// Lets a head's code make so many crossings before Rust hears of them.
    pub fn open_account(&mut self, records: &mut dyn Records, head: PieceId, period: u64) {
        let (piece, period) = (&mut self.pieces[head], period.clamp(1, MAX_PERIOD));
        piece.fusion.period = period;
        records.set_word(piece.account + record::ACCOUNT_LEFT, period as u32);
    }

    /// The countdown of a head's crossings has reached zero. Restarts it, and gives the module that
    /// is due, if any. `compiling` are the first pieces of the modules that the engine has yet to finish.
    pub fn settle_account(
        &mut self,
        records: &mut dyn Records,
        head: PieceId,
        threshold: u64,
        compiling: &[PieceId],
    ) -> Option<Plan> {
        let fusion = &mut self.pieces[head].fusion;
        fusion.paid += fusion.period;
        let (paid, period) = (fusion.paid, fusion.period);
        if compiling.contains(&head) {
            self.pieces[head].fusion.paid = 0;
            self.open_account(records, head, threshold);
            return None;
        }
        // A module that waits is a bridge which the plan should have, and should not hold up.
        if !compiling.is_empty() {
            self.open_account(records, head, threshold);
            return None;
        }
        let (plan, size) = self.plan(records, head, paid / RAREST);
        let count = |plan: &Plan| plan.iter().map(Vec::len).sum::<usize>().max(1);
        let price = threshold * (1 + size as u64 / OPS_PER_THRESHOLD);
        let old = &self.pieces[head].fusion.plan;
        let is_new =
            count(&plan) > 1 && plan.iter().flatten().any(|it| !old.iter().any(|f| f.contains(it)));
        let is_due = is_new && paid >= price;
        let next = if is_due {
            threshold
        } else if is_new {
            price - paid
        } else {
            period * 2
        };
        self.open_account(records, head, next);
        if !is_due {
            return None;
        }
        let fusion = &mut self.pieces[head].fusion;
        (fusion.plan, fusion.paid) = (plan.clone(), 0);
        Some(plan)
    }

    /// Grows a module from the head along the exits that were taken most.
    fn plan(&self, records: &mut dyn Records, head: PieceId, least: u64) -> (Plan, usize) {
        let mut plan: Plan = Vec::new();
        let mut size = 0;
        // The count, the piece, and the function that it would join rather than start.
        let mut queue = BinaryHeap::from([(u64::MAX, head, None::<usize>)]);
        while let Some((_, id, function)) = queue.pop() {
            let piece = &self.pieces[id];
            let is_planned = match function {
                Some(function) => plan[function].contains(&id),
                None => plan.iter().any(|function| function[0] == id),
            };
            let is_unfit =
                self.traces[piece.trace].invalid || size + piece.piece.ops.len() > MAX_OPS;
            if is_planned || is_unfit && !plan.is_empty() {
                continue;
            }
            size += piece.piece.ops.len() + 1;
            let function = function.unwrap_or_else(|| {
                plan.push(Vec::new());
                plan.len() - 1
            });
            plan[function].push(id);
            // An exit inside a module no longer counts, but has proved its worth.
            let earlier = [head, piece.head].map(|head| &self.pieces[head].fusion.plan);
            for (exit, is_call) in self.exits_of(id) {
                let Some(target) = self.exits[exit].target else { continue };
                let count = u64::from(records.word(self.exits[exit].record + record::EXIT_COUNT));
                let is_proved =
                    earlier.iter().any(|plan| plan.iter().any(|it| it.contains(&target)));
                if is_proved || count > least {
                    let count = if is_proved { count.max(least * RAREST) } else { count };
                    queue.push((count, target, (!is_call).then_some(function)));
                }
            }
        }
        (plan, size)
    }

    /// The exits of a piece, each with whether it is a call.
    pub fn exits_of(&self, id: PieceId) -> impl Iterator<Item = (ExitId, bool)> {
        let piece = &self.pieces[id];
        let inner = piece.piece.ops.iter().filter_map(|op| match op.step.kind {
            TraceOp::CallExit(exit, _) => Some((exit, true)),
            _ => op.exit.map(|exit| (exit, false)),
        });
        inner.chain(piece.end_exit.map(|exit| (exit, false)))
    }
}
