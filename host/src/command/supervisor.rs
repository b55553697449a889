//! Supervises a translation and a run from outside their thread, which may never return: shows
//! progress, keeps the timeout, and sees that the stats are written however the process ends.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use kindling::{Access, Cache, Interrupter, Observer, Progress, Session, Stats, exit};

use crate::outputs::{Journal, Output};
use crate::signals::Signals;
use crate::terminal::{self, ProgressLine};
use crate::watch::Watched;

const PROGRESS_AFTER: Duration = Duration::from_secs(1);
const PROGRESS_EVERY: Duration = Duration::from_millis(100);
/// How long a run gets to notice its timeout by itself, which lets it say where it was.
const GRACE: Duration = Duration::from_secs(1);
/// How long a run gets to notice a signal, and how long output then waits for its reader.
const SIGNAL_GRACE: Duration = Duration::from_millis(200);
/// How long output waits for its reader after the timeout.
const READER_PATIENCE: Duration = Duration::from_secs(10);

pub struct Supervisor {
    pub signals: Signals,
    pub watched: Watched,
    began: Instant,
    /// The files that the command will write, which the program must not have read.
    guarded: Mutex<Vec<Arc<Output>>>,
    state: Mutex<WorkState>,
}

#[derive(Default)]
pub struct WorkState {
    /// The latest stats that the core has reported.
    stats: Stats,
    stats_file: Option<Arc<Output>>,
    log: Option<Journal>,
    /// When the program's first instruction ran.
    started: Option<Instant>,
    program: Interrupter,
    is_over: bool,
    line: ProgressLine,
}

impl Supervisor {
    pub fn start() -> Arc<Supervisor> {
        let (signals, watched, guarded, state) = Default::default();
        let supervisor =
            Arc::new(Supervisor { signals, watched, began: Instant::now(), guarded, state });
        let heir = supervisor.clone();
        // Without the handlers a signal still ends the process, only less politely.
        let _ = supervisor.signals.install(move || {
            let arrived = Instant::now();
            let owes_traceback = heir.signals.is_ctrl_c() && heir.state().started.is_some();
            let grace = if owes_traceback { GRACE } else { SIGNAL_GRACE };
            while !heir.state().is_over && arrived.elapsed() < grace {
                heir.state().program.interrupt();
                thread::sleep(SIGNAL_GRACE / 50);
            }
            // The work must not finish and report between this and the process's end.
            std::mem::forget(heir.cut_short());
            rescue_output();
        });
        supervisor
    }

    /// A session for one piece of work, after which [`Self::finish`] is due.
    pub fn session(self: &Arc<Self>, cache: Option<Cache>) -> Session {
        if ProgressLine::is_possible() {
            let supervisor = self.clone();
            thread::spawn(move || supervisor.show_progress());
        }
        Session { cache, observer: Some(self.clone()) }
    }

    pub fn guard(&self, output: Arc<Output>) {
        output.name.to_str().inspect(|name| self.watched.note(Access::Change(name)));
        self.guarded.lock().unwrap_or_else(PoisonError::into_inner).push(output);
    }

    /// Sets the files of `--stats` and `--jit-log`, which are completed however the work ends.
    pub fn report_to(&self, stats: Option<Arc<Output>>, log: Option<Journal>) {
        stats
            .iter()
            .chain(log.as_ref().map(|log| &log.output))
            .for_each(|it| self.guard(it.clone()));
        let mut state = self.state();
        (state.stats_file, state.log) = (stats, log);
    }

    pub fn log(&self, line: &str) {
        if let Some(log) = &mut self.state().log {
            log.add(line.as_bytes());
        }
    }

    /// Ends the process if the work misses its timeout: in an `open` that blocks, say, or in Cranelift.
    pub fn enforce_timeout(self: &Arc<Self>, seconds: Option<f64>) {
        let Some(seconds) = seconds else { return };
        let Ok(timeout) = Duration::try_from_secs_f64(seconds) else { return };
        let supervisor = self.clone();
        thread::spawn(move || {
            thread::sleep(timeout.saturating_add(GRACE));
            // The work may only be waiting for a slow reader, and gets its grace after that.
            let late = Instant::now();
            kindling::flush_stdout_within(READER_PATIENCE);
            thread::sleep(late.elapsed().min(GRACE));
            // Any output may be a full pipe that nobody reads.
            let (sender, was_running) = mpsc::channel();
            thread::spawn(move || {
                let Some(state) = supervisor.cut_short() else { return sender.send(false) };
                std::mem::forget(state);
                rescue_output();
                terminal::say(&format!("fatal error: out of time: the timeout is {seconds} s"));
                sender.send(true)
            });
            if was_running.recv_timeout(GRACE) == Ok(false) {
                return;
            }
            std::process::exit(exit::FATAL);
        });
    }

    /// Completes the outputs of work that has ended by itself. A run passes its final stats.
    pub fn finish(&self, stats: Option<&Stats>) -> Result<(), String> {
        let mut state = self.state();
        stats.inspect(|&stats| state.stats.clone_from(stats));
        state.end()
    }

    /// Completes the outputs of unfinished work, before the process ends. Returns `None` if the
    /// work is over, and otherwise a lock that keeps it from finishing.
    pub fn cut_short(&self) -> Option<MutexGuard<'_, WorkState>> {
        let mut state = Some(self.state()).filter(|state| !state.is_over)?;
        match state.started {
            Some(started) => state.stats.run_ms = milliseconds_since(started),
            None => state.stats.translate_ms = milliseconds_since(self.began),
        }
        if let Err(message) = state.end() {
            terminal::error(&message);
        }
        Some(state)
    }

    fn show_progress(&self) {
        thread::sleep(PROGRESS_AFTER);
        loop {
            let mut state = self.state();
            let WorkState { started: None, is_over: false, stats, line, .. } = &mut *state else {
                return;
            };
            line.show(stats.stages.last().map(|stage| &*stage.name), self.began.elapsed());
            drop(state);
            thread::sleep(PROGRESS_EVERY);
        }
    }

    fn state(&self) -> MutexGuard<'_, WorkState> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl WorkState {
    fn end(&mut self) -> Result<(), String> {
        self.is_over = true;
        self.line.hide(b"");
        let logged = self.log.take().map_or(Ok(()), Journal::finish);
        let Some(file) = self.stats_file.take() else { return logged };
        let json = serde_json::to_string_pretty(&self.stats).expect("stats are plain data") + "\n";
        file.write(json.as_bytes()).and(logged)
    }
}

impl Observer for Supervisor {
    fn progress(&self, progress: Progress) {
        let mut state = self.state();
        match progress {
            Progress::Stage(stage) => state.stats.stages.push(stage.clone()),
            Progress::Lowered(_) => {}
            Progress::Started { wasm_bytes } => {
                state.line.hide(b"");
                state.started = Some(Instant::now());
                state.stats.translate_ms = milliseconds_since(self.began);
                state.stats.wasm_bytes = wasm_bytes;
            }
            Progress::Jit(jit) => state.stats.jit = jit,
            Progress::Gc(gc) => state.stats.gc = gc,
        }
    }

    fn access(&self, access: Access) {
        match access {
            Access::Stderr(text) => self.state().line.hide(text),
            // Under `--watch`, the next run needs the inherited descriptors.
            #[cfg(unix)]
            Access::Release(descriptor) if !self.watched.is_on() => {
                crate::inheritance::release(descriptor)
            }
            Access::Read(path) => {
                let guarded = self.guarded.lock().unwrap_or_else(PoisonError::into_inner);
                guarded.iter().for_each(|output| output.note_input(&kindling::path_of(path)));
                self.watched.note(access);
            }
            _ => self.watched.note(access),
        }
    }

    fn is_interrupted(&self) -> bool {
        self.signals.have_arrived()
    }

    fn ctrl_c(&self) -> Option<&kindling::CtrlC> {
        // Under `--watch`, Ctrl-C is how the command ends.
        Some(&*self.signals.for_program).filter(|_| !self.watched.is_on())
    }

    fn running(&self, program: Interrupter) {
        self.state().program = program;
    }
}

/// Writes what the program has left in buffers, before the process ends abruptly.
pub fn rescue_output() {
    kindling::flush_stdout_within(SIGNAL_GRACE);
    kindling::flush_files();
}

fn milliseconds_since(instant: Instant) -> f64 {
    instant.elapsed().as_secs_f64() * 1000.0
}
