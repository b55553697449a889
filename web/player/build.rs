//! Links the player so that `web/bindgen` can split it, with a stack for a thread of the usual size.

/// The player asks for no more than 1 MB of the engine's stack, and Rust's own grows slower than that.
const STACK_BYTES: u32 = 2 << 20;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if std::env::var("CARGO_CFG_TARGET_ARCH").is_ok_and(|arch| arch == "wasm32") {
        println!("cargo::rustc-link-arg-cdylib=-zstack-size={STACK_BYTES}");
        println!("cargo::rustc-link-arg-cdylib=--emit-relocs");
    }
}
