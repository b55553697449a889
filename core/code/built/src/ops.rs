//! The words for ops and what they refer to. **A word keeps its meaning in every later release**:
//! when the IR drops or changes an op, its word is read as what replaces it.

use std::rc::Rc;

use kindling_ir::{
    Fault, Mutability, Op, Prim, Routine, Service, Storage, Terminator, Type, Vector,
};

use crate::wire::{Read, Reader, Stored, Writer, stored, unknown};

macro_rules! named {
    ($($type:ident in $all:expr;)*) => {
        stored! {$(
            $type: |it, writer| writer.word(it.name()), |reader| reader.choice($all, $type::name);
        )*}
    };
}

named! {
    Prim in Prim::ALL;
    Service in Service::ALL;
    Vector in Vector::ALL;
    Routine in Routine::ALL;
    Fault in &Fault::ALL;
    Storage in &Storage::ALL;
}

/// Writes a variant as its word and then its fields, and reads it back.
macro_rules! variants {
    ($write:ident, $read:ident: $type:ident {
        $($word:literal $variant:ident $(($($item:ident),*))? $({$($field:ident),*})?,)*
    }) => {
        fn $write(it: &$type, writer: &mut Writer) {
            match it {$(
                $type::$variant $(($($item),*))? $({$($field),*})? => {
                    writer.word($word);
                    $($(writer.put($item);)*)?
                    $($(writer.put($field);)*)?
                }
            )*}
        }

        fn $read(reader: &mut Reader) -> Read<$type> {
            Ok(match &*reader.get::<Rc<str>>()? {
                $($word => {
                    $($(let $item = reader.get()?;)*)?
                    $type::$variant $(($($item),*))? $({$($field: reader.get()?),*})?
                })*
                word => return Err(unknown(word)),
            })
        }
    };
}

pub(crate) use variants;

variants!(write_op, read_op: Op {
    "prim" Prim(prim),
    "select" Select,
    "check" Check(fault),
    "new" New(layout),
    "new_array" NewArray(layout),
    "class_of" ClassOf,
    "length" Length,
    "get_field" GetField(field),
    "set_field" SetField(field),
    "get_item" GetItem(layout),
    "get_frozen_item" GetFrozenItem(layout),
    "set_item" SetItem(layout),
    "copy_items" CopyItems(layout),
    "load_constant" LoadConstant(storage, offset),
    "raw_load" RawLoad(storage, offset),
    "raw_store" RawStore(storage, offset),
    "raw_copy" RawCopy,
    "raw_fill" RawFill,
    "vector" Vector(vector),
    "memory_size" MemorySize,
    "memory_grow" MemoryGrow,
    "address_of" AddressOf,
    "ref_at" RefAt,
    "keep_alive" KeepAlive,
    "finalize" Finalize,
    "raising" Raising,
    "call" Call(function),
    "call_indirect" CallIndirect(callees),
    "call_if" CallIf(function),
    "call_if_zero" CallIfZero(function),
    "host" Host(service),
    "merge_point" MergePoint(driver),
    "loop_header" LoopHeader(driver),
    "promote" Promote,
    "sample" Sample,
    "we_are_jitted" WeAreJitted,
    "is_constant" IsConstant,
    "is_virtual" IsVirtual,
    "assert_green" AssertGreen,
    "record_exact_class" RecordExactClass,
    "jit_debug" JitDebug,
    "access_directly" AccessDirectly,
    "force_virtualizable" ForceVirtualizable(token),
});

variants!(write_terminator, read_terminator: Terminator {
    "jump" Jump(target),
    "branch" Branch { condition, yes, no },
    "switch" Switch { value, cases, default },
    "try" Try { normal, handler },
    "return" Return(result),
    "raise" Raise(exception),
    "tail_call" TailCall { callee, args },
    "tail_call_indirect" TailCallIndirect { callees, args },
    "unreachable" Unreachable,
});

variants!(write_mutability, read_mutability: Mutability {
    "mutable" Mutable,
    "immutable" Immutable,
    "quasi" QuasiImmutable,
});

const TYPES: [Type; 4] = [Type::Int, Type::Float, Type::Ref, Type::Word];

stored! {
    Terminator: |it, writer| write_terminator(it, writer), |reader| read_terminator(reader);
    Mutability: |it, writer| write_mutability(it, writer), |reader| read_mutability(reader);
    // Every value has a type, so a type is stored as a number: one byte, and no word to look up.
    Type: |it, writer| writer.count(TYPES.iter().take_while(|&ty| ty != it).count()),
        |reader| Ok(TYPES[reader.below(TYPES.len() as u32)? as usize]);
    Op: |it, writer| {
        let next = writer.ops.len() as u32;
        let index = *writer.ops.entry(*it).or_insert(next);
        writer.put(&index);
        if index == next {
            write_op(it, writer);
        }
    }, |reader| {
        let index = reader.below(reader.ops.len() as u32 + 1)? as usize;
        if index == reader.ops.len() {
            let op = read_op(reader)?;
            reader.ops.push(op);
        }
        Ok(reader.ops[index])
    };
}
