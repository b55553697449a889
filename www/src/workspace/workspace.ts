/** What a user works on. Links and saved work hold it, so its shape has a version. */

import type { JitParams, RunOptions, Source } from "kindling-jit";
import { join, quote, split } from "shlex";
import * as v from "valibot";

const Threshold = v.optional(v.pipe(v.number(), v.integer(), v.minValue(0)));

const Workspace = v.pipe(
  v.object({
    version: v.literal(1),
    name: v.string(),
    files: v.array(v.object({ name: v.string(), text: v.string() })),
    main: v.string(),
    /** These four are words, quoted as in a shell. */
    args: v.string(),
    path: v.string(),
    env: v.string(),
    targetArgs: v.optional(v.string()),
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
export type SourceFile = Workspace["files"][number];
export type JitSettings = Workspace["jit"];

export const PASSES = ["intbounds", "rewrite", "virtualize", "string", "pure", "heap", "unroll"];

export class NewerVersion extends Error {}

/** Throws unless the JSON is a workspace. */
export function parseWorkspace(json: string): Workspace {
  const data: unknown = JSON.parse(json);
  if (v.is(v.object({ version: v.pipe(v.number(), v.minValue(2)) }), data)) {
    throw new NewerVersion();
  }
  return v.parse(Workspace, data);
}

export const isPython = ({ name }: SourceFile) => name.endsWith(".py");

/** If it does, it runs without the JIT. */
export const countsReferences = (workspace?: Workspace) => workspace?.gc === "refcount";

const ENTRY_POINT = /^(def |from .* import .*)?\b(target|entry_point|main)\b/m;

/** Whether the main file defines a `shader`, and nothing that would run as a program. */
export function isShader({ files, main }: Pick<Workspace, "files" | "main">): boolean {
  const text = files.find(({ name }) => name === workspaceName(main))?.text ?? "";
  return /^(shader\s*=|from .* import .*\bshader\b)/m.test(text) && !ENTRY_POINT.test(text);
}

/** The first guest program, if there is one, is the argument. */
export function newWorkspace(name: string, files: SourceFile[], main: string): Workspace {
  const guest = files.find((file) => !isPython(file));
  const args = guest ? quote(guest.name) : "";
  const jit = { passesOff: [] };
  return { version: 1, name, files, main, args, path: "", env: "", stdin: "", jit };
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
    files: workspace.files.map(({ name, text }) => ({ name: renamed(name), text })),
    main: renamed(workspace.main),
    args: join(words(workspace.args).map(renamed)),
  };
}

/** Puts a guest program in the place of the one that the arguments name. */
export function withGuest(workspace: Workspace, guest: string): Workspace {
  const args = words(workspace.args);
  const guests = workspace.files.filter((file) => !isPython(file)).map(({ name }) => name);
  const named = args.filter((arg) => guests.includes(arg));
  if (named.length !== 1) return workspace;
  return { ...workspace, args: join(args.map((arg) => (arg === named[0] ? guest : arg))) };
}

export const fileTable = (files: SourceFile[]) =>
  Object.fromEntries(files.map(({ name, text }) => [name, text]));

type Sources = Pick<Workspace, "files" | "main" | "path" | "env" | "targetArgs" | "gc">;

export function sourceOf({ files, main, path, env, targetArgs = "", gc }: Sources): Source {
  const variables = words(env).map((word) => {
    const [name, ...value] = word.split("=");
    return [name, value.join("=")];
  });
  return {
    files: fileTable(files),
    main,
    path: words(path),
    env: Object.fromEntries(variables),
    targetArgs: words(targetArgs),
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
