//! Makes explicit all that the IR leaves implicit, so that the emitter has only to translate.
//!
//! In comes an optimized program with no JIT ops. Out goes one with no `try`, `raise` or
//! allocation, and with a `start`. Either its stores have barriers and its `ref`s are on the shadow
//! stack while the collector can run, or it counts references. **Raw functions, the run time's own,
//! get none of this.**
//!
//! Inserted code costs the engine more time than the user's own, so each pass inserts little, and
//! leaves what is rare to a few shared helpers.

mod context;
mod countdown;
mod exceptions;
mod gc;
mod offsets;
mod sampling;
mod stack;
mod start;
mod tail_calls;

use context::{Backend, Helper};
use kindling_ir::{Program, loops, verify};
use kindling_passes::Observer;

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// Count back edges and recursive calls down, and ask the host for `poll` at zero.
    pub poll: bool,
    /// Count instructions down, and ask the host for `sample` at zero.
    pub sample: bool,
}

type Pass = (&'static str, fn(&mut Backend));

const PASSES: &[Pass] = &[
    ("offsets", offsets::run),
    ("finalizers", gc::run_finalizers),
    // Before anything that walks loops.
    ("reducible", |context| context.each_function(|_, _, it| _ = loops::make_reducible(it))),
    ("countdown", |context| {
        sampling::run(context);
        countdown::run(context);
    }),
    // After the countdown, which a cycle of tail calls needs too.
    ("tail-calls", tail_calls::run),
    // These two raise, so they come before exceptions.
    ("stack-checks", stack::run),
    ("allocation", gc::transform),
    ("exceptions", exceptions::run),
    // Once every call and every way out of a function is there. It splits the critical edges that
    // need code, and no others, since each block costs the engine time.
    ("roots", gc::hold_variables),
    ("inline-counts", gc::inline_counts),
    // Last, for the image to be complete.
    ("start", start::run),
];

/// The names that [`run`] gives to its observer, in order.
pub fn names() -> impl Iterator<Item = &'static str> {
    PASSES.iter().map(|&(name, _)| name)
}

pub fn run(program: &mut Program, options: &Options, observer: &mut dyn Observer) {
    program.polls = options.poll;
    let mut context = Backend::new(program, *options);
    for &(name, pass) in PASSES {
        pass(&mut context);
        verify::debug_assert_valid(context.program, name);
        observer.after(name, context.program);
    }
}

#[cfg(test)]
mod oracle;
#[cfg(test)]
mod tests;
