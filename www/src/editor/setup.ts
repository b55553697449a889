import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import {
  bracketMatching,
  indentOnInput,
  indentUnit,
  syntaxHighlighting,
} from "@codemirror/language";
import { lintKeymap } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { EditorState } from "@codemirror/state";
import {
  drawSelection,
  highlightActiveLine,
  highlightSpecialChars,
  keymap,
  lineNumbers,
} from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import detectIndent from "detect-indent";

/** The characters at the start of a file that show how it is indented. */
const SAMPLE = 50_000;

/** The parts of CodeMirror that every editor has. Tab indents; after Escape it moves on. */
export const setup = [
  lineNumbers(),
  history(),
  drawSelection(),
  highlightActiveLine(),
  highlightSpecialChars(),
  bracketMatching(),
  indentOnInput(),
  // Python's own width, so that a line is drawn in the block that it runs in.
  EditorState.tabSize.of(8),
  indentUnit.compute(
    ["doc"],
    ({ doc }) => detectIndent(doc.sliceString(0, SAMPLE)).indent || "    ",
  ),
  syntaxHighlighting(classHighlighter),
  keymap.of([...defaultKeymap, ...historyKeymap, ...searchKeymap, ...lintKeymap, indentWithTab]),
];
