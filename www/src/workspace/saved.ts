/** Work that is kept in the browser: one entry of `localStorage` for each workspace. */

import { parseWorkspace, type Workspace } from "./workspace";

const PREFIX = "kindling.work.";
const LATEST = "kindling.latest";

export const savedKey = (id: string) => PREFIX + id;

/** They sort by age. */
export const newId = () => `${Date.now().toString(36)}-${Math.random().toString(36).slice(2, 8)}`;

/** A browser may refuse storage, or be out of it, and an entry may be damaged. */
export function attempt<Result>(action: () => Result): Result | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

export const load = (id: string) =>
  attempt(() => parseWorkspace(localStorage.getItem(savedKey(id)) ?? ""));

/** Whether there was room for it. */
export const save = (id: string, workspace: Workspace) =>
  attempt(() => {
    localStorage.setItem(savedKey(id), JSON.stringify(workspace));
    return true;
  }) ?? false;

export const forget = (id: string) => attempt(() => localStorage.removeItem(savedKey(id)));

/** The newest is first. */
export function savedWork(): { id: string; name: string }[] {
  const keys = attempt(() => Object.keys(localStorage)) ?? [];
  const ids = keys.filter((key) => key.startsWith(PREFIX)).map((key) => key.slice(PREFIX.length));
  return ids
    .toSorted()
    .toReversed()
    .flatMap((id) => {
      const workspace = load(id);
      return workspace ? [{ id, name: workspace.name }] : [];
    });
}

/** What this tab had open, or else what any tab had. */
export const latest = () =>
  attempt(() => sessionStorage.getItem(LATEST) ?? localStorage.getItem(LATEST));

export function setLatest(choice: string): void {
  attempt(() => {
    sessionStorage.setItem(LATEST, choice);
    localStorage.setItem(LATEST, choice);
  });
}
