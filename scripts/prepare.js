// npm runs this when another project installs the package from git, and then it must be built. It
// also runs it at each install in the checkout itself, where nobody has asked for a build yet.

import { realpathSync } from "node:fs";
import { join, sep } from "node:path";
import { root } from "./shell.js";
import { buildPackage } from "./steps.js";

const folder = (path) => join(realpathSync(path), sep);

if (!folder(process.env.INIT_CWD ?? root).startsWith(folder(root))) await buildPackage();
