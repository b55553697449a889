//! Frees the cycles that reference counting leaves, by trial deletion.
//!
//! An object with more references than the other objects account for is held by Rust code, and is a
//! root. So there is no list of roots to keep, and a collection is safe at any point. A reference
//! that [`visit_children`] misses only keeps its target alive.

use std::cell::{LazyCell, RefCell};
use std::rc::{Rc, Weak};

use rustc_hash::FxHashMap;

use super::frame::PythonFrame;
use super::generator::Generator;
use super::object::{List, Referent};
use crate::{Cell, Dict, Function, Instance, Value};

/// An object whose references can change after it is made. Every cycle passes through one.
pub(crate) trait Mutable {
    fn into_value(self: Rc<Self>) -> Value;
}

macro_rules! mutable {
    ($($object:ty => $variant:ident),*) => {$(
        impl Mutable for $object {
            fn into_value(self: Rc<Self>) -> Value {
                Value::$variant(self)
            }
        }
    )*};
}

mutable!(Dict => Dict, List => List, Cell => Cell, Instance => Instance, Function => Function,
    Generator => Generator, PythonFrame => Frame);

thread_local! {
    static TRACKED: RefCell<Vec<Weak<dyn Mutable>>> = const { RefCell::new(Vec::new()) };
}

/// Makes the object a starting point of every collection.
pub(crate) fn tracked<T: Mutable + 'static>(object: Rc<T>) -> Rc<T> {
    TRACKED.with_borrow_mut(|tracked| {
        // Most objects die young, and a `Weak` keeps the allocation.
        while tracked.pop_if(|last| last.strong_count() == 0).is_some() {}
        push_weak(tracked, Rc::downgrade(&object) as Weak<dyn Mutable>);
    });
    object
}

/// Appends to a list of weak references, and drops the dead ones in amortized constant time.
pub(crate) fn push_weak<T: ?Sized>(list: &mut Vec<Weak<T>>, new: Weak<T>) {
    if list.len() == list.capacity() {
        list.retain(|old| old.strong_count() > 0);
        list.reserve(list.len());
    }
    list.push(new);
}

/// An upper bound of how many mutable objects are alive.
pub(crate) fn tracked_count() -> usize {
    TRACKED.with_borrow(Vec::len)
}

/// The address and the reference count of an object that can refer to others.
fn header(value: &Value) -> Option<(*const (), usize)> {
    fn of<T: ?Sized>(object: &Rc<T>) -> (*const (), usize) {
        (Rc::as_ptr(object).cast(), Rc::strong_count(object))
    }
    Some(match value {
        Value::Tuple(object) => of(&object.0),
        Value::List(object) => of(object),
        Value::Dict(object) | Value::Set(object) | Value::FrozenSet(object) => of(object),
        Value::Slice(object) => of(object),
        Value::Function(object) => of(object),
        Value::Method(object) => of(object),
        Value::Class(object) => of(object),
        Value::Instance(object) => of(object),
        Value::Module(object) => of(object),
        Value::Property(object) => of(object),
        Value::StaticMethod(object) | Value::ClassMethod(object) => of(object),
        Value::Super(object) => of(object),
        Value::WeakRef(object) => of(object),
        Value::Cell(object) => of(object),
        Value::Frame(object) => of(object),
        Value::Generator(object) => of(object),
        Value::Iterator(object) => of(object),
        _ => return None,
    })
}

/// Reads a field unless it is being written. Whoever writes it keeps the object alive.
pub(super) fn if_readable<T>(field: &RefCell<T>, read: impl FnOnce(&T)) {
    if let Ok(contents) = field.try_borrow() {
        read(&contents);
    }
}

/// Visits each counted reference that the object holds, once.
fn visit_children(value: &Value, visit: &mut dyn FnMut(&Value)) {
    let dict = |dict: &Rc<Dict>| Value::Dict(dict.clone());
    match value {
        Value::Tuple(items) => items.iter().for_each(visit),
        Value::List(list) => if_readable(&list.items, |items| items.iter().for_each(visit)),
        Value::Dict(dict) | Value::Set(dict) | Value::FrozenSet(dict) => dict.visit_children(visit),
        Value::Slice(parts) => parts.iter().for_each(visit),
        Value::Function(function) => {
            visit(&dict(&function.globals));
            LazyCell::get(&function.dict).map(dict).iter().for_each(&mut *visit);
            if_readable(&function.spare_frames, |frames| {
                frames.iter().for_each(|frame| visit(&Value::Frame(frame.clone())));
            });
            function.closure.iter().for_each(|cell| visit(&Value::Cell(cell.clone())));
            if_readable(&function.defaults, |defaults| visit(&Value::Tuple(defaults.clone())));
            if_readable(&function.doc, &mut *visit);
            if_readable(&function.module, visit);
        }
        Value::Method(method) => {
            visit(&method.function);
            method.receiver.iter().for_each(&mut *visit);
            method.class.iter().for_each(|class| visit(&Value::Class(class.clone())));
        }
        Value::Class(class) => {
            visit(&dict(&class.dict));
            for other in class.bases.iter().chain(&class.ancestors).chain(&class.metaclass) {
                visit(&Value::Class(other.clone()));
            }
        }
        Value::Instance(instance) => {
            instance.base.iter().for_each(&mut *visit);
            if_readable(&instance.class, |class| visit(&Value::Class(class.clone())));
            if_readable(&instance.dict, |own| own.iter().for_each(|own| visit(&dict(own))));
            if_readable(&instance.args, |args| {
                args.iter().for_each(|args| visit(&Value::Tuple(args.clone())));
            });
        }
        Value::Module(module) => visit(&dict(&module.dict)),
        Value::Property(it) => {
            [&it.getter, &it.setter, &it.deleter, &it.doc].into_iter().for_each(visit);
        }
        Value::StaticMethod(wrapper) | Value::ClassMethod(wrapper) => visit(&wrapper.function),
        Value::Super(proxy) => {
            visit(&Value::Class(proxy.class.clone()));
            visit(&proxy.receiver);
        }
        Value::WeakRef(reference) if let Referent::Lasting(referent) = &reference.referent => {
            visit(referent);
        }
        Value::Cell(cell) => if_readable(&cell.value, |value| value.iter().for_each(visit)),
        Value::Frame(frame) => {
            visit(&dict(&frame.globals));
            frame.dynamic.get().map(dict).iter().for_each(&mut *visit);
            frame.cells.iter().for_each(|cell| visit(&Value::Cell(cell.clone())));
            if_readable(&frame.slots, |slots| slots.iter().flatten().for_each(visit));
        }
        Value::Generator(generator) => generator.visit_children(visit),
        Value::Iterator(iterator) => iterator.visit_children(visit),
        _ => {}
    }
}

/// Drops the references that make an unreachable object [`Mutable`].
fn unlink(value: &Value) {
    match value {
        Value::List(list) => drop(list.items.take()),
        Value::Dict(dict) | Value::Set(dict) | Value::FrozenSet(dict) => dict.clear(),
        Value::Function(it) => drop((it.defaults.take(), it.doc.take(), it.module.take())),
        Value::Instance(instance) => drop(instance.args.take()),
        Value::Cell(cell) => drop(cell.replace(None)),
        Value::Frame(frame) => drop(frame.slots.take()),
        Value::Generator(generator) => generator.abandon(),
        _ => {}
    }
}

/// The objects that are reachable from the tracked ones, numbered as they are found.
#[derive(Default)]
struct ObjectGraph {
    objects: Vec<Value>,
    numbers: FxHashMap<*const (), u32>,
    /// For each object, how many references the graph holds to it, the one in `objects` included.
    internal: Vec<u32>,
}

impl ObjectGraph {
    fn add(&mut self, value: &Value, references: u32) {
        let Some((address, _)) = header(value) else { return };
        let number = *self.numbers.entry(address).or_insert_with(|| {
            self.objects.push(value.clone());
            self.internal.push(1);
            self.objects.len() as u32 - 1
        });
        self.internal[number as usize] += references;
    }

    fn of_tracked() -> ObjectGraph {
        let mut graph = ObjectGraph::default();
        TRACKED.with_borrow(|tracked| {
            let alive = tracked.iter().filter_map(Weak::upgrade);
            alive.for_each(|object| graph.add(&object.into_value(), 0));
        });
        let mut next = 0;
        while let Some(object) = graph.objects.get(next).cloned() {
            visit_children(&object, &mut |child| graph.add(child, 1));
            next += 1;
        }
        graph
    }

    /// For each object, whether something outside the graph can reach it.
    fn reachable(&self) -> Vec<bool> {
        let is_root =
            |(object, &internal)| header(object).is_some_and(|it| it.1 > internal as usize);
        let mut marks: Vec<bool> = self.objects.iter().zip(&self.internal).map(is_root).collect();
        let mut pending: Vec<usize> = (0..marks.len()).filter(|&number| marks[number]).collect();
        while let Some(number) = pending.pop() {
            visit_children(&self.objects[number], &mut |child| {
                if let Some((address, _)) = header(child)
                    && let child = self.numbers[&address] as usize
                    && !std::mem::replace(&mut marks[child], true)
                {
                    pending.push(child);
                }
            });
        }
        marks
    }
}

/// Frees the unreachable objects, and tells how many there were.
pub(crate) fn collect() -> usize {
    let graph = ObjectGraph::of_tracked();
    let marked = graph.objects.iter().zip(graph.reachable());
    let count = marked.filter(|(_, is_alive)| !is_alive).inspect(|(dead, _)| unlink(dead)).count();
    drop(graph);
    TRACKED.with_borrow_mut(|tracked| tracked.retain(|object| object.strong_count() > 0));
    count
}
