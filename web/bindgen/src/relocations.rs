//! Reads what the linker's `--emit-relocs` leaves: which code and data hold the address of which.

use std::collections::BTreeMap;

use wasmparser::{
    CustomSectionReader, DefinedDataSymbol, KnownCustom, Linking, RelocationEntry, RelocationType,
    SymbolInfo,
};

use crate::Result;
use crate::module::{Item, LinkedModule, all};

#[derive(Default)]
pub struct Relocations<'w> {
    symbols: Vec<SymbolInfo<'w>>,
    in_code: Vec<RelocationEntry>,
    in_data: Vec<RelocationEntry>,
}

impl<'w> Relocations<'w> {
    /// Says whether the section is the linker's, which a split module would make wrong.
    pub fn take(&mut self, section: &CustomSectionReader<'w>) -> Result<bool> {
        match (section.as_known(), section.name()) {
            (KnownCustom::Linking(linking), _) => {
                for subsection in linking {
                    if let Linking::SymbolTable(symbols) = subsection? {
                        self.symbols = all(symbols)?;
                    }
                }
            }
            (KnownCustom::Reloc(it), "reloc.CODE") => self.in_code = all(it.entries())?,
            (KnownCustom::Reloc(it), "reloc.DATA") => self.in_data = all(it.entries())?,
            (KnownCustom::Reloc(_), _) => {}
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// Adds to what the module's functions and data need. Says whether there were any relocations.
    pub fn apply(&self, module: &mut LinkedModule) -> Result<bool> {
        if self.symbols.is_empty() {
            return Ok(false);
        }
        let bodies = module.functions.iter().enumerate();
        let starts =
            bodies.filter_map(|(index, it)| Some((it.body.as_ref()?.range().start, index)));
        let starts: BTreeMap<usize, usize> = starts.collect();
        for entry in &self.in_code {
            let holder = starts.range(..=module.code_start + entry.offset as usize).next_back();
            let (target, (_, &index)) = (self.target(entry, module), holder.ok_or("stray code")?);
            module.functions[index].needs.extend(target);
        }
        let mut pointers = BTreeMap::new();
        for entry in &self.in_data {
            let position = entry.offset as usize;
            let segment = module.segments.iter().rfind(|it| it.position <= position);
            let address = segment.map(|it| it.address + (position - it.position) as u32);
            pointers.extend(address.zip(self.target(entry, module)));
        }
        // Only constants move. A tool would reset a variable that another has written.
        let variables = module.segments.iter().skip(1);
        let variables =
            variables.map(|it| Item::Data(it.address, it.address + it.bytes.len() as u32));
        module.roots.extend(variables);
        module.pointers = Some(pointers);
        Ok(true)
    }

    fn target(&self, entry: &RelocationEntry, module: &LinkedModule) -> Option<Item> {
        if entry.ty == RelocationType::TypeIndexLeb {
            return None;
        }
        match self.symbols[entry.index as usize] {
            SymbolInfo::Func { index, .. } => Some(Item::Function(index)),
            SymbolInfo::Data {
                symbol: Some(DefinedDataSymbol { index, offset, size }), ..
            } => {
                // Zeroed variables have no segment.
                let start = module.segments.get(index as usize)?.address + offset;
                Some(Item::Data(start, start + size))
            }
            _ => None,
        }
    }
}
