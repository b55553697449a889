//! What the compiler and the player both take from a JavaScript host: an engine, a system and memory.
//!
//! **No JavaScript exception unwinds through Rust**: an import that can throw is declared with `catch`,
//! or catches for itself. An instance of either module serves one guest, and is dropped whole.

mod allocator;
mod engine;
mod system;
mod window;

pub use allocator::{Allocator, bytes_in_use};
pub use engine::{GuestHandle, JsEngine, STACK_RESERVE, stack_budget};
use kindling_vm::{Setup, parse_size};
use serde::{Deserialize, Serialize};
pub use system::{JsSystem, WebSystem};
use wasm_bindgen::prelude::*;

/// The options of `web/js/settings.ts`.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SetupRequest {
    jit: Option<String>,
    max_memory: Option<String>,
    gc_stress: Option<u32>,
}

impl SetupRequest {
    /// It leaves the stack's budget at 0.
    pub fn read(request: JsValue) -> Result<Setup, JsValue> {
        let SetupRequest { jit, max_memory, gc_stress } = from_js(request)?;
        Ok(Setup {
            jit: jit
                .as_deref()
                .map(str::parse)
                .transpose()
                .map_err(usage_error)?
                .unwrap_or_default(),
            max_memory: max_memory.as_deref().map(parse_size).transpose().map_err(usage_error)?,
            gc_stress: gc_stress.unwrap_or(0),
            ..Setup::default()
        })
    }
}

pub fn usage_error(message: String) -> JsValue {
    js_sys::TypeError::new(&message).into()
}

pub fn from_js<T: serde::de::DeserializeOwned>(value: JsValue) -> Result<T, JsValue> {
    serde_wasm_bindgen::from_value(value).map_err(|error| usage_error(error.to_string()))
}

pub fn to_js(value: &impl Serialize) -> JsValue {
    value.serialize(&serde_wasm_bindgen::Serializer::json_compatible()).unwrap_or_else(Into::into)
}
