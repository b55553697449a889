//! What takes a path: the current folder, the umask, and the names that descriptors have in `/dev`.

use std::rc::Rc;

use super::Process;
use super::descriptors::{Backing, Description};
use crate::{Change, Errno, OpenMode, Status, Subject, names};

/// Linux's flags of `open`.
mod flag {
    pub const ACCESS_MODE: u64 = 3;
    pub const WRITE_ONLY: u64 = 1;
    pub const CREATE: u64 = 0o100;
    pub const EXCLUSIVE: u64 = 0o200;
    pub const TRUNCATE: u64 = 0o1000;
    pub const APPEND: u64 = 0o2000;
    pub const DIRECTORY: u64 = 0o200_000;
    pub const NO_FOLLOW: u64 = 0o400_000;
}

pub fn open_mode(flags: u64) -> OpenMode {
    OpenMode {
        read: flags & flag::ACCESS_MODE != flag::WRITE_ONLY,
        write: flags & flag::ACCESS_MODE != 0,
        create: flags & flag::CREATE != 0,
        exclusive: flags & flag::EXCLUSIVE != 0,
        truncate: flags & flag::TRUNCATE != 0,
        append: flags & flag::APPEND != 0,
    }
}

/// The descriptor that a path such as `/dev/stdin` names. To the host it would mean one of the host's.
fn named_descriptor(path: &str) -> Option<i32> {
    let number =
        || path.strip_prefix("/dev/fd/").or(path.strip_prefix("/proc/self/fd/"))?.parse().ok();
    let mut standard = (0..).zip(["/dev/stdin", "/dev/stdout", "/dev/stderr"]);
    standard.find(|it| it.1 == path).map(|it| it.0).or_else(number)
}

impl Process {
    /// The host's name for a path of the program.
    pub(super) fn path(&self, bytes: &[u8]) -> Result<String, Errno> {
        if bytes.contains(&0) {
            return Err(Errno::INVALID);
        }
        let path = names::to_text(bytes);
        Ok(match &self.directory {
            Some(directory) if !path.is_empty() && !path.starts_with('/') => {
                format!("{}/{path}", directory.trim_end_matches('/'))
            }
            _ => path,
        })
    }

    pub(super) fn open(&mut self, path: &str, flags: u64, permissions: u32) -> Result<i32, Errno> {
        if let Some(descriptor) = named_descriptor(path) {
            return self.add(self.description(descriptor).or(Err(Errno::NOT_FOUND))?);
        }
        // Opening a named pipe waits for its other end.
        self.drain();
        if flags & flag::NO_FOLLOW != 0 && self.system.kind(Subject::Link(path)) == Ok(Status::LINK)
        {
            return Err(Errno::LINK_LOOP);
        }
        let (mode, kind) = (open_mode(flags), self.system.kind(Subject::Path(path)));
        if flags & flag::DIRECTORY != 0 && kind? != Status::DIRECTORY {
            return Err(Errno::NOT_A_DIRECTORY);
        }
        let handle = self.system.open_with(path, mode, self.masked(permissions))?;
        if kind.is_err() {
            self.undo_host_umask(Subject::Descriptor(handle), permissions);
        }
        let backing = match kind {
            Ok(Status::FILE) | Err(_) => Backing::File(handle),
            Ok(Status::DIRECTORY) => Backing::Directory(handle, path.to_owned()),
            Ok(_) => Backing::Device(handle),
        };
        self.add(Rc::new(Description { backing, can_read: mode.read, can_write: mode.write }))
    }

    pub(super) fn create_directory(&mut self, path: &str, permissions: u32) -> Result<(), Errno> {
        self.system.create_directory_with(path, self.masked(permissions))?;
        self.undo_host_umask(Subject::Path(path), permissions);
        Ok(())
    }

    fn masked(&self, permissions: u32) -> u32 {
        permissions & 0o7777 & !self.umask.unwrap_or(0)
    }

    /// The program's umask may allow a new file more than the host's has.
    fn undo_host_umask(&self, new: Subject, permissions: u32) {
        if self.umask.is_some() {
            // Some file systems have no permissions.
            let _ = self.system.change(new, Change::Permissions(self.masked(permissions)));
        }
    }

    /// The host's name for a subject, or `None` for an end of [`Self::pipe`].
    fn locate<'a>(&mut self, subject: Subject<'a>) -> Result<Option<Subject<'a>>, Errno> {
        // The subject may be the file that standard output goes to.
        self.drain();
        let description = match subject {
            Subject::Descriptor(descriptor) => self.description(descriptor)?,
            Subject::Path(path) if let Some(descriptor) = named_descriptor(path) => {
                self.description(descriptor).or(Err(Errno::NOT_FOUND))?
            }
            _ => return Ok(Some(subject)),
        };
        Ok(description.handle().map(Subject::Descriptor))
    }

    pub(super) fn status(&mut self, subject: Subject) -> Result<Status, Errno> {
        let of_pipe = Status { mode: Status::PIPE | 0o600, links: 1, ..Status::default() };
        self.locate(subject)?.map_or(Ok(of_pipe), |subject| self.system.status(subject))
    }

    pub(super) fn kind(&mut self, subject: Subject) -> Result<u32, Errno> {
        self.locate(subject)?.map_or(Ok(Status::PIPE), |subject| self.system.kind(subject))
    }

    pub(super) fn change(&mut self, subject: Subject, change: Change) -> Result<(), Errno> {
        let subject = self.locate(subject)?.ok_or(Errno::INVALID)?;
        self.system.change(subject, change)
    }

    pub(super) fn current_directory(&self) -> Result<String, Errno> {
        match &self.directory {
            Some(directory) => {
                self.system.kind(Subject::Path(directory)).map(|_| directory.clone())
            }
            None => Ok(self.system.current_directory()),
        }
    }

    pub(super) fn change_directory(&mut self, subject: Subject) -> Result<(), Errno> {
        const SEARCH: u32 = 1;
        let path = match subject {
            Subject::Path(path) | Subject::Link(path) => self.system.real_path(path)?,
            Subject::Descriptor(descriptor) => match &self.description(descriptor)?.backing {
                Backing::Directory(_, path) => self.system.real_path(path)?,
                _ => return Err(Errno::NOT_A_DIRECTORY),
            },
        };
        if self.system.kind(Subject::Path(&path))? != Status::DIRECTORY {
            return Err(Errno::NOT_A_DIRECTORY);
        }
        self.system.check_access(&path, SEARCH)?;
        self.directory = Some(path);
        Ok(())
    }

    /// The current folder moves along with a folder that holds it.
    pub(super) fn rename(&mut self, from: &str, to: &str) -> Result<(), Errno> {
        let moved = self.directory.as_ref().and_then(|directory| {
            self.system.kind(Subject::Link(from)).ok().filter(|&kind| kind == Status::DIRECTORY)?;
            let rest = directory.strip_prefix(&self.system.real_path(from).ok()?)?;
            // `to` may lead through the folder that moves.
            let (parent, name) = to.trim_end_matches('/').rsplit_once('/')?;
            let parent = self.system.real_path(&format!("{parent}/")).ok()?;
            let path = format!("{}/{name}{rest}", parent.trim_end_matches('/'));
            (rest.is_empty() || rest.starts_with('/')).then_some(path)
        });
        self.system.rename(from, to)?;
        self.directory = moved.or(self.directory.take());
        Ok(())
    }
}
