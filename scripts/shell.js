// What the scripts share. They run before `npm ci` has, so they import only Node.

import { spawnSync } from "node:child_process";
import { accessSync, constants } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("..", import.meta.url));
export const targetFolder = process.env.CARGO_TARGET_DIR ?? join(root, "target");
export const cacheFolder = process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache");

const windows = process.platform === "win32";

export function die(message) {
  console.error(`error: ${message}`);
  process.exit(1);
}

/** Runs a command in the repository's root, and ends the script if it fails. */
export function run(command, args, env = {}) {
  console.error(`$ ${command} ${args.join(" ")}`);
  const { status, error } = spawnSync(command, args, {
    cwd: root,
    stdio: "inherit",
    env: { ...process.env, ...env },
    shell: windows && command.startsWith("np"),
  });
  if (error) die(`can't run ${command}: ${error.message}`);
  if (status !== 0) process.exit(status ?? 1);
}

/** Runs a tool that npm has installed. */
export function tool(name, args, env) {
  run("npx", ["--no", "--", name, ...args], env);
}

/** The first of these programs that is on the PATH. */
export function which(...names) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const files = names.map((name) => (windows ? `${name}.exe` : name));
  return files.flatMap((file) => folders.map((folder) => join(folder, file))).find(isExecutable);
}

function isExecutable(path) {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}
