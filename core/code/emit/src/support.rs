//! The two functions that the emitter writes itself. The program exports them, and traces import them.

use kindling_ir::{Service, Storage};
use wasm_encoder::{BlockType, Function};

use crate::ops::{load, store};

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

/// `(to, from, bytes)`: `memory.copy`, which engines do by a call into their run time, with a
/// quicker way for a few bytes. That takes as many from each end, and reads all before it writes.
pub fn copy() -> Function {
    use Storage::{I64, U8, U16, U32};
    let (to, from, bytes) = (0, 1, 2);
    let mut body = Function::new([]);
    let code = &mut body.instructions();
    for (storage, count) in [(U8, 1), (U16, 1), (U32, 1), (I64, 1), (I64, 2)] {
        let half = (storage.size() * count) as i32;
        let offsets = (0..count).map(|index| index * storage.size());
        code.local_get(bytes).i32_const(half).i32_sub().i32_const(half).i32_le_u();
        code.if_(BlockType::Empty);
        for offset in offsets.clone() {
            load(code.local_get(to).local_get(from), storage, offset);
            for base in [to, from] {
                code.local_get(base).local_get(bytes).i32_add().i32_const(half).i32_sub();
            }
            load(code, storage, offset);
        }
        offsets
            .rev()
            .flat_map(|offset| [offset; 2])
            .for_each(|offset| store(code, storage, offset));
        code.return_().end();
    }
    code.local_get(bytes).if_(BlockType::Empty);
    code.local_get(to).local_get(from).local_get(bytes).memory_copy(0, 0).end();
    code.end();
    body
}
