//! A program in one native file: a copy of the command, with a built file and its machine code appended.
//!
//! ```text
//! the command | built file | machine code | their two lengths, in 8 bytes each | MAGIC
//! ```

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};

use crate::{Session, engine};

const MAGIC: [u8; 8] = *b"\x89Kindled";

/// What `kindling build --executable` adds to the command.
pub struct Standalone {
    pub(crate) file: Vec<u8>,
    pub(crate) machine_code: Vec<u8>,
}

impl Standalone {
    /// Takes a file that [`build`](crate::build) has made.
    pub fn new(built: &[u8]) -> Result<Standalone, String> {
        Session::default().work(None, |_, _| {
            let file = kindling_core::refinish(built, false)?;
            let machine_code = engine::precompile(kindling_core::stored_module(&file))?;
            Ok(Standalone { file, machine_code })
        })
    }

    /// A copy of this process's executable, which will find the program in itself.
    pub fn to_executable(&self) -> io::Result<Vec<u8>> {
        let command = std::fs::read(std::env::current_exe()?)?;
        let [first, second] =
            [&self.file, &self.machine_code].map(|it| (it.len() as u64).to_le_bytes());
        Ok([&command[..], &self.file, &self.machine_code, &first, &second, &MAGIC].concat())
    }

    /// The program that this process's executable has in it, if any.
    pub fn of_this_process() -> io::Result<Option<Standalone>> {
        // An executable may be one that its user can't read, and then it is the plain command.
        let Ok(mut own) = std::env::current_exe().and_then(File::open) else { return Ok(None) };
        let mut trailer = [[0; 8]; 3];
        let end = own.seek(SeekFrom::End(-(size_of_val(&trailer) as i64)))?;
        own.read_exact(trailer.as_flattened_mut())?;
        let [first, second, MAGIC] = trailer else { return Ok(None) };
        let [first, second] = [first, second].map(u64::from_le_bytes);
        let start = end.checked_sub(first.saturating_add(second));
        own.seek(SeekFrom::Start(start.ok_or(io::ErrorKind::InvalidData)?))?;
        let mut read = |length: u64| {
            let mut part = vec![0; length as usize];
            own.read_exact(&mut part).map(|()| part)
        };
        Ok(Some(Standalone { file: read(first)?, machine_code: read(second)? }))
    }
}
