import { lazy, Suspense } from "react";
import { Boundary } from "../components/Boundary";
import { Empty } from "../components/parts";
import { Tabs } from "../components/Tabs";
import { latestRun } from "../runner/runs";
import { useStore } from "../store";
import { countsReferences } from "../workspace/workspace";
import { Coach } from "./Coach";
import { Lesson } from "./Lesson";
import { chosenView, VIEWS } from "./navigation";
import { Traces } from "./traces/Traces";

const Race = lazy(async () => ({ default: (await import("./race/Race")).Race }));
const Pipeline = lazy(async () => ({ default: (await import("./pipeline/Pipeline")).Pipeline }));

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
  const view = useStore(chosenView);
  const lacksJit = countsReferences(run.workspace) && view !== "Pipeline";
  const View = lacksJit ? WithoutJit : { Traces, Race, Pipeline, Coach }[view];
  const counts = {
    Traces: run.log.tree.length,
    Coach: countsReferences(run.workspace) ? 0 : run.outcome?.findings.length,
    Race: 0,
    Pipeline: 0,
  };

  return (
    <div className="pane views">
      <Lesson run={run} />
      <header>
        <Tabs
          label="Views"
          names={VIEWS}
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
