//! What is known in the current block: the range of each value, and the ops already computed.
//!
//! A fact is filed under the block that found it, and holds wherever that block dominates. The
//! dominator tree grows with the walk, so an edge that has been folded away does not weaken it.

use cranelift_entity::EntityRef;
use kindling_analysis::range::Range;
use kindling_ir::{Block, Function, Op, Value, ValueDef};
use rustc_hash::FxHashMap;

pub const KEY_ARGUMENTS: usize = 3;

/// An op with its arguments, as a key for value numbering.
pub type Key = (Op, [u32; KEY_ARGUMENTS]);

pub fn key(op: Op, args: &[Value]) -> Key {
    let mut ids = [u32::MAX; KEY_ARGUMENTS];
    ids.iter_mut().zip(args).for_each(|(id, arg)| *id = arg.as_u32());
    if matches!(op, Op::Prim(prim) if prim.is_commutative()) && ids[0] > ids[1] {
        ids.swap(0, 1);
    }
    (op, ids)
}

#[derive(Clone, Copy, Default)]
struct Node {
    parent: Option<Block>,
    depth: u32,
    /// Whether the block dominates the current one, with no merge point between them.
    holds: bool,
}

struct Bound {
    range: Range,
    block: Block,
    /// The link to the wider bound that it refines.
    outer: u32,
}

pub struct Facts {
    tree: Vec<Node>,
    current: Block,
    /// For each value, one more than the index of its latest bound.
    links: Vec<u32>,
    bounds: Vec<Bound>,
    computed: FxHashMap<Key, (Block, Option<Value>)>,
}

impl Facts {
    pub fn new(function: &Function, inst_count: usize) -> Facts {
        Facts {
            tree: vec![Node::default(); function.blocks.len()],
            current: function.entry,
            links: vec![0; function.value_count()],
            bounds: Vec::with_capacity(inst_count),
            computed: FxHashMap::with_capacity_and_hasher(inst_count / 2, Default::default()),
        }
    }

    /// Moves to a block. Without a parent, nothing that was known holds in it.
    pub fn enter(&mut self, block: Block, parent: Option<Block>) {
        let common = parent.and_then(|parent| self.common_dominator(self.current, parent));
        for (start, holds) in [(Some(self.current), false), (parent, true)] {
            let mut next = start;
            while let Some(above) = next.filter(|_| next != common) {
                self.tree[above.index()].holds = holds;
                next = self.tree[above.index()].parent;
            }
        }
        let depth = parent.map_or(0, |parent| self.tree[parent.index()].depth + 1);
        self.tree[block.index()] = Node { parent, depth, holds: true };
        self.current = block;
    }

    pub fn common_dominator(&self, mut a: Block, mut b: Block) -> Option<Block> {
        while a != b {
            let deeper = if self.tree[a.index()].depth > self.tree[b.index()].depth {
                &mut a
            } else {
                &mut b
            };
            *deeper = self.tree[deeper.index()].parent?;
        }
        Some(a)
    }

    pub fn range(&mut self, function: &Function, value: Value) -> Range {
        let ty = match function.def(value) {
            ValueDef::Const(constant) => return Range::of_const(constant),
            ValueDef::Variable(ty) => ty,
        };
        let link = &mut self.links[value.index()];
        while let Some(bound) = link.checked_sub(1).map(|index| &self.bounds[index as usize]) {
            if self.tree[bound.block.index()].holds {
                return bound.range;
            }
            *link = bound.outer;
        }
        Range::of_type(ty)
    }

    /// Gives the value's new range if that is narrower. A contradiction, which only dead code can
    /// hold, is ignored.
    pub fn narrow(&mut self, function: &Function, value: Value, to: Range) -> Option<Range> {
        let old = self.range(function, value);
        let range =
            old.meet(to).filter(|&range| range != old && function.as_const(value).is_none())?;
        let outer = self.links[value.index()];
        self.bounds.push(Bound { range, block: self.current, outer });
        self.links[value.index()] = self.bounds.len() as u32;
        Some(range)
    }

    /// The result, if it has one, of the same op in a dominating place.
    pub fn earlier(&self, key: &Key) -> Option<Option<Value>> {
        self.computed.get(key).filter(|it| self.tree[it.0.index()].holds).map(|it| it.1)
    }

    pub fn record(&mut self, key: Key, result: Option<Value>) {
        self.computed.insert(key, (self.current, result));
    }
}
