import { pythonLanguage } from "@codemirror/lang-python";
import { Annotation, EditorState, Text, Transaction } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import type { CheckResult } from "kindling-jit";
import { useEffect, useLayoutEffect, useRef, useState } from "react";
import { useStore } from "../store";
import { changesTo } from "../workspace/changes";
import { desk, edit } from "../workspace/desk";
import { isPython, type SourceFile } from "../workspace/files";
import { isForeign } from "../workspace/merge";
import { withText, workspaceName } from "../workspace/workspace";
import { documentText, endingsOf, fileText, keepEndings, setEndings } from "./endings";
import { insights, markedLines, setLitLine, showCheck } from "./extensions";
import { editorStates } from "./memory";
import { setup } from "./setup";
import { spotlight } from "./spotlight";

interface Props {
  label: string;
  file: SourceFile;
  /** The numbers of lines that are marked as new when the file is first shown. */
  marked?: number[];
  /** The errors and types of the current text. */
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
  const doc = Text.of(documentText(file.text).split("\n"));
  const { serial } = desk.get();
  const extensions = [
    markedLines(marked.map((line) => doc.line(line).from)),
    setup,
    insights,
    keepEndings(file.text),
    EditorState.readOnly.of(file.bytes !== undefined),
    isPython(file) ? pythonLanguage : [],
    EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
    EditorView.updateListener.of(({ docChanged, state, transactions }) => {
      // An editor outlives its workspace until the next paint.
      if (desk.get().serial !== serial) return;
      editorStates.set(file.name, state);
      if (!docChanged || transactions.some((one) => one.annotation(fromWorkspace))) return;
      edit((workspace) => withText(workspace, file.name, fileText(state)));
    }),
  ];
  const selection = { anchor: doc.line(firstLine(doc, marked)).from };
  return EditorState.create({ doc, extensions, selection });
}

export function Editor({ label, file, marked = [], check }: Props) {
  const parent = useRef<HTMLDivElement>(null);
  const [view, setView] = useState<EditorView>();
  const shown = useRef<string>(undefined);
  const spot = useStore(spotlight);
  const { name } = file;

  useEffect(() => {
    const created = new EditorView({ parent: parent.current ?? undefined });
    shown.current = undefined;
    setView(created);
    return () => created.destroy();
  }, []);

  // A layout effect, since after the paint the user may have typed on and `file` would be stale.
  useLayoutEffect(() => {
    if (!view) return;
    if (shown.current !== file.name) {
      const kept = editorStates.get(file.name);
      const fits = kept?.readOnly === (file.bytes !== undefined);
      view.setState(fits ? kept : newState(file, label, marked));
      view.requestMeasure({
        read: () => view.lineBlockAt(view.state.selection.main.head).top,
        write: (top) => view.scrollDOM.scrollTo(0, top - LINES_ABOVE * view.defaultLineHeight),
      });
      shown.current = file.name;
    }
    if (fileText(view.state) === file.text) return;
    view.dispatch({
      changes: changesTo(view.state.doc.toString(), documentText(file.text)),
      effects: setEndings.of(endingsOf(file.text)),
      annotations: [fromWorkspace.of(true), Transaction.addToHistory.of(!isForeign(file))],
    });
  }, [view, file, label, marked]);

  useEffect(() => {
    if (!view || !check) return;
    const own = (place: { file: string }) => workspaceName(place.file) === name;
    const [diagnostics, types] = [check.diagnostics.filter(own), check.types.filter(own)];
    view.dispatch(...showCheck(view.state, { ...check, diagnostics, types }));
  }, [view, check, name]);

  useEffect(() => {
    if (!view) return;
    const { doc } = view.state;
    const here =
      spot && workspaceName(spot.file) === name && spot.line >= 1 && spot.line <= doc.lines;
    const from = here ? doc.line(spot.line).from : undefined;
    view.dispatch({ effects: setLitLine.of(from) });
    if (from === undefined) return;
    // Only the editor scrolls: on a phone the page must stay at the view that the user is touching.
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
