//! Concatenations and slices that are not made until their text is needed.

use super::Optimizer;
use super::calls::LastCall;
use crate::ir::{FuncId, Op, Prim, Type};
use crate::jit::knowledge::{Expr, Location};
use crate::jit::params::Pass;
use crate::jit::trace::{Made, Operand, Var, Virtual};

/// Bounds the recursion over strings made of strings.
const MAX_NESTING: usize = 6;

enum Text {
    Concat(Operand, Operand),
    Slice(Operand, Operand, Operand),
}

impl Optimizer<'_> {
    fn text(&self, callee: FuncId, args: &[Operand]) -> Option<Text> {
        let resolve = |operand| self.knowledge.resolve(operand);
        match (self.context.program.functions[callee].hints.oopspec.as_deref()?, args) {
            ("str.concat", &[a, b]) => Some(Text::Concat(resolve(a), resolve(b))),
            ("str.slice", &[s, start, stop]) => {
                Some(Text::Slice(resolve(s), resolve(start), resolve(stop)))
            }
            _ => None,
        }
    }

    fn virtual_text(&self, operand: Operand) -> Option<Text> {
        let object = self.virtuals.get(&operand.var()?)?;
        if let Made::Call(callee) = object.made { self.text(callee, &object.parts) } else { None }
    }

    fn nesting(&self, operand: Operand) -> usize {
        match self.virtual_text(operand) {
            Some(Text::Concat(a, b)) => 1 + self.nesting(a).max(self.nesting(b)),
            Some(Text::Slice(text, ..)) => 1 + self.nesting(text),
            None => 0,
        }
    }

    pub(super) fn delay_string(&mut self, callee: FuncId, args: &[Operand]) -> Option<Operand> {
        let shallow = || args.iter().all(|&arg| self.nesting(arg) < MAX_NESTING);
        self.text(callee, args).filter(|_| self.passes.has(Pass::String) && shallow())?;
        let string = self.fresh(Type::Ref);
        self.add_virtual(string, Virtual { made: Made::Call(callee), parts: args.to_vec() });
        (self.last_call, self.remover) = (LastCall::Removed, Pass::String);
        Some(string.into())
    }

    pub(super) fn force_string(&mut self, var: Var, string: &Virtual<Operand>) {
        let Made::Call(callee) = string.made else { unreachable!("fetched objects are real") };
        // Its characters may have been stored one by one.
        let args: Vec<Operand> = string.parts.iter().map(|&part| self.force(part)).collect();
        self.flush_where(|_, store| args.contains(&store.object));
        self.emit(Op::Call(callee).into(), &args, Some(var));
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
        self.knowledge.narrow(length, crate::jit::knowledge::Range::NATURAL);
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
