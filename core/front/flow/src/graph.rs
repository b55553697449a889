//! The untyped graph of one function.
//!
//! **Blocks are closed**: a block uses only constants, its own parameters and its own results. Each
//! variable that is still needed travels along each edge, and no other does. So the types in a
//! block follow from those of its parameters alone, and narrowing a variable means passing a finer
//! type along one edge.

use std::rc::Rc;

use cranelift_entity::{PrimaryMap, entity_impl};
use kindling_load::{Identity, Value};
use kindling_source::{Diagnostic, Span};
use kindling_syntax::Name;
use kindling_syntax::ast::{BinaryOp, CompareOp, UnaryOp};
use kindling_syntax::format::percent;
use smallvec::SmallVec;

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Var(u32);
entity_impl!(Var, "v");

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Block(u32);
entity_impl!(Block, "block");

/// Blocks are numbered in reverse postorder, and all are reachable from [`Graph::ENTRY`].
pub struct Graph {
    pub name: Name,
    pub span: Span,
    pub blocks: PrimaryMap<Block, BlockData>,
    pub vars: PrimaryMap<Var, VarData>,
    /// The prebuilt lists and dicts whose items were folded, on the assumption that nothing writes
    /// them.
    pub folded_tables: Vec<Identity>,
}

impl Graph {
    /// The entry block, which no edge leads to. Its parameters are the function's, then `*args` as
    /// one tuple.
    pub const ENTRY: Block = Block(0);

    pub fn params(&self) -> &[Var] {
        &self.blocks[Self::ENTRY].params
    }

    pub(crate) fn new(name: Name, span: Span) -> Graph {
        let (blocks, vars, folded_tables) = Default::default();
        Graph { name, span, blocks, vars, folded_tables }
    }

    pub(crate) fn add_block(&mut self, span: Span) -> Block {
        self.blocks.push(BlockData::empty(span))
    }

    pub(crate) fn add_param(&mut self, block: Block, data: VarData) -> Var {
        let param = self.vars.push(data);
        self.blocks[block].params.push(param);
        param
    }

    pub(crate) fn add_inst(
        &mut self,
        block: Block,
        op: Op,
        args: impl IntoIterator<Item = Operand>,
        span: Span,
    ) -> Var {
        let (result, args) =
            (self.vars.push(VarData { name: None, span }), args.into_iter().collect());
        self.blocks[block].insts.push(Inst { op, args, result, catches: Catches::default(), span });
        result
    }
}

#[derive(Clone, Copy)]
pub struct VarData {
    /// The local variable that holds it, if any does.
    pub name: Option<Name>,
    /// The expression or parameter that gave the value, or the statement where paths join.
    pub span: Span,
}

pub struct BlockData {
    pub params: Vec<Var>,
    pub insts: Vec<Inst>,
    pub exit: Exit,
    /// The span of `exit`.
    pub span: Span,
}

impl BlockData {
    pub(crate) fn empty(span: Span) -> BlockData {
        BlockData { params: Vec::new(), insts: Vec::new(), exit: Exit::AssertionFailed, span }
    }

    /// Its parameters, its results, and what its exit defines.
    pub fn definitions(&self) -> impl Iterator<Item = Var> {
        let by_exit = match &self.exit {
            Exit::Try { handler, .. } => [None, Some(handler.exception)],
            Exit::Next { item, handler, .. } => {
                [Some(*item), handler.as_ref().map(|handler| handler.exception)]
            }
            _ => [None, None],
        };
        self.params
            .iter()
            .copied()
            .chain(self.insts.iter().map(|inst| inst.result))
            .chain(by_exit.into_iter().flatten())
    }

    pub(crate) fn for_each_use(&mut self, mut visit: impl FnMut(&mut Var)) {
        if let Exit::Branch { test: var, .. }
        | Exit::Next { iterator: var, .. }
        | Exit::Return(Operand::Var(var))
        | Exit::Raise(Operand::Var(var)) = &mut self.exit
        {
            visit(var);
        }
        let passed = self.exit.edges_mut().flat_map(|edge| &mut edge.args);
        for operand in self.insts.iter_mut().flat_map(|inst| &mut inst.args).chain(passed) {
            if let Operand::Var(var) = operand {
                visit(var);
            }
        }
    }
}

#[derive(Clone)]
pub enum Operand {
    Var(Var),
    /// A live object. It may be mutable, as a prebuilt list or instance is.
    Const(Value),
}

impl Operand {
    pub fn as_var(&self) -> Option<Var> {
        match self {
            Operand::Var(var) => Some(*var),
            Operand::Const(_) => None,
        }
    }

    pub fn as_const(&self) -> Option<&Value> {
        match self {
            Operand::Var(_) => None,
            Operand::Const(value) => Some(value),
        }
    }
}

pub type Operands = SmallVec<[Operand; 3]>;

pub struct Inst {
    pub op: Op,
    pub args: Operands,
    /// Every instruction has a result. A store's is `None`, and nothing uses it.
    pub result: Var,
    /// Empty unless the instruction is the last of a block that ends in [`Exit::Try`].
    pub catches: Catches,
    pub span: Span,
}

/// An operation. The comment on each starts with its arguments.
#[derive(Clone, Debug, PartialEq)]
pub enum Op {
    /// `x`
    Unary(UnaryOp),
    /// `x`: the opposite of its truth, a bool.
    Not,
    /// `a, b`. An f-string is a `%` with a constant format and a tuple.
    Binary(BinaryOp),
    /// `a, b`: as `Binary`, but a list is changed in place and is the result.
    InPlace(BinaryOp),
    /// `a, b`: `ovfcheck(a + b)`, for `+ - * / // % <<`. Raises `OverflowError` rather than wrap.
    CheckedBinary(BinaryOp),
    /// `x`: `ovfcheck(-x)`.
    CheckedNeg,
    /// `x`: `ovfcheck(abs(x))`.
    CheckedAbs,
    /// `a, b`. Never `IsNot` or `NotIn`; in `x is None` the constant is the second. `x in (a, b)`
    /// is a chain of `Eq` if the tuple is written out or constant.
    Compare(CompareOp),
    /// `x, class`: `isinstance`, and the test of an `except` clause. A tuple of classes that is
    /// written out or constant is a chain of these.
    IsInstance,
    /// `object`. Also `getattr` with a name that is constant here.
    GetAttr(Name),
    /// `object, value`
    SetAttr(Name),
    /// `frame`: as `GetAttr`, for a variable that a generator saved at a `yield`. If nothing ever
    /// stores the attribute, that `yield` is dead and so is this: it is no error.
    GetSaved(Name),
    /// `object, index`
    GetItem,
    /// `object, index, value`
    SetItem,
    /// `object, index`
    DelItem,
    /// `object, start, stop`, where a missing bound is the constant `None`.
    GetSlice,
    /// `object, start, stop, value`
    SetSlice,
    /// `object, start, stop`
    DelSlice,
    /// `items...`
    Tuple,
    /// `items...`. A comprehension starts as an empty one, and calls of its `append`.
    List,
    /// `list, iterator`: makes room in a comprehension's list for all the items to come, if the
    /// iterator knows how many.
    Reserve,
    /// `list`: the finished list of a comprehension. It counts as never resized, despite the
    /// appends that filled it.
    Finish,
    /// No arguments: what a local holds before it is assigned. It goes with every type.
    Undefined,
    /// `flag, value`: the value of a local, if the flag says that it has been assigned.
    Assigned(Name),
    /// No arguments. A display's entries follow as `SetItem`.
    Dict,
    /// `sequence`: a tuple of its items, of which there must be this many. For a list that is a
    /// check, with the implicit `ValueError`. `GetItem`s with constant indices follow.
    Unpack(u32),
    /// `callee, positional..., keyword values..., star`. A method call is a `GetAttr` and a `Call`.
    /// `super(C, self).f(x)` is a call of the constant function, with `self` first, and `print`
    /// calls functions of `kindling.printing`.
    Call(CallShape),
    /// `iterable`: a new iterator, for [`Exit::Next`]. A generator may save it in an attribute.
    Iter,
    /// `x`: what `raise x` raises. An instance is itself, and a class is called with no arguments.
    ToException,
    /// A `GetAttr`, a `GetItem`, a `Binary` or a `Call` of `len` in the message of an `assert`. It
    /// gives `NotImplemented` unless its types make it harmless.
    Glance(Box<Op>),
    /// `values...`: an `assert` with a message has failed.
    Fail(Rc<Message>),
}

#[derive(Debug, Default, PartialEq)]
pub struct Message {
    /// The message as a format for `%`.
    pub format: Vec<u8>,
    /// For each value, the text to show if it can't be had.
    pub sources: Vec<String>,
}

impl Message {
    pub(crate) fn push_text(&mut self, text: &[u8]) {
        percent::push_literal(&mut self.format, text);
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct CallShape {
    pub keywords: Vec<Name>,
    /// The last argument is a tuple, whose items come after the other positional arguments.
    pub star: bool,
}

/// The implicit exceptions that an `except` clause around an instruction would catch. Such a fault
/// is to be raised, where otherwise it would stop the program. A `finally` catches none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Catches {
    pub index_error: bool,
    pub zero_division_error: bool,
    pub value_error: bool,
    pub overflow_error: bool,
}

#[derive(Clone)]
pub struct Edge {
    pub block: Block,
    /// One for each parameter. The same variable may be passed twice.
    pub args: Vec<Operand>,
}

impl From<Block> for Edge {
    fn from(block: Block) -> Edge {
        Edge { block, args: Vec::new() }
    }
}

/// Where an exception goes. The handler takes all of them: it tests with [`Op::IsInstance`], and
/// raises again what it doesn't want.
pub struct Handler {
    /// The instance that was raised, defined here for `edge` to pass on.
    pub exception: Var,
    pub edge: Edge,
}

pub enum Exit {
    Jump(Edge),
    /// On the truth of `test`, which can be of any type. When the source tests `isinstance(x, C)`,
    /// `x is None` or a comparison, that is the block's last instruction, with no `Not` between.
    /// (In a `try`, `in` can raise, and so ends the block before.)
    Branch {
        test: Var,
        yes: Edge,
        no: Edge,
    },
    /// The block's last instruction is in a `try` or a `with`, and might raise. Only `normal` can
    /// pass its result. If its types show that it can't raise, `handler` is dead.
    Try {
        normal: Edge,
        handler: Handler,
    },
    /// One step of a `for`: defines `item` for `body` to pass on, or finds the iterator exhausted.
    /// `handler` is for what a `next` method raises, other than `StopIteration`.
    Next {
        iterator: Var,
        item: Var,
        body: Edge,
        done: Edge,
        handler: Option<Handler>,
    },
    Return(Operand),
    /// Leaves the function with an instance. A `raise` inside a `try` is a `Jump`.
    Raise(Operand),
    /// An `assert` failed, which stops the program.
    AssertionFailed,
    /// The code here is not RPython: an error, if inference finds that it can be reached.
    Refuse(Rc<Diagnostic>),
}

macro_rules! edges {
    ($exit:expr, $($mutable:ident)?) => {{
        let edges = match $exit {
            Exit::Jump(edge) => [Some(edge), None, None],
            Exit::Branch { yes, no, .. } => [Some(yes), Some(no), None],
            Exit::Try { normal, handler } => [Some(normal), Some(&$($mutable)? handler.edge), None],
            Exit::Next { body, done, handler: Some(handler), .. } => {
                [Some(body), Some(done), Some(&$($mutable)? handler.edge)]
            }
            Exit::Next { body, done, handler: None, .. } => [Some(body), Some(done), None],
            _ => [None, None, None],
        };
        edges.into_iter().flatten()
    }};
}

impl Exit {
    /// The variable that it reads itself, apart from those that its edges pass.
    pub fn operand(&self) -> Option<Var> {
        match self {
            Exit::Branch { test: var, .. } | Exit::Next { iterator: var, .. } => Some(*var),
            Exit::Return(value) | Exit::Raise(value) => value.as_var(),
            _ => None,
        }
    }

    pub fn edges(&self) -> impl DoubleEndedIterator<Item = &Edge> {
        edges!(self,)
    }

    pub fn edges_mut(&mut self) -> impl Iterator<Item = &mut Edge> {
        edges!(self, mut)
    }
}
