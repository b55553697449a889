//! What the guest can ask of its host. A service takes up to four values and gives an `int`.
//!
//! Only the JIT's services and `call_extern` call back into the guest; no other allocates or raises. A service that
//! can fail gives minus the error number. One that gives text, marked `-> reply`, gives its length:
//! the guest allocates a string of that length and asks for `take_reply`. A `float` result comes as
//! its bits.

macro_rules! services {
    ($($(#[$doc:meta])* $variant:ident $name:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Service { $($(#[$doc])* $variant,)* }

        impl Service {
            /// In the order of the ids that the guest passes.
            pub const ALL: &[Service] = &[$(Service::$variant),*];

            pub fn name(self) -> &'static str {
                match self { $(Service::$variant => $name,)* }
            }
        }
    };
}

services! {
    /// `(origin, fault)`: a check failed. Ends the run.
    Fatal "fatal",
    /// `(status)`: ends the run.
    Exit "exit",
    /// `()`: the countdown ran out. Flushes output, enforces the time limit and rewinds it.
    Poll "poll",
    /// `() -> 0 or 1`: the shadow stack is at its limit. Whether that has been raised.
    MoreStack "more_stack",
    /// `(has_ended)`: a pause of the collector starts or ends, and the host has asked to hear of that.
    Collection "collection",
    /// `(message: str)`: ends the run as a fatal error.
    Abort "abort",
    /// `() -> 0 or 1`: whether Ctrl-C has come since the last time. From the first time on, a host that
    /// can leaves it to the program, and ends a wait early for it.
    TakeCtrlC "take_ctrl_c",
    /// `() -> 0 or 1`: whether the host shows output as it comes, though to no terminal.
    HasListener "has_listener",
    /// `(str)`: fills it with the latest reply.
    TakeReply "take_reply",

    /// `(str)`: adds an item to the line that `print` is building.
    PrintItem "print_item",
    /// `()`: writes that line.
    PrintNewline "print_newline",
    /// `(str)`: writes what there is of that line, and then the text.
    PrintText "print_text",
    /// `()`.
    ArgumentCount "argument_count",
    /// `(index) -> reply`.
    Argument "argument",
    /// `() -> reply`: `NAME=VALUE`, each ended by a zero byte.
    Environment "environment",
    /// `() -> float`: seconds since 1970.
    Time "time",
    /// `() -> float`: seconds since the run began.
    Clock "clock",
    /// `(seconds: float)`.
    Sleep "sleep",
    /// `() -> float`: the seconds for which the run has had a processor.
    ProcessorTime "processor_time",
    /// `(which) -> id`: of the process, its parent, the real and the effective user, and their groups.
    Identity "identity",
    /// `(mask) -> mask`: sets the umask, and gives the one before.
    Umask "umask",
    /// `(errno) -> reply`: its message.
    ErrorText "error_text",

    /// `(path, flags, permissions) -> descriptor`, with Linux's flags.
    Open "open_file",
    /// `(descriptor)`.
    Close "close_descriptor",
    /// `(descriptor, count) -> reply`.
    Read "read",
    /// `(descriptor, str) -> count`.
    Write "write",
    /// `(descriptor, offset, whence) -> position`.
    Seek "seek",
    /// `(descriptor) -> 0 or 1`.
    IsTerminal "is_terminal",
    /// `(descriptor) -> descriptor`.
    Duplicate "duplicate",
    /// `(descriptor, copy)`.
    DuplicateTo "duplicate_to",
    /// `() -> reader << 32 | writer`.
    Pipe "pipe",
    /// `(descriptor)`.
    Sync "sync",
    /// `(descriptor, size)`.
    Truncate "truncate",

    /// `(path) -> reply`: names, each ended by a zero byte.
    ListDirectory "list_directory",
    /// `(path, permissions)`.
    CreateDirectory "make_directory",
    /// `(path)`.
    RemoveDirectory "remove_directory",
    /// `(path)`.
    RemoveFile "remove_file",
    /// `(from, to)`.
    Rename "rename",
    /// `() -> reply`.
    CurrentDirectory "current_directory",
    /// `(path, wanted)`, as POSIX's `access`.
    CheckAccess "check_access",
    /// `(path) -> reply`.
    ReadLink "read_link",
    /// `(target, path)`.
    HardLink "hard_link",
    /// `(target, path)`.
    SymbolicLink "symbolic_link",

    /// `(subject) -> reply`: the 13 fields of a `Status`, in 8 bytes each. A subject is two values: 0
    /// and a path, 1 and a path whose last link is not followed, or 2 and a descriptor.
    Status "file_status",
    /// `(subject) -> bits`: those of its mode that tell the kind of file.
    Kind "file_kind",
    /// `(subject)`.
    ChangeDirectory "change_directory",
    /// `(subject, permissions)`.
    SetPermissions "set_permissions",
    /// `(subject, user, group)`, with -1 for one that stays.
    SetOwner "set_owner",
    /// `(subject, accessed: float, modified: float)`.
    SetTimes "set_times",

    /// `(descriptor, flags, buffering) -> stream`: a buffered file. Streams 0 to 2 are the standard ones.
    StreamOpen "stream_open",
    /// `(stream, listens)`: 0 if the program will not hear of a failure. The descriptor stays open.
    StreamClose "stream_close",
    /// `(stream, limit, one_line) -> reply`.
    StreamRead "stream_read",
    /// `(stream, str)`.
    StreamWrite "stream_write",
    /// `(stream)`.
    StreamFlush "stream_flush",
    /// `(stream, offset, whence) -> position`.
    StreamSeek "stream_seek",
    /// `(stream) -> position`.
    StreamTell "stream_tell",
    /// `(stream) -> reply`: what it has read ahead.
    StreamPeek "stream_peek",
    /// `(stream) -> bits`: the line endings that it has translated: 1 for CR, 2 for LF and 4 for CRLF.
    StreamNewlines "stream_newlines",

    /// `(path, flags) -> descriptor`. Only built files of release 0.1 ask for this and the next four.
    OpenWithDefaults "open",
    /// `(descriptor)`, but a standard stream stays open.
    CloseFile "close",
    /// `(path)`.
    CreateDirectoryWithDefaults "create_directory",
    /// `(path) -> reply`: the mode, the size and the time of the last write, in 8 bytes each.
    BriefStatus "status",
    /// `(descriptor) -> reply`, as for `status`.
    BriefDescriptorStatus "descriptor_status",

    /// `(float, code, precision, flags) -> reply`, as `rfloat.formatd`.
    FormatFloat "format_float",
    /// `(str) -> float`, or -1 if the text is no number.
    ParseFloat "parse_float",
    /// `(float, digits, half_even) -> float`: rounds to that many decimal places.
    RoundFloat "round_float",
    /// `(function, a: float, b: float) -> float`: C's function at that index of `libm.FUNCTIONS`.
    Math "math",

    /// `(str) -> 0`: the next string among the values of a call to the host, or of an export's result.
    GiveText "give_text",
    /// `(index) -> 0`, or 1 with a message and a traceback in place of the result.
    CallExtern "call_extern",

    /// `(driver) -> pointer`: a merge point is hot, and its values are in the transfer buffer. The
    /// guest goes on with a tail call of the `() -> int` function that it is given.
    JitHot "jit_hot",
    /// `(exit, account) -> pointer`: an exit of compiled code leads to no code, or is often crossed.
    JitExit "jit_exit",
    /// `(virtualizable)`.
    JitForce "jit_force",
    /// `(object, field, origin)`: a quasi-immutable field of a watched object is being written.
    JitInvalidate "jit_invalidate",
    /// `(text: str) -> 0`, or 1 if the text is no list of parameters.
    JitSetParams "jit_set_params",
    /// `()`: the collector has set or cleared `IN_DEBT`.
    JitDebt "jit_debt",
    /// `() -> 0 or 1`: a major collection has marked all that it can reach, and has forgotten what
    /// was retained. With 1, the JIT has retained more: the collector marks from that, and asks again.
    JitConstants "jit_constants",

    /// `(piece, ops, origins, origins)`: `WORK_LEFT` has run out, so the profiler may take a sample. A trace
    /// passes how far the work has come in which piece. The program passes no ops, but two pairs of
    /// origins from its latest instructions.
    Sample "sample",
}

impl Service {
    pub fn from_name(name: &str) -> Option<Service> {
        Service::ALL.iter().copied().find(|service| service.name() == name)
    }

    /// Whether it only computes its result from its arguments.
    pub fn is_pure(self) -> bool {
        matches!(self, Service::ParseFloat | Service::RoundFloat | Service::Math)
    }

    pub fn is_jit(self) -> bool {
        use Service::*;
        matches!(
            self,
            JitHot | JitExit | JitForce | JitInvalidate | JitSetParams | JitDebt | JitConstants
        )
    }

    /// Whether it may run guest code, and so collect.
    pub fn reenters(self) -> bool {
        matches!(self, Service::JitHot | Service::JitExit | Service::JitForce | Service::CallExtern)
    }
}
