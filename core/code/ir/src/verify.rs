//! Checks what every stage may rely on. In the blocks that a function's entry reaches:
//!
//! - The entry block has the signature's parameters, and nothing jumps to it.
//! - A variable has one definition, which dominates its uses.
//!   No constant is a parameter or a result.
//! - Arguments and results fit [`Op::signature`]. Only a call or a service may drop its result.
//! - Ops on items name a layout that has items, and `new` one that has none.
//! - An edge gives each parameter of its target a value of that type; a `try` gives the handler's
//!   first one itself, as a `ref`.
//! - A `try` follows an instruction, whose result only the normal edge sees.
//! - A branch is on a `word`, and a switch on an `int` with ascending cases.
//! - A return or a tail call gives the signature's result, and what is raised is a `ref`.
//! - Every origin exists.
//!
//! And in the program, each member of a set of callees has the set's signature.

use std::rc::Rc;

use cranelift_entity::SecondaryMap;

use crate::text::Printer;
use crate::{
    Block, CallGraph, Cfg, Dominators, Function, InstData, Op, Program, Target, Terminator, Type,
    Value,
};

/// What is wrong and where, then the function's text.
pub type Verdict = Result<(), String>;

/// Checks all that the roots reach.
pub fn program(program: &Program) -> Verdict {
    for (id, callees) in &program.callees {
        let mut members = callees.functions.iter().map(|&id| &program.functions[id]);
        if let Some(odd) = members.find(|member| member.signature != callees.signature) {
            return Err(format!("{} lacks the signature of {id}", odd.name));
        }
    }
    CallGraph::new(program).bottom_up().try_for_each(|id| function(program, &program.functions[id]))
}

/// Checks one function, which need not be one of the program's own.
pub fn function(program: &Program, function: &Function) -> Verdict {
    let cfg = function.cfg();
    let (dominators, homes) = (function.dominators(), SecondaryMap::new());
    let mut verifier = Verifier { program, function, cfg: &cfg, dominators, homes };
    cfg.order.iter().try_for_each(|&block| {
        verifier.block(block).map_err(|problem| {
            let text = Printer::new(program).function_with_ids(function);
            format!("in {block} of {}: {problem}\n{text}", function.name)
        })
    })
}

/// Panics in a debug build if the program is broken.
pub fn debug_assert_valid(checked: &Program, after: &str) {
    if cfg!(debug_assertions)
        && let Err(problem) = program(checked)
    {
        panic!("invalid IR after {after}: {problem}");
    }
}

macro_rules! require {
    ($condition:expr, $($message:tt)*) => {
        if !$condition {
            return Err(format!($($message)*));
        }
    };
}

struct Verifier<'a> {
    program: &'a Program,
    function: &'a Function,
    cfg: &'a Cfg,
    dominators: Rc<Dominators>,
    /// The block from which on each variable seen so far may be used.
    homes: SecondaryMap<Value, Option<Block>>,
}

impl Verifier<'_> {
    fn block(&mut self, block: Block) -> Verdict {
        let function = self.function;
        let data = &function.blocks[block];
        if block == function.entry {
            require!(self.cfg.predecessors(block).is_empty(), "an edge leads to the entry");
            self.fit(&data.params, &function.signature.params, "the entry")?;
        }
        data.params.iter().try_for_each(|&param| self.define(param, block))?;
        let mut tried = None;
        for (index, &inst) in data.insts.iter().enumerate() {
            let inst = &function.insts[inst];
            self.inst(inst, block)?;
            if index + 1 == data.insts.len() && matches!(data.terminator, Terminator::Try { .. }) {
                tried = inst.result;
            } else if let Some(result) = inst.result {
                self.define(result, block)?;
            }
        }
        require!(self.program.origins.is_valid(data.origin), "the terminator has no origin");
        if let Terminator::Try { normal, handler } = &data.terminator {
            require!(!data.insts.is_empty(), "a try follows no instruction");
            self.edge(handler, &[Type::Ref])?;
            self.edge(normal, &[])?;
            let others = normal.args.iter().filter(|&&arg| Some(arg) != tried);
            others.chain(&handler.args).try_for_each(|&arg| self.used(arg, block))?;
            let is_only_way_in = |&from: &Block| self.dominators.dominates(normal.block, from);
            let ways_in =
                self.cfg.predecessors(normal.block).iter().filter(|it| !is_only_way_in(it));
            return match tried {
                Some(result) if ways_in.count() == 1 => self.define(result, normal.block),
                _ => Ok(()),
            };
        }
        data.terminator.uses().try_for_each(|value| self.used(value, block))?;
        data.terminator.targets().try_for_each(|target| self.edge(target, &[]))?;
        self.terminator(&data.terminator)
    }

    fn inst(&self, inst: &InstData, block: Block) -> Verdict {
        let name = inst.op.name();
        inst.args.iter().try_for_each(|&arg| self.used(arg, block))?;
        require!(self.program.origins.is_valid(inst.origin), "a {name} has no origin");
        match inst.op {
            Op::New(id) => require!(self.program.layouts[id].items.is_none(), "new of an array"),
            Op::NewArray(id)
            | Op::GetItem(id)
            | Op::GetFrozenItem(id)
            | Op::SetItem(id)
            | Op::CopyItems(id) => {
                require!(self.program.layouts[id].items.is_some(), "{name} of what has no items");
            }
            _ => {}
        }
        let expected = self.operation(inst.op, &inst.args)?;
        let actual = inst.result.map(|result| self.function.ty(result));
        let may_drop = inst.op.is_call() || matches!(inst.op, Op::Host(_));
        let fits = actual == expected || (actual.is_none() && may_drop);
        require!(fits, "{name} gives {expected:?}, not {actual:?}");
        Ok(())
    }

    /// Gives the type of the result.
    fn operation(&self, op: Op, args: &[Value]) -> Result<Option<Type>, String> {
        let given: smallvec::SmallVec<[Type; 6]> =
            args.iter().map(|&arg| self.function.ty(arg)).collect();
        let signature = op.signature(self.program, &given);
        self.fit(args, &signature.params, op.name())?;
        Ok(signature.result)
    }

    fn terminator(&self, terminator: &Terminator) -> Verdict {
        let (operands, result) = (terminator.operands(), self.function.signature.result);
        let call = match *terminator {
            Terminator::Branch { .. } => return self.fit(operands, &[Type::Word], "branch"),
            Terminator::Raise(_) => return self.fit(operands, &[Type::Ref], "raise"),
            Terminator::Return(_) => return self.fit(operands, result.as_slice(), "return"),
            Terminator::Switch { ref cases, .. } => {
                require!(cases.is_sorted_by(|a, b| a.0 < b.0), "the cases don't ascend");
                return self.fit(operands, &[Type::Int], "switch");
            }
            Terminator::TailCall { callee, .. } => Op::Call(callee),
            Terminator::TailCallIndirect { callees, .. } => Op::CallIndirect(callees),
            _ => return Ok(()),
        };
        require!(self.operation(call, operands)? == result, "a tail call gives another result");
        Ok(())
    }

    fn edge(&self, target: &Target, implicit: &[Type]) -> Verdict {
        let ty = |&value: &Value| self.function.ty(value);
        let params = self.function.blocks[target.block].params.iter().map(ty);
        let given = implicit.iter().copied().chain(target.args.iter().map(ty));
        require!(
            given.eq(params),
            "{:?} don't fit the parameters of {}",
            target.args,
            target.block
        );
        Ok(())
    }

    fn fit(&self, values: &[Value], types: &[Type], what: &str) -> Verdict {
        let given = || values.iter().map(|&value| self.function.ty(value));
        let fits = given().eq(types.iter().copied());
        require!(
            fits,
            "{what} takes {types:?}, but {values:?} are {:?}",
            given().collect::<Vec<_>>()
        );
        Ok(())
    }

    fn define(&mut self, value: Value, block: Block) -> Verdict {
        require!(self.function.as_const(value).is_none(), "the constant {value} is defined");
        require!(self.homes[value].replace(block).is_none(), "{value} is defined twice");
        Ok(())
    }

    fn used(&self, value: Value, block: Block) -> Verdict {
        let is_defined =
            self.homes[value].is_some_and(|home| self.dominators.dominates(home, block));
        let is_known = is_defined || self.function.as_const(value).is_some();
        require!(is_known, "no definition of {value} dominates its use");
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use crate::text::parse;

    #[track_caller]
    fn assert_refused(body: &str, problem: &str) {
        let text = format!("fn f(n: int, c: word) -> int {{\n{}\n}}", body.replace(" / ", "\n"));
        let error = super::program(&parse(&text).unwrap()).unwrap_err();
        assert!(error.contains(problem), "{error}");
    }

    #[test]
    fn types_must_fit() {
        assert_refused("x = int_add n, c / return x", "int_add takes [Int, Int]");
        assert_refused("return c", "return takes [Int]");
        assert_refused("branch n, a, a / a: / return n", "branch takes [Word]");
        assert_refused("jump a(c) / a(x: int): / return x", "don't fit the parameters");
        assert_refused("switch n, 2: a, 1: a, a / a: / return n", "don't ascend");
    }

    #[test]
    fn definitions_must_dominate() {
        let diamond = "branch c, a, b / a: / x = int_add n, 1 / jump b / b: / return x";
        assert_refused(diamond, "dominates its use");
        let handler = "x = call f, n, c / try a, b / a: / return x / b(e: ref): / return x";
        assert_refused(handler, "dominates its use");
    }
}
