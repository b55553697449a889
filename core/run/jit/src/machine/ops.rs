//! Runs, and records, every instruction but calls and merge points.

use kindling_abi::{cell, header};
use kindling_ir::{
    Const, Fault, FieldId, InstData, LayoutId, Mutability, Op, Place, Prim, Storage, Type, Value,
};
use kindling_runtime::Stop;

use super::plain::evaluate;
use super::{Flow, Machine, Reg};
use crate::finish::invalidate;
use crate::force::force;
use crate::log::AbortReason;
use crate::record::Recorder;
use crate::trace::{Operand, Operands, Slot, TraceOp};

impl Machine<'_> {
    pub(super) fn inst(&mut self, inst: &InstData) -> Flow {
        self.origin = inst.origin;
        match inst.op {
            Op::MergePoint(driver) => return self.merge_point(driver, inst),
            Op::Call(_) | Op::CallIndirect(_) | Op::CallIf(_) | Op::CallIfZero(_) => {
                return self.call(inst);
            }
            Op::New(layout) | Op::NewArray(layout) => return self.allocate(inst, layout),
            Op::Promote if !self.has_too_many_values() => self.promote(inst.args[0])?,
            // The program has kept its word, and it is the JIT that has not promoted.
            Op::AssertGreen
                if self.recorder.as_ref().is_some_and(|recorder| recorder.is_general)
                    && self.read(inst.args[0]).operand.var().is_some() =>
            {
                self.abort(AbortReason::NotGreen, None)?;
            }
            Op::Check(Fault::IndexOutOfRange) => self.guard_length(inst.args[0]),
            Op::Select => self.guard_sign(&inst.args),
            Op::Raising => self.begin_exception_path(),
            Op::ClassOf => self.promote_class(inst.args[0]),
            Op::ForceVirtualizable(token) => self.force(inst.args[0], token)?,
            _ => {}
        }
        let is_constant = match inst.op {
            Op::GetField(field) => self.is_constant_place(inst.args[0], Place::Field(field)),
            Op::GetItem(array) => self.is_watched_item(inst, array),
            op => matches!(op, Op::Sample | Op::WeAreJitted | Op::IsConstant | Op::IsVirtual),
        };
        let args = self.read_all(&inst.args);
        self.advance(inst);
        let bits = self.execute(inst, &args)?;
        match inst.result {
            Some(result) => {
                let reg = self.record_value(inst, result, &args, bits, is_constant)?;
                self.write(result, reg);
            }
            None => self.record_effect(inst.op, &args),
        }
        self.buffers.arguments = args;
        Ok(None)
    }

    fn record_value(
        &mut self,
        inst: &InstData,
        result: Value,
        args: &[Reg],
        bits: u64,
        is_constant: bool,
    ) -> Result<Reg, Stop> {
        let program = self.guest.context.program;
        let ty = self.top().code.function.ty(result);
        let Some(recorder) = &mut self.recorder else {
            return Ok(Const { ty, bits }.into());
        };
        let op = match inst.op {
            Op::GetItem(array)
                if program.item_mutability[array] != Mutability::QuasiImmutable
                    && recorder.is_frozen(args[0].operand) =>
            {
                Op::GetFrozenItem(array)
            }
            op => op,
        };
        let is_pure =
            matches!(op, Op::GetFrozenItem(_)) || op.purity() == kindling_ir::Purity::Pure;
        let reg = match op {
            Op::Promote | Op::AccessDirectly => args[0],
            Op::Select if recorder.knows(args[0].operand) => {
                args[if args[0].bits != 0 { 1 } else { 2 }]
            }
            _ if is_constant || is_pure && args.iter().all(|it| it.operand.bits().is_some()) => {
                self.constant(ty, bits)?.into()
            }
            _ => {
                let operands: Operands = args.iter().map(|arg| arg.operand).collect();
                Reg { bits, operand: recorder.compute(op.into(), &operands, ty, inst.origin) }
            }
        };
        if let (Op::GetField(field), Some(recorder)) = (op, &mut self.recorder)
            && program.fields[field].frozen_items
        {
            recorder.note_frozen(reg.operand);
        }
        Ok(reg)
    }

    /// Steps past an instruction, whose result is null until it has one.
    #[inline(always)]
    pub(super) fn advance(&mut self, inst: &InstData) {
        self.top_mut().activation.place.index += 1;
        if let Some(result) = inst.result {
            self.write(result, Const::zero(self.top().code.function.ty(result)).into());
        }
    }

    /// Gives the bits of the result, if there is one. Nothing here collects.
    fn execute(&mut self, inst: &InstData, args: &[Reg]) -> Result<u64, Stop> {
        let (program, guest) = (self.guest.context.program, &mut self.guest);
        let bits = |index: usize| args[index].bits;
        if let Some(result) = evaluate(guest, inst.op, args.len(), bits) {
            return Ok(result);
        }
        if let Some((place, position)) = program.invalidated_by(inst.op)
            && guest.flags(bits(position) as u32) & header::WATCHED != 0
        {
            invalidate(self.jit, guest, bits(position) as u32, place, inst.origin);
        }
        let object = || bits(0) as u32;
        let item = |array: LayoutId, index: u64| Slot::Item(array, index as u32).place(program);
        let recorder = self.recorder.as_deref();
        Ok(match inst.op {
            Op::Check(fault) => {
                guest.write_slots(cell::DETAILS, args[1..].iter().map(|detail| detail.bits));
                return Err(Stop::Fault { fault, origin: inst.origin });
            }
            Op::SetField(id) => {
                guest.store(object(), Slot::Field(id).place(program), None, bits(1)).map(|()| 0)?
            }
            Op::SetItem(array) => {
                guest.store(object(), item(array, bits(1)), Some(bits(1)), bits(2)).map(|()| 0)?
            }
            Op::CopyItems(array) => {
                let source = LayoutId::from_u32(guest.engine.load(object(), Storage::Half) as u32);
                let (to, (offset, storage)) = (bits(1) as u32, item(array, bits(3)));
                if storage == Storage::Ref && bits(4) > 0 {
                    guest.barrier(to, Some((bits(3), bits(4))))?;
                }
                let from = object() + item(source, bits(2)).0;
                guest.engine.copy(to + offset, from, bits(4) as u32 * storage.size());
                0
            }
            Op::WeAreJitted => recorder.is_some().into(),
            Op::IsConstant => (recorder.is_some() && args[0].operand.bits().is_some()).into(),
            Op::IsVirtual => recorder.is_some_and(|it| it.is_virtual(args[0].operand)).into(),
            Op::AssertGreen if recorder.is_some() && args[0].operand.var().is_some() => {
                let message = "assert_green: the value is not a constant of the trace".into();
                return Err(Stop::Fatal { message, origin: Some(inst.origin) });
            }
            Op::LoopHeader(driver) => {
                let portal = self.jit.codes.portals[&driver].function;
                let mut frames = self.frames.iter_mut().rev();
                if let Some(frame) = frames.find(|frame| frame.activation.function == portal) {
                    frame.activation.looping = true;
                    self.frames.iter_mut().for_each(|frame| frame.snapshot = None);
                }
                0
            }
            op if op.is_untraceable() => {
                let message =
                    format!("`{}` can't stand in a function with a merge point", op.name());
                return Err(Stop::Fatal { message, origin: Some(inst.origin) });
            }
            _ => 0,
        })
    }

    fn record_effect(&mut self, op: Op, args: &[Reg]) {
        let (program, origin) = (self.guest.context.program, self.origin);
        let Some(recorder) = &mut self.recorder else { return };
        if matches!(op, Op::Check(_)) && recorder.knows(args[0].operand) {
            return;
        }
        let mut operands: Operands = args.iter().map(|arg| arg.operand).collect();
        if let Some((place, position)) = program.invalidated_by(op) {
            recorder.effect(TraceOp::Invalidate(place), &operands[position..=position], origin);
        }
        match op {
            Op::CopyItems(_) => {
                let source = self.guest.engine.load(args[0].bits as u32, Storage::Half);
                operands.push(Const::word(source as u32).into());
            }
            Op::LoopHeader(_) | Op::AssertGreen | Op::ForceVirtualizable(_) | Op::Raising => return,
            _ => {}
        }
        recorder.effect(op.into(), &operands, origin);
    }

    fn allocate(&mut self, inst: &InstData, layout: LayoutId) -> Flow {
        let length = inst.args.first().map(|&length| self.read(length));
        let count = length.map_or(0, |length| length.bits);
        self.advance(inst);
        let object = match self.guest.allocate_quickly(layout, count) {
            Some(object) => object,
            None => self.collecting(&mut 0, |guest| guest.allocate(layout, count))?,
        };
        if object == 0 {
            self.abort(AbortReason::OutOfMemory, None)?;
            return self.raise(Const::object(self.jit.program.memory_error).into());
        }
        let mut reg = Reg::from(Const::object(object));
        if let Some(recorder) = &mut self.recorder {
            let length = length.map(|length| length.operand);
            reg.operand =
                recorder.append(inst.op.into(), length.as_slice(), Some(Type::Ref), inst.origin);
            recorder.note_allocation(reg, layout, length);
        }
        self.deliver(Some(reg))?;
        if length.is_some() { self.after_call(None, None) } else { Ok(None) }
    }

    /// Checks of constant indexes into one array become one guard of the greatest. A check can't
    /// move up like that, since the program must get as far as the access before it fails.
    fn guard_length(&mut self, condition: Value) {
        let condition = self.read(condition);
        let Some(recorder) = self.recorder.as_mut().filter(|_| condition.bits != 0) else { return };
        if let Some(long_enough) = recorder.need_length(condition.operand, self.origin) {
            self.guard(long_enough, true);
            self.recorder.as_mut().expect("tested").knowledge.assume(condition.operand, true);
        }
    }

    /// An index that may count from the end seldom does. With a guard in place of the choice, the
    /// load of the item need not wait for that of the length, and the index keeps its range.
    fn guard_sign(&mut self, choice: &[Value]) {
        let [is_negative, from_end, index] = [0, 1, 2].map(|at| self.read(choice[at]));
        let Some(recorder) = self.recorder.as_ref().filter(|_| is_negative.bits == 0) else {
            return;
        };
        let made_by = |value: Reg, prim| {
            recorder.knowledge.def(value.operand).filter(|def| def.prim() == Some(prim))
        };
        let tests_sign = made_by(is_negative, Prim::IntLt)
            .is_some_and(|test| test.args[..] == [index.operand, Operand::int(0)]);
        let wraps =
            made_by(from_end, Prim::IntAdd).is_some_and(|sum| sum.args.contains(&index.operand));
        if tests_sign && wraps {
            self.guard(is_negative.operand, false);
        }
    }

    fn promote_class(&mut self, object: Value) {
        let object = self.read(object);
        if let (Some(recorder), Operand::Var(_)) = (&mut self.recorder, object.operand) {
            let class =
                recorder.compute(Op::ClassOf.into(), &[object.operand], Type::Word, self.origin);
            let actual = self.guest.engine.load(object.bits as u32, Storage::Half);
            self.guard_that(Prim::WordEq, class, Const::word(actual as u32).into(), true);
        }
    }

    /// Whether a load is of a constant item in a list that is declared `name[*]` and written later.
    fn is_watched_item(&mut self, load: &InstData, array: LayoutId) -> bool {
        let is_declared = |it: &Recorder| it.is_frozen(self.read(load.args[0]).operand);
        self.jit.program.item_mutability[array] == Mutability::QuasiImmutable
            && self.recorder.as_deref().is_some_and(is_declared)
            && self.read(load.args[1]).operand.bits().is_some()
            && self.is_constant_place(load.args[0], Place::Items(array))
    }

    /// Whether a trace may take what a place holds as a constant. If so, it depends on that now.
    fn is_constant_place(&mut self, object: Value, place: Place) -> bool {
        let address = self.read(object).operand.bits();
        let (Some(recorder), Some(address)) = (&mut self.recorder, address) else { return false };
        match self.jit.program.mutability(place) {
            Mutability::Mutable => false,
            Mutability::Immutable => true,
            Mutability::QuasiImmutable => {
                if !self.jit.watches.depend(&mut self.guest, address as u32, place, recorder.trace)
                {
                    return false;
                }
                let flag = TraceOp::Invalidated(recorder.trace);
                let invalid = recorder.compute(flag, &[], Type::Word, self.origin);
                self.guard(invalid, false);
                true
            }
        }
    }

    fn force(&mut self, value: Value, token: FieldId) -> Result<(), Stop> {
        let (jit, mut object) = (self.jit, self.read(value));
        let address = object.bits as u32;
        if self.guest.word(address + jit.program.fields[token].offset) != 0 {
            self.collecting(&mut 0, |guest| force(jit, guest, address))?;
            object = self.read(value);
        }
        let Some(recorder) = &self.recorder else { return Ok(()) };
        // Under another name, the portal's own virtualizable would look like any object.
        let own = recorder.own().filter(|own| own.token == token).map(|own| own.object);
        if let Some(own) =
            own.map(|own| Reg { operand: recorder.knowledge.resolve(own.operand), ..own })
            && own.operand != object.operand
            && !recorder.knowledge.are_distinct(own.operand, object.operand)
        {
            self.guard_that(Prim::RefEq, object.operand, own.operand, object.bits == own.bits);
            if object.bits == own.bits {
                let (name, same) = match object.operand {
                    Operand::Var(_) => (object.operand, own.operand),
                    constant => (own.operand, constant),
                };
                self.recorder.as_mut().expect("tested").equate(name, same);
                return Ok(());
            }
        }
        self.recorder.as_mut().expect("tested").force(object.operand, token, self.origin);
        Ok(())
    }
}
