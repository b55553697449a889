//! Sizes the stack that Rust keeps in its own linear memory, and links so that `web/bindgen` can move constants.

/// Rust's stack must be as large as the largest engine stack of a run. Untouched pages cost nothing.
const STACK_BYTES: u32 = 64 << 20;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if std::env::var("CARGO_CFG_TARGET_ARCH").is_ok_and(|arch| arch == "wasm32") {
        println!("cargo::rustc-link-arg-cdylib=-zstack-size={STACK_BYTES}");
        println!("cargo::rustc-link-arg-cdylib=--emit-relocs");
    }
}
