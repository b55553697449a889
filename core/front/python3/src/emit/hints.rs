//! The hints of `kindling.jit`, which are read from the source.

use kindling_source::Diagnostic;
use ruff_python_ast::{self as ast, Expr};

use super::calls::MOST_DIRECT;
use super::literals;
use super::writer::{Code, Writer};
use crate::reach::Driver;
use crate::scopes::Binding;

/// The module whose names are hints.
const HINTS: &str = "kindling.jit";

impl<'a> Writer<'_, 'a> {
    fn hint_named<'e>(&self, expression: &'e Expr) -> Option<&'e str>
    where
        'a: 'e,
    {
        self.output.reach.member_named(self.output.modules, self.module, expression, HINTS)
    }

    /// Applies the decorators that are hints to the RPython function of a `def`.
    pub fn mark_function(&mut self, entry: &str, def: &'a ast::StmtFunctionDef) {
        for decorator in &def.decorator_list {
            let line = match self.hint_named(&decorator.expression) {
                Some(hint @ ("unroll_safe" | "dont_look_inside")) => format!("jit.{hint}({entry})"),
                Some("elidable" | "purefunction") if def.parameters.len() <= MOST_DIRECT => {
                    format!("{entry} = elidable_entry({entry}, {})", def.parameters.len())
                }
                Some("elidable" | "purefunction") => {
                    self.warn(
                        decorator,
                        &format!(
                            "a function of more than {MOST_DIRECT} parameters is never elided"
                        ),
                    );
                    continue;
                }
                _ => continue,
            };
            self.add_to_output(line);
        }
    }

    fn warn(&mut self, node: impl ruff_text_size::Ranged, message: &str) {
        self.output.warnings.push(Diagnostic::warning(self.module.span(node), message));
    }

    /// A call that is a hint.
    pub fn hint_call(&mut self, call: &'a ast::ExprCall) -> Option<Code> {
        let is_set = |name| {
            call.arguments
                .find_keyword(name)
                .is_some_and(|it| self.known_truth(&it.value) == Some(true))
        };
        if let Some(method) = call.func.as_attribute_expr().filter(|_| self.module.is_users()) {
            match method.attr.as_str() {
                "jit_merge_point" => return self.merge_point(call, &method.value),
                "can_enter_jit" | "loop_header" => {
                    let driver = self.output.reach.driver(self.module, &method.value)?;
                    call.arguments.keywords.iter().for_each(|it| self.discard(&it.value));
                    let driver = self.driver_constant(driver)?;
                    self.line(format!("{driver}.loop_header()"));
                    return Some(Code::stable("NONE"));
                }
                _ => {}
            }
        }
        let function = match (self.hint_named(&call.func)?, &*call.arguments.args) {
            ("promote", [_]) => "promoted",
            ("hint", [_]) if is_set("promote") => "promoted",
            ("promote_string" | "promote_unicode", [_]) => "promoted_text",
            ("hint", [_]) if is_set("promote_string") || is_set("promote_unicode") => {
                "promoted_text"
            }
            ("hint", [value]) => return Some(self.value(value)),
            ("we_are_jitted", []) => return Some("boolean(jit.we_are_jitted())".to_owned().into()),
            ("isconstant", [value]) => {
                return Some(format!("boolean(is_constant({}))", self.value(value)).into());
            }
            ("isvirtual", [value]) => {
                return Some(format!("boolean(jit.isvirtual({}))", self.value(value)).into());
            }
            ("set_user_param", [_, text]) => {
                let site = self.site(call);
                return Some(self.operate("set_parameters", site, [text]));
            }
            ("set_param", [_, name, value]) => {
                let (site, parts) = (self.site(call), self.values([name, value]));
                let [name, value] =
                    [0, 1].map(|index| format!("plain_piece({site}, {})", parts[index]));
                return Some(
                    format!("set_parameters({site}, joined_string([{name}, u'=', {value}]))")
                        .into(),
                );
            }
            _ => return None,
        };
        Some(format!("{function}({})", self.value(&call.arguments.args[0])).into())
    }

    fn driver_constant(&mut self, driver: &Driver) -> Option<Code> {
        let (module, name) =
            (self.output.modules.all[driver.module], literals::bytes(driver.name.as_bytes()));
        let holder = match driver.has_location && module.scopes.binds_global(&driver.name) {
            true => format!(
                "global_of({}, {})",
                super::module_name(module),
                literals::text(&driver.name)
            ),
            false => "None".into(),
        };
        // Two drivers may be alike in all but their modules.
        let maker = format!(
            "driver({name}, {}, {holder})  # of {}",
            driver.greens.as_ref()?.len(),
            super::module_name(module)
        );
        Some(self.output.pool.add('D', maker))
    }

    fn merge_point(&mut self, call: &'a ast::ExprCall, receiver: &Expr) -> Option<Code> {
        let Some(driver) = self.output.reach.driver(self.module, receiver) else {
            self.warn(receiver, "this merge point does nothing: assign its `JitDriver(...)` to a name, and use that here");
            return None;
        };
        let (Some(greens), Some(constant)) = (&driver.greens, self.driver_constant(driver)) else {
            return Some(self.refuse(
                receiver,
                "this driver's greens are not written out",
                "write `greens=[\"pc\", \"code\"]`",
            ));
        };
        if self.scopes().scopes[self.scope].is_generator {
            return Some(self.refuse(
                call,
                "a generator can't have a merge point",
                "move the loop into a plain function",
            ));
        }
        let given: Vec<_> =
            call.arguments.keywords.iter().map(|it| (it, self.held(&it.value))).collect();
        let (mut arguments, mut rebuilt) = (Vec::new(), Vec::new());
        for (index, green) in greens.iter().enumerate() {
            let mut path = green.split('.');
            let owner = path.next();
            let Some((keyword, value)) = given.iter().find(|it| it.0.arg.as_deref() == owner)
            else {
                let message = format!("this merge point is not given the green `{green}`");
                return Some(self.refuse(call, &message, "pass it by name"));
            };
            let (mut value, site) = (value.clone(), self.site(call));
            for attribute in path {
                let attribute = self.attribute_name(attribute);
                value = self.hold(format!("load_attr({site}, {value}, {attribute})"));
            }
            let [bits, object] =
                ["bits", "object"].map(|part| self.hold(format!("{part}_of({value})")));
            arguments.push(format!("bits{index}={bits}, object{index}={object}"));
            rebuilt.push((&keyword.value, green.split_once('.').map(|it| it.1), bits, object));
        }
        self.line(format!("{constant}.jit_merge_point({})", arguments.join(", ")));
        for (expression, field, bits, object) in rebuilt {
            self.rebuild_green(expression, field, &format!("{bits}, {object}"));
        }
        Some(Code::stable("NONE"))
    }

    /// Puts a green back where it was read from, so that the trace finds a constant there.
    fn rebuild_green(&mut self, expression: &'a Expr, field: Option<&str>, parts: &str) {
        let (owner, attribute) = match (expression, field) {
            (Expr::Attribute(it), None) => (&*it.value, Some(it.attr.as_str())),
            (_, Some(field)) if field.contains('.') => return,
            _ => (expression, field),
        };
        let Some(name) = owner.as_name_expr().map(|it| self.scopes().mangled(self.scope, &it.id))
        else {
            return;
        };
        let Binding::Variable(variable) = self.scopes().binding(self.scope, &name) else { return };
        match attribute {
            None => self.store_variable(variable, &format!("from_parts({parts})").into()),
            Some(attribute) => {
                let (owner, attribute) = (self.value(owner), self.attribute_name(attribute));
                self.line(format!("know_attribute({owner}, {attribute}, {parts})"));
            }
        }
    }
}
