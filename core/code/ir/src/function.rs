//! A function: blocks, instructions and values.

use std::rc::Rc;

use cranelift_entity::PrimaryMap;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::analyses::Analyses;
use crate::{Block, CalleesId, Const, FuncId, Hints, Inst, Op, Origin, Tracked, Type, Value};

pub type Args = SmallVec<[Value; 4]>;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Signature {
    pub params: Vec<Type>,
    pub result: Option<Type>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValueDef {
    Const(Const),
    /// A block parameter or an instruction's result.
    Variable(Type),
}

#[derive(Clone, Debug, PartialEq)]
pub struct InstData {
    pub op: Op,
    pub args: Args,
    pub result: Option<Value>,
    pub origin: Origin,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Target {
    pub block: Block,
    pub args: Args,
}

impl Target {
    pub fn new(block: Block, args: &[Value]) -> Target {
        Target { block, args: args.into() }
    }
}

impl From<Block> for Target {
    fn from(block: Block) -> Target {
        Target { block, args: Args::new() }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Terminator {
    Jump(Target),
    /// Goes to `yes` if the condition, a `word`, is not zero.
    Branch {
        condition: Value,
        yes: Target,
        no: Target,
    },
    /// Chooses by an `int`. The cases are distinct and sorted.
    Switch {
        value: Value,
        cases: Vec<(i64, Target)>,
        default: Target,
    },
    /// Goes to `handler` if the block's last instruction raised, in which case that has no result.
    /// The handler's first parameter is the exception, and `handler.args` fill the rest.
    Try {
        normal: Target,
        handler: Target,
    },
    Return(Option<Value>),
    /// Leaves the function with an exception. One that the function catches is a `Jump`.
    Raise(Value),
    TailCall {
        callee: FuncId,
        args: Args,
    },
    /// The first argument is the function pointer.
    TailCallIndirect {
        callees: CalleesId,
        args: Args,
    },
    #[default]
    Unreachable,
}

macro_rules! targets {
    ($terminator:expr, $($mutable:ident)?) => {{
        let (first, cases, last) = match $terminator {
            Terminator::Jump(target) => (Some(target), Default::default(), None),
            Terminator::Branch { yes, no, .. } => (Some(yes), Default::default(), Some(no)),
            Terminator::Try { normal, handler } => (Some(normal), Default::default(), Some(handler)),
            Terminator::Switch { cases, default, .. } => (None, &$($mutable)? cases[..], Some(default)),
            _ => (None, Default::default(), None),
        };
        first.into_iter().chain(cases.into_iter().map(|(_, target)| target)).chain(last)
    }};
}

impl Terminator {
    pub fn targets(&self) -> impl DoubleEndedIterator<Item = &Target> {
        targets!(self,)
    }

    pub fn targets_mut(&mut self) -> impl Iterator<Item = &mut Target> {
        targets!(self, mut)
    }

    /// Where a branch or a switch goes if its operand has these bits.
    pub fn target_for(&self, bits: u64) -> Option<&Target> {
        match self {
            Terminator::Branch { yes, no, .. } => Some(if bits != 0 { yes } else { no }),
            Terminator::Switch { cases, default, .. } => {
                let found = cases.binary_search_by_key(&(bits as i64), |case| case.0);
                Some(found.map_or(default, |index| &cases[index].1))
            }
            _ => None,
        }
    }

    /// The values that it reads itself, apart from the arguments of its targets.
    pub fn operands(&self) -> &[Value] {
        match self {
            Terminator::Branch { condition: value, .. }
            | Terminator::Switch { value, .. }
            | Terminator::Return(Some(value))
            | Terminator::Raise(value) => std::slice::from_ref(value),
            Terminator::TailCall { args, .. } | Terminator::TailCallIndirect { args, .. } => args,
            _ => &[],
        }
    }

    pub fn uses(&self) -> impl Iterator<Item = Value> {
        self.operands().iter().chain(self.targets().flat_map(|target| &target.args)).copied()
    }

    pub fn map_uses(&mut self, mut map: impl FnMut(Value) -> Value) {
        match self {
            Terminator::Branch { condition: value, .. }
            | Terminator::Switch { value, .. }
            | Terminator::Return(Some(value))
            | Terminator::Raise(value) => *value = map(*value),
            Terminator::TailCall { args, .. } | Terminator::TailCallIndirect { args, .. } => {
                args.iter_mut().for_each(|arg| *arg = map(*arg));
            }
            _ => {}
        }
        for target in self.targets_mut() {
            target.args.iter_mut().for_each(|arg| *arg = map(*arg));
        }
    }
}

#[derive(Clone, Debug)]
pub struct BlockData {
    pub params: Vec<Value>,
    pub insts: Vec<Inst>,
    pub terminator: Terminator,
    /// The origin of the terminator.
    pub origin: Origin,
    /// Seldom run: the emitter keeps it off the straight path.
    pub cold: bool,
}

/// Passes unlink blocks and instructions rather than delete them, so walk a function by its
/// [`cfg`](Function::cfg). No terminator targets the entry block.
#[derive(Clone, Debug)]
pub struct Function {
    pub name: Rc<str>,
    pub signature: Signature,
    pub hints: Hints,
    /// Where it is defined.
    pub origin: Origin,
    pub entry: Block,
    pub blocks: Tracked<PrimaryMap<Block, BlockData>>,
    pub insts: Tracked<PrimaryMap<Inst, InstData>>,
    /// The source's names for values: in a function with a merge point, and in all of a shader.
    pub variable_names: FxHashMap<Value, Rc<str>>,
    /// The passes have folded it, and it has no op that linking the JIT will replace.
    pub is_settled: bool,
    pub(crate) analyses: Analyses,
    values: PrimaryMap<Value, ValueDef>,
    constants: FxHashMap<Const, Value>,
}

impl Function {
    /// A function whose entry block has the signature's parameters and nothing else.
    pub fn new(name: impl Into<Rc<str>>, signature: Signature, origin: Origin) -> Function {
        let params = signature.params.clone();
        let mut function = Function {
            name: name.into(),
            signature,
            hints: Hints::default(),
            origin,
            entry: Block::from_u32(0),
            blocks: Tracked::default(),
            insts: Tracked::default(),
            analyses: Analyses::default(),
            variable_names: FxHashMap::default(),
            is_settled: false,
            values: PrimaryMap::new(),
            constants: FxHashMap::default(),
        };
        function.add_block(&params);
        function
    }

    pub fn params(&self) -> &[Value] {
        &self.blocks[self.entry].params
    }

    pub fn add_block(&mut self, params: &[Type]) -> Block {
        let params = params.iter().map(|&ty| self.add_variable(ty)).collect();
        let (terminator, origin) = (Terminator::Unreachable, self.origin);
        self.blocks.push(BlockData { params, insts: Vec::new(), terminator, origin, cold: false })
    }

    pub fn add_param(&mut self, block: Block, ty: Type) -> Value {
        let value = self.add_variable(ty);
        self.blocks[block].params.push(value);
        value
    }

    pub fn add_variable(&mut self, ty: Type) -> Value {
        self.values.push(ValueDef::Variable(ty))
    }

    /// The one value that stands for a constant.
    pub fn constant(&mut self, constant: Const) -> Value {
        let values = &mut self.values;
        *self.constants.entry(constant).or_insert_with(|| values.push(ValueDef::Const(constant)))
    }

    /// Whether it is long enough that the `outline` pass may come to cut it up, which makes it allocate.
    pub fn may_be_outlined(&self) -> bool {
        !self.hints.raw && self.insts.len() + self.blocks.len() > 10_000
    }

    pub fn value_count(&self) -> usize {
        self.values.len()
    }

    pub fn def(&self, value: Value) -> ValueDef {
        self.values[value]
    }

    pub fn ty(&self, value: Value) -> Type {
        match self.values[value] {
            ValueDef::Const(Const { ty, .. }) | ValueDef::Variable(ty) => ty,
        }
    }

    #[inline]
    pub fn as_const(&self, value: Value) -> Option<Const> {
        match self.values[value] {
            ValueDef::Const(constant) => Some(constant),
            ValueDef::Variable(_) => None,
        }
    }

    /// Gives the variable `to` the source name of `from`, unless it has one already.
    pub fn pass_name(&mut self, from: Value, to: Value) {
        self.name_part(from, "", to);
    }

    /// Names a variable that holds a part of an object, such as `point_x`. A private part goes by
    /// the
    /// object's name.
    pub fn name_part(&mut self, object: Value, part: &str, variable: Value) {
        let Some(whole) = self.variable_names.get(&object) else { return };
        let is_private = part.is_empty() || part.starts_with('_');
        let name = if is_private { whole.clone() } else { format!("{whole}_{part}").into() };
        if self.as_const(variable).is_none() {
            self.variable_names.entry(variable).or_insert(name);
        }
    }

    /// Moves the instructions from `index` on, and the terminator, into a new block. The old block
    /// is left to be terminated.
    pub fn split_block(&mut self, block: Block, index: usize) -> Block {
        let head = &mut self.blocks[block];
        let tail = BlockData {
            params: Vec::new(),
            insts: head.insts.split_off(index),
            terminator: std::mem::take(&mut head.terminator),
            origin: head.origin,
            cold: head.cold,
        };
        self.blocks.push(tail)
    }

    /// Rewrites every use of a value in every block.
    pub fn map_uses(&mut self, mut map: impl FnMut(Value) -> Value) {
        for block in self.blocks.values_mut() {
            for &inst in &block.insts {
                self.insts[inst].args.iter_mut().for_each(|arg| *arg = map(*arg));
            }
            block.terminator.map_uses(&mut map);
        }
    }
}
