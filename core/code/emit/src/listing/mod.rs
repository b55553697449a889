//! A module that the emitter has written, in WebAssembly's text format.
//!
//! **It knows only what the emitter uses**, and gives `None` for anything else. The tests hold it to
//! the text of `wasmprinter`, which knows every proposal and would add 65 KB to the playground.

mod instructions;
mod reader;

use std::fmt::Write;

use instructions::{ELSE, END};
use reader::Reader;
use rustc_hash::FxHashSet;

/// Deeper code is indented no further, or a large switch would be mostly spaces.
const MOST_INDENTS: usize = 50;

/// Each line, with the offset in the module of its instruction, if it has one.
pub fn listing(module: &[u8]) -> Option<Vec<(Option<usize>, String)>> {
    let mut reader = Reader::new(module);
    reader.expect(b"\0asm\x01\0\0\0")?;
    let (mut listing, mut sections) = (Listing::default(), Vec::new());
    while !reader.is_done() {
        // The names come last, and all else needs them.
        match (reader.byte()?, reader.part()?) {
            (0, section) => listing.custom_section(section)?,
            section => sections.push(section),
        }
    }
    listing.lines.push((None, format!("(module {}", listing.name)));
    for (id, mut section) in sections {
        (0..section.number()?).try_for_each(|index| listing.entry(id, index, &mut section))?;
    }
    listing.lines.push((None, ")".to_owned()));
    Some(listing.lines)
}

struct Name {
    function: usize,
    identifier: String,
    /// The name, if an earlier function has it too, so that the identifier has to differ.
    shared: Option<String>,
}

#[derive(Default)]
struct Listing {
    lines: Vec<(Option<usize>, String)>,
    name: String,
    /// By ascending index of the function.
    names: Vec<Name>,
    /// Ascending: a function, an offset in its body, and whether the branch there is likely.
    hints: Vec<((usize, usize), u8)>,
    /// The text of each type's parameters and results.
    types: Vec<String>,
    /// The type of each function. The imported ones come first.
    functions: Vec<usize>,
    imported: usize,
}

impl Listing {
    fn custom_section(&mut self, mut section: Reader) -> Option<()> {
        match section.name()? {
            "name" => {
                section.expect(&[0])?;
                self.name = identifier(section.part()?.name()?);
                section.expect(&[1])?;
                let (mut names, mut seen) = (section.part()?, FxHashSet::default());
                for _ in 0..names.number()? {
                    let (function, name) = (names.number()?, names.name()?);
                    let shared = (!seen.insert(name)).then(|| quoted(name));
                    let identifier = match shared {
                        Some(_) => identifier(&format!("#func{function} {name}")),
                        None => identifier(name),
                    };
                    self.names.push(Name { function, identifier, shared });
                }
            }
            "metadata.code.branch_hint" => {
                for _ in 0..section.number()? {
                    let function = section.number()?;
                    for _ in 0..section.number()? {
                        self.hints.push(((function, section.number()?), *section.blob()?.first()?));
                    }
                }
            }
            _ => return None,
        }
        Some(())
    }

    fn add(&mut self, offset: Option<usize>, indents: usize, text: &str) {
        self.lines.push((offset, "  ".repeat(indents.min(MOST_INDENTS)) + text));
    }

    fn name(&self, function: usize) -> Option<&Name> {
        self.names.get(self.names.binary_search_by_key(&function, |name| name.function).ok()?)
    }

    /// A function's identifier, or else its index.
    fn function(&self, index: usize) -> String {
        self.name(index).map_or_else(|| index.to_string(), |name| name.identifier.clone())
    }

    fn entry(&mut self, section: u8, index: usize, reader: &mut Reader) -> Option<()> {
        let text = match section {
            1 => {
                reader.expect(&[0x60])?;
                self.types.push(types("param", reader)? + &types("result", reader)?);
                format!("(type (;{index};) (func{}))", self.types[index])
            }
            2 => {
                let (module, name) = (quoted(reader.name()?), quoted(reader.name()?));
                let what = match reader.byte()? {
                    0 => {
                        let (index, ty) = (self.imported, reader.number()?);
                        self.functions.push(ty);
                        self.imported += 1;
                        format!("func (;{index};) (type {ty})")
                    }
                    2 => format!("memory (;0;) {}", limits(reader)?),
                    _ => return None,
                };
                format!("(import {module} {name} ({what}))")
            }
            3 => return reader.number().map(|ty| self.functions.push(ty)),
            4 => {
                reader.expect(&[0x70])?;
                format!("(table (;{index};) {} funcref)", limits(reader)?)
            }
            5 => format!("(memory (;{index};) {})", limits(reader)?),
            7 => match (quoted(reader.name()?), reader.byte()?, reader.number()?) {
                (name, 0, index) => format!("(export {name} (func {}))", self.function(index)),
                (name, 1, index) => format!("(export {name} (table {index}))"),
                (name, 2, index) => format!("(export {name} (memory {index}))"),
                _ => return None,
            },
            9 => {
                let mut text = format!("(elem (;{index};) {} func", segment_start(reader)?);
                for _ in 0..reader.number()? {
                    write!(text, " {}", self.function(reader.number()?)).ok()?;
                }
                text + ")"
            }
            10 => return self.body(self.imported + index, reader.part()?),
            11 => {
                let mut text = format!("(data (;{index};) {} \"", segment_start(reader)?);
                for &byte in reader.blob()? {
                    match char::from(byte) {
                        c if is_literal(c) => text.push(c),
                        _ => write!(text, "\\{byte:02x}").ok()?,
                    }
                }
                text + "\")"
            }
            _ => return None,
        };
        self.add(None, 1, &text);
        Some(())
    }

    fn body(&mut self, function: usize, mut code: Reader) -> Option<()> {
        let (start, ty) = (code.offset, *self.functions.get(function)?);
        let (mut name, signature) = (self.function(function), self.types.get(ty)?);
        if let Some(Name { shared: Some(shared), .. }) = self.name(function) {
            name += &format!(" (@name {shared})");
        }
        self.add(None, 1, &format!("(func {name} (;{function};) (type {ty}){signature}"));
        let mut locals = String::new();
        for _ in 0..code.number()? {
            let count = u16::try_from(code.number()?).ok()?;
            locals += &format!(" {}", code.value_type()?).repeat(count.into());
        }
        if !locals.is_empty() {
            self.add(None, 2, &format!("(local{locals})"));
        }
        let mut depth = 0;
        loop {
            let (offset, opcode) = (code.offset, code.byte()?);
            if opcode == END && depth == 0 {
                self.add(None, 1, ")");
                return Some(());
            }
            let place = (function, offset - start);
            if let Ok(hint) = self.hints.binary_search_by_key(&place, |hint| hint.0) {
                let text = format!("(@metadata.code.branch_hint \"\\0{}\")", self.hints[hint].1);
                self.add(Some(offset), 2 + depth, &text);
            }
            let text = instructions::text(self, opcode, &mut code, depth)?;
            depth -= usize::from(opcode == END);
            self.add(Some(offset), 2 + depth - usize::from(opcode == ELSE), &text);
            depth += usize::from(matches!(opcode, 0x02..=0x04));
        }
    }
}

/// Such as ` (param i32 i64)`, or nothing for an empty list.
fn types(keyword: &str, reader: &mut Reader) -> Option<String> {
    let mut list = String::new();
    for _ in 0..reader.number()? {
        write!(list, " {}", reader.value_type()?).ok()?;
    }
    Some(if list.is_empty() { list } else { format!(" ({keyword}{list})") })
}

fn limits(reader: &mut Reader) -> Option<String> {
    match (reader.byte()?, reader.number()?) {
        (0, least) => Some(least.to_string()),
        (1, least) => Some(format!("{least} {}", reader.number()?)),
        _ => None,
    }
}

/// Of an active segment, in the first table or memory.
fn segment_start(reader: &mut Reader) -> Option<String> {
    reader.expect(&[0, 0x41])?;
    let start = reader.signed()?;
    reader.expect(&[END]).map(|()| format!("(i32.const {start})"))
}

fn identifier(name: &str) -> String {
    let is_plain = |c: char| c.is_ascii_graphic() && !"\"(),;[]{}".contains(c);
    if name.chars().all(is_plain) { format!("${name}") } else { format!("${}", quoted(name)) }
}

fn is_literal(c: char) -> bool {
    matches!(c, ' '..='~') && !matches!(c, '"' | '\\')
}

fn quoted(name: &str) -> String {
    let spell = |c: char| if is_literal(c) { c.into() } else { c.escape_unicode().to_string() };
    format!("\"{}\"", name.chars().map(spell).collect::<String>())
}
