//! What is kept of each block only while inference runs.

use std::ops::{Index, IndexMut};

use cranelift_entity::{EntityRef, SecondaryMap};
use kindling_flow::Graph;
use kindling_source::Span;

use crate::block::facts::TestFact;
use crate::errors::BlockFailure;
use crate::errors::warnings::Warning;
use crate::solver::worklist::Worklist;
use crate::typed::{BlockRef, Bodies, BodyId};
use crate::types::{Type, Types};

/// What the last visit of a block left, besides its steps.
#[derive(Clone, Default)]
pub(crate) struct VisitNotes {
    pub failure: Option<Box<BlockFailure>>,
    /// A call of a list or dict function was left out, since representations had not settled.
    pub incomplete: bool,
    /// The types of containers, each with the snapshot that the steps rely on.
    pub snapshots: Vec<(Type, Type)>,
    pub warnings: Vec<(Span, Warning)>,
}

#[derive(Clone, Default)]
pub(crate) struct BlockNotes {
    /// What the block's boolean parameters tell of the others.
    pub facts: Vec<TestFact>,
    pub visit: VisitNotes,
}

#[derive(Default)]
pub(crate) struct ProgramNotes(SecondaryMap<BodyId, Vec<BlockNotes>>);

impl Index<BlockRef> for ProgramNotes {
    type Output = BlockNotes;

    fn index(&self, at: BlockRef) -> &BlockNotes {
        &self.0[at.body][at.block.index()]
    }
}

impl IndexMut<BlockRef> for ProgramNotes {
    fn index_mut(&mut self, at: BlockRef) -> &mut BlockNotes {
        &mut self.0[at.body][at.block.index()]
    }
}

impl ProgramNotes {
    pub fn add_body(&mut self, body: BodyId, graph: &Graph) {
        self.0[body] = vec![BlockNotes::default(); graph.blocks.len()];
    }

    fn visits(&self) -> impl Iterator<Item = (BlockRef, &VisitNotes)> {
        self.0.iter().flat_map(|(body, blocks)| {
            let blocks = blocks.iter().enumerate();
            blocks.map(move |(index, notes)| {
                (BlockRef { body, block: kindling_flow::Block::new(index) }, &notes.visit)
            })
        })
    }

    /// Wakes the blocks whose calls of generic functions are missing, or no longer fit their containers.
    pub fn wake_outdated(&self, types: &mut Types, worklist: &mut Worklist) {
        for (at, visit) in self.visits() {
            if visit.incomplete
                || visit.snapshots.iter().any(|&(ty, old)| types.snapshot(ty) != old)
            {
                worklist.wake(at);
            }
        }
    }

    /// The failures of the blocks that can run.
    pub fn failures(&self, bodies: &Bodies) -> Vec<(BlockRef, BlockFailure)> {
        if self.visits().all(|(_, visit)| visit.failure.is_none()) {
            return Vec::new();
        }
        let failure = |at| Some((at, *self[at].visit.failure.clone()?));
        bodies.reachable().into_iter().filter_map(failure).collect()
    }

    pub fn warnings(&self) -> impl Iterator<Item = (Span, Warning)> {
        self.visits().flat_map(|(_, visit)| &visit.warnings).copied()
    }
}
