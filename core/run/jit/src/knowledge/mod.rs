//! What is known at a point of a trace: of each value, of pure ops, and of the heap.
//!
//! It is learnt from ops that really run, so it says nothing of virtual objects or delayed stores.
//! The recorder keeps a little of it and the optimizer all of it. As [`Facts`](crate::trace::Facts), it passes from a
//! loop's preamble to its body and from a guard to its bridge.

mod entries;
mod facts;
mod heap;
mod learn;

use std::cell::RefCell;

use entries::{Entries, Entry};
pub use heap::Location;
use heap::Memory;
use indexmap::IndexMap;
pub use kindling_analysis::range::{self, Range};
use kindling_ir::{Const, Prim, Type};
use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::params::{Pass, Passes};
use crate::program::JitProgram;
use crate::trace::{Expr, Operand, TraceOp, ValueInfo};

#[derive(Clone)]
pub struct Knowledge<'c> {
    context: JitProgram<'c>,
    passes: Passes,
    entries: Entries,
    /// Results that hold for good: of pure ops, and of loads of what never changes.
    pure: IndexMap<Expr, Operand, FxBuildHasher>,
    memory: Memory,
    /// A pure call whose result counts once it is known not to have raised.
    unconfirmed: Option<(Expr, Operand)>,
    /// While a loop body is optimized: which results were asked for.
    consulted: Option<RefCell<FxHashSet<Expr>>>,
}

impl<'c> Knowledge<'c> {
    pub fn new(context: JitProgram<'c>, passes: Passes) -> Knowledge<'c> {
        Knowledge {
            context,
            passes,
            entries: Entries::default(),
            pure: IndexMap::default(),
            memory: Memory::default(),
            unconfirmed: None,
            consulted: None,
        }
    }

    #[inline(always)]
    fn entry(&self, operand: Operand) -> Option<&Entry> {
        self.entries.get(operand)
    }

    #[inline(always)]
    pub fn resolve(&self, mut operand: Operand) -> Operand {
        while let Some(same) = self.entry(operand).and_then(|entry| entry.same) {
            operand = same;
        }
        operand
    }

    pub fn info(&self, operand: Operand) -> ValueInfo {
        match self.resolve(operand) {
            Operand::Const(Const { ty: Type::Int, bits }) => {
                ValueInfo { range: Range::new(bits as i64, bits as i64), ..ValueInfo::default() }
            }
            Operand::Const(Const { ty, bits }) => {
                ValueInfo { non_zero: ty != Type::Float && bits != 0, ..ValueInfo::default() }
            }
            var => self.entry(var).map(|entry| entry.info).unwrap_or_default(),
        }
    }

    pub fn range(&self, operand: Operand) -> Range {
        self.info(operand).range
    }

    pub fn is_absent(&self, operand: Operand) -> bool {
        self.entry(operand).is_some_and(|entry| entry.absent)
    }

    pub fn is_allocated(&self, operand: Operand) -> bool {
        self.entry(operand).is_some_and(|entry| entry.allocated)
    }

    /// The op that computed a variable, if its operands are still at hand.
    pub fn def(&self, operand: Operand) -> Option<&Expr> {
        let def = self.entry(operand)?.def.as_ref()?;
        def.args.iter().all(|&arg| !self.is_absent(arg)).then_some(def)
    }

    /// An integer as a variable plus a constant, which may wrap.
    pub fn offset_form(&self, operand: Operand) -> (Operand, i64) {
        let sum = self.def(operand).filter(|def| def.prim() == Some(Prim::IntAdd));
        sum.and_then(|def| Some((def.args[0], def.args[1].as_int()?))).unwrap_or((operand, 0))
    }

    /// Whether a `word` can only be 0 or 1.
    pub fn is_boolean(&self, operand: Operand) -> bool {
        use Prim::*;
        let Some(def) = self.entry(operand).and_then(|entry| entry.def.as_ref()) else {
            return operand.bits().is_some_and(|bits| bits <= 1);
        };
        match def.prim() {
            Some(Not | AddOverflows | SubOverflows | MulOverflows | FloatLt | FloatLe) => true,
            Some(WordAnd) => self.is_boolean(def.args[1]),
            Some(prim) => prim.negation().is_some(),
            None => matches!(def.kind, TraceOp::Raised | TraceOp::Invalidated(_)),
        }
    }

    pub fn truth(&self, condition: Operand) -> Option<bool> {
        let condition = self.resolve(condition);
        let known = condition.bits().map(|bits| bits != 0);
        known.or_else(|| self.info(condition).non_zero.then_some(true))
    }

    /// The result of an op that need not run again. It may be absent.
    pub fn lookup(&self, expr: &Expr) -> Option<Operand> {
        let found = match Location::of(expr) {
            Some(location) => self.load(&location, expr),
            None if matches!(expr.kind, TraceOp::Invalidated(_)) => self.validity(expr),
            None => self.cached(expr),
        };
        found.map(|operand| self.resolve(operand))
    }

    fn cached(&self, expr: &Expr) -> Option<Operand> {
        let found = *self.pure.get(expr)?;
        self.consult(expr);
        Some(found)
    }

    fn consult(&self, expr: &Expr) {
        if let Some(consulted) = &self.consulted {
            consulted.borrow_mut().insert(expr.clone());
        }
    }

    pub fn track_lookups(&mut self) {
        self.consulted = Some(RefCell::default());
    }

    pub fn take_lookups(&mut self) -> FxHashSet<Expr> {
        self.consulted.take().unwrap_or_default().into_inner()
    }

    /// The outcome of a comparison, from an earlier one of the same operands.
    pub fn relation(&self, prim: Prim, a: Operand, b: Operand) -> Option<bool> {
        use Prim::*;
        let known = |prim: Prim, a, b| self.truth(self.cached(&Expr::new(prim, &[a, b]))?);
        let stated = |prim: Prim, a, b| {
            known(prim, a, b).or_else(|| {
                let (negation, swapped) = prim.negation()?;
                let (a, b) = if swapped { (b, a) } else { (a, b) };
                known(negation, a, b).map(|truth| !truth)
            })
        };
        // Below a natural number, the unsigned order is the signed one.
        let less = |a, b| {
            let unsigned = || self.range(b).is_natural() && stated(UintLt, a, b) == Some(true);
            stated(IntLt, a, b) == Some(true) || unsigned()
        };
        let signed = self.range(a).is_natural() && self.range(b).is_natural();
        stated(prim, a, b).or_else(|| match prim {
            _ if a.bits().is_some() || b.bits().is_some() => None,
            UintLt if signed => self.relation(IntLt, a, b),
            UintLe if signed => self.relation(IntLe, a, b),
            IntLt | IntLe if less(a, b) => Some(true),
            IntLt | IntLe if less(b, a) => Some(false),
            IntEq | IntNe if less(a, b) || less(b, a) => Some(prim == IntNe),
            _ => None,
        })
    }

    /// Whether two `ref`s are known to be different objects.
    pub fn are_distinct(&self, a: Operand, b: Operand) -> bool {
        let (a, b) = (self.resolve(a), self.resolve(b));
        let newer = |new: Operand, other: Operand| {
            self.is_allocated(new) && (other.var() < new.var() || self.is_allocated(other))
        };
        let classes = self.info(a).class.zip(self.info(b).class);
        a != b
            && (a.bits().is_some() && b.bits().is_some()
                || newer(a, b)
                || newer(b, a)
                || classes.is_some_and(|(a, b)| a != b)
                || self.relation(Prim::RefEq, a, b) == Some(false))
    }

    pub fn update(&mut self, operand: Operand, change: impl FnOnce(&mut ValueInfo)) {
        if let Some(var) = self.resolve(operand).var() {
            change(&mut self.entries.of(var).info);
        }
    }

    pub fn equate(&mut self, operand: Operand, same: Operand) {
        let (operand, same) = (self.resolve(operand), self.resolve(same));
        if let Some(var) = operand.var().filter(|_| operand != same) {
            self.entries.of(var).same = Some(same);
        }
    }

    pub fn narrow(&mut self, operand: Operand, bound: Range) {
        let old = self.range(operand);
        // With nothing in common this code is dead, and any belief about it will do.
        let Some(range) = old.meet(bound).filter(|range| *range != old) else { return };
        if !self.passes.has(Pass::IntBounds) {
            return;
        }
        let (base, offset) = self.offset_form(operand);
        let shift = Range::new(offset, offset);
        if base != operand && !range::wraps(Prim::IntAdd, self.range(base), shift) {
            self.narrow(base, range::result(Prim::IntSub, range, shift, true));
        }
        self.update(operand, |info| info.range = range);
        if let Some(value) = range.single() {
            self.equate(operand, Operand::int(value));
        }
    }
}
