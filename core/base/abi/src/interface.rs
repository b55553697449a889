//! What a program offers its host and asks of it: the exports and externs of `kindling.embed`.
//!
//! A call in either direction has its values in the [mailbox](crate::cell::MAILBOX), one to a slot. A float
//! is its bits. A handle is its class in the high half, and its place in the guest's table in the low.
//! For a string, the guest's slot has its length and the bytes are a reply, and the host gets it
//! through `give_text`. `None` is [`NO_VALUE`].

use serde::Serialize;

pub const NO_VALUE: u64 = u64::MAX;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Interface {
    pub exports: Vec<Prototype>,
    pub externs: Vec<Prototype>,
    /// The classes that those name, each after its ancestors.
    pub classes: Vec<HandleClass>,
    /// The program can be started, and not run.
    pub lacks_entry_point: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Prototype {
    pub name: String,
    pub params: Vec<(String, ValueType)>,
    pub result: ValueType,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct HandleClass {
    pub name: String,
    /// The nearest of its ancestors that is in the interface.
    pub parent: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct ValueType {
    pub kind: ValueKind,
    /// Whether the host may pass `None`. The guest may do that for any string or object.
    pub is_optional: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum ValueKind {
    None,
    Bool,
    Int,
    Float,
    Str,
    Bytes,
    /// An index into [`Interface::classes`].
    Handle(u32),
}

impl ValueKind {
    /// The kinds that are no class, by their names in Python.
    pub const NAMED: [(&str, ValueKind); 6] = [
        ("None", ValueKind::None),
        ("bool", ValueKind::Bool),
        ("int", ValueKind::Int),
        ("float", ValueKind::Float),
        ("str", ValueKind::Str),
        ("bytes", ValueKind::Bytes),
    ];
}

impl Interface {
    pub fn is_subclass(&self, class: u32, ancestor: u32) -> bool {
        let parent = |&class: &u32| self.classes[class as usize].parent;
        std::iter::successors(Some(class), parent).any(|it| it == ancestor)
    }

    /// Names the externs that a host has no import for.
    pub fn check_imports(&self, has: impl Fn(&str) -> bool) -> Result<(), String> {
        let missing = self.externs.iter().filter(|it| !has(&it.name));
        match missing.map(|it| format!("`{}`", it.name)).collect::<Vec<_>>().join(", ") {
            names if names.is_empty() => Ok(()),
            names => Err(format!(
                "the program needs an import for each extern, and has none for {names}"
            )),
        }
    }

    pub fn name_of(&self, kind: ValueKind) -> &str {
        match kind {
            ValueKind::Handle(class) => &self.classes[class as usize].name,
            _ => ValueKind::NAMED.iter().find(|row| row.1 == kind).expect("all are listed").0,
        }
    }
}
