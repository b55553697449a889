//! Where a module writes each name and literal, and what binds each name.

use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{self as ast, Expr, Pattern, Stmt};
use ruff_text_size::{Ranged, TextRange};
use rustc_hash::FxHashMap;

use super::literal_type;
use crate::modules::{Module, ModuleId, Modules};
use crate::scopes::{Binding, MODULE_SCOPE, ScopeId, ScopeKind, VariableId, bound_name};

/// What all occurrences of a name in a module share.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Symbol {
    Variable(VariableId),
    Member(ScopeId, String),
    Global(String),
}

impl Symbol {
    pub fn of(module: &Module, scope: ScopeId, name: &str) -> Symbol {
        let name = module.scopes.mangled(scope, name).into_owned();
        match module.scopes.binding(scope, &name) {
            Binding::Variable(variable) => Symbol::Variable(variable),
            Binding::Member => Symbol::Member(scope, name),
            Binding::Global => Symbol::Global(name),
        }
    }
}

pub enum Definition<'a> {
    /// The range has its annotation and its default too.
    Parameter(TextRange),
    Function(&'a ast::StmtFunctionDef),
    Class(&'a ast::StmtClassDef),
    /// A module, by its dotted name.
    Module(String),
    /// `from … import name`. Only a module of the program's own has an id.
    Imported {
        from: String,
        module: Option<ModuleId>,
        name: &'a str,
    },
    /// An assignment of the whole value of an expression, which stands in that scope.
    Value(&'a Expr, ScopeId),
    Other,
}

pub struct Occurrences<'a> {
    pub module: &'a Module,
    pub names: Vec<(TextRange, Symbol)>,
    /// Each with its class.
    pub literals: Vec<(TextRange, &'static str)>,
    pub definitions: FxHashMap<Symbol, Vec<Definition<'a>>>,
}

impl<'a> Occurrences<'a> {
    /// Also reads the modules that this one imports.
    pub fn of(module: &'a Module, modules: &mut Modules<'a>) -> Occurrences<'a> {
        let (names, literals, definitions) = Default::default();
        let found = Occurrences { module, names, literals, definitions };
        let mut walker = Walker { found, modules, scope: MODULE_SCOPE };
        walker.visit_body(&module.body);
        walker.found
    }
}

struct Walker<'a, 'm> {
    found: Occurrences<'a>,
    modules: &'m mut Modules<'a>,
    scope: ScopeId,
}

impl<'a> Walker<'a, '_> {
    fn note(&mut self, name: &str, range: TextRange, definition: Option<Definition<'a>>) {
        let symbol = Symbol::of(self.found.module, self.scope, name);
        if let Some(definition) = definition {
            self.found.definitions.entry(symbol.clone()).or_default().push(definition);
        }
        self.found.names.push((range, symbol));
    }

    fn define(&mut self, name: &ast::Identifier, definition: Definition<'a>) {
        self.note(name, name.range, Some(definition));
    }

    fn within(&mut self, node: TextRange, kind: ScopeKind, visit: impl FnOnce(&mut Self)) {
        let inner = self.found.module.scopes.opened_by(node, kind);
        let outer = std::mem::replace(&mut self.scope, inner);
        visit(self);
        self.scope = outer;
    }

    fn generic(&mut self, node: TextRange, is_generic: bool, visit: impl FnOnce(&mut Self)) {
        if is_generic { self.within(node, ScopeKind::TypeParameters, visit) } else { visit(self) }
    }

    fn defaults(&mut self, parameters: Option<&'a ast::Parameters>) {
        let all = parameters.into_iter().flatten();
        all.filter_map(|it| it.default()).for_each(|it| self.visit_expr(it));
    }

    fn parameters(&mut self, parameters: Option<&'a ast::Parameters>) {
        for parameter in parameters.into_iter().flatten() {
            self.define(parameter.name(), Definition::Parameter(parameter.range()));
        }
    }

    fn function(&mut self, def: &'a ast::StmtFunctionDef) {
        def.decorator_list.iter().for_each(|it| self.visit_decorator(it));
        self.defaults(Some(&def.parameters));
        self.generic(def.range, def.type_params.is_some(), |this| {
            let annotations = def.parameters.iter().filter_map(|it| it.annotation());
            annotations.chain(def.returns.as_deref()).for_each(|it| this.visit_expr(it));
            this.within(def.range, ScopeKind::Function, |this| {
                this.parameters(Some(&def.parameters));
                this.visit_body(&def.body);
            });
        });
        self.define(&def.name, Definition::Function(def));
    }

    fn class(&mut self, class: &'a ast::StmtClassDef) {
        class.decorator_list.iter().for_each(|it| self.visit_decorator(it));
        self.generic(class.range, class.type_params.is_some(), |this| {
            class.arguments.iter().for_each(|it| this.visit_arguments(it));
            this.within(class.range, ScopeKind::Class, |this| this.visit_body(&class.body));
        });
        self.define(&class.name, Definition::Class(class));
    }

    fn assign(&mut self, target: &'a Expr, value: Option<&'a Expr>) {
        let Expr::Name(name) = target else { return self.visit_expr(target) };
        self.note(&name.id, name.range, value.map(|it| Definition::Value(it, self.scope)));
    }

    fn import(&mut self, alias: &'a ast::Alias) {
        _ = self.modules.resolve(self.found.module, 0, &alias.name);
        let path = if alias.asname.is_some() { &alias.name } else { bound_name(alias) };
        self.note(bound_name(alias), alias.range, Some(Definition::Module(path.to_owned())));
    }

    fn import_from(&mut self, import: &'a ast::StmtImportFrom) {
        let path = import.module.as_deref().unwrap_or_default();
        let module = self.modules.resolve(self.found.module, import.level, path).ok();
        for alias in import.names.iter().filter(|it| &it.name != "*") {
            let name = alias.name.as_str();
            let package = module.filter(|&it| !self.modules.all[it].scopes.binds_global(name));
            let definition = match package.and_then(|it| self.modules.submodule(it, name)) {
                Some(submodule) => Definition::Module(self.modules.all[submodule].name.clone()),
                None => {
                    let from = ".".repeat(import.level as usize) + path;
                    Definition::Imported { from, module, name }
                }
            };
            self.note(bound_name(alias), alias.range, Some(definition));
        }
    }

    fn comprehension(
        &mut self,
        node: &'a Expr,
        clauses: &'a [ast::Comprehension],
        results: impl IntoIterator<Item = &'a Expr>,
    ) {
        self.visit_expr(&clauses[0].iter);
        let is_lazy = node.is_generator_expr();
        let kind = if is_lazy { ScopeKind::Function } else { ScopeKind::Comprehension };
        self.within(node.range(), kind, |this| {
            let iterables = clauses[1..].iter().map(|it| &it.iter);
            let others = clauses.iter().flat_map(|it| it.ifs.iter().chain([&it.target]));
            iterables.chain(others).chain(results).for_each(|it| this.visit_expr(it));
        });
    }
}

impl<'a> Visitor<'a> for Walker<'a, '_> {
    fn visit_stmt(&mut self, statement: &'a Stmt) {
        match statement {
            Stmt::FunctionDef(def) => self.function(def),
            Stmt::ClassDef(class) => self.class(class),
            Stmt::TypeAlias(alias) => self.visit_expr(&alias.name),
            Stmt::Assign(it) => {
                self.visit_expr(&it.value);
                it.targets.iter().for_each(|target| self.assign(target, Some(&it.value)));
            }
            Stmt::AnnAssign(it) => {
                self.visit_expr(&it.annotation);
                it.value.iter().for_each(|value| self.visit_expr(value));
                self.assign(&it.target, it.value.as_deref());
            }
            Stmt::Import(import) => import.names.iter().for_each(|it| self.import(it)),
            Stmt::ImportFrom(import) => self.import_from(import),
            Stmt::Global(ast::StmtGlobal { names, .. })
            | Stmt::Nonlocal(ast::StmtNonlocal { names, .. }) => {
                names.iter().for_each(|name| self.note(name, name.range, None));
            }
            _ => visitor::walk_stmt(self, statement),
        }
    }

    fn visit_expr(&mut self, expression: &'a Expr) {
        self.found.literals.extend(literal_type(expression).map(|it| (expression.range(), it)));
        match expression {
            Expr::Name(name) => {
                self.note(&name.id, name.range, name.ctx.is_store().then_some(Definition::Other));
            }
            Expr::Lambda(lambda) => {
                self.defaults(lambda.parameters.as_deref());
                self.within(lambda.range, ScopeKind::Function, |this| {
                    this.parameters(lambda.parameters.as_deref());
                    this.visit_expr(&lambda.body);
                });
            }
            Expr::ListComp(ast::ExprListComp { elt, generators, .. })
            | Expr::SetComp(ast::ExprSetComp { elt, generators, .. })
            | Expr::Generator(ast::ExprGenerator { elt, generators, .. }) => {
                self.comprehension(expression, generators, [&**elt]);
            }
            Expr::DictComp(it) => {
                let results = it.key.as_deref().into_iter().chain([&*it.value]);
                self.comprehension(expression, &it.generators, results);
            }
            _ => visitor::walk_expr(self, expression),
        }
    }

    fn visit_except_handler(&mut self, handler: &'a ast::ExceptHandler) {
        let ast::ExceptHandler::ExceptHandler(clause) = handler;
        clause.name.iter().for_each(|name| self.define(name, Definition::Other));
        visitor::walk_except_handler(self, handler);
    }

    fn visit_pattern(&mut self, pattern: &'a Pattern) {
        if let Pattern::MatchAs(ast::PatternMatchAs { name: Some(name), .. })
        | Pattern::MatchStar(ast::PatternMatchStar { name: Some(name), .. })
        | Pattern::MatchMapping(ast::PatternMatchMapping { rest: Some(name), .. }) = pattern
        {
            self.define(name, Definition::Other);
        }
        visitor::walk_pattern(self, pattern);
    }
}
