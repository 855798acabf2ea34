// Ticks and added lines are stored first, and then sent until the server answers.
// A change has its `once`, `path` and `content`, its `text`, and the time `at` which it was made.

import { changes, isOwn, removeChange, storeChange, thisPage } from "./draft-store.js";
import { announce, byId, on, one, randomName } from "./page.js";
import { MESSAGE_ONLY, WHOLE_ANSWER, isQueued, send } from "./queue.js";
import { failureWords } from "./toast.js";

const PULSE_MS = 3000;
const UNREACHED = [0, 502, 503, 504, "logged out"];

let isDown = false;

export const waiting = () => changes().filter(({ refusal }) => !refusal);
export const isOffline = () => isDown || one("[data-kept-at]") || waiting().some(({ at }) => Date.now() - at > PULSE_MS);
export const changeOf = (once) => changes().find((change) => change.once === once);

/** Set fields of a change, unless it has left the outbox meanwhile. */
export function amend({ once }, fields) {
	if (changeOf(once)) storeChange({ ...changeOf(once), ...fields });
}

const hold = (change, ms) => amend(change, { sender: thisPage, heldUntil: Date.now() + ms });

export function add(change, event) {
	const at = Math.max(Date.now(), ...changes().map((each) => each.at + 1));
	storeChange({ ...change, at, once: randomName(), page: location.pathname, tries: 0 });
	one(".toast.success")?.remove(); // Its Undo is for an earlier change.
	flush(event);
}

/** Take a change out of the outbox. If it may have reached the server, have that undone. */
export function withdraw(change) {
	const { once, path, text, tries, refusal, failure } = change;
	removeChange(change);
	if (!tries || (refusal && !failure)) return flush();
	add({ path: byId("outbox").dataset.withdraw, content: [["path", path], ["sent", once]], text, isWithdrawal: true });
}

class Delivery {
	isKept = true;

	constructor(change, event) {
		Object.assign(this, { change, event, path: change.path });
	}

	values() {
		const change = changeOf(this.change.once);
		if (!change || change.refusal || !isOwn()) return undefined;
		const values = new FormData(byId("act"));
		for (const [name, value] of change.content) values.append(name, value);
		values.set("once", change.once);
		values.set("waited", Math.max(0, Math.round((Date.now() - change.at) / 1000)));
		if (change.tries) values.set("again", "yes");
		this.timeout = Math.min(10_000 * (change.tries + 1), 30_000);
		amend(change, { tries: change.tries + 1 });
		hold(change, this.timeout);
		return values;
	}

	answered({ isSaved, hasErrors, hasMessage, path, reason }) {
		const { change } = this;
		const isHere = change.page === location.pathname;
		// boxes.js unsets `isAlone` while more is being typed, and sets `form` if it takes a line back.
		const turn = { change, isSaved, isAlone: isHere && waiting().every(({ once }) => once === change.once) };
		if (change.key && changeOf(change.once)) announce("answered", turn);
		const leadsAway = path !== location.pathname;
		const isShown = leadsAway ? turn.isAlone : isHere || one("main[data-stamp]");
		if (!isSaved && !turn.form && (change.key || !turn.isAlone || Date.now() - change.at > PULSE_MS)) {
			amend(change, { refusal: reason }); // The next message would hide this one.
		} else if (isSaved && change.key && leadsAway && !isShown && !hasMessage) {
			amend(change, { refusal: byId("outbox").dataset.unanswered });
		} else removeChange(change);
		if (hasErrors) return turn.form ?? MESSAGE_ONLY;
		return isShown && !turn.form ? WHOLE_ANSWER : MESSAGE_ONLY;
	}

	ended(failure) {
		const { change } = this;
		hold(change, document.hidden ? 0 : 2 * PULSE_MS); // So that the answer shows in this tab.
		if (failure === 403 && !changeOf(change.once)?.hasReloaded) {
			// Each login has its own CSRF token. The new page sends this only if it is the same member's.
			amend(change, { hasReloaded: true });
			location.reload();
		} else if (UNREACHED.includes(failure)) isDown ||= Boolean(this.timeout);
		else if (failure) amend(change, { failure, refusal: failureWords(failure) });
		announce("outbox");
	}
}

/** Queue all that waits, unless another tab is sending. Should both send a change, it is obeyed once. */
export function flush(event) {
	const isHeld = waiting().some(({ sender, heldUntil }) => sender !== thisPage && heldUntil > Date.now());
	for (const change of isHeld ? [] : waiting()) {
		if (!isQueued((request) => request.change?.once === change.once)) send(new Delivery(change, event));
	}
	announce("outbox");
}

on("htmx:afterRequest", ({ detail: { xhr } }) => {
	if (xhr.status) isDown = UNREACHED.includes(xhr.status);
	announce("outbox");
});
on("htmx:sendError", () => (isDown = true));

for (const name of ["online", "offline"]) {
	addEventListener(name, () => {
		isDown = name === "offline";
		flush();
	});
}

addEventListener("pagehide", () => {
	for (const change of waiting()) if (change.sender === thisPage) hold(change, 0);
});

on("DOMContentLoaded", () => flush());
setInterval(flush, PULSE_MS);
