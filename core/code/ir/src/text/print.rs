//! Prints functions and programs, as text or as Graphviz graphs.

use std::fmt::Write;

use cranelift_entity::{EntityRef, PrimaryMap, SecondaryMap};
use rustc_hash::FxHashSet;

use super::lexer::is_name;
use crate::{
    Block, CallGraph, Const, DriverId, FieldId, FuncId, Function, Inst, LayoutId, Mutability, Op,
    Program, Signature, Storage, Target, Terminator, Type, Value,
};

/// The longest start of a constant string that a comment shows.
const SHOWN_CHARACTERS: u64 = 40;

/// Holds a distinct name for everything in a program, so keep one to print many things.
pub struct Printer<'p> {
    program: &'p Program,
    functions: PrimaryMap<FuncId, String>,
    layouts: PrimaryMap<LayoutId, String>,
    drivers: PrimaryMap<DriverId, String>,
}

impl<'p> Printer<'p> {
    pub fn new(program: &'p Program) -> Printer<'p> {
        Printer {
            program,
            functions: distinct(program.functions.values().map(|function| &*function.name)),
            layouts: distinct(program.layouts.values().map(|layout| &*layout.name)),
            drivers: distinct(program.drivers.values().map(|driver| &*driver.name)),
        }
    }

    /// The declarations, and the functions that the roots reach.
    pub fn program(&self) -> String {
        let graph = CallGraph::new(self.program);
        let mut text = String::new();
        let layouts = self.program.layouts.keys().skip(1).map(|id| self.layout(id));
        let drivers = self.program.drivers.keys().map(|id| self.driver(id));
        let callees = self.program.callees.iter().map(|(id, callees)| {
            let reachable = callees.functions.iter().filter(|&&id| graph.is_reachable(id));
            let functions = list(reachable.map(|&id| quote(&self.functions[id])));
            let params = list(callees.signature.params.iter().map(|ty| ty.name()));
            let traces = if callees.reaches_traces { " traces" } else { "" };
            format!("callees {id}({params}){}{traces} = {functions}", arrow(&callees.signature))
        });
        for line in layouts.chain(drivers).chain(callees) {
            text += line.trim_end();
            text.push('\n');
        }
        for (id, function) in self.program.functions.iter() {
            if graph.is_reachable(id) {
                text.push('\n');
                text += &Body::new(self, function).text(&self.functions[id]);
            }
        }
        text
    }

    /// The text of a function, which need not be the program's own: a trace refers to the same
    /// tables.
    pub fn function(&self, function: &Function) -> String {
        Body::new(self, function).text(&function.name)
    }

    /// The text of a function with its own ids, as the verifier's messages have them.
    pub fn function_with_ids(&self, function: &Function) -> String {
        Body { numbers: None, ..Body::new(self, function) }.text(&function.name)
    }

    /// A Graphviz graph of the function's blocks.
    pub fn dot(&self, function: &Function) -> String {
        let body = Body::new(self, function);
        let escape =
            |text: &str| text.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\l");
        let mut text = format!("digraph \"{}\" {{\n", escape(&function.name));
        text += "    node [shape=box, fontname=monospace];\n";
        for &block in &body.order {
            let (name, label) = (body.label(block), escape(&body.block(block, &function.name)));
            let _ = writeln!(text, "    {name} [label=\"{label}\"];");
            for target in function.blocks[block].terminator.targets() {
                let _ = writeln!(text, "    {name} -> {};", body.label(target.block));
            }
        }
        text + "}\n"
    }

    /// The name and the text of each of a function's blocks, with the entry first.
    pub fn blocks(&self, function: &Function) -> Vec<(Block, String, String)> {
        let body = Body::new(self, function);
        let texts = |&block: &Block| (block, body.label(block), body.block(block, &function.name));
        body.order.iter().map(texts).collect()
    }

    /// What stands between an op's name and its arguments, such as `Point.x`.
    pub fn payload(&self, op: Op) -> Option<String> {
        Some(match op {
            Op::Check(fault) => fault.name().to_owned(),
            Op::New(id)
            | Op::NewArray(id)
            | Op::GetItem(id)
            | Op::GetFrozenItem(id)
            | Op::SetItem(id)
            | Op::CopyItems(id) => quote(&self.layouts[id]),
            Op::GetField(id) | Op::SetField(id) | Op::ForceVirtualizable(id) => self.field(id),
            Op::LoadConstant(storage, offset)
            | Op::RawLoad(storage, offset)
            | Op::RawStore(storage, offset) => format!("{} {offset}", storage.name()),
            Op::Call(id) | Op::CallIf(id) | Op::CallIfZero(id) => quote(&self.functions[id]),
            Op::CallIndirect(id) => id.to_string(),
            Op::Host(service) => service.name().to_owned(),
            Op::Vector(vector) => vector.name().to_owned(),
            Op::MergePoint(id) | Op::LoopHeader(id) => quote(&self.drivers[id]),
            _ => return None,
        })
    }

    fn field(&self, id: FieldId) -> String {
        let field = &self.program.fields[id];
        quote(&format!("{}.{}", self.layouts[field.owner], field.name))
    }

    fn layout(&self, id: LayoutId) -> String {
        let layout = &self.program.layouts[id];
        let mut text = format!("layout {}", quote(&self.layouts[id]));
        if let Some(parent) = layout.parent {
            let _ = write!(text, " : {}", quote(&self.layouts[parent]));
        }
        let fields = layout.fields.iter().map(|&field| &self.program.fields[field]);
        let fields = list(fields.filter(|field| field.owner == id).map(|field| {
            let mutability = match field.mutability {
                Mutability::Mutable => "",
                Mutability::Immutable => " immutable",
                Mutability::QuasiImmutable => " quasi",
            };
            let virtualizable = if field.virtualizable { " virtualizable" } else { "" };
            format!("{}: {}{mutability}{virtualizable}", quote(&field.name), field.storage.name())
        }));
        if !fields.is_empty() {
            let _ = write!(text, " {{ {fields} }}");
        }
        if let Some(items) = layout.items {
            let _ = write!(text, " [{}]", items.storage.name());
        }
        if let Some(finalizer) = layout.finalizer {
            let _ = write!(text, " finalizer {}", quote(&self.functions[finalizer]));
        }
        text + if layout.weak { " weak" } else { "" }
    }

    fn driver(&self, id: DriverId) -> String {
        let driver = &self.program.drivers[id];
        let [greens, reds] = [&driver.greens, &driver.reds].map(|variables| {
            list(variables.iter().map(|(name, ty)| format!("{}: {}", quote(name), ty.name())))
        });
        format!("driver {} greens({greens}) reds({reds})", quote(&self.drivers[id]))
    }

    /// The text of a prebuilt string, or the class of another prebuilt object.
    pub fn describe(&self, constant: Const) -> Option<String> {
        let (image, address) = (&self.program.image, constant.bits as u32);
        if constant.ty != Type::Ref || image.objects.binary_search(&address).is_err() {
            return None;
        }
        let id = LayoutId::new(image.read(address, Storage::Half)? as usize);
        let items = self.program.layouts.get(id)?.items;
        if !items
            .is_some_and(|it| it.storage == Storage::U8 && it.offset == kindling_abi::CHARS_OFFSET)
        {
            return Some(self.layouts[id].clone());
        }
        let length = image.read(address + kindling_abi::LENGTH_OFFSET, Storage::U32)?;
        let start = (address + kindling_abi::CHARS_OFFSET - kindling_abi::IMAGE) as usize;
        let bytes = image.bytes.get(start..start + length.min(SHOWN_CHARACTERS) as usize)?;
        let more = if length > SHOWN_CHARACTERS { "..." } else { "" };
        Some(format!("'{}'{more}", bytes.escape_ascii()))
    }
}

struct Body<'a> {
    printer: &'a Printer<'a>,
    function: &'a Function,
    order: Vec<Block>,
    numbers: Option<Numbers>,
}

#[derive(Default)]
struct Numbers {
    blocks: SecondaryMap<Block, usize>,
    values: SecondaryMap<Value, Option<usize>>,
}

impl<'a> Body<'a> {
    fn new(printer: &'a Printer, function: &'a Function) -> Body<'a> {
        let order = function.cfg().order.clone();
        let mut numbers = Numbers::default();
        let mut count = 0;
        for (rank, &block) in order.iter().enumerate() {
            numbers.blocks[block] = rank;
            let block = &function.blocks[block];
            let results = block.insts.iter().filter_map(|&inst| function.insts[inst].result);
            for value in block.params.iter().copied().chain(results) {
                numbers.values[value] = Some(count);
                count += 1;
            }
        }
        Body { printer, function, order, numbers: Some(numbers) }
    }

    fn text(&self, name: &str) -> String {
        self.order.iter().map(|&block| self.block(block, name)).collect::<String>() + "}\n"
    }

    fn block(&self, block: Block, function_name: &str) -> String {
        let data = &self.function.blocks[block];
        let typed =
            |&value: &Value| format!("{}: {}", self.value(value), self.function.ty(value).name());
        let params = list(data.params.iter().map(typed));
        let mut text = if block == self.function.entry {
            let result = arrow(&self.function.signature);
            format!("fn {}({params}){result}{} {{\n", quote(function_name), self.hints())
        } else {
            let params = if params.is_empty() { params } else { format!("({params})") };
            format!("{}{params}{}:\n", self.label(block), if data.cold { " cold" } else { "" })
        };
        for &inst in &data.insts {
            let args = self.function.insts[inst].args.iter().copied();
            let _ = writeln!(text, "    {}{}", self.inst(inst), self.comment(args));
        }
        let comment = self.comment(data.terminator.uses());
        let _ = writeln!(text, "    {}{comment}", self.terminator(&data.terminator));
        text
    }

    fn hints(&self) -> String {
        let mut hints = self.function.hints.clone();
        let set = hints.flags().filter(|(_, is_set)| **is_set);
        let text: String = set.flat_map(|(name, _)| [" ", name]).collect();
        text + &hints
            .oopspec
            .map_or(String::new(), |name| format!(" oopspec {}", quote(&name.to_string())))
    }

    fn inst(&self, inst: Inst) -> String {
        let inst = &self.function.insts[inst];
        let result = inst.result.map_or(String::new(), |result| self.value(result) + " = ");
        result + &self.operation(inst.op.name(), self.printer.payload(inst.op), &inst.args)
    }

    fn operation(&self, name: &str, payload: Option<String>, args: &[Value]) -> String {
        let operands = list(payload.into_iter().chain(args.iter().map(|&arg| self.value(arg))));
        if operands.is_empty() { name.to_owned() } else { format!("{name} {operands}") }
    }

    fn terminator(&self, terminator: &Terminator) -> String {
        let payload = |op| self.printer.payload(op);
        let (name, payload) = match *terminator {
            Terminator::Jump(_) => ("jump", None),
            Terminator::Branch { .. } => ("branch", None),
            Terminator::Try { .. } => ("try", None),
            Terminator::Return(_) => ("return", None),
            Terminator::Raise(_) => ("raise", None),
            Terminator::Unreachable => ("unreachable", None),
            Terminator::TailCall { callee, .. } => ("tail_call", payload(Op::Call(callee))),
            Terminator::TailCallIndirect { callees, .. } => {
                ("tail_call_indirect", payload(Op::CallIndirect(callees)))
            }
            Terminator::Switch { value, ref cases, ref default } => {
                let cases = cases.iter().map(|(case, to)| format!("{case}: {}, ", self.target(to)));
                let cases: String = cases.collect();
                return format!("switch {}, {cases}{}", self.value(value), self.target(default));
            }
        };
        let text = self.operation(name, payload, terminator.operands());
        match list(terminator.targets().map(|target| self.target(target))) {
            targets if targets.is_empty() => text,
            targets if terminator.operands().is_empty() => format!("{text} {targets}"),
            targets => format!("{text}, {targets}"),
        }
    }

    fn comment(&self, values: impl Iterator<Item = Value>) -> String {
        let constants = values.filter_map(|value| self.function.as_const(value));
        let notes = list(constants.filter_map(|constant| self.printer.describe(constant)));
        if notes.is_empty() { notes } else { format!("  ; {notes}") }
    }

    fn target(&self, target: &Target) -> String {
        let (label, args) = (self.label(target.block), target.args.iter());
        if target.args.is_empty() {
            label
        } else {
            format!("{label}({})", list(args.map(|&arg| self.value(arg))))
        }
    }

    fn label(&self, block: Block) -> String {
        self.numbers.as_ref().map_or(block, |numbers| Block::new(numbers.blocks[block])).to_string()
    }

    fn value(&self, value: Value) -> String {
        match (self.function.as_const(value), self.numbers.as_ref().map(|it| it.values[value])) {
            (Some(constant), _) => constant.to_string(),
            (None, Some(Some(number))) => Value::new(number).to_string(),
            (None, Some(None)) => format!("undefined_{value}"),
            (None, None) => value.to_string(),
        }
    }
}

fn distinct<'a, K: EntityRef>(names: impl Iterator<Item = &'a str>) -> PrimaryMap<K, String> {
    let mut seen = FxHashSet::default();
    let name =
        |(id, name)| if seen.insert(name) { String::from(name) } else { format!("{name}#{id}") };
    names.enumerate().map(name).collect()
}

fn quote(name: &str) -> String {
    if is_name(name) { name.to_owned() } else { format!("\"{}\"", name.replace(['"', '\n'], "'")) }
}

fn arrow(signature: &Signature) -> String {
    signature.result.map_or(String::new(), |ty| format!(" -> {}", ty.name()))
}

fn list<T: Into<String>>(items: impl Iterator<Item = T>) -> String {
    items.map(Into::into).collect::<Vec<_>>().join(", ")
}
