import { useVirtualizer } from "@tanstack/react-virtual";
import { type KeyboardEvent, type ReactNode, useEffect, useId, useRef } from "react";
import { classes } from "../format";

interface Props<Row> {
  label: string;
  rows: Row[];
  rowHeight?: number;
  chosen?: number;
  /** The row that is at the top to begin with. */
  first?: number;
  /** A row to bring into sight. */
  reveal?: number;
  onChoose?(index: number): void;
  onPoint?(index: number | undefined): void;
  rowClass?(row: Row): string | undefined;
  children(row: Row): ReactNode;
}

/** A list of any length: only the rows in sight are in the page. */
export function List<Row>(props: Props<Row>) {
  const { label, rows, rowHeight = 20, chosen = -1, reveal = chosen, first = 0 } = props;
  const { onChoose, onPoint, rowClass, children } = props;
  const id = useId();
  const box = useRef<HTMLDivElement>(null);
  const virtual = useVirtualizer({
    count: rows.length,
    getScrollElement: () => box.current,
    estimateSize: () => rowHeight,
    overscan: 12,
  });

  const isShown = (virtual.scrollRect?.height ?? 0) > 0;
  useEffect(() => {
    if (isShown && first > 0) box.current?.scrollTo(0, first * rowHeight);
  }, [isShown, first, rowHeight]);

  useEffect(() => {
    if (!box.current || reveal < 0) return;
    const { scrollTop, clientHeight } = box.current;
    const top = reveal * rowHeight;
    if (top >= scrollTop && top + rowHeight <= scrollTop + clientHeight) return;
    box.current.scrollTop = top - (clientHeight - rowHeight) / 2;
  }, [reveal, rowHeight]);

  function onKeyDown(event: KeyboardEvent): void {
    const all = rows.length;
    const steps = { ArrowUp: -1, ArrowDown: 1, PageUp: -15, PageDown: 15, Home: -all, End: all };
    const step = steps[event.key as keyof typeof steps];
    if (!step || !onChoose || all === 0) return;
    event.preventDefault();
    onPoint?.(undefined);
    onChoose(Math.max(0, Math.min(all - 1, chosen + step)));
  }

  const items = virtual.getVirtualItems();
  return (
    <div
      className="list"
      ref={box}
      role="listbox"
      tabIndex={0}
      aria-label={label}
      aria-activedescendant={items.some(({ index }) => index === chosen) ? id + chosen : undefined}
      onKeyDown={onKeyDown}
      onMouseLeave={() => onPoint?.(undefined)}
    >
      <div style={{ height: virtual.getTotalSize(), paddingTop: items[0]?.start }}>
        {items.map(({ index }) => (
          <div
            key={index}
            id={id + index}
            role="option"
            tabIndex={-1}
            aria-selected={index === chosen}
            aria-setsize={rows.length}
            aria-posinset={index + 1}
            className={classes("row", rowClass?.(rows[index] as Row))}
            style={{ height: rowHeight }}
            onMouseDown={(event) => {
              event.preventDefault();
              box.current?.focus({ preventScroll: true });
              onChoose?.(index);
            }}
            onMouseMove={() => onPoint?.(index)}
          >
            {children(rows[index] as Row)}
          </div>
        ))}
      </div>
    </div>
  );
}
