// Sending a form or a plain button. What is sent is what the form holds when its turn comes.

import { draftOf, formWith, hasDraft, settle, takesDraft, update } from "./drafts.js";
import { actionOf, contentOf, isBox, isTick, keyOf, read } from "./fields.js";
import { release } from "./in-place.js";
import { announce, byId, fromTemplate, isRefresh, isSame, on } from "./page.js";
import { MESSAGE_ONLY, WHOLE_ANSWER, isQueued, send, takeOver } from "./queue.js";

// The `once` of each form that is still on the screen although the server has, or may have, obeyed it.
// Sent with `again`, the form takes the place of that earlier sending.
const sentBefore = new Map();

class Submission {
	constructor(form, event) {
		const button = event.submitter;
		this.event = event;
		this.path = button?.getAttribute("formaction") ?? actionOf(form);
		this.choice = button?.name ? [button.name, button.value] : undefined;
		this.key = takesDraft(form) ? keyOf(form) : undefined;
		this.id = form.getAttribute("id");
		this.isPress = this.id === "act";
		this.asPressed = [this.path, this.choice, contentOf(form)];
	}

	/** The form may have been replaced since the button was pressed. */
	get form() {
		return this.key ? formWith(this.key) : byId(this.id);
	}

	values() {
		const { key } = this;
		const form = this.form ?? (this.once ? undefined : this.event.target); // Closed while it waited.
		if (!form) return undefined;
		const values = new FormData(form);
		const entered = read(form);
		const last = key ? draftOf(key).sent : undefined; // Perhaps from before a reload.
		const earlier = sentBefore.get(this.path) ?? this.once ?? (isSame(last?.values, entered) ? last.once : undefined);
		if (earlier) {
			values.set("once", earlier);
			values.set("again", "yes");
		}
		if (this.choice) values.set(...this.choice);
		this.sent = { values, entered };
		if (key) update(key, { sent: { once: values.get("once"), values: entered } });
		return values;
	}

	answered(answer) {
		const { form, key } = this;
		if (!answer.isSaved && answer.hasErrors) return form;
		if (!answer.isSaved) return form && hasDraft(key) ? MESSAGE_ONLY : WHOLE_ANSWER;
		sentBefore.delete(this.path);
		announce("saved", { id: this.id, values: this.sent.values });
		if (!key) return WHOLE_ANSWER;
		this.wasOvertaken = form && answer.canBeSkipped && !isSame(read(form), this.sent.entered);
		if (!this.wasOvertaken) {
			settle(key, this.sent.entered);
			release(key);
			return WHOLE_ANSWER;
		}
		// More was typed while this was on its way, so the form stays.
		sentBefore.set(this.path, this.once);
		if (form.elements.version?.value) settle(key, this.sent.entered);
		return MESSAGE_ONLY;
	}

	async ended(failure) {
		if (failure !== undefined && this.once && !this.isPress) sentBefore.set(this.path, this.once);
		if (!this.wasOvertaken) return;
		if (this.form?.elements.version?.value) await this.#renewForm();
		this.form?.querySelector(".draft-note")?.remove();
		this.form?.prepend(fromTemplate("draft-later"));
	}

	/** Read the form of a saved row afresh. What was typed later goes into it as a draft. */
	async #renewForm() {
		const { form, key } = this;
		const address = `${key}?${new URLSearchParams({ next: form.elements.next.value })}`;
		await htmx.ajax("get", address, { source: document.body, target: form, swap: "outerHTML" }).catch(() => {});
		if (!form.isConnected) sentBefore.delete(this.path);
	}
}

takeOver((form, button) => !isBox(form) && !isTick(button), (form, event) => {
	const submission = new Submission(form, event);
	if (!isQueued((other) => isSame(other.asPressed, submission.asPressed))) send(submission);
});

// A page that has been read again shows what the server has. What is sent from it is something new.
on("htmx:afterSettle", ({ target, detail }) => {
	if (target.id === "main" && !isRefresh(detail)) sentBefore.clear();
});

// The second click of a double click would land on the row that has moved up in the meantime.
on("click", (event) => {
	if (event.detail < 2 || !event.target.closest("button, a[hx-boost]")) return;
	event.preventDefault();
	event.stopImmediatePropagation();
}, { capture: true });
