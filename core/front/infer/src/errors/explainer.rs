//! Puts errors into the terms of the user's program.

use kindling_load::{BuiltinFunction, Function};
use kindling_source::{Diagnostic, Sources, Span};
use kindling_syntax::ast::{BinaryOp, CompareOp};

use crate::errors::Stuck;
use crate::program::hooks::AttributeHooks;
use crate::typed::{Bodies, BodyId, Operand};
use crate::types::{Type, Types};

/// All that a message may need to look at. It changes nothing.
pub(crate) struct Explainer<'a> {
    pub types: &'a Types,
    pub bodies: &'a Bodies,
    pub hooks: &'a AttributeHooks,
    pub sources: &'a Sources,
    /// The place of the operation that is being typed.
    pub span: Span,
}

/// The first half of a message about a value of the wrong type.
#[derive(Clone, Copy)]
pub(crate) enum Complaint<'a> {
    /// Such as "this can't be called", which goes on with ": it is an int".
    Cannot(&'a str),
    /// Such as "`ord` needs a character", which goes on with ", not an int".
    Needs(&'a str),
}

/// An operation on two values, as the source writes it.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum WrittenOperator {
    Binary(BinaryOp),
    Compare(CompareOp),
    DivMod,
}

impl Explainer<'_> {
    pub(crate) fn error(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(self.span, message)
    }

    pub(crate) fn is_users(&self, span: Span) -> bool {
        !self.sources.is_builtin(span)
    }

    pub(crate) fn with_origin(&self, error: Diagnostic, ty: Type) -> Diagnostic {
        error.label(ty.origin, format!("this is {}", self.types.describe(ty)))
    }
    pub fn complain(&self, value: Operand, complaint: Complaint) -> Diagnostic {
        let actual = self.types.describe(value.ty);
        let message = match complaint {
            Complaint::Cannot(action) => format!("{action}: it is {actual}"),
            Complaint::Needs(wanted) => format!("{wanted}, not {actual}"),
        };
        self.with_origin(self.error(message), value.ty)
    }

    /// `wanted` is a [`Complaint::Needs`].
    pub fn wrong_type(&self, value: Operand, wanted: &str) -> Diagnostic {
        self.complain(value, Complaint::Needs(wanted))
    }

    pub(crate) fn wrong_operands(
        &self,
        operator: WrittenOperator,
        a: Operand,
        b: Operand,
    ) -> Diagnostic {
        let symbol = match operator {
            WrittenOperator::Binary(op) => op.symbol(),
            WrittenOperator::Compare(op) => op.symbol(),
            WrittenOperator::DivMod => BuiltinFunction::DivMod.name(),
        };
        let (left, right) = (self.types.describe(a.ty), self.types.describe(b.ty));
        let mut error = self.error(format!("`{symbol}` can't take {left} and {right}"));
        let kinds = [a.ty.kind, b.ty.kind];
        if kinds.iter().all(|kind| kind.is_text()) {
            error = error.help("convert one with `encode` or `decode`");
        } else if operator == WrittenOperator::Binary(BinaryOp::Add)
            && kinds.iter().any(|kind| kind.is_text())
        {
            error = error.help("convert the other with `str(...)`, or use `%`");
        }
        self.with_origin(self.with_origin(error, a.ty), b.ty)
    }

    pub(crate) fn wrong_argument_count(&self, callee: &str, count: usize) -> Diagnostic {
        let plural = if count == 1 { "" } else { "s" };
        self.error(format!("`{callee}` can't take {count} argument{plural} at run time"))
    }

    pub(crate) fn needs_constant(
        &self,
        function: &Function,
        index: usize,
        hint: &str,
    ) -> Diagnostic {
        let param = function.code.params.get(index).or(function.code.star.as_ref());
        let (param, name) = (param.map_or("", |param| param.name.as_str()), function.name());
        let error = self.error(format!("the argument `{param}` of `{name}` must be a constant"));
        error.label(function.code.span, format!("`{hint}` asks for that"))
    }
    /// The error for an operation at `span` that is stuck for good, unless it just never finishes.
    pub fn diagnostic(&self, stuck: Stuck, span: Span) -> Option<Diagnostic> {
        match stuck {
            Stuck::Never => None,
            Stuck::Error(error) => Some(*error),
            Stuck::Missing(class, name) => Some(self.missing_attribute(class, name, span)),
        }
    }

    /// Moves an error in `body` out of the library, to the call of the user's that led to it.
    pub fn at_users_call(&self, body: Option<BodyId>, mut error: Diagnostic) -> Diagnostic {
        let first = body.and_then(|body| self.bodies[body].caller.map(|caller| (body, caller)));
        let callers = |&(_, (body, _)): &(BodyId, (BodyId, Span))| {
            self.bodies[body].caller.map(|next| (body, next))
        };
        let mut calls = std::iter::successors(first, callers);
        if !self.is_users(error.span) {
            let origin =
                error.labels.iter().map(|label| label.span).find(|&span| self.is_users(span));
            if let Some((callee, (_, span))) = calls.find(|&(_, (_, span))| self.is_users(span)) {
                let inside = self.sources.position(error.span);
                let file = std::mem::replace(&mut error.span, span).file;
                let name = self.bodies[callee].function.name();
                let place = inside.map(|inside| format!(" ({}:{})", inside.file, inside.line));
                let note = format!(
                    "this calls the built-in `{name}`, where that was found{}",
                    place.unwrap_or_default()
                );
                error.library_notes.push((file, note));
            } else if let Some(origin) = origin {
                error.span = origin;
            }
        }
        let uses = std::iter::successors(first, callers)
            .take_while(|&(body, _)| self.bodies[body].is_hook);
        if let Some((hook, (_, span))) = uses.last().filter(|&(_, (_, span))| span != error.span) {
            error =
                error.label(span, format!("this calls `{}`", self.bodies[hook].function.name()));
        }
        error.labels.retain(|label| self.is_users(label.span));
        error.labels.dedup_by_key(|label| label.span);
        error
    }
}
