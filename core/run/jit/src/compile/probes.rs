//! What a watched run adds to a module: counters, and notes of which code is for which op.

use cranelift_entity::EntityRef;
use kindling_emit::Emitted;
use kindling_ir::sequences::count_work;
use kindling_ir::{Block, Op, Prim, Service, Storage, Type};

use super::Unit;
use crate::state::probe::{sampled, value_set_offset};
use crate::trace::{PieceId, Step};

const GOLDEN_RATIO: u64 = 0x9e37_79b9_7f4a_7c15;

/// How far a function was built when the code for an op began.
pub struct OpStart {
    insts: usize,
    blocks: usize,
    block: Block,
    /// The piece and the index in it, where one past its ops is its end.
    pub op: Option<(PieceId, usize)>,
}

impl OpStart {
    /// Finds, among the starts of one function, the op that an instruction or a terminator is for.
    pub fn finder<'m>(starts: &'m [OpStart]) -> impl Fn(Emitted) -> Option<&'m OpStart> {
        let last_in: rustc_hash::FxHashMap<Block, &OpStart> =
            starts.iter().map(|start| (start.block, start)).collect();
        let last = |is_before: &dyn Fn(&OpStart) -> bool| {
            starts[..starts.partition_point(is_before)].last()
        };
        move |site| match site {
            Emitted::Inst(inst, _) => last(&|start| start.insts <= inst.index()),
            Emitted::End(block, _) => last_in
                .get(&block)
                .copied()
                .or_else(|| last(&|start| start.blocks <= block.index())),
        }
    }
}

impl Unit<'_> {
    pub(super) fn mark(&mut self, op: Option<(PieceId, usize)>) {
        if self.jit.watch().modules {
            let function = &self.builder.function;
            let (insts, blocks) = (function.insts.len(), function.blocks.len());
            let block = if op.is_some() { self.builder.block() } else { function.entry };
            self.op_starts.push(OpStart { insts, blocks, block, op });
        }
    }

    pub(super) fn count_run(&mut self, piece: PieceId) {
        if self.jit.watch().counts_runs() {
            self.mark(None);
            self.builder.increment(self.jit.probe.borrow().records[piece]);
        }
    }

    /// Counts the work of a piece's first ops for the profiler, once they have run.
    pub(super) fn count_work(&mut self, piece: PieceId, ops: usize) {
        if !self.jit.watch().profile {
            return;
        }
        let done = self.registry.pieces[piece].piece.ops[..ops].iter();
        let work = self.builder.word(1 + done.filter(|op| op.is_work()).count() as u32);
        let is_due = count_work(&mut self.builder, work);
        self.seldom(is_due, &[], |this| {
            let saved = this.set_aside();
            let args = [piece.as_u32(), ops as u32].map(|it| this.builder.word(it));
            this.builder.value(Op::Host(Service::Sample), &args, Type::Int);
            this.take_back(saved);
            Vec::new()
        });
    }

    pub(super) fn note_value(&mut self, piece: PieceId, index: usize, step: &Step) {
        let Some(var) = self.jit.watch().findings.then(|| sampled(step)).flatten() else {
            return;
        };
        let address = self.jit.probe.borrow().records[piece] + value_set_offset(index);
        let value = self.value(var.into());
        let builder = &mut self.builder;
        let bits = builder.encode_bits(value);
        let scrambled = builder.prim_with(Prim::IntMul, bits, GOLDEN_RATIO);
        let (one, hash) = (builder.int(1), builder.prim_with(Prim::UintShr, scrambled, 58));
        let member = builder.prim(Prim::IntShl, &[one, hash]);
        let set = builder.load_cell(Storage::I64, address);
        let set = builder.prim(Prim::IntOr, &[set, member]);
        builder.store_cell(Storage::I64, address, set);
    }
}
