//! Cleans up the builder's blocks into the form that [`Graph`] promises: closed, and in reverse
//! postorder.

use cranelift_entity::{EntityRef, EntitySet, PrimaryMap, SecondaryMap};

use crate::graph::*;

/// Leads each edge past the blocks that only jump.
pub fn skip_empty_blocks(graph: &mut Graph) {
    // Later blocks first, so that a chain of them is followed only once.
    for block in graph.blocks.keys().rev() {
        let mut exit = std::mem::replace(&mut graph.blocks[block].exit, Exit::AssertionFailed);
        for edge in exit.edges_mut() {
            // The bound is for `while True: pass`.
            for _ in 0..graph.blocks.len() {
                match &graph.blocks[edge.block] {
                    BlockData { params, insts, exit: Exit::Jump(next), .. }
                        if params.is_empty() && insts.is_empty() =>
                    {
                        *edge = next.clone();
                    }
                    _ => break,
                }
            }
        }
        graph.blocks[block].exit = exit;
    }
}

/// Leads each edge of a branch past the blocks that only test the same variable again. So, as in
/// RPython, the operands of an `and` or an `or` whose value is only tested need no common type.
///
/// The graph must be closed and numbered. A loop's header is not skipped: the loop would gain an entry.
pub fn skip_repeated_tests(graph: &mut Graph) {
    let mut headers = EntitySet::new();
    for (block, data) in &graph.blocks {
        let back_edges = data.exit.edges().filter(|edge| edge.block <= block);
        back_edges.for_each(|edge| _ = headers.insert(edge.block));
    }
    for block in graph.blocks.keys() {
        let Exit::Branch { test, yes, no } = &graph.blocks[block].exit else { continue };
        let onward = |edge: &Edge, truth| {
            let next = |edge: &Edge| {
                (!headers.contains(edge.block)).then(|| decided_edge(graph, edge, *test, truth))?
            };
            std::iter::successors(Some(edge.clone()), next).last().unwrap_or_else(|| edge.clone())
        };
        let (test, yes, no) = (*test, onward(yes, true), onward(no, false));
        graph.blocks[block].exit = Exit::Branch { test, yes, no };
    }
}

/// Where `edge` leads on, if its block does nothing but branch on `known`, whose truth is `truth`.
fn decided_edge(graph: &Graph, edge: &Edge, known: Var, truth: bool) -> Option<Edge> {
    let BlockData { params, insts, exit, .. } = &graph.blocks[edge.block];
    let (Exit::Branch { test, yes, no }, []) = (exit, &insts[..]) else { return None };
    let passed = |var| params.iter().position(|&param| param == var).map(|at| &edge.args[at]);
    passed(*test)?.as_var().filter(|&var| var == known)?;
    let next = if truth { yes } else { no };
    let args = next.args.iter().map(|arg| arg.as_var().and_then(passed).unwrap_or(arg).clone());
    Some(Edge { block: next.block, args: args.collect() })
}

/// The reachable blocks in reverse postorder, with the first edge of each exit leading on.
fn reverse_postorder(graph: &Graph) -> Vec<Block> {
    let (mut order, mut seen) = (Vec::with_capacity(graph.blocks.len()), EntitySet::new());
    let mut stack = vec![(Graph::ENTRY, graph.blocks[Graph::ENTRY].exit.edges())];
    while let Some((block, edges)) = stack.last_mut() {
        match edges.next_back() {
            Some(edge) if seen.insert(edge.block) => {
                stack.push((edge.block, graph.blocks[edge.block].exit.edges()))
            }
            Some(_) => {}
            None => {
                order.push(*block);
                stack.pop();
            }
        }
    }
    order.reverse();
    order
}

/// Drops the unreachable blocks, and numbers the others in reverse postorder.
pub fn renumber(graph: &mut Graph) {
    let order = reverse_postorder(graph);
    let mut numbers = vec![Graph::ENTRY; graph.blocks.len()];
    for (number, block) in order.iter().enumerate() {
        numbers[block.index()] = Block::new(number);
    }
    let mut old = std::mem::replace(&mut graph.blocks, PrimaryMap::with_capacity(order.len()));
    for block in order {
        let mut data = std::mem::replace(&mut old[block], BlockData::empty(graph.span));
        data.exit.edges_mut().for_each(|edge| edge.block = numbers[edge.block.index()]);
        graph.blocks.push(data);
    }
}

/// Makes each block take, as parameters, exactly the variables that it or its successors need.
pub fn close(graph: &mut Graph) {
    let order = reverse_postorder(graph);
    let mut predecessors: SecondaryMap<Block, Vec<Block>> = SecondaryMap::new();
    for &block in &order {
        graph.blocks[block].exit.edges().for_each(|edge| predecessors[edge.block].push(block));
    }
    let live_in = live_in(graph, &order, &predecessors);

    let mut renamed: Vec<Var> = graph.vars.keys().collect();
    for block in order {
        for &var in &live_in[block] {
            renamed[var.index()] = graph.add_param(block, graph.vars[var]);
        }
        let data = &mut graph.blocks[block];
        for edge in data.exit.edges_mut() {
            edge.args.extend(live_in[edge.block].iter().map(|&var| Operand::Var(var)));
        }
        data.for_each_use(|var| *var = renamed[var.index()]);
        live_in[block].iter().for_each(|&var| renamed[var.index()] = var);
    }
}

/// Removes the block parameters that are only passed on and never used. They would join types that
/// need not agree.
pub fn remove_unused_params(graph: &mut Graph) {
    let order = &reverse_postorder(graph);
    let mut pending = graph.params().to_vec();
    let mut sources: Vec<(Var, Var)> = Vec::new();
    for &block in order {
        let data = &graph.blocks[block];
        pending.extend(data.insts.iter().flat_map(|inst| &inst.args).filter_map(Operand::as_var));
        pending.extend(data.exit.operand());
        for edge in data.exit.edges() {
            let passed = graph.blocks[edge.block].params.iter().zip(&edge.args);
            sources.extend(passed.filter_map(|(&param, arg)| Some((param, arg.as_var()?))));
        }
    }
    sources.sort_unstable();
    let mut used = EntitySet::new();
    while let Some(var) = pending.pop() {
        if used.insert(var) {
            let from = &sources[sources.partition_point(|&(param, _)| param < var)..];
            pending
                .extend(from.iter().take_while(|&&(param, _)| param == var).map(|&(_, arg)| arg));
        }
    }
    for &block in order {
        let mut exit = std::mem::replace(&mut graph.blocks[block].exit, Exit::AssertionFailed);
        for edge in exit.edges_mut() {
            let mut params = graph.blocks[edge.block].params.iter();
            edge.args.retain(|_| params.next().is_some_and(|&param| used.contains(param)));
        }
        graph.blocks[block].exit = exit;
    }
    for &block in order {
        graph.blocks[block].params.retain(|&param| used.contains(param));
    }
}

/// The variables that are live into each block. It walks back from each use to the definition, so
/// the time is proportional to the result.
fn live_in(
    graph: &mut Graph,
    order: &[Block],
    predecessors: &SecondaryMap<Block, Vec<Block>>,
) -> SecondaryMap<Block, Vec<Var>> {
    let mut home = vec![Graph::ENTRY; graph.vars.len()];
    let mut uses = Vec::new();
    for &block in order {
        let data = &mut graph.blocks[block];
        data.definitions().for_each(|var| home[var.index()] = block);
        data.for_each_use(|&mut var| {
            uses.extend((home[var.index()] != block).then_some((var, block)))
        });
    }
    uses.sort_unstable();
    let mut live_in: SecondaryMap<Block, Vec<Var>> = SecondaryMap::new();
    let mut pending = Vec::new();
    for (var, user) in uses {
        pending.push(user);
        while let Some(block) = pending.pop() {
            if block != home[var.index()] && live_in[block].last() != Some(&var) {
                debug_assert!(
                    block != Graph::ENTRY,
                    "{var} is used where its definition may not have run"
                );
                live_in[block].push(var);
                pending.extend(&predecessors[block]);
            }
        }
    }
    live_in
}
