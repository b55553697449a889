//! Notes what a piece of kept code mentions and imports.

use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{self as ast, Expr, Stmt};
use ruff_text_size::{Ranged, TextSize};
use rustc_hash::FxHashSet;

use super::{Definition, Dormant, Driver, Linker, computed_names};
use crate::constants::{known_truth, live_clauses};
use crate::modules::{Home, Module, ModuleId};
use crate::scopes::{ScopeKind, bound_name};

pub struct Scanner<'l, 'm, 'a> {
    linker: &'l mut Linker<'m, 'a>,
    pub module: &'a Module,
    /// The members of the innermost class.
    own_members: FxHashSet<&'a str>,
    /// The innermost function.
    pub function: Option<&'a ast::StmtFunctionDef>,
}

/// What a class defines, and what its methods assign to `self` at their top level.
fn members_of(class: &ast::StmtClassDef) -> FxHashSet<&str> {
    let statements =
        class.body.iter().filter_map(Stmt::as_function_def_stmt).flat_map(|it| &it.body);
    let targets = statements.flat_map(|statement| match statement {
        Stmt::Assign(it) => &it.targets[..],
        Stmt::AnnAssign(it) => std::slice::from_ref(&*it.target),
        _ => &[],
    });
    let assigned = targets.filter_map(Expr::as_attribute_expr).filter(|it| is_on_self(it));
    // A built-in exception has attributes that can be assigned.
    let assigned = assigned.filter(|_| class.bases().is_empty()).map(|it| it.attr.as_str());
    class.body.iter().filter_map(defined_name).chain(assigned).collect()
}

fn is_on_self(attribute: &ast::ExprAttribute) -> bool {
    attribute.value.as_name_expr().is_some_and(|it| it.id == "self")
}

fn is_special(name: &str) -> bool {
    name.starts_with("__") && name.ends_with("__")
}

/// The one name that a statement is there to define.
fn defined_name(statement: &Stmt) -> Option<&str> {
    match statement {
        Stmt::FunctionDef(it) => Some(&it.name),
        Stmt::ClassDef(it) => Some(&it.name),
        Stmt::AnnAssign(it) => Some(&it.target.as_name_expr()?.id),
        Stmt::Assign(it) if it.targets.len() == 1 => Some(&it.targets[0].as_name_expr()?.id),
        _ => None,
    }
}

impl<'l, 'm, 'a> Scanner<'l, 'm, 'a> {
    pub(super) fn new(linker: &'l mut Linker<'m, 'a>, module: &'a Module) -> Self {
        Scanner { linker, module, own_members: FxHashSet::default(), function: None }
    }

    pub fn scan_module(&mut self) {
        let body = &self.module.body;
        if self.module.is_users() { self.visit_body(body) } else { self.library_globals(body) }
    }

    pub(super) fn scan(&mut self, definition: Definition<'a>) {
        match definition {
            Definition::Global(statement) | Definition::Method(statement) => {
                self.visit_stmt(statement)
            }
            Definition::Import(statement, alias) => self.import(statement, alias),
        }
    }

    fn put_to_sleep(&mut self, name: &'a str, definition: Definition<'a>) {
        self.linker.dormant.push(Dormant { module: self.module, name, definition });
    }

    fn library_globals(&mut self, body: &'a [Stmt]) {
        for statement in body {
            match (statement, defined_name(statement)) {
                (_, Some("__getattr__")) => self.visit_stmt(statement),
                (_, Some(name)) => self.put_to_sleep(name, Definition::Global(statement)),
                (
                    Stmt::Import(ast::StmtImport { names, .. })
                    | Stmt::ImportFrom(ast::StmtImportFrom { names, .. }),
                    _,
                ) => {
                    for alias in names {
                        match bound_name(alias) {
                            "*" => self.import(statement, alias),
                            name => self.put_to_sleep(name, Definition::Import(statement, alias)),
                        }
                    }
                }
                (Stmt::If(it), _) => {
                    for (test, body) in
                        live_clauses(it, self.module, &self.linker.reach.mentions.user_words)
                    {
                        test.into_iter().for_each(|it| self.visit_expr(it));
                        self.library_globals(body);
                    }
                }
                _ => self.visit_stmt(statement),
            }
        }
    }

    fn class_body(&mut self, body: &'a [Stmt]) {
        for statement in body {
            let name = defined_name(statement);
            match name {
                Some(name) if is_special(name) => self.mention(name),
                Some(name) if !self.module.is_users() && statement.is_function_def_stmt() => {
                    self.put_to_sleep(name, Definition::Method(statement));
                    continue;
                }
                Some(_) if !self.module.is_users() => {}
                Some(name) => self.member(name),
                None => {}
            }
            self.visit_stmt(statement);
        }
    }

    pub fn mention(&mut self, attribute: &str) {
        self.word(attribute);
        let attributes = &mut self.linker.reach.mentions.attributes;
        if !attributes.contains(attribute) {
            attributes.insert(attribute.to_owned());
        }
    }

    fn member(&mut self, name: &str) {
        self.word(name);
        self.mentions().members.insert(name.to_owned());
    }

    /// Whether the class around a method defines an attribute of its `self`.
    fn is_own_member(&self, attribute: &ast::ExprAttribute) -> bool {
        is_on_self(attribute)
            && self.own_members.contains(attribute.attr.as_str())
            && !is_special(&attribute.attr)
    }

    fn attribute(&mut self, attribute: &'a ast::ExprAttribute) {
        let global = attribute
            .value
            .as_name_expr()
            .filter(|it| !self.module.scopes.is_variable_read(it.start()));
        if let Some(global) = global.filter(|it| self.module.scopes.is_imported_once(&it.id)) {
            self.word(&global.id);
            self.word(&attribute.attr);
            let uses = self.linker.reach.uses.entry(self.module.id).or_default();
            uses.names.insert(global.id.to_string());
            return uses
                .attributes
                .entry(global.id.to_string())
                .or_default()
                .push(attribute.attr.to_string());
        }
        if self.is_own_member(attribute) {
            self.member(&attribute.attr)
        } else {
            self.mention(&attribute.attr)
        }
        self.visit_expr(&attribute.value);
    }

    fn word(&mut self, word: &str) {
        if self.module.is_users() {
            self.linker.reach.mentions.user_words.insert(word.to_owned());
        }
    }

    fn use_global(&mut self, module: ModuleId, name: &str) {
        let uses = self.linker.reach.uses.entry(module).or_default();
        uses.names.insert(name.to_owned());
        uses.values.insert(name.to_owned());
    }

    pub fn mentions(&mut self) -> &mut super::Mentions {
        &mut self.linker.reach.mentions
    }

    /// The module that an expression is sure to be.
    pub fn module_named(&self, expression: &Expr) -> Option<ModuleId> {
        let name = expression
            .as_name_expr()
            .filter(|it| !self.module.scopes.is_variable_read(it.start()))?;
        self.linker.reach.aliases.get(&(self.module.id, name.id.to_string())).copied()
    }

    fn link(&mut self, at: TextSize, level: u32, path: &str) -> Option<ModuleId> {
        let found = self.linker.modules.resolve(self.module, level, path);
        self.linker.reach.imports.insert((self.module.id, at), found.clone());
        self.linker.reach.changes_builtins |= self.module.is_users() && path == "builtins";
        found.ok().inspect(|&found| self.linker.link(found))
    }

    fn note_alias(&mut self, alias: &ast::Alias, module: ModuleId) {
        let name = bound_name(alias);
        if self.module.scopes.is_imported_once(name) && self.function.is_none() {
            self.linker.reach.aliases.insert((self.module.id, name.to_owned()), module);
        } else {
            self.linker.reach.escaped.insert(module);
        }
    }

    fn import(&mut self, statement: &'a Stmt, alias: &'a ast::Alias) {
        let Stmt::ImportFrom(import) = statement else {
            alias.name.split('.').for_each(|part| self.word(part));
            let Some(mut module) = self.link(alias.start(), 0, &alias.name) else { return };
            while let (None, Some(package)) =
                (&alias.asname, self.linker.modules.all[module].package)
            {
                self.linker.reach.escaped.insert(module);
                module = package;
            }
            return self.note_alias(alias, module);
        };
        let path = import.module.as_deref().unwrap_or_default();
        if path == "__future__" {
            return;
        }
        let Some(module) = self.link(statement.start(), import.level, path) else { return };
        if &alias.name == "*" {
            let importer = self.module.id;
            self.linker.reach.uses.entry(importer).or_default().star_sources.push(module);
            return self.linker.reach.uses.entry(module).or_default().star_importers.push(importer);
        }
        self.word(&alias.name);
        self.use_global(module, &alias.name);
        let (own, source) = (bound_name(alias).to_owned(), alias.name.to_string());
        self.linker.reach.imported_names.insert((self.module.id, own), (module, source));
        let source = self.linker.modules.all[module];
        if source.home == Home::BuiltIn {
            self.mention(&alias.name);
        } else if (source.is_users()
            || !source.scopes.binds_global(&alias.name)
            || module == self.module.id)
            && let Some(submodule) = self.linker.modules.submodule(module, &alias.name)
        {
            self.linker.reach.imports.insert((self.module.id, alias.start()), Ok(submodule));
            self.linker.link(submodule);
            if !source.scopes.binds_global(&alias.name) {
                self.note_alias(alias, submodule);
            } else {
                self.linker.reach.escaped.insert(submodule);
            }
        }
    }

    fn note_clean_up(&mut self) {
        let scopes = &self.module.scopes;
        let is_generator = |it: &&ast::StmtFunctionDef| {
            scopes.scopes[scopes.opened_by(it.range, ScopeKind::Function)].is_generator
        };
        let name = self.function.filter(is_generator).map(|it| it.name.to_string());
        self.linker.reach.generators_that_clean_up.extend(name);
    }

    fn note_driver(&mut self, target: &Expr, value: &Expr) {
        self.linker.reach.drivers.extend(Driver::assigned(self.module, target, value));
    }

    fn generic(&mut self) {
        let found = self.linker.modules.of_library("_type_parameters");
        self.linker.reach.type_parameters = found;
        for module in found.into_iter() {
            self.linker.link(module);
            self.mentions().whole_modules.insert(module);
        }
    }

    fn name(&mut self, name: &ast::ExprName) {
        self.word(&name.id);
        if name.ctx.is_load() && !self.module.scopes.is_variable_read(name.start()) {
            self.use_global(self.module.id, &name.id);
            self.mentions().builtins.insert(name.id.to_string());
        }
    }
}

impl<'a> Visitor<'a> for Scanner<'_, '_, 'a> {
    fn visit_stmt(&mut self, statement: &'a Stmt) {
        match statement {
            Stmt::If(it) => {
                for (test, body) in
                    live_clauses(it, self.module, &self.linker.reach.mentions.user_words)
                {
                    test.into_iter().for_each(|it| self.visit_expr(it));
                    self.visit_body(body);
                }
            }
            Stmt::Import(ast::StmtImport { names, .. })
            | Stmt::ImportFrom(ast::StmtImportFrom { names, .. }) => {
                names.iter().for_each(|alias| self.import(statement, alias));
            }
            Stmt::FunctionDef(def) => {
                self.word(&def.name);
                let outer = self.function.replace(def);
                visitor::walk_stmt(self, statement);
                self.function = outer;
            }
            Stmt::ClassDef(class) => {
                class.decorator_list.iter().for_each(|it| self.visit_decorator(it));
                class.type_params.iter().for_each(|it| self.visit_type_params(it));
                class.arguments.iter().for_each(|it| self.visit_arguments(it));
                let outer = std::mem::replace(&mut self.own_members, members_of(class));
                self.class_body(&class.body);
                self.own_members = outer;
            }
            // A docstring names nothing.
            Stmt::Expr(it) if it.value.is_string_literal_expr() => {}
            Stmt::AugAssign(it) if it.target.is_name_expr() => {
                it.target
                    .as_name_expr()
                    .into_iter()
                    .for_each(|it| self.use_global(self.module.id, &it.id));
                visitor::walk_stmt(self, statement);
            }
            _ => {
                if matches!(statement, Stmt::With(_) | Stmt::Try(_)) && self.module.is_users() {
                    self.note_clean_up();
                }
                match statement {
                    Stmt::With(_) => {
                        ["__enter__", "__exit__"].into_iter().for_each(|it| self.mention(it))
                    }
                    Stmt::TypeAlias(_) => self.generic(),
                    Stmt::Assign(it) => self.note_driver(&it.targets[0], &it.value),
                    Stmt::AnnAssign(it) => {
                        it.value.iter().for_each(|value| self.note_driver(&it.target, value))
                    }
                    _ => {}
                }
                visitor::walk_stmt(self, statement);
            }
        }
    }

    fn visit_annotation(&mut self, annotation: &'a Expr) {
        if self.module.is_users() {
            self.visit_expr(annotation);
        }
    }

    fn visit_type_params(&mut self, _: &'a ast::TypeParams) {
        self.generic();
    }

    fn visit_keyword(&mut self, keyword: &'a ast::Keyword) {
        keyword.arg.iter().for_each(|it| self.word(it));
        visitor::walk_keyword(self, keyword);
    }

    fn visit_pattern_keyword(&mut self, keyword: &'a ast::PatternKeyword) {
        self.mention(&keyword.attr);
        visitor::walk_pattern_keyword(self, keyword);
    }

    fn visit_expr(&mut self, expression: &'a Expr) {
        let words = &self.linker.reach.mentions.user_words;
        match expression {
            Expr::Call(_) if known_truth(expression, self.module, words).is_some() => return,
            Expr::If(it) => {
                if let Some(truth) = known_truth(&it.test, self.module, words) {
                    return self.visit_expr(if truth { &it.body } else { &it.orelse });
                }
            }
            Expr::Name(name) => self.name(name),
            Expr::StringLiteral(it) => {
                // As in `mock.patch("builtins.input")`.
                if self.module.is_users() && it.value.to_str().starts_with("builtins.") {
                    self.link(it.start(), 0, "builtins");
                }
                computed_names::in_text(self, it.value.to_str());
            }
            _ => {}
        }
        let provided = match expression {
            Expr::Attribute(it) if it.ctx.is_store() => Some(it.attr.as_str()),
            Expr::StringLiteral(it) => Some(it.value.to_str()),
            _ => None,
        };
        if let Some(name) = provided.filter(|_| self.module.is_users()) {
            self.mentions().provided_for.insert(name.to_owned());
        }
        computed_names::in_expression(self, expression);
        match expression {
            Expr::Attribute(it) => self.attribute(it),
            _ => visitor::walk_expr(self, expression),
        }
    }
}
