import { useEffect } from "react";
import { Icon, IconButton } from "../components/Icon";
import { Bars, Prose } from "../components/parts";
import { spotlight } from "../editor/spotlight";
import { duration, sentence } from "../format";
import { median, mishapOf, type Timing, time, timeOf } from "../runner/comparison";
import { activity, hasRun, occupy, type Run } from "../runner/runs";
import { Store, useStore } from "../store";
import { desk, openChoice } from "../workspace/desk";
import { newLines, STEPS } from "../workspace/examples";
import { isPython } from "../workspace/files";
import type { Workspace } from "../workspace/workspace";

/** The latest timing, with the serial of the run that it belongs to. */
const latestTiming = new Store<{ serial: number; timing?: Timing } | undefined>(undefined);

/** Times a run's program on the step before, if there is one, and on this one. */
function timeStep({ serial, workspace }: Run, before: Workspace | undefined): void {
  if (!workspace) return;
  const guests = workspace.files.filter((file) => !isPython(file));
  const earlier = before && {
    ...workspace,
    files: [...before.files.filter(isPython), ...guests],
    main: before.main,
  };
  const contestants = [...(earlier ? [earlier] : []), workspace].map((one) => ({ workspace: one }));
  const names = ["the step before", "this step"] as const;
  latestTiming.set({ serial });
  void occupy((signal) =>
    time(contestants, { names }, signal, (timing) => latestTiming.set({ serial, timing })),
  );
}

interface EffectProps {
  run: Run;
  /** The bars' labels: the previous step's, if there is one, and this step's. */
  labels: string[];
  before: Workspace | undefined;
}

function Effect({ run, labels, before }: EffectProps) {
  const busy = useStore(activity) !== undefined;
  const latest = useStore(latestTiming);
  const own = latest?.serial === run.serial ? latest : undefined;
  const mishap = run.phase === "running" ? undefined : mishapOf(run);
  const due = run.phase === "finished" && !mishap && !own && hasRun();
  useEffect(() => {
    if (due) timeStep(run, before);
  }, [due, run, before]);

  const { samples, isDone, figure, objection } = own?.timing ?? {};
  const isWaiting = (busy || due) && !isDone;
  const stopped = !isWaiting && !isDone ? "the timing was stopped" : undefined;
  const why = mishap ? `the run ${mishap}` : (objection ?? stopped);
  const bars = labels.map((label, at) => {
    const value = timeOf(median(samples?.[at]));
    const text = value === undefined ? "timing…" : duration(value);
    return { label, value, text, strong: at === labels.length - 1 };
  });
  return (
    <div className="effect">
      <span className="muted">Measured in this browser</span>
      <strong>{why ? "No figure" : (figure ?? (before ? "…" : "The starting point"))}</strong>
      {why ? <p>{sentence(why)}</p> : <Bars bars={bars} />}
    </div>
  );
}

export function Lesson({ run }: { run: Run }) {
  const { example, id, workspace } = useStore(desk);
  const index = STEPS.findIndex(({ id }) => id === example);
  const [back, lesson, next] = [STEPS[index - 1], STEPS[index], STEPS[index + 1]];
  if (!lesson) return null;

  const { main, files } = workspace;
  const added = newLines(example, files.find(({ name }) => name === main)?.text ?? "");
  const labels = [...(back ? [`Step ${index}`] : []), id ? "Yours" : `Step ${index + 1}`];
  return (
    <section className="lesson" aria-label="Lesson">
      <header>
        <h2>
          <span className="muted">
            Step {index + 1} of {STEPS.length}
          </span>
          <Prose text={lesson.title} />
        </h2>
        <IconButton
          icon="left"
          label="Previous step"
          disabled={!back}
          onClick={() => back && openChoice(back.id)}
        />
        <button
          type="button"
          className="accent"
          aria-label="Next step"
          disabled={!next}
          onClick={() => next && openChoice(next.id)}
        >
          Next
          <Icon name="right" />
        </button>
      </header>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it */}
      <div className="prose" key={example} tabIndex={0}>
        {lesson.paragraphs.map((text) =>
          text.startsWith("  ") ? (
            <pre key={text}>{text}</pre>
          ) : (
            <p key={text}>
              <Prose text={text} />
            </p>
          ),
        )}
        {added.length > 0 && (
          <p className="lines muted">
            {added.length > 1 ? "New lines" : "New line"}
            {added.slice(0, 12).map((line) => (
              <button
                key={line}
                type="button"
                className="link"
                onClick={() => spotlight.set({ file: main, line, column: 1, go: true })}
              >
                {line}
              </button>
            ))}
          </p>
        )}
      </div>
      <Effect run={run} labels={labels} before={back?.workspace} />
    </section>
  );
}
