//! How each function is specialized, and the typed copies that it has so far.

use std::rc::Rc;

use kindling_flow::{Exit, Graph, Var};
use kindling_load::rpython::{Intrinsic, Mark};
use kindling_load::{Function, Identity, Interpreter, ObjectId, SpecialMethod, Value, name_table};
use kindling_source::{Diagnostic, Span};
use kindling_syntax::Name;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::classes::Classes;
use crate::errors::RuleResult;
use crate::program::library::{ContainerModule, run_time_module};
use crate::solver::assumptions::Assumptions;
use crate::typed::BodyId;
use crate::types::{ClassId, Type, TypeKind, Types, brief};

/// A function with more copies than this is taken to be making them without end.
const MAX_COPIES: u32 = 20_000;

/// What tells the copies of a function apart. Each mask has a bit for each argument that counts.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Specialization {
    Single,
    /// The function has no copy: it runs during translation.
    Memo,
    Values(u64),
    ValuesIfKnown(u64),
    Types(u64),
    /// The values of some arguments and the types of the others.
    ValuesAndTypes(u64),
    /// How the arguments are stored, for the library's generic functions.
    Representations,
    CallSite,
    /// The operand of an operator's method, where one parameter could not hold both values as they
    /// are. A method that may return `NotImplemented` tells related classes apart too.
    Operand {
        may_decline: bool,
    },
}
name_table! {
    /// What follows `specialize:` in an `_annspecialcase_`.
    enum SpecializeTag {
        Memo = "memo",
        Arg = "arg",
        ArgOrVar = "arg_or_var",
        ArgType = "argtype",
        ArgListItemType = "arglistitemtype",
        ArgTypes = "argtypes",
        LowLevel = "ll",
        LowLevelAndArg = "ll_and_arg",
        CallLocation = "call_location",
    }
}

impl Specialization {
    fn parse(text: &str, is_run_time: bool) -> Option<Specialization> {
        let text = text.strip_prefix("specialize:")?;
        let (tag, list) = text.trim_end_matches(')').split_once('(').unwrap_or((text, ""));
        let mut positions = list.split(',').map(str::trim).filter(|position| !position.is_empty());
        let mask =
            positions.try_fold(0, |mask, at| Some(mask | 1u64.checked_shl(at.parse().ok()?)?));
        Some(match SpecializeTag::from_name(tag)? {
            SpecializeTag::Memo => Specialization::Memo,
            SpecializeTag::Arg => Specialization::Values(mask?),
            SpecializeTag::ArgOrVar => Specialization::ValuesIfKnown(mask?),
            SpecializeTag::ArgType | SpecializeTag::ArgListItemType => Specialization::Types(mask?),
            SpecializeTag::ArgTypes if is_run_time => Specialization::Representations,
            SpecializeTag::ArgTypes | SpecializeTag::LowLevel => Specialization::Types(u64::MAX),
            SpecializeTag::LowLevelAndArg => Specialization::ValuesAndTypes(mask?),
            SpecializeTag::CallLocation => Specialization::CallSite,
        })
    }
}

/// What a function's marks say of its calls.
#[derive(Clone, Copy)]
pub(crate) struct FunctionInfo {
    pub intrinsic: Option<Intrinsic>,
    /// The function may write the items of a list or a dict that it sees only as a snapshot.
    pub changes_containers: bool,
    pub policy: Specialization,
    pub is_inlined: bool,
    pub enforces_types: bool,
}

/// One of the things that tell a copy from its function's others.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum CopyKey {
    Any,
    Value(Type),
    Type(Type),
    Hook,
    Mixer(ClassId),
    /// The instruction that calls the copy.
    Call(Option<BodyId>, Option<Var>),
}
impl CopyKey {
    /// The key for an operator's operand. Operands that can meet in one variable share a copy, except
    /// for numbers: an int must not become a float because another use passes one.
    pub fn of_operand(
        receiver: Type,
        operand: Type,
        may_decline: bool,
        classes: &Classes,
    ) -> CopyKey {
        let root = |class| CopyKey::Type(Type::of(TypeKind::Instance(classes.root(class))));
        match (receiver.kind, operand.kind) {
            (_, kind) if kind.is_number() => CopyKey::Type(Type::of(kind)),
            (_, TypeKind::Instance(_) | TypeKind::None) if may_decline => {
                CopyKey::Type(Type::of(operand.kind).nullable(operand.nullable))
            }
            (_, TypeKind::Instance(class)) | (TypeKind::Instance(class), TypeKind::None) => {
                root(class)
            }
            (_, kind) if kind.is_text() => CopyKey::Type(Type::of(kind.widened())),
            _ => CopyKey::Any,
        }
    }

    /// The key's part in the name of a copy.
    pub fn word(self, types: &Types) -> Option<String> {
        match self {
            CopyKey::Value(ty) => Some(types.value(ty).map_or("None".into(), brief)),
            CopyKey::Type(ty) => Some(types.spell(ty)),
            CopyKey::Mixer(class) => Some(types.classes[class].object.name().to_string()),
            CopyKey::Any | CopyKey::Hook | CopyKey::Call(..) => None,
        }
    }
}

/// Whether a binary operator or an ordering calls methods of this name.
pub(crate) fn is_operator_method(name: Name) -> bool {
    use SpecialMethod::{Cmp, Ge, Gt, Le, Lt};
    SpecialMethod::from_name(&name)
        .is_some_and(|it| matches!(it, Lt | Le | Gt | Ge | Cmp) || it.is_binary_operator())
}

pub(crate) struct Specializer {
    functions: FxHashMap<ObjectId, FunctionInfo>,
    copies: FxHashMap<(ObjectId, Vec<CopyKey>), BodyId>,
    counts: FxHashMap<ObjectId, u32>,
    /// The graphs that copies share.
    graphs: FxHashMap<ObjectId, Rc<Graph>>,
    memos: FxHashMap<(ObjectId, Vec<Identity>), Value>,
    written_tables: FxHashSet<Identity>,
}

impl Specializer {
    pub fn new(assumptions: &Assumptions) -> Specializer {
        let (functions, copies, counts, graphs, memos) = Default::default();
        let written_tables = assumptions.written_tables.clone();
        Specializer { functions, copies, counts, graphs, memos, written_tables }
    }

    /// `call` is the place to blame for a mark that makes no sense.
    pub fn info(
        &mut self,
        function: &Rc<Function>,
        interpreter: &mut Interpreter,
        call: Span,
    ) -> RuleResult<FunctionInfo> {
        if let Some(&info) = self.functions.get(&function.id) {
            return Ok(info);
        }
        let is_builtin = interpreter.sources.is_builtin(function.code.span);
        let module = is_builtin.then(|| run_time_module(function)).flatten();
        let policy = match Mark::Specialize.get(&function.dict) {
            None | Some(Value::None) if is_operator_method(function.name()) => {
                self.operator_policy(function, interpreter)
            }
            None | Some(Value::None) => Specialization::Single,
            Some(text) => text
                .as_str()
                .and_then(|text| Specialization::parse(text, module.is_some()))
                .ok_or_else(|| {
                    let error = Diagnostic::error(
                        call,
                        format!("{text:?} is no way to specialize a function"),
                    );
                    error.label(function.code.span, "this function asks for it")
                })?,
        };
        let info = FunctionInfo {
            intrinsic: Intrinsic::of(function),
            changes_containers: module
                .is_some_and(|module| ContainerModule::from_name(&module).is_some()),
            policy,
            is_inlined: Mark::AlwaysInline.is_set(&function.dict),
            enforces_types: Mark::EnforceArgs.is_set(&function.dict),
        };
        self.functions.insert(function.id, info);
        Ok(info)
    }

    /// Specializes a function that an operator calls, whatever its name, by its operand.
    pub fn mark_as_operator(
        &mut self,
        function: &Rc<Function>,
        interpreter: &mut Interpreter,
        call: Span,
    ) -> RuleResult<()> {
        let info = self.info(function, interpreter, call)?;
        if info.policy == Specialization::Single {
            let policy = self.operator_policy(function, interpreter);
            self.functions.insert(function.id, FunctionInfo { policy, ..info });
        }
        Ok(())
    }

    fn operator_policy(
        &mut self,
        function: &Rc<Function>,
        interpreter: &mut Interpreter,
    ) -> Specialization {
        let graph = self.graph(function, &[], interpreter);
        let may_decline = graph.blocks.values().any(|block| {
            let passed = block.exit.edges().flat_map(|edge| &edge.args);
            let returned = if let Exit::Return(value) = &block.exit { Some(value) } else { None };
            passed
                .chain(returned)
                .any(|value| matches!(value.as_const(), Some(Value::NotImplemented)))
        });
        Specialization::Operand { may_decline }
    }

    /// The graph for a copy that is specialized on the `known` parameters.
    pub fn graph(
        &mut self,
        function: &Rc<Function>,
        known: &[Option<Value>],
        interpreter: &mut Interpreter,
    ) -> Rc<Graph> {
        // Each graph of a generator has a class of its own, which copies must not share.
        let is_shared = known.iter().all(Option::is_none)
            && known.len() == function.code.params.len()
            && !function.code.scope.is_generator;
        let graph = match self.graphs.get(&function.id).filter(|_| is_shared) {
            Some(graph) => graph.clone(),
            None => {
                let (function, written) = (Value::Function(function.clone()), &self.written_tables);
                Rc::new(kindling_flow::build(interpreter, &function, known, written))
            }
        };
        if is_shared {
            self.graphs.insert(function.id, graph.clone());
        }
        graph
    }
    pub fn copy(&self, key: &(ObjectId, Vec<CopyKey>)) -> Option<BodyId> {
        self.copies.get(key).copied()
    }

    /// Counts a copy that is about to be made for `call`, or refuses it.
    pub fn count_copy(&mut self, function: &Function, call: Span) -> RuleResult<()> {
        let count = self.counts.entry(function.id).or_default();
        *count += 1;
        if *count > MAX_COPIES {
            let error = Diagnostic::error(
                call,
                format!("`{}` is specialized without end", function.name()),
            );
            return Err(error.label(function.code.span, "each call makes a new copy of it").into());
        }
        Ok(())
    }

    pub fn add_copy(&mut self, key: (ObjectId, Vec<CopyKey>), body: BodyId) {
        self.copies.insert(key, body);
    }

    /// Calls a `specialize.memo` function, once for each combination of arguments.
    pub fn memo(
        &mut self,
        function: &Rc<Function>,
        args: &[Value],
        interpreter: &mut Interpreter,
    ) -> kindling_load::Result {
        let key = (function.id, args.iter().map(Value::identity).collect());
        if let Some(result) = self.memos.get(&key) {
            return Ok(result.clone());
        }
        let result = interpreter.call(&Value::Function(function.clone()), args)?;
        self.memos.insert(key, result.clone());
        Ok(result)
    }
}
