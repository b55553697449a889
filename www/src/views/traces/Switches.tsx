import { Menu } from "../../components/Menu";
import { start } from "../../runner/runs";
import { useStore } from "../../store";
import { adjust, desk } from "../../workspace/desk";
import { type JitSettings, PASSES } from "../../workspace/workspace";

const THRESHOLDS = [
  ["threshold", 1039],
  ["function_threshold", 1619],
  ["trace_eagerness", 200],
  ["trace_limit", 6000],
] as const;

function change(jit: JitSettings): void {
  adjust((open) => ({ ...open, jit }));
  start();
}

/** The optimizer's passes and the JIT's thresholds. A change runs the program again. */
export function Switches() {
  const { jit } = useStore(desk).workspace;
  const changes =
    jit.passesOff.length + THRESHOLDS.filter(([name]) => jit[name] !== undefined).length;

  function toggle(pass: string, on: boolean): void {
    const others = jit.passesOff.filter((other) => other !== pass);
    change({ ...jit, passesOff: on ? others : [...others, pass] });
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
            <label key={name} className="threshold">
              {name}
              <input
                type="number"
                min={0}
                max={2 ** 31 - 1}
                placeholder={`${usual}`}
                value={jit[name] ?? ""}
                onChange={({ target: { value, validity } }) => {
                  if (validity.valid) change({ ...jit, [name]: value ? Number(value) : undefined });
                }}
              />
            </label>
          ))}
        </fieldset>
        <button type="button" disabled={changes === 0} onClick={() => change({ passesOff: [] })}>
          Reset
        </button>
      </div>
    </Menu>
  );
}
