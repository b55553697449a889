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

/**
 * LLVM merges a function into its only caller up to a large, fixed cost. V8 compiles the result whole
 * at its first call, and optimizes it after a few dozen, for as long as a short run takes. Counting each
 * instruction as 400 in place of 5 leaves only small functions below that cost. `instructions` is the
 * size up to which any function is inlined.
 */
function inlining(instructions) {
  const costs = { "instr-cost": 400, "call-penalty": 2000, threshold: 400 * instructions };
  const flags = Object.entries(costs).map(([name, cost]) => `-Cllvm-args=-inline-${name}=${cost}`);
  return { CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUSTFLAGS: flags.join(" ") };
}

/** Builds crates for WebAssembly, and gives the folder that they are in. */
function buildWasm(names, profile) {
  const crates = names.flatMap((name) => ["-p", `kindling-${name}`]);
  const build = ["build", "--locked", ...crates, "--target", WASM_TARGET, "--profile", profile];
  run("cargo", build, { ...installWasmTarget(), ...inlining(profile === "player" ? 3 : 10) });
  return join(targetFolder, WASM_TARGET, profile);
}

function bind(args, quick) {
  const bindgen = ["run", "--locked", "--profile", "tool", "-p", "kindling-bindgen", "--"];
  run("cargo", [...bindgen, ...args, ...(quick ? ["--keep-names"] : [])]);
}

/** Builds the files that both commands make a folder for the web from. `types` gets the bindings' declarations. */
export async function buildPlayer(folder, { quick = false, types = folder } = {}) {
  installPackages();
  bind(["player", buildWasm(["player"], quick ? "web-quick" : "player"), types, folder], quick);

  const { build } = await import("rolldown");
  const source = join(root, "web/js/player");
  await build({
    input: join(source, "folder/index.ts"),
    external: ["./jit.js"],
    resolve: { alias: { "./player.bindings.js": join(folder, "player.bindings.js") } },
    // Node prints the whole line of an uncaught error, so the lines stay.
    output: {
      file: join(folder, "folder.min.js"),
      minify: !quick && { codegen: { removeWhitespace: false } },
      comments: false,
    },
  });
  const texts = ["types.ts", "folder/declarations.txt"].map((it) => readFileSync(join(source, it)));
  writeFileSync(join(folder, "folder.types.txt"), Buffer.concat(texts));
}

/** Builds the npm package into `dist`. A quick build is slower to run, and keeps Rust's names. */
export async function buildPackage({ quick = false } = {}) {
  await buildPlayer(join(root, "dist/player"), { quick, types: "web/js/player" });
  const built = buildWasm(["web", "listing", "types"], quick ? "web-quick" : "web");
  writeTypes(join(built, "kindling_types.wasm"));
  bind(["compiler", built, "web/js", "dist"], quick);

  tool("tsc", ["-p", "web"]);
  const bin = join(root, "dist/node/bin.js");
  chmodSync(bin, statSync(bin).mode | 0o111);
}

/** Builds the playground into `www/dist`, from the package. */
export function buildSite() {
  tool("vite", ["build", "www"]);
}
