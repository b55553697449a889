import type { Stats } from "kindling-jit";
import { count, duration } from "../format";
import { latestRun, type Run, refused } from "../runner/runs";
import { useStore } from "../store";
import { SaveState } from "./Saving";

const PHASES = {
  running: "Running…",
  drawing: "Drawing",
  stopped: "Stopped",
  failed: "Could not run",
  imported: "Showing a log",
};

function status(run: Run): string {
  const { phase, outcome, shader } = run;
  if (phase === "running" && run.events.length === 0) return "Translating…";
  if (phase !== "finished") return PHASES[phase];
  if (shader?.failure) return "The shader failed";
  const errors =
    (shader ?? outcome)?.diagnostics.filter(({ severity }) => severity === "error") ?? [];
  if (errors.length > 0) return `Refused with ${count(errors.length, "error")}`;
  return outcome?.exitCode ? `Exited with status ${outcome.exitCode}` : "Finished";
}

function figures({ translate_ms, run_ms, jit, gc }: Stats): { figure: string; note?: string }[] {
  const memory =
    gc.live_objects === undefined
      ? count(gc.minor + gc.major, "collection")
      : `${count(gc.live_objects, "object")} left`;
  return [
    { figure: `translated in ${duration(translate_ms)}` },
    { figure: `ran in ${duration(run_ms)}`, note: "with counters" },
    { figure: count(jit.loops, "loop") },
    { figure: count(jit.bridges, "bridge") },
    { figure: count(jit.aborts, "abort") },
    { figure: memory },
  ];
}

export function StatusBar() {
  const run = useStore(latestRun);
  const shown = run.outcome && !refused(run) ? figures(run.outcome.stats) : [];
  const failed = run.phase === "finished" && run.outcome?.exitCode !== 0;
  return (
    <footer className="status">
      <output className={failed ? "failed" : run.phase}>{status(run)}</output>
      <ul aria-label="Statistics">
        {shown.map(({ figure, note }) => (
          <li key={figure}>
            {figure}
            {note && <span className="wide"> {note}</span>}
          </li>
        ))}
      </ul>
      <SaveState />
    </footer>
  );
}
