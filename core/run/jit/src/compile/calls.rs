//! Calls in traces, and the frame on the shadow stack that each leaves while it can collect:
//!
//! ```text
//! base: call | values that are no refs | padding | marker that hides all that | module | holder | refs :top
//! ```
//!
//! The module's token tells a sweep that its code is on the stack. The module and index of the
//! [`SuspendedCall`] and the holder are there only if the call suspends a virtualizable, whose token
//! is then the base.

use std::rc::Rc;

use kindling_abi::{cell, shadow};
use kindling_analysis::Raises;
use kindling_ir::{Const, FieldId, Op, Prim, Service, Storage, Type, Value};

use super::{Unit, transfer_slot, used_inputs};
use crate::state::SuspendedCall;
use crate::trace::{Operand, Optimized, Suspension, TraceOp, Var};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Keep {
    /// The live `ref`s.
    Roots,
    /// On a cold path, every live value. With none live across the call, the register allocator has
    /// no reason to spill on the hot path.
    All,
}

pub(super) struct SavedFrame {
    keep: Keep,
    base: Value,
    size: u32,
    reloads: Vec<(Var, u32)>,
    /// The call's suspension, with the offset of its holder.
    suspension: Option<(Rc<Suspension>, u32)>,
}

impl Unit<'_> {
    pub(super) fn save(&mut self, keep: Keep, suspension: Option<&Rc<Suspension>>) -> SavedFrame {
        let mut vars = self.line.live_from(self.line.index + usize::from(keep == Keep::Roots));
        vars.retain(|var| keep == Keep::All || var.ty == Type::Ref);
        for input in suspension.iter().flat_map(|suspension| &suspension.inputs) {
            if !vars.contains(input) {
                vars.push(*input);
            }
        }
        let (refs, others): (Vec<Var>, Vec<Var>) = vars.iter().partition(|var| var.ty == Type::Ref);
        let scanned = 4 * (1 + refs.len() + usize::from(suspension.is_some())) as u32;
        let hidden = (8 + 8 * others.len() as u32).max(self.charge.saturating_sub(scanned) & !3);
        let size = hidden + 4 + scanned;
        let offsets = others.into_iter().zip((8..).step_by(8));
        let mut reloads: Vec<_> =
            offsets.chain(refs.into_iter().zip((0..size).step_by(4).rev())).collect();

        let base = match keep {
            Keep::Roots => self.base(),
            Keep::All => self.builder.load_cell(Storage::Word, cell::SHADOW_TOP),
        };
        for &(var, offset) in &reloads {
            self.builder.store(var.ty.storage(), base, offset, self.line.values[&var]);
        }
        let module = self.module.id.as_u32();
        self.store_pair(base, hidden, [shadow::skip(hidden / 4), shadow::token(module)]);
        let top = self.builder.prim_with(Prim::WordAdd, base, size.into());
        self.builder.store_cell(Storage::Word, cell::SHADOW_TOP, top);
        if let Some(suspension) = suspension {
            let offset = |input: &Var| reloads.iter().find(|it| it.0 == *input).expect("saved").1;
            let (offsets, holder_offset) =
                (suspension.inputs.iter().map(offset).collect(), hidden + 8);
            let (suspension, null) = (suspension.clone(), self.builder.null());
            self.store_pair(base, 0, [module, self.module.suspended_calls.len() as u32]);
            self.builder.store(Storage::Ref, base, holder_offset, null);
            self.set_tokens(&suspension, base);
            let call = SuspendedCall { suspension, offsets, holder_offset };
            self.module.suspended_calls.push(Rc::new(call));
        }
        reloads.retain(|(var, _)| keep == Keep::All || var.ty == Type::Ref);
        SavedFrame {
            keep,
            base,
            size,
            reloads,
            suspension: suspension.map(|it| (it.clone(), hidden + 8)),
        }
    }

    /// Writes two constant words with one store.
    fn store_pair(&mut self, base: Value, offset: u32, [first, second]: [u32; 2]) {
        let pair = self.builder.int(i64::from(first) | i64::from(second) << 32);
        self.builder.store(Storage::I64, base, offset, pair);
    }

    fn set_tokens(&mut self, suspension: &Suspension, value: Value) {
        for (owner, token) in suspension.owners() {
            let (owner, offset) = (self.value(owner), self.context.program.fields[token].offset);
            self.builder.store(Storage::Word, owner, offset, value);
        }
    }

    pub(super) fn restore(&mut self, frame: SavedFrame) {
        let base = match frame.keep {
            Keep::Roots => frame.base,
            Keep::All => {
                let top = self.builder.load_cell(Storage::Word, cell::SHADOW_TOP);
                self.builder.prim_with(Prim::WordSub, top, frame.size.into())
            }
        };
        self.builder.store_cell(Storage::Word, cell::SHADOW_TOP, base);
        for (var, offset) in frame.reloads {
            self.line.values.insert(var, self.builder.load(var.ty.storage(), base, offset));
        }
        if let Some((suspension, holder)) = frame.suspension {
            self.line.holder = Some(self.builder.load(Storage::Ref, base, holder));
            let clear = self.builder.word(0);
            self.set_tokens(&suspension, clear);
        }
        self.line.unbarred.clear();
        self.line.near.clear();
    }

    /// Like [`Keep::All`], for a call that neither collects nor runs a trace.
    pub(super) fn set_aside(&mut self) -> Vec<Var> {
        let vars = self.line.live_from(self.line.index);
        let values: Vec<Value> = vars.iter().map(|var| self.line.values[var]).collect();
        self.store_transfer(0, &values);
        vars
    }

    pub(super) fn take_back(&mut self, vars: Vec<Var>) {
        for (at, var) in vars.into_iter().enumerate() {
            self.line
                .values
                .insert(var, self.builder.load_cell(var.ty.storage(), transfer_slot(at)));
        }
    }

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
        let mut vars = self.line.live_from(self.line.index);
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
