//! Values that have turned out to be other values.

use cranelift_entity::EntityRef;
use kindling_ir::{Block, Function, Value};

#[derive(Default)]
pub struct Aliases {
    /// What each value stands for. One that is no alias has itself here, or lies past the end.
    targets: Vec<Value>,
}

impl Aliases {
    pub fn set(&mut self, alias: Value, target: Value) {
        let known = self.targets.len();
        self.targets.extend((known..=alias.index()).map(Value::new));
        self.targets[alias.index()] = self.resolve(target);
    }

    pub fn resolve(&self, mut value: Value) -> Value {
        while let Some(&target) = self.targets.get(value.index()).filter(|&&it| it != value) {
            value = target;
        }
        value
    }

    /// A value without a name takes that of its first alias that has one.
    pub fn pass_names(&self, function: &mut Function) {
        if !function.variable_names.is_empty() {
            for alias in (0..self.targets.len()).map(Value::new) {
                function.pass_name(alias, self.resolve(alias));
            }
        }
    }

    /// Rewrites the uses in these blocks.
    pub fn apply(&self, function: &mut Function, blocks: &[Block]) {
        if self.targets.is_empty() {
            return;
        }
        self.pass_names(function);
        for &block in blocks {
            let block = &mut function.blocks[block];
            for &inst in &block.insts {
                function.insts[inst].args.iter_mut().for_each(|arg| *arg = self.resolve(*arg));
            }
            block.terminator.map_uses(|value| self.resolve(value));
        }
    }
}
