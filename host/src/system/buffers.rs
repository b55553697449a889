//! The buffers of programs' files, for a process that ends while a program is still running.

use std::fs::File;
use std::sync::{Arc, Mutex, PoisonError, Weak};

type BufferedFile = (Weak<File>, Weak<Mutex<Vec<u8>>>);

static SHARED: Mutex<Vec<BufferedFile>> = Mutex::new(Vec::new());

pub fn share(file: &Arc<File>, buffer: &Arc<Mutex<Vec<u8>>>) {
    let mut shared = SHARED.lock().unwrap_or_else(PoisonError::into_inner);
    if shared.len() == shared.capacity() {
        shared.retain(|(_, buffer)| buffer.strong_count() > 0);
    }
    shared.push((Arc::downgrade(file), Arc::downgrade(buffer)));
}

/// Writes what the buffered files of running programs hold. Any thread may call it, and one that is
/// about to end the process should.
pub fn flush_files() {
    let shared = SHARED.lock().unwrap_or_else(PoisonError::into_inner).clone();
    for (file, buffer) in shared.iter().filter_map(|it| it.0.upgrade().zip(it.1.upgrade())) {
        let mut buffer = buffer.lock().unwrap_or_else(PoisonError::into_inner);
        // The process's status already says that it did not end well.
        let _ = super::write_all(&file, &std::mem::take(&mut *buffer));
    }
}
