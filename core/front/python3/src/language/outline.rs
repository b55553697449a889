//! What the choice of a language needs to know of a file, from either parser's tree.

use kindling_syntax::Name;
use kindling_syntax::ast::{self, ExprKind, StmtKind};
use ruff_python_ast::Stmt;
use ruff_python_ast::statement_visitor::{self, StatementVisitor};

use crate::modules::Module;

pub const ENTRY_POINTS: [&str; 2] = ["entry_point", "main"];

#[derive(Default)]
pub struct Outline {
    /// The leading dots and the dotted name of all that the file may import.
    pub imports: Vec<(u32, String)>,
    /// The globals that a `def` binds.
    pub functions: Vec<String>,
    /// Those of [`ENTRY_POINTS`] that nothing reads, and that a `def` or else only imports bind.
    pub unused: Vec<&'static str>,
}

impl Outline {
    pub fn of_python3(module: &Module) -> Outline {
        let scopes = &module.scopes;
        let functions = scopes.functions.iter().cloned().collect();
        let mut outline = Outline { functions, ..Outline::default() };
        outline.visit_body(&module.body);
        outline.with_unused(|name| scopes.reads_global(name), |name| scopes.is_imported(name))
    }

    pub fn of_python2(module: &ast::Module) -> Outline {
        let mut walk = Python2Walk::default();
        walk.block(&module.body, true);
        let uses = |name: &str, stores: bool| {
            module.global_uses.iter().filter(|it| it.0 == name && it.1 == stores).count()
        };
        let is_imported = |name: &str| {
            let imports = walk.imported.iter().filter(|&&it| it == name).count();
            imports > 0 && imports == uses(name, true)
        };
        walk.outline.with_unused(|name| uses(name, false) > 0, is_imported)
    }

    fn with_unused(
        self,
        is_read: impl Fn(&str) -> bool,
        is_imported: impl Fn(&str) -> bool,
    ) -> Outline {
        let is_defined =
            |name: &str| self.functions.iter().any(|it| it == name) || is_imported(name);
        let unused = ENTRY_POINTS.into_iter().filter(|name| is_defined(name) && !is_read(name));
        Outline { unused: unused.collect(), ..self }
    }
}

impl StatementVisitor<'_> for Outline {
    fn visit_stmt(&mut self, statement: &Stmt) {
        match statement {
            Stmt::Import(import) => {
                self.imports.extend(import.names.iter().map(|it| (0, it.name.to_string())))
            }
            Stmt::ImportFrom(import) => {
                let module = import.module.as_deref().unwrap_or_default();
                let members = import.names.iter().map(|it| format!("{module}.{}", it.name));
                self.imports.extend(members.map(|name| (import.level, name)));
            }
            _ => statement_visitor::walk_stmt(self, statement),
        }
    }
}

#[derive(Default)]
struct Python2Walk {
    outline: Outline,
    /// The globals that imports bind, once for each.
    imported: Vec<Name>,
}

impl Python2Walk {
    fn block(&mut self, body: &[ast::Stmt], is_global: bool) {
        body.iter().for_each(|statement| self.statement(&statement.kind, is_global));
    }

    fn import(&mut self, level: u32, path: &[Name], member: Option<&str>) {
        let parts: Vec<&str> = path.iter().map(|part| &**part).chain(member).collect();
        self.outline.imports.push((level, parts.join(".")));
    }

    fn statement(&mut self, statement: &StmtKind, is_global: bool) {
        match statement {
            StmtKind::Import { path, target, .. } => {
                self.import(0, path, None);
                self.imported.extend(is_global.then_some(target.name));
            }
            StmtKind::ImportFrom { level, path, names } => {
                for member in names {
                    self.import(*level, path, Some(&member.name));
                    self.imported.extend(is_global.then_some(member.target.name));
                }
            }
            StmtKind::ImportStar { level, path } => self.import(*level, path, Some("*")),
            StmtKind::Assign { value, .. } => self.definition(value, is_global),
            StmtKind::If { branches, orelse } => {
                branches.iter().for_each(|(_, body)| self.block(body, is_global));
                self.block(orelse, is_global);
            }
            StmtKind::TryExcept { body, handlers, orelse } => {
                self.block(body, is_global);
                handlers.iter().for_each(|handler| self.block(&handler.body, is_global));
                self.block(orelse, is_global);
            }
            StmtKind::While { body, orelse: rest, .. }
            | StmtKind::For { body, orelse: rest, .. }
            | StmtKind::TryFinally { body, finally: rest } => {
                self.block(body, is_global);
                self.block(rest, is_global);
            }
            StmtKind::With { body, .. } => self.block(body, is_global),
            _ => {}
        }
    }

    fn definition(&mut self, value: &ast::Expr, is_global: bool) {
        match &value.kind {
            // A decorator is a call around the definition.
            ExprKind::Call(call) if call.args.len() == 1 => {
                self.definition(&call.args[0], is_global)
            }
            ExprKind::Function { function, .. } => {
                self.outline.functions.extend(is_global.then(|| function.name.to_string()));
                self.block(&function.body, false);
            }
            ExprKind::Class { class, .. } => self.block(&class.body, false),
            _ => {}
        }
    }
}
