//! The functions that the emitter writes itself. Traces import `fatal` and `copy` from the program.

use kindling_ir::{Service, Storage};
use wasm_encoder::{BlockType, Function, InstructionSink, ValType};

use crate::ops::{load, store};
use crate::vectors::unaligned;

/// A failed check passes one word: its origin, then its fault in this many bits.
pub const FAULT_BITS: u32 = 4;

/// `(i32)`: passes the word of a failed check to the host.
pub fn fatal(host: u32) -> Function {
    let mut body = Function::new([]);
    let mut code = body.instructions();
    code.i32_const(Service::Fatal as i32);
    code.local_get(0).i32_const(FAULT_BITS as i32).i32_shr_u().i64_extend_i32_u();
    code.local_get(0).i32_const((1 << FAULT_BITS) - 1).i32_and().i64_extend_i32_u();
    code.i64_const(0).i64_const(0).call(host).unreachable().end();
    body
}

const TO: u32 = 0;
const FROM: u32 = 1;
const BYTES: u32 = 2;

/// `(to, from, bytes)`: `memory.copy`, with a quicker way for up to 128 bytes. That copies pieces
/// which may overlap one another, and reads all of them before it writes.
///
/// Engines do `memory.copy` by a call into their run time. That is left to a tail call of
/// [`long_copy`], so that this function has no registers to save.
pub fn copy(long_copy: u32) -> Function {
    let (middle, last) = (3, 4);
    let mut body = Function::new([(2, ValType::I32)]);
    let code = &mut body.instructions();
    let if_at_most = |code: &mut InstructionSink, bytes: u32| {
        code.local_get(BYTES).i32_const(bytes as i32).i32_le_u().if_(BlockType::Empty);
    };
    let set_last = |code: &mut InstructionSink, size: u32| {
        code.local_get(BYTES).i32_const(size as i32).i32_sub().local_set(last);
    };

    // Short lengths vary the most, so they are told apart by arithmetic and only one branch.
    if_at_most(code, 16);
    if_at_most(code, 3);
    code.local_get(BYTES).i32_eqz().br_if(2);
    set_last(code, 1);
    code.local_get(BYTES).i32_const(1).i32_shr_u().local_set(middle);
    copy_pieces(code, Some(Storage::U8), &[(None, 0), (Some(middle), 0), (Some(last), 0)]);
    code.end();
    set_last(code, 4);
    code.local_get(BYTES).i32_const(3).i32_shr_u().i32_const(2).i32_shl().local_set(middle);
    code.local_get(last).local_get(middle).i32_sub().local_set(BYTES);
    let starts = [None, Some(middle), Some(BYTES), Some(last)];
    copy_pieces(code, Some(Storage::U32), &starts.map(|start| (start, 0)));
    code.end();

    for half in [16, 32, 64] {
        if_at_most(code, 2 * half);
        set_last(code, half);
        let from_each_end = |offset| [(None, offset), (Some(last), offset)];
        let pieces: Vec<_> = (0..half).step_by(16).flat_map(from_each_end).collect();
        copy_pieces(code, None, &pieces);
        code.end();
    }
    code.local_get(TO).local_get(FROM).local_get(BYTES).return_call(long_copy).end();
    body
}

/// Copies the pieces and returns. Each starts at the sum of a local, if any, and a constant. With no
/// `storage` it is a vector.
fn copy_pieces(
    code: &mut InstructionSink,
    storage: Option<Storage>,
    pieces: &[(Option<u32>, u32)],
) {
    for &(local, offset) in pieces {
        for base in [TO, FROM] {
            code.local_get(base);
            if let Some(local) = local {
                code.local_get(local).i32_add();
            }
        }
        match storage {
            Some(storage) => load(code, storage, offset),
            None => _ = code.v128_load(unaligned(offset)),
        }
    }
    for &(_, offset) in pieces.iter().rev() {
        match storage {
            Some(storage) => store(code, storage, offset),
            None => _ = code.v128_store(unaligned(offset)),
        }
    }
    code.return_();
}

/// `(to, from, bytes)`.
pub fn long_copy() -> Function {
    let mut body = Function::new([]);
    body.instructions().local_get(TO).local_get(FROM).local_get(BYTES).memory_copy(0, 0).end();
    body
}
