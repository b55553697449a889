//! The objects behind a [`Value`], other than classes and dicts.

use std::any::Any;
use std::cell::{self, LazyCell, OnceCell, RefCell};
use std::mem::take;
use std::rc::{Rc, Weak};

use kindling_source::Span;
use kindling_syntax::{Name, ast, name};
use smallvec::SmallVec;

use super::cycles::tracked;
use super::frame::{PythonFrame, SPARE_FRAMES};
use crate::{Builtin, Class, Dict, SpecialMethod, Value};

/// The serial number of an object: the same in every run of the same program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ObjectId(pub u64);

thread_local! {
    static LAST_ID: cell::Cell<u64> = const { cell::Cell::new(0) };
    static NUMBERINGS: cell::Cell<u32> = const { cell::Cell::new(0) };
    static RELEASE_DEPTH: cell::Cell<u32> = const { cell::Cell::new(0) };
    static POSTPONED: RefCell<Vec<Box<dyn Any>>> = const { RefCell::new(Vec::new()) };
}

impl ObjectId {
    #[inline]
    pub fn next() -> ObjectId {
        LAST_ID.set(LAST_ID.get() + 1);
        ObjectId(LAST_ID.get())
    }
}

/// A guard that each interpreter holds. [`ObjectId`]s restart at 1 once a thread has no interpreter
/// left.
pub(crate) struct Numbering(());

impl Numbering {
    pub fn start() -> Numbering {
        if NUMBERINGS.replace(NUMBERINGS.get() + 1) == 0 {
            LAST_ID.set(0);
        }
        Numbering(())
    }
}

impl Drop for Numbering {
    fn drop(&mut self) {
        NUMBERINGS.set(NUMBERINGS.get() - 1);
    }
}

/// Drops the contents of a container, without recursing down a long chain of objects.
pub(crate) fn release(contents: impl Any) {
    const MAX_DEPTH: u32 = 24;
    let depth = RELEASE_DEPTH.get();
    if depth >= MAX_DEPTH {
        return POSTPONED.with_borrow_mut(|postponed| postponed.push(Box::new(contents)));
    }
    RELEASE_DEPTH.set(depth + 1);
    drop(contents);
    while depth == 0 && POSTPONED.with_borrow_mut(Vec::pop).is_some() {}
    RELEASE_DEPTH.set(depth);
}

/// A tuple's items, which are dropped without recursion.
#[derive(Clone, Default)]
pub struct Tuple(pub(super) Rc<[Value]>);

impl Tuple {
    /// Moves the items out of a slice, which takes one allocation, as its length is known.
    pub(crate) fn taking(items: &mut [Value]) -> Tuple {
        match items {
            [a, b] => [take(a), take(b)].into(),
            [a, b, c] => [take(a), take(b), take(c)].into(),
            _ => items.iter_mut().map(take).collect(),
        }
    }
}

impl std::ops::Deref for Tuple {
    type Target = [Value];

    fn deref(&self) -> &[Value] {
        &self.0
    }
}

impl FromIterator<Value> for Tuple {
    fn from_iter<I: IntoIterator<Item = Value>>(items: I) -> Tuple {
        Tuple(items.into_iter().collect())
    }
}

impl<const N: usize> From<[Value; N]> for Tuple {
    #[inline]
    fn from(items: [Value; N]) -> Tuple {
        Tuple(Rc::new(items))
    }
}

impl Drop for Tuple {
    /// Inlined, it would make the drop of every value save registers.
    #[inline(never)]
    fn drop(&mut self) {
        if let Some(items) = Rc::get_mut(&mut self.0) {
            let containers =
                items.iter_mut().filter(|item| !item.is_scalar() && !matches!(item, Value::Str(_)));
            containers.map(take).for_each(release);
        }
    }
}

pub struct List {
    pub id: ObjectId,
    pub items: RefCell<Vec<Value>>,
}

impl List {
    pub fn to_vec(&self) -> Vec<Value> {
        self.items.borrow().clone()
    }
}

impl Drop for List {
    fn drop(&mut self) {
        release(self.items.take());
    }
}

pub struct ByteArray {
    pub id: ObjectId,
    pub bytes: RefCell<Vec<u8>>,
}

#[derive(Clone, Copy, Debug)]
pub struct Range {
    pub start: i64,
    pub step: i64,
    pub len: i64,
}

impl Range {
    pub fn at(&self, index: i64) -> i64 {
        self.start.wrapping_add(index.wrapping_mul(self.step))
    }
}

pub struct Function {
    pub id: ObjectId,
    pub code: Rc<ast::Function>,
    pub globals: Rc<Dict>,
    /// One cell for each of `code.scope.free`.
    pub closure: Vec<Rc<Cell>>,
    /// Its attributes, which few functions have.
    pub dict: LazyCell<Rc<Dict>>,
    pub(crate) name: cell::Cell<Name>,
    pub(crate) defaults: RefCell<Tuple>,
    pub(crate) doc: RefCell<Value>,
    pub(crate) module: RefCell<Value>,
    /// A builtin that gives the same result for ints and floats, wherever its own is finite.
    pub(crate) shortcut: OnceCell<Rc<Builtin>>,
    /// The frames of its last calls, emptied, so that most calls allocate nothing.
    pub(super) spare_frames: RefCell<SmallVec<[Rc<PythonFrame>; SPARE_FRAMES]>>,
}

impl Function {
    pub fn new(
        code: Rc<ast::Function>,
        globals: Rc<Dict>,
        defaults: Tuple,
        closure: Vec<Rc<Cell>>,
    ) -> Rc<Function> {
        tracked(Rc::new(Function {
            id: ObjectId::next(),
            name: code.name.into(),
            defaults: defaults.into(),
            doc: code.doc.clone().map_or(Value::None, Value::Str).into(),
            module: globals.get_name(name!("__name__")).unwrap_or_default().into(),
            dict: LazyCell::new(Dict::new),
            shortcut: OnceCell::new(),
            spare_frames: RefCell::default(),
            code,
            globals,
            closure,
        }))
    }

    /// Its `__name__`, which a program may have changed.
    pub fn name(&self) -> Name {
        self.name.get()
    }

    /// The values of its last parameters.
    pub fn defaults(&self) -> Tuple {
        self.defaults.borrow().clone()
    }

    /// Its `__module__`.
    pub fn module(&self) -> Value {
        self.module.borrow().clone()
    }
}

/// A variable that closures share.
pub struct Cell {
    pub id: ObjectId,
    pub(super) value: RefCell<Option<Value>>,
}

impl Cell {
    pub fn new(value: Option<Value>) -> Rc<Cell> {
        tracked(Rc::new(Cell { id: ObjectId::next(), value: RefCell::new(value) }))
    }

    pub fn get(&self) -> Option<Value> {
        self.value.borrow().clone()
    }

    pub fn replace(&self, value: Option<Value>) -> Option<Value> {
        self.value.replace(value)
    }
}

impl Drop for Cell {
    fn drop(&mut self) {
        release(self.value.take());
    }
}

pub struct Method {
    pub function: Value,
    /// None for an unbound method, `Class.method`.
    pub receiver: Option<Value>,
    /// The class that it was looked up on.
    pub class: Option<Rc<Class>>,
}

pub struct Instance {
    pub id: ObjectId,
    /// The `long`, `dict` and so on that an instance of a subclass of one of those stands for.
    pub base: Option<Value>,
    pub(crate) class: RefCell<Rc<Class>>,
    /// None until it is needed. Most exceptions and named tuples never have one.
    pub(crate) dict: RefCell<Option<Rc<Dict>>>,
    pub(crate) args: RefCell<Option<Tuple>>,
}

impl Instance {
    pub fn new(class: Rc<Class>, base: Option<Value>) -> Rc<Instance> {
        let is_exception = class.layout.is_exception();
        let (class, dict, args) = (RefCell::new(class), RefCell::new(None), RefCell::new(None));
        let instance = Rc::new(Instance { id: ObjectId::next(), base, class, dict, args });
        // A cycle through any other instance also passes through a dict or a list.
        if is_exception { tracked(instance) } else { instance }
    }

    #[inline]
    pub fn class(&self) -> Rc<Class> {
        self.class.borrow().clone()
    }

    /// Its attributes, those named by `__slots__` included.
    pub fn dict(&self) -> Rc<Dict> {
        self.dict.borrow_mut().get_or_insert_with(Dict::new).clone()
    }

    /// The built-in value inside it, if that is what its class applies this method to.
    #[inline]
    pub(crate) fn base_for(&self, method: SpecialMethod) -> Option<&Value> {
        self.base.as_ref().filter(|_| self.class.borrow().builtin_owner(method).is_some())
    }

    /// An attribute in its own dict.
    #[inline]
    pub(crate) fn own(&self, name: Name) -> Option<Value> {
        self.dict.borrow().as_ref()?.get_name(name)
    }

    /// The `args` of an exception, which are not in its dict.
    pub fn args(&self) -> Tuple {
        self.args.borrow().clone().unwrap_or_default()
    }
}

pub struct Module {
    pub id: ObjectId,
    /// The full name, such as `os.path`.
    pub name: Name,
    pub dict: Rc<Dict>,
    /// `Span::NONE` if it has no file.
    pub(crate) start: cell::Cell<Span>,
}

impl Module {
    /// The start of its file, for a message about the module as a whole.
    pub fn start(&self) -> Span {
        self.start.get()
    }

    pub fn new(name: &str) -> Rc<Module> {
        let dict = Dict::new();
        dict.set_name("__name__", Value::str(name));
        dict.set_name("__doc__", Value::None);
        Rc::new(Module {
            id: ObjectId::next(),
            name: Name::new(name),
            dict,
            start: Span::NONE.into(),
        })
    }
}

/// A missing accessor is `Value::None`.
pub struct Property {
    pub id: ObjectId,
    pub getter: Value,
    pub setter: Value,
    pub deleter: Value,
    pub doc: Value,
}

/// A `staticmethod` or a `classmethod`.
pub struct Wrapper {
    pub id: ObjectId,
    pub function: Value,
}

pub struct Super {
    pub id: ObjectId,
    pub class: Rc<Class>,
    pub receiver: Value,
}

pub struct WeakRef {
    pub id: ObjectId,
    pub(crate) referent: Referent,
    pub(crate) referent_id: ObjectId,
}

pub(crate) enum Referent {
    Instance(Weak<Instance>),
    /// A class or a function, which lives as long as the reference.
    Lasting(Value),
}

impl WeakRef {
    /// The object, unless it has died.
    pub fn get(&self) -> Option<Value> {
        match &self.referent {
            Referent::Instance(instance) => instance.upgrade().map(Value::Instance),
            Referent::Lasting(value) => Some(value.clone()),
        }
    }
}

/// A function's `func_code`, or a result of `compile`.
pub struct Code {
    pub id: ObjectId,
    pub body: CodeBody,
    pub name: Name,
    pub span: Span,
}

pub enum CodeBody {
    Function(Rc<ast::Function>),
    Module(Rc<ast::Module>),
}
