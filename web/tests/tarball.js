// The package as its users get it: packed, and installed outside the checkout.

import { execFileSync } from "node:child_process";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { root } from "../../scripts/shell.js";
import { scratch } from "./support.js";

export function npm(cwd, ...args) {
  // What `npm test` has set would point the inner npm back at the checkout.
  const own = Object.entries(process.env).filter(([name]) => !/^npm_/i.test(name));
  const env = Object.fromEntries(own);
  return execFileSync("npm", args, { cwd, env, encoding: "utf8", stdio: "pipe" });
}

/** Copies `examples`, installs what is in `dist` for an embedding example, and gives its folder. */
export function installFor(test, example) {
  const examples = scratch(test, "examples");
  const filter = (path) => !path.endsWith("node_modules");
  cpSync(join(root, "examples"), examples, { recursive: true, dereference: true, filter });
  const packed = npm(root, "pack", "--ignore-scripts", "--json", "--pack-destination", examples);
  const folder = join(examples, "embedding", example);
  // The checkout lends its own Vite, so nothing is fetched.
  npm(folder, "pkg", "delete", "devDependencies", "dependencies");
  const tarball = join(examples, JSON.parse(packed)[0].filename);
  npm(folder, "install", "--offline", "--no-audit", "--no-fund", tarball);
  return folder;
}
