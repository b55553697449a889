//! Where a constant came from. A graph has no place for `x = 0`: the constant just travels along
//! the next edge. A message should point at the assignment all the same.

use kindling_load::{Identity, Value};
use kindling_source::Span;
use kindling_syntax::Name;
use kindling_syntax::ast::{Expr, ExprKind, Function, Stmt, StmtKind};
use rustc_hash::FxHashMap;

/// The plain assignments of a function, each as the place of its value.
#[derive(Default)]
pub(crate) struct Assignments {
    /// The first assignment of each literal to each variable.
    literals: FxHashMap<(Name, Identity), Span>,
    /// A variable's assignment of anything else, or None if it has several.
    computed: FxHashMap<Name, Option<Span>>,
}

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

        found
    }

    fn add(&mut self, target: &Expr, value: &Expr) {
        match (&target.kind, &value.kind) {
            (ExprKind::Variable(variable), ExprKind::Literal(literal))
                if let Some(literal) = Value::from_literal(literal) =>
            {
                let first =
                    self.literals.entry((variable.name, literal.identity())).or_insert(value.span);
                *first = value.span.min(*first);
            }
            (ExprKind::Variable(variable), _) => {
                self.computed
                    .entry(variable.name)
                    .and_modify(|only| *only = None)
                    .or_insert(Some(value.span));
            }
            (ExprKind::Tuple(targets), ExprKind::Tuple(values)) => {
                targets.iter().zip(values).for_each(|(target, value)| self.add(target, value));
            }
            _ => {}
        }
    }

    /// The assignment that gives a variable this constant, if it can be told.
    pub fn find(&self, variable: Name, constant: &Value) -> Option<Span> {
        // No literal is a tuple, and the identity of one costs its size.
        let identity = (!matches!(constant, Value::Tuple(_))).then(|| constant.identity());
        let written = identity.and_then(|identity| self.literals.get(&(variable, identity)));
        written.copied().or_else(|| *self.computed.get(&variable)?)
    }
}
