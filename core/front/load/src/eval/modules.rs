//! `import` and `exec` statements.

use kindling_syntax::ast::{Expr, ExprKind, Handler, ImportedName, Stmt, StmtKind, Variable};
use kindling_syntax::{Mode, Name};

use super::source::run_dynamic;
use super::{Completion, Evaluator};
use crate::{ImportRequest, Result, Type, Value};

fn names_import_error(classes: &Expr) -> bool {
    match &classes.kind {
        ExprKind::Variable(class) => {
            [Type::ImportError, Type::Exception].iter().any(|it| class.name == it.name())
        }
        ExprKind::Tuple(classes) => classes.iter().any(names_import_error),
        _ => false,
    }
}

impl Evaluator<'_> {
    /// The first and the last module of a path.
    fn import_path(&mut self, level: u32, path: &[Name]) -> Result<(Value, Value)> {
        let modules = self.vm.importer().import_path(ImportRequest {
            globals: &self.frame.globals,
            span: self.frame.position.get(),
            level,
            is_implicitly_relative: !self.frame.future.absolute_import,
            path,
        })?;
        if self.has_fallback
            && matches!(&modules.0, Value::Module(root) if self.vm.finder.library.is_stand_in(root))
        {
            raise!(self.vm, ImportError, "No module named {}", path[0]);
        }
        Ok(modules)
    }

    /// Runs the body of a `try`. If a handler expects an `ImportError`, a stand-in module counts as
    /// missing, so that the program's own fallback runs. Not so if the fallback would also replace
    /// something that the program should not do without.
    pub(super) fn with_fallback(
        &mut self,
        body: &[Stmt],
        handlers: &[Handler],
        run: impl FnOnce(&mut Self) -> Completion,
    ) -> Completion {
        let expects =
            handlers.iter().any(|handler| handler.class.as_ref().is_none_or(names_import_error));
        let imports_essentials = body.iter().any(|stmt| match &stmt.kind {
            StmtKind::Import { path, .. }
            | StmtKind::ImportFrom { path, .. }
            | StmtKind::ImportStar { path, .. } => path
                .first()
                .is_some_and(|&root| self.vm.finder.library.cost_of_fallback(&root).is_some()),
            _ => false,
        });
        let outer = std::mem::replace(&mut self.has_fallback, expects && !imports_essentials);
        let flow = run(self);
        self.has_fallback = outer;
        flow
    }

    pub(super) fn import(&mut self, path: &[Name], target: Variable, aliased: bool) -> Completion {
        let (first, last) = self.import_path(0, path)?;
        self.store(target, if aliased { &last } else { &first });
        Ok(())
    }

    pub(super) fn import_from(
        &mut self,
        level: u32,
        path: &[Name],
        names: &[ImportedName],
    ) -> Completion {
        let (_, module) = self.import_path(level, path)?;
        for imported in names {
            let value = self.vm.importer().import_from(path, &module, imported.name, imported.span);
            let value =
                value.inspect_err(|exception| exception.passes(self.frame, imported.span))?;
            self.store(imported.target, &value);
        }
        Ok(())
    }

    pub(super) fn import_star(&mut self, level: u32, path: &[Name]) -> Completion {
        let (_, module) = self.import_path(level, path)?;
        self.vm.importer().make_lazy_attributes(&module)?;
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
            locals.set_name(name, self.vm.importer().member(&module, &name)?);
        }
        self.frame.reload_locals();
        Ok(())
    }

    pub(super) fn exec(
        &mut self,
        code: &Expr,
        globals: Option<&Expr>,
        locals: Option<&Expr>,
    ) -> Completion {
        let code = self.eval(code)?;
        let (globals, locals) = (self.eval_or_none(globals)?, self.eval_or_none(locals)?);
        run_dynamic(self.vm, &code, &globals, &locals, Mode::Exec)?;
        if globals.is_none() && locals.is_none() {
            self.frame.reload_locals();
        }
        Ok(())
    }
}
