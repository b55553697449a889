/** The difference between two versions of a text. */

import { diffLines } from "diff";

/** A diff that takes longer is given up for a single change that spans all differences. */
const DIFF_MS = 50;

interface Change {
  from: number;
  to: number;
  insert: string;
}

/** The shortest single change that makes the text `wanted`. */
function changeTo(text: string, wanted: string): Change {
  const shorter = Math.min(text.length, wanted.length);
  let [head, tail] = [0, 0];
  while (head < shorter && text[head] === wanted[head]) head++;
  while (head + tail < shorter && text.at(-1 - tail) === wanted.at(-1 - tail)) tail++;
  return { from: head, to: text.length - tail, insert: wanted.slice(head, wanted.length - tail) };
}

/** One change for each differing stretch, so that the cursor and the undo history between them stay. */
export function changesTo(text: string, wanted: string): Change[] {
  const parts = diffLines(text, wanted, { timeout: DIFF_MS });
  if (!parts) return [changeTo(text, wanted)];
  const stretches: Change[] = [];
  let at = 0;
  for (const { value, added, removed } of parts) {
    const end = added ? at : at + value.length;
    if (added || removed) {
      const last = stretches.at(-1)?.to === at ? stretches.pop() : undefined;
      stretches.push({
        from: last?.from ?? at,
        to: end,
        insert: (last?.insert ?? "") + (added ? value : ""),
      });
    }
    at = end;
  }
  return stretches.map(({ from, to, insert }) => {
    const least = changeTo(text.slice(from, to), insert);
    return { from: from + least.from, to: from + least.to, insert: least.insert };
  });
}

/** The text with the changes of both versions, unless they touch the same part of it. */
export function mergeTexts(base: string, ours: string, theirs: string): string | undefined {
  const [a, b] = [changeTo(base, ours), changeTo(base, theirs)];
  const [first, second] = a.to <= b.from ? [a, b] : [b, a];
  if (first.to > second.from) return undefined;
  const between = base.slice(first.to, second.from);
  return base.slice(0, first.from) + first.insert + between + second.insert + base.slice(second.to);
}
