//! Stores a function: its values, then its blocks with their instructions.

use std::rc::Rc;

use kindling_ir::{
    BlockData, Const, Function, Hints, InstData, Oopspec, Signature, Target, Type, Value,
};

use crate::wire::{Read, Reader, Stored, Writer, records, require, stored, unknown};

records! {
    Signature { params, result }
    Target { block, args }
    InstData { op, args, result, origin }
}

impl Stored for Hints {
    fn write(&self, writer: &mut Writer) {
        let mut hints = self.clone();
        let set = hints.flags().filter(|(_, is_set)| **is_set);
        writer.put(&set.map(|(name, _)| Rc::from(name)).collect::<Vec<Rc<str>>>());
        writer.put(&self.oopspec.as_ref().map(|it| Rc::<str>::from(it.to_string())));
    }

    fn read(reader: &mut Reader) -> Read<Hints> {
        let mut hints = Hints::default();
        for word in reader.get::<Vec<Rc<str>>>()? {
            let flag = hints.flags().find(|(name, _)| **name == *word);
            *flag.ok_or_else(|| unknown(&word))?.1 = true;
        }
        // An oopspec only allows optimizations, so a function runs as well without an unknown one.
        let oopspec = reader.get::<Option<Rc<str>>>()?.and_then(|text| Oopspec::parse(&text));
        Ok(Hints { oopspec, ..hints })
    }
}

impl Stored for Function {
    fn write(&self, writer: &mut Writer) {
        writer.put(&self.name);
        writer.put(&self.origin);
        writer.put(&self.signature);
        writer.put(&self.hints);

        writer.count(self.value_count());
        let values = (0..self.value_count() as u32).map(Value::from_u32);
        for value in values.clone() {
            writer.put(&self.ty(value));
            writer.put(&self.as_const(value).map(|constant| constant.bits));
        }
        let named = |value| Some((value, self.variable_names.get(&value)?.clone()));
        writer.put(&values.filter_map(named).collect::<Vec<_>>());

        writer.count(self.blocks.len());
        writer.put(&self.entry);
        for BlockData { params, insts, terminator, origin, cold } in self.blocks.values() {
            writer.put(params);
            writer.count(insts.len());
            insts.iter().for_each(|&inst| writer.put(&self.insts[inst]));
            writer.put(terminator);
            writer.put(origin);
            writer.put(cold);
        }
    }

    fn read(reader: &mut Reader) -> Read<Function> {
        let (name, origin): (Rc<str>, _) = reader.get()?;
        let mut function = Function::new(name, Signature::default(), origin);
        function.signature = reader.get()?;
        function.hints = reader.get()?;

        reader.counts.values = reader.count()?;
        for _ in 0..reader.counts.values {
            match reader.get::<(Type, Option<u64>)>()? {
                (ty, Some(bits)) => function.constant(Const { ty, bits }),
                (ty, None) => function.add_variable(ty),
            };
        }
        // A constant that stands twice would shift the ids of all that follow.
        require(function.value_count() == reader.counts.values as usize)?;
        for (value, name) in reader.get::<Vec<_>>()? {
            function.variable_names.insert(value, name);
        }

        reader.counts.blocks = reader.count()?;
        function.entry = reader.get()?;
        function.blocks.clear();
        for _ in 0..reader.counts.blocks {
            let (params, mut insts) = (reader.get()?, Vec::new());
            for _ in 0..reader.count()? {
                insts.push(function.insts.push(reader.get()?));
            }
            let (terminator, origin, cold) = (reader.get()?, reader.get()?, reader.get()?);
            function.blocks.push(BlockData { params, insts, terminator, origin, cold });
        }
        Ok(function)
    }
}
