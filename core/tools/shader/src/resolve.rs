//! Uses what objects a value can be: to find constants, and to turn a choice into branches.

use kindling_analysis::{Referent, Referents, Sets};
use kindling_ir::{
    Args, Builder, Cfg, Const, Function, InstData, Op, Prim, Program, Service, Type, Value,
};
use kindling_passes::{Aliases, Case, Definitions, Question, branch_out};
use kindling_system::math;

use crate::flatten::instructions;
use crate::forms::{Form, GlslOperator};
use crate::refusals::Refusals;
use crate::{Refusable, evaluate, marks};

/// The most items of a list that are chosen among by branches, and of one that is a constant array.
const MAX_CHOICES: u32 = 64;
const MAX_TABLE: u32 = 1024;
const MAX_COPIED: i64 = 16;

/// Replaces the results that can have only one value. Whether there were any.
pub fn constants(
    function: &mut Function,
    program: &mut Program,
    referents: &Referents,
    sets: &Sets,
) -> bool {
    let order = Cfg::reverse_postorder(function);
    let definitions = Definitions::new(function, &order);
    let (mut aliases, mut changed) = (Aliases::default(), false);
    for id in instructions(function) {
        function.insts[id].args.iter_mut().for_each(|arg| *arg = aliases.resolve(*arg));
        let inst = function.insts[id].clone();
        let Some(result) = inst.result else { continue };
        let bits: Option<Vec<u64>> =
            inst.args.iter().map(|&it| Some(function.as_const(it)?.bits)).collect();
        let ty = function.ty(result);
        let constant = match (inst.op, bits) {
            (Op::Call(callee), Some(bits)) if marks::operation(program, inst.op).is_some() => {
                evaluate::call(program, callee, &bits)
            }
            (Op::Host(Service::Math), Some(bits)) => {
                let [a, b] = [bits[1], bits[2]].map(f64::from_bits);
                Some(Const::int(math::apply(bits[0] as usize, a, b).to_bits() as i64))
            }
            _ => Question::of(function, &inst)
                .and_then(|it| only_answer(program, referents, it, &sets[inst.args[0]], ty))
                .map(|bits| Const { ty, bits }),
        };
        let constant = constant.map(|constant| function.constant(constant));
        if let Some(value) = constant
            .or_else(|| component(function, program, &definitions, &inst))
            .or_else(|| unchanged(function, program, &inst))
        {
            aliases.set(result, value);
            changed = true;
        }
    }
    aliases.apply(function, &order);
    changed
}

/// A component of a vector that was just put together.
fn component(
    function: &Function,
    program: &Program,
    definitions: &Definitions,
    inst: &InstData,
) -> Option<Value> {
    let letter = match marks::operation(program, inst.op)? {
        (_, Form::Swizzle(letters)) if letters.len() == 1 => letters,
        _ => return None,
    };
    let source = definitions.of(function, inst.args[0])?;
    let (_, form) = marks::operation(program, source.op)?;
    let are_floats = source.args.iter().all(|&arg| function.ty(arg) == Type::Float);
    let position = "xyzw".find(letter)?.min(source.args.len() - 1);
    (form == Form::Construct && are_floats).then(|| source.args[position])
}

/// The other side of a sum with zero, or of a product with one. No picture shows a zero's sign.
fn unchanged(function: &Function, program: &Program, inst: &InstData) -> Option<Value> {
    use GlslOperator::{Add, Multiply, Subtract};
    let operator = match inst.op {
        Op::Prim(Prim::FloatAdd) => Add,
        Op::Prim(Prim::FloatSub) => Subtract,
        Op::Prim(Prim::FloatMul) => Multiply,
        op if let (_, Form::Operator(operator)) = marks::operation(program, op)? => operator,
        _ => return None,
    };
    let (&[left, right], Some(result)) = (&inst.args[..], inst.result) else { return None };
    let is_neutral = |value: Value| match (operator, function.as_const(value)) {
        (Multiply, Some(constant)) => constant == Const::float(1.0),
        (Add | Subtract, Some(constant)) => {
            let parts = marks::components(program, constant);
            !parts.is_empty() && parts.iter().all(|&part| part == 0.0)
        }
        _ => false,
    };
    let other = if is_neutral(right) {
        left
    } else {
        (operator != Subtract && is_neutral(left)).then_some(right)?
    };
    (function.ty(other) == function.ty(result)).then_some(other)
}

/// Spells out the copies of a few items, as a growing list makes them. Whether there were any.
pub fn copies(function: &mut Function, program: &Program, sets: &Sets) -> bool {
    let mut changed = false;
    for block in Cfg::reachable(function) {
        for index in (0..function.blocks[block].insts.len()).rev() {
            let InstData { op, args, origin, .. } =
                function.insts[function.blocks[block].insts[index]].clone();
            let Op::CopyItems(target) = op else { continue };
            let known = [2, 3, 4].map(|at| function.as_const(args[at]).map(|it| it.bits as i64));
            let source = sets[args[0]].iter().find_map(|list| list.shape(program));
            let ([Some(from), Some(to), Some(count @ 0..=MAX_COPIED)], Some((source, _))) =
                (known, source)
            else {
                continue;
            };
            function.blocks[block].insts.remove(index);
            let builder = &mut Builder::at(function, block, index, origin);
            let read = |offset: i64| {
                let position = builder.int(from.wrapping_add(offset));
                builder.value(
                    Op::GetItem(source),
                    &[args[0], position],
                    program.items(target).storage.ty(),
                )
            };
            for (offset, item) in (0..).zip((0..count).map(read).collect::<Vec<_>>()) {
                let position = builder.int(to.wrapping_add(offset));
                builder.effect(Op::SetItem(target), &[args[1], position, item]);
            }
            changed = true;
        }
    }
    changed
}

/// The result of a load, if it is the same for every object that it can apply to. It is zero if
/// there is no such object.
fn only_answer(
    program: &Program,
    referents: &Referents,
    question: Question,
    objects: &[Referent],
    ty: Type,
) -> Option<u64> {
    let Question(op, second) = question;
    let index = second.map_or(0, |constant| constant.bits);
    let mut only = None;
    for &object in objects {
        let is_null = object == Referent::Known(0);
        let answer = match (op, object, object.shape(program)) {
            (_, Referent::Unknown, _) => return None,
            (Op::Prim(prim), ..) => u64::from(is_null == (prim == Prim::RefEq)),
            (Op::AddressOf, Referent::Known(address), _) => address.into(),
            (Op::AddressOf, ..) => return None,
            (_, _, None) => continue,
            (Op::ClassOf, _, Some((layout, _))) => layout.as_u32().into(),
            (Op::Length, _, Some((_, length))) => length?.into(),
            (Op::GetField(field), _, Some((layout, _))) if !program.has_field(layout, field) => {
                continue;
            }
            (Op::GetItem(_), _, Some((_, Some(length)))) if index >= length.into() => continue,
            _ => referents.constant(program, op, object, index)?,
        };
        if only.replace(answer).is_some_and(|other| other != answer) {
            return None;
        }
    }
    // Stray bits from a table's gaps are no object.
    let is_stray = |bits: &u64| ty == Type::Ref && program.prebuilt(*bits as u32).is_none();
    Some(only.filter(|bits| !is_stray(bits)).unwrap_or(0))
}

/// Whether it reads a list of numbers that never changes, which is an array in GLSL too.
pub fn reads_table(
    function: &Function,
    program: &Program,
    referents: &Referents,
    inst: &InstData,
) -> bool {
    let (Op::GetItem(array) | Op::GetFrozenItem(array)) = inst.op else { return false };
    let table = function.as_const(inst.args[0]).and_then(|it| program.prebuilt(it.bits as u32));
    table.is_some_and(|(_, length)| (1..=MAX_TABLE).contains(&length))
        && matches!(program.items(array).storage.ty(), Type::Float | Type::Int)
        && marks::is_list_storage(program, array)
        && !referents.can_change(inst.op, array)
}

pub fn needs_constant_index(
    function: &Function,
    program: &Program,
    referents: &Referents,
    inst: &InstData,
) -> bool {
    let (Op::GetItem(array) | Op::GetFrozenItem(array) | Op::SetItem(array)) = inst.op else {
        return false;
    };
    function.as_const(inst.args[1]).is_none()
        && marks::is_list_storage(program, array)
        && !reads_table(function, program, referents, inst)
}

/// Branches on each index, else on each class that decides a call, else on each that decides an
/// attribute, and else compares objects by address. Whether there was any of these.
pub fn choices(
    function: &mut Function,
    refusals: &Refusals,
    referents: &Referents,
    sets: &Sets,
    mut room: usize,
) -> Refusable<bool> {
    let program = refusals.program;
    let order = Cfg::reverse_postorder(function);
    let definitions = Definitions::new(function, &order);
    let urgency = |function: &Function, inst: &InstData| match inst.op {
        _ if needs_constant_index(function, program, referents, inst) => Some(0),
        Op::CallIndirect(_) => Some(1),
        Op::LoadConstant(..) => Some(2),
        Op::Prim(Prim::RefEq | Prim::RefNe) if Question::of(function, inst).is_none() => Some(3),
        _ => None,
    };
    let all = instructions(function).into_iter();
    let Some(first) = all.filter_map(|inst| urgency(function, &function.insts[inst])).min() else {
        return Ok(false);
    };
    for block in order {
        // From the end, since splitting a block moves what follows.
        for index in (0..function.blocks[block].insts.len()).rev() {
            let id = function.blocks[block].insts[index];
            let inst = function.insts[id].clone();
            if urgency(function, &inst) != Some(first) {
                continue;
            }
            let mut chooser = Chooser { function, refusals, definitions: &definitions, sets };
            let (selector, cases) = match inst.op {
                Op::Prim(prim) => {
                    let builder = &mut Builder::at(function, block, index, inst.origin);
                    let address =
                        |&object: &Value| builder.value(Op::AddressOf, &[object], Type::Word);
                    function.insts[id].args = inst.args.iter().map(address).collect();
                    function.insts[id].op =
                        if prim == Prim::RefEq { Prim::WordEq } else { Prim::WordNe }.into();
                    continue;
                }
                Op::CallIndirect(_) => chooser.by_callee(&inst)?,
                Op::LoadConstant(..) => chooser.by_key(&inst)?,
                _ => chooser.by_index(&inst)?,
            };
            room = room.checked_sub(cases.len() * 4).ok_or_else(|| refusals.of_size(function))?;
            branch_out(function, (block, index), selector, &cases);
        }
    }
    Ok(true)
}

struct Chooser<'c> {
    function: &'c mut Function,
    refusals: &'c Refusals<'c>,
    definitions: &'c Definitions,
    sets: &'c Sets,
}

impl Chooser<'_> {
    fn by_index(&mut self, inst: &InstData) -> Refusable<(Value, Vec<Case>)> {
        let mut longest = 0;
        for &list in &self.sets[inst.args[0]] {
            match list.shape(self.refusals.program) {
                Some((_, Some(length))) => longest = longest.max(length),
                None if list != Referent::Unknown => {}
                _ => {
                    let message = "a GPU needs to know how long this list can be";
                    let help = "make the list at import time and only replace its items, or give it a constant length";
                    return Err(self.refusals.at(inst.origin, message, help));
                }
            }
        }
        if longest > MAX_CHOICES {
            let message = format!("this list has {longest} items, which is too many for a shader");
            let help =
                format!("a list may have {MAX_CHOICES}, or {MAX_TABLE} numbers that never change");
            return Err(self.refusals.at(inst.origin, &message, &help));
        }
        let case = |index: u32| {
            let mut args = inst.args.clone();
            args[1] = self.function.constant(Const::int(index.into()));
            Case { keys: vec![index.into()], op: inst.op, args }
        };
        Ok((inst.args[1], (0..longest).map(case).collect()))
    }

    fn keys(&self, selector: Value, inst: &InstData) -> Refusable<Vec<u32>> {
        let key = |referent: &Referent| match *referent {
            Referent::Known(key) => Ok(key),
            _ => {
                Err(self.refusals.at(inst.origin, "too many objects can get here for a shader", ""))
            }
        };
        self.sets[selector].iter().map(key).collect()
    }

    /// The class or function that a table is indexed by, and how far it is shifted for that.
    fn unscaled(&self, position: Value) -> (Value, u64) {
        let shift =
            self.definitions.of(self.function, position).filter(|it| it.op == Prim::WordShl.into());
        let known =
            |shift: &InstData| Some((shift.args[0], self.function.as_const(shift.args[1])?.bits));
        shift.and_then(known).unwrap_or((position, 0))
    }

    fn by_key(&mut self, inst: &InstData) -> Refusable<(Value, Vec<Case>)> {
        let (selector, shift) = self.unscaled(inst.args[0]);
        let keys = self.keys(selector, inst)?;
        let case = |key: u32| {
            let position = self.function.constant(Const::word(key << shift));
            Case { keys: vec![key.into()], op: inst.op, args: Args::from_slice(&[position]) }
        };
        Ok((selector, keys.into_iter().map(case).collect()))
    }

    fn by_callee(&mut self, inst: &InstData) -> Refusable<(Value, Vec<Case>)> {
        let program = self.refusals.program;
        let (selector, table) = match self.definitions.of(self.function, inst.args[0]) {
            Some(InstData { op: Op::LoadConstant(storage, offset), args, .. }) => {
                let (selector, shift) = self.unscaled(args[0]);
                (selector, Some((*storage, *offset, shift)))
            }
            _ => (inst.args[0], None),
        };
        let mut cases: Vec<Case> = Vec::new();
        for key in self.keys(selector, inst)? {
            let pointer = table.map_or(Some(key.into()), |(storage, offset, shift)| {
                program.image.read(offset + (key << shift), storage).filter(|_| key != 0)
            });
            let callee = pointer.and_then(|pointer| program.pointee(pointer as u32));
            let (Some(callee), Op::CallIndirect(callees)) = (callee, inst.op) else { continue };
            if let Some(case) = cases.iter_mut().find(|case| case.op == Op::Call(callee)) {
                case.keys.push(key.into());
            } else if program.callees[callees].functions.contains(&callee) {
                cases.push(Case {
                    keys: vec![key.into()],
                    op: Op::Call(callee),
                    args: inst.args[1..].into(),
                });
            }
        }
        // The branches leave the result in a variable, which may as well go by the method's name.
        if let (Some(result), [first, _, ..]) = (inst.result, &cases[..])
            && let Some(callee) = first.op.callee()
        {
            let method = program.functions[callee].name.split(['$', '<', '#']).next();
            let name = method.and_then(|method| method.rsplit('.').next()).unwrap_or_default();
            self.function.variable_names.entry(result).or_insert_with(|| name.into());
        }
        Ok((selector, cases))
    }
}
