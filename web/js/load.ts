/** The package's Wasm files. Each is fetched and compiled once, when a call first needs it. */

// Bundlers find an asset only by this very form.
export const WASM_FILES = {
  compiler: () => new URL("./kindling.wasm", import.meta.url),
  python3: () => new URL("./python3.wasm", import.meta.url),
  coach: () => new URL("./coach.wasm", import.meta.url),
  shader: () => new URL("./shader.wasm", import.meta.url),
  views: () => new URL("./views.wasm", import.meta.url),
  listing: () => new URL("./listing.wasm", import.meta.url),
  player: () => new URL("./player/base.wasm", import.meta.url),
  jit: () => new URL("./player/jit.wasm", import.meta.url),
  math: () => new URL("./player/math.wasm", import.meta.url),
};

export type WasmFile = keyof typeof WASM_FILES;
export type WasmModules = Partial<Record<WasmFile, WebAssembly.Module>>;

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
