import { useEffect, useSyncExternalStore } from "react";
import { Group, Panel, Separator } from "react-resizable-panels";
import { Header } from "./components/Header";
import { Notice } from "./components/Notice";
import { UnsavedWork } from "./components/Saving";
import { StatusBar } from "./components/StatusBar";
import { Interpreter, Program } from "./editor/Sources";
import { start } from "./runner/runs";
import { Store, useStore } from "./store";
import { Output } from "./views/Output";
import { Views } from "./views/Views";
import { desk } from "./workspace/desk";
import { isShader } from "./workspace/workspace";

const narrowScreen = matchMedia("(max-width: 800px)");
const narrow = new Store(narrowScreen.matches);
narrowScreen.addEventListener("change", ({ matches }) => narrow.set(matches));

export function App() {
  const serial = useSyncExternalStore(desk.subscribe, () => desk.get().serial);
  const stacked = useStore(narrow);
  // A shader of one file has no use for guest programs and their settings.
  const isBare = useSyncExternalStore(desk.subscribe, () => {
    const { workspace } = desk.get();
    return workspace.files.length === 1 && isShader(workspace);
  });
  useEffect(() => {
    if (serial > 0) start();
  }, [serial]);

  const interpreter = <Interpreter key={`interpreter ${serial}`} />;
  const program = <Program key={`program ${serial}`} />;
  return (
    <div className="app">
      <Header />
      <UnsavedWork />
      {stacked ? (
        <main className="stacked">
          <Output />
          <Views />
          {interpreter}
          {!isBare && program}
        </main>
      ) : (
        <main>
          <Group>
            <Panel defaultSize="40%" minSize={280}>
              <Group orientation="vertical">
                <Panel id="interpreter" defaultSize={isBare ? "85%" : "38%"} minSize={80}>
                  {interpreter}
                </Panel>
                {!isBare && <Separator aria-label="Resize the interpreter" />}
                {!isBare && (
                  <Panel id="program" defaultSize="22%" minSize={110}>
                    {program}
                  </Panel>
                )}
                <Separator aria-label="Resize the output" />
                <Panel id="output" minSize={70}>
                  <Output />
                </Panel>
              </Group>
            </Panel>
            <Separator aria-label="Resize the views" />
            <Panel minSize={360}>
              <Views />
            </Panel>
          </Group>
        </main>
      )}
      <StatusBar />
      <Notice />
    </div>
  );
}
