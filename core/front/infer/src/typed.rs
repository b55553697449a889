//! The typed program: each operation of the source, resolved into a few simple steps.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use cranelift_entity::{PrimaryMap, entity_impl};
use indexmap::IndexSet;
use kindling_flow::Graph;
use kindling_ir::Routine;
use kindling_load::{Function, Value};
use kindling_source::{Diagnostic, Span};
use kindling_syntax::Name;
use rustc_hash::{FxBuildHasher, FxHashSet};
use smallvec::SmallVec;

use crate::types::{CellId, ClassId, ConstId, Type, Types};

/// One typed copy of a function.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct BodyId(u32);
entity_impl!(BodyId, "body");

/// A value within one block. The block's parameters come first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Slot(pub u32);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Site {
    pub body: BodyId,
    pub block: kindling_flow::Block,
}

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

pub struct Step {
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
    If(Box<[Path; 2]>),
    /// `arguments...`
    Call(BodyId),
    /// `condition, arguments...`
    CallIf(BodyId),
    /// `value, arguments...`
    CallIfZero(BodyId),
    /// `selector, inputs...`: the value of the case that has the selector among its keys. A case
    /// uses no slot of the block but the inputs.
    Dispatch(Vec<Case>),
    /// `instance, arguments...`: a dispatch on the instance's class that many steps share.
    Shared(Rc<SharedDispatch>),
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
    GetMember(Member),
    /// `list or dict, value`
    SetMember(Member),

    /// `greens..., reds...`
    MergePoint(Box<MergePoint>),
    /// `greens...`
    LoopHeader(ConstId),
    /// `virtualizable`
    Force,
}

/// A field of the struct of a resizable list or a dict.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Member {
    Length,
    Items,
    Used,
    Filled,
    Keys,
    Values,
    Hashes,
    Index,
    Eq,
    Hash,
}

impl Member {
    pub const ALL: [Member; 10] = {
        use Member::*;
        [Length, Items, Used, Filled, Keys, Values, Hashes, Index, Eq, Hash]
    };

    pub fn name(self) -> &'static str {
        ["length", "items", "used", "filled", "keys", "values", "hashes", "index", "eq", "hash"]
            [self as usize]
    }
}

pub struct Case {
    /// Constants.
    pub keys: Rc<[Type]>,
    pub path: Path,
}

#[derive(Default)]
pub struct SharedDispatch {
    /// These grow while inference runs.
    pub callees: RefCell<IndexSet<BodyId, FxBuildHasher>>,
    /// Set at its end: the inputs, and a path that uses no other slots.
    pub typed: OnceCell<(Operands, Path)>,
}

pub struct MergePoint {
    pub driver: ConstId,
    pub name: Name,
    pub greens: Vec<Name>,
    pub reds: Vec<Name>,
    pub auto_reds: bool,
    pub virtualizable: Option<(Name, ClassId)>,
    /// In the order of [`kindling_ir::Callback::ALL`]. Each path uses only the values that its callback takes.
    pub callbacks: [Option<Path>; 4],
}

pub struct Path {
    pub steps: Vec<Step>,
    pub end: End,
    /// Of the end.
    pub span: Span,
}

impl Default for Path {
    fn default() -> Path {
        Path { steps: Vec::new(), end: End::Unreachable, span: Span::NONE }
    }
}

pub enum End {
    Jump(kindling_flow::Block, Vec<Operand>),
    Branch(Operand, Box<[Path; 2]>),
    Try(Box<Try>),
    /// Gives the value of the step that the path belongs to.
    Yield(Operand),
    Return(Operand),
    /// To the handler around it, if there is one.
    Raise(Operand),
    Unreachable,
}

pub struct Try {
    pub guarded: Vec<Step>,
    pub normal: Path,
    /// Where `handler` finds the exception.
    pub exception: Slot,
    pub handler: Path,
}

impl Path {
    /// Visits this path and all that are nested in it.
    pub fn visit<'a>(&'a self, visit: &mut impl FnMut(&'a [Step], Option<&'a End>)) {
        visit(&self.steps, Some(&self.end));
        visit_nested(&self.steps, visit);
        match &self.end {
            End::Branch(_, paths) => paths.iter().for_each(|path| path.visit(visit)),
            End::Try(parts) => {
                visit_steps(&parts.guarded, visit);
                parts.normal.visit(visit);
                parts.handler.visit(visit);
            }
            _ => {}
        }
    }
}

/// Visits some steps, and all paths that are nested in them.
pub fn visit_steps<'a>(steps: &'a [Step], visit: &mut impl FnMut(&'a [Step], Option<&'a End>)) {
    visit(steps, None);
    visit_nested(steps, visit);
}

fn visit_nested<'a>(steps: &'a [Step], visit: &mut impl FnMut(&'a [Step], Option<&'a End>)) {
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

#[derive(Default)]
pub struct TypedBlock {
    /// None until something reaches the block.
    pub params: Option<Vec<Type>>,
    pub path: Path,
    /// For `dump`.
    pub rewrites: Vec<Rewrite>,
}

/// A call of a special method that an operator or an attribute has become.
pub struct Rewrite {
    /// Of the instruction.
    pub result: kindling_flow::Var,
    pub callee: BodyId,
    pub args: Vec<Type>,
}

pub struct Body {
    pub function: Rc<Function>,
    pub graph: Rc<Graph>,
    /// What tells this copy from the function's others, such as `int, str`.
    pub variant: String,
    /// Part of the collector.
    pub raw: bool,
    /// It has a merge point.
    pub is_portal: bool,
    /// A copy of `__getattr__` or `__setattr__` for one name.
    pub is_hook: bool,
    /// By the index of the graph's block.
    pub blocks: Vec<TypedBlock>,
    /// By the index of the graph's variable, for `dump`.
    pub variables: Vec<Type>,
    pub result: CellId,
    /// The first call of it.
    pub caller: Option<(BodyId, Span)>,
}

impl Body {
    pub fn params(&self) -> &[Type] {
        self.blocks[0].params.as_deref().unwrap_or_default()
    }
}

/// A whole program with its types. Some bodies are left over from types that grew later: only what
/// the roots reach counts.
pub struct Inferred {
    pub types: Types,
    pub bodies: PrimaryMap<BodyId, Body>,
    /// What the host, the collector and conversions call.
    pub roots: Vec<BodyId>,
    pub main: BodyId,
    pub routines: Vec<(Routine, BodyId)>,
    /// Turn a char into a str, and a unichar into a unicode.
    pub widen: [Option<BodyId>; 2],
    pub memory_error: Value,
    pub stack_overflow: Value,
    /// The attributes that may be read before they are assigned, by the class that has each.
    pub unassigned: FxHashSet<(ClassId, Name)>,
    pub warnings: Vec<Diagnostic>,
}

/// The blocks that the roots can reach, in the order of discovery.
pub fn reachable(bodies: &PrimaryMap<BodyId, Body>, roots: &[BodyId]) -> Vec<Site> {
    let entry = |body| Site { body, block: Graph::ENTRY };
    let mut found: IndexSet<Site, FxBuildHasher> = roots.iter().copied().map(entry).collect();
    let (mut next, mut shared) = (0, FxHashSet::default());
    while let Some(&Site { body, block }) = found.get_index(next) {
        next += 1;
        bodies[body].blocks[block.as_u32() as usize].path.visit(&mut |steps, end| {
            for step in steps {
                match &step.action {
                    Action::Shared(dispatch) if shared.insert(Rc::as_ptr(dispatch)) => {
                        found.extend(dispatch.callees.borrow().iter().copied().map(entry));
                    }
                    action => found.extend(action.callee().map(entry)),
                }
            }
            if let Some(&End::Jump(block, _)) = end {
                found.insert(Site { body, block });
            }
        });
    }
    found.into_iter().collect()
}
