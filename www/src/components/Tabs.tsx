import { type KeyboardEvent, type ReactNode, useEffect, useRef } from "react";

interface Props<Name extends string> {
  label: string;
  names: readonly Name[];
  chosen: Name | undefined;
  onChoose(name: NoInfer<Name>): void;
  className?: string;
  badge?(name: Name): ReactNode;
}

export function Tabs<Name extends string>(props: Props<Name>) {
  const { label, names, chosen, onChoose, className = "tabs", badge } = props;
  const list = useRef<HTMLDivElement>(null);
  const index = chosen === undefined ? -1 : names.indexOf(chosen);

  useEffect(() => {
    const tab = list.current?.children[index];
    if (tab instanceof HTMLElement) list.current?.scrollTo({ left: tab.offsetLeft - 80 });
  }, [index]);

  function onKeyDown({ key }: KeyboardEvent): void {
    const step = { ArrowLeft: names.length - 1, ArrowRight: 1 }[key];
    const next = step ? (index + step) % names.length : -1;
    const [name, tab] = [names[next], list.current?.children[next]];
    if (name === undefined || !(tab instanceof HTMLElement)) return;
    onChoose(name);
    tab.focus();
  }

  return (
    <div className={className} role="tablist" aria-label={label} ref={list} onKeyDown={onKeyDown}>
      {names.map((name) => (
        <button
          key={name}
          type="button"
          role="tab"
          aria-selected={name === chosen}
          tabIndex={name === chosen ? 0 : -1}
          onClick={() => onChoose(name)}
        >
          {name}
          {badge?.(name)}
        </button>
      ))}
    </div>
  );
}
