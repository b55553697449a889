import { useEffect, useMemo, useRef } from "react";
import { parseLog } from "../runner/log";
import { activity, showLog, start, stop } from "../runner/runs";
import { useStore } from "../store";
import { toggleTheme } from "../theme";
import { deleteWork, desk, edit, openChoice, openNew } from "../workspace/desk";
import { downloadZip, readFiles, workspaceOf } from "../workspace/disk";
import { BLANK, type Example, LANGUAGES, STEPS } from "../workspace/examples";
import { encodeLink } from "../workspace/link";
import { savedWork } from "../workspace/saved";
import { Icon, IconButton } from "./Icon";
import { Menu, MenuItem } from "./Menu";
import { notify } from "./Notice";

export function Header() {
  const busy = useStore(activity) !== undefined;

  useEffect(() => {
    function onKey(event: KeyboardEvent) {
      if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      event.stopPropagation();
      start();
    }
    // Captured, or an editor would take it for a new line.
    addEventListener("keydown", onKey, true);
    return () => removeEventListener("keydown", onKey, true);
  }, []);

  return (
    <header className="top">
      <h1>
        <img src="./icon.svg" alt="" width={22} height={22} />
        Kindling
      </h1>
      <Picker />
      <div className="actions">
        <button type="button" className="primary" onClick={start} title="Ctrl+Enter or ⌘Enter">
          <Icon name="run" />
          Run
        </button>
        <button type="button" onClick={stop} disabled={!busy}>
          <Icon name="stop" />
          Stop
        </button>
      </div>
      <p>Watch an interpreter become a compiler.</p>
      <div className="tools">
        <FileMenu />
        <button type="button" className="quiet" aria-label="Share" onClick={share}>
          <Icon name="share" />
          <span className="wide">Share</span>
        </button>
        <IconButton icon="theme" label="Switch theme" onClick={toggleTheme} />
      </div>
    </header>
  );
}

function Picker() {
  const { id, example, workspace } = useStore(desk);
  const { name } = workspace;
  const work = useMemo(() => {
    const others = savedWork().filter((other) => other.id !== id);
    return id ? [{ id, name }, ...others] : others;
  }, [id, name]);
  const named = (examples: Example[]) =>
    examples.map((one) => ({ id: one.id, name: one.workspace.name }));
  const groups = { Tutorial: named(STEPS), Languages: named(LANGUAGES), "Your work": work };

  return (
    <select
      aria-label="Workspace"
      value={id ?? example ?? ""}
      onChange={({ target }) => openChoice(target.value)}
    >
      {!id && !example && <option value="">{name} (from a link)</option>}
      {Object.entries(groups).map(
        ([label, choices]) =>
          choices.length > 0 && (
            <optgroup key={label} label={label}>
              {choices.map((choice) => (
                <option key={choice.id} value={choice.id}>
                  {choice.name}
                </option>
              ))}
            </optgroup>
          ),
      )}
    </select>
  );
}

async function share(): Promise<void> {
  history.replaceState(null, "", encodeLink(desk.get().workspace));
  try {
    await navigator.clipboard.writeText(location.href);
    notify("The link is copied. It holds the whole workspace.", true);
  } catch {
    notify("The link is in the address bar. It holds the whole workspace.", true);
  }
}

async function openFiles(chosen: File[]): Promise<void> {
  const { files, skipped } = await readFiles(chosen);
  const workspace = workspaceOf(files, chosen[0]?.webkitRelativePath.split("/")[0]);
  const clash = files.find(({ name }) =>
    desk.get().workspace.files.some((own) => own.name === name),
  );
  if (workspace) openNew(workspace);
  else if (clash) throw new Error(`the workspace already has ${clash.name}`);
  else if (files.length > 0) edit((open) => ({ ...open, files: [...open.files, ...files] }));
  if (skipped.length > 0) {
    notify(`Left out, as too large or not UTF-8 text: ${skipped.slice(0, 5).join(", ")}`);
  }
}

async function openLog([file]: File[]): Promise<void> {
  if (file) showLog(file.name, parseLog(await file.text()));
}

function FileMenu() {
  const { id, workspace } = useStore(desk);
  const input = useRef<HTMLInputElement>(null);
  const opener = useRef(openFiles);

  function pick(open: typeof openFiles, folder = false): void {
    if (!input.current) return;
    opener.current = open;
    Object.assign(input.current, {
      value: "",
      multiple: open === openFiles,
      webkitdirectory: folder,
    });
    input.current.click();
  }
  function rename(): void {
    const name = prompt("Name of this workspace", workspace.name)?.trim();
    if (name) edit((open) => ({ ...open, name }));
  }

  return (
    <>
      <Menu icon="folder" label="File" worded>
        <MenuItem onClick={() => openNew(BLANK)}>New workspace</MenuItem>
        <MenuItem onClick={() => pick(openFiles)}>Open files or a zip…</MenuItem>
        <MenuItem onClick={() => pick(openFiles, true)}>Open a folder…</MenuItem>
        <MenuItem onClick={() => pick(openLog)}>Open a JIT log…</MenuItem>
        <hr />
        <MenuItem onClick={() => downloadZip(workspace)}>Download as a zip</MenuItem>
        {id && <MenuItem onClick={rename}>Rename workspace…</MenuItem>}
        {id && (
          <MenuItem onClick={() => confirm(`Delete ${workspace.name} for good?`) && deleteWork()}>
            Delete workspace…
          </MenuItem>
        )}
      </Menu>
      <input
        type="file"
        hidden
        ref={input}
        onChange={({ target }) => {
          const failed = (error: Error) => notify(`That can't be opened: ${error.message}.`);
          opener.current([...(target.files ?? [])]).catch(failed);
        }}
      />
    </>
  );
}
