//! The frame on the shadow stack that a call from a trace leaves while it can collect:
//!
//! ```text
//! base: slots of refs | call | values that are no refs | padding | marker that hides those three | module :top
//! ```
//!
//! A `ref` keeps its slot for the rest of the piece, although the frame is popped after each call. So it
//! is stored once, and loaded only where it is used.
//!
//! The module's token tells a sweep that its code is on the stack. The module and index of the
//! [`SuspendedCall`] are there only if the call suspends a virtualizable, whose token is then their address.

use std::rc::Rc;

use kindling_abi::{cell, shadow};
use kindling_ir::{Prim, Storage, Type, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Unit, transfer_slot};
use crate::sorting::sort_by_number;
use crate::state::SuspendedCall;
use crate::trace::{Suspension, Var};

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
    size: u32,
    /// What it holds, at which offset.
    offsets: FxHashMap<Var, u32>,
    /// The variables whose values the call ends.
    lost: Vec<Var>,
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
        let base = match keep {
            Keep::Roots => self.base(),
            Keep::All => self.builder.load_cell(Storage::Word, cell::SHADOW_TOP),
        };
        let (refs, others): (Vec<Var>, Vec<Var>) = vars.iter().partition(|var| var.ty == Type::Ref);
        let (mut offsets, spare, slots_end) = self.fill_slots(base, refs, suspension.is_some());

        let mut end = slots_end + 8 * u32::from(suspension.is_some());
        for var in others {
            self.builder.store(var.ty.storage(), base, end, self.line.values[&var]);
            offsets.insert(var, end);
            end += 8;
        }
        let (marker, module) =
            (end.max(self.charge.saturating_sub(4) & !3), self.module.id.as_u32());
        let words = [shadow::skip((marker - slots_end) / 4), shadow::token(module)];
        self.store_pair(base, marker, words);
        let size = marker + 8;
        let top = self.builder.prim_with(Prim::WordAdd, base, size.into());
        self.builder.store_cell(Storage::Word, cell::SHADOW_TOP, top);

        if let Some(suspension) = suspension {
            self.store_pair(base, slots_end, [module, self.module.suspended_calls.len() as u32]);
            let token = self.builder.prim_with(Prim::WordAdd, base, slots_end.into());
            self.set_tokens(suspension, token);
            let from_token = |offset: u32| offset as i32 - slots_end as i32;
            self.module.suspended_calls.push(Rc::new(SuspendedCall {
                suspension: suspension.clone(),
                offsets: suspension.inputs.iter().map(|var| from_token(offsets[var])).collect(),
                holder_offset: from_token(spare),
            }));
        }
        vars.retain(|var| keep == Keep::All || var.ty == Type::Ref);
        let suspension = suspension.map(|it| (it.clone(), spare));
        SavedFrame { keep, size, offsets, lost: vars, suspension }
    }

    /// Stores the refs that have no slot yet, and clears the slots between. Gives the offset of each,
    /// that of a spare slot, which is in the frame only if it is needed, and the end of the slots.
    fn fill_slots(
        &mut self,
        base: Value,
        mut refs: Vec<Var>,
        needs_spare: bool,
    ) -> (FxHashMap<Var, u32>, u32, u32) {
        let slot = |var: &Var| Some((*var, *self.line.slots.get(var)?));
        let mut offsets: FxHashMap<Var, u32> = refs.iter().filter_map(slot).collect();
        refs.retain(|var| !offsets.contains_key(var));
        // With the longest lived lowest, the dead leave few gaps.
        sort_by_number(&mut refs, |&var| !self.line.last_use(var).map_or(0, |at| at as u64 + 1));
        let taken: FxHashSet<u32> = offsets.values().copied().collect();
        let mut free = (0..).step_by(4).filter(|offset| !taken.contains(offset)).peekable();
        for (var, offset) in refs.into_iter().zip(&mut free) {
            self.builder.store(Storage::Ref, base, offset, self.line.values[&var]);
            offsets.insert(var, offset);
        }
        let spare = *free.peek().expect("it has no end");
        let last = offsets.values().copied().chain(needs_spare.then_some(spare)).max();
        let (end, null) = (last.map_or(0, |last| last + 4), self.builder.null());
        for offset in free.take_while(|&offset| offset < end) {
            self.builder.store(Storage::Ref, base, offset, null);
        }
        (offsets, spare, end)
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
            Keep::Roots => self.base(),
            Keep::All => {
                let top = self.builder.load_cell(Storage::Word, cell::SHADOW_TOP);
                self.builder.prim_with(Prim::WordSub, top, frame.size.into())
            }
        };
        self.builder.store_cell(Storage::Word, cell::SHADOW_TOP, base);
        if frame.keep == Keep::Roots {
            self.line.slots = frame.lost.iter().map(|var| (*var, frame.offsets[var])).collect();
        }
        for var in frame.lost {
            // A cold path must end with the values that the hot one has.
            if self.line.values.remove(&var).is_some() && frame.keep == Keep::All {
                let value = self.builder.load(var.ty.storage(), base, frame.offsets[&var]);
                self.line.values.insert(var, value);
            }
        }
        if let Some((suspension, holder)) = frame.suspension {
            self.line.holder = Some(self.builder.load(Storage::Ref, base, holder));
            let clear = self.builder.word(0);
            self.set_tokens(&suspension, clear);
        }
        self.line.unbarred.clear();
        self.line.near.clear();
    }

    pub(super) fn load_slot(&mut self, offset: u32) -> Value {
        let base = self.base();
        self.builder.load(Storage::Ref, base, offset)
    }

    /// Raises the stack's top over the live slots, and says whether there are any. A callee that can't
    /// collect still pushes frames if it recurses.
    pub(super) fn cover_slots(&mut self) -> bool {
        let live = self.line.live_from(self.line.index + 1);
        let Some(&last) = live.iter().filter_map(|var| self.line.slots.get(var)).max() else {
            return false;
        };
        let base = self.base();
        let top = self.builder.prim_with(Prim::WordAdd, base, (last + 4).into());
        self.builder.store_cell(Storage::Word, cell::SHADOW_TOP, top);
        true
    }

    /// Like [`Keep::All`], for a call that leaves the shadow stack alone and runs no trace.
    pub(super) fn set_aside(&mut self) -> Vec<Var> {
        let mut vars = self.line.live_from(self.line.index);
        vars.retain(|var| self.line.values.contains_key(var));
        let values: Vec<Value> = vars.iter().map(|var| self.line.values[var]).collect();
        self.store_transfer(0, &values);
        vars
    }

    pub(super) fn take_back(&mut self, vars: Vec<Var>) {
        for (at, var) in vars.into_iter().enumerate() {
            let value = self.builder.load_cell(var.ty.storage(), transfer_slot(at));
            self.line.values.insert(var, value);
        }
    }
}
