import type { JitEvent, Stats } from "kindling-jit";
import { useEffect } from "react";
import { Bars, Empty } from "../../components/parts";
import { duration, factor } from "../../format";
import { ask } from "../../runner/ask";
import type { Finished } from "../../runner/run";
import { activity, completed, occupy, type Run } from "../../runner/runs";
import { Store, useStore } from "../../store";
import { runOptions } from "../../workspace/workspace";
import { Timeline } from "./Timeline";

interface Heats {
  /** The run that is raced. */
  serial: number;
  on?: Finished;
  off?: Finished;
  events?: JitEvent[];
  error?: string;
}

const latestRace = new Store<Heats | undefined>(undefined);

/** The run that the views show counts as it goes, which costs time, so both heats are run anew. */
function race({ serial, workspace }: Run): void {
  if (!workspace) return;
  void occupy(async (signal) => {
    const note = (news: Partial<Heats>) => latestRace.set({ ...latestRace.get(), ...news, serial });
    const options = runOptions(workspace);
    const events: JitEvent[] = [];
    latestRace.set({ serial });
    try {
      const on = await ask(
        "run",
        { ...options, watch: { collections: true } },
        signal,
        (progress) => {
          if ("event" in progress) events.push(progress.event);
        },
      );
      note({ on, events });
      note({ off: await ask("run", { ...options, jit: false }, signal) });
    } catch (error) {
      note({ error: String(error) });
    }
  });
}

export function Race({ run }: { run: Run }) {
  const latest = useStore(latestRace);
  const busy = useStore(activity) !== undefined;
  const heats = latest?.serial === run.serial ? latest : undefined;
  const due = completed(run) && !heats && !busy;
  useEffect(() => {
    if (due) race(run);
  }, [due, run]);

  if (!completed(run)) {
    if (run.phase === "running") return <Empty title="The race starts when the run ends…" />;
    if (run.events.length < 2)
      return <Empty title="Nothing to race">A race needs a run that ends.</Empty>;
    return (
      <div className="page">
        <Timeline events={run.events} endMs={run.events.at(-1)?.ms ?? 0} />
      </div>
    );
  }

  const { on, off, events, error } = heats ?? {};
  const bar = (label: string, heat: Finished | undefined) => ({
    label,
    value: heat?.stats.run_ms,
    text: heat ? duration(heat.stats.run_ms) : busy ? "running…" : "stopped",
  });
  const same = on?.digest === off?.digest && on?.exitCode === off?.exitCode;
  return (
    <div className="page">
      <section className="card result" aria-label="Result">
        <header>
          <strong className="headline">
            {on && off
              ? factor(off.stats.run_ms, on.stats.run_ms)
              : busy || due
                ? "Racing…"
                : "Stopped"}
          </strong>
          <span className="muted remark">
            {error ??
              (on &&
                off &&
                `with the JIT, ${same ? "and the same output" : "but the output differs"}`)}
          </span>
          <button type="button" disabled={busy} onClick={() => race(run)}>
            Race again
          </button>
        </header>
        <Bars bars={[bar("JIT off", off), { ...bar("JIT on", on), strong: true }]} />
      </section>
      {on && events && (
        <>
          <Timeline events={events} endMs={on.stats.run_ms} />
          <TimeSpent stats={on.stats} events={events} />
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
  const parts = Object.entries({
    translating: stats.translate_ms,
    recording: record_ms,
    compiling: compile_ms,
    collecting,
    running: Math.max(0, stats.run_ms - record_ms - compile_ms - collecting),
  });
  return (
    <section className="card" aria-label="Where the time went">
      <header>
        <h3>Where the time went</h3>
      </header>
      <div className="stack">
        {parts.map(
          ([name, ms]) =>
            ms > 0 && <span key={name} style={{ flexGrow: ms, background: `var(--${name})` }} />,
        )}
      </div>
      <dl className="legend">
        {parts.map(([name, ms]) => (
          <div key={name}>
            <dt>
              <i style={{ background: `var(--${name})` }} />
              {name}
            </dt>
            <dd>{duration(ms)}</dd>
          </div>
        ))}
      </dl>
    </section>
  );
}
