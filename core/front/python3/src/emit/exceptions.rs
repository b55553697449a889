//! `raise`, `assert`, `try` and `with`.

use ruff_python_ast::{self as ast, ExceptHandler, Expr};

use super::writer::{Writer, common};

/// Whether an `except` of this may be there for a missing module or attribute.
fn catches_absence(classes: Option<&Expr>) -> bool {
    match classes {
        None => true,
        Some(Expr::Tuple(all)) => all.iter().any(|it| catches_absence(Some(it))),
        Some(Expr::Name(name)) => {
            matches!(&*name.id, "ImportError" | "ModuleNotFoundError" | "AttributeError")
        }
        Some(_) => false,
    }
}

impl<'a> Writer<'_, 'a> {
    pub fn raise(&mut self, statement: &'a ast::StmtRaise) {
        let site = self.site(statement);
        let raised = match (statement.exc.as_deref(), statement.cause.as_deref()) {
            (None, _) => format!("raised_again({site})"),
            (Some(exception), None) => self.operate("raised", site, [exception]).text,
            (Some(exception), Some(cause)) => {
                self.operate("raised_from", site, [exception, cause]).text
            }
        };
        self.last_line(format!("raise {raised}"));
    }

    pub fn assertion(&mut self, statement: &'a ast::StmtAssert) {
        let (test, site, bound) =
            (self.test(&statement.test), self.site(&*statement.test), self.bound.clone());
        self.block(format!("if not {test}"), |this| {
            let message = statement.msg.as_ref().map_or("None".into(), |it| this.value(it).text);
            this.line(format!("raise failed_assertion({site}, {message})"));
        });
        self.bound = bound;
    }

    pub fn try_statement(&mut self, statement: &'a ast::StmtTry) {
        if statement.is_star {
            self.refuse(
                statement,
                "`except*` is not supported",
                "collect the exceptions in a list",
            );
        }
        if statement.finalbody.is_empty() {
            return self.try_except(statement);
        }
        let (handled, before) = (self.hold("STATE.handled".to_owned()), self.bound.clone());
        self.block("try", |this| {
            this.block("try", |this| match statement.handlers[..] {
                [] => this.statements(&statement.body),
                _ => this.try_except(statement),
            });
            this.block("except Exception as exception", |this| {
                this.line("raise begin_finally(exception)")
            });
        });
        let after_body = std::mem::replace(&mut self.bound, before);
        self.block("finally", |this| {
            this.block("try", |this| this.statements(&statement.finalbody));
            this.block("finally", |this| this.line(format!("STATE.handled = {handled}")));
        });
        self.bound = after_body.zip(self.bound.take()).map(|(body, last)| &body | &last);
    }

    fn try_except(&mut self, statement: &'a ast::StmtTry) {
        let handlers = statement.handlers.iter().map(|ExceptHandler::ExceptHandler(it)| it);
        let (before, outer) = (self.bound.clone(), self.is_guarded);
        self.is_guarded |= handlers.clone().any(|it| catches_absence(it.type_.as_deref()));
        self.block("try", |this| this.conditionally(|this| this.statements(&statement.body)));
        self.is_guarded = outer;
        let after_body = std::mem::replace(&mut self.bound, before);
        self.block("except Exception as exception", |this| {
            let handled = this.hold("STATE.handled".to_owned());
            let caught = this.hold("begin_handler(exception)".to_owned());
            this.block("try", |this| {
                let mut chain = this.chain();
                for handler in handlers {
                    let body = |this: &mut Self| this.handler(handler, &caught.text);
                    let Some(classes) = &handler.type_ else { return this.otherwise(chain, body) };
                    this.locate(&**classes);
                    let test = |this: &mut Self| {
                        let value = this.value(classes);
                        format!("is_caught_by({}, {caught}, {value})", this.site(&**classes))
                    };
                    this.clause(&mut chain, test, body);
                }
                this.otherwise(chain, |this| this.last_line(format!("raise Raised({caught})")));
            });
            this.block("finally", |this| this.line(format!("STATE.handled = {handled}")));
        });
        let after_handlers = std::mem::replace(&mut self.bound, after_body);
        if !statement.orelse.is_empty() {
            self.block("else", |this| {
                this.conditionally(|this| this.statements(&statement.orelse))
            });
        }
        self.bound = common(self.bound.take(), after_handlers);
    }

    fn handler(&mut self, handler: &'a ast::ExceptHandlerExceptHandler, caught: &str) {
        let Some(name) = &handler.name else { return self.statements(&handler.body) };
        self.store_name(name, name, &caught.to_owned().into());
        self.block("try", |this| this.statements(&handler.body));
        self.block("finally", |this| this.delete_name(name, name.range, false));
    }

    pub fn with_statement(&mut self, statement: &'a ast::StmtWith, items: &'a [ast::WithItem]) {
        let [item, inner @ ..] = items else { return self.statements(&statement.body) };
        if statement.is_async {
            self.refuse_async(statement);
        }
        let (manager, site) = (self.value(&item.context_expr), self.site(statement));
        let context = self.hold(format!("enter({site}, {manager})"));
        // The manager may swallow an exception from anywhere in the body.
        let before = self.bound.clone();
        self.block("try", |this| {
            this.block("try", |this| {
                if let Some(target) = &item.optional_vars {
                    this.assign(target, format!("{context}.entered").into());
                }
                this.with_statement(statement, inner);
            });
            this.block("except Exception as exception", |this| {
                this.line(format!("exit_by_exception({site}, {context}, exception)"));
            });
        });
        self.block("finally", |this| this.line(format!("exit_normally({site}, {context})")));
        self.bound = before;
    }
}
