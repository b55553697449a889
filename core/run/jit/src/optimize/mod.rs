//! The trace optimizer.
//!
//! In: recorded ops. Out: [`Piece`]s. One sweep hands each op to the passes that concern it
//! (`rewrite`, `virtuals`, `strings`, `short_strings`, `heap`, `calls`), which share one [`Knowledge`]. `peel` runs
//! that sweep twice over a loop, and `dead` and `strengthen` tidy the result.
//!
//! **Every op in the output really runs**: an object stays virtual, and a store delayed, until an op
//! or the end of the trace needs it.

mod calls;
mod dead;
mod debt;
mod describe;
mod enter;
mod heap;
mod peel;
mod rewrite;
mod short_strings;
mod strengthen;
mod strings;
#[cfg(test)]
mod tests;
mod virtuals;

use std::rc::Rc;

use kindling_ir::{Const, FieldId, Op, Origin, Prim, Storage, Type};
pub use peel::optimize_loop;
use rustc_hash::FxHashMap;

use crate::knowledge::{Knowledge, Location, Range};
use crate::params::{Pass, Passes};
use crate::program::JitProgram;
use crate::trace::{
    Close, End, ExitId, Expr, Facts, KeyId, Loop, Operand, Operands, Optimized, Part, Piece,
    PieceId, Recorded, Resume, Shape, Snapshot, Step, Store, TraceOp, Var, Virtual, verify,
};

/// What the optimizer may ask of the running program.
pub trait World {
    /// Loads from memory that never changes. Gives `None` for an object that may still move.
    fn load_constant(&self, address: u32, storage: Storage) -> Option<Const>;
    /// The exit that stands for calls of a portal with arguments of this shape, unless the key has
    /// `limit` others already.
    fn call_exit(&self, key: KeyId, shape: &Shape, limit: usize) -> Option<ExitId>;
    fn portal(&self, key: KeyId) -> kindling_ir::FuncId;
}

/// Recorded ops, with the variables that they start from.
#[derive(Clone, Copy)]
pub struct Segment<'r> {
    pub inputs: &'r [Var],
    pub ops: &'r [Recorded],
    /// The index of the first op in its recording.
    pub first: usize,
    pub close: &'r Close,
    pub origin: Origin,
}

impl Segment<'_> {
    fn debug_assert_valid(self, context: JitProgram) {
        verify::debug_assert_valid("recording", || {
            verify::recording(context.program, self.inputs, self.ops, self.close)
        });
    }
}

/// Where a trace that is no loop starts.
#[derive(Clone, Copy)]
pub enum Start<'a> {
    /// With the reds of a merge point.
    Reds,
    /// With the state of an exit, which is the guard at this index of a piece, or else a call.
    Exit(&'a Resume, Option<(&'a Piece, usize)>),
}

/// The ops can't all run in turn: a guard is known to fail.
#[derive(Debug)]
pub struct Contradiction;

/// Which pass left nothing of each op in a segment.
pub type Removals = Vec<Option<Pass>>;

#[derive(Clone)]
struct Optimizer<'c> {
    context: JitProgram<'c>,
    world: &'c dyn World,
    passes: Passes,
    knowledge: Knowledge<'c>,
    next_var: u32,
    /// What each recorded variable has become.
    renamed: FxHashMap<u32, Operand>,
    virtuals: FxHashMap<Var, Virtual<Operand>>,
    /// The stores that are yet to be made. No two of them may overlap.
    delayed: Vec<Store<Operand>>,
    /// The portal's virtualizable, with its token.
    virtualizable: Option<(Operand, FieldId)>,
    /// The virtualizables that were virtual once, with their tokens.
    built_virtualizables: Vec<(Operand, FieldId)>,
    /// Results of pure calls, which every exit passes on since a bridge can't compute them again.
    carried: Vec<Var>,
    last_call: calls::LastCall,
    /// Where to test for debt. That is best where the values are live anyway: at the jump, or else
    /// at the first guard.
    handover: Option<debt::Handover>,
    has_guard: bool,
    ops: Vec<Optimized>,
    source: u32,
    origin: Origin,
    /// The last pass that made an op needless.
    remover: Pass,
    removals: Removals,
}

/// Optimizes a function, a bridge, or what leads into a loop. `target` is the loop that it jumps to.
pub fn optimize_straight<'c>(
    context: JitProgram<'c>,
    world: &'c dyn World,
    passes: Passes,
    start: Start,
    segment: Segment,
    target: Option<&Loop>,
) -> Result<(Piece, Removals), Contradiction> {
    segment.debug_assert_valid(context);
    let mut optimizer = Optimizer::new(context, world, passes, segment.origin);
    let (inputs, facts, refused_by) = match start {
        Start::Reds => (optimizer.start_with_reds(segment.inputs), Facts::default(), None),
        Start::Exit(resume, guard) => {
            let facts = guard.map(|(parent, index)| inherit(context, passes, parent, index));
            let facts = facts.unwrap_or_default();
            optimizer.next_var = guard.map_or(resume.inputs.len() as u32, |(at, _)| at.next_var);
            optimizer.assume(&facts, Some(&resume.inputs));
            optimizer.allow_handover(resume.clone());
            let objects = optimizer.materialize(&resume.shape);
            for &(part, field) in &resume.arrays {
                let array = match part {
                    Part::Value(value) => value,
                    Part::Object(index) => objects[index as usize],
                };
                optimizer.knowledge.update(array, |info| info.private = Some(field));
            }
            let values = resume.inputs.iter().map(|&var| Operand::Var(var)).chain(objects);
            optimizer.renamed.extend(segment.inputs.iter().map(|var| var.id).zip(values));
            (resume.inputs.clone(), facts, resume.refused_by)
        }
    };
    optimizer.run(segment)?;
    let progressed = segment.ops.iter().any(|op| matches!(op.step.kind, TraceOp::Location(_)));
    let end = optimizer.close(segment.close, target, refused_by.filter(|_| !progressed));
    Ok(optimizer.finish(inputs, &[], facts, end, segment.first))
}

/// What a piece knows when the guard at `index` has just failed, of the values that it passes on.
fn inherit(context: JitProgram, passes: Passes, parent: &Piece, index: usize) -> Facts {
    let mut knowledge = Knowledge::new(context, passes);
    knowledge.import(&parent.facts, None);
    for op in &parent.ops[..index] {
        let owners = op.suspension.iter().flat_map(|suspension| suspension.owners());
        knowledge.learn(&op.step, &owners.map(|(owner, _)| owner).collect::<Vec<_>>());
    }
    let guard = &parent.ops[index];
    let resume = guard.resume.as_ref().expect("a guard can resume");
    knowledge.assume(guard.step.args[0], guard.step.kind == TraceOp::Guard(false));
    if resume.shape.holder.is_some() {
        knowledge.forget_memory();
    }
    let mut facts = knowledge.export(&resume.inputs, |_| true);
    // An input that the failure shows to be a constant is one for the bridge.
    let constant = |&var: &Var| {
        let value = knowledge.resolve(var.into());
        value.bits().map(|_| (Expr::new(TraceOp::Copy, &[var.into()]), value))
    };
    facts.results.extend(resume.inputs.iter().filter_map(constant));
    facts
}

impl<'c> Optimizer<'c> {
    fn new(context: JitProgram<'c>, world: &'c dyn World, passes: Passes, origin: Origin) -> Self {
        Optimizer {
            context,
            world,
            passes,
            knowledge: Knowledge::new(context, passes),
            next_var: 0,
            renamed: FxHashMap::default(),
            virtuals: FxHashMap::default(),
            delayed: Vec::new(),
            virtualizable: None,
            built_virtualizables: Vec::new(),
            carried: Vec::new(),
            last_call: calls::LastCall::Made(None),
            handover: None,
            has_guard: false,
            ops: Vec::new(),
            source: 0,
            origin,
            remover: Pass::Dead,
            removals: Vec::new(),
        }
    }

    fn start_with_reds(&mut self, reds: &[Var]) -> Vec<Var> {
        let inputs: Vec<Var> = reds.iter().map(|red| self.fresh(red.ty)).collect();
        self.renamed.extend(reds.iter().zip(&inputs).map(|(red, &var)| (red.id, var.into())));
        inputs
    }

    fn assume(&mut self, facts: &Facts, inputs: Option<&[Var]>) {
        self.knowledge.import(facts, inputs);
        let calls = facts.results.iter().filter(|(expr, _)| expr.kind.callee().is_some());
        let results = calls.filter_map(|(_, result)| result.var());
        self.carried = results.filter(|&var| !self.knowledge.is_absent(var.into())).collect();
    }

    fn fresh(&mut self, ty: Type) -> Var {
        self.next_var += 1;
        Var { id: self.next_var - 1, ty }
    }

    /// What a recorded operand has become.
    fn operand(&self, recorded: Operand) -> Operand {
        self.knowledge.resolve(recorded.var().map_or(recorded, |var| self.renamed[&var.id]))
    }

    fn operands(&self, recorded: &[Operand]) -> Operands {
        recorded.iter().map(|&operand| self.operand(operand)).collect()
    }

    fn run(&mut self, segment: Segment) -> Result<(), Contradiction> {
        for (index, op) in segment.ops.iter().enumerate() {
            (self.source, self.origin) = ((segment.first + index) as u32, op.step.origin);
            let emitted = self.ops.len();
            self.remover = Pass::Rewrite;
            let result = self.op(op)?;
            self.renamed.extend(op.step.result.map(|var| var.id).zip(result));
            self.removals.push((self.ops.len() == emitted).then_some(self.remover));
        }
        Ok(())
    }

    fn op(&mut self, op: &Recorded) -> Result<Option<Operand>, Contradiction> {
        let (kind, args) = (op.step.kind, self.operands(&op.step.args));
        let ty = op.step.result.map(|var| var.ty);
        let snapshot = op.snapshot.as_deref();
        match kind {
            TraceOp::Guard(expected) => {
                self.guard(args[0], expected, snapshot.expect("a guard has a snapshot"), None)?;
            }
            TraceOp::Ir(Op::Check(_)) => match self.knowledge.truth(args[0]) {
                Some(false) => return Err(Contradiction),
                Some(true) => {}
                None => self.effect(kind, &args),
            },
            TraceOp::Ir(Op::SetField(_) | Op::SetItem(_)) => {
                let location = Location::accessed(kind, &args).expect("a store");
                self.store(location, args[args.len() - 1]);
            }
            TraceOp::Ir(Op::CopyItems(array)) => self.copy_items(array, &args),
            TraceOp::Ir(Op::New(layout) | Op::NewArray(layout)) => {
                return Ok(Some(self.allocate(kind, layout, &args)));
            }
            TraceOp::Ir(Op::Call(_) | Op::CallIf(_) | Op::CallIfZero(_))
            | TraceOp::CallPortal(_) => {
                return self.call(op, args);
            }
            TraceOp::Raised => return Ok(Some(self.raised())),
            TraceOp::Catch => return Ok(Some(self.value(kind, &[], Type::Ref))),
            TraceOp::CountCall => return Ok(Some(self.value(kind, &[], Type::Word))),
            TraceOp::Own(token) => {
                self.force_virtualizable(args[0], token);
                self.virtualizable = Some((args[0], token));
            }
            TraceOp::Ir(Op::ForceVirtualizable(token)) => self.force_virtualizable(args[0], token),
            TraceOp::Invalidate(_) | TraceOp::Ir(Op::RecordExactClass)
                if self.is_virtual(args[0]) =>
            {
                self.remover = Pass::Virtualize;
            }
            TraceOp::Copy => return Ok(Some(args[0])),
            _ => match ty {
                Some(ty) => return Ok(Some(self.compute(Expr::new(kind, &args), ty))),
                None => self.effect(kind, &args),
            },
        }
        Ok(None)
    }

    /// The result of a pure op or a load, which is emitted only if it must be.
    fn compute(&mut self, expr: Expr, ty: Type) -> Operand {
        if let Some(location) = Location::of(&expr) {
            return self.load(location, expr, ty);
        }
        if let Some(length) = self.virtual_string_length(&expr) {
            return length;
        }
        let range = self.knowledge.range_of(&expr);
        let result = match (self.known(&expr), self.simpler(&expr)) {
            (Some((result, pass)), _) => self.reuse(&expr, result, pass),
            (None, Some(simpler)) => self.compute(simpler, ty),
            (None, None) => self.value(expr.kind, &expr.args, ty),
        };
        if ty == Type::Int {
            self.knowledge.narrow(result, range);
        }
        self.knowledge.resolve(result)
    }

    fn prim(&mut self, prim: Prim, args: &[Operand]) -> Operand {
        let args: Operands = args.iter().map(|&arg| self.knowledge.resolve(arg)).collect();
        self.compute(Expr::new(prim, &args), prim.result())
    }

    /// Takes an earlier result for an op. One that is absent is computed again, under its old name,
    /// so all that is known of it still holds.
    fn reuse(&mut self, expr: &Expr, result: Operand, pass: Pass) -> Operand {
        self.remover = pass;
        if self.knowledge.is_absent(result) {
            self.emit(expr.kind, &expr.args, result.var());
        }
        result
    }

    fn guard(
        &mut self,
        condition: Operand,
        expected: bool,
        snapshot: &Snapshot,
        refused_by: Option<PieceId>,
    ) -> Result<(), Contradiction> {
        if let Some(truth) = self.knowledge.truth(condition) {
            return if truth == expected { Ok(()) } else { Err(Contradiction) };
        }
        self.flush_cheap_stores();
        let mut resume = self.resume(snapshot, condition, expected);
        resume.refused_by = refused_by;
        self.emit(TraceOp::Guard(expected), &[condition], None).resume = Some(Rc::new(resume));
        if !std::mem::replace(&mut self.has_guard, true) && !snapshot.after_call {
            self.allow_handover_at(snapshot);
        }
        Ok(())
    }

    fn emit(&mut self, kind: TraceOp, args: &[Operand], result: Option<Var>) -> &mut Optimized {
        let args = args.iter().map(|&arg| self.force(arg)).collect();
        let step = Step { kind, args, result, origin: self.origin };
        self.knowledge.learn(&step, &[]);
        self.push(step)
    }

    fn push(&mut self, step: Step) -> &mut Optimized {
        let range = |index: usize| match (step.kind, step.args.get(index)) {
            (TraceOp::Ir(Op::Prim(_)), Some(&arg)) => self.knowledge.range(arg),
            _ => Range::ALL,
        };
        let (source, ranges) = (self.source, [range(0), range(1)]);
        let ((resume, exit, suspension, implied, exception_path), full_origin) =
            (Default::default(), step.origin);
        self.ops.push(Optimized {
            step,
            source,
            resume,
            exit,
            suspension,
            implied,
            ranges,
            full_origin,
            exception_path,
        });
        self.ops.last_mut().expect("just pushed")
    }

    fn value(&mut self, kind: TraceOp, args: &[Operand], ty: Type) -> Operand {
        let result = self.fresh(ty);
        self.emit(kind, args, Some(result));
        result.into()
    }

    fn effect(&mut self, kind: TraceOp, args: &[Operand]) {
        self.emit(kind, args, None);
    }

    fn close(&mut self, close: &Close, target: Option<&Loop>, avoid: Option<PieceId>) -> End {
        match close {
            Close::Jump { reds, snapshot, .. } => {
                let target = target.expect("a jump has a target");
                let reds = self.operands(reds);
                self.allow_handover_at(snapshot);
                if let Some((body, label)) = target.body.as_ref().filter(|b| Some(b.0) != avoid) {
                    let mut attempt = self.clone();
                    if let Ok(args) = attempt.enter(*body, label, &reds, snapshot) {
                        *self = attempt;
                        return End::Jump(*body, args);
                    }
                }
                End::Jump(target.preamble, self.settle(&reds))
            }
            Close::Join { key, reds, snapshot } => {
                self.allow_handover_at(snapshot);
                let (exit, args) = self.pass_to_junction(*key, &self.operands(reds));
                End::Join(exit, args)
            }
            Close::Dispatch { driver, values } => {
                End::Dispatch(*driver, self.settle(&self.operands(values)))
            }
            Close::Interpret { key, reds } => {
                End::Interpret(*key, self.settle(&self.operands(reds)))
            }
            Close::Leave(snapshot) => {
                let never = Operand::bool(false);
                self.flush_cheap_stores();
                let resume = Some(Rc::new(self.resume(snapshot, never, true)));
                self.emit(TraceOp::Guard(true), &[never], None).resume = resume;
                End::Unreached
            }
            Close::Return(result) => {
                End::Return(self.settle(&self.operands(result.as_slice())).pop())
            }
            Close::Raise(exception) => End::Raise(self.settle(&[self.operand(*exception)])[0]),
        }
    }

    /// Makes the values real and the heap up to date, for code that knows nothing of this trace.
    fn settle(&mut self, values: &[Operand]) -> Vec<Operand> {
        let values = values.iter().map(|&value| self.force(value)).collect();
        self.flush_where(|_, _| true);
        values
    }

    /// Runs the passes that follow the sweep. In a loop's body, dead ops may use more of the label's
    /// variables than the inputs: `at_entry` are all of those.
    fn finish(
        mut self,
        inputs: Vec<Var>,
        at_entry: &[Var],
        facts: Facts,
        end: End,
        first: usize,
    ) -> (Piece, Removals) {
        let program = self.context.program;
        let check = |pass: &str, inputs: &[Var], ops: &[Optimized]| {
            verify::debug_assert_valid(pass, || verify::optimized(program, inputs, ops, &end));
        };
        let given = if at_entry.is_empty() { &inputs } else { at_entry };
        check("the sweep", given, &self.ops);
        self.guard_against_debt();
        check("debt", given, &self.ops);
        let roots = end.operands().iter().filter_map(|operand| operand.var());
        let needed = dead::mark(self.context, &self.ops, roots).needed;
        let mut kept = vec![false; self.removals.len()];
        let mut needed = needed.into_iter();
        self.ops.retain(|_| needed.next() == Some(true));
        check("dead", &inputs, &self.ops);
        for op in &self.ops {
            if let Some(kept) = kept.get_mut((op.source as usize).wrapping_sub(first)) {
                *kept = true;
            }
        }
        for (removal, _) in self.removals.iter_mut().zip(kept).filter(|(_, kept)| !kept) {
            removal.get_or_insert(Pass::Dead);
        }
        if self.passes.has(Pass::Rewrite) {
            strengthen::mark_implied(&mut self.ops);
            check("strengthen", &inputs, &self.ops);
        }
        (
            Piece { inputs, facts, ops: self.ops, end, next_var: self.next_var, raised_at: None },
            self.removals,
        )
    }
}
