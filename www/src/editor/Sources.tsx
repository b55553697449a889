/** The two panes of files: the interpreter's, which are Python, and the guest programs. */

import type { Source } from "kindling-jit";
import { type ReactNode, useEffect, useMemo, useState } from "react";
import { Menu, MenuItem } from "../components/Menu";
import { notify } from "../components/Notice";
import { Empty, Prose, SourceLink } from "../components/parts";
import { useAnswer } from "../runner/ask";
import { latestRun } from "../runner/runs";
import { useStore } from "../store";
import { adjust, desk, edit } from "../workspace/desk";
import { newLines } from "../workspace/examples";
import {
  isPython,
  isShader,
  type SourceFile,
  sourceOf,
  withGuest,
  withRenamed,
  words,
  workspaceName,
} from "../workspace/workspace";
import { Editor } from "./Editor";
import { FileChooser, MOST_TABS } from "./FileChooser";
import { spotlight } from "./spotlight";

const TYPING_REST_MS = 400;

/** A workspace is run as it opens. Its first check waits for that, so as not to slow it. */
function useCheck(source: Source) {
  const [waiting, setWaiting] = useState<Source | undefined>(source);
  useEffect(
    () =>
      latestRun.subscribe(() => {
        if (latestRun.get().phase !== "running") setWaiting(undefined);
      }),
    [],
  );
  return useAnswer("check", source === waiting ? undefined : source, TYPING_REST_MS);
}

export function Interpreter() {
  const { workspace, example } = useStore(desk);
  const { files, main, path, env, targetArgs, gc } = workspace;
  const source = useMemo(
    () => sourceOf({ files, main, path, env, targetArgs, gc }),
    [files, main, path, env, targetArgs, gc],
  );
  const { input, result } = useCheck(source);
  const [chosen, choose] = useState(main);
  const modules = files.filter(isPython);
  const file = modules.find(({ name }) => name === chosen) ?? modules[0];

  useEffect(
    () =>
      spotlight.subscribe(() => {
        const name = workspaceName(spotlight.get()?.file ?? "");
        if (desk.get().workspace.files.some((one) => one.name === name)) choose(name);
      }),
    [],
  );

  const problems = result?.diagnostics ?? [];
  const problem = problems.find(({ severity }) => severity === "error") ?? problems[0];
  const title = isShader(workspace) ? "Shader" : "Interpreter";
  return (
    <FilePane title={title} files={modules} file={file} onChoose={choose} suggestion="module.py">
      {file ? (
        <Editor
          label="Interpreter source"
          file={file}
          marked={newLines(example, file.text)}
          check={input === source ? result : undefined}
        />
      ) : (
        <Empty title="No Python file" />
      )}
      {problem && (
        <p className={`problem ${problem.severity}`}>
          {problem.file && <SourceLink position={problem} />} <Prose text={problem.message} />
          {problems.length > 1 && <span className="muted"> and {problems.length - 1} more</span>}
        </p>
      )}
    </FilePane>
  );
}

export function Program() {
  const { workspace } = useStore(desk);
  const [chosen, choose] = useState<string>();
  const guests = workspace.files.filter((file) => !isPython(file));
  const args = words(workspace.args);
  const file =
    guests.find(({ name }) => name === chosen) ??
    guests.find(({ name }) => args.includes(name)) ??
    guests[0];

  function onChoose(name: string): void {
    choose(name);
    // In a project, most of the other files are a library or data.
    if (guests.length <= MOST_TABS && !name.endsWith(".py"))
      adjust((open) => withGuest(open, name));
  }

  return (
    <FilePane
      title="Program"
      files={guests}
      file={file}
      onChoose={onChoose}
      suggestion="program.txt"
    >
      {file ? <Editor label="Program source" file={file} /> : <Empty title="No guest program" />}
      <div className="arguments">
        <Field name="args" label="Arguments" />
        <Menu icon="sliders" label="Input and settings" worded>
          <div className="form">
            <label>
              Standard input
              <textarea
                rows={4}
                spellCheck={false}
                value={workspace.stdin}
                onChange={({ target }) => edit((open) => ({ ...open, stdin: target.value }))}
              />
            </label>
            <Field name="main" label="Main file" list="modules" />
            <datalist id="modules">
              {workspace.files.filter(isPython).map(({ name }) => (
                <option key={name} value={name} />
              ))}
            </datalist>
            <Field name="path" label="Import roots" placeholder="lib vendor" />
            <Field name="env" label="Environment" placeholder="NAME=value OTHER='two words'" />
            <Field name="targetArgs" label="Options for target()" />
            <GcField />
          </div>
        </Menu>
      </div>
    </FilePane>
  );
}

interface FieldProps {
  name: "args" | "main" | "path" | "env" | "targetArgs";
  label: string;
  placeholder?: string;
  list?: string;
}

function Field({ name, label, ...rest }: FieldProps) {
  return (
    <label>
      {label}
      <input
        value={useStore(desk).workspace[name] ?? ""}
        {...rest}
        spellCheck={false}
        autoCapitalize="off"
        onChange={({ target }) => edit((open) => ({ ...open, [name]: target.value }))}
      />
    </label>
  );
}

function GcField() {
  function choose(value: string): void {
    edit((open) => ({ ...open, gc: value === "refcount" ? value : undefined }));
  }
  return (
    <label>
      Memory management
      <select
        value={useStore(desk).workspace.gc ?? "generational"}
        onChange={({ target }) => choose(target.value)}
      >
        <option value="generational">Generational collector</option>
        <option value="refcount">Reference counting, without the JIT</option>
      </select>
    </label>
  );
}

function askForName(suggestion: string): string | undefined {
  const name = prompt("File name", suggestion)?.trim();
  if (!name) return undefined;
  if (name.split("/").some((part) => ["", ".", ".."].includes(part))) {
    notify(`${name} is no file name. Write one like lexer.py or lib/lexer.py.`, true);
  } else if (desk.get().workspace.files.some((file) => file.name === name)) {
    notify(`The workspace already has ${name}.`, true);
  } else return name;
  return undefined;
}

interface PaneProps {
  title: string;
  files: SourceFile[];
  file: SourceFile | undefined;
  onChoose(name: string): void;
  /** A name for a new file. */
  suggestion: string;
  children: ReactNode;
}

function FilePane({ title, files, file, onChoose, suggestion, children }: PaneProps) {
  function add(): void {
    const name = askForName(suggestion);
    if (!name) return;
    edit((open) => ({ ...open, files: [...open.files, { name, text: "" }] }));
    onChoose(name);
  }
  function rename(from: string): void {
    const name = askForName(from);
    if (!name) return;
    edit((open) => withRenamed(open, from, name));
    onChoose(name);
  }
  function remove(name: string): void {
    if (!confirm(`Delete ${name}?`)) return;
    edit((open) => ({ ...open, files: open.files.filter((other) => other.name !== name) }));
  }

  const names = files.map(({ name }) => name);
  return (
    <section className={`pane ${title.toLowerCase()}`} aria-label={title}>
      <header>
        <h2>{title}</h2>
        {file && (
          <FileChooser
            label={`${title} files`}
            names={names}
            chosen={file.name}
            onChoose={onChoose}
          />
        )}
        <Menu icon="more" label={`${title} file actions`}>
          <MenuItem onClick={add}>New file…</MenuItem>
          {file && <MenuItem onClick={() => rename(file.name)}>Rename {file.name}…</MenuItem>}
          {file && <MenuItem onClick={() => remove(file.name)}>Delete {file.name}…</MenuItem>}
        </Menu>
      </header>
      {children}
    </section>
  );
}
