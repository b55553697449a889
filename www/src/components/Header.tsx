import { useEffect } from "react";
import { activity, start, stop } from "../runner/runs";
import { useStore } from "../store";
import { toggleTheme } from "../theme";
import { desk, openChoice, showLink } from "../workspace/desk";
import { LANGUAGES, SHADERS, STEPS } from "../workspace/examples";
import { encodeLink } from "../workspace/link";
import { savedWork } from "../workspace/saved";
import { FileMenu } from "./FileMenu";
import { Icon, IconButton } from "./Icon";
import { notify } from "./Notice";

export function Header() {
  const busy = useStore(activity) !== undefined;

  useEffect(() => {
    function onKey(event: KeyboardEvent) {
      if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      event.stopPropagation();
      start();
    }
    // Ctrl-Enter is captured, or an editor would take it for a new line.
    addEventListener("keydown", onKey, true);
    return () => removeEventListener("keydown", onKey, true);
  }, []);

  return (
    <header className="top">
      <h1>
        <img src="./icon.svg" alt="" width={22} height={22} />
        Kindling
      </h1>
      <Picker />
      <div className="actions">
        <button type="button" className="primary" onClick={start} title="Ctrl+Enter or ⌘Enter">
          <Icon name="run" />
          Run
        </button>
        <button type="button" onClick={stop} disabled={!busy}>
          <Icon name="stop" />
          Stop
        </button>
      </div>
      <Tagline />
      <div className="tools">
        <FileMenu />
        <button type="button" className="quiet" aria-label="Share" onClick={share}>
          <Icon name="share" />
          <span className="wide">Share</span>
        </button>
        <IconButton icon="theme" label="Switch theme" onClick={toggleTheme} />
      </div>
    </header>
  );
}

function Tagline() {
  const { example } = useStore(desk);
  const [first] = STEPS;
  return (
    <p>
      <span>Watch an interpreter become a compiler.</span>
      {first && !STEPS.some(({ id }) => id === example) && (
        <button type="button" className="link" onClick={() => openChoice(first.id)}>
          Take the tutorial
        </button>
      )}
    </p>
  );
}

function Picker() {
  const { id, example, workspace } = useStore(desk);
  const { name } = workspace;
  const work = useStore(savedWork).map(({ id, name, state }) => ({
    id,
    name: state === "refused" ? `${name} (not saved)` : name,
  }));
  const groups = { Tutorial: STEPS, Languages: LANGUAGES, Shaders: SHADERS, "Your work": work };

  return (
    <select
      aria-label="Workspace"
      value={id ?? example ?? ""}
      onChange={({ target }) => openChoice(target.value)}
    >
      {!id && !example && <option value="">{name} (from a link)</option>}
      {Object.entries(groups).map(
        ([label, choices]) =>
          choices.length > 0 && (
            <optgroup key={label} label={label}>
              {choices.map((choice) => (
                <option key={choice.id} value={choice.id}>
                  {choice.name}
                </option>
              ))}
            </optgroup>
          ),
      )}
    </select>
  );
}

async function share(): Promise<void> {
  const fragment = await encodeLink(desk.get().workspace);
  if (fragment === undefined) {
    return notify("This workspace is too large for a link. Download a zip to share it.");
  }
  showLink(fragment);
  try {
    await navigator.clipboard.writeText(location.href);
    notify("The link is copied. It holds the whole workspace.", true);
  } catch {
    notify("The link is in the address bar. It holds the whole workspace.", true);
  }
}
