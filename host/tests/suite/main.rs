//! The native tests, all but the corpus. They are one binary, since each must be linked with Wasmtime.

mod coach;
mod collector;
#[cfg(unix)]
mod command;
mod command_line;
#[path = "../common/mod.rs"]
mod common;
mod embedding;
mod emitter;
mod examples;
mod fuzzer;
mod generated;
mod growth;
mod hints;
mod instances;
mod layers;
mod library;
mod mutants;
mod python3_fuzzer;
mod traces;

/// It lets `max_memory` stop a mutant that allocates without end at import time.
#[global_allocator]
static ALLOCATOR: kindling::Allocator = kindling::Allocator;
