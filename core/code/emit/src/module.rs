//! Assembles modules: which functions go in, under what indices, and how they are linked.

use cranelift_entity::EntityRef;
use indexmap::IndexSet;
use kindling_abi::{MOST_PAGES, PAGE, link};
use kindling_ir::{FuncId, Function, Image, Op, Program, Signature, Terminator, Type};
use rustc_hash::FxBuildHasher;
use wasm_encoder::{
    BranchHints, CodeSection, ConstExpr, DataSection, ElementSection, Elements, EntityType,
    ExportKind, ExportSection, FunctionSection, ImportSection, MemorySection, MemoryType, Module,
    NameMap, NameSection, RefType, TableSection, TableType, TypeSection, ValType,
};

use crate::body::{self, EmittedAt};
use crate::{OriginMap, passed_types, support, value_type};

/// The whole program, which has been through the back end, and the origins of its code.
pub fn program_module(program: &Program) -> (Vec<u8>, OriginMap) {
    let (module, sites) = link_program(Linker::new(program, &[]));
    (module, OriginMap::new(sites))
}

/// Each function with what its code computes, by offsets in the module.
type FunctionCode<'p> = Vec<(&'p Function, EmittedAt)>;

fn link_program(mut linker: Linker<'_>) -> (Vec<u8>, FunctionCode<'_>) {
    let program = linker.program;
    linker.host();
    let imports = linker.imports();

    let mut exports = ExportSection::new();
    exports.export(link::MEMORY, ExportKind::Memory, 0);
    exports.export(link::TABLE, ExportKind::Table, 0);
    for callee in [Linked::Host, Linked::Fatal, Linked::Copy] {
        exports.export(&callee.link_name(), ExportKind::Func, linker.index(callee));
    }
    for (name, function) in [(link::START, program.start), (link::INVOKE, program.invoke)] {
        if let Some(function) = function {
            exports.export(name, ExportKind::Func, linker.function(function));
        }
    }
    for &function in &program.exports {
        exports.export(&function.to_string(), ExportKind::Func, linker.function(function));
    }

    let pointees: Vec<u32> = program.table.iter().map(|&id| linker.function(id)).collect();
    let mut tables = TableSection::new();
    tables.table(TableType {
        element_type: RefType::FUNCREF,
        table64: false,
        minimum: pointees.len() as u64 + 1,
        maximum: None,
        shared: false,
    });
    let mut elements = ElementSection::new();
    elements.active(None, &ConstExpr::i32_const(1), Elements::Functions(pointees.into()));

    let pages = program.image.end().div_ceil(PAGE);
    let mut memories = MemorySection::new();
    memories.memory(memory_type(pages, Some(MOST_PAGES.max(pages))));

    let mut code = linker.define_from(imports.len(), 0);
    let mut module = Module::new();
    module.section(&linker.types()).section(&imports).section(&code.functions);
    module.section(&tables).section(&memories).section(&exports).section(&elements);
    code.append_to(&mut module);
    module.section(&data(&program.image)).section(&code.names);
    (module.finish(), code.sites)
}

/// A module whose entry is the first of `functions`. They call each other by ids that go on from
/// the program's last, and import the program's other functions, which must be among its exports.
pub fn trace_module(
    program: &Program,
    functions: &[Function],
    number: u32,
) -> (Vec<u8>, OriginMap) {
    let (module, sites) = link_trace(program, functions, number);
    (module, OriginMap::new(sites))
}

/// What the code of a trace module computes, by offsets in the module. Each function comes with its
/// index among `functions`.
pub fn trace_sites(program: &Program, functions: &[Function]) -> Vec<(usize, EmittedAt)> {
    let index = |function| functions.iter().position(|it| std::ptr::eq(it, function));
    let sites = link_trace(program, functions, 0).1.into_iter();
    sites.filter_map(|(function, sites)| Some((index(function)?, sites))).collect()
}

fn link_trace<'p>(
    program: &'p Program,
    functions: &'p [Function],
    number: u32,
) -> (Vec<u8>, FunctionCode<'p>) {
    let mut linker = Linker::new(program, functions);
    for function in functions {
        linker.import_for(function);
    }
    let mut imports = linker.imports();
    imports.import(link::MODULE, link::MEMORY, memory_type(0, None));

    let entry = linker.function(FuncId::new(program.functions.len()));
    let mut exports = ExportSection::new();
    exports.export(link::ENTRY, ExportKind::Func, entry);

    let mut code = linker.define_from(entry, number);
    let mut module = Module::new();
    module.section(&linker.types()).section(&imports).section(&code.functions).section(&exports);
    code.append_to(&mut module);
    module.section(&code.names);
    (module.finish(), code.sites)
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Linked {
    Host,
    Fatal,
    Copy,
    LongCopy,
    Function(FuncId),
}

impl Linked {
    fn link_name(self) -> String {
        match self {
            Linked::Host => link::HOST.into(),
            Linked::Fatal => "fatal".into(),
            Linked::Copy => "copy".into(),
            Linked::LongCopy => "long_copy".into(),
            Linked::Function(id) => id.to_string(),
        }
    }
}

/// Numbers functions and types as they are first named, so that only what is reached is emitted.
pub struct Linker<'p> {
    pub program: &'p Program,
    traces: &'p [Function],
    callees: IndexSet<Linked, FxBuildHasher>,
    types: IndexSet<(Vec<ValType>, Option<ValType>), FxBuildHasher>,
}

#[derive(Default)]
struct Code<'p> {
    functions: FunctionSection,
    hints: BranchHints,
    bodies: CodeSection,
    names: NameSection,
    sites: FunctionCode<'p>,
}

impl Code<'_> {
    /// Adds the bodies, after which the sites count from the module's start.
    fn append_to(&mut self, module: &mut Module) {
        module.section(&self.hints).section(&self.bodies);
        let start = (module.len() - self.bodies.byte_len()) as u32;
        self.sites.iter_mut().flat_map(|(_, sites)| sites).for_each(|site| site.0 += start);
    }
}

impl<'p> Linker<'p> {
    fn new(program: &'p Program, traces: &'p [Function]) -> Self {
        Linker { program, traces, callees: IndexSet::default(), types: IndexSet::default() }
    }

    pub fn definition(&self, id: FuncId) -> &'p Function {
        let own = self.program.functions.get(id);
        own.unwrap_or_else(|| &self.traces[id.index() - self.program.functions.len()])
    }

    fn index(&mut self, callee: Linked) -> u32 {
        self.callees.insert_full(callee).0 as u32
    }

    pub fn function(&mut self, id: FuncId) -> u32 {
        self.index(Linked::Function(id))
    }

    pub fn host(&mut self) -> u32 {
        self.index(Linked::Host)
    }

    pub fn fatal(&mut self) -> u32 {
        self.index(Linked::Fatal)
    }

    pub fn copy(&mut self) -> u32 {
        self.index(Linked::Copy)
    }

    pub fn type_index(&mut self, signature: &Signature) -> u32 {
        let params = passed_types(signature.params.iter().copied()).collect();
        self.types.insert_full((params, signature.result.map(value_type))).0 as u32
    }

    fn type_of(&mut self, callee: Linked) -> u32 {
        use Type::{Int, Word};
        let (params, result) = match callee {
            Linked::Host => (vec![Word, Int, Int, Int, Int], Some(Int)),
            Linked::Fatal => (vec![Word], None),
            Linked::Copy | Linked::LongCopy => (vec![Word; 3], None),
            Linked::Function(id) => return self.type_index(&self.definition(id).signature),
        };
        self.type_index(&Signature { params, result })
    }

    /// Names all that a trace's function needs of the program. Imports take the first indices.
    fn import_for(&mut self, function: &Function) {
        for block in function.blocks.values() {
            let tail_call = match block.terminator {
                Terminator::TailCall { callee, .. } => Some(Op::Call(callee)),
                _ => None,
            };
            for op in block.insts.iter().map(|&inst| function.insts[inst].op).chain(tail_call) {
                match op {
                    Op::Call(id) if self.program.functions.is_valid(id) => self.function(id),
                    Op::Host(_) => self.host(),
                    Op::Check(_) => self.fatal(),
                    Op::CopyItems(_) => self.copy(),
                    _ => continue,
                };
            }
        }
    }

    /// Imports every function named so far.
    fn imports(&mut self) -> ImportSection {
        let mut imports = ImportSection::new();
        for callee in self.callees.clone() {
            let name = callee.link_name();
            imports.import(link::MODULE, &name, EntityType::Function(self.type_of(callee)));
        }
        imports
    }

    /// Emits the functions from this index on, and those that they name.
    fn define_from(&mut self, mut index: u32, module_number: u32) -> Code<'p> {
        let (mut code, mut names) = (Code::default(), NameMap::new());
        while let Some(&callee) = self.callees.get_index(index as usize) {
            code.functions.function(self.type_of(callee));
            if let Linked::Function(id) = callee {
                let function = self.definition(id);
                let body = body::emit(function, self);
                if !body.hints.is_empty() {
                    code.hints.function_hints(index, body.hints);
                }
                code.bodies.function(&body.code);
                let start = (code.bodies.byte_len() - body.code.byte_len()) as u32;
                let sites = body.sites.iter().map(|&(offset, site)| (start + offset, site));
                code.sites.push((function, sites.collect()));
                names.append(index, &function.name);
            } else {
                code.bodies.function(&match callee {
                    Linked::Copy => support::copy(self.index(Linked::LongCopy)),
                    Linked::LongCopy => support::long_copy(),
                    _ => support::fatal(self.host()),
                });
                names.append(index, &callee.link_name());
            }
            index += 1;
        }
        code.names.module(&format!("{}{module_number}", link::NAME_PREFIX));
        code.names.functions(&names);
        code
    }

    fn types(&self) -> TypeSection {
        let mut section = TypeSection::new();
        for (params, result) in &self.types {
            section.ty().function(params.iter().copied(), *result);
        }
        section
    }
}

fn memory_type(pages: u32, max_pages: Option<u32>) -> MemoryType {
    MemoryType {
        minimum: pages.into(),
        maximum: max_pages.map(u64::from),
        memory64: false,
        shared: false,
        page_size_log2: None,
    }
}

/// The image, less its long runs of zeros. Engines refuse more than 100,000 segments, so in a large
/// image only longer runs are left out.
fn data(image: &Image) -> DataSection {
    const MAX_SEGMENTS: usize = 20_000;
    let chunk = image.bytes.len().div_ceil(2 * MAX_SEGMENTS).max(1024);
    let chunks = image.bytes.chunks(chunk);
    let filled: Vec<bool> = chunks.map(|chunk| chunk.iter().any(|&byte| byte != 0)).collect();
    let (mut section, mut start) = (DataSection::new(), 0);
    for run in filled.chunk_by(|a, b| a == b) {
        let end = image.bytes.len().min(start + run.len() * chunk);
        if run[0] {
            let address = ConstExpr::i32_const((kindling_abi::IMAGE + start as u32) as i32);
            section.active(0, &address, image.bytes[start..end].iter().copied());
        }
        start = end;
    }
    section
}
