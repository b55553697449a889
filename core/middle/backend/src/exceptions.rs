//! Makes exceptions explicit. A function that raises stores the exception in a cell and returns
//! zero, and its callers test that cell.
//!
//! On its way an exception leaves a record of the origins that it passes, in case nothing catches it.

use cranelift_entity::EntitySet;
use kindling_abi::cell;
use kindling_analysis::{Effects, Raises};
use kindling_ir::sequences::append_to_traceback;
use kindling_ir::{
    Block, Builder, Cfg, Const, FuncId, Function, InstData, Op, Origin, Prim, Storage, Target,
    Terminator, Type, Value,
};

use crate::{Backend, Helper};

pub fn run(context: &mut Backend) {
    context.each_function(|context, _, function| {
        let cfg = function.cfg();
        let passes_on = blocks_that_pass_on(function, &cfg);
        let mut pass =
            ExceptionsPass { context, function, passes_on, propagating: None, raising: None };
        cfg.order.iter().for_each(|&block| pass.block(block));
    });
}

/// The blocks from whose end a `raise` may come with no other [`Op::Raising`] before it.
fn blocks_that_pass_on(function: &Function, cfg: &Cfg) -> EntitySet<Block> {
    let raises = |block: &Block| matches!(function.blocks[*block].terminator, Terminator::Raise(_));
    let mut pending: Vec<_> = cfg.order.iter().copied().filter(raises).collect();
    let mut found = EntitySet::new();
    while let Some(block) = pending.pop() {
        let mut insts = function.blocks[block].insts.iter();
        if found.insert(block) && insts.all(|&inst| function.insts[inst].op != Op::Raising) {
            pending.extend(cfg.predecessors(block));
        }
    }
    found
}

struct ExceptionsPass<'a, 'p> {
    context: &'a mut Backend<'p>,
    function: &'a mut Function,
    passes_on: EntitySet<Block>,
    /// The function's one block that lets an exception through, and its one that raises.
    propagating: Option<Block>,
    raising: Option<Block>,
}

impl ExceptionsPass<'_, '_> {
    fn block(&mut self, block: Block) {
        let mut handler = None;
        self.function.blocks[block].terminator =
            match std::mem::take(&mut self.function.blocks[block].terminator) {
                Terminator::Try { normal, handler: target } => {
                    handler = Some(target);
                    Terminator::Jump(normal)
                }
                Terminator::Raise(exception) => Terminator::Jump(self.raise(exception, block)),
                other => other,
            };
        // From the end, so that each split moves only the instructions up to the one before.
        for index in (0..self.function.blocks[block].insts.len()).rev() {
            let handler = handler.take();
            let inst = self.function.blocks[block].insts[index];
            let InstData { op, result, origin, .. } = self.function.insts[inst];
            if op == Op::Raising {
                self.begin_record(block, index);
            }
            if self.context.effects.raises(op) == Raises::Never {
                continue;
            }
            let failure = match handler {
                Some(handler) => self.catch(handler, origin).into(),
                None => self.propagate(origin),
            };
            let data = &self.function.blocks[block];
            let success = match &data.terminator {
                Terminator::Jump(target) if index + 1 == data.insts.len() => target.clone(),
                _ => self.function.split_block(block, index + 1).into(),
            };
            let builder = &mut Builder::at(self.function, block, index + 1, origin);
            // The helpers that raise are those that allocate, and give zero only then.
            let has_failed = match (op, result) {
                (Op::Call(callee), Some(object)) if self.context.is_helper(callee) => {
                    builder.prim_with(Prim::equality(builder.function.ty(object)), object, 0)
                }
                _ => builder.load_cell(Storage::Word, cell::EXCEPTION),
            };
            builder.branch(has_failed, failure, success);
        }
    }

    fn catch(&mut self, mut handler: Target, origin: Origin) -> Block {
        let block = self.function.add_block(&[]);
        self.function.blocks[block].cold = true;
        let builder = &mut Builder::at(self.function, block, 0, origin);
        let exception = if builder.function.hints.untraced {
            take_exception(builder)
        } else {
            let site = builder.word(origin.as_u32());
            builder.value(Op::Call(catch_helper(self.context)), &[site], Type::Ref)
        };
        handler.args.insert(0, exception);
        builder.terminate(Terminator::Jump(handler));
        block
    }

    fn propagate(&mut self, origin: Origin) -> Target {
        if self.function.hints.untraced {
            return (*self
                .propagating
                .get_or_insert_with(|| leaving_block(self.function, &[], |_, _| {})))
            .into();
        }
        let block = *self.propagating.get_or_insert_with(|| {
            calling_block(self.function, note_helper(self.context), &[Type::Word])
        });
        Target::new(block, &[self.function.constant(Const::word(origin.as_u32()))])
    }

    /// Starts the traceback of an exception that goes straight to a handler, which may pass it on.
    fn begin_record(&mut self, block: Block, index: usize) {
        let mark = self.function.blocks[block].insts.remove(index);
        let (class, origin) = (self.function.insts[mark].args[0], self.function.insts[mark].origin);
        if self.passes_on.contains(block) && !self.function.hints.untraced {
            let builder = &mut Builder::at(self.function, block, index, origin);
            let origin = builder.word(origin.as_u32());
            start_traceback(builder, class, origin);
        }
    }

    fn raise(&mut self, exception: Value, from: Block) -> Target {
        let Function { blocks, insts, .. } = &mut *self.function;
        let mark = blocks[from].insts.pop_if(|last| insts[*last].op == Op::Raising);
        let class = mark.map(|mark| insts[mark].args[0]);
        blocks[from]
            .insts
            .pop_if(|last| insts[*last].op == Op::ClassOf && insts[*last].result == class);
        let origin = mark.map_or(blocks[from].origin, |mark| insts[mark].origin);
        if self.function.hints.untraced {
            let store = |builder: &mut Builder, params: &[Value]| {
                builder.store_cell(Storage::Ref, cell::EXCEPTION, params[0])
            };
            let block = *self
                .raising
                .get_or_insert_with(|| leaving_block(self.function, &[Type::Ref], store));
            return Target::new(block, &[exception]);
        }
        let own = [self.context.program.memory_error, self.context.program.stack_overflow];
        let is_own = |it: Const| own.contains(&(it.bits as u32));
        let again = mark.is_none() && !self.function.as_const(exception).is_some_and(is_own);
        let block = *self.raising.get_or_insert_with(|| {
            calling_block(self.function, raise_helper(self.context), &[Type::Ref, Type::Word])
        });
        let site = self.function.constant(Const::word(origin.as_u32() << 1 | u32::from(again)));
        Target::new(block, &[exception, site])
    }
}

/// A block that passes its parameters to a helper and returns.
fn calling_block(function: &mut Function, helper: FuncId, params: &[Type]) -> Block {
    leaving_block(function, params, |builder, params| builder.effect(Op::Call(helper), params))
}

fn leaving_block(
    function: &mut Function,
    params: &[Type],
    fill: impl FnOnce(&mut Builder, &[Value]),
) -> Block {
    let builder = &mut Builder::new(function);
    let block = builder.add_cold_block(params);
    builder.switch_to(block);
    let params = builder.function.blocks[block].params.clone();
    fill(builder, &params);
    let zero = builder.function.signature.result.map(|ty| builder.constant(Const::zero(ty)));
    builder.terminate(Terminator::Return(zero));
    block
}

fn take_exception(builder: &mut Builder) -> Value {
    let (exception, null) = (builder.load_cell(Storage::Ref, cell::EXCEPTION), builder.null());
    builder.store_cell(Storage::Ref, cell::EXCEPTION, null);
    exception
}

fn start_traceback(builder: &mut Builder, class: Value, origin: Value) {
    let one = builder.word(1);
    builder.store_cell(Storage::Word, cell::TRACEBACK_CLASS, class);
    builder.store_cell(Storage::Word, cell::TRACEBACK_LENGTH, one);
    builder.store_cell(Storage::Word, cell::TRACEBACK, origin);
}

/// `(origin)`: adds an origin to the traceback.
fn note_helper(context: &mut Backend) -> FuncId {
    context.helper(Helper::Note, (&[Type::Word], None), Effects::default(), |_, builder, params| {
        let length = builder.load_cell(Storage::Word, cell::TRACEBACK_LENGTH);
        append_to_traceback(builder, length, params[0]);
        builder.terminate(Terminator::Return(None));
    })
}

/// `(origin) -> exception`: adds an origin to the traceback, and takes the exception from its cell.
fn catch_helper(context: &mut Backend) -> FuncId {
    let signature = (&[Type::Word][..], Some(Type::Ref));
    context.helper(Helper::Catch, signature, Effects::default(), |context, builder, params| {
        builder.effect(Op::Call(note_helper(context)), params);
        let exception = take_exception(builder);
        builder.terminate(Terminator::Return(Some(exception)));
    })
}

/// `(exception, site)`, where the site is an origin and then a bit: the exception may be one that
/// was caught. The record then goes on, unless it is of another class. Else it starts afresh.
fn raise_helper(context: &mut Backend) -> FuncId {
    let signature = (&[Type::Ref, Type::Word][..], None);
    context.helper(Helper::Raise, signature, Effects::default(), |_, builder, params| {
        let (exception, site) = (params[0], params[1]);
        builder.store_cell(Storage::Ref, cell::EXCEPTION, exception);
        let class = builder.value(Op::ClassOf, &[exception], Type::Word);
        let recorded = builder.load_cell(Storage::Word, cell::TRACEBACK_CLASS);
        let is_alike = builder.prim(Prim::WordEq, &[class, recorded]);
        let goes_on = builder.prim(Prim::WordAnd, &[is_alike, site]);
        let (afresh, done) = (builder.add_block(&[]), builder.add_block(&[]));
        builder.branch(goes_on, done, afresh);

        builder.switch_to(afresh);
        let origin = builder.prim_with(Prim::WordShr, site, 1);
        start_traceback(builder, class, origin);
        builder.jump(done, &[]);
        builder.switch_to(done);
        builder.terminate(Terminator::Return(None));
    })
}
