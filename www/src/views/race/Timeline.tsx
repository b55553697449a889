import type { JitEvent } from "kindling-jit";
import { useEffect, useRef, useState } from "react";
import uPlot from "uplot";
import "uplot/dist/uPlot.min.css";
import { count, duration } from "../../format";
import { useStore } from "../../store";
import { dark } from "../../theme";
import { LANES, type Mark, marksOf } from "./marks";

const HEIGHT = 250;
/** The height of the curve of compiled traces, above zero. Each lane takes one unit below zero. */
const CURVE = 2.4;
const FONT = "11px system-ui, sans-serif";
const laneY = (lane: Mark["lane"]) => -0.7 - LANES.findIndex(([name]) => name === lane);

function plotOptions(
  marks: Mark[],
  traces: number,
  box: HTMLElement,
  onPoint: (mark?: Mark) => void,
): uPlot.Options {
  const color = (name: string) => getComputedStyle(box).getPropertyValue(`--${name}`);
  const axis = {
    font: FONT,
    stroke: color("muted"),
    ticks: { show: false },
    grid: { stroke: color("line"), width: 1 },
  };

  function draw(plot: uPlot): void {
    const { ctx, bbox } = plot;
    const half = 8 * uPlot.pxRatio;
    for (const [name, colorName] of LANES) {
      const y = plot.valToPos(laneY(name), "y", true);
      ctx.fillStyle = color("sunken");
      ctx.fillRect(bbox.left, y - half, bbox.width, 2 * half);
      ctx.fillStyle = color(colorName);
      for (const { from, to } of marks.filter(({ lane }) => lane === name)) {
        const left = Math.max(bbox.left, plot.valToPos(from, "x", true));
        const right = Math.min(bbox.left + bbox.width, plot.valToPos(to, "x", true));
        if (left <= right)
          ctx.fillRect(left, y - half, Math.max(right - left, 2 * uPlot.pxRatio), 2 * half);
      }
    }
  }

  function setCursor(plot: uPlot): void {
    const { left = -1, top = -1 } = plot.cursor;
    const distance = ({ from, to }: Mark) =>
      Math.max(plot.valToPos(from, "x") - left, left - plot.valToPos(to, "x"));
    const inLane = marks.filter(
      ({ lane }) => Math.abs(laneY(lane) - plot.posToVal(top, "y")) < 0.5,
    );
    onPoint(
      inLane.filter((mark) => distance(mark) < 12).sort((a, b) => distance(a) - distance(b))[0],
    );
  }

  const lanes = LANES.map(([name]) => name);
  return {
    width: box.clientWidth,
    height: HEIGHT,
    padding: [8, 20, 0, 0],
    legend: { show: false },
    cursor: { y: false, points: { show: false } },
    scales: { x: { time: false }, y: { range: [-LANES.length - 0.2, CURVE] } },
    axes: [
      { ...axis, size: 26, space: 60, values: (_, ticks) => ticks.map((ms) => `${ms} ms`) },
      {
        ...axis,
        size: 84,
        grid: { show: false },
        splits: [...lanes.map(laneY), 0, CURVE],
        filter: (_, splits) => splits,
        values: [...lanes, "0", count(traces, "trace")],
      },
    ],
    series: [
      {},
      {
        stroke: color("flame"),
        fill: color("accent-wash"),
        width: 1.5,
        points: { show: false },
        paths: uPlot.paths.stepped?.({ align: 1 }),
      },
    ],
    hooks: { draw: [draw], setCursor: [setCursor] },
  };
}

export function Timeline({ events, endMs }: { events: JitEvent[]; endMs: number }) {
  // A canvas keeps its colours, so each theme gets a plot of its own.
  return <Plot key={`${useStore(dark)}`} events={events} endMs={endMs} />;
}

function Plot({ events, endMs }: { events: JitEvent[]; endMs: number }) {
  const ref = useRef<HTMLDivElement>(null);
  const [pointed, point] = useState<Mark>();

  useEffect(() => {
    const box = ref.current;
    if (!box) return;
    const marks = marksOf(events);
    const times = marks.filter(({ lane }) => lane === "Recording").map(({ to }) => to);
    const heights = times.map((_, index) => (CURVE * (index + 1)) / times.length);
    const data: uPlot.AlignedData = [
      [0, ...times, Math.max(endMs, times.at(-1) ?? 0)],
      [0, ...heights, heights.at(-1) ?? 0],
    ];
    const plot = new uPlot(plotOptions(marks, times.length, box, point), data, box);
    const observer = new ResizeObserver(() =>
      plot.setSize({ width: box.clientWidth, height: HEIGHT }),
    );
    observer.observe(box);
    return () => {
      observer.disconnect();
      plot.destroy();
    };
  }, [events, endMs]);

  return (
    <section className="card" aria-label="Timeline">
      <header>
        <h3>Warm-up</h3>
        <span className="muted caption">
          {pointed ? (
            `At ${duration(pointed.from)}, for ${duration(pointed.to - pointed.from)}: ${pointed.text}`
          ) : (
            <>
              Point at a mark.<span className="wide"> Drag to zoom, double-click to go back.</span>
            </>
          )}
        </span>
      </header>
      <div
        className="plot"
        ref={ref}
        role="img"
        aria-label="The JIT's events over the time of the run"
      />
    </section>
  );
}
