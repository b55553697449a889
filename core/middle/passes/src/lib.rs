//! The optimizer of the whole program.
//!
//! A valid [`Program`] goes in and one that behaves alike comes out, smaller and quicker. No pass
//! changes a signature or touches a function that nothing reaches, and each is close to linear.
//!
//! **The JIT's view is kept.** Its ops stay where they are, and so do calls that it must see. A
//! block with a merge point keeps its parameters, and nothing known before it is used after it, so
//! no value comes to live across it.

mod aliases;
mod blocks;
mod dead;
mod devirtualize;
mod escape;
mod finalizers;
mod fold;
mod graph;
mod heat;
mod immutability;
mod indexes;
mod inline;
mod jit_ops;
mod lifetimes;
mod outline;
mod params;
mod raises;
mod split;
mod ssa;
mod stores;
mod switches;
mod thread;
mod tools;
mod unroll;

pub use aliases::Aliases;
pub use devirtualize::{Case, branch_out};
pub use finalizers::{finalizers_of, write_runner as write_finalizer_runner};
use fixedbitset::FixedBitSet;
pub use graph::{Definitions, drop_handler};
pub use immutability::late_write_warnings;
pub use jit_ops::lower_jit_ops;
use kindling_analysis::ProgramEffects;
use kindling_ir::{CallGraph, Cfg, FuncId, Function, Program, Signature, verify};
pub use raises::mark_raises;
pub use split::Question;
pub use tools::Tools;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    /// Before the JIT takes its snapshot: what it must see stays as it is.
    Shared,
    /// After the snapshot: only the compiled program is left to serve.
    Program,
}

/// Hears of each pass once it has run, to time it or to print the program.
pub trait Observer {
    fn after(&mut self, pass: &'static str, program: &Program);
}

impl Observer for () {
    fn after(&mut self, _: &'static str, _: &Program) {}
}

enum Pass {
    /// Runs on each function that the roots reach.
    Local(fn(&mut Function, &Program, &WholeProgram)),
    Global(fn(&mut Program, &mut WholeProgram)),
}

const PASSES: &[(Phase, &str, Pass)] = &[
    // First, since lowering passes every variable to every block, which hides what is constant.
    (Phase::Shared, "tidy", Pass::Local(|function, program, _| tidy(function, program))),
    // Before any pass that could move the last use of an object.
    (Phase::Shared, "lifetimes", Pass::Global(lifetimes::pin)),
    // Before inlining, which mixes the user's loops with the library's.
    (Phase::Shared, "safepoints", Pass::Global(finalizers::place_calls)),
    // It also folds each function, before any caller judges it by its size.
    (Phase::Shared, "inline", Pass::Global(inline::run)),
    // After inlining, which brings an object's uses to its allocation.
    (Phase::Shared, "escape", Pass::Local(remove_allocations)),
    // After folding, which leaves nothing but comparisons in a chain of them.
    (Phase::Shared, "switches", Pass::Local(recover_switches)),
    // Once constructors are inlined, and before the JIT relies on any declaration.
    (Phase::Shared, immutability::NAME, Pass::Global(immutability::run)),
    // Before inlining again, since `we_are_jitted` is false now and takes calls with it.
    (Phase::Program, "fold", Pass::Local(simplify_unsettled)),
    (Phase::Program, "heat", Pass::Global(heat::spread)),
    // Before inlining again, which takes the small ones among the direct calls.
    (Phase::Program, "devirtualize", Pass::Global(devirtualize::run)),
    (Phase::Program, "reinline", Pass::Global(inline::run)),
    (Phase::Program, "reescape", Pass::Local(remove_allocations)),
    // Late, since it makes blocks and folding knows less across them.
    (Phase::Program, "indexes", Pass::Local(unwrap_indexes)),
    // Late, since it gains from every load that has been removed.
    (Phase::Program, "stores", Pass::Local(stores::remove_overwritten)),
    // Last, when each function has its final size.
    (Phase::Program, "outline", Pass::Global(outline::run)),
];

/// The names that [`run`] gives to its observer, in order.
pub fn names(phase: Phase) -> impl Iterator<Item = &'static str> {
    PASSES.iter().filter(move |pass| pass.0 == phase).map(|pass| pass.1)
}

pub fn run(program: &mut Program, phase: Phase, observer: &mut dyn Observer) {
    verify::debug_assert_valid(
        program,
        if phase == Phase::Shared { "lowering" } else { "linking" },
    );
    let mut context = WholeProgram::new(program, phase);
    for (_, name, pass) in PASSES.iter().filter(|pass| pass.0 == phase) {
        pass.run(program, &mut context);
        verify::debug_assert_valid(program, name);
        observer.after(name, program);
    }
}

impl Pass {
    fn run(&self, program: &mut Program, context: &mut WholeProgram) {
        match self {
            Pass::Global(pass) => pass(program, context),
            Pass::Local(pass) => {
                for id in context.graph.bottom_up() {
                    edit(program, id, |function, program| pass(function, program, context));
                }
            }
        }
    }
}

/// What is known of the whole program. Passes only make it less sharp.
struct WholeProgram {
    phase: Phase,
    graph: CallGraph,
    effects: ProgramEffects,
    /// The fields that never change in a prebuilt object.
    constant_fields: FixedBitSet,
}

impl WholeProgram {
    fn new(program: &Program, phase: Phase) -> WholeProgram {
        let graph = CallGraph::new(program);
        let effects = ProgramEffects::within(program, &graph);
        let constant_fields = fold::constant_fields(program, &graph, phase);
        WholeProgram { phase, graph, effects, constant_fields }
    }
}

/// Lends a function together with the rest of the program, in which a blank takes its place.
fn edit(program: &mut Program, id: FuncId, change: impl FnOnce(&mut Function, &mut Program)) {
    let place = &mut program.functions[id];
    let blank = Function::new(place.name.clone(), Signature::default(), place.origin);
    let mut function = std::mem::replace(place, blank);
    change(&mut function, program);
    program.functions[id] = function;
}

/// One transformation opens the way for another, but seldom more often than this.
const MAX_ROUNDS: usize = 4;

pub fn tidy(function: &mut Function, program: &Program) {
    let order = Cfg::reverse_postorder(function);
    params::remove_redundant(function, &order);
    dead::remove(function, program, &order);
    blocks::straighten(function, &order);
}

fn simplify(function: &mut Function, program: &Program, context: &WholeProgram) {
    for round in 1..=MAX_ROUNDS {
        fold::run(function, program, context);
        tidy(function, program);
        if round == MAX_ROUNDS || !thread::jumps(function, program, &context.effects) {
            break;
        }
    }
    let mut insts = Cfg::reachable(function).into_iter().flat_map(|it| &function.blocks[it].insts);
    function.is_settled = !insts.any(|&inst| function.insts[inst].op.is_for_jit());
}

fn simplify_unsettled(function: &mut Function, program: &Program, context: &WholeProgram) {
    if !function.is_settled {
        simplify(function, program, context);
    }
}

fn remove_allocations(function: &mut Function, program: &Program, context: &WholeProgram) {
    // An object may be held by nothing but another that is removed.
    for _ in 0..MAX_ROUNDS {
        if !escape::dissolve_objects(function, program) {
            break;
        }
        tidy(function, program);
        simplify(function, program, context);
    }
}

fn recover_switches(function: &mut Function, program: &Program, _: &WholeProgram) {
    if switches::recover(function) {
        tidy(function, program);
    }
}

fn unwrap_indexes(function: &mut Function, program: &Program, _: &WholeProgram) {
    if indexes::unwrap(function) {
        tidy(function, program);
    }
}

#[cfg(test)]
mod tests;
