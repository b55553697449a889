//! `os.pipe`. A program starts no process and no thread, so it holds both ends itself.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::io::Read;
use std::rc::Rc;

use crate::Errno;

/// The bytes that a pipe holds. A write beyond this would wait for ever.
const CAPACITY: usize = 1 << 20;

/// One of the two owners of the bytes on their way.
pub struct PipeEnd(Rc<RefCell<VecDeque<u8>>>);

impl PipeEnd {
    pub fn pair() -> [PipeEnd; 2] {
        let bytes = Rc::default();
        [PipeEnd(Rc::clone(&bytes)), PipeEnd(bytes)]
    }

    fn is_alone(&self) -> bool {
        Rc::strong_count(&self.0) == 1
    }

    pub fn read(&self, buffer: &mut [u8]) -> Result<usize, Errno> {
        let mut bytes = self.0.borrow_mut();
        if bytes.is_empty() && !buffer.is_empty() && !self.is_alone() {
            return Err(Errno::DEADLOCK);
        }
        let count = buffer.len().min(bytes.len());
        bytes.read_exact(&mut buffer[..count]).map(|()| count).or(Err(Errno::IO))
    }

    pub fn write(&self, more: &[u8]) -> Result<(), Errno> {
        let mut bytes = self.0.borrow_mut();
        if self.is_alone() {
            return Err(Errno::BROKEN_PIPE);
        }
        if bytes.len() + more.len() > CAPACITY {
            return Err(Errno::DEADLOCK);
        }
        bytes.extend(more);
        Ok(())
    }
}
