/** Fetches the compiler. Node has `node/load.ts` in its place. */

export async function compileCompiler(): Promise<WebAssembly.Module> {
  const response = await fetch(new URL("./kindling.wasm", import.meta.url));
  if (!response.ok) throw new Error(`can't fetch ${response.url}: status ${response.status}`);
  // Streaming needs the right type, which not every static host sends.
  if (response.headers.get("Content-Type") === "application/wasm") {
    return WebAssembly.compileStreaming(response);
  }
  return WebAssembly.compile(await response.arrayBuffer());
}
