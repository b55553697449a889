//! Finds the functions that the JIT may enter, from the portals, and classes each call in them.

use std::collections::{BTreeMap, BTreeSet};

use kindling_analysis::ProgramEffects;
use kindling_ir::{Cfg, DriverId, FuncId, Function, LayoutId, Op, Program};
use kindling_jitcodes::{CallClass, CallTable, JitCode, Portal, Residual};

/// The JIT's table, and what linking needs to know besides.
#[derive(Default)]
pub struct Calls {
    pub table: CallTable,
    /// The functions that a trace may call.
    pub residual: BTreeSet<FuncId>,
    /// Jitcodes that can run for long, which the blackhole had better call than interpret.
    pub lengthy: BTreeSet<FuncId>,
}

pub fn classify_from(program: &Program, portals: &BTreeMap<DriverId, Portal>) -> Calls {
    let (mut calls, mut effects) = (Calls::default(), ProgramEffects::of(program));
    let recursive = |portal: &Portal| (portal.function, CallClass::Recursive(portal.driver));
    calls.table.classes.extend(portals.values().map(recursive));
    let mut pending: Vec<FuncId> = portals.values().map(|portal| portal.function).collect();
    while let Some(id) = pending.pop() {
        let function = &program.functions[id];
        let cfg = function.cfg();
        for op in ops(function, &cfg) {
            let callees = match &op {
                Op::Call(callee) | Op::CallIf(callee) | Op::CallIfZero(callee) => &[*callee][..],
                Op::CallIndirect(callees) => &program.callees[*callees].functions,
                _ => continue,
            };
            for &callee in callees {
                let class = *calls.table.classes.entry(callee).or_insert_with(|| {
                    let class = classify(&program.functions[callee]);
                    pending.extend((class == CallClass::Regular).then_some(callee));
                    class
                });
                let entered = matches!(class, CallClass::Regular | CallClass::Recursive(_));
                if !entered || matches!(op, Op::CallIf(_) | Op::CallIfZero(_)) {
                    calls.residual.insert(callee);
                }
            }
        }
        let lengthy = cfg.has_loop() || effects.functions[id].recursive;
        if lengthy && calls.table.classes[&id] == CallClass::Regular {
            calls.lengthy.insert(id);
        }
        calls.table.codes.insert(id, JitCode::new(function.clone()));
    }
    for &id in calls.residual.iter().filter(|&&id| program.functions[id].hints.oopspec.is_some()) {
        calls.table.texts.extend(allocated_array(program, id, 2).map(|layout| (id, layout)));
    }
    for &id in calls.table.classes.keys() {
        calls.table.effects[id] = std::mem::take(&mut effects.functions[id]);
    }
    calls
}

fn ops<'f>(function: &'f Function, cfg: &'f Cfg) -> impl Iterator<Item = Op> + 'f {
    let insts = cfg.order.iter().flat_map(|&block| &function.blocks[block].insts);
    insts.map(|&inst| function.insts[inst].op)
}

/// What a function allocates itself, or through calls down to this depth.
fn allocated_array(program: &Program, id: FuncId, depth: u32) -> Option<LayoutId> {
    let function = &program.functions[id];
    ops(function, &function.cfg()).find_map(|op| match op {
        Op::NewArray(layout) => Some(layout),
        Op::Call(callee) => allocated_array(program, callee, depth.checked_sub(1)?),
        _ => None,
    })
}

fn classify(function: &Function) -> CallClass {
    let hints = &function.hints;
    let cfg = function.cfg();
    if hints.not_in_trace {
        CallClass::NotInTrace
    } else if hints.elidable {
        CallClass::Elidable
    } else if hints.loop_invariant {
        CallClass::LoopInvariant
    } else if hints.dont_look_inside {
        CallClass::Residual(Residual::DontLookInside)
    } else if ops(function, &cfg).any(|op| matches!(op, Op::Host(_))) {
        CallClass::Residual(Residual::CallsHost)
    } else if hints.raw || ops(function, &cfg).any(Op::is_untraceable) {
        CallClass::Residual(Residual::RawMemory)
    } else if cfg.has_loop() && !hints.unroll_safe {
        CallClass::Residual(Residual::Loop)
    } else {
        CallClass::Regular
    }
}
