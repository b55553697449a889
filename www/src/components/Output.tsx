import { useLayoutEffect, useRef } from "react";
import type { Chunk } from "../runner/state";
import { Panel } from "./Panel";

export function Output({ chunks }: { chunks: Chunk[] }) {
  const box = useRef<HTMLPreElement>(null);
  const following = useRef(true);

  useLayoutEffect(() => {
    if (chunks.length === 0) following.current = true;
    if (following.current) box.current?.scrollTo(0, box.current.scrollHeight);
  }, [chunks]);

  return (
    <Panel area="output" title="Output">
      <pre
        className="output"
        ref={box}
        onScroll={({ currentTarget: { scrollHeight, scrollTop, clientHeight } }) => {
          following.current = scrollHeight - scrollTop - clientHeight < 8;
        }}
      >
        {chunks.map(({ id, stream, text }) => (
          <span key={id} className={stream}>
            {text}
          </span>
        ))}
      </pre>
    </Panel>
  );
}
