//! Writes the primitives. Most are one Wasm instruction; the overflow tests and the divisions are
//! short sequences, since Wasm has no flags and its divisions trap and round toward zero.

use kindling_ir::{Function, InstData, Op, Prim, Value, Vector};
use wasm_encoder::{BlockType, InstructionSink, ValType};

use crate::body::Emitter;

/// Whether the op's sequence pushes an operand more than once, which must then be in a local.
pub fn repeats_operands(function: &Function, op: Op, args: &[Value]) -> bool {
    use Prim::*;
    let right = || function.as_const(args[1]).map(|constant| constant.bits as i64);
    match op {
        Op::Prim(AddOverflows | SubOverflows | MulOverflows) => right().is_none(),
        Op::Prim(IntDiv | IntRem | UintDiv | UintRem) => right().is_none_or(|b| b <= 0),
        Op::Prim(IntFloorDiv | IntMod) => right().is_none_or(|b| b <= 0 || b.count_ones() > 1),
        Op::Vector(vector) => vector.writes() || vector == Vector::Wide,
        _ => false,
    }
}

impl Emitter<'_, '_> {
    pub fn prim(&mut self, prim: Prim, args: &[Value]) {
        use Prim::*;
        match (prim, args) {
            (AddOverflows | SubOverflows | MulOverflows, &[a, b]) => self.overflows(prim, a, b),
            (IntDiv | IntRem | UintDiv | UintRem | IntFloorDiv | IntMod, &[a, b]) => {
                match self.bits(b).map(u64::cast_signed) {
                    Some(divisor @ 1..) => self.divide_by_constant(prim, a, divisor),
                    _ => self.divide(prim, a, b),
                }
            }
            (IntToWord, &[a]) => match self.nested(a) {
                Some(InstData { op: Op::Prim(WordToInt), args, .. }) => self.push(args[0]),
                _ => {
                    self.push(a);
                    self.code().i32_wrap_i64();
                }
            },
            _ => {
                self.push_all(args);
                single(&mut self.code(), prim);
            }
        }
    }

    fn overflows(&mut self, prim: Prim, a: Value, b: Value) {
        match (self.bits(a), self.bits(b)) {
            (_, Some(b)) => return self.outside(a, safe_range(prim, b as i64)),
            (Some(a), _) if prim.is_commutative() => {
                return self.outside(b, safe_range(prim, a as i64));
            }
            _ => {}
        }
        if prim == Prim::MulOverflows {
            // A product that wrapped is 2^64 or more from the true one, which floats can tell.
            for operand in [a, b] {
                self.push(operand);
                self.code().f64_convert_i64_s();
            }
            self.code().f64_mul();
            self.push_all(&[a, b]);
            self.code().i64_mul().f64_convert_i64_s().f64_sub().f64_abs();
            self.code().f64_const(((1u64 << 62) as f64).into()).f64_gt();
            return;
        }
        // A sum overflows if its sign is that of neither operand, and a difference if the operands
        // differ in sign and it has the second one's.
        let result = self.scratch();
        self.push_all(&[a, b]);
        single(
            &mut self.code(),
            if prim == Prim::AddOverflows { Prim::IntAdd } else { Prim::IntSub },
        );
        self.code().local_tee(result);
        self.push(a);
        self.code().i64_xor();
        match prim {
            Prim::AddOverflows => _ = self.code().local_get(result),
            _ => self.push(a),
        }
        self.push(b);
        self.code().i64_xor().i64_and().i64_const(0).i64_lt_s();
    }

    /// Pushes whether a factor takes more than 32 bits. If neither does, the product fits.
    pub fn either_is_wide(&mut self, a: Value, b: Value) {
        for operand in [a, b] {
            self.push(operand);
            self.code().i64_const(i32::MIN.into()).i64_sub();
        }
        self.code().i64_or().i64_const(32).i64_shr_u().i32_wrap_i64();
    }

    fn outside(&mut self, value: Value, (low, high): (i64, i64)) {
        self.push(value);
        let mut code = self.code();
        match (low, high) {
            (i64::MIN, _) => code.i64_const(high).i64_gt_s(),
            (_, i64::MAX) => code.i64_const(low).i64_lt_s(),
            _ => code.i64_const(low).i64_sub().i64_const(high.wrapping_sub(low)).i64_gt_u(),
        };
    }

    /// The engines turn a division by a constant into a multiplication.
    fn divide_by_constant(&mut self, prim: Prim, a: Value, divisor: i64) {
        let is_power = divisor.count_ones() == 1;
        self.push(a);
        match prim {
            Prim::IntFloorDiv if is_power => {
                self.code().i64_const(divisor.ilog2().into()).i64_shr_s();
            }
            Prim::IntMod if is_power => _ = self.code().i64_const(divisor - 1).i64_and(),
            Prim::IntFloorDiv | Prim::IntMod => {
                // For a negative dividend, a // d is ~(~a // d).
                let sign = self.scratch();
                if prim == Prim::IntMod {
                    self.push(a);
                }
                self.push(a);
                self.code().i64_const(63).i64_shr_s().local_tee(sign).i64_xor();
                self.code().i64_const(divisor).i64_div_u().local_get(sign).i64_xor();
                if prim == Prim::IntMod {
                    self.code().i64_const(divisor).i64_mul().i64_sub();
                }
            }
            _ => single(self.code().i64_const(divisor), prim),
        }
    }

    fn divide(&mut self, prim: Prim, a: Value, b: Value) {
        if matches!(prim, Prim::IntDiv | Prim::IntFloorDiv) {
            // Dividing by 0 or -1 can trap, and multiplying gives what is wanted.
            self.push(b);
            self.code().i64_const(1).i64_add().i64_const(1).i64_gt_u();
            self.hint(true);
            self.code().if_(BlockType::Result(ValType::I64));
            self.push_all(&[a, b]);
            self.code().i64_div_s();
            if prim == Prim::IntFloorDiv {
                let rest = self.scratch();
                self.code().local_tee(rest);
                self.push(a);
                self.code().local_get(rest);
                self.push(b);
                self.code().i64_mul().i64_sub().local_set(rest);
                self.was_rounded_up(rest, b);
                self.code().i64_extend_i32_u().i64_sub();
            }
            self.code().else_();
            self.push_all(&[a, b]);
            self.code().i64_mul().end();
            return;
        }
        // Divides by 1 in place of 0.
        self.push_all(&[a, b, b]);
        self.code().i64_eqz().i64_extend_i32_u().i64_or();
        if prim != Prim::IntMod {
            return single(&mut self.code(), prim);
        }
        let rest = self.scratch();
        self.code().i64_rem_s().local_tee(rest);
        self.push(b);
        self.code().i64_const(0);
        self.was_rounded_up(rest, b);
        self.code().select().i64_add();
    }

    /// Pushes whether the remainder is not zero and differs from the divisor in sign.
    fn was_rounded_up(&mut self, rest: u32, divisor: Value) {
        self.code().local_get(rest);
        self.push(divisor);
        self.code().i64_xor().i64_const(0).i64_lt_s();
        self.code().local_get(rest).i64_const(0).i64_ne().i32_and();
    }
}

/// The left operands for which an operation with this right one does not overflow.
fn safe_range(prim: Prim, right: i64) -> (i64, i64) {
    let (min, max, right) = (i128::from(i64::MIN), i128::from(i64::MAX), i128::from(right));
    let (low, high) = match (prim, right) {
        (Prim::AddOverflows, _) => (min - right, max - right),
        (Prim::SubOverflows, _) => (min + right, max + right),
        (_, 0) => (min, max),
        (_, 1..) => (min / right, max / right),
        _ => (max / right, min / right),
    };
    (low.max(min) as i64, high.min(max) as i64)
}

/// The instruction for a primitive whose operands are on the stack.
fn single(code: &mut InstructionSink, prim: Prim) {
    use Prim::*;
    match prim {
        IntAdd => code.i64_add(),
        IntSub => code.i64_sub(),
        IntMul => code.i64_mul(),
        IntDiv => code.i64_div_s(),
        IntRem => code.i64_rem_s(),
        UintDiv => code.i64_div_u(),
        UintRem => code.i64_rem_u(),
        IntAnd => code.i64_and(),
        IntOr => code.i64_or(),
        IntXor => code.i64_xor(),
        IntShl => code.i64_shl(),
        IntShr => code.i64_shr_s(),
        UintShr => code.i64_shr_u(),
        IntLeadingZeros => code.i64_clz(),
        IntTrailingZeros => code.i64_ctz(),
        IntOnes => code.i64_popcnt(),
        IntEq => code.i64_eq(),
        IntNe => code.i64_ne(),
        IntLt => code.i64_lt_s(),
        IntLe => code.i64_le_s(),
        UintLt => code.i64_lt_u(),
        UintLe => code.i64_le_u(),
        FloatAdd => code.f64_add(),
        FloatSub => code.f64_sub(),
        FloatMul => code.f64_mul(),
        FloatDiv => code.f64_div(),
        FloatNeg => code.f64_neg(),
        FloatAbs => code.f64_abs(),
        FloatSqrt => code.f64_sqrt(),
        FloatFloor => code.f64_floor(),
        FloatCeil => code.f64_ceil(),
        FloatTrunc => code.f64_trunc(),
        FloatCopysign => code.f64_copysign(),
        FloatSingle => code.f32_demote_f64().f64_promote_f32(),
        FloatEq => code.f64_eq(),
        FloatNe => code.f64_ne(),
        FloatLt => code.f64_lt(),
        FloatLe => code.f64_le(),
        IntToFloat => code.f64_convert_i64_s(),
        UintToFloat => code.f64_convert_i64_u(),
        FloatToInt => code.i64_trunc_sat_f64_s(),
        FloatToUint => code.i64_trunc_sat_f64_u(),
        FloatToBits => code.i64_reinterpret_f64(),
        BitsToFloat => code.f64_reinterpret_i64(),
        WordToInt => code.i64_extend_i32_u(),
        IntToWord => code.i32_wrap_i64(),
        Not => code.i32_eqz(),
        WordAdd => code.i32_add(),
        WordSub => code.i32_sub(),
        WordMul => code.i32_mul(),
        WordAnd => code.i32_and(),
        WordOr => code.i32_or(),
        WordXor => code.i32_xor(),
        WordShl => code.i32_shl(),
        WordShr => code.i32_shr_u(),
        WordEq | RefEq => code.i32_eq(),
        WordNe | RefNe => code.i32_ne(),
        WordLt => code.i32_lt_u(),
        WordLe => code.i32_le_u(),
        IntFloorDiv | IntMod | AddOverflows | SubOverflows | MulOverflows => {
            unreachable!("{} is a sequence", prim.name())
        }
    };
}
