//! What the guest can ask of its host. A service takes up to four values and gives an `int`.
//!
//! Only the JIT's services call back into the guest; no other allocates or raises. A service that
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
    /// `(has_ended)`: a collection starts or ends, and the host has asked to hear of that.
    Collection "collection",
    /// `(message: str)`: ends the run as a fatal error.
    Abort "abort",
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

    /// `(path, flags) -> descriptor`, with Linux's flags.
    Open "open",
    /// `(descriptor)`.
    Close "close",
    /// `(descriptor, count) -> reply`.
    Read "read",
    /// `(descriptor, str) -> count`.
    Write "write",
    /// `(descriptor, offset, whence) -> position`.
    Seek "seek",
    /// `(descriptor) -> 0 or 1`.
    IsTerminal "is_terminal",
    /// `(path) -> reply`: the mode, the size and the time of the last change, as three `i64`s.
    Status "status",
    /// `(descriptor) -> reply`: the same.
    DescriptorStatus "descriptor_status",
    /// `(path) -> reply`: names, each ended by a zero byte.
    ListDirectory "list_directory",
    /// `(path)`.
    CreateDirectory "create_directory",
    /// `(path)`.
    RemoveDirectory "remove_directory",
    /// `(path)`.
    RemoveFile "remove_file",
    /// `(from, to)`.
    Rename "rename",
    /// `() -> reply`.
    CurrentDirectory "current_directory",

    /// `(float, code, precision, flags) -> reply`, as `rfloat.formatd`.
    FormatFloat "format_float",
    /// `(str) -> float`, or -1 if the text is no number.
    ParseFloat "parse_float",
    /// `(float, digits, half_even) -> float`: rounds to that many decimal places.
    RoundFloat "round_float",
    /// `(function, a: float, b: float) -> float`: C's function at that index of `libm.FUNCTIONS`.
    Math "math",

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
        self.reenters()
            || matches!(self, Service::JitInvalidate | Service::JitSetParams | Service::JitDebt)
    }

    /// Whether it may run guest code, and so collect.
    pub fn reenters(self) -> bool {
        matches!(self, Service::JitHot | Service::JitExit | Service::JitForce)
    }
}
