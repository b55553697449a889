//! Parses all that stands outside the bodies of functions, and keeps its names.

use rustc_hash::FxHashMap;

use super::lexer::{Line, Parsed};
use crate::{
    Callees, CalleesId, Const, Driver, DriverId, Field, FieldId, FuncId, Function, Items, Layout,
    LayoutId, LayoutKind, Mutability, Oopspec, Program, Signature, Type,
};

#[derive(Default)]
pub struct Scope<'t> {
    pub program: Program,
    functions: FxHashMap<&'t str, FuncId>,
    layouts: FxHashMap<&'t str, LayoutId>,
    fields: FxHashMap<String, FieldId>,
    callees: FxHashMap<&'t str, CalleesId>,
    drivers: FxHashMap<&'t str, DriverId>,
    objects: FxHashMap<&'t str, u32>,
}

impl<'t> Scope<'t> {
    pub fn new() -> Scope<'t> {
        let mut scope = Scope::default();
        scope.add_layout("None", None, kindling_abi::header::SIZE);
        scope
    }

    pub fn function(&self, line: &mut Line) -> Parsed<FuncId> {
        line.word("a function", |name| self.functions.get(name).copied())
    }

    pub fn layout(&self, line: &mut Line) -> Parsed<LayoutId> {
        line.word("a layout", |name| self.layouts.get(name).copied())
    }

    pub fn field(&self, line: &mut Line) -> Parsed<FieldId> {
        line.word("a field", |name| self.fields.get(name).copied())
    }

    pub fn callees(&self, line: &mut Line) -> Parsed<CalleesId> {
        line.word("a set of callees", |name| self.callees.get(name).copied())
    }

    pub fn driver(&self, line: &mut Line) -> Parsed<DriverId> {
        line.word("a driver", |name| self.drivers.get(name).copied())
    }

    pub fn constant(&mut self, word: &str) -> Option<Const> {
        if let Some(name) = word.strip_prefix('@') {
            let named = self.objects.get(name).copied();
            named.or_else(|| u32::from_str_radix(name, 16).ok()).map(Const::object)
        } else if let Some(name) = word.strip_prefix('&') {
            Some(Const::word(self.program.function_pointer(*self.functions.get(name)?)))
        } else if let Some(name) = word.strip_prefix('%') {
            Some(Const::word(self.layouts.get(name)?.as_u32()))
        } else if let Some(digits) = word.strip_suffix('w') {
            digits.parse().ok().map(Const::word)
        } else if word == "null" {
            Some(Const::NULL)
        } else {
            word.parse().map(Const::int).or_else(|_| word.parse().map(Const::float)).ok()
        }
    }

    /// Reads `fn name(params) -> result hints {` and gives the names of the parameters. A function
    /// replaces an earlier one of the same name.
    pub fn declare_function(&mut self, mut line: Line<'t>) -> Parsed<(FuncId, Vec<&'t str>)> {
        line.expect("fn")?;
        let name = line.name()?;
        let (names, params) = line.params()?.into_iter().unzip();
        let signature = Signature { params, result: line.result()? };
        let mut function = Function::new(name, signature, self.program.synthetic_origin(name));
        while !line.eat("{") {
            if line.eat("oopspec") {
                let name = line.name()?;
                let known = Oopspec::parse(name).ok_or_else(|| line.expected("a known oopspec"));
                function.hints.oopspec = Some(known?);
            } else {
                let mut flags = function.hints.flags();
                *line.word("a hint or `{`", |word| flags.find(|flag| flag.0 == word))?.1 = true;
            }
        }
        line.finish()?;
        match self.functions.get(name) {
            Some(&id) => self.program.functions[id] = function,
            None => drop(self.functions.insert(name, self.program.functions.push(function))),
        }
        Ok((self.functions[name], names))
    }

    pub fn declare(&mut self, mut line: Line<'t>) -> Parsed<()> {
        let declare = line.word("a declaration", |word| match word {
            "layout" => Some(Self::declare_layout as fn(&mut Self, _, &mut Line<'t>) -> _),
            "object" => Some(Self::declare_object),
            "callees" => Some(Self::declare_callees),
            "driver" => Some(Self::declare_driver),
            _ => None,
        })?;
        declare(self, line.name()?, &mut line)?;
        line.finish()
    }

    pub fn finish(mut self) -> Program {
        self.program.main = self.functions.get("main").copied();
        if self.program.main.is_none() {
            self.program.exports = self.program.functions.keys().collect();
        }
        let object = |name| self.objects.get(name).copied().unwrap_or(0);
        self.program.memory_error = object("memory_error");
        self.program.stack_overflow = object("stack_overflow");
        self.program
    }

    fn add_layout(&mut self, name: &'t str, parent: Option<LayoutId>, size: u32) -> LayoutId {
        let layouts = &mut self.program.layouts;
        let id = layouts.next_key();
        layouts.push(Layout {
            name: name.into(),
            kind: LayoutKind::Instance,
            parent,
            last_subclass: id,
            fields: parent.map_or(Vec::new(), |parent| layouts[parent].fields.clone()),
            fixed_size: parent.map_or(size, |parent| layouts[parent].fixed_size),
            items: None,
            token: None,
            finalizer: None,
            weak: false,
        });
        let mut ancestor = parent;
        while let Some(above) = ancestor {
            layouts[above].last_subclass = id;
            ancestor = layouts[above].parent;
        }
        self.layouts.insert(name, id);
        id
    }

    fn declare_layout(&mut self, name: &'t str, line: &mut Line<'t>) -> Parsed<()> {
        let parent = line.eat(":").then(|| self.layout(line)).transpose()?;
        let start = if line.ends_with("]") {
            kindling_abi::ITEMS_OFFSET
        } else {
            kindling_abi::header::SIZE
        };
        let id = self.add_layout(name, parent, start);
        if line.eat("{") {
            line.list("}", |line| self.declare_field(id, line))?;
        }
        if line.eat("[") {
            let (storage, layout) = (line.storage()?, &mut self.program.layouts[id]);
            let offset = layout.fixed_size.next_multiple_of(storage.size());
            layout.items = Some(Items { storage, offset });
            line.expect("]")?;
        }
        let finalizer = line.eat("finalizer").then(|| self.function(line)).transpose()?;
        self.program.layouts[id].finalizer = finalizer;
        let layout = &mut self.program.layouts[id];
        layout.weak = line.eat("weak");
        layout.kind = LayoutKind::of_stored(name, layout.items.is_some(), layout.weak);
        Ok(())
    }

    fn declare_field(&mut self, owner: LayoutId, line: &mut Line<'t>) -> Parsed<()> {
        let name = line.name()?;
        line.expect(":")?;
        let (storage, layout) = (line.storage()?, &mut self.program.layouts[owner]);
        let offset = layout.fixed_size.next_multiple_of(storage.size());
        let mutability = if line.eat("immutable") {
            Mutability::Immutable
        } else if line.eat("quasi") {
            Mutability::QuasiImmutable
        } else {
            Mutability::Mutable
        };
        let id = self.program.fields.push(Field {
            name: name.into(),
            owner,
            offset,
            storage,
            mutability,
            frozen_items: false,
            virtualizable: line.eat("virtualizable"),
            virtualizable_items: None,
        });
        layout.fields.push(id);
        layout.fixed_size = offset + storage.size();
        self.fields.insert(format!("{}.{name}", layout.name), id);
        Ok(())
    }

    fn declare_object(&mut self, name: &'t str, line: &mut Line<'t>) -> Parsed<()> {
        line.expect("=")?;
        let id = self.layout(line)?;
        let layout = self.program.layouts[id].clone();
        let mut contents = Vec::new();
        if line.eat("{") {
            contents = line.list("}", |line| {
                let mut fields = layout.fields.iter().map(|&field| &self.program.fields[field]);
                let field = line.word("a field", |name| fields.find(|it| &*it.name == name))?;
                let (offset, storage) = (field.offset, field.storage);
                line.expect("=")?;
                Ok((offset, storage, line.word("a constant", |word| self.constant(word))?))
            })?;
        }
        let mut length = 0;
        if let Some(Items { storage, offset }) = layout.items {
            line.expect("[")?;
            for item in
                line.list("]", |line| line.word("a constant", |word| self.constant(word)))?
            {
                contents.push((offset + length * storage.size(), storage, item));
                length += 1;
            }
        }
        let address = self.program.image.allocate(id, &layout, length);
        for (offset, storage, constant) in contents {
            self.program.image.write(address + offset, storage, constant.bits);
        }
        self.objects.insert(name, address);
        Ok(())
    }

    fn declare_callees(&mut self, name: &'t str, line: &mut Line<'t>) -> Parsed<()> {
        line.expect("(")?;
        let signature = Signature { params: line.list(")", Line::ty)?, result: line.result()? };
        let reaches_traces = line.eat("traces");
        line.expect("=")?;
        let functions = line.list("", |line| self.function(line))?;
        self.program.table.extend(&functions);
        let id = self.program.callees.push(Callees { signature, functions, reaches_traces });
        self.callees.insert(name, id);
        Ok(())
    }

    fn declare_driver(&mut self, name: &'t str, line: &mut Line<'t>) -> Parsed<()> {
        let mut variables = |color| -> Parsed<Vec<(_, Type)>> {
            line.expect(color)?;
            Ok(line.params()?.into_iter().map(|(name, ty)| (name.into(), ty)).collect())
        };
        let id = self.program.drivers.push(Driver {
            name: name.into(),
            greens: variables("greens")?,
            reds: variables("reds")?,
            auto_reds: false,
            virtualizable: None,
            callbacks: [None; 4],
        });
        self.drivers.insert(name, id);
        Ok(())
    }
}
