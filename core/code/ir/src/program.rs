//! A whole program: its functions and the tables that they refer to.

use std::mem::take;
use std::rc::Rc;

use cranelift_entity::{PrimaryMap, SecondaryMap};
use indexmap::IndexSet;
use kindling_abi::interface::Interface;
use kindling_source::{FileId, Span};
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::{
    CalleesId, DriverId, Field, FieldId, FuncId, Function, Gc, Image, Items, Layout, LayoutId,
    Mutability, Op, Origin, Place, Purity, Routine, Signature, Storage, Type,
};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OriginData {
    pub span: Span,
    /// The source function that the span lies in.
    pub function: Rc<str>,
    /// The call that it was inlined at.
    pub caller: Option<Origin>,
}

#[derive(Clone, Debug)]
pub struct Callees {
    pub signature: Signature,
    pub functions: Vec<FuncId>,
    /// The pointer may also be a compiled trace, which does what these do, and collects and raises.
    pub reaches_traces: bool,
}

/// A `JitDriver`. Variables with no run-time value, such as one that is always `None`, are left out.
#[derive(Clone, Debug)]
pub struct Driver {
    pub name: Rc<str>,
    pub greens: Vec<(Rc<str>, Type)>,
    pub reds: Vec<(Rc<str>, Type)>,
    /// `reds='auto'`: `reds` is empty until the portal is split.
    pub auto_reds: bool,
    /// An index into `reds`, and that variable's class.
    pub virtualizable: Option<(usize, LayoutId)>,
    /// In the order of [`Callback::ALL`].
    pub callbacks: [Option<FuncId>; 4],
}

impl Driver {
    pub fn callback(&self, role: Callback) -> Option<FuncId> {
        self.callbacks[role as usize]
    }
}

/// A function of the user's that steers the JIT. The first gives a `ref`, and the others a `word`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Callback {
    PrintableLocation,
    UnrollOneIteration,
    NeverInline,
    ConfirmEntry,
}

impl Callback {
    pub const ALL: [Callback; 4] = {
        use Callback::*;
        [PrintableLocation, UnrollOneIteration, NeverInline, ConfirmEntry]
    };

    /// The keyword by which `JitDriver` takes the callback.
    pub fn name(self) -> &'static str {
        [
            "get_printable_location",
            "should_unroll_one_iteration",
            "can_never_inline",
            "confirm_enter_jit",
        ][self as usize]
    }

    /// Whether the callback takes the reds after the greens, which all take.
    pub fn takes_reds(self) -> bool {
        self == Callback::ConfirmEntry
    }
}

#[derive(Clone, Default)]
pub struct Program {
    /// Ids are stable: a function that nothing reaches any more stays, and is not emitted.
    pub functions: PrimaryMap<FuncId, Function>,
    pub layouts: PrimaryMap<LayoutId, Layout>,
    pub fields: PrimaryMap<FieldId, Field>,
    /// Not `Mutable` for the arrays that a field declared `name[*]` can hold, if any code writes them.
    pub item_mutability: SecondaryMap<LayoutId, Mutability>,
    pub callees: PrimaryMap<CalleesId, Callees>,
    /// The files that are no part of `core/lib`, sorted.
    pub user_files: Vec<FileId>,
    pub drivers: PrimaryMap<DriverId, Driver>,
    pub origins: PrimaryMap<Origin, OriginData>,
    pub image: Image,
    /// The functions that have pointers. A pointer is an index here plus one; 0 is `None`.
    pub table: IndexSet<FuncId, FxBuildHasher>,
    /// The functions that the host or a trace may call, each exported as `FuncId` prints.
    pub exports: IndexSet<FuncId, FxBuildHasher>,
    /// `() -> int`: builds `argv` and runs the entry point.
    pub main: Option<FuncId>,
    /// Sets up the heap. The back end builds it, and it is exported as `link::START`.
    pub start: Option<FuncId>,
    /// Calls a function by its handle, and is exported as `link::INVOKE`. The codewriter builds it
    /// for the JIT's callees, and the back end adds `main`.
    pub invoke: Option<FuncId>,
    /// Whether loops and recursion count down to visits of the host, as the back end was told.
    pub polls: bool,
    pub routines: FxHashMap<Routine, FuncId>,
    /// The prebuilt `MemoryError` and `StackOverflow`.
    pub memory_error: u32,
    pub stack_overflow: u32,
    /// What `main` serves besides the entry point, and what it asks of a host.
    pub interface: Rc<Interface>,
}

impl Program {
    pub fn function_pointer(&mut self, function: FuncId) -> u32 {
        self.table.insert_full(function).0 as u32 + 1
    }

    pub fn pointee(&self, pointer: u32) -> Option<FuncId> {
        self.table.get_index(pointer.checked_sub(1)? as usize).copied()
    }

    /// The policy whose routines it has.
    pub fn gc(&self) -> Gc {
        if self.routines.contains_key(&Routine::Free) { Gc::Refcount } else { Gc::Generational }
    }

    /// Whether the field belongs to a weak reference, which does not keep its target alive.
    pub fn is_weak(&self, field: FieldId) -> bool {
        self.layouts[self.fields[field].owner].weak
    }

    pub fn routine(&self, routine: Routine) -> FuncId {
        self.routines[&routine]
    }

    /// [`Op::purity`], which here takes in the calls of GLSL's operations.
    pub fn purity(&self, op: Op) -> Purity {
        match op {
            Op::Call(callee) if self.functions[callee].hints.glsl().is_some() => Purity::Pure,
            _ => op.purity(),
        }
    }

    /// The layout of a prebuilt object and its length, if one starts at that address.
    pub fn prebuilt(&self, address: u32) -> Option<(LayoutId, u32)> {
        self.image.objects.binary_search(&address).ok()?;
        let layout = LayoutId::from_u32(self.image.read(address, Storage::Half)? as u32);
        let length = self.image.read(address + kindling_abi::LENGTH_OFFSET, Storage::U32);
        Some((layout, self.layouts[layout].items.and(length).unwrap_or(0) as u32))
    }

    pub fn has_field(&self, layout: LayoutId, field: FieldId) -> bool {
        let owner = self.fields[field].owner;
        (owner..=self.layouts[owner].last_subclass).contains(&layout)
    }

    pub fn items(&self, array: LayoutId) -> Items {
        self.layouts[array].items.expect("the verifier admits only arrays here")
    }

    pub fn mutability(&self, place: Place) -> Mutability {
        match place {
            Place::Field(field) => self.fields[field].mutability,
            Place::Items(array) => self.item_mutability[array],
        }
    }

    /// The quasi-immutable place that an op writes, and the position of the object in its arguments.
    pub fn invalidated_by(&self, op: Op) -> Option<(Place, usize)> {
        Place::written_by(op).filter(|&(it, _)| self.mutability(it) == Mutability::QuasiImmutable)
    }

    /// `Class.field`, or `array<int>.items`.
    pub fn place_name(&self, place: Place) -> String {
        let (layout, name) = match place {
            Place::Field(field) => (self.fields[field].owner, &*self.fields[field].name),
            Place::Items(array) => (array, "items"),
        };
        format!("{}.{name}", self.layouts[layout].name)
    }

    pub fn has_finalizers(&self) -> bool {
        self.layouts.values().any(|layout| layout.finalizer.is_some())
    }

    /// A layout for arrays that the source knows nothing of.
    pub fn add_array_layout(&mut self, name: &str, storage: Storage) -> LayoutId {
        self.layouts.push(Layout {
            name: name.into(),
            kind: crate::LayoutKind::Array,
            parent: None,
            last_subclass: self.layouts.next_key(),
            fields: Vec::new(),
            fixed_size: kindling_abi::ITEMS_OFFSET,
            items: Some(Items { storage, offset: kindling_abi::ITEMS_OFFSET }),
            token: None,
            finalizer: None,
            weak: false,
        })
    }

    /// Whether an origin lies in a file that is no part of `core/lib`.
    pub fn is_users(&self, origin: Origin) -> bool {
        self.user_files.binary_search(&self.origins[origin].span.file).is_ok()
    }

    /// An origin for code that stands nowhere in the source.
    pub fn synthetic_origin(&mut self, function: &str) -> Origin {
        self.origins.push(OriginData { span: Span::NONE, function: function.into(), caller: None })
    }

    /// An origin and the calls that it was inlined at, innermost first.
    pub fn inlining_chain(&self, origin: Origin) -> impl Iterator<Item = &OriginData> {
        let caller = |data: &&OriginData| data.caller.map(|caller| &self.origins[caller]);
        std::iter::successors(Some(&self.origins[origin]), caller)
    }
}

/// A finished program's tables, and the names, signatures and hints of its functions, without their
/// code. It is all that the JIT and a traceback need of a program once that is emitted.
pub struct Declarations {
    /// Its image is empty, unless the JIT's log needs that.
    tables: Program,
    pub image_end: u32,
}

impl Declarations {
    pub fn of(mut program: Program, keeps_image: bool) -> Declarations {
        for function in program.functions.values_mut() {
            let (signature, hints) = (take(&mut function.signature), take(&mut function.hints));
            *function = Function::new(function.name.clone(), signature, function.origin);
            function.hints = hints;
        }
        let image_end = program.image.end();
        if !keeps_image {
            program.image = Image::default();
        }
        Declarations { tables: program, image_end }
    }

    /// Takes tables whose functions have no code.
    pub fn new(tables: Program, image_end: u32) -> Declarations {
        Declarations { tables, image_end }
    }
}

impl std::ops::Deref for Declarations {
    type Target = Program;

    #[inline]
    fn deref(&self) -> &Program {
        &self.tables
    }
}
