/** The guest, on this host's WebAssembly engine. `web/src/engine.rs` is its only caller. */

interface ProgramExports extends WebAssembly.Exports {
  memory: WebAssembly.Memory;
  table: WebAssembly.Table;
  start: () => bigint;
  invoke: (argument: bigint) => bigint;
}

/** V8 starts a full collection once buffers have grown by 64 MB since the last. */
const COLLECTING_BYTES = 80 << 20;

function instantiate(bytes: BufferSource, imports: WebAssembly.Exports): WebAssembly.Exports {
  return new WebAssembly.Instance(new WebAssembly.Module(bytes), { kindling: imports }).exports;
}

/** Whether so many bytes of stack are free. It probes with a call that has that many of arguments. */
export function hasStack(bytes: number): boolean {
  try {
    Reflect.apply(() => {}, undefined, new Array(bytes >> 3));
    return true;
  } catch {
    return false;
  }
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
  readonly hasStack = hasStack;
  readonly callStack = callStack;
  /** The compiler's memory. */
  #own!: WebAssembly.Memory;
  #isolated!: (work: number) => void;
  #ownBytes = new Uint8Array(0);
  #program!: ProgramExports;
  #bytes = new Uint8Array(0);
  #failure: string | undefined;
  /** Gives a module's text. Only a request that has loaded `listing.wasm` has it. */
  print?: (module: Uint8Array) => string;

  instantiate(program: BufferSource, gate: BufferSource, compiler: WebAssembly.Exports): void {
    this.#own = compiler.memory as WebAssembly.Memory;
    this.#isolated = compiler.isolated as (work: number) => void;
    this.#program = instantiate(program, instantiate(gate, compiler)) as ProgramExports;
  }

  /** Instantiates the module of `web/src/window.rs`, which fills slots of the compiler's table. */
  openWindow(module: BufferSource, table: WebAssembly.Table): void {
    instantiate(module, { memory: this.#program.memory, table });
  }

  /** Gives the slot of the program's table that now holds the trace module's entry. */
  install(module: BufferSource, freed: number | undefined): number {
    const { entry } = instantiate(module, this.#program);
    if (freed === undefined) return this.#program.table.grow(1, entry);
    this.#program.table.set(freed, entry);
    return freed;
  }

  /** The engine frees a module that nothing names. */
  release(slot: number): void {
    this.#program.table.set(slot, null);
  }

  /**
   * V8 underrates what a module takes, so it would keep hundreds of megabytes of released ones. A large
   * buffer makes it collect, and is never touched, so it takes no memory itself.
   */
  reclaim(): void {
    new ArrayBuffer(COLLECTING_BYTES);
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

  /** Has the compiler do some work, and says whether that ended with no trap. */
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
