//! The typing of one block: its instructions, then its exit.

use cranelift_entity::EntityRef;
use kindling_flow::{BlockData, Edge, Exit, Graph, Handler, Inst, Op};
use kindling_ir::Fault;
use kindling_load::Value;
use kindling_source::{Diagnostic, Span};
use kindling_syntax::Name;
use smallvec::SmallVec;

use crate::block::CurrentBlock;
use crate::block::facts::{EdgeFacts, merge_facts};
use crate::errors::conflicts::JoinPoint;
use crate::errors::warnings::Warning;
use crate::errors::{BlockFailure, RuleResult, Stuck};
use crate::rules::Typer;
use crate::typed::{BlockRef, BodyId, Operand, Operands, PathEnd, TypedBody, TypedPath};
use crate::types::{Lattice, Type, TypeKind};

/// A block pauses for its callees only after this many instructions.
const LONG_BLOCK: usize = 8;
/// Bounds the recursion of [`Typer::type_first`].
const MAX_PAUSED: usize = 6;

impl Typer<'_> {
    /// Types the waiting blocks of a body that the worklist has given.
    pub(crate) fn type_body(&mut self, body: BodyId) {
        let graph = self.bodies[body].graph.clone();
        while let Some(at) = self.worklist.next_block(body) {
            if self.budget.tick(self.interpreter, self.here.span) {
                self.type_block(at, &graph);
                self.type_contents();
            }
        }
        self.here.at = None;
    }

    /// Types the bodies from `first_new` on, and what they call, before the current block goes on. A
    /// long block would otherwise start over once for each function that it is the first to call.
    pub(super) fn type_first(&mut self, first_new: BodyId) {
        if self.here.index < LONG_BLOCK
            || self.worklist.depth() == MAX_PAUSED
            || !self.worklist.focus(first_new)
        {
            return;
        }
        let paused = std::mem::replace(&mut self.here, CurrentBlock::new(None, Span::NONE));
        while let Some(body) = self.worklist.next_body() {
            self.type_body(body);
        }
        self.worklist.unfocus();
        self.here = paused;
    }

    fn type_block(&mut self, at: BlockRef, graph: &Graph) {
        let Some(params) = &self.bodies.block(at).params else { return };
        self.here.begin_block(at, graph, params, &self.notes[at].facts);
        let data = &graph.blocks[at.block];
        let end = self.block_contents(data).unwrap_or_else(|stuck| {
            let (index, span) = (self.here.index, self.here.span);
            let is_failure = !matches!(stuck, Stuck::Never);
            self.here.notes.failure =
                is_failure.then(|| Box::new(BlockFailure { index, span, stuck }));
            PathEnd::Unreachable
        });
        let body = &mut self.bodies[at.body];
        let typed = &mut body.blocks[at.block.index()];
        for (var, &ty) in data.params.iter().zip(typed.params.iter().flatten()) {
            body.variables[var.index()] = ty;
        }
        // Draining gives the steps an allocation of their exact size.
        typed.path =
            TypedPath { steps: self.here.steps.drain(..).collect(), end, span: self.here.span };
        typed.special_calls = std::mem::take(&mut self.here.special_calls);
        self.notes[at].visit = std::mem::take(&mut self.here.notes);
    }

    fn block_contents(&mut self, data: &BlockData) -> RuleResult<PathEnd> {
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
            self.here.begin_exit(data);
            return self.exit(&data.exit);
        };
        self.guarded(
            |this| this.instruction(plain.len(), last),
            |this, ()| this.jump(normal),
            |this, exception| this.jump_to_handler(handler, exception),
        )
    }

    pub(super) fn jump_to_handler(
        &mut self,
        handler: &Handler,
        exception: Operand,
    ) -> RuleResult<PathEnd> {
        self.here.define(handler.exception, exception);
        self.jump(&handler.edge)
    }

    fn operand(&mut self, operand: &kindling_flow::Operand) -> RuleResult {
        match operand {
            kindling_flow::Operand::Var(var) => Ok(self.here.variable(*var)),
            kindling_flow::Operand::Const(value) => self.constant(value),
        }
    }

    fn instruction(&mut self, index: usize, inst: &Inst) -> RuleResult<()> {
        self.here.begin_instruction(index, inst);
        let mut args = Operands::new();
        let outcome =
            inst.args.iter().try_for_each(|arg| self.operand(arg).map(|arg| args.push(arg)));
        let mut result = match outcome.and_then(|()| self.operation(&inst.op, &args)) {
            Err(Stuck::Error(_) | Stuck::Missing(..)) if self.is_excused(&args) => {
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
        let is_listed = |at| self.errors.is_excused(at, self.here.index);
        args.iter().any(|arg| arg.ty.kind == TypeKind::Unknown)
            || self.here.at.is_some_and(is_listed)
    }

    pub(super) fn operation(&mut self, op: &Op, args: &[Operand]) -> RuleResult {
        match *op {
            Op::Unary(op) => self.unary(op, args[0]),
            Op::Not => self.truth(args[0]).and_then(|truth| self.steps().not(truth)),
            Op::Binary(op) => self.binary(op, args[0], args[1]),
            Op::InPlace(op) => self.in_place(op, args[0], args[1]),
            Op::CheckedBinary(op) => self.checked_binary(op, args[0], args[1]),
            Op::CheckedNeg => self.checked_sign_change(args[0], false),
            Op::CheckedAbs => self.checked_sign_change(args[0], true),
            Op::Compare(op) => self.compare(op, args[0], args[1]),
            Op::IsInstance => self.is_instance(args[0], args[1]),
            Op::GetAttr(name) => self.get_attr(args[0], name),
            Op::SetAttr(name) => self.set_attr(args[0], name, args[1]),
            Op::GetSaved(name) => self.get_attr(args[0], name).map_err(|stuck| match stuck {
                Stuck::Missing(..) => Stuck::Never,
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

    fn assigned(&mut self, name: Name, flag: Operand, value: Operand) -> RuleResult {
        match self.types.known_bool(flag) {
            Some(true) => {}
            Some(false) => {
                let error = self.error(format!("`{name}` has no value here"));
                return Err(error.help("assign it first").into());
            }
            None => self.warn(Warning::MayBeUnassigned),
        }
        self.check(Fault::UnboundLocal, flag)?;
        Ok(value)
    }

    fn exit(&mut self, exit: &Exit) -> RuleResult<PathEnd> {
        let Some(BlockRef { body, .. }) = self.here.at else { return Err(Stuck::Never) };
        let outcome = match exit {
            Exit::Jump(edge) | Exit::Try { normal: edge, .. } => self.jump(edge),
            Exit::Branch { test, yes, no } => {
                let test = self.here.variable(*test);
                let truth = match self.truth(test) {
                    Err(Stuck::Error(_)) if self.is_excused(&[test]) => {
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
                self.write(self.bodies[body].result, value.ty, JoinPoint::Result(body));
                Ok(PathEnd::Return(value))
            }),
            Exit::Raise(exception) => self.operand(exception).map(PathEnd::Raise),
            Exit::AssertionFailed => self.fail(Fault::Assertion),
            Exit::Refuse(diagnostic) => Err(Diagnostic::clone(diagnostic).into()),
        };
        if matches!(outcome, Err(Stuck::Error(_) | Stuck::Missing(..))) && self.is_excused(&[]) {
            self.write(self.bodies[body].result, Type::UNKNOWN, JoinPoint::Result(body));
            return Err(Stuck::Never);
        }
        outcome
    }

    pub(super) fn jump(&mut self, edge: &Edge) -> RuleResult<PathEnd> {
        let Some(body) = self.here.body() else { return Err(Stuck::Never) };
        let at = BlockRef { body, block: edge.block };
        let mut args = Vec::with_capacity(edge.args.len());
        for (index, arg) in edge.args.iter().enumerate() {
            let mut value = self.operand(arg)?;
            if let Some(origin) = arg.as_const().and_then(|value| self.assignment(at, index, value))
            {
                value.ty.origin = origin;
            }
            args.push(value);
        }
        self.pass_facts(at, &args);
        self.arrive(at, args.iter().map(|arg| arg.ty));
        Ok(PathEnd::Jump(edge.block, args))
    }
    /// Hands a block the facts that hold on every edge to it. Call this before its parameters grow.
    fn pass_facts(&mut self, at: BlockRef, args: &[Operand]) {
        let incoming = self.here.facts_passed(args);
        let Some(params) = &self.bodies.block(at).params else {
            return self.notes[at].facts = incoming;
        };
        let types: SmallVec<[Type; 8]> = args.iter().map(|arg| arg.ty).collect();
        let old = EdgeFacts { types: params, facts: &self.notes[at].facts };
        let lattice = &mut Lattice { types: &mut self.types, worklist: &mut self.worklist };
        let merged = merge_facts(&old, &EdgeFacts { types: &types, facts: &incoming }, lattice);
        if merged != old.facts {
            self.worklist.wake(at);
            self.notes[at].facts = merged;
        }
    }

    /// Where the source gives a block's parameter this constant.
    fn assignment(&mut self, at: BlockRef, index: usize, constant: &Value) -> Option<Span> {
        let TypedBody { function, graph, .. } = &self.bodies[at.body];
        let name = graph.vars[graph.blocks[at.block].params[index]].name?;
        self.caches.assignments(function).find(name, constant)
    }

    /// Widens a block's parameters to admit these types.
    pub(super) fn arrive(&mut self, at: BlockRef, args: impl Iterator<Item = Type>) {
        let Some(mut params) = self.bodies.block_mut(at).params.take() else {
            self.bodies.block_mut(at).params = Some(args.collect());
            return self.worklist.wake(at);
        };
        for (index, (param, arg)) in params.iter_mut().zip(args).enumerate() {
            let joined = self.join(*param, arg).unwrap_or_else(|conflict| {
                self.report_conflict(&conflict, JoinPoint::Parameter(at, index));
                Type::UNKNOWN
            });
            if joined != *param {
                *param = joined;
                self.worklist.wake(at);
            }
        }
        self.bodies.block_mut(at).params = Some(params);
    }
}
