import type { Call, FunctionNode } from "kindling-jit";
import { useMemo } from "react";
import { Prose, SourceLink } from "../../components/parts";
import { classes, count } from "../../format";
import { type Drawing, Graph } from "./Graph";

interface Props {
  functions: FunctionNode[];
  shown: FunctionNode;
  onChoose(name: string): void;
}

/** A longer list of fields is folded, to leave the calls in sight. */
const FEW_PLACES = 6;

const kindOf = ({ inlined, kind }: Call) => (inlined ? "inlined" : kind);

/** A function between its callers and its callees. */
function neighbourhood({ functions, shown, onChoose }: Props): Drawing {
  const drawn = [shown];
  const place = (node: FunctionNode) =>
    drawn.includes(node) ? drawn.indexOf(node) : drawn.push(node) - 1;
  const edges = new Map<string, Drawing["edges"][number]>();
  for (const caller of functions) {
    for (const call of caller.calls) {
      const callee = functions[call.callee];
      if (!callee || (caller !== shown && callee !== shown)) continue;
      const [from, to, label] = [place(caller), place(callee), kindOf(call)];
      edges.set(`${from} ${to} ${label}`, { from, to, label, className: label });
    }
  }
  const nodes = drawn.map((node) => ({
    title: node.name,
    lines: [],
    className: classes(node === shown ? "current" : "clickable", !node.position && "cold"),
    onClick: () => onChoose(node.name),
  }));
  return { direction: "LR", nodes, edges: [...edges.values()] };
}

export function Calls({ functions, shown, onChoose }: Props) {
  const drawing = useMemo(
    () => neighbourhood({ functions, shown, onChoose }),
    [functions, shown, onChoose],
  );
  const { effects, reads, writes, calls, portal } = shown;
  const traits = portal ? ["portal", ...effects] : effects;

  return (
    <div className="halves calls">
      <div className="column">
        <header>
          <h4>Callers and callees</h4>
        </header>
        <Graph label="Call graph" drawing={drawing} />
      </div>
      <div className="column">
        <header>
          <h4>Effects and calls</h4>
          <span className="muted">{count(calls.length, "call")}</span>
        </header>
        {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it */}
        <div className="facts" tabIndex={0}>
          <div className="effects">
            <p className="lines">
              {traits.map((trait) => (
                <span key={trait} className="chip">
                  {trait}
                </span>
              ))}
            </p>
            {Object.entries({ Reads: reads, Writes: writes }).map(([title, items]) => (
              <details key={`${title} ${shown.name}`} open={items.length <= FEW_PLACES}>
                <summary>
                  {title} <span className="muted">{count(items.length, "place")}</span>
                </summary>
                <code className="muted">{items.join(", ")}</code>
              </details>
            ))}
          </div>
          <ul aria-label="Calls">
            {[...calls.entries()].map(([index, call]) => {
              const name = functions[call.callee]?.name ?? "";
              return (
                <li key={index}>
                  <span className={`chip ${kindOf(call)}`}>{kindOf(call)}</span>
                  <button type="button" className="link callee" onClick={() => onChoose(name)}>
                    {name}
                  </button>
                  {call.position && <SourceLink position={call.position} />}
                  {kindOf(call) !== "inlined" && (
                    <p className="muted">
                      {call.indirect && "One of several callees: "}
                      <Prose text={call.reason} />
                    </p>
                  )}
                </li>
              );
            })}
          </ul>
        </div>
      </div>
    </div>
  );
}
