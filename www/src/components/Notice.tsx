import { useEffect } from "react";
import { Store, useStore } from "../store";
import { IconButton } from "./Icon";

const notice = new Store<{ text: string; brief: boolean } | undefined>(undefined);

/** A brief notice goes away by itself. */
export function notify(text: string, brief = false): void {
  notice.set({ text, brief });
}

export function Notice() {
  const shown = useStore(notice);
  useEffect(() => {
    if (!shown?.brief) return;
    const timer = setTimeout(() => notice.set(undefined), 5000);
    return () => clearTimeout(timer);
  }, [shown]);

  if (!shown) return null;
  return (
    <div className="notice" role="alert">
      {shown.text}
      <IconButton icon="close" label="Dismiss" onClick={() => notice.set(undefined)} />
    </div>
  );
}
