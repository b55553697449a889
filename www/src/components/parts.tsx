/** Small pieces that several views share. */

import type { Position } from "kindling-jit";
import type { ReactNode } from "react";
import { spotlight } from "../editor/spotlight";
import { workspaceName } from "../workspace/workspace";

export function Empty({ title, children }: { title: string; children?: ReactNode }) {
  return (
    <div className="empty">
      <strong>{title}</strong>
      {children}
    </div>
  );
}

/** Text in which `backquotes` mark code. */
export function Prose({ text }: { text: string }) {
  const parts = [...text.split("`").entries()];
  return parts.map(([index, part]) => (index % 2 ? <code key={index}>{part}</code> : part));
}

export function SourceLink({ position }: { position: Position }) {
  return (
    <button type="button" className="link" onClick={() => spotlight.set({ ...position, go: true })}>
      {workspaceName(position.file)}:{position.line}
    </button>
  );
}

export interface Bar {
  label: string;
  value: number | undefined;
  text: string;
  strong?: boolean;
}

export function Bars({ bars }: { bars: Bar[] }) {
  const most = Math.max(...bars.map(({ value }) => value ?? 0)) || 1;
  return (
    <dl className="bars">
      {bars.map(({ label, value = 0, text, strong }) => (
        <div key={label} className={strong ? "strong" : undefined}>
          <dt>{label}</dt>
          <dd className="track">
            {value > 0 && <span style={{ width: `${(100 * value) / most}%` }} />}
          </dd>
          <dd>{text}</dd>
        </div>
      ))}
    </dl>
  );
}
