//! What the allocations of both policies share: the call of the run time, and its failure.

use kindling_analysis::{Effects, Raises};
use kindling_ir::{
    Builder, Const, FuncId, InstData, Op, Prim, Routine, Target, Terminator, Type, Value,
};

use super::Insertion;
use crate::{Backend, Helper};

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
