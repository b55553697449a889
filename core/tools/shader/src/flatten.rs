//! Turns a stage and all that it calls into one function without objects.
//!
//! Each round takes the cheapest step that gets anywhere, and simplifies. Inlining goes from the
//! top down, so a method is specialized on its receiver before its own calls are looked at, and a
//! tree of prebuilt objects ends the recursion over it.

use kindling_analysis::Referents;
use kindling_ir::{Cfg, FuncId, Function, Inst, InstData, Op, Program, Target, Terminator};
use kindling_passes::{Tools, drop_handler, tidy};
use kindling_source::Sources;

use crate::library::LibraryTopic;
use crate::refusals::Refusals;
use crate::{Refusable, marks, resolve};

/// The largest flat function, counted in ops, blocks and block parameters.
const MAX_SIZE: usize = 30_000;
const MAX_ROUNDS: usize = 600;
/// How many levels of an object that is chosen at run time are split into fields. A linked chain
/// would have no end.
const MAX_SPLITS: usize = 12;
/// How often one call may stand in a chain of inlined calls.
const MAX_RECURSION: usize = 16;

pub fn run(
    program: &mut Program,
    id: FuncId,
    sources: &Sources,
    referents: &Referents,
    mut tools: Tools,
) -> Refusable<Function> {
    let mut flat = program.functions[id].clone();
    let function = &mut flat;
    let (mut refusal, mut splits) = (None, 0);
    for _ in 0..MAX_ROUNDS {
        tools.simplify(function, program);
        let has_pruned = remove_failures(function, &Refusals { program, sources })?;
        let Some(room) = MAX_SIZE.checked_sub(size(function)) else { break };
        let sets = referents.within(program, id, function);
        let wants_index = |function: &Function, inst: &InstData| {
            resolve::needs_constant_index(function, program, referents, inst)
        };
        if Tools::unroll(function, room, &wants_index)
            || resolve::constants(function, program, referents, &sets)
            || has_pruned
            || resolve::copies(function, program, &sets)
        {
            continue;
        }
        if splits < MAX_SPLITS && tools.split(function, program) {
            splits += 1;
            continue;
        }
        splits = 0;
        let calls = direct_calls(function, &Refusals { program, sources })?;
        if !calls.is_empty() {
            let callees = calls.iter().filter_map(|&call| function.insts[call].op.callee());
            if callees.map(|callee| size(&program.functions[callee])).sum::<usize>() > room {
                break;
            }
            tools.inline(function, program, &calls);
            continue;
        }
        match resolve::choices(function, &Refusals { program, sources }, referents, &sets, room) {
            Ok(true) => {}
            Ok(false) => return Ok(flat),
            Err(why) => {
                refusal = Some(why);
                break;
            }
        }
    }
    let refusals = Refusals { program, sources };
    let calls = instructions(function).into_iter().map(|inst| &function.insts[inst]);
    let deepest = calls.filter(|it| it.op.is_call()).max_by_key(|it| refusals.repeats(it.origin));
    Err(match deepest.filter(|call| refusals.repeats(call.origin) > 2) {
        Some(call) => refusals.of_recursion(call.origin),
        None => refusal.unwrap_or_else(|| refusals.of_size(function)),
    })
}

pub fn instructions(function: &Function) -> Vec<Inst> {
    let blocks = Cfg::reverse_postorder(function);
    blocks.iter().flat_map(|&block| &function.blocks[block].insts).copied().collect()
}

fn size(function: &Function) -> usize {
    let blocks = Cfg::reachable(function).into_iter().map(|block| &function.blocks[block]);
    blocks.map(|data| 1 + data.params.len() + data.insts.len()).sum()
}

/// The calls to inline, sorted. A call that is sure to be refused stays, so that the message can
/// name its module.
fn direct_calls(function: &Function, refusals: &Refusals) -> Refusable<Vec<Inst>> {
    let Refusals { program, sources } = *refusals;
    let mut calls = Vec::new();
    for inst in instructions(function) {
        let InstData { op, origin, .. } = function.insts[inst];
        let Op::Call(callee) = op else { continue };
        let module = LibraryTopic::of(program, sources, program.functions[callee].origin);
        if marks::operation(program, op).is_none()
            && module.and_then(LibraryTopic::objection).is_none()
        {
            if refusals.repeats(origin) > MAX_RECURSION {
                return Err(refusals.of_recursion(origin));
            }
            calls.push(inst);
        }
    }
    calls.sort();
    Ok(calls)
}

/// Removes the checks, the paths that would end the program, and the errors of `math`, since a GPU
/// can't stop. Returns whether a path was removed.
fn remove_failures(function: &mut Function, refusals: &Refusals) -> Refusable<bool> {
    let order = Cfg::reverse_postorder(function);
    let mut is_doomed = vec![false; function.blocks.len()];
    let (mut failure, mut changed) = (None, false);
    for &block in order.iter().rev() {
        let mut data = function.blocks[block].clone();
        if !data.insts.last().is_some_and(|&last| function.insts[last].op.is_call()) {
            drop_handler(&mut data.terminator);
        }
        data.insts.retain(|&inst| match &function.insts[inst] {
            InstData { op: Op::Check(fault), args, origin, .. } => {
                if function.as_const(args[0]).is_some() {
                    failure = Some((*origin, fault.message()));
                }
                false
            }
            _ => true,
        });
        let module = LibraryTopic::of(refusals.program, refusals.sources, data.origin);
        // A `finally` or a generator only passes on what `math` raises.
        let is_passed_on = |edge: &Target| {
            let target = &function.blocks[edge.block];
            matches!(target.terminator, Terminator::Raise(it) if target.params.contains(&it))
        };
        let doomed = |edge: &Target| {
            is_doomed[edge.block.as_u32() as usize]
                || module == Some(LibraryTopic::Math) && is_passed_on(edge)
        };
        let survivor = data.terminator.targets().find(|edge| !doomed(edge)).cloned();
        // A call that never returns may raise, which is refused where it does so.
        let calls = data.insts.iter().any(|&inst| {
            let op = function.insts[inst].op;
            op.is_call() && marks::operation(refusals.program, op).is_none()
        });
        let ends = match (&mut data.terminator, survivor) {
            (Terminator::Raise(_), _) if module == Some(LibraryTopic::Math) => {
                failure = Some((data.origin, "math domain error"));
                true
            }
            (Terminator::Return(_) | Terminator::Raise(_) | Terminator::Try { .. }, _) => false,
            (_, None) => !calls,
            (terminator, Some(survivor)) => {
                for edge in terminator.targets_mut().filter(|edge| doomed(edge)) {
                    *edge = survivor.clone();
                    changed = true;
                }
                false
            }
        };
        is_doomed[block.as_u32() as usize] = ends;
        function.blocks[block] = data;
    }
    if is_doomed[function.entry.as_u32() as usize] {
        let (origin, cause) = failure.unwrap_or((function.origin, "it never returns"));
        return Err(refusals.at(
            origin,
            &format!("this fails whenever the shader runs: {cause}"),
            "",
        ));
    }
    let before = size(function);
    tidy(function, refusals.program);
    Ok(changed || size(function) < before)
}
