import type { ShaderCode } from "kindling-jit";
import { memo, useState } from "react";
import { Tabs } from "../../components/Tabs";

const STAGES = ["Fragment", "Vertex"] as const;

/** GLSL's tokens. Each named group is a CSS class. */
const TOKEN = new RegExp(
  [
    "(?<comment>//.*|#.*)",
    "\\b(?<keyword>if|else|while|for|break|continue|return|uniform|const|in|out|precision|layout)\\b",
    "\\b(?<type>void|bool|u?int|float|[bi]?vec[234]|mat[234]|sampler2D)\\b",
    "\\b(?<number>\\d[\\w.]*)",
    "\\w+|[^\\w/#]+|.",
  ].join("|"),
  "g",
);

/** A text of more characters is not highlighted, since it would need too many elements. */
const MOST_COLORED = 100_000;

function Colored({ text }: { text: string }) {
  return (
    <code>
      {[...text.matchAll(TOKEN)].map(({ 0: token, index, groups = {} }) => {
        const kind = Object.keys(groups).find((name) => groups[name]);
        return kind ? (
          <span key={index} className={kind}>
            {token}
          </span>
        ) : (
          token
        );
      })}
    </code>
  );
}

export const Glsl = memo(({ code }: { code: ShaderCode }) => {
  const [stage, setStage] = useState<(typeof STAGES)[number]>("Fragment");
  const text = stage === "Fragment" ? code.fragment : code.vertex;
  return (
    <div className="column glsl">
      <header>
        <h4>GLSL</h4>
        <Tabs
          label="Shader stages"
          className="segments"
          names={STAGES}
          chosen={stage}
          onChoose={setStage}
        />
      </header>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it */}
      <section key={stage} aria-label="GLSL" tabIndex={0}>
        <pre>{text.length > MOST_COLORED ? text : <Colored text={text} />}</pre>
      </section>
    </div>
  );
});
