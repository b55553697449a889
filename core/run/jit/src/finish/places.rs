//! Gives the ops of a piece what tracebacks and the profiler need.

use std::rc::Rc;

use crate::record::Recorder;
use crate::state::{GuestStack, JitState, TracePlace};
use crate::trace::{Call, End, KeyId, Piece, TraceOp, TraceStart, origins};

pub fn place_in_source(jit: &JitState, piece: &mut Piece, recorder: &Recorder) {
    let guest_stacks = if jit.watch().profile { guest_stacks(jit, recorder) } else { Vec::new() };
    let (program, mut tracebacks) = (&jit.program, jit.tracebacks.borrow_mut());
    let owned = &mut jit.registry.borrow_mut().traces[recorder.trace].holdings.origins;
    for op in &mut piece.ops {
        let (around, origin) = (recorder.callers.at(op.source as usize), op.step.origin);
        let caller = around.and_then(|around| around.calls.clone());
        op.exception_path = op.resume.as_ref().and(around).and_then(|it| it.exception_path.clone());
        op.full_origin = match guest_stacks.get(op.source as usize).cloned() {
            None => tracebacks.origin(program, owned, origin, &caller),
            Some(guest) => {
                let own = tracebacks.new_origin(program, owned, Call { origin, caller });
                let place = TracePlace { trace: recorder.trace.as_u32(), guest };
                jit.sampling.borrow_mut().places.insert(own, place);
                own
            }
        };
    }
    let last = recorder.callers.at(recorder.ops.len());
    if let (End::Raise(_), Some(path)) =
        (&piece.end, last.and_then(|last| last.exception_path.as_ref()))
    {
        let origin = tracebacks.origin_of_path(program, owned, path);
        piece.raised_at = origin.map(|origin| (origin, path.starts_here));
    }
}

/// Where in the guest program each recorded op is, and then the recording's end.
fn guest_stacks(jit: &JitState, recorder: &Recorder) -> Vec<GuestStack> {
    let location = |key: KeyId| Rc::from(jit.keys.location(&jit.program, key));
    let resume = match recorder.source {
        TraceStart::Exit(exit) => jit.registry.borrow().exits[exit].resume.clone(),
        TraceStart::Key(_) => None,
    };
    let frames = resume.iter().flat_map(|resume| &resume.frames).enumerate();
    // Each portal's location, with the number of the interpreter's calls that led to it.
    let mut portals: Vec<(usize, Rc<str>)> =
        frames.filter_map(|(depth, it)| Some((depth, location(it.latest.or(it.key)?)))).collect();
    let mut stacks: Vec<GuestStack> = Vec::new();
    for index in 0..=recorder.ops.len() {
        let depth = recorder.callers.at(index).map_or(0, |it| origins(&it.calls).count());
        if let Some(TraceOp::Location(key)) = recorder.ops.get(index).map(|op| op.step.kind) {
            portals.retain(|portal| portal.0 < depth);
            portals.push((depth, location(key)));
        }
        portals.retain(|portal| portal.0 <= depth);
        let locations = portals.iter().map(|portal| &portal.1);
        let same = stacks.last().filter(|last| last.iter().eq(locations.clone())).cloned();
        stacks.push(same.unwrap_or_else(|| locations.cloned().collect()));
    }
    stacks
}
