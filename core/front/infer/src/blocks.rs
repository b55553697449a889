//! The queue of blocks, and the typing of one block: its instructions, then its exit.

use std::rc::Rc;

use cranelift_entity::EntityRef;
use fixedbitset::FixedBitSet;
use kindling_flow::{BlockData, Catches, Edge, Exit, Graph, Handler, Inst, Op, Var};
use kindling_load::Value;
use kindling_source::{Diagnostic, Span};
use kindling_syntax::Name;

use crate::errors::{Failure, Place};
use crate::narrowing::Fact;
use crate::origins::Assignments;
use crate::typed::{Body, BodyId, End, Operand, Operands, Path, Rewrite, Site, Slot, Step, Try};
use crate::types::{Kind, Type};
use crate::warnings::Warning;
use crate::{Inference, Outcome, Stop};

/// In instructions.
const LONG_BLOCK: usize = 8;
/// Bounds the recursion of [`Inference::type_first`].
const MAX_PAUSED: u32 = 6;

/// What is kept of a body only while inference runs.
#[derive(Clone, Default)]
pub(crate) struct Progress {
    waiting: FixedBitSet,
    queued: bool,
    pub blocks: Vec<Notes>,
}

#[derive(Clone, Default)]
pub(crate) struct Notes {
    /// What the block's boolean parameters tell of the others.
    pub facts: Vec<Fact>,
    pub failure: Option<Box<Failure>>,
    /// A call of a list or dict function was left out.
    incomplete: bool,
    /// Containers, each with the snapshot that a generic function was given.
    snapshots: Vec<(Type, Type)>,
    pub warnings: Vec<(Span, Warning)>,
}

/// The state of the block being typed.
pub(crate) struct Here {
    pub site: Option<Site>,
    pub span: Span,
    /// The result of the current instruction, and how many containers it has made.
    pub var: Option<Var>,
    pub containers: u32,
    /// The index of the current instruction, or the number of them at the exit.
    pub index: usize,
    pub catches: Catches,
    pub steps: Vec<Step>,
    pub slots: u32,
    pub facts: Vec<Fact>,
    /// Finer types than the slots' own, the latest last.
    pub narrowed: Vec<(Slot, Type)>,
    /// Slots that hold `type(x)`, each with its `x`.
    pub classes_of: Vec<(Slot, Operand)>,
    /// The join of what the steps can raise.
    pub raised: Type,
    pub incomplete: bool,
    pub snapshots: Vec<(Type, Type)>,
    pub warnings: Vec<(Span, Warning)>,
    pub rewrites: Vec<Rewrite>,
    /// By the graph's variable.
    values: Vec<Operand>,
}

impl Default for Here {
    fn default() -> Here {
        Here {
            site: None,
            span: Span::NONE,
            var: None,
            containers: 0,
            index: 0,
            catches: Catches::default(),
            steps: Vec::new(),
            slots: 0,
            facts: Vec::new(),
            narrowed: Vec::new(),
            classes_of: Vec::new(),
            raised: Type::NEVER,
            incomplete: false,
            snapshots: Vec::new(),
            warnings: Vec::new(),
            rewrites: Vec::new(),
            values: Vec::new(),
        }
    }
}

impl Here {
    pub fn body(&self) -> Option<BodyId> {
        self.site.map(|site| site.body)
    }

    /// Adds the block to those that depend on something.
    pub fn watch(&self, readers: &mut Vec<Site>) {
        readers.extend(self.site.filter(|site| readers.last() != Some(site)));
    }

    pub fn new_slot(&mut self, ty: Type) -> Operand {
        self.slots += 1;
        Operand { slot: Some(Slot(self.slots - 1)), ty }
    }

    pub fn define(&mut self, var: Var, value: Operand) {
        self.values[var.index()] = value;
    }

    pub fn variable(&self, var: Var) -> Operand {
        self.refined(self.values[var.index()])
    }
}

impl Inference<'_> {
    pub(crate) fn wake(&mut self, site: Site) {
        let progress = &mut self.progress[site.body];
        progress.waiting.grow_and_insert(site.block.index());
        if !std::mem::replace(&mut progress.queued, true) {
            self.queue.push_back(site.body);
        }
    }

    pub(crate) fn wake_all(&mut self, sites: Vec<Site>) {
        sites.into_iter().for_each(|site| self.wake(site));
    }

    /// Queues the blocks whose calls of generic functions don't fit their containers any more.
    pub(crate) fn wake_outdated(&mut self) -> bool {
        for body in self.bodies.keys() {
            for index in 0..self.progress[body].blocks.len() {
                let notes = &mut self.progress[body].blocks[index];
                let (incomplete, snapshots) =
                    (notes.incomplete, std::mem::take(&mut notes.snapshots));
                if incomplete || snapshots.iter().any(|&(ty, old)| self.snapshot(ty) != old) {
                    self.wake(Site { body, block: kindling_flow::Block::new(index) });
                }
                self.progress[body].blocks[index].snapshots = snapshots;
            }
        }
        !self.queue.is_empty()
    }

    pub(crate) fn type_body(&mut self, body: BodyId) {
        let graph = self.bodies[body].graph.clone();
        if self.here.values.len() < graph.vars.len() {
            self.here.values.resize(graph.vars.len(), Type::NEVER.into());
        }
        while let Some(index) = self.progress[body].waiting.minimum()
            && self.within_limits()
        {
            self.progress[body].waiting.remove(index);
            self.type_block(Site { body, block: kindling_flow::Block::new(index) }, &graph);
            self.type_contents();
        }
        self.progress[body].queued = false;
        self.here.site = None;
    }

    /// Types a new callee, and what it calls, before the current block goes on. A long block would
    /// otherwise start over once for each function that it is the first to call.
    pub(crate) fn type_first(&mut self, callee: BodyId) {
        let is_new = self.queue.back() == Some(&callee) && callee.index() + 1 == self.bodies.len();
        if !is_new || self.here.index < LONG_BLOCK || self.paused == MAX_PAUSED {
            return;
        }
        self.queue.pop_back();
        let mut older = std::mem::replace(&mut self.queue, [callee].into());
        let here = std::mem::take(&mut self.here);
        self.paused += 1;
        while let Some(body) = self.queue.pop_front() {
            if body < callee { older.push_back(body) } else { self.type_body(body) }
        }
        self.paused -= 1;
        (self.queue, self.here) = (older, here);
    }

    fn type_block(&mut self, site: Site, graph: &Rc<Graph>) {
        let (data, index) = (&graph.blocks[site.block], site.block.index());
        let Some(params) = &self.bodies[site.body].blocks[index].params else { return };
        let here = &mut self.here;
        (here.site, here.slots, here.incomplete) = (Some(site), 0, false);
        here.facts.clone_from(&self.progress[site.body].blocks[index].facts);
        here.narrowed.clear();
        here.classes_of.clear();
        for (&var, &ty) in data.params.iter().zip(params) {
            let value = here.new_slot(ty);
            here.define(var, value);
        }
        let (end, failure) = match self.block_contents(data) {
            Ok(end) => (end, None),
            Err(stop) => (End::Unreachable, self.failure(stop)),
        };
        let body = &mut self.bodies[site.body];
        let typed = &mut body.blocks[index];
        for (var, &ty) in data.params.iter().zip(typed.params.iter().flatten()) {
            body.variables[var.index()] = ty;
        }
        typed.path =
            Path { steps: std::mem::take(&mut self.here.steps), end, span: self.here.span };
        typed.rewrites = std::mem::take(&mut self.here.rewrites);
        let notes = &mut self.progress[site.body].blocks[index];
        (notes.failure, notes.incomplete) = (failure, self.here.incomplete);
        notes.snapshots = std::mem::take(&mut self.here.snapshots);
        notes.warnings = std::mem::take(&mut self.here.warnings);
    }

    fn block_contents(&mut self, data: &BlockData) -> Outcome<End> {
        let (plain, guarded) = match (&data.exit, data.insts.split_last()) {
            (Exit::Try { normal, handler }, Some((last, plain))) => {
                (plain, Some((last, normal, handler)))
            }
            _ => (&data.insts[..], None),
        };
        for (index, inst) in plain.iter().enumerate() {
            self.instruction(index, inst)?;
        }
        let Some((last, normal, handler)) = guarded else {
            self.begin_exit(data);
            return self.exit(&data.exit);
        };
        self.guarded(
            |this| this.instruction(plain.len(), last),
            |this, ()| this.jump(normal),
            |this, exception| this.jump_to_handler(handler, exception),
        )
    }

    fn begin_exit(&mut self, data: &BlockData) {
        let here = &mut self.here;
        (here.index, here.span, here.var) = (data.insts.len(), data.span, None);
        (here.catches, here.containers) = (Catches::default(), 0);
    }

    /// Runs `risky`, then `normal` on its value or `handler` on what it raises.
    pub(crate) fn guarded<T>(
        &mut self,
        risky: impl FnOnce(&mut Self) -> Outcome<T>,
        normal: impl FnOnce(&mut Self, T) -> Outcome<End>,
        handler: impl FnOnce(&mut Self, Operand) -> Outcome<End>,
    ) -> Outcome<End> {
        let (first, narrowed) = (self.here.steps.len(), self.here.narrowed.len());
        self.here.raised = Type::NEVER;
        let outcome = risky(self);
        let raised = self.here.raised;
        if raised.is_never() || matches!(outcome, Err(Stop::Error(_) | Stop::Missing(..))) {
            return normal(self, outcome?);
        }
        let normal = self.path(|this| normal(this, outcome?))?;
        self.here.narrowed.truncate(narrowed);
        let exception = self.here.new_slot(raised.at(self.here.span));
        let handler = self.path(|this| handler(this, exception))?;
        let (guarded, exception) =
            (self.here.steps.split_off(first), exception.slot.unwrap_or(Slot(0)));
        Ok(End::Try(Box::new(Try { guarded, normal, exception, handler })))
    }

    pub(crate) fn jump_to_handler(
        &mut self,
        handler: &Handler,
        exception: Operand,
    ) -> Outcome<End> {
        self.here.define(handler.exception, exception);
        self.jump(&handler.edge)
    }

    fn operand(&mut self, operand: &kindling_flow::Operand) -> Outcome {
        match operand {
            kindling_flow::Operand::Var(var) => Ok(self.here.variable(*var)),
            kindling_flow::Operand::Const(value) => self.constant(value),
        }
    }

    fn instruction(&mut self, index: usize, inst: &Inst) -> Outcome<()> {
        let here = &mut self.here;
        (here.index, here.span, here.var) = (index, inst.span, Some(inst.result));
        (here.catches, here.containers) = (inst.catches, 0);
        let mut args = Operands::new();
        let outcome =
            inst.args.iter().try_for_each(|arg| self.operand(arg).map(|arg| args.push(arg)));
        let mut result = match outcome.and_then(|()| self.operation(&inst.op, &args)) {
            Err(Stop::Error(_) | Stop::Missing(..)) if self.is_excused(&args) => {
                self.may_raise_anything();
                self.here.new_slot(Type::UNKNOWN)
            }
            outcome => outcome?,
        };
        if self.interpreter.sources.is_builtin(result.ty.origin) {
            result.ty.origin = inst.span;
        }
        self.here.define(inst.result, result);
        if let Some(body) = self.here.body() {
            self.bodies[body].variables[inst.result.index()] = result.ty;
        }
        Ok(())
    }

    /// Whether an error here has been reported, or follows from one that has.
    fn is_excused(&self, args: &[Operand]) -> bool {
        let is_listed = |site| self.excused.contains(&(site, self.here.index));
        args.iter().any(|arg| arg.ty.kind == Kind::Unknown) || self.here.site.is_some_and(is_listed)
    }

    pub(crate) fn operation(&mut self, op: &Op, args: &[Operand]) -> Outcome {
        match *op {
            Op::Unary(op) => self.unary(op, args[0]),
            Op::Not => self.truth(args[0]).and_then(|truth| self.not(truth)),
            Op::Binary(op) => self.binary(op, args[0], args[1]),
            Op::InPlace(op) => self.in_place(op, args[0], args[1]),
            Op::CheckedBinary(op) => self.checked_binary(op, args[0], args[1]),
            Op::CheckedNeg => self.checked_sign_change(args[0], false),
            Op::CheckedAbs => self.checked_sign_change(args[0], true),
            Op::Compare(op) => self.compare(op, args[0], args[1]),
            Op::IsInstance => self.is_instance(args[0], args[1]),
            Op::GetAttr(name) => self.get_attr(args[0], name),
            Op::SetAttr(name) => self.set_attr(args[0], name, args[1]),
            Op::GetSaved(name) => self.get_attr(args[0], name).map_err(|stop| match stop {
                Stop::Missing(..) => Stop::Never,
                other => other,
            }),
            Op::GetItem => self.get_item(args[0], args[1]),
            Op::SetItem => self.set_item(args[0], args[1], args[2]),
            Op::DelItem => self.del_item(args[0], args[1]),
            Op::GetSlice => self.get_slice(args[0], args[1], args[2]),
            Op::SetSlice => self.set_slice(args[0], args[1], args[2], args[3]),
            Op::DelSlice => self.del_slice(args[0], args[1], args[2]),
            Op::Tuple => self.tuple(args),
            Op::List => self.list_display(args),
            Op::Reserve => self.reserve_for(args[0], args[1]),
            Op::Finish => self.finish_list(args[0]),
            Op::Undefined => Ok(Type::NEVER.into()),
            Op::Assigned(name) => self.assigned(name, args[0], args[1]),
            Op::Dict => self.new_dict(None),
            Op::Unpack(count) => self.unpack(args[0], count as usize),
            Op::Call(ref shape) => {
                let arguments = self.arguments(shape, &args[1..])?;
                self.call(args[0], &arguments)
            }
            Op::Glance(ref op) => self.glance(op, args),
            Op::Fail(ref message) => self.fail_with(message, args),
            Op::Iter => self.iterate(args[0]),
            Op::ToException => self.exception_from(args[0]),
        }
    }

    fn assigned(&mut self, name: Name, flag: Operand, value: Operand) -> Outcome {
        match self.known_bool(flag) {
            Some(true) => {}
            Some(false) => {
                let error = self.error(format!("`{name}` has no value here"));
                return Err(error.help("assign it first").into());
            }
            None => self.warn(Warning::MayBeUnassigned),
        }
        self.check(kindling_ir::Fault::UnboundLocal, flag)?;
        Ok(value)
    }

    fn exit(&mut self, exit: &Exit) -> Outcome<End> {
        let Some(Site { body, .. }) = self.here.site else { return Err(Stop::Never) };
        let outcome = match exit {
            Exit::Jump(edge) | Exit::Try { normal: edge, .. } => self.jump(edge),
            Exit::Branch { test, yes, no } => {
                let test = self.here.variable(*test);
                let truth = match self.truth(test) {
                    Err(Stop::Error(_)) if self.is_excused(&[test]) => {
                        self.here.new_slot(Type::BOOL)
                    }
                    truth => truth?,
                };
                self.branch(truth, |this| this.jump(yes), |this| this.jump(no))
            }
            Exit::Next { iterator, item, body, done, handler } => {
                self.next(*iterator, *item, [body, done], handler.as_ref())
            }
            Exit::Return(value) => self.operand(value).and_then(|value| {
                let value = self.enforce_result(&self.bodies[body].function.clone(), value)?;
                self.write(self.bodies[body].result, value.ty, Place::Result(body));
                Ok(End::Return(value))
            }),
            Exit::Raise(exception) => self.operand(exception).map(End::Raise),
            Exit::AssertionFailed => self.fail(kindling_ir::Fault::Assertion),
            Exit::Refuse(diagnostic) => Err(Diagnostic::clone(diagnostic).into()),
        };
        if matches!(outcome, Err(Stop::Error(_) | Stop::Missing(..))) && self.is_excused(&[]) {
            self.write(self.bodies[body].result, Type::UNKNOWN, Place::Result(body));
            return Err(Stop::Never);
        }
        outcome
    }

    pub(crate) fn jump(&mut self, edge: &Edge) -> Outcome<End> {
        let Some(body) = self.here.body() else { return Err(Stop::Never) };
        let site = Site { body, block: edge.block };
        let mut args = Vec::with_capacity(edge.args.len());
        for (index, arg) in edge.args.iter().enumerate() {
            let mut value = self.operand(arg)?;
            if let Some(origin) =
                arg.as_const().and_then(|value| self.assignment(site, index, value))
            {
                value.ty.origin = origin;
            }
            args.push(value);
        }
        self.pass_facts(site, &args);
        self.arrive(site, args.iter().map(|arg| arg.ty));
        Ok(End::Jump(edge.block, args))
    }

    /// Where the source gives a block's parameter this constant.
    fn assignment(&mut self, site: Site, index: usize, constant: &Value) -> Option<Span> {
        let Body { function, graph, .. } = &self.bodies[site.body];
        let name = graph.vars[graph.blocks[site.block].params[index]].name?;
        let assignments = self.assignments.entry(function.id);
        assignments.or_insert_with(|| Assignments::of(&function.code)).find(name, constant)
    }

    /// Widens a block's parameters to admit these types.
    pub(crate) fn arrive(&mut self, site: Site, args: impl Iterator<Item = Type>) {
        let block = site.block.index();
        let Some(mut params) = self.bodies[site.body].blocks[block].params.take() else {
            self.bodies[site.body].blocks[block].params = Some(args.collect());
            return self.wake(site);
        };
        for (index, (param, arg)) in params.iter_mut().zip(args).enumerate() {
            let joined = self.join(*param, arg).unwrap_or_else(|conflict| {
                self.report_conflict(&conflict, Place::Parameter(site, index));
                Type::UNKNOWN
            });
            if joined != *param {
                *param = joined;
                self.wake(site);
            }
        }
        self.bodies[site.body].blocks[block].params = Some(params);
    }
}
