//! A switch becomes a binary search whose leaves are `br_table`s over dense runs of cases, or a few
//! comparisons.

use kindling_ir::{InstData, Op, Prim, Storage, Target, Value};
use wasm_encoder::BlockType;

use crate::body::Emitter;

/// Up to this many cases are tested one by one.
const FEW: usize = 3;
/// A table may have this many entries for each case.
const SPARSENESS: u64 = 8;
/// JavaScript engines refuse a `br_table` of more than 65,520 entries.
const LONGEST_TABLE: u64 = 65_000;

/// A case's value, and the depth inside the label that it branches to.
type Case = (i64, u32);

impl<'a> Emitter<'a, '_> {
    pub fn switch(&mut self, value: Value, cases: &'a [(i64, Target)], default: &'a Target) {
        // An edge with moves gets a label of its own, after which they are made.
        let mut edges: Vec<&Target> = Vec::new();
        let mut label = |target: &'a Target| {
            if !self.has_moves(target) {
                return self.label(target.block);
            }
            let known = edges.iter().position(|&edge| edge == target);
            let index = known.unwrap_or_else(|| {
                edges.push(target);
                edges.len() - 1
            });
            self.depth + 1 + index as u32
        };
        let cases: Vec<Case> = cases.iter().map(|(case, target)| (*case, label(target))).collect();
        let default = label(default);
        for _ in &edges {
            self.code().block(BlockType::Empty);
            self.depth += 1;
        }
        self.search(value, &cases, default);
        for edge in edges.into_iter().rev() {
            self.end();
            self.jump(edge, None);
        }
    }

    fn search(&mut self, value: Value, cases: &[Case], default: u32) {
        let depth = self.depth;
        if cases.len() <= FEW {
            for &(case, label) in cases {
                self.push(value);
                self.code().i64_const(case).i64_eq().br_if(depth - label);
            }
            self.code().br(depth - default);
        } else if cases[cases.len() - 1].0.abs_diff(cases[0].0)
            < LONGEST_TABLE.min(SPARSENESS * cases.len() as u64)
        {
            self.table(value, cases, default);
        } else {
            let (low, high) = cases.split_at(cases.len() / 2);
            self.push(value);
            self.code().i64_const(high[0].0).i64_lt_s();
            self.begin_if();
            self.search(value, low, default);
            self.end();
            self.search(value, high, default);
        }
    }

    fn table(&mut self, value: Value, cases: &[Case], default: u32) {
        let depth = self.depth;
        let (first, last) = (cases[0].0, cases[cases.len() - 1].0);
        let base = if (0..SPARSENESS as i64).contains(&first) { 0 } else { first };
        let mut distances = vec![depth - default; last.abs_diff(base) as usize + 1];
        for &(case, label) in cases {
            distances[case.abs_diff(base) as usize] = depth - label;
        }
        let push_index = |emitter: &mut Self| {
            emitter.push(value);
            if base != 0 {
                emitter.code().i64_const(base).i64_sub();
            }
        };
        // The table tests only the low half.
        if !(self.fits_word(value) && base >= 0 && last <= u32::MAX.into()) {
            push_index(self);
            self.code().i64_const(distances.len() as i64).i64_ge_u();
            self.hint(false);
            self.code().if_(BlockType::Empty).br(depth + 1 - default).end();
        }
        push_index(self);
        self.code().i32_wrap_i64().br_table(distances, depth - default);
    }

    fn fits_word(&self, value: Value) -> bool {
        let Some(inst) = self.trees.definition(value) else { return false };
        let InstData { op, ref args, .. } = self.function.insts[inst];
        let program = self.linker.program;
        let storage = match op {
            Op::Prim(Prim::WordToInt) => return true,
            Op::Prim(Prim::IntAnd) => {
                return self.bits(args[1]).is_some_and(|mask| mask >> 32 == 0);
            }
            Op::GetField(field) => program.fields[field].storage,
            Op::GetItem(array) | Op::GetFrozenItem(array) => program.items(array).storage,
            _ => return false,
        };
        matches!(storage, Storage::U8 | Storage::U16 | Storage::U32)
    }
}
