//! Writes the vector ops. No local holds a vector, so what is needed twice is loaded twice. The
//! engines merge such loads, and move the splats out of loops.

use kindling_ir::{Value, Vector};
use wasm_encoder::{MemArg, MemArgTarget};

use crate::body::Emitter;

/// An access at this offset from an address of any alignment.
pub fn unaligned(offset: u32) -> MemArg {
    MemArg { offset: offset.into(), align: 0, target: MemArgTarget::Memory(0), ordering: None }
}

impl Emitter<'_, '_> {
    pub fn vector(&mut self, vector: Vector, args: &[Value]) {
        match vector {
            Vector::Equal => {
                self.load_vector(args[0], 0);
                self.splat(args[1]);
                self.code().i8x16_eq().i8x16_bitmask();
            }
            Vector::Among => {
                self.among(args[0], args[1], args[2]);
                self.code().i8x16_bitmask();
            }
            Vector::Same => {
                args.iter().for_each(|&address| self.load_vector(address, 0));
                self.code().i8x16_eq().i8x16_bitmask();
            }
            Vector::Wide => {
                self.narrow(args[0], |this| {
                    this.push(args[1]);
                    this.code().i32x4_splat().v128_and().v128_const(0).i32x4_eq();
                });
                self.code().i8x16_narrow_i16x8_s().i8x16_bitmask().i32_const(0xffff).i32_xor();
            }
            Vector::Flip => {
                self.push(args[0]);
                self.among(args[1], args[2], args[3]);
                self.splat(args[4]);
                self.code().v128_and();
                self.load_vector(args[1], 0);
                self.code().v128_xor().v128_store(unaligned(0));
            }
            Vector::Widen => {
                for quarter in 0..4 {
                    self.push_all(args);
                    let mut code = self.code();
                    code.v128_load32_zero(unaligned(4 * quarter));
                    code.i16x8_extend_low_i8x16_u().i32x4_extend_low_i16x8_u();
                    code.v128_store(unaligned(16 * quarter));
                }
            }
            Vector::Narrow => {
                self.push(args[0]);
                self.narrow(args[1], |_| {});
                self.code().i8x16_narrow_i16x8_u().v128_store(unaligned(0));
            }
        }
    }

    fn load_vector(&mut self, address: Value, offset: u32) {
        self.push(address);
        self.code().v128_load(unaligned(offset));
    }

    /// Loads 16 `u32`s, passes each four through `map`, and pushes them as two vectors of `i16`s.
    fn narrow(&mut self, address: Value, map: impl Fn(&mut Self)) {
        for half in [0, 32] {
            for offset in [half, half + 16] {
                self.load_vector(address, offset);
                map(self);
            }
            self.code().i16x8_narrow_i32x4_s();
        }
    }

    fn splat(&mut self, byte: Value) {
        self.push(byte);
        self.code().i8x16_splat();
    }

    /// x86 compares only signed bytes, so both sides are moved by half of the range.
    fn among(&mut self, address: Value, first: Value, count: Value) {
        let splat_moved = |this: &mut Self, byte| {
            this.push(byte);
            this.code().i32_const(0x80).i32_xor().i8x16_splat();
        };
        self.load_vector(address, 0);
        splat_moved(self, first);
        self.code().i8x16_sub();
        splat_moved(self, count);
        self.code().i8x16_lt_s();
    }
}
