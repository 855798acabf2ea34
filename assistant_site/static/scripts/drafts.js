// What is entered in a form is a draft until it is saved or discarded. `fields` has the touched values,
// `base` what they were, and `sent` the last sending. Once a page has taken a draft, its own copy counts.

import { isStored, otherTabs, remove, store, stored, takeReceipt } from "./draft-store.js";
import { describe, differences, keyOf, pick, read, readInitial, write } from "./fields.js";
import { all, fromTemplate, isSame, make, on, onRender, one } from "./page.js";

// A hidden form only serves buttons, and one with files would come back without them.
const DRAFTED = "[method=post]:not([data-no-draft], [hidden], [enctype^=multipart])";

const drafts = new Map(); // By the key of the form.
const restored = new Set(); // Keys of drafts from an earlier visit.
const edited = new Set(); // Keys of drafts changed on this page.
const prepared = new WeakSet(); // Forms that have their draft.

const emptyDraft = (key) => ({ key, fields: {}, base: {} });
const hasErrors = (form) => one(".errorlist, .errornote", form) !== null;
const changedNames = ({ fields, base }) => Object.keys(differences(fields, base));
const isEmpty = (draft) => !changedNames(draft).length;

export const takesDraft = (form) => form?.matches(DRAFTED) && "once" in form.elements;
export const draftedForms = () => all("form").filter(takesDraft);
export const formWith = (key) => draftedForms().find((form) => keyOf(form) === key);

export function draftOf(key) {
	if (!drafts.has(key)) {
		const found = stored().find((draft) => draft.key === key);
		drafts.set(key, found ?? emptyDraft(key));
		if (found) restored.add(key);
	}
	return drafts.get(key);
}

/** Return the drafts that hold something, with those that this page has not taken. */
export function allDrafts() {
	const others = stored().filter(({ key }) => !drafts.has(key));
	return [...drafts.values(), ...others].filter((draft) => !isEmpty(draft));
}

export const hasDraft = (key) => allDrafts().some((draft) => draft.key === key);

export function update(key, changes) {
	const draft = draftOf(key);
	// A tab that only showed this draft has stored a copy, which must not outlive it.
	const isCopy = (other) => other.key === key && isSame(other.fields, draft.fields);
	stored().filter((other) => other.slot !== draft.slot && isCopy(other)).forEach(remove);
	Object.assign(draft, changes);
	edited.add(key);
	if (!isEmpty(draft)) return store(draft);
	draft.version = undefined;
	restored.delete(key);
	formWith(key)?.querySelector(".draft-note")?.remove();
	remove(draft);
}

export const clear = (key) => update(key, { fields: {}, base: {} });

/** Keep the draft of a form that is being closed. */
export function setAside(key) {
	update(key, { isAside: true });
	restored.add(key);
}

/** Take what the server has saved out of the draft, which leaves what was entered since. */
export function settle(key, saved) {
	const fields = differences(draftOf(key).fields, saved);
	update(key, { fields, base: pick(saved, Object.keys(fields)), sent: undefined, version: undefined });
	tellOfSaving(key, saved);
}

/** Tell the other tabs what was saved. One that showed the same draft would offer to add it again. */
export const tellOfSaving = (key, saved) => otherTabs.postMessage({ key, saved });

otherTabs.addEventListener("message", ({ data: { key, saved } }) => {
	const draft = drafts.get(key);
	const names = draft ? changedNames(draft) : [];
	if (!names.length || !isSame(pick(draft.fields, names), pick(saved, names))) return;
	const form = formWith(key);
	if (form?.elements.version?.value) return; // It edits a row, and `compareWithStored` will see to it.
	if (form) write(form, draft.base);
	clear(key);
});

function remember(form) {
	const draft = draftOf(keyOf(form));
	const values = read(form);
	const initial = { ...readInitial(form), ...draft.base };
	const touched = { ...draft.fields, ...differences(values, initial) };
	const names = Object.keys(values).filter((name) => name in touched);
	const [fields, base] = [pick(values, names), pick(initial, names)];
	if (isSame(fields, draft.fields)) return;
	update(draft.key, { fields, base, version: draft.version ?? form.elements.version?.value, isAside: false });
}

function restore(form) {
	const draft = draftOf(keyOf(form));
	const conflicts = compareWithStored(form, draft);
	write(form, draft.fields);
	for (const fold of all("details", form)) fold.open ||= all("[name]", fold).some(({ name }) => name in draft.fields);
	if (changedNames(draft).length && (restored.has(draft.key) || conflicts.length)) announce(form, conflicts);
}

/** A form with errors shows what was sent, as the server has merged it. Add only what was typed since. */
function catchUp(form) {
	const { fields, sent } = draftOf(keyOf(form));
	if (sent) write(form, differences(fields, sent.values));
	remember(form);
}

/** Drop from the draft what is stored already. Return the fields that were changed elsewhere too. */
function compareWithStored(form, draft) {
	const current = readInitial(form);
	const names = changedNames(draft).filter((name) => !isSame(draft.fields[name], current[name]));
	if (names.length < Object.keys(draft.fields).length) {
		update(draft.key, { fields: pick(draft.fields, names), base: pick(draft.base, names) });
	}
	const trimmed = (values) => values.map((value) => value.trim()); // As the server stores them.
	const hasMoved = (name) => name in current && !isSame(trimmed(draft.base[name]), trimmed(current[name]));
	const conflicts = names.filter(hasMoved);
	const { version } = form.elements;
	if (version && draft.version && conflicts.length) {
		// With the version that the draft began from, the server asks before it overwrites.
		version.dataset.current = version.value;
		version.value = draft.version;
	} else if (names.length) draft.version = version?.value;
	return conflicts.map((name) => describe(form, name, current[name]));
}

function announce(form, conflicts) {
	const note = fromTemplate("draft-note");
	const changes = one("[data-changes]", note);
	changes.hidden = !conflicts.length;
	changes.append(...conflicts.map((textContent) => make("p", { textContent })));
	one("button", note).onclick = () => discard(form);
	form.prepend(note);
}

function discard(form) {
	const { key, base } = draftOf(keyOf(form));
	const { version } = form.elements;
	if (version?.dataset.current) version.value = version.dataset.current;
	write(form, hasErrors(form) ? base : { ...base, ...readInitial(form) });
	clear(key);
	one("textarea, input:not([type=hidden])", form)?.focus();
}

for (const name of ["input", "change"]) {
	on(name, ({ target: { form } }) => prepared.has(form) && remember(form));
}

// If a whole page is loaded after a form was sent, that page learns whether it was saved.

on("submit", ({ target: form, defaultPrevented }) => {
	if (defaultPrevented || !prepared.has(form)) return;
	update(keyOf(form), { sent: { once: form.elements.once.value, values: read(form) } });
});

const receipt = takeReceipt();
for (const draft of receipt ? stored() : []) {
	const { key, sent } = draft;
	if (sent?.once !== receipt) continue;
	drafts.set(key, draft);
	restored.add(key);
	settle(key, sent.values);
}

function prepare(form) {
	const key = keyOf(form);
	const { fields } = allDrafts().find((draft) => draft.key === key) ?? emptyDraft(key);
	const typedEarly = differences(differences(read(form), readInitial(form)), fields);
	if (hasErrors(form)) catchUp(form);
	else if (!Object.keys(typedEarly).length) restore(form);
	else {
		// It was typed in before the scripts arrived. A stored draft waits for the next visit.
		if (!drafts.has(key)) drafts.set(key, emptyDraft(key));
		remember(form);
	}
	prepared.add(form);
}

onRender(({ target }) => {
	draftedForms().filter((form) => !prepared.has(form)).forEach(prepare);
	const previewed = target.closest?.(".quick-note")?.closest("form");
	if (previewed) remember(previewed); // Its checkboxes have come or gone.
});

// Another tab may have taken over a draft of this page's. Storing it last also lets a reload find it first.
addEventListener("pagehide", () => {
	for (const draft of drafts.values()) {
		if (!isEmpty(draft) && (edited.has(draft.key) || isStored(draft))) store(draft);
	}
});

// A page that the browser kept whole for Back would show forms that have been saved since.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
