//! Inserts instructions at a position in a function.

use crate::{
    Block, Const, Fault, Function, Inst, InstData, Op, Origin, Prim, Storage, Target, Terminator,
    Type, Value,
};

pub struct Builder<'f> {
    pub function: &'f mut Function,
    /// The origin of every instruction that is inserted.
    pub origin: Origin,
    block: Block,
    index: usize,
}

impl<'f> Builder<'f> {
    /// Inserts before the instruction at `index` of `block`.
    pub fn at(function: &'f mut Function, block: Block, index: usize, origin: Origin) -> Self {
        Builder { function, origin, block, index }
    }

    /// Inserts at the end of the entry block.
    pub fn new(function: &'f mut Function) -> Self {
        let (entry, origin) = (function.entry, function.origin);
        let index = function.blocks[entry].insts.len();
        Builder::at(function, entry, index, origin)
    }

    pub fn block(&self) -> Block {
        self.block
    }

    pub fn index(&self) -> usize {
        self.index
    }

    /// Moves to the end of a block.
    pub fn switch_to(&mut self, block: Block) {
        self.block = block;
        self.index = self.function.blocks[block].insts.len();
    }

    pub fn add_block(&mut self, params: &[Type]) -> Block {
        self.function.add_block(params)
    }

    pub fn add_cold_block(&mut self, params: &[Type]) -> Block {
        let block = self.add_block(params);
        self.function.blocks[block].cold = true;
        block
    }

    pub fn param(&self, block: Block, index: usize) -> Value {
        self.function.blocks[block].params[index]
    }

    pub fn constant(&mut self, constant: Const) -> Value {
        self.function.constant(constant)
    }

    pub fn int(&mut self, value: i64) -> Value {
        self.constant(Const::int(value))
    }

    pub fn word(&mut self, value: u32) -> Value {
        self.constant(Const::word(value))
    }

    pub fn null(&mut self) -> Value {
        self.constant(Const::NULL)
    }

    pub fn insert(&mut self, op: Op, args: &[Value], result: Option<Type>) -> Option<Value> {
        let result = result.map(|ty| self.function.add_variable(ty));
        self.insert_defining(op, args, result);
        result
    }

    /// Inserts an instruction whose result is a value that exists already and has no definition.
    pub fn insert_defining(&mut self, op: Op, args: &[Value], result: Option<Value>) {
        let data = InstData { op, args: args.into(), result, origin: self.origin };
        let inst = self.function.insts.push(data);
        self.append(inst);
    }

    /// Links an instruction that exists already, and stands in no block.
    pub fn append(&mut self, inst: Inst) {
        self.function.blocks[self.block].insts.insert(self.index, inst);
        self.index += 1;
    }

    pub fn value(&mut self, op: Op, args: &[Value], ty: Type) -> Value {
        let result = self.function.add_variable(ty);
        self.insert_defining(op, args, Some(result));
        result
    }

    pub fn effect(&mut self, op: Op, args: &[Value]) {
        self.insert_defining(op, args, None);
    }

    pub fn prim(&mut self, prim: Prim, args: &[Value]) -> Value {
        self.value(prim.into(), args, prim.result())
    }

    /// A primitive whose second argument is a constant with these bits.
    pub fn prim_with(&mut self, prim: Prim, left: Value, bits: u64) -> Value {
        let right = self.constant(Const { ty: prim.params()[1], bits });
        self.prim(prim, &[left, right])
    }

    pub fn check(&mut self, fault: Fault, condition: Value) {
        self.check_with(fault, condition, &[]);
    }

    pub fn check_with(&mut self, fault: Fault, condition: Value, details: &[Value]) {
        self.effect(Op::Check(fault), &[&[condition], details].concat());
    }

    pub fn load(&mut self, storage: Storage, base: Value, offset: u32) -> Value {
        self.value(Op::RawLoad(storage, offset), &[base], storage.ty())
    }

    pub fn store(&mut self, storage: Storage, base: Value, offset: u32, value: Value) {
        self.effect(Op::RawStore(storage, offset), &[base, value]);
    }

    /// Loads from a fixed address.
    pub fn load_cell(&mut self, storage: Storage, address: u32) -> Value {
        let base = self.word(0);
        self.load(storage, base, address)
    }

    pub fn store_cell(&mut self, storage: Storage, address: u32, value: Value) {
        let base = self.word(0);
        self.store(storage, base, address, value);
    }

    /// Any value as the `int` with its bits. The collector does not see a `ref` in that form.
    pub fn encode_bits(&mut self, value: Value) -> Value {
        match self.function.ty(value) {
            Type::Int => value,
            Type::Float => self.prim(Prim::FloatToBits, &[value]),
            Type::Word => self.prim(Prim::WordToInt, &[value]),
            Type::Ref => {
                let address = self.value(Op::AddressOf, &[value], Type::Word);
                self.prim(Prim::WordToInt, &[address])
            }
        }
    }

    pub fn decode_bits(&mut self, bits: Value, ty: Type) -> Value {
        match ty {
            Type::Int => bits,
            Type::Float => self.prim(Prim::BitsToFloat, &[bits]),
            Type::Word => self.prim(Prim::IntToWord, &[bits]),
            Type::Ref => {
                let address = self.prim(Prim::IntToWord, &[bits]);
                self.value(Op::RefAt, &[address], Type::Ref)
            }
        }
    }

    /// Adds one to the 64-bit counter at an address.
    pub fn increment(&mut self, address: u32) {
        self.add_to(address, 1);
    }

    /// Adds to the 64-bit counter at an address.
    pub fn add_to(&mut self, address: u32, amount: u64) {
        let count = self.load_cell(Storage::I64, address);
        let count = self.prim_with(Prim::IntAdd, count, amount);
        self.store_cell(Storage::I64, address, count);
    }

    pub fn terminate(&mut self, terminator: Terminator) {
        let block = &mut self.function.blocks[self.block];
        block.terminator = terminator;
        block.origin = self.origin;
    }

    pub fn jump(&mut self, block: Block, args: &[Value]) {
        self.terminate(Terminator::Jump(Target::new(block, args)));
    }

    pub fn branch(&mut self, condition: Value, yes: impl Into<Target>, no: impl Into<Target>) {
        self.terminate(Terminator::Branch { condition, yes: yes.into(), no: no.into() });
    }

    /// Inserts `if condition { body }` as a cold path, and goes on after it.
    pub fn rarely(&mut self, condition: Value, body: impl FnOnce(&mut Self)) {
        self.when(condition, |builder| {
            builder.function.blocks[builder.block].cold = true;
            body(builder);
        });
    }

    /// Inserts `if condition { body }` as a path that is not cold, and goes on after it.
    pub fn when(&mut self, condition: Value, body: impl FnOnce(&mut Self)) {
        let rest = self.function.split_block(self.block, self.index);
        let path = self.add_block(&[]);
        self.branch(condition, path, rest);
        self.switch_to(path);
        body(self);
        self.jump(rest, &[]);
        (self.block, self.index) = (rest, 0);
    }
}
