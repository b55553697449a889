// Tables of results, in Markdown.

import { basename } from "node:path";

export function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

export function geometricMean(values) {
  return Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);
}

export function figure(value, digits = 0) {
  const options = { minimumFractionDigits: digits, maximumFractionDigits: digits };
  return Number.isFinite(value) ? value.toLocaleString("en", options) : "";
}

export function table(title, head, rows) {
  const widths = head.map((_, at) => Math.max(...[head, ...rows].map((row) => row[at].length)));
  const pad = (cell, at) => (at === 0 ? cell.padEnd(widths[at]) : cell.padStart(widths[at]));
  const rule = widths.map((width, at) => (at === 0 ? "-" : ":").padStart(width, "-"));
  const lines = [head, rule, ...rows].map((row) => `| ${row.map(pad).join(" | ")} |`);
  return `${title}\n\n${lines.join("\n")}\n`;
}

function speed(result, host) {
  return result.rpython.runMs / result[host].runMs;
}

function steadySpeed(result, host) {
  const [theirs, ours] = [result.rpython, result[host]].map((it) => it.runMs - it.warmUpMs);
  return theirs / ours;
}

function meanOf(results, host, measure = speed) {
  return geometricMean(results.map((result) => measure(result, host)));
}

/** A row for each workload and one for the mean, each with a `name` and a speed for each host. */
export function speeds(results, hosts) {
  const row = (name, of) => ({ name, ...Object.fromEntries(hosts.map((it) => [it, of(it)])) });
  return [
    ...results.map((result) => row(result.name, (host) => speed(result, host))),
    row("geometric mean", (host) => meanOf(results, host)),
  ];
}

function warmUpTable(results, hosts, title) {
  const rows = results.map((result) => [
    result.name,
    figure(result.rpython.warmUpMs),
    ...hosts.flatMap((host) => [
      figure(result[host].warmUpMs),
      figure(steadySpeed(result, host), 2),
    ]),
  ]);
  const mean = (host) => meanOf(results, host, steadySpeed);
  rows.push(["geometric mean", "", ...hosts.flatMap((host) => ["", figure(mean(host), 2)])]);
  const head = hosts.flatMap((host) => [`${host} ms`, "steady"]);
  return table(title, ["workload", "RPython ms", ...head], rows);
}

function speedTable(results, hosts, title) {
  const head = hosts.flatMap((host) => [`${host} ms`, "speed", "MB"]);
  const rows = results.map((result) => [
    result.isUntuned ? `${result.name} (untuned)` : result.name,
    figure(result.rpython.runMs),
    figure(result.rpython.peakMb),
    ...hosts.flatMap((host) => {
      const { runMs, peakMb } = result[host];
      return [figure(runMs), figure(speed(result, host), 2), figure(peakMb)];
    }),
  ]);
  const untuned = results.filter(({ isUntuned }) => isUntuned);
  for (const [label, some] of Object.entries({
    "geometric mean": results,
    "of the untuned": untuned,
  })) {
    const means = hosts.flatMap((host) => ["", figure(meanOf(some, host), 2), ""]);
    if (some.length > 0) rows.push([label, "", "", ...means]);
  }
  return table(title, ["workload", "RPython ms", "MB", ...head], rows);
}

function startTable(results, hosts, title) {
  const interpreters = new Set(results.map(({ interpreter }) => interpreter));
  const rows = [...interpreters].map((interpreter) => {
    const own = results.filter((result) => result.interpreter === interpreter);
    const { translateMs } = own[0];
    const starts = hosts.map((host) => median(own.map((result) => result[host].startMs)));
    const cells = starts.flatMap((startMs) => [figure(startMs), figure(translateMs / startMs)]);
    return [basename(interpreter), figure(translateMs / 1000), ...cells];
  });
  const head = hosts.flatMap((host) => [`${host} ms`, "times sooner"]);
  return table(title, ["interpreter", "RPython s", ...head], rows);
}

export function report(results, hosts, { level, jit }) {
  const race = `--jit ${jit} against RPython ${level}`;
  return [
    speedTable(results, hosts, `Running, ${race}. A speed above 1 is faster than RPython.`),
    ...(jit === "off" ? [] : [warmUpTable(results, hosts, "Warm-up, and the speed of the rest.")]),
    startTable(results, hosts, `From the command to the first instruction, ${race}.`),
  ].join("\n");
}
