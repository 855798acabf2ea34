// A line leaves its box for the outbox as soon as it is entered.

import { clear, draftOf, formWith, tellOfSaving } from "./drafts.js";
import { actionOf, contentOf, isBox, keyOf, read, write } from "./fields.js";
import { release } from "./in-place.js";
import { add, isOffline } from "./outbox.js";
import { all, on } from "./page.js";
import { takeOver } from "./queue.js";

export function takeLine(form, event) {
	const key = keyOf(form);
	const [content, entered, button] = [contentOf(form), read(form), event?.submitter];
	if (button?.name) content.push([button.name, button.value]);
	for (const note of all(".quick-note", form)) htmx.trigger(note, "htmx:abort");
	for (const stale of all(".quick-note > *, .errorlist", form)) stale.remove();
	form.elements.text.removeAttribute("aria-invalid");
	write(form, { ...draftOf(key).base, text: [""] });
	clear(key);
	add({ path: actionOf(form), content, text: entered.text[0], key, entered }, event);
	tellOfSaving(key, entered);
}

takeOver(isBox, (form, event) => (form.elements.text.value.trim() || !isOffline()) && takeLine(form, event));

// While more is being typed, the box stays as it is. An empty one takes back a line that was refused.
on("forenoon:answered", ({ detail: turn }) => {
	const { key, entered } = turn.change;
	const form = formWith(key);
	turn.isAlone &&= form?.elements.text.value === "";
	if (!turn.isAlone) return;
	if (turn.isSaved) return release(key);
	write(form, entered);
	turn.form = form;
});

let completing; // Loaded when a box first holds a word to complete.

on("input", async ({ target }) => {
	if (!target.dataset.names) return;
	if (/[#@+]/.test(target.value)) completing ??= import("./completing.js").catch(() => {});
	(await completing)?.offerNames(target);
});

on("keydown", (event) => {
	const hasModifier = event.shiftKey || event.ctrlKey || event.metaKey || event.altKey;
	if (event.key !== "Enter" || hasModifier || event.isComposing || !event.target.matches(".quick > textarea")) return;
	event.preventDefault();
	event.target.form.requestSubmit();
});
