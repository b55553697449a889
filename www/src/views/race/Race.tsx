import type { JitEvent, Stats } from "kindling-jit";
import { useEffect } from "react";
import { Bars, Empty } from "../../components/parts";
import { ShareBar, ShareLegend } from "../../components/Shares";
import { count, duration, sentence } from "../../format";
import { median, mishapOf, type Sample, type Timing, time, timeOf } from "../../runner/comparison";
import { activity, occupy, type Run } from "../../runner/runs";
import { Store, useStore } from "../../store";
import { Timeline } from "./Timeline";

/** The latest race, with the serial of the run that it belongs to. */
const latestRace = new Store<{ serial: number; timing?: Timing } | undefined>(undefined);

const RULES = {
  names: ["the run without the JIT", "the run with the JIT"] as const,
  check: ({ outcome: { stats } }: Sample) =>
    stats.jit.loops + stats.jit.bridges === 0 ? "the JIT compiled nothing" : undefined,
};

function race({ serial, workspace }: Run): void {
  if (!workspace) return;
  latestRace.set({ serial });
  const contestants = [{ workspace, jit: false as const }, { workspace }];
  void occupy((signal) =>
    time(contestants, RULES, signal, (timing) => latestRace.set({ serial, timing })),
  );
}

/** Shown in place of the race for a failed run, and for an imported log. */
function Unraced({ run }: { run: Run }) {
  return (
    <div className="page">
      {run.phase !== "imported" && (
        <section className="card result" aria-label="Result">
          <header>
            <strong className="headline">No race</strong>
            <span className="muted remark">The run {mishapOf(run)}.</span>
          </header>
        </section>
      )}
      {run.events.length > 1 && <Timeline events={run.events} endMs={run.events.at(-1)?.ms ?? 0} />}
    </div>
  );
}

export function Race({ run }: { run: Run }) {
  const latest = useStore(latestRace);
  const busy = useStore(activity) !== undefined;
  const own = latest?.serial === run.serial ? latest : undefined;
  const endedWell = run.phase === "finished" && !mishapOf(run);
  const due = endedWell && !own && !busy;
  useEffect(() => {
    // A lesson may have begun its own timing since this was drawn.
    if (due && !activity.get()) race(run);
  }, [due, run]);

  if (run.phase === "running") return <Empty title="The race starts when the run ends…" />;
  if (!endedWell) return <Unraced run={run} />;

  const { samples: [off, on] = [], figure, objection } = own?.timing ?? {};
  const isRacing = busy || due;
  const bar = (label: string, samples: Sample[] | undefined) => {
    const value = timeOf(median(samples));
    const waiting = isRacing ? "running…" : "stopped";
    return { label, value, text: value === undefined ? waiting : duration(value) };
  };
  const shown = own?.timing?.isDone || !isRacing ? median(on) : undefined;
  return (
    <div className="page">
      <section className="card result" aria-label="Result">
        <header>
          <strong className="headline">
            {figure ?? (objection ? "No figure" : isRacing ? "Racing…" : "Stopped")}
          </strong>
          <span className="muted remark">
            {objection && sentence(objection)}
            {figure &&
              `with the JIT, and the same output. Medians of ${count(on?.length ?? 0, "run")}.`}
          </span>
          <button type="button" disabled={busy} onClick={() => race(run)}>
            Race again
          </button>
        </header>
        {!objection && (
          <Bars bars={[bar("JIT off", off), { ...bar("JIT on", on), strong: true }]} />
        )}
      </section>
      {shown && (
        <>
          <Timeline events={shown.events} endMs={shown.outcome.stats.run_ms} />
          <TimeSpent stats={shown.outcome.stats} events={shown.events} />
        </>
      )}
    </div>
  );
}

function TimeSpent({ stats, events }: { stats: Stats; events: JitEvent[] }) {
  const { record_ms, compile_ms } = stats.jit;
  const collecting = events.reduce(
    (sum, event) => sum + (event.event === "collection" ? event.duration_ms : 0),
    0,
  );
  const shares = Object.entries({
    translating: stats.translate_ms,
    recording: record_ms,
    compiling: compile_ms,
    collecting,
    running: Math.max(0, stats.run_ms - record_ms - compile_ms - collecting),
  }).map(([name, ms]) => ({ name, color: name, ms }));
  return (
    <section className="card" aria-label="Where the time went">
      <header>
        <h3>Where the time went</h3>
      </header>
      <ShareBar shares={shares} />
      <ShareLegend shares={shares} />
    </section>
  );
}
