//! The code that leaves a function. Bytes are compile time, so exits share it: their values are in
//! the order of definition, which makes a tree of common prefixes, and each is stored once per tree.

use kindling_ir::{Block, Terminator, Type, Value};

use super::{Unit, transfer_slot};
use crate::trace::ExitId;

/// Where an exit finds a variable.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Source {
    Value(Value),
    /// At this offset in the function's frame on the shadow stack.
    Slot(u32),
}

pub(super) struct Spill {
    block: Block,
    exit: ExitId,
    values: Vec<Source>,
}

impl Unit<'_> {
    /// A block that leaves through an exit. It is filled in last.
    pub(super) fn spill(&mut self, exit: ExitId, values: Vec<Source>) -> Block {
        let block = self.builder.add_cold_block(&[]);
        self.spills.push(Spill { block, exit, values });
        block
    }

    pub(super) fn fetch(&mut self, source: Source) -> Value {
        match source {
            Source::Value(value) => value,
            Source::Slot(offset) => self.load_slot(offset),
        }
    }

    pub(super) fn store_transfer(&mut self, first: usize, values: &[Value]) {
        for (at, &value) in (first..).zip(values) {
            let storage = self.builder.function.ty(value).storage();
            self.builder.store_cell(storage, transfer_slot(at), value);
        }
    }

    pub(super) fn leave(&mut self, record: Value) {
        let args = [record, self.builder.word(self.module.account)][..].into();
        self.builder
            .terminate(Terminator::TailCall { callee: self.context.codes.glue.leave, args });
    }

    pub(super) fn share_spills(&mut self) {
        let mut spills = std::mem::take(&mut self.spills);
        spills.sort_by_cached_key(|spill| spill.values.clone());
        let root = self.builder.add_cold_block(&[Type::Word]);
        self.builder.switch_to(root);
        self.leave(self.builder.param(root, 0));
        // Exits that agree on `stored` values, and the block that stores those and leaves.
        let mut groups = vec![(&spills[..], 0, root)];
        while let Some((group, stored, shared)) = groups.pop() {
            let same_next = |a: &Spill, b: &Spill| {
                a.values.len() > stored && a.values.get(stored) == b.values.get(stored)
            };
            for branch in group.chunk_by(same_next) {
                let (first, last) = (&branch[0], &branch[branch.len() - 1]);
                let common =
                    first.values.iter().zip(&last.values).take_while(|(a, b)| a == b).count();
                let (block, record) = match branch {
                    [only] => {
                        (only.block, self.builder.word(self.registry.exits[only.exit].record))
                    }
                    _ => {
                        let block = self.builder.add_cold_block(&[Type::Word]);
                        groups.push((branch, common, block));
                        (block, self.builder.param(block, 0))
                    }
                };
                self.builder.switch_to(block);
                for at in stored..common {
                    let value = self.fetch(first.values[at]);
                    self.store_transfer(at, &[value]);
                }
                self.builder.jump(shared, &[record]);
            }
        }
    }
}
