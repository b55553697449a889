//! Gives each value a type of GLSL, and a variable unless it is spelt out where it is used.
//!
//! A parameter shares its variable with its arguments wherever their lives don't overlap, so most
//! edges need no assignment, and `t = t + d` is written as that.

use std::rc::Rc;

use cranelift_entity::{PrimaryMap, SecondaryMap};
use kindling_ir::{Block, Cfg, Function, InstData, Op, Program, Type, Value, entities};
use kindling_passes::Definitions;

use crate::integers::Widths;
use crate::marks::constant_kind;
use crate::names::Identifiers;
use crate::{GlslType, Uniform, marks};

/// The most ops in one expression.
const MAX_WEIGHT: u32 = 12;

entities! {
    Variable "variable",
}

pub struct Declaration {
    pub name: String,
    pub kind: GlslType,
    /// Whether it is an int of 64 bits, which is kept in two halves.
    pub is_wide: bool,
    pub is_global: bool,
}

impl Declaration {
    pub fn type_name(&self) -> &'static str {
        if self.is_wide { "uvec2" } else { self.kind.name() }
    }
}

pub struct Variables {
    pub all: PrimaryMap<Variable, Declaration>,
    pub identifiers: Identifiers,
    pub widths: Widths,
    pub of: SecondaryMap<Value, Option<Variable>>,
    kinds: SecondaryMap<Value, Option<GlslType>>,
    /// The values with variables that each expression reads.
    leaves: SecondaryMap<Value, Option<Vec<Value>>>,
}

impl Variables {
    pub fn new(
        function: &Function,
        cfg: &Cfg,
        definitions: &Definitions,
        (input, uniforms): (&str, &[&Uniform]),
        identifiers: Identifiers,
        program: &Program,
    ) -> Variables {
        let (all, of, kinds, leaves) = Default::default();
        let widths = Widths::new(function, cfg, uniforms, program);
        let mut variables = Variables { all, identifiers, widths, of, kinds, leaves };
        let globals = [(input, GlslType::Vec2)]
            .into_iter()
            .chain(uniforms.iter().map(|it| (&*it.name, it.kind)));
        for (&param, (name, kind)) in function.params().iter().zip(globals) {
            (variables.of[param], variables.kinds[param]) =
                (Some(variables.global(name, kind)), Some(kind));
        }
        variables.find_kinds(function, cfg, program);
        let locals = variables.find_expressions(function, cfg);
        let mut sharing = Sharing::new(function, cfg, definitions, &variables, &locals);
        for &value in &locals {
            let kind = variables.kind(value);
            let leader = sharing.leader(value);
            if variables.of[leader].is_none() {
                let name = sharing.names[leader].as_deref().unwrap_or(match kind {
                    GlslType::Int => "i",
                    GlslType::Bool => "test",
                    _ => "t",
                });
                let variable = variables.local(name, kind);
                variables.all[variable].is_wide = variables.widths.is_wide(value);
                variables.of[leader] = Some(variable);
            }
            variables.of[value] = variables.of[leader];
        }
        variables
    }

    pub fn global(&mut self, name: &str, kind: GlslType) -> Variable {
        self.all.push(Declaration { name: name.to_owned(), kind, is_wide: false, is_global: true })
    }

    pub fn local(&mut self, wish: &str, kind: GlslType) -> Variable {
        self.all.push(Declaration {
            name: self.identifiers.fresh(wish),
            kind,
            is_wide: false,
            is_global: false,
        })
    }

    /// A `ref` that is only ever null is read on no path that is taken, so any type will do.
    pub fn kind(&self, value: Value) -> GlslType {
        self.kinds[value].unwrap_or(GlslType::Vec4)
    }

    fn leaves_of(&self, value: Value) -> Vec<Value> {
        self.leaves[value].clone().unwrap_or_else(|| vec![value])
    }

    /// The variables that an expression of these values reads.
    pub fn read_by(&self, values: &[Value]) -> Vec<Variable> {
        values
            .iter()
            .flat_map(|&value| self.leaves_of(value))
            .filter_map(|it| self.of[it])
            .collect()
    }

    /// A `word` is a bool unless some number flows into it.
    fn find_kinds(&mut self, function: &Function, cfg: &Cfg, program: &Program) {
        let given = |kinds: &SecondaryMap<Value, Option<GlslType>>, value: Value| match function
            .as_const(value)
        {
            Some(constant) => constant_kind(program, constant),
            None => kinds[value],
        };
        let join = |old: Option<GlslType>, new: Option<GlslType>| {
            if new == Some(GlslType::Int) { new } else { old.or(new) }
        };
        let mut again = true;
        while std::mem::take(&mut again) {
            for &block in &cfg.order {
                let data = &function.blocks[block];
                for InstData { op, args, result, .. } in
                    data.insts.iter().map(|&it| &function.insts[it])
                {
                    let Some(result) = *result else { continue };
                    self.kinds[result] = match (*op, function.ty(result)) {
                        (Op::Select, _) => {
                            join(given(&self.kinds, args[1]), given(&self.kinds, args[2]))
                        }
                        (Op::Host(_), _) | (_, Type::Float) => Some(GlslType::Float),
                        (Op::Prim(prim), _) if prim.gives_bool() => Some(GlslType::Bool),
                        (op, _) => {
                            Some(marks::operation(program, op).map_or(GlslType::Int, |it| it.0))
                        }
                    };
                }
                for edge in data.terminator.targets() {
                    for (&param, &arg) in function.blocks[edge.block].params.iter().zip(&edge.args)
                    {
                        let kind = join(self.kinds[param], given(&self.kinds, arg));
                        let has_grown = std::mem::replace(&mut self.kinds[param], kind) != kind;
                        again |= has_grown && cfg.is_back_edge(block, edge.block);
                    }
                }
            }
        }
    }

    /// Gives the values that need a variable: all but those without a name and with one use nearby.
    fn find_expressions(&mut self, function: &Function, cfg: &Cfg) -> Vec<Value> {
        let mut uses = SecondaryMap::<Value, (u32, Option<Block>)>::new();
        for &block in &cfg.order {
            let data = &function.blocks[block];
            let args =
                data.insts.iter().flat_map(|&inst| function.insts[inst].args.iter().copied());
            args.chain(data.terminator.uses())
                .for_each(|it| uses[it] = (uses[it].0 + 1, Some(block)));
        }
        // The name of a value that is only handed on gives way to that of the parameter.
        let mut is_renamed = SecondaryMap::<Value, bool>::new();
        for edge in cfg.order.iter().flat_map(|&block| function.blocks[block].terminator.targets())
        {
            for (param, &arg) in function.blocks[edge.block].params.iter().zip(&edge.args) {
                is_renamed[arg] |= function.variable_names.contains_key(param);
            }
        }
        let mut weights = SecondaryMap::<Value, u32>::new();
        let mut locals = Vec::new();
        for &block in &cfg.order {
            let data = &function.blocks[block];
            locals.extend(data.params.iter().filter(|_| block != function.entry));
            for inst in data.insts.iter().map(|&inst| &function.insts[inst]) {
                let Some(result) = inst.result else { continue };
                let weight = 1 + inst.args.iter().map(|&arg| weights[arg]).sum::<u32>();
                let is_named = function.variable_names.contains_key(&result) && !is_renamed[result];
                if uses[result] == (1, Some(block)) && !is_named && weight <= MAX_WEIGHT {
                    weights[result] = weight;
                    self.leaves[result] =
                        Some(inst.args.iter().flat_map(|&it| self.leaves_of(it)).collect());
                } else {
                    locals.push(result);
                }
            }
        }
        locals
    }
}

/// Sets of values that share a variable. Each goes by its leader.
#[derive(Default)]
struct Sharing {
    parents: SecondaryMap<Value, Option<Value>>,
    /// The values that are live where one of the set is defined, and the reverse.
    rivals: SecondaryMap<Value, Vec<Value>>,
    names: SecondaryMap<Value, Option<Rc<str>>>,
}

impl Sharing {
    fn new(
        function: &Function,
        cfg: &Cfg,
        definitions: &Definitions,
        variables: &Variables,
        locals: &[Value],
    ) -> Sharing {
        let mut sharing = Sharing::default();
        let mut is_local = SecondaryMap::<Value, bool>::new();
        for &value in locals {
            (is_local[value], sharing.names[value]) =
                (true, function.variable_names.get(&value).cloned());
        }
        // Back edges first, since an assignment there runs most often.
        let mut wishes = Vec::new();
        for &block in cfg.order.iter().rev() {
            for edge in function.blocks[block].terminator.targets() {
                wishes.extend(
                    function.blocks[edge.block]
                        .params
                        .iter()
                        .copied()
                        .zip(edge.args.iter().copied()),
                );
            }
        }
        for &value in locals.iter().filter(|&&value| sharing.names[value].is_some()) {
            let args = definitions.of(function, value).into_iter().flat_map(|inst| &inst.args);
            let mut earlier = args.flat_map(|&arg| variables.leaves_of(arg));
            wishes.extend(
                earlier.find(|&it| sharing.names[it] == sharing.names[value]).map(|it| (value, it)),
            );
        }
        let ty = |value| (variables.kind(value), variables.widths.is_wide(value));
        wishes.retain(|&(a, b)| is_local[a] && is_local[b] && ty(a) == ty(b));
        // A parameter with no name of its own is not to be taken for one that it may be given.
        let is_named = |value| function.variable_names.contains_key(&value);
        wishes.retain(|&(param, arg)| {
            is_named(param) || !is_named(arg) || definitions.of(function, arg).is_some()
        });
        let mut is_wished = SecondaryMap::<Value, bool>::new();
        wishes.iter().for_each(|&(a, b)| (is_wished[a], is_wished[b]) = (true, true));
        sharing.find_rivals(function, cfg, variables, &is_wished);
        wishes.into_iter().for_each(|(a, b)| sharing.unite(a, b));
        sharing
    }

    fn find_rivals(
        &mut self,
        function: &Function,
        cfg: &Cfg,
        variables: &Variables,
        matters: &SecondaryMap<Value, bool>,
    ) {
        let liveness = function.liveness();
        for &block in &cfg.order {
            let data = &function.blocks[block];
            let mut live = Vec::new();
            let read = |live: &mut Vec<Value>, value: Value| {
                for leaf in variables.leaves_of(value) {
                    if matters[leaf] && !live.contains(&leaf) {
                        live.push(leaf);
                    }
                }
            };
            let onward = data.terminator.targets().flat_map(|edge| liveness.live_in(edge.block));
            onward.copied().chain(data.terminator.uses()).for_each(|value| read(&mut live, value));
            for inst in data.insts.iter().rev().map(|&inst| &function.insts[inst]) {
                if let Some(result) = inst.result.filter(|&it| variables.leaves[it].is_none()) {
                    live.retain(|&value| value != result);
                    if matters[result] {
                        self.oppose(result, &live);
                    }
                    inst.args.iter().for_each(|&arg| read(&mut live, arg));
                }
            }
            data.params.iter().for_each(|&param| read(&mut live, param));
            data.params.iter().filter(|&&it| matters[it]).for_each(|&it| self.oppose(it, &live));
        }
    }

    fn oppose(&mut self, value: Value, live: &[Value]) {
        for &other in live.iter().filter(|&&other| other != value) {
            self.rivals[value].push(other);
            self.rivals[other].push(value);
        }
    }

    fn leader(&mut self, value: Value) -> Value {
        let leader =
            std::iter::successors(Some(value), |&it| self.parents[it]).last().unwrap_or(value);
        self.parents[value] = Some(leader).filter(|_| leader != value);
        leader
    }

    fn unite(&mut self, a: Value, b: Value) {
        let (a, b) = (self.leader(a), self.leader(b));
        let names_differ =
            self.names[a].as_ref().zip(self.names[b].as_ref()).is_some_and(|(a, b)| a != b);
        if a == b
            || names_differ
            || self.rivals[b].clone().into_iter().any(|it| self.leader(it) == a)
        {
            return;
        }
        self.parents[b] = Some(a);
        let (rivals, name) = (std::mem::take(&mut self.rivals[b]), self.names[b].take());
        self.rivals[a].extend(rivals);
        self.names[a] = self.names[a].take().or(name);
    }
}
