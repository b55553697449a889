//! Tells the profiler where in the guest program the run is.

use kindling_abi::cell;
use kindling_ir::{Origin, OriginData, Storage};
use kindling_runtime::Engine;

use crate::state::{JitState, TracePlace};
use crate::trace::PieceId;

#[derive(Clone, Copy)]
pub struct Locator<'j>(pub(crate) &'j JitState);

impl Locator<'_> {
    /// The origin of one of a piece's first ops, at random.
    pub fn any_op(self, piece: u32, ops: usize) -> Option<Origin> {
        let registry = self.0.registry.borrow();
        let ops = &registry.pieces.get(PieceId::from_u32(piece))?.piece.ops[..ops];
        let work: Vec<_> = ops.iter().filter(|op| op.is_work()).collect();
        let chosen = work.get(self.0.pick(work.len().max(1))).copied().or(ops.last());
        chosen.map(|op| op.full_origin)
    }

    /// Where a trace's op is.
    pub fn place(self, origin: Origin) -> Option<TracePlace> {
        self.0.sampling.borrow().places.get(&origin).cloned()
    }

    /// Whether the code is a portal's own.
    pub fn is_in_portal(self, code: &OriginData) -> bool {
        let JitState { program, codes, .. } = self.0;
        codes.portals.values().any(|portal| {
            let own = &program.origins[codes.code(portal.function).function.origin];
            (&own.function, own.span.file) == (&code.function, code.span.file)
        })
    }

    /// Whether the code has called the JIT, which has then called the guest.
    pub fn is_request(self, origin: Origin) -> bool {
        self.0.codes.glue.requests.contains(&origin)
    }

    /// Makes the interpreter report at its next merge point, for [`Locator::take_location`].
    pub fn ask_interpreter(self, engine: &mut dyn Engine) {
        let arrivals = engine.load(cell::ARRIVALS_LEFT, Storage::Word) as u32;
        self.0.sampling.borrow_mut().arrivals_left.get_or_insert(arrivals);
        engine.store(cell::ARRIVALS_LEFT, Storage::Word, 1);
        engine.store(cell::LOOP_HEADER, Storage::Word, 1);
    }

    pub fn take_location(self) -> Option<String> {
        self.0.sampling.borrow_mut().location.take()
    }
}
