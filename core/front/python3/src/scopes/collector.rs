//! Walks a module once to note its scopes and each use of a name, then resolves the uses.

use std::cell::RefCell;

use kindling_source::{Diagnostic, FileId};
use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{self as ast, Expr, ExprContext, Pattern, Stmt};
use ruff_python_parser::semantic_errors::SemanticSyntaxChecker;
use ruff_text_size::{Ranged, TextRange, TextSize};

use super::{CLASS_CELL, MODULE_SCOPE, Scope, ScopeId, ScopeKind, Scopes};
use crate::modules::text;

/// How deep statements, expressions and patterns may nest, taken together.
const MAX_DEPTH: u32 = 500;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    Read,
    /// `once_at` is where the binding is complete, unless it may run again.
    Bind {
        once_at: Option<TextSize>,
        is_import: bool,
    },
    /// An annotation with no value, which only makes the name local.
    Declare,
    Delete,
}

pub struct Use {
    pub scope: ScopeId,
    pub name: String,
    pub access: Access,
    pub at: TextSize,
}

/// What holds for the code of the current scope alone.
#[derive(Clone, Copy, Default)]
pub struct Context<'a> {
    pub can_break: bool,
    may_repeat: bool,
    pub is_generator_expression: bool,
    pub parameters: Option<&'a ast::Parameters>,
}

pub struct Collector<'a> {
    pub file: FileId,
    pub text: &'a str,
    pub result: Scopes,
    pub errors: RefCell<Vec<Diagnostic>>,
    pub context: Context<'a>,
    checker: SemanticSyntaxChecker,
    current: ScopeId,
    pub uses: Vec<Use>,
    /// The comprehensions and generator expressions that are open, which `:=` binds outside of.
    walrus_passes: Vec<ScopeId>,
    statement_end: TextSize,
    depth: u32,
}

pub fn collect<'a>(
    body: &'a [Stmt],
    file: FileId,
    text: &'a str,
    errors: &mut Vec<Diagnostic>,
) -> Scopes {
    let (result, context, checker, uses, walrus_passes, statement_end) = Default::default();
    let (current, depth) = (MODULE_SCOPE, 0);
    let mut collector = Collector {
        file,
        text,
        result,
        errors: RefCell::default(),
        context,
        checker,
        current,
        uses,
        walrus_passes,
        statement_end,
        depth,
    };
    collector.open(ScopeKind::Module, None, None);
    collector.visit_body(body);
    collector.resolve();
    errors.extend(collector.errors.take());
    collector.result
}

impl<'a> Collector<'a> {
    pub fn scope(&self) -> &Scope {
        &self.result.scopes[self.current]
    }

    fn scope_mut(&mut self) -> &mut Scope {
        &mut self.result.scopes[self.current]
    }

    pub fn error(&self, range: TextRange, message: String) {
        self.errors.borrow_mut().push(Diagnostic::error(text::span(self.file, range), message));
    }

    fn open(&mut self, kind: ScopeKind, parent: Option<ScopeId>, class: Option<&str>) -> ScopeId {
        let outer = parent.map(|it| &self.result.scopes[it]);
        let is_hosted = matches!(kind, ScopeKind::Comprehension | ScopeKind::TypeParameters);
        let host = outer.filter(|_| is_hosted).map_or(self.result.scopes.next_key(), |it| it.host);
        let class_name = class.map(str::to_owned).or_else(|| outer?.class_name.clone());
        let (variables, members, globals, nonlocals, captured) = Default::default();
        let (is_generator, has_annotations) = (false, false);
        self.result.scopes.push(Scope {
            kind,
            parent,
            host,
            class_name,
            variables,
            members,
            globals,
            nonlocals,
            captured,
            is_generator,
            has_annotations,
        })
    }

    fn within(
        &mut self,
        node: TextRange,
        kind: ScopeKind,
        class: Option<&str>,
        visit: impl FnOnce(&mut Self),
    ) {
        let scope = self.open(kind, Some(self.current), class);
        self.result.by_node.insert((node, kind), scope);
        let outer =
            (std::mem::replace(&mut self.current, scope), std::mem::take(&mut self.context));
        visit(self);
        (self.current, self.context) = outer;
    }

    fn note(&mut self, scope: ScopeId, name: &str, access: Access, at: TextSize) {
        let name = self.result.mangled(scope, name).into_owned();
        self.uses.push(Use { scope, name, access, at });
    }

    fn bind(&mut self, name: &str, complete_at: TextSize, is_import: bool) {
        let once_at = (!self.context.may_repeat).then_some(complete_at);
        self.note(self.current, name, Access::Bind { once_at, is_import }, complete_at);
    }

    fn nested(&mut self, range: TextRange, visit: impl FnOnce(&mut Self)) {
        if self.depth < MAX_DEPTH {
            self.depth += 1;
            visit(self);
            self.depth -= 1;
        } else if !std::mem::replace(&mut self.result.is_too_deep, true) {
            self.error(range, format!("this is nested more than {MAX_DEPTH} levels deep"));
        }
    }

    fn generic(
        &mut self,
        node: TextRange,
        parameters: Option<&'a ast::TypeParams>,
        visit: impl FnOnce(&mut Self),
    ) {
        let Some(parameters) = parameters else { return visit(self) };
        self.within(node, ScopeKind::TypeParameters, None, |this| {
            parameters.iter().for_each(|it| this.bind(it.name(), it.end(), false));
            visit(this);
        });
    }

    fn defaults(&mut self, parameters: Option<&'a ast::Parameters>) {
        let all = parameters.into_iter().flat_map(ast::Parameters::iter_non_variadic_params);
        all.filter_map(ast::ParameterWithDefault::default).for_each(|it| self.visit_expr(it));
    }

    fn function(
        &mut self,
        node: TextRange,
        parameters: Option<&'a ast::Parameters>,
        body: impl FnOnce(&mut Self),
    ) {
        self.within(node, ScopeKind::Function, None, |this| {
            this.context.parameters = parameters;
            parameters
                .into_iter()
                .flatten()
                .for_each(|it| this.bind(it.name(), node.start(), false));
            body(this);
        });
    }

    fn function_definition(&mut self, def: &'a ast::StmtFunctionDef) {
        def.decorator_list.iter().for_each(|it| self.visit_decorator(it));
        self.defaults(Some(&def.parameters));
        self.generic(def.range, def.type_params.as_deref(), |this| {
            let annotations = def.parameters.iter().filter_map(|it| it.annotation());
            annotations.chain(def.returns.as_deref()).for_each(|it| this.visit_annotation(it));
            this.function(def.range, Some(&def.parameters), |this| this.visit_body(&def.body));
        });
        self.bind(&def.name, def.end(), false);
        if self.current == MODULE_SCOPE {
            self.result.functions.insert(def.name.to_string());
        }
    }

    fn class_definition(&mut self, class: &'a ast::StmtClassDef) {
        class.decorator_list.iter().for_each(|it| self.visit_decorator(it));
        self.generic(class.range, class.type_params.as_deref(), |this| {
            class.arguments.iter().for_each(|it| this.visit_arguments(it));
            this.within(class.range, ScopeKind::Class, Some(&class.name), |this| {
                this.result.add_variable(this.current, CLASS_CELL);
                let implicit = ["__module__", "__qualname__", "__annotations__"];
                this.scope_mut().members.extend(implicit.map(str::to_owned));
                this.visit_body(&class.body);
            });
        });
        self.bind(&class.name, class.end(), false);
    }

    fn comprehension(
        &mut self,
        node: &'a Expr,
        clauses: &'a [ast::Comprehension],
        results: &[&'a Expr],
    ) {
        self.visit_expr(&clauses[0].iter);
        let is_lazy = node.is_generator_expr();
        let kind = if is_lazy { ScopeKind::Function } else { ScopeKind::Comprehension };
        let is_in_generator = self.context.is_generator_expression;
        self.within(node.range(), kind, None, |this| {
            this.scope_mut().is_generator = is_lazy;
            this.context.is_generator_expression = is_lazy || is_in_generator;
            this.context.may_repeat = true;
            this.walrus_passes.push(this.current);
            for (index, clause) in clauses.iter().enumerate() {
                if index > 0 {
                    this.visit_expr(&clause.iter);
                }
                this.visit_expr(&clause.target);
                clause.ifs.iter().for_each(|it| this.visit_expr(it));
            }
            results.iter().for_each(|it| this.visit_expr(it));
            this.walrus_passes.pop();
        });
    }

    /// `name := value` binds in the nearest scope that is no comprehension of any kind.
    fn walrus(&mut self, target: &ast::ExprName) {
        let mut scope = self.current;
        while self.walrus_passes.contains(&scope) {
            scope = self.result.scopes[scope].parent.expect("a comprehension stands in a scope");
        }
        self.note(
            scope,
            &target.id,
            Access::Bind { once_at: None, is_import: false },
            target.end(),
        );
        self.note(self.current, &target.id, Access::Read, target.start());
    }

    fn in_loop(&mut self, head: Option<&'a Expr>, body: &'a [Stmt], otherwise: &'a [Stmt]) {
        let outer = self.context;
        self.context.may_repeat = true;
        head.into_iter().for_each(|it| self.visit_expr(it));
        self.context.can_break = true;
        self.visit_body(body);
        self.context = outer;
        self.visit_body(otherwise);
    }

    fn statement(&mut self, statement: &'a Stmt) {
        self.statement_end = statement.end();
        match statement {
            Stmt::FunctionDef(def) => self.function_definition(def),
            Stmt::ClassDef(class) => self.class_definition(class),
            Stmt::TypeAlias(alias) => {
                self.generic(alias.range, alias.type_params.as_deref(), |this| {
                    this.function(alias.range, None, |this| this.visit_expr(&alias.value));
                });
                self.visit_expr(&alias.name);
            }
            Stmt::For(it) => {
                self.visit_expr(&it.iter);
                self.in_loop(Some(&it.target), &it.body, &it.orelse);
            }
            Stmt::While(it) => self.in_loop(Some(&it.test), &it.body, &it.orelse),
            Stmt::AugAssign(it) => {
                if let Expr::Name(name) = &*it.target {
                    self.note(self.current, &name.id, Access::Read, name.start());
                }
                visitor::walk_stmt(self, statement);
            }
            Stmt::AnnAssign(it) => {
                self.scope_mut().has_annotations |= it.simple;
                match (&*it.target, &it.value) {
                    (Expr::Name(name), None) => {
                        self.note(self.current, &name.id, Access::Declare, name.start());
                        self.visit_annotation(&it.annotation);
                    }
                    _ => visitor::walk_stmt(self, statement),
                }
            }
            Stmt::Import(ast::StmtImport { names, .. }) => self.imports(names, statement),
            Stmt::ImportFrom(import) => {
                self.result.has_lazy_annotations |= import.module.as_deref() == Some("__future__")
                    && import.names.iter().any(|it| &it.name == "annotations");
                self.imports(&import.names, statement);
            }
            Stmt::Global(ast::StmtGlobal { names, .. })
            | Stmt::Nonlocal(ast::StmtNonlocal { names, .. }) => {
                for name in names {
                    let (mangled, range) =
                        (self.result.mangled(self.current, name).into(), name.range);
                    match statement {
                        Stmt::Global(_) => self.scope_mut().globals.insert(mangled, range),
                        _ => self.scope_mut().nonlocals.insert(mangled, range),
                    };
                }
            }
            _ => visitor::walk_stmt(self, statement),
        }
    }

    fn imports(&mut self, names: &[ast::Alias], statement: &Stmt) {
        for alias in names {
            match bound_name(alias) {
                "*" => self.result.has_star_import = true,
                name => self.bind(name, statement.end(), true),
            }
        }
    }

    fn expression(&mut self, expression: &'a Expr) {
        match expression {
            Expr::Name(name) => match name.ctx {
                ExprContext::Store => self.bind(&name.id, self.statement_end, false),
                ExprContext::Del => self.note(self.current, &name.id, Access::Delete, name.start()),
                _ => {
                    self.note(self.current, &name.id, Access::Read, name.start());
                    if name.id == "super" {
                        self.note(self.current, CLASS_CELL, Access::Read, name.end());
                    }
                }
            },
            Expr::Named(named) => {
                self.visit_expr(&named.value);
                named.target.as_name_expr().into_iter().for_each(|it| self.walrus(it));
            }
            Expr::Lambda(lambda) => {
                let parameters = lambda.parameters.as_deref();
                self.defaults(parameters);
                self.function(lambda.range, parameters, |this| this.visit_expr(&lambda.body));
            }
            Expr::ListComp(ast::ExprListComp { elt, generators, .. })
            | Expr::SetComp(ast::ExprSetComp { elt, generators, .. })
            | Expr::Generator(ast::ExprGenerator { elt, generators, .. }) => {
                self.comprehension(expression, generators, &[elt]);
            }
            Expr::DictComp(it) => {
                let results: Vec<_> = it.key.as_deref().into_iter().chain([&*it.value]).collect();
                self.comprehension(expression, &it.generators, &results);
            }
            _ => {
                self.scope_mut().is_generator |=
                    matches!(expression, Expr::Yield(_) | Expr::YieldFrom(_));
                visitor::walk_expr(self, expression);
            }
        }
    }

    fn check(&mut self, check: impl FnOnce(&mut SemanticSyntaxChecker, &Self)) {
        let mut checker = std::mem::take(&mut self.checker);
        check(&mut checker, self);
        self.checker = checker;
    }
}

/// The name that an import binds.
pub fn bound_name(alias: &ast::Alias) -> &str {
    alias.asname.as_deref().or_else(|| alias.name.split('.').next()).unwrap_or_default()
}

impl<'a> Visitor<'a> for Collector<'a> {
    fn visit_stmt(&mut self, statement: &'a Stmt) {
        self.nested(statement.range(), |this| this.statement(statement));
        if !self.result.is_too_deep {
            self.check(|checker, this| checker.visit_stmt(statement, this));
        }
    }

    fn visit_expr(&mut self, expression: &'a Expr) {
        self.nested(expression.range(), |this| this.expression(expression));
        if !self.result.is_too_deep {
            self.check(|checker, this| checker.visit_expr(expression, this));
        }
    }

    fn visit_except_handler(&mut self, handler: &'a ast::ExceptHandler) {
        let ast::ExceptHandler::ExceptHandler(clause) = handler;
        if let Some(name) = &clause.name {
            self.bind(name, name.end(), false);
            self.note(self.current, name, Access::Delete, clause.end());
        }
        visitor::walk_except_handler(self, handler);
    }

    fn visit_pattern(&mut self, pattern: &'a Pattern) {
        if let Pattern::MatchAs(ast::PatternMatchAs { name: Some(name), .. })
        | Pattern::MatchStar(ast::PatternMatchStar { name: Some(name), .. })
        | Pattern::MatchMapping(ast::PatternMatchMapping { rest: Some(name), .. }) = pattern
        {
            self.bind(name, pattern.end(), false);
        }
        self.nested(pattern.range(), |this| visitor::walk_pattern(this, pattern));
    }
}
