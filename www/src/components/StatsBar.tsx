import type { Stats } from "kindling-jit";
import { count, duration } from "../format";
import type { Run } from "../runner/state";

const PHASES = { running: "Running…", stopped: "Stopped", failed: "Kindling failed" };

function status({ phase, outcome }: Run): string {
  if (phase !== "finished") return PHASES[phase];
  if (outcome?.diagnostics.length)
    return `Refused with ${count(outcome.diagnostics.length, "error")}`;
  return outcome?.exitCode ? `Exited with status ${outcome.exitCode}` : "Finished";
}

function figures({ translate_ms, run_ms, jit, gc }: Stats): string[] {
  return [
    `translated in ${duration(translate_ms)}`,
    `ran in ${duration(run_ms)}`,
    count(jit.loops, "loop"),
    count(jit.bridges, "bridge"),
    count(jit.guard_failures, "guard failure"),
    count(gc.minor + gc.major, "collection"),
  ];
}

export function StatsBar({ run }: { run: Run }) {
  const { phase, outcome } = run;
  const ran = outcome?.diagnostics.length === 0;
  return (
    <footer className="stats">
      <output className={outcome?.exitCode ? "failed" : phase}>{status(run)}</output>
      <ul aria-label="Statistics">
        {ran && figures(outcome.stats).map((figure) => <li key={figure}>{figure}</li>)}
      </ul>
    </footer>
  );
}
