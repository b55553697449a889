/** What a user works on. Links and saved work hold it, so its shape has a version. */

import type { JitParams, RunOptions, Source } from "kindling-jit";
import { join, quote, split } from "shlex";
import * as v from "valibot";
import { fromBase64, toBase64 } from "./base64";
import {
  clashAmong,
  contentOf,
  fileOf,
  fileTable,
  isPython,
  type SourceFile,
  topFolder,
} from "./files";

/** Version 1 had no files of bytes. Up to version 2 there was only RPython, and no `python`. */
const VERSION = 3;

const Threshold = v.optional(v.pipe(v.number(), v.integer(), v.minValue(0)));

/** JSON has the bytes in Base64, and the database has them as they are. */
const Bytes = v.union([v.instance(Uint8Array), v.pipe(v.string(), v.transform(fromBase64))]);

const File = v.pipe(
  v.union([
    v.object({ name: v.string(), bytes: Bytes }),
    v.object({ name: v.string(), text: v.string() }),
  ]),
  v.transform((file): SourceFile => ("bytes" in file ? fileOf(file.name, file.bytes) : file)),
);

const Workspace = v.pipe(
  v.object({
    version: v.picklist([1, 2, VERSION]),
    name: v.string(),
    files: v.array(File),
    main: v.string(),
    /** The next four fields are lists of words, quoted as in a shell. */
    args: v.string(),
    path: v.string(),
    env: v.string(),
    targetArgs: v.optional(v.string()),
    /** If it is absent, the source says which language it is. */
    python: v.optional(v.picklist([2, 3])),
    gc: v.optional(v.picklist(["generational", "refcount"])),
    stdin: v.string(),
    jit: v.object({
      passesOff: v.array(v.string()),
      threshold: Threshold,
      function_threshold: Threshold,
      trace_eagerness: Threshold,
      trace_limit: Threshold,
    }),
  }),
  v.check(({ files }) => new Set(files.map(({ name }) => name)).size === files.length),
);

export type Workspace = v.InferOutput<typeof Workspace>;
export type JitSettings = Workspace["jit"];

export const PASSES = ["intbounds", "rewrite", "virtualize", "string", "pure", "heap", "unroll"];

export class NewerVersion extends Error {}

/** Throws unless the data is a workspace of some version. */
export function checkWorkspace(data: unknown): Workspace {
  if (v.is(v.object({ version: v.pipe(v.number(), v.minValue(VERSION + 1)) }), data)) {
    throw new NewerVersion();
  }
  const stored = v.parse(Workspace, data);
  return stored.version === VERSION ? stored : { ...stored, version: VERSION, python: 2 };
}

export const parseWorkspace = (json: string) => checkWorkspace(JSON.parse(json));

export function workspaceJson(workspace: Workspace): string {
  const files = workspace.files.map(({ name, text, bytes }) =>
    bytes ? { name, bytes: toBase64(bytes) } : { name, text },
  );
  return JSON.stringify({ ...workspace, files });
}

/** The JSON of the workspace without its files. */
export const settingsJson = (workspace: Workspace) =>
  JSON.stringify(checkWorkspace({ ...workspace, files: [] }), null, 2);

/** Reference counting runs without the JIT. */
export const countsReferences = (workspace?: Workspace) => workspace?.gc === "refcount";

const ENTRY_POINT = /^(def |from .* import .*)?\b(target|entry_point|main)\b/m;

/** Whether the main file defines a `shader`, and nothing that would run as a program. */
export function isShader({ files, main }: Pick<Workspace, "files" | "main">): boolean {
  const text =
    files.find(({ name }) => name === workspaceName(main))?.text.replace(/^\uFEFF/, "") ?? "";
  return /^(shader\s*=|from .* import .*\bshader\b)/m.test(text) && !ENTRY_POINT.test(text);
}

/** Why the workspace can't be run or checked, if it can't. */
export function faultOf({ files, main }: Pick<Workspace, "files" | "main">): string | undefined {
  const names = files.map(({ name }) => name);
  const clash = clashAmong(names);
  if (clash) return `Rename a file: ${clash}.`;
  if (names.includes(workspaceName(main))) return undefined;
  const missing = main
    ? `The main file, ${main}, is not in this workspace.`
    : "There is no main file.";
  return `${missing} Add it, or name another under “Input and settings”.`;
}

/** The first guest program, if there is one, is the argument. */
export function newWorkspace(name: string, files: SourceFile[], main: string): Workspace {
  const guest = files.find((file) => !isPython(file));
  const args = guest ? quote(guest.name) : "";
  const jit = { passesOff: [] };
  return { version: VERSION, name, files, main, args, path: "", env: "", stdin: "", jit };
}

/** A quote that is still open, as it is while one types, is taken as a character. */
export function words(line: string): string[] {
  try {
    return split(line);
  } catch {
    return line.split(/\s+/).filter(Boolean);
  }
}

/** The name in the workspace of a file that the compiler names. */
export const workspaceName = (path: string) => path.replace(/^\.?\//, "");

export function withText(workspace: Workspace, name: string, text: string): Workspace {
  const files = workspace.files.map((file) => (file.name === name ? { name, text } : file));
  return { ...workspace, files };
}

export function withRenamed(workspace: Workspace, from: string, to: string): Workspace {
  const renamed = (name: string) => (name === from ? to : name);
  return {
    ...workspace,
    files: workspace.files.map((file) => (file.name === from ? { ...file, name: to } : file)),
    main: renamed(workspace.main),
    args: join(words(workspace.args).map(renamed)),
  };
}

/** Whether an argument that names no file once did, to judge by its extension. */
const looksLikeFile = (arg: string) => /^[^-=][^=]*\.[a-z]\w*$/i.test(arg);

/**
 * Makes a guest program the argument, in the place of the one that is named. Arguments that name
 * several files, or hold only other words, are the user's own and stay as they are.
 */
export function withGuest(workspace: Workspace, guest: string): Workspace {
  const args = words(workspace.args);
  const fileAt = (arg: string) => workspace.files.find(({ name }) => name === workspaceName(arg));
  const guests = args.filter((arg) => fileAt(arg) && !isPython({ name: arg }));
  const named =
    guests.length > 0 ? guests : args.filter((arg) => !fileAt(arg) && looksLikeFile(arg));
  if (args.every((arg) => arg.startsWith("-")) && named.length === 0) {
    return { ...workspace, args: join([...args, guest]) };
  }
  if (named.length !== 1) return workspace;
  return { ...workspace, args: join(args.map((arg) => (arg === named[0] ? guest : arg))) };
}

/** A guest program that was the argument gives way to the next, which its pane then shows. */
export function withoutFile(workspace: Workspace, name: string): Workspace {
  const files = workspace.files.filter((file) => file.name !== name);
  const args = words(workspace.args);
  if (!args.includes(name)) return { ...workspace, files };
  const next = files.find((file) => !isPython(file) && !args.includes(file.name))?.name ?? [];
  return { ...workspace, files, args: join(args.flatMap((arg) => (arg === name ? next : arg))) };
}

/**
 * A folder that imports itself as a package keeps its name in the workspace. Its program expects
 * to be run inside it, so the current folder gets its files too.
 */
function packageFilesAtTop(files: SourceFile[]): Source["files"] {
  const top = topFolder(files.map(({ name }) => name));
  if (!top || !files.some(({ name }) => name === `${top}__init__.py`)) return {};
  const inner = files.map((file) => [file.name.slice(top.length), contentOf(file)] as const);
  return Object.fromEntries(inner.filter(([name]) => !`${name}/`.startsWith(top)));
}

type Sources = Pick<Workspace, "files" | "main" | "path" | "env" | "targetArgs" | "python" | "gc">;

export function sourceOf({ files, main, path, env, targetArgs = "", python, gc }: Sources): Source {
  const variables = words(env).map((word) => {
    const [name, ...value] = word.split("=");
    return [name, value.join("=")];
  });
  return {
    files: { ...packageFilesAtTop(files), ...fileTable(files) },
    main,
    path: words(path),
    env: Object.fromEntries(variables),
    targetArgs: words(targetArgs),
    python,
    gc,
  };
}

function jitParams({ passesOff, ...thresholds }: JitSettings): JitParams {
  if (passesOff.length === 0) return thresholds;
  const enabled = PASSES.filter((pass) => !passesOff.includes(pass));
  return { ...thresholds, enable_opts: enabled.join(":") };
}

export function runOptions(workspace: Workspace): RunOptions {
  const { args, stdin } = workspace;
  const jit = !countsReferences(workspace) && jitParams(workspace.jit);
  return { ...sourceOf(workspace), args: words(args), stdin, jit, maxMemory: "1G" };
}
