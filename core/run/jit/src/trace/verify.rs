//! Checks that a trace is well formed. Every build checks a piece before it is compiled, and one
//! with debug assertions does so after each pass.
//!
//! - A variable is defined once, before its uses, and keeps its type.
//! - An op has the operands and the result of its signature.
//! - A guard, and nothing else, can resume. What it passes on is all that its shape needs.
//! - A shape fills each slot of each object with a value of that slot's type.
//! - The test for forcing follows a call that suspends, and an implied op precedes a guard.
//! - The ops that only recordings have are gone from an optimized piece.
//! - A jump fits the piece that it goes to, and a guard the frames that it rebuilds.

use kindling_ir::{Op, Program, Type};
use rustc_hash::FxHashSet;

use super::{
    Close, End, Made, Operand, Optimized, Part, Piece, PieceId, Recorded, Resume, Shape, Slot,
    Snapshot, Step, TraceOp, Var,
};
use crate::program::JitProgram;

type Verdict = Result<(), String>;

macro_rules! require {
    ($condition:expr, $($message:tt)*) => {
        if !$condition {
            return Err(format!($($message)*));
        }
    };
}

#[track_caller]
pub fn debug_assert_valid(after: &str, check: impl FnOnce() -> Verdict) {
    if cfg!(debug_assertions)
        && let Err(why) = check()
    {
        panic!("after {after}, a trace is not valid: {why}");
    }
}

pub fn recording(program: &Program, inputs: &[Var], ops: &[Recorded], close: &Close) -> Verdict {
    let mut walk = Walk::new(program, inputs)?;
    for (index, op) in ops.iter().enumerate() {
        walk.recorded(op).map_err(|why| format!("op {index}, {:?}: {why}", op.step.kind))?;
    }
    match close {
        Close::Jump { reds, snapshot, .. } | Close::Join { reds, snapshot, .. } => {
            walk.uses(reds).and_then(|()| walk.snapshot(snapshot))
        }
        Close::Interpret { reds: values, .. } | Close::Dispatch { values, .. } => walk.uses(values),
        Close::Leave(snapshot) => walk.snapshot(snapshot),
        Close::Return(result) => walk.uses(result.as_slice()),
        Close::Raise(exception) => walk.uses(&[*exception]),
    }
}

pub fn optimized(program: &Program, inputs: &[Var], ops: &[Optimized], end: &End) -> Verdict {
    let mut walk = Walk::new(program, inputs)?;
    for (index, op) in ops.iter().enumerate() {
        let checked = walk.optimized(op).and_then(|()| in_sequence(ops, index));
        checked.map_err(|why| format!("op {index}, {:?}: {why}", op.step.kind))?;
    }
    match end {
        End::Raise(exception) => require!(exception.ty() == Type::Ref, "it raises {exception}"),
        End::Unreached => require!(ops.iter().any(|op| op.resume.is_some()), "it has no way out"),
        _ => {}
    }
    walk.uses(end.operands())
}

/// What a piece assumes of the jitcodes, and of the piece that it jumps to.
pub fn links<'p>(
    context: JitProgram,
    piece: &Piece,
    find: &dyn Fn(PieceId) -> &'p Piece,
) -> Verdict {
    for Resume { frames, shape, .. } in piece.ops.iter().filter_map(|op| op.resume.as_deref()) {
        let live = frames.iter().flat_map(|frame| {
            let code = context.codes.code(frame.function);
            code.live_at(frame.place).iter().map(|&value| code.function.ty(value))
        });
        let given = shape.roots.iter().map(|&root| type_of(root));
        require!(live.eq(given), "a guard's values are not those that are live in its frames");
    }
    if let End::Jump(target, args) = &piece.end {
        let params = find(*target).inputs.iter().map(|var| var.ty);
        require!(params.eq(args.iter().map(|arg| arg.ty())), "the jump does not fit {target}");
    }
    Ok(())
}

fn type_of(part: Part) -> Type {
    if let Part::Value(value) = part { value.ty() } else { Type::Ref }
}

fn in_sequence(ops: &[Optimized], index: usize) -> Verdict {
    let op = &ops[index];
    if op.step.kind == TraceOp::Forced {
        let call = ops[..index].iter().rfind(|op| op.step.kind.callee().is_some());
        require!(call.is_some_and(|call| call.suspension.is_some()), "no call suspends before it");
    }
    let is_tested = |later: &Optimized| later.resume.is_some() && !later.implied;
    require!(!op.implied || ops[index..].iter().any(is_tested), "no guard implies it");
    Ok(())
}

/// The variables that are defined up to a point of a trace.
struct Walk<'p> {
    program: &'p Program,
    defined: FxHashSet<Var>,
    ids: FxHashSet<u32>,
}

impl<'p> Walk<'p> {
    fn new(program: &'p Program, inputs: &[Var]) -> Result<Walk<'p>, String> {
        let mut walk = Walk { program, defined: FxHashSet::default(), ids: FxHashSet::default() };
        inputs.iter().try_for_each(|&input| walk.define(input))?;
        Ok(walk)
    }

    fn define(&mut self, var: Var) -> Verdict {
        require!(self.ids.insert(var.id), "{var} is defined twice");
        self.defined.insert(var);
        Ok(())
    }

    fn has(&self, vars: &[Var]) -> Verdict {
        let missing = vars.iter().find(|var| !self.defined.contains(var));
        missing.map_or(Ok(()), |var| Err(format!("{var} is not defined")))
    }

    fn uses(&self, operands: &[Operand]) -> Verdict {
        operands.iter().try_for_each(|operand| self.has(operand.var().as_slice()))
    }

    fn snapshot(&self, snapshot: &Snapshot) -> Verdict {
        snapshot.frames().iter().try_for_each(|frame| self.uses(&frame.values))
    }

    fn recorded(&mut self, op: &Recorded) -> Verdict {
        self.step(&op.step)?;
        let is_guard = matches!(op.step.kind, TraceOp::Guard(_));
        require!(!is_guard || op.snapshot.is_some(), "it has no snapshot");
        op.snapshot.iter().try_for_each(|snapshot| self.snapshot(snapshot))
    }

    fn optimized(&mut self, op: &Optimized) -> Verdict {
        let kind = op.step.kind;
        let is_recorded = matches!(kind, TraceOp::Own(_) | TraceOp::Copy | TraceOp::CallPortal(_));
        require!(!is_recorded, "only a recording may have it");
        let is_guard = matches!(kind, TraceOp::Guard(_));
        require!(is_guard == op.resume.is_some(), "guards, and only they, have a state to resume");
        if let Some(resume) = &op.resume {
            self.shape(&resume.shape, &resume.inputs)?;
        }
        if let Some(suspension) = &op.suspension {
            require!(kind.callee().is_some(), "only a call can suspend");
            let (tokens, owners) = (suspension.tokens.len(), suspension.shape.roots.len());
            require!(tokens == owners, "{owners} virtualizables have {tokens} tokens");
            self.shape(&suspension.shape, &suspension.inputs)?;
        }
        self.step(&op.step)
    }

    fn step(&mut self, step: &Step) -> Verdict {
        use Type::{Int, Ref, Word};
        self.uses(&step.args)?;
        let given: Vec<Type> = step.args.iter().map(|arg| arg.ty()).collect();
        let result = step.result.map(|var| var.ty);
        let (params, expected) = match step.kind {
            // A recording adds the layout of the source, which it may have to read items by.
            TraceOp::Ir(Op::CopyItems(_)) if given.len() == 6 => {
                (vec![Ref, Ref, Int, Int, Int, Word], None)
            }
            TraceOp::Ir(op) => {
                let signature = op.signature(self.program, &given);
                // Nothing need name the result of a call.
                let is_dropped = result.is_none() && op.callee().is_some();
                (signature.params.to_vec(), signature.result.filter(|_| !is_dropped))
            }
            TraceOp::Guard(_) => (vec![Word], None),
            TraceOp::NewText(_) => (vec![Int], Some(Ref)),
            TraceOp::Raised | TraceOp::Invalidated(_) | TraceOp::InDebt | TraceOp::CountCall => {
                (vec![], Some(Word))
            }
            TraceOp::Catch | TraceOp::Forced => (vec![], Some(Ref)),
            TraceOp::Invalidate(_) | TraceOp::Own(_) => (vec![Ref], None),
            TraceOp::Copy => (result.into_iter().collect(), result.or(Some(Int))),
            TraceOp::Location(_) => (vec![], None),
            TraceOp::CallPortal(_) | TraceOp::CallExit(..) => (given.clone(), result),
        };
        require!(given == params, "it takes {params:?}, and is given {given:?}");
        require!(result == expected, "it gives {expected:?}, and defines {result:?}");
        step.result.into_iter().try_for_each(|var| self.define(var))
    }

    fn shape(&self, shape: &Shape, inputs: &[Var]) -> Verdict {
        self.has(inputs)?;
        require!(inputs.is_sorted_by(|a, b| a < b), "its inputs are not in order");
        let unpassed = shape.vars().into_iter().find(|var| inputs.binary_search(var).is_err());
        require!(unpassed.is_none(), "its shape needs {unpassed:?}, which it does not pass on");

        let exists =
            |part: Part| !matches!(part, Part::Object(at) if at as usize >= shape.objects.len());
        let fills = |part: Part, slot: Slot| {
            exists(part) && type_of(part) == slot.place(self.program).1.ty()
        };
        require!(shape.roots.iter().all(|&root| exists(root)), "a root is no object of its shape");
        for (index, object) in shape.objects.iter().enumerate() {
            let mut parts = object.parts.iter().enumerate();
            let is_whole = match object.made {
                Made::New(id) => {
                    let (layout, count) = (&self.program.layouts[id], object.parts.len());
                    (count == layout.fields.len()
                        || count > layout.fields.len() && layout.items.is_some())
                        && parts.all(|(at, &part)| fills(part, Slot::at(self.program, id, at)))
                }
                Made::Call(_) => parts.all(|(_, &part)| exists(part)),
                Made::Fetched(_) => shape.holder.is_some(),
            };
            require!(is_whole, "object #{index} does not fit its layout");
        }
        let fits =
            shape.stores.iter().all(|it| it.object.ty() == Type::Ref && fills(it.value, it.slot));
        require!(fits, "a delayed store does not fit its slot");
        Ok(())
    }
}
