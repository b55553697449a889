//! Statements in general, and those for control flow.

use ruff_python_ast::{self as ast, Expr, Stmt};
use ruff_text_size::Ranged;

use super::writer::{Code, Writer};
use crate::constants::live_clauses;

impl<'a> Writer<'_, 'a> {
    pub fn statements(&mut self, statements: &'a [Stmt]) {
        for statement in statements {
            if !self.output.reach.is_dropped(self.module, statement) {
                self.locate(statement);
                self.statement(statement);
            }
        }
    }

    /// Evaluates an expression for its effects.
    pub fn discard(&mut self, expression: &'a Expr) {
        let code = self.value(expression);
        if !code.is_stable {
            self.line(code.text);
        }
    }

    fn statement(&mut self, statement: &'a Stmt) {
        match statement {
            Stmt::Expr(it) if it.value.is_string_literal_expr() => {}
            Stmt::Expr(it) => self.discard(&it.value),
            Stmt::Assign(it) => self.assignment(it),
            Stmt::AugAssign(it) => self.augmented_assignment(it),
            Stmt::AnnAssign(it) => self.annotated_assignment(it),
            Stmt::Delete(it) => it.targets.iter().for_each(|target| self.delete(target)),
            Stmt::Return(it) => {
                let value = it.value.as_ref().map_or(Code::stable("NONE"), |it| self.value(it));
                self.give(&value);
            }
            Stmt::If(it) => self.branches(it),
            Stmt::While(it) => self.while_loop(it),
            Stmt::For(it) => self.for_loop(it),
            Stmt::Break(_) => self.last_line("break"),
            Stmt::Continue(_) => self.last_line("continue"),
            Stmt::Match(it) => self.match_statement(it),
            Stmt::Raise(it) => self.raise(it),
            Stmt::Assert(it) => self.assertion(it),
            Stmt::Try(it) => self.try_statement(it),
            Stmt::With(it) => self.with_statement(it, &it.items),
            Stmt::FunctionDef(it) => self.function_definition(it),
            Stmt::ClassDef(it) => self.class_definition(it),
            Stmt::TypeAlias(it) => self.type_alias(it),
            Stmt::Import(it) => self.import(it),
            Stmt::ImportFrom(it) => self.import_from(it),
            Stmt::Global(_) | Stmt::Nonlocal(_) | Stmt::Pass(_) | Stmt::IpyEscapeCommand(_) => {}
        }
    }

    /// `return`.
    pub fn give(&mut self, value: &Code) {
        if self.scopes().scopes[self.scope].is_generator {
            self.line(format!("generator.result = {value}"));
            self.last_line("return");
        } else {
            self.last_line(format!("return {value}"));
        }
    }

    fn branches(&mut self, statement: &'a ast::StmtIf) {
        let mut chain = self.chain();
        for (test, body) in
            live_clauses(statement, self.module, &self.output.reach.mentions.user_words)
        {
            let Some(test) = test else {
                return self.otherwise(chain, |this| this.statements(body));
            };
            self.locate(test);
            self.clause(&mut chain, |this| this.test(test), |this| this.statements(body));
        }
        self.otherwise(chain, |_| {});
    }

    /// Writes a loop, whose `head` opens it and is given the line to run if it ends by itself.
    fn any_loop(
        &mut self,
        body: &'a [Stmt],
        otherwise: &'a [Stmt],
        head: impl FnOnce(&mut Self, Option<&str>),
    ) {
        let flag = (!otherwise.is_empty()).then(|| self.hold("False".to_owned()));
        let (indent, bound) = (self.indent, self.bound.clone());
        let runs_once = std::mem::take(&mut self.runs_once);
        head(self, flag.as_ref().map(|flag| format!("{flag} = True")).as_deref());
        self.conditionally(|this| this.statements(body));
        (self.indent, self.bound, self.runs_once) = (indent, bound, runs_once);
        if let Some(flag) = flag {
            let mut chain = self.chain();
            self.clause(&mut chain, |_| flag.text, |this| this.statements(otherwise));
            self.otherwise(chain, |_| {});
        }
    }

    fn while_loop(&mut self, statement: &'a ast::StmtWhile) {
        self.locate(statement.test.range());
        self.any_loop(&statement.body, &statement.orelse, |this, at_end| {
            let site = this.site(statement);
            this.open_endless_loop(site);
            let test = this.test(&statement.test);
            this.block(format!("if not {test}"), |this| {
                at_end.into_iter().for_each(|line| this.line(line));
                this.line("break");
            });
        });
    }

    fn for_loop(&mut self, statement: &'a ast::StmtFor) {
        if statement.is_async {
            self.refuse_async(statement);
        }
        let site = self.site(statement);
        let iterator = self.iterator_of(&statement.iter, site);
        let callee = statement.iter.as_call_expr().and_then(|it| crate::reach::last_name(&it.func));
        let write_loop = |this: &mut Self| {
            this.any_loop(&statement.body, &statement.orelse, |this, at_end| {
                this.open_loop(&iterator, &statement.target, site, at_end);
            });
        };
        // CPython closes a generator as soon as it is dropped, which here is known to be the loop's end.
        match callee.filter(|&it| self.output.reach.generators_that_clean_up.contains(it)) {
            None => write_loop(self),
            Some(name) => {
                let owned =
                    self.hold(format!("if_just_made({iterator}, {})", super::literals::text(name)));
                self.block("try", write_loop);
                self.block("finally", |this| this.line(format!("drop_generator({owned})")));
            }
        }
    }
}
