import { type ReactNode, useId, useRef } from "react";
import { Icon, type IconName } from "./Icon";

interface Props {
  icon: IconName;
  label: string;
  /** Whether the label is written beside the icon. */
  worded?: boolean;
  children: ReactNode;
}

const MARGIN = 8;

/** A button with a panel that drops from it. The browser closes it on Escape or a click outside. */
export function Menu({ icon, label, worded = false, children }: Props) {
  const id = useId();
  const panel = useRef<HTMLDivElement>(null);

  function place(button: HTMLElement): void {
    const { bottom, top, right } = button.getBoundingClientRect();
    const below = innerHeight - bottom > top;
    const room = (below ? innerHeight - bottom : top) - 2 * MARGIN;
    panel.current?.style.setProperty("--room", `${room}px`);
    panel.current?.style.setProperty("--right", `${Math.max(MARGIN, innerWidth - right)}px`);
    panel.current?.style.setProperty("top", below ? `${bottom + 4}px` : "auto");
    panel.current?.style.setProperty("bottom", below ? "auto" : `${innerHeight - top + 4}px`);
  }

  return (
    <>
      <button
        type="button"
        className={worded ? "quiet" : "quiet square"}
        popoverTarget={id}
        aria-label={label}
        title={label}
        onClick={({ currentTarget }) => place(currentTarget)}
      >
        <Icon name={icon} />
        {worded && <span className="wide">{label}</span>}
      </button>
      <div className="menu" id={id} popover="auto" ref={panel}>
        {children}
      </div>
    </>
  );
}

export function MenuItem({ onClick, children }: { onClick(): void; children: ReactNode }) {
  return (
    <button
      type="button"
      className="item"
      onClick={({ currentTarget }) => {
        currentTarget.closest<HTMLElement>("[popover]")?.hidePopover();
        onClick();
      }}
    >
      {children}
    </button>
  );
}
