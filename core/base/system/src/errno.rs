//! Error numbers, their names and their messages.

/// An error number, with Linux's values on every host.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Errno(pub i32);

impl Errno {
    pub const NOT_FOUND: Errno = Errno(2);
    pub const INTERRUPTED: Errno = Errno(4);
    pub const IO: Errno = Errno(5);
    pub const BAD_DESCRIPTOR: Errno = Errno(9);
    pub const ACCESS: Errno = Errno(13);
    pub const EXISTS: Errno = Errno(17);
    pub const NOT_A_DIRECTORY: Errno = Errno(20);
    pub const IS_A_DIRECTORY: Errno = Errno(21);
    pub const INVALID: Errno = Errno(22);
    pub const TOO_MANY_FILES: Errno = Errno(24);
    pub const FILE_TOO_LARGE: Errno = Errno(27);
    pub const NO_SPACE: Errno = Errno(28);
    pub const NOT_SEEKABLE: Errno = Errno(29);
    pub const BROKEN_PIPE: Errno = Errno(32);
    pub const DEADLOCK: Errno = Errno(35);
    pub const UNSUPPORTED: Errno = Errno(38);
    pub const NOT_EMPTY: Errno = Errno(39);
    pub const LINK_LOOP: Errno = Errno(40);
    pub const TIMED_OUT: Errno = Errno(110);

    /// The number, the name and the message of each error.
    pub fn all() -> impl Iterator<Item = (Errno, &'static str, &'static str)> {
        include_str!("errors.txt").lines().filter_map(|line| {
            let mut columns = line.splitn(3, ' ');
            Some((Errno(columns.next()?.parse().ok()?), columns.next()?, columns.next()?))
        })
    }

    /// From a name such as `ENOENT`.
    pub fn from_name(name: &str) -> Option<Errno> {
        let name = if name == "ENOTSUP" { "EOPNOTSUPP" } else { name };
        Errno::all().find(|row| row.1 == name).map(|row| row.0)
    }
}

/// The text of C's `strerror`.
impl std::fmt::Display for Errno {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match Errno::all().find(|row| row.0 == *self) {
            Some((_, _, message)) => f.write_str(message),
            None if self.0 == 0 => f.write_str("Success"),
            None => write!(f, "Unknown error {}", self.0),
        }
    }
}
