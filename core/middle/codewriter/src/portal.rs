//! Splits each function at its merge point, so that what follows is a function of the greens and
//! reds alone: the portal.

#![expect(clippy::result_large_err, reason = "an error here ends the translation")]

use std::collections::BTreeMap;
use std::rc::Rc;

use kindling_ir::{
    Block, Builder, DriverId, FieldId, FuncId, Function, Inst, InstData, Op, Origin, Program,
    Signature, Terminator, Type, Value,
};
use kindling_jitcodes::Portal;
use kindling_source::{Diagnostic, Span};
use rustc_hash::FxHashMap;

use crate::greens::changed_green;

/// The most greens and reds of a driver. They become the portal's parameters, and engines take no
/// more.
const MAX_VARIABLES: usize = 1000;

#[derive(Clone, Copy)]
pub struct OpPosition {
    function: FuncId,
    pub block: Block,
    pub index: usize,
    pub inst: Inst,
}

fn sites(program: &Program, op: Op) -> Vec<OpPosition> {
    let mut sites = Vec::new();
    for (id, function) in &program.functions {
        if !function.insts.values().any(|inst| inst.op == op) {
            continue;
        }
        for &block in &function.cfg().order {
            let insts = function.blocks[block].insts.iter().enumerate();
            let found = insts.filter(|&(_, &inst)| function.insts[inst].op == op);
            sites.extend(found.map(|(index, &inst)| OpPosition {
                function: id,
                block,
                index,
                inst,
            }));
        }
    }
    sites
}

fn span(program: &Program, site: OpPosition) -> Span {
    program.origins[program.functions[site.function].insts[site.inst].origin].span
}

pub fn find_portals(program: &Program) -> BTreeMap<DriverId, Portal> {
    let portal = |driver| {
        let site = *sites(program, Op::MergePoint(driver)).first()?;
        Some((driver, Portal { driver, function: site.function, header: site.block }))
    };
    program.drivers.keys().filter_map(portal).collect()
}

pub fn split_portals(program: &mut Program) -> Result<(), Vec<Diagnostic>> {
    program.functions.values_mut().for_each(super::assertions::drop_those_against_the_jit);
    let mut errors = escaping_virtualizable_arrays(program);
    for driver in program.drivers.keys() {
        let headers = sites(program, Op::LoopHeader(driver));
        let result = match sites(program, Op::MergePoint(driver))[..] {
            [] => headers.first().map_or(Ok(()), |&header| {
                let message = "`can_enter_jit` has no `jit_merge_point` to go to";
                let help = "call `jit_merge_point` on the same driver at the top of the loop";
                Err(Diagnostic::error(span(program, header), message).help(help))
            }),
            [site] => check_greens(program, driver, &headers, site)
                .and_then(|()| split(program, driver, site, headers.is_empty())),
            [first, second, ..] => {
                let message = "this driver already has a `jit_merge_point`";
                Err(Diagnostic::error(span(program, second), message)
                    .label(span(program, first), "the other one")
                    .help("give each loop its own JitDriver, and don't specialize its function"))
            }
        };
        errors.extend(result.err());
    }
    if errors.is_empty() { Ok(()) } else { Err(errors) }
}

fn check_greens(
    program: &Program,
    driver: DriverId,
    headers: &[OpPosition],
    merge: OpPosition,
) -> Result<(), Diagnostic> {
    let (function, greens) = (&program.functions[merge.function], &program.drivers[driver].greens);
    for &header in headers.iter().filter(|header| header.function == merge.function) {
        // A green whose type leaves it only one value is not passed.
        if function.insts[header.inst].args.len() == greens.len()
            && let Some(green) = changed_green(function, header, merge)
        {
            let name = &greens[green].0;
            let message = format!("the green `{name}` changes between here and the merge point");
            return Err(Diagnostic::error(span(program, header), message)
                .label(span(program, merge), "it has another value here")
                .help(format!("call `can_enter_jit` after the last assignment to `{name}`")));
        }
    }
    Ok(())
}

fn split(
    program: &mut Program,
    driver: DriverId,
    site: OpPosition,
    always_loops: bool,
) -> Result<(), Diagnostic> {
    let args = carried_values(program, driver, site)?;
    let portal_id = program.functions.next_key();
    // The source has no such call, and a traceback should show none.
    let unwritten = program.synthetic_origin("portal");
    let function = &mut program.functions[site.function];
    let origin = function.insts[site.inst].origin;
    let types: Vec<Type> = args.iter().map(|&arg| function.ty(arg)).collect();
    function.insts[site.inst].args = args[..].into();
    function.blocks[site.block].insts.remove(site.index);
    let body = function.split_block(site.block, site.index);
    let header = function.add_block(&types);
    Builder::at(function, site.block, site.index, origin).jump(header, &args);

    // The header defines the variables anew, so each use needs the definition that reaches it.
    Builder::at(function, header, 0, origin).jump(body, &[]);
    let params = function.blocks[header].params.clone();
    let mut renamed: FxHashMap<Value, Value> = FxHashMap::default();
    for (&arg, &param) in args.iter().zip(&params).filter(|(a, _)| function.as_const(**a).is_none())
    {
        renamed.entry(arg).or_insert(param);
    }
    pass_along_edges(function, header, &renamed);
    Builder::at(function, header, 0, origin).effect(Op::MergePoint(driver), &params);

    let mut portal = function.clone();
    portal.name = format!("{}.portal", function.name).into();
    portal.hints = Default::default();
    portal.signature = Signature { params: types.clone(), result: function.signature.result };
    portal.entry = portal.add_block(&types);
    let inputs = portal.params().to_vec();
    Builder::new(&mut portal).jump(header, &inputs);
    // It stands last on the way round, since any portal that the body calls uses up the signal.
    if always_loops {
        Builder::at(&mut portal, site.block, site.index, origin)
            .effect(Op::LoopHeader(driver), &[]);
    }

    function.blocks[header].insts.clear();
    let result = function.signature.result;
    let mut builder = Builder::at(function, header, 0, unwritten);
    let result = builder.insert(Op::Call(portal_id), &params, result);
    builder.terminate(Terminator::Return(result));
    program.functions.push(portal);
    Ok(())
}

/// The greens and the reds, which must be all that the rest of the function needs.
fn carried_values(
    program: &mut Program,
    driver: DriverId,
    site: OpPosition,
) -> Result<Vec<Value>, Diagnostic> {
    let function = &program.functions[site.function];
    let mut args = function.insts[site.inst].args.to_vec();
    let liveness = function.liveness();
    let mut others = liveness.live_before(function, site.block, site.index + 1);
    others.retain(|value| !args.contains(value));
    let name = |value: &Value| function.variable_names.get(value).cloned();
    if program.drivers[driver].auto_reds {
        let red = |value| (name(value).unwrap_or_else(|| Rc::from("_")), function.ty(*value));
        program.drivers[driver].reds = others.iter().map(red).collect();
        args.extend(others);
    } else if !others.is_empty() {
        let mut names: Vec<_> = others.iter().filter_map(name).map(|n| format!("`{n}`")).collect();
        names.sort();
        names.dedup();
        let (what, help) = match names.len() {
            0 => ("the state of a `for` loop is".into(), "count with a `while` loop and a red"),
            1 => (format!("{} is", names[0]), "add it to `reds`, and pass it here"),
            _ => (format!("{} are", names.join(", ")), "add them to `reds`, and pass them here"),
        };
        let message = format!("{what} needed after this merge point, but neither green nor red");
        let help = format!("{help}; or write reds='auto'");
        return Err(Diagnostic::error(span(program, site), message).help(help));
    }
    if args.len() > MAX_VARIABLES {
        let message = format!("this merge point has more than {MAX_VARIABLES} greens and reds");
        return Err(Diagnostic::error(span(program, site), message).help("keep some in an object"));
    }
    Ok(args)
}

/// Makes each key of `renamed` a parameter of every block that it is live into. In `header`, it is
/// the value that it maps to.
fn pass_along_edges(function: &mut Function, header: Block, renamed: &FxHashMap<Value, Value>) {
    let cfg = function.cfg();
    let liveness = function.liveness();
    let passed = |block: Block| {
        let live = if block == header { &[] } else { liveness.live_in(block) };
        live.iter().copied().filter(|value| renamed.contains_key(value))
    };
    for &block in &cfg.order {
        let mut names = if block == header { renamed.clone() } else { FxHashMap::default() };
        for value in passed(block) {
            names.insert(value, function.add_param(block, function.ty(value)));
        }
        let rename = |value| names.get(&value).copied().unwrap_or(value);
        let data = &mut function.blocks[block];
        data.terminator.targets_mut().for_each(|target| target.args.extend(passed(target.block)));
        data.terminator.map_uses(rename);
        for &inst in &data.insts {
            function.insts[inst].args.iter_mut().for_each(|arg| *arg = rename(*arg));
        }
    }
}

/// Compiled code keeps a virtualizable's array in registers, which is sound only while the array
/// is reached through its field.
fn escaping_virtualizable_arrays(program: &Program) -> Vec<Diagnostic> {
    let mut errors = Vec::new();
    for function in program.functions.values() {
        let read = |inst: &InstData| match inst.op {
            Op::GetField(field) if program.fields[field].virtualizable_items.is_some() => {
                Some((inst.result?, field))
            }
            _ => None,
        };
        let mut arrays: FxHashMap<Value, FieldId> =
            function.insts.values().filter_map(read).collect();
        if arrays.is_empty() {
            continue;
        }
        let cfg = function.cfg();
        for target in cfg.order.iter().flat_map(|&it| function.blocks[it].terminator.targets()) {
            let params = function.blocks[target.block].params.iter().rev();
            for (&param, arg) in params.zip(target.args.iter().rev()) {
                arrays.extend(arrays.get(arg).map(|&field| (param, field)));
            }
        }
        let mut refuse = |values: &[Value], origin: Origin, how: &str| {
            if let Some(&field) = values.iter().find_map(|value| arrays.get(value)) {
                let name = &program.fields[field].name;
                let message = format!("the virtualizable list `{name}` is {how}");
                let help = format!("read `.{name}` at each use, or take a copy: `{name}[:]`");
                errors.push(Diagnostic::error(program.origins[origin].span, message).help(help));
            }
        };
        for &block in &cfg.order {
            let data = &function.blocks[block];
            for (index, &inst) in data.insts.iter().enumerate() {
                let InstData { op, args, origin, .. } = &function.insts[inst];
                match op {
                    Op::SetField(_) | Op::SetItem(_) => {
                        refuse(&args[args.len() - 1..], *origin, "stored elsewhere")
                    }
                    Op::MergePoint(_) => {
                        let live = function.liveness().live_before(function, block, index);
                        refuse(&live, *origin, "kept in a variable across this merge point")
                    }
                    _ => {}
                }
            }
            if let Terminator::Return(result) = data.terminator {
                refuse(result.as_slice(), data.origin, "returned");
            }
        }
    }
    errors
}
