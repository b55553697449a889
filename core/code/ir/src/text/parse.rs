//! Parses a program's text, and the bodies of its functions.

use rustc_hash::FxHashMap;

use super::declarations::Scope;
use super::lexer::{self, Line, ParseError, Parsed};
use crate::{
    Args, Block, Fault, FuncId, Function, InstData, Op, Prim, Program, Service, Target, Terminator,
    Type, Value,
};

/// The function `main` is the program's main function; without one, every function is exported.
/// Objects named `memory_error` and `stack_overflow` are those exceptions.
pub fn parse(text: &str) -> Result<Program, ParseError> {
    let lines = lexer::lines(text);
    let mut scope = Scope::new();
    let mut declarations = Vec::new();
    let mut bodies: Vec<(FuncId, _, _)> = Vec::new();
    let mut rest = &lines[..];
    while let Some((&first, below)) = rest.split_first() {
        rest = below;
        if first.peek() != "fn" {
            declarations.push(first);
            continue;
        }
        let end = below.iter().position(|line| line.peek() == "}");
        let end = end.ok_or_else(|| first.error("this function has no `}`".into()))?;
        let (id, params) = scope.declare_function(first)?;
        bodies.retain(|&(earlier, ..)| earlier != id);
        bodies.push((id, params, &below[..end]));
        rest = &below[end + 1..];
    }
    for line in declarations {
        scope.declare(line)?;
    }
    for (id, params, lines) in bodies {
        let function = scope.program.functions[id].clone();
        let values = params.into_iter().zip(function.params().iter().copied()).collect();
        let body = Body { scope: &mut scope, function, values, blocks: FxHashMap::default() };
        scope.program.functions[id] = body.parse(lines)?;
    }
    Ok(scope.finish())
}

struct Body<'s, 't> {
    scope: &'s mut Scope<'t>,
    function: Function,
    values: FxHashMap<&'t str, Value>,
    blocks: FxHashMap<&'t str, Block>,
}

impl<'t> Body<'_, 't> {
    fn parse(mut self, lines: &[Line<'t>]) -> Parsed<Function> {
        for mut line in lines.iter().copied().filter(|line| line.ends_with(":")) {
            let name = line.name()?;
            if self.blocks.insert(name, self.function.add_block(&[])).is_some() {
                return Err(line.error(format!("two blocks are named `{name}`")));
            }
        }
        let mut open = Some(self.function.entry);
        for mut line in lines.iter().copied() {
            open = match (open, line.ends_with(":")) {
                (None, true) => Some(self.label(&mut line)?),
                (None, false) => return Err(line.expected("a label")),
                (Some(_), true) => return Err(line.expected("a terminator")),
                (Some(block), false) => self.statement(block, &mut line)?,
            };
            line.finish()?;
        }
        match lines.last().filter(|_| open.is_some()) {
            Some(line) => Err(line.error("the last block has no terminator".into())),
            None => Ok(self.function),
        }
    }

    fn label(&mut self, line: &mut Line<'t>) -> Parsed<Block> {
        let block = self.blocks[line.name()?];
        for (name, ty) in line.params()? {
            self.values.insert(name, self.function.add_param(block, ty));
        }
        self.function.blocks[block].cold = line.eat("cold");
        line.expect(":")?;
        Ok(block)
    }

    /// Gives the block back unless this ends it.
    fn statement(&mut self, block: Block, line: &mut Line<'t>) -> Parsed<Option<Block>> {
        let mut result = None;
        if line.peek_second() == "=" {
            result = Some(line.name()?);
            line.expect("=")?;
        } else if let Some(terminator) = self.terminator(line)? {
            self.function.blocks[block].terminator = terminator;
            return Ok(None);
        }
        let op = self.op(line)?;
        let args = self.rest(line)?;
        let result = result.map(|name| {
            let given: Vec<Type> = args.iter().map(|&arg| self.function.ty(arg)).collect();
            let ty = op.signature(&self.scope.program, &given).result;
            let ty = ty.ok_or_else(|| line.error(format!("this {} gives nothing", op.name())))?;
            self.values.insert(name, self.function.add_variable(ty));
            Ok(self.values[name])
        });
        let (result, origin) = (result.transpose()?, self.function.origin);
        let inst = self.function.insts.push(InstData { op, args, result, origin });
        self.function.blocks[block].insts.push(inst);
        Ok(Some(block))
    }

    fn op(&self, line: &mut Line) -> Parsed<Op> {
        let scope = &*self.scope;
        let fault = |word: &str| Fault::ALL.into_iter().find(|fault| fault.name() == word);
        Ok(match line.name()? {
            "check" => Op::Check(line.word("a fault", fault)?),
            "new" => Op::New(scope.layout(line)?),
            "new_array" => Op::NewArray(scope.layout(line)?),
            "get_field" => Op::GetField(scope.field(line)?),
            "set_field" => Op::SetField(scope.field(line)?),
            "force_virtualizable" => Op::ForceVirtualizable(scope.field(line)?),
            "get_item" => Op::GetItem(scope.layout(line)?),
            "get_frozen_item" => Op::GetFrozenItem(scope.layout(line)?),
            "set_item" => Op::SetItem(scope.layout(line)?),
            "copy_items" => Op::CopyItems(scope.layout(line)?),
            "load_constant" => Op::LoadConstant(line.storage()?, line.number()?),
            "raw_load" => Op::RawLoad(line.storage()?, line.number()?),
            "raw_store" => Op::RawStore(line.storage()?, line.number()?),
            "call" => Op::Call(scope.function(line)?),
            "call_indirect" => Op::CallIndirect(scope.callees(line)?),
            "call_if" => Op::CallIf(scope.function(line)?),
            "call_if_zero" => Op::CallIfZero(scope.function(line)?),
            "host" => Op::Host(line.word("a service", Service::from_name)?),
            "vector" => Op::Vector(line.word("a vector op", crate::Vector::from_name)?),
            "merge_point" => Op::MergePoint(scope.driver(line)?),
            "loop_header" => Op::LoopHeader(scope.driver(line)?),
            name => plain_op(name).ok_or_else(|| line.error(format!("`{name}` is no op")))?,
        })
    }

    fn terminator(&mut self, line: &mut Line<'t>) -> Parsed<Option<Terminator>> {
        Ok(Some(if line.eat("jump") {
            Terminator::Jump(self.target(line)?)
        } else if line.eat("branch") {
            let condition = self.value(line)?;
            Terminator::Branch { condition, yes: self.target(line)?, no: self.target(line)? }
        } else if line.eat("switch") {
            let (value, mut cases) = (self.value(line)?, Vec::new());
            while line.eat(",") && line.peek_second() == ":" {
                let case = line.number()?;
                line.expect(":")?;
                cases.push((case, self.target(line)?));
            }
            Terminator::Switch { value, cases, default: self.target(line)? }
        } else if line.eat("try") {
            Terminator::Try { normal: self.target(line)?, handler: self.target(line)? }
        } else if line.eat("return") {
            Terminator::Return((!line.is_done()).then(|| self.value(line)).transpose()?)
        } else if line.eat("raise") {
            Terminator::Raise(self.value(line)?)
        } else if line.eat("tail_call") {
            Terminator::TailCall { callee: self.scope.function(line)?, args: self.rest(line)? }
        } else if line.eat("tail_call_indirect") {
            let callees = self.scope.callees(line)?;
            Terminator::TailCallIndirect { callees, args: self.rest(line)? }
        } else if line.eat("unreachable") {
            Terminator::Unreachable
        } else {
            return Ok(None);
        }))
    }

    fn target(&mut self, line: &mut Line<'t>) -> Parsed<Target> {
        line.eat(",");
        let block = line.word("a block", |name| self.blocks.get(name).copied())?;
        let args =
            if line.eat("(") { line.list(")", |line| self.value(line))? } else { Vec::new() };
        Ok(Target::new(block, &args))
    }

    fn rest(&mut self, line: &mut Line<'t>) -> Parsed<Args> {
        line.eat(",");
        Ok(line.list("", |line| self.value(line))?.into())
    }

    fn value(&mut self, line: &mut Line<'t>) -> Parsed<Value> {
        line.word("a constant or a value defined above", |word| {
            let variable = self.values.get(word).copied();
            variable.or_else(|| Some(self.function.constant(self.scope.constant(word)?)))
        })
    }
}

/// An op without a payload.
fn plain_op(name: &str) -> Option<Op> {
    use Op::{
        AccessDirectly, AddressOf, AssertGreen, ClassOf, IsConstant, IsVirtual, JitDebug, Length,
        MemoryGrow, MemorySize, Promote, RawCopy, RawFill, RecordExactClass, RefAt, Sample, Select,
        WeAreJitted,
    };
    let memory =
        [Select, ClassOf, Length, RawCopy, RawFill, MemorySize, MemoryGrow, AddressOf, RefAt];
    let hints =
        [Promote, Sample, WeAreJitted, IsConstant, IsVirtual, AssertGreen, RecordExactClass];
    let mut ops = memory.into_iter().chain(hints).chain([
        JitDebug,
        AccessDirectly,
        Op::KeepAlive,
        Op::Finalize,
        Op::Raising,
    ]);
    Prim::from_name(name).map(Op::Prim).or_else(|| ops.find(|op| op.name() == name))
}
