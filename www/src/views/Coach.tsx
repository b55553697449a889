import { applyEdits, type Finding, type FindingKind } from "kindling-jit";
import { Bars, Empty, Prose, SourceLink } from "../components/parts";
import { spotlight } from "../editor/spotlight";
import { compact, count, factor, sentence } from "../format";
import { objection, type Trial } from "../runner/comparison";
import { latestRun, type Run, refused, start } from "../runner/runs";
import { Store, useStore } from "../store";
import { desk, edit } from "../workspace/desk";
import { contentOf, fileOf, fileTable, type SourceFile } from "../workspace/files";
import type { Workspace } from "../workspace/workspace";
import { showTrace } from "./navigation";

const TITLES: Record<FindingKind, string> = {
  unroll_safe: "A call that could be traced through",
  immutable_field: "A field that never changes",
  elidable: "A pure function",
  promote: "A value that is nearly constant",
  failing_promote: "A promotion that keeps failing",
  many_bridges: "A branch with many bridges",
  escape: "An allocation that escapes",
  virtualizable: "A frame that could be virtualizable",
  abort: "A recording that was given up",
  no_driver: "A hot loop with no driver",
  impure_elidable: "An elidable function that is not pure",
};

interface Fix {
  /** The serial of the run that tries the fix. */
  serial: number;
  files: SourceFile[];
  /** The run that the finding came from. */
  before: Trial;
}

const latestFix = new Store<Fix | undefined>(undefined);

function apply(findings: Finding[], run: Run): void {
  const before = { workspace: run.workspace, outcome: run.outcome };
  const { files } = desk.get().workspace;
  const edits = findings.flatMap((finding) => finding.edits);
  const edited = applyEdits(fileTable(files), edits);
  function fixed(file: SourceFile): SourceFile {
    const { name } = file;
    const content = edited[name] ?? contentOf(file);
    if (content === contentOf(file)) return file;
    return typeof content === "string" ? { name, text: content } : fileOf(name, content);
  }
  edit((open) => ({ ...open, files: files.map(fixed) }));
  spotlight.set(findings[0]);
  start();
  latestFix.set({ serial: latestRun.get().serial, files, before });
}

function undo({ files }: Fix): void {
  edit((open) => ({ ...open, files }));
  start();
}

export function Coach({ run }: { run: Run }) {
  const fix = useStore(latestFix);
  const current = useStore(desk).workspace.files === run.workspace?.files;
  const { outcome } = run;
  const tried = fix?.serial === run.serial ? fix : undefined;
  const findings = outcome?.findings ?? [];
  const fixable = findings.filter(({ edits }) => edits.length > 0);

  return (
    <div className="page" key={run.serial}>
      {tried && <BeforeAndAfter fix={tried} run={run} undoable={current} />}
      {outcome && findings.length > 0 ? (
        <>
          <header>
            <h3>{count(findings.length, "finding")}</h3>
            <span className="muted">
              {current
                ? run.phase === "stopped"
                  ? "From the run until it was stopped."
                  : "The costliest is first."
                : "The files have changed: run again to apply a fix."}
            </span>
            {fixable.length > 1 && (
              <button type="button" disabled={!current} onClick={() => apply(fixable, run)}>
                Apply all fixes
              </button>
            )}
          </header>
          <ol className="findings" aria-label="Findings">
            {[...findings.entries()].map(([index, finding]) => (
              <Card
                key={index}
                finding={finding}
                isNeeded={findings.some(({ needs }) => needs.includes(index))}
                needed={finding.needs.flatMap((other) => findings[other] ?? [])}
                share={Math.min(1, finding.cost / (outcome.executedOps || 1))}
                disabled={!current}
                onApply={() => apply([finding], run)}
              />
            ))}
          </ol>
        </>
      ) : (
        <Silence run={run} />
      )}
    </div>
  );
}

function Silence({ run }: { run: Run }) {
  if (run.phase === "running") return <Empty title="Watching the run…" />;
  if (!run.outcome || refused(run)) {
    return <Empty title="Nothing to go on">The coach reads a program as it runs here.</Empty>;
  }
  return (
    <Empty title="Nothing to suggest">The coach found no hint that this run is missing.</Empty>
  );
}

interface CardProps {
  finding: Finding;
  /** The other findings whose edits this finding's fix includes. */
  needed: Finding[];
  isNeeded: boolean;
  /** The finding's cost, as a share of all executed ops. */
  share: number;
  disabled: boolean;
  onApply(): void;
}

function Card({ finding, needed, isNeeded, share, disabled, onApply }: CardProps) {
  const { kind, severity, message, fix, edits, traces, cost } = finding;
  const [trace] = traces;
  return (
    <li className={`card ${severity}`} onMouseEnter={() => spotlight.set(finding)}>
      <header>
        <h4>{TITLES[kind]}</h4>
        <SourceLink position={finding} />
        {severity === "warning" ? (
          <span className="chip residual">warning</span>
        ) : isNeeded && share < 0.01 ? (
          <span className="cost">other fixes need it</span>
        ) : (
          <span className="cost" title={`about ${compact(cost)} executed ops`}>
            <span className="track">
              <span style={{ width: `${100 * share}%` }} />
            </span>
            {share < 0.01 ? "<1" : Math.round(100 * share)}% of ops
          </span>
        )}
      </header>
      <p className="muted">
        <Prose text={sentence(message)} />
      </p>
      <footer>
        <p>
          <Prose text={sentence(fix)} />
          {needed.length > 0 && (
            <span className="lines muted">
              It includes {needed.length > 1 ? "the fixes" : "the fix"} that it needs, at
              {[...needed.entries()].map(([index, other]) => (
                <SourceLink key={index} position={other} />
              ))}
            </span>
          )}
        </p>
        {trace !== undefined && (
          <button type="button" className="quiet" onClick={() => showTrace(trace)}>
            Show trace
          </button>
        )}
        {edits.length > 0 && (
          <button type="button" className="accent" disabled={disabled} onClick={onApply}>
            Apply fix
          </button>
        )}
      </footer>
    </li>
  );
}

/** Why the difference between two runs is not the fix's alone. */
function otherSettings(...workspaces: (Workspace | undefined)[]): string | undefined {
  const settings = workspaces.map((one) =>
    JSON.stringify([one?.jit, one?.gc, one?.python, one?.main, one?.path]),
  );
  return new Set(settings).size > 1 ? "the two runs had different settings" : undefined;
}

function BeforeAndAfter({ fix, run, undoable }: { fix: Fix; run: Run; undoable: boolean }) {
  const isRunning = run.phase === "running";
  const why =
    objection([fix.before, run], ["the run before the fix", "the run with the fix"]) ??
    otherSettings(fix.before.workspace, run.workspace);
  const [before = 0, after = 0] = [fix.before, run].map(({ outcome }) => outcome?.executedOps);
  const bar = (label: string, value: number) => ({ label, value, text: `${compact(value)} ops` });
  const waiting = isRunning ? "Running with the fix…" : "The fix is applied";

  return (
    <section className="card result" aria-label="Before and after">
      <header>
        <strong className="headline">
          {why ? waiting : factor(before, after, "fewer ops", "more ops")}
        </strong>
        {!why && <span className="remark good">Same output</span>}
        {why && !isRunning && <span className="remark muted">No figure: {why}.</span>}
        <button type="button" disabled={!undoable} onClick={() => undo(fix)}>
          Undo
        </button>
      </header>
      {!why && <Bars bars={[bar("Before", before), { ...bar("After", after), strong: true }]} />}
    </section>
  );
}
