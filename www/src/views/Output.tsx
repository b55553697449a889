import { memo, useLayoutEffect, useRef } from "react";
import type { Block } from "../runner/output";
import { latestRun } from "../runner/runs";
import { useStore } from "../store";

const Lines = memo(({ block }: { block: Block }) => (
  <pre>
    {[...block.entries()].map(([index, { stream, text }]) => (
      <span key={index} className={stream}>
        {text}
      </span>
    ))}
  </pre>
));

export function Output() {
  const { output } = useStore(latestRun);
  const box = useRef<HTMLElement>(null);
  const following = useRef(true);

  useLayoutEffect(() => {
    if (output.length === 0) following.current = true;
    if (following.current) box.current?.scrollTo(0, box.current.scrollHeight);
  }, [output]);

  return (
    <div className="pane output">
      <header>
        <h2>Output</h2>
      </header>
      <section
        aria-label="Output"
        ref={box}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
        tabIndex={0}
        onScroll={({ currentTarget: { scrollHeight, scrollTop, clientHeight } }) => {
          following.current = scrollHeight - scrollTop - clientHeight < 8;
        }}
      >
        {[...output.entries()].map(([index, block]) => (
          <Lines key={index} block={block} />
        ))}
      </section>
    </div>
  );
}
