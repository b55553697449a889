// The cost of translating one program, stage by stage.
//
// `--stats` has only wall times, so the process is sampled through Linux's /proc while it works, and
// the samples are cut at the ends of its stages. The program reports its first instruction and waits.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { sample } from "../process.js";

const ENTRY_POINT = `
import os

def main(argv):
    os.write(1, "started")
    os.read(0, 1)
    if len(argv) > 1:
        print work(len(argv))
    return 0
`;

const SAMPLE_EVERY_MS = 10;

/** Gives each stage its CPU time, and the peak of memory by its end. */
function byStage({ stages, translate_ms }, samples) {
  let end = samples.at(-1).at - translate_ms;
  let spentMs = 0;
  return stages.map(({ name, ms }) => {
    end += ms;
    const { cpuMs, peakMb } = samples.find(({ at }) => at >= end) ?? samples.at(-1);
    const stage = { name, cpuMs: cpuMs - spentMs, peakMb };
    spentMs = cpuMs;
    return stage;
  });
}

/** Gives `{ cpuMs, peakMb, stages }` up to the first instruction, or `{ error }`. */
export async function measure(command, files, timeoutSeconds) {
  const folder = mkdtempSync(join(tmpdir(), "kindling-growth-"));
  try {
    for (const [name, source] of Object.entries(files)) {
      writeFileSync(join(folder, name), name === "main.py" ? source + ENTRY_POINT : source);
    }
    const limits = ["--max-memory", "4G", "--timeout", String(timeoutSeconds)];
    const options = ["--no-cache", ...limits, "--stats", "stats.json"];
    const child = spawn(command, ["run", ...options, "main.py"], { cwd: folder });
    await once(child, "spawn");
    const samples = [];
    const timer = setInterval(() => samples.push(sample(child.pid)), SAMPLE_EVERY_MS);
    child.once("exit", () => clearInterval(timer));
    child.stdout.once("data", () => {
      clearInterval(timer);
      samples.push(sample(child.pid));
      child.stdin.end();
    });
    const [error, [status, signal]] = await Promise.all([text(child.stderr), once(child, "close")]);
    if (status !== 0) return { error: error.split("\n")[0] || `ended by ${signal ?? status}` };
    const stats = JSON.parse(readFileSync(join(folder, "stats.json"), "utf8"));
    const { cpuMs, peakMb } = samples.at(-1);
    return { cpuMs, peakMb, stages: byStage(stats, samples) };
  } finally {
    rmSync(folder, { recursive: true });
  }
}
