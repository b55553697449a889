import { attempt } from "./attempt";
import { Store } from "./store";

const KEY = "kindling.theme";
const system = matchMedia("(prefers-color-scheme: dark)");

export const dark = new Store(false);

function apply(isDark: boolean): void {
  document.documentElement.style.colorScheme = isDark ? "dark" : "light";
  document.documentElement.dataset.theme = isDark ? "dark" : "light";
  dark.set(isDark);
}

/** The system's theme holds until the user picks one. */
export function followTheme(): void {
  function update(): void {
    const chosen = attempt(() => localStorage.getItem(KEY));
    apply(chosen ? chosen === "dark" : system.matches);
  }
  system.addEventListener("change", update);
  update();
}

export function toggleTheme(): void {
  attempt(() => localStorage.setItem(KEY, dark.get() ? "light" : "dark"));
  apply(!dark.get());
}
