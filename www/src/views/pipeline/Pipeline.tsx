import { useMemo, useState } from "react";
import { Empty, SourceLink } from "../../components/parts";
import { Tabs } from "../../components/Tabs";
import { useAnswer } from "../../runner/ask";
import type { Run } from "../../runner/runs";
import { sourceOf } from "../../workspace/workspace";
import { Calls } from "./Calls";
import { Passes } from "./Passes";
import { Policies } from "./Policies";
import "../../styles/pipeline.css";

const MODES = ["Passes", "GC policies", "Call graph"] as const;

export function Pipeline({ run: { workspace } }: { run: Run }) {
  const source = useMemo(() => workspace && sourceOf(workspace), [workspace]);
  const { input, result, error } = useAnswer("callGraph", source);
  const [mode, setMode] = useState<(typeof MODES)[number]>("Passes");
  const [chosen, choose] = useState<string>();

  if (!source) return <Empty title="A log has no source">Run a program to see its pipeline.</Empty>;
  if (!result || input !== source) return <Empty title={error ?? "Translating…"} />;
  const { functions, diagnostics } = result;
  const own = functions.filter(({ position }) => position);
  const shown =
    functions.find(({ name }) => name === chosen) ?? own.find(({ portal }) => portal) ?? own[0];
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
          onChange={({ target }) => choose(target.value)}
        >
          <optgroup label="The interpreter">{names(false)}</optgroup>
          <optgroup label="The library">{names(true)}</optgroup>
        </select>
        <span className="location wide">
          {shown.position && <SourceLink position={shown.position} />}
        </span>
        <Tabs
          label="Pipeline views"
          className="segments"
          names={MODES}
          chosen={mode}
          onChoose={setMode}
        />
      </div>
      {mode === "Passes" && <Passes source={source} name={shown.name} />}
      {mode === "GC policies" && <Policies source={source} name={shown.name} />}
      {mode === "Call graph" && <Calls functions={functions} shown={shown} onChoose={choose} />}
    </div>
  );
}
