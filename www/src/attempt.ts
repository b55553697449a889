/** Undefined if the action throws, as when a browser refuses storage or an entry is damaged. */
export function attempt<Result>(action: () => Result): Result | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}
