// npm run build [-- --quick] [--package | --player FOLDER]

import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { buildPackage, buildPlayer, buildSite } from "./steps.js";

const flag = { type: "boolean" };
const { values } = parseArgs({
  options: { quick: flag, package: flag, player: { type: "string" } },
});

if (values.player) await buildPlayer(resolve(values.player), values);
else await buildPackage(values);
if (!values.package && !values.player) buildSite();
