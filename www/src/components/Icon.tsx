import type { ComponentProps } from "react";

const PATHS = {
  run: "M4.5 3v10l8.5-5z",
  stop: "M4 4h8v8H4z",
  pause: "M5.5 3.5v9M10.5 3.5v9",
  close: "M4 4l8 8M12 4l-8 8",
  plus: "M8 3v10M3 8h10",
  minus: "M3 8h10",
  left: "M10 3.5 5.5 8l4.5 4.5",
  right: "M6 3.5 10.5 8 6 12.5",
  more: "M3 8h.5M7.75 8h.5M12.5 8h.5",
  download: "M8 2.5v8M4.5 7 8 10.5 11.5 7M3 13.5h10",
  share: "M8 10V2M5 5l3-3 3 3M3 9v4.5h10V9",
  folder: "M2 3.5h4.5L8 5.5h6v7.5H2z",
  sliders: "M2 5h12M2 11h12M10.5 3v4M5.5 9v4",
  theme: "M13.5 9.5A6 6 0 1 1 6.5 2.5a5.2 5.2 0 0 0 7 7z",
};

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }) {
  return (
    <svg className={`icon icon-${name}`} viewBox="0 0 16 16" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}

type Props = { icon: IconName; label: string } & ComponentProps<"button">;

export function IconButton({ icon, label, ...props }: Props) {
  return (
    <button type="button" className="quiet square" aria-label={label} title={label} {...props}>
      <Icon name={icon} />
    </button>
  );
}
