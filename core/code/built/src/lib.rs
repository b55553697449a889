//! The two forms in which a program is stored: lowered, and as a finished [`Executable`]. The file that
//! `kindling build` writes has both, and `docs/built-files.md` has its format.
//!
//! In goes a lowered [`Program`] with its sources; out come the same program and the positions of its
//! code, with none of the text. **That form holds nothing that a pass, the back end or the JIT has
//! decided**, and names ops by words rather than by numbers, so it outlives changes to all those. Only
//! the build of Kindling that has written the finished form reads it.

mod executable;
mod functions;
mod interface;
mod jitcodes;
mod ops;
mod program;
#[cfg(test)]
mod tests;
mod wire;

pub use executable::{Executable, Parts, Summary};
use kindling_ir::Program;
use kindling_source::Sources;
use wire::{Reader, Writer};

/// No source starts like this, and a transfer that treats the file as text breaks what follows.
const MAGIC: &[u8] = b"\x89Kindling\r\n\x1a\n";
/// What is left of the magic number after such a transfer, or after the file was decoded as UTF-8.
const SIGN: &[u8] = b"Kindling";
const VERSION: u32 = 3;
/// The release, and a digest of the source that runs a finished program.
const BUILD: &str = env!("KINDLING_BUILD");

/// Why a file can't be run.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Refusal {
    NotBuilt,
    Damaged,
    Version(u32),
    /// It names an op, a hint or a part of the run time that this release lacks.
    Unknown(String),
}

impl std::fmt::Display for Refusal {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Refusal::NotBuilt => write!(f, "this is no file that `kindling build` has written"),
            Refusal::Damaged => write!(f, "this built file is damaged: copy or build it again"),
            Refusal::Version(version) => write!(
                f,
                "this built file has format version {version}, and this release of Kindling \
                 reads up to version {VERSION}: run it with a later one"
            ),
            Refusal::Unknown(word) => write!(
                f,
                "this built file needs `{word}`, which this release of Kindling lacks: run it \
                 with a later one"
            ),
        }
    }
}

/// Whether these bytes are a built file, whole or damaged, rather than source.
pub fn is_built(bytes: &[u8]) -> bool {
    let rest = bytes.strip_prefix(&MAGIC[..1]).or(bytes.strip_prefix("\u{fffd}".as_bytes()));
    rest.is_some_and(|rest| rest.starts_with(SIGN))
}

/// The lowered form, which [`encode`] takes.
pub fn lowered(program: &Program, sources: &Sources) -> Vec<u8> {
    let mut writer = Writer::default();
    program::write(&mut writer, program, sources);
    writer.bytes
}

pub fn encode(lowered: &[u8], finished: Option<&Executable>) -> Vec<u8> {
    let mut writer = Writer::default();
    writer.blob(&finished.map(|it| it.to_parts().to_bytes()).unwrap_or_default());
    writer.bytes.extend_from_slice(lowered);
    seal(VERSION, &writer.bytes)
}

/// The texts that [`encode`] leaves out, in the order of the files that [`decode`] gives.
pub fn texts(program: &Program, sources: &Sources) -> Vec<Vec<u8>> {
    let ids = program::used_files(program.origins.values().as_slice(), sources);
    ids.into_iter().filter_map(|id| Some(sources.file(id)?.bytes.to_vec())).collect()
}

pub fn decode(bytes: &[u8]) -> Result<(Program, Sources), Refusal> {
    let reader = &mut open(bytes)?.1;
    let read = program::read(reader)?;
    reader.finish().map(|()| read)
}

/// The finished form, if the file has one that this build has written.
pub fn finished(bytes: &[u8]) -> Result<Option<Parts<&[u8]>>, Refusal> {
    Ok(Parts::from_bytes(open(bytes)?.0).ok())
}

/// The bytes of the finished form, and a reader at the start of the lowered one.
fn open(bytes: &[u8]) -> Result<(&[u8], Reader<'_>), Refusal> {
    let (version, body) = unseal(bytes)?;
    let mut reader = Reader::new(body, version);
    match version {
        1 | 2 => Ok((&[], reader)),
        3..=VERSION => Ok((reader.blob()?, reader)),
        _ => Err(Refusal::Version(version)),
    }
}

/// The envelope is the same in every version, so a damaged version is not taken for a later one.
fn seal(version: u32, body: &[u8]) -> Vec<u8> {
    let mut bytes = [MAGIC, &version.to_le_bytes(), body].concat();
    bytes.extend(adler2::adler32_slice(&bytes).to_le_bytes());
    bytes
}

fn unseal(bytes: &[u8]) -> Result<(u32, &[u8]), Refusal> {
    if !is_built(bytes) {
        return Err(Refusal::NotBuilt);
    }
    let whole = bytes.split_last_chunk().filter(|&(content, &checksum)| {
        adler2::adler32_slice(content) == u32::from_le_bytes(checksum)
    });
    let parts = whole.and_then(|(content, _)| content.strip_prefix(MAGIC)?.split_first_chunk());
    parts.map(|(&version, body)| (u32::from_le_bytes(version), body)).ok_or(Refusal::Damaged)
}
