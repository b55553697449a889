//! The program's descriptors. The host's own numbers are called handles here.

use std::io::SeekFrom;
use std::rc::Rc;

use super::Process;
use super::pipes::PipeEnd;
use crate::Errno;

const STDOUT: i32 = 1;
pub const STDERR: i32 = 2;
/// What Linux lets a process have at the most, by default.
const MOST_DESCRIPTORS: i32 = 1 << 20;

/// What POSIX calls an open file description.
pub struct Description {
    pub backing: Backing,
    pub can_read: bool,
    pub can_write: bool,
}

pub enum Backing {
    /// A regular file that the program has opened.
    File(i32),
    /// A folder, and its path.
    Directory(i32, String),
    /// Any other handle. It may keep the program waiting, or lead to where standard output does.
    Device(i32),
    Pipe(PipeEnd),
}

impl Description {
    /// The host refuses what the handle was not opened for.
    pub fn inherited(handle: i32) -> Description {
        Description { backing: Backing::Device(handle), can_read: true, can_write: true }
    }

    pub fn handle(&self) -> Option<i32> {
        match self.backing {
            Backing::File(it) | Backing::Directory(it, _) | Backing::Device(it) => Some(it),
            Backing::Pipe(_) => None,
        }
    }
}

impl Process {
    pub(super) fn description(&self, descriptor: i32) -> Result<Rc<Description>, Errno> {
        self.descriptors.get(&descriptor).cloned().ok_or(Errno::BAD_DESCRIPTOR)
    }

    /// Gives the lowest descriptor that is free.
    pub(super) fn add(&mut self, description: Rc<Description>) -> Result<i32, Errno> {
        let count = self.descriptors.len() as i32;
        let has_gap = self.descriptors.last_key_value().is_some_and(|(&last, _)| last >= count);
        let gap = || (0..).zip(self.descriptors.keys()).find(|&(free, &taken)| free != taken);
        let descriptor = has_gap.then(gap).flatten().map_or(count, |(free, _)| free);
        if descriptor >= MOST_DESCRIPTORS {
            return Err(Errno::TOO_MANY_FILES);
        }
        self.descriptors.insert(descriptor, description);
        Ok(descriptor)
    }

    pub(super) fn duplicate(&mut self, descriptor: i32) -> Result<i32, Errno> {
        self.add(self.description(descriptor)?)
    }

    pub(super) fn duplicate_to(&mut self, descriptor: i32, copy: i32) -> Result<(), Errno> {
        let description = self.description(descriptor)?;
        if !(0..MOST_DESCRIPTORS).contains(&copy) {
            return Err(Errno::BAD_DESCRIPTOR);
        }
        // `dup2` reports no failure of the close that it implies.
        let _ = self.close(copy);
        self.descriptors.insert(copy, description);
        Ok(())
    }

    /// The end to read, and the end to write.
    pub(super) fn pipe(&mut self) -> Result<[i32; 2], Errno> {
        let mut add = |end, can_write: bool| {
            self.add(Rc::new(Description {
                backing: Backing::Pipe(end),
                can_read: !can_write,
                can_write,
            }))
        };
        let [reader, writer] = PipeEnd::pair();
        Ok([add(reader, false)?, add(writer, true)?])
    }

    pub(super) fn close(&mut self, descriptor: i32) -> Result<(), Errno> {
        self.settle_streams_of(descriptor);
        let description = self.descriptors.remove(&descriptor).ok_or(Errno::BAD_DESCRIPTOR)?;
        let Some(last) = Rc::into_inner(description) else { return Ok(()) };
        self.handle_of(&last).map_or(Ok(()), |handle| self.system.close(handle))
    }

    /// The handle, ready for use: a prompt is seen before the program waits for its answer, and what
    /// goes to one place by two handles keeps its order.
    pub(super) fn handle_of(&mut self, description: &Description) -> Option<i32> {
        if let Backing::Device(_) = description.backing {
            self.drain();
        }
        description.handle()
    }

    /// `for_pipe` is the error if the descriptor is an end of [`Self::pipe`].
    pub(super) fn handle(&mut self, descriptor: i32, for_pipe: Errno) -> Result<i32, Errno> {
        self.handle_of(&*self.description(descriptor)?).ok_or(for_pipe)
    }

    pub(super) fn drain(&mut self) {
        if let Err(errno) = self.system.drain() {
            (self.lost, self.is_stdout_working) = (self.lost.or(Some(errno)), false);
        }
    }

    pub(super) fn read(&mut self, descriptor: i32, buffer: &mut [u8]) -> Result<usize, Errno> {
        let description = self.description(descriptor)?;
        match description.backing {
            _ if !description.can_read => Err(Errno::BAD_DESCRIPTOR),
            Backing::Pipe(ref end) => end.read(buffer),
            Backing::File(handle) | Backing::Directory(handle, _) => {
                self.system.read(handle, buffer)
            }
            Backing::Device(handle) => {
                self.drain();
                self.waiting(|system| system.read(handle, buffer))
            }
        }
    }

    pub fn write(&mut self, descriptor: i32, bytes: &[u8]) -> Result<(), Errno> {
        let description = self.description(descriptor)?;
        match &description.backing {
            _ if !description.can_write => Err(Errno::BAD_DESCRIPTOR),
            Backing::Pipe(end) => end.write(bytes),
            // The standard output belongs to the translated program.
            Backing::Device(STDOUT) if self.inherited.is_some() => self.system.write(STDERR, bytes),
            Backing::Device(STDOUT) => self.write_stdout(bytes),
            _ => {
                let handle = self.handle(descriptor, Errno::BAD_DESCRIPTOR)?;
                self.system.write(handle, bytes)
            }
        }
    }

    /// The host holds standard output back. The first write waits for its result, and so does each one
    /// after a failure: a program hears at once of a stream that does not work.
    fn write_stdout(&mut self, bytes: &[u8]) -> Result<(), Errno> {
        let mut outcome = self.system.write(STDOUT, bytes);
        if self.is_stdout_working {
            self.lost = self.lost.or(outcome.err());
        } else if bytes.is_empty() {
            return outcome;
        } else {
            outcome = outcome.and(self.system.drain());
        }
        self.is_stdout_working = outcome.is_ok();
        outcome
    }

    pub(super) fn seek(&mut self, descriptor: i32, to: SeekFrom) -> Result<u64, Errno> {
        let handle = self.handle(descriptor, Errno::NOT_SEEKABLE)?;
        self.system.seek(handle, to)
    }

    pub(super) fn is_terminal(&self, descriptor: i32) -> bool {
        let handle = self.descriptors.get(&descriptor).and_then(|it| it.handle());
        handle.is_some_and(|handle| self.system.is_terminal(handle))
    }
}
