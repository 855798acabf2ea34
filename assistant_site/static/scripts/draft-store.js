// One person's drafts in the browser's storage. Each page has its own slots, so two tabs may differ.

import { byId, on, pathOf, randomName, withStorage } from "./page.js";

export const { owner, logout, home, worker } = byId("draft-note")?.dataset ?? {};
const prefix = `forenoon:${owner}:`;
const LOGGING_OUT = `forenoon-logout:${owner}`;
const thisPage = randomName();
let isLoggedIn = Boolean(owner);

export const otherTabs = new BroadcastChannel(prefix);

const slots = () => withStorage(() => Object.keys(localStorage).filter((slot) => slot.startsWith(prefix))) ?? [];

/** Return this person's drafts from every tab, the newest first. */
export function stored() {
	const drafts = slots().map((slot) => withStorage(() => JSON.parse(localStorage.getItem(slot))));
	return drafts.filter((draft) => draft?.fields).sort((a, b) => b.storedAt - a.storedAt);
}

export const isStored = (draft) => slots().includes(draft.slot);

/** Store the draft as this page's. It leaves its former slot only once it is safe in the new one. */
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

/** Return the `once` of the form that was just saved, which the server names in a cookie, and forget it. */
export function takeReceipt() {
	const receipt = document.cookie.match(/(?:^|; )forenoon_saved=([^;]*)/)?.[1];
	if (receipt) document.cookie = `forenoon_saved=; max-age=0; path=${home}`;
	return receipt;
}

on("submit", ({ target }) => {
	if (pathOf(target.getAttribute("action") ?? "") !== logout) return;
	isLoggedIn = false;
	for (const slot of slots()) remove({ slot });
	withStorage(() => {
		localStorage.setItem(LOGGING_OUT, "yes"); // The other tabs hear of this.
		localStorage.removeItem(LOGGING_OUT);
	});
});

addEventListener("storage", ({ key }) => {
	if (key !== LOGGING_OUT) return;
	isLoggedIn = false;
	location.reload();
});

// Someone else has logged in since this tab was opened. Their page must not be given these drafts.
on("htmx:afterSettle", (event) => {
	const shownFor = byId("act")?.dataset.owner ?? owner;
	if (shownFor === owner) return;
	event.stopImmediatePropagation();
	location.reload();
});
