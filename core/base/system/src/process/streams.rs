//! Buffered files, as C's `FILE`: what `open`, `sys.stdin`, `rfile` and `streamio` are made of.
//!
//! The buffers are here and not in the guest's heap, so that they are written however the run ends.

use std::io::SeekFrom;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::Process;
use super::descriptors::{Backing, STDERR};
use super::paths::open_mode;
use crate::Errno;

const BLOCK: usize = 8192;
/// Options beside the flags of `open`. Every kind of line ending is read as `\n`.
const UNIVERSAL: u64 = 1 << 32;
/// As C does: a full buffer is written in whole blocks, and a terminal gets each line.
const LIKE_C: u64 = 1 << 33;
/// The kinds of line ending, as bits.
const CR: u64 = 1;
const LF: u64 = 2;
const CRLF: u64 = 4;

/// A buffered file. It holds either what was read ahead or what is still to be written, unless it
/// can't seek.
#[derive(Default)]
pub struct Stream {
    descriptor: i32,
    flags: u64,
    /// 0 to write at once, 1 to write whole lines, or else a size.
    buffering: usize,
    ahead: Vec<u8>,
    /// How much of `ahead` the program has had.
    taken: usize,
    unwritten: Arc<Mutex<Vec<u8>>>,
    newlines: u64,
    /// A `\r` was the last byte that had arrived, so a `\n` that comes next belongs to it.
    is_after_cr: bool,
}

impl Stream {
    /// Streams 0, 1 and 2. The host buffers standard output itself.
    pub fn standard() -> [(u64, Stream); 3] {
        let stream = |descriptor, flags, buffering| {
            (descriptor as u64, Stream { descriptor, flags, buffering, ..Stream::default() })
        };
        [stream(0, 0, BLOCK), stream(1, 1, 0), stream(2, 1, 0)]
    }

    pub fn newlines(&self) -> u64 {
        self.newlines
    }

    /// What has been read ahead.
    pub fn rest(&self) -> &[u8] {
        &self.ahead[self.taken..]
    }

    fn unwritten(&self) -> MutexGuard<'_, Vec<u8>> {
        self.unwritten.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn forget_ahead(&mut self) {
        self.ahead.clear();
        (self.taken, self.is_after_cr) = (0, false);
    }

    /// Whether there is more to read. Without buffering, no more than `wanted` bytes are asked for.
    fn fill(&mut self, process: &mut Process, wanted: usize) -> Result<bool, Errno> {
        if self.rest().is_empty() {
            let size = if self.buffering == 0 { wanted.min(BLOCK) } else { BLOCK };
            self.ahead.resize(size, 0);
            let count = process.read(self.descriptor, &mut self.ahead);
            self.ahead.truncate(count.unwrap_or(0));
            self.taken = 0;
            count?;
        }
        Ok(!self.rest().is_empty())
    }

    /// Takes the `\n` of a `\r\n`, once the byte after the `\r` is known.
    fn finish_cr(&mut self) {
        if std::mem::take(&mut self.is_after_cr) {
            let is_pair = self.rest().first() == Some(&b'\n');
            self.taken += usize::from(is_pair);
            self.newlines |= if is_pair { CRLF } else { CR };
        }
    }

    /// What was read before a failure is given, and the next call meets the failure again.
    pub fn read(
        &mut self,
        process: &mut Process,
        limit: usize,
        one_line: bool,
    ) -> Result<Vec<u8>, Errno> {
        if !open_mode(self.flags).read {
            return Err(Errno::BAD_DESCRIPTOR);
        }
        self.write_out(process, usize::MAX)?;
        let (mut text, is_universal) = (Vec::new(), self.flags & UNIVERSAL != 0);
        while text.len() < limit && !(one_line && text.ends_with(b"\n")) {
            let left = limit - text.len();
            let has_more = match self.fill(process, if one_line { 1 } else { left }) {
                Err(errno) if text.is_empty() => return Err(errno),
                outcome => outcome.unwrap_or(false),
            };
            self.finish_cr();
            if !has_more {
                break;
            }
            let piece = &self.rest()[..left.min(self.rest().len())];
            let ends = |&byte: &u8| byte == b'\n' || is_universal && byte == b'\r';
            let end = (one_line || is_universal).then(|| piece.iter().position(ends)).flatten();
            let piece = &piece[..end.map_or(piece.len(), |end| end + 1)];
            text.extend_from_slice(piece);
            self.taken += piece.len();
            if let (Some(_), true, Some(last)) = (end, is_universal, text.last_mut()) {
                self.is_after_cr = std::mem::replace(last, b'\n') == b'\r';
                if !self.is_after_cr {
                    self.newlines |= LF;
                } else if !self.rest().is_empty() {
                    self.finish_cr();
                }
            }
        }
        Ok(text)
    }

    pub fn write(&mut self, process: &mut Process, bytes: &[u8]) -> Result<(), Errno> {
        if !open_mode(self.flags).write {
            return Err(Errno::BAD_DESCRIPTOR);
        }
        self.unread(process);
        let held = self.unwritten().len() + bytes.len();
        let due = match self.buffering {
            0 => return process.write(self.descriptor, bytes),
            1 => match bytes.iter().rev().position(|&byte| byte == b'\n') {
                Some(after) => held - after,
                None => held - held % BLOCK,
            },
            size if held < size => 0,
            size if self.flags & LIKE_C != 0 => held - held % size,
            _ => held,
        };
        self.unwritten().extend_from_slice(bytes);
        self.write_out(process, due)
    }

    /// Writes up to `most` bytes. After a failure they are gone, as in C.
    fn write_out(&mut self, process: &mut Process, most: usize) -> Result<(), Errno> {
        let mut unwritten = self.unwritten();
        let count = most.min(unwritten.len());
        if count == 0 {
            return Ok(());
        }
        process.write(self.descriptor, unwritten.drain(..count).as_slice())
    }

    /// Gives back what was read ahead, if the file can seek.
    fn unread(&mut self, process: &mut Process) {
        let back = -(self.rest().len() as i64);
        if back != 0 && process.seek(self.descriptor, SeekFrom::Current(back)).is_ok() {
            self.forget_ahead();
        }
    }

    pub fn flush(&mut self, process: &mut Process) -> Result<(), Errno> {
        self.unread(process);
        self.write_out(process, usize::MAX)
    }

    pub fn seek(&mut self, process: &mut Process, to: SeekFrom) -> Result<u64, Errno> {
        self.write_out(process, usize::MAX)?;
        let to = match to {
            SeekFrom::Current(by) => SeekFrom::Current(by.saturating_sub(self.rest().len() as i64)),
            _ => to,
        };
        process.seek(self.descriptor, to).inspect(|_| self.forget_ahead())
    }

    pub fn tell(&mut self, process: &mut Process) -> Result<u64, Errno> {
        let held = self.unwritten().len() as u64;
        let appends = held > 0 && open_mode(self.flags).append;
        let here = if appends { SeekFrom::End(0) } else { SeekFrom::Current(0) };
        let position = process.seek(self.descriptor, here)?;
        if position < self.rest().len() as u64 {
            // The program has moved the descriptor under the stream.
            self.forget_ahead();
        }
        if self.is_after_cr && self.fill(process, 1)? {
            self.finish_cr();
            return self.tell(process);
        }
        Ok(position + held - self.rest().len() as u64)
    }
}

impl Process {
    /// `buffering` is negative for the default.
    pub(super) fn open_stream(
        &mut self,
        descriptor: i32,
        flags: u64,
        buffering: i64,
    ) -> Result<u64, Errno> {
        let (description, mode) = (self.description(descriptor)?, open_mode(flags));
        match description.backing {
            Backing::Directory(..) if flags & LIKE_C != 0 => return Err(Errno::IS_A_DIRECTORY),
            _ if mode.read && !description.can_read || mode.write && !description.can_write => {
                return Err(Errno::INVALID);
            }
            _ => {}
        }
        let buffering = match description.backing {
            _ if buffering >= 0 => usize::try_from(buffering).unwrap_or(usize::MAX),
            // These keep their order with `print`.
            Backing::Device(1..=STDERR) if flags & LIKE_C != 0 => 0,
            Backing::Device(_) if flags & LIKE_C != 0 && self.is_terminal(descriptor) => 1,
            _ => BLOCK,
        };
        let stream = Stream { descriptor, flags, buffering, ..Stream::default() };
        if let Some(handle) = description.handle().filter(|_| mode.write && buffering > 0) {
            self.system.share_buffer(handle, &stream.unwritten);
        }
        let id = self.next_stream;
        self.next_stream += 1;
        self.streams.insert(id, stream);
        Ok(id)
    }

    pub(super) fn with_stream<T>(
        &mut self,
        id: u64,
        act: impl FnOnce(&mut Stream, &mut Process) -> Result<T, Errno>,
    ) -> Result<T, Errno> {
        let mut stream = self.streams.remove(&id).ok_or(Errno::BAD_DESCRIPTOR)?;
        let outcome = act(&mut stream, self);
        self.streams.insert(id, stream);
        outcome
    }

    /// Leaves the descriptor open. If the program `listens` to no failure, the run's status tells of it.
    pub(super) fn close_stream(&mut self, id: u64, listens: bool) -> Result<(), Errno> {
        let outcome = self.with_stream(id, Stream::flush);
        if self.streams.remove(&id).is_some() && !listens {
            self.lost = self.lost.or(outcome.err());
        }
        outcome
    }

    pub(super) fn settle_streams(&mut self) {
        self.settle(|stream| !stream.rest().is_empty() || !stream.unwritten().is_empty());
    }

    pub(super) fn settle_streams_of(&mut self, descriptor: i32) {
        self.settle(|stream| stream.descriptor == descriptor);
    }

    fn settle(&mut self, is_chosen: impl Fn(&Stream) -> bool) {
        let chosen = self.streams.iter().filter(|(_, stream)| is_chosen(stream));
        for id in chosen.map(|(&id, _)| id).collect::<Vec<_>>() {
            let failure = self.with_stream(id, Stream::flush).err();
            self.lost = self.lost.or(failure);
        }
    }
}
