// npm test [-- GROUP...]

import { readdirSync } from "node:fs";
import { join } from "node:path";
import { installChromium, installLinters, installPackages } from "./install.js";
import { die, root, run, tool } from "./shell.js";
import { buildPackage, buildSite } from "./steps.js";

// The corpus is too much for unoptimized code, so the checked build gets some optimization.
const optimized = (name) => ["--config", `profile.release.package.${name}.opt-level=1`];
const CHECKED = ["--locked", ...optimized("kindling-core"), ...optimized("kindling")];

const GROUPS = {
  lint() {
    installLinters();
    run("cargo", ["fmt", "--all", "--check"]);
    tool("biome", ["ci"]);
    const everything = ["--locked", "--release", "--workspace", "--all-targets"];
    run("cargo", ["clippy", ...everything, "--", "-D", "warnings"]);
  },

  rust() {
    run("cargo", ["checked-test", ...CHECKED, "--no-fail-fast"]);
  },

  node() {
    // The two commands share their tests.
    run("cargo", ["checked-build", ...CHECKED]);
    buildPackage();
    const files = readdirSync(join(root, "web/tests")).filter((name) => name.endsWith(".test.js"));
    const paths = files.map((name) => join("web/tests", name));
    run(process.execPath, ["--test", "--test-reporter=spec", ...paths]);
  },

  browser() {
    buildPackage();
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
for (const name of chosen) {
  const started = performance.now();
  GROUPS[name]();
  console.error(`${name}: passed in ${Math.round((performance.now() - started) / 1000)} s\n`);
}
