//! Kindling behind wasm-bindgen.
