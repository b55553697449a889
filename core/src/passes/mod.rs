//! The passes stage.
