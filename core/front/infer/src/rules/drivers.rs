//! `jit_merge_point` and `can_enter_jit`.

use kindling_ir::Callback;
use kindling_load::rpython::Intrinsic;
use kindling_load::{Value, closest_name, name_table};
use kindling_syntax::Name;

use crate::errors::RuleResult;
use crate::program::arguments::CallArguments;
use crate::program::library::Library;
use crate::rules::Typer;
use crate::typed::{Action, MergePoint, Operand, PathEnd, TypedPath};
use crate::types::TypeKind;

name_table! {
    /// An attribute of a `JitDriver`, other than its callbacks.
    enum DriverSetting {
        Name = "name",
        Greens = "greens",
        Reds = "reds",
        AutoReds = "autoreds",
        Virtualizables = "virtualizables",
        GreenFields = "green_fields",
    }
}

impl Typer<'_> {
    fn setting(&mut self, driver: &Value, name: &str) -> RuleResult<Value> {
        Ok(self.run(|interpreter| interpreter.find_attr(driver, name))?.unwrap_or_default())
    }

    fn names(&mut self, driver: &Value, role: DriverSetting) -> RuleResult<Vec<Name>> {
        let names = self.setting(driver, role.name())?.as_sequence().unwrap_or_default();
        Ok(names.iter().filter_map(Value::as_str).map(Name::new).collect())
    }

    pub(super) fn driver_call(&mut self, method: Intrinsic, args: &CallArguments) -> RuleResult {
        let [receiver] = args.positional[..] else {
            let error = self.error(format!("`{method}` takes only keyword arguments"));
            return Err(error.help("pass each variable under its own name: `pc=pc`").into());
        };
        let Some(id) = receiver.ty.constant else {
            return Err(self.error(format!("`{method}` needs one constant JitDriver")).into());
        };
        let driver = self.types.constant(id).clone();
        let (mut greens, reds) = (
            self.names(&driver, DriverSetting::Greens)?,
            self.names(&driver, DriverSetting::Reds)?,
        );
        let is_header = method == Intrinsic::CanEnterJit;
        if is_header && args.keywords.is_empty() {
            return self.steps().effect(Action::LoopHeader(id), &[]);
        }
        let values = self.declared_values(method, args, &greens, &reds)?;
        let green_values = &values[..greens.len()];
        if is_header {
            return self.steps().effect(Action::LoopHeader(id), green_values);
        }
        let mut virtualizable = None;
        for name in self.names(&driver, DriverSetting::Virtualizables)? {
            let Some(&(_, value)) = args.keywords.iter().find(|&&(given, _)| given == name) else {
                continue;
            };
            let Some(class) = self.types.virtualizable_class(value) else {
                let complaint =
                    format!("the virtualizable `{name}` must have a class with `_virtualizable_`");
                return Err(self.explain().wrong_type(value, &complaint).into());
            };
            virtualizable = Some((name, class));
        }
        let mut callbacks = Callback::ALL.map(|_| None);
        for (path, role) in callbacks.iter_mut().zip(Callback::ALL) {
            let args = if role.takes_reds() { &values[..] } else { green_values };
            *path = self.callback(&driver, role, args)?;
        }
        // A green field, `frame.code`, is one more green.
        let (mut values, mut fields) = (values, Vec::new());
        for field in self.names(&driver, DriverSetting::GreenFields)? {
            let (red, name) = field.split_once('.').unwrap_or_default();
            let Some(&(_, owner)) = args.keywords.iter().find(|(given, _)| *given == red) else {
                continue;
            };
            values.insert(greens.len(), self.get_attr(owner, Name::new(name))?);
            fields.push((owner, Name::new(name)));
            greens.push(field);
        }
        let point = MergePoint {
            driver: id,
            name: Name::new(
                self.setting(&driver, DriverSetting::Name.name())?.as_str().unwrap_or("jitdriver"),
            ),
            auto_reds: self.setting(&driver, DriverSetting::AutoReds.name())?.as_int() == Some(1),
            callbacks,
            greens,
            reds,
            virtualizable,
        };
        if let Some(body) = self.here.body() {
            self.bodies[body].is_portal = true;
        }
        let done = self.steps().effect(Action::MergePoint(Box::new(point)), &values)?;
        for (owner, name) in fields {
            let value = self.get_attr(owner, name)?;
            self.call_library(Library::Promote, &[value])?;
        }
        Ok(done)
    }

    /// The values that the call passes for the greens, then for the reds.
    fn declared_values(
        &self,
        method: Intrinsic,
        args: &CallArguments,
        greens: &[Name],
        reds: &[Name],
    ) -> RuleResult<Vec<Operand>> {
        let declared = || greens.iter().chain(reds);
        if let Some((extra, _)) =
            args.keywords.iter().find(|(name, _)| !declared().any(|known| known == name))
        {
            let error =
                self.error(format!("`{extra}` is neither a green nor a red of this JitDriver"));
            let help = match closest_name(extra, declared().map(|name| name.as_str())) {
                Some(closest) => format!("did you mean `{closest}`?"),
                None => "list it in the driver's `greens` or `reds`".into(),
            };
            return Err(error.help(help).into());
        }
        let value = |name: &Name| match args.keywords.iter().find(|(given, _)| given == name) {
            Some(&(_, value)) => Ok(value),
            None => {
                let colour = if greens.contains(name) { "green" } else { "red" };
                let error = self.error(format!("`{method}` lacks the {colour} variable `{name}`"));
                Err(error.help(format!("add `{name}={name}`")).into())
            }
        };
        declared().map(value).collect()
    }

    /// A call of one of the driver's functions.
    fn callback(
        &mut self,
        driver: &Value,
        role: Callback,
        args: &[Operand],
    ) -> RuleResult<Option<TypedPath>> {
        let function = self.setting(driver, role.name())?;
        if function.is_none() {
            return Ok(None);
        }
        let raised = self.here.raised;
        let path = self.path(|this| {
            let value = this.call_value(&function, &args.into())?;
            match value.ty.kind.widened() {
                _ if role != Callback::PrintableLocation => this.truth(value).map(PathEnd::Yield),
                TypeKind::Str | TypeKind::None | TypeKind::Unknown => Ok(PathEnd::Yield(value)),
                _ => Err(this
                    .explain()
                    .wrong_type(value, &format!("`{}` must return a str", role.name()))
                    .into()),
            }
        });
        self.here.raised = raised;
        path.map(Some)
    }
}
