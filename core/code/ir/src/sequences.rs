//! Short sequences of instructions that both the program and its traces contain.

use kindling_abi::{cell, header};

use crate::{Block, Builder, Op, Place, Prim, Program, Service, Storage, Type, Value};

/// Goes to `granted` if the host raises the limit. Only the hosts that poll have small stacks, and
/// for the others this call would cost registers.
pub fn ask_for_more_stack(builder: &mut Builder, program: &Program, granted: Block) {
    if program.polls {
        let answer = builder.value(Op::Host(Service::MoreStack), &[], Type::Int);
        let (is_granted, refused) =
            (builder.prim(Prim::IntToWord, &[answer]), builder.add_cold_block(&[]));
        builder.branch(is_granted, granted, refused);
        builder.switch_to(refused);
    }
}

/// Adds an origin to the exception's traceback, which has this length. A full one gets it in the word
/// after its end.
pub fn append_to_traceback(builder: &mut Builder, length: Value, origin: Value) {
    let offset = builder.prim_with(Prim::WordShl, length, 2);
    builder.store(Storage::Word, offset, cell::TRACEBACK, origin);
    let has_room = builder.prim_with(Prim::WordLt, length, kindling_abi::TRACEBACK_LIMIT.into());
    let length = builder.prim(Prim::WordAdd, &[length, has_room]);
    builder.store_cell(Storage::Word, cell::TRACEBACK_LENGTH, length);
}

/// Before a write to a quasi-immutable place: tells the JIT, if compiled code depends on the object.
pub fn invalidate_if_watched(builder: &mut Builder, object: Value, place: Place) {
    let flags = builder.load(Storage::Half, object, header::FLAGS_OFFSET);
    let watched = builder.prim_with(Prim::WordAnd, flags, header::WATCHED.into());
    builder.rarely(watched, |builder| {
        let (place, origin) =
            (builder.word(place.to_bits()), builder.word(builder.origin.as_u32()));
        builder.value(Op::Host(Service::JitInvalidate), &[object, place, origin], Type::Int);
    });
}

/// Counts so much work down for the profiler, and gives whether it is due for a look at the clock.
pub fn count_work(builder: &mut Builder, work: Value) -> Value {
    let left = builder.load_cell(Storage::Word, cell::WORK_LEFT);
    let left = builder.prim(Prim::WordSub, &[left, work]);
    builder.store_cell(Storage::Word, cell::WORK_LEFT, left);
    let most = builder.word(i32::MAX as u32);
    builder.prim(Prim::WordLt, &[most, left])
}
