//! The message for two types that meet and have nothing in common.

use kindling_flow::Graph;
use kindling_source::Diagnostic;
use kindling_syntax::Name;

use crate::errors::explainer::Explainer;
use crate::typed::{BlockRef, BodyId};
use crate::types::{ClassId, TypeConflict, TypeKind};

/// Where two types meet.
#[derive(Clone, Copy)]
pub(crate) enum JoinPoint {
    Items,
    Keys,
    Values,
    KeyFunction,
    Erased,
    Attribute(ClassId, Name),
    Result(BodyId),
    Parameter(BlockRef, usize),
    /// The cases of a method call, or of an attribute of several classes.
    Alternatives,
}
impl Explainer<'_> {
    pub(crate) fn conflict(
        &self,
        &TypeConflict(old, new): &TypeConflict,
        place: JoinPoint,
    ) -> Diagnostic {
        let mut span = self.span;
        let subject = match place {
            JoinPoint::Items => "one list can't hold".into(),
            JoinPoint::Keys => "the keys of one dict can't be".into(),
            JoinPoint::Values => "the values of one dict can't be".into(),
            JoinPoint::KeyFunction => "the functions of an `r_dict` can't be".into(),
            JoinPoint::Erased => "one erasing pair can't hold".into(),
            JoinPoint::Alternatives => "this can't give".into(),
            JoinPoint::Attribute(class, name) => {
                format!(
                    "the attribute `{name}` of `{}` can't hold",
                    self.types.classes[class].object.name()
                )
            }
            JoinPoint::Result(body) => {
                format!("`{}` can't return", self.bodies[body].function.name())
            }
            JoinPoint::Parameter(BlockRef { body, block }, index) => {
                let graph = &self.bodies[body].graph;
                let variable = graph.vars[graph.blocks[block].params[index]];
                let is_entry = block == Graph::ENTRY;
                if !is_entry && self.bodies[body].function.code.extent().contains(new.origin) {
                    span = new.origin;
                }
                match variable.name {
                    Some(name) if is_entry => {
                        format!("the parameter `{name}` of `{}` can't take", graph.name)
                    }
                    Some(name) => format!("the variable `{name}` can't hold"),
                    None => "this expression can't give".into(),
                }
            }
        };
        let (first, second) = (self.types.describe(old), self.types.describe(new));
        let mut error = Diagnostic::error(span, format!("{subject} both {first} and {second}"));
        error = self.with_origin(self.with_origin(error, old), new);
        if span != new.origin {
            error = error.label(span, "they meet here");
        }
        let is_entry = matches!(place, JoinPoint::Parameter(site, _) if site.block == Graph::ENTRY);
        error.help = Some(
            match (old.kind, new.kind) {
                _ if self.types.is_not_implemented(old) || self.types.is_not_implemented(new) => {
                    "the operand's type must decide on `NotImplemented`: `assert isinstance(...)` before the operator"
                }
                (TypeKind::None, TypeKind::Tuple(_)) | (TypeKind::Tuple(_), TypeKind::None) => {
                    "use a small class in place of the tuple"
                }
                (TypeKind::None, _) | (_, TypeKind::None) => {
                    "a number can't be None: use a value such as -1, or raise an exception"
                }
                _ if is_entry => {
                    "`@specialize.argtype(...)` makes a copy of a function for each type"
                }
                (TypeKind::Instance(_), TypeKind::Instance(_)) => "give the classes a common base class",
                (TypeKind::Tuple(_), TypeKind::Tuple(_)) => {
                    "give the tuples the same length, or use a list"
                }
                (TypeKind::Method(..), TypeKind::Method(..)) => {
                    "use the functions, `Class.method`, and pass the instance"
                }
                _ => "wrap each in an instance of a class, with one base class for both",
            }
            .into(),
        );
        error
    }
}
