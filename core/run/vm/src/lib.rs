//! A finished program at work.
//!
//! In come an [`Executable`], a process and a host's engine. Out comes an [`Instance`], whose heap and
//! compiled traces live on from one call to the next. **Nothing here translates**: the crate builds
//! without the front end, the passes and the back end.

mod calls;
mod collections;
mod failure;
mod guest_values;
mod instance;
mod profiler;
mod router;
mod setup;
mod state;
mod traceback;

pub use calls::{CallError, Caller, Externs, HOST_ERROR, HostFailure, RawHandle, RawValue};
pub use collections::GcStats;
pub use failure::{RunError, cause};
pub use instance::{Instance, Observation};
pub use kindling_built::{Executable, Parts, Summary};
pub use profiler::{LineTime, LocationTime, Part, Stack, TimeProfile, TimeSplit};
pub use router::{Activity, Router};
pub use setup::{JitMode, Setup, parse_size};
pub use state::{
    Ending, FATAL, InstanceState, Invocation, LazyExecutable, Returned, start_deadline,
};
