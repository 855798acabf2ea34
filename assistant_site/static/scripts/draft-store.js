// One person's drafts and outbox in the browser's storage. Each tab has its own drafts.

import { byId, on, pathOf, randomName, withStorage } from "./page.js";

export const { owner, home, worker, release, unsent } = byId("browser").dataset;
export const pageCache = `forenoon ${home} ${owner} ${release}`;
export const thisPage = randomName();
const prefix = `forenoon:${owner}:`;
const unstored = new Map(); // Changes that found no room.
let isLoggedIn = Boolean(owner);

export const otherTabs = new BroadcastChannel(prefix);

const slots = () => withStorage(() => Object.keys(localStorage).filter((slot) => slot.startsWith(prefix))) ?? [];

const contents = () => slots().map((slot) => withStorage(() => JSON.parse(localStorage[slot])));

/** Return the drafts of every tab, the newest first. */
export const stored = () => contents().filter((draft) => draft?.fields).sort((a, b) => b.storedAt - a.storedAt);

/** Return the outbox of all tabs, the oldest first. */
export const changes = () => [...contents().filter((each) => each?.once), ...unstored.values()].sort((a, b) => a.at - b.at);

export function removeChange({ once }) {
	unstored.delete(once);
	remove({ slot: prefix + once });
}

export function storeChange(change) {
	try {
		localStorage.setItem(prefix + change.once, JSON.stringify(change));
		unstored.delete(change.once);
	} catch {
		removeChange(change);
		unstored.set(change.once, change);
	}
}

export const isStored = (draft) => slots().includes(draft.slot);

/** Store the draft as this page's, and only then free its former slot. */
export function store(draft) {
	if (!isLoggedIn) return;
	const moved = { ...draft, slot: `${prefix}${thisPage}:${draft.key}`, storedAt: Date.now() };
	withStorage(() => {
		localStorage.setItem(moved.slot, JSON.stringify(moved));
		if (draft.slot !== moved.slot) remove(draft);
		draft.slot = moved.slot;
	});
}

export function remove({ slot }) {
	if (slot) withStorage(() => localStorage.removeItem(slot));
}

// An earlier release kept unsent lines in drafts.
for (const { lines, ...draft } of stored().filter((each) => each.lines?.length)) {
	for (const line of lines) storeChange({ ...line, key: draft.key, text: line.entered.text[0], at: draft.storedAt++, tries: 1 });
	store(draft);
}

/** Return, and forget, the `once` of the form that was just saved. */
export function takeReceipt() {
	const receipt = document.cookie.match(/(?:^|; )forenoon_saved=([^;]*)/)?.[1];
	if (receipt) document.cookie = `forenoon_saved=; max-age=0; path=${home}`;
	return receipt;
}

// Drop the pages kept for another member or release. On the login page, that is all.
globalThis.caches?.keys().then((names) => {
	for (const name of names) if (name.startsWith(`forenoon ${home} `) && name !== pageCache) caches.delete(name);
}, () => {});

on("submit", (event) => {
	if (!pathOf(event.target.getAttribute("action") ?? "").endsWith("/logout/")) return;
	if (changes().length && !confirm(unsent)) return event.preventDefault();
	isLoggedIn = false;
	globalThis.caches?.delete(pageCache);
	for (const slot of slots()) remove({ slot });
	withStorage(() => sessionStorage.removeItem(`forenoon-ticks:${owner}`));
	otherTabs.postMessage("logged out");
});

otherTabs.addEventListener("message", ({ data }) => {
	if (data !== "logged out") return;
	isLoggedIn = false;
	location.reload();
});

/** Return false if someone else has logged in meanwhile. */
export const isOwn = () => byId("act")?.dataset.owner === owner;

// Their page must not get these drafts.
on("htmx:afterSettle", (event) => {
	if (isOwn() || !byId("act")) return;
	event.stopImmediatePropagation();
	location.reload();
});
