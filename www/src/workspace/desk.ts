/**
 * The workspace that is open. An example, a link or files from the disk are saved under a new id
 * at the first edit, so nothing that is opened can overwrite earlier work.
 */

import { notify } from "../components/Notice";
import { Store } from "../store";
import { DEFAULT, EXAMPLES } from "./examples";
import { decodeLink, isLink } from "./link";
import { latest, setLatest } from "./notes";
import * as saved from "./saved";
import { NewerVersion, type Workspace } from "./workspace";

export interface Opened {
  workspace: Workspace;
  /** Rises each time that another workspace is opened. */
  serial: number;
  /** The workspace's id in the database, once it is saved. */
  id?: string;
  /** The example that the workspace is, or began as. */
  example?: string;
}

/** The workspace that this tab made a link from. It is kept in the link's history entry. */
type LinkOrigin = Pick<Opened, "id" | "example">;

export const desk = new Store<Opened>({ workspace: DEFAULT.workspace, serial: 0 });

function open(opened: Omit<Opened, "serial">): void {
  desk.set({ ...opened, serial: desk.get().serial + 1 });
}

/** Puts the open workspace's link into the address bar. A reload then stays on that workspace. */
export function showLink(fragment: string): void {
  const { id, example } = desk.get();
  history.replaceState({ id, example } satisfies LinkOrigin, "", fragment);
}

function dropLink(): void {
  if (location.hash) history.replaceState(null, "", location.pathname + location.search);
}

let latestChoice: string | undefined;

/** Opens an example or saved work, by its id. */
export async function openChoice(choice: string): Promise<void> {
  latestChoice = choice;
  const fragment = location.hash;
  const chosen = EXAMPLES.find(({ id }) => id === choice);
  const work = chosen ? undefined : await saved.load(choice);
  const example = chosen ?? DEFAULT;
  const workspace = work ?? (await example.load().catch(() => undefined));
  const linkHasCome = location.hash !== fragment && isLink(location.hash);
  if (latestChoice !== choice || linkHasCome) return;
  if (!workspace) return notify(`${example.name} could not be fetched. Reload the page to retry.`);
  if (!work && saved.savedWork.get().some(({ id }) => id === choice)) {
    notify("That workspace can't be read. If a newer Kindling saved it, reload the page.");
  }
  open(work ? { workspace, id: choice } : { workspace, example: example.id });
  setLatest(choice);
  dropLink();
}

export function openNew(workspace: Workspace): void {
  open({ workspace });
  edit((same) => same);
}

/** Changes the workspace, and saves it. */
export function edit(change: (workspace: Workspace) => Workspace): void {
  const opened = desk.get();
  let workspace = change(opened.workspace);
  if (!opened.id) {
    const name = opened.example ? `${workspace.name} (copy)` : workspace.name;
    workspace = { ...workspace, name: saved.unusedWorkspaceName(name) };
  }
  const id = opened.id ?? saved.newId();
  saved.save(id, workspace);
  setLatest(id);
  desk.set({ ...opened, workspace, id });
  dropLink();
}

/** Like `edit`, but for a change too small to be worth saving a copy of an example. */
export function adjust(change: (workspace: Workspace) => Workspace): void {
  const opened = desk.get();
  if (opened.id) edit(change);
  else desk.set({ ...opened, workspace: change(opened.workspace) });
}

/** Leaves a deleted workspace synchronously, so that no keystroke goes to it. */
function leaveDeleted(): void {
  open({ workspace: DEFAULT.workspace, example: DEFAULT.id });
  setLatest(DEFAULT.id);
  dropLink();
}

export function deleteWork(): void {
  const { id } = desk.get();
  if (id) void saved.forget(id);
  leaveDeleted();
}

async function openLink(): Promise<boolean> {
  if (!isLink(location.hash)) return false;
  const { id, example }: LinkOrigin = history.state ?? {};
  const work = id && (await saved.load(id));
  try {
    if (work) open({ workspace: work, id, example });
    else open({ workspace: await decodeLink(location.hash), example });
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

function followOtherTab(): void {
  const [opened, news] = [desk.get(), saved.news.get()];
  if (!news || news.id !== opened.id) return;
  if (news.workspace) desk.set({ ...opened, workspace: news.workspace });
  else {
    leaveDeleted();
    notify(`${opened.workspace.name} was deleted in another tab.`);
  }
}

/** Opens the link in the address bar. Without one that opens, an empty desk gets the latest work. */
async function followAddress(): Promise<void> {
  if (!(await openLink()) && desk.get().serial === 0) await openChoice(latest() ?? DEFAULT.id);
}

/** Opens the link or the latest work, and from then on follows links and other tabs. */
export async function openDesk(): Promise<void> {
  saved.news.subscribe(followOtherTab);
  await saved.startSaving();
  // A link may be pasted while the first workspace is still loading.
  addEventListener("hashchange", followAddress);
  await followAddress();
}
