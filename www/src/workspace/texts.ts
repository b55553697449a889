import { isPython, type SourceFile } from "./files";
import { newWorkspace, type Workspace } from "./workspace";

/** Files of the repository, by their paths. */
export type Texts = Record<string, string>;

/** The files whose path matches, named by the pattern's group. */
export function matching(texts: Texts, pattern: RegExp): SourceFile[] {
  return Object.entries(texts).flatMap(([path, text]) => {
    const name = pattern.exec(path)?.[1];
    return name ? [{ name, text }] : [];
  });
}

/** A language's interpreter and guest programs, with the examples' before the corpus's. */
export const language = (texts: Texts, id: string) => [
  ...matching(texts, new RegExp(`/corpus/(${id}\\.py)$`)),
  ...matching(texts, new RegExp(`/examples/${id}/(.+)$`)),
  ...matching(texts, new RegExp(`/corpus/${id}/(.+)$`)),
];

/** The files that `first` names are the main one and the argument. */
export function arranged(name: string, files: SourceFile[], first: string[] = []): Workspace {
  const rank = (file: SourceFile) => (first.includes(file.name) ? 0 : 1);
  const ordered = files.toSorted((a, b) => rank(a) - rank(b));
  return newWorkspace(name, ordered, ordered.find(isPython)?.name ?? "");
}
