//! Classes, and the order in which their attributes are looked up.

use std::cell::{Cell, Ref, RefCell};
use std::rc::{Rc, Weak};

use kindling_source::Span;
use kindling_syntax::Name;
use rustc_hash::FxHashSet;

use super::dict::class_changes;
use crate::{Dict, ObjectId, SpecialMethod, Type, Value};

pub struct Class {
    pub id: ObjectId,
    /// Empty only for `object`: an old-style class derives from it too.
    pub bases: Vec<Rc<Class>>,
    /// Its own attributes, `__module__` and `__doc__` among them.
    pub dict: Rc<Dict>,
    /// The `class` statement, or the call of `type`. `Span::NONE` for a built-in class.
    pub span: Span,
    /// None for a class that the program defined.
    pub builtin: Option<Type>,
    /// The nearest built-in class among itself and its ancestors.
    pub layout: Type,
    /// None if the metaclass is `type`.
    pub metaclass: Option<Rc<Class>>,
    pub is_old_style: bool,
    /// All the attributes that an instance can have, if `__slots__` limits them.
    pub slots: Option<FxHashSet<String>>,
    pub(crate) name: Cell<Name>,
    /// The method resolution order, after the class itself.
    pub(crate) ancestors: Vec<Rc<Class>>,
    pub(crate) subclasses: RefCell<Vec<Weak<Class>>>,
    /// What [`Class::has_attribute_hook`] has last found, and the count of changes to classes then.
    pub(crate) attribute_hooks: Cell<(bool, u64)>,
}

/// Where a class has an attribute: the index of the owner in the class's MRO, and the position in
/// the owner's dict.
type Place = (u32, u32);

/// The outcome of a search through a class's MRO. It holds no reference, so it keeps nothing alive.
#[derive(Clone, Copy)]
struct CachedLookup {
    class: ObjectId,
    name: Name,
    /// The count of changes to classes at the time.
    changes: u64,
    place: Option<Place>,
}

const CACHED_LOOKUPS: usize = 512;

thread_local! {
    static LOOKUPS: [Cell<Option<CachedLookup>>; CACHED_LOOKUPS] =
        const { [const { Cell::new(None) }; CACHED_LOOKUPS] };
}

impl Class {
    pub(crate) fn new_builtin(builtin: Type, base: Option<&Rc<Class>>) -> Rc<Class> {
        let dict = Dict::new();
        dict.belong_to_class();
        Rc::new(Class {
            id: ObjectId::next(),
            bases: base.into_iter().cloned().collect(),
            dict,
            span: Span::NONE,
            builtin: Some(builtin),
            layout: builtin,
            metaclass: None,
            is_old_style: false,
            slots: (!builtin.is_exception()).then(FxHashSet::default),
            name: Name::new(builtin.name()).into(),
            ancestors: base.into_iter().flat_map(Class::mro).cloned().collect(),
            subclasses: RefCell::default(),
            attribute_hooks: Cell::default(),
        })
    }

    pub fn name(&self) -> Name {
        self.name.get()
    }

    /// The class, then its ancestors, down to `object`.
    pub fn mro(self: &Rc<Class>) -> impl DoubleEndedIterator<Item = &Rc<Class>> {
        std::iter::once(self).chain(&self.ancestors)
    }

    /// An attribute as it stands in the first class that has it: no descriptor is called.
    pub fn lookup(&self, name: impl Into<Name>) -> Option<Value> {
        self.read(name.into())?.clone_as(Some)
    }

    /// As [`Class::lookup`], with no copy. No Python code may run while the result is held.
    pub(crate) fn read(&self, name: Name) -> Option<Ref<'_, Value>> {
        let (depth, position) = self.place_of(name)?;
        self.ancestor(depth).dict.value_at(position as usize)
    }

    #[inline]
    fn place_of(&self, name: Name) -> Option<Place> {
        let (class, changes) = (self.id, class_changes());
        let index = (name.python_hash() as u64 ^ class.0) as usize % CACHED_LOOKUPS;
        match LOOKUPS.with(|lookups| lookups[index].get()) {
            Some(it) if it.name == name && it.class == class && it.changes == changes => it.place,
            _ => self.search(name, index),
        }
    }

    #[cold]
    fn search(&self, name: Name, index: usize) -> Option<Place> {
        let dicts = std::iter::once(&self.dict).chain(self.ancestors.iter().map(|it| &it.dict));
        let place =
            (0..).zip(dicts).find_map(|(at, dict)| Some((at, dict.position_of(name)? as u32)));
        let cached = CachedLookup { class: self.id, name, changes: class_changes(), place };
        LOOKUPS.with(|lookups| lookups[index].set(Some(cached)));
        place
    }

    /// The built-in class that it has this method from, unless the program has replaced that.
    pub(crate) fn builtin_owner(&self, method: SpecialMethod) -> Option<Type> {
        self.ancestor(self.place_of(method.into())?.0).builtin
    }

    /// The class at this index of its MRO.
    #[inline]
    fn ancestor(&self, depth: u32) -> &Class {
        depth.checked_sub(1).map_or(self, |index| &self.ancestors[index as usize])
    }

    /// Whether the class has no say in what this attribute of an instance is.
    #[inline]
    pub(crate) fn ignores(&self, name: Name) -> bool {
        self.place_of(name).is_none() && !self.has_attribute_hook()
    }

    pub fn special(&self, method: SpecialMethod) -> Option<Value> {
        self.lookup(method)
    }

    /// A special method, if the program has written it.
    pub(crate) fn written(&self, method: SpecialMethod) -> Option<Value> {
        self.special(method).filter(|found| !matches!(found, Value::Builtin(_)))
    }

    /// Whether the program has written `__getattribute__`, `__setattr__` or `__delattr__`.
    #[inline]
    pub(crate) fn has_attribute_hook(&self) -> bool {
        match self.attribute_hooks.get() {
            (found, changes) if changes == class_changes() => found,
            _ => self.find_attribute_hook(),
        }
    }

    #[cold]
    fn find_attribute_hook(&self) -> bool {
        use SpecialMethod::{DelAttr, GetAttribute, SetAttr};
        let found = [GetAttribute, SetAttr, DelAttr].iter().any(|&it| self.written(it).is_some());
        self.attribute_hooks.set((found, class_changes()));
        found
    }

    /// As [`Class::lookup`], with the class that has the attribute.
    pub fn lookup_with_owner(
        self: &Rc<Class>,
        name: impl Into<Name>,
    ) -> Option<(Rc<Class>, Value)> {
        let (depth, position) = self.place_of(name.into())?;
        let owner = self.mro().nth(depth as usize)?;
        Some((owner.clone(), owner.dict.value_at(position as usize)?.clone()))
    }

    pub fn is_subclass(&self, other: &Class) -> bool {
        self.id == other.id || self.ancestors.iter().any(|class| class.id == other.id)
    }

    /// Whether it is, or derives from, a built-in class.
    pub fn extends(&self, builtin: Type) -> bool {
        self.builtin == Some(builtin)
            || self.ancestors.iter().any(|class| class.builtin == Some(builtin))
    }

    /// The direct subclasses, oldest first.
    pub fn subclasses(&self) -> Vec<Rc<Class>> {
        self.subclasses.borrow().iter().filter_map(Weak::upgrade).collect()
    }
}

impl PartialEq for Class {
    fn eq(&self, other: &Class) -> bool {
        self.id == other.id
    }
}

impl Eq for Class {}

impl std::hash::Hash for Class {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.id.hash(state);
    }
}

impl std::fmt::Debug for Class {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.name())
    }
}
