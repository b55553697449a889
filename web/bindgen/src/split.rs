//! Splits one linked module into a base and tools that are loaded on demand.
//!
//! A tool is what is reached only through its entries. It imports the base's memory, tables, globals and
//! shared functions, and instantiating it puts its entries into slots at the end of the table. In the base,
//! an entry is a stub that calls its slot, so **only a stub can lead to code that is not loaded**.
//!
//! Constants, and functions whose address is taken, move only if the module has relocations. A second
//! link would cost minutes, and a page would fetch all that both need twice.

use std::collections::{BTreeMap, BTreeSet};
use std::convert::Infallible;
use std::hash::{DefaultHasher, Hash, Hasher};

use wasm_encoder::reencode::{self, Reencode};
use wasm_encoder::{
    CodeSection, ConstExpr, DataSection, ElementSection, Elements, EntityType, ExportKind,
    ExportSection, Function, FunctionSection, ImportSection, Module, NameMap, NameSection,
    SectionId, TableSection, TableType,
};

use crate::Result;
use crate::module::{Item, LinkedModule};

/// The name under which a tool imports the base's exports.
const BASE: &str = "base";
/// A gap of up to so many bytes takes less than a data segment that would end before it.
const SMALL_GAP: u32 = 8;

pub struct Tool {
    pub name: String,
    /// Functions, by their Rust paths or by wasm-bindgen's names for exports.
    entries: Vec<String>,
}

impl Tool {
    pub fn new(name: &str, entries: impl IntoIterator<Item = impl Into<String>>) -> Tool {
        Tool { name: name.into(), entries: entries.into_iter().map(Into::into).collect() }
    }
}

#[derive(Clone, Copy, Default)]
pub struct Options {
    pub keeps_names: bool,
    pub silences_panics: bool,
    /// Starts the names of the base's new exports, so that it can be split again.
    pub prefix: &'static str,
}

/// The base, and a module for each tool. A base that wasm-bindgen has yet to read keeps its custom sections.
pub fn split(wasm: &[u8], tools: &[Tool], options: Options) -> Result<(Vec<u8>, Vec<Vec<u8>>)> {
    let Options { keeps_names, silences_panics, prefix } = options;
    let mut module = LinkedModule::read(wasm)?;
    if silences_panics {
        module.silence_panics();
    }
    let module = &module;
    let entries = tools.iter().map(|tool| entries_of(tool, module)).collect::<Result<Vec<_>>>()?;
    let slots = Vec::from_iter(BTreeSet::from_iter(entries.concat()));
    let roots = module.roots.iter().copied().chain(slots.iter().copied().map(Item::Function));
    let kept = module.reach(roots.collect(), |it| slots.contains(&it));
    let mut hasher = DefaultHasher::new();
    wasm.hash(&mut hasher);
    let table_name = format!("build_{:016x}", hasher.finish());

    let mut splitter =
        Splitter { module, slots, kept, shared: BTreeSet::new(), table_name, prefix };
    let tools = entries.iter().map(|entries| splitter.tool(entries, keeps_names));
    let tools = tools.collect::<Result<_>>()?;
    Ok((splitter.base(keeps_names || module.pointers.is_some())?, tools))
}

fn entries_of(tool: &Tool, module: &LinkedModule) -> Result<Vec<u32>> {
    let mut entries = Vec::new();
    for entry in &tool.entries {
        // A Rust function's name ends in a hash.
        let hashed = format!("{entry}::h");
        let named = module.names.iter().filter(|it| it.1 == entry || it.1.starts_with(&hashed));
        let known = entries.len();
        entries.extend(named.map(|(&index, _)| index));
        if entries.len() == known {
            let tool = &tool.name;
            return Err(format!("`{entry}`, an entry of `{tool}`, is renamed or inlined").into());
        }
    }
    Ok(entries)
}

fn trap() -> Function {
    let mut function = Function::new([]);
    function.instructions().unreachable().end();
    function
}

struct Splitter<'m> {
    module: &'m LinkedModule<'m>,
    /// The entries of all tools, in the order of their slots.
    slots: Vec<u32>,
    /// What stays in the base, stubs included.
    kept: BTreeSet<Item>,
    /// The functions of the base that a tool calls.
    shared: BTreeSet<u32>,
    /// The export of the table. It holds a hash, so that a tool of another build fails to link.
    table_name: String,
    prefix: &'static str,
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
            let (mut name, mut table) = (format!("table{index}"), TableType::try_from(table)?);
            if index == 0 {
                let minimum = table.minimum + self.slots.len() as u64;
                (name, table) =
                    (self.table_name.clone(), TableType { minimum, maximum: None, ..table });
            }
            state.push((name, ExportKind::Table, index, table.into()));
        }
        for (index, &memory) in (0..).zip(&module.memories) {
            let memory = EntityType::Memory(memory.into());
            state.push((format!("memory{index}"), ExportKind::Memory, index, memory));
        }
        for (index, &global) in (0..).zip(&module.globals) {
            let global = EntityType::Global(global.try_into()?);
            state.push((format!("global{index}"), ExportKind::Global, index, global));
        }
        state.iter_mut().for_each(|(name, ..)| name.insert_str(0, self.prefix));
        Ok(state)
    }

    fn slot_of(&self, function: u32) -> Option<i32> {
        let first = self.module.tables[0].initial as usize;
        self.slots.iter().position(|&entry| entry == function).map(|slot| (first + slot) as i32)
    }

    /// Segments with the constants among these items.
    fn constants<'i>(&self, items: impl Iterator<Item = &'i Item>) -> DataSection {
        let (mut section, constants) = (DataSection::new(), &self.module.segments[0]);
        let (first, last) = (constants.address, constants.address + constants.bytes.len() as u32);
        let mut runs: Vec<(u32, u32)> = Vec::new();
        for &item in items {
            match (item, runs.last_mut()) {
                (Item::Data(start, _), _) if !(first..last).contains(&start) => {}
                (Item::Data(start, end), Some(run)) if start <= run.1 + SMALL_GAP => {
                    run.1 = run.1.max(end)
                }
                (Item::Data(start, end), _) => runs.push((start, end)),
                (Item::Function(_), _) => {}
            }
        }
        for (start, end) in runs {
            let bytes = &constants.bytes[(start - first) as usize..(end - first) as usize];
            section.active(0, &ConstExpr::i32_const(start as i32), bytes.iter().copied());
        }
        section
    }

    fn tool(&mut self, entries: &[u32], keeps_names: bool) -> Result<Vec<u8>> {
        let function = |index: u32| &self.module.functions[index as usize];
        let is_imported = |index: u32| {
            function(index).body.is_none()
                || self.kept.contains(&Item::Function(index)) && !entries.contains(&index)
        };
        let reached =
            self.module.reach(entries.iter().copied().map(Item::Function).collect(), is_imported);
        let functions = reached
            .iter()
            .filter_map(|&it| if let Item::Function(index) = it { Some(index) } else { None });
        let (imported, mut own): (Vec<u32>, Vec<u32>) = functions.partition(|&it| is_imported(it));
        // The copies of a generic function compress far better side by side.
        own.sort_by_key(|index| self.module.names.get(index));
        let mut indexes = Renumbering(imported.iter().chain(&own).copied().zip(0..).collect());

        let mut imports = ImportSection::new();
        for (name, _, _, ty) in self.state()? {
            imports.import(BASE, &name, ty);
        }
        for &index in &imported {
            imports.import(
                BASE,
                &format!("{}f{index}", self.prefix),
                EntityType::Function(function(index).type_index),
            );
        }
        let (mut types, mut code, mut names) =
            (FunctionSection::new(), CodeSection::new(), NameMap::new());
        for index in &own {
            types.function(function(*index).type_index);
            let body = function(*index).body.clone().expect("imports are not the tool's own");
            match function(*index).is_trap {
                true => _ = code.function(&trap()),
                false => indexes.parse_function_body(&mut code, body)?,
            }
            names.append(indexes.0[index], self.module.names.get(index).map_or("", |name| name));
        }
        let mut elements = ElementSection::new();
        let addressed =
            self.module.elements.iter().map(|(&slot, &function)| (slot as i32, function));
        let addressed = addressed.filter(|(_, function)| own.contains(function));
        let stubbed = entries.iter().filter_map(|&entry| Some((self.slot_of(entry)?, entry)));
        let filled: Vec<(i32, u32)> = addressed.chain(stubbed).collect();
        for run in filled.chunk_by(|a, b| a.0 + 1 == b.0) {
            let functions = run.iter().map(|(_, function)| indexes.0[function]).collect();
            elements.active(None, &ConstExpr::i32_const(run[0].0), Elements::Functions(functions));
        }
        self.shared.extend(imported);

        let mut tool = Module::new();
        for section in self.module.sections.iter().filter(|it| it.id == SectionId::Type as u8) {
            tool.section(section);
        }
        tool.section(&imports).section(&types).section(&elements).section(&code);
        tool.section(&self.constants(reached.difference(&self.kept)));
        if keeps_names {
            let mut section = NameSection::new();
            section.functions(&names);
            tool.section(&section);
        }
        Ok(tool.finish())
    }

    fn base(&self, keeps_sections: bool) -> Result<Vec<u8>> {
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
            exports.export(&format!("{}f{index}", self.prefix), ExportKind::Func, index);
        }

        let mut base = Module::new();
        for section in &self.module.sections {
            match section.id {
                id if id == SectionId::Table as u8 => base.section(&tables),
                id if id == SectionId::Export as u8 => base.section(&exports),
                id if id == SectionId::Code as u8 => base.section(&self.base_code()),
                id if id == SectionId::Data as u8 && self.module.pointers.is_some() => {
                    base.section(&self.base_data())
                }
                id if id == SectionId::Custom as u8 && !keeps_sections => continue,
                _ => base.section(section),
            };
        }
        Ok(base.finish())
    }

    fn base_data(&self) -> DataSection {
        let mut section = self.constants(self.kept.iter());
        for variables in &self.module.segments[1..] {
            let address = ConstExpr::i32_const(variables.address as i32);
            section.active(0, &address, variables.bytes.iter().copied());
        }
        section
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
                    sink.i32_const(slot).call_indirect(0, function.type_index).end();
                    code.function(&stub)
                }
                None if self.kept.contains(&Item::Function(index)) && !function.is_trap => {
                    code.raw(body.as_bytes())
                }
                None => code.function(&trap()),
            };
        }
        code
    }
}
