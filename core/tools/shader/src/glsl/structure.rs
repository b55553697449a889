//! Nests the blocks of a reducible function as `if` and `while`.
//!
//! A block that one edge leads to stands at that edge. Any other *follows* the code of its
//! dominator, or the loop that it leaves. GLSL has no `goto`, so where a path must pass over a
//! follower, or leave two loops at once, a flag says where it is going.
//!
//! WebGL2 refuses code that nests deeply. A block that would lie too deep is *deferred*: it becomes
//! a follower at the end of its loop's body, or of `main`, and so do the followers on the way there.

use std::rc::Rc;

use cranelift_entity::SecondaryMap;
use kindling_ir::loops::Loops;
use kindling_ir::{Block, Cfg, Function, Target, Terminator, Value};
use rustc_hash::FxHashMap;

use super::expressions::Speller;
use super::syntax::Expression;
use super::variables::{Declaration, Variable};
use crate::{GlslType, Refusable};

/// The most ops that stay within a loop though they run only on leaving it.
const MAX_EXIT: usize = 6;
/// The depth at which a block is deferred. Direct3D, under WebGL2 on Windows, allows 64 levels.
const DEFERRING_DEPTH: usize = 32;
/// The levels of branches that a loop's body has before that happens, however deep the loop lies.
const LEAST_LEVELS: usize = 2;
/// Only loops get this deep. Chromium allows a syntax tree of 256 levels: two for each of these,
/// and the rest for an expression.
const MAX_NESTING: usize = 90;

pub struct Condition {
    pub holds: String,
    pub fails: String,
    pub reads: Vec<Variable>,
}

pub enum Statement {
    Assign(Variable, Expression, Vec<Variable>),
    If(Condition, Vec<Statement>, Vec<Statement>),
    Loop(Vec<Statement>),
    /// `break`, `continue` or `return`.
    Jump(&'static str),
    /// Sets the label's flag, if it turns out to need one.
    Reach(Label),
}

/// A follower, or the next turn of a loop.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Label {
    block: Block,
    is_next_turn: bool,
}

/// Statements, and where the paths that fall off their end are going.
#[derive(Default)]
struct NestedCode {
    statements: Vec<Statement>,
    pending: Vec<Label>,
}

/// How many statements and deferred blocks there were when the code of a block began.
#[derive(Clone, Copy)]
struct CodePosition {
    statements: usize,
    deferred: usize,
}

struct Nester<'n, 's> {
    function: &'n Function,
    cfg: &'n Cfg,
    loops: Rc<Loops>,
    speller: &'n mut Speller<'s>,
    output: Variable,
    after_block: SecondaryMap<Block, Vec<Block>>,
    after_loop: SecondaryMap<Block, Vec<Block>>,
    /// For a follower: how many loops are open around it.
    levels: SecondaryMap<Block, Option<usize>>,
    /// The open loops, each with where its `break`s are going.
    open: Vec<(Block, Vec<Label>)>,
    flags: FxHashMap<Label, Variable>,
    depth: usize,
    /// The depth of the innermost open loop's body, and the blocks that wait for the end of it.
    body_depth: usize,
    deferred: Vec<Block>,
}

pub fn build(
    function: &Function,
    cfg: &Cfg,
    speller: &mut Speller,
    output: &str,
) -> Refusable<Vec<Statement>> {
    let loops = function.loops().expect("`conditions` has made it reducible");
    let output = speller.variables.global(output, GlslType::Vec4);
    let (after_block, after_loop, levels, open, flags) = Default::default();
    let mut nester = Nester {
        function,
        cfg,
        loops,
        speller,
        output,
        after_block,
        after_loop,
        levels,
        open,
        flags,
        depth: 0,
        body_depth: 0,
        deferred: Vec::new(),
    };
    nester.find_followers();
    let mut code = NestedCode::default();
    nester.region(function.entry, &mut code)?;
    nester.add_deferred(&mut code)?;
    Ok(nester.polish(code.statements, Some("return")))
}

impl Nester<'_, '_> {
    fn find_followers(&mut self) {
        let (cfg, dominators) = (self.cfg, self.function.dominators());
        let mut sizes = SecondaryMap::<Block, usize>::new();
        for &block in cfg.order[1..].iter().rev() {
            let Some(parent) = dominators.parent(block) else { continue };
            sizes[block] += 1 + self.function.blocks[block].insts.len();
            sizes[parent] += sizes[block];
            let is_join =
                cfg.predecessors(block).iter().filter(|&&it| !cfg.is_back_edge(it, block)).count()
                    > 1;
            let is_left = |&header: &Block| self.loops.around(block).all(|other| other != header);
            let followers = match self.loops.around(parent).take_while(is_left).last() {
                Some(header) => {
                    let is_only_end = parent == header && self.after_loop[header].is_empty();
                    (is_join || is_only_end || sizes[block] > MAX_EXIT)
                        .then(|| &mut self.after_loop[header])
                }
                None => is_join.then(|| &mut self.after_block[parent]),
            };
            followers.into_iter().for_each(|followers| followers.insert(0, block));
        }
    }

    /// Adds a block and all that it dominates.
    fn region(&mut self, first: Block, code: &mut NestedCode) -> Refusable<()> {
        self.depth += 1;
        if self.depth > MAX_NESTING {
            let origin = self.function.blocks[first].origin;
            return Err(self.speller.refusals.at(
                origin,
                "the shader's loops are nested more deeply than WebGL2 allows",
                "",
            ));
        }
        let outer = std::mem::take(&mut code.pending);
        let mut next = Some(first);
        // The last follower is taken here, so that a long row of branches is no deep recursion.
        while let Some(block) = next {
            next = if self.loops.is_header(block) {
                self.whole_loop(block, code)?
            } else {
                self.block(block, code)?
            };
        }
        outer.into_iter().for_each(|label| add(&mut code.pending, label));
        self.depth -= 1;
        Ok(())
    }

    fn open_followers(&mut self, followers: &[Block]) {
        followers.iter().for_each(|&block| self.levels[block] = Some(self.open.len()));
    }

    fn is_too_deep(&self) -> bool {
        self.depth >= DEFERRING_DEPTH.max(self.body_depth + LEAST_LEVELS)
    }

    fn mark(&self, code: &NestedCode) -> CodePosition {
        CodePosition { statements: code.statements.len(), deferred: self.deferred.len() }
    }

    /// Ends a loop's body, or `main`. No edge leads to a block that comes earlier in this order.
    fn add_deferred(&mut self, code: &mut NestedCode) -> Refusable<()> {
        while let Some(block) = self.deferred.iter().copied().min_by_key(|&it| self.cfg.rank(it)) {
            self.deferred.retain(|&other| other != block);
            let start = CodePosition { statements: 0, ..self.mark(code) };
            if let Some(block) = self.followers(&[block], start, code)? {
                self.region(block, code)?;
            }
        }
        Ok(())
    }

    /// Adds all but the last, which it gives, unless that needs a guard too.
    fn followers(
        &mut self,
        followers: &[Block],
        start: CodePosition,
        code: &mut NestedCode,
    ) -> Refusable<Option<Block>> {
        for &block in followers {
            let label = Label { block, is_next_turn: false };
            // A block that was deferred since `start` may lead here, so this must come after it.
            if self.deferred.len() > start.deferred || self.is_too_deep() {
                self.deferred.push(block);
                continue;
            }
            code.pending.retain(|&other| other != label);
            let guard = (!code.pending.is_empty()).then(|| self.flag(label));
            self.clear_flag(label, &mut code.statements, start.statements);
            match guard {
                Some(guard) => {
                    let mut inner = NestedCode::default();
                    self.region(block, &mut inner)?;
                    code.statements.push(Statement::If(guard, inner.statements, Vec::new()));
                    inner.pending.into_iter().for_each(|label| add(&mut code.pending, label));
                }
                None if followers.last() == Some(&block) => return Ok(Some(block)),
                None => self.region(block, code)?,
            }
        }
        Ok(None)
    }

    fn flag(&mut self, label: Label) -> Condition {
        let variables = &mut self.speller.variables;
        let wish = if label.is_next_turn { "again" } else { "reached" };
        let flag =
            *self.flags.entry(label).or_insert_with(|| variables.local(wish, GlslType::Bool));
        let name = &variables.all[flag].name;
        Condition { holds: name.clone(), fails: format!("!{name}"), reads: vec![flag] }
    }

    fn clear_flag(&self, label: Label, statements: &mut Vec<Statement>, at: usize) {
        if let Some(&flag) = self.flags.get(&label) {
            statements
                .insert(at, Statement::Assign(flag, Expression::primary("false"), Vec::new()));
        }
    }

    fn whole_loop(&mut self, header: Block, code: &mut NestedCode) -> Refusable<Option<Block>> {
        let (followers, start) = (self.after_loop[header].clone(), self.mark(code));
        self.open_followers(&followers);
        self.open.push((header, Vec::new()));
        let mut body = NestedCode::default();
        self.depth += 1;
        let outer_depth = std::mem::replace(&mut self.body_depth, self.depth);
        let outer_deferred = std::mem::take(&mut self.deferred);
        if let Some(last) = self.block(header, &mut body)? {
            self.region(last, &mut body)?;
        }
        self.add_deferred(&mut body)?;
        (self.body_depth, self.deferred) = (outer_depth, outer_deferred);
        self.depth -= 1;
        self.clear_flag(Label { block: header, is_next_turn: true }, &mut body.statements, 0);
        code.statements.push(Statement::Loop(body.statements));
        let exits = self.open.pop().map_or(Vec::new(), |open| open.1);
        let (far, near): (Vec<Label>, Vec<Label>) =
            exits.into_iter().partition(|&it| self.needs_jump(it));
        for &label in &far {
            let jump = self.jump(label);
            code.statements.push(match near.is_empty() && far.last() == Some(&label) {
                true => jump,
                false => Statement::If(self.flag(label), vec![jump], Vec::new()),
            });
        }
        code.pending.extend(near);
        self.followers(&followers, start, code)
    }

    fn needs_jump(&self, label: Label) -> bool {
        label.is_next_turn || self.levels[label.block].is_some_and(|level| level < self.open.len())
    }

    fn jump(&mut self, label: Label) -> Statement {
        let (header, exits) = self.open.last_mut().expect("only a loop is jumped out of");
        if label == (Label { block: *header, is_next_turn: true }) {
            return Statement::Jump("continue");
        }
        add(exits, label);
        Statement::Jump("break")
    }

    fn assignment(&mut self, variable: Variable, value: Value) -> Refusable<Statement> {
        let expression = match &self.speller.variables.all[variable] {
            declaration if declaration.is_wide => self.speller.wide_value(value)?,
            &Declaration { kind, .. } => self.speller.value(value, kind)?,
        };
        Ok(Statement::Assign(variable, expression, self.speller.variables.read_by(&[value])))
    }

    fn block(&mut self, block: Block, code: &mut NestedCode) -> Refusable<Option<Block>> {
        let data = &self.function.blocks[block];
        for inst in data.insts.iter().map(|&inst| &self.function.insts[inst]) {
            let Some(result) = inst.result else { continue };
            if let Some(variable) = self.speller.variables.of[result] {
                let reads = self.speller.variables.read_by(&inst.args);
                code.statements.push(Statement::Assign(
                    variable,
                    self.speller.definition(result)?,
                    reads,
                ));
            }
        }
        let (followers, start) = (self.after_block[block].clone(), self.mark(code));
        self.open_followers(&followers);
        self.speller.origin = data.origin;
        match &data.terminator {
            Terminator::Jump(edge) if followers.is_empty() => return self.edge(block, edge, code),
            Terminator::Branch { condition, yes, no } => {
                let condition = Condition {
                    holds: self.speller.value(*condition, GlslType::Bool)?.text,
                    fails: self.speller.opposite(*condition)?.text,
                    reads: self.speller.variables.read_by(&[*condition]),
                };
                let (yes, no) = (self.arm(block, yes, code)?, self.arm(block, no, code)?);
                code.statements.push(Statement::If(condition, yes, no));
            }
            Terminator::Jump(edge) => {
                let rest = self.arm(block, edge, code)?;
                code.statements.extend(rest);
            }
            other => {
                for &result in other.operands() {
                    code.statements.push(self.assignment(self.output, result)?);
                }
                code.statements.push(Statement::Jump("return"));
            }
        }
        self.followers(&followers, start, code)
    }

    fn arm(
        &mut self,
        from: Block,
        edge: &Target,
        outer: &mut NestedCode,
    ) -> Refusable<Vec<Statement>> {
        let mut code = NestedCode::default();
        if let Some(next) = self.edge(from, edge, &mut code)? {
            self.region(next, &mut code)?;
        }
        code.pending.into_iter().for_each(|label| add(&mut outer.pending, label));
        Ok(code.statements)
    }

    /// Gives the block that is to stand here, if any is.
    fn edge(
        &mut self,
        from: Block,
        edge: &Target,
        code: &mut NestedCode,
    ) -> Refusable<Option<Block>> {
        self.moves(edge, &mut code.statements)?;
        let label =
            Label { block: edge.block, is_next_turn: self.cfg.is_back_edge(from, edge.block) };
        if !label.is_next_turn && self.levels[edge.block].is_none() {
            if !self.is_too_deep() {
                return Ok(Some(edge.block));
            }
            self.open_followers(&[edge.block]);
            self.deferred.push(edge.block);
        }
        if !label.is_next_turn || self.open.last().is_some_and(|open| open.0 != edge.block) {
            code.statements.push(Statement::Reach(label));
        }
        if self.needs_jump(label) {
            code.statements.push(self.jump(label));
        } else {
            add(&mut code.pending, label);
        }
        Ok(None)
    }

    /// Assigns the parameters, each after all that read its old value.
    fn moves(&mut self, edge: &Target, statements: &mut Vec<Statement>) -> Refusable<()> {
        let (mut waiting, mut last) = (Vec::new(), Vec::new());
        for (&param, &arg) in self.function.blocks[edge.block].params.iter().zip(&edge.args) {
            let variables = &self.speller.variables;
            if let Some(variable) = variables.of[param].filter(|&it| variables.of[arg] != Some(it))
            {
                waiting.push((variable, arg, variables.read_by(&[arg])));
            }
        }
        while !waiting.is_empty() {
            let is_free = |(variable, ..): &(Variable, Value, _)| {
                waiting.iter().all(|other| other.0 == *variable || !other.2.contains(variable))
            };
            let free = waiting.iter().position(is_free);
            let (mut variable, arg, _) = waiting.remove(free.unwrap_or(0));
            if free.is_none() {
                let variables = &mut self.speller.variables;
                let copy = variables.local("next", variables.all[variable].kind);
                variables.all[copy].is_wide = variables.all[variable].is_wide;
                last.push(Statement::Assign(
                    variable,
                    Expression::primary(&*variables.all[copy].name),
                    vec![copy],
                ));
                variable = copy;
            }
            statements.push(self.assignment(variable, arg)?);
        }
        statements.extend(last);
        Ok(())
    }

    /// Sets the flags, drops a jump that is `implied` by the end, and takes code out of an `else`
    /// where the other arm jumps away.
    fn polish(&self, statements: Vec<Statement>, implied: Option<&str>) -> Vec<Statement> {
        let (mut polished, count) = (Vec::new(), statements.len());
        for (index, statement) in statements.into_iter().enumerate() {
            let implied = implied.filter(|_| index + 1 == count);
            match statement {
                Statement::Jump(word) if Some(word) == implied => {}
                Statement::Reach(label) => {
                    let set = |&flag: &Variable| {
                        Statement::Assign(flag, Expression::primary("true"), Vec::new())
                    };
                    polished.extend(self.flags.get(&label).map(set));
                }
                Statement::Loop(body) => {
                    polished.push(Statement::Loop(self.polish(body, Some("continue"))))
                }
                Statement::If(mut condition, yes, no) => {
                    let (mut yes, mut no) = (self.polish(yes, implied), self.polish(no, implied));
                    let leaves = |arm: &[Statement]| matches!(arm.last(), Some(Statement::Jump(_)));
                    if yes.is_empty() || leaves(&no) && (!leaves(&yes) || no.len() < yes.len()) {
                        std::mem::swap(&mut yes, &mut no);
                        std::mem::swap(&mut condition.holds, &mut condition.fails);
                    }
                    let rest = if leaves(&yes) { std::mem::take(&mut no) } else { Vec::new() };
                    polished.extend((!yes.is_empty()).then_some(Statement::If(condition, yes, no)));
                    polished.extend(rest);
                }
                other => polished.push(other),
            }
        }
        polished
    }
}

fn add(labels: &mut Vec<Label>, label: Label) {
    if !labels.contains(&label) {
        labels.push(label);
    }
}
