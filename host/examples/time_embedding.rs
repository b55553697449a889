//! Times Lox in a Rust application, for `npm run bench:embedding`. Prints a name and a figure a line.

use std::time::Instant;

use kindling::{Error, Handle, Host, Program, Target};

fn time(name: &str, count: u32, mut work: impl FnMut() -> Result<(), Error>) -> Result<(), Error> {
    let started = Instant::now();
    (0..count).try_for_each(|_| work())?;
    println!("{name}, µs\t{:.2}", started.elapsed().as_secs_f64() * 1e6 / f64::from(count));
    Ok(())
}

/// Only Linux tells.
fn print_memory(when: &str) {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let line = status.lines().find_map(|line| line.strip_prefix("VmRSS:")?.strip_suffix("kB"));
    if let Some(kilobytes) = line.and_then(|it| it.trim().parse::<u64>().ok()) {
        println!("MB {when}\t{}", kilobytes >> 10);
    }
}

fn main() -> Result<(), Error> {
    let path = vec!["examples/lox".into()];
    let program =
        Program::compile(&Target { path, ..Target::new("examples/embedding/scripting.py") })?;
    let add = |_: i64, a: f64, b: f64, _: f64, _: f64| a + b;
    let start = || program.start(Host::new().import("call_host", add));
    time("first result of a VM", 100, || start()?.call("evaluate", ("1 + 2",)))?;

    let mut vm = start()?;
    vm.call::<()>("define", ("plus", 0, 2))?;
    vm.call::<()>("run", ("fun add(a, b) { return a + b; }",))?;
    let hook: Handle = vm.call("lookup", ("add",))?;
    time("call in", 1_000_000, || vm.call("call", (&hook, 1.0, 2.0)))?;
    let thousand = "for (var i = 0; i < 1000; i = i + 1) plus(a, b);";
    vm.call::<()>("run", (format!("fun many(a, b) {{ {thousand} }}"),))?;
    let many: Handle = vm.call("lookup", ("many",))?;
    time("a thousand calls out", 1000, || vm.call("call", (&many, 1.0, 2.0)))?;
    time("eval", 100_000, || vm.call("evaluate", ("6 * 7 + 1",)))?;

    let hot = ("for (var i = 0; i < 3000; i = i + 1) {}",);
    for (count, when) in [(100, "after 100 VMs"), (900, "after 1,000 VMs")] {
        (0..count).try_for_each(|_| start()?.call("run", hot))?;
        print_memory(when);
    }
    Ok(())
}
