/** A shader's picture, beside its GLSL and its uniforms. */

import { useState } from "react";
import { Empty, Prose, SourceLink } from "../../components/parts";
import type { Run } from "../../runner/runs";
import type { LiveShader } from "../../runner/shader";
import { Glsl } from "./Glsl";
import { Picture } from "./Picture";
import { Uniforms } from "./Uniforms";
import "../../styles/shader.css";

export function Shader({ run: { shader, phase, serial } }: { run: Run }) {
  const { live, failure, diagnostics = [] } = shader ?? {};
  const errors = diagnostics.filter(({ severity }) => severity === "error");
  const problems = failure ? [failure] : errors.map((it) => ({ position: it, reason: it.message }));
  return (
    <>
      {problems.length > 0 && (
        <ul className="problems" aria-label="Errors">
          {[...problems.entries()].map(([index, { position, reason }]) => (
            <li key={index} className="problem error">
              {position && <SourceLink position={position} />} <Prose text={reason} />
            </li>
          ))}
        </ul>
      )}
      {live ? (
        <Live key={serial} live={live} isRunning={phase === "drawing"} />
      ) : phase === "running" ? (
        <Empty title="Translating…" />
      ) : (
        <Empty title={phase === "stopped" ? "Stopped" : "The shader was refused"} />
      )}
    </>
  );
}

function Live({ live, isRunning }: { live: LiveShader; isRunning: boolean }) {
  const [frame, setFrame] = useState(live.frame);
  return (
    <div className="shader-view">
      <div className="stage-column">
        <Picture live={live} isRunning={isRunning} time={frame?.time ?? 0} onFrame={setFrame} />
        <Uniforms uniforms={live.code.layout.uniforms} values={frame?.values} />
      </div>
      <Glsl code={live.code} />
    </div>
  );
}
