import { useMemo, useState } from "react";
import { Empty, SourceLink } from "../../components/parts";
import { Tabs } from "../../components/Tabs";
import { useAnswer } from "../../runner/ask";
import type { Run } from "../../runner/runs";
import { sourceOf } from "../../workspace/workspace";
import { Calls } from "./Calls";
import { Passes, ShaderPasses } from "./Passes";
import { Policies } from "./Policies";
import "../../styles/pipeline.css";

const MODES = ["Passes", "GC policies", "Call graph"] as const;
const SHADER_MODES = ["Passes", "To GLSL", "Call graph"] as const;

type Mode = (typeof MODES | typeof SHADER_MODES)[number];

export function Pipeline({ run: { workspace, shader } }: { run: Run }) {
  const source = useMemo(() => workspace && sourceOf(workspace), [workspace]);
  const { input, result, error } = useAnswer("callGraph", source);
  const modes: readonly Mode[] = shader ? SHADER_MODES : MODES;
  const [wanted, setMode] = useState<Mode>("Passes");
  const mode = modes.includes(wanted) ? wanted : "Passes";
  const [chosen, choose] = useState<string>();

  if (!source) return <Empty title="A log has no source">Run a program to see its pipeline.</Empty>;
  if (!result || input !== source) return <Empty title={error ?? "Translating…"} />;
  const { functions, diagnostics } = result;
  const own = functions.filter(({ position }) => position);
  const first = own.find(({ name, portal }) => (shader ? name.endsWith(".fragment") : portal));
  const isFixed = mode === "To GLSL";
  const shown = functions.find(({ name }) => name === chosen && !isFixed) ?? first ?? own[0];
  if (!shown) return <Empty title="The program was refused">{diagnostics[0]?.message}</Empty>;

  const names = (inLibrary: boolean) => {
    const listed = functions.filter(({ position }) => !position === inLibrary);
    return [...new Set(listed.map(({ name }) => name))]
      .sort()
      .map((name) => <option key={name}>{name}</option>);
  };
  return (
    <div className="pipeline">
      <div className="bar">
        <select
          aria-label="Function"
          value={shown.name}
          disabled={isFixed}
          onChange={({ target }) => choose(target.value)}
        >
          <optgroup label={shader ? "The shader" : "The interpreter"}>{names(false)}</optgroup>
          <optgroup label="The library">{names(true)}</optgroup>
        </select>
        <span className="location wide">
          {shown.position && <SourceLink position={shown.position} />}
        </span>
        <Tabs
          label="Pipeline views"
          className="segments"
          names={modes}
          chosen={mode}
          onChoose={setMode}
        />
      </div>
      {mode === "Passes" && <Passes source={source} name={shown.name} />}
      {mode === "To GLSL" && <ShaderPasses source={source} />}
      {mode === "GC policies" && <Policies source={source} name={shown.name} />}
      {mode === "Call graph" && <Calls functions={functions} shown={shown} onChoose={choose} />}
    </div>
  );
}
