import { diffArrays } from "diff";
import { Code } from "./Code";
import { List } from "./List";

export interface DiffLine {
  text: string;
  change?: "added" | "removed";
}

export const linesOf = (text: string) => text.split("\n").filter(Boolean);

/** Values and guards are numbered in order, so one new op would make all later ones differ. */
const unnumbered = (line: string) =>
  line.replace(/(?<=\b(?:[a-z]|exit|piece|block))\d+\b|@\d+/g, "");

export function diffLines(before: string[], after: string[]): DiffLine[] {
  const parts = diffArrays(before.map(unnumbered), after.map(unnumbered), { timeout: 300 }) ?? [
    { count: before.length, added: false, removed: true },
    { count: after.length, added: true, removed: false },
  ];
  const next = { before: 0, after: 0 };
  return parts.flatMap(({ count, added, removed }) => {
    const [lines, start] = removed ? [before, next.before] : [after, next.after];
    if (!added) next.before += count;
    if (!removed) next.after += count;
    const change = added ? "added" : removed ? "removed" : undefined;
    return lines.slice(start, start + count).map((text): DiffLine => ({ text, change }));
  });
}

export function Tally({ lines }: { lines: DiffLine[] }) {
  const total = (wanted: string) => lines.filter(({ change }) => change === wanted).length;
  const [added, removed] = [total("added"), total("removed")];
  if (added + removed === 0) return <span className="muted">no change</span>;
  return (
    <span className="tally">
      <span className="good">+{added}</span> <span className="bad">−{removed}</span>
    </span>
  );
}

const SIGNS = { added: "+ ", removed: "− ", same: "  " };

export function Diff({ label, lines }: { label: string; lines: DiffLine[] }) {
  const first = lines.findIndex(({ change }) => change);
  return (
    <List
      label={label}
      rows={lines}
      reveal={first}
      rowClass={({ change }) => `diff ${change ?? ""}`}
    >
      {({ text, change }) => <Code sign={SIGNS[change ?? "same"]} text={text} />}
    </List>
  );
}
