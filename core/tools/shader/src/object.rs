//! A module's `shader` object at import time, and the program that is built around it.

use std::rc::Rc;

use kindling_ir::ShaderStage;
use kindling_load::rpython::target;
use kindling_load::{Interpreter, Module, Result, Type, Value};
use kindling_source::{Diagnostic, Sources, Span};

use crate::serializer::MAILBOX;

/// The global that holds the object.
pub(crate) const GLOBAL: &str = "shader";

/// Where `kindling.shader` lies in the built-in library.
const PACKAGE_FOLDER: &str = "kindling/shader/";

pub struct ShaderObject {
    pub module: Rc<Module>,
    /// The entry point of the program in `kindling/shader/stages.py`.
    pub entry_point: Value,
    /// For each method that the object has: the library's wrapper that calls it, and its `def`.
    methods: Vec<(Span, Span)>,
    /// The `def` of `fragment`.
    fragment: Span,
}

/// Whether the module has a shader and no entry point.
pub fn is_only_a_shader(module: &Module) -> bool {
    module.dict.get_name(GLOBAL).is_some() && !target::names_an_entry_point(module)
}

fn definition(vm: &mut Interpreter, object: &Value, stage: ShaderStage) -> Option<Span> {
    let found = vm.get_attr(object, stage.name()).ok()?;
    let function = if let Value::Method(method) = &found { &method.function } else { &found };
    Some(function.as_function()?.code.span)
}

impl ShaderObject {
    pub fn load(vm: &mut Interpreter, module: Rc<Module>) -> Result<ShaderObject> {
        let refuse = |vm: &Interpreter, message: &str| {
            let help =
                "add `shader = Scene()`, for a class that has `def fragment(self, position):`";
            let error = Diagnostic::error(module.start(), message).help(help);
            Err(vm.classes.refusal(Type::TypeError, error))
        };
        let Some(object) = module.dict.get_name(GLOBAL) else {
            return refuse(vm, "this module has no `shader`");
        };
        let is_instance = matches!(object, Value::Instance(_));
        let Some(fragment) = definition(vm, &object, ShaderStage::Fragment).filter(|_| is_instance)
        else {
            return refuse(vm, "`shader` is no instance with a method `fragment`");
        };
        let args = [object.clone(), Value::Int(MAILBOX.into())];
        let entry_point = vm.call_library("kindling.shader.stages", "entry_point", &args)?;
        let mut methods = Vec::new();
        for &stage in ShaderStage::ALL {
            let wrapper = vm.get_attr(&entry_point, stage.name())?;
            let wrapper = wrapper.as_function().map(|function| function.code.extent());
            methods.extend(wrapper.zip(definition(vm, &object, stage)));
        }
        Ok(ShaderObject { module, entry_point, methods, fragment })
    }

    /// Moves an error out of the library, whose lines are of no help to the user. An error in the
    /// wrapper of a method is shown at that method, and any other at `fragment`.
    pub fn blame(&self, error: &mut Diagnostic, sources: &Sources) {
        let is_ours =
            |file| sources.file(file).is_some_and(|it| it.path.starts_with(PACKAGE_FOLDER));
        error.library_notes.retain(|&(file, _)| !is_ours(file));
        if sources.is_builtin(error.span) {
            let Span { file, start, end } = error.span;
            let encloses = |it: &Span| it.file == file && it.start <= start && end <= it.end;
            let method = self.methods.iter().find(|(wrapper, _)| encloses(wrapper));
            error.span = method.map_or(self.fragment, |&(_, definition)| definition);
            error.labels.retain(|label| !sources.is_builtin(label.span));
        }
    }
}
