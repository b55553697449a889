//! Interprets jitcodes on the real heap. With a [`Recorder`] attached that is recording; without
//! one it is the blackhole, which runs from a failed guard to the next merge point. A recording that
//! gives up simply drops its recorder.
//!
//! **Every instruction guards first and acts second**, so a guard resumes before its instruction
//! and runs it again. The one exception is the test of what a call left behind.

mod calls;
mod merge;
mod ops;
mod plain;
mod roots;
mod start;
mod unwind;

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use cranelift_entity::EntityRef;
use kindling_ir::{
    BlockData, Const, DriverId, Fault, FuncId, InstData, Origin, Prim, Routine, Target, Terminator,
    Type, Value,
};
use kindling_jitcodes::{CodePoint, JitCode};
use kindling_runtime::Stop;

pub use start::Errand;

use crate::guest::Guest;
use crate::record::{Extent, Recorder, Reg};
use crate::report::Reporter;
use crate::state::{GuestPosition, JitState};
use crate::trace::{
    Activation, Call, Chain, Close, ExceptionPath, Operand, Snapshot, Surroundings, TraceStart,
};

/// Steps between two looks at the clock, for a blackhole that finds itself in a long loop.
const POLL_INTERVAL: u64 = 1 << 16;

/// Most runs never have more frames.
const USUAL_DEPTH: usize = 8;

struct MachineFrame<'a> {
    activation: Activation,
    code: &'a JitCode,
    /// Where its registers start.
    base: usize,
    /// Its snapshot, which stays the same while it waits for a callee.
    snapshot: Option<Rc<Snapshot>>,
    /// How long the recording was when it was entered.
    entered_at: Extent,
    /// While recording: the calls that led to it.
    calls: Chain,
    /// While recording: where in the guest program those calls were made.
    surrounding: GuestPosition,
}

impl MachineFrame<'_> {
    /// The instruction before its place, such as the call that it waits for.
    fn last_inst(&self) -> &InstData {
        let (function, place) = (&self.code.function, self.activation.place);
        &function.insts[function.blocks[place.block].insts[place.index as usize - 1]]
    }
}

/// The pointer of the function that the guest goes on with, once there is one.
type Flow = Result<Option<u32>, Stop>;

pub struct Machine<'a> {
    jit: &'a JitState,
    guest: Guest<'a>,
    frames: Vec<MachineFrame<'a>>,
    buffers: Buffers,
    spare: &'a SpareBuffers,
    parking: roots::Parking,
    exception_path: Option<Rc<ExceptionPath>>,
    recorder: Option<Box<Recorder<'a>>>,
    origin: Origin,
    /// Whether it has run any instruction.
    has_begun: bool,
    /// Where to add the time that it spends in the guest's functions, if anyone wants that.
    calls_ms: Option<Rc<Cell<f64>>>,
}

#[derive(Default)]
pub struct Buffers {
    /// A register that is not live holds rubbish, even from an earlier run.
    regs: Vec<Reg>,
    /// Lent out for the arguments of each instruction and jump.
    arguments: Vec<Reg>,
    /// The blackhole's arguments of a jump.
    bits: Vec<u64>,
    /// The `ref`s that are being parked.
    words: Vec<[u8; 4]>,
}

/// The buffers of machines that have ended, so that a new one allocates none.
pub type SpareBuffers = RefCell<Vec<Buffers>>;

impl Drop for Machine<'_> {
    fn drop(&mut self) {
        self.spare.borrow_mut().push(std::mem::take(&mut self.buffers));
    }
}

impl<'a> Machine<'a> {
    /// The shadow stack is its own from `top` on.
    pub fn new(
        jit: &'a JitState,
        spare: &'a SpareBuffers,
        guest: Guest<'a>,
        top: u32,
    ) -> Machine<'a> {
        Machine {
            jit,
            guest,
            frames: Vec::with_capacity(USUAL_DEPTH),
            buffers: spare.borrow_mut().pop().unwrap_or_default(),
            spare,
            parking: roots::Parking::at(top),
            exception_path: None,
            recorder: None,
            origin: Origin::new(0),
            has_begun: false,
            calls_ms: None,
        }
    }

    /// Adds the time that it spends in the guest's functions to `total_ms`.
    pub fn timing_calls(mut self, total_ms: Rc<Cell<f64>>) -> Machine<'a> {
        self.calls_ms = Some(total_ms);
        self
    }

    fn start_recording(&self, source: TraceStart, driver: DriverId) -> Box<Recorder<'a>> {
        let recorder = Box::new(Recorder::new(self.jit, source));
        Reporter::new(self.jit).recording(&recorder, driver);
        recorder
    }

    fn run(&mut self) -> Result<u32, Stop> {
        self.run_steps().inspect_err(|_| {
            let callers = self.frames.iter().rev().skip(1).map(|frame| frame.last_inst().origin);
            let frames = std::iter::once(self.origin).chain(callers).collect();
            self.jit.tracebacks.borrow_mut().machine_frames = frames;
        })
    }

    fn run_steps(&mut self) -> Result<u32, Stop> {
        let mut steps = 0;
        loop {
            if self.recorder.is_none() {
                self.hurry();
            }
            let frame = self.top();
            let (function, place) = (&frame.code.function, frame.activation.place);
            let block = &function.blocks[place.block];
            let flow = match block.insts.get(place.index as usize) {
                Some(&inst) => self.inst(&function.insts[inst]),
                None => self.terminator(block),
            };
            if let Some(next) = flow? {
                return Ok(next);
            }
            (steps, self.has_begun) = (steps + 1, true);
            if steps % POLL_INTERVAL == 0 {
                self.guest.call(self.jit.codes.glue.poll, &[])?;
            }
            if let Some(recorder) = &mut self.recorder {
                recorder.steps = steps;
                if recorder.is_too_long(self.frames.len()) {
                    self.abort_too_long()?;
                }
            }
        }
    }

    #[inline(always)]
    fn top(&self) -> &MachineFrame<'a> {
        self.frames.last().expect("the machine stops when its last frame returns")
    }

    #[inline(always)]
    fn top_mut(&mut self) -> &mut MachineFrame<'a> {
        self.frames.last_mut().expect("the machine stops when its last frame returns")
    }

    fn push_frame(&mut self, activation: Activation) {
        let base = self.frames.last().map_or(0, |top| top.base + top.code.function.value_count());
        let code = self.jit.codes.code(activation.function);
        let end = base + code.function.value_count();
        if self.buffers.regs.len() < end {
            self.buffers.regs.resize(end, Const::NULL.into());
        }
        let entered_at = self.recorder.as_ref().map(|it| it.extent()).unwrap_or_default();
        let caller = self.frames.last().filter(|_| self.recorder.is_some());
        let calls = caller
            .map(|it| Rc::new(Call { origin: it.last_inst().origin, caller: it.calls.clone() }));
        let surrounding = caller.map(|it| it.surrounding.then(it.activation.latest));
        let surrounding = surrounding.unwrap_or_default();
        self.frames.push(MachineFrame {
            surrounding,
            activation,
            code,
            base,
            snapshot: None,
            entered_at,
            calls,
        });
    }

    fn enter(&mut self, function: FuncId, args: &[Reg]) {
        let place = CodePoint { block: self.jit.codes.code(function).function.entry, index: 0 };
        self.push_frame(Activation::new(function, place, None));
        self.arrive(place.block, args);
        self.note_callers();
    }

    fn note_callers(&mut self) {
        if let Some(recorder) = &mut self.recorder {
            let calls = self.frames.last().and_then(|top| top.calls.clone());
            recorder.callers.note(
                recorder.ops.len(),
                Surroundings { calls, exception_path: self.exception_path.clone() },
            );
        }
    }

    fn pop_frame(&mut self) {
        let frame = self.frames.pop().expect("a frame is running");
        if let (Some(recorder), Some(key)) = (&mut self.recorder, frame.activation.key)
            && !self.frames.is_empty()
        {
            recorder.note_inlined(key, frame.entered_at);
        }
        if let Some(caller) = self.frames.last_mut() {
            caller.snapshot = None;
        }
        self.unpark_caller();
        self.note_callers();
    }

    #[inline(always)]
    fn read_in(&self, frame: &MachineFrame, value: Value) -> Reg {
        if let Some(constant) = frame.code.function.as_const(value) {
            return constant.into();
        }
        let reg = self.buffers.regs[frame.base + value.index()];
        match &self.recorder {
            Some(recorder) => Reg { operand: recorder.knowledge.resolve(reg.operand), ..reg },
            None => reg,
        }
    }

    fn read(&self, value: Value) -> Reg {
        self.read_in(self.top(), value)
    }

    /// Give the vector back to `arguments`, and the next call allocates nothing.
    fn read_all(&mut self, values: &[Value]) -> Vec<Reg> {
        let mut regs = std::mem::take(&mut self.buffers.arguments);
        regs.clear();
        let frame = self.top();
        regs.extend(values.iter().map(|&value| self.read_in(frame, value)));
        regs
    }

    #[inline(always)]
    fn write(&mut self, value: Value, reg: Reg) {
        let index = self.top().base + value.index();
        self.buffers.regs[index] = reg;
    }

    fn arrive(&mut self, block: kindling_ir::Block, args: &[Reg]) {
        self.top_mut().activation.place = CodePoint { block, index: 0 };
        let code = self.top().code;
        for (&param, &arg) in code.function.blocks[block].params.iter().zip(args) {
            self.write(param, arg);
        }
    }

    fn jump(&mut self, target: &Target) {
        if target.args.is_empty() {
            self.top_mut().activation.place = CodePoint { block: target.block, index: 0 };
            return;
        }
        let args = self.read_all(&target.args);
        self.arrive(target.block, &args);
        self.buffers.arguments = args;
    }

    fn terminator(&mut self, block: &BlockData) -> Flow {
        self.origin = block.origin;
        match &block.terminator {
            Terminator::Jump(target) | Terminator::Try { normal: target, .. } => self.jump(target),
            Terminator::Branch { condition, yes, no } => {
                let condition = self.read(*condition);
                self.guard(condition.operand, condition.bits != 0);
                self.jump(if condition.bits != 0 { yes } else { no });
            }
            Terminator::Switch { value, cases, default } => {
                let value = self.read(*value);
                let found = cases.binary_search_by_key(&(value.bits as i64), |case| case.0).ok();
                for &(case, _) in found.map_or(&cases[..], |index| &cases[index..=index]) {
                    self.guard_that(
                        Prim::IntEq,
                        value.operand,
                        Operand::int(case),
                        found.is_some(),
                    );
                }
                self.jump(found.map_or(default, |index| &cases[index].1));
            }
            Terminator::Return(value) => {
                let result = value.map(|value| self.read(value));
                self.pop_frame();
                return self.deliver(result);
            }
            Terminator::Raise(value) => return self.throw(*value),
            _ => return Err(Stop::Fault { fault: Fault::Unreachable, origin: block.origin }),
        }
        Ok(None)
    }

    /// The value that the instruction before the top frame's place defines.
    fn pending_result(&self) -> Option<Value> {
        self.top().last_inst().result
    }

    /// Gives a call its result.
    fn deliver(&mut self, result: Option<Reg>) -> Flow {
        if self.frames.is_empty() {
            self.finish(Close::Return(result.map(|result| result.operand)), None)?;
            self.guest.write_slots(kindling_abi::TRANSFER, result.iter().map(|result| result.bits));
            return Ok(Some(self.jit.codes.glue.finish));
        }
        if let Some((value, result)) = self.pending_result().zip(result) {
            self.write(value, result);
        }
        Ok(None)
    }

    fn snapshot(&mut self, after_call: bool) -> Rc<Snapshot> {
        let last = self.frames.len() - 1;
        let cached = self.frames.iter().rposition(|frame| frame.snapshot.is_some());
        let mut caller = cached.and_then(|index| self.frames[index].snapshot.clone());
        for index in cached.map_or(0, |index| index + 1)..=last {
            let frame = &self.frames[index];
            let live = frame.code.live_at(frame.activation.place);
            let values = live.iter().map(|&value| self.read_in(frame, value).operand).collect();
            let (activation, after_call) = (frame.activation, after_call && index == last);
            caller = Some(Rc::new(Snapshot { activation, values, caller, after_call }));
            self.frames[index].snapshot = caller.clone().filter(|_| index < last);
        }
        caller.expect("there is a frame")
    }

    fn guard(&mut self, condition: Operand, expected: bool) {
        if self.recorder.as_ref().is_some_and(|recorder| !recorder.knows(condition)) {
            let snapshot = self.snapshot(false);
            let (origin, recorder) = (self.origin, self.recorder.as_mut().expect("tested"));
            recorder.guard(condition, expected, snapshot, origin);
        }
    }

    fn guard_that(&mut self, prim: Prim, a: Operand, b: Operand, expected: bool) {
        if let Some(recorder) = &mut self.recorder {
            let condition = recorder.compute(prim.into(), &[a, b], Type::Word, self.origin);
            self.guard(condition, expected);
        }
    }

    /// A value as a constant of traces. An object is moved out of the nursery, and held by the trace.
    fn constant(&mut self, ty: Type, bits: u64) -> Result<Const, Stop> {
        let (jit, mut object) = (self.jit, bits as u32);
        if ty != Type::Ref || jit.constants.is_immortal(object) {
            return Ok(Const { ty, bits });
        }
        if self.guest.is_young(object) {
            self.collecting(&mut object, |guest| guest.run(Routine::CollectMinor, &[]))?;
        }
        jit.constants.pin(&mut self.guest, object)?;
        self.recorder.iter().for_each(|recorder| jit.hold(recorder.trace, object));
        Ok(Const::object(object))
    }

    /// Whether this instruction has promoted so many values that the trace must serve for any.
    fn has_too_many_values(&self) -> bool {
        !self.has_begun && self.recorder.as_ref().is_some_and(|recorder| recorder.is_general)
    }

    /// Whether greens must stay variables for that reason.
    fn are_too_varied(&self, greens: &[Value]) -> bool {
        self.has_too_many_values() && greens.iter().any(|&it| self.read(it).operand.var().is_some())
    }

    /// Guards that a value is what it is now, and takes it as a constant from here on.
    fn promote(&mut self, value: Value) -> Result<(), Stop> {
        let reg = self.read(value);
        if self.recorder.is_none() || reg.operand.var().is_none() {
            return Ok(());
        }
        let constant = self.constant(reg.operand.ty(), reg.bits)?;
        if let (Type::Ref, Some(recorder)) = (constant.ty, &self.recorder) {
            self.jit.anchor(recorder.trace, constant.bits as u32);
        }
        if constant.ty == Type::Float {
            let (origin, recorder) = (self.origin, self.recorder.as_mut().expect("tested"));
            let bits =
                recorder.compute(Prim::FloatToBits.into(), &[reg.operand], Type::Int, origin);
            self.guard_that(Prim::IntEq, bits, Operand::int(constant.bits as i64), true);
        } else {
            self.guard_that(Prim::equality(constant.ty), reg.operand, constant.into(), true);
        }
        self.recorder.as_mut().expect("tested").equate(reg.operand, constant.into());
        Ok(())
    }

    /// Goes on in the compiled interpreter, at a merge point whose greens and reds these are.
    fn resume(&mut self, driver: DriverId, values: &[Reg], increment: u32) -> u32 {
        let (greens, reds) = values.split_at(self.jit.program.drivers[driver].greens.len());
        self.guest
            .write_slots(kindling_abi::TRANSFER, reds.iter().chain(greens).map(|reg| reg.bits));
        // The interpreter must get as far as its safepoint before it enters compiled code again.
        let increment = if self.guest.has_finalizers_due() { 0 } else { increment };
        self.guest.set_word(kindling_abi::cell::LOOP_HEADER, increment);
        self.jit.codes.glue.resume[&driver].1
    }
}
