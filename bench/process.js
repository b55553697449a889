// Samples a running process through Linux's /proc.

import { readFileSync } from "node:fs";

/** The unit of the times in /proc/PID/stat, which is the same on every architecture in use. */
const TICK_MS = 10;

export function sample(pid) {
  const stat = readFileSync(`/proc/${pid}/stat`, "utf8");
  const [user, system] = stat
    .slice(stat.lastIndexOf(")") + 2)
    .split(" ")
    .slice(11, 13);
  const status = readFileSync(`/proc/${pid}/status`, "utf8");
  const megabytes = (key) => status.match(new RegExp(`${key}:\\s*(\\d+)`))?.[1] / 1024;
  const cpuMs = (Number(user) + Number(system)) * TICK_MS;
  return { at: performance.now(), cpuMs, peakMb: megabytes("VmHWM"), mb: megabytes("VmRSS") };
}
