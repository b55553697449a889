//! From the IR to WebAssembly, for the whole program and for each compiled trace.
//!
//! **What comes in leaves nothing implicit**: no `try`, `raise`, allocation or JIT op. Field and
//! item accesses become plain loads and stores, so barriers and roots are the caller's business.
//! Only `check` remains, as a branch to one fatal block for each function.
//!
//! A function goes through three plans before a byte is written: [`order`] lines its blocks up and
//! nests Wasm's labels around them, [`trees`] finds the values that can stay on the operand stack,
//! and [`locals`] gives the others a local. Nothing recurses deeper than an expression tree, whose
//! height is bounded.

mod body;
mod locals;
mod module;
mod ops;
mod order;
mod origins;
mod prims;
mod support;
mod switch;
mod trees;
mod vectors;

pub use body::Emitted;
use kindling_ir::{Function, Type};
pub use module::{program_module, trace_module, trace_sites};
pub use origins::OriginMap;

/// An estimate of the bytes that a call of the function takes on the engine's stack. A baseline
/// compiler gives each local a slot, and an optimizing one spills more the longer the code is.
pub fn frame_bytes(function: &Function) -> u32 {
    let cfg = function.cfg();
    let locals = locals::Locals::new(function, &cfg, &trees::Trees::new(function, &cfg));
    let length: usize = cfg.order.iter().map(|&block| function.blocks[block].insts.len()).sum();
    (80 + 16 * locals.types.len() + length / 4) as u32
}

fn value_type(ty: Type) -> wasm_encoder::ValType {
    match ty {
        Type::Int => wasm_encoder::ValType::I64,
        Type::Float => wasm_encoder::ValType::F64,
        Type::Ref | Type::Word => wasm_encoder::ValType::I32,
    }
}

/// The Wasm types of parameters. Cranelift stores a 32-bit argument on the stack and loads it as 64
/// bits, which stalls the processor, so those that get no register on x86-64 are passed as 64 bits.
fn passed_types(params: impl Iterator<Item = Type>) -> impl Iterator<Item = wasm_encoder::ValType> {
    const INTEGER_REGISTERS: usize = 4;
    let mut integers = 0;
    params.map(move |ty| {
        integers += usize::from(ty != Type::Float);
        value_type(if ty != Type::Float && integers > INTEGER_REGISTERS { Type::Int } else { ty })
    })
}
