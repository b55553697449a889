const GROUPED = new Intl.NumberFormat("en");
const COMPACT = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });

export const compact = (number: number) => COMPACT.format(number);

export const grouped = (number: number) => GROUPED.format(number);

export function count(number: number, noun: string): string {
  return `${grouped(number)} ${noun}${number === 1 ? "" : "s"}`;
}

export function duration(ms: number): string {
  if (ms < 10) return `${ms.toFixed(1)} ms`;
  return ms < 1000 ? `${Math.round(ms)} ms` : `${(ms / 1000).toFixed(2)} s`;
}

export function size(bytes: number): string {
  if (bytes < 1000) return count(bytes, "byte");
  return bytes < 1e6 ? `${(bytes / 1e3).toFixed(1)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}

/** How a cost changed, as in "2.5× faster". */
export function factor(before: number, after: number, less = "faster", more = "slower"): string {
  const ratio = Math.max(before, after) / Math.max(Math.min(before, after), 0.01);
  if (ratio < 1.05) return "about the same";
  return `${ratio.toFixed(ratio < 10 ? 1 : 0)}× ${after < before ? less : more}`;
}

export function classes(...names: (string | false | undefined)[]): string {
  return names.filter(Boolean).join(" ");
}

/** The compiler's messages are phrases, with no capital and no full stop. */
export const sentence = (phrase: string) => `${phrase.charAt(0).toUpperCase()}${phrase.slice(1)}.`;
