//! Stores a program: what it expects of the run time, its positions, its tables and its heap.

use std::rc::Rc;

use cranelift_entity::{EntityRef, PrimaryMap};
use kindling_ir::{
    Callees, Driver, Field, FuncId, Image, Items, Layout, LayoutId, LayoutKind, Mutability,
    OriginData, Program, Routine, verify,
};
use kindling_source::{FileId, Sources, Span};

use crate::wire::{Counts, Read, Reader, Stored, Writer, records, require, stored, unknown};

records! {
    Items { storage, offset }
    Field {
        name, owner, offset, storage, mutability, frozen_items, virtualizable, virtualizable_items
    }
    Callees { signature, functions, reaches_traces }
}

stored! {
    Layout: |Layout {
        name, kind: _, parent, last_subclass, fields, fixed_size, items, token, finalizer, weak
    }, writer| {
        writer.put(name);
        writer.put(parent);
        writer.put(last_subclass);
        writer.put(fields);
        writer.put(fixed_size);
        writer.put(items);
        writer.put(token);
        writer.put(finalizer);
        writer.put(weak);
    }, |reader| {
        let stored = Layout {
            name: reader.get()?,
            kind: LayoutKind::Instance,
            parent: reader.get()?,
            last_subclass: reader.get()?,
            fields: reader.get()?,
            fixed_size: reader.get()?,
            items: reader.get()?,
            token: reader.get()?,
            finalizer: reader.get()?,
            weak: reader.get()?,
        };
        let kind = LayoutKind::of_stored(&stored.name, stored.items.is_some(), stored.weak);
        Ok(Layout { kind, ..stored })
    };
    Driver: |Driver { name, greens, reds, auto_reds, virtualizable, callbacks }, writer| {
        writer.put(name);
        writer.put(greens);
        writer.put(reds);
        writer.put(auto_reds);
        writer.put(virtualizable);
        callbacks.iter().for_each(|callback| writer.put(callback));
    }, |reader| {
        let (name, greens, reds) = (reader.get()?, reader.get()?, reader.get()?);
        let (auto_reds, virtualizable, mut callbacks) = (reader.get()?, reader.get()?, [None; 4]);
        for callback in callbacks.iter_mut().take(if reader.version == 1 { 2 } else { 4 }) {
            *callback = reader.get()?;
        }
        Ok(Driver { name, greens, reds, auto_reds, virtualizable, callbacks })
    };
    Image: |Image { bytes, objects }, writer| {
        writer.blob(bytes);
        writer.put(objects);
    }, |reader| Ok(Image { bytes: reader.blob()?.to_vec(), objects: reader.get()? });
}

/// The constants that lowered code has built in, the collector's above all.
fn interface() -> impl Iterator<Item = (&'static str, u32)> {
    let heap = [("IMAGE", kindling_abi::IMAGE), ("ITEMS_OFFSET", kindling_abi::ITEMS_OFFSET)];
    kindling_abi::NAMED.iter().copied().chain(heap)
}

pub fn write(writer: &mut Writer, program: &Program, sources: &Sources) {
    let Program {
        functions,
        layouts,
        fields,
        item_mutability,
        callees,
        drivers,
        origins,
        image,
        table,
        main,
        routines,
        memory_error,
        stack_overflow,
        // The reader derives these from the list of files.
        user_files: _,
        // Later stages set these.
        exports: _,
        start: _,
        invoke: _,
        polls: _,
    } = program;
    writer.word(env!("CARGO_PKG_VERSION"));
    let constants = interface().map(|(name, value)| (Rc::<str>::from(name), value));
    writer.put(&constants.collect::<Vec<_>>());

    write_origins(writer, origins.values().as_slice(), sources);
    for count in [functions.len(), layouts.len(), fields.len(), callees.len(), drivers.len()] {
        writer.count(count);
    }
    layouts.values().for_each(|it| writer.put(it));
    fields.values().for_each(|it| writer.put(it));
    callees.values().for_each(|it| writer.put(it));
    drivers.values().for_each(|it| writer.put(it));
    functions.values().for_each(|it| writer.put(it));
    writer.put(&table.iter().copied().collect::<Vec<_>>());
    let present = |&routine| Some((routine, *routines.get(&routine)?));
    writer.put(&Routine::ALL.iter().filter_map(present).collect::<Vec<_>>());
    writer.put(main);
    writer.put(memory_error);
    writer.put(stack_overflow);
    writer.put(image);
    let is_declared = |&layout: &LayoutId| item_mutability[layout] != Mutability::Mutable;
    writer.put(&layouts.keys().filter(is_declared).collect::<Vec<_>>());
}

pub fn read(reader: &mut Reader) -> Read<(Program, Sources)> {
    let _release: Rc<str> = reader.get()?;
    for (name, value) in reader.get::<Vec<(Rc<str>, u32)>>()? {
        if !interface().any(|known| known == (&name, value)) {
            return Err(unknown(&format!("{name} = {value}")));
        }
    }

    let (mut program, mut sources) = (Program::default(), Sources::default());
    read_origins(reader, &mut program, &mut sources)?;
    let (functions, layouts, fields) = (reader.count()?, reader.count()?, reader.count()?);
    let (callees, drivers) = (reader.count()?, reader.count()?);
    reader.counts = Counts { functions, layouts, fields, callees, drivers, ..reader.counts };
    program.layouts = read_table(reader, layouts)?;
    program.fields = read_table(reader, fields)?;
    program.callees = read_table(reader, callees)?;
    program.drivers = read_table(reader, drivers)?;
    program.functions = read_table(reader, functions)?;
    for function in reader.get::<Vec<FuncId>>()? {
        program.function_pointer(function);
    }
    for (routine, function) in reader.get::<Vec<_>>()? {
        program.routines.insert(routine, function);
    }
    program.main = reader.get()?;
    program.memory_error = reader.get()?;
    program.stack_overflow = reader.get()?;
    program.image = reader.get()?;
    if reader.version > 1 {
        for layout in reader.get::<Vec<LayoutId>>()? {
            program.item_mutability[layout] = Mutability::Immutable;
        }
    }
    // Version 1 has stored the oopspecs of the user's functions too.
    for id in program.functions.keys() {
        if program.is_users(program.functions[id].origin) {
            program.functions[id].hints.oopspec = None;
        }
    }
    require(program.main.is_some() && verify::program(&program).is_ok())?;
    Ok((program, sources))
}

fn read_table<K: EntityRef, V: Stored>(reader: &mut Reader, count: u32) -> Read<PrimaryMap<K, V>> {
    let mut table = PrimaryMap::new();
    for _ in 0..count {
        table.push(reader.get()?);
    }
    Ok(table)
}

/// The files that some code comes from, in the order of their ids.
pub fn used_files(origins: &[OriginData], sources: &Sources) -> Vec<FileId> {
    let used = origins.iter().map(|origin| origin.span.file);
    let mut ids: Vec<FileId> = used.filter(|&id| sources.file(id).is_some()).collect();
    ids.sort();
    ids.dedup();
    ids
}

/// Writes the files and the origins. An origin's file 0 stands for none.
fn write_origins(writer: &mut Writer, origins: &[OriginData], sources: &Sources) {
    let ids = used_files(origins, sources);
    writer.count(ids.len());
    for file in ids.iter().filter_map(|&id| sources.file(id)) {
        writer.word(&file.path);
        writer.put(&file.builtin);
    }
    writer.count(origins.len());
    for OriginData { span, function, caller } in origins {
        writer.count(ids.binary_search(&span.file).map_or(0, |index| index + 1));
        if let Some(position) = sources.line_and_column(*span) {
            writer.put(&position);
        }
        writer.put(function);
        writer.put(caller);
    }
}

fn read_origins(reader: &mut Reader, program: &mut Program, sources: &mut Sources) -> Read<()> {
    let files = reader.count()?;
    for _ in 0..files {
        let (path, builtin): (Rc<str>, _) = reader.get()?;
        sources.add_without_text(path.as_ref().to_owned(), builtin);
    }
    program.user_files = sources.user_files();
    for _ in 0..reader.count()? {
        let span = match reader.below(files + 1)?.checked_sub(1) {
            Some(file) => Span::without_text(FileId::from_u32(file), reader.get()?),
            None => Span::NONE,
        };
        // A caller can only be an earlier origin, so no chain is a cycle.
        program.origins.push(OriginData { span, function: reader.get()?, caller: reader.get()? });
        reader.counts.origins += 1;
    }
    Ok(())
}
