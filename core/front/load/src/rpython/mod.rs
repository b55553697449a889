//! What import time knows of RPython.

mod intrinsics;
mod marks;
#[cfg(test)]
mod tests;

pub use intrinsics::{Intrinsic, IntrinsicClass, OperatorFunction};
pub use marks::Mark;
