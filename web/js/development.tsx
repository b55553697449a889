/**
 * The entry for development servers. That of Vite 7 copies a dependency whose entry ends in `.js`
 * into a folder of its own, without the Wasm file and the worker that it names. An entry that ends
 * in `.jsx` is served where it lies.
 */

export * from "./index.js";
