//! What the allocations of both policies share: small objects that are made in place, the call of
//! the run time, and its failure.

use kindling_analysis::{Effects, Raises};
use kindling_ir::{
    Builder, Const, FuncId, Function, InstData, LayoutId, Op, Prim, Program, Routine, Storage,
    Target, Terminator, Type, Value, first_word,
};

use super::Insertion;
use crate::{Backend, Helper};

/// The largest object that is cleared store by store.
const LARGEST_UNROLLED: u32 = 128;

/// A small object whose size is a constant.
#[derive(Clone, Copy)]
pub struct Shape {
    pub layout: LayoutId,
    pub length: u32,
    pub size: u32,
}

impl Shape {
    pub fn of(program: &Program, function: &Function, inst: &InstData) -> Option<Shape> {
        let (layout, length) = match inst.op {
            Op::New(layout) => (layout, 0),
            Op::NewArray(layout) => {
                (layout, function.as_const(inst.args[0])?.bits.try_into().ok()?)
            }
            _ => return None,
        };
        let size = program.layouts[layout].size(u64::from(length)).try_into().ok()?;
        let is_plain = !program.layouts[layout].needs_registration() && inst.result.is_some();
        (is_plain && size <= LARGEST_UNROLLED).then_some(Shape { layout, length, size })
    }
}

/// Writes the header, and clears each word with a byte whose bit is set in `unfilled`.
pub fn initialize(builder: &mut Builder, object: Value, shape: Shape, unfilled: u128) {
    let first = builder.int(first_word(shape.layout, shape.length.into()) as i64);
    builder.store(Storage::I64, object, 0, first);
    let zero = builder.int(0);
    for offset in (8..shape.size).step_by(8).filter(|offset| unfilled >> offset & 0xff != 0) {
        builder.store(Storage::I64, object, offset, zero);
    }
}

/// Replaces a `new` or a `new_array` by a call of a helper that takes a layout and a length.
pub fn call_allocator(site: &mut Insertion, helper: FuncId, inst: &InstData) {
    let (Op::New(id) | Op::NewArray(id)) = inst.op else { unreachable!("an allocation") };
    let length = inst.args.first().copied().unwrap_or_else(|| site.builder.int(0));
    let layout = site.builder.word(id.as_u32());
    site.builder.insert_defining(Op::Call(helper), &[layout, length], inst.result);
    catch(site);
}

/// Gives the site's handler to the call that was just inserted.
pub fn catch(site: &mut Insertion) {
    if let Some(handler) = site.handler.take() {
        let normal = site.builder.add_block(&[]);
        site.builder.terminate(Terminator::Try { normal: normal.into(), handler });
        site.builder.switch_to(normal);
    }
}

pub fn allocating() -> Effects {
    Effects { raises: Raises::OnExhaustion, collects: true, ..Effects::default() }
}

pub fn raise_unless(context: &Backend, builder: &mut Builder, outcome: Value, success: Target) {
    let has_failed = builder.prim_with(Prim::IntEq, outcome, 0);
    let failure = builder.add_cold_block(&[]);
    builder.branch(has_failed, failure, success);
    builder.switch_to(failure);
    let exception = builder.constant(Const::object(context.program.memory_error));
    builder.terminate(Terminator::Raise(exception));
}

pub const LAYOUT_AND_LENGTH: (&[Type], Option<Type>) = (&[Type::Word, Type::Int], Some(Type::Ref));

/// Leaves an object of any kind to the run time.
pub fn any_helper(context: &mut Backend) -> FuncId {
    context.helper(Helper::New, LAYOUT_AND_LENGTH, allocating(), |context, builder, params| {
        let address = context.call_routine(builder, Routine::Allocate, params);
        let success = builder.add_block(&[]);
        raise_unless(context, builder, address, success.into());
        builder.switch_to(success);
        let object = builder.decode_bits(address, Type::Ref);
        builder.terminate(Terminator::Return(Some(object)));
    })
}
