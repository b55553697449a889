import { useState } from "react";
import { count } from "../format";
import type { Trace } from "../runner/messages";
import type { Run } from "../runner/state";
import { Panel } from "./Panel";

export function Traces({ run }: { run: Run }) {
  const [chosen, choose] = useState<number>();
  const shown = run.traces.find(({ trace }) => trace === chosen) ?? run.traces[0];

  return (
    <Panel area="traces" title="Traces" detail={shown && summary(shown)}>
      {shown ? (
        <div className="traces">
          <ul>
            {run.traces.map(({ trace, kind, location }) => (
              <li key={trace}>
                <button
                  type="button"
                  className="choice"
                  aria-pressed={trace === shown.trace}
                  onClick={() => choose(trace)}
                >
                  <span className={`kind ${kind}`}>{kind}</span> {location || `#${trace}`}
                </button>
              </li>
            ))}
          </ul>
          <Ops key={shown.trace} trace={shown} />
        </div>
      ) : (
        <p className="empty">{whyEmpty(run)}</p>
      )}
    </Panel>
  );
}

function summary({ recordedOps, optimized }: Trace): string {
  return `${count(recordedOps, "op")} recorded, ${optimized.length} after optimization`;
}

function whyEmpty({ jit, phase }: Run): string {
  if (!jit) return "The JIT was off for this run.";
  return phase === "running" ? "Waiting for a hot loop…" : "No loop got hot enough to be compiled.";
}

function Ops({ trace }: { trace: Trace }) {
  const rows = trace.optimized.map((op, index) => ({ ...op, index }));
  return (
    <ol className="ops" aria-label="Optimized trace">
      {rows.map(({ index, text, guard, position }) => (
        <li key={index} className={opClass(text, guard)}>
          <code>{text}</code>
          {position && <span title={position.file}>line {position.line}</span>}
        </li>
      ))}
    </ol>
  );
}

function opClass(text: string, guard: number | undefined): string | undefined {
  if (guard !== undefined) return "guard";
  return /^\s*(label|jump|finish)\b/.test(text) ? "control" : undefined;
}
