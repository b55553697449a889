//! Expressions.

use std::mem::ManuallyDrop;
use std::rc::Rc;

use kindling_syntax::Name;
use kindling_syntax::ast::{
    self, BinaryOp, Binding, Clause, CompareOp, ComprehensionKind, Expr, ExprKind, FormatPart,
    Literal, Variable,
};
use smallvec::SmallVec;

use super::Evaluator;
use crate::objects::exception::ErrorDetail;
use crate::objects::frame::PythonFrame;
use crate::{Dict, Exception, Function, Result, Tuple, Type, Value};

/// Where the value of an expression is read from.
enum Operand<'v> {
    Local(&'v Option<Value>),
    Int(&'v ManuallyDrop<Value>),
    Computed(&'v Result),
}

impl Evaluator<'_> {
    /// The value of `expr`. If it fails, the caller must add `expr` to the traceback.
    #[inline(always)]
    pub(super) fn fetch(&mut self, expr: &Expr) -> Result {
        match &expr.kind {
            ExprKind::Literal(Literal::Int(number)) => Ok(Value::Int(*number)),
            ExprKind::Variable(Variable { binding: Binding::Local(slot), .. })
                if !self.can_yield
                    && let Some(value) = &self.frame.slots.borrow()[*slot as usize] =>
            {
                match value {
                    Value::Int(number) => Ok(Value::Int(*number)),
                    _ => value.clone_as(Ok),
                }
            }
            _ => self.fetch_compound(expr),
        }
    }

    #[inline(never)]
    fn fetch_compound(&mut self, expr: &Expr) -> Result {
        if self.can_yield { self.compute_once(expr) } else { self.compute(expr) }
    }

    #[cold]
    fn compute_once(&mut self, expr: &Expr) -> Result {
        self.logged(expr, |this| this.compute(expr))
    }

    /// Adds `expr` to the traceback of an exception that leaves it.
    #[cold]
    pub(super) fn leaving(&self, expr: &Expr, exception: &Exception) -> Exception {
        exception.passes(self.frame, expr.span);
        exception.clone()
    }

    #[inline]
    pub(super) fn eval(&mut self, expr: &Expr) -> Result {
        match self.fetch(expr) {
            Ok(Value::Int(number)) => Ok(Value::Int(number)),
            Ok(value) => Ok(value),
            Err(exception) => Err(self.leaving(expr, &exception)),
        }
    }

    /// As [`Evaluator::eval`], for code that only reads the value.
    #[inline(always)]
    pub(super) fn with_value<T>(
        &mut self,
        expr: &Expr,
        read: impl FnOnce(&mut Self, &Value) -> Result<T>,
    ) -> Result<T> {
        let frame = self.frame;
        let operand = match expr.kind {
            ExprKind::Variable(Variable { binding: Binding::Local(slot), .. })
                if !self.can_yield && self.other_comprehensions == 0 =>
            {
                Operand::Local(&frame.slots.borrow()[slot as usize])
            }
            ExprKind::Literal(Literal::Int(number)) => {
                Operand::Int(&ManuallyDrop::new(Value::Int(number)))
            }
            _ => Operand::Computed(&self.fetch_compound(expr)),
        };
        let value = match operand {
            Operand::Local(Some(value)) | Operand::Computed(Ok(value)) => value,
            Operand::Int(value) => value,
            Operand::Local(None) => return Err(self.unbound(expr)),
            Operand::Computed(Err(exception)) => return Err(self.leaving(expr, exception)),
        };
        read(self, value)
    }

    #[cold]
    fn unbound(&mut self, variable: &Expr) -> Exception {
        self.eval(variable).expect_err("the variable has no value")
    }

    #[inline(always)]
    pub(super) fn with_values<T>(
        &mut self,
        [first, second]: [&Expr; 2],
        read: impl FnOnce(&mut Self, &Value, &Value) -> Result<T>,
    ) -> Result<T> {
        self.with_value(first, |this, a| this.with_value(second, |this, b| read(this, a, b)))
    }

    /// Computes the value of `expr`, unless that was done before the `yield` being resumed.
    #[inline(always)]
    pub(super) fn once(
        &mut self,
        expr: &Expr,
        compute: impl FnOnce(&mut Self) -> Result,
    ) -> Result {
        if self.can_yield { self.logged(expr, compute) } else { compute(self) }
    }

    #[inline(never)]
    fn logged(&mut self, expr: &Expr, compute: impl FnOnce(&mut Self) -> Result) -> Result {
        let log = &self.suspension.log;
        if self.suspension.is_resuming
            && let Some((_, value)) = log.iter().find(|(done, _)| std::ptr::eq(*done, expr))
        {
            return Ok(value.clone());
        }
        let mark = log.len();
        let value = compute(self)?;
        self.suspension.log.truncate(mark);
        self.suspension.log.push((expr, value.clone()));
        Ok(value)
    }

    /// Runs code that one statement may repeat, such as a comprehension's body. The operand log
    /// can't tell its repeats apart, so it may not `yield`.
    #[inline(always)]
    pub(super) fn without_yield<T>(&mut self, run: impl FnOnce(&mut Self) -> T) -> T {
        let can_yield = std::mem::replace(&mut self.can_yield, false);
        let flow = run(self);
        self.can_yield = can_yield;
        flow
    }

    pub(super) fn eval_or_none(&mut self, expr: Option<&Expr>) -> Result {
        match expr {
            Some(expr) => self.eval(expr),
            None => Ok(Value::None),
        }
    }

    pub(super) fn eval_all(&mut self, exprs: &[Expr]) -> Result<Vec<Value>> {
        let mut values = Vec::with_capacity(exprs.len());
        for expr in exprs {
            values.push(self.eval(expr)?);
        }
        Ok(values)
    }

    /// The truth of `expr`, with no value made for a comparison, `not`, `and` or `or`.
    pub(super) fn test(&mut self, expr: &Expr) -> Result<bool> {
        match &expr.kind {
            ExprKind::Compare(first, rest)
                if !self.can_yield
                    && let [(op, right)] = &rest[..] =>
            {
                self.with_values([first, right], |this, a, b| {
                    this.vm.holds(*op, a, b).map_err(|exception| this.leaving(expr, &exception))
                })
            }
            ExprKind::Not(operand) if !self.can_yield => self.test(operand).map(|truth| !truth),
            ExprKind::And(operands) | ExprKind::Or(operands) if !self.can_yield => {
                let decisive = matches!(expr.kind, ExprKind::Or(_));
                for operand in operands {
                    if self.test(operand)? == decisive {
                        return Ok(decisive);
                    }
                }
                Ok(!decisive)
            }
            _ => self.with_value(expr, |this, value| this.vm.truth(value)),
        }
    }

    /// Each arm is a call, so that the common kinds do not pay for the frames of the others.
    #[inline(always)]
    fn compute(&mut self, expr: &Expr) -> Result {
        match &expr.kind {
            ExprKind::Literal(literal) => self.literal(literal),
            ExprKind::Variable(variable) => self.load(variable),
            ExprKind::Attribute(object, name) => self.attribute(object, *name),
            ExprKind::Subscript(object, index) => self.subscript(object, index),
            ExprKind::Call(call) => self.call(call),
            ExprKind::Binary(first, rest) if let [(op, right)] = &rest[..] => {
                self.binary(first, *op, right)
            }
            ExprKind::Binary(first, rest) => self.binary_chain(first, rest),
            ExprKind::Compare(first, rest) => self.compare(first, rest),
            ExprKind::And(operands) => self.first_that_is(false, operands),
            ExprKind::Or(operands) => self.first_that_is(true, operands),
            ExprKind::Tuple(items) => self.tuple(items),
            _ => self.compute_rarer(expr),
        }
    }

    #[inline(never)]
    fn compute_rarer(&mut self, expr: &Expr) -> Result {
        match &expr.kind {
            ExprKind::Slice(slice) => self.slice(slice),
            ExprKind::Unary(op, operand) => self.unary(*op, operand),
            ExprKind::Not(operand) => self.test(operand).map(|truth| Value::Bool(!truth)),
            ExprKind::Conditional { test, then, orelse } => {
                self.test(test).and_then(|truth| self.eval(if truth { then } else { orelse }))
            }
            ExprKind::List(items) => self.eval_all(items).map(Value::list),
            ExprKind::Set(items) => self.set(items),
            ExprKind::Dict(items) => self.dict(items),
            ExprKind::ListComprehension(item, clauses) => self.list_comprehension(item, clauses),
            ExprKind::Comprehension { kind, function, iterable } => {
                self.comprehension(*kind, function, iterable)
            }
            ExprKind::Function { function, defaults } => self.function(function, defaults),
            ExprKind::Class { class, bases } => self.class(class, bases),
            ExprKind::Yield(value) => self.suspend(value.as_deref()),
            ExprKind::Repr(value) => {
                self.eval(value).and_then(|value| Ok(Value::str(self.vm.repr(&value)?)))
            }
            ExprKind::Format(parts) => self.format(parts).map(Value::str),
            _ => unreachable!("`compute` has the other kinds"),
        }
    }

    #[inline(never)]
    fn literal(&mut self, literal: &Literal) -> Result {
        match literal {
            Literal::Imaginary(imaginary) => {
                self.vm.call_library("_complex", "complex", &[0.0, *imaginary].map(Value::Float))
            }
            _ => Ok(Value::from_literal(literal).unwrap_or_default()),
        }
    }

    #[inline(never)]
    fn attribute(&mut self, object: &Expr, name: Name) -> Result {
        self.with_value(object, |this, object| this.vm.get_attr(object, name))
    }

    #[inline(never)]
    fn subscript(&mut self, object: &Expr, index: &Expr) -> Result {
        self.with_values([object, index], |this, object, index| this.vm.get_item(object, index))
    }

    #[inline(never)]
    fn tuple(&mut self, items: &[Expr]) -> Result {
        match items {
            [a, b] => Ok(Value::Tuple([self.eval(a)?, self.eval(b)?].into())),
            [a, b, c] => Ok(Value::Tuple([self.eval(a)?, self.eval(b)?, self.eval(c)?].into())),
            _ => self.eval_all(items).map(Value::tuple),
        }
    }

    fn slice(&mut self, slice: &ast::Slice) -> Result {
        let mut part = |part: &Option<Expr>| self.eval_or_none(part.as_ref());
        Ok(Value::Slice(Rc::new([part(&slice.start)?, part(&slice.stop)?, part(&slice.step)?])))
    }

    fn unary(&mut self, op: ast::UnaryOp, operand: &Expr) -> Result {
        let operand = self.eval(operand)?;
        self.vm.unary(op, &operand)
    }

    #[inline(never)]
    fn binary(&mut self, left: &Expr, op: BinaryOp, right: &Expr) -> Result {
        self.with_values([left, right], |this, left, right| this.vm.binary(op, left, right))
    }

    #[inline(never)]
    fn binary_chain(&mut self, first: &Expr, rest: &[(BinaryOp, Expr)]) -> Result {
        let mut left = self.eval(first);
        for (op, right) in rest {
            let Ok(so_far) = &left else { break };
            left = self.once(right, |this| {
                this.with_value(right, |this, right| this.vm.binary(*op, so_far, right))
            });
        }
        left
    }

    #[inline(never)]
    fn compare(&mut self, first: &Expr, rest: &[(CompareOp, Expr)]) -> Result {
        if let [(op, right)] = rest {
            return self.with_values([first, right], |this, a, b| this.vm.compare(*op, a, b));
        }
        let (mut left, mut outcome) = (self.eval(first)?, Value::Bool(true));
        for (op, right) in rest {
            if !self.vm.truth(&outcome)? {
                break;
            }
            let right = self.eval(right)?;
            outcome = self.vm.compare(*op, &left, &right)?;
            left = right;
        }
        Ok(outcome)
    }

    /// The first operand with this truth, or else the last.
    #[inline(never)]
    fn first_that_is(&mut self, truth: bool, operands: &[Expr]) -> Result {
        for operand in &operands[..operands.len() - 1] {
            let value = self.eval(operand)?;
            if self.vm.truth(&value)? == truth {
                return Ok(value);
            }
        }
        self.eval_or_none(operands.last())
    }

    fn set(&mut self, items: &[Expr]) -> Result {
        let items = Value::tuple(self.eval_all(items)?);
        Ok(Value::Set(self.vm.members(&items)?))
    }

    fn dict(&mut self, items: &[(Expr, Expr)]) -> Result {
        let dict = Dict::new();
        for (key, value) in items {
            let (value, key) = (self.eval(value)?, self.eval(key)?);
            dict.set(self.vm, key, value)?;
        }
        Ok(Value::Dict(dict))
    }

    #[inline(never)]
    fn list_comprehension(&mut self, item: &Expr, clauses: &[Clause]) -> Result {
        let (mut items, mut iterators) = (Vec::new(), SmallVec::<[Value; 2]>::new());
        let iterable = self.eval(&clauses[0].iterable)?;
        iterators.push(self.vm.iter(&iterable)?);
        self.other_comprehensions -= 1;
        let flow = self.without_yield(|this| {
            'next: while let Some(iterator) = iterators.last() {
                let clause = &clauses[iterators.len() - 1];
                if !this.assign_next(&clause.target, iterator)? {
                    iterators.pop();
                    continue;
                }
                for condition in &clause.conditions {
                    if !this.test(condition)? {
                        continue 'next;
                    }
                }
                if let Some(inner) = clauses.get(iterators.len()) {
                    let iterable = this.eval(&inner.iterable)?;
                    iterators.push(this.vm.iter(&iterable)?);
                } else {
                    this.with_value(item, |this, item| this.vm.budget.append(&mut items, item))?;
                }
            }
            Ok(Value::list(items))
        });
        self.other_comprehensions += 1;
        flow
    }

    fn comprehension(
        &mut self,
        kind: ComprehensionKind,
        code: &Rc<ast::Function>,
        iterable: &Expr,
    ) -> Result {
        let iterable = self.eval(iterable)?;
        let (function, iterator) = (self.function(code, &[])?, self.vm.iter(&iterable)?);
        let generator = self.vm.call(&function, &[iterator])?;
        let class = match kind {
            ComprehensionKind::Generator => return Ok(generator),
            ComprehensionKind::Set => Type::Set,
            ComprehensionKind::Dict => Type::Dict,
        };
        self.vm.call(&Value::Class(self.vm.class(class)), &[generator])
    }

    fn function(&mut self, code: &Rc<ast::Function>, defaults: &[Expr]) -> Result {
        let defaults = Tuple::taking(&mut self.eval_all(defaults)?);
        let (globals, closure) = (self.frame.globals.clone(), self.frame.closure_for(&code.scope));
        Ok(Value::Function(Function::new(code.clone(), globals, defaults, closure)))
    }

    #[inline(never)]
    fn class(&mut self, code: &ast::Class, bases: &[Expr]) -> Result {
        let bases = self.eval_all(bases)?;
        let frame = PythonFrame::of_class(code, self.frame);
        let namespace = frame.locals();
        namespace.set_name("__module__", frame.globals.get_name("__name__").unwrap_or_default());
        if let Some(doc) = &code.doc {
            namespace.set_name("__doc__", Value::Str(doc.clone()));
        }
        self.vm.run(&frame, &code.body)?;
        self.frame.position.set(code.span);
        let class = self.vm.finish_class(code.name, bases, namespace, &frame.globals);
        let class = class.inspect_err(|exception| exception.passes(self.frame, code.span))?;
        if let Some(cell) = code.class_cell {
            frame.cells[cell as usize].replace(Some(class.clone()));
        }
        Ok(class)
    }

    fn suspend(&mut self, value: Option<&Expr>) -> Result {
        if !self.can_yield {
            raise!(
                self.vm,
                SyntaxError,
                "`yield` is not supported in a list comprehension or target"
            );
        }
        let value = self.eval_or_none(value)?;
        if std::mem::take(&mut self.suspension.is_resuming) {
            return self.suspension.incoming.take().unwrap_or(Ok(Value::None));
        }
        self.result = value;
        Err(self.vm.classes.detailed_error(Type::BaseException, "", ErrorDetail::Yield))
    }

    #[inline(never)]
    fn format(&mut self, parts: &[FormatPart]) -> Result<Vec<u8>> {
        let mut text = Vec::new();
        for part in parts {
            match part {
                FormatPart::Text(piece) => text.extend_from_slice(piece),
                FormatPart::Field { value, conversion, spec } => {
                    let value = match (self.eval(value)?, conversion) {
                        // As in Python 3, where `str` of a float has all its digits.
                        (value @ Value::Float(_), _) if spec.is_empty() || conversion.is_some() => {
                            Value::str(self.vm.repr(&value)?)
                        }
                        (value, None) => value,
                        (value, Some(b'r')) => Value::str(self.vm.repr(&value)?),
                        (value, Some(_)) => Value::str(self.vm.str(&value)?),
                    };
                    let spec = Value::str(self.format(spec)?);
                    let piece = self.vm.call_method(&value, "__format__", &[spec])?;
                    text.extend(self.vm.str(&piece)?);
                }
            }
        }
        Ok(text)
    }
}
