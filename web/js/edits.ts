/**
 * Applies the coach's edits to a program's files. The call is synchronous, so it can't wait for Wasm
 * to share Rust's `apply_edits`. The cases of `tests/coach/edits.json` test both.
 */

import type { Edit, Source } from "./types.js";

type Files = Source["files"];

const absolute = (path: string) =>
  new URL(encodeURIComponent(path).replaceAll("%2F", "/"), "file:///").pathname;

/**
 * The files with the edits of any findings of one run. They must be the files that were run. An
 * edit that several findings share, such as an import, is made once. Throws a `TypeError` if edits
 * overlap or lie beyond their file.
 */
export function applyEdits<Edited extends Files>(files: Edited, edits: Edit[]): Edited {
  const entries = Object.entries(files).map(([path, content]) => {
    const own = edits.filter((edit) => absolute(edit.file) === absolute(path));
    return [path, own.length > 0 ? edited(content, own) : content];
  });
  return Object.fromEntries(entries);
}

function edited(content: string | Uint8Array, edits: Edit[]): string | Uint8Array {
  const encoder = new TextEncoder();
  const bytes = typeof content === "string" ? encoder.encode(content) : content;
  const parts: Uint8Array[] = [];
  let done = 0;
  const distinct = new Map(edits.map((it) => [`${it.start} ${it.end} ${it.text}`, it]));
  const sorted = [...distinct.values()].sort((a, b) => a.start - b.start || a.end - b.end);
  for (const { start, end, text } of sorted) {
    const fits = done <= start && start <= end && end <= bytes.length;
    if (!fits) throw new TypeError("the edits don't fit the file");
    parts.push(bytes.subarray(done, start), encoder.encode(text));
    done = end;
  }
  parts.push(bytes.subarray(done));
  const joined = Uint8Array.from(parts.flatMap((part) => [...part]));
  if (typeof content !== "string") return joined;
  return new TextDecoder("utf-8", { ignoreBOM: true }).decode(joined);
}
