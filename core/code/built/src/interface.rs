//! Stores a program's exports and externs.

use std::rc::Rc;

use kindling_abi::MAILBOX_SLOTS;
use kindling_abi::interface::{HandleClass, Interface, Prototype, ValueKind, ValueType};

use crate::ops::variants;
use crate::wire::{Read, Reader, Stored, Writer, records, require, stored, unknown};

records! {
    Prototype { name, params, result }
    HandleClass { name, parent }
    ValueType { kind, is_optional }
}

variants!(write_kind, read_kind: ValueKind {
    "none" None,
    "bool" Bool,
    "int" Int,
    "float" Float,
    "str" Str,
    "bytes" Bytes,
    "handle" Handle(class),
});

stored! {
    ValueKind: |it, writer| write_kind(it, writer), |reader| read_kind(reader);
    String: |it, writer| writer.word(it), |reader| Ok(reader.get::<Rc<str>>()?.to_string());
    Rc<Interface>: |it, writer| {
        let Interface { exports, externs, classes, lacks_entry_point } = &**it;
        writer.put(exports);
        writer.put(externs);
        writer.put(classes);
        writer.put(lacks_entry_point);
    }, |reader| {
        let (exports, externs, classes) = (reader.get()?, reader.get()?, reader.get()?);
        let interface = Interface { exports, externs, classes, lacks_entry_point: reader.get()? };
        require(is_consistent(&interface)).map(|()| interface.into())
    };
}

fn is_consistent(Interface { exports, externs, classes, .. }: &Interface) -> bool {
    let is_known =
        |ty: &ValueType| !matches!(ty.kind, ValueKind::Handle(it) if it as usize >= classes.len());
    let fits = |Prototype { params, result, .. }: &Prototype| {
        params.len() <= MAILBOX_SLOTS as usize
            && params.iter().map(|param| &param.1).chain([result]).all(is_known)
    };
    exports.iter().chain(externs).all(fits)
        && (0..).zip(classes).all(|(index, class)| class.parent.is_none_or(|it| it < index))
}
