//! Stores a program: what it expects of the run time, its positions, its tables and its heap.

use std::rc::Rc;

use cranelift_entity::{EntityRef, PrimaryMap};
use kindling_ir::{
    Callees, Driver, Field, FuncId, Image, Items, Layout, LayoutId, LayoutKind, Mutability, Origin,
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
        layouts,
        item_mutability,
        image,
        main,
        memory_error,
        stack_overflow,
        interface: embedding,
        // The functions below write these.
        functions: _,
        fields: _,
        callees: _,
        drivers: _,
        origins: _,
        table: _,
        routines: _,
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

    write_objects(writer, program, sources);
    write_code(writer, program);
    write_routines(writer, program);
    writer.put(main);
    writer.put(memory_error);
    writer.put(stack_overflow);
    writer.put(image);
    let is_declared = |&layout: &LayoutId| item_mutability[layout] != Mutability::Mutable;
    writer.put(&layouts.keys().filter(is_declared).collect::<Vec<_>>());
    writer.put(embedding);
}

/// What it takes to show a traceback and the objects in it.
pub fn write_objects(writer: &mut Writer, program: &Program, sources: &Sources) {
    write_origins(writer, program.origins.values().as_slice(), sources);
    write_counts(writer, program);
    program.layouts.values().for_each(|it| writer.put(it));
    program.fields.values().for_each(|it| writer.put(it));
}

pub fn write_counts(writer: &mut Writer, program: &Program) {
    let Program { functions, layouts, fields, callees, drivers, .. } = program;
    for count in [functions.len(), layouts.len(), fields.len(), callees.len(), drivers.len()] {
        writer.count(count);
    }
}

pub fn write_code(writer: &mut Writer, program: &Program) {
    program.callees.values().for_each(|it| writer.put(it));
    program.drivers.values().for_each(|it| writer.put(it));
    program.functions.values().for_each(|it| writer.put(it));
    writer.put(&program.table.iter().copied().collect::<Vec<_>>());
}

pub fn write_routines(writer: &mut Writer, program: &Program) {
    let present = |&routine| Some((routine, *program.routines.get(&routine)?));
    writer.put(&Routine::ALL.iter().filter_map(present).collect::<Vec<_>>());
}

pub fn read(reader: &mut Reader) -> Read<(Program, Sources)> {
    let _release: Rc<str> = reader.get()?;
    for (name, value) in reader.get::<Vec<(Rc<str>, u32)>>()? {
        if !interface().any(|known| known == (&name, value)) {
            return Err(unknown(&format!("{name} = {value}")));
        }
    }

    let (mut program, sources) = read_objects(reader)?;
    read_code(reader, &mut program)?;
    read_routines(reader, &mut program)?;
    program.main = reader.get()?;
    program.memory_error = reader.get()?;
    program.stack_overflow = reader.get()?;
    program.image = reader.get()?;
    if reader.version > 1 {
        for layout in reader.get::<Vec<LayoutId>>()? {
            program.item_mutability[layout] = Mutability::Immutable;
        }
    }
    if reader.version > 2 {
        program.interface = reader.get()?;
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

pub fn read_objects(reader: &mut Reader) -> Read<(Program, Sources)> {
    let (mut program, mut sources) = (Program::default(), Sources::default());
    read_origins(reader, &mut program, &mut sources)?;
    read_counts(reader)?;
    program.layouts = read_table(reader, reader.counts.layouts)?;
    program.fields = read_table(reader, reader.counts.fields)?;
    Ok((program, sources))
}

/// A table grows as it is read, so a count that is too high costs nothing.
pub fn read_counts(reader: &mut Reader) -> Read<()> {
    let (functions, layouts, fields) = (reader.get()?, reader.get()?, reader.get()?);
    let (callees, drivers) = (reader.get()?, reader.get()?);
    reader.counts = Counts { functions, layouts, fields, callees, drivers, ..reader.counts };
    Ok(())
}

pub fn read_code(reader: &mut Reader, program: &mut Program) -> Read<()> {
    program.callees = read_table(reader, reader.counts.callees)?;
    program.drivers = read_table(reader, reader.counts.drivers)?;
    program.functions = read_table(reader, reader.counts.functions)?;
    for function in reader.get::<Vec<FuncId>>()? {
        program.function_pointer(function);
    }
    Ok(())
}

pub fn read_routines(reader: &mut Reader, program: &mut Program) -> Read<()> {
    program.routines.extend(reader.get::<Vec<(Routine, FuncId)>>()?);
    Ok(())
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

/// Writes the files, and the origins by columns, which compress well. A file or a caller of 0 is none.
fn write_origins(writer: &mut Writer, origins: &[OriginData], sources: &Sources) {
    let ids = used_files(origins, sources);
    writer.count(ids.len());
    for file in ids.iter().filter_map(|&id| sources.file(id)) {
        writer.word(&file.path);
        writer.put(&file.builtin);
    }
    let places: Vec<_> = origins.iter().map(|it| sources.line_and_column(it.span)).collect();
    let file = |it: &OriginData| ids.binary_search(&it.span.file).map_or(0, |at| at as u32 + 1);
    writer.differences(origins.iter().map(file));
    writer.differences(places.iter().map(|place| place.unwrap_or_default().0));
    writer.list(&places.iter().map(|place| place.unwrap_or_default().1).collect::<Vec<_>>());
    writer.differences(origins.iter().map(|it| it.caller.map_or(0, |it| it.as_u32() + 1)));
    origins.iter().for_each(|it| writer.put(&it.function));
}

fn read_origins(reader: &mut Reader, program: &mut Program, sources: &mut Sources) -> Read<()> {
    let files = reader.count()?;
    for _ in 0..files {
        let (path, builtin): (Rc<str>, _) = reader.get()?;
        sources.add_without_text(path.as_ref().to_owned(), builtin);
    }
    program.user_files = sources.user_files();
    if reader.version > 2 {
        return read_origin_columns(reader, program, files);
    }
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

fn read_origin_columns(reader: &mut Reader, program: &mut Program, file_count: u32) -> Read<()> {
    let (files, lines) = (reader.differences()?, reader.differences()?);
    let (columns, callers) = (reader.get::<Vec<u32>>()?, reader.differences()?);
    for ((file, caller), place) in
        files.into_iter().zip(callers).zip(lines.into_iter().zip(columns))
    {
        require(file <= file_count && caller <= reader.counts.origins)?;
        let span = file.checked_sub(1).map(|it| Span::without_text(FileId::from_u32(it), place));
        let (span, caller) =
            (span.unwrap_or(Span::NONE), caller.checked_sub(1).map(Origin::from_u32));
        program.origins.push(OriginData { span, function: reader.get()?, caller });
        reader.counts.origins += 1;
    }
    Ok(())
}
