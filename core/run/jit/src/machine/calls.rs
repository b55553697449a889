//! Calls: into a jitcode, out to compiled code, or of a portal.

use std::rc::Rc;

use kindling_abi::cell;
use kindling_analysis::Raises;
use kindling_ir::{Builtin, Const, DriverId, Fault, FuncId, InstData, Op, Type};
use kindling_jitcodes::CallClass;
use kindling_runtime::Stop;

use super::{Flow, Machine, Reg};
use crate::force::RECORDING;
use crate::inlining;
use crate::log::AbortReason;
use crate::state::Inlining;
use crate::trace::{KeyId, Operands, Snapshot, TraceOp};

/// Each level of recursion multiplies the paths that need bridges, so only a short trace takes one.
const MAX_RECURSIVE_SIZE: usize = 400;

/// What a compiled function gave, or the exception that it left.
struct CallResult {
    bits: u64,
    exception: Option<u32>,
    forced: bool,
}

impl Machine<'_> {
    pub(super) fn call(&mut self, inst: &InstData) -> Flow {
        let (jit, recording) = (self.jit, self.recorder.is_some());
        let skipped = usize::from(!matches!(inst.op, Op::Call(_)));
        let values = &inst.args[skipped..];
        let callee = match inst.op.callee() {
            Some(callee) => callee,
            None => {
                self.promote(inst.args[0])?;
                let pointee = jit.program.pointee(self.read(inst.args[0]).bits as u32);
                pointee.ok_or(Stop::Fault { fault: Fault::NoneUsed, origin: inst.origin })?
            }
        };
        if let Op::CallIf(_) | Op::CallIfZero(_) = inst.op {
            let tested = self.read(inst.args[0]);
            let wanted = (tested.bits != 0) == matches!(inst.op, Op::CallIf(_));
            if recording && tested.operand.var().is_some() {
                let args = self.read_all(&inst.args);
                self.advance(inst);
                return self.call_out(inst.op.into(), callee, &args, wanted.then_some(1));
            } else if !wanted {
                self.advance(inst);
                return self.deliver(Some(tested));
            }
        }
        let class = jit.codes.class(callee);
        if let CallClass::Recursive(driver) = class {
            let greens = &values[..jit.program.drivers[driver].greens.len()];
            let has_key = recording && !self.are_too_varied(greens);
            let key = if has_key { Some(self.promoted_key(driver, greens)?) } else { None };
            let inlines = key.is_some_and(|key| self.decide_on_inlining(key));
            let args = self.read_all(values);
            self.advance(inst);
            if !inlines {
                return self.call_portal(driver, key, &args, cell::ENTRY_INCREMENT);
            }
            self.enter(callee, &args);
            self.top_mut().activation.key = key;
            if let Some(recorder) = &self.recorder {
                jit.registry.borrow_mut().traces[recorder.trace].holdings.inlined.extend(key);
            }
            return Ok(None);
        }
        let args = self.read_all(values);
        self.advance(inst);
        let is_compiled = || jit.codes.glue.handles.contains_key(&callee);
        let is_constant = args.iter().all(|arg| arg.operand.bits().is_some());
        match class {
            CallClass::Regular if recording || !is_compiled() => {
                self.enter(callee, &args);
                self.buffers.arguments = args;
                Ok(None)
            }
            CallClass::Elidable if recording && is_constant => self.fold_call(callee, &args),
            CallClass::NotInTrace if recording => {
                let outcome = self.invoke(callee, &args)?;
                let Some(exception) = outcome.exception else { return Ok(None) };
                self.abort(AbortReason::NotInTraceRaised, None)?;
                self.raise(Const::object(exception).into())
            }
            _ if let Some(recorder) = &self.recorder
                && jit.program.functions[callee].hints.builtin() == Some(Builtin::TraceLength) =>
            {
                self.deliver(Some(Const { ty: Type::Int, bits: recorder.size as u64 }.into()))
            }
            _ => {
                let flow = self.call_out(Op::Call(callee).into(), callee, &args, Some(0));
                self.buffers.arguments = args;
                flow
            }
        }
    }

    /// Says whether to record through a portal call. If that is only deferred, the trace counts the call.
    fn decide_on_inlining(&mut self, key: KeyId) -> bool {
        let (jit, settings, origin) = (self.jit, self.jit.settings.get(), self.origin);
        let running = self.frames.iter().filter(|frame| frame.activation.key == Some(key)).count();
        let recorder = self.recorder.as_mut().expect("only a recording has keys");
        let may_recur =
            running as i64 <= settings.max_unroll_recursion && recorder.size < MAX_RECURSIVE_SIZE;
        if settings.inlining == 0 || running > 0 && !may_recur {
            return false;
        }
        if running > 0 {
            inlining::defer(jit, key, recorder.size);
        }
        if let Inlining::Deferred(_) = jit.keys.inlining(key) {
            let is_due = recorder.append(TraceOp::CountCall, &[], Some(Type::Word), origin);
            self.guard(is_due, false);
        }
        matches!(jit.keys.inlining(key), Inlining::Tentative | Inlining::Earned)
    }

    /// `increment` is the cell that says how much the call counts toward the key's being hot.
    pub(super) fn call_portal(
        &mut self,
        driver: DriverId,
        key: Option<KeyId>,
        args: &[Reg],
        increment: u32,
    ) -> Flow {
        let increment = self.guest.word(increment);
        self.guest.set_word(cell::LOOP_HEADER, increment);
        let portal = self.jit.codes.portals[&driver].function;
        self.call_out(
            key.map_or(Op::Call(portal).into(), TraceOp::CallPortal),
            portal,
            args,
            Some(0),
        )
    }

    fn fold_call(&mut self, callee: FuncId, args: &[Reg]) -> Flow {
        let outcome = self.invoke(callee, args)?;
        if outcome.exception.is_some() {
            return self.record_call(Op::Call(callee).into(), callee, args, outcome);
        }
        let ty = self.jit.program.functions[callee].signature.result;
        let result = ty.map(|ty| self.constant(ty, outcome.bits)).transpose()?;
        self.deliver(result.map(Reg::from))
    }

    /// `first` is where the callee's arguments start, unless the call is not made in this run.
    fn call_out(
        &mut self,
        kind: TraceOp,
        callee: FuncId,
        args: &[Reg],
        first: Option<usize>,
    ) -> Flow {
        let outcome = match first {
            Some(first) => self.invoke(callee, &args[first..])?,
            None => CallResult { bits: args[0].bits, exception: None, forced: false },
        };
        self.record_call(kind, callee, args, outcome)
    }

    fn invoke(&mut self, callee: FuncId, args: &[Reg]) -> Result<CallResult, Stop> {
        let effects = self.jit.codes.effects(callee);
        let bits: smallvec::SmallVec<[u64; 6]> = args.iter().map(|arg| arg.bits).collect();
        let watched = if effects.forces { self.watch_virtualizables(&bits) } else { Vec::new() };
        let is_timed = self.recorder.is_some() || self.calls_ms.is_some();
        let paused = is_timed.then(|| self.jit.system.now_ms());
        let bits = match effects.collects {
            true => self.collecting(&mut 0, |guest| guest.call(callee, &bits))?,
            false => self.guest.call(callee, &bits)?,
        };
        if let Some(spent_ms) = paused.map(|paused| self.jit.system.now_ms() - paused) {
            self.recorder.iter_mut().for_each(|recorder| recorder.started_ms += spent_ms);
            self.calls_ms.as_ref().inspect(|total| total.set(total.get() + spent_ms));
        }
        let forced = self.swap_tokens(&watched, 0);
        let exception = (effects.raises != Raises::Never).then(|| self.guest.take_exception());
        Ok(CallResult { bits, exception: exception.flatten(), forced })
    }

    /// Marks the virtualizables that the trace holds, to see whether a call forces one, and gives
    /// their indexes. One that is passed to the call is up to date anyway.
    fn watch_virtualizables(&mut self, args: &[u64]) -> Vec<usize> {
        let held = self.recorder.iter().flat_map(|it| it.virtualizables.iter().enumerate());
        let kept = held.filter(|(_, held)| !args.contains(&held.object.bits));
        let watched: Vec<usize> = kept.map(|(index, _)| index).collect();
        self.swap_tokens(&watched, RECORDING);
        watched
    }

    /// Sets the tokens of these virtualizables. Says whether any was clear.
    fn swap_tokens(&mut self, watched: &[usize], token: u32) -> bool {
        let Some(recorder) = &self.recorder else { return false };
        let held = watched.iter().map(|&index| recorder.virtualizables[index]);
        let offset = |field| self.jit.program.fields[field].offset;
        let tokens: Vec<u32> =
            held.map(|held| held.object.bits as u32 + offset(held.token)).collect();
        let clear = tokens.iter().any(|&address| self.guest.word(address) == 0);
        tokens.iter().for_each(|&address| self.guest.set_word(address, token));
        clear
    }

    fn record_call(
        &mut self,
        kind: TraceOp,
        callee: FuncId,
        args: &[Reg],
        outcome: CallResult,
    ) -> Flow {
        let (jit, origin) = (self.jit, self.origin);
        let effects = jit.codes.effects(callee);
        let ty = self.pending_result().map(|value| self.top().code.function.ty(value));
        let bits = if outcome.exception.is_some() { 0 } else { outcome.bits };
        let mut result = ty.map(|ty| Reg::from(Const { ty, bits }));
        let Some(recorder) = &mut self.recorder else {
            self.deliver(result)?;
            return self.after_call(outcome.exception, None);
        };
        let greens = match kind {
            TraceOp::CallPortal(key) => jit.keys.get(key).greens.len(),
            _ => 0,
        };
        let operands: Operands = args[greens..].iter().map(|arg| arg.operand).collect();
        let operand = recorder.call(kind, callee, &operands, ty, origin);
        result = result.map(|result| Reg { operand, ..result });
        self.deliver(result)?;
        // A portal call's snapshot says which of its arguments the caller still needs.
        let is_portal = matches!(kind, TraceOp::CallPortal(_));
        let is_needed = is_portal || effects.forces || effects.raises != Raises::Never;
        let snapshot = is_needed.then(|| self.snapshot(true));
        let recorder = self.recorder.as_mut().expect("tested");
        recorder.complete_call(snapshot.clone(), outcome.forced);
        if effects.raises == Raises::Never {
            return Ok(None);
        }
        self.after_call(outcome.exception, snapshot)
    }

    /// Guards that a call raised, or did not, and goes on accordingly.
    pub(super) fn after_call(
        &mut self,
        exception: Option<u32>,
        snapshot: Option<Rc<Snapshot>>,
    ) -> Flow {
        let mut exception = exception.map(|exception| Reg::from(Const::object(exception)));
        if self.recorder.is_some() {
            let snapshot = snapshot.unwrap_or_else(|| self.snapshot(true));
            let (origin, recorder) = (self.origin, self.recorder.as_mut().expect("tested"));
            let raised = recorder.append(TraceOp::Raised, &[], Some(Type::Word), origin);
            recorder.guard(raised, exception.is_some(), snapshot, origin);
            if let Some(exception) = &mut exception {
                exception.operand = recorder.append(TraceOp::Catch, &[], Some(Type::Ref), origin);
            }
        }
        exception.map_or(Ok(None), |exception| self.raise(exception))
    }

    /// Leaves an inlined portal at a merge point, and calls compiled code for the rest of it.
    pub(super) fn call_rest_of_portal(
        &mut self,
        driver: DriverId,
        key: Option<KeyId>,
        args: &[Reg],
    ) -> Flow {
        self.pop_frame();
        self.origin = self.top().last_inst().origin;
        self.call_portal(driver, key, args, cell::LOOP_INCREMENT)
    }
}
