import type { Uniform, UniformValue } from "kindling-jit";
import { count } from "../../format";

function textOf({ type, classes }: Uniform, value: UniformValue): string {
  if (!Array.isArray(value)) return `${value.width} × ${value.height} texels`;
  const [first] = value;
  if (classes) return classes.find(({ id }) => id === first)?.name ?? `${first}`;
  if (type === "bool") return first ? "True" : "False";
  if (type === "int") return `${first}`;
  const perLine = type.startsWith("mat") ? Math.sqrt(value.length) : value.length;
  const gap = (index: number) => (index === 0 ? "" : index % perLine === 0 ? "\n" : " ");
  return value.map((number, index) => gap(index) + number.toFixed(2).padStart(5)).join("");
}

export function Uniforms({ uniforms, values }: { uniforms: Uniform[]; values?: UniformValue[] }) {
  return (
    <div className="column uniforms">
      <header>
        <h4>Uniforms</h4>
        <span className="muted">{count(uniforms.length, "value")}</span>
      </header>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it */}
      <section aria-label="Uniforms" tabIndex={0}>
        {uniforms.length === 0 && <p className="muted">Nothing changes, so all is constant.</p>}
        <dl>
          {uniforms.map((uniform, index) => (
            <div key={uniform.name}>
              <dt title={`${uniform.type} ${uniform.name}`}>
                {uniform.path.replace(/^shader\./, "")}
              </dt>
              <dd className={uniform.classes && "class"}>
                {values?.[index] && textOf(uniform, values[index])}
              </dd>
            </div>
          ))}
        </dl>
      </section>
    </div>
  );
}
