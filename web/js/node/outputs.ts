/**
 * The files that the command itself writes. None takes the place of an input or of source, and each is
 * replaced whole or not at all. The rules are those of the native command's `outputs.rs`, and the
 * cases of `web/tests/system.test.js` test both.
 */

import * as fs from "node:fs";
import { basename, dirname, isAbsolute } from "node:path";
import { BUILT_MAGIC, DRAFT_PREFIX, SNIFFED_BYTES, SOURCE_STARTS } from "../generated/command.js";
import { type NodeSystem, pathOf } from "./system.js";

const SOURCE_LINE = new RegExp(`^(${SOURCE_STARTS.join("|")})`, "m");
const MODE = {
  read: false,
  write: true,
  append: true,
  create: false,
  exclusive: false,
  truncate: false,
};

/** A regular file's device and inode. */
function identityOf(file: string | number): string | undefined {
  try {
    const exact = { bigint: true } as const;
    const stats =
      typeof file === "number" ? fs.fstatSync(file, exact) : fs.statSync(pathOf(file), exact);
    return stats.isFile() ? `${stats.dev} ${stats.ino}` : undefined;
  } catch {
    return undefined;
  }
}

function startOf(path: string): string {
  try {
    const [file, start] = [fs.openSync(pathOf(path), "r"), Buffer.alloc(SNIFFED_BYTES)];
    const count = fs.readSync(file, start);
    fs.closeSync(file);
    return start.toString("latin1", 0, count);
  } catch {
    // What can't be read is not the program's source either.
    return "";
  }
}

/** Canonicalizes a path, also through a link to a file that does not exist yet. */
function resolve(system: NodeSystem, path: string): string {
  try {
    return system.realPath(path);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ENOENT" || path === "") throw error;
  }
  const folder = system.realPath(dirname(path));
  if (!fs.lstatSync(pathOf(path), { throwIfNoEntry: false })) return `${folder}/${basename(path)}`;
  const target = system.readLink(path);
  return resolve(system, isAbsolute(target) ? target : `${folder}/${target}`);
}

export class OutputFile {
  readonly #system: NodeSystem;
  readonly #name: string;
  /** The canonical path. A device, a pipe or a descriptor has none, and can't be replaced. */
  readonly path: string | undefined;
  /** The identity of the regular file that exists under the name. */
  readonly #old: string | undefined;
  /** What is written in place: a stream, or a file that has nothing to lose and may be held open. */
  #descriptor: number | undefined;
  /** Where the next content of a file grows until the end. */
  #spool: number | undefined;
  #isInput = false;
  #failure: unknown;

  /** Refuses, before any work is done, a file that can't or must not be written. */
  constructor(system: NodeSystem, name: string, content: "program" | "report", inputs: string[]) {
    this.#system = system;
    this.#name = name;
    this.#old = identityOf(name);
    this.path = this.#attempt(() => this.#place());
    if (this.path === undefined) return;
    const start = startOf(this.path);
    const isBuilt = start.startsWith(BUILT_MAGIC);
    const isPython = [name, this.path].some((path) => /\.py$/i.test(path));
    const isText = !isBuilt && !start.includes("\0");
    if (isPython || (isText && SOURCE_LINE.test(start))) this.#refuse("source");
    if (isBuilt && content === "report") this.#refuse("a built program");
    for (const input of [...inputs, 0]) this.#noteInput(input);
    this.#check();
    system.listeners.push((path, use) => use === "read" && this.#noteInput(path));
  }

  #place(): string | undefined {
    const name = this.#name;
    const isStream = (path: string, number: number) =>
      name === path || (this.#old && this.#old === identityOf(number));
    this.#descriptor = isStream("/dev/stdout", 1) ? 1 : isStream("/dev/stderr", 2) ? 2 : undefined;
    if (this.#descriptor) return undefined;
    if (fs.existsSync(pathOf(name))) {
      // This also refuses a folder, and a file that is protected.
      this.#descriptor = this.#system.open(name, MODE, 0);
      if (!this.#old || /^\/(dev|proc\/self)\/fd\//.test(name)) return undefined;
      if (fs.fstatSync(this.#descriptor).size === 0) return resolve(this.#system, name);
      this.#system.close(this.#descriptor);
      this.#descriptor = undefined;
    }
    const path = resolve(this.#system, name);
    this.#system.close(this.#unnamedBeside(path));
    return path;
  }

  #draftBeside(path: string): [name: string, descriptor: number] {
    const name = `${dirname(path)}/${DRAFT_PREFIX}${Math.random().toString(36).slice(2)}`;
    return [
      name,
      this.#system.open(name, { ...MODE, read: true, create: true, exclusive: true }, 0o666),
    ];
  }

  #unnamedBeside(path: string): number {
    const [name, descriptor] = this.#draftBeside(path);
    this.#system.removeFile(name);
    return descriptor;
  }

  #attempt<Result>(action: () => Result): Result {
    try {
      return action();
    } catch (error) {
      // Node's message ends with the call and the path, which may be a draft's.
      throw new TypeError(
        `can't write \`${this.#name}\`: ${(error as Error).message.split(",")[0]}`,
      );
    }
  }

  #refuse(what: string): never {
    throw new TypeError(`\`${this.#name}\` is ${what}; write to another file`);
  }

  #noteInput(file: string | number): void {
    this.#isInput ||= this.#old !== undefined && identityOf(file) === this.#old;
  }

  #check(): void {
    if (this.#isInput) this.#refuse("an input of the program");
  }

  /** Opens a file that grows with the run. It grows in place unless it replaces an existing file. */
  start(): void {
    const { path } = this;
    if (this.#descriptor !== undefined || path === undefined) return;
    this.#attempt(() => {
      if (this.#old) this.#spool = this.#unnamedBeside(path);
      else this.#descriptor = this.#system.open(path, { ...MODE, create: true }, 0o666);
    });
  }

  /** Appends bytes. A failure is kept for `finish` to throw. */
  add(bytes: Uint8Array): void {
    try {
      const descriptor = this.#spool ?? this.#descriptor;
      if (!this.#failure && descriptor !== undefined) this.#system.write(descriptor, bytes);
    } catch (error) {
      this.#failure = error;
    }
  }

  finish(last: Uint8Array = new Uint8Array()): void {
    const { path } = this;
    if (this.#descriptor === undefined && path !== undefined) {
      this.#check();
      this.#attempt(() => this.#replace(path, last));
      return;
    }
    this.add(last);
    if (path !== undefined && (this.#failure || this.#isInput)) {
      if (this.#old) fs.ftruncateSync(this.#descriptor as number);
      else fs.rmSync(pathOf(path), { force: true });
    }
    this.#check();
    this.#attempt(() => this.#rethrow());
  }

  #rethrow(): void {
    if (this.#failure) throw this.#failure;
  }

  #replace(path: string, last: Uint8Array): void {
    this.#rethrow();
    const [name, draft] = this.#draftBeside(path);
    try {
      const old = fs.statSync(pathOf(path), { throwIfNoEntry: false });
      // Only a privileged user can give a file away.
      if (old && process.geteuid?.() === 0) fs.fchownSync(draft, old.uid, old.gid);
      if (old) fs.fchmodSync(draft, old.mode);
      const piece = Buffer.allocUnsafe(this.#spool === undefined ? 0 : 1 << 20);
      for (let at = 0, count = 1; this.#spool !== undefined && count > 0; at += count) {
        count = fs.readSync(this.#spool, piece, 0, piece.length, at);
        this.#system.write(draft, piece.subarray(0, count));
      }
      this.#system.write(draft, last);
      this.#system.rename(name, path);
    } finally {
      this.#system.close(draft);
      fs.rmSync(pathOf(name), { force: true });
    }
  }
}
