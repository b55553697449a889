/**
 * What the panes remember of the open workspace. It is kept outside them, since they are remounted
 * when the window gets narrow or wide.
 */

import type { EditorState } from "@codemirror/state";
import { Store } from "../store";
import { desk } from "../workspace/desk";

/** The undo history and the cursor of each file that has been shown, by its name. */
export const editorStates = new Map<string, EditorState>();

/** The file that was chosen in each pane. */
export const chosenModule = new Store<string | undefined>(undefined);
export const chosenGuest = new Store<string | undefined>(undefined);

let serial = desk.get().serial;

desk.subscribe(() => {
  if (serial === desk.get().serial) return;
  serial = desk.get().serial;
  editorStates.clear();
  chosenModule.set(undefined);
  chosenGuest.set(undefined);
});
