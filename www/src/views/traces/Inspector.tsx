import { Prose, SourceLink } from "../../components/parts";
import { count, grouped } from "../../format";
import type { Log, Trace } from "../../runner/log";
import { showTrace } from "../navigation";
import { guardsOf, type Row } from "./rows";

const WHY: Record<string, string> = {
  intbounds: "the ranges of the integers decide it",
  rewrite: "it folds, or has a simpler form",
  virtualize: "the object is never allocated",
  string: "the string is never built",
  pure: "the same was computed before",
  heap: "the value is known, or the store can wait",
  unroll: "the first turn does it, and the loop’s body need not",
  dead: "nothing uses its result",
};

/** All that is known of one op. */
export function Inspector({ row, trace, log }: { row: Row | undefined; trace: Trace; log: Log }) {
  const op = row?.op;
  const {
    counts = [],
    failures = 0,
    bridges = [],
    rebuilds,
  } = row ? guardsOf(row, trace.compiled, log) : {};

  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
    <section className="inspector" aria-label="Op" tabIndex={0}>
      {op ? (
        <>
          <p className="subject">
            <code>{op.text}</code>
            {op.position && <SourceLink position={op.position} />}
          </p>
          {op.removed_by && (
            <p>
              Removed by <b>{op.removed_by}</b>
              {Object.hasOwn(WHY, op.removed_by) && `: ${WHY[op.removed_by]}`}.
            </p>
          )}
          {op.reason && (
            <p>
              Not traced through: <Prose text={op.reason} />.
            </p>
          )}
          {counts.length > 0 && (
            <p>
              {failures > 0
                ? `This guard failed ${count(failures, "time")}`
                : "This guard has not failed"}
              {failures > 0 &&
                counts.length > 1 &&
                `: ${counts.map(grouped).join(" + ")} in its ${counts.length} copies`}
              {". "}
              {bridges.map((bridge) => (
                <span key={bridge}>
                  <button type="button" className="link" onClick={() => showTrace(bridge)}>
                    Go to bridge {bridge}
                  </button>
                  {". "}
                </span>
              ))}
              {rebuilds && "On leaving, it rebuilds:"}
            </p>
          )}
          {rebuilds && <pre>{rebuilds}</pre>}
        </>
      ) : (
        <>
          <p>
            The JIT recorded what the interpreter did, removed what it could, and compiled the rest.{" "}
            <span className="muted">
              Choose an op to see its line of the interpreter, and its twins in the other columns.
            </span>
          </p>
          <ul className="key" aria-label="Key">
            <li>
              <code className="guard">guard</code> leaves the trace if it fails
            </li>
            <li>
              <code className="costly">call, new</code> cost the most
            </li>
            <li>
              <code className="gone">op</code> was removed by the pass beside it
            </li>
          </ul>
        </>
      )}
    </section>
  );
}
