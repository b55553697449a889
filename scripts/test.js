// npm test [-- GROUP...]

import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { constants, setPriority } from "node:os";
import { join } from "node:path";
import { installChromium, installLinters, installPackages, installWasmTarget } from "./install.js";
import { die, root, run, tool } from "./shell.js";
import { buildSite } from "./steps.js";

const CHECKED_TEST = ["checked-test", "--locked"];
const CLIPPY = "clippy --locked --release --workspace --all-targets -- -D warnings".split(" ");

const GROUPS = {
  node() {
    const files = readdirSync(join(root, "web/tests")).filter((name) => name.endsWith(".test.js"));
    const paths = files.map((name) => join("web/tests", name));
    run(process.execPath, ["--test", "--test-reporter=spec", ...paths]);
  },

  browser() {
    tool("tsc", ["-p", "www"]);
    buildSite();
    installChromium();
    tool("playwright", ["test", "--config", "www"]);
    run(process.execPath, [
      "--test",
      "--test-reporter=spec",
      "web/tests/browser.js",
      "web/tests/folder.js",
    ]);
  },

  rust() {
    run("cargo", [...CHECKED_TEST, "--no-fail-fast"]);
  },

  lint() {
    run("cargo", ["fmt", "--all", "--check"]);
    tool("biome", ["ci"]);
    run("cargo", CLIPPY);
  },
};

const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(GROUPS);
const unknown = chosen.find((name) => !Object.hasOwn(GROUPS, name));
if (unknown) die(`\`${unknown}\` is no group of tests; they are ${Object.keys(GROUPS).join(", ")}`);

installPackages();
if (chosen.includes("lint")) installLinters();

/** Starts a command that ends with this script at the latest. */
function start(command, args, stdio) {
  const child = spawn(command, args, { cwd: root, stdio });
  process.on("exit", () => child.kill());
  return child;
}

/** The package, and beside it the native command as the tests build it. */
async function buildBothCommands() {
  installWasmTarget();
  const build = start(process.execPath, ["scripts/build.js", "--package"], "inherit");
  run("cargo", [...CHECKED_TEST, "--test", "corpus", "--no-run"]);
  const [status] = await once(build, "exit");
  if (status !== 0) die("the package did not build");
}

/** Fills Cargo's cache for a later group, in the time that the first groups leave idle. */
function prepare(args) {
  setPriority(start("cargo", args, "ignore").pid, constants.priority.PRIORITY_LOW);
}

if (chosen.includes("node") || chosen.includes("browser")) {
  await buildBothCommands();
  if (chosen.includes("rust")) prepare([...CHECKED_TEST, "--no-run"]);
  if (chosen.includes("lint")) prepare(CLIPPY);
}

for (const name of chosen) {
  const started = performance.now();
  GROUPS[name]();
  console.error(`${name}: passed in ${Math.round((performance.now() - started) / 1000)} s\n`);
}
