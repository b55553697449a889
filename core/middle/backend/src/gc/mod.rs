//! The GC transform. One walk finds the allocations and the stores of `ref`s, and a [`Policy`] says
//! what code stands for each. Once exceptions are explicit, the policy sees to the `ref`s in
//! variables: [`generational`] shows them to its collector, and [`refcount`] counts them.

use std::rc::Rc;

mod allocation;
mod anchors;
mod cleanups;
mod counts;
mod finalizers;
mod frame;
mod generational;
mod refcount;
mod roots;
pub mod tables;

use cranelift_entity::{EntitySet, SecondaryMap};
pub use finalizers::run as run_finalizers;
use generational::Generational;
use kindling_ir::loops::{Loops, cold_blocks, make_reducible};
use kindling_ir::{
    Block, Builder, Cfg, FieldId, Function, Gc, Inst, InstData, LayoutId, Op, Storage, Target,
    Terminator, Value,
};
use refcount::Refcount;

use crate::Backend;

/// A function this short is probably called from a loop, or it would have been inlined.
const SHORT_FUNCTION: usize = 80;

/// Where code is to be inserted.
struct Insertion<'a, 'f> {
    builder: &'a mut Builder<'f>,
    /// Whether speed is worth more here than bytes.
    is_hot: bool,
    /// The block's instructions after the one at hand, but for a last one that is tried.
    following: &'a [Inst],
    /// Where an exception of the instruction at hand goes, if the function catches it.
    handler: Option<Target>,
}

/// A store of `ref`s into an object.
#[derive(Clone, Copy)]
enum Store {
    Field { object: Value, field: FieldId, value: Value },
    Item { array: Value, layout: LayoutId, index: Value, value: Value },
    Items { source: Value, array: Value, source_index: Value, index: Value, count: Value },
}

trait Policy {
    /// What is known at a point of a function. By default, nothing.
    type Facts: Clone + Default;

    /// Keeps what is also known on another way into a block.
    fn meet(facts: &mut Self::Facts, other: &Self::Facts);
    /// Keeps what stays true all through a loop that can't collect.
    fn enter_quiet_loop(facts: &mut Self::Facts);
    /// Inserts what replaces a `new` or a `new_array`, and defines its result.
    fn allocate(context: &mut Backend, facts: &mut Self::Facts, site: Insertion, inst: &InstData);
    fn before_store(context: &mut Backend, facts: &mut Self::Facts, site: Insertion, store: Store);
    /// Hears of any other op.
    fn pass_over(context: &Backend, facts: &mut Self::Facts, op: Op);
    /// Makes each object live for as long as a variable needs it.
    fn hold_variables(context: &mut Backend);
}

pub fn transform(context: &mut Backend) {
    context.each_function(|context, _, function| match context.gc {
        Gc::Generational => walk::<Generational>(context, function),
        Gc::Refcount => walk::<Refcount>(context, function),
    });
}

pub fn hold_variables(context: &mut Backend) {
    match context.gc {
        Gc::Generational => Generational::hold_variables(context),
        Gc::Refcount => Refcount::hold_variables(context),
    }
}

pub fn inline_counts(context: &mut Backend) {
    if context.gc == Gc::Refcount {
        refcount::inline_counts(context);
    }
}

/// Where in a function speed is worth more than bytes.
struct Heat {
    cfg: Rc<Cfg>,
    loops: Rc<Loops>,
    cold: SecondaryMap<Block, bool>,
    is_usual: bool,
}

impl Heat {
    fn of(function: &mut Function) -> Heat {
        let (cfg, loops) = make_reducible(function);
        let cold = cold_blocks(function, &cfg);
        let length: usize = cfg.order.iter().map(|&it| function.blocks[it].insts.len()).sum();
        Heat { cfg, loops, cold, is_usual: function.hints.hot || length <= SHORT_FUNCTION }
    }

    fn is_hot(&self, block: Block) -> bool {
        !self.cold[block] && (self.is_usual || self.loops.innermost(block).is_some())
    }
}

fn walk<P: Policy>(context: &mut Backend, function: &mut Function) {
    let heat = Heat::of(function);
    let Heat { cfg, loops, .. } = &heat;
    let mut exits = SecondaryMap::<Block, P::Facts>::new();
    let mut collecting_loops = EntitySet::new();
    for &block in &cfg.order {
        let mut ops = function.blocks[block].insts.iter().map(|&inst| function.insts[inst].op);
        if ops.any(|op| context.effects.collects(op)) {
            collecting_loops.extend(loops.around(block));
        }
    }
    for &block in &cfg.order {
        let mut facts = P::Facts::default();
        let sources = cfg.predecessors(block).iter();
        let mut sources = sources.filter(|&&from| !cfg.is_back_edge(from, block));
        if let Some(&first) = sources.next().filter(|_| !collecting_loops.contains(block)) {
            facts = exits[first].clone();
            sources.for_each(|&other| P::meet(&mut facts, &exits[other]));
        }
        if loops.is_header(block) {
            P::enter_quiet_loop(&mut facts);
        }
        rewrite::<P>(context, function, block, &mut facts, heat.is_hot(block));
        exits[block] = facts;
    }
}

/// Empties a block and fills it again, along with the blocks that the policy adds.
fn rewrite<P: Policy>(
    context: &mut Backend,
    function: &mut Function,
    block: Block,
    facts: &mut P::Facts,
    is_hot: bool,
) {
    let data = &mut function.blocks[block];
    let (insts, origin) = (std::mem::take(&mut data.insts), data.origin);
    let mut terminator = std::mem::take(&mut data.terminator);
    let untried = insts.len() - usize::from(matches!(terminator, Terminator::Try { .. }));
    let builder = &mut Builder::at(function, block, 0, origin);
    for (index, &inst) in insts.iter().enumerate() {
        let data = &builder.function.insts[inst];
        let (op, store) = (data.op, as_store(context, data));
        builder.origin = data.origin;
        let following = insts.get(index + 1..untried).unwrap_or_default();
        if let Op::New(_) | Op::NewArray(_) = op {
            let (data, mut handler) = (data.clone(), None);
            if let (Terminator::Try { normal, handler: target }, true) =
                (&terminator, index == untried)
            {
                handler = Some(target.clone());
                terminator = Terminator::Jump(normal.clone());
            }
            P::allocate(context, facts, Insertion { builder, is_hot, following, handler }, &data);
            continue;
        }
        if let Some(store) = store {
            let site = Insertion { builder, is_hot, following, handler: None };
            P::before_store(context, facts, site, store);
        } else {
            P::pass_over(context, facts, op);
        }
        builder.append(inst);
    }
    builder.origin = origin;
    builder.terminate(terminator);
}

fn as_store(context: &Backend, inst: &InstData) -> Option<Store> {
    let (program, args) = (&*context.program, &inst.args);
    match inst.op {
        Op::SetField(field) if program.fields[field].storage == Storage::Ref => {
            Some(Store::Field { object: args[0], field, value: args[1] })
        }
        Op::SetItem(array) if tables::holds_ref_items(program, array) => {
            Some(Store::Item { array: args[0], layout: array, index: args[1], value: args[2] })
        }
        Op::CopyItems(array) if tables::holds_ref_items(program, array) => {
            let (source, array) = (args[0], args[1]);
            Some(Store::Items {
                source,
                array,
                source_index: args[2],
                index: args[3],
                count: args[4],
            })
        }
        _ => None,
    }
}
