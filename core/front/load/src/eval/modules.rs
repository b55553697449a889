//! `import` and `exec` statements.

use kindling_syntax::ast::{Expr, ExprKind, Handler, ImportedName, Stmt, StmtKind, Variable};
use kindling_syntax::{Mode, Name};

use super::{Evaluator, Flow};
use crate::{Result, Value, absent};

fn names_import_error(classes: &Expr) -> bool {
    match &classes.kind {
        ExprKind::Variable(class) => class.name == "ImportError" || class.name == "Exception",
        ExprKind::Tuple(classes) => classes.iter().any(names_import_error),
        _ => false,
    }
}

impl Evaluator<'_> {
    /// The first and the last module of a path.
    fn import_path(&mut self, level: u32, path: &[Name]) -> Result<(Value, Value)> {
        let implicit = !self.frame.future.absolute_import;
        let site = self.frame.position.get();
        let modules = self.vm.import_path(&self.frame.globals, site, level, implicit, path);
        let modules = self.vm.watch_import(path, site, modules)?;
        if self.has_fallback && absent::is_absent(&modules.0) {
            raise!(self.vm, ImportError, "No module named {}", path[0]);
        }
        Ok(modules)
    }

    /// Runs the body of a `try`. There a program's own fallback is better than stand-ins, unless it
    /// would replace what the body imports from `rpython` as well.
    pub(super) fn with_fallback(
        &mut self,
        body: &[Stmt],
        handlers: &[Handler],
        run: impl FnOnce(&mut Self) -> Flow,
    ) -> Flow {
        let expects =
            handlers.iter().any(|handler| handler.class.as_ref().is_none_or(names_import_error));
        let imports_rpython = body.iter().any(|stmt| match &stmt.kind {
            StmtKind::Import { path, .. }
            | StmtKind::ImportFrom { path, .. }
            | StmtKind::ImportStar { path, .. } => {
                path.first().is_some_and(|&root| root == "rpython")
            }
            _ => false,
        });
        let outer = std::mem::replace(&mut self.has_fallback, expects && !imports_rpython);
        let flow = run(self);
        self.has_fallback = outer;
        flow
    }

    pub(super) fn import(&mut self, path: &[Name], target: Variable, aliased: bool) -> Flow {
        let (first, last) = self.import_path(0, path)?;
        self.store(target, if aliased { last } else { first });
        Ok(())
    }

    pub(super) fn import_from(
        &mut self,
        level: u32,
        path: &[Name],
        names: &[ImportedName],
    ) -> Flow {
        let (_, module) = self.import_path(level, path)?;
        for imported in names {
            let value = self.vm.import_from(&module, &imported.name);
            let value = self.vm.watch_import(path, imported.span, value);
            let value =
                value.inspect_err(|exception| exception.passes(self.frame, imported.span))?;
            self.store(imported.target, value);
        }
        Ok(())
    }

    pub(super) fn import_star(&mut self, level: u32, path: &[Name]) -> Flow {
        let (_, module) = self.import_path(level, path)?;
        self.vm.load_deferred(&module)?;
        let names = match self.vm.find_attr(&module, "__all__")? {
            Some(all) => self.vm.collect(&all)?,
            None => {
                let namespace = self.vm.get_attr(&module, "__dict__")?;
                let mut names = self.vm.collect(&namespace)?;
                names.retain(|name| name.as_bytes().is_some_and(|name| !name.starts_with(b"_")));
                names
            }
        };
        let locals = self.frame.locals();
        for name in names {
            let name = self.vm.name_of(&name)?;
            locals.set_name(&name, self.vm.import_from(&module, &name)?);
        }
        self.frame.reload_locals();
        Ok(())
    }

    pub(super) fn exec(
        &mut self,
        code: &Expr,
        globals: Option<&Expr>,
        locals: Option<&Expr>,
    ) -> Flow {
        let code = self.eval(code)?;
        let (globals, locals) = (self.eval_or_none(globals)?, self.eval_or_none(locals)?);
        self.vm.run_dynamic(&code, &globals, &locals, Mode::Exec)?;
        if globals.is_none() && locals.is_none() {
            self.frame.reload_locals();
        }
        Ok(())
    }
}
