// A page that shows "today" says for how many seconds that holds, and is read again after them.

import { on } from "./page.js";

let loadedAt = Date.now();

on("htmx:afterSettle", ({ target }) => {
  if (target.id === "main") loadedAt = Date.now();
});

function refreshIfOutdated() {
  const seconds = document.querySelector("[data-holds-for]")?.dataset.holdsFor;
  if (document.hidden || !seconds || Date.now() < loadedAt + seconds * 1000) return;
  htmx.ajax("get", location.href, { source: "#main", target: "#main" }).catch(() => {}); // Or in a minute.
}

on("visibilitychange", refreshIfOutdated);
addEventListener("focus", refreshIfOutdated);
setInterval(refreshIfOutdated, 60_000);
