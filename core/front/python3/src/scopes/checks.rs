//! Lets Ruff find the syntax errors that depend on where a statement stands.

use ruff_python_ast::PythonVersion;
use ruff_python_parser::semantic_errors::{
    LazyImportContext, SemanticSyntaxContext, SemanticSyntaxError, SemanticSyntaxErrorKind,
};
use ruff_text_size::TextRange;

use super::ScopeKind;
use super::collector::Collector;
use crate::modules::text;

impl SemanticSyntaxContext for Collector<'_> {
    fn report_semantic_error(&self, error: SemanticSyntaxError) {
        if matches!(error.kind, SemanticSyntaxErrorKind::AwaitOutsideAsyncFunction(_)) {
            return;
        }
        let span = text::span(self.file, error.range);
        self.errors.borrow_mut().push(text::syntax_error(span, &error.to_string()));
    }

    fn python_version(&self) -> PythonVersion {
        text::SYNTAX
    }

    fn source(&self) -> &str {
        self.text
    }

    fn future_annotations_or_stub(&self) -> bool {
        self.result.has_lazy_annotations
    }

    fn global(&self, name: &str) -> Option<TextRange> {
        self.scope().globals.get(name).copied()
    }

    fn in_module_scope(&self) -> bool {
        self.scope().kind == ScopeKind::Module
    }

    fn in_function_scope(&self) -> bool {
        self.scope().kind == ScopeKind::Function
    }

    fn in_yield_allowed_context(&self) -> bool {
        self.in_function_scope() && !self.context.is_generator_expression
    }

    fn in_generator_context(&self) -> bool {
        self.context.is_generator_expression
    }

    fn in_class_body_comprehension(&self) -> bool {
        let scope = self.scope();
        scope.kind == ScopeKind::Comprehension
            && self.result.scopes[scope.host].kind == ScopeKind::Class
    }

    fn in_loop_context(&self) -> bool {
        self.context.can_break
    }

    fn is_bound_parameter(&self, name: &str) -> bool {
        self.context.parameters.is_some_and(|it| it.includes(name))
    }

    // The collector itself checks `nonlocal`, once it has seen all bindings.
    fn has_nonlocal_binding(&self, _: &str) -> bool {
        true
    }

    // The rest is about what is refused anyway: `async`, notebooks and lazy imports.
    fn in_async_context(&self) -> bool {
        false
    }

    fn in_await_allowed_context(&self) -> bool {
        true
    }

    fn in_sync_comprehension(&self) -> bool {
        false
    }

    fn in_notebook(&self) -> bool {
        false
    }

    fn lazy_import_context(&self) -> Option<LazyImportContext> {
        None
    }
}
