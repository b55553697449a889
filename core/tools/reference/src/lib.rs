//! The reference interpreter of the IR: the plainest reading of what a program means.
//!
//! In goes a program after any stage up to the back end, or after the whole of it; out comes how it
//! ended. **It shares nothing with the passes or the emitter** but the table of primitives, so it
//! is an oracle for both.
//!
//! Before the back end it has a heap of its own, which it never collects, and it stops at what the
//! IR leaves undefined, such as a load from null. After it, the program's own collector runs.

mod memory;
mod ops;

use cranelift_entity::EntityRef;
use kindling_abi::link;
use kindling_ir::{Block, FuncId, Function, Program, Service, Target, Terminator, Value};
use kindling_runtime::{Host, Stop};
use memory::Memory;

/// Calls that nest deeper raise `StackOverflow`, unless the program checks its stack itself.
const MAX_DEPTH: usize = 20_000;
const BLOCKS_BETWEEN_POLLS: u32 = 100_000;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ending {
    Returned(u64),
    /// With an exception of this class.
    Raised(String),
    Stopped(Stop),
}

/// Runs `main`: through `start` and `invoke`, if the back end has built those.
pub fn run(program: &Program, host: &dyn Host) -> Ending {
    let memory = Memory::new(program);
    let mut machine = Evaluator { program, host, memory, frames: Vec::new() };
    let mut call = |function: FuncId, args: &[u64]| {
        machine.run(function, args).and_then(|result| machine.memory.outcome(result))
    };
    let outcome = match program.start.zip(program.invoke) {
        Some((start, invoke)) => call(start, &[]).and_then(|_| call(invoke, &[link::MAIN_HANDLE])),
        None => call(program.main.expect("a program has a main function"), &[]),
    };
    match outcome {
        Ok(result) => Ending::Returned(result),
        Err(Abrupt::Raise(exception)) => match machine.memory.layout_of(exception) {
            Ok(class) => Ending::Raised(program.layouts[class].name.to_string()),
            Err(stop) => Ending::Stopped(stop),
        },
        Err(Abrupt::Stop(stop)) => Ending::Stopped(stop),
    }
}

enum Abrupt {
    Raise(u64),
    Stop(Stop),
}

impl From<Stop> for Abrupt {
    fn from(stop: Stop) -> Abrupt {
        Abrupt::Stop(stop)
    }
}

/// What an instruction comes to.
enum Step {
    Gives(u64),
    Calls(FuncId, Vec<u64>),
}

fn undefined(what: impl std::fmt::Display) -> Stop {
    Stop::Engine(format!("undefined: {what}"))
}

struct CallFrame<'p> {
    function: &'p Function,
    values: Vec<u64>,
    block: Block,
    /// The index of the instruction that runs next, or that waits for a callee.
    index: usize,
}

impl<'p> CallFrame<'p> {
    fn new(function: &'p Function, args: &[u64]) -> CallFrame<'p> {
        let values = vec![0; function.value_count()];
        let mut frame = CallFrame { function, values, block: function.entry, index: 0 };
        frame.enter(function.entry, args);
        frame
    }

    fn get(&self, value: Value) -> u64 {
        self.function.as_const(value).map_or(self.values[value.index()], |constant| constant.bits)
    }

    fn get_all(&self, values: &[Value]) -> Vec<u64> {
        values.iter().map(|&value| self.get(value)).collect()
    }

    fn enter(&mut self, block: Block, args: &[u64]) {
        for (param, &arg) in self.function.blocks[block].params.iter().zip(args) {
            self.values[param.index()] = arg;
        }
        (self.block, self.index) = (block, 0);
    }

    fn follow(&mut self, target: &Target) {
        self.enter(target.block, &self.get_all(&target.args));
    }

    fn finish_inst(&mut self, bits: u64) {
        let inst = self.function.blocks[self.block].insts[self.index];
        if let Some(result) = self.function.insts[inst].result {
            self.values[result.index()] = bits;
        }
        self.index += 1;
    }

    /// Goes to the current instruction's handler, if it has one.
    fn catch(&mut self, exception: u64) -> bool {
        let block = &self.function.blocks[self.block];
        match &block.terminator {
            Terminator::Try { handler, .. } if self.index + 1 == block.insts.len() => {
                self.enter(handler.block, &[vec![exception], self.get_all(&handler.args)].concat());
                true
            }
            _ => false,
        }
    }
}

struct Evaluator<'p> {
    program: &'p Program,
    host: &'p dyn Host,
    memory: Memory<'p>,
    frames: Vec<CallFrame<'p>>,
}

impl Evaluator<'_> {
    fn run(&mut self, entry: FuncId, args: &[u64]) -> Result<u64, Abrupt> {
        self.frames.push(CallFrame::new(&self.program.functions[entry], args));
        loop {
            for _ in 0..BLOCKS_BETWEEN_POLLS {
                match self.advance() {
                    Ok(None) => {}
                    Ok(Some(result)) => return Ok(result),
                    Err(Abrupt::Raise(exception)) => self.unwind(exception)?,
                    Err(stop) => return Err(stop),
                }
            }
            self.serve(Service::Poll, &[])?;
        }
    }

    /// Runs up to the next call or the end of a block. Gives the program's result if it has ended.
    fn advance(&mut self) -> Result<Option<u64>, Abrupt> {
        let top = self.frames.len() - 1;
        let function = self.frames[top].function;
        let block = &function.blocks[self.frames[top].block];
        for &inst in &block.insts[self.frames[top].index..] {
            let inst = &function.insts[inst];
            match self.step(inst, &self.frames[top].get_all(&inst.args))? {
                Step::Gives(bits) => self.frames[top].finish_inst(bits),
                Step::Calls(callee, args) => return self.call(callee, &args),
            }
        }
        let frame = &mut self.frames[top];
        let operands = frame.get_all(block.terminator.operands());
        match &block.terminator {
            Terminator::Jump(target) | Terminator::Try { normal: target, .. } => {
                frame.follow(target)
            }
            Terminator::Branch { yes, no, .. } => {
                frame.follow(if operands[0] != 0 { yes } else { no })
            }
            Terminator::Switch { cases, default, .. } => {
                let case = cases.iter().find(|case| case.0 == operands[0] as i64);
                frame.follow(case.map_or(default, |case| &case.1));
            }
            Terminator::Return(_) => {
                self.frames.pop();
                return Ok(self.give(operands.first().copied().unwrap_or(0)));
            }
            Terminator::Raise(_) => {
                self.frames.pop();
                return Err(Abrupt::Raise(operands[0]));
            }
            Terminator::TailCall { callee, .. } => {
                self.frames.pop();
                return self.call(*callee, &operands);
            }
            Terminator::TailCallIndirect { callees, .. } => {
                self.frames.pop();
                return self.call(self.pointee(*callees, operands[0])?, &operands[1..]);
            }
            Terminator::Unreachable => {
                Err(undefined(format!("`unreachable` in {}", function.name)))?
            }
        }
        Ok(None)
    }

    fn call(&mut self, callee: FuncId, args: &[u64]) -> Result<Option<u64>, Abrupt> {
        let callee = &self.program.functions[callee];
        if self.program.start.is_none() {
            if callee.hints.collects {
                return Ok(self.give(0));
            } else if self.frames.len() >= MAX_DEPTH {
                return Err(Abrupt::Raise(self.program.stack_overflow.into()));
            }
        }
        self.frames.push(CallFrame::new(callee, args));
        Ok(None)
    }

    /// Hands a result to the waiting caller, or back if there is none.
    fn give(&mut self, result: u64) -> Option<u64> {
        let Some(caller) = self.frames.last_mut() else { return Some(result) };
        caller.finish_inst(result);
        None
    }

    fn unwind(&mut self, exception: u64) -> Result<(), Abrupt> {
        while !self.frames.last_mut().ok_or(Abrupt::Raise(exception))?.catch(exception) {
            self.frames.pop();
        }
        Ok(())
    }
}

pub mod random_ir;
#[cfg(test)]
mod tests;
