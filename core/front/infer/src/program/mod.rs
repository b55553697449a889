//! What inference learns of the whole program, besides its types and classes.

pub(crate) mod arguments;
pub(crate) mod attributes;
pub(crate) mod copies;
pub(crate) mod dispatches;
pub(crate) mod hooks;
pub(crate) mod library;
pub(crate) mod prebuilt;
