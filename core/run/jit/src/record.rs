//! Writes down the ops that the machine runs.
//!
//! It leaves out what it has already seen since the last loop header, so that hints such as
//! `isconstant` see through the heap. It forgets all at each header, since a loop may be cut there.

use std::rc::Rc;

use kindling_ir::{Const, FieldId, FuncId, LayoutId, Op, Origin, Prim, Type};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::knowledge::{Knowledge, Location};
use crate::params::{Pass, Passes};
use crate::program::JitProgram;
use crate::state::{Constants, ExitKind, GuestPosition, JitState, Nesting, Pin, Pinned};
use crate::trace::{
    Callers, Close, Expr, KeyId, Operand, Recorded, Snapshot, Step, TraceId, TraceOp, TraceStart,
    Var,
};

const PASSES: Passes = Passes::of(Pass::Pure, Pass::Heap);
/// Constants fold, so a recording can run long or deep and record nothing.
const STEPS_PER_OP: u64 = 200;
const MAX_DEPTH: usize = 500;
/// Virtualizables whose tokens each call sets, the portal's and the newest others.
const MAX_HELD: usize = 16;

/// A value: what it is in this run, and what it is called in the trace.
#[derive(Clone, Copy)]
pub struct Reg {
    pub bits: u64,
    pub operand: Operand,
}

impl From<Const> for Reg {
    fn from(constant: Const) -> Reg {
        Reg { bits: constant.bits, operand: constant.into() }
    }
}

/// The length of a part of a recording.
#[derive(Clone, Copy, Default)]
pub struct Extent {
    /// The ops that count toward `trace_limit`.
    pub size: usize,
    pub guards: usize,
}

/// The recording's state at a merge point of the outermost frame.
#[derive(Clone)]
pub struct Arrival {
    pub key: KeyId,
    /// How many ops there were.
    pub position: usize,
    pub reds: Vec<Operand>,
    pub snapshot: Rc<Snapshot>,
}

impl Arrival {
    pub fn jump(self) -> Close {
        Close::Jump { key: self.key, reds: self.reds, snapshot: self.snapshot }
    }
}

/// A loop header that the recording has passed.
pub struct Header {
    pub arrival: Arrival,
    /// The ops from here on depend on nothing older than `reds`.
    pub start: usize,
    pub reds: Vec<Var>,
}

/// A virtualizable whose token the recorder sets around each call.
#[derive(Clone, Copy)]
pub struct Held {
    pub object: Reg,
    pub token: FieldId,
    is_own: bool,
}

pub struct Recorder<'a> {
    pub trace: TraceId,
    pub source: TraceStart,
    pub inputs: Vec<Var>,
    pub ops: Vec<Recorded>,
    pub headers: Vec<Header>,
    pub last_arrival: Option<Arrival>,
    pub knowledge: Knowledge<'a>,
    pub virtualizables: Vec<Held>,
    /// The loops of inlined portals that `should_unroll_one_iteration` was asked about.
    pub unrolled: FxHashSet<KeyId>,
    /// Whether it starts where a guard has failed.
    pub is_bridge: bool,
    /// The inlined guest function that a bridge starts in, and where that was called.
    pub started_in: Option<(KeyId, GuestPosition)>,
    /// The guest functions that were running at its start.
    pub resumed: Vec<KeyId>,
    /// Whether its first instruction has promoted so many values that it takes any from here on.
    pub is_general: bool,
    /// The ops that count toward `trace_limit`.
    pub size: usize,
    /// The machine's steps so far, and how many of them came before each op.
    pub steps: u64,
    steps_before: Vec<u32>,
    /// Moved on by the time spent in calls.
    pub started_ms: f64,
    pub callers: Callers,
    constants: &'a Constants,
    context: JitProgram<'a>,
    limit: usize,
    next_var: u32,
    unescaped: FxHashSet<Operand>,
    frozen: FxHashSet<Operand>,
    /// For each length, the position of the op that compares it with the greatest index so far.
    length_tests: FxHashMap<Operand, usize>,
    guards: usize,
    /// The guest functions that it has passed through, each with how much it has recorded there.
    pub inlined: Vec<(KeyId, Extent)>,
    _nesting: Nesting<'a>,
    _pinned: Pinned<'a>,
}

impl<'a> Recorder<'a> {
    pub fn new(jit: &'a JitState, source: TraceStart) -> Recorder<'a> {
        let trace = jit.registry.borrow_mut().add_trace();
        let registry = jit.registry.borrow();
        let (guard, key, resume) = match source {
            TraceStart::Key(key) => (None, Some(key), None),
            TraceStart::Exit(exit) => match registry.exits[exit].kind {
                ExitKind::Call(key) => (None, Some(key), registry.exits[exit].resume.clone()),
                _ => (Some(exit), None, None),
            },
        };
        let is_general = guard.is_some_and(|exit| registry.exits[exit].is_general);
        drop(registry);
        key.into_iter().for_each(|key| jit.anchor_key(trace, key));
        resume.iter().flat_map(|it| it.objects()).for_each(|object| jit.anchor(trace, object));
        Recorder {
            is_bridge: guard.is_some(),
            started_in: None,
            resumed: Vec::new(),
            is_general,
            steps: 0,
            steps_before: Vec::new(),
            trace,
            source,
            inputs: Vec::new(),
            ops: Vec::new(),
            headers: Vec::new(),
            last_arrival: None,
            knowledge: Knowledge::new(jit.context(), PASSES),
            virtualizables: Vec::new(),
            unrolled: FxHashSet::default(),
            size: 0,
            started_ms: jit.system.now_ms(),
            constants: &jit.constants,
            callers: Default::default(),
            context: jit.context(),
            limit: jit.settings.get().trace_limit.clamp(1, 1 << 20) as usize,
            next_var: 0,
            unescaped: FxHashSet::default(),
            frozen: FxHashSet::default(),
            length_tests: FxHashMap::default(),
            guards: 0,
            inlined: Vec::new(),
            _nesting: Nesting::new(&jit.depth.recordings),
            _pinned: jit.pin(Pin::Recording(trace)),
        }
    }

    fn fresh(&mut self, ty: Type) -> Var {
        self.next_var += 1;
        Var { id: self.next_var - 1, ty }
    }

    pub fn input(&mut self, ty: Type) -> Var {
        let var = self.fresh(ty);
        self.inputs.push(var);
        var
    }

    pub fn equate(&mut self, operand: Operand, same: Operand) {
        self.knowledge.equate(operand, same);
    }

    pub fn knows(&self, condition: Operand) -> bool {
        self.knowledge.truth(condition).is_some()
    }

    pub fn is_virtual(&self, object: Operand) -> bool {
        self.unescaped.contains(&object)
    }

    pub fn is_frozen(&self, array: Operand) -> bool {
        match array.bits() {
            Some(address) => self.constants.is_frozen(address as u32),
            None => self.frozen.contains(&array),
        }
    }

    /// The array came from a field declared `name[*]`.
    pub fn note_frozen(&mut self, array: Operand) {
        match array.bits() {
            Some(address) => self.constants.freeze(address as u32),
            None => _ = self.frozen.insert(array),
        }
    }

    /// Records an op unless its result is known.
    pub fn compute(
        &mut self,
        kind: TraceOp,
        args: &[Operand],
        ty: Type,
        origin: Origin,
    ) -> Operand {
        let expr = Expr::new(kind, args);
        self.known(&expr).unwrap_or_else(|| self.append(kind, &expr.args, Some(ty), origin))
    }

    fn known(&self, expr: &Expr) -> Option<Operand> {
        let info = |operand| self.knowledge.info(operand);
        match (expr.kind, &expr.args[..]) {
            (TraceOp::Ir(Op::Prim(prim)), &[Operand::Const(a), Operand::Const(b)]) => {
                Some(Const { ty: prim.result(), bits: prim.eval(&[a.bits, b.bits]) }.into())
            }
            (
                TraceOp::Ir(Op::Prim(prim @ (Prim::RefEq | Prim::RefNe))),
                &[object, Operand::NULL],
            ) if info(object).non_zero => Some(Operand::bool(prim == Prim::RefNe)),
            (TraceOp::Ir(Op::ClassOf), &[object]) if info(object).class.is_some() => {
                info(object).class.map(|class| Const::word(class.as_u32()).into())
            }
            _ => self.knowledge.lookup(expr),
        }
    }

    pub fn effect(&mut self, kind: TraceOp, args: &[Operand], origin: Origin) {
        if let Some(location) = Location::accessed(kind, args)
            && !self.is_virtual(location.object())
        {
            self.unescaped.remove(&args[args.len() - 1]);
        }
        self.append(kind, args, None, origin);
    }

    /// Gives the result, or null if there is none.
    pub fn append(
        &mut self,
        kind: TraceOp,
        args: &[Operand],
        ty: Option<Type>,
        origin: Origin,
    ) -> Operand {
        let step = Step { kind, args: args.into(), result: ty.map(|ty| self.fresh(ty)), origin };
        self.knowledge.learn(&step, &[]);
        self.push(step)
    }

    fn push(&mut self, step: Step) -> Operand {
        self.size += usize::from(self.counts(&step));
        let result = step.result.map_or(Operand::NULL, Operand::Var);
        self.steps_before.push(self.steps as u32);
        self.ops.push(Recorded { step, snapshot: None, forced: false });
        result
    }

    /// The machine's steps from one op up to another, or to the end.
    pub fn steps_between(&self, from: usize, to: usize) -> u32 {
        let before = |op| self.steps_before.get(op).copied().unwrap_or(self.steps as u32);
        before(to).saturating_sub(before(from))
    }

    /// RPython has no checks and keeps a virtualizable out of its traces, and `trace_limit` should
    /// mean here what it means there.
    fn counts(&self, step: &Step) -> bool {
        match step.kind {
            TraceOp::Ir(Op::Prim(prim)) => prim.result() != Type::Word,
            TraceOp::Ir(Op::GetField(field) | Op::SetField(field)) => {
                !self.context.program.fields[field].virtualizable
            }
            TraceOp::Ir(Op::GetItem(_) | Op::SetItem(_)) => {
                self.knowledge.info(step.args[0]).private.is_none()
            }
            TraceOp::Ir(Op::Check(_) | Op::ClassOf) | TraceOp::Raised | TraceOp::Copy => false,
            _ => true,
        }
    }

    pub fn guard(
        &mut self,
        condition: Operand,
        expected: bool,
        snapshot: Rc<Snapshot>,
        origin: Origin,
    ) {
        self.guards += 1;
        self.append(TraceOp::Guard(expected), &[condition], None, origin);
        self.ops.last_mut().expect("just appended").snapshot = Some(snapshot);
    }

    pub fn call(
        &mut self,
        kind: TraceOp,
        callee: FuncId,
        args: &[Operand],
        ty: Option<Type>,
        origin: Origin,
    ) -> Operand {
        args.iter().for_each(|arg| _ = self.unescaped.remove(arg));
        self.knowledge.learn_effects(callee, args, &[]);
        let result = ty.map(|ty| self.fresh(ty));
        self.push(Step { kind, args: args.into(), result, origin })
    }

    /// A call's snapshot holds its result, and so comes after it.
    pub fn complete_call(&mut self, snapshot: Option<Rc<Snapshot>>, forced: bool) {
        let call = self.ops.last_mut().expect("a call was just recorded");
        (call.snapshot, call.forced) = (snapshot, forced);
    }

    /// If `condition` puts a constant index below a length, gives what must hold in its place.
    pub fn need_length(&mut self, condition: Operand, origin: Origin) -> Option<Operand> {
        let test =
            self.knowledge.def(condition).filter(|test| test.prim() == Some(Prim::UintLt))?;
        let (index, length) = (test.args[0], test.args[1]);
        index.bits()?;
        if let Some(&position) = self.length_tests.get(&length) {
            let greatest = &mut self.ops[position].step.args[0];
            *greatest = std::cmp::max_by_key(*greatest, index, |index| index.bits());
            return Some(Operand::bool(true));
        }
        self.length_tests.insert(length, self.ops.len());
        let (args, result) = ([index, length][..].into(), Some(self.fresh(Type::Word)));
        Some(self.push(Step { kind: Prim::UintLt.into(), args, result, origin }))
    }

    pub fn force(&mut self, object: Operand, token: FieldId, origin: Origin) {
        let force = Expr::new(Op::ForceVirtualizable(token), &[object]);
        if !self.knowledge.is_allocated(object) && self.knowledge.lookup(&force).is_none() {
            self.append(force.kind, &force.args, None, origin);
        }
    }

    pub fn note_allocation(&mut self, object: Reg, layout: LayoutId, length: Option<Operand>) {
        let var = object.operand.var().expect("a new object is no constant");
        self.knowledge.learn_allocation(var, layout, length);
        if length.is_none_or(|length| length.bits().is_some()) {
            self.unescaped.insert(object.operand);
        }
        if let Some(token) = self.context.program.layouts[layout].token {
            self.hold(object, token, false);
        }
    }

    pub fn own(&self) -> Option<Held> {
        self.virtualizables.iter().copied().find(|held| held.is_own)
    }

    pub fn hold(&mut self, object: Reg, token: FieldId, is_own: bool) {
        self.virtualizables.retain(|held| !(is_own && held.is_own));
        if self.virtualizables.len() == MAX_HELD {
            let oldest = self.virtualizables.iter().position(|held| !held.is_own);
            oldest.map(|index| self.virtualizables.remove(index));
        }
        self.virtualizables.push(Held { object, token, is_own });
    }

    pub fn take_virtualizable(&mut self, object: Reg, token: FieldId, origin: Origin) {
        let is_new = self
            .own()
            .is_none_or(|own| self.knowledge.resolve(own.object.operand) != object.operand);
        if is_new && object.bits != 0 {
            self.hold(object, token, true);
            self.append(TraceOp::Own(token), &[object.operand], None, origin);
        }
    }

    /// Gives the names that the reds have from here on.
    pub fn start_header(&mut self, arrival: Arrival, is_start: bool, origin: Origin) -> Vec<Var> {
        let mut rename = |red: &Operand| match red {
            Operand::Var(input) if is_start => *input,
            _ => {
                self.append(TraceOp::Copy, &[*red], Some(red.ty()), origin).var().expect("a result")
            }
        };
        let reds: Vec<Var> = arrival.reds.iter().map(&mut rename).collect();
        self.knowledge = Knowledge::new(self.context, PASSES);
        self.unescaped.clear();
        self.length_tests.clear();
        self.virtualizables.clear();
        self.headers.push(Header { arrival, start: self.ops.len(), reds: reds.clone() });
        reds
    }

    /// The header at which a loop closes that has come back to `key`.
    ///
    /// A turn that passed another header has left its loop, or has run an inner one just once. The
    /// usual path would be a bridge of such a loop, with nothing hoisted, so one more turn is tried.
    pub fn closing_header(&self, key: KeyId) -> Option<usize> {
        let keys = || self.headers.iter().map(|header| header.arrival.key);
        let at = keys().rposition(|it| it == key)?;
        let is_second_try = keys().collect::<FxHashSet<_>>().len() < self.headers.len();
        let has_room = self.size * 3 < self.limit;
        (at + 1 == self.headers.len() || is_second_try || !has_room).then_some(at)
    }

    pub fn extent(&self) -> Extent {
        Extent { size: self.size, guards: self.guards }
    }

    pub fn note_inlined(&mut self, key: KeyId, entered_at: Extent) {
        let (size, guards) = (self.size - entered_at.size, self.guards - entered_at.guards);
        self.inlined.push((key, Extent { size, guards }));
    }

    /// An inlined guest function that is much of the reason for the trace's length.
    pub fn culprit(&self) -> Option<KeyId> {
        let largest = self.inlined.iter().map(|&(key, extent)| (extent.size, key)).max();
        largest.filter(|(size, _)| size * 16 > self.limit).map(|(_, key)| key)
    }

    /// Long enough to end at the next merge point.
    pub fn is_long(&self) -> bool {
        self.size * 5 > self.limit * 4
    }

    pub fn is_too_long(&self, depth: usize) -> bool {
        self.size > self.limit || self.steps > self.limit as u64 * STEPS_PER_OP || depth > MAX_DEPTH
    }
}
