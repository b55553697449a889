/** What the command inherits from its parent process, as far as Node's start-up leaves it visible. */

import * as fs from "node:fs";
import { constants } from "node:os";
import { nameOfBytes } from "../names.js";

/** Node's engine reserves 10 GB for each of the two WebAssembly memories. */
const NEEDED_ADDRESS_SPACE = 24 * 2 ** 30;
const FRUGAL_FLAG = "--disable-wasm-trap-handler";

/** Reads a file of `/proc` as Latin-1. Gives "" on systems that have none. */
function fromProc(path: string): string {
  try {
    return fs.readFileSync(`/proc/${path}`, "latin1");
  } catch {
    return "";
  }
}

interface OpenDescriptor {
  number: number;
  stats: fs.Stats;
  /** Whether the descriptor is open to read, to write or both. */
  direction: number;
}

/** Call this before opening anything. It skips Node's own event queues and two-ended pipes. */
export function inheritedDescriptors(): number[] {
  const found: OpenDescriptor[] = [];
  for (const name of fs.existsSync("/dev/fd") ? fs.readdirSync("/dev/fd") : []) {
    try {
      const [number, stats] = [Number(name), fs.fstatSync(Number(name))];
      const direction = fs.lstatSync(`/dev/fd/${name}`).mode & 0o600;
      if (number > 2 && stats.mode & fs.constants.S_IFMT) found.push({ number, stats, direction });
    } catch {
      // The listing's own descriptor is closed by now.
    }
  }
  const isOtherEnd = (a: OpenDescriptor, b: OpenDescriptor) =>
    a.stats.isFIFO() && a.stats.ino === b.stats.ino && a.direction !== b.direction;
  const inherited = found.filter((one) => !found.some((other) => isOtherEnd(one, other)));
  return [0, 1, 2, ...inherited.map(({ number }) => number)];
}

/**
 * Node has reset this process's own dispositions, so the parent's stand for them. A parent that also
 * ignores SIGQUIT is a shell or a waiter such as `time`, which ignores the keyboard for itself alone.
 */
export function isIgnored(signal: NodeJS.Signals): boolean {
  const mask = BigInt(
    `0x${fromProc(`${process.ppid}/status`).match(/^SigIgn:\s*(\w+)/m)?.[1] ?? 0}`,
  );
  const ignores = (name: NodeJS.Signals) =>
    ((mask >> BigInt(constants.signals[name] - 1)) & 1n) === 1n;
  return ignores(signal) && (signal === "SIGHUP" || !ignores("SIGQUIT"));
}

/** Node puts U+FFFD for bytes that are no UTF-8, so texts that have one are read again from `file`. */
function exactly(texts: string[], file: string): string[] {
  if (!texts.some((text) => text.includes("\ufffd"))) return texts;
  const raw = fromProc(`self/${file}`).split("\0").slice(0, -1);
  const candidates = raw.map((bytes) => ({ bytes, text: Buffer.from(bytes, "latin1").toString() }));
  return texts.map((text) => {
    const at = candidates.findIndex((candidate) => candidate.text === text);
    const [found] = at < 0 ? [] : candidates.splice(at, 1);
    return found ? nameOfBytes(found.bytes) : text;
  });
}

export function commandArguments(): string[] {
  return exactly(process.argv.slice(2), "cmdline");
}

export function environment(): [string, string][] {
  const entries = Object.entries(process.env).map(([name, value]) => `${name}=${value}`);
  return exactly(entries, "environ").map((entry) => {
    const equals = entry.indexOf("=", 1);
    return [entry.slice(0, equals), entry.slice(equals + 1)];
  });
}

/** Why nothing can run within `ulimit -v`, if that is so. */
export function lackOfAddressSpace(): string | undefined {
  const limit = Number(fromProc("self/limits").match(/^Max address space\s+(\d+)/m)?.[1]);
  const isFrugal = [...process.execArgv, process.env.NODE_OPTIONS].join().includes(FRUGAL_FLAG);
  if (!(limit < NEEDED_ADDRESS_SPACE) || isFrugal) return undefined;
  return (
    `Node needs ${NEEDED_ADDRESS_SPACE / 2 ** 30} GB of address space for WebAssembly, and \`ulimit -v\` allows ` +
    `${Math.floor(limit / 2 ** 20)} MB; it needs less with NODE_OPTIONS=${FRUGAL_FLAG}`
  );
}
