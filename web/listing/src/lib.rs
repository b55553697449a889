//! `wasmprinter` as a Wasm file of its own, `listing.wasm`. A module's bytes go in, and its text
//! comes out. **It shares nothing with the compiler**, so a page that shows no listing never loads it.

use wasm_bindgen::prelude::*;

#[wasm_bindgen(getter_with_clone)]
pub struct Listing {
    /// The module in WebAssembly's text format.
    pub text: String,
    /// For each line of the text: the offset of its instruction in the module, or 0 if it has none.
    pub offsets: Vec<u32>,
}

#[wasm_bindgen]
pub fn list(module: &[u8]) -> Result<Listing, JsError> {
    let (config, mut text) = (wasmprinter::Config::new(), String::new());
    let lines = config.offsets_and_lines(module, &mut text);
    let lines = lines.map_err(|error| JsError::new(&error.to_string()))?;
    // The printer also gives offsets to declarations, which are in parentheses.
    let is_instruction = |line: &str| !line.trim_start().starts_with(['(', ')']);
    let offsets = lines.map(|(offset, line)| offset.filter(|_| is_instruction(line)).unwrap_or(0));
    Ok(Listing { offsets: offsets.map(|offset| offset as u32).collect(), text })
}
