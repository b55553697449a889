//! The shape of a function's control flow: order, predecessors and dominators.

use cranelift_entity::EntityRef;
use smallvec::SmallVec;

use crate::{Block, Function};

const UNREACHED: u32 = u32::MAX;

pub struct Cfg {
    /// The reachable blocks in reverse postorder.
    pub order: Vec<Block>,
    ranks: Vec<u32>,
    predecessors: Vec<SmallVec<[Block; 2]>>,
}

impl Cfg {
    pub(crate) fn new(function: &Function) -> Cfg {
        let count = function.blocks.len();
        let mut predecessors = vec![SmallVec::new(); count];
        let order = search(function, |from, to| predecessors[to.index()].push(from));
        let mut ranks = vec![UNREACHED; count];
        for (rank, block) in order.iter().enumerate() {
            ranks[block.index()] = rank as u32;
        }
        Cfg { order, ranks, predecessors }
    }

    /// [`Cfg::order`] alone.
    pub fn reverse_postorder(function: &Function) -> Vec<Block> {
        search(function, |_, _| {})
    }

    /// The reachable blocks, each after one of its predecessors. Cheaper than a whole `Cfg`.
    pub fn reachable(function: &Function) -> Vec<Block> {
        let mut seen = vec![false; function.blocks.len()];
        let mut blocks = Vec::with_capacity(seen.len());
        blocks.push(function.entry);
        let mut next = 0;
        while let Some(&block) = blocks.get(next) {
            for target in function.blocks[block].terminator.targets() {
                if !std::mem::replace(&mut seen[target.block.index()], true) {
                    blocks.push(target.block);
                }
            }
            next += 1;
        }
        blocks
    }

    /// How many blocks the function had, reachable or not.
    pub fn block_count(&self) -> usize {
        self.ranks.len()
    }

    /// The block's place in [`Cfg::order`].
    pub fn rank(&self, block: Block) -> usize {
        self.ranks[block.index()] as usize
    }

    pub fn is_reachable(&self, block: Block) -> bool {
        self.ranks[block.index()] != UNREACHED
    }

    /// The source of each edge into a block, so one can stand twice.
    pub fn predecessors(&self, block: Block) -> &[Block] {
        &self.predecessors[block.index()]
    }

    /// Whether an edge goes against the reverse postorder. Every cycle has such an edge.
    pub fn is_back_edge(&self, from: Block, to: Block) -> bool {
        self.rank(to) <= self.rank(from)
    }

    pub fn is_loop_header(&self, block: Block) -> bool {
        self.predecessors(block).iter().any(|&from| self.is_back_edge(from, block))
    }

    pub fn has_loop(&self) -> bool {
        self.order.iter().any(|&block| self.is_loop_header(block))
    }
}

/// The reachable blocks in reverse postorder. `edge` hears of each edge among them.
fn search(function: &Function, mut edge: impl FnMut(Block, Block)) -> Vec<Block> {
    let count = function.blocks.len();
    let mut order = Vec::with_capacity(count);
    let mut seen = vec![false; count];
    // Last target first, so that the order follows the source.
    let successors = |block: Block| function.blocks[block].terminator.targets().rev();
    let mut stack = vec![(function.entry, successors(function.entry))];
    seen[function.entry.index()] = true;
    while let Some((block, targets)) = stack.last_mut() {
        let Some(next) = targets.next().map(|target| target.block) else {
            order.push(*block);
            stack.pop();
            continue;
        };
        edge(*block, next);
        if !std::mem::replace(&mut seen[next.index()], true) {
            stack.push((next, successors(next)));
        }
    }
    order.reverse();
    order
}

/// The dominator tree, by the iterative method of Cooper, Harvey and Kennedy.
pub struct Dominators {
    parents: Vec<Option<Block>>,
    children: Vec<SmallVec<[Block; 2]>>,
    /// When a walk of the tree enters and leaves each block.
    visits: Vec<(u32, u32)>,
}

impl Dominators {
    pub(crate) fn new(cfg: &Cfg) -> Dominators {
        let by_rank = parents_by_rank(cfg);
        let count = cfg.ranks.len();
        let mut parents = vec![None; count];
        let mut children = vec![SmallVec::new(); count];
        for (&block, &parent) in cfg.order.iter().zip(&by_rank).skip(1) {
            parents[block.index()] = Some(cfg.order[parent]);
            children[cfg.order[parent].index()].push(block);
        }
        let mut sizes = vec![1; cfg.order.len()];
        for rank in (1..sizes.len()).rev() {
            sizes[by_rank[rank]] += sizes[rank];
        }
        let mut visits = vec![(0, 0); count];
        visits[cfg.order[0].index()] = (0, sizes[0]);
        for &block in &cfg.order {
            let mut next = visits[block.index()].0 + 1;
            for &child in &children[block.index()] {
                visits[Block::index(child)] = (next, next + sizes[cfg.rank(child)]);
                next += sizes[cfg.rank(child)];
            }
        }
        Dominators { parents, children, visits }
    }

    pub fn parent(&self, block: Block) -> Option<Block> {
        self.parents[block.index()]
    }

    /// The blocks that a block immediately dominates, in reverse postorder.
    pub fn children(&self, block: Block) -> &[Block] {
        &self.children[block.index()]
    }

    /// A block dominates itself.
    pub fn dominates(&self, above: Block, below: Block) -> bool {
        let (start, end) = self.visits[above.index()];
        (start..end).contains(&self.visits[below.index()].0)
    }
}

fn parents_by_rank(cfg: &Cfg) -> Vec<usize> {
    let mut parents = vec![usize::MAX; cfg.order.len()];
    parents[0] = 0;
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for (rank, &block) in cfg.order.iter().enumerate().skip(1) {
            let known = cfg.predecessors(block).iter().map(|&from| cfg.rank(from));
            let mut known: SmallVec<[_; 4]> =
                known.filter(|&it| parents[it] != usize::MAX).collect();
            // Deepest first, so that a chain of blocks with one handler is climbed only once.
            known.sort_unstable();
            let common = known.into_iter().rev().reduce(|mut a, mut b| {
                while a != b {
                    if a > b { a = parents[a] } else { b = parents[b] }
                }
                a
            });
            let common = common.expect("a predecessor comes earlier in reverse postorder");
            changed |= std::mem::replace(&mut parents[rank], common) != common;
        }
    }
    parents
}
