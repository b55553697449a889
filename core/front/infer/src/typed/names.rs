//! The names that functions have in tracebacks and listings.

use kindling_load::{ObjectId, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::program::library::run_time_module;
use crate::typed::TypedBody;
use crate::types::Types;

/// Names functions as tracebacks show them: `Frame.push`, `lists.append`.
pub struct Namer(FxHashMap<ObjectId, String>);
impl Namer {
    pub fn new(types: &Types) -> Namer {
        let mut methods = FxHashMap::default();
        let mut seen = FxHashSet::default();
        let classes = types.classes.defs.values().flat_map(|def| def.object.mro());
        for class in classes.filter(|class| seen.insert(class.id)) {
            for value in class.dict.values().into_iter().filter(|_| class.builtin.is_none()) {
                let functions = match value {
                    Value::StaticMethod(wrapper) | Value::ClassMethod(wrapper) => {
                        vec![wrapper.function.clone()]
                    }
                    Value::Property(property) => {
                        vec![property.getter.clone(), property.setter.clone()]
                    }
                    other => vec![other],
                };
                for function in functions {
                    if let Value::Function(function) = function {
                        methods
                            .entry(function.id)
                            .or_insert_with(|| format!("{}.{}", class.name(), function.name()));
                    }
                }
            }
        }
        Namer(methods)
    }

    pub fn name(&self, body: &TypedBody) -> String {
        let module = run_time_module(&body.function);
        match (self.0.get(&body.function.id), module) {
            (Some(method), _) => method.clone(),
            (None, Some(module)) => format!("{module}.{}", body.function.name()),
            (None, None) => body.function.name().to_string(),
        }
    }

    /// The name with what tells this copy from the others: `lists.append<list[int],int>`.
    pub fn full_name(&self, body: &TypedBody) -> String {
        let name = self.name(body);
        if body.variant.is_empty() { name } else { format!("{name}<{}>", body.variant) }
    }
}
