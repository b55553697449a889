//! What the guest can ask of its host. A service takes up to four values and gives an `int`.
//!
//! Only the JIT's services call back into the guest; no other allocates or raises. A service that
//! can fail gives minus the error number.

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

    /// `(driver, is_loop) -> outcome`: a merge point is hot. Its values are in the transfer buffer.
    JitHot "jit_hot",
    /// `(exit) -> outcome`: compiled code left through an exit that leads to no code.
    JitExit "jit_exit",
    /// `(virtualizable)`.
    JitForce "jit_force",
    /// `(object, field, origin)`: a quasi-immutable field of a watched object is being written.
    JitInvalidate "jit_invalidate",
    /// `(text: str) -> 0`, or 1 if the text is no list of parameters.
    JitSetParams "jit_set_params",
}

impl Service {
    pub fn from_name(name: &str) -> Option<Service> {
        Service::ALL.iter().copied().find(|service| service.name() == name)
    }

    pub fn is_jit(self) -> bool {
        self.reenters() || matches!(self, Service::JitInvalidate | Service::JitSetParams)
    }

    /// Whether it may run guest code, and so collect.
    pub fn reenters(self) -> bool {
        matches!(self, Service::JitHot | Service::JitExit | Service::JitForce)
    }
}
