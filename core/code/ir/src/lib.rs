//! The one low-level IR, shared by the program, the jitcodes and compiled traces.
//!
//! A [`Program`] holds functions in SSA form with block parameters, the layouts of heap objects and
//! the prebuilt heap. Values are `int`, `float`, `ref` or `word`; constants are values that belong
//! to no block. Every instruction keeps its [`Origin`]: a source span and an inlining chain.
//!
//! Nothing is checked implicitly: a load from a null `ref` or outside an array is undefined, so
//! `lower` puts a `check` before each. Exceptions are implicit until the back end makes them
//! explicit: an instruction that raises leaves the function, unless [`Terminator::Try`] follows it.

mod analyses;
mod builder;
mod call_graph;
mod cfg;
mod entities;
mod function;
mod heap;
mod hints;
mod liveness;
pub mod loops;
pub mod message;
mod oopspec;
mod op;
mod prim;
mod program;
pub mod sequences;
mod signature;
pub mod text;
mod vector;
pub mod verify;

pub use analyses::Tracked;
pub use builder::Builder;
pub use call_graph::{CallGraph, Callee, entries, roots};
pub use cfg::{Cfg, Dominators};
pub use entities::{
    Block, CalleesId, Const, DriverId, FieldId, FuncId, Inst, LayoutId, Origin, Storage, Type,
    Value,
};
pub use function::{Args, BlockData, Function, InstData, Signature, Target, Terminator, ValueDef};
pub use heap::{Field, Image, Items, Layout, LayoutKind, Mutability, Place, first_word};
pub use hints::Hints;
pub use kindling_abi::{Gc, Routine, Service};
pub use liveness::Liveness;
pub use oopspec::{Builtin, Oopspec, ShaderStage};
pub use op::{Fault, Op, Purity};
pub use prim::Prim;
pub use program::{Callback, Callees, Declarations, Driver, OriginData, Program};
pub use signature::OpSignature;
pub use vector::Vector;
