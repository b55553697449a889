// A program in a JavaScript application: calls in both directions, with their values, errors and limits.

import assert from "node:assert/strict";
import { it } from "node:test";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { compile, load, VmError } from "kindling-jit";
import { read, script } from "./support.js";

setFlagsFromString("--expose-gc");
const collect = runInNewContext("gc");
const turn = () => new Promise((resolve) => setTimeout(resolve));

const program = await compile(script(read("tests/embedding/calls.py")));

async function start({ imports, ...options } = {}, from = program) {
  const usual = {
    scale: (x) => 2 * x,
    describe: (text, data, number, truth) => `${text} ${data} ${typeof number} ${number} ${truth}`,
    swap: (shape) => shape,
    back: (depth) => vm.exports.descend(depth - 1),
  };
  const vm = await from.start({ ...options, imports: { ...usual, ...imports } });
  return vm;
}

it("values cross unchanged", async () => {
  const { exports } = await start({ gcStress: 3 });
  for (const number of [0, -1, 2 ** 53 - 1, 2n ** 53n, -(2n ** 63n), 2n ** 63n - 1n]) {
    assert.equal(exports.echo_int(number), number);
  }
  assert.equal(exports.echo_int(5n), 5);
  for (const number of [-0, Number.NaN, 1e300, 0.1])
    assert.equal(exports.echo_float(number), number);
  assert.deepEqual([exports.echo_bool(true), exports.echo_bool(false)], [true, false]);
  for (const text of ["", "é\0😀", "\ufeffa", "\ud800", "a\udfffb\udc80", "\udcff".repeat(1e5)]) {
    assert.equal(exports.echo_str(text), text);
  }
  assert.equal(exports.echo_unicode("é😀\ud800"), "é😀\ud800");
  assert.deepEqual(exports.reverse(Uint8Array.of(9, 1, 255).subarray(1)), Uint8Array.of(255, 1));
  assert.deepEqual(exports.echo_bytearray(Uint8Array.of(200).buffer), Uint8Array.of(200));
  assert.deepEqual([exports.echo_optional(null), exports.reset()], [null, undefined]);
  assert.equal(exports.join("a", "b", 3, "c"), "abbbc");
  assert.equal(exports.ask("x"), "x 0,255 bigint 1152921504606846976 true");
  assert.equal(exports.descend(20), 210);
});

it("any bytes come back as a string that gives the same bytes", async () => {
  const { exports } = await start();
  const alphabet = [0x41, 0x80, 0xa0, 0xa9, 0xb0, 0xb2, 0xbf, 0xc3, 0xed, 0xf0];
  for (let seed = 1; seed < 3000; seed++) {
    const digits = [...String((seed * 2654435761) % 1e9)];
    const bytes = Uint8Array.from(digits, (digit) => alphabet[digit]);
    assert.deepEqual(exports.reverse(exports.echo_str(bytes)).reverse(), bytes);
  }
});

it("a wrong call is named, and harms nothing", async () => {
  await assert.rejects(program.start(), /none for `scale`, `describe`, `swap`, `back`/);
  await assert.rejects(start({ imports: { swap: 1 } }), {
    name: "TypeError",
    message: /for `swap`$/,
  });
  await assert.rejects(start({ maxMemory: 1000 }), /needs more than/);
  await assert.rejects(start({ timeout: 0 }), TypeError);
  const [{ exports }, other] = [await start({ imports: { scale: async () => 1 } }), await start()];
  const [plain, stale] = [exports.square(0), exports.square(1)];
  stale.dispose();
  stale.dispose();
  for (const [call, message] of [
    [() => exports.parse(), /`parse` takes 1 argument, and was given 0/],
    [() => exports.parse(1), /`text` of `parse` must be str, not a number/],
    [() => exports.parse({}), /not an object/],
    [() => exports.parse(null), /not None/],
    [() => exports.parse("\udcc3\udca9"), /would come back changed/],
    [() => exports.echo_int(1.5), /not whole/],
    [() => exports.echo_int(2 ** 53), /pass a bigint/],
    [() => exports.echo_int(2n ** 63n), /beyond 64 bits/],
    [() => exports.side(plain), /must be Square, not a handle to Shape/],
    [() => exports.area(exports.note("")), /not a handle to Note/],
    [() => exports.area(stale), /a stale handle to Square/],
    [() => other.exports.area(plain), /a handle of another VM/],
  ]) {
    assert.throws(call, { name: "TypeError", message });
  }
  assert.throws(() => exports.scaled(1), /the import `scale` must return float, not a promise/);
  assert.deepEqual([exports.tick(), exports.tick(), other.exports.tick()], [1, 2, 1]);
  assert.deepEqual([exports.swapped_area(exports.square(3)), exports.square(-1)], [9, null]);
});

it("a handle keeps its object until it is disposed of or collected", async () => {
  const { exports } = await start();
  const note = exports.note("kept");
  assert.deepEqual(
    [exports.is_note_alive(), exports.text_of(note), note.className],
    [true, "kept", "Note"],
  );
  note.dispose();
  assert.equal(exports.is_note_alive(), false);
  exports.note("dropped");
  for (let tries = 0; exports.is_note_alive(); tries++) {
    assert.ok(tries < 100);
    collect();
    await turn();
  }
});

it("exceptions cross both ways, and the VM lives on", async () => {
  const cause = new RangeError("mine");
  const scale = () => {
    throw cause;
  };
  const vm = await start({ imports: { scale }, maxMemory: "32M" });
  const refusal = { kind: "exception", className: "Refusal", message: "Refusal: code=7" };
  assert.throws(() => vm.exports.refuse(7), { ...refusal, traceback: /main\.py:\d+:5, in refuse/ });
  assert.throws(() => vm.exports.parse("x"), VmError);
  assert.equal(vm.exports.try_scale(1), `mine|${cause.stack}`);
  assert.throws(() => vm.exports.scaled(1), { message: "HostError: mine", cause });
  assert.throws(() => vm.exports.allocate(100), { className: "MemoryError" });
  assert.throws(() => vm.exports.descend(-1), /StackOverflow/);
  assert.deepEqual([vm.isAlive, vm.exports.allocate(10), vm.exports.parse("12")], [true, 10, 12]);
});

it("a trace calls an import, which sees and changes the heap", async () => {
  const back = (left) => {
    if (left % 1000 === 0)
      assert.deepEqual([vm.exports.peek(), vm.exports.tick() > 0], [left, true]);
    return 1;
  };
  const vm = await start({ imports: { back }, jit: { background: 0 } });
  assert.equal(vm.exports.loop(20_000, true), 20_000 + 210_000);
  vm.exports.reset();
  assert.equal(vm.exports.loop(999, true), 999);
  const { loops, guard_failures } = vm.stats().jit;
  assert.ok(loops === 1 && guard_failures < 30, `${loops} ${guard_failures}`);

  const plain = await start({ jit: false });
  assert.deepEqual([plain.exports.loop(20_000, false), plain.stats().jit.loops], [200_010_000, 0]);
});

it("a stop ends the VM, and every later call says so", async () => {
  let asked = 0;
  for (const [options, call, kind, message] of [
    [{ timeout: 0.05 }, (it) => it.loop(2n ** 62n, false), "timeout", /the timeout is 0.05 s/],
    [
      { interrupted: () => ++asked > 3 },
      (it) => it.loop(2n ** 62n, false),
      "interrupted",
      /interrupted/,
    ],
    [{}, (it) => it.leave(3), "exit", /status 3/],
    [{}, (it) => it.item(3), "fatal", /the index is 3/],
  ]) {
    const vm = await start(options);
    assert.throws(() => call(vm.exports), { kind, message });
    assert.throws(() => vm.exports.tick(), { kind: "dead", message });
    assert.equal(vm.isAlive, false);
  }
  const patient = await start({ timeout: 2 });
  for (let call = 0; call < 5; call++) patient.exports.nap(0.45);
  assert.ok(patient.isAlive);
});

it("a VM sees only what it is given", async () => {
  const bare = (await start()).exports;
  assert.deepEqual(
    [bare.read("package.json"), bare.read(""), bare.variables()],
    ["errno 2", "", ""],
  );
  const heard = [];
  const onOutput = (text, stream) => heard.push(stream, text);
  const { exports } = await start({
    files: { a: "given" },
    stdin: "typed",
    env: { KEY: "" },
    onOutput,
  });
  assert.deepEqual(
    [exports.read("/a"), exports.read(""), exports.variables()],
    ["given", "typed", "KEY"],
  );
  exports.say("hello");
  assert.deepEqual(heard, ["stdout", "hello\n"]);
  const deaf = await start({ onOutput: () => assert.fail("mine") });
  assert.throws(() => deaf.exports.say("hello"), /mine/);
});

it("a listener can't enter the program, but may dispose of a handle or of the VM", async () => {
  const listeners = [() => vm.exports.tick(), () => note.dispose(), () => vm.dispose()];
  const vm = await start({ onOutput: () => listeners.shift()() });
  const note = vm.exports.note("");
  assert.throws(() => vm.exports.say(""), { name: "TypeError", message: /not by a listener/ });
  vm.exports.say("");
  assert.equal(vm.exports.is_note_alive(), false);
  vm.exports.say("");
  assert.equal(vm.isAlive, false);
});

it("a VM that is disposed of gives up its memory, though its exports and handles are kept", async () => {
  const [memories, { Instance }] = [[], WebAssembly];
  WebAssembly.Instance = new Proxy(Instance, {
    construct(_, args) {
      const made = new Instance(...args);
      if (made.exports.memory) memories.push(new WeakRef(made.exports.memory));
      return made;
    },
  });
  const vm = await start().finally(() => Object.assign(WebAssembly, { Instance }));
  const note = vm.exports.note("");
  vm.dispose();
  assert.throws(() => vm.exports.text_of(note), { kind: "dead", message: /disposed of/ });
  await turn();
  collect();
  assert.deepEqual(
    memories.map((it) => it.deref()),
    [undefined, undefined],
  );
  note.dispose();
});

it("a program with only exports can be loaded and started, and not run", async () => {
  const again = await load(program.bytes());
  assert.equal((await start({}, again)).exports.parse("12"), 12);
  const { exitCode, stderr } = await again.run();
  assert.equal(exitCode, 65);
  assert.match(stderr, /has exports, and no entry point/);
});
