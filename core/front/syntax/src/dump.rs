//! The tree as text: a statement a line, and each expression in prefix form.
//!
//! A variable shows where it lives: `x@0` in a slot, `x^0` in a cell, `::x` among the globals, and
//! plain `x` in a dictionary of locals.

use std::fmt::Write;

use crate::Name;
use crate::ast::*;

pub fn dump(module: &Module) -> String {
    let mut printer = TreePrinter::default();
    module.body.iter().for_each(|stmt| printer.stmt(stmt));
    printer.text
}

/// One part of a line of the dump.
#[derive(Clone, Copy)]
enum DumpPart<'a> {
    Word(&'a str),
    Expr(&'a Expr),
    Exprs(&'a [Expr]),
    Variable(Variable),
    /// A keyword and an expression. Nothing is shown if the expression is missing.
    Optional(&'a str, Option<&'a Expr>),
}

#[derive(Default)]
struct TreePrinter<'a> {
    text: String,
    indent: usize,
    /// The bodies of the functions and classes on the current line, which are shown below it.
    bodies: Vec<&'a [Stmt]>,
}

fn dotted(level: u32, path: &[Name]) -> String {
    ".".repeat(level as usize)
        + &path.iter().map(|name| name.as_str()).collect::<Vec<_>>().join(".")
}

impl<'a> TreePrinter<'a> {
    fn word(&mut self, word: impl std::fmt::Display) {
        if !self.text.is_empty() && !self.text.ends_with(['(', ' ', '\n']) {
            self.text.push(' ');
        }
        _ = write!(self.text, "{word}");
    }

    fn parts(&mut self, parts: &[DumpPart<'a>]) {
        for &part in parts {
            match part {
                DumpPart::Word(word) => self.word(word),
                DumpPart::Expr(expr) => self.expr(expr),
                DumpPart::Exprs(exprs) => exprs.iter().for_each(|expr| self.expr(expr)),
                DumpPart::Optional(_, None) => {}
                DumpPart::Optional(word, Some(expr)) => {
                    self.parts(&[DumpPart::Word(word), DumpPart::Expr(expr)])
                }
                DumpPart::Variable(Variable { name, binding }) => match binding {
                    Binding::Local(slot) => self.word(format_args!("{name}@{slot}")),
                    Binding::Cell(index) => self.word(format_args!("{name}^{index}")),
                    Binding::Global => self.word(format_args!("::{name}")),
                    Binding::Dynamic => self.word(name),
                },
            }
        }
    }

    fn line(&mut self, head: &str, parts: &[DumpPart<'a>], body: &'a [Stmt]) {
        self.text.push_str(&"  ".repeat(self.indent));
        self.word(head);
        self.parts(parts);
        self.text.push('\n');
        self.indent += 1;
        for stmt in std::mem::take(&mut self.bodies).into_iter().flatten().chain(body) {
            self.stmt(stmt);
        }
        self.indent -= 1;
    }

    fn orelse(&mut self, body: &'a [Stmt]) {
        if !body.is_empty() {
            self.line("else", &[], body);
        }
    }

    fn stmt(&mut self, stmt: &'a Stmt) {
        use DumpPart::{Expr, Exprs, Optional, Word};
        match &stmt.kind {
            StmtKind::Expr(value) => self.line("do", &[Expr(value)], &[]),
            StmtKind::Assign { targets, value } => {
                self.line("set", &[Exprs(targets), Word("="), Expr(value)], &[])
            }
            StmtKind::AugAssign { target, op, value } => {
                self.line("update", &[Expr(target), Word(op.symbol()), Expr(value)], &[]);
            }
            StmtKind::Delete(targets) => self.line("del", &[Exprs(targets)], &[]),
            StmtKind::Print { dest, values, newline } => {
                let head = if *newline { "print" } else { "print," };
                self.line(head, &[Exprs(values), Optional(">>", dest.as_deref())], &[]);
            }
            StmtKind::Pass => self.line("pass", &[], &[]),
            StmtKind::Break => self.line("break", &[], &[]),
            StmtKind::Continue => self.line("continue", &[], &[]),
            StmtKind::Return(value) => self.line("return", &[Exprs(value.as_slice())], &[]),
            StmtKind::Raise(parts) => self.line("raise", &[Exprs(parts)], &[]),
            StmtKind::Assert { test, message } => {
                self.line("assert", &[Expr(test), Optional("else", message.as_deref())], &[]);
            }
            StmtKind::If { branches, orelse } => {
                for (index, (test, body)) in branches.iter().enumerate() {
                    self.line(if index == 0 { "if" } else { "elif" }, &[Expr(test)], body);
                }
                self.orelse(orelse);
            }
            StmtKind::While { test, body, orelse } => {
                self.line("while", &[Expr(test)], body);
                self.orelse(orelse);
            }
            StmtKind::For { target, iterable, body, orelse } => {
                self.line("for", &[Expr(target), Word("in"), Expr(iterable)], body);
                self.orelse(orelse);
            }
            StmtKind::TryExcept { body, handlers, orelse } => {
                self.line("try", &[], body);
                for Handler { class, target, body, .. } in handlers {
                    self.line(
                        "except",
                        &[Exprs(class.as_slice()), Optional("as", target.as_ref())],
                        body,
                    );
                }
                self.orelse(orelse);
            }
            StmtKind::TryFinally { body, finally } => {
                self.line("try", &[], body);
                self.line("finally", &[], finally);
            }
            StmtKind::With { manager, target, body } => {
                self.line("with", &[Expr(manager), Optional("as", target.as_deref())], body);
            }
            StmtKind::Import { path, target, aliased } => {
                let binds = Word(if *aliased { "as" } else { "binding" });
                self.line(
                    &format!("import {}", dotted(0, path)),
                    &[binds, DumpPart::Variable(*target)],
                    &[],
                );
            }
            StmtKind::ImportFrom { level, path, names } => {
                for ImportedName { name, target, .. } in names {
                    let head = format!("from {} import {name} as", dotted(*level, path));
                    self.line(&head, &[DumpPart::Variable(*target)], &[]);
                }
            }
            StmtKind::ImportStar { level, path } => {
                self.line(&format!("from {} import *", dotted(*level, path)), &[], &[]);
            }
            StmtKind::Exec { code, globals, locals } => {
                let scopes = [
                    Optional("globals", globals.as_deref()),
                    Optional("locals", locals.as_deref()),
                ];
                self.line("exec", &[Expr(code), scopes[0], scopes[1]], &[]);
            }
            StmtKind::Global(names) => {
                self.line(
                    "global",
                    &names.iter().map(|name| Word(name.as_str())).collect::<Vec<_>>(),
                    &[],
                );
            }
        }
    }

    fn expr(&mut self, expr: &'a Expr) {
        match &expr.kind {
            ExprKind::Literal(literal) => self.literal(literal),
            ExprKind::Variable(variable) => self.parts(&[DumpPart::Variable(*variable)]),
            kind => {
                self.word("(");
                self.form(kind);
                self.text.push(')');
            }
        }
    }

    fn literal(&mut self, literal: &Literal) {
        match literal {
            Literal::None => self.word("None"),
            Literal::Ellipsis => self.word("..."),
            Literal::Int(value) => self.word(value),
            Literal::Long(value) => self.word(format_args!("{value}L")),
            Literal::Float(value) => self.word(format_args!("{value:?}")),
            Literal::Imaginary(value) => self.word(format_args!("{value:?}j")),
            Literal::Str(bytes) => self.word(format_args!("'{}'", bytes.escape_ascii())),
            Literal::Unicode(points) => {
                let escape = |&point: &u32| match char::from_u32(point) {
                    Some(character) => character.escape_default().to_string(),
                    None => format!("\\u{{{point:x}}}"),
                };
                self.word(format_args!("u'{}'", points.iter().map(escape).collect::<String>()));
            }
        }
    }

    fn form(&mut self, kind: &'a ExprKind) {
        use DumpPart::{Expr, Exprs, Optional, Word};
        match kind {
            ExprKind::Literal(_) | ExprKind::Variable(_) => {}
            ExprKind::Attribute(object, name) => {
                self.parts(&[Word("."), Expr(object), Word(name.as_str())])
            }
            ExprKind::Subscript(object, index) => {
                self.parts(&[Word("item"), Expr(object), Expr(index)])
            }
            ExprKind::Slice(slice) => self.parts(&[
                Word("slice"),
                Optional("from", slice.start.as_ref()),
                Optional("to", slice.stop.as_ref()),
                Optional("by", slice.step.as_ref()),
            ]),
            ExprKind::Call(call) => {
                self.parts(&[Word("call"), Expr(&call.callee), Exprs(&call.args)]);
                for (name, value) in &call.keywords {
                    self.parts(&[Word(name.as_str()), Word("="), Expr(value)]);
                }
                self.parts(&[
                    Optional("*", call.star.as_ref()),
                    Optional("**", call.double_star.as_ref()),
                ]);
            }
            ExprKind::Unary(op, value) => self.parts(&[Word(op.symbol()), Expr(value)]),
            ExprKind::Not(value) => self.parts(&[Word("not"), Expr(value)]),
            ExprKind::Binary(first, rest) => {
                self.expr(first);
                rest.iter()
                    .for_each(|(op, operand)| self.parts(&[Word(op.symbol()), Expr(operand)]));
            }
            ExprKind::Compare(first, rest) => {
                self.expr(first);
                rest.iter()
                    .for_each(|(op, operand)| self.parts(&[Word(op.symbol()), Expr(operand)]));
            }
            ExprKind::And(items) => self.parts(&[Word("and"), Exprs(items)]),
            ExprKind::Or(items) => self.parts(&[Word("or"), Exprs(items)]),
            ExprKind::Conditional { test, then, orelse } => {
                self.parts(&[Word("if"), Expr(test), Expr(then), Expr(orelse)]);
            }
            ExprKind::Tuple(items) => self.parts(&[Word("tuple"), Exprs(items)]),
            ExprKind::List(items) => self.parts(&[Word("list"), Exprs(items)]),
            ExprKind::Set(items) => self.parts(&[Word("set"), Exprs(items)]),
            ExprKind::Dict(entries) => {
                self.word("dict");
                entries.iter().for_each(|(key, value)| self.parts(&[Expr(key), Expr(value)]));
            }
            ExprKind::ListComprehension(element, clauses) => {
                self.parts(&[Word("list"), Expr(element)]);
                for Clause { target, iterable, conditions } in clauses {
                    self.parts(&[Word("for"), Expr(target), Word("in"), Expr(iterable)]);
                    conditions.iter().for_each(|test| self.parts(&[Word("if"), Expr(test)]));
                }
            }
            ExprKind::Comprehension { function, iterable, .. } => {
                self.function(function);
                self.parts(&[Word("over"), Expr(iterable)]);
            }
            ExprKind::Function { function, defaults } => {
                self.function(function);
                defaults.iter().for_each(|default| self.parts(&[Word("="), Expr(default)]));
            }
            ExprKind::Class { class, bases } => {
                self.parts(&[Word("class"), Word(class.name.as_str()), Exprs(bases)]);
                self.scope(&class.scope, &class.body);
            }
            ExprKind::Yield(value) => {
                self.word("yield");
                value.iter().for_each(|value| self.expr(value));
            }
            ExprKind::Repr(value) => self.parts(&[Word("repr"), Expr(value)]),
            ExprKind::Format(parts) => {
                self.word("format");
                self.format_parts(parts);
            }
        }
    }

    fn function(&mut self, function: &'a Function) {
        self.word(if function.scope.is_generator { "generator" } else { "function" });
        self.word(function.name);
        function.params.iter().for_each(|param| self.word(param.name));
        function.star.iter().for_each(|param| self.word(format_args!("*{}", param.name)));
        function.double_star.iter().for_each(|param| self.word(format_args!("**{}", param.name)));
        self.scope(&function.scope, &function.body);
    }

    fn scope(&mut self, scope: &Scope, body: &'a [Stmt]) {
        scope.cells.iter().for_each(|cell| self.word(format_args!("cell:{}", cell.name)));
        scope
            .free
            .iter()
            .for_each(|free| self.word(format_args!("free:{}^{}", free.name, free.outer)));
        self.bodies.push(body);
    }

    fn format_parts(&mut self, parts: &'a [FormatPart]) {
        for part in parts {
            match part {
                FormatPart::Text(text) => self.literal(&Literal::Str(text.clone())),
                FormatPart::Field { value, conversion, spec } => {
                    self.word("(field");
                    self.expr(value);
                    conversion
                        .iter()
                        .for_each(|&letter| self.word(format_args!("!{}", letter as char)));
                    self.format_parts(spec);
                    self.text.push(')');
                }
            }
        }
    }
}
