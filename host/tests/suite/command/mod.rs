//! What only the native command has, from end to end. `web/tests` has what both commands share.

mod cache;
mod docs;
mod editor;
mod endings;
mod limits;
mod lsp;
mod outputs;
mod python3;
mod shaders;
mod sources;
mod support;
mod terminal;
mod usage;
