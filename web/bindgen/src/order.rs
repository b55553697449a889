//! Puts a module's functions in the order of their names, and drops the names.
//!
//! The instances of a generic function, and the functions of one Rust module, are then near enough
//! for gzip to see what they share. That makes the module 5% smaller on the wire. Numbering each
//! function's locals by how often they are used makes them more alike still.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::convert::Infallible;

use wasm_encoder::reencode::{Error, Reencode, utils};
use wasm_encoder::{CodeSection, FunctionSection, Instruction, Module};
use wasmparser::{
    CodeSectionReader, CustomSectionReader, FunctionBody, FunctionSectionReader, KnownCustom, Name,
    Operator, Parser, Payload, TypeRef,
};

struct Order {
    imports: u32,
    /// For each place in the new code section, the place in the old.
    sources: Vec<u32>,
    /// The other way round.
    targets: HashMap<u32, u32>,
    /// How many parameters each function has, by its place in the old.
    arities: Vec<u32>,
}

pub fn by_name(wasm: &[u8]) -> Result<Vec<u8>, Error> {
    let (mut imports, mut names) = (0, HashMap::new());
    let (mut types, mut arities) = (Vec::new(), Vec::new());
    for payload in Parser::new(0).parse_all(wasm) {
        match payload? {
            Payload::ImportSection(section) => {
                for import in section.into_imports() {
                    imports += u32::from(matches!(import?.ty, TypeRef::Func(_)));
                }
            }
            Payload::TypeSection(section) => {
                types = section.into_iter_err_on_gc_types().collect::<Result<_, _>>()?;
            }
            Payload::FunctionSection(section) => {
                for ty in section {
                    arities.push(types[ty? as usize].params().len() as u32);
                }
            }
            Payload::CustomSection(section) => names.extend(function_names(&section)?),
            _ => {}
        }
    }
    let mut sources: Vec<u32> = (0..arities.len() as u32).collect();
    sources.sort_by_key(|place| names.get(&(imports + place)));
    let targets = sources.iter().copied().zip(0..).collect();
    let mut module = Module::new();
    Order { imports, sources, targets, arities }.parse_core_module(
        &mut module,
        Parser::new(0),
        wasm,
    )?;
    Ok(module.finish())
}

fn function_names<'a>(section: &CustomSectionReader<'a>) -> Result<Vec<(u32, &'a str)>, Error> {
    let KnownCustom::Name(subsections) = section.as_known() else { return Ok(Vec::new()) };
    for subsection in subsections {
        if let Name::Function(names) = subsection? {
            return names.into_iter().map(|it| Ok(it.map(|it| (it.index, it.name))?)).collect();
        }
    }
    Ok(Vec::new())
}

/// The new index of each local. Within each run of one type, the most used come first.
fn renumbered_locals(body: &FunctionBody, arity: u32) -> Result<HashMap<u32, u32>, Error> {
    // How often each is used, and where first.
    let mut uses = HashMap::new();
    for (place, operator) in body.get_operators_reader()?.into_iter().enumerate() {
        if let Operator::LocalGet { local_index }
        | Operator::LocalSet { local_index }
        | Operator::LocalTee { local_index } = operator?
        {
            uses.entry(local_index).or_insert((0, Reverse(place))).0 += 1;
        }
    }
    let mut order: Vec<u32> = (0..arity).collect();
    for run in body.get_locals_reader()? {
        let start = order.len();
        order.extend((start as u32..).take(run?.0 as usize));
        order[start..].sort_by_key(|local| Reverse(uses.get(local)));
    }
    Ok(order.into_iter().zip(0..).collect())
}

impl Reencode for Order {
    type Error = Infallible;

    fn function_index(&mut self, index: u32) -> Result<u32, Error> {
        let place = index.checked_sub(self.imports);
        Ok(place.map_or(index, |place| self.imports + self.targets[&place]))
    }

    fn parse_function_section(
        &mut self,
        functions: &mut FunctionSection,
        section: FunctionSectionReader,
    ) -> Result<(), Error> {
        let types = section.into_iter().collect::<Result<Vec<_>, _>>()?;
        for &place in &self.sources {
            functions.function(types[place as usize]);
        }
        Ok(())
    }

    fn parse_code_section(
        &mut self,
        code: &mut CodeSection,
        section: CodeSectionReader,
    ) -> Result<(), Error> {
        let bodies = section.into_iter().collect::<Result<Vec<_>, _>>()?;
        for place in self.sources.clone() {
            let body = &bodies[place as usize];
            let locals = renumbered_locals(body, self.arities[place as usize])?;
            let mut function = self.new_function_with_parsed_locals(body)?;
            for operator in body.get_operators_reader()? {
                let mut instruction = self.instruction(operator?)?;
                if let Instruction::LocalGet(local)
                | Instruction::LocalSet(local)
                | Instruction::LocalTee(local) = &mut instruction
                {
                    *local = locals[local];
                }
                function.instruction(&instruction);
            }
            code.function(&function);
        }
        Ok(())
    }

    fn parse_custom_section(
        &mut self,
        module: &mut Module,
        section: CustomSectionReader,
    ) -> Result<(), Error> {
        match section.as_known() {
            KnownCustom::Name(_) => Ok(()),
            _ => utils::parse_custom_section(self, module, section),
        }
    }
}
