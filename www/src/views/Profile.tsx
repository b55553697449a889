import type { TimeProfile, TimeSplit } from "kindling-jit";
import { type ReactNode, useEffect } from "react";
import { Empty, SourceLink } from "../components/parts";
import { type Share, ShareBar, ShareLegend } from "../components/Shares";
import { duration, sentence } from "../format";
import { latestProfile, profile } from "../runner/profiling";
import { activity, type Run, refused } from "../runner/runs";
import { useStore } from "../store";
import { download } from "../workspace/download";

const SHOWN_ROWS = 20;

const sharesOf = (split: TimeSplit): Share[] => [
  { name: "traces", color: "running", ms: split.traces },
  { name: "residual calls", color: "recording", ms: split.residualCalls },
  { name: "interpreter", color: "translating", ms: split.interpreter },
  { name: "collector", color: "collecting", ms: split.collector },
  { name: "JIT", color: "compiling", ms: split.jit },
];

const sum = (split: TimeSplit) => sharesOf(split).reduce((total, { ms }) => total + ms, 0);

export function Profile({ run }: { run: Run }) {
  const latest = useStore(latestProfile);
  const busy = useStore(activity) !== undefined;
  const own = latest?.serial === run.serial ? latest : undefined;
  const canRun = run.workspace !== undefined && !refused(run);
  const due = canRun && run.phase === "finished" && !own && !busy;
  useEffect(() => {
    // A lesson may have begun its own timing since this was drawn.
    if (due && !activity.get()) profile(run);
  }, [due, run]);

  const again = (label: string) => (
    <button type="button" disabled={busy} onClick={() => profile(run)}>
      {label}
    </button>
  );
  if (!canRun) return <Empty title="Nothing to profile">It takes a program that runs here.</Empty>;
  if (run.phase === "running") return <Empty title="The profile starts when the run ends…" />;
  if (own?.isRunning || due) return <Empty title="Profiling…">Stop shows the time so far.</Empty>;
  if (!own?.profile) {
    return (
      <Empty title="No profile">
        {own?.failure ? sentence(own.failure) : "A profiled run lasts until it ends or is stopped."}
        {again("Profile")}
      </Empty>
    );
  }
  return <Tables profile={own.profile}>{again("Profile again")}</Tables>;
}

function Tables({ profile, children }: { profile: TimeProfile; children: ReactNode }) {
  const { total, locations, lines, folded } = profile;
  const save = () => download("profile.folded", new TextEncoder().encode(folded), "text/plain");
  return (
    <div className="page">
      <section className="card result" aria-label="Profile">
        <header>
          <strong className="headline">{duration(sum(total))}</strong>
          <span className="muted remark">in a run of its own, sampled each millisecond.</span>
          {children}
        </header>
        <ShareBar shares={sharesOf(total)} />
        <ShareLegend shares={sharesOf(total)} />
        <footer>
          <button type="button" className="quiet" onClick={save}>
            Download for a flame graph
          </button>
        </footer>
      </section>
      <Rows
        title="Time by guest location"
        total={sum(total)}
        rows={locations.map(({ location, ms }) => ({ key: location, label: location, ms }))}
      />
      <Rows
        title="Time by line of the interpreter"
        total={sum(total)}
        rows={lines.map(({ position, function: name, ms }) => ({
          key: `${position.file}:${position.line}`,
          label: (
            <>
              <SourceLink position={position} /> {name}
            </>
          ),
          ms,
        }))}
      />
    </div>
  );
}

interface RowsProps {
  title: string;
  total: number;
  /** The costliest first. */
  rows: { key: string; label: ReactNode; ms: TimeSplit }[];
}

function Rows({ title, total, rows }: RowsProps) {
  const [first] = rows;
  if (!first) return null;
  return (
    <section className="card" aria-label={title}>
      <header>
        <h3>{title}</h3>
      </header>
      <dl className="bars places">
        {rows.slice(0, SHOWN_ROWS).map(({ key, label, ms }) => (
          <div key={key}>
            <dt>{label}</dt>
            <dd>
              <ShareBar shares={sharesOf(ms)} width={sum(ms) / sum(first.ms)} />
            </dd>
            <dd>{((100 * sum(ms)) / total).toFixed(1)}%</dd>
          </div>
        ))}
      </dl>
    </section>
  );
}
