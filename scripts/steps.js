// The steps of a build. Each does nothing dear when its inputs have not changed.

import { chmodSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { installPackages, installWasmTarget, WASM_TARGET } from "./install.js";
import { root, run, targetFolder, tool } from "./shell.js";

/** Writes the TypeScript that `web/types` derives from the Rust types. */
function writeTypes(wasm) {
  const { exports } = new WebAssembly.Instance(new WebAssembly.Module(readFileSync(wasm)));
  for (const name of ["data", "system"]) {
    const start = exports[`${name}_types`]();
    const memory = Buffer.from(exports.memory.buffer);
    const text = memory.toString("utf8", start, memory.indexOf(0, start));
    const file = join(root, `web/js/generated/${name}.types.ts`);
    writeFileSync(file, `// Generated from the Rust types by the build.\n\n${text}`);
  }
}

/** Builds the npm package into `dist`. A quick build is slower to run, and keeps Rust's names. */
export function buildPackage({ quick = false } = {}) {
  installPackages();
  const profile = quick ? "web-quick" : "web";
  const crates = ["web", "listing", "types"].flatMap((name) => ["-p", `kindling-${name}`]);
  const build = ["build", "--locked", ...crates, "--target", WASM_TARGET, "--profile", profile];
  run("cargo", build, installWasmTarget());

  const built = join(targetFolder, WASM_TARGET, profile);
  writeTypes(join(built, "kindling_types.wasm"));
  const bindgen = ["run", "--locked", "-p", "kindling-bindgen", "--", built, "web/js", "dist"];
  run("cargo", [...bindgen, ...(quick ? ["--keep-names"] : [])]);

  tool("tsc", ["-p", "web"]);
  const bin = join(root, "dist/node/bin.js");
  chmodSync(bin, statSync(bin).mode | 0o111);
}

/** Builds the playground into `www/dist`, from the package. */
export function buildSite() {
  tool("vite", ["build", "www"]);
}
