/**
 * Keeps a file's line endings and its byte-order mark, of which CodeMirror's document knows
 * nothing. A new line ends as most of the file's do, and every other keeps the ending that it had.
 */

import { invertedEffects } from "@codemirror/commands";
import {
  type ChangeDesc,
  type EditorState,
  MapMode,
  StateEffect,
  StateField,
} from "@codemirror/state";

const BOM = "\uFEFF";
const BREAKS = /\r\n?|\n/g;

/** A line break that differs from the usual one, by its offset in the document. */
interface OddBreak {
  at: number;
  ending: string;
}

interface Endings {
  mark: string;
  usual: string;
  odd: OddBreak[];
}

/** A file's text with LF endings and no byte-order mark, as CodeMirror holds it. */
export const documentText = (text: string) =>
  text.slice(text.startsWith(BOM) ? 1 : 0).replace(BREAKS, "\n");

export function endingsOf(text: string): Endings {
  const mark = text.startsWith(BOM) ? BOM : "";
  const counts = new Map([["\n", 0]]);
  let dropped = mark.length;
  const breaks = Array.from(text.matchAll(BREAKS), ({ 0: ending, index }) => {
    const at = index - dropped;
    dropped += ending.length - 1;
    counts.set(ending, (counts.get(ending) ?? 0) + 1);
    return { at, ending };
  });
  const [usual] = [...counts].reduce((most, other) => (other[1] > most[1] ? other : most));
  return { mark, usual, odd: breaks.filter(({ ending }) => ending !== usual) };
}

/** Where a line break is after the changes, unless they delete it. */
const moved = ({ at }: OddBreak, changes: ChangeDesc) => changes.mapPos(at, 1, MapMode.TrackAfter);

const allMoved = (odd: OddBreak[], changes: ChangeDesc) =>
  odd.flatMap((one) => {
    const at = moved(one, changes);
    return at === null ? [] : [{ ...one, at }];
  });

/** Replaces the endings, when the text is replaced from outside the editor. */
export const setEndings = StateEffect.define<Endings>();

/** Lets Undo restore the endings of deleted line breaks. */
const restoreOdd = StateEffect.define<OddBreak[]>({ map: allMoved });

const endings = StateField.define<Endings>({
  create: () => endingsOf(""),
  update(old, { changes, effects }) {
    let now = changes.empty ? old : { ...old, odd: allMoved(old.odd, changes) };
    for (const effect of effects) {
      if (effect.is(setEndings)) now = effect.value;
      if (effect.is(restoreOdd)) now = { ...now, odd: [...now.odd, ...effect.value] };
    }
    return now;
  },
});

export const keepEndings = (text: string) => [
  endings.init(() => endingsOf(text)),
  invertedEffects.of(({ startState, changes }) => {
    const deleted = startState.field(endings).odd.filter((one) => moved(one, changes) === null);
    return deleted.length > 0 ? [restoreOdd.of(deleted)] : [];
  }),
];

/** The document with the file's own endings and byte-order mark. */
export function fileText(state: EditorState): string {
  const { mark, usual, odd } = state.field(endings);
  const others = new Map(odd.map(({ at, ending }) => [at, ending]));
  return mark + state.doc.toString().replace(/\n/g, (_, at: number) => others.get(at) ?? usual);
}
