// The contestants. Each runs a workload once, and gives a sample:
// `{ stdout, runMs, warmUpMs, startMs, peakMb }`. `startMs` ends at the program's first instruction,
// and `warmUpMs` is the part of `runMs` in which the program waits for the JIT to record and compile.

import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { chromiumOptions } from "../scripts/install.js";
import { die, root, targetFolder } from "../scripts/shell.js";

export const scratch = mkdtempSync(join(tmpdir(), "kindling-bench-"));
process.on("exit", () => rmSync(scratch, { recursive: true }));

// Start-up is measured with nothing cached.
process.env.KINDLING_NO_CACHE = "1";

const GNU_TIME = "/usr/bin/time";
const measuresMemory = process.platform === "linux" && existsSync(GNU_TIME);

export function timed(argv, env = {}) {
  const peak = join(scratch, "peak");
  const [command, ...args] = measuresMemory ? [GNU_TIME, "-f", "%M", "-o", peak, ...argv] : argv;
  const options = { encoding: "utf8", env: { ...process.env, ...env } };
  const started = performance.now();
  const { status, stdout, stderr } = spawnSync(command, args, options);
  const wallMs = performance.now() - started;
  if (status !== 0) die(`${argv.join(" ")} ended with status ${status}\n${stderr}`);
  return {
    stdout,
    wallMs,
    peakMb: measuresMemory ? readFileSync(peak, "utf8") / 1024 : Number.NaN,
  };
}

export function runPeer({ binary }, { input }, nursery) {
  const log = join(scratch, "summary");
  // A build without a JIT writes none.
  writeFileSync(log, "");
  const env = { PYPYLOG: `jit-summary:${log}`, PYPY_GC_NURSERY: nursery };
  const { wallMs, ...sample } = timed([binary, input], env);
  const phases = readFileSync(log, "utf8").matchAll(/^(?:Tracing|Backend):\s+\d+\s+([\d.]+)/gm);
  const warmUpMs = [...phases].reduce((sum, [, seconds]) => sum + 1000 * seconds, 0);
  return { ...sample, runMs: wallMs, warmUpMs };
}

/** All that is not the run counts as start-up, the process's exit too. */
function times({ run_ms, jit }, wallMs) {
  return { runMs: run_ms, warmUpMs: jit.record_ms + jit.compile_ms, startMs: wallMs - run_ms };
}

export const COMMANDS = {
  native: [join(targetFolder, "release/kindling")],
  node: [process.execPath, join(root, "dist/node/bin.js")],
};

/** `args` follow `run`. */
export function runCommand(prefix, args) {
  const file = join(scratch, "stats.json");
  const { wallMs, ...sample } = timed([...prefix, "run", "--stats", file, ...args]);
  return { ...sample, ...times(JSON.parse(readFileSync(file, "utf8")), wallMs) };
}

function command(prefix) {
  return {
    run: ({ interpreter, input }, jit) => runCommand(prefix, ["--jit", jit, interpreter, input]),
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
      const { exitCode, stdout, stderr, stats, wallMs } = await page.evaluate(runInWorker, options);
      if (exitCode !== 0) die(`Chromium ended ${input} with status ${exitCode}\n${stderr}`);
      await page.close();
      return { stdout, ...times(stats, wallMs), peakMb: Number.NaN };
    },
    close: () => Promise.all([browser.close(), server.close()]),
  };
}

export const HOSTS = {
  native: () => command(COMMANDS.native),
  node: () => command(COMMANDS.node),
  chromium,
};
