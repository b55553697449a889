// npm run bench:embedding [-- --runs N]: Lox in a folder for the web, against wasmoon and QuickJS.
// It takes the native command as it is built.

import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { parseArgs } from "node:util";
import { gzipSync } from "node:zlib";
import { chromium } from "@playwright/test";
import * as vite from "vite";
import { chromiumOptions } from "../../scripts/install.js";
import { die, root } from "../../scripts/shell.js";
import { COMMANDS, scratch } from "../hosts.js";
import { figure, geometricMean, median, table } from "../report.js";

const runs = Number(parseArgs({ options: { runs: { type: "string", default: "5" } } }).values.runs);
const here = (path) => join(root, "bench/embedding", path);
const output = (command, ...args) => execFileSync(command, args, { cwd: root, encoding: "utf8" });
const build = (...args) => output(COMMANDS.native[0], "build", ...args);
const site = join(scratch, "site");

const NAMES = ["kindling", "wasmoon", "quickjs"];
const CROSSINGS = ["first result", "call in", "call out", "eval"];
const ALGORITHMS = readdirSync(here("algorithms")).flatMap(
  (it) => /(.*)\.lox$/.exec(it)?.[1] ?? [],
);

function programOf(task) {
  const text = (language) => readFileSync(here(`algorithms/${task}.${language}`), "utf8");
  return ALGORITHMS.includes(task) ? { lox: text("lox"), lua: text("lua") } : undefined;
}

function underNode() {
  const modules = {
    kindling: pathToFileURL(join(site, "lox/index.js")).href,
    wasmoon: "wasmoon",
    quickjs: "quickjs-emscripten",
  };
  const measure = (order) => {
    const script = `import { measure } from ${JSON.stringify(pathToFileURL(here("tasks.js")))};
      console.log(JSON.stringify(await measure(${JSON.stringify({ ...order, module: modules[order.contestant] })})));`;
    return JSON.parse(output(process.execPath, "--input-type=module", "-e", script));
  };
  return { measure };
}

/** Each measurement has a browser context of its own, so nothing is cached. */
async function inChromium() {
  const config = { root, configFile: false, logLevel: "error", base: "/quickjs/" };
  const rollupOptions = {
    input: "quickjs-emscripten",
    output: { entryFileNames: "index.js" },
    preserveEntrySignatures: "strict",
  };
  await vite.build({ ...config, build: { outDir: join(site, "quickjs"), rollupOptions } });
  cpSync(join(root, "node_modules/wasmoon/dist"), join(site, "wasmoon"), { recursive: true });
  for (const name of ["tasks.js", "contestants.js"]) cpSync(here(name), join(site, name));
  writeFileSync(join(site, "index.html"), "<!doctype html>");
  const preview = { host: "127.0.0.1", port: 0 };
  const server = await vite.preview({ ...config, base: "/", build: { outDir: site }, preview });
  const browser = await chromium.launch(chromiumOptions());
  async function measure(order) {
    const page = await browser.newPage();
    await page.goto(server.resolvedUrls.local[0]);
    const module = `/${order.contestant.replace("kindling", "lox")}/index.js`;
    const inPage = async (order) => (await import("/tasks.js")).measure(order);
    const sample = await page.evaluate(inPage, { ...order, module, wasm: "/wasmoon/glue.wasm" });
    await page.close();
    return sample;
  }
  return { measure, close: () => Promise.all([browser.close(), server.close()]) };
}

async function race(title, { measure, close }) {
  const [rows, speeds] = [[], []];
  for (const task of [...CROSSINGS, ...ALGORITHMS]) {
    const [times, results] = [NAMES.map(() => []), new Set()];
    for (let run = 0; run < runs; run++) {
      for (const [index, contestant] of NAMES.entries()) {
        const { ms, result } = await measure({ contestant, task, program: programOf(task) });
        times[index].push(ms);
        results.add(result);
      }
    }
    if (results.size > 1) die(`the results of \`${task}\` differ: ${[...results]}`);
    const [ours, lua, js] = times.map(median);
    const [unit, scale, digits] = lua < 1 ? ["µs", 1000, 2] : ["ms", 1, 0];
    const cells = [ours, lua, js].map((ms) => figure(ms * scale, digits));
    rows.push([`${task}, ${unit}`, ...cells, figure(lua / ours, 1), figure(js / ours, 1)]);
    if (ALGORITHMS.includes(task)) speeds.push([lua / ours, js / ours]);
  }
  await close?.();
  const means = [0, 1].map((peer) => figure(geometricMean(speeds.map((it) => it[peer])), 1));
  rows.push(["geometric mean of the algorithms", "", "", "", ...means]);
  console.log(
    table(title, ["", "Kindling", "wasmoon", "QuickJS", "over wasmoon", "over QuickJS"], rows),
  );
}

function sizes() {
  const kilobytes = (...paths) =>
    figure(
      paths.reduce((sum, it) => sum + gzipSync(readFileSync(it), { level: 9 }).length, 0) / 1000,
    );
  build("--web", "bench/corpus/vm.py", "-o", join(site, "vm"));
  const rows = ["vm", "lox"].map((name) => {
    const [index, jit] = ["index.js", "jit.js"].map((file) => join(site, name, file));
    return [name, kilobytes(index), kilobytes(index, jit)];
  });
  const lua = ["index.js", "glue.wasm"].map((it) => join(root, "node_modules/wasmoon/dist", it));
  rows.push(["wasmoon", kilobytes(...lua), ""]);
  console.log(table("KB, gzipped", ["", "before the first result", "with the JIT"], rows));
}

function memory() {
  const rows = Object.entries({
    calls: "a million turns of three calls",
    vms: "a thousand VMs",
  }).map(([work, title]) => {
    const tenths = JSON.parse(output(process.execPath, here("memory.js"), join(site, "lox"), work));
    return [title, ...[0, 2, 4, 6, 8, 9].map((at) => figure(tenths[at]))];
  });
  console.log(
    table("MB of a Node process", ["after", "10%", "30%", "50%", "70%", "90%", "100%"], rows),
  );
}

/** With no argument, `vm.py` prints its usage and ends. */
function executable() {
  const [vm, empty] = ["vm", "empty"].map((name) => join(scratch, name));
  build("--executable", "bench/corpus/vm.py", "-o", vm);
  writeFileSync(`${empty}.c`, "int main(void) { return 0; }\n");
  output("cc", "-O2", "-o", empty, `${empty}.c`);
  const times = [[], []];
  for (let run = 0; run < 40 * runs; run++) {
    const started = performance.now();
    spawnSync([vm, empty][run % 2]);
    times[run % 2].push(performance.now() - started);
  }
  const row = ["ms", ...times.map((it) => figure(median(it), 1))];
  console.log(
    table("A whole process", ["", "vm.py as an executable", "an empty C program"], [row]),
  );
}

function rustLibrary() {
  const example = ["run", "--quiet", "--release", "--example", "time_embedding"];
  const rows = output("cargo", ...example)
    .trim()
    .split("\n")
    .map((line) => line.split("\t"));
  console.log(table("The Rust library", ["", "Kindling"], rows));
}

build(
  "--web",
  "--path",
  "examples/lox",
  "examples/embedding/scripting.py",
  "-o",
  join(site, "lox"),
);
sizes();
executable();
memory();
rustLibrary();
await race("Under Node", underNode());
await race("In Chromium", await inChromium());
