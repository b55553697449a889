//! Tests, which give an RPython bool, and the code that branches on them.

use ruff_python_ast::{self as ast, BoolOp, CmpOp, Expr};
use ruff_text_size::Ranged;

use super::literals;
use super::writer::{Bound, Code, Line, Writer, common, joined};
use crate::constants::known_truth;

/// A chain of clauses starts again at its own level once its tests have nested this deep.
const MOST_NESTED_CLAUSES: usize = 8;

fn is_singleton(expression: &Expr) -> bool {
    matches!(expression, Expr::NoneLiteral(_) | Expr::BooleanLiteral(_) | Expr::EllipsisLiteral(_))
}

/// The name of a comparison that may give any object.
fn rich_name(operator: CmpOp) -> Option<&'static str> {
    match operator {
        CmpOp::Eq => Some("eq"),
        CmpOp::NotEq => Some("ne"),
        CmpOp::Lt => Some("lt"),
        CmpOp::LtE => Some("le"),
        CmpOp::Gt => Some("gt"),
        CmpOp::GtE => Some("ge"),
        CmpOp::Is | CmpOp::IsNot | CmpOp::In | CmpOp::NotIn => None,
    }
}

/// An `if` with its `elif`s, whose tests may need statements.
pub struct Chain {
    indent: usize,
    start: usize,
    is_first: bool,
    /// What is bound at the ends of the bodies so far.
    after: Bound,
}

impl<'a> Writer<'_, 'a> {
    pub fn known_truth(&self, test: &Expr) -> Option<bool> {
        known_truth(test, self.module, &self.output.reach.mentions.user_words)
    }

    pub fn test(&mut self, test: &'a Expr) -> String {
        if let Some(truth) = self.known_truth(test) {
            return literals::truth(truth).into();
        }
        match test {
            Expr::UnaryOp(it) if it.op.is_not() => format!("(not {})", self.test(&it.operand)),
            Expr::BoolOp(it) => {
                let first = self.test(&it.values[0]);
                let rest = it.values[1..]
                    .iter()
                    .map(|value| self.aside(|this| this.test(value)))
                    .collect();
                self.connected(it.op, first, rest)
            }
            Expr::Compare(it) => self.comparison_test(it),
            Expr::Call(call) if self.is_instance_call(call) => {
                let site = self.site(call);
                self.operate("is_instance", site, &*call.arguments.args).text
            }
            _ => {
                let value = self.value(test);
                format!("truth({}, {value})", self.site(test))
            }
        }
    }

    /// Joins tests with `and` or `or`. Each but the first comes with the lines that it needs.
    pub fn connected(
        &mut self,
        operator: BoolOp,
        first: String,
        rest: Vec<(Vec<Line>, String)>,
    ) -> String {
        let mut tests = vec![first];
        let word = format!(" {} ", operator.as_str());
        for (lines, test) in rest {
            if lines.is_empty() {
                tests.push(test);
                continue;
            }
            let flag = self.temporary();
            self.line(format!("{flag} = {}", tests.join(&word)));
            let negation = if operator.is_or() { "not " } else { "" };
            self.block(format!("if {negation}{flag}"), |this| {
                this.lines.extend(lines);
                this.line(format!("{flag} = {test}"));
            });
            tests = vec![flag];
        }
        format!("({})", tests.join(&word))
    }

    fn compared(
        &mut self,
        operator: CmpOp,
        operands: [&Expr; 2],
        codes: &[Code],
        site: usize,
    ) -> String {
        let negation = if matches!(operator, CmpOp::IsNot | CmpOp::NotIn) { "not " } else { "" };
        match (rich_name(operator), operator) {
            (Some(name), _) => format!("holds_{name}({site}, {})", joined(codes)),
            (None, CmpOp::In | CmpOp::NotIn) => {
                format!("({negation}is_in({site}, {}))", joined(codes))
            }
            _ if operands.into_iter().any(is_singleton) => {
                format!("({} is {negation}{})", codes[0], codes[1])
            }
            _ => format!("({negation}py.is_same({}))", joined(codes)),
        }
    }

    fn comparison_test(&mut self, comparison: &'a ast::ExprCompare) -> String {
        let site = self.site(comparison);
        let operands: Vec<_> =
            std::iter::once(&*comparison.left).chain(&*comparison.comparators).collect();
        if let [operator] = *comparison.ops {
            if let Some(test) =
                self.membership_in_constants(operator, operands[0], operands[1], site)
            {
                return test;
            }
            let codes = self.values(operands.iter().copied());
            return self.compared(operator, [operands[0], operands[1]], &codes, site);
        }
        let (flag, indent, bound) = (self.temporary(), self.indent, self.bound.clone());
        let mut left = self.held(operands[0]);
        for (index, &operator) in comparison.ops.iter().enumerate() {
            if index > 0 {
                self.open(format!("if {flag}"));
            }
            let codes = [left, self.held(operands[index + 1])];
            let test =
                self.compared(operator, [operands[index], operands[index + 1]], &codes, site);
            self.line(format!("{flag} = {test}"));
            [_, left] = codes;
        }
        (self.indent, self.bound) = (indent, bound);
        flag
    }

    /// `x in [1, 2]` and `x in {1, 2}` need no new container each time.
    fn membership_in_constants(
        &mut self,
        operator: CmpOp,
        item: &'a Expr,
        container: &Expr,
        site: usize,
    ) -> Option<String> {
        let negation = match operator {
            CmpOp::In => "",
            CmpOp::NotIn => "not ",
            _ => return None,
        };
        let container = match container {
            Expr::List(it) => self.constant_tuple(&it.elts)?.text,
            Expr::Set(it) => {
                let items = self.constant_tuple(&it.elts)?;
                format!("{}.get()", self.output.pool.constant(format!("ConstantSet({items})")))
            }
            _ => return None,
        };
        Some(format!("({negation}is_in({site}, {}, {container}))", self.value(item)))
    }

    pub fn comparison_value(&mut self, comparison: &'a ast::ExprCompare) -> Code {
        if comparison.ops.iter().all(|&operator| rich_name(operator).is_none()) {
            return format!("boolean({})", self.comparison_test(comparison)).into();
        }
        let site = self.site(comparison);
        let operands: Vec<_> =
            std::iter::once(&*comparison.left).chain(&*comparison.comparators).collect();
        if let Some(name) = rich_name(comparison.ops[0]).filter(|_| operands.len() == 2) {
            return self.operate(&format!("compare_{name}"), site, operands);
        }
        let (result, indent, bound) = (self.temporary(), self.indent, self.bound.clone());
        let mut left = self.held(operands[0]);
        for (index, &operator) in comparison.ops.iter().enumerate() {
            if index > 0 {
                self.open(format!("if truth({site}, {result})"));
            }
            let codes = [left, self.held(operands[index + 1])];
            let value = match rich_name(operator) {
                Some(name) => format!("compare_{name}({site}, {})", joined(&codes)),
                None => format!(
                    "boolean({})",
                    self.compared(operator, [operands[index], operands[index + 1]], &codes, site)
                ),
            };
            self.line(format!("{result} = {value}"));
            [_, left] = codes;
        }
        (self.indent, self.bound) = (indent, bound);
        Code::stable(result)
    }

    /// The value of `and` or `or`.
    pub fn short_circuit(&mut self, operation: &'a ast::ExprBoolOp) -> Code {
        let (result, indent, site) = (self.temporary(), self.indent, self.site(operation));
        let first = self.value(&operation.values[0]);
        self.line(format!("{result} = {first}"));
        let bound = self.bound.clone();
        let negation = if operation.op.is_or() { "not " } else { "" };
        let goes_on = self.hold(format!("{negation}truth({site}, {result})"));
        for (index, operand) in operation.values.iter().enumerate().skip(1) {
            self.open(format!("if {goes_on}"));
            let value = self.value(operand);
            self.line(format!("{result} = {value}"));
            if index + 1 < operation.values.len() {
                self.line(format!("{goes_on} = {negation}truth({site}, {result})"));
            }
            self.indent = indent;
        }
        self.bound = bound;
        Code::stable(result)
    }

    /// `a if test else b`, with any further ones in `b`.
    pub fn choice(&mut self, mut choice: &'a ast::ExprIf) -> Code {
        if let Some(truth) = self.known_truth(&choice.test) {
            return self.value(if truth { &choice.body } else { &choice.orelse });
        }
        let result = self.temporary();
        self.line(format!("{result} = None"));
        let set = |this: &mut Self, expression| {
            let value = this.value(expression);
            this.line(format!("{result} = {value}"));
        };
        let mut chain = self.chain();
        loop {
            self.clause(&mut chain, |this| this.test(&choice.test), |this| set(this, &choice.body));
            match &*choice.orelse {
                Expr::If(next) if self.known_truth(&next.test).is_none() => choice = next,
                last => break self.otherwise(chain, |this| set(this, last)),
            }
        }
        Code::stable(result)
    }

    pub fn chain(&self) -> Chain {
        Chain { indent: self.indent, start: self.lines.len(), is_first: true, after: None }
    }

    /// What `test` binds counts as bound only in `body`.
    pub fn clause(
        &mut self,
        chain: &mut Chain,
        test: impl FnOnce(&mut Self) -> String,
        body: impl FnOnce(&mut Self),
    ) {
        if self.indent - chain.indent > MOST_NESTED_CLAUSES {
            let flag = self.temporary();
            self.block("else", |this| this.line(format!("{flag} = True")));
            self.indent = chain.indent;
            let start =
                Line { indent: chain.indent, text: format!("{flag} = False"), span: self.span };
            self.lines.insert(chain.start, start);
            self.open(format!("if {flag}"));
            chain.is_first = true;
        }
        let before = self.bound.clone();
        let head = if std::mem::take(&mut chain.is_first) {
            format!("if {}", test(self))
        } else {
            let (lines, (test, bound)) = self.aside(|this| (test(this), this.bound.clone()));
            self.bound = bound;
            if lines.is_empty() {
                format!("elif {test}")
            } else {
                self.open("else");
                self.lines.extend(lines);
                format!("if {test}")
            }
        };
        self.block(head, |this| this.branch(body));
        chain.after = common(chain.after.take(), std::mem::replace(&mut self.bound, before));
    }

    /// Ends a chain.
    pub fn otherwise(&mut self, chain: Chain, body: impl FnOnce(&mut Self)) {
        if chain.is_first {
            return body(self);
        }
        let (lines, bound) = self.aside(|this| {
            this.branch(body);
            this.bound.clone()
        });
        if !lines.is_empty() {
            self.line("else:");
            self.lines.extend(lines);
        }
        (self.indent, self.bound) = (chain.indent, common(chain.after, bound));
    }

    fn branch(&mut self, body: impl FnOnce(&mut Self)) {
        let outer = std::mem::replace(&mut self.is_in_branch, true);
        self.conditionally(body);
        self.is_in_branch = outer;
    }

    pub fn conditionally(&mut self, body: impl FnOnce(&mut Self)) {
        let outer = std::mem::replace(&mut self.is_unconditional, false);
        body(self);
        self.is_unconditional = outer;
    }

    /// Points the next lines at a node.
    pub fn locate(&mut self, node: impl Ranged) {
        self.span = self.module.span(node);
    }
}
