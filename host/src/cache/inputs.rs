//! All that import time has looked at, and what it saw.

use std::collections::BTreeMap;
use std::fs;

use kindling_core::System;
use serde::{Deserialize, Serialize};

use super::store::{Digest, digest};
use crate::system::{Access, NativeSystem};

/// Checking or repeating more than this would cost what the cache saves.
const LARGEST_FILE: u64 = 64 << 20;
const LONGEST_OUTPUT: usize = 1 << 20;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
enum Input {
    Contents(String),
    Status(String),
    Listing(String),
    Environment,
    Terminal(i32),
}

impl Input {
    /// `None` for what can't be looked at twice, such as a pipe.
    fn digest(&self) -> Option<Digest> {
        let system = NativeSystem::default();
        let seen = match self {
            Input::Contents(path) => {
                let is_plain = |it: fs::Metadata| it.is_file() && it.len() <= LARGEST_FILE;
                if !fs::metadata(path).map_or(true, is_plain) {
                    return None;
                }
                match system.read_file(path) {
                    Ok(bytes) => return Some(digest(&[b"contents", &bytes])),
                    Err(errno) => format!("{errno:?}"),
                }
            }
            // A folder's time changes with each file that an editor saves in it.
            Input::Status(path) => {
                format!("{:?}", system.metadata(path).map(|it| (!it.is_directory).then_some(it)))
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
    /// The program would go on to use them.
    open_files: usize,
    pub stderr: Vec<u8>,
}

impl Record {
    /// Gives whether a later run could still do without import time.
    pub fn add(&mut self, access: Access) -> bool {
        match access {
            Access::Read(path) => self.look(Input::Contents(path.to_owned())),
            Access::Status(path) => self.look(Input::Status(path.to_owned())),
            Access::List(path) => self.look(Input::Listing(path.to_owned())),
            Access::Environment => self.look(Input::Environment),
            Access::Terminal(descriptor) => self.look(Input::Terminal(descriptor)),
            Access::OpenFiles(count) => {
                self.open_files = count;
                true
            }
            Access::Stderr(bytes) => {
                self.stderr.extend_from_slice(bytes);
                self.stderr.len() <= LONGEST_OUTPUT
            }
            Access::Change(_) | Access::Stdin => false,
        }
    }

    fn look(&mut self, input: Input) -> bool {
        let Err(at) = self.inputs.binary_search_by(|known| known.0.cmp(&input)) else {
            return true;
        };
        input.digest().map(|digest| self.inputs.insert(at, (input, digest))).is_some()
    }

    /// Whether import time would do the same again, and leave nothing but the program.
    pub fn is_current(&self) -> bool {
        self.open_files == 0 && self.inputs.iter().all(|(input, was)| input.digest() == Some(*was))
    }

    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.inputs.iter().filter_map(|(input, _)| match input {
            Input::Contents(path) | Input::Status(path) => Some(path.as_str()),
            _ => None,
        })
    }
}
