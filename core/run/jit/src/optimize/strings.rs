//! Concatenations and slices that are not made until their text is needed.

use kindling_ir::{Builtin, Const, FuncId, Op, Prim, Type};

use super::Optimizer;
use super::calls::LastCall;
use crate::knowledge::Location;
use crate::params::Pass;
use crate::trace::{Expr, Made, Operand, TraceOp, Var, Virtual};

/// Bounds the recursion over strings made of strings, and the code that makes one.
const MAX_PARTS: usize = 12;

enum Text {
    Concat(Operand, Operand),
    Slice(Operand, Operand, Operand),
}

/// Characters of a string that is no concatenation.
pub(super) struct Run {
    pub text: Operand,
    pub start: Operand,
    pub length: Operand,
}

impl Optimizer<'_> {
    fn text(&self, callee: FuncId, args: &[Operand]) -> Option<Text> {
        let resolve = |operand| self.knowledge.resolve(operand);
        match (self.context.program.functions[callee].hints.builtin()?, args) {
            (Builtin::StrConcat, &[a, b]) => Some(Text::Concat(resolve(a), resolve(b))),
            (Builtin::StrSlice, &[s, start, stop]) => {
                Some(Text::Slice(resolve(s), resolve(start), resolve(stop)))
            }
            _ => None,
        }
    }

    fn virtual_text(&self, operand: Operand) -> Option<Text> {
        let object = self.virtuals.get(&operand.var()?)?;
        if let Made::Call(callee) = object.made { self.text(callee, &object.parts) } else { None }
    }

    fn part_count(&self, operand: Operand) -> usize {
        match self.virtual_text(operand) {
            Some(Text::Concat(a, b)) => self.part_count(a) + self.part_count(b),
            Some(Text::Slice(text, ..)) => 1 + self.part_count(text),
            None => 1,
        }
    }

    pub(super) fn delay_string(&mut self, callee: FuncId, args: &[Operand]) -> Option<Operand> {
        self.text(callee, args).filter(|_| self.passes.has(Pass::String))?;
        self.context.codes.text_layout(callee)?;
        for &arg in args {
            if self.part_count(arg) > MAX_PARTS {
                self.force(arg);
            }
        }
        let string = self.fresh(Type::Ref);
        self.add_virtual(string, Virtual { made: Made::Call(callee), parts: args.to_vec() });
        (self.last_call, self.remover) = (LastCall::Removed, Pass::String);
        Some(string.into())
    }

    /// Allocates once, however many concatenations and slices the string stands for.
    pub(super) fn force_string(&mut self, var: Var, string: &Virtual<Operand>) {
        let Made::Call(callee) = string.made else { unreachable!("fetched objects are real") };
        let (text, layout) = self
            .text(callee, &string.parts)
            .zip(self.context.codes.text_layout(callee))
            .expect("it was delayed");
        let mut runs = Vec::new();
        self.collect_runs(text, &mut runs);
        let mut starts = vec![Operand::int(0)];
        for &Run { length, .. } in &runs {
            starts.push(self.prim(Prim::IntAdd, &[starts[starts.len() - 1], length]));
        }
        // A virtual string is copied from its parts, where it is known which.
        let is_needed = |run: &&Run| {
            let is_known = run.start.bits().and(run.length.bits()).is_some();
            !(is_known && self.is_virtual(run.text) && self.virtual_text(run.text).is_none())
        };
        let needed: Vec<Operand> = runs.iter().filter(is_needed).map(|run| run.text).collect();
        let sources: Vec<Operand> = needed.into_iter().map(|text| self.force(text)).collect();
        // Their characters may have been stored one by one.
        self.flush_where(|this, store| sources.contains(&this.knowledge.resolve(store.object)));
        self.emit(TraceOp::NewText(layout), &starts[runs.len()..], Some(var));
        for (run, &at) in runs.iter().zip(&starts) {
            let source = Const::word(layout.as_u32()).into();
            self.copy_items(layout, &[run.text, var.into(), run.start, at, run.length, source]);
        }
        self.flush_where(|_, store| store.object == var.into());
    }

    fn collect_runs(&mut self, text: Text, runs: &mut Vec<Run>) {
        match text {
            Text::Slice(text, start, stop) => runs.push(self.slice_run(text, start, stop)),
            Text::Concat(a, b) => {
                for text in [a, b] {
                    match self.virtual_text(text) {
                        Some(inner) => self.collect_runs(inner, runs),
                        None => runs.push(self.whole_run(text)),
                    }
                }
            }
        }
    }

    /// All of a string's characters, unless it is a concatenation.
    pub(super) fn as_run(&mut self, string: Operand) -> Option<Run> {
        match self.virtual_text(string) {
            Some(Text::Concat(..)) => None,
            Some(Text::Slice(text, start, stop)) => Some(self.slice_run(text, start, stop)),
            None => Some(self.whole_run(string)),
        }
    }

    fn slice_run(&mut self, text: Operand, start: Operand, stop: Operand) -> Run {
        Run { text, start, length: self.prim(Prim::IntSub, &[stop, start]) }
    }

    fn whole_run(&mut self, text: Operand) -> Run {
        let length = self.compute(Expr::new(Op::Length, &[text]), Type::Int);
        Run { text, start: Operand::int(0), length }
    }

    pub(super) fn virtual_string_length(&mut self, expr: &Expr) -> Option<Operand> {
        if expr.kind != Op::Length.into() {
            return None;
        }
        let length = match self.virtual_text(expr.args[0])? {
            Text::Concat(a, b) => {
                let parts = [a, b].map(|s| self.compute(Expr::new(Op::Length, &[s]), Type::Int));
                self.prim(Prim::IntAdd, &parts)
            }
            Text::Slice(_, start, stop) => self.prim(Prim::IntSub, &[stop, start]),
        };
        self.knowledge.narrow(length, crate::knowledge::Range::NATURAL);
        self.remover = Pass::String;
        Some(self.knowledge.resolve(length))
    }

    /// The character of a real string that is the same as this one of a virtual string.
    pub(super) fn virtual_string_item(&mut self, location: Location) -> Option<Location> {
        let Location::Item(string, layout, index) = location else { return None };
        match self.virtual_text(string)? {
            Text::Slice(text, start, _) => {
                Some(Location::Item(text, layout, self.prim(Prim::IntAdd, &[start, index])))
            }
            Text::Concat(a, b) => {
                let length = self.compute(Expr::new(Op::Length, &[a]), Type::Int);
                let in_first = self.prim(Prim::IntLt, &[index, length]);
                Some(match self.knowledge.truth(in_first)? {
                    true => Location::Item(a, layout, index),
                    false => Location::Item(b, layout, self.prim(Prim::IntSub, &[index, length])),
                })
            }
        }
    }
}
