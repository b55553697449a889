// npm test [-- GROUP...]

import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { installChromium, installLinters, installPackages, installWasmTarget } from "./install.js";
import { die, root, run, tool } from "./shell.js";
import { buildSite } from "./steps.js";

/** The native command, in the configuration of the tests. A plain build has other features. */
const buildCommand = () =>
  run("cargo", ["checked-test", "--locked", "--test", "corpus", "--no-run"]);

const GROUPS = {
  lint() {
    installLinters();
    run("cargo", ["fmt", "--all", "--check"]);
    tool("biome", ["ci"]);
    const everything = ["--locked", "--release", "--workspace", "--all-targets"];
    run("cargo", ["clippy", ...everything, "--", "-D", "warnings"]);
  },

  rust() {
    run("cargo", ["checked-test", "--locked", "--no-fail-fast"]);
  },

  async node() {
    // The two commands share their tests.
    buildCommand();
    await packageIsBuilt();
    const files = readdirSync(join(root, "web/tests")).filter((name) => name.endsWith(".test.js"));
    const paths = files.map((name) => join("web/tests", name));
    run(process.execPath, ["--test", "--test-reporter=spec", ...paths]);
  },

  async browser() {
    // The page opens a log that the native command writes.
    buildCommand();
    await packageIsBuilt();
    tool("tsc", ["-p", "www"]);
    buildSite();
    installChromium();
    tool("playwright", ["test", "--config", "www"]);
    run(process.execPath, ["--test", "--test-reporter=spec", "web/tests/browser.js"]);
  },
};

const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(GROUPS);
const unknown = chosen.find((name) => !Object.hasOwn(GROUPS, name));
if (unknown) die(`\`${unknown}\` is no group of tests; they are ${Object.keys(GROUPS).join(", ")}`);

installPackages();

/** Most of that build keeps only one core busy, so it runs beside the first groups. */
function startPackageBuild() {
  installWasmTarget();
  const options = { cwd: root, stdio: "inherit" };
  const build = spawn(process.execPath, ["scripts/build.js", "--package"], options);
  process.on("exit", () => build.kill());
  return once(build, "exit");
}

const needsPackage = chosen.includes("node") || chosen.includes("browser");
const packageBuild = needsPackage ? startPackageBuild() : undefined;

async function packageIsBuilt() {
  const [status] = await packageBuild;
  if (status !== 0) die("the package did not build");
}

for (const name of chosen) {
  const started = performance.now();
  await GROUPS[name]();
  console.error(`${name}: passed in ${Math.round((performance.now() - started) / 1000)} s\n`);
}
