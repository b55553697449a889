//! Allocation and write barriers in traces.
//!
//! One test of the nursery serves every allocation up to the next op that can collect, and a new
//! object is cleared only where no store follows.

use kindling_abi::{cell, header};
use kindling_ir::{Const, LayoutId, Op, Prim, Routine, Storage, Target, Type, Value, first_word};

use super::Unit;
use super::frames::Keep;
use crate::knowledge::Location;
use crate::trace::{Operand, Optimized, Slot, TraceOp};

const LARGEST_INLINE: u64 = 2560;
/// Above this many bytes, `memory.fill` beats a run of stores.
const LARGEST_UNROLLED_CLEAR: usize = 384;

const NEAR_ITEMS: u64 = 64;

/// Room in the nursery, for the allocations before the op at `end`.
pub(super) struct Reservation {
    start: Value,
    used: u32,
    end: usize,
}

impl Unit<'_> {
    /// The size of an allocation, if it is made inline.
    fn inline_size(&self, op: &Optimized) -> Option<u32> {
        let TraceOp::Ir(Op::New(id) | Op::NewArray(id)) = op.step.kind else { return None };
        let layout = &self.context.program.layouts[id];
        let length = op.step.args.first().map_or(Some(0), |length| length.bits())?;
        let small = length <= LARGEST_INLINE && !layout.needs_registration();
        small
            .then(|| layout.size(length))
            .filter(|&size| size <= LARGEST_INLINE)
            .map(|it| it as u32)
    }

    fn can_collect(&self, op: &Optimized) -> bool {
        match op.step.kind {
            TraceOp::Ir(Op::New(_) | Op::NewArray(_)) => self.inline_size(op).is_none(),
            TraceOp::Ir(Op::ForceVirtualizable(_)) | TraceOp::NewText(_) => true,
            kind => kind.callee().is_some() && self.call_collects(op),
        }
    }

    pub(super) fn allocate(&mut self, layout: LayoutId, ops: &[Optimized]) -> Value {
        let op = &ops[self.line.index];
        let object = match self.inline_size(op) {
            Some(size) => self.allocate_inline(layout, size, ops),
            None => self.allocate_any(layout, ops),
        };
        self.line.unbarred.extend(op.step.result.map(Operand::Var));
        object
    }

    /// An object whose size is not known, or that the collector must hear of.
    fn allocate_any(&mut self, id: LayoutId, ops: &[Optimized]) -> Value {
        let (step, layout) = (&ops[self.line.index].step, &self.context.program.layouts[id]);
        let length = self.value(step.args.first().copied().unwrap_or(Operand::int(0)));
        let Some(items) = layout.items.filter(|_| !layout.needs_registration()) else {
            return self.allocate_by_call(id, length, Keep::Roots, ops);
        };
        let builder = &mut self.builder;
        let count = builder.prim(Prim::IntToWord, &[length]);
        let bytes = builder.prim_with(Prim::WordMul, count, items.storage.size().into());
        let padded = builder.prim_with(
            Prim::WordAdd,
            bytes,
            (items.offset + kindling_abi::ALIGNMENT - 1).into(),
        );
        let size =
            builder.prim_with(Prim::WordAnd, padded, kindling_abi::ALIGNMENT.wrapping_neg().into());
        let top = builder.load_cell(Storage::Word, cell::NURSERY_TOP);
        let limit = builder.load_cell(Storage::Word, cell::NURSERY_END);
        let after = builder.prim(Prim::WordAdd, &[top, size]);
        let is_full = builder.prim(Prim::WordLt, &[limit, after]);
        let most = builder.int((LARGEST_INLINE / u64::from(items.storage.size())) as i64);
        let is_large = builder.prim(Prim::UintLt, &[most, length]);
        let is_slow = builder.prim(Prim::WordOr, &[is_full, is_large]);

        let usual = |this: &mut Self| {
            let builder = &mut this.builder;
            builder.store_cell(Storage::Word, cell::NURSERY_TOP, after);
            let zero = builder.int(0);
            if matches!(step.kind, TraceOp::NewText(_)) {
                builder.store(Storage::U32, top, kindling_abi::HASH_OFFSET, zero);
            } else {
                let (clear, done) = (builder.add_block(&[Type::Word]), builder.add_block(&[]));
                builder.jump(clear, &[top]);
                builder.switch_to(clear);
                builder.store(Storage::I64, builder.param(clear, 0), 0, zero);
                let next = builder.prim_with(Prim::WordAdd, builder.param(clear, 0), 8);
                let more = builder.prim(Prim::WordLt, &[next, after]);
                builder.branch(more, Target::new(clear, &[next]), done);
                builder.switch_to(done);
            }
            let class = builder.word(id.as_u32());
            builder.store(Storage::Word, top, 0, class);
            builder.store(Storage::Word, top, kindling_abi::LENGTH_OFFSET, count);
            vec![builder.value(Op::RefAt, &[top], Type::Ref)]
        };
        self.either(is_slow, usual, |this| vec![this.allocate_by_call(id, length, Keep::All, ops)])
            [0]
    }

    fn allocate_by_call(
        &mut self,
        layout: LayoutId,
        length: Value,
        keep: Keep,
        ops: &[Optimized],
    ) -> Value {
        let args = [self.builder.int(layout.as_u32().into()), length];
        let frame = self.save(keep, None);
        let is_guarded = self.is_guarded(ops);
        let address = match is_guarded {
            true => self.routine(Routine::Allocate, &args),
            false => self.routine_without_fail(Routine::Allocate, &args),
        };
        self.restore(frame);
        let (failed, error) =
            (self.builder.prim_with(Prim::IntEq, address, 0), self.context.program.memory_error);
        if is_guarded {
            self.builder.rarely(failed, |builder| {
                let error = builder.constant(Const::object(error));
                builder.store_cell(Storage::Ref, cell::EXCEPTION, error);
            });
        } else {
            self.run_out_of_memory_if(failed);
        }
        self.builder.decode_bits(address, Type::Ref)
    }

    fn routine(&mut self, routine: Routine, args: &[Value]) -> Value {
        self.builder.value(Op::Call(self.context.program.routine(routine)), args, Type::Int)
    }

    fn routine_without_fail(&mut self, routine: Routine, args: &[Value]) -> Value {
        let (on, off) = (self.builder.word(1), self.builder.word(0));
        self.builder.store_cell(Storage::Word, cell::MUST_ALLOCATE, on);
        let result = self.routine(routine, args);
        self.builder.store_cell(Storage::Word, cell::MUST_ALLOCATE, off);
        result
    }

    fn reserve(&mut self, ops: &[Optimized]) -> Reservation {
        let (mut total, mut end) = (0, self.line.index);
        while let Some(op) = ops.get(end).filter(|op| !self.can_collect(op)) {
            let size = self.inline_size(op).unwrap_or(0);
            if total + size > kindling_abi::NURSERY_RESERVE {
                break;
            }
            (total, end) = (total + size, end + 1);
        }
        let top = self.builder.load_cell(Storage::Word, cell::NURSERY_TOP);
        let limit = self.builder.load_cell(Storage::Word, cell::NURSERY_END);
        let after = self.builder.prim_with(Prim::WordAdd, top, total.into());
        let is_full = self.builder.prim(Prim::WordLt, &[limit, after]);
        let start = self.seldom(is_full, &[top], |this| {
            let frame = this.save(Keep::All, None);
            let bytes = this.builder.int(total.into());
            let reserved = this.routine_without_fail(Routine::Reserve, &[bytes]);
            this.restore(frame);
            let failed = this.builder.prim_with(Prim::IntEq, reserved, 0);
            this.run_out_of_memory_if(failed);
            vec![this.builder.load_cell(Storage::Word, cell::NURSERY_TOP)]
        })[0];
        let after = self.builder.prim_with(Prim::WordAdd, start, total.into());
        self.builder.store_cell(Storage::Word, cell::NURSERY_TOP, after);
        Reservation { start, used: 0, end }
    }

    fn allocate_inline(&mut self, layout: LayoutId, size: u32, ops: &[Optimized]) -> Value {
        let (program, index) = (self.context.program, self.line.index);
        let reserved = self.line.nursery.take().filter(|reserved| index < reserved.end);
        let reserved = reserved.unwrap_or_else(|| self.reserve(ops));
        let Reservation { start, used, end } = reserved;
        self.line.nursery = Some(Reservation { used: used + size, ..reserved });

        let this = ops[index].step.result.map(Operand::Var);
        let length = ops[index].step.args.first().and_then(|length| length.bits());
        let slots = program.layouts[layout].fields.len() + length.unwrap_or(0) as usize;
        let mut unwritten: Vec<Slot> = (0..slots).map(|at| Slot::at(program, layout, at)).collect();
        for op in &ops[index + 1..end] {
            match op.step.kind {
                TraceOp::Ir(Op::New(_) | Op::NewArray(_)) => {}
                TraceOp::Ir(Op::SetField(_) | Op::SetItem(_)) => {
                    let at = Location::accessed(op.step.kind, &op.step.args).expect("a store");
                    if Some(at.object()) == this {
                        unwritten.retain(|&slot| Some(slot) != at.slot());
                    }
                }
                _ => break,
            }
        }
        // A string's hash lies between its length and its items, whether or not it is a field.
        let hash =
            program.layouts[layout].items.filter(|items| items.offset > kindling_abi::HASH_OFFSET);
        let offsets = unwritten.iter().map(|slot| slot.place(program).0);
        let mut words: Vec<u32> =
            offsets.chain(hash.map(|_| kindling_abi::HASH_OFFSET)).map(|it| it & !7).collect();
        words.sort_unstable();
        words.dedup();
        words.retain(|&offset| offset > 0);
        if words.len() * 8 > LARGEST_UNROLLED_CLEAR {
            let address = self.builder.prim_with(Prim::WordAdd, start, used.into());
            let args = [address, self.builder.word(0), self.builder.word(size)];
            self.builder.effect(Op::RawFill, &args);
            words.clear();
        }
        let first = first_word(layout, length.unwrap_or(0));
        for (offset, bits) in [(0, first)].into_iter().chain(words.into_iter().map(|it| (it, 0))) {
            let bits = self.builder.int(bits as i64);
            self.builder.store(Storage::I64, start, used + offset, bits);
        }
        let address = self.builder.prim_with(Prim::WordAdd, start, used.into());
        self.builder.value(Op::RefAt, &[address], Type::Ref)
    }

    /// Goes before any op, and does nothing unless that may store an object of the heap. A constant
    /// is old, but a collector that marks in steps may not have marked it yet.
    pub(super) fn barrier(&mut self, op: Op, args: &[Operand]) {
        let program = self.context.program;
        let is_mortal = |value: Operand| {
            let image_end = u64::from(program.image_end);
            value.ty() == Type::Ref && value.bits().is_none_or(|address| address >= image_end)
        };
        let (object, items) = match (op, args) {
            (Op::SetField(_), &[object, value]) if is_mortal(value) => (object, None),
            (Op::SetItem(_), &[array, index, value]) if is_mortal(value) => {
                (array, Some([index, Operand::int(1)]))
            }
            (Op::CopyItems(array), &[_, to, _, index, count])
                if program.items(array).storage == Storage::Ref =>
            {
                (to, Some([index, count]))
            }
            _ => return,
        };
        // A large array is remembered item by item, but one barrier can stand for its first few.
        let is_near = |index: Operand| index.bits().is_some_and(|index| index < NEAR_ITEMS);
        let is_near = matches!(op, Op::SetItem(_)) && is_near(args[1]);
        if self.line.unbarred.contains(&object) || is_near && !self.line.near.insert(object) {
            return;
        }
        self.line.unbarred.extend(items.is_none().then_some(object));
        let flags = self.value(object);
        let flags = self.builder.load(Storage::Byte, flags, header::FLAGS_OFFSET);
        let needed = self.builder.prim_with(Prim::WordAnd, flags, header::NEEDS_BARRIER.into());
        let remember = |this: &mut Self, object: Value, items: Vec<Value>| {
            let mut args = [&[this.builder.encode_bits(object)], &items[..]].concat();
            if is_near {
                let (length, most) = (
                    this.builder.value(Op::Length, &[object], Type::Int),
                    this.builder.int(NEAR_ITEMS as i64),
                );
                let is_short = this.builder.prim(Prim::IntLt, &[length, most]);
                args[1] = this.builder.int(0);
                args[2] = this.builder.value(Op::Select, &[is_short, length, most], Type::Int);
            }
            this.routine(
                if items.is_empty() { Routine::Remember } else { Routine::RememberItems },
                &args,
            );
        };
        self.seldom(needed, &[], |this| {
            let (object, items) =
                (this.value(object), this.values(items.as_ref().map_or(&[], |it| it)));
            let saved = this.set_aside();
            remember(this, object, items);
            this.take_back(saved);
            Vec::new()
        });
    }
}
