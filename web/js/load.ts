/** The package's Wasm files. Each is fetched and compiled once, when a call first needs it. */

// Bundlers find an asset only by this very form.
export const WASM_FILES = {
  compiler: () => new URL("./kindling.wasm", import.meta.url),
  coach: () => new URL("./coach.wasm", import.meta.url),
  shader: () => new URL("./shader.wasm", import.meta.url),
  views: () => new URL("./views.wasm", import.meta.url),
  listing: () => new URL("./listing.wasm", import.meta.url),
};

export type WasmFile = keyof typeof WASM_FILES;
export type WasmModules = Partial<Record<WasmFile, WebAssembly.Module>>;

const BROWSERS = "Use Chrome 112, Firefox 121 or Safari 18.2, or a later version.";

/** A module whose one function is `return_call 0`. */
const TAIL_CALL = [
  [0x00, 0x61, 0x73, 0x6d, 0x01, 0x00, 0x00, 0x00],
  [0x01, 0x04, 0x01, 0x60, 0x00, 0x00],
  [0x03, 0x02, 0x01, 0x00],
  [0x0a, 0x06, 0x01, 0x04, 0x00, 0x12, 0x00, 0x0b],
].flat();

/** Programs make tail calls with the JIT off too, and an engine's own error would not name them. */
export function requireTailCalls(): void {
  if (typeof WebAssembly !== "object" || WebAssembly.validate(Uint8Array.from(TAIL_CALL))) return;
  throw new Error(
    `This browser can't run programs: it lacks WebAssembly's tail calls. ${BROWSERS}`,
  );
}

async function fetchWasm(file: WasmFile): Promise<WebAssembly.Module> {
  if (typeof WebAssembly !== "object")
    throw new Error("This browser has WebAssembly switched off.");
  const response = await fetch(WASM_FILES[file]());
  if (!response.ok) throw new Error(`can't fetch ${response.url}: status ${response.status}`);
  const type = response.headers.get("Content-Type");
  // Streaming needs the right type, which not every static host sends.
  if (type === "application/wasm") return WebAssembly.compileStreaming(response);
  const bytes = await response.arrayBuffer();
  // A host for single-page apps answers with its page for any file that it lacks.
  if (new Uint8Array(bytes)[0] !== 0) {
    throw new Error(`${response.url} is ${type} and no Wasm file: serve the package's own there`);
  }
  return WebAssembly.compile(bytes);
}

const compiled = new Map<WasmFile, Promise<WebAssembly.Module>>();
let loader = fetchWasm;

export function loadWasm(file: WasmFile): Promise<WebAssembly.Module> {
  const module =
    compiled.get(file) ??
    loader(file).catch((error: unknown) => {
      compiled.delete(file);
      throw error;
    });
  compiled.set(file, module);
  return module;
}

/** Lets Node read the files from the disk. */
export function loadWasmWith(other: typeof loader): void {
  loader = other;
}

/** Takes modules that another thread has compiled. */
export function adoptWasm(modules: WasmModules): void {
  for (const [file, module] of Object.entries(modules)) {
    compiled.set(file as WasmFile, Promise.resolve(module));
  }
}
