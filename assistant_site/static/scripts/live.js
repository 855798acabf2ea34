// A page with a stamp is asked for again every few seconds. The answer is empty until it has changed.

import { on, one } from "./page.js";
import { isQueued } from "./queue.js";

// What a new page would not bring back: an open menu, a press, errors, text from a share sheet.
const IN_USE = ".menu[open], dialog[open], [role=listbox], main :active, main .htmx-request, .errorlist, #capture:not(:empty)";
let busyUntil = 0;

const hasKeyboardOut = () => visualViewport.height * visualViewport.scale < innerHeight * 0.8;
const isBusy = () =>
	Date.now() < busyUntil || one(IN_USE) || isQueued(Boolean) || hasKeyboardOut() || !getSelection().isCollapsed;

function dropIfTooLate(event) {
	const isForeign = !/^hx-/m.test(event.detail.xhr.getAllResponseHeaders()); // Such as a Wi-Fi's login page.
	if (event.target === this && (!this.isConnected || isBusy() || isForeign)) event.preventDefault();
}

function check({ type } = {}) {
	const main = one("main[data-stamp]:not(.htmx-request)");
	if (!main || document.hidden || isBusy()) return;
	const headers = { "Forenoon-Stamp": type === "visibilitychange" ? "none" : main.dataset.stamp };
	main.addEventListener("htmx:beforeOnLoad", dropIfTooLate);
	htmx.ajax("get", location.href, { source: main, target: main, headers }).catch(() => {});
}

on("input", ({ isTrusted, isComposing }) => isTrusted && (busyUntil = Date.now() + (isComposing ? 10_000 : 1500)));
on("visibilitychange", check);
addEventListener("online", check);
setInterval(check, 3000);
