/** Output in blocks of whole lines. The page lays out only those that are in sight. */

export interface Span {
  stream: string;
  text: string;
}

export type Block = Span[];

const BLOCK_SIZE = 4096;
const MOST_SPANS = 64;
const ESCAPE = "\u001b";
const CLEAR = new RegExp(`${ESCAPE}\\[(?:2J|H)`);
const CONTROL = new RegExp(`${ESCAPE}\\[[0-9;?]*[A-Za-z]`, "g");

function isFull(block: Block): boolean {
  const length = block.reduce((sum, { text }) => sum + text.length, 0);
  const slack = block.at(-1)?.text.endsWith("\n") ? 1 : 4;
  return length >= BLOCK_SIZE * slack || block.length >= MOST_SPANS * slack;
}

/** ANSI codes that clear the screen clear the output. Other escape codes are dropped. */
export function appendOutput(earlier: Block[], spans: Span[]): Block[] {
  let blocks = [...earlier];
  for (const { stream, text } of spans) {
    const screens = text.split(CLEAR);
    if (screens.length > 1) blocks = [];
    const shown = screens.at(-1)?.replace(CONTROL, "") ?? "";
    for (let start = 0; start < shown.length; ) {
      const lineEnd = shown.indexOf("\n", start + BLOCK_SIZE) + 1 || shown.length;
      const end = Math.min(lineEnd, start + 4 * BLOCK_SIZE);
      const open = blocks.at(-1);
      const block = open && !isFull(open) ? [...(blocks.pop() ?? [])] : [];
      const before = block.at(-1)?.stream === stream ? block.pop()?.text : "";
      blocks.push([...block, { stream, text: before + shown.slice(start, end) }]);
      start = end;
    }
  }
  return blocks;
}
