import type { JitEvent } from "kindling-jit";
import { count, size } from "../../format";

/** The timeline's lanes from the top, each with the name of its colour. */
export const LANES = [
  ["Recording", "recording"],
  ["Compiling", "compiling"],
  ["Aborts", "bad"],
  ["Invalidations", "bad"],
  ["Collections", "collecting"],
] as const;

export interface Mark {
  lane: (typeof LANES)[number][0];
  from: number;
  to: number;
  text: string;
}

function describe(event: JitEvent): [Mark["lane"], string] | undefined {
  switch (event.event) {
    case "compiled":
      return ["Recording", `${event.kind} ${event.trace} at ${event.location}`];
    case "module":
      return [
        "Compiling",
        `module ${event.module}: ${count(event.pieces.length, "piece")}, ${size(event.bytes)}`,
      ];
    case "installed":
      return ["Compiling", `the engine compiled module ${event.module}`];
    case "aborted":
      return ["Aborts", `trace ${event.trace} was given up: ${event.reason}`];
    case "failed":
      return ["Aborts", `module ${event.module} could not be used: ${event.reason}`];
    case "invalidated":
      return ["Invalidations", `trace ${event.trace} was thrown away: ${event.field} changed`];
    case "collection":
      return ["Collections", `${event.minor} minor and ${event.major} major collections`];
    default:
      return undefined;
  }
}

/** The timeline's marks: events with a duration, and invalidations. */
export function marksOf(events: JitEvent[]): Mark[] {
  return events.flatMap((event) => {
    const described = describe(event);
    const took = "duration_ms" in event ? event.duration_ms : 0;
    return described
      ? [{ lane: described[0], text: described[1], from: event.ms - took, to: event.ms }]
      : [];
  });
}
