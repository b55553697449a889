//! Traces: straight lines of ops, as they are recorded and as they are optimized.
//!
//! A recorded guard points at a [`Snapshot`] of the interpreter's frames. An optimized one has a
//! [`Resume`], in which objects that were never allocated and stores that were never made are
//! described by a [`Shape`].

mod callers;
mod facts;
mod shape;
pub mod text;
pub mod verify;

use std::rc::Rc;

pub use callers::{Call, Callers, Chain, ExceptionPath, Surroundings, origins};
pub use facts::{Expr, Facts, Label, Loop, ValueInfo};
use kindling_analysis::range::Range;
use kindling_ir::{Const, DriverId, FieldId, FuncId, LayoutId, Op, Origin, Prim, Type, entities};
use kindling_jitcodes::CodePoint;
pub use shape::{Made, Part, Shape, Slot, Store, Virtual};
use smallvec::SmallVec;

entities! {
    /// One recording, and the pieces made of it.
    TraceId "trace",
    PieceId "piece",
    /// A way out of a piece: a guard, a jump or a portal call.
    ExitId "exit",
    /// A driver with values for its greens: a place in the guest program.
    KeyId "key",
    /// The number that a module has in its name and in the log.
    ModuleId "module",
}

/// Where a recording starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TraceStart {
    Key(KeyId),
    Exit(ExitId),
}

/// Ids rise in the order of definition, and a bridge goes on with its parent's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Var {
    pub id: u32,
    pub ty: Type,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operand {
    Var(Var),
    Const(Const),
}

impl Operand {
    pub const NULL: Operand = Operand::Const(Const::NULL);

    pub fn int(value: i64) -> Operand {
        Const::int(value).into()
    }

    pub fn bool(value: bool) -> Operand {
        Const::bool(value).into()
    }

    pub fn zero(ty: Type) -> Operand {
        Const::zero(ty).into()
    }

    pub fn ty(self) -> Type {
        match self {
            Operand::Var(Var { ty, .. }) | Operand::Const(Const { ty, .. }) => ty,
        }
    }

    pub fn var(self) -> Option<Var> {
        if let Operand::Var(var) = self { Some(var) } else { None }
    }

    /// The bits of a constant.
    pub fn bits(self) -> Option<u64> {
        if let Operand::Const(constant) = self { Some(constant.bits) } else { None }
    }

    pub fn as_int(self) -> Option<i64> {
        self.bits().map(u64::cast_signed)
    }
}

impl From<Var> for Operand {
    fn from(var: Var) -> Operand {
        Operand::Var(var)
    }
}

impl From<Const> for Operand {
    fn from(constant: Const) -> Operand {
        Operand::Const(constant)
    }
}

pub type Operands = SmallVec<[Operand; 3]>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TraceOp {
    /// As in the program, but a call that raises only leaves its exception for [`TraceOp::Raised`].
    Ir(Op),
    /// `(word)`: leaves the trace unless the word's truth is this.
    Guard(bool),
    /// `(length) -> ref`: a string that the ops after it fill, so it is not cleared.
    NewText(LayoutId),
    /// `() -> word`: whether the call before it raised.
    Raised,
    /// `() -> ref`: takes the exception.
    Catch,
    /// `() -> ref`: null, unless the call before it forced a virtualizable. Then it is the array of
    /// the objects that this built.
    Forced,
    /// `() -> word`: whether a quasi-immutable field that the trace took as constant was written.
    Invalidated(TraceId),
    /// `() -> word`: whether a trace has allocated more than the program may.
    InDebt,
    /// `() -> word`: counts a portal call that could be inlined. Says whether the piece's head has
    /// made so many that this is to be considered.
    CountCall,
    /// `(ref)`: a quasi-immutable place is about to be written.
    Invalidate(kindling_ir::Place),
    /// `(ref)`: the portal's virtualizable, with its token. Only in recorded traces.
    Own(FieldId),
    /// `(value) -> value`: a new name for a red at a loop header. Only in recorded traces.
    Copy,
    /// A merge point was passed.
    Location(KeyId),
    /// `(reds...)`: a portal call. Only in recorded traces.
    CallPortal(KeyId),
    /// An optimized portal call: a call of the exit's code, with the values that its shape needs.
    CallExit(ExitId, FuncId),
}

impl TraceOp {
    /// The function whose effects the op has.
    pub fn callee(self) -> Option<FuncId> {
        match self {
            TraceOp::Ir(op) => op.callee(),
            TraceOp::CallExit(_, portal) => Some(portal),
            _ => None,
        }
    }
}

impl From<Op> for TraceOp {
    fn from(op: Op) -> TraceOp {
        TraceOp::Ir(op)
    }
}

impl From<Prim> for TraceOp {
    fn from(prim: Prim) -> TraceOp {
        TraceOp::Ir(Op::Prim(prim))
    }
}

#[derive(Clone, Debug)]
pub struct Step {
    pub kind: TraceOp,
    pub args: Operands,
    pub result: Option<Var>,
    pub origin: Origin,
}

/// An activation of a jitcode, but for its values, which are those live at its place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Activation {
    pub function: FuncId,
    /// In a caller, and after a call, just past the call.
    pub place: CodePoint,
    /// The key at which a portal was entered, if that is known.
    pub key: Option<KeyId>,
    /// The key of the last merge point that a portal has passed.
    pub latest: Option<KeyId>,
    /// Whether `can_enter_jit` has run since a portal's last merge point.
    pub looping: bool,
}

impl Activation {
    /// One that has passed no merge point yet.
    pub fn new(function: FuncId, place: CodePoint, key: Option<KeyId>) -> Activation {
        Activation { function, place, key, latest: None, looping: false }
    }
}

pub struct Snapshot {
    pub activation: Activation,
    pub values: Vec<Operand>,
    pub caller: Option<Rc<Snapshot>>,
    /// The instruction before the place has run, but may have left an exception.
    pub after_call: bool,
}

impl Snapshot {
    /// Outermost first.
    pub fn frames(&self) -> SmallVec<[&Snapshot; 8]> {
        let mut frames: SmallVec<_> =
            std::iter::successors(Some(self), |frame| frame.caller.as_deref()).collect();
        frames.reverse();
        frames
    }
}

#[derive(Clone)]
pub struct Recorded {
    pub step: Step,
    /// A guard has one, and so has a call that can force or raise.
    pub snapshot: Option<Rc<Snapshot>>,
    /// The call forced a virtualizable while it was recorded, and so would again.
    pub forced: bool,
}

/// How a recorded trace ends.
#[derive(Clone)]
pub enum Close {
    /// At a loop header, with its reds and the state before its merge point.
    Jump {
        key: KeyId,
        reds: Vec<Operand>,
        snapshot: Rc<Snapshot>,
    },
    /// At a junction, with its reds and the state before its merge point.
    Join {
        key: KeyId,
        reds: Vec<Operand>,
        snapshot: Rc<Snapshot>,
    },
    /// At a merge point whose greens have had too many values. The interpreter looks up their code.
    Dispatch {
        driver: DriverId,
        /// The reds, and then the greens.
        values: Vec<Operand>,
    },
    /// At a merge point, to go on in the interpreter.
    Interpret {
        key: KeyId,
        reds: Vec<Operand>,
    },
    /// At a merge point, because the trace is long. A bridge goes on from there.
    Leave(Rc<Snapshot>),
    Return(Option<Operand>),
    Raise(Operand),
}

/// All that it takes to go on in the interpreter.
#[derive(Clone, Debug)]
pub struct Resume {
    /// Outermost first. The roots of the shape are their live values, in that order.
    pub frames: Vec<Activation>,
    pub after_call: bool,
    pub shape: Shape,
    /// The shape's variables, in the order of the transfer buffer.
    pub inputs: Vec<Var>,
    /// The roots that are arrays of virtualizables, with their fields.
    pub arrays: Vec<(Part, FieldId)>,
    /// The loop body whose assumptions the guard tests, before a jump to it.
    pub refused_by: Option<PieceId>,
}

impl Resume {
    /// The addresses of the objects that it names.
    pub fn objects(&self) -> impl Iterator<Item = u32> {
        self.shape.operands().filter_map(|operand| match operand {
            Operand::Const(Const { ty: Type::Ref, bits }) => Some(bits as u32),
            _ => None,
        })
    }
}

/// The virtualizables that a call leaves out of date, and how to bring them up to date. They are the
/// roots of the shape.
#[derive(Clone, Debug)]
pub struct Suspension {
    pub tokens: Vec<FieldId>,
    pub shape: Shape,
    pub inputs: Vec<Var>,
}

impl Suspension {
    /// The virtualizables, each with its token.
    pub fn owners(&self) -> impl Iterator<Item = (Operand, FieldId)> {
        self.shape.roots.iter().zip(&self.tokens).filter_map(|(root, &token)| match *root {
            Part::Value(owner) => Some((owner, token)),
            Part::Object(_) => None,
        })
    }
}

#[derive(Clone)]
pub struct Optimized {
    pub step: Step,
    /// The index of the recorded op that gave rise to it.
    pub source: u32,
    pub resume: Option<Rc<Resume>>,
    /// A guard's exit, once its piece is registered.
    pub exit: Option<ExitId>,
    pub suspension: Option<Rc<Suspension>>,
    /// A guard or check that the next guard implies, and that is tested only when that one fails.
    pub implied: bool,
    /// The ranges of a primitive's operands, for the choice of instructions.
    pub ranges: [Range; 2],
    /// Once its piece is registered: its origin, with the calls that it was recorded through.
    pub full_origin: Origin,
    /// The path of an exception that is being handled at a guard.
    pub exception_path: Option<Rc<ExceptionPath>>,
}

impl Optimized {
    /// Whether the op has an exit.
    pub fn leaves(&self) -> bool {
        self.resume.is_some() || matches!(self.step.kind, TraceOp::CallExit(..))
    }

    /// Whether the op has code on the piece's straight path.
    pub fn is_work(&self) -> bool {
        !self.implied && !matches!(self.step.kind, TraceOp::Location(_))
    }

    pub fn uses(&self) -> impl Iterator<Item = Var> {
        let resume = self.resume.iter().flat_map(|resume| &resume.inputs);
        let suspension = self.suspension.iter().flat_map(|suspension| &suspension.inputs);
        self.step.args.iter().filter_map(|arg| arg.var()).chain(resume.chain(suspension).copied())
    }
}

#[derive(Clone, Debug)]
pub enum End {
    Jump(PieceId, Vec<Operand>),
    /// Through an exit that several pieces share, with the values that its shape needs.
    Join(ExitId, Vec<Operand>),
    Dispatch(DriverId, Vec<Operand>),
    Interpret(KeyId, Vec<Operand>),
    Return(Option<Operand>),
    Raise(Operand),
    /// The last guard never holds.
    Unreached,
}

impl End {
    pub fn operands(&self) -> &[Operand] {
        match self {
            End::Jump(_, operands)
            | End::Join(_, operands)
            | End::Dispatch(_, operands)
            | End::Interpret(_, operands) => operands,
            End::Return(result) => result.as_slice(),
            End::Raise(exception) => std::slice::from_ref(exception),
            End::Unreached => &[],
        }
    }
}

/// Optimized ops with one entry: a preamble, a loop body, a function or a bridge.
#[derive(Clone)]
pub struct Piece {
    pub inputs: Vec<Var>,
    /// What holds at its entry.
    pub facts: Facts,
    pub ops: Vec<Optimized>,
    pub end: End,
    /// The first id that none of its variables has.
    pub next_var: u32,
    /// If it ends by raising: the origin that it adds to the exception's record, and whether that
    /// starts afresh.
    pub raised_at: Option<(Origin, bool)>,
}
