//! The ops that only compute or read, and the blackhole's short way through runs of them.

use cranelift_entity::EntityRef;
use kindling_abi::header;
use kindling_ir::{Op, Storage, Terminator, Value};
use kindling_jitcodes::CodePoint;

use super::Machine;
use crate::guest::Guest;
use crate::trace::Slot;

/// In one go, so that even an endless loop comes back to look at the clock.
const MAX_BLOCKS: usize = 64;

/// The bits of the result, unless the op does more. `arg` gives those of its `count` arguments.
#[inline(always)]
pub(super) fn evaluate(
    guest: &mut Guest,
    op: Op,
    count: usize,
    arg: impl Fn(usize) -> u64,
) -> Option<u64> {
    let program = guest.context.program;
    let (offset, storage) = match op {
        Op::Prim(prim) => return Some(prim.eval(&[arg(0), arg(count - 1)][..count])),
        Op::Select => return Some(arg(if arg(0) != 0 { 1 } else { 2 })),
        Op::Promote | Op::Sample | Op::AccessDirectly => return Some(arg(0)),
        Op::Check(_) => return (arg(0) != 0).then_some(0),
        Op::ClassOf => (0, Storage::Half),
        Op::Length => (kindling_abi::LENGTH_OFFSET, Storage::U32),
        Op::GetField(field) => (program.fields[field].offset, program.fields[field].storage),
        Op::GetItem(array) | Op::GetFrozenItem(array) => {
            let items = program.items(array);
            (items.offset + arg(1) as u32 * items.storage.size(), items.storage)
        }
        Op::LoadConstant(storage, offset) | Op::RawLoad(storage, offset) => (offset, storage),
        _ => return None,
    };
    Some(guest.engine.load(arg(0) as u32 + offset, storage))
}

/// Makes a store that neither the collector nor a trace must hear of.
#[inline(always)]
fn store_plainly(guest: &mut Guest, op: Op, arg: impl Fn(usize) -> u64) -> Option<u64> {
    let (slot, bits) = match op {
        Op::SetField(field) => (Slot::Field(field), arg(1)),
        Op::SetItem(array) => (Slot::Item(array, arg(1) as u32), arg(2)),
        _ => return None,
    };
    let (object, (offset, storage)) = (arg(0) as u32, slot.place(guest.context.program));
    (guest.flags(object) & (header::NEEDS_BARRIER | header::WATCHED) == 0).then(|| {
        guest.engine.store(object + offset, storage, bits);
        0
    })
}

impl Machine<'_> {
    /// With no recorder, goes on in the top frame up to an op that does more, or to its end.
    pub(super) fn hurry(&mut self) {
        let frame = self.frames.last_mut().expect("a frame is running");
        let (function, regs) = (&frame.code.function, &mut self.buffers.regs[frame.base..]);
        let place = &mut frame.activation.place;
        let bits = |regs: &[super::Reg], value: Value| match function.as_const(value) {
            Some(constant) => constant.bits,
            None => regs[value.index()].bits,
        };
        for _ in 0..MAX_BLOCKS {
            let block = &function.blocks[place.block];
            for &inst in &block.insts[place.index as usize..] {
                let inst = &function.insts[inst];
                let (args, guest) = (&inst.args[..], &mut self.guest);
                let arg = |at: usize| bits(regs, args[at]);
                let result = evaluate(guest, inst.op, args.len(), arg);
                let Some(result) = result.or_else(|| store_plainly(guest, inst.op, arg)) else {
                    return;
                };
                if let Some(value) = inst.result {
                    regs[value.index()].bits = result;
                }
                place.index += 1;
            }
            let target = match &block.terminator {
                Terminator::Jump(target) | Terminator::Try { normal: target, .. } => Some(target),
                Terminator::Branch { condition: value, .. } | Terminator::Switch { value, .. } => {
                    block.terminator.target_for(bits(regs, *value))
                }
                _ => None,
            };
            let Some(target) = target else { return };
            match (&target.args[..], &function.blocks[target.block].params[..]) {
                ([], _) => {}
                (&[arg], &[param]) => regs[param.index()].bits = bits(regs, arg),
                (args, params) => {
                    let passed = &mut self.buffers.bits;
                    passed.clear();
                    passed.extend(args.iter().map(|&arg| bits(regs, arg)));
                    params
                        .iter()
                        .zip(&*passed)
                        .for_each(|(it, &bits)| regs[it.index()].bits = bits);
                }
            }
            *place = CodePoint { block: target.block, index: 0 };
        }
    }
}
