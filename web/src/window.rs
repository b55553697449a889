//! Lets the compiler load and store in the guest's memory with no JavaScript in between.
//!
//! A module has only one memory on older engines, so a small module of its own does it. That puts
//! its two functions into the compiler's table, over two that only hold their slots.

use std::hint::black_box;

use kindling_core::link;
use wasm_encoder::{
    BlockType, CodeSection, ConstExpr, ElementSection, Elements, Function, FunctionSection,
    ImportSection, InstructionSink, MemArg, MemArgTarget, MemoryType, Module, RefType, TableType,
    TypeSection, ValType,
};

/// Each takes an address and a size of 1, 2, 4 or 8 bytes.
#[derive(Clone, Copy)]
pub struct Window {
    pub load: extern "C" fn(u32, u32) -> u64,
    pub store: extern "C" fn(u32, u32, u64),
}

extern "C" fn load_slot(_: u32, _: u32) -> u64 {
    unreachable!("a load with no guest")
}

extern "C" fn store_slot(_: u32, _: u32, _: u64) {
    unreachable!("a store with no guest")
}

const ANYWHERE: MemArg =
    MemArg { offset: 0, align: 0, target: MemArgTarget::Memory(0), ordering: None };

impl Window {
    /// It works once its [`module`](Self::module) is instantiated.
    pub fn new() -> Window {
        // Rust must call through the table, and assume nothing of what is there.
        black_box(Window { load: load_slot, store: store_slot })
    }

    /// Imports the guest's memory and the compiler's table.
    pub fn module(self) -> Vec<u8> {
        use ValType::{I32, I64};
        let mut types = TypeSection::new();
        types.ty().function([I32, I32], [I64]);
        types.ty().function([I32, I32, I64], []);

        let (minimum, maximum, shared) = (0, None, false);
        let memory = MemoryType { minimum, maximum, shared, memory64: false, page_size_log2: None };
        let element_type = RefType::FUNCREF;
        let table = TableType { element_type, minimum, maximum, shared, table64: false };
        let mut imports = ImportSection::new();
        imports.import(link::MODULE, link::MEMORY, memory).import(link::MODULE, link::TABLE, table);

        let mut elements = ElementSection::new();
        for (function, slot) in [(0, self.load as usize), (1, self.store as usize)] {
            let functions = Elements::Functions(vec![function].into());
            elements.active(None, &ConstExpr::i32_const(slot as i32), functions);
        }

        let load = for_each_size(|code, size| {
            match size {
                1 => code.i64_load8_u(ANYWHERE),
                2 => code.i64_load16_u(ANYWHERE),
                4 => code.i64_load32_u(ANYWHERE),
                _ => code.i64_load(ANYWHERE),
            };
        });
        let store = for_each_size(|code, size| {
            match size {
                1 => code.local_get(2).i64_store8(ANYWHERE),
                2 => code.local_get(2).i64_store16(ANYWHERE),
                4 => code.local_get(2).i64_store32(ANYWHERE),
                _ => code.local_get(2).i64_store(ANYWHERE),
            };
        });

        let mut module = Module::new();
        module.section(&types).section(&imports);
        module.section(FunctionSection::new().function(0).function(1)).section(&elements);
        module.section(CodeSection::new().function(&load).function(&store));
        module.finish()
    }

    pub fn read(self, address: u32, into: &mut [u8]) {
        let (words, rest) = into.as_chunks_mut();
        let mut at = address;
        for word in words {
            (*word, at) = ((self.load)(at, 8).to_le_bytes(), at + 8);
        }
        (at..).zip(rest).for_each(|(at, byte)| *byte = (self.load)(at, 1) as u8);
    }

    pub fn write(self, address: u32, bytes: &[u8]) {
        let (words, rest) = bytes.as_chunks();
        let mut at = address;
        for &word in words {
            (self.store)(at, 8, u64::from_le_bytes(word));
            at += 8;
        }
        (at..).zip(rest).for_each(|(at, &byte)| (self.store)(at, 1, byte.into()));
    }
}

/// A function that picks its access by its second parameter. `access` finds the address on the stack.
fn for_each_size(access: impl Fn(&mut InstructionSink, i32)) -> Function {
    let mut function = Function::new([]);
    let mut code = function.instructions();
    for size in [4, 8, 2, 1] {
        code.local_get(1).i32_const(size).i32_eq().if_(BlockType::Empty).local_get(0);
        access(&mut code, size);
        code.return_().end();
    }
    code.unreachable().end();
    function
}
