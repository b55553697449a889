//! Stores the jitcodes of an executable.

use std::collections::BTreeMap;
use std::hash::Hash;
use std::rc::Rc;

use cranelift_entity::SecondaryMap;
use fixedbitset::FixedBitSet;
use kindling_analysis::{Effects, Raises};
use kindling_ir::{Block, FuncId};
use kindling_jitcodes::{CallClass, CallTable, Glue, JitCode, JitCodes, Portal, Residual};
use rustc_hash::FxHashMap;

use crate::ops::variants;
use crate::wire::{Read, Reader, Stored, Writer, records, stored, unknown};

records! {
    JitCodes { calls, portals, glue }
    CallTable { codes, classes, effects, texts }
    Glue { leave, poll, finish, resume, interpreters, handles, holder, requests, finalizes }
    Effects {
        fields_read, fields_written, items_read, items_written, raises, collects, forces,
        invalidates, external, enters_portal, recursive
    }
}

variants!(write_class, read_class: CallClass {
    "regular" Regular,
    "recursive" Recursive(driver),
    "residual" Residual(reason),
    "elidable" Elidable,
    "loop_invariant" LoopInvariant,
    "not_in_trace" NotInTrace,
});

variants!(write_residual, read_residual: Residual {
    "dont_look_inside" DontLookInside,
    "host" CallsHost,
    "raw" RawMemory,
    "loop" Loop,
});

variants!(write_raises, read_raises: Raises {
    "never" Never,
    "on_exhaustion" OnExhaustion,
    "anything" Anything,
});

stored! {
    CallClass: |it, writer| write_class(it, writer), |reader| read_class(reader);
    Residual: |it, writer| write_residual(it, writer), |reader| read_residual(reader);
    Raises: |it, writer| write_raises(it, writer), |reader| read_raises(reader);
    JitCode: |it, writer| writer.put(&it.function), |reader| reader.get().map(JitCode::new);
    // The header stands outside its function, where the reader knows of no blocks.
    Portal: |it, writer| writer.put(&((it.driver, it.function), it.header.as_u32())), |reader| {
        let ((driver, function), header) = reader.get()?;
        Ok(Portal { driver, function, header: Block::from_u32(header) })
    };
    FixedBitSet: |it, writer| writer.put(&it.ones().collect::<Vec<_>>()), |reader| {
        let limit = reader.counts.fields.max(reader.counts.layouts);
        (0..reader.count()?).map(|_| Ok(reader.below(limit)? as usize)).collect()
    };
    SecondaryMap<FuncId, Effects>: |it, writer| {
        let known = it.iter().filter(|(_, effects)| **effects != Effects::default());
        write_pairs(writer, known.collect::<BTreeMap<_, _>>().iter().map(|(id, it)| (id, *it)));
    }, |reader| Ok(reader.get::<Vec<_>>()?.into_iter().collect());
}

fn write_pairs<'p, K: Stored + 'p, V: Stored + 'p>(
    writer: &mut Writer,
    pairs: impl ExactSizeIterator<Item = (&'p K, &'p V)>,
) {
    writer.count(pairs.len());
    for (key, value) in pairs {
        writer.put(key);
        writer.put(value);
    }
}

impl<K: Stored + Ord, V: Stored> Stored for BTreeMap<K, V> {
    fn write(&self, writer: &mut Writer) {
        write_pairs(writer, self.iter());
    }

    fn read(reader: &mut Reader) -> Read<Self> {
        Ok(reader.get::<Vec<_>>()?.into_iter().collect())
    }
}

impl<K: Stored + Ord + Hash, V: Stored> Stored for FxHashMap<K, V> {
    fn write(&self, writer: &mut Writer) {
        write_pairs(writer, self.iter().collect::<BTreeMap<_, _>>().into_iter());
    }

    fn read(reader: &mut Reader) -> Read<Self> {
        Ok(reader.get::<Vec<_>>()?.into_iter().collect())
    }
}
