//! Calls that stay in the trace: what must be real and stored before them, and what can wait.

use std::rc::Rc;

use kindling_analysis::Effects;
use kindling_ir::{FieldId, Op, Prim, Type};
use rustc_hash::FxHashSet;

use super::describe::Describer;
use super::{Contradiction, Optimizer};
use crate::params::Pass;
use crate::trace::{
    ExitId, Expr, KeyId, Made, Operand, Operands, Part, Recorded, Shape, Slot, Snapshot, Step,
    Store, Suspension, TraceOp, Var,
};

#[derive(Clone, Copy)]
pub(super) enum LastCall {
    /// It was emitted, with this result.
    Made(Option<Var>),
    Removed,
}

/// How deep a portal's arguments stay virtual, and for how many of a key's shapes. Each shape is
/// compiled on its own, so a key that has many gets shallower ones.
const PASSING: [(usize, usize); 3] = [(3, 8), (2, 16), (0, usize::MAX)];
const MAX_PASSED_SLOTS: usize = 400;

impl Optimizer<'_> {
    pub(super) fn raised(&mut self) -> Operand {
        match self.last_call {
            LastCall::Removed => Operand::bool(false),
            LastCall::Made(_) => self.value(TraceOp::Raised, &[], Type::Word),
        }
    }

    pub(super) fn call(
        &mut self,
        op: &Recorded,
        mut args: Operands,
    ) -> Result<Option<Operand>, Contradiction> {
        let mut kind = op.step.kind;
        if let Some(result) = self.needless_call(kind, &args) {
            self.last_call = LastCall::Removed;
            return Ok(Some(result));
        }
        if let TraceOp::Ir(Op::Call(callee)) = kind
            && let Some(result) =
                self.delay_string(callee, &args).or_else(|| self.compare_short(callee, &args))
        {
            return Ok(Some(result));
        }
        let result = op.step.result.map(|var| self.fresh(var.ty));
        self.renamed.extend(op.step.result.map(|var| var.id).zip(result.map(Operand::Var)));
        let snapshot = op.snapshot.as_deref();
        if let TraceOp::CallPortal(key) = kind {
            (kind, args) = self.pass_to_portal(key, &args, snapshot.expect("a portal can force"));
        }
        let args: Operands = args.iter().map(|&arg| self.force(arg)).collect();
        let effects = self.context.codes.effects(kind.callee().expect("a call"));
        let owners = self.flush_for_call(effects, &args, snapshot.is_some() && !op.forced);

        let objects: Vec<Operand> = owners.iter().map(|owner| owner.0).collect();
        let shielded = self.knowledge.with_arrays(&objects);
        let is_covered = |store: &Store<Operand>| self.is_covered(store, &shielded);
        let mut describer = Describer::new(self);
        describer.roots(objects.iter().copied());
        describer.stores(is_covered);
        let (shape, built) = describer.finish();

        let step = Step { kind, args, result, origin: self.origin };
        self.knowledge.learn(&step, &objects);
        self.last_call = LastCall::Made(result);
        let call = self.push(step);
        if let Some(snapshot) = snapshot.filter(|_| !owners.is_empty()) {
            let (tokens, inputs) = (owners.iter().map(|owner| owner.1).collect(), shape.vars());
            call.suspension = Some(Rc::new(Suspension { tokens, shape, inputs }));
            self.guard_not_forced(snapshot, &built, &shielded);
        }
        Ok(result.map(Operand::Var))
    }

    fn needless_call(&mut self, kind: TraceOp, args: &[Operand]) -> Option<Operand> {
        let first = args.first().copied();
        let is_zero = first.and_then(|first| match first.ty() {
            Type::Int => {
                let range = self.knowledge.range(first);
                (range.low > 0 || range.high < 0).then_some(false)
            }
            _ => self.knowledge.truth(first).map(|truth| !truth),
        });
        match kind {
            TraceOp::Ir(Op::CallIf(_)) if is_zero == Some(true) => first,
            TraceOp::Ir(Op::CallIfZero(_)) if is_zero == Some(false) => first,
            _ if self.knowledge.is_repeatable(kind) && self.passes.has(Pass::Pure) => {
                self.remover = Pass::Pure;
                let result = self.knowledge.lookup(&Expr::new(kind, args))?;
                (!self.knowledge.is_absent(result)).then_some(result)
            }
            TraceOp::Ir(Op::Call(callee)) if self.passes.has(Pass::Heap) => {
                let effects = self.context.codes.effects(callee);
                let found = self.knowledge.earlier_lookup(&Expr::new(kind, args))?;
                self.remover = Pass::Heap;
                let is_read = |store| self.location(store).is_read_by(effects);
                (!self.delayed.iter().any(is_read)).then_some(found)
            }
            _ => None,
        }
    }

    fn is_covered(&self, store: &Store<Operand>, shielded: &[Operand]) -> bool {
        self.is_forceable(store.object, store.slot)
            && shielded.contains(&self.knowledge.resolve(store.object))
    }

    /// Makes the stores that a call can see. Gives the virtualizables that stay out of date.
    fn flush_for_call(
        &mut self,
        effects: &Effects,
        args: &[Operand],
        may_suspend: bool,
    ) -> Vec<(Operand, FieldId)> {
        self.flush_cheap_stores();
        loop {
            let may_suspend = may_suspend && effects.forces && self.passes.has(Pass::Heap);
            let owners = if may_suspend { self.suspendable(args) } else { Vec::new() };
            let objects: Vec<Operand> = owners.iter().map(|owner| owner.0).collect();
            let shielded = self.knowledge.with_arrays(&objects);
            let is_seen = |store: &Store<Operand>| {
                let at = self.location(store);
                (at.is_read_by(effects) || at.is_written_by(effects))
                    && self.knowledge.is_exposed(at, effects, args, &shielded)
            };
            // One at a time, since a store may build a virtualizable that shields others.
            let Some(index) = self.delayed.iter().position(is_seen) else { return owners };
            self.flush(index);
            self.flush_cheap_stores();
        }
    }

    fn suspendable(&self, args: &[Operand]) -> Vec<(Operand, FieldId)> {
        let resolve = |(object, token)| (self.knowledge.resolve(object), token);
        let mut owners: Vec<_> = self.virtualizable.map(resolve).into_iter().collect();
        for &built in &self.built_virtualizables {
            let parts = self.knowledge.with_arrays(&[built.0]);
            let is_stale = self.delayed.iter().any(|store| self.is_covered(store, &parts));
            if is_stale && !owners.contains(&built) {
                owners.push(built);
            }
        }
        let array_is_passed = args.iter().any(|&arg| self.knowledge.info(arg).private.is_some());
        owners.retain(|&(it, _)| !array_is_passed && !self.is_virtual(it) && !args.contains(&it));
        owners
    }

    /// If the call forced, the covered stores have been made and the objects in them exist.
    fn guard_not_forced(&mut self, snapshot: &Snapshot, built: &[Var], shielded: &[Operand]) {
        let holder = self.value(TraceOp::Forced, &[], Type::Ref);
        let untouched = self.prim(Prim::RefEq, &[holder, Operand::NULL]);
        let mut describer = Describer::new(self).fetching(holder, built);
        describer.stores(|store| !self.is_covered(store, shielded));
        let resume = describer.resume(snapshot);
        self.emit(TraceOp::Guard(true), &[untouched], None).resume = Some(Rc::new(resume));
    }

    /// An object that only the callee will see is passed as its parts, and stays virtual there.
    fn pass_to_portal(
        &mut self,
        key: KeyId,
        reds: &[Operand],
        after: &Snapshot,
    ) -> (TraceOp, Operands) {
        let frames = after.frames();
        let live = frames.iter().flat_map(|frame| &frame.values).map(|&value| self.operand(value));
        let mut describer = Describer::new(self);
        describer.roots(live);
        describer.stores(|_| true);
        let shared: FxHashSet<Var> = describer.finish().1.into_iter().collect();
        let (exit, args) = self.pass_as_parts(key, reds, &shared, |_| {});
        (TraceOp::CallExit(exit, self.world.portal(key)), args)
    }

    /// The trace at a junction starts as a called one does, with a heap that is up to date.
    pub(super) fn pass_to_junction(
        &mut self,
        key: KeyId,
        reds: &[Operand],
    ) -> (ExitId, Vec<Operand>) {
        let flush = |this: &mut Self| this.flush_where(|_, _| true);
        let (exit, args) = self.pass_as_parts(key, reds, &FxHashSet::default(), flush);
        (exit, self.settle(&args))
    }

    /// Gives the exit for the shape of the reds, and its arguments. `settle` runs whenever objects
    /// may have been built.
    fn pass_as_parts(
        &mut self,
        key: KeyId,
        reds: &[Operand],
        shared: &FxHashSet<Var>,
        settle: impl Fn(&mut Self),
    ) -> (ExitId, Operands) {
        settle(self);
        for (depth, limit) in PASSING {
            while let Some(object) = self.unpassable(reds, shared, depth) {
                self.force(object);
                settle(self);
            }
            let mut describer = Describer::new(self);
            describer.roots(reds.iter().copied());
            let (mut shape, _) = describer.finish();
            let args = self.number_leaves(&mut shape, depth == PASSING[0].0);
            if let Some(exit) = self.world.call_exit(key, &shape, limit) {
                return (exit, args);
            }
        }
        unreachable!("plain arguments have no limit")
    }

    fn unpassable(
        &self,
        reds: &[Operand],
        shared: &FxHashSet<Var>,
        depth: usize,
    ) -> Option<Operand> {
        let mut level = reds.to_vec();
        let (mut seen, mut slots) = (FxHashSet::default(), 0);
        for reached in 0..=depth {
            let mut next = Vec::new();
            for var in level.iter().filter_map(|operand| operand.var()) {
                let Some(object) = self.virtuals.get(&var).filter(|_| seen.insert(var)) else {
                    continue;
                };
                slots += object.parts.len();
                let fits = reached < depth && slots <= MAX_PASSED_SLOTS;
                if !fits || shared.contains(&var) || !matches!(object.made, Made::New(_)) {
                    return Some(var.into());
                }
                next.extend(&object.parts);
            }
            level = next;
        }
        None
    }

    /// Turns the values in a shape into parameters, but for constants that say what a frame is
    /// rather than what it holds. Gives the arguments.
    fn number_leaves(&self, shape: &mut Shape, specific: bool) -> Operands {
        let program = self.context.program;
        let mut args = Operands::new();
        let mut number = |part: &mut Part, keep: bool| {
            if let Part::Value(value) = part
                && !(keep && value.bits().is_some())
            {
                let param = Var { id: args.len() as u32, ty: value.ty() };
                args.push(std::mem::replace(value, param.into()));
            }
        };
        shape.roots.iter_mut().for_each(|root| number(root, false));
        for object in &mut shape.objects {
            let Made::New(layout) = object.made else { continue };
            let is_frame = program.layouts[layout].token.is_some();
            for (position, part) in object.parts.iter_mut().enumerate() {
                let is_ref = matches!(part, Part::Value(value) if value.ty() == Type::Ref);
                let keep = match Slot::at(program, layout, position) {
                    _ if *part == Part::Value(Operand::NULL) => true,
                    Slot::Field(_) => is_frame && (specific || !is_ref),
                    Slot::Item(..) => false,
                };
                number(part, keep);
            }
        }
        args
    }
}
