//! The module `_host`: the [`System`] and the C math library, for `os`, `time` and `math`.
//!
//! A failing call raises `OSError`. The math functions never raise: they give what C gives.

use std::io::SeekFrom;
use std::rc::Rc;

use super::Table;
use crate::ir::Gc;
use crate::load::{Exception, Interpreter, Module, Result, Type, Value};
use crate::system::{Errno, Metadata, OpenMode};
use crate::{System, abi, float_text};

type Outcome<T = Value> = std::result::Result<T, Errno>;

/// The most that one `read` asks for.
const MAX_READ: i64 = 1 << 24;

pub(in crate::load) fn describe_errno(errno: i32) -> String {
    let known = match errno {
        1 => "Operation not permitted",
        2 => "No such file or directory",
        4 => "Interrupted system call",
        5 => "Input/output error",
        9 => "Bad file descriptor",
        11 => "Resource temporarily unavailable",
        12 => "Cannot allocate memory",
        13 => "Permission denied",
        17 => "File exists",
        20 => "Not a directory",
        21 => "Is a directory",
        22 => "Invalid argument",
        24 => "Too many open files",
        28 => "No space left on device",
        29 => "Illegal seek",
        32 => "Broken pipe",
        39 => "Directory not empty",
        _ => return format!("Unknown error {errno}"),
    };
    known.to_owned()
}

impl Interpreter {
    pub(in crate::load) fn os_error(&self, Errno(errno): Errno) -> Exception {
        self.error_with_args(
            Type::OSError,
            &[Value::Int(errno.into()), Value::str(describe_errno(errno))],
        )
    }
}

fn stat(metadata: Metadata) -> Value {
    Value::tuple([
        metadata.is_directory.into(),
        Value::Int(metadata.size as i64),
        metadata.modified.into(),
    ])
}

/// From Linux's `O_*` flags.
fn open_mode(flags: i64) -> OpenMode {
    let has = |flag: i64| flags & flag != 0;
    OpenMode {
        read: flags & 3 != 1,
        write: has(3),
        create: has(0o100),
        exclusive: has(0o200),
        truncate: has(0o1000),
        append: has(0o2000),
    }
}

/// Calls the system with the descriptor that is the first argument.
fn on_descriptor(
    vm: &mut Interpreter,
    args: &[Value],
    call: impl FnOnce(&dyn System, i32) -> Outcome,
) -> Result {
    let descriptor = i32::try_from(vm.int(&args[0])?).unwrap_or(-1);
    call(&*vm.system, descriptor).map_err(|errno| vm.os_error(errno))
}

/// Calls the system with the path that is the first argument.
fn on_path(
    vm: &mut Interpreter,
    args: &[Value],
    call: impl FnOnce(&dyn System, &str) -> Outcome,
) -> Result {
    let path = vm.string(&args[0])?;
    call(&*vm.system, &path).map_err(|errno| vm.os_error(errno))
}

fn done((): ()) -> Value {
    Value::None
}

fn paths(table: &Table) {
    type Call = fn(&dyn System, &str) -> Outcome;
    let calls: [(_, Call); 6] = [
        ("read_file", |system, path| system.read_file(path).map(Value::str)),
        ("stat", |system, path| system.metadata(path).map(stat)),
        ("listdir", |system, path| {
            Ok(Value::list(system.list_directory(path)?.iter().map(Value::str)))
        }),
        ("mkdir", |system, path| system.create_directory(path).map(done)),
        ("rmdir", |system, path| system.remove_directory(path).map(done)),
        ("unlink", |system, path| system.remove_file(path).map(done)),
    ];
    for (name, call) in calls {
        table.def_named(name, "path", move |vm, args| on_path(vm, args, call));
    }
    table.def("rename(old, new)", |vm, args| {
        let new = vm.string(&args[1])?;
        on_path(vm, args, |system, old| system.rename(old, &new).map(done))
    });
    table.def("open(path, flags)", |vm, args| {
        let mode = open_mode(vm.int(&args[1])?);
        on_path(vm, args, |system, path| Ok(Value::Int(system.open(path, mode)?.into())))
    });
    table.def("getcwd()", |vm, _| Ok(Value::str(vm.system.current_directory())));
}

fn descriptors(table: &Table) {
    table.def("close(fd)", |vm, args| {
        on_descriptor(vm, args, |system, fd| system.close(fd).map(done))
    });
    table.def("fstat(fd)", |vm, args| {
        on_descriptor(vm, args, |system, fd| system.descriptor_metadata(fd).map(stat))
    });
    table.def("isatty(fd)", |vm, args| {
        on_descriptor(vm, args, |system, fd| Ok(system.is_terminal(fd).into()))
    });
    table.def("read(fd, count)", |vm, args| {
        let count = usize::try_from(vm.int(&args[1])?.min(MAX_READ));
        on_descriptor(vm, args, |system, fd| {
            let mut buffer = vec![0; count.map_err(|_| Errno::INVALID)?];
            system.read(fd, &mut buffer).map(|count| Value::str(&buffer[..count]))
        })
    });
    table.def("write(fd, data)", |vm, args| {
        let bytes = vm.text::<u8>(&args[1])?;
        // The standard output belongs to the translated program.
        on_descriptor(vm, args, |system, fd| {
            system.write(if fd == 1 { 2 } else { fd }, &bytes).map(|()| bytes.len().into())
        })
    });
    table.def("lseek(fd, offset, whence)", |vm, args| {
        let (offset, whence) = (vm.int(&args[1])?, vm.int(&args[2])?);
        on_descriptor(vm, args, |system, fd| {
            let to = match whence {
                0 if offset >= 0 => SeekFrom::Start(offset as u64),
                1 => SeekFrom::Current(offset),
                2 => SeekFrom::End(offset),
                _ => return Err(Errno::INVALID),
            };
            Ok(Value::Int(system.seek(fd, to)? as i64))
        })
    });
}

fn process(table: &Table) {
    table.def("environ()", |vm, _| {
        let pair = |(name, value)| Value::tuple([Value::str(name), Value::str(value)]);
        Ok(Value::list(vm.system.environment().into_iter().map(pair)))
    });
    table.def("strerror(errno)", |vm, args| {
        Ok(Value::str(describe_errno(vm.int(&args[0])? as i32)))
    });
    table.def("time()", |vm, _| Ok(vm.system.time().into()));
    table.def("clock()", |vm, _| Ok((vm.system.now_ms() / 1000.0).into()));
    table.def("sleep(seconds)", |vm, args| {
        let left =
            vm.config.deadline_ms.map_or(f64::MAX, |deadline| deadline - vm.system.now_ms() + 1.0);
        let seconds = vm.float(&args[0])?.max(0.0).min(left / 1000.0);
        vm.system.sleep(seconds.clamp(0.0, u32::MAX.into()));
        vm.poll().map(done)
    });
}

fn math(table: &Table) {
    macro_rules! libm {
        ($params:literal $args:tt: $($name:ident)*) => {$(libm!(@one $params $name $args);)*};
        (@one $params:literal $name:ident [$($index:literal)*]) => {
            table.def_named(stringify!($name), $params, |vm, args| {
                Ok(libm::$name($(vm.float(&args[$index])?),*).into())
            })
        };
    }
    libm!("x" [0]: sqrt exp expm1 log log1p log2 log10 sin cos tan asin acos atan sinh cosh tanh);
    libm!("x" [0]: asinh acosh atanh floor ceil trunc fabs erf erfc lgamma);
    libm!("x, y" [0 1]: pow fmod atan2 hypot copysign nextafter);
    table.def("gamma(x)", |vm, args| Ok(libm::tgamma(vm.float(&args[0])?).into()));
    table.def("ldexp(x, exponent)", |vm, args| {
        let exponent = vm.clamped_int(&args[1])?.clamp(-9999, 9999) as i32;
        Ok(libm::ldexp(vm.float(&args[0])?, exponent).into())
    });
    table.def("frexp(x)", |vm, args| {
        let (mantissa, exponent) = libm::frexp(vm.float(&args[0])?);
        Ok(Value::tuple([mantissa.into(), Value::Int(exponent.into())]))
    });
    table.def("modf(x)", |vm, args| {
        Ok(Value::tuple(<[f64; 2]>::from(libm::modf(vm.float(&args[0])?)).map(Value::Float)))
    });
    table.def("format_float(x, code, precision, flags)", |vm, args| {
        let (code, precision, flags) = (vm.byte(&args[1])?, vm.int(&args[2])?, bits(vm, &args[3])?);
        Ok(Value::str(float_text::format(vm.float(&args[0])?, code, precision, flags)))
    });
    table.def("round_float(x, places, half_even)", |vm, args| {
        Ok(float_text::round(vm.float(&args[0])?, vm.int(&args[1])?, vm.truth(&args[2])?).into())
    });
    table.def("float_to_bits(x)", |vm, args| Ok(Value::Int(vm.float(&args[0])?.to_bits() as i64)));
    table.def("bits_to_float(bits)", |vm, args| Ok(f64::from_bits(bits(vm, &args[0])?).into()));
    table.def("float_to_single_bits(x)", |vm, args| {
        Ok(Value::Int((vm.float(&args[0])? as f32).to_bits().into()))
    });
    table.def("single_bits_to_float(bits)", |vm, args| {
        Ok(f64::from(f32::from_bits(bits(vm, &args[0])? as u32)).into())
    });
}

fn bits(vm: &mut Interpreter, value: &Value) -> Result<u64> {
    Ok(value.as_wrapped_int().map_or_else(|| vm.int(value), Ok)? as u64)
}

/// `_host`, or `_abi`, which has the constants that the collector shares with the compiler.
pub(in crate::load) fn native_module(vm: &Interpreter, name: &str) -> Option<Rc<Module>> {
    let module = matches!(name, "_host" | "_abi").then(|| Module::new(name))?;
    let table = Table::of_module(&module);
    if name == "_abi" {
        for &(name, value) in abi::NAMED {
            table.dict.set_name(name, Value::Int(value.into()));
        }
        table.dict.set_name("COUNTS_REFERENCES", Value::Bool(vm.gc() == Gc::Refcount));
    } else {
        [paths, descriptors, process, math].iter().for_each(|install| install(&table));
        table.dict.set_name("weak_reference", Value::Class(vm.class(Type::WeakRef)));
    }
    Some(module)
}
