//! The typed program: each operation of the source, resolved into a few simple steps.

mod bodies;
mod dump;
pub(crate) mod initialization;
mod names;

use std::rc::Rc;

use kindling_ir::Routine;
use kindling_load::{Value, name_table};
use kindling_source::{Diagnostic, Span};
use kindling_syntax::Name;
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use crate::types::{ClassId, ConstId, Type, Types};

pub use bodies::{
    BlockRef, Bodies, BodyId, DispatchId, SharedDispatch, SpecialCall, TypedBlock, TypedBody,
};
pub use names::Namer;

/// A value within one block. The block's parameters come first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Slot(pub u32);

/// A use of a value. Its type may be finer than the slot's own, and wins if it is a constant. With
/// neither a slot nor a constant, it is the type's zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Operand {
    pub slot: Option<Slot>,
    pub ty: Type,
}

impl From<Type> for Operand {
    fn from(ty: Type) -> Operand {
        Operand { slot: None, ty }
    }
}

pub type Operands = SmallVec<[Operand; 2]>;

pub struct TypedStep {
    pub action: Action,
    pub args: Operands,
    pub result: Slot,
    pub ty: Type,
    pub span: Span,
}

/// Each comment starts with the arguments. Nothing is checked but by a step of its own, and what is
/// stored or passed is first converted to the type of its destination.
pub enum Action {
    /// An op of the IR that needs no layout, on arguments of the right IR types.
    Op(kindling_ir::Op),
    /// `x`: the same bits as another type.
    Copy,
    /// `x`: the same value as a wider type.
    Convert,
    /// `test`: the value of one of two paths.
    If(Box<[TypedPath; 2]>),
    /// `arguments...`
    Call(BodyId),
    /// `condition, arguments...`
    CallIf(BodyId),
    /// `value, arguments...`
    CallIfZero(BodyId),
    /// `selector, inputs...`: the value of the case that has the selector among its keys. A case
    /// uses no slot of the block but the inputs.
    Dispatch(Vec<DispatchCase>),
    /// `subject, arguments...`: a dispatch on a choice, or on an instance's class, that many steps share.
    Shared(DispatchId),
    /// `class, base`
    IsSubclass,

    /// An instance of exactly the result's class, whose attributes have their class's values.
    New,
    /// `instance`
    GetAttr(ClassId, Name),
    /// `instance, value`
    SetAttr(ClassId, Name),

    /// `parts...`: a tuple, a cursor, an iterator or a weak reference.
    Pack,
    /// `whole`
    Part(usize),
    /// `iterator, value`
    SetPart(usize),

    /// `length`: a zeroed string or list.
    NewSequence,
    NewDict,
    /// `string or list or dict`
    Length,
    /// `string or list, index`
    GetItem,
    /// `string or list, index, value`
    SetItem,
    /// `from, to, from_index, to_index, count`
    CopyItems,
    /// `list or dict`: a field of its struct.
    GetMember(ContainerField),
    /// `list or dict, value`
    SetMember(ContainerField),

    /// `greens..., reds...`
    MergePoint(Box<MergePoint>),
    /// `greens...`
    LoopHeader(ConstId),
    /// `virtualizable`
    Force,
}

name_table! {
    /// A field of the struct of a resizable list or a dict.
    pub enum ContainerField {
        Length = "length",
        Items = "items",
        Used = "used",
        Filled = "filled",
        Keys = "keys",
        Values = "values",
        Hashes = "hashes",
        Index = "index",
        Eq = "eq",
        Hash = "hash",
    }
}

pub struct DispatchCase {
    /// The constant values of the selector that pick this case.
    pub keys: Rc<[Type]>,
    pub path: TypedPath,
}

pub struct MergePoint {
    pub driver: ConstId,
    pub name: Name,
    pub greens: Vec<Name>,
    pub reds: Vec<Name>,
    pub auto_reds: bool,
    pub virtualizable: Option<(Name, ClassId)>,
    /// The calls of the driver's callbacks, in the order of [`kindling_ir::Callback::ALL`]. Each path
    /// uses only the values that its callback takes.
    pub callbacks: [Option<TypedPath>; 4],
}

/// Steps that run in order, and how they end.
pub struct TypedPath {
    pub steps: Vec<TypedStep>,
    pub end: PathEnd,
    /// The place of `end` in the source.
    pub span: Span,
}

impl Default for TypedPath {
    fn default() -> TypedPath {
        TypedPath { steps: Vec::new(), end: PathEnd::Unreachable, span: Span::NONE }
    }
}

pub enum PathEnd {
    Jump(kindling_flow::Block, Vec<Operand>),
    Branch(Operand, Box<[TypedPath; 2]>),
    Try(Box<TryPaths>),
    /// Gives the value of the step that the path belongs to.
    Yield(Operand),
    Return(Operand),
    /// Raises to the enclosing [`TryPaths`], or else to the caller.
    Raise(Operand),
    Unreachable,
}

pub struct TryPaths {
    pub guarded: Vec<TypedStep>,
    pub normal: TypedPath,
    /// Where `handler` finds the exception.
    pub exception: Slot,
    pub handler: TypedPath,
}

impl TypedPath {
    /// Visits this path and all that are nested in it.
    pub fn visit<'a>(&'a self, visit: &mut impl FnMut(&'a [TypedStep], Option<&'a PathEnd>)) {
        visit(&self.steps, Some(&self.end));
        visit_nested(&self.steps, visit);
        match &self.end {
            PathEnd::Branch(_, paths) => paths.iter().for_each(|path| path.visit(visit)),
            PathEnd::Try(parts) => {
                visit_steps(&parts.guarded, visit);
                parts.normal.visit(visit);
                parts.handler.visit(visit);
            }
            _ => {}
        }
    }
}

/// Visits some steps, and all paths that are nested in them.
pub fn visit_steps<'a>(
    steps: &'a [TypedStep],
    visit: &mut impl FnMut(&'a [TypedStep], Option<&'a PathEnd>),
) {
    visit(steps, None);
    visit_nested(steps, visit);
}

fn visit_nested<'a>(
    steps: &'a [TypedStep],
    visit: &mut impl FnMut(&'a [TypedStep], Option<&'a PathEnd>),
) {
    for step in steps {
        match &step.action {
            Action::If(paths) => paths.iter().for_each(|path| path.visit(visit)),
            Action::Dispatch(cases) => cases.iter().for_each(|case| case.path.visit(visit)),
            Action::MergePoint(point) => {
                point.callbacks.iter().flatten().for_each(|path| path.visit(visit));
            }
            _ => {}
        }
    }
}

impl Action {
    pub fn callee(&self) -> Option<BodyId> {
        match *self {
            Action::Call(body) | Action::CallIf(body) | Action::CallIfZero(body) => Some(body),
            _ => None,
        }
    }
}

/// A whole program with its types.
pub struct Inferred {
    pub types: Types,
    pub bodies: Bodies,
    pub main: BodyId,
    pub routines: Vec<(Routine, BodyId)>,
    /// The functions that turn a char into a str, and a unichar into a unicode.
    pub widen: [Option<BodyId>; 2],
    pub memory_error: Value,
    pub stack_overflow: Value,
    /// The attributes that may be read before they are assigned, by the class that has each.
    pub unassigned: FxHashSet<(ClassId, Name)>,
    pub warnings: Vec<Diagnostic>,
    /// How many times a block was typed, which measures the work that was done.
    pub visits: usize,
}
