/** The guest, on this host's WebAssembly engine. `web/host/src/engine.rs` is its only caller. */

interface ProgramExports extends WebAssembly.Exports {
  memory: WebAssembly.Memory;
  table: WebAssembly.Table;
  start: () => bigint;
  invoke: (argument: bigint) => bigint;
}

/** V8 starts a full collection once buffers have grown by 64 MB since the last. */
const COLLECTING_BYTES = 80 << 20;

function compile(bytes: BufferSource): WebAssembly.Module {
  return new WebAssembly.Module(bytes);
}

function instantiate(module: WebAssembly.Module, imports: WebAssembly.Exports) {
  return new WebAssembly.Instance(module, { kindling: imports }).exports;
}

/** Has a tool of a split module put its code into the base's instance. See `web/bindgen`. */
export function link(tool: WebAssembly.Module, base: object): void {
  new WebAssembly.Instance(tool, { base: base as WebAssembly.ModuleImports });
}

/**
 * V8 underrates what a module takes, so it would keep hundreds of megabytes of released ones. A large
 * buffer makes it collect, and is never touched, so it takes no memory itself.
 */
export function reclaim(): void {
  // A minifier would drop a plain `new`.
  Reflect.construct(ArrayBuffer, [COLLECTING_BYTES]);
}

/** Whether so many bytes of stack are free. It probes with a call that has that many of arguments. */
function hasStack(bytes: number): boolean {
  try {
    Reflect.apply(() => {}, undefined, new Array(bytes >> 3));
    return true;
  } catch {
    return false;
  }
}

let measuredStack: number | undefined;

/** The bytes that are free on this thread's stack: about 1 MB on a main thread, and half that in a worker. */
export function freeStack(): number {
  if (measuredStack) return measuredStack;
  measuredStack = 960 << 10;
  while (!hasStack(measuredStack)) measuredStack = (measuredStack * 0.9) & ~7;
  return measuredStack;
}

/**
 * The module's number and the offset of each frame in a module whose name has the prefix, innermost
 * first. One more number follows if the engine's list ends before it has left those modules.
 */
function callStack(prefix: string, limit: number): Uint32Array {
  const errors: ErrorConstructor & { stackTraceLimit?: number } = Error;
  const usual = errors.stackTraceLimit;
  Reflect.set(errors, "stackTraceLimit", limit);
  const lines = (new Error().stack ?? "").trimEnd().split("\n");
  Reflect.set(errors, "stackTraceLimit", usual);
  const frame = new RegExp(`\\b${prefix}(\\d+)[.-].*:(0x[0-9a-f]+)\\)?$`);
  const frames = lines.map((line) => frame.exec(line)?.slice(1).map(Number) ?? []);
  return Uint32Array.from([...frames.flat(), ...(frames.at(-1)?.length ? [0] : [])]);
}

export class Engine {
  readonly compile = compile;
  readonly reclaim = reclaim;
  readonly hasStack = hasStack;
  readonly callStack = callStack;
  /** Rust's memory. */
  #own!: WebAssembly.Memory;
  #isolated!: (work: number) => void;
  #ownBytes = new Uint8Array(0);
  #program!: ProgramExports;
  #bytes = new Uint8Array(0);
  #failure: string | undefined;
  /** Gives a module's text. Only a request that has loaded `listing.wasm` has it. */
  print?: (module: Uint8Array) => string;

  instantiate(program: WebAssembly.Module, gate: BufferSource, own: WebAssembly.Exports): void {
    this.#own = own.memory as WebAssembly.Memory;
    this.#isolated = own.isolated as (work: number) => void;
    this.#program = instantiate(program, instantiate(compile(gate), own)) as ProgramExports;
  }

  /** Puts the functions of `web/host/src/window.wat` into slots of Rust's table. */
  openWindow(module: BufferSource, table: WebAssembly.Table, loadSlot: number, storeSlot: number) {
    const { load, store } = instantiate(compile(module), { memory: this.#program.memory });
    table.set(loadSlot, load);
    table.set(storeSlot, store);
  }

  /** Gives the slot of the program's table that now holds the trace module's entry. */
  install(module: BufferSource, freed: number | undefined): number {
    const { entry } = instantiate(compile(module), this.#program);
    if (freed === undefined) return this.#program.table.grow(1, entry);
    this.#program.table.set(freed, entry);
    return freed;
  }

  /** The engine frees a module that nothing names. */
  release(slot: number): void {
    this.#program.table.set(slot, null);
  }

  /** Never throws, since Rust is below it: a failure gives 0 and waits for `takeFailure`. */
  call(start: boolean, argument: bigint): bigint {
    try {
      return start ? this.#program.start() : this.#program.invoke(argument);
    } catch (error) {
      this.#failure = error instanceof Error ? error.message : String(error);
      return 0n;
    }
  }

  /** Has Rust do some work, and says whether that ended with no trap. */
  isolate(work: number): boolean {
    try {
      this.#isolated(work);
      return true;
    } catch {
      return false;
    }
  }

  takeFailure(): string | undefined {
    const failure = this.#failure;
    this.#failure = undefined;
    return failure;
  }

  read(address: number, into: number, bytes: number): void {
    this.#refresh();
    this.#ownBytes.set(this.#bytes.subarray(address >>> 0, (address >>> 0) + bytes), into >>> 0);
  }

  write(address: number, from: number, bytes: number): void {
    this.#refresh();
    this.#bytes.set(this.#ownBytes.subarray(from >>> 0, (from >>> 0) + bytes), address >>> 0);
  }

  copy(to: number, from: number, bytes: number): void {
    this.#refresh();
    this.#bytes.copyWithin(to, from, from + bytes);
  }

  /** A memory that grows leaves its old views empty. */
  #refresh(): void {
    if (this.#ownBytes.length === 0) this.#ownBytes = new Uint8Array(this.#own.buffer);
    if (this.#bytes.length === 0) this.#bytes = new Uint8Array(this.#program.memory.buffer);
  }
}
