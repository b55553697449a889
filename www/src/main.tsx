import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { App } from "./App";
import { latestRun } from "./runner/runs";
import { followTheme } from "./theme";
import { openDesk } from "./workspace/desk";
import "./styles/theme.css";
import "./styles/controls.css";
import "./styles/layout.css";
import "./styles/editor.css";
import "./styles/lists.css";
import "./styles/views.css";

const root = document.getElementById("root");
if (!root) throw new Error("the page has no root");

followTheme();
await openDesk();
createRoot(root).render(
  <StrictMode>
    <App />
  </StrictMode>,
);

// After the first run, when the site's files are in the browser's cache and need no second fetch.
const unsubscribe = latestRun.subscribe(() => {
  if (latestRun.get().phase === "running") return;
  unsubscribe();
  if (import.meta.env.PROD) navigator.serviceWorker?.register("./offline.js").catch(console.warn);
});
