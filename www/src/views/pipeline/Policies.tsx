import type { GcPolicy, Source } from "kindling-jit";
import { useMemo } from "react";
import { Diff, diffLines, linesOf } from "../../components/Diff";
import { Empty } from "../../components/parts";
import { count } from "../../format";
import { useAnswer } from "../../runner/ask";

/** The GC transform has not begun after the first of these stages, and is done after the second. */
const [BEFORE, AFTER] = ["stack-checks", "roots"];

interface Props {
  source: Source;
  name: string;
}

/** One function under both policies, with what each has added to it. */
export function Policies(props: Props) {
  return (
    <div className="halves">
      <Policy {...props} gc="generational" title="Generational" />
      <Policy {...props} gc="refcount" title="Reference counting" />
    </div>
  );
}

function Policy({ source, name, gc, title }: Props & { gc: GcPolicy; title: string }) {
  // With the JIT off on both sides, the policy is all that differs.
  const options = useMemo(
    () => ({ ...source, function: name, gc, jit: false }),
    [source, name, gc],
  );
  const answer = useAnswer("pipeline", options);
  const { result, error } = answer.input === options ? answer : {};
  const lines = useMemo(() => {
    const after = (wanted: string) =>
      linesOf(result?.steps.find(({ stage }) => stage === wanted)?.text ?? "");
    return diffLines(after(BEFORE), after(AFTER)).filter(({ change }) => change !== "removed");
  }, [result]);

  const added = lines.filter(({ change }) => change).length;
  const problem = error ?? result?.diagnostics[0]?.message;
  return (
    <div className="column">
      <header>
        <h4>{title}</h4>
        {added > 0 && <span className="muted">{count(added, "line")} added</span>}
      </header>
      {lines.length > 0 ? (
        <Diff label={title} lines={lines} />
      ) : (
        <Empty title={problem ?? (result ? "It is inlined wherever it is used" : "Translating…")} />
      )}
    </div>
  );
}
