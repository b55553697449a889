//! A function that the JIT may interpret, and what is live at each place in it.

use std::cell::OnceCell;

use cranelift_entity::SecondaryMap;
use kindling_ir::{Block, Function, Type, Value};

/// A point in a jitcode: before an instruction of a block, or before its terminator.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct CodePoint {
    pub block: Block,
    pub index: u32,
}

/// A function as it was before exceptions and the collector were made explicit.
pub struct JitCode {
    pub function: Function,
    // Most jitcodes never run, so liveness waits until it is asked for.
    live: OnceCell<SecondaryMap<Block, OnceCell<Places>>>,
}

/// What is live before each instruction of a block, and before its terminator.
type Places = Box<[OnceCell<Live>]>;

#[derive(Clone)]
struct Live {
    all: Box<[Value]>,
    refs: Box<[Value]>,
}

impl JitCode {
    pub fn new(function: Function) -> JitCode {
        JitCode { function, live: OnceCell::new() }
    }

    pub fn live_at(&self, place: CodePoint) -> &[Value] {
        &self.live(place).all
    }

    pub fn refs_at(&self, place: CodePoint) -> &[Value] {
        &self.live(place).refs
    }

    fn live(&self, CodePoint { block, index }: CodePoint) -> &Live {
        let function = &self.function;
        let blocks = self.live.get_or_init(|| {
            let mut blocks = SecondaryMap::new();
            blocks.resize(function.blocks.len());
            blocks
        });
        let count = function.blocks[block].insts.len() + 1;
        let places = blocks[block].get_or_init(|| vec![OnceCell::new(); count].into());
        places[index as usize].get_or_init(|| {
            let all: Box<[Value]> =
                function.liveness().live_before(function, block, index as usize).into();
            let refs = all.iter().copied().filter(|&it| function.ty(it) == Type::Ref).collect();
            Live { all, refs }
        })
    }
}
