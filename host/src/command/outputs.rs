//! The files that the command itself writes. **None takes the place of an input or of source, and each
//! is replaced whole or not at all.** `web/js/node/outputs.ts` does the same on Node's file API, and the
//! cases of `web/tests/system.test.js` test both.

use std::fs::{self, File};
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use kindling::command_line::files::{BUILT_MAGIC, DRAFT_PREFIX, SNIFFED_BYTES, SOURCE_STARTS};
use same_file::Handle;
use tempfile::NamedTempFile;

#[derive(Clone, Copy, PartialEq)]
pub enum OutputKind {
    Program,
    Executable,
    Report,
}

pub struct Output {
    /// The path as the user gave it.
    pub name: PathBuf,
    destination: Destination,
    content: OutputKind,
    is_input: AtomicBool,
}

enum Destination {
    /// A device, a pipe or a descriptor, which can't be replaced.
    Stream(File),
    /// A regular file with nothing to lose. It is filled in place, since whoever made it may hold it open.
    Empty(File, PathBuf),
    /// A path without links, and the regular file that is there.
    File(PathBuf, Option<Handle>),
}

/// A handle only for a regular file, since opening anything else may block or have an effect.
fn regular(path: &Path) -> Option<Handle> {
    path.is_file().then(|| Handle::from_path(path).ok())?
}

/// Canonicalizes a path, also through a link to a file that does not exist yet.
fn resolve(path: &Path) -> io::Result<PathBuf> {
    match (fs::canonicalize(path), path.parent().zip(path.file_name())) {
        (Err(error), Some((folder, name))) if error.kind() == io::ErrorKind::NotFound => {
            match fs::read_link(path) {
                Ok(target) => resolve(&folder.join(target)),
                Err(_) => Ok(fs::canonicalize(Path::new(".").join(folder))?.join(name)),
            }
        }
        (outcome, _) => outcome,
    }
}

impl Destination {
    fn path(&self) -> Option<&Path> {
        match self {
            Destination::Stream(_) => None,
            Destination::Empty(_, path) | Destination::File(path, _) => Some(path),
        }
    }

    /// Takes back what was written in place.
    fn undo(&self) {
        // The failure that led here is the one to report.
        let _ = match self {
            Destination::Empty(file, _) => file.set_len(0),
            Destination::File(path, None) => fs::remove_file(path),
            _ => Ok(()),
        };
    }

    fn of(name: &Path) -> io::Result<Destination> {
        let old = regular(name);
        for (path, stream) in [("/dev/stdout", Handle::stdout()), ("/dev/stderr", Handle::stderr())]
        {
            if let Ok(stream) = stream
                && (name == Path::new(path) || old.as_ref() == Some(&stream))
            {
                return stream.as_file().try_clone().map(Destination::Stream);
            }
        }
        let is_descriptor = name.starts_with("/dev/fd") || name.starts_with("/proc/self/fd");
        if name.exists() {
            // This also refuses a folder, and a file that is protected.
            let file = File::options().append(true).open(name)?;
            if is_descriptor || !name.is_file() {
                return Ok(Destination::Stream(file));
            }
            if file.metadata()?.len() == 0 {
                return Ok(Destination::Empty(file, resolve(name)?));
            }
        }
        let path = resolve(name)?;
        Draft::beside(&path)?;
        Ok(Destination::File(path, old))
    }
}

impl Output {
    /// Refuses, before any work is done, a file that can't or must not be written.
    pub fn new(name: &Path, content: OutputKind, inputs: &[&Path]) -> Result<Output, String> {
        let destination = Destination::of(name).map_err(|error| complaint(name, &error))?;
        let output = Output { name: name.to_owned(), destination, content, is_input: false.into() };
        if let Some(path) = output.destination.path() {
            let mut start = Vec::new();
            // What can't be read is not the program's source either.
            let _ = File::open(path).map(|file| file.take(SNIFFED_BYTES).read_to_end(&mut start));
            let is_built = start.starts_with(BUILT_MAGIC);
            let mut lines = start.split(|byte| b"\r\n".contains(byte));
            let is_code =
                |line: &[u8]| SOURCE_STARTS.iter().any(|it| line.starts_with(it.as_bytes()));
            let is_python =
                |path: &Path| path.extension().is_some_and(|it| it.eq_ignore_ascii_case("py"));
            let is_text = !is_built && !start.contains(&0);
            if is_python(name) || is_python(path) || is_text && lines.any(is_code) {
                return Err(output.refusal("source"));
            }
            if is_built && content == OutputKind::Report {
                return Err(output.refusal("a built program"));
            }
            inputs.iter().for_each(|input| output.note_input(input));
            if regular(path).is_some_and(|old| Handle::stdin().is_ok_and(|stdin| stdin == old)) {
                output.is_input.store(true, Ordering::SeqCst);
            }
        }
        output.check().map(|()| output)
    }

    fn refusal(&self, what: &str) -> String {
        format!("`{}` is {what}; write to another file", self.name.display())
    }

    /// Notes that the program reads `path`, which this output must then not replace.
    pub fn note_input(&self, path: &Path) {
        let is_same = match &self.destination {
            Destination::Empty(_, own) => fs::canonicalize(path).is_ok_and(|it| it == *own),
            Destination::File(_, old @ Some(_)) => regular(path) == *old,
            _ => false,
        };
        if is_same {
            self.is_input.store(true, Ordering::SeqCst);
        }
    }

    fn check(&self) -> Result<(), String> {
        let is_input = self.is_input.load(Ordering::SeqCst);
        if is_input { Err(self.refusal("an input of the program")) } else { Ok(()) }
    }

    pub fn is_same_file(&self, other: &Output) -> bool {
        self.destination.path().is_some() && self.destination.path() == other.destination.path()
    }

    pub fn write(&self, bytes: &[u8]) -> Result<(), String> {
        self.check()?;
        match &self.destination {
            Destination::Stream(file) => kindling::write_all(file, bytes),
            Destination::Empty(file, _) => {
                kindling::write_all(file, bytes).inspect_err(|_| self.destination.undo())
            }
            Destination::File(path, _) => Draft::of(path, bytes).and_then(Draft::commit),
        }
        .and_then(|()| self.allow_execution())
        .map_err(|error| complaint(&self.name, &error))
    }

    /// Whoever may read an executable may run it.
    fn allow_execution(&self) -> io::Result<()> {
        #[cfg(unix)]
        if let (OutputKind::Executable, Some(path)) = (self.content, self.destination.path()) {
            use std::os::unix::fs::PermissionsExt;
            let mode = fs::metadata(path)?.permissions().mode();
            fs::set_permissions(path, fs::Permissions::from_mode(mode | (mode & 0o444) >> 2))?;
        }
        Ok(())
    }
}

fn complaint(name: &Path, error: &io::Error) -> String {
    format!("can't write `{}`: {error}", name.display())
}

/// An output that is written piece by piece. It grows in place, so that it can be followed and is there
/// however the run ends. Only if it has a file to replace does it grow elsewhere, until the end.
pub struct Journal {
    pub output: Arc<Output>,
    file: File,
    failure: Option<io::Error>,
}

impl Journal {
    pub fn start(output: Arc<Output>) -> Result<Journal, String> {
        let file = match &output.destination {
            Destination::Stream(file) | Destination::Empty(file, _) => file.try_clone(),
            Destination::File(path, None) => File::create(path),
            Destination::File(path, Some(_)) => {
                tempfile::tempfile_in(path.parent().unwrap_or(path))
            }
        };
        let file = file.map_err(|error| complaint(&output.name, &error))?;
        Ok(Journal { output, file, failure: None })
    }

    pub fn add(&mut self, bytes: &[u8]) {
        if self.failure.is_none() {
            self.failure = kindling::write_all(&self.file, bytes).err();
        }
    }

    pub fn finish(mut self) -> Result<(), String> {
        self.output.check().inspect_err(|_| self.output.destination.undo())?;
        match (self.failure, &self.output.destination) {
            (Some(error), destination) => {
                destination.undo();
                Err(error)
            }
            (None, Destination::File(path, Some(_))) => {
                self.file.rewind().and_then(|()| Draft::of(path, &self.file)?.commit())
            }
            _ => Ok(()),
        }
        .map_err(|error| complaint(&self.output.name, &error))
    }
}

/// A temporary file that replaces its target on `commit`, and is removed if it is dropped.
pub struct Draft {
    file: NamedTempFile,
    path: PathBuf,
}

impl Draft {
    fn beside(path: &Path) -> io::Result<NamedTempFile> {
        let mut builder = tempfile::Builder::new();
        // `make_in` gives the permissions of any new file and an error without the draft's name.
        builder
            .prefix(DRAFT_PREFIX)
            .make_in(path.parent().unwrap_or(path), |it| File::create_new(it))
    }

    /// Writes a draft with the owner and permissions of the file that the path leads to.
    pub fn of(path: &Path, mut content: impl Read) -> io::Result<Draft> {
        let path = resolve(path)?;
        let mut file = Draft::beside(&path)?;
        if path.exists() {
            let old = File::options().append(true).open(&path)?.metadata()?;
            #[cfg(unix)]
            {
                use std::os::unix::fs::{MetadataExt, fchown};
                // Only a privileged user can give a file away.
                let _ = fchown(file.as_file(), Some(old.uid()), Some(old.gid()));
            }
            file.as_file().set_permissions(old.permissions())?;
        }
        io::copy(&mut content, file.as_file_mut())?;
        Ok(Draft { file, path })
    }

    pub fn commit(self) -> io::Result<()> {
        self.file.persist(self.path).map(drop).map_err(|failure| failure.error)
    }
}
