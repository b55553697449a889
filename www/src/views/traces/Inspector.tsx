import { Prose, SourceLink } from "../../components/parts";
import { count } from "../../format";
import type { Log, Trace } from "../../runner/log";
import { showTrace } from "../navigation";
import type { Row } from "./rows";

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
  // A recorded guard is told of by its last copy, which is in the loop's body.
  const copy =
    row?.optimized === undefined && row?.recorded !== undefined
      ? trace.compiled.optimized.findLast(({ recorded }) => recorded === row.recorded)
      : op;
  const guard = copy?.guard;
  const bridge = log.bridges.get(guard ?? -1)?.compiled.trace;
  const failures = log.failures.get(guard ?? -1) ?? 0;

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
          {guard !== undefined && (
            <p>
              {failures > 0
                ? `This guard failed ${count(failures, "time")}. `
                : "This guard has not failed. "}
              {bridge !== undefined && (
                <button type="button" className="link" onClick={() => showTrace(bridge)}>
                  Go to bridge {bridge}
                </button>
              )}
              {bridge !== undefined && "."}
              {copy?.rebuilds && " On leaving, it rebuilds:"}
            </p>
          )}
          {copy?.rebuilds && <pre>{copy.rebuilds}</pre>}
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
