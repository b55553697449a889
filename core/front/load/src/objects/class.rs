//! Classes, and the order in which their attributes are looked up.

use std::cell::{Cell, RefCell};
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

impl Class {
    pub(crate) fn new_builtin(builtin: Type, base: Option<&Rc<Class>>) -> Rc<Class> {
        Rc::new(Class {
            id: ObjectId::next(),
            bases: base.into_iter().cloned().collect(),
            dict: Dict::new(),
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
        self.inherited(name.into())
    }

    fn inherited(&self, name: Name) -> Option<Value> {
        let ancestors = || self.ancestors.iter().find_map(|class| class.dict.get_name(name));
        self.dict.get_name(name).or_else(ancestors)
    }

    pub fn special(&self, method: SpecialMethod) -> Option<Value> {
        self.lookup(method)
    }

    /// A special method, if the program has written it.
    pub(crate) fn written(&self, method: SpecialMethod) -> Option<Value> {
        self.special(method).filter(|found| !matches!(found, Value::Builtin(_)))
    }

    /// Whether the program has written `__getattribute__`, `__setattr__` or `__delattr__`.
    pub(crate) fn has_attribute_hook(&self) -> bool {
        use SpecialMethod::{DelAttr, GetAttribute, SetAttr};
        if self.attribute_hooks.get().1 != class_changes() {
            let found =
                [GetAttribute, SetAttr, DelAttr].iter().any(|&it| self.written(it).is_some());
            self.attribute_hooks.set((found, class_changes()));
        }
        self.attribute_hooks.get().0
    }

    /// As [`Class::lookup`], with the class that has the attribute.
    pub fn lookup_with_owner(
        self: &Rc<Class>,
        name: impl Into<Name>,
    ) -> Option<(Rc<Class>, Value)> {
        let name = name.into();
        self.mro().find_map(|class| class.dict.get_name(name).map(|found| (class.clone(), found)))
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
