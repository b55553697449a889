//! The program as a POSIX process: its descriptors, buffered files, current folder and umask.
//!
//! In comes a [request](requests) of import time or of the running program, out go calls of a
//! [`System`]. **All that is a process's own state is kept here**, so it behaves alike on every host,
//! and a run changes nothing of the process that embeds it.

mod descriptors;
mod paths;
mod pipes;
pub mod requests;
mod streams;

use std::collections::BTreeMap;
use std::rc::Rc;

use descriptors::{Description, STDERR};
use streams::Stream;

use crate::{Errno, Identity, System};

pub struct Process {
    pub system: Rc<dyn System>,
    /// The description of each of the program's descriptors. Those that `dup` has made share one.
    descriptors: BTreeMap<i32, Rc<Description>>,
    /// Until the run starts: the descriptors that it starts with, whatever import time closes.
    inherited: Option<BTreeMap<i32, Rc<Description>>>,
    streams: BTreeMap<u64, Stream>,
    next_stream: u64,
    /// The current folder, as an absolute path without links, once the program has left the host's.
    directory: Option<String>,
    /// The umask, once the program has set its own.
    umask: Option<u32>,
    /// Whether the last write to standard output is known to have gone well.
    is_stdout_working: bool,
    /// Why bytes were dropped after the program had been told that they were written.
    lost: Option<Errno>,
    /// What the processor's clock showed at the start of the run.
    processor_origin: f64,
    /// The time that has gone by in sleeps and in waits for input.
    waited_ms: f64,
}

/// Import time may have written to a buffered file, and no run may follow.
impl Drop for Process {
    fn drop(&mut self) {
        self.settle_streams();
    }
}

impl Process {
    /// The process at import time.
    pub fn new(system: Rc<dyn System>) -> Process {
        let describe = |handle| (handle, Rc::new(Description::inherited(handle)));
        // `collect` would link a sort, into the web player too.
        let mut descriptors = BTreeMap::new();
        descriptors.extend(system.inherited().into_iter().map(describe));
        let mut streams = BTreeMap::new();
        streams.extend(Stream::standard());
        Process {
            system,
            inherited: Some(descriptors.clone()),
            descriptors,
            streams,
            next_stream: 3,
            directory: None,
            umask: None,
            is_stdout_working: false,
            lost: None,
            processor_origin: 0.0,
            waited_ms: 0.0,
        }
    }

    /// Ends import time. The run gets the host's descriptors, folder and umask, as it does when it
    /// comes from a built file.
    pub fn start(&mut self) {
        let Some(inherited) = self.inherited.take() else { return };
        self.descriptors.extend(inherited);
        (self.directory, self.umask) = (None, None);
        self.processor_origin = self.processor_time();
    }

    /// Whether import time has left a descriptor that the run could use.
    pub fn has_open_files(&self) -> bool {
        let is_inherited =
            |number| self.inherited.as_ref().is_some_and(|it| it.contains_key(number));
        !self.descriptors.keys().all(is_inherited)
    }

    /// Writes all that is held back. Fails if any output of the run was lost.
    pub fn finish(&mut self) -> Result<(), Errno> {
        self.settle_streams();
        self.drain();
        self.lost.take().map_or(Ok(()), Err)
    }

    /// Writes Kindling's own words to the program's stderr.
    pub fn complain(&mut self, text: &str) {
        // If stderr is closed, the exit status is all that is left to say.
        let _ = self.write(STDERR, text.as_bytes());
    }

    pub fn sleep(&mut self, seconds: f64) {
        self.drain();
        self.waiting(|system| system.sleep(seconds));
    }

    fn waiting<T>(&mut self, wait: impl FnOnce(&dyn System) -> T) -> T {
        let started = self.system.now_ms();
        let outcome = wait(&*self.system);
        self.waited_ms += self.system.now_ms() - started;
        outcome
    }

    /// The seconds of processor time. Where the host has no such clock, all time counts in which
    /// the program did not wait.
    fn processor_time(&self) -> f64 {
        let awake = || (self.system.now_ms() - self.waited_ms) / 1000.0;
        self.system.processor_time().unwrap_or_else(awake) - self.processor_origin
    }

    fn set_umask(&mut self, mask: u32) -> u32 {
        self.umask.replace(mask & 0o777).unwrap_or_else(|| self.system.identity(Identity::Umask))
    }
}
