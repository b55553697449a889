//! Looks after a translation and a run from outside their thread, which may be busy for ever: shows
//! progress, keeps the timeout, and sees that the stats are written however the process ends.

use std::fs::File;
use std::io::Write;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use kindling::{Access, Cache, Observer, Progress, Session, Stats, exit};

use crate::signals::Signals;
use crate::terminal::{self, ProgressLine};
use crate::watch::Watched;

const PROGRESS_AFTER: Duration = Duration::from_secs(1);
const PROGRESS_EVERY: Duration = Duration::from_millis(100);
/// How long a run gets to notice its timeout by itself, which lets it say where it was.
const GRACE: Duration = Duration::from_secs(1);

pub struct Supervisor {
    pub signals: Signals,
    pub watched: Watched,
    began: Instant,
    state: Mutex<State>,
}

#[derive(Default)]
pub struct State {
    /// As last heard of.
    stats: Stats,
    stats_file: Option<File>,
    /// When the program's first instruction ran.
    started: Option<Instant>,
    is_over: bool,
    line: ProgressLine,
}

impl Supervisor {
    pub fn start() -> Arc<Supervisor> {
        let (signals, watched, state) = Default::default();
        let supervisor = Arc::new(Supervisor { signals, watched, began: Instant::now(), state });
        let heir = supervisor.clone();
        // Without the handlers a signal still ends the process, only less politely.
        let _ = supervisor.signals.install(move || _ = heir.cut_short());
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

    pub fn write_stats_to(&self, file: Option<File>) {
        self.state().stats_file = file;
    }

    /// Ends the process if the work misses its timeout: in a read that blocks, say, or in Cranelift.
    pub fn enforce_timeout(self: &Arc<Self>, seconds: Option<f64>) {
        let Some(seconds) = seconds else { return };
        let Ok(timeout) = Duration::try_from_secs_f64(seconds) else { return };
        let supervisor = self.clone();
        thread::spawn(move || {
            thread::sleep(timeout.saturating_add(GRACE));
            let Some(_state) = supervisor.cut_short() else { return };
            // Either stream may be a full pipe that nobody reads.
            let (done, is_done) = mpsc::channel::<()>();
            thread::spawn(move || {
                kindling::flush_stdout();
                terminal::say(&format!("fatal error: out of time: the timeout is {seconds} s"));
                drop(done);
            });
            let _ = is_done.recv_timeout(GRACE);
            std::process::exit(exit::FATAL);
        });
    }

    /// The work has ended by itself, with these stats if it was a run.
    pub fn finish(&self, stats: Option<&Stats>) -> Result<(), String> {
        let mut state = self.state();
        stats.inspect(|&stats| state.stats.clone_from(stats));
        state.end().map_err(|error| format!("can't write the stats: {error}"))
    }

    /// The process is about to end under the work, unless that is over. While the result is held,
    /// the work can't finish.
    pub fn cut_short(&self) -> Option<MutexGuard<'_, State>> {
        let mut state = Some(self.state()).filter(|state| !state.is_over)?;
        match state.started {
            Some(started) => state.stats.run_ms = milliseconds_since(started),
            None => state.stats.translate_ms = milliseconds_since(self.began),
        }
        // Nobody is left to hear of a failure.
        let _ = state.end();
        Some(state)
    }

    fn show_progress(&self) {
        thread::sleep(PROGRESS_AFTER);
        loop {
            let mut state = self.state();
            let State { started: None, is_over: false, stats, line, .. } = &mut *state else {
                return;
            };
            line.show(stats.stages.last().map(|stage| &*stage.name), self.began.elapsed());
            drop(state);
            thread::sleep(PROGRESS_EVERY);
        }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl State {
    fn end(&mut self) -> std::io::Result<()> {
        self.is_over = true;
        self.line.hide(b"");
        let Some(mut file) = self.stats_file.take() else { return Ok(()) };
        let json = serde_json::to_string_pretty(&self.stats).expect("stats are plain data");
        writeln!(file, "{json}")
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
            _ => self.watched.note(access),
        }
    }

    fn is_interrupted(&self) -> bool {
        self.signals.have_arrived()
    }
}

fn milliseconds_since(instant: Instant) -> f64 {
    instant.elapsed().as_secs_f64() * 1000.0
}
