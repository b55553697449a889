import { indentWithTab } from "@codemirror/commands";
import { python as pythonLanguage } from "@codemirror/lang-python";
import { indentUnit, syntaxHighlighting } from "@codemirror/language";
import { setDiagnostics } from "@codemirror/lint";
import type { Text } from "@codemirror/state";
import { EditorView, keymap } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import { basicSetup } from "codemirror";
import type { Diagnostic } from "kindling-jit";
import { useEffect, useEffectEvent, useRef, useState } from "react";

interface Props {
  label: string;
  python?: boolean;
  /** Read once: after that the editor owns the text. */
  initialText: string;
  diagnostics?: Diagnostic[];
  onChange(text: string): void;
}

/** Columns count code points, and the text may have changed since they were found. */
function offsetOf(text: Text, line: number, column: number): number {
  const { from, text: content } = text.line(Math.min(line, text.lines));
  return from + [...content].slice(0, column - 1).join("").length;
}

export function Editor({ label, python = false, initialText, diagnostics, onChange }: Props) {
  const parent = useRef<HTMLDivElement>(null);
  const [doc] = useState(initialText);
  const [view, setView] = useState<EditorView>();
  const changed = useEffectEvent(onChange);

  useEffect(() => {
    const extensions = [
      basicSetup,
      keymap.of([indentWithTab]),
      indentUnit.of("    "),
      syntaxHighlighting(classHighlighter),
      python ? pythonLanguage() : [],
      EditorView.contentAttributes.of({ "aria-label": label }),
      EditorView.updateListener.of(({ docChanged, state }) => {
        if (docChanged) changed(state.doc.toString());
      }),
    ];
    const created = new EditorView({ doc, extensions, parent: parent.current ?? undefined });
    setView(created);
    return () => created.destroy();
  }, [doc, label, python]);

  useEffect(() => {
    if (!view || !diagnostics) return;
    const text = view.state.doc;
    const marks = diagnostics.map(({ severity, message, help, ...place }) => ({
      severity,
      message: help ? `${message}\n${help}` : message,
      from: offsetOf(text, place.line, place.column),
      to: offsetOf(text, place.endLine, place.endColumn),
    }));
    const effects = marks[0] ? [EditorView.scrollIntoView(marks[0].from, { yMargin: 80 })] : [];
    view.dispatch(setDiagnostics(view.state, marks), { effects });
  }, [view, diagnostics]);

  return <div className="editor" ref={parent} />;
}
