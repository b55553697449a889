//! Lowers the ops of one piece.

use kindling_abi::cell;
use kindling_ir::sequences::invalidate_if_watched;
use kindling_ir::{
    Builder, DriverId, Op, Origin, Prim, Service, Storage, Target, Terminator, Type, Value,
};
use kindling_jitcodes::record;
use rustc_hash::{FxHashMap, FxHashSet};

use super::exits::Source;
use super::{TooLarge, Unit};
use crate::state::ExitKind;
use crate::trace::{End, ExitId, Operand, Optimized, Piece, PieceId, TraceOp, Var};

const COUNTER: Var = Var { id: u32::MAX, ty: Type::Word };

/// The state along a piece.
#[derive(Default)]
pub(super) struct Line {
    /// The index of the op that is being lowered.
    pub index: usize,
    /// A `ref` is missing here from a call that can collect until its next use.
    pub values: FxHashMap<Var, Value>,
    /// The offsets of the `ref`s that have a slot on the shadow stack.
    pub slots: FxHashMap<Var, u32>,
    /// The variables in the order of definition, not yet rid of the dead.
    defined: Vec<Var>,
    last_uses: FxHashMap<Var, usize>,
    /// Objects that need no write barrier until the next collection.
    pub unbarred: FxHashSet<Operand>,
    /// Arrays whose first items need no write barrier.
    pub near: FxHashSet<Operand>,
    pub nursery: Option<super::memory::Reservation>,
    /// What [`TraceOp::Forced`] gives.
    pub holder: Option<Value>,
    /// The indexes of guards and checks that wait for the failing path of the next guard.
    implied: Vec<usize>,
    /// The address of its head's countdown of calls.
    calls_left: u32,
}

pub(super) fn last_uses(piece: &Piece) -> FxHashMap<Var, usize> {
    let inner =
        piece.ops.iter().enumerate().flat_map(|(at, op)| op.uses().map(move |var| (var, at)));
    let at_end = piece.end.operands().iter().filter_map(|operand| operand.var());
    inner.chain(at_end.chain([COUNTER]).map(|var| (var, piece.ops.len()))).collect()
}

impl Line {
    pub fn define(&mut self, var: Var, value: Value) {
        self.values.insert(var, value);
        self.defined.push(var);
    }

    pub fn last_use(&self, var: Var) -> Option<usize> {
        self.last_uses.get(&var).copied()
    }

    /// A variable's value if it has one, and else its slot.
    fn source(&self, var: Var) -> Source {
        self.values
            .get(&var)
            .map_or_else(|| Source::Slot(self.slots[&var]), |&it| Source::Value(it))
    }

    /// The variables that the op at `index`, or a later one, needs.
    pub fn live_from(&mut self, index: usize) -> Vec<Var> {
        let last_use = |var: &Var| self.last_uses.get(var).copied();
        self.defined.retain(|var| last_use(var).is_some_and(|last| last >= self.index));
        self.defined.iter().copied().filter(|var| last_use(var) >= Some(index)).collect()
    }
}

impl Unit<'_> {
    pub(super) fn value(&mut self, operand: Operand) -> Value {
        let value = self.value_off_the_line(operand);
        self.line.values.extend(operand.var().map(|var| (var, value)));
        value
    }

    /// What this loads is not kept, so it suits a block that later ops don't pass.
    fn value_off_the_line(&mut self, operand: Operand) -> Value {
        match operand {
            Operand::Var(var) => self.fetch(self.line.source(var)),
            Operand::Const(constant) => self.builder.constant(constant),
        }
    }

    pub(super) fn values(&mut self, operands: &[Operand]) -> Vec<Value> {
        operands.iter().map(|&operand| self.value(operand)).collect()
    }

    pub(super) fn piece(&mut self, id: PieceId, piece: &Piece) -> Result<(), TooLarge> {
        let calls_left = self.registry.pieces[id].account + record::ACCOUNT_CALLS_LEFT;
        self.line = Line { last_uses: last_uses(piece), calls_left, ..Line::default() };
        let member = &self.members[&id];
        let vars = member.used.iter().map(|&at| piece.inputs[at]).chain([COUNTER]);
        for (var, &param) in vars.zip(&self.builder.function.blocks[member.block].params) {
            self.line.define(var, param);
        }
        self.builder.switch_to(member.block);
        self.count_run(id);
        let from = self.registry.pieces[id].from.map(|exit| self.registry.exits[exit].kind);
        if let Some(ExitKind::Guard(parent, index)) = from {
            self.count_work(parent, index + 1);
        }
        for (index, op) in piece.ops.iter().enumerate() {
            (self.line.index, self.builder.origin) = (index, op.full_origin);
            self.mark(Some((id, index)));
            let result = self.op(op, &piece.ops);
            if let Some((var, value)) = op.step.result.zip(result) {
                self.line.define(var, value);
            }
            self.note_value(id, index, &op.step);
            self.check_size()?;
        }
        self.mark(Some((id, piece.ops.len())));
        self.line.index = piece.ops.len();
        self.count_work(id, piece.ops.len());
        self.end(id, piece);
        Ok(())
    }

    fn op(&mut self, op: &Optimized, ops: &[Optimized]) -> Option<Value> {
        let step = &op.step;
        match step.kind {
            _ if op.implied => self.line.implied.push(self.line.index),
            TraceOp::Guard(_) => self.guard(op, ops),
            TraceOp::Ir(Op::New(layout) | Op::NewArray(layout)) | TraceOp::NewText(layout) => {
                return Some(self.allocate(layout, ops));
            }
            TraceOp::Ir(Op::Call(_) | Op::CallIf(_) | Op::CallIfZero(_))
            | TraceOp::CallExit(..) => {
                return self.call(op, ops);
            }
            TraceOp::Ir(Op::ForceVirtualizable(token)) => self.force(step.args[0], token),
            TraceOp::Ir(Op::RecordExactClass | Op::JitDebug) | TraceOp::Location(_) => {}
            TraceOp::Ir(Op::Prim(prim)) => return Some(self.prim(prim, op)),
            TraceOp::Ir(plain) => {
                self.barrier(plain, &step.args);
                let args = self.values(&step.args);
                return self.builder.insert(plain, &args, step.result.map(|var| var.ty));
            }
            TraceOp::Raised => return Some(self.raised()),
            TraceOp::Catch => {
                let exception = self.builder.load_cell(Storage::Ref, cell::EXCEPTION);
                let null = self.builder.null();
                self.builder.store_cell(Storage::Ref, cell::EXCEPTION, null);
                return Some(exception);
            }
            TraceOp::Forced => return self.line.holder,
            TraceOp::Invalidated(trace) => {
                return Some(
                    self.builder.load_cell(Storage::Word, self.registry.traces[trace].flag),
                );
            }
            TraceOp::InDebt => return Some(self.must_leave()),
            TraceOp::CountCall => {
                let left = self.builder.load_cell(Storage::Word, self.line.calls_left);
                let fewer = self.builder.prim_with(Prim::WordSub, left, 1);
                self.builder.store_cell(Storage::Word, self.line.calls_left, fewer);
                return Some(self.builder.prim(Prim::Not, &[fewer]));
            }
            TraceOp::Invalidate(place) => {
                let object = self.value(step.args[0]);
                invalidate_if_watched(&mut self.builder, object, place);
            }
            TraceOp::Own(_) | TraceOp::Copy | TraceOp::CallPortal(_) => {
                unreachable!("only in recordings")
            }
        }
        None
    }

    fn must_leave(&mut self) -> Value {
        let in_debt = self.builder.load_cell(Storage::Word, cell::IN_DEBT);
        if !self.context.codes.glue.finalizes {
            return in_debt;
        }
        let is_due = self.builder.load_cell(Storage::Word, cell::FINALIZERS_DUE);
        self.builder.prim(Prim::WordOr, &[in_debt, is_due])
    }

    pub(super) fn raised(&mut self) -> Value {
        let exception = self.builder.load_cell(Storage::Ref, cell::EXCEPTION);
        self.builder.prim_with(Prim::RefNe, exception, 0)
    }

    fn guard(&mut self, guard: &Optimized, ops: &[Optimized]) {
        let implied = std::mem::take(&mut self.line.implied);
        let rest = self.builder.add_block(&[]);
        let failure = self.failure(guard);
        if implied.is_empty() {
            self.branch_on(guard, rest.into(), failure);
            return self.builder.switch_to(rest);
        }
        let is_cold = self.builder.function.blocks[failure.block].cold;
        let add_block = if is_cold { Builder::add_cold_block } else { Builder::add_block };
        let weaker = add_block(&mut self.builder, &[]);
        self.branch_on(guard, rest.into(), weaker.into());
        self.builder.switch_to(weaker);
        for op in implied.into_iter().map(|index| &ops[index]) {
            self.builder.origin = op.full_origin;
            if let TraceOp::Ir(Op::Check(fault)) = op.step.kind {
                let args = op.step.args.iter().map(|&arg| self.value_off_the_line(arg));
                let args: Vec<Value> = args.collect();
                self.builder.effect(Op::Check(fault), &args);
            } else {
                let (next, failure) = (add_block(&mut self.builder, &[]), self.failure(op));
                self.branch_on(op, next.into(), failure);
                self.builder.switch_to(next);
            }
        }
        self.builder.terminate(Terminator::Jump(failure));
        self.builder.switch_to(rest);
    }

    fn branch_on(&mut self, guard: &Optimized, holds: Target, fails: Target) {
        let condition = self.value_off_the_line(guard.step.args[0]);
        match guard.step.kind {
            TraceOp::Guard(true) => self.builder.branch(condition, holds, fails),
            _ => self.builder.branch(condition, fails, holds),
        }
    }

    fn failure(&mut self, guard: &Optimized) -> Target {
        let (exit, resume) = guard.exit.zip(guard.resume.as_ref()).expect("a registered guard");
        // Exits that take a variable from its slot can share that code, even across calls.
        let prefers_slots = self.member(exit).is_none();
        let source = |var: &Var| match self.line.slots.get(var) {
            Some(&offset) if prefers_slots => Source::Slot(offset),
            _ => self.line.source(*var),
        };
        self.edge(exit, resume.inputs.iter().map(source).collect())
    }

    fn edge(&mut self, exit: ExitId, sources: Vec<Source>) -> Target {
        let Some(member) = self.member(exit).map(|member| &self.members[&member]) else {
            return self.spill(exit, sources).into();
        };
        let used: Vec<Source> = member.used.iter().map(|&at| sources[at]).collect();
        let block = member.block;
        let target = |this: &mut Self| {
            let counter = this.line.values.get(&COUNTER).copied();
            Target { block, args: used.iter().map(|&it| this.fetch(it)).chain(counter).collect() }
        };
        if used.iter().all(|source| matches!(source, Source::Value(_))) {
            return target(self);
        }
        let (here, loads) = (self.builder.block(), self.builder.add_block(&[]));
        self.builder.switch_to(loads);
        let target = target(self);
        self.builder.terminate(Terminator::Jump(target));
        self.builder.switch_to(here);
        loads.into()
    }

    fn end(&mut self, id: PieceId, piece: &Piece) {
        let end = &piece.end;
        let values = self.values(end.operands());
        match *end {
            End::Jump(..) | End::Join(..) => {
                let exit = self.registry.pieces[id].end_exit.expect("a jump has an exit");
                // Every cycle has a jump that does not go on to a newer piece.
                if self.counts_down && self.member(exit).is_some_and(|target| target <= id) {
                    self.count_down(exit, &values);
                }
                let edge = self.edge(exit, values.into_iter().map(Source::Value).collect());
                self.builder.terminate(Terminator::Jump(edge));
            }
            End::Interpret(key, _) => {
                let key = self.jit.keys.get(key);
                let greens: Vec<_> =
                    key.greens.iter().map(|&it| self.builder.constant(it)).collect();
                let zero = self.builder.word(0);
                self.interpret(key.driver, &[values, greens].concat(), zero);
            }
            End::Dispatch(driver, _) => {
                let increment = self.builder.load_cell(Storage::Word, cell::LOOP_INCREMENT);
                self.interpret(driver, &values, increment);
            }
            End::Return(_) => {
                let bits = values.first().map(|&result| self.builder.encode_bits(result));
                let bits = bits.unwrap_or_else(|| self.builder.int(0));
                self.builder.terminate(Terminator::Return(Some(bits)));
            }
            End::Raise(_) => {
                if let Some((origin, starts_here)) = piece.raised_at {
                    self.add_to_traceback(values[0], origin, starts_here);
                }
                self.builder.store_cell(Storage::Ref, cell::EXCEPTION, values[0]);
                let propagate = self.propagate();
                self.builder.jump(propagate, &[]);
            }
            End::Unreached => self.builder.terminate(Terminator::Unreachable),
        }
    }

    /// Goes on in the interpreter, which first looks for compiled code unless `increment` is 0.
    fn interpret(&mut self, driver: DriverId, reds_and_greens: &[Value], increment: Value) {
        self.store_transfer(0, reds_and_greens);
        self.builder.store_cell(Storage::Word, cell::LOOP_HEADER, increment);
        let (callee, args) = (self.context.codes.glue.resume[&driver].0, <_>::default());
        self.builder.terminate(Terminator::TailCall { callee, args });
    }

    /// A record that is of another class is no longer this exception's, and starts afresh too.
    fn add_to_traceback(&mut self, exception: Value, origin: Origin, starts_here: bool) {
        let builder = &mut self.builder;
        let class = builder.value(Op::ClassOf, &[exception], Type::Word);
        let mut length = builder.word(0);
        if !starts_here {
            let [recorded, so_far] = [cell::TRACEBACK_CLASS, cell::TRACEBACK_LENGTH]
                .map(|cell| builder.load_cell(Storage::Word, cell));
            let goes_on = builder.prim(Prim::WordEq, &[class, recorded]);
            length = builder.value(Op::Select, &[goes_on, so_far, length], Type::Word);
        }
        builder.store_cell(Storage::Word, cell::TRACEBACK_CLASS, class);
        let origin = builder.word(origin.as_u32());
        kindling_ir::sequences::append_to_traceback(builder, length, origin);
    }

    fn count_down(&mut self, exit: ExitId, values: &[Value]) {
        let left = self.builder.prim_with(Prim::WordSub, self.line.values[&COUNTER], 1);
        self.line.values.insert(COUNTER, left);
        let (rest, due) = (self.builder.add_block(&[]), self.builder.add_cold_block(&[]));
        self.builder.branch(left, rest, due);
        // The values are stored first, so that none is live across the call.
        self.builder.switch_to(due);
        self.store_transfer(0, values);
        self.builder.value(Op::Host(Service::Poll), &[], Type::Int);
        let record = self.builder.word(self.registry.exits[exit].record);
        self.leave(record);
        self.builder.switch_to(rest);
    }
}
