//! The meta-tracing JIT.
//!
//! ```text
//! machine + record → optimize → compile → (engine) → a guard fails → rebuild → machine, again
//! ```
//!
//! In come a program's declarations and jitcodes, and the guest's requests: at a hot merge point, at
//! an exit that leads to no code or is crossed often, to force a virtualizable, or to invalidate. Out
//! go modules for the engine, and events for a log. **Rust never calls a trace**: it answers with the
//! pointer of the function that goes on, and the guest tail-calls that.
//!
//! Each module below imports only from those before it. A blank line keeps `rustfmt` from sorting them.

mod sorting;

mod params;

mod log;

mod program;

mod trace;

mod guest;

mod rebuild;

mod knowledge;

mod optimize;

mod state;

mod counters;

mod record;

mod compile;

mod report;

mod modules;

mod sweep;

mod inlining;

mod finish;

mod force;

mod machine;

pub mod profile;

mod locator;

mod serve;

mod standby;

pub use locator::Locator;
pub use log::{AbortReason, DropReason, Event, EventKind, LOG_VERSION, Log, Stats, Watch};
pub use params::{Params, Settings};
pub use serve::{Jit, JitPort};
pub use standby::{Delivery, Fetch, Standby};
pub use state::Listener;
pub use trace::{Operand, Step, TraceOp, Var};
