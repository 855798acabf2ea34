// Drafts in the browser's storage, under a name that stands for one person on one installation.
// Each page writes to slots of its own, so that two tabs can hold different drafts of one form.

import { on, pathOf, randomName, withStorage } from "./page.js";

const { owner, logout } = document.getElementById("draft-note")?.dataset ?? {};
const prefix = `forenoon:${owner}:`;
const LOGGING_OUT = `forenoon-logout:${owner}`;
const thisPage = randomName();
let isLoggedIn = Boolean(owner);

/** Carries messages to this person's other tabs. */
export const otherTabs = new BroadcastChannel(prefix);

const slots = () => withStorage(() => Object.keys(localStorage).filter((slot) => slot.startsWith(prefix))) ?? [];

/** Return this person's drafts from every tab, the newest first. */
export function stored() {
  const drafts = slots().map((slot) => withStorage(() => JSON.parse(localStorage.getItem(slot))));
  return drafts.filter((draft) => draft?.fields).sort((one, other) => other.storedAt - one.storedAt);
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
  const shownFor = document.getElementById("act")?.dataset.owner ?? owner;
  if (shownFor === owner) return;
  event.stopImmediatePropagation();
  location.reload();
});
