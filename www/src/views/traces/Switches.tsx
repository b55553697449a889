import { useState } from "react";
import { Menu } from "../../components/Menu";
import { latestRun, start } from "../../runner/runs";
import { useStore } from "../../store";
import { adjust, desk } from "../../workspace/desk";
import { type JitSettings, PASSES } from "../../workspace/workspace";

const THRESHOLDS = [
  ["threshold", 1039],
  ["function_threshold", 1619],
  ["trace_eagerness", 40],
  ["trace_limit", 6000],
] as const;

function change(jit: JitSettings): void {
  adjust((open) => ({ ...open, jit }));
  start();
}

const MOST = 2 ** 31 - 1;

type ThresholdName = (typeof THRESHOLDS)[number][0];

/** What is typed goes to the workspace, so that Run takes it. Enter or leaving the field runs it. */
function Threshold({ name, usual }: { name: ThresholdName; usual: number }) {
  const value = useStore(desk).workspace.jit[name];
  const [typed, setTyped] = useState<{ text: string; value: number | undefined }>();
  const text = typed && typed.value === value ? typed.text : `${value ?? ""}`;
  const isValid = (text: string) => /^\s*\d*\s*$/.test(text) && Number(text) <= MOST;
  const lastRun = () => latestRun.get().workspace?.jit[name];

  function type(text: string): void {
    const number = text.trim() ? Number(text) : undefined;
    const next = isValid(text) ? number : lastRun();
    setTyped({ text, value: next });
    if (next !== value) adjust((open) => ({ ...open, jit: { ...open.jit, [name]: next } }));
  }
  function commit(): void {
    if (typed && desk.get().workspace.jit[name] !== lastRun()) start();
  }

  return (
    <>
      <label className="threshold">
        {name}
        <input
          inputMode="numeric"
          placeholder={`${usual}`}
          value={text}
          aria-invalid={!isValid(text)}
          onChange={({ target }) => type(target.value)}
          onBlur={commit}
          onKeyDown={({ key }) => key === "Enter" && commit()}
        />
      </label>
      {!isValid(text) && (
        <p className="bad" role="alert">
          {name} takes a whole number from 0 to {MOST.toLocaleString("en")}.
        </p>
      )}
    </>
  );
}

/** The optimizer's passes and the JIT's thresholds. A change runs the program again. */
export function Switches() {
  const { jit } = useStore(desk).workspace;
  const [resets, setResets] = useState(0);
  const changes =
    jit.passesOff.length + THRESHOLDS.filter(([name]) => jit[name] !== undefined).length;

  function toggle(pass: string, on: boolean): void {
    const others = jit.passesOff.filter((other) => other !== pass);
    change({ ...jit, passesOff: on ? others : [...others, pass] });
  }

  function reset(): void {
    setResets(resets + 1);
    change({ passesOff: [] });
  }

  return (
    <Menu icon="sliders" label={changes > 0 ? `JIT settings (${changes})` : "JIT settings"} worded>
      <div className="form switches">
        <fieldset>
          <legend>Passes</legend>
          {PASSES.map((pass) => (
            <label key={pass}>
              <input
                type="checkbox"
                checked={!jit.passesOff.includes(pass)}
                onChange={({ target }) => toggle(pass, target.checked)}
              />
              {pass}
            </label>
          ))}
        </fieldset>
        <fieldset>
          <legend>Thresholds</legend>
          {THRESHOLDS.map(([name, usual]) => (
            <Threshold key={`${name} ${resets}`} name={name} usual={usual} />
          ))}
        </fieldset>
        <button type="button" disabled={changes === 0} onClick={reset}>
          Reset
        </button>
      </div>
    </Menu>
  );
}
