//! A program in a Rust application: calls in both directions, with their values, errors and limits.

use std::cell::{Cell, RefCell};
use std::error::Error as _;
use std::io::Write;
use std::rc::Rc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use kindling::{Caller, Error, ErrorKind, Gc, Handle, Host, Program, Sandbox, Target, Value, Vm};

use crate::common::root;

fn compile(gc: Gc) -> Program {
    let main = root().join("tests/embedding/calls.py").to_str().unwrap().to_owned();
    Program::compile(&Target { gc: Some(gc), ..Target::new(main) }).unwrap()
}

static PROGRAM: LazyLock<Program> = LazyLock::new(|| compile(Gc::Generational));

fn host() -> Host {
    let describe = |text: String, data: Vec<u8>, number: i64, truth: bool| {
        format!("{text} {data:?} {number} {truth}")
    };
    Host::new()
        .import("scale", |x: f64| if x < 0.0 { Err("negative") } else { Ok(2.0 * x) })
        .import("describe", describe)
        .import("swap", |shape: Handle| shape)
        .import("back", |vm: &mut Caller, depth: i64| vm.call::<i64>("descend", (depth - 1,)))
}

fn start(host: Host) -> Vm {
    PROGRAM.start(host).unwrap()
}

#[track_caller]
fn assert_fails<T: std::fmt::Debug>(
    result: Result<T, Error>,
    kind: ErrorKind,
    text: &str,
) -> Error {
    let error = result.unwrap_err();
    assert!(error.kind == kind && error.message.contains(text), "{error:?}");
    error
}

#[test]
fn values_cross_unchanged_under_both_policies() {
    for program in [PROGRAM.clone(), compile(Gc::Refcount)] {
        let vm = &mut program.start(host()).unwrap();
        for number in [0, -1, i64::MIN, i64::MAX] {
            assert_eq!(vm.call::<i64>("echo_int", (number,)).unwrap(), number);
        }
        for number in [-0.0, f64::NAN, f64::from_bits(u64::MAX), 1e300] {
            assert_eq!(
                vm.call::<f64>("echo_float", (number,)).unwrap().to_bits(),
                number.to_bits()
            );
        }
        assert!(vm.call::<bool>("echo_bool", (true,)).unwrap());
        assert_eq!(vm.call::<String>("echo_unicode", ("é\0😀",)).unwrap(), "é\0😀");
        assert_eq!(vm.call::<Vec<u8>>("echo_str", (&b"\xff\0"[..],)).unwrap(), b"\xff\0");
        assert_eq!(vm.call::<Vec<u8>>("echo_bytearray", (vec![1, 255],)).unwrap(), [1, 255]);
        assert_eq!(vm.call::<Option<String>>("echo_optional", ((),)).unwrap(), None);
        assert_eq!(vm.call::<String>("join", ("a", "b", 3, "c")).unwrap(), "abbbc");
        assert_eq!(
            vm.call::<String>("ask", ("x",)).unwrap(),
            "x [0, 255] 1152921504606846976 true"
        );
        let reversed = vm.call("reverse", vec![Value::Str("ab".into())]).unwrap();
        assert!(matches!(reversed, Value::Bytes(bytes) if bytes == b"ba"));
        assert_eq!(vm.call::<i64>("descend", (20,)).unwrap(), 210);

        let note: Handle = vm.call("note", ("kept",)).unwrap();
        assert!(vm.call::<bool>("is_note_alive", ()).unwrap());
        assert_eq!(vm.call::<String>("text_of", (&note,)).unwrap(), "kept");
        drop(note);
        assert!(!vm.call::<bool>("is_note_alive", ()).unwrap());
    }
}

#[test]
fn each_vm_has_its_own_heap_on_any_thread() {
    let (mut first, mut second) =
        (start(host()), Program::load(PROGRAM.bytes()).unwrap().start(host()).unwrap());
    let tick = |vm: &mut Vm| vm.call::<i64>("tick", ()).unwrap();
    assert_eq!([tick(&mut first), tick(&mut first), tick(&mut second)], [1, 2, 1]);
    assert_eq!(std::thread::spawn(move || tick(&mut start(host()))).join().unwrap(), 1);
    let square: Handle = first.call("square", (2.0,)).unwrap();
    assert_fails(
        second.call::<f64>("area", (&square,)),
        ErrorKind::Usage,
        "a handle of another VM",
    );
}

#[test]
fn a_wrong_call_is_named_and_harms_nothing() {
    let refusal = |host| PROGRAM.start(host).map(drop);
    assert_fails(refusal(Host::new()), ErrorKind::Usage, "none for `scale`, `describe`");
    assert_fails(refusal(host().import("scale", || 1.0)), ErrorKind::Usage, "`scale` has 1 param");
    assert_fails(refusal(host().import("scale", |_: i64| 1.0)), ErrorKind::Usage, "`x` of `scale`");
    assert_fails(refusal(host().max_memory(1000)), ErrorKind::Refused, "needs more than");

    let vm = &mut start(host().import("scale", |_: f64| "text"));
    let (plain, note): (Handle, Handle) =
        (vm.call("square", (0.0,)).unwrap(), vm.call("note", ("",)).unwrap());
    for (result, text) in [
        (vm.call::<()>("nothing", ()), "exports no `nothing`"),
        (vm.call::<()>("parse", ()), "`parse` takes 1 argument, and was given 0"),
        (vm.call::<()>("parse", (1,)), "`text` of `parse` must be str, not an int"),
        (vm.call::<()>("parse", ((),)), "must be str, not None"),
        (vm.call::<()>("echo_float", (i64::MAX,)), "which no float equals"),
        (vm.call::<()>("side", (&plain,)), "must be Square, not a handle to Shape"),
        (vm.call::<()>("area", (&note,)), "must be Shape, not a handle to Note"),
        (vm.call::<f64>("tick", ()).map(drop), "`tick` returns int, which is no `f64`"),
        (vm.call::<Handle>("square", (-1.0,)).map(drop), "is None"),
        (vm.call::<String>("echo_str", (vec![255],)).map(drop), "is not UTF-8"),
    ] {
        assert_fails(result, ErrorKind::Usage, text);
    }
    assert_fails(vm.call::<f64>("scaled", (1.0,)), ErrorKind::Exception, "must return float");
    assert_eq!(vm.call::<i64>("tick", ()).unwrap(), 1);
    let square: Handle = vm.call("square", (3.0,)).unwrap();
    assert_eq!(vm.call::<f64>("side", (&square,)).unwrap(), 3.0);
    assert_eq!(vm.call::<f64>("swapped_area", (square,)).unwrap(), 9.0);
}

#[test]
fn exceptions_cross_both_ways_and_the_vm_lives_on() {
    let vm = &mut start(host().max_memory(32 << 20));
    let error =
        assert_fails(vm.call::<()>("refuse", (7,)), ErrorKind::Exception, "Refusal: code=7");
    assert_eq!(error.class.as_deref(), Some("Refusal"));
    assert!(error.traceback.ends_with("in refuse\nRefusal: code=7\n"), "{}", error.traceback);
    assert_eq!(vm.call::<String>("try_scale", (-1.0,)).unwrap(), "negative|");
    let error = assert_fails(vm.call::<()>("scaled", (-1.0,)), ErrorKind::Exception, "HostError");
    assert_eq!(error.source().unwrap().to_string(), "negative");
    assert_fails(vm.call::<()>("allocate", (100,)), ErrorKind::Exception, "MemoryError");
    assert_fails(vm.call::<()>("descend", (-1,)), ErrorKind::Exception, "StackOverflow");
    assert_eq!(vm.call::<i64>("allocate", (10,)).unwrap(), 10);

    let vm = &mut start(host().import("scale", |_: f64| -> f64 { panic!("in an import") }));
    let call = std::panic::AssertUnwindSafe(|| vm.call::<f64>("scaled", (1.0,)));
    assert_eq!(std::panic::catch_unwind(call).unwrap_err().downcast_ref(), Some(&"in an import"));
    assert_eq!(vm.call::<i64>("parse", ("12",)).unwrap(), 12);
}

#[test]
fn a_trace_calls_an_extern_which_sees_and_changes_the_heap() {
    let wrong = Rc::new(Cell::new(0));
    let seen = wrong.clone();
    let back = move |vm: &mut Caller, left: i64| {
        if left % 1000 == 0 {
            seen.set(seen.get() + i32::from(vm.call::<i64>("peek", ())? != left));
            vm.call::<()>("tick", ())?;
        }
        Ok::<_, Error>(1)
    };
    let vm = &mut start(host().import("back", back).jit("background=0".parse().unwrap()));
    let ticks: i64 = (1..=20).map(|count| 1000 * count).sum();
    assert_eq!(vm.call::<i64>("loop", (20_000, true)).unwrap(), 20_000 + ticks);
    let first = vm.stats().jit;
    assert!(wrong.get() == 0 && first.loops == 1 && first.guard_failures < 30, "{first:?}");

    // The next call finds the trace.
    vm.call::<()>("reset", ()).unwrap();
    assert_eq!(vm.call::<i64>("loop", (999, true)).unwrap(), 999);
    assert_eq!(vm.stats().jit.loops, 1);
}

#[test]
fn a_stop_ends_the_vm_and_every_later_call_says_so() {
    let limited = || host().timeout(Duration::from_millis(50));
    let slow = |_: i64| (std::thread::sleep(Duration::from_millis(20)), 0).1;
    let nested = |vm: &mut Caller, _: i64| vm.call::<i64>("item", (3,)).unwrap_or(0);
    let flag = Arc::new(AtomicBool::new(false));
    let interruptible = host().system(Sandbox::new().interrupted_by(flag.clone()));
    let interrupt = move |_: i64| (flag.store(true, Ordering::Relaxed), 0).1;
    let forever = |calls| vec![Value::Int(i64::MAX), Value::Bool(calls)];
    for (host, name, args, kind, text) in [
        (limited(), "loop", forever(false), ErrorKind::Timeout, "the timeout is 0.05 s"),
        (limited().import("back", slow), "loop", forever(true), ErrorKind::Timeout, "out of time"),
        (limited(), "nap", vec![Value::Float(1e3)], ErrorKind::Timeout, "out of time"),
        (
            interruptible.import("back", interrupt),
            "loop",
            forever(true),
            ErrorKind::Interrupted,
            "interrupted",
        ),
        (host(), "leave", vec![Value::Int(3)], ErrorKind::Exit, "status 3"),
        (host().import("back", nested), "loop", forever(true), ErrorKind::Fatal, "the index is 3"),
    ] {
        let vm = &mut start(host);
        assert_fails(vm.call::<()>(name, args), kind, text);
        assert!(!vm.is_alive());
        assert_fails(vm.call::<()>("tick", ()), ErrorKind::Dead, text);
    }
}

#[derive(Clone, Default)]
struct Written(Rc<RefCell<Vec<u8>>>);

impl Write for Written {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        self.0.borrow_mut().write(bytes)
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}

#[test]
fn a_vm_sees_only_what_it_is_given() {
    let read = |vm: &mut Vm, path: &str| vm.call::<String>("read", (path,)).unwrap();
    let own = root().join("Cargo.toml");
    let bare = &mut start(host());
    for (path, found) in [(own.to_str().unwrap(), "errno 2"), ("Cargo.toml", "errno 2"), ("", "")] {
        assert_eq!(read(bare, path), found);
    }
    assert_eq!(bare.call::<String>("variables", ()).unwrap(), "");

    let output = Written::default();
    let sandbox = Sandbox::new().file("a/b", "given").env("KEY", "1").stdin(&b"typed"[..]);
    let vm = &mut start(host().system(sandbox.stdout(output.clone())));
    assert_eq!([read(vm, "/../a/./b"), read(vm, "")], ["given", "typed"]);
    assert_eq!(vm.call::<String>("variables", ()).unwrap(), "KEY");
    vm.call::<()>("say", ("hello",)).unwrap();
    assert_eq!(*output.0.borrow(), b"hello\n");
}

#[test]
fn a_wrong_declaration_is_refused_at_its_line() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("wrong.py");
    for (lines, message) in [
        ("@export(list) # here\ndef f(a): pass", "`list` can't cross to the host"),
        ("@export(int) # here\ndef f(a, b): pass", "`f` has 2 parameters"),
        (
            "@export(result=int)\ndef f():\n    return 'a' * 2 # here",
            "the result of `f` is declared",
        ),
        ("@export(optional(int)) # here\ndef f(a): pass", "can't be optional"),
        ("@export(returns=int) # here\ndef f(): pass", "not `returns`"),
        ("@export\ndef f(): pass\n@export # here\ndef f(): pass", "already an export `f`"),
        (
            "@extern(int)\ndef g(a): pass\n@export\ndef f(): g('ab') # here",
            "`a` of `g` is declared",
        ),
        ("@extern\ndef g(): pass\ng() # here", "can't be called at import time"),
    ] {
        let source = format!("from kindling.embed import *\n{lines}\n");
        std::fs::write(&path, &source).unwrap();
        let language = Some(kindling::Language::RPython);
        let reports = kindling::check(&Target { language, ..Target::new(path.to_str().unwrap()) });
        let marked = source.lines().find(|line| line.ends_with("# here")).unwrap();
        let rendered = &reports.first().expect(lines).rendered;
        assert!(rendered.contains(message) && rendered.contains(marked), "{rendered}");
    }
}

#[test]
fn python3_declares_its_interface_by_annotations() {
    let main = root().join("tests/embedding/plain.py").to_str().unwrap().to_owned();
    let scale = |x: f64| if x < 0.0 { Err("negative") } else { Ok(2.0 * x) };
    let vm = &mut Program::compile(&Target::new(main))
        .unwrap()
        .start(Host::new().import("scale", scale))
        .unwrap();

    let square = vm.call::<Handle>("shape", ("é", true)).unwrap();
    assert_eq!(vm.call::<String>("describe", (&square, 2)).unwrap(), "Square éé 1 plain");
    assert_eq!(vm.call::<String>("describe", ((), 2)).unwrap(), "NoneType None 2 plain");
    assert_eq!(vm.call::<String>("scaled", (1.5,)).unwrap(), "3.0");
    assert_eq!(vm.call::<String>("scaled", (-1.0,)).unwrap(), "failed: negative");

    let error = vm.call::<i64>("parse", ("x",)).unwrap_err();
    assert_eq!(error.message, "ValueError: invalid literal for int() with base 10: 'x'");
    assert!(error.traceback.contains("plain.py\", line 42, in parse"), "{error:?}");
    let error = vm.call::<i64>("parse", ("9".repeat(20),)).unwrap_err();
    assert_eq!(error.message, "OverflowError: the result of parse() does not fit into 64 bits");
    assert_eq!(vm.call::<i64>("parse", ("12",)).unwrap(), 12);
}
