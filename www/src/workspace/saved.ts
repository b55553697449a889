/**
 * Keeps work. An edit is a *draft* until the database has it, and a draft that the browser refuses
 * is kept and tried again. Tabs tell each other what they have written or deleted.
 */

import { Store } from "../store";
import * as database from "./database";
import { sameFiles, unusedName } from "./files";
import { merge } from "./merge";
import * as notes from "./notes";
import { settingsJson, type Workspace } from "./workspace";

const RETRY_MS = 5000;

export interface Listed {
  id: string;
  name: string;
  /** `refused` lasts from a write that failed until one succeeds. */
  state: "saved" | "saving" | "refused";
}

/** All the user's workspaces, the newest first. */
export const savedWork = new Store<Listed[]>([]);

/** The latest change that another tab has made. A deletion has no `workspace`. */
export const news = new Store<{ id: string; workspace?: Workspace } | undefined>(undefined);

const drafts = new Map<string, Workspace>();
const refused = new Set<string>();
/** The entry that this tab's version of each workspace stems from. */
const bases = new Map<string, database.Entry>();
/** The `localStorage` id of each draft that is kept there too. */
const leftoverIds = new Map<string, string>();
let names = new Map<string, string>();

const tabs = new BroadcastChannel("kindling.work");

/** Ids sort by age. */
export const newId = () => `${Date.now().toString(36)}-${Math.random().toString(36).slice(2, 8)}`;

export const unusedWorkspaceName = (name: string) =>
  unusedName(
    name,
    savedWork.get().map((work) => work.name),
  );

function publish(): void {
  const ids = [...new Set([...names.keys(), ...drafts.keys()])].toSorted().toReversed();
  const listed = (id: string): Listed => ({
    id,
    name: drafts.get(id)?.name ?? names.get(id) ?? "",
    state: refused.has(id) ? "refused" : drafts.has(id) ? "saving" : "saved",
  });
  savedWork.set(ids.filter((id) => !notes.isDeleted(id)).map(listed));
}

async function readNames(): Promise<void> {
  names = await database.names().catch(() => names);
  publish();
}

export async function load(id: string): Promise<Workspace | undefined> {
  if (notes.isDeleted(id)) return undefined;
  const entry = await database.read(id).catch(() => undefined);
  if (drafts.has(id)) return drafts.get(id);
  if (entry && entry.written > (bases.get(id)?.written ?? 0)) bases.set(id, entry);
  return bases.get(id)?.workspace;
}

export function save(id: string, workspace: Workspace): void {
  drafts.set(id, workspace);
  publish();
  void writeDrafts();
}

/** Drops only this tab's leftover. Another tab's holds edits that this tab has not seen. */
function dropLeftover(id: string): void {
  const own = leftoverIds.get(id);
  if (own !== undefined) notes.dropLeftover(own);
  leftoverIds.delete(id);
}

async function write(id: string, draft: Workspace): Promise<void> {
  const base = bases.get(id);
  const entry = await database.update(id, (stored) =>
    base && stored && stored.written !== base.written
      ? merge(base.workspace, draft, stored.workspace)
      : draft,
  );
  const latest = drafts.get(id);
  if (!latest) return;
  bases.set(id, entry);
  names.set(id, entry.workspace.name);
  refused.delete(id);
  dropLeftover(id);
  if (latest === draft) drafts.delete(id);
  if (entry.workspace !== draft) {
    const workspace = merge(draft, latest, entry.workspace);
    if (latest !== draft) drafts.set(id, workspace);
    news.set({ id, workspace });
  }
  tabs.postMessage({ id });
  askToPersist();
}

let isWriting = false;
let retry: ReturnType<typeof setTimeout> | undefined;

/** One write is under way at a time, and the next takes all that was typed meanwhile. */
async function writeDrafts(): Promise<void> {
  if (isWriting) return;
  isWriting = true;
  clearTimeout(retry);
  const failed = new Set<string>();
  for (;;) {
    const [id, draft] = [...drafts].find(([id]) => !failed.has(id)) ?? [];
    if (id === undefined || !draft) break;
    if (notes.isDeleted(id)) hearOfDeletion(id);
    else await write(id, draft).catch(() => drafts.has(id) && failed.add(id) && refused.add(id));
    publish();
  }
  isWriting = false;
  if (failed.size > 0) retry = setTimeout(writeDrafts, RETRY_MS);
}

let hasAskedToPersist = false;

/** Without persistence a browser may evict the database when the disk runs low. */
function askToPersist(): void {
  if (!hasAskedToPersist) navigator.storage?.persist?.().catch(() => {});
  hasAskedToPersist = true;
}

function drop(id: string): void {
  dropLeftover(id);
  for (const kept of [drafts, refused, bases, names]) kept.delete(id);
  publish();
}

export async function forget(id: string): Promise<void> {
  notes.setDeleted(id);
  drop(id);
  await database.remove(id).catch(() => {});
  tabs.postMessage({ id, isDeleted: true });
  await writeDrafts();
}

function hearOfDeletion(id: string): void {
  drop(id);
  news.set({ id });
}

/** Loads what another tab has written. If this tab has a draft, writing the draft merges instead. */
async function catchUp(id: string): Promise<void> {
  if (notes.isDeleted(id)) return hearOfDeletion(id);
  const entry = await database.read(id).catch(() => undefined);
  const base = bases.get(id);
  if (!entry || !base || entry.written <= base.written || drafts.has(id)) return;
  const workspace = merge(base.workspace, base.workspace, entry.workspace);
  bases.set(id, { ...entry, workspace });
  news.set({ id, workspace });
}

/** A leftover stays in `localStorage` until the database has it, and overwrites nothing newer. */
async function adopt({ id, workspace, left = 0 }: notes.Leftover): Promise<void> {
  const stored = await database.read(id).catch(() => undefined);
  const isThere =
    stored &&
    settingsJson(stored.workspace) === settingsJson(workspace) &&
    sameFiles(stored.workspace.files, workspace.files);
  if (isThere) return notes.dropLeftover(id);
  const isCopy = notes.isDeleted(id) || (stored !== undefined && stored.written > left);
  const ownId = isCopy ? newId() : id;
  leftoverIds.set(ownId, id);
  drafts.set(
    ownId,
    isCopy ? { ...workspace, name: unusedWorkspaceName(workspace.name) } : workspace,
  );
}

export async function startSaving(): Promise<void> {
  tabs.onmessage = ({ data: { id, isDeleted } }) => {
    if (isDeleted) hearOfDeletion(id);
    else if (bases.has(id)) void catchUp(id);
    void readNames();
  };
  // A page that was frozen, or kept for the Back button, may have missed messages.
  document.addEventListener("visibilitychange", () => {
    if (document.hidden) return;
    for (const id of bases.keys()) void catchUp(id);
    void readNames();
  });
  addEventListener("beforeunload", (event) => {
    if (drafts.size === 0) return;
    event.preventDefault();
    // Chrome before 119 asks before leaving only if `returnValue` is set.
    event.returnValue = true;
  });
  addEventListener("pagehide", () => {
    for (const [id, workspace] of drafts) {
      if (!notes.leave({ id, workspace, left: Date.now() })) continue;
      if (leftoverIds.get(id) !== id) dropLeftover(id);
      leftoverIds.set(id, id);
    }
  });

  await readNames();
  for (const leftover of notes.leftovers()) await adopt(leftover);
  publish();
  void writeDrafts();
}
