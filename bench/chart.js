// The speeds as an SVG: a row for each workload, a mark for each host, and RPython as a line.

const COLOURS = { native: "#d9480f", node: "#1c7ed6", chromium: "#0ca678" };
const TICKS = [0.25, 0.5, 1, 2, 4];
const [LEFT, WIDTH, TOP, ROW] = [130, 520, 44, 22];

/** On a logarithmic scale, so that twice as fast and half as fast look alike. */
function x(speed) {
  const [least, most] = [TICKS[0], TICKS.at(-1)];
  const share = Math.log(Math.min(Math.max(speed, least), most) / least) / Math.log(most / least);
  return Math.round(LEFT + WIDTH * share);
}

function text(at, y, anchor, words) {
  return `<text x="${at}" y="${y + 4}" text-anchor="${anchor}">${words}</text>`;
}

function mark(at, y, host) {
  return `<circle cx="${at}" cy="${y}" r="5" fill="${COLOURS[host]}" fill-opacity="0.85"/>`;
}

/** Each row has a `name`, and a speed for each host. */
export function chart(rows, hosts) {
  const bottom = TOP + ROW * rows.length;
  const legend = hosts.flatMap((host, index) => [
    mark(LEFT + 110 * index, 16, host),
    text(LEFT + 110 * index + 10, 16, "start", host),
  ]);
  const scale = TICKS.flatMap((tick) => [
    `<path d="M${x(tick)} ${TOP - ROW / 2}V${bottom - ROW / 2}" stroke="${tick === 1 ? "#212529" : "#ced4da"}"/>`,
    text(x(tick), bottom + 4, "middle", tick === 1 ? "RPython" : `${tick}×`),
  ]);
  const marks = rows.flatMap((row, index) => {
    const y = TOP + ROW * index;
    return [
      text(LEFT - 12, y, "end", row.name),
      `<path d="M${LEFT} ${y}h${WIDTH}" stroke="#f1f3f5"/>`,
      ...hosts.map((host) => mark(x(row[host]), y, host)),
    ];
  });
  const size = `width="${LEFT + WIDTH + 30}" height="${bottom + ROW}"`;
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" ${size} font-family="sans-serif" font-size="13" fill="#212529">`,
    "<title>Kindling's speed as a multiple of RPython's</title>",
    `<rect ${size} fill="#fff"/>`,
    ...legend,
    ...scale,
    ...marks,
    "</svg>\n",
  ].join("\n");
}
