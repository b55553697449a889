//! What each name of a module refers to.

mod checks;
mod collector;
mod resolution;

use std::borrow::Cow;

pub use collector::bound_name;
use cranelift_entity::{PrimaryMap, entity_impl};
use indexmap::{IndexMap, IndexSet};
use kindling_source::{Diagnostic, FileId};
use ruff_python_ast::Stmt;
use ruff_text_size::{TextRange, TextSize};
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct ScopeId(u32);
entity_impl!(ScopeId, "scope");

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct VariableId(u32);
entity_impl!(VariableId, "variable");

pub const MODULE_SCOPE: ScopeId = ScopeId(0);
/// The variable through which a method knows its class.
pub const CLASS_CELL: &str = "__class__";

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum ScopeKind {
    Module,
    Class,
    /// Also a lambda, a generator expression, and the value of a `type` statement.
    Function,
    /// A list, set or dict comprehension, whose code stands in the function around it.
    Comprehension,
    /// The parameters of a generic function, class or alias. Their code stands outside too.
    TypeParameters,
}

pub struct Scope {
    pub kind: ScopeKind,
    pub parent: Option<ScopeId>,
    /// The scope whose function has its code: itself, if it has a function.
    pub host: ScopeId,
    /// The innermost class, whose name private names take.
    class_name: Option<String>,
    pub variables: IndexMap<String, VariableId>,
    /// The names that a class body binds.
    pub members: FxHashSet<String>,
    globals: FxHashMap<String, TextRange>,
    nonlocals: IndexMap<String, TextRange>,
    /// The variables of outer functions that it or a function in it uses.
    pub captured: IndexSet<VariableId>,
    pub is_generator: bool,
    /// Whether it has an annotated assignment to a plain name.
    pub has_annotations: bool,
}

pub struct Variable {
    pub name: String,
    pub scope: ScopeId,
    /// Where its one binding is complete, if it has just one and that can't run twice.
    bound_once_at: Option<TextSize>,
    is_bound: bool,
    first_capture: Option<TextSize>,
    /// Whether `del` or the end of an `except` may unbind it.
    pub is_deleted: bool,
}

impl Variable {
    /// Whether closures must share it. They can have a copy of one that no longer changes.
    pub fn is_shared(&self) -> bool {
        self.first_capture.is_some_and(|capture| self.bound_once_at.is_none_or(|at| at > capture))
    }

    pub fn never_changes(&self) -> bool {
        self.bound_once_at.is_some()
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Binding {
    Variable(VariableId),
    /// In the namespace of the class that is being made, or else a global.
    Member,
    Global,
}

/// What a module does with one of its globals.
#[derive(Default)]
struct GlobalUse {
    bindings: u32,
    imports: u32,
    is_read: bool,
    first_bound_at: Option<TextSize>,
}

#[derive(Default)]
pub struct Scopes {
    pub scopes: PrimaryMap<ScopeId, Scope>,
    pub variables: PrimaryMap<VariableId, Variable>,
    by_node: FxHashMap<(TextRange, ScopeKind), ScopeId>,
    globals: IndexMap<String, GlobalUse>,
    /// The starts of the names that are read as variables.
    variable_reads: FxHashSet<TextSize>,
    /// The globals that a `def` binds.
    pub functions: FxHashSet<String>,
    pub has_star_import: bool,
    pub has_lazy_annotations: bool,
    pub is_too_deep: bool,
}

impl Scopes {
    pub fn of(body: &[Stmt], file: FileId, text: &str, errors: &mut Vec<Diagnostic>) -> Scopes {
        collector::collect(body, file, text, errors)
    }

    /// The scope that a node opens.
    pub fn opened_by(&self, node: TextRange, kind: ScopeKind) -> ScopeId {
        self.by_node[&(node, kind)]
    }

    /// A private name, as the code of a scope means it.
    pub fn mangled<'n>(&self, scope: ScopeId, name: &'n str) -> Cow<'n, str> {
        let class =
            self.scopes[scope].class_name.as_deref().unwrap_or_default().trim_start_matches('_');
        if class.is_empty() || !name.starts_with("__") || name.ends_with("__") {
            return name.into();
        }
        format!("_{class}{name}").into()
    }

    /// Takes a mangled name.
    pub fn binding(&self, scope: ScopeId, name: &str) -> Binding {
        let mut sees_members = true;
        for scope in std::iter::successors(Some(scope), |&it| self.scopes[it].parent) {
            let scope = &self.scopes[scope];
            if scope.kind == ScopeKind::Class && sees_members && scope.members.contains(name) {
                return Binding::Member;
            }
            let is_visible = scope.kind != ScopeKind::Class || sees_members;
            if is_visible && scope.globals.contains_key(name) {
                break;
            }
            // The one variable of a class is for the scopes in it.
            if (scope.kind != ScopeKind::Class || !sees_members)
                && let Some(&variable) = scope.variables.get(name)
            {
                return Binding::Variable(variable);
            }
            sees_members &= scope.kind == ScopeKind::TypeParameters;
        }
        Binding::Global
    }

    pub fn is_variable_read(&self, start: TextSize) -> bool {
        self.variable_reads.contains(&start)
    }

    pub fn binds_global(&self, name: &str) -> bool {
        self.globals.get(name).is_some_and(|it| it.bindings > 0)
    }

    pub fn binds_global_before(&self, name: &str, place: TextSize) -> bool {
        self.globals.get(name).and_then(|it| it.first_bound_at).is_some_and(|at| at <= place)
    }

    pub fn reads_global(&self, name: &str) -> bool {
        self.globals.get(name).is_some_and(|it| it.is_read)
    }

    pub fn is_imported_once(&self, name: &str) -> bool {
        self.globals.get(name).is_some_and(|it| it.imports == 1 && it.bindings == 1)
    }

    /// Whether imports bind the global, and nothing else does.
    pub fn is_imported(&self, name: &str) -> bool {
        self.globals.get(name).is_some_and(|it| it.imports > 0 && it.imports == it.bindings)
    }
}
