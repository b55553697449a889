//! The built-in classes of one interpreter, and the exceptions that are made from them.

use std::rc::Rc;

use kindling_source::Diagnostic;
use kindling_syntax::Name;
use kindling_system::Errno;

use crate::builtins::initialize_exception;
use crate::objects::exception::ErrorDetail;
use crate::{Class, Exception, Instance, Type, Value};

/// The class object of each [`Type`]. A clone shares them.
#[derive(Clone)]
pub struct BuiltinClasses(Rc<[Rc<Class>]>);

impl BuiltinClasses {
    /// The classes have no methods until `builtins::install` adds them.
    pub(super) fn new() -> BuiltinClasses {
        let mut classes: Vec<Rc<Class>> = Vec::with_capacity(Type::ALL.len());
        for &builtin in Type::ALL {
            let base = builtin.base().map(|base| &classes[base as usize]);
            classes.push(Class::new_builtin(builtin, base));
        }
        BuiltinClasses(classes.into())
    }

    #[inline]
    pub(crate) fn get(&self, builtin: Type) -> &Rc<Class> {
        &self.0[builtin as usize]
    }

    pub(super) fn of(&self, value: &Value) -> Rc<Class> {
        match value {
            Value::Instance(instance) => instance.class(),
            Value::Class(class) if let Some(metaclass) = &class.metaclass => metaclass.clone(),
            _ => self.get(value.builtin_type()).clone(),
        }
    }

    pub(crate) fn type_name(&self, value: &Value) -> &'static str {
        self.of(value).name().as_str()
    }

    /// Empties the dict of every class, the program's own too, to break the cycles through them.
    pub(super) fn clear(&self) {
        let mut classes = self.0.to_vec();
        while let Some(class) = classes.pop() {
            classes.extend(class.subclasses.take().iter().filter_map(|class| class.upgrade()));
            class.dict.clear();
        }
    }

    fn raised(&self, class: Type, args: &[Value], detail: ErrorDetail) -> Exception {
        let instance = Instance::new(self.get(class).clone(), None);
        initialize_exception(&instance, args);
        Exception::new(instance, detail)
    }

    #[cold]
    pub(crate) fn error(&self, class: Type, message: impl AsRef<str>) -> Exception {
        self.detailed_error(class, message.as_ref(), ErrorDetail::None)
    }

    pub(crate) fn detailed_error(
        &self,
        class: Type,
        message: &str,
        detail: ErrorDetail,
    ) -> Exception {
        self.raised(class, &[Value::str(message)], detail)
    }

    pub(crate) fn error_with_args(&self, class: Type, args: &[Value]) -> Exception {
        self.raised(class, args, ErrorDetail::None)
    }

    /// An exception that is reported as `diagnostic` if nothing catches it.
    pub fn refusal(&self, class: Type, diagnostic: Diagnostic) -> Exception {
        let message = diagnostic.message.clone();
        self.detailed_error(class, &message, ErrorDetail::Diagnostic(Box::new(diagnostic)))
    }

    pub(crate) fn os_error(&self, errno: Errno) -> Exception {
        let args = [Value::Int(errno.0.into()), Value::str(errno.to_string())];
        self.error_with_args(Type::OSError, &args)
    }

    #[cold]
    pub(crate) fn unbound_local(&self, name: Name) -> Exception {
        let message = format!("local variable '{name}' referenced before assignment");
        self.error(Type::UnboundLocalError, message)
    }

    pub(crate) fn key_error(&self, key: &Value) -> Exception {
        self.error_with_args(Type::KeyError, std::slice::from_ref(key))
    }

    pub(crate) fn no_attribute(&self, value: &Value, name: &str) -> Exception {
        let subject = match value {
            Value::Class(class) => format!("type object '{}'", class.name()),
            Value::Module(module) => format!("module '{}'", module.name),
            _ => format!("'{}' object", self.type_name(value)),
        };
        let detail = ErrorDetail::NoAttribute(value.clone(), name.to_owned());
        self.detailed_error(
            Type::AttributeError,
            &format!("{subject} has no attribute '{name}'"),
            detail,
        )
    }
}
