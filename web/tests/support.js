import { spawn } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { root, targetFolder } from "../../scripts/shell.js";

export const COMMANDS = {
  native: [join(targetFolder, "release/kindling")],
  node: [process.execPath, join(root, "dist/node/bin.js")],
};

/** A file, by its path from the repository's root. */
export function read(path, encoding = "utf8") {
  return readFileSync(resolve(root, path), encoding);
}

const programsIn = (folder) =>
  readdirSync(join(root, folder))
    .filter((name) => name.endsWith(".py"))
    .map((name) => `${folder}/${name}`);

/** The path of each shader that the project has. */
export const SHADERS = ["examples/shaders", "tests/shaders"].flatMap(programsIn);

/** The shaders whose picture does not move. */
export const STILL_SHADERS = programsIn("tests/shaders/still");

/** The options for a program of one file. */
export function script(source) {
  return { files: { "main.py": source }, main: "main.py" };
}

/** A path in a folder that is removed after the test. */
export function scratch(test, name) {
  const folder = mkdtempSync(join(tmpdir(), "kindling-"));
  test.after(() => rmSync(folder, { recursive: true }));
  return join(folder, name);
}

/** Starts a command in the repository's root. Its streams are read as Latin-1, a byte a character. */
export function start([command, ...first], args, env = {}) {
  const defaults = { PYTHONPATH: "", KINDLING_NO_CACHE: "1" };
  const options = { cwd: root, env: { ...process.env, ...defaults, ...env } };
  const child = spawn(command, [...first, ...args], options);
  const result = { stdout: "", stderr: "" };
  for (const stream of ["stdout", "stderr"]) {
    child[stream].setEncoding("latin1").on("data", (text) => {
      result[stream] += text;
    });
  }
  const ended = new Promise((resolve, reject) => {
    child.on("error", reject);
    child.on("close", (status, signal) => resolve({ ...result, status, signal }));
  });
  const printed = (text) =>
    new Promise((resolve, reject) => {
      const check = () => result.stdout.includes(text) && resolve();
      child.stdout.on("data", check);
      check();
      ended.then(() => reject(new Error(`ended without printing ${text}\n${result.stderr}`)));
    });
  return { child, ended, printed };
}

/** Runs a command to its end, with no input. */
export function finish(command, args, env) {
  const { child, ended } = start(command, args, env);
  child.stdin.end();
  return ended;
}

/** A short program for `vm.py`, without its `.vm` or `.out`. */
export const VM_PROGRAM = "examples/vm/collatz";

/** Builds a copy of `vm.py`, deletes the copy, and gives the path of the built file. */
export async function buildVm(test, command = COMMANDS.node) {
  const [source, built] = [scratch(test, "vm.py"), scratch(test, "vm.kindling")];
  writeFileSync(source, read("bench/corpus/vm.py"));
  const { status, stderr } = await finish(command, ["build", source, "-o", built]);
  if (status !== 0) throw new Error(stderr);
  rmSync(source);
  return built;
}

/** Builds a folder for the web from the arguments of `build`, and gives its path. */
export async function buildFolder(
  test,
  args,
  command = COMMANDS.native,
  folder = scratch(test, "web"),
) {
  const { status, stderr } = await finish(command, ["build", "--web", ...args, "-o", folder]);
  if (status !== 0) throw new Error(stderr);
  return folder;
}
