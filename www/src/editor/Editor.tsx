import { pythonLanguage } from "@codemirror/lang-python";
import { Annotation, EditorState } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import type { CheckResult } from "kindling-jit";
import { useEffect, useRef, useState } from "react";
import { useStore } from "../store";
import { edit } from "../workspace/desk";
import { isPython, type SourceFile, withText, workspaceName } from "../workspace/workspace";
import { changeTo, insights, setLitLine, showCheck } from "./extensions";
import { setup } from "./setup";
import { spotlight } from "./spotlight";

interface Props {
  label: string;
  file: SourceFile;
  /** Of the text as it is now. */
  check?: CheckResult;
}

/** Marks a change that came from the workspace, and so need not go back to it. */
const fromWorkspace = Annotation.define<true>();

function newState(file: SourceFile, label: string): EditorState {
  const extensions = [
    setup,
    insights,
    isPython(file) ? pythonLanguage : [],
    EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
    EditorView.updateListener.of(({ docChanged, state, transactions }) => {
      if (!docChanged || transactions.some((one) => one.annotation(fromWorkspace))) return;
      edit((workspace) => withText(workspace, file.name, state.doc.toString()));
    }),
  ];
  return EditorState.create({ doc: file.text, extensions });
}

export function Editor({ label, file, check }: Props) {
  const parent = useRef<HTMLDivElement>(null);
  const [view, setView] = useState<EditorView>();
  /** The files that are not shown keep their history and their cursor. */
  const [states] = useState(() => new Map<string, EditorState>());
  const shown = useRef<string>(undefined);
  const spot = useStore(spotlight);
  const { name } = file;

  useEffect(() => {
    const created = new EditorView({ parent: parent.current ?? undefined });
    shown.current = undefined;
    setView(created);
    return () => created.destroy();
  }, []);

  useEffect(() => {
    if (!view) return;
    if (shown.current !== file.name) {
      if (shown.current !== undefined) states.set(shown.current, view.state);
      view.setState(states.get(file.name) ?? newState(file, label));
      view.scrollDOM.scrollTo(0, view.lineBlockAt(view.state.selection.main.head).top - 60);
      shown.current = file.name;
    }
    const [text, wanted] = [view.state.doc.toString(), file.text.replace(/\r\n?/g, "\n")];
    if (text === wanted) return;
    view.dispatch({ changes: changeTo(text, wanted), annotations: fromWorkspace.of(true) });
  }, [view, states, file, label]);

  useEffect(() => {
    if (!view || !check) return;
    const own = (place: { file: string }) => workspaceName(place.file) === name;
    const [diagnostics, types] = [check.diagnostics.filter(own), check.types.filter(own)];
    view.dispatch(...showCheck(view.state, { diagnostics, types }));
  }, [view, check, name]);

  useEffect(() => {
    if (!view) return;
    const { doc } = view.state;
    const here =
      spot && workspaceName(spot.file) === name && spot.line >= 1 && spot.line <= doc.lines;
    const from = here ? doc.line(spot.line).from : undefined;
    view.dispatch({ effects: setLitLine.of(from) });
    if (from === undefined) return;
    // Only the editor scrolls: on a phone the page must stay at the view that points.
    const { top, height } = view.lineBlockAt(from);
    const { scrollTop, clientHeight } = view.scrollDOM;
    if (top < scrollTop || top + 2 * height > scrollTop + clientHeight) {
      view.scrollDOM.scrollTo(0, top - clientHeight / 2);
    }
    if (spot?.go) {
      view.dispatch({ selection: { anchor: from }, scrollIntoView: true });
      view.focus();
    }
  }, [view, spot, name]);

  return <div className="editor" ref={parent} />;
}
