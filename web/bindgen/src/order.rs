//! Puts a module's functions in the order of their names, and drops the names.
//!
//! The instances of a generic function, and the functions of one Rust module, are then near enough
//! for gzip to see what they share. That makes the module 5% smaller on the wire.

use std::collections::HashMap;
use std::convert::Infallible;

use wasm_encoder::reencode::{Error, Reencode, utils};
use wasm_encoder::{CodeSection, FunctionSection, Module};
use wasmparser::{
    CodeSectionReader, CustomSectionReader, FunctionSectionReader, KnownCustom, Name, Parser,
    Payload, TypeRef,
};

struct Order {
    imports: u32,
    /// For each place in the new code section, the place in the old.
    sources: Vec<u32>,
    /// The other way round.
    targets: HashMap<u32, u32>,
}

pub fn by_name(wasm: &[u8]) -> Result<Vec<u8>, Error> {
    let (mut imports, mut defined, mut names) = (0, 0, HashMap::new());
    for payload in Parser::new(0).parse_all(wasm) {
        match payload? {
            Payload::ImportSection(section) => {
                for import in section.into_imports() {
                    imports += u32::from(matches!(import?.ty, TypeRef::Func(_)));
                }
            }
            Payload::FunctionSection(section) => defined = section.count(),
            Payload::CustomSection(section) => names.extend(function_names(&section)?),
            _ => {}
        }
    }
    let mut sources: Vec<u32> = (0..defined).collect();
    sources.sort_by_key(|place| names.get(&(imports + place)));
    let targets = sources.iter().copied().zip(0..).collect();
    let mut module = Module::new();
    Order { imports, sources, targets }.parse_core_module(&mut module, Parser::new(0), wasm)?;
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
            self.parse_function_body(code, bodies[place as usize].clone())?;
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
