import { lazy, Suspense } from "react";
import { Boundary } from "../components/Boundary";
import { Empty } from "../components/parts";
import { Tabs } from "../components/Tabs";
import { latestRun } from "../runner/runs";
import { useStore } from "../store";
import { countsReferences } from "../workspace/workspace";
import { Coach } from "./Coach";
import { Lesson } from "./Lesson";
import { chosenView, SHADER_VIEWS, VIEWS, type ViewName } from "./navigation";
import { Traces } from "./traces/Traces";

const Race = lazy(async () => ({ default: (await import("./race/Race")).Race }));
const Profile = lazy(async () => ({ default: (await import("./Profile")).Profile }));
const Pipeline = lazy(async () => ({ default: (await import("./pipeline/Pipeline")).Pipeline }));
const Shader = lazy(async () => ({ default: (await import("./shader/Shader")).Shader }));

const NEED_JIT: ViewName[] = ["Traces", "Race", "Coach"];

function WithoutJit() {
  return (
    <Empty title="The JIT is off">
      Reference counting runs without it.
      <button type="button" onClick={() => chosenView.set("Pipeline")}>
        See the pipeline
      </button>
    </Empty>
  );
}

export function Views() {
  const run = useStore(latestRun);
  const chosen = useStore(chosenView);
  const names: readonly [ViewName, ...ViewName[]] = run.shader ? SHADER_VIEWS : VIEWS;
  const view = names.includes(chosen) ? chosen : names[0];
  const lacksJit = countsReferences(run.workspace) && NEED_JIT.includes(view);
  const View = lacksJit ? WithoutJit : { Traces, Race, Profile, Pipeline, Coach, Shader }[view];
  const counts: Partial<Record<ViewName, number>> = {
    Traces: run.log.tree.length,
    Coach: countsReferences(run.workspace) ? 0 : run.outcome?.findings.length,
  };

  return (
    <div className="pane views">
      <Lesson run={run} />
      <header>
        <Tabs
          label="Views"
          names={names}
          chosen={view}
          onChoose={chosenView.set}
          badge={(name) => (counts[name] ? <span className="badge">{counts[name]}</span> : null)}
        />
      </header>
      <div className="view" role="tabpanel" aria-label={view}>
        <Boundary key={view} retryOn={run}>
          <Suspense>
            <View run={run} />
          </Suspense>
        </Boundary>
      </div>
    </div>
  );
}
