//! Checks and coached runs, each on a thread of its own and bounded in time.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use kindling::{CheckResult, Options, Outcome, Severity, THREAD_STACK, Wasmtime, Watch};
use kindling_core::System;

use super::Settings;
use super::overlay::{Buffers, Overlay, Reads, key_of};

/// How often a waiting thread looks whether the work should end.
const GLANCE: Duration = Duration::from_millis(10);
/// How long interrupted work gets to end. After that it is left to itself.
const GRACE: Duration = Duration::from_secs(2);
/// A coached run must not take the machine's memory while the user types.
const COACHED_MEMORY: u64 = 2 << 30;

/// A main file, with what checking it gave.
pub struct CheckedProgram {
    pub main: PathBuf,
    /// The error says why the check has no result.
    pub result: Result<CheckResult, String>,
    pub reads: Reads,
    /// The files that are checked through it. An error may hide imports, so with one they only grow.
    pub members: BTreeSet<PathBuf>,
}

pub struct CoachedRun {
    pub main: PathBuf,
    pub outcome: Outcome,
    pub reads: Reads,
}

/// A snapshot of the editor's state, to work from.
pub struct Job {
    pub settings: Settings,
    pub buffers: Buffers,
    /// Set once nobody wants the result.
    pub is_stale: Arc<AtomicBool>,
}

struct Ended<T> {
    value: T,
    reads: Reads,
    is_late: bool,
}

impl Job {
    /// Checks the configured main file, and each open file that no other program imports.
    /// Gives `None` if the job has become stale.
    pub fn check_all(&self, known: &[Arc<CheckedProgram>]) -> Option<Vec<Arc<CheckedProgram>>> {
        let configured = self.settings.main.as_deref().map(key_of);
        let earlier = |main: &PathBuf| known.iter().find(|it| it.main == *main);
        let is_source = |path: &&PathBuf| path.extension().is_some_and(|it| it == "py");
        let mut open: Vec<_> = self.buffers.keys().filter(is_source).collect();
        // The main files of the last round come first, so that their modules are not checked alone.
        open.sort_by_key(|main| earlier(main).is_none());
        let mut programs: Vec<Arc<CheckedProgram>> = Vec::new();
        for main in configured.iter().chain(open) {
            if programs.iter().any(|it| it.members.contains(main)) {
                continue;
            }
            let program = match earlier(main) {
                Some(it) if it.result.is_ok() && it.reads.are_current(&self.buffers) => it.clone(),
                earlier => Arc::new(self.check(main, earlier.map(|it| &**it))),
            };
            if self.is_stale.load(Ordering::Relaxed) {
                return None;
            }
            programs.retain(|it| {
                Some(&it.main) == configured.as_ref() || !program.members.contains(&it.main)
            });
            programs.push(program);
        }
        Some(programs)
    }

    fn check(&self, main: &Path, earlier: Option<&CheckedProgram>) -> CheckedProgram {
        let (target, timeout) = (self.settings.target(main), self.settings.timeout());
        let ended = self
            .bounded(timeout, move |system| kindling_core::check_types(&target, system, &Wasmtime));
        let (result, reads) = match ended {
            Ok(Ended { value: mut result, reads, is_late }) => {
                // The error of an interrupted import points at where it had got to.
                let errors =
                    result.diagnostics.iter_mut().filter(|it| it.severity == Severity::Error);
                if let Some(error) =
                    errors.last().filter(|it| is_late && it.message.starts_with("interrupted"))
                {
                    error.message = out_of_time(timeout);
                }
                (Ok(result), reads)
            }
            Err(why) => (Err(why), Reads::default()),
        };
        let mut members: BTreeSet<_> = reads.found().cloned().chain([main.to_owned()]).collect();
        let is_accepted =
            |it: &CheckResult| it.diagnostics.iter().all(|it| it.severity != Severity::Error);
        if let Some(earlier) = earlier.filter(|_| !result.as_ref().is_ok_and(is_accepted)) {
            members.extend(earlier.members.iter().cloned());
        }
        CheckedProgram { main: main.to_owned(), result, reads, members }
    }

    /// A run that is out of time still has its findings.
    pub fn coach(&self, main: PathBuf, args: Vec<String>) -> Result<CoachedRun, String> {
        let (target, timeout) = (self.settings.target(&main), self.settings.timeout());
        let options = Options {
            args: args.into_iter().map(String::into_bytes).collect(),
            timeout: Some(timeout.as_secs_f64()),
            max_memory: Some(COACHED_MEMORY),
            watch: Watch { findings: true, ..Watch::default() },
            ..Options::default()
        };
        let Ended { value: outcome, reads, .. } = self.bounded(2 * timeout, move |system| {
            kindling_core::run(&target, &options, system, &Wasmtime, None)
        })?;
        Ok(CoachedRun { main, outcome, reads })
    }

    /// Interrupts the work once it is late or stale.
    fn bounded<T: Send + 'static>(
        &self,
        timeout: Duration,
        work: impl FnOnce(Rc<dyn System>) -> T + Send + 'static,
    ) -> Result<Ended<T>, String> {
        let (interruption, (sender, results)) = (Arc::<AtomicBool>::default(), mpsc::channel());
        let (buffers, flag) = (self.buffers.clone(), interruption.clone());
        let thread = std::thread::Builder::new().stack_size(THREAD_STACK).spawn(move || {
            let overlay = Rc::new(Overlay::new(buffers, flag));
            let value = work(overlay.clone());
            _ = sender.send((value, overlay.reads.take()));
        });
        thread.map_err(|error| format!("can't start a thread: {error}"))?;
        let (deadline, mut interrupted_at) = (Instant::now() + timeout, None::<Instant>);
        while interrupted_at.is_none_or(|at| at.elapsed() < GRACE) {
            match results.recv_timeout(GLANCE) {
                Ok((value, reads)) => {
                    return Ok(Ended { value, reads, is_late: interrupted_at.is_some() });
                }
                Err(RecvTimeoutError::Disconnected) => {
                    return Err("Kindling has failed on this program; see the server's log".into());
                }
                Err(RecvTimeoutError::Timeout) => {}
            }
            if Instant::now() > deadline || self.is_stale.load(Ordering::Relaxed) {
                interruption.store(true, Ordering::Relaxed);
                interrupted_at.get_or_insert_with(Instant::now);
            }
        }
        Err(out_of_time(timeout))
    }
}

fn out_of_time(timeout: Duration) -> String {
    format!("out of time: the `timeout` of the language server is {} s", timeout.as_secs_f64())
}
