const KINDS = [
  ["guard", /^(guard|check)/],
  ["costly", /^(call|new|force)/],
  ["control", /^(label|jump|finish|if$|branch|switch|return|raise|try)/],
] as const;

/** A line of a trace or of a function's text, with the name of its op in the colour of its kind. */
export function Code({ text, sign = "" }: { text: string; sign?: string }) {
  if (/^\w.*[:{]$/.test(text)) return <code className="block">{sign + text}</code>;
  const [, result, name = "", rest] =
    /^( *(?:[\w.]+(?:: \w+)? = )?)([\w.]*)(.*)$/s.exec(text) ?? [];
  return (
    <code>
      {sign + result}
      <b className={KINDS.find(([, pattern]) => pattern.test(name))?.[0]}>{name}</b>
      {rest}
    </code>
  );
}
