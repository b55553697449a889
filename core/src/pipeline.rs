//! One function after each stage and pass, as text and as a control-flow graph.

use std::rc::Rc;

use cranelift_entity::EntityRef;
use kindling_flow::Exit;

use kindling_infer::{Inferred, Namer};
use kindling_ir::text::Printer;
use kindling_ir::{CallGraph, Function, Program, Terminator};
use kindling_passes::Observer;
use kindling_source::Report;
use kindling_system::System;
use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::translate::{Checked, PORTALS, Translation, optimize};
use crate::{Options, Runtime, Target};

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct GraphBlock {
    pub name: String,
    pub text: String,
    pub cold: bool,
}

/// An edge between two blocks, by their indexes.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct GraphEdge {
    pub from: usize,
    pub to: usize,
    pub label: String,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct PipelineStep {
    pub stage: &'static str,
    /// Whether the text differs from that of the step before.
    pub changed: bool,
    /// Empty once nothing calls the function any more.
    pub text: String,
    /// The entry is first.
    pub blocks: Vec<GraphBlock>,
    pub edges: Vec<GraphEdge>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Pipeline {
    pub steps: Vec<PipelineStep>,
    /// Why the steps end early, if they do.
    pub diagnostics: Vec<Report>,
}

/// `function` is a name from [`call_graph`](super::call_graph). Fails if there is no such function.
pub fn pipeline(
    target: &Target,
    function: &str,
    with_jit: bool,
    system: Rc<dyn System>,
    runtime: &dyn Runtime,
) -> Result<Pipeline, String> {
    let mut translation = Translation::new(target, &Options::default(), system, runtime);
    let mut steps = Steps { wanted: function, with_jit, steps: Vec::new() };
    let errors = steps.translate(&mut translation, runtime).err().unwrap_or_default();
    if errors.is_empty() && steps.steps.iter().all(|step| step.text.is_empty()) {
        return Err(format!("the program calls no function named `{function}`"));
    }
    Ok(Pipeline { steps: steps.steps, diagnostics: translation.reports(&errors) })
}

/// A shader's `fragment`, with all that it calls, on its way to GLSL.
pub fn shader_pipeline(target: &Target, system: Rc<dyn System>, runtime: &dyn Runtime) -> Pipeline {
    let mut translation = Translation::new(target, &Options::default(), system, runtime);
    let mut steps = Steps { wanted: "", with_jit: false, steps: Vec::new() };
    let show = &mut |stage, program: &Program, function: &Function| {
        steps.function(stage, program, function)
    };
    let diagnostics = match super::shader::translate(&mut translation, show) {
        Ok((_, compiled)) => {
            steps.add(kindling_shader::TEXT_STAGE, Vec::new(), Vec::new(), &compiled.fragment);
            Vec::new()
        }
        Err(errors) => translation.reports(&errors),
    };
    Pipeline { steps: steps.steps, diagnostics }
}

struct Steps<'w> {
    wanted: &'w str,
    with_jit: bool,
    steps: Vec<PipelineStep>,
}

impl Steps<'_> {
    fn translate(&mut self, translation: &mut Translation, runtime: &dyn Runtime) -> Checked<()> {
        let inferred = translation.infer()?;
        self.flow_graphs(&inferred);
        let mut program = translation.lower_inferred(inferred)?;
        self.after("lower", &program);
        kindling_codewriter::split_portals(&mut program)?;
        self.after(PORTALS, &program);
        let options = kindling_backend::Options { poll: runtime.needs_poll(), sample: false };
        optimize(&mut program, self.with_jit, &options, self);
        Ok(())
    }

    fn add(
        &mut self,
        stage: &'static str,
        blocks: Vec<GraphBlock>,
        edges: Vec<GraphEdge>,
        end: &str,
    ) {
        let text: String = blocks.iter().map(|block| &*block.text).chain([end]).collect();
        let changed = self.steps.last().is_none_or(|last| last.text != text);
        self.steps.push(PipelineStep { stage, changed, text, blocks, edges });
    }

    fn flow_graphs(&mut self, inferred: &Inferred) {
        // Lowering numbers the functions that share a name, and a portal is a part of another.
        let name = self.wanted.trim_end_matches(".portal");
        let (name, namer) =
            (name.rsplit_once('#').map_or(name, |it| it.0), Namer::new(&inferred.types));
        let entries = inferred.bodies.reachable().into_iter();
        let entries = entries.filter(|site| site.block == kindling_flow::Graph::ENTRY);
        let bodies = entries.map(|site| &inferred.bodies[site.body]);
        let named: Vec<_> = bodies.filter(|body| namer.full_name(body) == name).collect();
        let [body] = named[..] else { return };
        let graph = &body.graph;
        let edges = graph.blocks.iter().flat_map(|(from, block)| {
            let labels: &[&str] = match block.exit {
                Exit::Branch { .. } => &["true", "false"],
                Exit::Try { .. } => &["", "except"],
                Exit::Next { .. } => &["item", "done", "except"],
                _ => &[""],
            };
            block.exit.edges().zip(labels).map(move |(edge, &label)| GraphEdge {
                from: from.index(),
                to: edge.block.index(),
                label: label.to_owned(),
            })
        });
        let edges: Vec<_> = edges.collect();
        let remarks = inferred.remarks(body, &namer);
        for (stage, is_typed) in [("flow", false), ("infer", true)] {
            let blocks = graph.blocks.keys().zip(&body.blocks).map(|(block, typed)| {
                let has_types = is_typed && typed.params.is_some();
                let note = |var: kindling_flow::Var| match has_types {
                    true => format!(": {}", inferred.types.detail(body.variables[var.index()])),
                    false => String::new(),
                };
                let remark = |var: kindling_flow::Var| {
                    if has_types { remarks[var.index()].clone() } else { String::new() }
                };
                let cold = is_typed && !has_types;
                GraphBlock {
                    name: block.to_string(),
                    text: graph.block_text(block, &note, &remark),
                    cold,
                }
            });
            self.add(stage, blocks.collect(), edges.clone(), "");
        }
    }

    fn function(&mut self, stage: &'static str, program: &Program, function: &Function) {
        let texts = Printer::new(program).blocks(function);
        let indexes: FxHashMap<_, _> =
            texts.iter().enumerate().map(|(at, it)| (it.0, at)).collect();
        let (mut blocks, mut edges) = (Vec::new(), Vec::new());
        for (from, (block, name, text)) in texts.into_iter().enumerate() {
            let block = &function.blocks[block];
            for (position, target) in block.terminator.targets().enumerate() {
                let label = match &block.terminator {
                    Terminator::Branch { .. } => ["true", "false"][position].to_owned(),
                    Terminator::Try { .. } => ["", "except"][position].to_owned(),
                    Terminator::Switch { cases, .. } => {
                        cases.get(position).map_or("default".to_owned(), |case| case.0.to_string())
                    }
                    _ => String::new(),
                };
                edges.push(GraphEdge { from, to: indexes[&target.block], label });
            }
            blocks.push(GraphBlock { name, text, cold: block.cold });
        }
        self.add(stage, blocks, edges, "}\n");
    }
}

impl Observer for Steps<'_> {
    fn after(&mut self, pass: &'static str, program: &Program) {
        let named = |name: &str| program.functions.iter().find(|(_, it)| *it.name == *name);
        let found = named(self.wanted).or_else(|| named(self.wanted.strip_suffix(".portal")?));
        match found.filter(|&(id, _)| CallGraph::new(program).is_reachable(id)) {
            Some((_, function)) => self.function(pass, program, function),
            None => self.add(pass, Vec::new(), Vec::new(), ""),
        }
    }
}
