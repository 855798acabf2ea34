// A line leaves its box as soon as it is entered, and waits below it, in the draft, until it is saved.

import { draftOf, draftedForms, formWith, tellOfSaving, update } from "./drafts.js";
import { actionOf, contentOf, isBox, keyOf, read, write } from "./fields.js";
import { release } from "./in-place.js";
import { all, byId, fromTemplate, make, on, onRender, one, randomName } from "./page.js";
import { MESSAGE_ONLY, WHOLE_ANSWER, isQueued, send, takeOver } from "./queue.js";

let untouchedBox; // The key of the box to which a line has just returned.

const linesOf = (key) => draftOf(key).lines;
const textOf = (key) => formWith(key)?.elements.text.value;
const isOnItsWay = (line) => isQueued((request) => request.line === line && !request.isOver);

function setLines(key, lines) {
	update(key, { lines });
	showLines();
}

const removeLine = (key, line) => setLines(key, linesOf(key).filter((each) => each !== line));

/** Move what the box holds to the end of its lines. With `isRetry`, it corrects the line that came back. */
function takeLine(form, { button, isRetry } = {}) {
	const key = keyOf(form);
	const { base, returned } = draftOf(key);
	// The server may have saved a line that came back. Other words in its place must not undo that unasked.
	const continues = returned && textOf(key).startsWith(returned.entered.text[0]);
	const earlier = isRetry || continues ? returned : undefined;
	const line = {
		path: actionOf(form),
		content: contentOf(form),
		choice: button?.name ? [button.name, button.value] : returned?.choice,
		entered: read(form),
		once: earlier?.once ?? randomName(),
		isAgain: earlier?.isAgain,
	};
	for (const note of all(".quick-note", form)) htmx.trigger(note, "htmx:abort");
	for (const stale of all(".quick-note > *, .errorlist", form)) stale.remove();
	form.elements.text.removeAttribute("aria-invalid");
	write(form, { ...base, text: [""] });
	update(key, { fields: {}, base: {}, lines: [...linesOf(key), line] });
	showLines();
}

function returnLine(key, line) {
	removeLine(key, line);
	write(formWith(key), line.entered);
	update(key, { returned: line });
}

class Line {
	constructor(key, line, event) {
		Object.assign(this, { key, line, event, path: line.path });
	}

	values() {
		const values = new FormData(byId("act"));
		for (const [name, value] of this.line.content) values.append(name, value);
		if (this.line.choice) values.set(...this.line.choice);
		if (this.line.isAgain) values.set("again", "yes");
		values.set("once", this.line.once);
		return values;
	}

	get isAlone() {
		return textOf(this.key) === "" && linesOf(this.key).every((line) => line === this.line);
	}

	answered(answer) {
		const { key, line, isAlone } = this;
		this.isOver = true;
		if (answer.isSaved) {
			removeLine(key, line);
			tellOfSaving(key, line.entered);
			if (isAlone) release(key);
			const leadsAway = answer.path !== location.pathname;
			return leadsAway && !isAlone ? MESSAGE_ONLY : WHOLE_ANSWER;
		}
		if (isAlone) this.#giveBack();
		else setLines(key, linesOf(key).map((each) => (each === line ? { ...line, refusal: answer.reason } : each)));
		return isAlone && answer.hasErrors ? formWith(key) : MESSAGE_ONLY;
	}

	ended(wasAnswered) {
		if (wasAnswered) return;
		this.line.isAgain = true;
		if (this.isAlone) this.#giveBack();
		showLines();
	}

	#giveBack() {
		returnLine(this.key, this.line);
		untouchedBox = this.key;
	}

	retry() {
		const { key, line, event } = this;
		if (draftOf(key).returned === line && textOf(key)?.trim()) takeLine(formWith(key), { isRetry: true });
		sendLines(key, event);
	}
}

function sendLines(key, event) {
	for (const line of linesOf(key)) {
		if (!line.refusal && !isOnItsWay(line)) send(new Line(key, line, event));
	}
	showLines();
}

function showLines() {
	for (const form of draftedForms().filter(isBox)) {
		const key = keyOf(form);
		one(".unsent", form)?.remove();
		if (!linesOf(key).length) continue;
		const list = make("ul", { className: "unsent" });
		list.append(...linesOf(key).map((line) => listed(form, line)));
		form.append(list);
	}
}

function listed(form, line) {
	const key = keyOf(form);
	const item = fromTemplate("unsent-line");
	const state = isOnItsWay(line) ? "sending" : line.refusal ? "refused" : "waiting";
	for (const part of all("[data-when]", item)) part.hidden = !part.dataset.when.includes(state);
	one("[data-text]", item).textContent = line.entered.text[0];
	one("[data-reason]", item).textContent = line.refusal ?? "";
	one("[data-send]", item).onclick = () => sendLines(key);
	one("[data-change]", item).onclick = () => {
		if (textOf(key).trim()) takeLine(form);
		returnLine(key, line);
		form.elements.text.focus();
	};
	return item;
}

takeOver(isBox, (form, event) => {
	const key = keyOf(form);
	if (textOf(key).trim() || !linesOf(key).length) takeLine(form, { button: event.submitter });
	sendLines(key, event);
});

onRender(showLines);

// Whoever types on has not seen that a line came back. It makes way, unless they first turn to it.

on("beforeinput", ({ target, inputType, data }) => {
	const key = untouchedBox;
	untouchedBox = undefined;
	if (!key || target !== formWith(key)?.elements.text) return;
	const startsWord = inputType.startsWith("insert") && /^[\p{L}\p{N}]/u.test(data ?? "");
	if (startsWord && target.selectionStart === target.value.length) takeLine(target.form);
});

on("pointerdown", () => (untouchedBox = undefined));

on("keydown", (event) => {
	if (/^(Arrow|Home|End|Tab)/.test(event.key)) untouchedBox = undefined;
	const hasModifier = event.shiftKey || event.ctrlKey || event.metaKey || event.altKey;
	if (event.key !== "Enter" || hasModifier || event.isComposing || !event.target.matches(".quick > textarea")) return;
	event.preventDefault();
	event.target.form.requestSubmit();
});
