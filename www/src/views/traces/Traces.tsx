import { moduleBytes } from "kindling-jit";
import { useMemo, useState } from "react";
import { Diff, diffLines, Tally } from "../../components/Diff";
import { List } from "../../components/List";
import { Menu, MenuItem } from "../../components/Menu";
import { Empty } from "../../components/parts";
import { compact, count, size } from "../../format";
import { objection } from "../../runner/comparison";
import { runsOf, type Trace } from "../../runner/log";
import { type Run, refused } from "../../runner/runs";
import { useStore } from "../../store";
import { download } from "../../workspace/download";
import { chosenTrace, chosenView, showTrace } from "../navigation";
import { Columns } from "./Columns";
import { countBody, counterpart, countOps } from "./rows";
import { Switches } from "./Switches";

const TREE_ROW = 26;

export function Traces({ run }: { run: Run }) {
  const { tree, traces } = run.log;
  const choice = useStore(chosenTrace);
  const [comparing, setComparing] = useState(false);
  const hottest = useMemo(() => tree.toSorted((a, b) => runsOf(b) - runsOf(a))[0], [tree]);
  const trace = (choice?.run === run.serial && traces.get(choice.trace)) || hottest;
  const most = hottest ? runsOf(hottest) : 0;
  const earlier = run.previous?.log.tree;

  return (
    <div className="traces">
      {trace && (
        <div className="tree" style={{ height: Math.min(tree.length, 5.5) * TREE_ROW + 9 }}>
          <List
            label="Loops and bridges"
            rows={tree}
            rowHeight={TREE_ROW}
            chosen={tree.indexOf(trace)}
            onChoose={(index) => showTrace(tree[index]?.compiled.trace ?? 0)}
          >
            {(row) => <Branch trace={row} most={most} />}
          </List>
        </div>
      )}
      <div className="bar">
        <h3>{trace && `${trace.compiled.kind} ${trace.compiled.trace}`}</h3>
        <span className="location">{trace?.compiled.location}</span>
        <button
          type="button"
          className="quiet"
          aria-pressed={comparing && earlier !== undefined}
          disabled={!earlier || !trace}
          title="Compare with the previous run"
          onClick={() => setComparing(!comparing)}
        >
          Compare
        </button>
        {trace?.modules.some(({ wasm }) => wasm) && <Modules trace={trace} />}
        <Switches />
      </div>
      {!trace ? (
        <NoTraces run={run} />
      ) : comparing && earlier ? (
        <Comparison before={counterpart(trace, tree, earlier)} after={trace} run={run} />
      ) : (
        <Columns key={`${run.serial} ${trace.compiled.trace}`} trace={trace} run={run} />
      )}
    </div>
  );
}

function Branch({ trace, most }: { trace: Trace; most: number }) {
  const { kind, location, guard, recorded } = trace.compiled;
  const runs = runsOf(trace);
  return (
    <>
      <span className="name" style={{ paddingLeft: Math.min(trace.depth, 8) * 14 }}>
        <span className={`chip ${kind}`}>
          {kind} {trace.compiled.trace}
        </span>
        <code>{location}</code>
        {guard !== null && <span className="muted wide">from exit{guard}</span>}
        {trace.invalidatedBy && <span className="bad">invalidated by {trace.invalidatedBy}</span>}
      </span>
      <span className="figure wide">
        {countOps(recorded)} → {countBody(trace.compiled)} ops
      </span>
      {most > 0 && (
        <>
          <span className="track">
            <span style={{ width: `${(100 * runs) / most}%` }} />
          </span>
          <span className="figure runs" title={count(runs, "run")}>
            {compact(runs)} {runs === 1 ? "run" : "runs"}
          </span>
        </>
      )}
    </>
  );
}

function Modules({ trace }: { trace: Trace }) {
  return (
    <Menu icon="download" label="Modules" worded>
      {trace.modules.map((module) => (
        <MenuItem
          key={module.module}
          onClick={() =>
            download(`module${module.module}.wasm`, moduleBytes(module), "application/wasm")
          }
        >
          module{module.module}.wasm
          <span className="muted">
            {module.pieces.length > 1 && `${module.pieces.length} pieces fused, `}
            {size(module.bytes)}
          </span>
        </MenuItem>
      ))}
    </Menu>
  );
}

interface ComparisonProps {
  before: Trace | undefined;
  after: Trace;
  run: Run;
}

function Comparison({ before, after, run }: ComparisonProps) {
  const why =
    run.phase === "running"
      ? "this run has not ended"
      : [run.phase, run.previous?.phase].includes("imported")
        ? "a log does not say what its run read and printed"
        : objection([run.previous ?? {}, run], ["the previous run", "this run"]);
  const [old, now] = [before?.compiled.optimized, after.compiled.optimized];
  const lines = useMemo(
    () =>
      diffLines(
        old?.map(({ text }) => text) ?? [],
        now.map(({ text }) => text),
      ),
    [old, now],
  );
  if (!before)
    return <Empty title="Nothing to compare with">The previous run had no such trace.</Empty>;
  return (
    <div className="column">
      <header>
        <h4>Since the previous run</h4>
        <span className="muted">
          {why
            ? `No figure: ${why}.`
            : `${countBody(before.compiled)} → ${countBody(after.compiled)} ops`}
        </span>
        {!why && <Tally lines={lines} />}
      </header>
      <Diff label="Changes since the previous run" lines={lines} />
    </div>
  );
}

function NoTraces({ run }: { run: Run }) {
  if (run.phase === "running") return <Empty title="Waiting for a loop to get hot…" />;
  if (refused(run)) {
    return <Empty title="The program was refused">The output says why.</Empty>;
  }
  const [abort] = run.log.aborts;
  return (
    <Empty title="Nothing was compiled">
      {abort
        ? `A recording was given up: ${abort}.`
        : "The JIT records a loop that has a JitDriver, once it has gone round a thousand times."}
      <button type="button" onClick={() => chosenView.set("Coach")}>
        Ask the coach
      </button>
    </Empty>
  );
}
