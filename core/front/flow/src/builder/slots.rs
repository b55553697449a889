//! The state of every variable on one path through a function.
//!
//! Each fork copies it and each join compares copies. So it is a persistent tree, in which both
//! take time in proportion to what the paths changed, and not to the number of variables.

use std::rc::Rc;

use crate::graph::Operand;

#[derive(Clone)]
pub enum SlotState {
    Unbound,
    /// Assigned on only some of the paths that lead here.
    Doubtful,
    Bound(Operand),
}

/// A node has up to `1 << BITS` children.
const BITS: u32 = 5;

#[derive(Clone)]
enum Node {
    Leaf(Rc<[SlotState]>),
    /// Each child holds `1 << shift` slots.
    Branch {
        shift: u32,
        children: Rc<[Node]>,
    },
}

/// A clone shares all its nodes with the original.
#[derive(Clone)]
pub struct SlotTable {
    root: Node,
    len: usize,
}

impl Node {
    fn unbound(len: usize) -> Node {
        if len <= 1 << BITS {
            return Node::Leaf(std::iter::repeat_n(SlotState::Unbound, len).collect());
        }
        let shift = (len - 1).ilog2() / BITS * BITS;
        let children = std::iter::repeat_n(Node::unbound(1 << shift), len.div_ceil(1 << shift));
        Node::Branch { shift, children: children.collect() }
    }

    fn is(&self, other: &Node) -> bool {
        match (self, other) {
            (Node::Leaf(a), Node::Leaf(b)) => Rc::ptr_eq(a, b),
            (Node::Branch { children: a, .. }, Node::Branch { children: b, .. }) => {
                Rc::ptr_eq(a, b)
            }
            _ => false,
        }
    }

    fn children(&self) -> &[Node] {
        if let Node::Branch { children, .. } = self { children } else { &[] }
    }

    /// `nodes` stand at the same position in several trees, and their first slot is `start`.
    fn find_unshared(nodes: &[&Node], start: usize, found: &mut Vec<usize>) {
        match nodes[0] {
            first if nodes.iter().all(|node| node.is(first)) => {}
            Node::Leaf(slots) => found.extend(start..start + slots.len()),
            Node::Branch { shift, children } => {
                let mut below = Vec::with_capacity(nodes.len());
                for index in 0..children.len() {
                    below.clear();
                    below.extend(nodes.iter().map(|node| &node.children()[index]));
                    Node::find_unshared(&below, start + (index << shift), found);
                }
            }
        }
    }
}

impl SlotTable {
    pub fn unbound(len: usize) -> SlotTable {
        SlotTable { root: Node::unbound(len), len }
    }

    pub fn last_slot(&self) -> usize {
        self.len - 1
    }

    pub fn set(&mut self, mut slot: usize, state: SlotState) {
        let mut node = &mut self.root;
        loop {
            match node {
                Node::Leaf(slots) => return Rc::make_mut(slots)[slot] = state,
                Node::Branch { shift, children } => {
                    node = &mut Rc::make_mut(children)[slot >> *shift];
                    slot %= 1 << *shift;
                }
            }
        }
    }

    /// Whether one is a clone of the other, and neither has been set since.
    pub fn is(&self, other: &SlotTable) -> bool {
        self.root.is(&other.root)
    }

    /// The slots that may differ between the tables, in order. The tables have one length.
    pub fn unshared<'t>(tables: impl Iterator<Item = &'t SlotTable> + Clone) -> Vec<usize> {
        let len = tables.clone().next().map_or(0, |table| table.len);
        let roots: smallvec::SmallVec<[&Node; 4]> = tables.map(|table| &table.root).collect();
        let mut found = Vec::new();
        Node::find_unshared(&roots, 0, &mut found);
        found.truncate(found.partition_point(|&slot| slot < len));
        found
    }
}

impl std::ops::Index<usize> for SlotTable {
    type Output = SlotState;

    fn index(&self, mut slot: usize) -> &SlotState {
        let mut node = &self.root;
        loop {
            match node {
                Node::Leaf(slots) => return &slots[slot],
                Node::Branch { shift, children } => {
                    node = &children[slot >> shift];
                    slot %= 1 << shift;
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{SlotState, SlotTable};

    #[test]
    fn a_copy_shares_all_but_the_leaf_that_was_set() {
        for len in [1, 32, 33, 1024, 1025, 40_000] {
            for slot in [0, len / 2, len - 1] {
                let original = SlotTable::unbound(len);
                let mut copy = original.clone();
                assert!(copy.is(&original));
                copy.set(slot, SlotState::Doubtful);
                let doubtful = |table: &SlotTable| -> Vec<usize> {
                    (0..len).filter(|&it| matches!(table[it], SlotState::Doubtful)).collect()
                };
                assert_eq!((doubtful(&original), doubtful(&copy)), (vec![], vec![slot]));
                let leaf: Vec<_> = (slot / 32 * 32..len).take(32).collect();
                assert_eq!(SlotTable::unshared([&original, &copy].into_iter()), leaf);
            }
        }
    }
}
