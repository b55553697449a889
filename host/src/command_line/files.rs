//! The constants by which both commands guard their outputs and watch their inputs.

/// How the name of an output starts until the file is complete.
pub const DRAFT_PREFIX: &str = ".kindling-draft";
/// The first bytes of a built file.
pub const BUILT_MAGIC: &[u8] = b"\x89Kindling";
/// A file with a line that starts with one of these is taken for source, whatever its name.
pub const SOURCE_STARTS: [&str; 5] = ["#!", "def ", "class ", "import ", "from "];
/// How many bytes of a file are searched for such a line.
pub const SNIFFED_BYTES: u64 = 64 << 10;
/// How often `--watch` polls the files.
pub const WATCH_PERIOD_MS: u64 = 100;
