//! `kindling run --watch`: starts the command afresh when a file that the program has read changes.
//!
//! The files are polled. They are few, and that also sees a missing module appear, an editor that
//! saves by renaming, and a folder on the network.

use std::collections::BTreeMap;
use std::process::Command;
use std::sync::{Arc, Mutex, OnceLock};
use std::thread;
use std::time::{Duration, SystemTime};

use kindling::{Access, exit};

use crate::supervisor::Supervisor;
use crate::terminal;

const PERIOD: Duration = Duration::from_millis(100);

/// A file's size and time, if it is a file.
type Stamp = Option<(u64, SystemTime)>;

fn stamp(path: &str) -> Stamp {
    let metadata = std::fs::metadata(path).ok().filter(|metadata| metadata.is_file())?;
    Some((metadata.len(), metadata.modified().ok()?))
}

enum Use {
    /// As it was when it was first looked at.
    Input(Stamp),
    /// A change of it is the program's own doing.
    Output,
}

/// Empty unless the command watches.
#[derive(Default)]
pub struct Watched(OnceLock<Mutex<BTreeMap<String, Use>>>);

impl Watched {
    pub fn note(&self, access: Access) {
        let Some(Ok(mut files)) = self.0.get().map(Mutex::lock) else { return };
        match access {
            Access::Read(path) | Access::Status(path) => {
                files.entry(path.to_owned()).or_insert_with(|| Use::Input(stamp(path)));
            }
            Access::Change(path) => _ = files.insert(path.to_owned(), Use::Output),
            _ => {}
        }
    }

    fn changed(&self) -> Option<String> {
        let files = self.0.get()?.lock().ok()?;
        let mut files = files.iter();
        let changed = files.find(|(path, it)| matches!(it, Use::Input(was) if *was != stamp(path)));
        changed.map(|(path, _)| path.clone())
    }
}

/// Watches from now on, also while the program runs.
pub fn start(supervisor: &Arc<Supervisor>) -> Result<(), String> {
    if !cfg!(unix) {
        return Err("`--watch` works only on Unix".to_owned());
    }
    let executable = std::env::current_exe().map_err(|error| format!("can't watch: {error}"))?;
    supervisor.watched.0.get_or_init(Mutex::default);
    let supervisor = supervisor.clone();
    thread::spawn(move || {
        let path = loop {
            thread::sleep(PERIOD);
            if let Some(path) = supervisor.watched.changed() {
                break path;
            }
        };
        // An editor may save in several steps.
        thread::sleep(PERIOD);
        let _state = supervisor.cut_short();
        kindling::flush_stdout();
        terminal::news("Restarting:", &format!("`{}` has changed", path.escape_debug()));
        let error = replace_process(Command::new(executable).args(std::env::args_os().skip(1)));
        terminal::error(&format!("can't restart: {error}"));
        std::process::exit(exit::FATAL);
    });
    Ok(())
}

/// Waits for the restart.
pub fn wait(status: i32) -> ! {
    terminal::news("Watching", &format!("for changes; the exit status was {status}"));
    loop {
        thread::park();
    }
}

/// That also ends a program that is still running, whatever it does.
#[cfg(unix)]
fn replace_process(command: &mut Command) -> std::io::Error {
    std::os::unix::process::CommandExt::exec(command)
}

#[cfg(not(unix))]
fn replace_process(_: &mut Command) -> std::io::Error {
    std::io::ErrorKind::Unsupported.into()
}
