//! `while`, `for` and list comprehensions.

use kindling_syntax::ast::{Clause, Expr, ExprKind, Stmt};

use super::paths::{EnclosingKind, same};
use super::*;

type LoopBody<'b, 'a> = &'b mut dyn FnMut(&mut GraphBuilder<'a>) -> Flow<()>;

/// How many rebuilds may discover that a loop leaves a constant unchanged. Each discovery can lead
/// to one more in the next loop, so a chain of loops would take quadratic time.
const MAX_HOPEFUL_BUILDS: usize = 4;

/// The block that starts each iteration of a loop.
struct LoopHeader {
    key: u32,
    block: Block,
    /// The slot of each parameter.
    slots: Vec<usize>,
    /// The slots that the loop assigns and that held a constant before it, each with its value in
    /// the header.
    constants: Vec<(usize, Operand)>,
}

/// The ways out of a loop.
#[derive(Default)]
struct LoopExits {
    exhausted: Vec<OpenPath>,
    broken: Vec<OpenPath>,
}

impl<'a> GraphBuilder<'a> {
    /// Starts a loop. Each variable that it assigns becomes a parameter of the header, except a
    /// constant that changes only on the way out.
    fn enter_loop(&mut self, key: u32) -> LoopHeader {
        let (scope, span) = (&self.function.code.scope, self.span);
        let assigned =
            scope.assigned_in_loops.get(&key).into_iter().flatten().map(|&slot| slot as usize);
        let cells = scope.locals.len()..scope.locals.len() + scope.cells.len();
        let block = self.graph.add_block(span);
        let mut header = LoopHeader { key, block, slots: Vec::new(), constants: Vec::new() };
        let mut edge = Edge::from(header.block);
        let slots = assigned.chain(cells).flat_map(|slot| [Some(slot), self.flag_of(slot)]);
        for slot in slots.flatten().collect::<Vec<_>>() {
            let is_deleted = self.findings.deleted_in_loops.contains(&(key, slot));
            let is_constant = matches!(self.slots[slot], SlotState::Bound(Operand::Const(_)));
            let is_steady = self.findings.steady_in_loops.get(&(key, slot)) == Some(&true);
            match &self.slots[slot] {
                _ if is_constant && is_steady => {}
                SlotState::Bound(value) if !is_deleted || self.flag_of(slot).is_some() => {
                    edge.args.push(value.clone());
                    header.slots.push(slot);
                    let data = VarData { name: self.slot_name(slot), span };
                    let param = self.graph.add_param(header.block, data);
                    self.slots.set(slot, SlotState::Bound(Operand::Var(param)));
                }
                _ => self.slots.set(slot, SlotState::Doubtful),
            }
            if let (SlotState::Bound(value), true) = (&self.slots[slot], is_constant) {
                header.constants.push((slot, value.clone()));
            }
        }
        self.terminate(Exit::Jump(edge), span);
        self.block = header.block;
        header
    }

    fn repeat(&mut self, header: &LoopHeader, paths: Vec<OpenPath>) {
        for (slot, value) in &header.constants {
            let keeps = |path: &OpenPath| matches!(&path.slots[*slot], SlotState::Bound(it) if same(it, value));
            let is_steady = paths.iter().all(keeps);
            // If any unrolled copy of the loop changes the slot, it counts as changed in all.
            let old = self.findings.steady_in_loops.get(&(header.key, *slot)).copied();
            let new = is_steady && old.unwrap_or(self.findings.builds < MAX_HOPEFUL_BUILDS);
            self.findings.steady_in_loops.insert((header.key, *slot), new);
            self.findings.count += usize::from(new != old.unwrap_or(false));
        }
        for path in paths {
            let args = header.slots.iter().map(|&slot| match &path.slots[slot] {
                SlotState::Bound(value) => value.clone(),
                _ => {
                    // The header was wrong to take the variable for bound: `run` starts over.
                    self.findings.count +=
                        usize::from(self.findings.deleted_in_loops.insert((header.key, slot)));
                    NONE
                }
            });
            self.graph.blocks[path.block].exit =
                Exit::Jump(Edge { block: header.block, args: args.collect() });
        }
    }

    /// Builds one iteration, and returns the paths that go on to the next.
    fn round(
        &mut self,
        exits: &mut LoopExits,
        body: impl FnOnce(&mut Self) -> Flow<()>,
    ) -> Vec<OpenPath> {
        let outer = std::mem::replace(&mut self.first_of_round, self.graph.vars.next_key());
        let (mut next, mut enclosing) = self.within(EnclosingKind::Loop, body);
        self.first_of_round = outer;
        exits.broken.append(&mut enclosing.take(Leave::Break));
        next.append(&mut enclosing.take(Leave::Continue));
        next
    }

    fn finish_loop(&mut self, mut exits: LoopExits, orelse: &[Stmt]) -> Flow<()> {
        self.arm(exits.exhausted, &mut exits.broken, |builder| {
            builder.statements(orelse).map(|()| NONE)
        });
        self.join(exits.broken, self.span).map(drop)
    }

    pub(super) fn while_statement(
        &mut self,
        test: &Expr,
        body: &[Stmt],
        orelse: &[Stmt],
    ) -> Flow<()> {
        let header = self.enter_loop(self.span.start);
        let outcomes = self.test(test);
        let mut exits = LoopExits { exhausted: outcomes.no, broken: Vec::new() };
        if self.join(outcomes.yes, test.span).is_ok() {
            let next = self.round(&mut exits, |builder| builder.statements(body));
            self.repeat(&header, next);
        }
        self.finish_loop(exits, orelse)
    }

    /// `filled` is a list that gets exactly one item in each iteration, so that room can be
    /// reserved.
    pub(super) fn for_loop(
        &mut self,
        key: u32,
        target: &Expr,
        iterable: &Expr,
        body: LoopBody<'_, 'a>,
        orelse: &[Stmt],
        filled: Option<&Operand>,
    ) -> Flow<()> {
        let span = iterable.span;
        let source = match &iterable.kind {
            ExprKind::Tuple(items) => Ok(self.exprs(items)?),
            _ => match self.expr(iterable)? {
                Operand::Const(Value::Tuple(items)) => {
                    Ok(items.iter().cloned().map(Operand::Const).collect())
                }
                other => Err(other),
            },
        };
        let exits = match source {
            Ok(items) => match constants::as_uniform_list(&items) {
                Some(list) => self.iterate(key, target, Operand::Const(list), span, body, filled),
                None => self.unroll(target, items, span, body),
            },
            Err(Operand::Const(object)) if constants::is_unrolling(&self.vm.class_of(&object)) => {
                let items = self.vm.collect(&object);
                let items = self.require(items, span)?.into_iter().map(Operand::Const).collect();
                self.unroll(target, items, span, body)
            }
            Err(other) => self.iterate(key, target, other, span, body, filled),
        };
        self.finish_loop(exits, orelse)
    }

    fn iterate(
        &mut self,
        key: u32,
        target: &Expr,
        iterable: Operand,
        span: Span,
        body: LoopBody<'_, 'a>,
        filled: Option<&Operand>,
    ) -> LoopExits {
        let iterator =
            self.emit(Op::Iter, [iterable], span).as_var().expect("a result is a variable");
        if let Some(list) = filled {
            self.emit(Op::Reserve, [list.clone(), Operand::Var(iterator)], span);
        }
        let header = self.enter_loop(key);
        let item = self.graph.vars.push(VarData { name: None, span: target.span });
        let handler = self.is_guarded().then(|| self.handler(span));
        let (inside, done) = (self.fork(NONE), self.fork(NONE));
        self.terminate(
            Exit::Next {
                iterator,
                item,
                body: inside.block.into(),
                done: done.block.into(),
                handler,
            },
            span,
        );
        self.resume(inside);
        let mut exits = LoopExits { exhausted: vec![done], broken: Vec::new() };
        let next = self.round(&mut exits, |builder| {
            builder.assign(target, Operand::Var(item))?;
            body(builder)
        });
        self.repeat(&header, next);
        exits
    }

    /// Builds one copy of the body for each item.
    fn unroll(
        &mut self,
        target: &Expr,
        items: Vec<Operand>,
        span: Span,
        body: LoopBody<'_, 'a>,
    ) -> LoopExits {
        let mut exits = LoopExits::default();
        let mut next = vec![self.suspend(NONE)];
        for item in items {
            if self.join(next, self.span).and_then(|_| self.count_copy(span)).is_err() {
                return exits;
            }
            next = self.round(&mut exits, |builder| {
                builder.assign(target, item)?;
                body(builder)
            });
        }
        LoopExits { exhausted: next, ..exits }
    }

    pub(super) fn list_comprehension(
        &mut self,
        element: &Expr,
        clauses: &[Clause],
        span: Span,
    ) -> Flow {
        let list = self.emit(Op::List, [], span);
        let is_exact = matches!(clauses, [only] if only.conditions.is_empty());
        self.fill(&list, element, clauses, is_exact)?;
        Ok(self.emit(Op::Finish, [list], span))
    }

    fn fill(
        &mut self,
        list: &Operand,
        element: &Expr,
        clauses: &[Clause],
        is_exact: bool,
    ) -> Flow<()> {
        let Some((clause, inner)) = clauses.split_first() else {
            let item = self.expr(element)?;
            return self
                .call_method(
                    list.clone(),
                    BuiltinMethod::Append.name().into(),
                    [item],
                    element.span,
                )
                .map(drop);
        };
        let mut body = |builder: &mut Self| {
            for condition in &clause.conditions {
                let outcomes = builder.test(condition);
                for path in outcomes.no {
                    builder.send(Leave::Continue, OpenPath { value: NONE, ..path });
                }
                builder.join(outcomes.yes, condition.span)?;
            }
            builder.fill(list, element, inner, false)
        };
        self.for_loop(
            clause.target.span.start,
            &clause.target,
            &clause.iterable,
            &mut body,
            &[],
            is_exact.then_some(list),
        )
    }
}
