//! The policy for `kindling.collector`: objects are bumped off a nursery, and a barrier reports the
//! old ones that are written.

use kindling_abi::{cell, header};
use kindling_analysis::Effects;
use kindling_ir::{
    Block, Builder, FuncId, InstData, Items, Op, Prim, Program, Routine, Storage, Target,
    Terminator, Type, Value,
};
use smallvec::SmallVec;

use super::allocation::{
    LAYOUT_AND_LENGTH, Shape, allocating, any_helper, call_allocator, catch, initialize,
    raise_unless,
};
use super::{Insertion, Policy, Store, roots};
use crate::{Backend, Helper};

/// The most that several objects take in one bump.
const LARGEST_BUMP: u32 = 1024;
/// The largest array that is cleared by a loop, which is quicker to start than a `memory.fill`.
const LARGEST_LOOPED: u32 = 512;
/// How far an allocation looks ahead for the stores that fill it.
const LOOKAHEAD: usize = 128;

pub struct Generational;

#[derive(Clone, Default)]
pub struct Facts {
    /// Objects that need no barrier: since the last collection they were made or remembered.
    exempt: SmallVec<[Value; 4]>,
    /// What the last bump took for the allocations that follow: an address, and offsets from it.
    reserved: Option<(Value, std::ops::Range<u32>)>,
}

impl Policy for Generational {
    type Facts = Facts;

    fn meet(facts: &mut Facts, other: &Facts) {
        facts.exempt.retain(|object| other.exempt.contains(object));
    }

    fn enter_quiet_loop(_: &mut Facts) {}

    fn pass_over(context: &Backend, facts: &mut Facts, op: Op) {
        if context.effects.collects(op) {
            facts.exempt.clear();
        }
    }

    fn hold_variables(context: &mut Backend) {
        roots::run(context);
    }

    fn allocate(context: &mut Backend, facts: &mut Facts, mut site: Insertion, inst: &InstData) {
        let Some(object) = inst.result else { return };
        if let Some(shape) = Shape::of(context.program, site.builder.function, inst) {
            let (base, offsets) = facts.reserved.take().unwrap_or_else(|| {
                facts.exempt.clear();
                let bytes = bytes_to_bump(context, &site, shape.size);
                (bump(context, &mut site, bytes), 0..bytes)
            });
            let address = match offsets.start {
                0 => base,
                offset => site.builder.prim_with(Prim::WordAdd, base, offset.into()),
            };
            site.builder.insert_defining(Op::RefAt, &[address], Some(object));
            let rest = offsets.start + shape.size..offsets.end;
            let unfilled = unfilled_bytes(context.program, &site, object, shape, rest.len() as u32);
            initialize(site.builder, object, shape, unfilled);
            facts.reserved = (!rest.is_empty()).then_some((base, rest));
        } else {
            facts.exempt.clear();
            let (Op::New(id) | Op::NewArray(id)) = inst.op else { unreachable!("an allocation") };
            let helper = match context.program.layouts[id].items {
                Some(items) => array_helper(context, items),
                None => any_helper(context),
            };
            call_allocator(&mut site, helper, inst);
        }
        facts.exempt.push(object);
    }

    fn before_store(context: &mut Backend, facts: &mut Facts, site: Insertion, store: Store) {
        let builder = site.builder;
        let (routine, args, value): (_, &[Value], _) = match store {
            Store::Field { object, value, .. } => (Routine::Remember, &[object], Some(value)),
            Store::Item { array, index, value, .. } => {
                (Routine::RememberItems, &[array, index, builder.int(1)], Some(value))
            }
            Store::Items { array, index, count, .. } => {
                (Routine::RememberItems, &[array, index, count], None)
            }
        };
        let is_prebuilt = value.is_some_and(|value| builder.function.as_const(value).is_some());
        if is_prebuilt || facts.exempt.contains(&args[0]) {
            return;
        }
        if site.is_hot {
            barrier(context, builder, routine, args);
        } else {
            let types = &[Type::Ref, Type::Int, Type::Int][..args.len()];
            let helper = context.helper(
                Helper::Barrier(routine),
                (types, None),
                Effects::default(),
                |cx, b, args| {
                    barrier(cx, b, routine, args);
                    b.terminate(Terminator::Return(None));
                },
            );
            builder.effect(Op::Call(helper), args);
        }
        if routine == Routine::Remember {
            facts.exempt.push(args[0]);
        }
    }
}

fn barrier(context: &Backend, builder: &mut Builder, routine: Routine, args: &[Value]) {
    let flags = builder.load(Storage::Byte, args[0], header::FLAGS_OFFSET);
    let is_needed = builder.prim_with(Prim::WordAnd, flags, header::NEEDS_BARRIER.into());
    builder.rarely(is_needed, |builder| _ = context.call_routine(builder, routine, args));
}

/// One bump also serves the allocations that follow before the collector can run.
fn bytes_to_bump(context: &Backend, site: &Insertion, mut bytes: u32) -> u32 {
    let function = &*site.builder.function;
    for inst in site.following.iter().map(|&inst| &function.insts[inst]) {
        match Shape::of(context.program, function, inst) {
            Some(shape) if bytes + shape.size <= LARGEST_BUMP => bytes += shape.size,
            _ if context.effects.collects(inst.op) => break,
            _ => {}
        }
    }
    bytes
}

/// Gives the address of that many bytes of the nursery.
fn bump(context: &mut Backend, site: &mut Insertion, bytes: u32) -> Value {
    let bytes = site.builder.word(bytes);
    let join = site.is_hot.then(|| {
        let builder = &mut *site.builder;
        let (slow, join) = (builder.add_cold_block(&[]), builder.add_block(&[Type::Word]));
        let (top, _) = try_bump(builder, bytes, slow);
        builder.jump(join, &[top]);
        builder.switch_to(slow);
        join
    });
    let address = site.builder.value(Op::Call(bump_helper(context)), &[bytes], Type::Word);
    catch(site);
    let Some(join) = join else { return address };
    site.builder.jump(join, &[address]);
    site.builder.switch_to(join);
    site.builder.param(join, 0)
}

/// Goes to `full`, or goes on with the start and the end of what it has taken.
fn try_bump(builder: &mut Builder, bytes: Value, full: Block) -> (Value, Value) {
    let top = builder.load_cell(Storage::Word, cell::NURSERY_TOP);
    let next = builder.prim(Prim::WordAdd, &[top, bytes]);
    let end = builder.load_cell(Storage::Word, cell::NURSERY_END);
    let is_full = builder.prim(Prim::WordLt, &[end, next]);
    let fits = builder.add_block(&[]);
    builder.branch(is_full, full, fits);
    builder.switch_to(fits);
    builder.store_cell(Storage::Word, cell::NURSERY_TOP, next);
    (top, next)
}

/// A bit for each byte of the object that could be read before it is written. No collection comes
/// before the `reserved` bytes are used up.
fn unfilled_bytes(
    program: &Program,
    site: &Insertion,
    object: Value,
    shape: Shape,
    mut reserved: u32,
) -> u128 {
    let function = &*site.builder.function;
    let bytes = |offset: u32, size: u32| u128::MAX.unbounded_shr(128 - size).unbounded_shl(offset);
    let of_field = |id| bytes(program.fields[id].offset, program.fields[id].storage.size());
    let layout = &program.layouts[shape.layout];
    let mut unfilled = match layout.items {
        Some(items) => bytes(0, items.offset + shape.length * items.storage.size()),
        None => layout.fields.iter().map(|&id| of_field(id)).sum(),
    };
    let mut read = 0;
    for inst in site.following.iter().take(LOOKAHEAD).map(|&inst| &function.insts[inst]) {
        let on_object = inst.args.first() == Some(&object);
        match (inst.op, layout.items) {
            (Op::SetField(field), _) if on_object => unfilled &= !of_field(field),
            (Op::SetItem(_), Some(Items { storage, offset })) if on_object => {
                let index = function.as_const(inst.args[1]).map(|index| index.bits);
                if let Some(index) = index.filter(|&index| index < shape.length.into()) {
                    unfilled &= !bytes(offset + index as u32 * storage.size(), storage.size());
                }
            }
            (Op::GetField(field), _) if layout.fields.contains(&field) => {
                read |= unfilled & of_field(field);
            }
            (Op::GetItem(_) | Op::GetFrozenItem(_) | Op::CopyItems(_), None) => {}
            (Op::GetField(_) | Op::SetField(_) | Op::SetItem(_) | Op::Length | Op::ClassOf, _) => {}
            (Op::Prim(_) | Op::Select | Op::Check(_) | Op::LoadConstant(..), _) => {}
            _ => match Shape::of(program, function, inst) {
                Some(next) if reserved > 0 => reserved -= next.size,
                _ => break,
            },
        }
    }
    unfilled | read
}

/// `(bytes) -> address`: the helper that takes bytes from the nursery, and collects if it must.
fn bump_helper(context: &mut Backend) -> FuncId {
    let signature = (&[Type::Word][..], Some(Type::Word));
    context.helper(Helper::Bump, signature, allocating(), |context, builder, params| {
        let (attempt, full) = (builder.add_block(&[]), builder.add_cold_block(&[]));
        builder.jump(attempt, &[]);
        builder.switch_to(attempt);
        let (top, _) = try_bump(builder, params[0], full);
        builder.terminate(Terminator::Return(Some(top)));

        builder.switch_to(full);
        let outcome = context.call_routine(builder, Routine::Reserve, params);
        raise_unless(context, builder, outcome, attempt.into());
    })
}

/// Like [`any_helper`], with a quick way for the short arrays with items of this size.
fn array_helper(context: &mut Backend, Items { storage, offset }: Items) -> FuncId {
    context.helper(
        Helper::NewArray(offset, storage.size()),
        LAYOUT_AND_LENGTH,
        allocating(),
        |context, builder, params| {
            let (layout, length) = (params[0], params[1]);
            let [short, done] = [(); 2].map(|()| builder.add_block(&[]));
            let (clear, slow) = (builder.add_block(&[Type::Word]), builder.add_cold_block(&[]));
            let longest = LARGEST_LOOPED / storage.size();
            let is_short = builder.prim_with(Prim::UintLe, length, longest.into());
            builder.branch(is_short, short, slow);

            builder.switch_to(short);
            let count = builder.prim(Prim::IntToWord, &[length]);
            let bytes = builder.prim_with(Prim::WordShl, count, storage.size().ilog2().into());
            let bytes = builder.prim_with(
                Prim::WordAdd,
                bytes,
                (offset + kindling_abi::ALIGNMENT - 1).into(),
            );
            let bytes = builder.prim_with(
                Prim::WordAnd,
                bytes,
                kindling_abi::ALIGNMENT.wrapping_neg().into(),
            );
            let (start, end) = try_bump(builder, bytes, slow);
            builder.jump(clear, &[start]);

            // The collector leaves room after the nursery for the last round to overshoot.
            builder.switch_to(clear);
            let (cursor, zero) = (builder.param(clear, 0), builder.int(0));
            (1..=4).for_each(|word| builder.store(Storage::I64, cursor, 8 * word, zero));
            let cursor = builder.prim_with(Prim::WordAdd, cursor, 32);
            let goes_on = builder.prim(Prim::WordLt, &[cursor, end]);
            builder.branch(goes_on, Target::new(clear, &[cursor]), done);

            builder.switch_to(done);
            builder.store(Storage::Word, start, 0, layout);
            builder.store(Storage::Word, start, kindling_abi::LENGTH_OFFSET, count);
            let array = builder.value(Op::RefAt, &[start], Type::Ref);
            builder.terminate(Terminator::Return(Some(array)));

            builder.switch_to(slow);
            builder.terminate(Terminator::TailCall {
                callee: any_helper(context),
                args: params.into(),
            });
        },
    )
}
