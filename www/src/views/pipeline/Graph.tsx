import { useEffect, useId, useMemo, useRef, useState } from "react";
import { IconButton } from "../../components/Icon";
import { Empty } from "../../components/parts";
import { useAnswer } from "../../runner/ask";
import type { Point, Sketch } from "../../runner/layout";

export interface Drawing {
  direction: Sketch["direction"];
  nodes: { title: string; lines: string[]; className?: string; onClick?(): void }[];
  edges: { from: number; to: number; label: string; className?: string }[];
}

const [CHARACTER, LINE, PADDING] = [6.65, 15, 8];
const [MOST_LINES, MOST_CHARACTERS, MOST_NODES] = [10, 44, 1500];

const cut = (line: string) =>
  line.length > MOST_CHARACTERS ? `${line.slice(0, MOST_CHARACTERS - 1)}…` : line;

function textOf({ title, lines }: Drawing["nodes"][number]): string[] {
  const hidden = lines.length - MOST_LINES + 2;
  const shown = hidden > 2 ? lines.toSpliced(MOST_LINES - 3, hidden, `… ${hidden} more`) : lines;
  return [title, ...shown].map(cut);
}

function sketchOf(drawing: Drawing): Sketch {
  return {
    direction: drawing.direction,
    nodes: drawing.nodes.map(textOf).map((lines) => ({
      width: Math.max(...lines.map(({ length }) => length)) * CHARACTER + 2 * PADDING,
      height: lines.length * LINE + 1.5 * PADDING,
    })),
    edges: drawing.edges.map(({ from, to, label }) => ({
      from,
      to,
      width: cut(label).length * CHARACTER,
    })),
  };
}

/** A line through the points, with its corners rounded. */
function curve(points: Point[]): string {
  const steps = points.map(({ x, y }, index) => {
    const next = points[index + 1];
    if (index === 0 || !next) return `${index === 0 ? "M" : "L"}${x} ${y}`;
    return `Q${x} ${y} ${(x + next.x) / 2} ${(y + next.y) / 2}`;
  });
  return steps.join("");
}

export function Graph({ label, drawing }: { label: string; drawing: Drawing }) {
  const arrow = useId();
  const box = useRef<HTMLElement>(null);
  const [chosenZoom, setZoom] = useState<number>();
  const [fitted, fit] = useState(1);
  const zoom = chosenZoom ?? fitted;
  const sketch = useMemo(
    () => (drawing.nodes.length <= MOST_NODES ? sketchOf(drawing) : undefined),
    [drawing],
  );
  const { input, result, error } = useAnswer("layOut", sketch, 60);
  const layout = input === sketch ? result : undefined;

  // A graph that is legible when it fills the width is shown whole.
  useEffect(() => {
    if (!layout || !box.current) return;
    const filling = (box.current.clientWidth - 12) / layout.width;
    fit(filling < 0.62 ? 0.8 : Math.min(filling, 1.1));
  }, [layout]);

  useEffect(() => {
    const first = layout?.nodes[0];
    if (!first || !box.current) return;
    const { clientWidth, clientHeight } = box.current;
    box.current.scrollTo(first.x * zoom - clientWidth / 2, first.y * zoom - clientHeight / 2);
  }, [layout, zoom]);

  if (!sketch) return <Empty title="Too large to draw" />;
  if (!layout) return <Empty title={error ?? "…"} />;
  return (
    <div className="graph">
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it */}
      <section aria-label={label} ref={box} tabIndex={0}>
        <svg
          aria-hidden="true"
          width={layout.width * zoom}
          height={layout.height * zoom}
          viewBox={`0 0 ${layout.width} ${layout.height}`}
        >
          <marker
            id={arrow}
            viewBox="0 0 8 8"
            refX={7}
            refY={4}
            markerWidth={6}
            markerHeight={6}
            orient="auto"
          >
            <path d="M0 0l8 4-8 4z" />
          </marker>
          {[...layout.edges.entries()].map(([index, { points, x, y }]) => (
            <g key={index} className={`edge ${drawing.edges[index]?.className ?? ""}`}>
              <path d={curve(points)} markerEnd={`url(#${arrow})`} />
              <text x={x} y={y} dy={4}>
                {cut(drawing.edges[index]?.label ?? "")}
              </text>
            </g>
          ))}
          {[...drawing.nodes.entries()].map(([index, node]) => {
            const { x = 0, y = 0 } = layout.nodes[index] ?? {};
            const { width = 0, height = 0 } = sketch.nodes[index] ?? {};
            return (
              <g
                key={index}
                className={`node ${node.className ?? ""}`}
                transform={`translate(${x - width / 2} ${y - height / 2})`}
                onPointerUp={node.onClick}
              >
                <rect width={width} height={height} rx={6} />
                {[...textOf(node).entries()].map(([line, text]) => (
                  <text key={line} x={PADDING} y={(line + 1) * LINE + 2}>
                    {text}
                  </text>
                ))}
              </g>
            );
          })}
        </svg>
      </section>
      <div className="zoom">
        <IconButton
          icon="minus"
          label="Zoom out"
          disabled={zoom < 0.1}
          onClick={() => setZoom(zoom / 1.4)}
        />
        <IconButton
          icon="plus"
          label="Zoom in"
          disabled={zoom > 1.5}
          onClick={() => setZoom(zoom * 1.4)}
        />
      </div>
    </div>
  );
}
