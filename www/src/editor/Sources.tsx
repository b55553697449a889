/** The two panes of files: the interpreter's, which are Python, and the guest programs. */

import type { Source } from "kindling-jit";
import { type ComponentProps, type ReactNode, useEffect, useMemo, useState } from "react";
import { Menu, MenuItem } from "../components/Menu";
import { notify } from "../components/Notice";
import { Empty, Prose, SourceLink } from "../components/parts";
import { size } from "../format";
import { useAnswer } from "../runner/ask";
import { hasRun, latestRun } from "../runner/runs";
import { useStore } from "../store";
import { adjust, desk, edit } from "../workspace/desk";
import { newLines } from "../workspace/examples";
import { clashAmong, isPython, type SourceFile } from "../workspace/files";
import {
  faultOf,
  isShader,
  sourceOf,
  withGuest,
  withoutFile,
  withRenamed,
  words,
  workspaceName,
} from "../workspace/workspace";
import { Editor } from "./Editor";
import { FileChooser, MOST_TABS } from "./FileChooser";
import { LanguageBar } from "./LanguageBar";
import { chosenGuest, chosenModule } from "./memory";
import { spotlight } from "./spotlight";

const TYPING_REST_MS = 400;

/** A workspace is run as it opens. Its first check waits for that, so as not to slow it. */
function useCheck(source: Source | undefined) {
  const [waiting, setWaiting] = useState(() =>
    latestRun.get().phase === "running" || !hasRun() ? source : undefined,
  );
  useEffect(
    () =>
      latestRun.subscribe(() => {
        if (latestRun.get().phase !== "running") setWaiting(undefined);
      }),
    [],
  );
  return useAnswer("check", source === waiting ? undefined : source, TYPING_REST_MS);
}

/** A file of bytes is run and downloaded as it is, and at most shown. */
function Content(props: ComponentProps<typeof Editor>) {
  const { bytes, text } = props.file;
  if (bytes && !text) {
    return (
      <Empty title={`A file of ${size(bytes.length)}`}>
        It is binary or too large to show. Programs can read it.
      </Empty>
    );
  }
  return (
    <>
      <Editor {...props} />
      {bytes && <p className="problem">This file is not UTF-8, so it can't be edited here.</p>}
    </>
  );
}

export function Interpreter() {
  const { workspace, example } = useStore(desk);
  const { files, main, path, env, targetArgs, python, gc } = workspace;
  const source = useMemo(
    () => sourceOf({ files, main, path, env, targetArgs, python, gc }),
    [files, main, path, env, targetArgs, python, gc],
  );
  const fault = useMemo(() => faultOf({ files, main }), [files, main]);
  const { input, result } = useCheck(fault ? undefined : source);
  const [chosen, choose] = [useStore(chosenModule) ?? main, chosenModule.set];
  const modules = files.filter(isPython);
  const file = modules.find(({ name }) => name === chosen) ?? modules[0];

  useEffect(
    () =>
      spotlight.subscribe(() => {
        const name = workspaceName(spotlight.get()?.file ?? "");
        if (desk.get().workspace.files.some((one) => one.name === name)) chosenModule.set(name);
      }),
    [],
  );

  const problems = (!fault && result?.diagnostics) || [];
  const problem = problems.find(({ severity }) => severity === "error") ?? problems[0];
  const title = isShader(workspace) ? "Shader" : "Interpreter";
  return (
    <FilePane title={title} files={modules} file={file} onChoose={choose} suggestion="module.py">
      {file ? (
        <Content
          label="Interpreter source"
          file={file}
          marked={newLines(example, file.text)}
          check={input === source ? result : undefined}
        />
      ) : (
        <Empty title="No Python file" />
      )}
      {file && title !== "Shader" && <LanguageBar chosen={fault ? undefined : result?.language} />}
      {fault && <p className="problem error">{fault}</p>}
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
  const chosen = useStore(chosenGuest);
  const guests = workspace.files.filter((file) => !isPython(file));
  const args = words(workspace.args);
  const file =
    guests.find(({ name }) => name === chosen) ??
    guests.find(({ name }) => args.includes(name)) ??
    guests[0];

  function onChoose(name: string): void {
    chosenGuest.set(name);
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
      {file ? <Content label="Program source" file={file} /> : <Empty title="No guest program" />}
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

/** `renamed` is the file's current name, when an existing file is being renamed. */
function askForName(suggestion: string, renamed?: string): string | undefined {
  const name = prompt("File name", suggestion)?.trim();
  if (!name || name === renamed) return undefined;
  const others = desk.get().workspace.files.filter((file) => file.name !== renamed);
  const clash = others.map((other) => clashAmong([other.name, name])).find(Boolean);
  if (name.split("/").some((part) => ["", ".", ".."].includes(part))) {
    notify(`${name} is no file name. Write one like lexer.py or lib/lexer.py.`, true);
  } else if (clash) notify(`That name won't do: ${clash}.`, true);
  else return name;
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
    const name = askForName(from, from);
    if (!name) return;
    edit((open) => withRenamed(open, from, name));
    onChoose(name);
  }
  function remove(name: string): void {
    if (!confirm(`Delete ${name}?`)) return;
    edit((open) => withoutFile(open, name));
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
