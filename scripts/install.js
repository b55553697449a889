// Installs what is missing on a machine that has only Node and Rust.

import { execFileSync } from "node:child_process";
import { existsSync, statSync } from "node:fs";
import { delimiter, join } from "node:path";
import { cacheFolder, die, root, run, tool, which } from "./shell.js";

export const WASM_TARGET = "wasm32-unknown-unknown";
const CONDA_RUST = "1.96";
/** WebGL without a GPU, so that pictures are the same on every machine. */
const SOFTWARE_GL = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"];

export function installPackages() {
  const modified = (path) => statSync(join(root, path), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  if (modified("node_modules/.package-lock.json") < modified("package-lock.json")) {
    run("npm", ["ci", "--include=dev"]);
  }
}

function hasWasmTarget(rustc) {
  if (!rustc || !existsSync(rustc)) return false;
  const args = ["--print", "target-libdir", "--target", WASM_TARGET];
  return existsSync(execFileSync(rustc, args, { cwd: root, encoding: "utf8" }).trim());
}

/** Gives the environment in which `cargo` can build for WebAssembly. */
export function installWasmTarget() {
  if (!which("cargo")) die("Kindling is built with Rust: install it from https://rustup.rs");
  if (hasWasmTarget(which("rustc"))) return {};

  const prefix = join(cacheFolder, "kindling-toolchain");
  const rustc = join(prefix, "bin", "rustc");
  if (!hasWasmTarget(rustc) && which("micromamba")) {
    const packages = [`rust=${CONDA_RUST}`, `rust-std-${WASM_TARGET}=${CONDA_RUST}`];
    run("micromamba", ["create", "-q", "-y", "-p", prefix, "-c", "conda-forge", ...packages]);
  }
  if (hasWasmTarget(rustc)) {
    return { RUSTC: rustc, PATH: `${process.env.PATH}${delimiter}${join(prefix, "bin")}` };
  }

  if (!which("rustup")) die(`install Rust's ${WASM_TARGET} target, or rustup, or micromamba`);
  run("rustup", ["target", "add", WASM_TARGET]);
  return {};
}

export function installLinters() {
  for (const [command, component] of [
    ["cargo-fmt", "rustfmt"],
    ["cargo-clippy", "clippy"],
  ]) {
    try {
      execFileSync(command, ["--version"], { stdio: "ignore" });
    } catch {
      run("rustup", ["component", "add", component]);
    }
  }
}

/** The Chromium that is named in `CHROMIUM` or found on the PATH. Without one, Playwright's is used. */
function findChromium() {
  return process.env.CHROMIUM || which("chromium", "chromium-browser", "google-chrome");
}

/** The Firefox that is named in `FIREFOX` or found on the PATH. Without one, its test is skipped. */
export function findFirefox() {
  return process.env.FIREFOX || which("firefox", "firefox-esr");
}

export function installChromium() {
  if (!findChromium()) tool("playwright", ["install", "chromium"]);
}

/** Gives Khronos's validator of GLSL: the one on the PATH, or else conda-forge's. */
export function installGlslang() {
  const prefix = join(cacheFolder, "kindling-glslang");
  const validator = which("glslangValidator") ?? join(prefix, "bin", "glslangValidator");
  if (!existsSync(validator) && which("micromamba")) {
    run("micromamba", ["create", "-q", "-y", "-p", prefix, "-c", "conda-forge", "glslang"]);
  }
  return existsSync(validator) ? validator : undefined;
}

/** How Playwright should launch it. */
export function chromiumOptions() {
  return { executablePath: findChromium(), args: ["--disable-quic", ...SOFTWARE_GL] };
}
