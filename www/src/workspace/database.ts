/** The saved workspaces, in IndexedDB. Any call rejects if the browser refuses storage. */

import { type DBSchema, type IDBPDatabase, openDB } from "idb";
import { checkWorkspace, type Workspace } from "./workspace";

export interface Entry {
  workspace: Workspace;
  /** When the entry was written, in milliseconds. It rises with each write, whatever the clock does. */
  written: number;
}

interface Schema extends DBSchema {
  work: { key: string; value: Entry; indexes: { name: string } };
}

let opened: Promise<IDBPDatabase<Schema>> | undefined;

async function database(): Promise<IDBPDatabase<Schema>> {
  const forget = () => {
    opened = undefined;
  };
  opened ??= openDB<Schema>("kindling", 1, {
    upgrade: (created) => created.createObjectStore("work").createIndex("name", "workspace.name"),
    // A newer playground, or the browser's "clear site data", waits for this tab to let go.
    blocking(_from, _to, { target }) {
      (target as IDBDatabase).close();
      forget();
    },
    terminated: forget,
  });
  opened.catch(forget);
  return opened;
}

const checked = (entry: Entry | undefined) =>
  entry && { ...entry, workspace: checkWorkspace(entry.workspace) };

export const read = async (id: string) => checked(await (await database()).get("work", id));

/** Replaces an entry with what `next` makes of it, while no other tab can. */
export async function update(
  id: string,
  next: (entry: Entry | undefined) => Workspace,
): Promise<Entry> {
  const { store, done } = (await database()).transaction("work", "readwrite");
  async function replace(): Promise<Entry> {
    const old = checked(await store.get(id));
    const entry = { workspace: next(old), written: Math.max(Date.now(), (old?.written ?? 0) + 1) };
    await store.put(entry, id);
    return entry;
  }
  const [entry] = await Promise.all([replace(), done]);
  return entry;
}

export const remove = async (id: string) => (await database()).delete("work", id);

/** The name of each workspace by its id. No workspace is loaded for it. */
export async function names(): Promise<Map<string, string>> {
  const found = new Map<string, string>();
  const index = (await database()).transaction("work").store.index("name");
  for (let cursor = await index.openKeyCursor(); cursor; cursor = await cursor.continue()) {
    found.set(cursor.primaryKey, cursor.key);
  }
  return found;
}
