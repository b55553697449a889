//! Under reference counting a program can see when an object dies, by a finalizer or a weak
//! reference. This pass writes those moments into the user's functions, so that no later one moves
//! them: `keep_alive` after each last use, and `finalize` after whatever may drop a last reference.
//!
//! **A finalizer runs between two operations of the source, never inside one.** The library's
//! functions get no `finalize`, so a list or a dict is whole whenever a finalizer sees it.

use std::rc::Rc;

use cranelift_entity::SecondaryMap;
use kindling_ir::{
    Block, Builder, Cfg, Function, Gc, InstData, Layout, Liveness, Op, Program, Terminator, Type,
    Value,
};
use kindling_source::Span;
use rustc_hash::FxHashMap;

use crate::{WholeProgram, edit};

pub fn pin(program: &mut Program, context: &mut WholeProgram) {
    if program.gc() != Gc::Refcount || !program.layouts.values().any(Layout::needs_registration) {
        return;
    }
    let finalizes = program.has_finalizers();
    for id in context.graph.bottom_up() {
        let Function { origin, hints, .. } = &program.functions[id];
        if hints.raw || !program.is_users(*origin) {
            continue;
        }
        edit(program, id, |function, program| {
            let cfg = function.cfg();
            let (liveness, due) = (function.liveness(), SecondaryMap::new());
            let mut pass = LifetimesPass { program, function, cfg: &cfg, liveness, finalizes, due };
            cfg.order.iter().for_each(|&block| pass.block(block));
        });
    }
    // The functions now have the effects of finalizers.
    *context = WholeProgram::new(program, context.phase);
}

/// The span of an operation in which an object may have died, so that finalizers are due after it.
type Due = Option<Span>;

struct LifetimesPass<'a> {
    program: &'a Program,
    function: &'a mut Function,
    cfg: &'a Cfg,
    liveness: Rc<Liveness>,
    finalizes: bool,
    due: SecondaryMap<Block, Due>,
}

impl LifetimesPass<'_> {
    /// An argument is borrowed, so it outlives the call.
    fn is_owned(&self, value: Value) -> bool {
        let function = &*self.function;
        let is_variable = function.as_const(value).is_none() && !function.params().contains(&value);
        is_variable && function.ty(value) == Type::Ref
    }

    fn block(&mut self, block: Block) {
        let data = &self.function.blocks[block];
        let below = data.terminator.targets().flat_map(|it| self.liveness.live_in(it.block));
        let mut outliving: Vec<Value> = below.copied().chain(data.terminator.uses()).collect();
        outliving.retain(|&value| self.is_owned(value));
        outliving.sort();
        outliving.dedup();
        let mut last_uses = FxHashMap::default();
        for &id in &data.insts {
            let inst = &self.function.insts[id];
            let owned = inst.args.iter().chain(&inst.result).filter(|&&it| self.is_owned(it));
            last_uses.extend(owned.map(|&value| (value, id)));
        }
        last_uses.retain(|value, _| outliving.binary_search(value).is_err());

        let (program, finalizes, origin) = (self.program, self.finalizes, data.origin);
        let settle = |builder: &mut Builder, due: &mut Due, next: Option<Span>| {
            if due.take_if(|span| Some(*span) != next).is_some() && finalizes {
                builder.effect(Op::Finalize, &[]);
            }
        };
        let mut due =
            if self.cfg.is_loop_header(block) { Some(Span::NONE) } else { self.due[block] };
        let terminator = data.terminator.clone();
        let is_try = matches!(terminator, Terminator::Try { .. });
        let tried = data.insts.last().copied().filter(|_| is_try);
        let builder = &mut Builder::at(self.function, block, 0, origin);
        for id in std::mem::take(&mut builder.function.blocks[block].insts) {
            let InstData { op, args, result, origin } = builder.function.insts[id].clone();
            let span = program.origins[origin].span;
            builder.origin = origin;
            if !matches!(op, Op::MergePoint(_)) {
                settle(builder, &mut due, Some(span));
            }
            builder.append(id);
            let is_ref = |value: &Value| builder.function.ty(*value) == Type::Ref;
            let is_store = matches!(op, Op::SetField(_) | Op::SetItem(_));
            if op.is_call() || is_store && args.last().is_some_and(is_ref) {
                due = Some(span);
            }
            for value in args.into_iter().chain(result) {
                if last_uses.get(&value) == Some(&id) {
                    last_uses.remove(&value);
                    due = Some(span);
                    if tried != Some(id) && Some(value) != result {
                        builder.effect(Op::KeepAlive, &[value]);
                    }
                }
            }
        }

        builder.origin = origin;
        let span = program.origins[origin].span;
        if terminator.targets().next().is_none() {
            settle(builder, &mut due, None);
            // The caller holds these until here, whether or not the call is inlined.
            for param in builder.function.params().to_vec() {
                if builder.function.ty(param) == Type::Ref {
                    builder.effect(Op::KeepAlive, &[param]);
                }
            }
        } else if !is_try {
            settle(builder, &mut due, Some(span));
        }
        for target in terminator.targets() {
            let live = self.liveness.live_in(target.block);
            let dies = |it: &Value| live.binary_search(it).is_err() && !target.args.contains(it);
            let due = due.or((is_try || outliving.iter().any(dies)).then_some(span));
            let known = &mut self.due[target.block];
            *known = match (*known, due) {
                (Some(one), Some(other)) if one != other => Some(Span::NONE),
                (one, other) => one.or(other),
            };
        }
    }
}
