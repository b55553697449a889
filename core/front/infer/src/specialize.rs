//! Which typed copy of a function a call goes to.

use std::rc::Rc;

use kindling_flow::{Exit, Graph, Var};
use kindling_load::{Function, Value};
use kindling_syntax::Name;

use crate::calls::Arguments;
use crate::overloading::is_operator_method;
use crate::typed::{Body, BodyId, Operand, Operands, Site, TypedBlock};
use crate::types::{ClassId, Kind, Type};
use crate::{Inference, Outcome};

/// A function with more copies than this is taken to be making them without end.
const MAX_COPIES: u32 = 20_000;
const MAX_STAR_ARGUMENTS: usize = 255;

/// An `_annspecialcase_`. Each mask has a bit for each argument that tells copies apart.
#[derive(Clone, Copy, PartialEq)]
enum Policy {
    Single,
    Memo,
    Values(u64),
    ValuesIfKnown(u64),
    Types(u64),
    /// By the values of some arguments and the types of the others.
    ValuesAndTypes(u64),
    /// The library's generic functions: by how the arguments are stored.
    Representations,
    CallSite,
    /// An operator's method: by its operand, where one parameter could not hold both values as they
    /// are. One that may return `NotImplemented` tells related classes apart too.
    Operand {
        may_decline: bool,
    },
}

#[derive(Clone, Copy)]
pub(crate) struct FunctionInfo {
    pub intrinsic: Option<Name>,
    /// It may write the items of a list or a dict that it sees only as a snapshot.
    pub changes_containers: bool,
    policy: Policy,
    is_inlined: bool,
    enforces_types: bool,
    copies: u32,
}

impl FunctionInfo {
    /// Arguments that have a common type share a copy, and its calls take no steps but the call.
    pub fn is_ordinary(&self) -> bool {
        matches!(self.policy, Policy::Single | Policy::Operand { may_decline: false })
            && self.intrinsic.is_none()
            && !self.enforces_types
    }

    pub fn is_memo(&self) -> bool {
        self.policy == Policy::Memo
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Key {
    Any,
    Value(Type),
    Type(Type),
    Hook,
    Mixer(ClassId),
    Site(Option<BodyId>, Option<Var>),
}

fn parse_policy(text: &str, is_run_time: bool) -> Option<Policy> {
    let text = text.strip_prefix("specialize:")?;
    let (name, list) = text.trim_end_matches(')').split_once('(').unwrap_or((text, ""));
    let mut positions = list.split(',').map(str::trim).filter(|position| !position.is_empty());
    let mask = positions.try_fold(0, |mask, at| Some(mask | 1u64.checked_shl(at.parse().ok()?)?));
    Some(match name {
        "memo" => Policy::Memo,
        "arg" => Policy::Values(mask?),
        "arg_or_var" => Policy::ValuesIfKnown(mask?),
        "argtype" | "arglistitemtype" => Policy::Types(mask?),
        "argtypes" if is_run_time => Policy::Representations,
        "argtypes" | "ll" => Policy::Types(u64::MAX),
        "ll_and_arg" => Policy::ValuesAndTypes(mask?),
        "call_location" => Policy::CallSite,
        _ => return None,
    })
}

pub fn is_marked(dict: &kindling_load::Dict, name: &str) -> bool {
    dict.get_name(name).is_some_and(|mark| !mark.is_none() && mark.as_int() != Some(0))
}

impl Inference<'_> {
    pub(crate) fn function_info(&mut self, function: &Rc<Function>) -> Outcome<FunctionInfo> {
        if let Some(&info) = self.functions.get(&function.id) {
            return Ok(info);
        }
        let module = function.globals.get_name("__name__").unwrap_or_default();
        let module =
            module.as_str().filter(|_| self.interpreter.sources.is_builtin(function.code.span));
        let is_run_time = module.is_some_and(|module| module.starts_with("kindling."));
        let policy = match function.dict.get_name("_annspecialcase_") {
            None | Some(Value::None) if is_operator_method(&function.name()) => {
                self.operator_policy(function)
            }
            None | Some(Value::None) => Policy::Single,
            Some(text) => {
                text.as_str().and_then(|text| parse_policy(text, is_run_time)).ok_or_else(|| {
                    let error = self.error(format!("{text:?} is no way to specialize a function"));
                    error.label(function.code.span, "this function asks for it")
                })?
            }
        };
        let info = FunctionInfo {
            intrinsic: function
                .dict
                .get_name("_intrinsic_")
                .and_then(|name| name.as_str().map(Name::new)),
            changes_containers: matches!(module, Some("kindling.lists" | "kindling.dicts")),
            policy,
            is_inlined: is_marked(&function.dict, "_always_inline_"),
            enforces_types: is_marked(&function.dict, "_annenforceargs_"),
            copies: 0,
        };
        self.functions.insert(function.id, info);
        Ok(info)
    }

    /// For a function that an operator calls, whatever its name.
    pub(crate) fn mark_as_operator(&mut self, function: &Rc<Function>) -> Outcome<()> {
        let info = self.function_info(function)?;
        if info.policy == Policy::Single {
            let policy = self.operator_policy(function);
            self.functions.insert(function.id, FunctionInfo { policy, ..info });
        }
        Ok(())
    }

    fn operator_policy(&mut self, function: &Rc<Function>) -> Policy {
        let graph = self.graph_of(function, &[]);
        let may_decline = graph.blocks.values().any(|block| {
            let passed = block.exit.edges().flat_map(|edge| &edge.args);
            let returned = if let Exit::Return(value) = &block.exit { Some(value) } else { None };
            passed
                .chain(returned)
                .any(|value| matches!(value.as_const(), Some(Value::NotImplemented)))
        });
        Policy::Operand { may_decline }
    }

    /// Finds or makes the copy for these arguments and passes their types to it. Gives the value
    /// of each of its parameters.
    pub(crate) fn enter(
        &mut self,
        function: &Rc<Function>,
        args: &Arguments,
        mixer: Option<ClassId>,
    ) -> Outcome<(BodyId, Operands)> {
        let mut info = self.function_info(function)?;
        let is_hook = args.is_for_hook || self.delegates_to_hook(function, &args.positional);
        let mut args = self.bind(function, args)?;
        if is_hook {
            info.policy = Policy::ValuesAndTypes(0b10);
        }
        if info.enforces_types {
            self.enforce_arguments(function, &mut args)?;
        }
        let fixed = function.code.params.len();
        if args.len() > fixed + MAX_STAR_ARGUMENTS {
            let message = format!("this call has more than {MAX_STAR_ARGUMENTS} arguments for `*`");
            return Err(self.error(message).help("pass a list").into());
        }
        let mut keys = Vec::new();
        let mut types: Vec<Type> = args.iter().map(|arg| arg.ty).collect();
        if info.policy != Policy::Single || args.len() > fixed {
            for (index, ty) in types.iter_mut().enumerate() {
                keys.push(self.key_for(function, info, index, ty)?);
            }
        }
        if let (Policy::Operand { may_decline }, &[receiver, other, ..]) = (info.policy, &types[..])
            && fixed > 1
        {
            keys[1] = self.operand_key(receiver, other, may_decline);
        }
        keys.extend(mixer.map(Key::Mixer));
        keys.extend(is_hook.then_some(Key::Hook));
        if info.policy == Policy::CallSite {
            keys.push(Key::Site(self.here.body(), self.here.var));
        }
        if function.code.star.is_some() {
            let rest = self.tuple(&args[fixed..])?;
            let parts = self.types.intern_parts(&types[fixed..]);
            args.truncate(fixed);
            types.truncate(fixed);
            args.push(rest);
            types.push(Type::of(Kind::Tuple(parts)).at(self.here.span));
        }
        let key = (function.id, keys);
        let body = match self.copies.get(&key) {
            Some(&body) => body,
            None => {
                let body = self.new_body(function, &key.1)?;
                self.copies.insert(key, body);
                body
            }
        };
        self.arrive(Site { body, block: Graph::ENTRY }, types.into_iter());
        Ok((body, args))
    }

    /// What one argument adds to the choice of a copy. This may change the type that is passed.
    fn key_for(
        &mut self,
        function: &Function,
        info: FunctionInfo,
        index: usize,
        ty: &mut Type,
    ) -> Outcome<Key> {
        let is_in = |mask: u64| mask >> index.min(63) & 1 != 0;
        let (by_value, by_type) = match info.policy {
            Policy::Values(mask) => (is_in(mask), false),
            Policy::ValuesIfKnown(mask) => (is_in(mask) && ty.is_known(), false),
            Policy::Types(mask) => (false, is_in(mask)),
            Policy::ValuesAndTypes(mask) => (is_in(mask), true),
            _ => (false, false),
        };
        if ty.kind == Kind::Unknown
            && (by_value || by_type || info.policy == Policy::Representations)
        {
            return Err(self.error("an argument has no type").into());
        }
        if by_value {
            return match self.known_value(*ty) {
                Some(_) => Ok(Key::Value(*ty)),
                // Which method it is counts as its value, whatever it is bound to.
                None if matches!(ty.kind, Kind::Method(..)) => Ok(Key::Type(self.outline(*ty))),
                None => Err(self.needs_constant(function, index, "specialize.arg").into()),
            };
        }
        if info.policy == Policy::Representations {
            let snapshot = self.snapshot(*ty);
            if matches!(ty.kind, Kind::List(_) | Kind::Dict(_)) || ty.kind.parts().is_some() {
                self.here.snapshots.push((*ty, snapshot));
            }
            *ty = snapshot.at(ty.origin);
            return Ok(Key::Type(snapshot.nullable(false)));
        }
        if !by_type && index < function.code.params.len() {
            return Ok(Key::Any);
        }
        // What is inlined anyway may as well know as much as its caller.
        let key = self.outline(*ty);
        Ok(Key::Type(if info.is_inlined {
            key.nullable(ty.nullable).nonneg(ty.nonneg)
        } else {
            key
        }))
    }

    /// Operands that can meet in one variable share a copy, but for numbers: an int must not become
    /// a float because another use passes one.
    fn operand_key(&mut self, receiver: Type, operand: Type, may_decline: bool) -> Key {
        let root = |class| Key::Type(Type::of(Kind::Instance(self.types.classes.root(class))));
        match (receiver.kind, operand.kind) {
            (_, kind) if kind.is_number() => Key::Type(Type::of(kind)),
            (_, Kind::Instance(_) | Kind::None) if may_decline => {
                Key::Type(Type::of(operand.kind).nullable(operand.nullable))
            }
            (_, Kind::Instance(class)) | (Kind::Instance(class), Kind::None) => root(class),
            (_, kind) if kind.is_text() => Key::Type(Type::of(kind.widened())),
            _ => Key::Any,
        }
    }

    /// A type with only what `specialize.argtype` looks at.
    fn outline(&mut self, ty: Type) -> Type {
        Type::of(match (ty.kind, ty.kind.parts()) {
            (Kind::List(list), _) => Kind::List(self.types.list_root(list)),
            (Kind::Dict(dict), _) => Kind::Dict(self.types.dict_root(dict)),
            (kind, Some(parts)) => {
                let parts: Vec<_> =
                    self.types.parts(parts).iter().map(|&part| self.outline(part)).collect();
                kind.with_parts(self.types.intern_parts(&parts))
            }
            (kind, None) => kind,
        })
    }

    fn graph_of(&mut self, function: &Rc<Function>, known: &[Option<Value>]) -> Rc<Graph> {
        // Each graph of a generator has a class of its own, which copies must not share.
        let is_shared = known.iter().all(Option::is_none) && !function.code.scope.is_generator;
        let graph = match self.graphs.get(&function.id).filter(|_| is_shared) {
            Some(graph) => graph.clone(),
            None => {
                let (function, written) =
                    (Value::Function(function.clone()), &self.findings.written_tables);
                Rc::new(kindling_flow::build(self.interpreter, &function, known, written))
            }
        };
        if is_shared {
            self.graphs.insert(function.id, graph.clone());
        }
        graph
    }

    fn new_body(&mut self, function: &Rc<Function>, keys: &[Key]) -> Outcome<BodyId> {
        let info = self.functions.entry(function.id).and_modify(|info| info.copies += 1);
        if matches!(info, std::collections::hash_map::Entry::Occupied(info) if info.get().copies > MAX_COPIES)
        {
            let error = self.error(format!("`{}` is specialized without end", function.name()));
            return Err(error.label(function.code.span, "each call makes a new copy of it").into());
        }
        let mut known = vec![None; function.code.params.len()];
        for (known, key) in known.iter_mut().zip(keys) {
            if let Key::Value(ty) = *key {
                *known = self.known_value(ty);
            }
        }
        let graph = self.graph_of(function, &known);
        self.count_body(function, &graph);
        let words = keys.iter().filter_map(|key| match *key {
            Key::Value(ty) => Some(self.types.value(ty).map_or("None".into(), super::text::brief)),
            Key::Type(ty) => Some(self.types.spell(ty)),
            Key::Mixer(class) => Some(self.types.classes[class].object.name().to_string()),
            Key::Any | Key::Hook | Key::Site(..) => None,
        });
        let body = Body {
            function: function.clone(),
            variant: words.collect::<Vec<_>>().join(","),
            raw: is_marked(&function.globals, "_raw_") || is_marked(&function.dict, "_raw_"),
            is_portal: false,
            is_hook: keys.contains(&Key::Hook),
            blocks: graph.blocks.keys().map(|_| TypedBlock::default()).collect(),
            variables: vec![Type::NEVER; graph.vars.len()],
            result: self.types.new_cell(Type::NEVER, false),
            caller: self.here.body().map(|caller| (caller, self.here.span)),
            graph,
        };
        let count = body.blocks.len();
        let id = self.bodies.push(body);
        self.progress[id].blocks.resize(count, Default::default());
        Ok(id)
    }

    /// A `specialize.memo` function runs now, for each value that its arguments can have.
    pub(crate) fn call_memo(&mut self, function: &Rc<Function>, args: &[Operand]) -> Outcome {
        let values: Vec<_> = args.iter().map(|arg| self.known_value(arg.ty)).collect();
        if let Some(index) = values.iter().position(Option::is_none) {
            if !matches!(args[index].ty.kind, Kind::Bool | Kind::Choice(_)) {
                return Err(self.needs_constant(function, index, "specialize.memo").into());
            }
            let rest = &args[index + 1..];
            return self.for_each_value(args[index], rest, |this, one| {
                this.call_memo(function, &[&args[..index], &[one], rest].concat())
            });
        }
        let values: Vec<_> = values.into_iter().flatten().collect();
        let key = (function.id, values.iter().map(Value::identity).collect());
        let result = match self.memos.get(&key) {
            Some(result) => result.clone(),
            None => self
                .run(|interpreter| interpreter.call(&Value::Function(function.clone()), &values))?,
        };
        self.memos.insert(key, result.clone());
        self.constant(&result)
    }
}
