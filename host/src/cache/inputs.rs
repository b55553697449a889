//! All that import time has looked at, and what it saw.

use std::collections::BTreeMap;
use std::fs;

use kindling_core::{Subject, System};
use serde::{Deserialize, Serialize};

use super::store::{Digest, digest};
use crate::system::platform::path_of;
use crate::system::{Access, NativeSystem};

/// Checking or repeating more than this would cost what the cache saves.
const LARGEST_FILE: u64 = 64 << 20;
const LONGEST_OUTPUT: usize = 1 << 20;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
enum Input {
    Contents(String),
    Status(String),
    Details(String),
    Listing(String),
    Environment,
    Terminal(i32),
}

impl Input {
    /// `None` for what can't be looked at twice, such as a pipe.
    fn digest(&self, system: &NativeSystem) -> Option<Digest> {
        let seen = match self {
            Input::Contents(path) => {
                let is_plain = |it: fs::Metadata| it.is_file() && it.len() <= LARGEST_FILE;
                if !fs::metadata(path_of(path)).map_or(true, is_plain) {
                    return None;
                }
                match system.read_file(path) {
                    Ok(bytes) => return Some(digest(&[b"contents", &bytes])),
                    Err(errno) => format!("{errno:?}"),
                }
            }
            Input::Status(path) => {
                let kinds = [Subject::Path(path), Subject::Link(path)].map(|it| system.kind(it));
                format!("{:?}", (kinds, system.read_link(path), system.real_path(path)))
            }
            Input::Details(path) => {
                format!(
                    "{:?}",
                    [Subject::Path(path), Subject::Link(path)].map(|it| system.status(it))
                )
            }
            Input::Listing(path) => format!("{:?}", system.list_directory(path)),
            Input::Environment => format!("{:?}", BTreeMap::from_iter(system.environment())),
            Input::Terminal(descriptor) => system.is_terminal(*descriptor).to_string(),
        };
        Some(digest(&[seen.as_bytes()]))
    }
}

#[derive(Default, Serialize, Deserialize)]
pub struct Record {
    /// Sorted.
    inputs: Vec<(Input, Digest)>,
    pub stderr: Vec<u8>,
}

impl Record {
    /// Gives whether a later run could still do without import time.
    pub fn add(&mut self, access: Access) -> bool {
        match access {
            Access::Read(path) => self.look(Input::Contents(path.to_owned())),
            Access::Status(path) => self.look(Input::Status(path.to_owned())),
            Access::Details(path) => self.look(Input::Details(path.to_owned())),
            Access::List(path) => self.look(Input::Listing(path.to_owned())),
            Access::Environment => self.look(Input::Environment),
            Access::Terminal(descriptor) => self.look(Input::Terminal(descriptor)),
            Access::OpenFiles(_) => true,
            Access::Stderr(bytes) => {
                self.stderr.extend_from_slice(bytes);
                self.stderr.len() <= LONGEST_OUTPUT
            }
            Access::Change(_) | Access::Release(_) | Access::Stdin | Access::Volatile => false,
        }
    }

    fn look(&mut self, input: Input) -> bool {
        let Err(at) = self.inputs.binary_search_by(|known| known.0.cmp(&input)) else {
            return true;
        };
        input
            .digest(&NativeSystem::default())
            .map(|digest| self.inputs.insert(at, (input, digest)))
            .is_some()
    }

    /// Whether import time would do the same again.
    pub fn is_current(&self) -> bool {
        let system = NativeSystem::default();
        self.inputs.iter().all(|(input, was)| input.digest(&system) == Some(*was))
    }

    /// What import time did to files.
    pub fn accesses(&self) -> impl Iterator<Item = Access<'_>> {
        self.inputs.iter().filter_map(|(input, _)| match input {
            Input::Contents(path) => Some(Access::Read(path)),
            Input::Status(path) => Some(Access::Status(path)),
            Input::Details(path) => Some(Access::Details(path)),
            Input::Listing(path) => Some(Access::List(path)),
            Input::Environment | Input::Terminal(_) => None,
        })
    }
}
