//! Writes one instruction: memory accesses, calls and checks.

use kindling_ir::{CalleesId, InstData, Items, Op, Prim, Storage, Type, Value};
use wasm_encoder::{BlockType, InstructionSink, MemArg, MemArgTarget};

use crate::body::Emitter;
use crate::support::FAULT_BITS;

impl Emitter<'_, '_> {
    /// Tells whether it left a value on the stack.
    pub fn operation(&mut self, inst: &InstData) -> bool {
        let (program, args) = (self.linker.program, &inst.args[..]);
        match inst.op {
            Op::Prim(prim) => self.prim(prim, args),
            Op::Select => {
                self.push_all(&args[1..]);
                self.push_condition(args[0], true);
                self.code().select();
            }
            Op::Check(fault) => {
                let site = inst.origin.as_u32() << FAULT_BITS | fault as u32;
                let distance = self.depth;
                self.push_condition(args[0], false);
                self.hint(false);
                // With a `br_if`, Cranelift would load the site even when the check holds.
                self.code().if_(BlockType::Empty);
                for (address, &detail) in (kindling_abi::cell::DETAILS..).step_by(8).zip(&args[1..])
                {
                    self.code().i32_const(0);
                    self.push_bits(detail);
                    store(&mut self.code(), Storage::I64, address);
                }
                self.code().i32_const(site as i32).br(distance).end();
                return false;
            }
            Op::ClassOf => self.load_from(args[0], Storage::Half, 0),
            Op::Length => self.load_from(args[0], Storage::U32, kindling_abi::LENGTH_OFFSET),
            Op::GetField(field) => {
                let field = &program.fields[field];
                self.load_from(args[0], field.storage, field.offset);
            }
            Op::LoadConstant(storage, offset) | Op::RawLoad(storage, offset) => {
                self.load_from(args[0], storage, offset);
            }
            Op::GetItem(array) | Op::GetFrozenItem(array) => {
                let items = program.items(array);
                let offset = self.push_item_address(args[0], args[1], items);
                load(&mut self.code(), items.storage, offset);
            }
            Op::Vector(vector) => {
                self.vector(vector, args);
                return !vector.writes();
            }
            Op::MemorySize => _ = self.code().memory_size(0),
            Op::MemoryGrow => {
                self.push(args[0]);
                self.code().memory_grow(0);
            }
            Op::AddressOf | Op::RefAt => self.push(args[0]),
            Op::Call(callee) => {
                self.push_arguments(args);
                let index = self.linker.function(callee);
                self.code().call(index);
                return self.linker.definition(callee).signature.result.is_some();
            }
            Op::CallIndirect(callees) => {
                let ty = self.push_indirect(callees, args);
                self.code().call_indirect(0, ty);
                return program.callees[callees].signature.result.is_some();
            }
            Op::Host(service) => {
                self.code().i32_const(service as i32);
                args.iter().for_each(|&arg| self.push_bits(arg));
                (args.len()..4).for_each(|_| _ = self.code().i64_const(0));
                let host = self.linker.host();
                self.code().call(host);
            }
            op => {
                self.write(op, args);
                return false;
            }
        }
        true
    }

    fn write(&mut self, op: Op, args: &[Value]) {
        let program = self.linker.program;
        match op {
            Op::SetField(field) => {
                let field = &program.fields[field];
                self.push(args[0]);
                self.store(field.storage, field.offset, args[1]);
            }
            Op::RawStore(storage, offset) => {
                self.push(args[0]);
                self.store(storage, offset, args[1]);
            }
            Op::SetItem(array) => {
                let items = program.items(array);
                let offset = self.push_item_address(args[0], args[1], items);
                self.store(items.storage, offset, args[2]);
            }
            Op::CopyItems(array) => {
                let items = program.items(array);
                let offset = self.push_item_address(args[1], args[3], items);
                self.code().i32_const(offset as i32).i32_add();
                let offset = self.push_item_address(args[0], args[2], items);
                self.code().i32_const(offset as i32).i32_add();
                self.push_scaled(args[4], items.storage);
                let copy = self.linker.copy();
                self.code().call(copy);
            }
            Op::RawCopy => {
                self.push_all(args);
                self.code().memory_copy(0, 0);
            }
            Op::RawFill => {
                self.push_all(args);
                self.code().memory_fill(0);
            }
            _ => unreachable!("{} still has a {}", self.function.name, op.name()),
        }
    }

    /// Pushes the arguments and then the pointer, and gives the index of the callee's type.
    pub fn push_indirect(&mut self, callees: CalleesId, args: &[Value]) -> u32 {
        self.push_arguments(&args[1..]);
        self.push(args[0]);
        self.linker.type_index(&self.linker.program.callees[callees].signature)
    }

    pub fn push_bits(&mut self, value: Value) {
        self.push(value);
        match self.function.ty(value) {
            Type::Int => {}
            Type::Float => _ = self.code().i64_reinterpret_f64(),
            Type::Ref | Type::Word => _ = self.code().i64_extend_i32_u(),
        }
    }

    /// Pushes the part of an item's address that varies, and gives the rest.
    fn push_item_address(&mut self, array: Value, index: Value, items: Items) -> u32 {
        if let Some(index) = self.bits(index) {
            self.push(array);
            return items.offset.wrapping_add((index as u32).wrapping_mul(items.storage.size()));
        }
        if let Some(address) = self.bits(array) {
            self.push_scaled(index, items.storage);
            return items.offset + address as u32;
        }
        self.push(array);
        self.push_scaled(index, items.storage);
        self.code().i32_add();
        items.offset
    }

    fn push_scaled(&mut self, count: Value, storage: Storage) {
        if let Some(count) = self.bits(count) {
            self.code().i32_const((count as u32).wrapping_mul(storage.size()) as i32);
            return;
        }
        self.prim(Prim::IntToWord, &[count]);
        if storage.size() > 1 {
            self.code().i32_const(storage.size().ilog2() as i32).i32_shl();
        }
    }

    fn load_from(&mut self, base: Value, storage: Storage, offset: u32) {
        self.push(base);
        load(&mut self.code(), storage, offset);
    }

    fn store(&mut self, storage: Storage, offset: u32, value: Value) {
        // A float that is kept as its bits need not pass through an integer register.
        let (storage, value) = match self.nested(value) {
            Some(InstData { op: Op::Prim(Prim::FloatToBits), args, .. })
                if storage == Storage::I64 =>
            {
                (Storage::F64, args[0])
            }
            _ => (storage, value),
        };
        self.push(value);
        store(&mut self.code(), storage, offset);
    }
}

pub fn load(code: &mut InstructionSink, storage: Storage, offset: u32) {
    let at = memory_argument(storage, offset);
    match storage {
        Storage::I8 => code.i64_load8_s(at),
        Storage::U8 => code.i64_load8_u(at),
        Storage::I16 => code.i64_load16_s(at),
        Storage::U16 => code.i64_load16_u(at),
        Storage::I32 => code.i64_load32_s(at),
        Storage::U32 => code.i64_load32_u(at),
        Storage::I64 => code.i64_load(at),
        Storage::F64 => code.f64_load(at),
        Storage::Byte => code.i32_load8_u(at),
        Storage::Half => code.i32_load16_u(at),
        Storage::Ref | Storage::Word => code.i32_load(at),
    };
}

pub fn store(code: &mut InstructionSink, storage: Storage, offset: u32) {
    let at = memory_argument(storage, offset);
    match storage {
        Storage::I8 | Storage::U8 => code.i64_store8(at),
        Storage::I16 | Storage::U16 => code.i64_store16(at),
        Storage::I32 | Storage::U32 => code.i64_store32(at),
        Storage::I64 => code.i64_store(at),
        Storage::F64 => code.f64_store(at),
        Storage::Byte => code.i32_store8(at),
        Storage::Half => code.i32_store16(at),
        Storage::Ref | Storage::Word => code.i32_store(at),
    };
}

fn memory_argument(storage: Storage, offset: u32) -> MemArg {
    let (offset, align) = (offset.into(), storage.size().ilog2());
    MemArg { offset, align, target: MemArgTarget::Memory(0), ordering: None }
}
