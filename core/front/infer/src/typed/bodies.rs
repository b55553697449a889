//! The typed functions of a program, and which of their blocks can run.

use std::ops::{Index, IndexMut};
use std::rc::Rc;

use cranelift_entity::{EntityRef, PrimaryMap, entity_impl};
use indexmap::IndexSet;
use kindling_flow::Graph;
use kindling_load::Function;
use kindling_source::Span;
use rustc_hash::FxBuildHasher;

use crate::typed::{Action, Operands, PathEnd, TypedPath};
use crate::types::{CellId, Type, TypeKind};

/// One typed copy of a function.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct BodyId(u32);
entity_impl!(BodyId, "body");

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct DispatchId(u32);
entity_impl!(DispatchId);

/// A block of one copy of a function: the unit of inference's work.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct BlockRef {
    pub body: BodyId,
    pub block: kindling_flow::Block,
}
impl BlockRef {
    pub fn entry(body: BodyId) -> BlockRef {
        BlockRef { body, block: Graph::ENTRY }
    }
}

#[derive(Default)]
pub struct TypedBlock {
    /// None until something reaches the block.
    pub params: Option<Vec<Type>>,
    pub path: TypedPath,
    /// Kept only for `dump`.
    pub special_calls: Vec<SpecialCall>,
}

/// A call of a special method that an operator or an attribute has become.
pub struct SpecialCall {
    /// The result of the instruction that became the call.
    pub result: kindling_flow::Var,
    pub callee: BodyId,
    pub args: Vec<Type>,
}

pub struct TypedBody {
    pub function: Rc<Function>,
    pub graph: Rc<Graph>,
    /// What tells this copy from the function's others, such as `int, str`.
    pub variant: String,
    /// Part of the collector.
    pub raw: bool,
    /// The function has a merge point.
    pub is_portal: bool,
    /// A copy of `__getattr__` or `__setattr__` for one name.
    pub is_hook: bool,
    /// One for each block of the graph.
    pub blocks: Vec<TypedBlock>,
    /// The type of each of the graph's variables, for `dump` and the playground.
    pub variables: Vec<Type>,
    pub result: CellId,
    /// The call that made this copy, for messages.
    pub caller: Option<(BodyId, Span)>,
}
impl TypedBody {
    pub fn params(&self) -> &[Type] {
        self.blocks[0].params.as_deref().unwrap_or_default()
    }
}

/// One dispatch that many steps use, because it has many cases.
#[derive(Default)]
pub struct SharedDispatch {
    /// The functions that its cases call.
    pub(crate) callees: IndexSet<BodyId, FxBuildHasher>,
    /// Its inputs, and a path that uses no other slots. Only a reachable dispatch gets them.
    pub typed: Option<(Operands, TypedPath)>,
}

/// Some bodies are left over from types that grew later: only what the roots reach counts.
#[derive(Default)]
pub struct Bodies {
    pub(crate) all: PrimaryMap<BodyId, TypedBody>,
    /// What the host, the collector and conversions call.
    pub(crate) roots: Vec<BodyId>,
    pub dispatches: PrimaryMap<DispatchId, SharedDispatch>,
}

impl Index<BodyId> for Bodies {
    type Output = TypedBody;

    fn index(&self, id: BodyId) -> &TypedBody {
        &self.all[id]
    }
}

impl IndexMut<BodyId> for Bodies {
    fn index_mut(&mut self, id: BodyId) -> &mut TypedBody {
        &mut self.all[id]
    }
}

impl Bodies {
    pub fn values(&self) -> impl Iterator<Item = &TypedBody> {
        self.all.values()
    }

    pub fn block(&self, at: BlockRef) -> &TypedBlock {
        &self[at.body].blocks[at.block.index()]
    }

    pub(crate) fn block_mut(&mut self, at: BlockRef) -> &mut TypedBlock {
        &mut self[at.body].blocks[at.block.index()]
    }

    /// The blocks that the roots reach, in the order of discovery.
    pub fn reachable(&self) -> Vec<BlockRef> {
        self.reachable_with_dispatches().0
    }

    pub(crate) fn reachable_with_dispatches(&self) -> (Vec<BlockRef>, Vec<DispatchId>) {
        let mut found: IndexSet<BlockRef, FxBuildHasher> =
            self.roots.iter().copied().map(BlockRef::entry).collect();
        let (mut next, mut shared) = (0, IndexSet::<_, FxBuildHasher>::default());
        while let Some(&at) = found.get_index(next) {
            next += 1;
            self.block(at).path.visit(&mut |steps, end| {
                for step in steps {
                    match step.action {
                        Action::Shared(id) if shared.insert(id) => {
                            found.extend(
                                self.dispatches[id].callees.iter().copied().map(BlockRef::entry),
                            );
                        }
                        ref action => found.extend(action.callee().map(BlockRef::entry)),
                    }
                }
                if let Some(&PathEnd::Jump(block, _)) = end {
                    found.insert(BlockRef { block, ..at });
                }
            });
        }
        (found.into_iter().collect(), shared.into_iter().collect())
    }

    /// The `return` that gives a path its value, if the path ends in a call.
    pub(crate) fn returned_at(&self, path: &TypedPath) -> Option<Span> {
        let callee = &self[path.steps.last()?.action.callee()?];
        let returns = callee.blocks.iter().filter_map(|block| match block.path.end {
            PathEnd::Return(value) => Some((value.ty.kind == TypeKind::None, block.path.span)),
            _ => None,
        });
        returns.min().map(|(_, span)| span)
    }
}
