/** Reads and writes zip files. */

import * as zip from "@zip.js/zip.js/lib/zip-core-native.js";

zip.configure({ useWebWorkers: false });

/** A file that is not read until it is known to be wanted. */
export interface UnreadFile {
  path: string;
  size: number;
  read(): Promise<Uint8Array>;
}

/** Windows' tools write backslashes, and some start each path with `./`. */
function cleanPath(path: string): string {
  const parts = path.split(/[/\\]/).filter((part) => part !== "" && part !== ".");
  if (parts.includes("..")) throw new Error(`${path} lies outside the zip's folder`);
  return parts.join("/");
}

export async function filesInZip(file: File): Promise<UnreadFile[]> {
  const damaged = () => Promise.reject(new Error(`${file.name} is no zip file, or is damaged`));
  const reader = new zip.ZipReader(new zip.BlobReader(file), { filenameValidation: "tolerant" });
  const entries = await reader.getEntries().catch(damaged);
  return entries.flatMap((entry) => {
    if (entry.directory || entry.filename.endsWith("\\")) return [];
    if (entry.encrypted) throw new Error(`${file.name} needs a password`);
    const read = () =>
      entry.getData(new zip.Uint8ArrayWriter(), { checkSignature: true }).catch(damaged);
    return [{ path: cleanPath(entry.filename), size: entry.uncompressedSize, read }];
  });
}

export async function zipOf(files: [path: string, bytes: Uint8Array][]): Promise<Uint8Array> {
  const writer = new zip.ZipWriter(new zip.Uint8ArrayWriter());
  for (const [path, bytes] of files) await writer.add(path, new zip.Uint8ArrayReader(bytes));
  return writer.close();
}
