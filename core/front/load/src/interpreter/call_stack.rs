//! The Python calls in progress.

use std::rc::Rc;

use kindling_source::Span;

use crate::Exception;
use crate::objects::frame::PythonFrame;

pub(crate) struct CallStack {
    /// Innermost last.
    frames: Vec<Rc<PythonFrame>>,
    /// The exception that is being handled: `sys.exc_info()`.
    pub handling: Option<Exception>,
    /// `sys.getrecursionlimit()`
    pub recursion_limit: usize,
}

impl CallStack {
    pub fn new(recursion_limit: usize) -> CallStack {
        CallStack { frames: Vec::new(), handling: None, recursion_limit }
    }

    pub fn is_full(&self) -> bool {
        self.frames.len() >= self.recursion_limit
    }

    /// Gives the exception that the caller is handling, for [`CallStack::pop`] to restore.
    #[inline]
    pub fn push(&mut self, frame: Rc<PythonFrame>) -> Option<Exception> {
        self.frames.push(frame);
        self.handling.clone()
    }

    #[inline]
    pub fn pop(&mut self, handling: Option<Exception>) {
        self.frames.pop();
        self.handling = handling;
    }

    /// None while a later stage calls a builtin directly.
    pub fn current(&self) -> Option<&Rc<PythonFrame>> {
        self.frames.last()
    }

    pub fn innermost_first(&self) -> impl Iterator<Item = &Rc<PythonFrame>> {
        self.frames.iter().rev()
    }

    pub fn caller_of(&self, frame: &PythonFrame) -> Option<&Rc<PythonFrame>> {
        self.innermost_first().skip_while(|other| other.id != frame.id).nth(1)
    }

    /// The running statement of the innermost frame that is `wanted`, or else `Span::NONE`.
    pub fn position_in(&self, wanted: impl Fn(&PythonFrame) -> bool) -> Span {
        let frame = self.innermost_first().find(|frame| wanted(frame));
        frame.map_or(Span::NONE, |frame| frame.position.get())
    }
}
