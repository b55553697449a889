//! Runs a function's tree on abstract values, and leaves blocks in ordinary SSA form: a block may
//! use what those that dominate it define.

mod assertions;
mod calls;
mod conditions;
mod constants;
mod exceptions;
mod expressions;
mod gathering;
mod loops;
mod paths;
mod slots;
mod statements;
mod text;

use std::rc::Rc;

use kindling_load::rpython::{Intrinsic, IntrinsicClass, Mark};
use kindling_load::{
    BuiltinFunction, BuiltinMethod, Function, Identity, Interpreter, SpecialMethod, Type, Value,
};
use kindling_source::{Diagnostic, Span};
use kindling_syntax::Name;
use rustc_hash::{FxHashMap, FxHashSet};

use self::paths::{EnclosingStatement, Join, Leave, OpenPath};
use self::slots::{SlotState, SlotTable};
use crate::graph::*;

/// The code that was just built never falls through, so no block is open.
pub struct Unreachable;

pub type Flow<T = Operand> = Result<T, Unreachable>;

const NONE: Operand = Operand::Const(Value::None);

pub struct GraphBuilder<'a> {
    vm: &'a mut Interpreter,
    function: &'a Function,
    graph: Graph,
    /// The block being filled. It means nothing after an [`Unreachable`].
    block: Block,
    /// The locals, the function's own cells, a flag for each of `findings.flagged`, and the exception
    /// that was caught last.
    slots: SlotTable,
    /// The enclosing loops and `try` statements, outermost first.
    enclosing: Vec<EnclosingStatement>,
    /// The statement being built.
    span: Span,
    /// Reads of prebuilt lists and dicts, with what they gave at import time.
    import_time_values: FxHashMap<Var, Value>,
    /// The lists and dicts that `import_time_values` were read from.
    tables_read: Vec<Identity>,
    written_tables: &'a FxHashSet<Identity>,
    /// Whether the message of an `assert` has used a variable.
    has_glanced: bool,
    first_after_merge_point: Option<Var>,
    /// The block that holds the most recent instruction, which `ovfcheck` may rewrite.
    latest: Block,
    /// The last join of the statement before this one.
    last_join: Option<Join>,
    watched_lists: Vec<gathering::WatchedList>,
    /// The first variable that the current iteration of the innermost loop defined.
    first_of_round: Var,
    findings: Findings,
    /// Slots that were read where they may be unassigned, and have no flag yet.
    doubted: Vec<usize>,
    /// How many copies of loop bodies and `finally` clauses have been made.
    copies: usize,
    /// In the `next` of a generator, its `self`.
    generator: Option<Operand>,
    /// The blocks that end in a `yield`: see [`GraphBuilder::suspend_generator`].
    yields: Vec<Block>,
}

/// Facts about a function that show only once it is built. It is built again until no new one is
/// found.
#[derive(Default)]
struct Findings {
    /// `(loop, slot)` for each variable that an iteration can leave deleted.
    deleted_in_loops: FxHashSet<(u32, usize)>,
    /// For `(loop, slot)` with a constant before the loop: whether every iteration leaves it
    /// unchanged.
    steady_in_loops: FxHashMap<(u32, usize), bool>,
    /// How many facts about loops have been found, and in how many builds.
    count: usize,
    builds: usize,
    /// Slots that are read where they may be unassigned. Each starts as [`Op::Undefined`], and has
    /// a flag that says whether it was assigned.
    flagged: Vec<usize>,
    /// The slots of the greens and reds, if the function has a merge point.
    passed_to_merge_point: Option<Vec<usize>>,
}

pub struct RawGraph {
    pub graph: Graph,
    pub yields: Vec<Block>,
}

/// `start` builds the function from its empty entry block.
pub fn run(
    vm: &mut Interpreter,
    function: &Function,
    written_tables: &FxHashSet<Identity>,
    start: impl Fn(&mut GraphBuilder) -> Flow<()>,
) -> RawGraph {
    let (code, mut findings) = (&function.code, Findings::default());
    loop {
        let known = findings.count;
        let slots = code.scope.locals.len() + code.scope.cells.len() + findings.flagged.len() + 1;
        let mut graph = Graph::new(function.name(), code.span);
        let block = graph.add_block(code.span);
        let mut builder = GraphBuilder {
            vm,
            function,
            graph,
            block,
            slots: SlotTable::unbound(slots),
            enclosing: Vec::new(),
            span: code.span,
            import_time_values: FxHashMap::default(),
            tables_read: Vec::new(),
            written_tables,
            has_glanced: false,
            first_after_merge_point: None,
            latest: block,
            last_join: None,
            watched_lists: Vec::new(),
            first_of_round: Var::from_u32(0),
            findings,
            doubted: Vec::new(),
            copies: 0,
            generator: None,
            yields: Vec::new(),
        };
        if start(&mut builder).is_ok() {
            builder.leave(Leave::Return, NONE);
        }
        findings = builder.findings;
        if findings.count == known && builder.doubted.is_empty() {
            return RawGraph { graph: builder.graph, yields: builder.yields };
        }
        findings.flagged.append(&mut builder.doubted);
        findings.builds += 1;
    }
}

impl GraphBuilder<'_> {
    pub fn ordinary_function(&mut self, known: &[Option<Value>]) -> Flow<()> {
        let mut args = match self.function.code.star {
            Some(star) if Mark::Spreads.is_set(&self.function.dict) => {
                let code = &self.function.code;
                let params = code.params.iter().copied().chain(std::iter::repeat(star));
                let params = params.take(known.len().max(code.params.len()));
                let mut args: Vec<_> = params.map(|it| self.parameter(it.name, it.span)).collect();
                let rest = args.split_off(code.params.len());
                args.push(self.tuple(rest, star.span));
                args
            }
            _ => self.parameters(),
        };
        for (arg, known) in args.iter_mut().zip(known) {
            if let Some(value) = known {
                *arg = Operand::Const(value.clone());
            }
        }
        self.check_definition()?;
        self.body(args)
    }

    /// What a call of a generator function does: it saves the arguments in a new frame.
    pub fn generator_constructor(&mut self, function: &Value) -> Flow<()> {
        let (args, span) = (self.parameters(), self.span);
        self.check_definition()?;
        let make_class = self.library("kindling.generators", "frame_class")?;
        let class = self.vm.call(&make_class, std::slice::from_ref(function));
        let class = self.require(class, span)?;
        let frame = self.emit_call(Operand::Const(class), [], span);
        for (arg, &name) in args.into_iter().zip(&self.function.code.scope.locals) {
            self.emit(
                Op::SetAttr(super::generator::saved_name(Some(name), 0, 0)),
                [frame.clone(), arg],
                span,
            );
        }
        self.emit(
            Op::SetAttr(super::generator::state_name()),
            [frame.clone(), Operand::Const(Value::Int(0))],
            span,
        );
        Err(self.leave(Leave::Return, frame))
    }

    /// The body of a generator as if it ran from start to end. The entry block only jumps.
    pub fn generator_body(&mut self) -> Flow<()> {
        let (code, span) = (&self.function.code, self.span);
        let frame = self.parameter(kindling_syntax::name!("self"), span);
        self.generator = Some(frame.clone());
        self.continue_in_new_block();
        let args = code.params.iter().chain(&code.star).map(|param| {
            let name = super::generator::saved_name(Some(param.name), 0, 0);
            self.emit(Op::GetSaved(name), [frame.clone()], param.span)
        });
        let args = args.collect();
        self.body(args)
    }

    /// Ends the block with a `Tuple` of the frame and the value, and a jump to what follows.
    fn suspend_generator(&mut self, value: Operand, span: Span) {
        let frame = self.generator.clone().unwrap_or(NONE);
        self.emit(Op::Tuple, [frame, value], span);
        self.yields.push(self.block);
        self.continue_in_new_block();
    }

    fn parameters(&mut self) -> Vec<Operand> {
        let code = &self.function.code;
        code.params
            .iter()
            .chain(&code.star)
            .map(|param| self.parameter(param.name, param.span))
            .collect()
    }

    fn parameter(&mut self, name: Name, span: Span) -> Operand {
        Operand::Var(self.graph.add_param(Graph::ENTRY, VarData { name: Some(name), span }))
    }

    fn check_definition(&mut self) -> Flow<()> {
        let (code, name) = (&self.function.code, self.function.name());
        // Inference drops the keywords that such a function has no parameter for.
        let drops_keywords = Mark::DropsKeywords.is_set(&self.function.dict);
        if let Some(param) = code.double_star.filter(|_| !drops_keywords) {
            let message =
                format!("`{name}` is called at run time, so it can't take `**{}`", param.name);
            return self.refuse_with_help(
                param.span,
                message,
                "name each parameter, with a default",
            );
        }
        let says_so =
            code.doc.as_ref().is_some_and(|doc| doc.trim_ascii_start().starts_with(b"NOT_RPYTHON"));
        if says_so || Mark::NotRPython.is_set(&self.function.dict) {
            let message = format!("`{name}` is marked as not RPython, but is called at run time");
            let help = "call it at import time only, or under `if not we_are_translated():`";
            return self.refuse_with_help(code.span, message, help);
        }
        Ok(())
    }

    fn body(&mut self, args: Vec<Operand>) -> Flow<()> {
        let code = &self.function.code;
        self.findings.flagged.clone().into_iter().for_each(|slot| self.unbind(slot));
        for (index, cell) in code.scope.cells.iter().enumerate() {
            if let Some(arg) = cell.param.and_then(|slot| args.get(slot as usize)) {
                self.bind(code.scope.locals.len() + index, arg.clone());
            }
        }
        for (slot, arg) in args.into_iter().enumerate() {
            self.bind(slot, arg);
        }
        self.statements(&code.body)
    }

    fn emit(&mut self, op: Op, args: impl IntoIterator<Item = Operand>, span: Span) -> Operand {
        let guarded = op.might_raise() && self.is_guarded();
        let result = self.graph.add_inst(self.block, op, args, span);
        self.latest = self.block;
        if guarded {
            let catches = self.catches();
            if let Some(inst) = self.graph.blocks[self.block].insts.last_mut() {
                inst.catches = catches;
            }
            let handler = self.handler(span);
            let next = self.graph.add_block(span);
            self.terminate(Exit::Try { normal: next.into(), handler }, span);
            self.block = next;
        }
        Operand::Var(result)
    }

    fn emit_call(
        &mut self,
        callee: Operand,
        args: impl IntoIterator<Item = Operand>,
        span: Span,
    ) -> Operand {
        self.emit(Op::Call(CallShape::default()), std::iter::once(callee).chain(args), span)
    }

    fn call_method(
        &mut self,
        object: Operand,
        name: Name,
        args: impl IntoIterator<Item = Operand>,
        span: Span,
    ) -> Flow {
        let method = self.get_attr(object, name, span)?;
        Ok(self.emit_call(method, args, span))
    }

    fn call_library(
        &mut self,
        module: &str,
        name: &str,
        args: impl IntoIterator<Item = Operand>,
        span: Span,
    ) -> Flow {
        let callee = self.library(module, name)?;
        Ok(self.emit_call(Operand::Const(callee), args, span))
    }

    fn library(&mut self, module: &str, name: &str) -> Flow<Value> {
        let found = self.vm.import_name(module, name);
        self.require(found, self.span)
    }

    fn terminate(&mut self, exit: Exit, span: Span) -> Unreachable {
        let block = &mut self.graph.blocks[self.block];
        (block.exit, block.span) = (exit, span);
        Unreachable
    }

    fn continue_in_new_block(&mut self) {
        let next = self.graph.add_block(self.span);
        self.terminate(Exit::Jump(next.into()), self.span);
        self.block = next;
    }

    fn refuse<T>(&mut self, error: Diagnostic) -> Flow<T> {
        let span = error.span;
        Err(self.terminate(Exit::Refuse(Rc::new(error)), span))
    }

    fn refuse_with_help<T>(
        &mut self,
        span: Span,
        message: impl Into<String>,
        help: impl Into<String>,
    ) -> Flow<T> {
        self.refuse(Diagnostic::error(span, message).help(help))
    }

    /// Unwraps the result of import-time code. An exception becomes a refusal.
    fn require<T>(&mut self, outcome: kindling_load::Result<T>, span: Span) -> Flow<T> {
        outcome.or_else(|exception| {
            let error = self.vm.diagnostic(&exception, span);
            self.refuse(error)
        })
    }

    /// Accounts for one more copy of a loop body or a `finally` clause, since nested copies
    /// multiply.
    fn count_copy(&mut self, span: Span) -> Flow<()> {
        const MAX_SIZE: usize = 200_000;
        self.copies += 1;
        if self.copies + self.graph.vars.len() + self.graph.blocks.len() <= MAX_SIZE {
            return Ok(());
        }
        let message =
            format!("copying this makes `{}` longer than {MAX_SIZE} operations", self.graph.name);
        self.refuse_with_help(
            span,
            message,
            "move the body into a function, or loop over an ordinary list",
        )
    }

    fn builtin_class(&self, builtin: Type) -> Value {
        Value::Class(self.vm.class(builtin))
    }
}

impl Op {
    /// Whether it can raise for some types of its arguments.
    fn might_raise(&self) -> bool {
        use kindling_syntax::ast::{CompareOp, UnaryOp};
        match self {
            Op::Not | Op::IsInstance | Op::GetSaved(_) | Op::Tuple | Op::List | Op::Dict => false,
            Op::Undefined | Op::Assigned(_) | Op::Glance(_) | Op::Fail(_) => false,
            Op::Compare(op) => *op == CompareOp::In,
            // `ovfcheck` may follow.
            Op::Unary(op) => *op == UnaryOp::Neg,
            _ => true,
        }
    }
}
