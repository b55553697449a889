import { duration } from "../format";

export interface Share {
  name: string;
  /** The name of a colour of the theme. */
  color: string;
  ms: number;
}

/** One bar, shared out by time. */
export function ShareBar({ shares, width = 1 }: { shares: Share[]; width?: number }) {
  return (
    <div className="stack" style={{ width: `${100 * width}%` }}>
      {shares.map(
        ({ name, color, ms }) =>
          ms > 0 && (
            <span
              key={name}
              title={`${name}: ${duration(ms)}`}
              style={{ flexGrow: ms, background: `var(--${color})` }}
            />
          ),
      )}
    </div>
  );
}

export function ShareLegend({ shares }: { shares: Share[] }) {
  return (
    <dl className="legend">
      {shares.map(({ name, color, ms }) => (
        <div key={name}>
          <dt>
            <i style={{ background: `var(--${color})` }} />
            {name}
          </dt>
          <dd>{duration(ms)}</dd>
        </div>
      ))}
    </dl>
  );
}
