//! Expressions as control flow: `and`, `or`, `not`, comparisons and `isinstance`.

use kindling_syntax::ast::{Call, CompareOp, Expr, ExprKind};

use super::*;

/// The paths on which a condition is true, and false. Each carries the value that decided it.
#[derive(Default)]
pub struct Branches {
    pub yes: Vec<OpenPath>,
    pub no: Vec<OpenPath>,
}

impl Branches {
    fn side(&mut self, truth: bool) -> &mut Vec<OpenPath> {
        if truth { &mut self.yes } else { &mut self.no }
    }

    /// Adds the paths of `other`, swapped if `negated`, each with `True` or `False` as its value.
    fn add_bools(&mut self, other: Branches, negated: bool) {
        for (paths, truth) in [(other.yes, !negated), (other.no, negated)] {
            let value = Operand::Const(Value::Bool(truth));
            self.side(truth)
                .extend(paths.into_iter().map(|path| OpenPath { value: value.clone(), ..path }));
        }
    }
}

/// The operator that graphs have for `op`, and whether its result is to be negated.
fn positive(op: CompareOp) -> (CompareOp, bool) {
    match op {
        CompareOp::IsNot => (CompareOp::Is, true),
        CompareOp::NotIn => (CompareOp::In, true),
        _ => (op, false),
    }
}

impl GraphBuilder<'_> {
    pub(super) fn test(&mut self, condition: &Expr) -> Branches {
        let mut outcomes = Branches::default();
        _ = self.test_into(condition, &mut outcomes);
        outcomes
    }

    /// Jump threading for `flag = True ... if flag:`. The condition is tested on each path of
    /// `join` that has just set its variable to a constant, before the paths meet. So, as in
    /// RPython, variables that differ between those paths need no common type.
    pub(super) fn test_flag(&mut self, condition: &Expr, join: Join) -> Option<Branches> {
        let flag = match &condition.kind {
            ExprKind::Not(operand) => operand,
            ExprKind::Compare(first, rest) if matches!(&rest[..], [(_, other)] if self.is_fixed(other)) => {
                first
            }
            _ => condition,
        };
        let ExprKind::Variable(variable) = flag.kind else { return None };
        let mut outcomes = Branches::default();
        let (set, others) = self.undo_join(join, self.slot_of(variable)?)?;
        for paths in set.into_iter().map(|path| vec![path]).chain([others]) {
            _ = self.join(paths, self.span).and_then(|_| self.test_into(condition, &mut outcomes));
        }
        Some(outcomes)
    }

    fn is_fixed(&mut self, expr: &Expr) -> bool {
        matches!(expr.kind, ExprKind::Literal(_)) || self.peek(expr).is_some()
    }

    /// Branches on `condition`, and adds the paths to `outcomes`. No block is open afterwards.
    fn test_into(&mut self, condition: &Expr, outcomes: &mut Branches) -> Flow<()> {
        let span = condition.span;
        match &condition.kind {
            ExprKind::Not(operand) => outcomes.add_bools(self.test(operand), true),
            ExprKind::And(operands) | ExprKind::Or(operands) => {
                let goes_on = matches!(condition.kind, ExprKind::And(_));
                let last = self.all_but_last(operands, goes_on, outcomes.side(!goes_on))?;
                self.test_into(last, outcomes)?;
            }
            ExprKind::Conditional { test, then, orelse } => {
                let chosen = self.test(test);
                for (paths, branch) in [(chosen.yes, then), (chosen.no, orelse)] {
                    _ = self.join(paths, span).and_then(|_| self.test_into(branch, outcomes));
                }
            }
            ExprKind::Compare(first, rest) => self.test_chain(first, rest, outcomes)?,
            ExprKind::Call(call) if self.is_isinstance(call) => {
                let (value, classes) = (self.expr(&call.args[0])?, self.classes(&call.args[1])?);
                self.test_instance(&value, classes, span, outcomes);
            }
            _ => {
                let value = self.expr(condition)?;
                self.branch(value, span, outcomes);
            }
        }
        Ok(())
    }

    /// Tests all operands of an `and` or an `or` but the last, and returns that one. Building goes
    /// on where each had the truth `goes_on`. The short-circuit paths go to `decided`.
    fn all_but_last<'e>(
        &mut self,
        operands: &'e [Expr],
        goes_on: bool,
        decided: &mut Vec<OpenPath>,
    ) -> Flow<&'e Expr> {
        let (last, others) = operands.split_last().expect("`and` and `or` have operands");
        for operand in others {
            let mut outcomes = self.test(operand);
            decided.append(outcomes.side(!goes_on));
            self.join(std::mem::take(outcomes.side(goes_on)), operand.span)?;
        }
        Ok(last)
    }

    fn branch(&mut self, value: Operand, span: Span, outcomes: &mut Branches) {
        let (test, negated) = match &value {
            Operand::Var(var) => (*var, false),
            Operand::Const(constant) => match self.constant_truth(constant) {
                Some(truth) => return outcomes.side(truth).push(self.suspend(value)),
                None => (self.graph.add_inst(self.block, Op::Not, [value.clone()], span), true),
            },
        };
        let (yes, no) = (self.fork(value.clone()), self.fork(value));
        self.terminate(Exit::Branch { test, yes: yes.block.into(), no: no.block.into() }, span);
        outcomes.side(!negated).push(yes);
        outcomes.side(negated).push(no);
    }

    /// Whether `test` gives a true value for any of `candidates`.
    fn test_any(
        &mut self,
        candidates: Vec<Operand>,
        span: Span,
        mut test: impl FnMut(&mut Self, Operand) -> Operand,
    ) -> Branches {
        let mut outcomes = Branches { yes: Vec::new(), no: vec![self.suspend(NONE)] };
        for candidate in candidates {
            if self.join(std::mem::take(&mut outcomes.no), span).is_ok() {
                let result = test(self, candidate);
                self.branch(result, span, &mut outcomes);
            }
        }
        outcomes
    }

    fn test_chain(
        &mut self,
        first: &Expr,
        rest: &[(CompareOp, Expr)],
        outcomes: &mut Branches,
    ) -> Flow<()> {
        let (mut left, mut start) = (self.expr(first)?, first.span);
        for (index, (op, operand)) in rest.iter().enumerate() {
            let ((op, negated), span) = (positive(*op), start.to(operand.span));
            let is_last = index + 1 == rest.len();
            let link = if is_last && op == CompareOp::In && self.is_enumeration(operand) {
                let members = self.members(operand)?;
                self.test_any(members, span, |builder, member| {
                    builder.compare(CompareOp::Eq, left.clone(), member, span)
                })
            } else {
                let right = self.expr(operand)?;
                let result =
                    self.compare(op, std::mem::replace(&mut left, right.clone()), right, span);
                let mut link = Branches::default();
                self.branch(result, span, &mut link);
                link
            };
            let known = outcomes.yes.len();
            outcomes.add_bools(link, negated);
            if !is_last {
                self.join(outcomes.yes.split_off(known), span)?;
            }
            start = operand.span;
        }
        Ok(())
    }

    /// Whether the members of a container are known one by one.
    fn is_enumeration(&mut self, container: &Expr) -> bool {
        matches!(container.kind, ExprKind::Tuple(_) | ExprKind::List(_) | ExprKind::Set(_))
            || matches!(self.peek(container), Some(Value::Tuple(_) | Value::FrozenSet(_)))
    }

    fn members(&mut self, container: &Expr) -> Flow<Vec<Operand>> {
        match &container.kind {
            ExprKind::Tuple(items) | ExprKind::List(items) | ExprKind::Set(items) => {
                self.exprs(items)
            }
            _ => {
                let constant = self.peek(container).unwrap_or_default();
                let items = self.vm.collect(&constant);
                Ok(self.require(items, container.span)?.into_iter().map(Operand::Const).collect())
            }
        }
    }

    pub(super) fn is_isinstance(&mut self, call: &Call) -> bool {
        call.args.len() == 2
            && call.keywords.is_empty()
            && call.star.is_none()
            && call.double_star.is_none()
            && self.peek(&call.callee).is_some_and(|callee| {
                BuiltinFunction::of(&callee) == Some(BuiltinFunction::IsInstance)
            })
    }

    /// The classes that `isinstance` or `except` is given, with tuples flattened.
    pub(super) fn classes(&mut self, classes: &Expr) -> Flow<Vec<Operand>> {
        if let ExprKind::Tuple(items) = &classes.kind {
            return Ok(items
                .iter()
                .map(|item| self.classes(item))
                .collect::<Flow<Vec<_>>>()?
                .concat());
        }
        Ok(match self.expr(classes)? {
            Operand::Const(constant) => {
                constants::flatten(&constant).into_iter().map(Operand::Const).collect()
            }
            class => vec![class],
        })
    }

    pub(super) fn test_instance(
        &mut self,
        value: &Operand,
        classes: Vec<Operand>,
        span: Span,
        outcomes: &mut Branches,
    ) {
        let any = self.test_any(classes, span, |builder, class| {
            builder.is_instance(value.clone(), class, span)
        });
        outcomes.add_bools(any, false);
    }

    fn join_bools(&mut self, mut outcomes: Branches, span: Span) -> Flow {
        outcomes.yes.append(&mut outcomes.no);
        self.join(outcomes.yes, span)
    }

    pub(super) fn isinstance_value(&mut self, call: &Call, span: Span) -> Flow {
        let (value, classes) = (self.expr(&call.args[0])?, self.classes(&call.args[1])?);
        if let [class] = &classes[..] {
            return Ok(self.is_instance(value, class.clone(), span));
        }
        let mut outcomes = Branches::default();
        self.test_instance(&value, classes, span, &mut outcomes);
        self.join_bools(outcomes, span)
    }

    pub(super) fn comparison_value(
        &mut self,
        first: &Expr,
        rest: &[(CompareOp, Expr)],
        span: Span,
    ) -> Flow {
        if let [(op, second)] = rest
            && let (op, negated) = positive(*op)
            && !(op == CompareOp::In && self.is_enumeration(second))
        {
            let (left, right) = (self.expr(first)?, self.expr(second)?);
            let result = self.compare(op, left, right, span);
            return Ok(if negated { self.not(result, span) } else { result });
        }
        let mut outcomes = Branches::default();
        _ = self.test_chain(first, rest, &mut outcomes);
        self.join_bools(outcomes, span)
    }

    /// `not (a and b)` is a bool even if `a` and `b` have no type in common.
    pub(super) fn not_value(&mut self, operand: &Expr, span: Span) -> Flow {
        if matches!(operand.kind, ExprKind::And(_) | ExprKind::Or(_)) {
            let mut outcomes = Branches::default();
            outcomes.add_bools(self.test(operand), true);
            return self.join_bools(outcomes, span);
        }
        let value = self.expr(operand)?;
        Ok(self.not(value, span))
    }

    /// Applies `operation` to each value that a `not` or a conditional can have, before their paths
    /// meet. So, as in RPython, `str(not x)` folds to `True` or `False`, where a bool variable
    /// prints as `1`.
    pub(super) fn each_way(
        &mut self,
        operand: &Expr,
        span: Span,
        operation: &dyn Fn(&mut Self, Operand) -> Flow,
    ) -> Flow {
        let mut ends = Vec::new();
        match &operand.kind {
            ExprKind::Not(_) => {
                let outcomes = self.test(operand);
                for (paths, truth) in [(outcomes.yes, true), (outcomes.no, false)] {
                    let value = Operand::Const(Value::Bool(truth));
                    self.arm(paths, &mut ends, |builder| operation(builder, value));
                }
            }
            ExprKind::Conditional { test, then, orelse } => {
                let outcomes = self.test(test);
                for (paths, branch) in [(outcomes.yes, then), (outcomes.no, orelse)] {
                    self.arm(paths, &mut ends, |builder| builder.each_way(branch, span, operation));
                }
            }
            _ => return self.expr(operand).and_then(|value| operation(self, value)),
        }
        self.join(ends, span)
    }

    /// The value of an `and` (`goes_on` is true) or an `or`.
    pub(super) fn logical_value(&mut self, operands: &[Expr], goes_on: bool, span: Span) -> Flow {
        let mut ends = Vec::new();
        if let Ok(value) =
            self.all_but_last(operands, goes_on, &mut ends).and_then(|last| self.expr(last))
        {
            ends.push(self.suspend(value));
        }
        self.join(ends, span)
    }

    pub(super) fn conditional_value(
        &mut self,
        test: &Expr,
        then: &Expr,
        orelse: &Expr,
        span: Span,
    ) -> Flow {
        let (outcomes, mut ends) = (self.test(test), Vec::new());
        self.arm(outcomes.yes, &mut ends, |builder| builder.expr(then));
        self.arm(outcomes.no, &mut ends, |builder| builder.expr(orelse));
        self.join(ends, span)
    }
}
