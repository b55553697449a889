//! Relates the proofs about a program to its source: spans, names and inferred types.

use std::collections::BTreeMap;

use kindling_analysis::construction::At;
use kindling_analysis::proofs::{FunctionRole, MutableState, Proofs, SourceFacts, Verdict};
use kindling_ir::{DriverId, FieldId, FuncId, Op, Program};
use kindling_source::{Sources, Span};
use kindling_syntax::Name;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::outline::{HeldType, Outline};

pub struct ProgramFacts<'a> {
    /// The program before inlining.
    pub program: &'a Program,
    pub proofs: Proofs<'a>,
    outline: &'a Outline,
    pub merge_points: FxHashMap<Span, (DriverId, At)>,
    /// The copies of each reachable function of the user's, by the span of its `def`.
    pub definitions: BTreeMap<Span, Vec<FuncId>>,
    /// The `def` that encloses each of the user's instructions and terminators.
    pub definition_around: FxHashMap<Span, Span>,
    /// The calls of the library that write to a list or a dict.
    pub container_writes: FxHashSet<Span>,
}

fn definition(program: &Program, id: FuncId) -> Span {
    program.origins[program.functions[id].origin].span
}

fn content(program: &Program, outline: &Outline, id: FieldId) -> Option<HeldType> {
    let field = &program.fields[id];
    outline.fields.get(&(field.owner, Name::new(&field.name))).copied()
}

fn source_facts(program: &Program, outline: &Outline, sources: &Sources) -> SourceFacts {
    let mut facts = SourceFacts::default();
    for id in program.functions.keys() {
        let span = definition(program, id);
        facts.functions[id] = match outline.containers.get(&span) {
            Some(operation) => FunctionRole::Container(operation.clone()),
            None if sources.is_builtin(span) => FunctionRole::Library,
            None => FunctionRole::User,
        };
    }
    let fields = program.fields.keys();
    facts.user_fields.extend(fields.filter(|&id| content(program, outline, id).is_some()));
    facts
}

impl<'a> ProgramFacts<'a> {
    pub fn new(program: &'a Program, outline: &'a Outline, sources: &Sources) -> ProgramFacts<'a> {
        let proofs = Proofs::new(program, source_facts(program, outline, sources));
        let mut definitions = BTreeMap::<Span, Vec<FuncId>>::new();
        let (mut merge_points, mut definition_around) =
            (FxHashMap::default(), FxHashMap::default());
        let mut container_writes = FxHashSet::default();
        for &id in &proofs.index.functions {
            let (function, own) = (&program.functions[id], definition(program, id));
            if proofs.is_users(id) {
                definitions.entry(own).or_default().push(id);
                let origins = function.insts.values().map(|inst| inst.origin);
                let origins = origins.chain(function.blocks.values().map(|block| block.origin));
                definition_around.extend(origins.map(|it| (program.origins[it].span, own)));
            }
            for (at, inst) in proofs.index.insts(id) {
                let span = program.origins[inst.origin].span;
                let writes =
                    |id| proofs.container_operation(id).is_some_and(|it| !it.writes.is_empty());
                match inst.op {
                    Op::Call(callee) if writes(callee) => _ = container_writes.insert(span),
                    Op::MergePoint(driver) => _ = merge_points.insert(span, (driver, at)),
                    _ => {}
                }
            }
        }
        ProgramFacts {
            program,
            proofs,
            outline,
            merge_points,
            definitions,
            definition_around,
            container_writes,
        }
    }

    pub fn span(&self, at: At) -> Span {
        self.program.origins[self.proofs.index.inst(at).origin].span
    }

    /// The span of a function's `def`.
    pub fn definition(&self, id: FuncId) -> Span {
        definition(self.program, id)
    }

    /// A function's name for messages: `Frame.push`, `dicts.get`.
    pub fn name(&self, id: FuncId) -> &'a str {
        &self.program.origins[self.program.functions[id].origin].function
    }

    pub fn field_name(&self, id: FieldId) -> String {
        let field = &self.program.fields[id];
        format!("{}.{}", self.program.layouts[field.owner].name, field.name)
    }

    pub fn describe(&self, state: MutableState) -> String {
        match state {
            MutableState::Field(field) => format!("`{}`", self.field_name(field)),
            MutableState::PrebuiltObject => "a prebuilt object".into(),
            MutableState::Contents(field) => {
                format!("the contents of `{}`", self.field_name(field))
            }
            MutableState::World(id) => format!("the outside world, through `{}`", self.name(id)),
        }
    }

    /// What a field of one of the user's classes holds. None for any other field.
    pub fn content(&self, id: FieldId) -> Option<HeldType> {
        content(self.program, self.outline, id)
    }

    /// The statements that write to the list or the dict in a field.
    pub fn writes_through(&self, field: FieldId) -> impl Iterator<Item = Span> {
        self.proofs.writes_through(field).map(|at| self.span(at))
    }

    /// The worst that any copy of one `def` does against being `elidable`.
    pub fn impurity(&self, definition: Span) -> Option<Verdict> {
        self.definitions[&definition].iter().filter_map(|&id| self.proofs.impurity(id)).max()
    }

    /// The worst verdict on the purity of any copy of one `def`.
    pub fn verdict(&self, definition: Span) -> Verdict {
        let copies = self.definitions.get(&definition).into_iter().flatten();
        copies.map(|&id| self.proofs.purity(id)).max().unwrap_or(Verdict::Unproved)
    }
}
