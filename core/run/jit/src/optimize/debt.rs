//! Running out of memory in a trace.
//!
//! An object is allocated where it escapes, which is no place at which the program could raise. So
//! the allocation succeeds on credit, and a piece that allocates has one guard against such debt.
//! The interpreter goes on from there, and raises at its own next allocation.
//!
//! The same guard fails when finalizers are due, which only the interpreter runs.

use std::rc::Rc;

use kindling_ir::{Op, Origin, Type};

use super::Optimizer;
use super::describe::Describer;
use crate::trace::{Resume, Snapshot, Step, TraceOp};

/// Where a piece could hand over to the interpreter: before the op at `position`.
#[derive(Clone)]
pub(super) struct Handover {
    position: usize,
    resume: Rc<Resume>,
    source: u32,
    origin: Origin,
}

impl Optimizer<'_> {
    /// A later place replaces an earlier one.
    pub(super) fn allow_handover(&mut self, resume: Resume) {
        let (position, source, origin) = (self.ops.len(), self.source, self.origin);
        self.handover = Some(Handover { position, resume: Rc::new(resume), source, origin });
    }

    pub(super) fn allow_handover_at(&mut self, snapshot: &Snapshot) {
        let mut describer = Describer::new(self);
        describer.stores(|_| true);
        self.allow_handover(describer.resume(snapshot));
    }

    pub(super) fn guard_against_debt(&mut self) {
        let codes = self.context.codes;
        let allocates = self.ops.iter().any(|op| match op.step.kind {
            TraceOp::Ir(Op::New(_) | Op::NewArray(_)) | TraceOp::NewText(_) => true,
            kind => {
                codes.glue.finalizes && kind.callee().is_some_and(|it| codes.effects(it).collects)
            }
        });
        let Some(Handover { position, resume, source, origin }) =
            self.handover.take().filter(|_| allocates)
        else {
            return;
        };
        let in_debt = self.fresh(Type::Word);
        let (args, result) = ([in_debt.into()][..].into(), Some(in_debt));
        self.push(Step { kind: TraceOp::InDebt, args: <_>::default(), result, origin }).source =
            source;
        let guard = self.push(Step { kind: TraceOp::Guard(false), args, result: None, origin });
        (guard.source, guard.resume) = (source, Some(resume));
        self.ops[position..].rotate_right(2);
    }
}
