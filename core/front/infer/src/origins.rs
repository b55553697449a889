//! Where a constant came from. A graph has no place for `x = 0`: the constant just travels along
//! the next edge. A message should point at the assignment all the same.

use kindling_load::Value;
use kindling_source::Span;
use kindling_syntax::Name;
use kindling_syntax::ast::{Expr, ExprKind, Function, Stmt, StmtKind};

/// The plain assignments of a function: each variable with its value's place, and the value if it
/// is written out.
#[derive(Default)]
pub(crate) struct Assignments(Vec<(Name, Span, Option<Value>)>);

impl Assignments {
    pub fn of(function: &Function) -> Assignments {
        let mut found = Assignments::default();
        let mut waiting: Vec<&Stmt> = function.body.iter().collect();
        while let Some(statement) = waiting.pop() {
            match &statement.kind {
                StmtKind::Assign { targets, value } => {
                    targets.iter().for_each(|target| found.add(target, value))
                }
                StmtKind::If { branches, orelse } => {
                    waiting.extend(branches.iter().flat_map(|(_, body)| body).chain(orelse));
                }
                StmtKind::While { body, orelse, .. }
                | StmtKind::For { body, orelse, .. }
                | StmtKind::TryFinally { body, finally: orelse } => {
                    waiting.extend(body.iter().chain(orelse))
                }
                StmtKind::TryExcept { body, handlers, orelse } => {
                    waiting.extend(
                        handlers.iter().flat_map(|handler| &handler.body).chain(body).chain(orelse),
                    );
                }
                StmtKind::With { body, .. } => waiting.extend(body),
                _ => {}
            }
        }
        found.0.sort_by_key(|&(_, span, _)| span);
        found
    }

    fn add(&mut self, target: &Expr, value: &Expr) {
        match (&target.kind, &value.kind) {
            (ExprKind::Variable(variable), ExprKind::Literal(literal)) => {
                self.0.push((variable.name, value.span, Value::from_literal(literal)));
            }
            (ExprKind::Variable(variable), _) => self.0.push((variable.name, value.span, None)),
            (ExprKind::Tuple(targets), ExprKind::Tuple(values)) => {
                targets.iter().zip(values).for_each(|(target, value)| self.add(target, value));
            }
            _ => {}
        }
    }

    /// The assignment that gives a variable this constant, if it can be told.
    pub fn find(&self, variable: Name, constant: &Value) -> Option<Span> {
        let own = || self.0.iter().filter(|&&(name, ..)| name == variable);
        let written =
            own().find(|(.., value)| value.as_ref().is_some_and(|value| value.is(constant)));
        let mut computed = own().filter(|(.., value)| value.is_none());
        let only_computed = computed.next().filter(|_| computed.next().is_none());
        written.or(only_computed).map(|&(_, span, _)| span)
    }
}
