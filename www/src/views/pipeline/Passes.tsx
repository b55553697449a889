import type { Pipeline, PipelineStep, Source } from "kindling-jit";
import { useMemo, useState } from "react";
import { Diff, diffLines, linesOf, Tally } from "../../components/Diff";
import { IconButton } from "../../components/Icon";
import { Empty } from "../../components/parts";
import { classes, count } from "../../format";
import { useAnswer } from "../../runner/ask";
import { type Drawing, Graph } from "./Graph";

function drawingOf({ blocks, edges }: PipelineStep): Drawing {
  const nodes = blocks.map(({ name, text, cold }) => {
    const lines = linesOf(text).map((line) => line.trim());
    const title = lines[0]?.startsWith(name) ? lines.shift() : name;
    return { title: title ?? name, lines, className: cold ? "cold" : undefined };
  });
  return { direction: "TB", nodes, edges };
}

export function Passes({ source, name }: { source: Source; name: string }) {
  const options = useMemo(() => ({ ...source, function: name }), [source, name]);
  const { input, result, error } = useAnswer("pipeline", options);
  return <Steps result={input === options ? result : undefined} error={error} />;
}

/** The stages that only a shader's `fragment` goes through. */
export function ShaderPasses({ source }: { source: Source }) {
  const { input, result, error } = useAnswer("shaderPipeline", source);
  return <Steps result={input === source ? result : undefined} error={error} />;
}

function Steps({ result, error }: { result?: Pipeline; error?: string }) {
  const [wanted, go] = useState<number>();
  const steps = result?.steps ?? [];
  // A portal function is created by a later stage, so its first steps have no text.
  const born = Math.max(
    0,
    steps.findIndex(({ text }) => text),
  );
  const index = Math.min(wanted ?? born, steps.length - 1);
  const step = steps[index];
  // A step without blocks is Wasm or GLSL, so a diff against the IR before it would be noise.
  const before = step?.text && step.blocks.length === 0 ? undefined : steps[index - 1];
  const drawing = useMemo(() => step && drawingOf(step), [step]);
  const lines = useMemo(
    () => diffLines(linesOf((before ?? step)?.text ?? ""), linesOf(step?.text ?? "")),
    [before, step],
  );

  if (!step || !drawing)
    return <Empty title={error ?? result?.diagnostics[0]?.message ?? "Translating…"} />;
  const lastChange = steps.findLastIndex(
    ({ changed }, other) => other < index && (changed || other === 0),
  );
  const nextChange = steps.findIndex(({ changed }, other) => other > index && changed);
  return (
    <>
      <div className="bar stages">
        <IconButton
          icon="left"
          label="Previous change"
          disabled={lastChange < 0}
          onClick={() => go(lastChange)}
        />
        <IconButton
          icon="right"
          label="Next change"
          disabled={nextChange < 0}
          onClick={() => go(nextChange)}
        />
        <div className="slider">
          <input
            type="range"
            aria-label="Stage"
            aria-valuetext={step.stage}
            max={steps.length - 1}
            value={index}
            onChange={({ target }) => go(target.valueAsNumber)}
          />
          <div className="ticks">
            {[...steps.entries()].map(([tick, { stage, changed }]) => (
              <i key={tick} title={stage} className={classes(changed && "changed")} />
            ))}
          </div>
        </div>
        <p className="stage">
          <b>{step.stage}</b>
          <span className="muted">
            {index + 1} of {steps.length}
          </span>
        </p>
      </div>
      {step.text ? (
        <div className="halves">
          {step.blocks.length > 0 && (
            <div className="column">
              <header>
                <h4>Control flow</h4>
                <span className="muted">{count(step.blocks.length, "block")}</span>
              </header>
              <Graph label="Control-flow graph" drawing={drawing} />
            </div>
          )}
          <div className="column">
            <header>
              <h4>Text</h4>
              {before && <Tally lines={lines} />}
            </header>
            <Diff label="Text of the function" lines={lines} />
          </div>
        </div>
      ) : (
        <Empty title="Nothing calls it at this stage">
          It is inlined wherever it is used, or not yet made.
        </Empty>
      )}
    </>
  );
}
