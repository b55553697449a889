//! From pieces to the functions of a module, in the IR that the emitter takes.
//!
//! Each piece is a run of blocks, and an exit to a piece of the same function is a branch. Any other
//! exit stores its values in the transfer buffer and tail-calls the program's `leave`. What the back
//! end does for the program is done here in one pass, since a piece is a straight line: `memory`
//! allocates, `frames` keeps the roots and `exits` shares the spill code.

mod arithmetic;
mod calls;
mod exits;
mod frames;
mod memory;
mod piece;
mod probes;

use std::rc::Rc;

use cranelift_entity::EntityRef;
use kindling_abi::cell;
use kindling_ir::{
    Block, Builder, Const, FuncId, Function, Op, Prim, Service, Signature, Storage, Terminator,
    Type, Value,
};
pub use probes::OpStart;
use rustc_hash::FxHashMap;

use crate::program::JitProgram;
use crate::state::{JitState, Plan, Registry, SuspendedCall};
use crate::trace::{ExitId, ModuleId, Piece, PieceId, TraceOp, Var};

/// Iterations between two visits of the host. V8 also needs a loop to leave its function now and
/// then, since that is the only way into the code that it has optimized meanwhile.
const COUNTDOWN: u32 = 20_000;

/// A larger function would hold the engine up for seconds, and may pass its limits. Each call and
/// each allocation saves what is live, so a short trace can come to this.
const MAX_INSTRUCTIONS: usize = 80_000;

pub struct TooLarge;

pub struct Lowered {
    /// The first is the module's entry.
    pub functions: Vec<Function>,
    /// For each function. They are empty unless a listener watches modules.
    pub op_starts: Vec<Vec<OpStart>>,
    pub suspended_calls: Vec<Rc<SuspendedCall>>,
}

/// What the functions of a module share.
struct ModuleParts {
    id: ModuleId,
    /// The address of the account that its crossings are charged to.
    account: u32,
    suspended_calls: Vec<Rc<SuspendedCall>>,
}

pub fn lower(
    jit: &JitState,
    registry: &Registry,
    plan: &Plan,
    id: ModuleId,
    is_profiled: bool,
) -> Result<Lowered, TooLarge> {
    let context = jit.context();
    let first = context.program.functions.len() + 1;
    let mut callees = FxHashMap::default();
    for (index, pieces) in plan.iter().enumerate() {
        callees.insert(pieces[0], FuncId::new(first + index));
    }
    let pieces = plan.iter().flatten().map(|&id| &registry.pieces[id].piece);
    let calls_itself = pieces.flat_map(|piece| &piece.ops).any(|op| {
        matches!(op.step.kind, TraceOp::CallExit(exit, _) if registry.exits[exit].target == Some(plan[0][0]))
    });
    // With no call of its first function, that can be the entry and load its own inputs.
    if !calls_itself {
        callees.values_mut().for_each(|callee| *callee = FuncId::new(callee.index() - 1));
    }
    let account = registry.pieces[plan[0][0]].account;
    let mut module = ModuleParts { id, account, suspended_calls: Vec::new() };
    let (mut functions, mut op_starts) = (Vec::new(), Vec::new());
    if calls_itself {
        let root = &registry.pieces[plan[0][0]].piece;
        let mut entry = new_function(context, "entry", Vec::new());
        let mut builder = Builder::new(&mut entry);
        let args = load_inputs(&mut builder, root).into();
        builder.terminate(Terminator::TailCall { callee: FuncId::new(first), args });
        functions.push(entry);
        op_starts.push(Vec::new());
    }
    for pieces in plan {
        let root = registry.pieces[pieces[0]].piece.clone();
        let used = used_inputs(&root).into_iter().map(|position| root.inputs[position].ty);
        let is_entry = functions.is_empty();
        let params = if is_entry { Vec::new() } else { used.collect() };
        let mut name = format!("{}.{}", registry.pieces[pieces[0]].trace, pieces[0]);
        if let Some(location) =
            is_profiled.then(|| guest_location(jit, registry, pieces[0])).flatten()
        {
            name = format!("{} ({name})", location.replace(char::is_control, " "));
        }
        let mut function = new_function(context, &name, params);
        let mut builder = Builder::new(&mut function);
        let inputs = match is_entry {
            true => load_inputs(&mut builder, &root),
            false => builder.function.params().to_vec(),
        };
        let unit = Unit::new(jit, registry, builder, &callees, &mut module);
        op_starts.push(unit.lower(pieces, inputs, !is_entry)?);
        functions.push(function);
    }
    Ok(Lowered { functions, op_starts, suspended_calls: module.suspended_calls })
}

/// The first place in the guest program that a piece passes, or else the piece that it is a bridge of.
fn guest_location(jit: &JitState, registry: &Registry, id: PieceId) -> Option<String> {
    let ops = [id, registry.pieces[id].head].map(|id| &registry.pieces[id].piece.ops);
    ops.into_iter().flatten().find_map(|op| match op.step.kind {
        TraceOp::Location(key) => Some(jit.keys.location(&jit.program, key)),
        _ => None,
    })
}

fn new_function(context: JitProgram, name: &str, params: Vec<Type>) -> Function {
    let origin = context.program.functions[context.codes.glue.leave].origin;
    Function::new(name, Signature { params, result: Some(Type::Int) }, origin)
}

/// The positions of the inputs that a piece reads.
fn used_inputs(piece: &Piece) -> Vec<usize> {
    let last_uses = piece::last_uses(piece);
    (0..piece.inputs.len()).filter(|&at| last_uses.contains_key(&piece.inputs[at])).collect()
}

fn transfer_slot(position: usize) -> u32 {
    kindling_abi::TRANSFER + 8 * position as u32
}

fn load_inputs(builder: &mut Builder, piece: &Piece) -> Vec<Value> {
    let load = |at: usize| builder.load_cell(piece.inputs[at].ty.storage(), transfer_slot(at));
    used_inputs(piece).into_iter().map(load).collect()
}

/// A piece of the function that is being built.
struct Member {
    block: Block,
    used: Vec<usize>,
}

/// Builds one function of a module.
struct Unit<'a> {
    jit: &'a JitState,
    context: JitProgram<'a>,
    registry: &'a Registry,
    op_starts: Vec<OpStart>,
    builder: Builder<'a>,
    callees: &'a FxHashMap<PieceId, FuncId>,
    module: &'a mut ModuleParts,
    members: FxHashMap<PieceId, Member>,
    /// Whether pieces pass a countdown along, as their last parameter.
    counts_down: bool,
    spills: Vec<exits::Spill>,
    /// The top of the shadow stack at the entry, once a call needs it.
    base: Option<Value>,
    /// The bytes that a call adds to the shadow stack at the least.
    charge: u32,
    /// Returns with the exception that is in its cell.
    propagate: Option<Block>,
    /// Raises a `MemoryError`.
    out_of_memory: Option<Block>,
    line: piece::Line,
}

impl<'a> Unit<'a> {
    fn new(
        jit: &'a JitState,
        registry: &'a Registry,
        builder: Builder<'a>,
        callees: &'a FxHashMap<PieceId, FuncId>,
        module: &'a mut ModuleParts,
    ) -> Unit<'a> {
        let (members, spills, line) = Default::default();
        let (counts_down, base, charge, propagate, out_of_memory) = Default::default();
        Unit {
            jit,
            context: jit.context(),
            registry,
            op_starts: Vec::new(),
            builder,
            callees,
            module,
            members,
            counts_down,
            spills,
            base,
            charge,
            propagate,
            out_of_memory,
            line,
        }
    }

    fn lower(
        mut self,
        ids: &[PieceId],
        mut inputs: Vec<Value>,
        is_called: bool,
    ) -> Result<Vec<OpStart>, TooLarge> {
        let pieces: Vec<_> = ids.iter().map(|&id| self.registry.pieces[id].piece.clone()).collect();
        let ends = ids.iter().filter_map(|&id| self.registry.pieces[id].end_exit);
        let jumps =
            ends.filter_map(|exit| self.registry.exits[exit].target).any(|to| ids.contains(&to));
        self.counts_down = jumps && self.context.program.polls;
        self.charge = frame_bytes(&pieces) / kindling_abi::shadow::STACK_RATIO;
        for (&id, piece) in ids.iter().zip(&pieces) {
            let used = used_inputs(piece);
            let mut params: Vec<Type> = used.iter().map(|&at| piece.inputs[at].ty).collect();
            params.extend(self.counts_down.then_some(Type::Word));
            self.members.insert(id, Member { block: self.builder.add_block(&params), used });
        }
        if self.registry.pieces[ids[0]].is_callee {
            self.check_stack();
        }
        if is_called && self.context.program.polls {
            self.count_call();
        }
        inputs.extend(self.counts_down.then(|| self.builder.word(COUNTDOWN)));
        self.builder.jump(self.members[&ids[0]].block, &inputs);
        for (&id, piece) in ids.iter().zip(&pieces) {
            self.piece(id, piece)?;
        }
        self.mark(None);
        self.share_spills();
        self.check_size()?;
        Ok(self.op_starts)
    }

    fn check_size(&self) -> Result<(), TooLarge> {
        if self.builder.function.insts.len() > MAX_INSTRUCTIONS { Err(TooLarge) } else { Ok(()) }
    }

    fn base(&mut self) -> Value {
        let function = &mut *self.builder.function;
        *self.base.get_or_insert_with(|| {
            let (entry, origin) = (function.entry, function.origin);
            Builder::at(function, entry, 0, origin).load_cell(Storage::Word, cell::SHADOW_TOP)
        })
    }

    fn check_stack(&mut self) {
        let base = self.base();
        self.builder.switch_to(self.builder.block());
        let limit = self.builder.load_cell(Storage::Word, cell::SHADOW_LIMIT);
        let overflows = self.builder.prim(Prim::WordLt, &[limit, base]);
        let (raise, rest) = (self.builder.add_cold_block(&[]), self.builder.add_block(&[]));
        self.builder.branch(overflows, raise, rest);
        self.builder.switch_to(raise);
        kindling_ir::sequences::ask_for_more_stack(&mut self.builder, self.context.program, rest);
        self.raise(self.context.program.stack_overflow);
        self.builder.switch_to(rest);
    }

    /// Recursion within a module passes no loop and no crossing, and must still meet the host.
    fn count_call(&mut self) {
        let left = self.builder.load_cell(Storage::Word, cell::COUNTDOWN);
        let fewer = self.builder.prim_with(Prim::WordSub, left, 1);
        self.builder.store_cell(Storage::Word, cell::COUNTDOWN, fewer);
        let is_due = self.builder.prim(Prim::Not, &[fewer]);
        self.builder.rarely(is_due, |builder| {
            builder.value(Op::Host(Service::Poll), &[], Type::Int);
        });
    }

    fn propagate(&mut self) -> Block {
        *self.propagate.get_or_insert_with(|| {
            let (block, zero) = (self.builder.add_cold_block(&[]), self.builder.int(0));
            self.builder.function.blocks[block].terminator = Terminator::Return(Some(zero));
            block
        })
    }

    /// Leaves the portal with a prebuilt exception.
    fn raise(&mut self, exception: u32) {
        let (exception, propagate) =
            (self.builder.constant(Const::object(exception)), self.propagate());
        self.builder.store_cell(Storage::Ref, cell::EXCEPTION, exception);
        self.builder.jump(propagate, &[]);
    }

    /// All allocations share the block that raises. Cranelift would put one of their own amid the hot code.
    fn run_out_of_memory_if(&mut self, condition: Value) {
        let (here, known) = (self.builder.block(), self.out_of_memory);
        let raise = known.unwrap_or_else(|| {
            let block = self.builder.add_cold_block(&[]);
            self.builder.switch_to(block);
            self.raise(self.context.program.memory_error);
            self.builder.switch_to(here);
            block
        });
        let rest = self.builder.add_block(&[]);
        self.out_of_memory = Some(raise);
        self.builder.branch(condition, raise, rest);
        self.builder.switch_to(rest);
    }

    /// The piece of this function that an exit leads to.
    fn member(&self, exit: ExitId) -> Option<PieceId> {
        self.registry.exits[exit].target.filter(|target| self.members.contains_key(target))
    }
}

/// A generous guess at the engine's frame, in which a baseline compiler keeps every local.
fn frame_bytes(pieces: &[Rc<Piece>]) -> u32 {
    let mut most = 0;
    for piece in pieces {
        let last_uses = piece::last_uses(piece);
        let mut live: Vec<Var> = piece.inputs.clone();
        for (index, op) in piece.ops.iter().enumerate() {
            live.extend(op.step.result);
            if live.len() > most {
                live.retain(|var| last_uses.get(var).is_some_and(|&last| last >= index));
                most = most.max(live.len());
            }
        }
    }
    let ops: usize = pieces.iter().map(|piece| piece.ops.len()).sum();
    (96 + 16 * most + ops / 4) as u32
}
