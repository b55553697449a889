/** What Kindling adds to CodeMirror: its errors, its types, and the line that a view points at. */

import { setDiagnostics } from "@codemirror/lint";
import { type EditorState, StateEffect, StateField, type Text } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, hoverTooltip } from "@codemirror/view";
import type { CheckResult, Place } from "kindling-jit";

/** Columns count code points. */
function offsetOf(text: Text, line: number, column: number): number {
  const { from, text: content } = text.line(Math.max(1, Math.min(line, text.lines)));
  return from + [...content].slice(0, Math.max(0, column - 1)).join("").length;
}

function rangeOf(text: Text, { line, column, endLine, endColumn }: Place) {
  const from = offsetOf(text, line, column);
  return { from, to: Math.max(from, offsetOf(text, endLine, endColumn)) };
}

const setTypes = StateEffect.define<CheckResult["types"]>();

const types = StateField.define<CheckResult["types"]>({
  create: () => [],
  update: (known, { effects, docChanged }) =>
    effects.find((effect) => effect.is(setTypes))?.value ?? (docChanged ? [] : known),
});

const typeTooltip = hoverTooltip(({ state }, offset) => {
  const { number } = state.doc.lineAt(offset);
  const [shortest] = state
    .field(types)
    .filter(({ line, endLine }) => line <= number && number <= endLine)
    .map((place) => ({ ...rangeOf(state.doc, place), names: place.types }))
    .filter(({ from, to }) => from <= offset && offset <= to)
    .sort((a, b) => a.to - a.from - (b.to - b.from));
  if (!shortest) return null;
  const dom = document.createElement("div");
  dom.className = "type-tooltip";
  dom.textContent = shortest.names.join("\n");
  return { pos: shortest.from, end: shortest.to, above: true, create: () => ({ dom }) };
});

export const setLitLine = StateEffect.define<number | undefined>();

const litLine = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(lit, { effects, changes }) {
    const effect = effects.find((one) => one.is(setLitLine));
    if (!effect) return lit.map(changes);
    if (effect.value === undefined) return Decoration.none;
    return Decoration.set(Decoration.line({ class: "lit-line" }).range(effect.value));
  },
  provide: (field) => EditorView.decorations.from(field),
});

/** Marks the lines that start at these offsets, and follows them through edits. */
export function markedLines(starts: number[]) {
  const mark = Decoration.line({ class: "new-line" });
  return StateField.define<DecorationSet>({
    create: () => Decoration.set(starts.map((start) => mark.range(start))),
    update: (marks, { changes }) => marks.map(changes),
    provide: (field) => EditorView.decorations.from(field),
  });
}

export const insights = [types, typeTooltip, litLine];

/** The transactions that show what a check of this very text found. */
export function showCheck(state: EditorState, check: CheckResult) {
  const marks = check.diagnostics.map(({ severity, message, notes, help, ...place }) => ({
    severity,
    message: [message, ...notes, help].filter(Boolean).join("\n"),
    ...rangeOf(state.doc, place),
  }));
  return [setDiagnostics(state, marks), { effects: setTypes.of(check.types) }];
}
