//! Reads a linked module's sections, and what each of its functions needs.

use std::collections::{BTreeMap, BTreeSet};

use wasm_encoder::RawSection;
use wasmparser::{
    ConstExpr, Data, DataKind, Element, ElementItems, ElementKind, Export, ExternalKind, FuncType,
    FunctionBody, GlobalType, KnownCustom, MemoryType, Name, Operator, Parser, Payload, TableType,
    TypeRef,
};

use crate::Result;
use crate::relocations::Relocations;

/// How the paths of the standard library's functions start that only panic.
const PANICKING: [&str; 9] = [
    "core::panicking::",
    "core::cell::panic_",
    "core::option::expect_failed",
    "core::option::unwrap_failed",
    "core::result::unwrap_failed",
    "core::slice::index::slice_index_fail",
    "core::str::slice_error_fail",
    "std::alloc::rust_oom",
    "std::thread::local::panic_",
];

pub struct LinkedFunction<'w> {
    pub type_index: u32,
    /// `None` for an import.
    pub body: Option<FunctionBody<'w>>,
    /// What it calls. With relocations, also all that it takes the address of.
    pub needs: Vec<Item>,
    /// Its body is to be left out.
    pub is_trap: bool,
}

/// A piece of a module that can move to a tool.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Item {
    Function(u32),
    /// From one address up to another.
    Data(u32, u32),
}

pub struct Segment<'w> {
    pub address: u32,
    pub bytes: &'w [u8],
    /// Where those lie in the data section.
    pub position: usize,
}

#[derive(Default)]
pub struct LinkedModule<'w> {
    pub sections: Vec<RawSection<'w>>,
    pub types: Vec<FuncType>,
    pub functions: Vec<LinkedFunction<'w>>,
    pub tables: Vec<TableType>,
    pub memories: Vec<MemoryType>,
    pub globals: Vec<GlobalType>,
    pub exports: Vec<Export<'w>>,
    /// As Rust's paths, perhaps with a hash.
    pub names: BTreeMap<u32, String>,
    /// What is needed though nothing names it. Without relocations, that takes in each function whose
    /// address is taken.
    pub roots: Vec<Item>,
    /// The function in each slot of the table.
    pub elements: BTreeMap<u32, u32>,
    /// The first has the constants.
    pub segments: Vec<Segment<'w>>,
    /// With relocations: what each pointer in the data names, by its address.
    pub pointers: Option<BTreeMap<u32, Item>>,
    /// Where the content of the code section starts in the file.
    pub code_start: usize,
}

impl<'w> LinkedModule<'w> {
    pub fn read(wasm: &'w [u8]) -> Result<LinkedModule<'w>> {
        let (mut module, mut declared) = (LinkedModule::default(), Vec::new().into_iter());
        let mut relocations = Relocations::default();
        for payload in Parser::new(0).parse_all(wasm) {
            let payload = payload?;
            let section = payload.as_section();
            module
                .sections
                .extend(section.map(|(id, range)| RawSection { id, data: &wasm[range] }));
            match payload {
                Payload::TypeSection(types) => {
                    module.types = all(types.into_iter_err_on_gc_types())?
                }
                Payload::ImportSection(imports) => {
                    for import in imports.into_imports() {
                        let TypeRef::Func(type_index) = import?.ty else {
                            return Err("the module may import only functions".into());
                        };
                        module.add_function(type_index, None)?;
                    }
                }
                Payload::FunctionSection(types) => declared = all(types)?.into_iter(),
                Payload::TableSection(tables) => {
                    module.tables = all(tables)?.iter().map(|table| table.ty).collect();
                }
                Payload::MemorySection(memories) => module.memories = all(memories)?,
                Payload::GlobalSection(globals) => {
                    module.globals = all(globals)?.iter().map(|global| global.ty).collect();
                }
                Payload::ExportSection(exports) => {
                    module.exports = all(exports)?;
                    let functions =
                        module.exports.iter().filter(|it| it.kind == ExternalKind::Func);
                    module.roots.extend(functions.map(|export| Item::Function(export.index)));
                }
                Payload::StartSection { func, .. } => module.roots.push(Item::Function(func)),
                Payload::ElementSection(segments) => {
                    for segment in segments {
                        let Element {
                            kind: ElementKind::Active { offset_expr, .. },
                            items: ElementItems::Functions(functions),
                            ..
                        } = segment?
                        else {
                            return Err("an element segment must list functions by index".into());
                        };
                        module.elements.extend((constant(&offset_expr)?..).zip(all(functions)?));
                    }
                }
                Payload::DataSection(segments) => {
                    let start = segments.range().start;
                    for Data { kind, data: bytes, range } in all(segments)? {
                        let DataKind::Active { offset_expr, .. } = kind else {
                            return Err("a data segment must be active".into());
                        };
                        let (address, position) =
                            (constant(&offset_expr)?, range.end - bytes.len() - start);
                        module.segments.push(Segment { address, bytes, position });
                    }
                }
                Payload::CodeSectionStart { range, .. } => module.code_start = range.start,
                Payload::CodeSectionEntry(body) => {
                    module
                        .add_function(declared.next().ok_or("a body has no type")?, Some(body))?;
                }
                Payload::CustomSection(section) => {
                    if relocations.take(&section)? {
                        module.sections.pop();
                    }
                    module.add_names(section.as_known())?;
                }
                _ => {}
            }
        }
        if !relocations.apply(&mut module)? {
            module.roots.extend(module.elements.values().copied().map(Item::Function));
        }
        Ok(module)
    }

    fn add_function(&mut self, type_index: u32, body: Option<FunctionBody<'w>>) -> Result<()> {
        let mut needs = Vec::new();
        let operators = body.as_ref().map(FunctionBody::get_operators_reader).transpose()?;
        for operator in operators.into_iter().flatten() {
            if let Operator::Call { function_index } | Operator::ReturnCall { function_index } =
                operator?
            {
                needs.push(Item::Function(function_index));
            }
        }
        self.functions.push(LinkedFunction { type_index, body, needs, is_trap: false });
        Ok(())
    }

    fn add_names(&mut self, section: KnownCustom<'w>) -> Result<()> {
        let KnownCustom::Name(subsections) = section else { return Ok(()) };
        for subsection in subsections {
            if let Name::Function(names) = subsection? {
                let path = |name| format!("{:#}", rustc_demangle::demangle(name));
                self.names.extend(all(names)?.iter().map(|it| (it.index, path(it.name))));
            }
        }
        Ok(())
    }

    /// Makes each panic a bare trap. The player shows no message, and its file would name this machine's paths.
    pub fn silence_panics(&mut self) {
        let Some(pointers) = &self.pointers else { return };
        let constants = &self.segments[0];
        let is_path = |start: u32, end: u32| {
            let range = start.wrapping_sub(constants.address) as usize
                ..end.wrapping_sub(constants.address) as usize;
            constants.bytes.get(range).is_some_and(|text| text.ends_with(b".rs\0"))
        };
        let is_location = |item: &Item| match *item {
            Item::Data(start, _) => {
                matches!(pointers.get(&start), Some(&Item::Data(a, b)) if is_path(a, b))
            }
            Item::Function(_) => false,
        };
        for (index, function) in (0..).zip(&mut self.functions) {
            let name = self.names.get(&index).map_or("", |name| name);
            function.is_trap = PANICKING.iter().any(|prefix| name.starts_with(prefix));
            function.needs.retain(|item| !function.is_trap && !is_location(item));
        }
    }

    /// `from`, and all that those need. What a function that `is_leaf` needs is ignored.
    pub fn reach(&self, mut from: Vec<Item>, is_leaf: impl Fn(u32) -> bool) -> BTreeSet<Item> {
        let mut reached = BTreeSet::new();
        while let Some(item) = from.pop() {
            match item {
                _ if !reached.insert(item) => {}
                Item::Function(index) if is_leaf(index) => {}
                Item::Function(index) => from.extend(&self.functions[index as usize].needs),
                Item::Data(start, end) => {
                    let pointers = self.pointers.iter().flat_map(|it| it.range(start..end));
                    from.extend(pointers.map(|(_, &target)| target));
                }
            }
        }
        reached
    }
}

fn constant(expression: &ConstExpr) -> Result<u32> {
    match expression.get_operators_reader().read()? {
        Operator::I32Const { value } => Ok(value.cast_unsigned()),
        _ => Err("a segment must have a constant offset".into()),
    }
}

pub fn all<T>(items: impl IntoIterator<Item = wasmparser::Result<T>>) -> Result<Vec<T>> {
    Ok(items.into_iter().collect::<wasmparser::Result<_>>()?)
}
