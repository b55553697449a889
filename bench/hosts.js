// The contestants. Each runs a workload once, and gives a sample:
// `{ stdout, runMs, startMs, peakMb }`, where `startMs` ends at the program's first instruction.

import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { chromiumOptions } from "../scripts/install.js";
import { die, root, targetFolder } from "../scripts/shell.js";

const scratch = mkdtempSync(join(tmpdir(), "kindling-bench-"));
process.on("exit", () => rmSync(scratch, { recursive: true }));

const GNU_TIME = "/usr/bin/time";
const measuresMemory = process.platform === "linux" && existsSync(GNU_TIME);

function timed(argv) {
  const peak = join(scratch, "peak");
  const [command, ...args] = measuresMemory ? [GNU_TIME, "-f", "%M", "-o", peak, ...argv] : argv;
  const started = performance.now();
  const { status, stdout, stderr } = spawnSync(command, args, { encoding: "utf8" });
  const wallMs = performance.now() - started;
  if (status !== 0) die(`${argv.join(" ")} ended with status ${status}\n${stderr}`);
  return {
    stdout,
    wallMs,
    peakMb: measuresMemory ? readFileSync(peak, "utf8") / 1024 : Number.NaN,
  };
}

export function runPeer({ binary }, { input }) {
  const { wallMs, ...sample } = timed([binary, input]);
  return { ...sample, runMs: wallMs };
}

function command(...prefix) {
  return {
    run({ interpreter, input }, jit) {
      const file = join(scratch, "stats.json");
      const options = ["--stats", file, "--jit", jit];
      const { wallMs, ...sample } = timed([...prefix, "run", ...options, interpreter, input]);
      const runMs = JSON.parse(readFileSync(file, "utf8")).run_ms;
      // All the rest counts as start-up, the process's exit too.
      return { ...sample, runMs, startMs: wallMs - runMs };
    },
  };
}

/** Runs in the page, whose worker is as cold as a visitor's. */
function runInWorker(options) {
  const started = performance.now();
  const source = `import { run } from "${location.origin}/index.js";
    postMessage(await run(${JSON.stringify(options)}));`;
  const address = URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
  return new Promise((resolve, reject) => {
    const worker = new Worker(address, { type: "module" });
    worker.onmessage = ({ data }) => resolve({ ...data, wallMs: performance.now() - started });
    worker.onerror = ({ message }) => reject(new Error(message));
  });
}

async function chromium() {
  const [playwright, vite] = [await import("@playwright/test"), await import("vite")];
  const outDir = join(scratch, "site");
  const output = { entryFileNames: "index.js" };
  const rollupOptions = { input: join(root, "dist/index.js"), output };
  const build = { outDir, rollupOptions: { ...rollupOptions, preserveEntrySignatures: "strict" } };
  const config = { root, configFile: false, logLevel: "error", build };
  await vite.build(config);
  const server = await vite.preview({ ...config, preview: { host: "127.0.0.1", port: 0 } });
  const browser = await playwright.chromium.launch(chromiumOptions());
  return {
    async run({ interpreter, input }, jit) {
      const page = await browser.newPage();
      await page.goto(`${server.resolvedUrls.local[0]}index.js`);
      const text = (path) => readFileSync(path, "utf8");
      const files = { "main.py": text(interpreter), input: text(input) };
      const options = { files, main: "main.py", args: ["input"], jit };
      const { stdout, stats, wallMs } = await page.evaluate(runInWorker, options);
      await page.close();
      return { stdout, runMs: stats.run_ms, startMs: wallMs - stats.run_ms, peakMb: Number.NaN };
    },
    close: () => Promise.all([browser.close(), server.close()]),
  };
}

export const HOSTS = {
  native: () => command(join(targetFolder, "release/kindling")),
  node: () => command(process.execPath, join(root, "dist/node/bin.js")),
  chromium,
};
