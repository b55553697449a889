//! The jit stage.
