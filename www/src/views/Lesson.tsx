import { useEffect, useState } from "react";
import { Icon, IconButton } from "../components/Icon";
import { Bars, Prose } from "../components/parts";
import { spotlight } from "../editor/spotlight";
import { duration, factor } from "../format";
import { ask } from "../runner/ask";
import { activity, completed, occupy, type Run } from "../runner/runs";
import { useStore } from "../store";
import { desk, openChoice } from "../workspace/desk";
import { newLines, STEPS } from "../workspace/examples";
import { isPython, runOptions, type Workspace } from "../workspace/workspace";

/** The times of a run's program on the step before and on this one. */
function useEffectOfStep(
  { workspace, ...run }: Run,
  before: Workspace | undefined,
  wanted: boolean,
) {
  const [times, setTimes] = useState<{ of?: Workspace; before?: number; now?: number }>({});
  const ready = wanted && completed(run);

  useEffect(() => {
    if (!ready || !workspace) return;
    // An error leaves the step untimed, and the run itself has shown it.
    void occupy(async (signal) => {
      const time = async (timed: Workspace) =>
        (await ask("run", runOptions(timed), signal)).stats.run_ms;
      const now = await time(workspace);
      setTimes({ of: workspace, now });
      if (!before) return;
      const guests = workspace.files.filter((file) => !isPython(file));
      const files = [...before.files.filter(isPython), ...guests];
      setTimes({
        of: workspace,
        now,
        before: await time({ ...workspace, files, main: before.main }),
      });
    }).catch(() => {});
  }, [ready, workspace, before]);

  return times.of === workspace ? times : {};
}

export function Lesson({ run }: { run: Run }) {
  const { example, id, workspace } = useStore(desk);
  const busy = useStore(activity) !== undefined;
  const index = STEPS.findIndex(({ id }) => id === example);
  const [back, lesson, next] = [STEPS[index - 1], STEPS[index], STEPS[index + 1]];
  const { before, now } = useEffectOfStep(run, back?.workspace, lesson !== undefined);
  if (!lesson) return null;

  const { main, files } = workspace;
  const added = newLines(example, files.find(({ name }) => name === main)?.text ?? "");
  const bar = (step: number, value: number | undefined) => ({
    label: id && step > index ? "Yours" : `Step ${step}`,
    value,
    text: value === undefined ? (busy ? "timing…" : "not timed") : duration(value),
    strong: step > index,
  });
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
      <div className="effect">
        <span className="muted">Measured in this browser</span>
        <strong>{before && now ? factor(before, now) : back ? "…" : "The starting point"}</strong>
        <Bars bars={[...(back ? [bar(index, before)] : []), bar(index + 1, now)]} />
      </div>
    </section>
  );
}
