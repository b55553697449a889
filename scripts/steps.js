// The steps of a build. Each does nothing dear when its inputs have not changed.

import { chmodSync, statSync } from "node:fs";
import { join } from "node:path";
import { installPackages, installWasmTarget, WASM_TARGET } from "./install.js";
import { root, run, targetFolder, tool } from "./shell.js";

// Even at `opt-level = "s"`, LLVM inlines large functions if they are `#[inline]`, as every closure
// and iterator adapter is. This holds them to nearly the limit of the others.
const SMALL = [
  "--config",
  `target.${WASM_TARGET}.rustflags = ["-Cllvm-args=-inlinehint-threshold=60"]`,
];

/** Builds the npm package into `dist`. A quick build is slower to run, and keeps Rust's names. */
export function buildPackage({ quick = false } = {}) {
  installPackages();
  const profile = quick ? "web-quick" : "web";
  const build = ["build", "--locked", "-p", "kindling-web", "--target", WASM_TARGET];
  run("cargo", [...build, "--profile", profile, ...(quick ? [] : SMALL)], installWasmTarget());

  const wasm = join(targetFolder, WASM_TARGET, profile, "kindling_web.wasm");
  const bindgen = ["run", "--locked", "-p", "kindling-bindgen", "--"];
  run("cargo", [...bindgen, wasm, "dist", ...(quick ? ["--keep-names"] : [])]);

  tool("tsc", ["-p", "web"]);
  const bin = join(root, "dist/node/bin.js");
  chmodSync(bin, statSync(bin).mode | 0o111);
}

/** Builds the playground into `www/dist`, from the package. */
export function buildSite() {
  tool("vite", ["build", "www"]);
}
