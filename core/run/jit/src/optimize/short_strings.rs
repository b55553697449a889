//! Comparisons with a string of a few characters, done in the trace with no call and no guard. A
//! string that is made only to be compared then stays virtual.

use kindling_ir::{Builtin, FuncId, LayoutId, Op, Prim, Type};

use super::Optimizer;
use super::calls::LastCall;
use super::strings::Run;
use crate::params::Pass;
use crate::trace::{Expr, Operand};

/// The most characters that are compared inline: where that saves an allocation, and where it saves
/// only a call.
const MAX_VIRTUAL: i64 = 8;
const MAX_REAL: i64 = 2;

/// A string of known length.
struct Short {
    text: Operand,
    layout: LayoutId,
    length: i64,
}

impl Optimizer<'_> {
    /// The result of a call that compares strings, if it need not be made.
    pub(super) fn compare_short(&mut self, callee: FuncId, args: &[Operand]) -> Option<Operand> {
        let builtin = self.context.program.functions[callee].hints.builtin()?;
        let &[a, b] = args else { return None };
        let result = match builtin {
            _ if !self.passes.has(Pass::String) => return None,
            Builtin::StrEq => {
                let most =
                    if self.is_virtual(a) || self.is_virtual(b) { MAX_VIRTUAL } else { MAX_REAL };
                let pair = |text, other| Some((self.short(text, most)?, other));
                let (short, other) = pair(b, a).or_else(|| pair(a, b))?;
                self.equals(&short, other)?
            }
            Builtin::StrCompare => {
                let single = |text| self.short(text, 1).filter(|short| short.length == 1);
                let pair = [single(a)?, single(b)?];
                let codes = pair.map(|it| self.character(it.text, it.layout, Operand::int(0)));
                self.prim(Prim::IntSub, &codes)
            }
            _ => return None,
        };
        (self.last_call, self.remover) = (LastCall::Removed, Pass::String);
        Some(result)
    }

    fn short(&self, text: Operand, most: i64) -> Option<Short> {
        let known = |op: Op| self.known(&Expr::new(op, &[text]))?.0.bits();
        let layout = LayoutId::from_u32(known(Op::ClassOf)? as u32);
        let length = known(Op::Length)? as i64;
        (length <= most && text != Operand::NULL).then_some(Short { text, layout, length })
    }

    /// `other` may be null, or of another length. Its first character is then read for each, which
    /// is harmless: even an empty string has room for one, and so has address 0.
    fn equals(&mut self, short: &Short, other: Operand) -> Option<Operand> {
        let Run { text, start, length } = self.as_run(other)?;
        let is_as_long = self.prim(Prim::IntEq, &[length, Operand::int(short.length)]);
        let exists = self.prim(Prim::RefNe, &[other, Operand::NULL]);
        let mut is_equal = self.both(exists, is_as_long);
        for offset in (0..short.length).map(Operand::int) {
            if self.knowledge.truth(is_equal) == Some(false) {
                break;
            }
            let index = self.prim(Prim::IntAdd, &[start, offset]);
            let choice = Expr::new(Op::Select, &[is_as_long, index, Operand::int(0)]);
            let index = self.compute(choice, Type::Int);
            let theirs = self.character(text, short.layout, index);
            let ours = self.character(short.text, short.layout, offset);
            let is_same = self.prim(Prim::IntEq, &[theirs, ours]);
            is_equal = self.both(is_equal, is_same);
        }
        Some(is_equal)
    }

    fn character(&mut self, text: Operand, layout: LayoutId, index: Operand) -> Operand {
        self.compute(Expr::new(Op::GetFrozenItem(layout), &[text, index]), Type::Int)
    }

    fn both(&mut self, a: Operand, b: Operand) -> Operand {
        match (self.knowledge.truth(a), self.knowledge.truth(b)) {
            (Some(true), _) | (_, Some(false)) => b,
            (Some(false), _) | (_, Some(true)) => a,
            (None, None) => self.prim(Prim::WordAnd, &[a, b]),
        }
    }
}
