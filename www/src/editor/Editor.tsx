import { pythonLanguage } from "@codemirror/lang-python";
import { Annotation, EditorState, Text } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import type { CheckResult } from "kindling-jit";
import { useEffect, useLayoutEffect, useRef, useState } from "react";
import { useStore } from "../store";
import { edit } from "../workspace/desk";
import { isPython, type SourceFile, withText, workspaceName } from "../workspace/workspace";
import { changeTo, insights, markedLines, setLitLine, showCheck } from "./extensions";
import { setup } from "./setup";
import { spotlight } from "./spotlight";

interface Props {
  label: string;
  file: SourceFile;
  /** The numbers of lines that are marked as new when the file is first shown. */
  marked?: number[];
  /** Of the text as it is now. */
  check?: CheckResult;
}

const LINES_ABOVE = 4;

/** Marks a change that came from the workspace, and so need not go back to it. */
const fromWorkspace = Annotation.define<true>();

/** What a reader should see first: the dispatch loop, unless only other lines are new. */
function firstLine(doc: Text, marked: number[]): number {
  const loop = [...doc.iterLines()].findIndex((line) => line.includes(".jit_merge_point(")) + 1;
  return marked.includes(loop) ? loop : (marked[0] ?? Math.max(1, loop));
}

function newState(file: SourceFile, label: string, marked: number[]): EditorState {
  const doc = Text.of(file.text.split(/\r\n?|\n/));
  const extensions = [
    markedLines(marked.map((line) => doc.line(line).from)),
    setup,
    insights,
    isPython(file) ? pythonLanguage : [],
    EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
    EditorView.updateListener.of(({ docChanged, state, transactions }) => {
      if (!docChanged || transactions.some((one) => one.annotation(fromWorkspace))) return;
      edit((workspace) => withText(workspace, file.name, state.doc.toString()));
    }),
  ];
  const selection = { anchor: doc.line(firstLine(doc, marked)).from };
  return EditorState.create({ doc, extensions, selection });
}

export function Editor({ label, file, marked = [], check }: Props) {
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

  // Not put off until after the paint, when the user may have typed on and `file` would be stale.
  useLayoutEffect(() => {
    if (!view) return;
    if (shown.current !== file.name) {
      if (shown.current !== undefined) states.set(shown.current, view.state);
      view.setState(states.get(file.name) ?? newState(file, label, marked));
      view.requestMeasure({
        read: () => view.lineBlockAt(view.state.selection.main.head).top,
        write: (top) => view.scrollDOM.scrollTo(0, top - LINES_ABOVE * view.defaultLineHeight),
      });
      shown.current = file.name;
    }
    const [text, wanted] = [view.state.doc.toString(), file.text.replace(/\r\n?/g, "\n")];
    if (text === wanted) return;
    view.dispatch({ changes: changeTo(text, wanted), annotations: fromWorkspace.of(true) });
  }, [view, states, file, label, marked]);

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
