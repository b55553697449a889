//! Lines up the blocks of a reducible function so that loops are contiguous, other edges go
//! forward and cold blocks come as late as they can, and nests Wasm's labels around them.

use cranelift_entity::SecondaryMap;
use kindling_ir::loops::{Loops, cold_blocks};
use kindling_ir::{Block, Cfg, Function, Terminator};
use smallvec::SmallVec;

#[derive(Clone, Copy)]
pub enum Label {
    /// A `loop` that starts with this block.
    Loop(Block),
    /// A `block` whose `end` this block follows.
    Before(Block),
}

pub struct Step {
    pub block: Block,
    /// The labels that open before the block, innermost first.
    pub opens: SmallVec<[Label; 2]>,
    /// How many labels end after it.
    pub ends: u32,
}

pub struct Order {
    pub steps: Vec<Step>,
    pub cold: SecondaryMap<Block, bool>,
}

impl Order {
    pub fn new(function: &Function, cfg: &Cfg, loops: &Loops) -> Order {
        let cold = cold_blocks(function, cfg);
        let (blocks, loop_ends) = line_up(function, cfg, loops, &cold);
        Order { steps: nest(function, cfg, &blocks, &loop_ends), cold }
    }
}

/// The blocks of one loop whose predecessors have all been placed.
#[derive(Clone, Default)]
struct Ready {
    hot: Vec<Block>,
    cold: Vec<Block>,
    /// The cold blocks that leave the function, which no other block waits for.
    exits: Vec<Block>,
}

/// Gives the blocks, and each loop with the position after its last block, inner loops first.
fn line_up(
    function: &Function,
    cfg: &Cfg,
    loops: &Loops,
    cold: &SecondaryMap<Block, bool>,
) -> (Vec<Block>, Vec<(Block, usize)>) {
    let mut waits = SecondaryMap::<Block, usize>::with_capacity(function.blocks.len());
    for &block in &cfg.order {
        let sources = cfg.predecessors(block).iter();
        waits[block] = sources.filter(|&&from| !cfg.is_back_edge(from, block)).count();
    }
    let mut depths = SecondaryMap::<Block, usize>::new();
    let mut open = vec![(None, Ready { hot: vec![function.entry], ..Ready::default() })];
    let (mut blocks, mut loop_ends) = (Vec::with_capacity(cfg.order.len()), Vec::new());
    while let Some((header, ready)) = open.last_mut() {
        let Some(block) =
            [&mut ready.hot, &mut ready.cold, &mut ready.exits].into_iter().find_map(Vec::pop)
        else {
            loop_ends.extend(header.map(|header| (header, blocks.len())));
            open.pop();
            continue;
        };
        blocks.push(block);
        if loops.is_header(block) {
            depths[block] = open.len();
            open.push((Some(block), Ready::default()));
        }
        for next in function.blocks[block].terminator.targets().rev().map(|target| target.block) {
            if cfg.is_back_edge(block, next) {
                continue;
            }
            waits[next] -= 1;
            if waits[next] == 0 {
                let home = loops.around(next).find(|&header| header != next);
                let ready = &mut open[home.map_or(0, |header| depths[header])].1;
                match (cold[next], function.blocks[next].terminator.targets().next()) {
                    (false, _) => ready.hot.push(next),
                    (true, Some(_)) => ready.cold.push(next),
                    (true, None) => ready.exits.push(next),
                }
            }
        }
    }
    (blocks, loop_ends)
}

fn nest(function: &Function, cfg: &Cfg, blocks: &[Block], loops: &[(Block, usize)]) -> Vec<Step> {
    let mut positions = SecondaryMap::<Block, usize>::with_capacity(function.blocks.len());
    blocks.iter().enumerate().for_each(|(at, &block)| positions[block] = at);
    let step = |&block| Step { block, opens: SmallVec::new(), ends: 0 };
    let mut steps: Vec<Step> = blocks.iter().map(step).collect();

    // Labels are added in the order of their ends. One that would start inside an earlier one
    // starts with it instead.
    let mut outermost: Vec<(usize, usize)> = Vec::new();
    let mut add = |label: Label, mut start: usize, end: usize| {
        while let Some((inner, _)) = outermost.pop_if(|&mut (_, inner_end)| inner_end > start) {
            start = start.min(inner);
        }
        outermost.push((start, end));
        steps[start].opens.push(label);
        steps[end - 1].ends += 1;
    };
    let mut loops = loops.iter().peekable();
    for end in 1..=blocks.len() {
        while let Some(&(header, _)) = loops.next_if(|&&(_, loop_end)| loop_end == end) {
            add(Label::Loop(header), positions[header], end);
        }
        let Some(&block) = blocks.get(end) else { break };
        let sources = cfg.predecessors(block).iter().map(|&from| positions[from]);
        let first = sources.min().expect("only the entry has no predecessor");
        if first + 1 < end || !can_fall_through(&function.blocks[blocks[first]].terminator) {
            add(Label::Before(block), first, end);
        }
    }
    steps
}

fn can_fall_through(terminator: &Terminator) -> bool {
    match terminator {
        Terminator::Jump(_) => true,
        Terminator::Branch { yes, no, .. } => yes.block != no.block,
        _ => false,
    }
}
