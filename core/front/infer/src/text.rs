//! Types as text: in messages, in the names of functions, and for `dump`.

use std::fmt::Write;

use cranelift_entity::EntityRef;
use indexmap::IndexSet;
use kindling_load::{ObjectId, Value};
use rustc_hash::FxHashMap;

use crate::typed::{Body, Inferred, Rewrite, reachable};
use crate::types::{Integer, Kind, Type, Types};

/// A constant in a word.
pub(crate) fn brief(value: &Value) -> String {
    match value {
        Value::Function(function) => function.name().to_string(),
        Value::Builtin(builtin) => builtin.name.into(),
        Value::Class(class) => class.name().to_string(),
        Value::Instance(instance) => instance.class().name().to_string(),
        Value::Module(module) => module.name.to_string(),
        Value::Method(method) => brief(&method.function),
        other => format!("{other:?}").chars().take(24).collect(),
    }
}

impl Types {
    /// `list[int]`, `(str,Node)`.
    pub fn spell(&self, ty: Type) -> String {
        self.spell_within(ty, 3)
    }

    fn spell_within(&self, ty: Type, depth: u32) -> String {
        let Some(depth) = depth.checked_sub(1) else { return "...".into() };
        let content = |cell| self.spell_within(self.content(cell), depth);
        let parts = |parts| {
            self.parts(parts)
                .iter()
                .map(|&part| self.spell_within(part, depth))
                .collect::<Vec<_>>()
                .join(",")
        };
        match ty.kind {
            Kind::Never => "nothing".into(),
            Kind::Unknown => "?".into(),
            Kind::None => "None".into(),
            Kind::Bool => "bool".into(),
            Kind::Int(Integer::INT) => "int".into(),
            Kind::Int(Integer::UINT) => "r_uint".into(),
            Kind::Int(Integer { bits, signed }) => {
                format!("r_{}int{bits}", if signed { "" } else { "u" })
            }
            Kind::Float => "float".into(),
            Kind::Word => "word".into(),
            Kind::Char => "char".into(),
            Kind::UniChar => "unichar".into(),
            Kind::Str => "str".into(),
            Kind::Unicode => "unicode".into(),
            Kind::ByteArray => "bytearray".into(),
            Kind::Erased => "erased".into(),
            Kind::Tuple(items) => format!("({})", parts(items)),
            Kind::List(list) => {
                let def = self.list(list);
                format!(
                    "{}[{}]",
                    if def.resized.is_some() { "list" } else { "array" },
                    content(def.items)
                )
            }
            Kind::Dict(dict) => format!(
                "dict[{},{}]",
                content(self.dict(dict).keys),
                content(self.dict(dict).values)
            ),
            Kind::Instance(class) => self.classes[class].object.name().to_string(),
            Kind::Choice(set) => match *self.members(set) {
                [only] => brief(self.constant(only)),
                ref members => {
                    format!("{}|+{}", brief(self.constant(members[0])), members.len() - 1)
                }
            },
            Kind::Method(name, receiver) => format!("{}.{name}", parts(receiver)),
            Kind::Cursor(_, state) | Kind::Iterator(_, state) => {
                format!("iterator[{}]", parts(state))
            }
            Kind::WeakRef(target) => format!("weakref[{}]", parts(target)),
        }
    }

    /// `an int`, `a list of str`: for the user, who knows no chars or arrays.
    pub(crate) fn describe(&self, ty: Type) -> String {
        let plain = |ty: Type| {
            self.spell(Type { kind: ty.kind.widened(), ..ty }).replace("array[", "list[")
        };
        let noun = match ty.kind {
            Kind::None => return "None".into(),
            Kind::Int(integer) if integer != Integer::INT => return format!("an {}", plain(ty)),
            Kind::Unicode | Kind::UniChar => "unicode string".into(),
            Kind::Instance(_) => format!("instance of `{}`", plain(ty)),
            Kind::Tuple(parts) => {
                let count = self.parts(parts).len();
                format!("tuple of {count} item{}", if count == 1 { "" } else { "s" })
            }
            Kind::List(list) => match self.content(self.list(list).items) {
                item if matches!(item.kind, Kind::Never | Kind::Unknown) => "list".into(),
                item => format!("list of {}", plain(item)),
            },
            Kind::Dict(dict) if self.dict(dict).functions.is_some() => return "an r_dict".into(),
            Kind::Dict(_) => "dict".into(),
            _ if matches!(self.value(ty), Some(Value::NotImplemented)) => {
                return "`NotImplemented`".into();
            }
            Kind::Choice(set) => {
                let first = self.constant(self.members(set)[0]);
                let category = match first {
                    Value::Class(_) => "class",
                    Value::Module(_) => "module",
                    Value::Instance(_) => "frozen instance of",
                    _ => "function",
                };
                let such_as = if ty.constant.is_some() { "the" } else { "something like the" };
                return format!("{such_as} {category} `{}`", brief(first));
            }
            Kind::Method(name, _) => return format!("the bound method `{name}`"),
            Kind::Cursor(..) | Kind::Iterator(..) => "iterator".into(),
            Kind::WeakRef(_) => "weak reference".into(),
            Kind::Erased => "erased object".into(),
            _ => plain(ty),
        };
        format!("{} {noun}", if noun.starts_with(['a', 'e', 'i', 'o']) { "an" } else { "a" })
    }

    /// A type in full: `int >= 0`, `Node or None`, `str = 'ab'`.
    pub fn detail(&self, ty: Type) -> String {
        let name = self.spell(ty);
        match (ty.kind, self.value(ty)) {
            (Kind::None, _) | (Kind::Choice(_), Some(_)) => name,
            (kind, Some(value)) if kind.is_number() || kind.is_text() => {
                format!("{name} = {}", brief(value))
            }
            (_, Some(_)) => format!("prebuilt {name}"),
            (Kind::Int(Integer::INT), _) if ty.nonneg => format!("{name} >= 0"),
            _ if ty.nullable => format!("{name} or None"),
            _ => name,
        }
    }
}

/// Names functions as tracebacks show them: `Frame.push`, `lists.append`.
pub struct Namer(FxHashMap<ObjectId, String>);

impl Namer {
    pub fn new(types: &Types) -> Namer {
        let mut methods = FxHashMap::default();
        for class in types.classes.defs.values().flat_map(|def| def.object.mro()) {
            for value in class.dict.values().into_iter().filter(|_| class.builtin.is_none()) {
                let functions = match value {
                    Value::StaticMethod(wrapper) | Value::ClassMethod(wrapper) => {
                        vec![wrapper.function.clone()]
                    }
                    Value::Property(property) => {
                        vec![property.getter.clone(), property.setter.clone()]
                    }
                    other => vec![other],
                };
                for function in functions {
                    if let Value::Function(function) = function {
                        methods
                            .entry(function.id)
                            .or_insert_with(|| format!("{}.{}", class.name(), function.name()));
                    }
                }
            }
        }
        Namer(methods)
    }

    pub fn name(&self, body: &Body) -> String {
        let module = body.function.globals.get_name("__name__").unwrap_or_default();
        let module = module.as_str().and_then(|module| module.strip_prefix("kindling."));
        match (self.0.get(&body.function.id), module) {
            (Some(method), _) => method.clone(),
            (None, Some(module)) => format!("{module}.{}", body.function.name()),
            (None, None) => body.function.name().to_string(),
        }
    }

    /// The name with what tells this copy from the others: `lists.append<list[int],int>`.
    pub fn full_name(&self, body: &Body) -> String {
        let name = self.name(body);
        if body.variant.is_empty() { name } else { format!("{name}<{}>", body.variant) }
    }
}

impl Inferred {
    /// By the index of a variable: the calls that its instruction was rewritten into.
    pub fn remarks(&self, body: &Body, namer: &Namer) -> Vec<String> {
        let mut remarks = vec![String::new(); body.variables.len()];
        for rewrite in body.blocks.iter().flat_map(|block| &block.rewrites) {
            remarks[rewrite.result.index()] += &self.rewrite_text(rewrite, namer);
        }
        remarks
    }

    /// A line under an instruction: `-> call Vector.__mul__<number>(Vector, float(int))`.
    fn rewrite_text(&self, rewrite: &Rewrite, namer: &Namer) -> String {
        let callee = &self.bodies[rewrite.callee];
        let argument = |(&arg, param): (&Type, &Type)| match self.types.value(arg) {
            _ if arg.kind.is_integer() && param.kind == Kind::Float => {
                format!("float({})", self.types.spell(arg))
            }
            Some(name) if arg.kind.is_text() => brief(name),
            _ => self.types.spell(arg),
        };
        let args: Vec<_> = rewrite.args.iter().zip(callee.params()).map(argument).collect();
        format!("\n        -> call {}({})", namer.full_name(callee), args.join(", "))
    }

    /// The graphs of the functions that the program reaches, or of those with one name.
    pub fn dump(&self, function: Option<&str>, dot: bool, with_types: bool) -> String {
        let namer = Namer::new(&self.types);
        let bodies: IndexSet<_> =
            reachable(&self.bodies, &self.roots).iter().map(|site| site.body).collect();
        let mut text = String::new();
        for body in bodies.into_iter().map(|body| &self.bodies[body]) {
            let names = [body.function.name().to_string(), namer.name(body), namer.full_name(body)];
            if function.is_some_and(|wanted| !names.iter().any(|name| name == wanted)) {
                continue;
            }
            let note = |var: kindling_flow::Var| match with_types {
                true => format!(": {}", self.types.detail(body.variables[var.index()])),
                false => String::new(),
            };
            let remarks = self.remarks(body, &namer);
            let remark = |var: kindling_flow::Var| {
                if with_types { remarks[var.index()].clone() } else { String::new() }
            };
            if dot {
                text += &body.graph.dot(&note, &remark);
                continue;
            }
            let result = format!(" -> {}", self.types.detail(self.types.content(body.result)));
            let _ =
                writeln!(text, "function {}{}", names[2], if with_types { &result } else { "" });
            for (block, typed) in body.graph.blocks.keys().zip(&body.blocks) {
                if typed.params.is_some() || !with_types {
                    text += &body.graph.block_text(block, &note, &remark);
                }
            }
            text.push('\n');
        }
        if with_types && !dot && function.is_none() {
            for def in self.types.classes.defs.values().filter(|def| !def.fields.is_empty()) {
                let _ = writeln!(text, "class {}", def.object.name());
                for (name, &cell) in &def.fields {
                    let _ = writeln!(
                        text,
                        "    {name}: {}",
                        self.types.detail(self.types.content(cell))
                    );
                }
            }
        }
        text
    }
}
