import { useRef } from "react";
import { count } from "../format";
import { parseLog } from "../runner/log";
import { showLog } from "../runner/runs";
import { useStore } from "../store";
import { deleteWork, desk, edit, openNew } from "../workspace/desk";
import { BLANK } from "../workspace/examples";
import { clashAmong } from "../workspace/files";
import { unusedWorkspaceName } from "../workspace/saved";
import type { Workspace } from "../workspace/workspace";
import { Menu, MenuItem } from "./Menu";
import { notify } from "./Notice";

const disk = () => import("../workspace/disk");

/** Opening more files than this shows a notice of how they were imported. */
const FEW_FILES = 8;

async function openFiles(chosen: File[]): Promise<void> {
  const { readFiles, workspaceOf } = await disk();
  const { files, leftOut } = await readFiles(chosen);
  const workspace = workspaceOf(files, chosen[0]?.webkitRelativePath.split("/")[0]);
  const clash = clashAmong([...desk.get().workspace.files, ...files].map(({ name }) => name));
  if (workspace) openNew(workspace);
  else if (clash) throw new Error(clash);
  else if (files.length > 0) edit((open) => ({ ...open, files: [...open.files, ...files] }));
  const news = [
    workspace &&
      files.length > FEW_FILES &&
      `Opened ${count(files.length, "file")}, with ${workspace.main} as the main one. “Input and settings” has that, the import roots and the environment.`,
    leftOut.length > 0 && `Left out the history in ${leftOut.join(" and ")}.`,
  ].filter(Boolean);
  if (news.length > 0) notify(news.join(" "));
}

export async function saveZip(workspace: Workspace): Promise<void> {
  try {
    await (await disk()).downloadZip(workspace);
  } catch (error) {
    notify(`The zip could not be made. ${error}`);
  }
}

async function openLog([file]: File[]): Promise<void> {
  if (file) showLog(file.name, parseLog(await file.text()));
}

export function FileMenu() {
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
    if (!name || name === workspace.name) return;
    if (unusedWorkspaceName(name) === name) edit((open) => ({ ...open, name }));
    else notify(`Another workspace is named ${name}.`, true);
  }

  return (
    <>
      <Menu icon="folder" label="File" worded>
        <MenuItem onClick={() => openNew(BLANK)}>New workspace</MenuItem>
        <MenuItem onClick={() => pick(openFiles)}>Open files or a zip…</MenuItem>
        <MenuItem onClick={() => pick(openFiles, true)}>Open a folder…</MenuItem>
        <MenuItem onClick={() => pick(openLog)}>Open a JIT log…</MenuItem>
        <hr />
        <MenuItem onClick={() => saveZip(workspace)}>Download as a zip</MenuItem>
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
