//! Turns the uses of names into variables, captures and globals.

use super::collector::{Access, Collector, Use};
use super::{Binding, MODULE_SCOPE, ScopeId, ScopeKind, Scopes, Variable, VariableId};

impl Scopes {
    pub(super) fn add_variable(&mut self, scope: ScopeId, name: &str) {
        if !self.scopes[scope].variables.contains_key(name) {
            let (bound_once_at, is_bound, first_capture, is_deleted) = Default::default();
            let name = name.to_owned();
            let variable = Variable {
                name: name.clone(),
                scope,
                bound_once_at,
                is_bound,
                first_capture,
                is_deleted,
            };
            let id = self.variables.push(variable);
            self.scopes[scope].variables.insert(name, id);
        }
    }

    fn declare(&mut self, Use { scope: id, name, access, .. }: &Use) {
        let scope = &mut self.scopes[*id];
        let is_outer = scope.globals.contains_key(name) || scope.nonlocals.contains_key(name);
        match scope.kind {
            _ if *access == Access::Read || is_outer => {}
            ScopeKind::Module => {}
            ScopeKind::Class => drop(scope.members.insert(name.clone())),
            _ => self.add_variable(*id, name),
        }
    }

    fn resolve(&mut self, used: &Use) {
        match self.binding(used.scope, &used.name) {
            Binding::Variable(variable) => self.use_variable(variable, used),
            // A class body reads the global of a name that it has not bound yet.
            Binding::Member if used.access != Access::Read => {}
            Binding::Member | Binding::Global => self.use_global(used),
        }
    }

    fn use_global(&mut self, used: &Use) {
        let global = self.globals.entry(used.name.clone()).or_default();
        match used.access {
            Access::Read => global.is_read = true,
            Access::Declare => {}
            Access::Delete => global.bindings += 1,
            Access::Bind { is_import, .. } => {
                global.bindings += 1;
                global.imports += u32::from(is_import);
                if used.scope == MODULE_SCOPE {
                    global.first_bound_at.get_or_insert(used.at);
                }
            }
        }
    }

    fn use_variable(&mut self, id: VariableId, used: &Use) {
        let variable = &mut self.variables[id];
        let (owner, mut host) = (self.scopes[variable.scope].host, self.scopes[used.scope].host);
        match used.access {
            Access::Read => drop(self.variable_reads.insert(used.at)),
            Access::Declare => {}
            Access::Delete => {
                (variable.is_deleted, variable.is_bound, variable.bound_once_at) =
                    (true, true, None);
            }
            Access::Bind { once_at, .. } => {
                let is_first = !std::mem::replace(&mut variable.is_bound, true);
                variable.bound_once_at = once_at.filter(|_| is_first && host == owner);
            }
        }
        while host != owner {
            variable.first_capture =
                Some(variable.first_capture.map_or(used.at, |at| at.min(used.at)));
            self.scopes[host].captured.insert(id);
            host = self.scopes[self.scopes[host].parent.expect("the owner lies further out")].host;
        }
    }
}

impl Collector<'_> {
    pub(super) fn resolve(&mut self) {
        self.uses.iter().for_each(|used| self.result.declare(used));
        self.uses.iter().for_each(|used| self.result.resolve(used));
        for (id, scope) in self.result.scopes.iter().skip(1) {
            for (name, &range) in &scope.nonlocals {
                if self.result.binding(id, name) == Binding::Global {
                    self.error(range, format!("no binding for nonlocal `{name}` found"));
                }
            }
        }
    }
}
