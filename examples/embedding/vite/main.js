// The page ships the interpreter as a built file, and runs it in a worker that Stop ends.

import { load } from "kindling-jit";

const element = (id) => document.getElementById(id);
const [run, status, output] = ["run", "status", "output"].map(element);

const bf = await load(fetch(new URL("./bf.kindling", import.meta.url)));
run.disabled = false;

run.onclick = async () => {
  const controller = new AbortController();
  element("stop").onclick = () => controller.abort();
  [run.disabled, status.value, output.textContent] = [true, "running", ""];
  try {
    const { exitCode, stats } = await bf.run({
      files: { "program.bf": element("program").value },
      args: ["program.bf"],
      signal: controller.signal,
      onOutput(text) {
        output.textContent = (output.textContent + text).slice(-100_000);
      },
    });
    status.value = `status ${exitCode}, ${stats.jit.loops} loops compiled`;
  } catch (error) {
    status.value = controller.signal.aborted ? "stopped" : String(error);
  }
  run.disabled = false;
};
