//! Standard output, buffered so that a write is cheap and flushed so that nobody waits for it.

use std::io::{self, Write};
use std::sync::{Condvar, Mutex, MutexGuard, Once, PoisonError};
use std::thread;
use std::time::Duration;

const CAPACITY: usize = 64 << 10;
/// The longest that output is held back.
const DELAY: Duration = Duration::from_millis(10);

struct Buffer {
    bytes: Vec<u8>,
    /// A failure that no writer has heard of yet.
    error: Option<io::Error>,
}

static BUFFER: Mutex<Buffer> = Mutex::new(Buffer { bytes: Vec::new(), error: None });
static FILLED: Condvar = Condvar::new();

impl Buffer {
    fn lock() -> MutexGuard<'static, Buffer> {
        BUFFER.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn flush(&mut self) {
        if self.bytes.is_empty() {
            return;
        }
        let mut stdout = io::stdout().lock();
        if let Err(error) = stdout.write_all(&self.bytes).and_then(|()| stdout.flush()) {
            self.error = Some(error);
        }
        self.bytes.clear();
    }
}

pub fn write(bytes: &[u8]) -> io::Result<()> {
    let mut buffer = Buffer::lock();
    if buffer.bytes.is_empty() {
        static FLUSHER: Once = Once::new();
        FLUSHER.call_once(|| drop(thread::spawn(flush_when_filled)));
        FILLED.notify_one();
    }
    buffer.bytes.extend_from_slice(bytes);
    if buffer.bytes.len() >= CAPACITY {
        buffer.flush();
    }
    buffer.error.take().map_or(Ok(()), Err)
}

/// Writes what programs have printed and is still held back. Any thread may call it.
pub fn flush() {
    Buffer::lock().flush();
}

fn flush_when_filled() {
    loop {
        drop(FILLED.wait_while(Buffer::lock(), |buffer| buffer.bytes.is_empty()));
        thread::sleep(DELAY);
        flush();
    }
}
