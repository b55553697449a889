import type { ReactNode } from "react";

interface Props {
  /** Its place in the page's grid. */
  area: string;
  title: string;
  detail?: string;
  children: ReactNode;
}

export function Panel({ area, title, detail, children }: Props) {
  return (
    <div className="panel" style={{ gridArea: area }}>
      <header>
        <h2>{title}</h2>
        {detail && <span>{detail}</span>}
      </header>
      <section aria-label={title}>{children}</section>
    </div>
  );
}
