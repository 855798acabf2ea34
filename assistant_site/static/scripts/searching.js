// A search or a filter outlasts the actions that are taken on its results.

import { all, byId, on } from "./page.js";

const FIELDS = "[role=search] input[id]";

let typed = [];

// A search as you type changes the address, to which the forms must lead back.
on("htmx:replacedInHistory", ({ detail: { path } }) => {
	for (const next of all("main input[name=next]")) next.value = path;
	for (const cancel of all('main form a[data-key="Escape"]')) cancel.setAttribute("href", path);
});

// Words that are not in the address yet, or never are, go into the new page's fields.

on("htmx:beforeSwap", ({ detail }) => {
	const isEdited = (field) => field.value !== field.defaultValue;
	if (detail.shouldSwap) typed = all(FIELDS).filter(isEdited).map((field) => ({ field, path: location.pathname }));
});

on("htmx:afterSettle", () => {
	for (const { field, path } of typed.splice(0)) {
		const successor = byId(field.id);
		if (path !== location.pathname || !successor || successor.value === field.value) continue;
		successor.value = field.value;
		successor.dispatchEvent(new Event("input", { bubbles: true }));
	}
});
