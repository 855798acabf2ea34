// Keys. An element says which key presses it with data-key; the focused row's own come first.

import { leave } from "./in-place.js";
import { TYPED, all, byId, focus, isShown, on, one, rows } from "./page.js";
import { toast } from "./toast.js";

function step(by) {
	const shown = rows();
	const at = shown.indexOf(document.activeElement.closest(".row"));
	focus(at < 0 ? shown.at(by > 0 ? 0 : -1) : shown[at + by]);
}

function bound(key) {
	const selector = `[data-key="${CSS.escape(key)}"]`;
	const row = document.activeElement.closest(".row");
	const onPage = all(selector).findLast((each) => isShown(each) && !each.closest(".row"));
	// On a finished subtask, x must not complete the task that the page is about.
	return row?.querySelector(selector) ?? (row && key === "x" ? undefined : onPage);
}

function press(element) {
	if (element.matches(TYPED)) return element.focus();
	element.click();
	if (element.matches("[open] > summary")) element.nextElementSibling.querySelector("button")?.focus();
}

function backOut() {
	const active = document.activeElement;
	const unfolded = active.closest("details[open]") ?? one(".row details[open]", active);
	const form = active.closest("form");
	if (unfolded) {
		unfolded.open = false;
		one("summary", unfolded).focus();
	} else if (form?.querySelector('[data-key="Escape"]')) leave(form);
	else if (active.matches(TYPED)) active.blur();
	else if (toast.firstElementChild) toast.replaceChildren();
	else if (bound("Escape")?.closest("form")) leave(bound("Escape").closest("form"));
	else bound("Escape")?.click();
}

on("keydown", (event) => {
	const { target } = event;
	if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
	if (!("keys" in document.body.dataset) || one("dialog[open]")) return;
	if (event.key === "Escape") return backOut();
	if (target.matches(TYPED) || (event.key === "Enter" && !target.matches(".row"))) return;
	// On a Cyrillic layout, go by where the key is.
	const key = /^[а-яё]$/.test(event.key) ? event.code.replace("Key", "").toLowerCase() : event.key;
	if (key === "j" || key === "k") step(key === "j" ? 1 : -1);
	else if (event.repeat) return; // A held key would act on one row after another.
	else if (key === "?") byId("keys").showModal();
	else if (bound(key)) press(bound(key));
	else return;
	event.preventDefault();
});
