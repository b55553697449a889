//! Standard output, buffered so that a write is cheap and flushed so that nobody waits for it.
//!
//! No lock is held while bytes are written, so other threads can time out behind a stalled reader.

use std::io::{self, Write};
use std::sync::{Condvar, LazyLock, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use super::platform;

const CAPACITY: usize = 64 << 10;
/// The longest that output is held back.
const DELAY: Duration = Duration::from_millis(10);

struct StdoutBuffer {
    bytes: Vec<u8>,
    /// Some thread is writing the bytes that came before these.
    is_busy: bool,
    /// A thread is waiting for the flusher, which must then skip its delay.
    is_urgent: bool,
    /// A write error that no call has returned yet.
    error: Option<io::Error>,
}

type Locked = MutexGuard<'static, StdoutBuffer>;

static BUFFER: Mutex<StdoutBuffer> =
    Mutex::new(StdoutBuffer { bytes: Vec::new(), is_busy: false, is_urgent: false, error: None });
static CHANGED: Condvar = Condvar::new();
static HAS_FLUSHER: LazyLock<bool> =
    LazyLock::new(|| thread::Builder::new().spawn(flush_when_filled).is_ok());

fn lock() -> Locked {
    BUFFER.lock().unwrap_or_else(PoisonError::into_inner)
}

fn wait_while(
    buffer: Locked,
    most: Duration,
    holds: impl FnMut(&mut StdoutBuffer) -> bool,
) -> Locked {
    CHANGED.wait_timeout_while(buffer, most, holds).unwrap_or_else(PoisonError::into_inner).0
}

/// Writes the buffer on this thread.
fn write_out(buffer: Locked) -> Locked {
    let mut buffer = wait_while(buffer, Duration::MAX, |it| it.is_busy);
    let bytes = std::mem::take(&mut buffer.bytes);
    (buffer.is_busy, buffer.is_urgent) = (true, false);
    drop(buffer);
    CHANGED.notify_all();
    // What the embedding program has printed comes first.
    let _ = io::stdout().flush();
    let outcome = super::write_all(&platform::borrow(1), &bytes);
    let mut buffer = lock();
    buffer.is_busy = false;
    buffer.error = buffer.error.take().or(outcome.err());
    CHANGED.notify_all();
    buffer
}

/// Waits while the buffer `is_behind`. With a limit the flusher writes, and otherwise this thread.
fn catch_up(
    mut buffer: Locked,
    limit: Option<Instant>,
    is_behind: fn(&mut StdoutBuffer) -> bool,
) -> io::Result<Locked> {
    if !is_behind(&mut buffer) {
        return Ok(buffer);
    }
    let Some(limit) = limit.filter(|_| *HAS_FLUSHER) else { return Ok(write_out(buffer)) };
    buffer.is_urgent = true;
    CHANGED.notify_all();
    // A reader that keeps up gets its output even after the limit.
    let patience = limit.saturating_duration_since(Instant::now()).max(5 * DELAY);
    buffer = wait_while(buffer, patience, is_behind);
    if is_behind(&mut buffer) { Err(io::ErrorKind::TimedOut.into()) } else { Ok(buffer) }
}

/// Buffers `bytes`, waiting for room until `limit`.
pub fn write(bytes: &[u8], limit: Option<Instant>) -> io::Result<()> {
    let mut buffer = catch_up(lock(), limit, |it| it.bytes.len() >= CAPACITY)?;
    buffer.error.take().map_or(Ok(()), Err)?;
    if buffer.bytes.is_empty() && *HAS_FLUSHER {
        CHANGED.notify_all();
    }
    buffer.bytes.extend_from_slice(bytes);
    Ok(())
}

fn is_pending(buffer: &mut StdoutBuffer) -> bool {
    buffer.is_busy || !buffer.bytes.is_empty()
}

/// Waits until all is written, or until `limit`.
pub fn drain(limit: Option<Instant>) -> io::Result<()> {
    catch_up(lock(), limit, is_pending)?.error.take().map_or(Ok(()), Err)
}

/// Writes what programs have printed and is still held back. Any thread may call it.
pub fn flush() {
    drop(catch_up(lock(), None, is_pending));
}

/// Like [`flush_stdout`](crate::flush_stdout), but waits at most `patience` for a slow reader.
pub fn flush_within(patience: Duration) {
    drop(catch_up(lock(), Some(Instant::now() + patience), is_pending));
}

fn flush_when_filled() {
    let mut buffer = lock();
    loop {
        buffer = wait_while(buffer, Duration::MAX, |it| it.bytes.is_empty());
        buffer = write_out(wait_while(buffer, DELAY, |it| !it.is_urgent));
    }
}
