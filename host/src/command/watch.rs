//! `kindling run --watch`: starts the command afresh when a file that the program has read changes.
//!
//! The files are polled. They are few, and that also sees a missing module appear, an editor that
//! saves by renaming, and a folder on the network. `web/js/node/watch.ts` does the same for Node,
//! and `web/tests/watch.test.js` tests both.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Arc, Mutex, OnceLock};
use std::thread;
use std::time::{Duration, SystemTime};

use kindling::command_line::files::{DRAFT_PREFIX, WATCH_PERIOD_MS};
use kindling::{Access, exit, path_of};

use crate::supervisor::{Supervisor, rescue_output};
use crate::terminal;

const PERIOD: Duration = Duration::from_millis(WATCH_PERIOD_MS);

/// Whether a path exists, and the size and time of a regular file.
type Stamp = Option<Option<(u64, SystemTime)>>;

fn stamp(path: &Path) -> Stamp {
    let metadata = path.metadata().ok()?;
    Some(metadata.modified().ok().filter(|_| metadata.is_file()).map(|time| (metadata.len(), time)))
}

fn listing(folder: &Path) -> BTreeSet<PathBuf> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let whole = entries.filter(|it| !it.file_name().to_string_lossy().starts_with(DRAFT_PREFIX));
    whole.map(|entry| entry.path()).collect()
}

/// One spelling for `a`, `./a` and the same from the root.
fn absolute(path: &Path) -> PathBuf {
    std::path::absolute(path).unwrap_or_default()
}

/// Files and folders as they were when they were first looked at.
#[derive(Default)]
struct Snapshots {
    files: BTreeMap<PathBuf, Stamp>,
    folders: BTreeMap<PathBuf, BTreeSet<PathBuf>>,
    /// The paths that the program or the command writes. Their changes cause no restart.
    outputs: BTreeSet<PathBuf>,
}

/// The paths that `--watch` follows. Without that option it stays empty.
#[derive(Default)]
pub struct Watched(OnceLock<Mutex<Snapshots>>);

impl Watched {
    pub fn is_on(&self) -> bool {
        self.0.get().is_some()
    }

    pub fn note(&self, access: Access) {
        let Some(Ok(mut seen)) = self.0.get().map(Mutex::lock) else { return };
        match access {
            Access::Read(path) | Access::Status(path) | Access::Details(path) => {
                seen.files.entry(path_of(path)).or_insert_with_key(|path| stamp(path));
            }
            Access::List(path) => {
                seen.folders.entry(path_of(path)).or_insert_with_key(|path| listing(path));
            }
            Access::Change(path) => _ = seen.outputs.insert(absolute(&path_of(path))),
            _ => {}
        }
    }

    fn changed(&self) -> Option<String> {
        let seen = self.0.get()?.lock().ok()?;
        let files =
            seen.files.iter().filter(|(path, was)| **was != stamp(path)).map(|it| it.0.clone());
        let entries = seen.folders.iter().flat_map(|(folder, was)| was ^ &listing(folder));
        let changed = files.chain(entries).find(|path| !seen.outputs.contains(&absolute(path)))?;
        Some(changed.display().to_string())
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
        rescue_output();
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

/// `exec` also ends a program that is still running, whatever it does.
#[cfg(unix)]
fn replace_process(command: &mut Command) -> std::io::Error {
    std::os::unix::process::CommandExt::exec(command)
}

#[cfg(not(unix))]
fn replace_process(_: &mut Command) -> std::io::Error {
    std::io::ErrorKind::Unsupported.into()
}
