//! The user's functions with their effects, and what becomes of each call in them.

use std::rc::Rc;

use cranelift_entity::EntityRef;
use fixedbitset::FixedBitSet;
use indexmap::IndexSet;
use kindling_analysis::{Effects, ProgramEffects, Raises};
use kindling_ir::{CallGraph, FieldId, FuncId, LayoutId, Op, Program};
use kindling_jitcodes::{CallClass, JitCodes};
use kindling_passes::Phase;
use kindling_source::{Position, Report, Sources, Span};
use kindling_system::System;
use rustc_hash::{FxBuildHasher, FxHashSet};
use serde::Serialize;

use crate::translate::Translation;
use crate::{Options, Runtime, Target};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum CallKind {
    Regular,
    Residual,
    Builtin,
    Elidable,
    Recursive,
    /// No portal reaches it.
    Untraced,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Call {
    /// An index of the functions.
    pub callee: usize,
    pub indirect: bool,
    /// Whether the call is inlined before the JIT sees the program.
    pub inlined: bool,
    pub kind: CallKind,
    pub reason: &'static str,
    pub position: Option<Position>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct FunctionNode {
    pub name: String,
    /// Nothing for a function of the library, which is also given no calls.
    pub position: Option<Position>,
    pub portal: bool,
    pub effects: Vec<&'static str>,
    pub reads: Vec<String>,
    pub writes: Vec<String>,
    pub calls: Vec<Call>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "CallGraph"))]
pub struct CallGraphView {
    /// The user's functions in the order of the source, then those of the library that they call.
    pub functions: Vec<FunctionNode>,
    pub diagnostics: Vec<Report>,
}

pub fn call_graph(target: &Target, system: Rc<dyn System>, runtime: &dyn Runtime) -> CallGraphView {
    let mut translation = Translation::new(target, &Options::default(), system, runtime);
    match translation.checked_program() {
        Ok(program) => {
            let functions = ViewBuilder::new(&program, &translation.interpreter.sources).nodes();
            CallGraphView { functions, diagnostics: Vec::new() }
        }
        Err(errors) => {
            CallGraphView { functions: Vec::new(), diagnostics: translation.reports(&errors) }
        }
    }
}

struct ViewBuilder<'a> {
    program: &'a Program,
    sources: &'a Sources,
    effects: ProgramEffects,
    codes: Option<JitCodes>,
    /// The span of each call that was inlined, and its callee's name in the source.
    inlined: FxHashSet<(Span, Rc<str>)>,
    /// The functions whose code a trace can hold.
    traced: FxHashSet<FuncId>,
    order: IndexSet<FuncId, FxBuildHasher>,
}

impl<'a> ViewBuilder<'a> {
    fn new(program: &'a Program, sources: &'a Sources) -> ViewBuilder<'a> {
        let mut optimized = program.clone();
        kindling_passes::run(&mut optimized, Phase::Shared, &mut ());
        let origins = &optimized.origins;
        let inlined =
            origins.values().filter_map(|it| Some((origins[it.caller?].span, it.function.clone())));
        let inlined = inlined.collect();
        let codes = kindling_codewriter::link(&mut optimized, true);

        let span = |id: &FuncId| program.origins[program.functions[*id].origin].span;
        let graph = CallGraph::new(program);
        let mut own: Vec<_> =
            graph.bottom_up().filter(|id| !sources.is_builtin(span(id))).collect();
        own.sort_by_key(|id| (span(id), *id));
        let (effects, order) = (ProgramEffects::of(program), own.into_iter().collect());
        let mut builder = ViewBuilder {
            program,
            sources,
            effects,
            codes,
            inlined,
            traced: <_>::default(),
            order,
        };
        builder.find_traced();
        builder
    }

    fn class(&self, function: FuncId) -> Option<CallClass> {
        self.codes.as_ref()?.class_if_reached(function)
    }

    /// The callee, whether the call is indirect, and its span.
    fn calls(&self, caller: FuncId) -> Vec<(FuncId, bool, Span)> {
        let (function, mut calls) = (&self.program.functions[caller], Vec::new());
        for &inst in function.cfg().order.iter().flat_map(|&it| &function.blocks[it].insts) {
            let inst = &function.insts[inst];
            let span = self.program.origins[inst.origin].span;
            if let Op::CallIndirect(callees) = inst.op {
                calls.extend(
                    self.program.callees[callees].functions.iter().map(|&it| (it, true, span)),
                );
            }
            calls.extend(inst.op.callee().map(|callee| (callee, false, span)));
        }
        calls
    }

    fn is_inlined(&self, callee: FuncId, call: Span) -> bool {
        let name = &self.program.origins[self.program.functions[callee].origin].function;
        self.inlined.contains(&(call, name.clone()))
    }

    fn find_traced(&mut self) {
        let is_entered = |id: &FuncId| {
            matches!(self.class(*id), Some(CallClass::Regular | CallClass::Recursive(_)))
        };
        let mut pending: Vec<_> = self.program.functions.keys().filter(is_entered).collect();
        while let Some(caller) = pending.pop() {
            if self.traced.insert(caller) {
                let calls = self.calls(caller).into_iter();
                pending.extend(calls.filter(|it| self.is_inlined(it.0, it.2)).map(|it| it.0));
            }
        }
    }

    fn nodes(mut self) -> Vec<FunctionNode> {
        let mut nodes = Vec::new();
        while let Some(&id) = self.order.get_index(nodes.len()) {
            let (function, effects) = (&self.program.functions[id], &self.effects.functions[id]);
            let position = self.position(self.program.origins[function.origin].span);
            let calls = if position.is_some() { self.calls(id) } else { Vec::new() };
            nodes.push(FunctionNode {
                name: function.name.to_string(),
                position,
                portal: matches!(self.class(id), Some(CallClass::Recursive(_))),
                effects: flags(effects),
                reads: self.places(&effects.fields_read, &effects.items_read),
                writes: self.places(&effects.fields_written, &effects.items_written),
                calls: calls.into_iter().map(|call| self.call(id, call)).collect(),
            });
        }
        nodes
    }

    fn call(&mut self, caller: FuncId, (callee, indirect, span): (FuncId, bool, Span)) -> Call {
        let inlined = self.is_inlined(callee, span);
        let is_builtin = self.program.functions[callee].hints.oopspec.is_some();
        let (kind, reason) = match self.class(callee) {
            Some(class @ CallClass::Recursive(_)) => (CallKind::Recursive, class.reason()),
            _ if !self.traced.contains(&caller) => {
                (CallKind::Untraced, "no trace enters its caller")
            }
            _ if inlined => (CallKind::Regular, "it is inlined"),
            None => (CallKind::Untraced, "it is optimized away"),
            Some(class @ CallClass::Regular) => (CallKind::Regular, class.reason()),
            Some(class) if is_builtin => (CallKind::Builtin, class.reason()),
            Some(class @ CallClass::Elidable) => (CallKind::Elidable, class.reason()),
            Some(class) => (CallKind::Residual, class.reason()),
        };
        let (callee, position) = (self.order.insert_full(callee).0, self.position(span));
        Call { callee, indirect, inlined, kind, reason, position }
    }

    fn position(&self, span: Span) -> Option<Position> {
        self.sources.position(span).filter(|_| !self.sources.is_builtin(span))
    }

    fn places(&self, fields: &FixedBitSet, arrays: &FixedBitSet) -> Vec<String> {
        let layouts = &self.program.layouts;
        let fields = fields.ones().map(|index| &self.program.fields[FieldId::new(index)]);
        let fields = fields.map(|field| format!("{}.{}", layouts[field.owner].name, field.name));
        fields
            .chain(arrays.ones().map(|index| layouts[LayoutId::new(index)].name.to_string()))
            .collect()
    }
}

fn flags(effects: &Effects) -> Vec<&'static str> {
    let flags = [
        (effects.raises == Raises::Anything, "can raise"),
        (effects.collects, "allocates"),
        (effects.forces, "forces"),
        (effects.invalidates, "invalidates"),
        (effects.external, "calls the host"),
        (effects.enters_portal, "enters a portal"),
        (effects.recursive, "recursive"),
    ];
    flags.into_iter().filter_map(|(holds, name)| holds.then_some(name)).collect()
}
