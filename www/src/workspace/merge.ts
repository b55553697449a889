/** A three-way merge of this tab's and another tab's version of a workspace. No typing is lost. */

import { mergeTexts } from "./changes";
import { byName, type SourceFile, sameContent, unusedName } from "./files";
import type { Workspace } from "./workspace";

const foreign = new WeakSet<SourceFile>();

/** Whether the latest change of a file came from another tab, and so is not for this one to undo. */
export const isForeign = (file: SourceFile) => foreign.has(file);

function marked(file: SourceFile): SourceFile {
  foreign.add(file);
  return file;
}

function mergeFiles(base: SourceFile[], ours: SourceFile[], theirs: SourceFile[]): SourceFile[] {
  const [old, own, other] = [byName(base), byName(ours), byName(theirs)];
  const names = [...new Set([...own.keys(), ...other.keys()])];

  const files = names.flatMap((name): SourceFile[] => {
    const [was, our, their] = [old.get(name), own.get(name), other.get(name)];
    if (sameContent(their, was) || sameContent(their, our)) return our ? [our] : [];
    if (!our || sameContent(our, was)) return their ? [marked(their)] : [];
    // An edit outweighs a deletion that did not know of it.
    if (!their) return [our];
    const areTexts = was && !was.bytes && !our.bytes && !their.bytes;
    const text = areTexts ? mergeTexts(was.text, our.text, their.text) : undefined;
    if (text !== undefined) return [marked({ name, text })];
    return [our, { ...their, name: unusedName(`${name} (from another tab)`, names) }];
  });
  const isAsItWas = files.length === ours.length && files.every((file, at) => file === ours[at]);
  return isAsItWas ? ours : files;
}

/** `base` is the common ancestor. If both change one setting, ours wins. */
export function merge(base: Workspace, ours: Workspace, theirs: Workspace): Workspace {
  const keys = Object.keys({ ...ours, ...theirs }) as (keyof Workspace)[];
  const isChanged = (key: keyof Workspace, { [key]: value }: Workspace) =>
    key !== "files" && JSON.stringify(value) !== JSON.stringify(base[key]);
  const taken = keys.filter((key) => isChanged(key, theirs) && !isChanged(key, ours));
  const settings = Object.fromEntries(taken.map((key) => [key, theirs[key]]));
  return { ...ours, ...settings, files: mergeFiles(base.files, ours.files, theirs.files) };
}
