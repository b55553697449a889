//! The blocks that wait to be typed.

use std::collections::{BTreeSet, VecDeque};

use cranelift_entity::SecondaryMap;

use crate::typed::{BlockRef, BodyId};

/// The blocks that have read some fact, and must be typed again when it changes.
#[derive(Default)]
pub(crate) struct Readers(Vec<BlockRef>);

impl Readers {
    /// There is no reader while roots and prebuilt objects are typed.
    pub fn add(&mut self, reader: Option<BlockRef>) {
        self.0.extend(reader.filter(|reader| self.0.last() != Some(reader)));
    }

    pub fn append(&mut self, mut other: Readers) {
        // Moving the shorter list keeps a long run of merges near linear.
        if other.0.len() > self.0.len() {
            std::mem::swap(self, &mut other);
        }
        self.0.append(&mut other.0);
    }
}

#[derive(Clone, Default)]
struct WaitingBlocks {
    blocks: BTreeSet<kindling_flow::Block>,
    /// The body is in the queue, or is being typed.
    is_queued: bool,
}

/// Bodies take turns, and within one the blocks go in reverse postorder.
#[derive(Default)]
pub(crate) struct Worklist {
    queue: VecDeque<BodyId>,
    bodies: SecondaryMap<BodyId, WaitingBlocks>,
    /// The older queues, and the first body that is newer than each: see [`Self::focus`].
    set_aside: Vec<(VecDeque<BodyId>, BodyId)>,
}

impl Worklist {
    pub fn wake(&mut self, at: BlockRef) {
        let waiting = &mut self.bodies[at.body];
        waiting.blocks.insert(at.block);
        if !std::mem::replace(&mut waiting.is_queued, true) {
            self.queue.push_back(at.body);
        }
    }

    /// Empties `readers`. Each block adds itself again if it still reads the fact.
    pub fn wake_all(&mut self, readers: &mut Readers) {
        std::mem::take(&mut readers.0).into_iter().for_each(|at| self.wake(at));
    }

    pub fn is_empty(&self) -> bool {
        self.queue.is_empty()
    }

    /// The caller must take the body's blocks with [`Self::next_block`] until there are none.
    pub fn next_body(&mut self) -> Option<BodyId> {
        loop {
            let body = self.queue.pop_front()?;
            match self.set_aside.last_mut() {
                Some((older, first_new)) if body < *first_new => older.push_back(body),
                _ => return Some(body),
            }
        }
    }

    pub fn next_block(&mut self, body: BodyId) -> Option<BlockRef> {
        let waiting = &mut self.bodies[body];
        let block = waiting.blocks.pop_first();
        waiting.is_queued = block.is_some();
        block.map(|block| BlockRef { body, block })
    }

    /// Until [`Self::unfocus`], gives only `first_new` and later bodies. Does nothing, and says so,
    /// unless the last body in the queue is one of them.
    pub fn focus(&mut self, first_new: BodyId) -> bool {
        let count = self.queue.iter().rev().take_while(|&&body| body >= first_new).count();
        if count > 0 {
            let new = self.queue.split_off(self.queue.len() - count);
            self.set_aside.push((std::mem::replace(&mut self.queue, new), first_new));
        }
        count > 0
    }

    pub fn unfocus(&mut self) {
        self.queue = self.set_aside.pop().expect("the worklist is focused").0;
    }

    /// How many calls of [`Self::focus`] are in force.
    pub fn depth(&self) -> usize {
        self.set_aside.len()
    }
}
