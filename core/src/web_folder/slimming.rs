//! Takes out of an executable what only a log, a profile or a signal needs, since pages fetch it.
//!
//! Origins are most of its tables. The player's guest stops only in a call or a check, and a traceback
//! shows only the user's frames. Code has the numbers of origins built in, so each of the others repeats
//! the one before, which compresses to nothing.

use std::collections::HashSet;
use std::rc::Rc;

use kindling_ir::{
    Declarations, Function, Op, Origin, OriginData, Program, Terminator, Type, Value,
};
use kindling_jitcodes::JitCodes;
use kindling_source::{Sources, Span};
use kindling_vm::Executable;

pub fn executable(program: Program, mut codes: Option<JitCodes>, sources: Sources) -> Executable {
    let mut needed = HashSet::new();
    for code in codes.iter_mut().flat_map(|codes| codes.calls.codes.values_mut()) {
        code.function.variable_names.clear();
        needed.extend(stops(&code.function));
    }
    let may_stop: HashSet<Origin> = program.functions.values().flat_map(stops).collect();
    needed.extend(
        program.functions.values().flat_map(raises).filter(|&it| program.origins.is_valid(it)),
    );
    let mut executable = Executable::new(program, codes.map(Rc::new), sources);
    let mut tables = Program::clone(&executable.declarations);

    let map = &mut executable.origins.0;
    map.retain(|(_, origin)| origin.is_none_or(|it| may_stop.contains(&it)));
    let shown = |origin| users_frame(&tables, origin);
    map.iter_mut().for_each(|entry| entry.1 = entry.1.map(|it| shown(it).unwrap_or(it)));
    // The JIT knows the frames of its glue by their origins, which have no span.
    let is_library = |it: Origin| shown(it).is_none() && tables.origins[it].span != Span::NONE;
    map.dedup_by_key(|entry| entry.1.map(|it| Some(it).filter(|&it| !is_library(it))));
    needed.extend(map.iter().filter_map(|entry| entry.1));

    let mut pending: Vec<Origin> = needed.iter().copied().collect();
    while let Some(origin) = pending.pop() {
        let caller = shown(origin).and_then(|it| shown(tables.origins[it].caller?));
        pending.extend(caller.filter(|&it| needed.insert(it)));
    }
    let blank = OriginData { span: Span::NONE, function: "".into(), caller: None };
    let frame = |it: Origin| {
        let own = tables.origins[it].clone();
        OriginData { caller: own.caller.and_then(shown), ..own }
    };
    let origins = tables.origins.keys().scan(blank.clone(), |last, origin| {
        if needed.contains(&origin) {
            *last = shown(origin).map_or(blank.clone(), frame);
        }
        Some(last.clone())
    });
    tables.origins = origins.collect();
    tables.functions.values_mut().for_each(|function| function.name = "".into());
    executable.declarations = Rc::new(Declarations::new(tables, executable.declarations.image_end));
    executable
}

/// The innermost of an origin's frames that is the user's.
fn users_frame(program: &Program, origin: Origin) -> Option<Origin> {
    let mut chain = std::iter::successors(Some(origin), |&it| program.origins[it].caller);
    chain.find(|&it| program.is_users(it))
}

/// The origins at which a function may call, fail or raise.
fn stops(function: &Function) -> Vec<Origin> {
    let may_stop = |op: Op| {
        op.is_call()
            || matches!(op, Op::Check(_) | Op::Host(_) | Op::Raising | Op::New(_) | Op::NewArray(_))
    };
    let insts =
        function.blocks.values().flat_map(|block| &block.insts).map(|&it| &function.insts[it]);
    let raising =
        function.blocks.values().filter(|it| matches!(it.terminator, Terminator::Raise(_)));
    insts
        .filter(|it| may_stop(it.op))
        .map(|it| it.origin)
        .chain(raising.map(|it| it.origin))
        .collect()
}

/// The back end has left of a `raise` only a constant: its origin, perhaps with one more bit.
fn raises(function: &Function) -> Vec<Origin> {
    let values = (0..function.value_count() as u32).map(Value::from_u32);
    let words = values.filter_map(|it| function.as_const(it)).filter(|it| it.ty == Type::Word);
    let numbers =
        words.flat_map(|word| [word.bits, word.bits >> 1]).filter(|&it| it < u32::MAX.into());
    numbers.map(|number| Origin::from_u32(number as u32)).collect()
}
