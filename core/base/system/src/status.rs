//! What a file is, and what can be changed of it.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Metadata {
    pub is_directory: bool,
    pub size: u64,
    /// Seconds since 1970.
    pub modified: f64,
}

/// The file that a call is about.
#[derive(Clone, Copy, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Subject<'a> {
    /// What a path leads to.
    Path(&'a str),
    /// Like a path, but a symbolic link at its end is not followed.
    Link(&'a str),
    Descriptor(i32),
}

/// POSIX's `struct stat`. Times are in seconds since 1970.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Status {
    /// The kind of file and its permissions.
    pub mode: u32,
    pub inode: u64,
    pub device: u64,
    pub links: u64,
    pub user: u32,
    pub group: u32,
    pub size: u64,
    pub accessed: f64,
    pub modified: f64,
    pub changed: f64,
    pub block_size: u64,
    pub blocks: u64,
    /// The device that a device file stands for.
    pub special_device: u64,
}

impl Status {
    pub const PIPE: u32 = 0o010_000;
    pub const DIRECTORY: u32 = 0o040_000;
    pub const FILE: u32 = 0o100_000;
    pub const LINK: u32 = 0o120_000;

    /// The bits of the mode that tell the kind of file.
    pub fn kind(&self) -> u32 {
        self.mode & 0o170_000
    }
}

impl From<Metadata> for Status {
    fn from(Metadata { is_directory, size, modified }: Metadata) -> Status {
        let mode = if is_directory { Status::DIRECTORY | 0o755 } else { Status::FILE | 0o644 };
        let (accessed, changed) = (modified, modified);
        Status { mode, links: 1, size, accessed, modified, changed, ..Status::default() }
    }
}

impl From<Status> for Metadata {
    fn from(status: Status) -> Metadata {
        let is_directory = status.kind() == Status::DIRECTORY;
        Metadata { is_directory, size: status.size, modified: status.modified }
    }
}

#[derive(Clone, Copy, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Change {
    Permissions(u32),
    /// The user and the group. `None` leaves one as it is.
    Owner(Option<u32>, Option<u32>),
    /// The times of the last access and of the last write.
    Times(f64, f64),
    Size(u64),
}
