import { useEffect } from "react";

interface Props {
  running: boolean;
  jit: boolean;
  onJit(jit: boolean): void;
  onRun(): void;
  onStop(): void;
}

export function Toolbar({ running, jit, onJit, onRun, onStop }: Props) {
  useEffect(() => {
    function onKey(event: KeyboardEvent) {
      if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      event.stopPropagation();
      onRun();
    }
    // Captured, or an editor would take it for a new line.
    addEventListener("keydown", onKey, true);
    return () => removeEventListener("keydown", onKey, true);
  }, [onRun]);

  return (
    <header className="toolbar">
      <img src="./icon.svg" alt="" width={22} height={22} />
      <h1>Kindling</h1>
      <p>Write an interpreter in RPython. Get a JIT.</p>
      <label className="switch">
        <input type="checkbox" checked={jit} onChange={({ target }) => onJit(target.checked)} />
        JIT
      </label>
      <button type="button" onClick={onStop} disabled={!running}>
        Stop
      </button>
      <button type="button" className="primary" onClick={onRun} title="Ctrl+Enter">
        Run
      </button>
    </header>
  );
}
