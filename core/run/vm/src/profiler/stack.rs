//! One sample: what kind of code ran, for which place of the guest program, through which calls.

use std::rc::Rc;

use kindling_built::Executable;
use kindling_ir::{Origin, Program};
use kindling_jit::{Jit, JitPort, Locator};
use kindling_runtime::Engine;

use super::Site;

/// The engine's frames that a sample keeps, from the innermost.
const MAX_FRAMES: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Part {
    Traces,
    /// The program's functions, called by a trace.
    ResidualCalls,
    /// All other code of the program.
    Interpreter,
    Collector,
    Jit,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Stack {
    pub part: Part,
    /// The trace that runs, or that has made the residual call.
    pub trace: Option<u32>,
    /// Locations in the guest program, outermost first. The calls that the interpreter has made are missing.
    pub guest: Vec<Rc<str>>,
    /// The interpreter's calls, from the innermost out to a portal.
    pub origins: Vec<Origin>,
    /// Whether a portal is interpreting, and can tell its location.
    pub(super) is_in_portal: bool,
}

impl Stack {
    pub(crate) fn of(part: Part) -> Stack {
        Stack { part, trace: None, guest: Vec::new(), origins: Vec::new(), is_in_portal: false }
    }

    pub(super) fn capture(
        engine: &mut dyn Engine,
        executable: &Executable,
        jit: Option<&Jit>,
        site: Site,
        random: &mut fastrand::Rng,
    ) -> Stack {
        let places = engine.call_stack(MAX_FRAMES).places;
        let origin = |&place: &kindling_abi::link::CodePlace| match place.module {
            0 => executable.origins.at(place.offset),
            _ => jit?.origin_at(place),
        };
        let mut frames = places.iter().map(|place| (origin(place), place.module != 0));
        let innermost = match site {
            Site::Caller => None,
            Site::Among(origins) => frames.nth(1).map(|_| (random.choice(origins), false)),
            Site::Piece(piece, ops) => {
                frames.next().zip(jit).map(|(_, jit)| (jit.locator().any_op(piece, ops), true))
            }
        };
        let frames: Vec<_> = innermost.into_iter().chain(frames).collect();
        let origins = frames.iter().filter_map(|frame| frame.0);
        let Some(jit) = jit else {
            return Stack { origins: origins.collect(), ..Stack::of(Part::Interpreter) };
        };
        let (program, locator) = (&executable.declarations, jit.locator());
        let in_traces = frames.iter().filter(|frame| frame.1);
        let in_traces: Vec<_> = in_traces.filter_map(|frame| locator.place(frame.0?)).collect();
        let guest = in_traces.iter().rev().flat_map(|place| place.guest.iter().cloned()).collect();
        let mut stack = Stack { guest, ..Stack::of(Part::Interpreter) };
        // The nearest trace, portal or request to the JIT says whose work this is.
        for (depth, &(origin, is_trace)) in frames.iter().enumerate() {
            if is_trace {
                stack.part = if depth == 0 { Part::Traces } else { Part::ResidualCalls };
                stack.trace = origin.and_then(|it| locator.place(it)).map(|place| place.trace);
                break;
            }
            stack.is_in_portal = origin.is_some_and(|it| is_in_portal(program, locator, it));
            if stack.is_in_portal || origin.is_some_and(|it| locator.is_request(it)) {
                break;
            }
        }
        for origin in origins.flat_map(|origin| jit.expand(&[origin])) {
            stack.origins.push(origin);
            if is_in_portal(program, locator, origin) {
                break;
            }
        }
        stack
    }

    /// Keeps so many of its innermost places.
    pub(super) fn shorten(&mut self, depth: usize) {
        self.guest.drain(..self.guest.len().saturating_sub(depth));
        self.origins.truncate(2 * depth);
        self.trace = self.trace.filter(|_| depth > 0);
    }
}

fn is_in_portal(program: &Program, locator: Locator, origin: Origin) -> bool {
    program.inlining_chain(origin).any(|code| locator.is_in_portal(code))
}
