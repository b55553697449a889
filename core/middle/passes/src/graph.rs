//! Views of a function that several passes need.

use cranelift_entity::EntityRef;
use cranelift_entity::packed_option::PackedOption;
use kindling_ir::{Block, Cfg, Function, Inst, InstData, Op, Target, Terminator, Value};

/// Whether the block starts with a merge point, which the JIT enters on its own.
pub fn is_merge_point(function: &Function, block: Block) -> bool {
    let first = function.blocks[block].insts.first();
    first.is_some_and(|&inst| matches!(function.insts[inst].op, Op::MergePoint(_)))
}

/// The argument for the parameter at `position`, unless that is the exception that a `try` gives.
pub fn argument(function: &Function, target: &Target, position: usize) -> Option<Value> {
    let implicit = function.blocks[target.block].params.len() - target.args.len();
    position.checked_sub(implicit).map(|index| target.args[index])
}

/// Turns a `try` into a jump, once its instruction is gone or known not to raise.
pub fn drop_handler(terminator: &mut Terminator) {
    if let Terminator::Try { normal, .. } = terminator {
        *terminator = Terminator::Jump(normal.clone());
    }
}

/// A call that was taken out of its block, which now ends where the call stood.
pub struct CutCall {
    pub call: InstData,
    /// What followed the call. Its parameter is the result.
    pub rest: Block,
    /// Where its exceptions went, if it was tried.
    pub handler: Option<Target>,
}

pub fn cut_call(function: &mut Function, block: Block, index: usize) -> CutCall {
    let rest = function.split_block(block, index + 1);
    let call = function.blocks[block].insts.pop().expect("the call is last now");
    let call = function.insts[call].clone();
    let after = &mut function.blocks[rest];
    after.params.extend(call.result);
    let handler = match &after.terminator {
        Terminator::Try { handler, .. } if after.insts.is_empty() => Some(handler.clone()),
        _ => None,
    };
    if handler.is_some() {
        drop_handler(&mut after.terminator);
    }
    CutCall { call, rest, handler }
}

/// The instruction that defines each value.
pub struct Definitions(Vec<PackedOption<Inst>>);

impl Definitions {
    pub fn new(function: &Function, blocks: &[Block]) -> Definitions {
        let mut definitions = vec![None.into(); function.value_count()];
        for &inst in blocks.iter().flat_map(|&block| &function.blocks[block].insts) {
            if let Some(result) = function.insts[inst].result {
                definitions[result.index()] = inst.into();
            }
        }
        Definitions(definitions)
    }

    pub fn of<'f>(&self, function: &'f Function, value: Value) -> Option<&'f InstData> {
        Some(&function.insts[self.0.get(value.index())?.expand()?])
    }
}

/// The edges into each block that has parameters.
pub struct Incoming<'f> {
    /// For each block, one more than the index of its last edge.
    heads: Vec<u32>,
    /// An edge, and the one before it in the same way.
    edges: Vec<(&'f Target, u32)>,
}

impl<'f> Incoming<'f> {
    pub fn new(function: &'f Function, blocks: &[Block]) -> Incoming<'f> {
        let mut heads = vec![0; function.blocks.len()];
        let mut edges = Vec::new();
        for &block in blocks {
            for target in function.blocks[block].terminator.targets() {
                if !function.blocks[target.block].params.is_empty() {
                    edges.push((target, heads[target.block.index()]));
                    heads[target.block.index()] = edges.len() as u32;
                }
            }
        }
        Incoming { heads, edges }
    }

    pub fn of(&self, block: Block) -> impl Iterator<Item = &'f Target> {
        let edge = |link: u32| link.checked_sub(1).map(|index| self.edges[index as usize]);
        std::iter::successors(edge(self.heads[block.index()]), move |it| edge(it.1)).map(|it| it.0)
    }
}

/// Finds the blocks of loops, one loop at a time.
#[derive(Default)]
pub struct LoopWalker {
    /// The header whose loop each block was last found in.
    seen: Vec<PackedOption<Block>>,
}

impl LoopWalker {
    /// The header, and the blocks on the ways from it back to it. Ask once for each header.
    pub fn body(&mut self, function: &Function, cfg: &Cfg, header: Block) -> Vec<Block> {
        self.seen.resize(function.blocks.len(), None.into());
        self.seen[header.index()] = header.into();
        let mut body = vec![header];
        let mut next = 0;
        while let Some(&block) = body.get(next) {
            // The loop may have other entries, but nothing that comes before its header is in it.
            for &from in cfg.predecessors(block).iter().filter(|&&it| cfg.is_back_edge(it, header))
            {
                if std::mem::replace(&mut self.seen[from.index()], header.into()) != header.into() {
                    body.push(from);
                }
            }
            next += 1;
        }
        body
    }
}
