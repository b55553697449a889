//! What an application gives a VM: its imports, its system and its limits.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::time::Duration;

use kindling_core::interface::{Interface, ValueKind};
use kindling_core::{JitMode, Options, System};

use super::error::{Error, Source};
use super::values::{FromValue, IntoValue, Value, convert, for_each_arity};
use super::{Caller, Sandbox};

pub(super) type Function = Box<dyn Fn(&mut Caller, Vec<Value>) -> Result<Value, Source>>;

/// A function, and for each of its parameters whether that accepts a kind.
pub struct Erased(Function, Vec<fn(ValueKind) -> bool>);

/// By default it gives no import, an empty [`Sandbox`], and no limit.
pub struct Host {
    imports: BTreeMap<String, Erased>,
    pub(super) system: Rc<dyn System>,
    pub(super) options: Options,
}

impl Default for Host {
    fn default() -> Host {
        let (imports, options) = Default::default();
        Host { imports, system: Rc::new(Sandbox::new()), options }
    }
}

impl Host {
    /// The default.
    pub fn new() -> Host {
        Host::default()
    }

    /// Supplies the extern of that name.
    pub fn import<Shape>(mut self, name: &str, function: impl Import<Shape>) -> Host {
        self.imports.insert(name.into(), function.erase());
        self
    }

    /// The VM's files, variables and streams: a [`Sandbox`], your own, or all of the process's with a
    /// [`NativeSystem`](crate::NativeSystem).
    pub fn system(self, system: impl System + 'static) -> Host {
        Host { system: Rc::new(system), ..self }
    }

    /// Beyond so many bytes, the program gets a `MemoryError`.
    pub fn max_memory(mut self, bytes: u64) -> Host {
        self.options.max_memory = Some(bytes);
        self
    }

    /// A call that takes longer, with its imports, ends the VM.
    pub fn timeout(mut self, limit: Duration) -> Host {
        self.options.timeout = Some(limit.as_secs_f64());
        self
    }

    /// Switches the JIT off, or sets its parameters.
    pub fn jit(mut self, mode: JitMode) -> Host {
        self.options.jit = mode;
        self
    }

    /// The function for each extern, in order.
    pub(super) fn link(&mut self, interface: &Interface) -> Result<Vec<Function>, Error> {
        interface.check_imports(|name| self.imports.contains_key(name)).map_err(Error::usage)?;
        let mut functions = Vec::new();
        for declared in &interface.externs {
            let (name, count) = (&declared.name, declared.params.len());
            let Erased(function, params) = self.imports.remove(name).expect("it was checked");
            if params.len() != count {
                let given = params.len();
                let message =
                    format!("`{name}` has {count} parameters, and its import has {given}");
                return Err(Error::usage(message));
            }
            if let Some(((param, ty), _)) =
                declared.params.iter().zip(params).find(|((_, ty), accepts)| !accepts(ty.kind))
            {
                let kind = interface.name_of(ty.kind);
                let message =
                    format!("`{param}` of `{name}` is {kind}, which its import can't take");
                return Err(Error::usage(message));
            }
            functions.push(function);
        }
        Ok(functions)
    }
}

/// What an import may return: a value, or a `Result` of one. The program gets an error as a `HostError`.
pub trait ImportResult {
    #[doc(hidden)]
    fn into_result(self) -> Result<Value, Source>;
}

impl<T: IntoValue> ImportResult for T {
    fn into_result(self) -> Result<Value, Source> {
        Ok(self.into_value())
    }
}

impl<T: IntoValue, E: Into<Source>> ImportResult for Result<T, E> {
    fn into_result(self) -> Result<Value, Source> {
        self.map(T::into_value).map_err(E::into)
    }
}

/// A closure of up to eight [`FromValue`] parameters. Before those it may take a `&mut` [`Caller`],
/// to call exports in its turn.
pub trait Import<Shape> {
    #[doc(hidden)]
    fn erase(self) -> Erased;
}

/// The shape of an import that takes a [`Caller`].
pub struct Reentrant<Shape>(Shape);

fn next<T: FromValue>(args: &mut impl Iterator<Item = (usize, Value)>) -> Result<T, Source> {
    let (index, value) = args.next().expect("the count was checked");
    convert(value).map_err(|why| format!("argument {} of an import {why}", index + 1).into())
}

macro_rules! imports {
    ($($type:ident $name:ident)*) => {
        impl<Z, R: ImportResult, $($type: FromValue),*> Import<Reentrant<($($type,)*)>> for Z
        where
            Z: Fn(&mut Caller, $($type),*) -> R + 'static,
        {
            fn erase(self) -> Erased {
                let function: Function = Box::new(move |caller, args| {
                    let _args = &mut args.into_iter().enumerate();
                    self(caller, $(next::<$type>(_args)?),*).into_result()
                });
                Erased(function, vec![$($type::accepts),*])
            }
        }

        impl<Z, R: ImportResult, $($type: FromValue),*> Import<($($type,)*)> for Z
        where
            Z: Fn($($type),*) -> R + 'static,
        {
            fn erase(self) -> Erased {
                let function = move |_: &mut Caller, $($name),*| self($($name),*);
                Import::<Reentrant<($($type,)*)>>::erase(function)
            }
        }
    };
}

for_each_arity!(imports);
