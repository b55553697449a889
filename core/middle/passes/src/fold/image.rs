//! Reads what never changes in the prebuilt heap.

use cranelift_entity::EntityRef;
use fixedbitset::FixedBitSet;
use kindling_ir::{CallGraph, Cfg, Const, LayoutId, Mutability, Op, Program, Storage};

use crate::Phase;

/// The fields that no code stores to, but in an object that it has just made. A declaration is not
/// enough: programs fill the immutable fields of a prebuilt object as they start.
pub fn constant_fields(program: &Program, graph: &CallGraph, phase: Phase) -> FixedBitSet {
    let mut constant = FixedBitSet::with_capacity(program.fields.len());
    for (id, field) in &program.fields {
        let owner = &program.layouts[field.owner];
        let is_plain = !field.virtualizable && !owner.weak && owner.token != Some(id);
        // Later, a store may be left in nothing but the JIT's copy of a function.
        let is_declared = field.mutability == Mutability::Immutable;
        constant.set(id.index(), is_declared || is_plain && phase == Phase::Shared);
    }
    for function in graph.bottom_up().map(|id| &program.functions[id]) {
        let mut made = FixedBitSet::with_capacity(function.value_count());
        for &inst in Cfg::reachable(function).iter().flat_map(|&it| &function.blocks[it].insts) {
            let inst = &function.insts[inst];
            match inst.op {
                Op::New(_) => made.extend(inst.result.map(|object| object.index())),
                Op::SetField(field) if !made.contains(inst.args[0].index()) => {
                    constant.remove(field.index());
                }
                _ => {}
            }
        }
    }
    constant
}

/// The result of a load whose arguments have these bits. Dead code may ask for anything.
pub fn load(
    program: &Program,
    constant_fields: &FixedBitSet,
    op: Op,
    args: &[u64],
) -> Option<Const> {
    let address = *args.first()? as u32;
    let read = |offset: u32, storage: Storage| {
        let bits = program.image.read(address.checked_add(offset)?, storage)?;
        Some(Const { ty: storage.ty(), bits })
    };
    let class = || read(0, Storage::Half).map(|class| LayoutId::new(class.bits as usize));
    let length = || read(kindling_abi::LENGTH_OFFSET, Storage::U32);
    match op {
        Op::ClassOf => read(0, Storage::Half),
        Op::Length => length(),
        Op::LoadConstant(storage, offset) => read(offset, storage),
        Op::GetField(id) if constant_fields.contains(id.index()) => {
            let field = &program.fields[id];
            let owners = field.owner..=program.layouts[field.owner].last_subclass;
            read(field.offset, field.storage)
                .filter(|_| class().is_some_and(|it| owners.contains(&it)))
        }
        Op::GetFrozenItem(array) if args[1] < length()?.bits => {
            let items = program.items(array);
            read((args[1] as u32).checked_mul(items.storage.size())? + items.offset, items.storage)
        }
        _ => None,
    }
}
