import { useMemo, useState } from "react";
import { Editor } from "./components/Editor";
import { Output } from "./components/Output";
import { Panel } from "./components/Panel";
import { StatsBar } from "./components/StatsBar";
import { Toolbar } from "./components/Toolbar";
import { Traces } from "./components/Traces";
import { EXAMPLE } from "./project";
import { useRun } from "./runner/useRun";

export function App() {
  const [project, setProject] = useState(EXAMPLE);
  const { run, start, stop } = useRun(EXAMPLE);
  const { interpreter, program } = project;
  const diagnostics = useMemo(
    () => run.outcome?.diagnostics.filter(({ file }) => file === interpreter.name) ?? [],
    [run.outcome, interpreter.name],
  );

  const edit = (file: "interpreter" | "program") => (text: string) =>
    setProject((latest) => ({ ...latest, [file]: { ...latest[file], text } }));

  return (
    <div className="app">
      <Toolbar
        running={run.phase === "running"}
        jit={project.jit}
        onJit={(jit) => setProject({ ...project, jit })}
        onRun={() => start(project)}
        onStop={stop}
      />
      <main>
        <Panel area="interpreter" title="Interpreter" detail={interpreter.name}>
          <Editor
            label="Interpreter source"
            python
            initialText={interpreter.text}
            diagnostics={diagnostics}
            onChange={edit("interpreter")}
          />
        </Panel>
        <Panel area="program" title="Program" detail={program.name}>
          <Editor label="Program source" initialText={program.text} onChange={edit("program")} />
        </Panel>
        <Output chunks={run.output} />
        <Traces run={run} />
      </main>
      <StatsBar run={run} />
    </div>
  );
}
