import { useEffect, useMemo, useState } from "react";
import { Code } from "../../components/Code";
import { List } from "../../components/List";
import { Empty } from "../../components/parts";
import { Tabs } from "../../components/Tabs";
import { spotlight } from "../../editor/spotlight";
import { classes, compact, count, size } from "../../format";
import { useAnswer } from "../../runner/ask";
import type { Log, Trace } from "../../runner/log";
import type { Run } from "../../runner/runs";
import { Inspector } from "./Inspector";
import {
  areTwins,
  bodyStart,
  countBody,
  countOps,
  firstModules,
  guardsOf,
  isGone,
  optimizedRows,
  type Row,
  recordedRows,
  wasmRows,
} from "./rows";

const NAMES = ["Recorded", "Optimized", "Wasm"] as const;
type Name = (typeof NAMES)[number];

/** Pointing at an op shows it for the moment; a click or the arrow keys keep it. */
export function Columns({ trace, run }: { trace: Trace; run: Run }) {
  const { compiled } = trace;
  const modules = useMemo(() => firstModules(trace.modules), [trace.modules]);
  // Printing a module would take time from the run.
  const wasm = useAnswer(
    "disassemble",
    run.phase !== "running" && modules.length > 0 ? modules : undefined,
    80,
  );
  const columns = {
    Recorded: useMemo(() => recordedRows(compiled), [compiled]),
    Optimized: useMemo(() => optimizedRows(compiled), [compiled]),
    Wasm: useMemo(
      () => (wasm.input && wasm.result ? wasmRows(compiled, wasm.input, wasm.result) : []),
      [compiled, wasm],
    ),
  };
  const body = bodyStart(compiled);
  const totals = {
    Recorded: count(countOps(compiled.recorded), "op"),
    Optimized: count(countBody(compiled), "op") + (body > 0 ? " in the loop’s body" : ""),
    Wasm: modules.length > 0 && size(modules.reduce((sum, { bytes }) => sum + bytes, 0)),
  };

  const [narrow, setNarrow] = useState<Name>("Optimized");
  const [kept, keep] = useState<Row>();
  const [pointed, point] = useState<Row>();
  const active = pointed ?? kept;
  useEffect(() => {
    spotlight.set(active?.op?.position);
    return () => spotlight.set(undefined);
  }, [active]);

  function column(name: Name, rows: Row[]) {
    const twin = (row: Row) => active !== undefined && (row === active || areTwins(row, active));
    const own = active ? rows.indexOf(active) : -1;
    return (
      <List
        label={`${name} ops`}
        rows={rows}
        first={name === "Recorded" ? 0 : rows.findIndex(({ optimized = -1 }) => optimized >= body)}
        chosen={kept ? rows.indexOf(kept) : -1}
        reveal={own < 0 ? rows.findIndex(twin) : pointed ? -1 : own}
        onChoose={(index) => keep(rows[index])}
        onPoint={(index) => point(rows[index ?? -1])}
        rowClass={(row) =>
          classes(row.heading && "heading", isGone(row) && "gone", twin(row) && "twin")
        }
      >
        {(row) =>
          name === "Wasm" || row.heading ? (
            <>
              <code>{row.text}</code>
              {row.emptied ? <span className="tag">after {row.emptied} with no ops</span> : null}
            </>
          ) : (
            <Op row={row} trace={trace} log={run.log} />
          )
        }
      </List>
    );
  }

  const noWasm = run.phase === "running" || modules.length > 0 ? "…" : "The log has no modules";
  return (
    <>
      <Tabs
        label="Columns"
        className="segments narrow"
        names={NAMES}
        chosen={narrow}
        onChoose={setNarrow}
      />
      <div className="columns">
        {NAMES.map((name) => (
          <div key={name} className={classes("column", name === narrow && "shown")}>
            <header>
              <h4>{name}</h4>
              <span className="muted">{totals[name]}</span>
            </header>
            {columns[name].length > 0 ? (
              column(name, columns[name])
            ) : (
              <Empty title={wasm.error ?? noWasm} />
            )}
          </div>
        ))}
      </div>
      <Inspector row={active} trace={trace} log={run.log} />
    </>
  );
}

function Op({ row, trace, log }: { row: Row; trace: Trace; log: Log }) {
  const { text, op } = row;
  const { failures, bridges } = guardsOf(row, trace.compiled, log);
  const runs = trace.runs.get(op?.piece ?? -1);
  return (
    <>
      <Code text={text} />
      {op?.removed_by && <span className="tag">{op.removed_by}</span>}
      {runs !== undefined && (
        <span className="tag">
          {compact(runs)} {runs === 1 ? "run" : "runs"}
        </span>
      )}
      {failures ? (
        <span className="chip bridge">
          {bridges.length > 0 ? "↳" : "✕"} {compact(failures)}
        </span>
      ) : null}
    </>
  );
}
