//! Every statement and expression of a file, flat, for finding what stands at a span.

use kindling_syntax::Name;
use kindling_syntax::ast::{Expr, ExprKind, FormatPart, Stmt, StmtKind};

#[derive(Default)]
pub struct SyntaxNodes<'t> {
    pub statements: Vec<&'t Stmt>,
    /// The expressions that are evaluated, which leaves out the targets of assignments.
    pub values: Vec<&'t Expr>,
    /// A name for each place that binds it, in any scope.
    pub bound: Vec<Name>,
}

impl<'t> SyntaxNodes<'t> {
    pub fn of(body: &'t [Stmt]) -> SyntaxNodes<'t> {
        let mut nodes = SyntaxNodes::default();
        nodes.body(body);
        nodes
    }

    fn body(&mut self, body: &'t [Stmt]) {
        body.iter().for_each(|statement| self.statement(statement));
    }

    fn all(&mut self, values: impl IntoIterator<Item = &'t Expr>) {
        values.into_iter().for_each(|value| self.value(value));
    }

    fn statement(&mut self, statement: &'t Stmt) {
        self.statements.push(statement);
        match &statement.kind {
            StmtKind::Expr(value) | StmtKind::Return(Some(value)) => self.value(value),
            StmtKind::Assign { targets, value } => {
                targets.iter().for_each(|target| self.target(target));
                self.value(value);
            }
            StmtKind::AugAssign { target, value, .. } => {
                self.target(target);
                self.value(value);
            }
            StmtKind::Delete(targets) => targets.iter().for_each(|target| self.target(target)),
            StmtKind::Print { values, .. } | StmtKind::Raise(values) => self.all(values),
            StmtKind::Assert { test, .. } => self.value(test),
            StmtKind::If { branches, orelse } => {
                for (test, body) in branches {
                    self.value(test);
                    self.body(body);
                }
                self.body(orelse);
            }
            StmtKind::While { test, body, orelse } => {
                self.value(test);
                [body, orelse].into_iter().for_each(|body| self.body(body));
            }
            StmtKind::For { target, iterable, body, orelse } => {
                self.target(target);
                self.value(iterable);
                [body, orelse].into_iter().for_each(|body| self.body(body));
            }
            StmtKind::TryExcept { body, handlers, orelse } => {
                [body, orelse].into_iter().for_each(|body| self.body(body));
                for handler in handlers {
                    handler.target.iter().for_each(|target| self.target(target));
                    self.body(&handler.body);
                }
            }
            StmtKind::TryFinally { body, finally } => {
                [body, finally].into_iter().for_each(|body| self.body(body))
            }
            StmtKind::With { manager, target, body } => {
                self.value(manager);
                target.iter().for_each(|target| self.target(target));
                self.body(body);
            }
            StmtKind::Import { target, .. } => self.bound.push(target.name),
            StmtKind::ImportFrom { names, .. } => {
                self.bound.extend(names.iter().map(|it| it.target.name))
            }
            _ => {}
        }
    }

    fn target(&mut self, target: &'t Expr) {
        match &target.kind {
            ExprKind::Variable(variable) => self.bound.push(variable.name),
            ExprKind::Attribute(object, _) => self.value(object),
            ExprKind::Subscript(object, index) => self.all([&**object, index]),
            ExprKind::Tuple(targets) | ExprKind::List(targets) => {
                targets.iter().for_each(|it| self.target(it))
            }
            _ => {}
        }
    }

    fn value(&mut self, value: &'t Expr) {
        self.values.push(value);
        match &value.kind {
            ExprKind::Attribute(inner, _) | ExprKind::Unary(_, inner) | ExprKind::Not(inner) => {
                self.value(inner)
            }
            ExprKind::Yield(Some(inner)) | ExprKind::Repr(inner) => self.value(inner),
            ExprKind::Subscript(object, index) => self.all([&**object, index]),
            ExprKind::Slice(slice) => {
                self.all([&slice.start, &slice.stop, &slice.step].into_iter().flatten())
            }
            ExprKind::Call(call) => {
                self.value(&call.callee);
                self.all(call.args.iter().chain(call.keywords.iter().map(|it| &it.1)));
            }
            ExprKind::Binary(first, rest) => {
                self.all([&**first].into_iter().chain(rest.iter().map(|it| &it.1)))
            }
            ExprKind::Compare(first, rest) => {
                self.all([&**first].into_iter().chain(rest.iter().map(|it| &it.1)))
            }
            ExprKind::And(items) | ExprKind::Or(items) | ExprKind::Tuple(items) => self.all(items),
            ExprKind::List(items) | ExprKind::Set(items) => self.all(items),
            ExprKind::Conditional { test, then, orelse } => self.all([&**test, then, orelse]),
            ExprKind::Dict(entries) => {
                self.all(entries.iter().flat_map(|(key, value)| [key, value]))
            }
            ExprKind::ListComprehension(item, clauses) => {
                self.value(item);
                for clause in clauses {
                    self.target(&clause.target);
                    self.all([&clause.iterable].into_iter().chain(&clause.conditions));
                }
            }
            ExprKind::Function { function, .. } | ExprKind::Comprehension { function, .. } => {
                let params =
                    function.params.iter().chain(&function.star).chain(&function.double_star);
                self.bound.extend(params.map(|param| param.name));
                self.body(&function.body);
            }
            ExprKind::Class { class, .. } => self.body(&class.body),
            ExprKind::Format(parts) => self.all(parts.iter().filter_map(|part| match part {
                FormatPart::Field { value, .. } => Some(value),
                FormatPart::Text(_) => None,
            })),
            ExprKind::Literal(_) | ExprKind::Variable(_) | ExprKind::Yield(None) => {}
        }
    }
}
