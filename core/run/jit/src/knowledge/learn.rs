//! What each op that runs, and each guard that holds, adds to the knowledge.

use kindling_analysis::Raises;
use kindling_ir::{Builtin, Const, FuncId, LayoutId, Op, Prim, Type};
use kindling_jitcodes::CallClass;

use super::{Knowledge, Location, Range, range};
use crate::params::Pass;
use crate::trace::{Expr, Operand, Step, TraceOp, Var};

impl Knowledge<'_> {
    /// `suspended` are the virtualizables that a call can reach only by forcing them.
    pub fn learn(&mut self, step: &Step, suspended: &[Operand]) {
        let args = &step.args;
        match step.kind {
            TraceOp::Guard(expected) => self.assume(args[0], expected),
            TraceOp::Ir(Op::Check(_)) => self.assume(args[0], true),
            TraceOp::Ir(Op::SetField(_) | Op::SetItem(_)) => {
                let location = Location::accessed(step.kind, args).expect("a store");
                self.learn_store(location, args[args.len() - 1]);
            }
            TraceOp::Ir(Op::CopyItems(array)) => self.forget_items(args[1], array),
            TraceOp::Ir(Op::New(layout) | Op::NewArray(layout)) | TraceOp::NewText(layout) => {
                let object = step.result.expect("an allocation has a result");
                self.learn_allocation(object, layout, args.first().copied());
            }
            TraceOp::Ir(Op::ForceVirtualizable(token)) | TraceOp::Own(token) => {
                self.remember(Expr::new(Op::ForceVirtualizable(token), args), Operand::bool(true));
            }
            TraceOp::Ir(Op::RecordExactClass) => {
                if let Some(class) = args[1].bits() {
                    self.learn_class(args[0], class);
                }
            }
            TraceOp::Invalidate(_) => self.forget_validity(),
            TraceOp::Ir(Op::Call(_) | Op::CallIf(_) | Op::CallIfZero(_))
            | TraceOp::CallExit(..) => {
                self.learn_call(step, suspended);
            }
            TraceOp::CallPortal(_) => {
                unreachable!("only `learn_effects` is told of a recorded call")
            }
            TraceOp::Catch
            | TraceOp::Forced
            | TraceOp::InDebt
            | TraceOp::CountCall
            | TraceOp::Copy
            | TraceOp::Location(_)
            | TraceOp::Ir(Op::JitDebug) => {
                if let (TraceOp::Catch, Some(exception)) = (step.kind, step.result) {
                    self.update(exception.into(), |info| info.non_zero = true);
                }
            }
            _ => {
                let result = step.result.expect("what is left are loads and pure ops");
                self.learn_value(Expr::new(step.kind, args), result);
            }
        }
    }

    pub fn learn_allocation(&mut self, object: Var, layout: LayoutId, length: Option<Operand>) {
        let entry = self.entries.of(object);
        (entry.allocated, entry.info.non_zero, entry.info.class) = (true, true, Some(layout));
        if let Some(length) = length {
            self.remember(Expr::new(Op::Length, &[object.into()]), length);
        }
    }

    fn learn_class(&mut self, object: Operand, class: u64) {
        let class = LayoutId::from_u32(class as u32);
        self.update(object, |info| (info.class, info.non_zero) = (Some(class), true));
    }

    fn learn_value(&mut self, expr: Expr, result: Var) {
        let range = self.range_of(&expr);
        let entry = self.entries.of(result);
        (entry.def, entry.absent) = (Some(expr.clone()), false);
        if result.ty == Type::Int {
            self.narrow(result.into(), range);
        }
        if !matches!(expr.kind, TraceOp::Raised | TraceOp::Ir(Op::RawLoad(..))) {
            self.remember(expr, result.into());
        }
    }

    /// The range of an op's result, if that is an `int`.
    pub fn range_of(&self, expr: &Expr) -> Range {
        let program = self.context.program;
        let TraceOp::Ir(op) = expr.kind else { return Range::ALL };
        let arg = |index: usize| expr.args.get(index).map_or(Range::ALL, |&arg| self.range(arg));
        match op {
            _ if !self.passes.has(Pass::IntBounds) => Range::ALL,
            Op::Prim(Prim::WordToInt) if self.is_boolean(expr.args[0]) => Range::new(0, 1),
            Op::Prim(prim) if prim.result() == Type::Int => {
                let test = match prim {
                    Prim::IntAdd => Some(Prim::AddOverflows),
                    Prim::IntSub => Some(Prim::SubOverflows),
                    Prim::IntMul => Some(Prim::MulOverflows),
                    _ => None,
                };
                let overflows = test.and_then(|test| self.lookup(&Expr::new(test, &expr.args)));
                range::result(prim, arg(0), arg(1), overflows == Some(Operand::bool(false)))
            }
            Op::Select => arg(1).join(arg(2)),
            Op::Length => Range::LENGTH,
            Op::GetField(field) => Range::of_storage(program.fields[field].storage),
            Op::GetItem(array) | Op::GetFrozenItem(array) => {
                Range::of_storage(program.items(array).storage)
            }
            Op::LoadConstant(storage, _) => Range::of_storage(storage),
            _ => Range::ALL,
        }
    }

    /// Whether a call gives the same result again.
    pub fn is_repeatable(&self, kind: TraceOp) -> bool {
        match kind {
            TraceOp::Ir(Op::Call(callee)) => {
                matches!(
                    self.context.codes.class(callee),
                    CallClass::Elidable | CallClass::LoopInvariant
                )
            }
            kind => matches!(kind, TraceOp::Ir(Op::CallIfZero(_))),
        }
    }

    pub fn learn_effects(&mut self, callee: FuncId, args: &[Operand], suspended: &[Operand]) {
        let shielded = self.with_arrays(suspended);
        self.forget_written(self.context.codes.effects(callee), args, &shielded);
    }

    fn learn_call(&mut self, step: &Step, suspended: &[Operand]) {
        let callee = step.kind.callee().expect("a call");
        let effects = self.context.codes.effects(callee);
        self.learn_effects(callee, &step.args, suspended);
        self.unconfirmed = None;
        // All that a lookup writes is the index of a prebuilt dict, which changes no answer.
        let builtin = self.context.program.functions[callee].hints.builtin();
        let is_plain = effects.raises == Raises::Never;
        match step.result.filter(|_| is_plain && builtin == Some(Builtin::DictLookup)) {
            Some(entry) => self.remember_lookup(Expr::new(step.kind, &step.args), entry.into()),
            None => self.forget_lookups(|lookup| {
                !lookup.fields_read.is_disjoint(&effects.fields_written)
                    || !lookup.items_read.is_disjoint(&effects.items_written)
            }),
        }
        if self.is_repeatable(step.kind) {
            let result = step.result.map_or(Operand::bool(true), Operand::from);
            let call = Expr::new(step.kind, &step.args);
            match effects.raises {
                Raises::Never => self.remember(call, result),
                _ => self.unconfirmed = Some((call, result)),
            }
        }
    }

    /// Takes a `word` to be true or false, and follows that back to what it was computed from.
    pub fn assume(&mut self, condition: Operand, truth: bool) {
        let def = self.entry(condition).and_then(|entry| entry.def.clone());
        if !truth || self.is_boolean(condition) {
            self.equate(condition, Operand::bool(truth));
        } else {
            self.update(condition, |info| info.non_zero = true);
        }
        let Some(def) = def else { return };
        match (def.prim(), &def.args[..]) {
            (Some(Prim::Not), &[inner]) => self.assume(inner, !truth),
            (Some(Prim::WordOr), &[a, b]) if !truth => {
                [a, b].map(|part| self.assume(part, false))[0]
            }
            (Some(Prim::WordAnd), &[a, b]) if truth => {
                [a, b].map(|part| self.assume(part, true))[0]
            }
            (Some(prim), &[a, b]) => match prim.negation() {
                Some(_) if truth => self.assume_comparison(prim, a, b),
                Some((negation, false)) => self.assume_comparison(negation, a, b),
                Some((negation, true)) => self.assume_comparison(negation, b, a),
                None => {}
            },
            _ if def.kind == TraceOp::Raised => {
                if let Some((call, result)) = self.unconfirmed.take().filter(|_| !truth) {
                    self.remember(call, result);
                }
            }
            _ => {}
        }
    }

    fn assume_comparison(&mut self, prim: Prim, a: Operand, b: Operand) {
        let (a, b) = (self.resolve(a), self.resolve(b));
        let (unknown, known) = if a.bits().is_some() { (b, a) } else { (a, b) };
        if a.ty() == Type::Int {
            let (left, right) = range::implied(prim, self.range(a), self.range(b));
            self.narrow(a, left);
            self.narrow(b, right);
        }
        match (prim, known) {
            (Prim::IntEq | Prim::WordEq | Prim::RefEq, Operand::Const(Const { bits, .. })) => {
                let def = self.entry(unknown).and_then(|entry| entry.def.as_ref());
                if let Some(def) = def.filter(|def| def.kind == Op::ClassOf.into()) {
                    self.learn_class(def.args[0], bits);
                }
                self.equate(unknown, known);
            }
            (Prim::RefNe | Prim::WordNe, Operand::Const(Const { bits: 0, .. })) => {
                self.update(unknown, |info| info.non_zero = true);
            }
            _ => {}
        }
    }
}
