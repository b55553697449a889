import { useCallback, useEffect, useReducer, useState } from "react";
import { type Project, runOptions } from "../project";
import { Runner } from "./runner";
import { newRun, reduce } from "./state";

/** The latest run, and the means to start and stop one. `first` is run at once. */
export function useRun(first: Project) {
  const [runner] = useState(() => new Runner());
  const [run, dispatch] = useReducer(reduce, first.jit, newRun);

  const start = useCallback(
    (project: Project) => {
      dispatch({ type: "started", jit: project.jit });
      runner.start(runOptions(project), dispatch);
    },
    [runner],
  );
  const stop = useCallback(() => {
    runner.stop();
    dispatch({ type: "stopped" });
  }, [runner]);

  useEffect(() => {
    start(first);
    return () => runner.stop();
  }, [first, runner, start]);

  return { run, start, stop };
}
