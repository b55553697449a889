/**
 * What is kept in `localStorage`, which unlike IndexedDB is written at once: the latest choice,
 * the ids of deleted work, and workspaces that are on their way into the database.
 */

import { attempt } from "../attempt";
import { checkWorkspace, type Workspace, workspaceJson } from "./workspace";

const LATEST = "kindling.latest";
const DELETED = "kindling.deleted.";
const WORK = "kindling.work.";

/** The workspace that this tab last had open, or else that any tab had. */
export const latest = () =>
  attempt(() => sessionStorage.getItem(LATEST) ?? localStorage.getItem(LATEST));

export function setLatest(choice: string): void {
  attempt(() => sessionStorage.setItem(LATEST, choice));
  attempt(() => localStorage.setItem(LATEST, choice));
}

/** Tells a deleted workspace from one that the browser has evicted, which a tab may save again. */
export const isDeleted = (id: string) => attempt(() => localStorage.getItem(DELETED + id)) === "";

export const setDeleted = (id: string) => attempt(() => localStorage.setItem(DELETED + id, ""));

/** A workspace of version 1, which was saved here, or one that a closing tab could not write in time. */
export interface Leftover {
  id: string;
  workspace: Workspace;
  /** When that tab closed. */
  left?: number;
}

/** Stores a leftover in `localStorage`. Returns whether it fitted. */
export function leave({ id, workspace, left }: Leftover): boolean {
  const stamped = { ...workspace, left };
  const write = () => {
    localStorage.setItem(WORK + id, workspaceJson(stamped));
    return true;
  };
  return attempt(write) ?? false;
}

export const dropLeftover = (id: string) => attempt(() => localStorage.removeItem(WORK + id));

/** An entry that can't be read stays where it is. */
export function leftovers(): Leftover[] {
  const keys = attempt(() => Object.keys(localStorage)) ?? [];
  const leftover = (key: string): Leftover => {
    const data = JSON.parse(localStorage.getItem(key) ?? "");
    return { id: key.slice(WORK.length), workspace: checkWorkspace(data), left: data.left };
  };
  return keys
    .filter((key) => key.startsWith(WORK))
    .flatMap((key) => attempt(() => leftover(key)) ?? []);
}
