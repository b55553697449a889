//! Exceptions: finding their handlers, and keeping the record that a traceback is made from.

use std::rc::Rc;

use kindling_abi::cell;
use kindling_ir::{Storage, Terminator, Value};

use super::{Flow, Machine, Reg};
use crate::trace::{Close, ExceptionPath};

impl Machine<'_> {
    pub(super) fn begin_exception_path(&mut self) {
        self.exception_path =
            Some(Rc::new(ExceptionPath { starts_here: true, origins: vec![self.origin] }));
        self.note_callers();
    }

    /// Leaves the top frame with an exception.
    pub(super) fn throw(&mut self, value: Value) -> Flow {
        let exception = self.read(value);
        self.pop_frame();
        self.unwind(exception)
    }

    /// The instruction before the top frame's place has raised.
    pub(super) fn raise(&mut self, exception: Reg) -> Flow {
        self.exception_path = None;
        self.unwind(exception)
    }

    fn unwind(&mut self, exception: Reg) -> Flow {
        while let Some(frame) = self.frames.last() {
            let place = frame.activation.place;
            let block = &frame.code.function.blocks[place.block];
            let path = Rc::make_mut(self.exception_path.get_or_insert_default());
            if path.origins.len() < kindling_abi::TRACEBACK_LIMIT as usize {
                path.origins.push(frame.last_inst().origin);
            }
            if let Terminator::Try { handler, .. } = &block.terminator
                && place.index as usize == block.insts.len()
            {
                let mut args = self.read_all(&handler.args);
                args.insert(0, exception);
                self.arrive(handler.block, &args);
                self.note_callers();
                return Ok(None);
            }
            self.pop_frame();
        }
        self.finish(Close::Raise(exception.operand), None)?;
        self.hand_over(exception.bits as u32);
        Ok(Some(self.jit.codes.glue.finish))
    }

    /// Leaves what a function that raises leaves, down to its result of zero.
    fn hand_over(&mut self, exception: u32) {
        let (guest, path) = (&mut self.guest, self.exception_path.take().unwrap_or_default());
        let class = guest.engine.load(exception, Storage::Half) as u32;
        let goes_on = !path.starts_here && guest.word(cell::TRACEBACK_CLASS) == class;
        let start = if goes_on { guest.word(cell::TRACEBACK_LENGTH) } else { 0 };
        let origins = path.origins.iter().take((kindling_abi::TRACEBACK_LIMIT - start) as usize);
        let words: Vec<_> = origins.map(|origin| origin.as_u32().to_le_bytes()).collect();
        guest.engine.write(cell::TRACEBACK + 4 * start, words.as_flattened());
        guest.set_word(cell::TRACEBACK_LENGTH, start + words.len() as u32);
        guest.set_word(cell::TRACEBACK_CLASS, class);
        guest.set_word(cell::EXCEPTION, exception);
        guest.engine.store(kindling_abi::TRANSFER, Storage::I64, 0);
    }
}
