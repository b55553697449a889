/**
 * The workspace that is open. An example, a link or files from the disk are saved under a new id
 * at the first edit, so nothing that is opened can overwrite earlier work.
 */

import { notify } from "../components/Notice";
import { Store } from "../store";
import { DEFAULT, EXAMPLES } from "./examples";
import { decodeLink, isLink } from "./link";
import * as saved from "./saved";
import { NewerVersion, type Workspace } from "./workspace";

export interface Opened {
  workspace: Workspace;
  /** Rises each time that another workspace is opened. */
  serial: number;
  /** Where it is saved, once it is. */
  id?: string;
  /** The example that it is, or began as. */
  example?: string;
  /** Whether the browser refused to save the last edit. */
  unsaved?: boolean;
}

export const desk = new Store<Opened>({ workspace: DEFAULT.workspace, serial: 0 });

function open(opened: Omit<Opened, "serial">): void {
  desk.set({ ...opened, serial: desk.get().serial + 1 });
}

function dropLink(): void {
  if (location.hash) history.replaceState(null, "", location.pathname + location.search);
}

let latestChoice: string | undefined;

/** Opens an example or saved work, by its id. */
export async function openChoice(choice: string): Promise<void> {
  latestChoice = choice;
  const work = saved.load(choice);
  const example = EXAMPLES.find(({ id }) => id === choice) ?? DEFAULT;
  const workspace = work ?? (await example.load().catch(() => undefined));
  if (latestChoice !== choice) return;
  if (!workspace) return notify(`${example.name} could not be fetched. Reload the page to retry.`);
  open(work ? { workspace, id: choice } : { workspace, example: example.id });
  saved.setLatest(choice);
  dropLink();
}

export function openNew(workspace: Workspace): void {
  open({ workspace });
  edit((same) => same);
}

function unusedName(name: string): string {
  const taken = new Set(saved.savedWork().map((work) => work.name));
  let unused = name;
  for (let number = 2; taken.has(unused); number++) unused = `${name} ${number}`;
  return unused;
}

/** Changes the workspace, and saves it. */
export function edit(change: (workspace: Workspace) => Workspace): void {
  const opened = desk.get();
  let workspace = change(opened.workspace);
  if (!opened.id) {
    const name = opened.example ? `${workspace.name} (copy)` : workspace.name;
    workspace = { ...workspace, name: unusedName(name) };
  }
  const id = opened.id ?? saved.newId();
  const unsaved = !saved.save(id, workspace);
  if (!unsaved) saved.setLatest(id);
  else if (!opened.unsaved) {
    notify("This browser has no room to save your work. Download a zip to keep it.");
  }
  desk.set({ ...opened, workspace, id, unsaved });
  dropLink();
}

/** A change that is too small to make a copy of an example for. */
export function adjust(change: (workspace: Workspace) => Workspace): void {
  const opened = desk.get();
  if (opened.id) edit(change);
  else desk.set({ ...opened, workspace: change(opened.workspace) });
}

export function deleteWork(): void {
  const { id } = desk.get();
  if (id) saved.forget(id);
  void openChoice(DEFAULT.id);
}

async function openLink(): Promise<boolean> {
  if (!isLink(location.hash)) return false;
  try {
    open({ workspace: await decodeLink(location.hash) });
    return true;
  } catch (error) {
    notify(
      error instanceof NewerVersion
        ? "This link was made by a newer Kindling than this one."
        : "This link is damaged: perhaps it was cut short. Your own work is as you left it.",
    );
    return false;
  }
}

/** Opens the link or the latest work, and from then on follows links and other tabs' edits. */
export async function openDesk(): Promise<void> {
  if (!(await openLink())) await openChoice(saved.latest() ?? DEFAULT.id);
  addEventListener("hashchange", openLink);
  addEventListener("storage", ({ key }) => {
    const opened = desk.get();
    const workspace = opened.id && key === saved.savedKey(opened.id) && saved.load(opened.id);
    if (workspace) desk.set({ ...opened, workspace });
  });
}
