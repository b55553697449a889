//! The policy for `kindling.refcount`: an object is freed when its count reaches zero. A store
//! releases what it overwrites, and [`counts`] sees to the variables, and so to what is stored.
//!
//! **A release runs none of the program's code**, so it can come before its store, or while an
//! exception is in flight. Finalizers wait for the next `finalize`.

use kindling_abi::{COUNT_PREFIX, blocks, cell};
use kindling_analysis::Effects;
use kindling_ir::{
    Block, Builder, FieldId, FuncId, InstData, Op, Prim, Program, Routine, Storage, Terminator,
    Type, Value,
};
use smallvec::SmallVec;

use super::allocation::{Shape, any_helper, call_allocator, initialize};
use super::{Heat, Insertion, Policy, Store, counts, roots, tables};
use crate::{Backend, Helper};

/// How many fields of new objects are kept in mind.
const MOST_BLANK: usize = 32;

pub struct Refcount;

#[derive(Clone, Default)]
pub struct Facts {
    /// Fields that are still null, so that a store has nothing to release.
    blank: SmallVec<[(Value, FieldId); 4]>,
}

impl Policy for Refcount {
    type Facts = Facts;

    fn meet(facts: &mut Facts, other: &Facts) {
        facts.blank.retain(|place| other.blank.contains(place));
    }

    fn enter_quiet_loop(facts: &mut Facts) {
        facts.blank.clear();
    }

    fn pass_over(_: &Backend, facts: &mut Facts, op: Op) {
        if op.is_call() {
            facts.blank.clear();
        }
    }

    fn allocate(context: &mut Backend, facts: &mut Facts, mut site: Insertion, inst: &InstData) {
        let helper = any_helper(context);
        match Shape::of(context.program, site.builder.function, inst).filter(|_| site.is_hot) {
            Some(shape) => {
                let (empty, join) = (site.builder.add_cold_block(&[]), site.builder.add_block(&[]));
                site.builder.function.blocks[join].params.extend(inst.result);
                let reused = reuse_block(context.program, site.builder, shape, empty);
                site.builder.jump(join, &[reused]);
                site.builder.switch_to(empty);
                let result = Some(site.builder.function.add_variable(Type::Ref));
                call_allocator(&mut site, helper, &InstData { result, ..inst.clone() });
                site.builder.jump(join, result.as_slice());
                site.builder.switch_to(join);
            }
            None => call_allocator(&mut site, helper, inst),
        }
        if let (Op::New(layout), Some(object)) = (inst.op, inst.result) {
            let Backend { program, .. } = context;
            let fields = program.layouts[layout].fields.iter().copied();
            let refs = fields.filter(|&field| program.fields[field].storage == Storage::Ref);
            facts.blank.extend(refs.map(|field| (object, field)));
            facts.blank.drain(..facts.blank.len().saturating_sub(MOST_BLANK));
        }
    }

    fn before_store(context: &mut Backend, facts: &mut Facts, site: Insertion, store: Store) {
        let (builder, program) = (site.builder, &*context.program);
        let old = match store {
            Store::Field { object, field, value } => {
                let is_blank = facts.blank.contains(&(object, field));
                facts.blank.retain(|place| place.1 != field);
                if program.is_weak(field) {
                    context.call_routine(builder, Routine::PointWeakly, &[object, value]);
                    return;
                }
                if is_blank {
                    return;
                }
                builder.value(Op::GetField(field), &[object], Type::Ref)
            }
            Store::Item { array, layout, index, .. } => {
                builder.value(Op::GetItem(layout), &[array, index], Type::Ref)
            }
            Store::Items { source, array, source_index, index, count } => {
                let args = [source, array, source_index, index, count];
                context.call_routine(builder, Routine::RecountItems, &args);
                return;
            }
        };
        builder.effect(Op::Call(helpers(context).release), &[old]);
    }

    fn hold_variables(context: &mut Backend) {
        counts::run(context);
        // Nothing moves, so a frame on the shadow stack is needed only to measure recursion.
        let effects = &mut context.effects;
        let all = effects.functions.values_mut().chain(effects.indirect.values_mut());
        all.for_each(|effects| effects.collects = false);
        roots::run(context);
    }
}

/// Goes to `empty`, or goes on with an object in the first free block of its size.
fn reuse_block(program: &Program, builder: &mut Builder, shape: Shape, empty: Block) -> Value {
    let size = COUNT_PREFIX + shape.size;
    let block = builder.load_cell(Storage::Word, blocks::free_list(size));
    let found = builder.add_block(&[]);
    builder.branch(block, found, empty);
    builder.switch_to(found);
    let next = builder.load(Storage::Word, block, blocks::NEXT);
    builder.store_cell(Storage::Word, blocks::free_list(size), next);
    let outline = tables::outline(program, &program.layouts[shape.layout], shape.length, size);
    let prefix = builder.int(1 | i64::from(outline) << 32);
    builder.store(Storage::I64, block, 0, prefix);
    builder.increment(cell::LIVE_OBJECTS);
    builder.add_to(cell::ALLOCATED_BYTES, size.into());
    let address = builder.prim_with(Prim::WordAdd, block, COUNT_PREFIX.into());
    let object = builder.value(Op::RefAt, &[address], Type::Ref);
    initialize(builder, object, shape, u128::MAX);
    object
}

/// The helpers that change a count. Each takes a `ref` of any kind, null too.
#[derive(Clone, Copy)]
pub struct Helpers {
    pub retain: FuncId,
    pub release: FuncId,
}

pub fn helpers(context: &mut Backend) -> Helpers {
    let mut helper = |which, change| {
        context.helper(which, (&[Type::Ref], None), Effects::default(), |context, builder, args| {
            count(context, builder, args[0], change);
            builder.terminate(Terminator::Return(None));
        })
    };
    Helpers {
        retain: helper(Helper::Retain, Prim::WordAdd),
        release: helper(Helper::Release, Prim::WordSub),
    }
}

/// Puts the code of the helpers in place of their calls, where speed is worth more than bytes.
pub fn inline_counts(context: &mut Backend) {
    let Helpers { retain, release } = helpers(context);
    context.each_function(|context, _, function| {
        let heat = Heat::of(function);
        for &block in heat.cfg.order.iter().filter(|&&block| heat.is_hot(block)) {
            // From the end, so that each split moves only the instructions up to the one before.
            for index in (0..function.blocks[block].insts.len()).rev() {
                let inst = &function.insts[function.blocks[block].insts[index]];
                let change = match inst.op {
                    Op::Call(callee) if callee == retain => Prim::WordAdd,
                    Op::Call(callee) if callee == release => Prim::WordSub,
                    _ => continue,
                };
                let (object, origin) = (inst.args[0], inst.origin);
                function.blocks[block].insts.remove(index);
                count(context, &mut Builder::at(function, block, index, origin), object, change);
            }
        }
    });
}

/// Adds one to an object's count, or subtracts one. Null and the prebuilt objects have none.
fn count(context: &Backend, builder: &mut Builder, object: Value, change: Prim) {
    let address = builder.value(Op::AddressOf, &[object], Type::Word);
    let image_end = builder.word(context.program.image.end());
    let is_counted = builder.prim(Prim::WordLt, &[image_end, address]);
    builder.when(is_counted, |builder| {
        let block = builder.prim_with(Prim::WordSub, address, COUNT_PREFIX.into());
        let count = builder.load(Storage::Word, block, 0);
        let count = builder.prim_with(change, count, 1);
        builder.store(Storage::Word, block, 0, count);
        if change == Prim::WordSub {
            let is_dead = builder.prim(Prim::Not, &[count]);
            builder.when(is_dead, |it| _ = context.call_routine(it, Routine::Free, &[address]));
        }
    });
}
