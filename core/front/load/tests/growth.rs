//! What import time allocates grows in step with the job, and garbage does not pile up.
//!
//! These tests are a binary of their own, since they count with its allocator.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::rc::Rc;

use kindling_load::rpython::RPythonLibrary;
use kindling_load::{ImportLimits, ImportOptions, Interpreter};
use kindling_system::testing::Files;

thread_local! {
    static TAKEN: Cell<usize> = const { Cell::new(0) };
    static RETURNED: Cell<usize> = const { Cell::new(0) };
    static PEAK: Cell<usize> = const { Cell::new(0) };
}

fn in_use() -> usize {
    TAKEN.get().saturating_sub(RETURNED.get())
}

struct CountingAllocator;

// SAFETY: every call goes to the system's allocator as it came.
unsafe impl GlobalAlloc for CountingAllocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        TAKEN.set(TAKEN.get() + layout.size());
        PEAK.set(PEAK.get().max(in_use()));
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        RETURNED.set(RETURNED.get() + layout.size());
        unsafe { System.dealloc(block, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: CountingAllocator = CountingAllocator;

/// Imports the source with `n` defined, and gives the bytes that it has allocated in all.
fn allocated_by(source: &str, n: usize, max_memory: usize) -> usize {
    let limits = ImportLimits { max_memory, allocated: Some(in_use), ..ImportLimits::default() };
    let options = ImportOptions { limits, ..ImportOptions::default() };
    let mut vm = Interpreter::new(Files::new(&[]), Rc::new(RPythonLibrary::default()), options);
    let before = TAKEN.get();
    if let Err(error) = vm.importer().run_main("main.py", format!("n = {n}\n{source}").into()) {
        panic!("{source}\n{}", vm.describe(&error));
    }
    TAKEN.get() - before
}

#[test]
fn an_operation_on_a_large_container_does_not_copy_it() {
    // Each row makes a container of size `n`, and then has the statement that runs `n` times.
    for (container, statement) in [
        ("from collections import deque\nx = deque(range(n))", "x.rotate(1); x == deque()"),
        (
            "from collections import OrderedDict\nx = OrderedDict.fromkeys(range(n))",
            "next(reversed(x))",
        ),
        ("from StringIO import StringIO\nx = StringIO()", "x.write('piece' * 40)"),
        ("from StringIO import StringIO\nx = StringIO('x' * 200 * n)", "x.seek(i); x.write('y')"),
        ("from rpython.rlib.rstring import *\nx = StringBuilder()", "x.append('piece' * 9)"),
        (
            "from rpython.rlib.objectmodel import r_dict\nx = r_dict(int.__eq__, hash)",
            "x[i] = i; next(iter(x))",
        ),
        ("import struct\nx = 'x' * 200 * n", "struct.unpack_from('B', x, i)"),
        ("x = range(n)", "x == []; x < [0]"),
        ("x = bytearray(20 * n)", "x.find('\\0', i); x.startswith('a'); '\\0' in x; x == 'a'"),
        ("x = set(range(n))", "x & {1}; x.isdisjoint([1]); {1}.issubset(x); {1}.difference(x)"),
        ("x = dict.fromkeys(range(n))", "x.viewitems().__contains__((i, None))"),
        ("x = dict.fromkeys(range(n))\nmap(x.pop, range(n - 1))", "x.copy()"),
        (
            "globals().update({'a%d' % i: i for i in range(n)})",
            "try: missing\n except NameError: pass",
        ),
    ] {
        let source = format!("{container}\nfor i in xrange(n):\n {statement}");
        let [start, small, large] = [1, 200, 2000].map(|n| allocated_by(&source, n, 1 << 30));
        assert!(large - start < 25 * (small - start), "{small} bytes, then {large}: {source}");
    }
}

const CYCLES: &str = "
class Node(object):
    pass
kept = Node()
kept.me = kept
for i in xrange(n):
    node = Node()
    node.me, node.load = node, 'x' * 20000
assert kept.me is kept and node.me is node";

#[test]
fn cycles_are_freed_as_memory_grows() {
    assert!(allocated_by(CYCLES, 10_000, 1 << 30) > 200_000_000);
    assert!(PEAK.get() < 24 << 20, "{} bytes", PEAK.get());
}

#[test]
fn cycles_are_freed_before_the_limit_is_reached() {
    assert!(allocated_by(CYCLES, 2000, in_use() + (4 << 20)) > 40_000_000);
}

#[test]
fn related_keys_have_different_hashes() {
    let source = "
for key in [lambda a, b: ((0, a), b), lambda a, b: (a << 56, b << 56), lambda a, b: a << 64 ^ b,
            lambda a, b: frozenset([a, n + b]), lambda a, b: xrange(a, n + b)]:
    assert len({hash(key(a, b)) for a in range(n) for b in range(n)}) == n * n";
    allocated_by(source, 60, 1 << 30);
}
