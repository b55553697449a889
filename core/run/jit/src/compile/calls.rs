//! Calls in traces, and the branches around those that are seldom made.

use kindling_abi::cell;
use kindling_analysis::Raises;
use kindling_ir::{Const, FieldId, Op, Prim, Service, Storage, Type, Value};

use super::frames::Keep;
use super::{Unit, used_inputs};
use crate::trace::{Operand, Optimized, TraceOp, Var};

impl Unit<'_> {
    /// `if condition { cold() } else { usual }`, where the cold path may give variables new values.
    pub(super) fn seldom(
        &mut self,
        condition: Value,
        usual: &[Value],
        cold: impl FnOnce(&mut Self) -> Vec<Value>,
    ) -> Vec<Value> {
        self.either(condition, |_| usual.to_vec(), cold)
    }

    pub(super) fn either(
        &mut self,
        condition: Value,
        usual: impl FnOnce(&mut Self) -> Vec<Value>,
        cold: impl FnOnce(&mut Self) -> Vec<Value>,
    ) -> Vec<Value> {
        let live = self.line.live_from(self.line.index);
        let (mut vars, unloaded): (Vec<Var>, Vec<Var>) =
            live.iter().partition(|var| self.line.values.contains_key(var));
        let before: Vec<Value> = vars.iter().map(|var| self.line.values[var]).collect();
        let (start, hot) = (self.builder.block(), self.builder.add_block(&[]));
        self.builder.switch_to(hot);
        let (mut usual, hot_end) = (usual(self), self.builder.block());
        let first = self.builder.add_cold_block(&[]);
        self.builder.switch_to(first);
        let mut unusual = cold(self);
        for block in self.builder.function.blocks.values_mut().skip(first.as_u32() as usize) {
            block.cold = true;
        }
        unloaded.iter().for_each(|var| _ = self.line.values.remove(var));
        let mut before = before.into_iter();
        vars.retain(|var| {
            let (old, new) = (before.next().expect("one for each"), self.line.values[var]);
            usual.extend((old != new).then_some(old));
            unusual.extend((old != new).then_some(new));
            old != new
        });
        let types: Vec<Type> = usual.iter().map(|&value| self.builder.function.ty(value)).collect();
        let join = self.builder.add_block(&types);
        self.builder.jump(join, &unusual);
        self.builder.switch_to(start);
        self.builder.branch(condition, first, hot);
        self.builder.switch_to(hot_end);
        self.builder.jump(join, &usual);
        self.builder.switch_to(join);
        let mut params = self.builder.function.blocks[join].params.clone();
        self.line
            .values
            .extend(vars.iter().copied().zip(params.split_off(params.len() - vars.len())));
        params
    }

    pub(super) fn force(&mut self, object: Operand, token: FieldId) {
        let object = self.value(object);
        let held =
            self.builder.load(Storage::Word, object, self.context.program.fields[token].offset);
        self.seldom(held, &[], |this| {
            let frame = this.save(Keep::All, None);
            this.builder.value(Op::Host(Service::JitForce), &[object], Type::Int);
            this.restore(frame);
            Vec::new()
        });
    }

    pub(super) fn call_collects(&self, op: &Optimized) -> bool {
        let effects = self.context.codes.effects(op.step.kind.callee().expect("a call"));
        effects.collects || op.suspension.is_some() || matches!(op.step.kind, TraceOp::CallExit(..))
    }

    /// Whether a guard tests for the exception that the current op may leave.
    pub(super) fn is_guarded(&self, ops: &[Optimized]) -> bool {
        let mut later = ops[self.line.index + 1..].iter().map(|op| op.step.kind);
        let is_between = |kind: &TraceOp| {
            matches!(kind, TraceOp::Forced | TraceOp::Guard(_) | TraceOp::Ir(Op::Prim(Prim::RefEq)))
        };
        later.find(|kind| !is_between(kind)) == Some(TraceOp::Raised)
    }

    pub(super) fn call(&mut self, op: &Optimized, ops: &[Optimized]) -> Option<Value> {
        let args = self.values(&op.step.args);
        let result = match op.step.kind {
            TraceOp::Ir(Op::CallIf(_) | Op::CallIfZero(_)) => self.conditional_call(op, &args),
            _ => self.plain_call(op, &args, Keep::Roots),
        };
        let effects = self.context.codes.effects(op.step.kind.callee().expect("a call"));
        if effects.raises != Raises::Never && !self.is_guarded(ops) {
            let (raised, propagate) = (self.raised(), self.propagate());
            let rest = self.builder.add_block(&[]);
            self.builder.branch(raised, propagate, rest);
            self.builder.switch_to(rest);
        }
        result
    }

    fn conditional_call(&mut self, op: &Optimized, args: &[Value]) -> Option<Value> {
        let ty = op.step.args[0].ty();
        let zero = self.builder.constant(Const::zero(ty));
        let (condition, result) = match op.step.kind {
            TraceOp::Ir(Op::CallIf(_)) => (args[0], None),
            _ => (
                self.builder.prim(Prim::equality(ty), &[args[0], zero]),
                op.step.result.map(|_| args[0]),
            ),
        };
        let holder = op.suspension.as_ref().map(|_| self.builder.null());
        let usual: Vec<Value> = result.into_iter().chain(holder).collect();
        let values = self.seldom(condition, &usual, |this| {
            let given = this.plain_call(op, &args[1..], Keep::All);
            result.and(given).into_iter().chain(holder.and(this.line.holder)).collect()
        });
        self.line.holder = holder.and(values.last().copied());
        result.and(values.first().copied())
    }

    fn plain_call(&mut self, op: &Optimized, args: &[Value], keep: Keep) -> Option<Value> {
        let frame = self.call_collects(op).then(|| self.save(keep, op.suspension.as_ref()));
        let covered = frame.is_none() && self.cover_slots();
        let result = match op.step.kind {
            TraceOp::CallExit(exit, _) => {
                let bits = self.call_exit(exit, args);
                op.step.result.map(|var| self.builder.decode_bits(bits, var.ty))
            }
            kind => {
                let callee = kind.callee().expect("a call");
                let ty = self.context.program.functions[callee].signature.result;
                self.builder.insert(Op::Call(callee), args, ty)
            }
        };
        frame.into_iter().for_each(|frame| self.restore(frame));
        if covered {
            let base = self.base();
            self.builder.store_cell(Storage::Word, cell::SHADOW_TOP, base);
        }
        result
    }

    fn call_exit(&mut self, exit: crate::trace::ExitId, args: &[Value]) -> Value {
        let target = self.registry.exits[exit].target;
        let (callee, args) = match target.and_then(|it| Some((it, *self.callees.get(&it)?))) {
            Some((target, callee)) => {
                let used = used_inputs(&self.registry.pieces[target].piece);
                (callee, used.into_iter().map(|at| args[at]).collect())
            }
            None => {
                self.store_transfer(0, args);
                let records = [self.registry.exits[exit].record, self.module.account];
                (self.context.codes.glue.leave, records.map(|it| self.builder.word(it)).to_vec())
            }
        };
        self.builder.value(Op::Call(callee), &args, Type::Int)
    }
}
