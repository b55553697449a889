//! Everything that import time knows of RPython: the built-in library, the marks and intrinsics that
//! the library defines, and how a target names its entry point.
//!
//! **No other module of this crate uses this one.** The interpreter sees only a [`Library`](crate::Library).

mod absent;
mod embedding;
mod intrinsics;
mod library;
mod marks;
pub mod target;
#[cfg(test)]
mod tests;

pub use absent::absent_name;
pub use intrinsics::{Intrinsic, IntrinsicClass, OperatorFunction};
pub use library::RPythonLibrary;
pub use marks::Mark;
