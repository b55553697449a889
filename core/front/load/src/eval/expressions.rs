//! Expressions.

use std::rc::Rc;

use kindling_syntax::Name;
use kindling_syntax::ast::{
    self, BinaryOp, Binding, Call, Clause, CompareOp, ComprehensionKind, Expr, ExprKind,
    FormatPart, Literal, Variable,
};
use smallvec::SmallVec;

use super::{Completion, Evaluator, Unwind};
use crate::objects::frame::PythonFrame;
use crate::{Dict, Function, Type, Value};

/// Whether a call has just one positional argument for each parameter.
fn fills_parameters(call: &Call, has_receiver: bool, code: &ast::Function) -> bool {
    call.args.len() + usize::from(has_receiver) == code.params.len()
        && call.keywords.is_empty()
        && (call.star.is_none() && call.double_star.is_none())
        && (code.star.is_none() && code.double_star.is_none())
}

impl Evaluator<'_> {
    #[inline(always)]
    pub(super) fn eval(&mut self, expr: &Expr) -> Completion<Value> {
        match &expr.kind {
            ExprKind::Literal(Literal::Int(number)) => Ok(Value::Int(*number)),
            ExprKind::Variable(Variable { binding: Binding::Local(slot), .. })
                if !self.can_yield
                    && let Some(value) = &self.frame.slots.borrow()[*slot as usize] =>
            {
                Ok(if let Value::Int(number) = value { Value::Int(*number) } else { value.clone() })
            }
            _ => self.eval_compound(expr),
        }
    }

    fn eval_compound(&mut self, expr: &Expr) -> Completion<Value> {
        let flow = if self.can_yield {
            self.once(expr, |this| this.compute(expr))
        } else {
            self.compute(expr)
        };
        if let Err(Unwind::Raise(exception)) = &flow {
            exception.passes(self.frame, expr.span);
        }
        flow
    }

    /// Computes the value of `expr`, unless that was done before the `yield` being resumed.
    #[inline]
    pub(super) fn once(
        &mut self,
        expr: &Expr,
        compute: impl FnOnce(&mut Self) -> Completion<Value>,
    ) -> Completion<Value> {
        if self.can_yield { self.logged(expr, compute) } else { compute(self) }
    }

    #[inline(never)]
    fn logged(
        &mut self,
        expr: &Expr,
        compute: impl FnOnce(&mut Self) -> Completion<Value>,
    ) -> Completion<Value> {
        let log = &self.suspension.log;
        if self.suspension.incoming.is_some()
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
    pub(super) fn without_yield<T>(
        &mut self,
        run: impl FnOnce(&mut Self) -> Completion<T>,
    ) -> Completion<T> {
        let can_yield = std::mem::replace(&mut self.can_yield, false);
        let flow = run(self);
        self.can_yield = can_yield;
        flow
    }

    pub(super) fn eval_or_none(&mut self, expr: Option<&Expr>) -> Completion<Value> {
        match expr {
            Some(expr) => self.eval(expr),
            None => Ok(Value::None),
        }
    }

    pub(super) fn eval_all(&mut self, exprs: &[Expr]) -> Completion<Vec<Value>> {
        let mut values = Vec::with_capacity(exprs.len());
        for expr in exprs {
            values.push(self.eval(expr)?);
        }
        Ok(values)
    }

    pub(super) fn test(&mut self, expr: &Expr) -> Completion<bool> {
        let value = self.eval(expr)?;
        Ok(self.vm.truth(&value)?)
    }

    /// Each arm is a call, to keep the native frame small: it is on the stack once for each level
    /// of nesting.
    fn compute(&mut self, expr: &Expr) -> Completion<Value> {
        match &expr.kind {
            ExprKind::Literal(literal) => self.literal(literal),
            ExprKind::Variable(variable) => self.load(*variable).map_err(Unwind::Raise),
            ExprKind::Attribute(object, name) => self.attribute(object, *name),
            ExprKind::Subscript(object, index) => self.subscript(object, index),
            ExprKind::Slice(slice) => self.slice(slice),
            ExprKind::Call(call) => self.call(call),
            ExprKind::Unary(op, operand) => self.unary(*op, operand),
            ExprKind::Not(operand) => self.test(operand).map(|truth| Value::Bool(!truth)),
            ExprKind::Binary(first, rest) => self.binary(first, rest),
            ExprKind::Compare(first, rest) => self.compare(first, rest),
            ExprKind::And(operands) => self.first_that_is(false, operands),
            ExprKind::Or(operands) => self.first_that_is(true, operands),
            ExprKind::Conditional { test, then, orelse } => {
                self.test(test).and_then(|truth| self.eval(if truth { then } else { orelse }))
            }
            ExprKind::Tuple(items) => self.eval_all(items).map(Value::tuple),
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
        }
    }

    fn literal(&mut self, literal: &Literal) -> Completion<Value> {
        if let Literal::Imaginary(imaginary) = literal {
            let complex = self.vm.import_name("_complex", "complex")?;
            return Ok(self.vm.call(&complex, &[Value::Float(0.0), Value::Float(*imaginary)])?);
        }
        Ok(Value::from_literal(literal).unwrap_or_default())
    }

    fn attribute(&mut self, object: &Expr, name: Name) -> Completion<Value> {
        let object = self.eval(object)?;
        Ok(self.vm.get_attr(&object, name)?)
    }

    fn subscript(&mut self, object: &Expr, index: &Expr) -> Completion<Value> {
        let (object, index) = (self.eval(object)?, self.eval(index)?);
        Ok(self.vm.get_item(&object, &index)?)
    }

    fn slice(&mut self, slice: &ast::Slice) -> Completion<Value> {
        let mut part = |part: &Option<Expr>| self.eval_or_none(part.as_ref());
        Ok(Value::Slice(Rc::new([part(&slice.start)?, part(&slice.stop)?, part(&slice.step)?])))
    }

    /// What is called. A method comes as its function and its receiver, which spares an object.
    fn callee(&mut self, callee: &Expr) -> Completion<(Value, Option<Value>)> {
        let (ExprKind::Attribute(object, name), false) = (&callee.kind, self.can_yield) else {
            return Ok((self.eval(callee)?, None));
        };
        let object = self.eval(object)?;
        if let Some(function) = self.vm.plain_method(&object, *name) {
            return Ok((function, Some(object)));
        }
        let found = self.vm.get_attr(&object, *name);
        Ok((found.inspect_err(|exception| exception.passes(self.frame, callee.span))?, None))
    }

    fn call(&mut self, call: &Call) -> Completion<Value> {
        let (callee, receiver) = self.callee(&call.callee)?;
        if let Value::Function(function) = &callee
            && fills_parameters(call, receiver.is_some(), &function.code)
        {
            let mut slots = Vec::with_capacity(function.code.scope.locals.len());
            slots.extend(receiver.map(Some));
            for arg in &call.args {
                slots.push(Some(self.eval(arg)?));
            }
            return Ok(self.vm.enter(function, slots)?);
        }
        let mut args = SmallVec::<[Value; 4]>::new();
        if let Some(receiver) = receiver {
            args.push(receiver);
        }
        for arg in &call.args {
            args.push(self.eval(arg)?);
        }
        let mut keywords = Vec::new();
        for (name, arg) in &call.keywords {
            keywords.push((*name, self.eval(arg)?));
        }
        if let Some(star) = &call.star {
            let star = self.eval(star)?;
            args.extend(self.vm.collect(&star)?);
        }
        if let Some(double_star) = &call.double_star {
            let double_star = self.eval(double_star)?;
            keywords.extend(self.vm.keywords_of(&double_star)?);
        }
        Ok(self.vm.call_with_keywords(&callee, &args, &keywords)?)
    }

    fn unary(&mut self, op: ast::UnaryOp, operand: &Expr) -> Completion<Value> {
        let operand = self.eval(operand)?;
        Ok(self.vm.unary(op, &operand)?)
    }

    fn binary(&mut self, first: &Expr, rest: &[(BinaryOp, Expr)]) -> Completion<Value> {
        let mut left = self.eval(first)?;
        for (op, right) in rest {
            left = self.once(right, |this| {
                let right = this.eval(right)?;
                Ok(this.vm.binary(*op, &left, &right)?)
            })?;
        }
        Ok(left)
    }

    fn compare(&mut self, first: &Expr, rest: &[(CompareOp, Expr)]) -> Completion<Value> {
        if let [(op, right)] = rest {
            let (left, right) = (self.eval(first)?, self.eval(right)?);
            return Ok(self.vm.compare(*op, &left, &right)?);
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
    fn first_that_is(&mut self, truth: bool, operands: &[Expr]) -> Completion<Value> {
        for operand in &operands[..operands.len() - 1] {
            let value = self.eval(operand)?;
            if self.vm.truth(&value)? == truth {
                return Ok(value);
            }
        }
        self.eval_or_none(operands.last())
    }

    fn set(&mut self, items: &[Expr]) -> Completion<Value> {
        let items = Value::tuple(self.eval_all(items)?);
        Ok(Value::Set(self.vm.members(&items)?))
    }

    fn dict(&mut self, items: &[(Expr, Expr)]) -> Completion<Value> {
        let dict = Dict::new();
        for (key, value) in items {
            let (value, key) = (self.eval(value)?, self.eval(key)?);
            dict.set(self.vm, key, value)?;
        }
        Ok(Value::Dict(dict))
    }

    fn list_comprehension(&mut self, item: &Expr, clauses: &[Clause]) -> Completion<Value> {
        let (mut items, mut iterators) = (Vec::new(), Vec::new());
        let iterable = self.eval(&clauses[0].iterable)?;
        iterators.push(self.vm.iter(&iterable)?);
        self.without_yield(|this| {
            'next: while let Some(iterator) = iterators.last() {
                let Some(value) = this.vm.next(iterator)? else {
                    iterators.pop();
                    continue;
                };
                let clause = &clauses[iterators.len() - 1];
                this.assign(&clause.target, value)?;
                for condition in &clause.conditions {
                    if !this.test(condition)? {
                        continue 'next;
                    }
                }
                if let Some(inner) = clauses.get(iterators.len()) {
                    let iterable = this.eval(&inner.iterable)?;
                    iterators.push(this.vm.iter(&iterable)?);
                } else {
                    let item = this.eval(item)?;
                    this.vm.budget.push(&mut items, item)?;
                }
            }
            Ok(Value::list(items))
        })
    }

    fn comprehension(
        &mut self,
        kind: ComprehensionKind,
        code: &Rc<ast::Function>,
        iterable: &Expr,
    ) -> Completion<Value> {
        let iterable = self.eval(iterable)?;
        let (function, iterator) = (self.function(code, &[])?, self.vm.iter(&iterable)?);
        let generator = self.vm.call(&function, &[iterator])?;
        let class = match kind {
            ComprehensionKind::Generator => return Ok(generator),
            ComprehensionKind::Set => Type::Set,
            ComprehensionKind::Dict => Type::Dict,
        };
        Ok(self.vm.call(&Value::Class(self.vm.class(class)), &[generator])?)
    }

    fn function(&mut self, code: &Rc<ast::Function>, defaults: &[Expr]) -> Completion<Value> {
        let defaults = self.eval_all(defaults)?.into_iter().collect();
        let (globals, closure) = (self.frame.globals.clone(), self.frame.closure_for(&code.scope));
        Ok(Value::Function(Function::new(code.clone(), globals, defaults, closure)))
    }

    fn class(&mut self, code: &ast::Class, bases: &[Expr]) -> Completion<Value> {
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

    fn suspend(&mut self, value: Option<&Expr>) -> Completion<Value> {
        if !self.can_yield {
            raise!(
                self.vm,
                SyntaxError,
                "`yield` is not supported in a list comprehension or target"
            );
        }
        let value = self.eval_or_none(value)?;
        if let Some(incoming) = self.suspension.incoming.take() {
            return Ok(incoming?);
        }
        self.result = value;
        Err(Unwind::Yield)
    }

    fn format(&mut self, parts: &[FormatPart]) -> Completion<Vec<u8>> {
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
