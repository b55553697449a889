//! Splits one linked module into a base and tools that are loaded on demand.
//!
//! A tool is the functions that are reached only through its entries. It imports the base's memory,
//! tables, globals and shared functions, and instantiating it puts its entries into a table of slots.
//! In the base, an entry is a stub that calls its slot.
//!
//! **The base keeps all data and every function whose address is taken**, so only a stub can lead to
//! code that is not loaded. A second link of the compiler would cost minutes, and would make a page
//! fetch the front end twice.

use std::collections::{BTreeMap, BTreeSet};
use std::convert::Infallible;
use std::hash::{DefaultHasher, Hash, Hasher};

use wasm_encoder::reencode::{self, Reencode};
use wasm_encoder::{
    CodeSection, ConstExpr, ElementSection, Elements, EntityType, ExportKind, ExportSection,
    Function, FunctionSection, ImportSection, Module, NameMap, NameSection, RefType, SectionId,
    TableSection, TableType,
};

use crate::Result;
use crate::module::LinkedModule;

/// The name under which a tool imports the base's exports.
const BASE: &str = "compiler";

pub struct Tool {
    pub name: &'static str,
    /// Functions, by their Rust paths or by wasm-bindgen's names for exports.
    pub entries: &'static [&'static str],
}

/// The base, and a module for each tool.
pub fn split(wasm: &[u8], tools: &[Tool], keeps_names: bool) -> Result<(Vec<u8>, Vec<Vec<u8>>)> {
    let module = &LinkedModule::read(wasm)?;
    let entries = tools.iter().map(|tool| entries_of(tool, module)).collect::<Result<Vec<_>>>()?;
    let slots = entries.concat();
    let kept = module.reach(&[&module.roots[..], &slots].concat(), |it| slots.contains(&it));
    let mut hasher = DefaultHasher::new();
    wasm.hash(&mut hasher);
    let table_name = format!("build {:016x}", hasher.finish());

    let mut splitter = Splitter { module, slots, kept, shared: BTreeSet::new(), table_name };
    let tools = entries.iter().map(|entries| splitter.tool(entries, keeps_names));
    let tools = tools.collect::<Result<_>>()?;
    Ok((splitter.base(keeps_names)?, tools))
}

fn entries_of(tool: &Tool, module: &LinkedModule) -> Result<Vec<u32>> {
    let mut entries = Vec::new();
    for entry in tool.entries {
        // A Rust function's name ends in a hash.
        let hashed = format!("{entry}::h");
        let named = module.names.iter().filter(|it| it.1 == entry || it.1.starts_with(&hashed));
        let known = entries.len();
        entries.extend(named.map(|(&index, _)| index));
        if entries.len() == known {
            let tool = tool.name;
            return Err(format!("`{entry}`, an entry of `{tool}`, is renamed or inlined").into());
        }
    }
    Ok(entries)
}

struct Splitter<'m> {
    module: &'m LinkedModule<'m>,
    /// The entries of all tools, in the order of their slots.
    slots: Vec<u32>,
    /// The functions of the base, stubs included.
    kept: BTreeSet<u32>,
    /// The functions of the base that a tool calls.
    shared: BTreeSet<u32>,
    /// The export of the slots. It holds a hash, so that a tool of another build fails to link.
    table_name: String,
}

/// Maps the linked module's function indexes to a tool's.
struct Renumbering(BTreeMap<u32, u32>);

impl Reencode for Renumbering {
    type Error = Infallible;

    fn function_index(&mut self, old: u32) -> std::result::Result<u32, reencode::Error> {
        Ok(self.0[&old])
    }
}

impl Splitter<'_> {
    /// The tables, memories and globals, each with its export's name and its index.
    fn state(&self) -> Result<Vec<(String, ExportKind, u32, EntityType)>> {
        let (module, mut state) = (self.module, Vec::new());
        for (index, &table) in (0..).zip(&module.tables) {
            let table = EntityType::Table(table.try_into()?);
            state.push((format!("table{index}"), ExportKind::Table, index, table));
        }
        let (element_type, minimum) = (RefType::FUNCREF, self.slots.len() as u64);
        let slots =
            TableType { element_type, minimum, maximum: None, table64: false, shared: false };
        state.push((self.table_name.clone(), ExportKind::Table, self.slot_table(), slots.into()));
        for (index, &memory) in (0..).zip(&module.memories) {
            let memory = EntityType::Memory(memory.into());
            state.push((format!("memory{index}"), ExportKind::Memory, index, memory));
        }
        for (index, &global) in (0..).zip(&module.globals) {
            let global = EntityType::Global(global.try_into()?);
            state.push((format!("global{index}"), ExportKind::Global, index, global));
        }
        Ok(state)
    }

    fn slot_table(&self) -> u32 {
        self.module.tables.len() as u32
    }

    fn slot_of(&self, function: u32) -> Option<i32> {
        self.slots.iter().position(|&entry| entry == function).map(|slot| slot as i32)
    }

    fn tool(&mut self, entries: &[u32], keeps_names: bool) -> Result<Vec<u8>> {
        let function = |index: u32| &self.module.functions[index as usize];
        let is_imported = |index: u32| {
            function(index).body.is_none()
                || self.kept.contains(&index) && !entries.contains(&index)
        };
        let reached = self.module.reach(entries, is_imported).into_iter();
        let (imported, own): (Vec<u32>, Vec<u32>) = reached.partition(|&it| is_imported(it));
        let mut indexes = Renumbering(imported.iter().chain(&own).copied().zip(0..).collect());

        let mut imports = ImportSection::new();
        for (name, _, _, ty) in self.state()? {
            imports.import(BASE, &name, ty);
        }
        for &index in &imported {
            imports.import(
                BASE,
                &format!("f{index}"),
                EntityType::Function(function(index).type_index),
            );
        }
        let (mut types, mut code, mut names) =
            (FunctionSection::new(), CodeSection::new(), NameMap::new());
        for index in &own {
            types.function(function(*index).type_index);
            let body = function(*index).body.clone().expect("imports are not the tool's own");
            indexes.parse_function_body(&mut code, body)?;
            names.append(indexes.0[index], self.module.names.get(index).unwrap_or(&""));
        }
        let mut elements = ElementSection::new();
        let first_slot = ConstExpr::i32_const(self.slot_of(entries[0]).expect("it is an entry"));
        let entries = entries.iter().map(|entry| indexes.0[entry]).collect();
        elements.active(Some(self.slot_table()), &first_slot, Elements::Functions(entries));
        self.shared.extend(imported);

        let mut tool = Module::new();
        for section in self.module.sections.iter().filter(|it| it.id == SectionId::Type as u8) {
            tool.section(section);
        }
        tool.section(&imports).section(&types).section(&elements).section(&code);
        if keeps_names {
            let mut section = NameSection::new();
            section.functions(&names);
            tool.section(&section);
        }
        Ok(tool.finish())
    }

    fn base(&self, keeps_names: bool) -> Result<Vec<u8>> {
        let (mut tables, mut exports) = (TableSection::new(), ExportSection::new());
        for export in &self.module.exports {
            exports.export(export.name, export.kind.into(), export.index);
        }
        for (name, kind, index, ty) in self.state()? {
            exports.export(&name, kind, index);
            if let EntityType::Table(table) = ty {
                tables.table(table);
            }
        }
        for &index in &self.shared {
            exports.export(&format!("f{index}"), ExportKind::Func, index);
        }

        let mut base = Module::new();
        for section in &self.module.sections {
            match section.id {
                id if id == SectionId::Table as u8 => base.section(&tables),
                id if id == SectionId::Export as u8 => base.section(&exports),
                id if id == SectionId::Code as u8 => base.section(&self.base_code()),
                id if id == SectionId::Custom as u8 && !keeps_names => continue,
                _ => base.section(section),
            };
        }
        Ok(base.finish())
    }

    /// A function that has moved leaves an empty body, so that the others keep their indexes.
    fn base_code(&self) -> CodeSection {
        let mut code = CodeSection::new();
        for (index, function) in (0..).zip(&self.module.functions) {
            let Some(body) = &function.body else { continue };
            let mut stub = Function::new([]);
            let mut sink = stub.instructions();
            match self.slot_of(index) {
                Some(slot) => {
                    let arity = self.module.types[function.type_index as usize].params().len();
                    (0..arity as u32).for_each(|parameter| _ = sink.local_get(parameter));
                    sink.i32_const(slot)
                        .call_indirect(self.slot_table(), function.type_index)
                        .end();
                    code.function(&stub)
                }
                None if self.kept.contains(&index) => code.raw(body.as_bytes()),
                None => {
                    sink.unreachable().end();
                    code.function(&stub)
                }
            };
        }
        code
    }
}
