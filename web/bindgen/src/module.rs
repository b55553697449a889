//! Reads a linked module's sections and its graph of direct calls.

use std::collections::{BTreeMap, BTreeSet};

use wasm_encoder::RawSection;
use wasmparser::{
    ElementItems, Export, ExternalKind, FuncType, FunctionBody, GlobalType, KnownCustom,
    MemoryType, Name, Operator, Parser, Payload, TableType, TypeRef,
};

use crate::Result;

pub struct LinkedFunction<'w> {
    pub type_index: u32,
    /// `None` for an import.
    pub body: Option<FunctionBody<'w>>,
    callees: Vec<u32>,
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
    pub names: BTreeMap<u32, &'w str>,
    /// The functions that can run without a direct call: exports, and those whose address is taken.
    pub roots: Vec<u32>,
}

impl<'w> LinkedModule<'w> {
    pub fn read(wasm: &'w [u8]) -> Result<LinkedModule<'w>> {
        let (mut module, mut declared) = (LinkedModule::default(), Vec::new().into_iter());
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
                    module.roots.extend(functions.map(|export| export.index));
                }
                Payload::StartSection { func, .. } => module.roots.push(func),
                Payload::ElementSection(segments) => {
                    for segment in segments {
                        let ElementItems::Functions(functions) = segment?.items else {
                            return Err("an element segment must list functions by index".into());
                        };
                        module.roots.extend(all(functions)?);
                    }
                }
                Payload::CodeSectionEntry(body) => {
                    module
                        .add_function(declared.next().ok_or("a body has no type")?, Some(body))?;
                }
                Payload::CustomSection(section) => module.add_names(section.as_known())?,
                _ => {}
            }
        }
        Ok(module)
    }

    fn add_function(&mut self, type_index: u32, body: Option<FunctionBody<'w>>) -> Result<()> {
        let mut callees = Vec::new();
        let operators = body.as_ref().map(FunctionBody::get_operators_reader).transpose()?;
        for operator in operators.into_iter().flatten() {
            if let Operator::Call { function_index } | Operator::ReturnCall { function_index } =
                operator?
            {
                callees.push(function_index);
            }
        }
        self.functions.push(LinkedFunction { type_index, body, callees });
        Ok(())
    }

    fn add_names(&mut self, section: KnownCustom<'w>) -> Result<()> {
        let KnownCustom::Name(subsections) = section else { return Ok(()) };
        for subsection in subsections {
            if let Name::Function(names) = subsection? {
                self.names.extend(all(names)?.iter().map(|it| (it.index, it.name)));
            }
        }
        Ok(())
    }

    /// `from`, and all that those functions call. The calls of a function that `is_leaf` are ignored.
    pub fn reach(&self, from: &[u32], is_leaf: impl Fn(u32) -> bool) -> BTreeSet<u32> {
        let (mut reached, mut pending) = (BTreeSet::new(), from.to_vec());
        while let Some(function) = pending.pop() {
            if reached.insert(function) && !is_leaf(function) {
                pending.extend(&self.functions[function as usize].callees);
            }
        }
        reached
    }
}

fn all<T>(items: impl IntoIterator<Item = wasmparser::Result<T>>) -> Result<Vec<T>> {
    Ok(items.into_iter().collect::<wasmparser::Result<_>>()?)
}
