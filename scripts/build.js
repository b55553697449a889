// npm run build [-- --quick] [--package]

import { parseArgs } from "node:util";
import { buildPackage, buildSite } from "./steps.js";

const flag = { type: "boolean" };
const { values } = parseArgs({ options: { quick: flag, package: flag } });

buildPackage(values);
if (!values.package) buildSite();
