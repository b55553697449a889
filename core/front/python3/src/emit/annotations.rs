//! Annotations and type parameters. Nothing trusts them, so they are evaluated only if that can be seen.

use ruff_python_ast::{self as ast, Expr, Operator, TypeParam};
use ruff_python_stdlib::builtins::is_python_builtin;
use ruff_text_size::{Ranged, TextRange};

use super::definitions::{Body, Definition};
use super::module_name;
use super::writer::{Code, Operands, Writer, joined};
use crate::scopes::{Binding, ScopeKind};

/// What the user's code must name to see a function's annotations.
const READERS: &[&str] =
    &["__annotations__", "get_type_hints", "signature", "singledispatch", "singledispatchmethod"];

impl<'a> Writer<'_, 'a> {
    /// Whether a class or a module keeps its `__annotations__`.
    fn keeps_annotations(&self) -> bool {
        let (scope, mentions) = (&self.scopes().scopes[self.scope], &self.output.reach.mentions);
        self.module.is_users()
            && match scope.kind {
                ScopeKind::Class => mentions.attributes.contains("__annotations__"),
                ScopeKind::Module => mentions.user_words.contains("__annotations__"),
                _ => false,
            }
    }

    pub fn start_annotations(&mut self) {
        if self.scopes().scopes[self.scope].has_annotations && self.keeps_annotations() {
            self.store_name(
                "__annotations__",
                TextRange::default(),
                &"py.Dict()".to_owned().into(),
            );
        }
    }

    /// Whether an annotation is of the usual forms, with names that are defined by now.
    fn can_be_skipped(&self, annotation: &Expr) -> bool {
        let all = |items: &[Expr]| items.iter().all(|it| self.can_be_skipped(it));
        match annotation {
            Expr::Name(name) => {
                let is_bound_by_now = self.scopes().binds_global_before(&name.id, name.start())
                    || (!self.runs_once && self.scopes().binds_global(&name.id));
                is_bound_by_now
                    || is_python_builtin(&name.id, 11, false)
                    || self.scopes().binding(self.scope, &name.id) != Binding::Global
            }
            Expr::Attribute(it) => self.can_be_skipped(&it.value),
            Expr::Subscript(it) => self.can_be_skipped(&it.value) && self.can_be_skipped(&it.slice),
            Expr::Tuple(ast::ExprTuple { elts, .. }) | Expr::List(ast::ExprList { elts, .. }) => {
                all(elts)
            }
            Expr::BinOp(it) if it.op == Operator::BitOr => [&it.left, &it.right]
                .iter()
                .all(|side| !side.is_string_literal_expr() && self.can_be_skipped(side)),
            _ => annotation.is_literal_expr(),
        }
    }

    fn annotation(&mut self, annotation: &'a Expr) -> Code {
        match annotation {
            _ if self.scopes().has_lazy_annotations => {
                self.output.pool.string(&self.module.text[annotation.range()])
            }
            Expr::Starred(it) => self.value(&it.value),
            _ => self.value(annotation),
        }
    }

    /// Evaluates an annotation that nothing reads, if that may raise or have an effect.
    fn try_annotation(&mut self, annotation: &'a Expr) {
        if self.module.is_users()
            && !self.scopes().has_lazy_annotations
            && !self.can_be_skipped(annotation)
        {
            let code = self.annotation(annotation);
            self.hold(code);
        }
    }

    pub fn annotated_assignment(&mut self, statement: &'a ast::StmtAnnAssign) {
        if let Some(value) = &statement.value {
            let value = self.value(value);
            self.assign(&statement.target, value);
        }
        match statement
            .target
            .as_name_expr()
            .filter(|_| statement.simple && self.keeps_annotations())
        {
            Some(name) => {
                let (value, site) = (self.annotation(&statement.annotation), self.site(statement));
                let table = self.load_name("__annotations__", statement.range);
                let key = self.output.pool.string(&self.scopes().mangled(self.scope, &name.id));
                self.line(format!("store_item({site}, {value}, {table}, {key})"));
            }
            None if self.scopes().scopes[self.scope].kind == ScopeKind::Function => {}
            None => self.try_annotation(&statement.annotation),
        }
    }

    /// The `Dict` of a function's annotations, if the program may read it.
    pub fn function_annotations(&mut self, def: &'a ast::StmtFunctionDef) -> Option<Code> {
        let parameters =
            def.parameters.iter().filter_map(|it| Some((it.name().as_str(), it.annotation()?)));
        let all = parameters.chain(def.returns.as_deref().map(|it| ("return", it)));
        let words = &self.output.reach.mentions.user_words;
        if !self.module.is_users() || !READERS.iter().any(|&reader| words.contains(reader)) {
            all.for_each(|(_, annotation)| self.try_annotation(annotation));
            return None;
        }
        let mut operands = Operands::default();
        for (name, annotation) in all {
            let key = self.output.pool.string(&self.scopes().mangled(self.scope, name));
            self.push_operand(&mut operands, key);
            let value = self.annotation(annotation);
            self.push_operand(&mut operands, value);
        }
        let pairs = joined(&self.finish_operands(operands));
        Some(self.hold(format!("with_pairs(0, py.Dict(), [{pairs}])")))
    }

    /// Calls a function of the library's `_type_parameters`.
    pub fn type_helper(&mut self, function: &str, arguments: &[Code]) -> Code {
        let module = self.output.reach.type_parameters.expect("a generic definition links it");
        let (module, name) =
            (module_name(self.output.modules.all[module]), self.output.pool.attribute(function));
        format!("call_attr(0, 0, import_module(0, {module}), {name}, {})", joined(arguments)).into()
    }

    /// Makes a definition within its type parameters, and gives `make` their tuple.
    pub fn generic(
        &mut self,
        node: TextRange,
        parameters: Option<&'a ast::TypeParams>,
        make: impl FnOnce(&mut Self, Option<Code>) -> Code,
    ) -> Code {
        let Some(parameters) = parameters else { return make(self, None) };
        let scope = self.scopes().opened_by(node, ScopeKind::TypeParameters);
        let outer = std::mem::replace(&mut self.scope, scope);
        self.start_variables(&[]);
        let mut values = Vec::new();
        for parameter in parameters.iter() {
            let maker = match parameter {
                TypeParam::TypeVar(_) => "type_variable",
                TypeParam::TypeVarTuple(_) => "type_variable_tuple",
                TypeParam::ParamSpec(_) => "parameter_specification",
            };
            let name = self.output.pool.string(parameter.name());
            let value = self.type_helper(maker, &[name]);
            values.push(self.hold(value));
            self.store_name(parameter.name(), parameter, &values[values.len() - 1]);
        }
        let tuple = self.hold(format!("Tuple([{}])", joined(&values)));
        let made = make(self, Some(tuple.clone()));
        let made = self.type_helper("with_parameters", &[made, tuple]);
        let made = self.hold(made);
        self.scope = outer;
        made
    }

    pub fn type_alias(&mut self, alias: &'a ast::StmtTypeAlias) {
        let name = alias.name.as_name_expr().map_or("", |it| &it.id);
        let value = self.generic(alias.range, alias.type_params.as_deref(), |this, _| {
            let definition = Definition {
                name,
                range: alias.range,
                parameters: None,
                body: Body::Expression(&alias.value),
            };
            let compute = this.function_value(definition, &Code::stable("None"));
            this.type_helper("TypeAliasType", &[compute])
        });
        self.assign(&alias.name, value);
    }
}
