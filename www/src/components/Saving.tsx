/** Tells the user whether work is saved. */

import { useStore } from "../store";
import { desk } from "../workspace/desk";
import { load, savedWork } from "../workspace/saved";
import { saveZip } from "./FileMenu";

const STATES = { saved: "Saved in this browser", saving: "Saving…", refused: "Not saved" };

/** The open workspace's save state, for the status bar. */
export function SaveState() {
  const { id } = useStore(desk);
  const state = useStore(savedWork).find((work) => work.id === id)?.state;
  return state ? <span className={`save-state ${state}`}>{STATES[state]}</span> : null;
}

/** A banner for each workspace that the browser refuses to save. */
export function UnsavedWork() {
  const refused = useStore(savedWork).filter(({ state }) => state === "refused");
  if (refused.length === 0) return null;
  return (
    <section className="unsaved" aria-label="Unsaved work">
      <p role="alert">
        <strong>Not saved.</strong> This browser's storage is full or switched off, so your latest
        edits are only in this tab. Deleting another workspace makes room.
      </p>
      {refused.map(({ id, name }) => (
        <button
          key={id}
          type="button"
          onClick={() => load(id).then((work) => work && saveZip(work))}
        >
          Download {name}
        </button>
      ))}
    </section>
  );
}
