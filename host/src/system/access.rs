//! A program's accesses to the system, which the cache and `--watch` observe.

/// Something that a program is about to do, at import time or at run time. Paths are
/// [names](kindling_core::names).
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Access<'a> {
    /// It reads a file, which need not exist.
    Read(&'a str),
    /// It asks what kind of file a path is, or where it leads.
    Status(&'a str),
    /// It asks for a file's size, times, owner and permissions.
    Details(&'a str),
    /// It lists a folder.
    List(&'a str),
    /// It writes, makes or removes a file or a folder.
    Change(&'a str),
    /// It has opened or closed a file, and now has so many open.
    OpenFiles(usize),
    /// It has closed its last copy of a descriptor that the process has inherited, which stays open.
    Release(i32),
    /// It reads the environment.
    Environment,
    /// It asks whether an inherited descriptor is a terminal.
    Terminal(i32),
    /// It reads its input.
    Stdin,
    /// It uses something else that may differ from run to run: a clock, the process's numbers, or an
    /// inherited descriptor.
    Volatile,
    /// These bytes are written to stderr.
    Stderr(&'a [u8]),
}

pub(crate) trait Listener {
    fn access(&self, access: Access);
    fn is_interrupted(&self) -> bool;
    fn ctrl_c(&self) -> Option<&crate::CtrlC>;
}
