import type { ChosenLanguage } from "kindling-jit";
import { Prose } from "../components/parts";
import { useStore } from "../store";
import { desk, edit } from "../workspace/desk";

const NAMES = { python3: "Python 3", rpython: "RPython" };

/** The setting, and what the latest check has taken the source as. */
export function LanguageBar({ chosen }: { chosen?: ChosenLanguage | null }) {
  const { python } = useStore(desk).workspace;
  function choose(value: string): void {
    edit((open) => ({ ...open, python: value === "3" ? 3 : value === "2" ? 2 : undefined }));
  }
  return (
    <div className="language">
      <select
        aria-label="Language"
        value={python ?? ""}
        onChange={({ target }) => choose(target.value)}
      >
        <option value="">Automatic</option>
        <option value="3">{NAMES.python3}</option>
        <option value="2">{NAMES.rpython}</option>
      </select>
      {!python && chosen?.reason && (
        <span className="muted">
          <Prose text={`${NAMES[chosen.language]}, since ${chosen.reason}`} />
        </span>
      )}
    </div>
  );
}
