// Completes #list, @tag and +name in a box. Tab takes the marked word; so does Enter, after an arrow key.

import { all, on, parse } from "./page.js";

let names, box, wasMoved;

const shown = () => all("#names > :not([hidden])");
const typed = () => box.value.slice(0, box.selectionStart).match(/(?:^|\s)([#@+]\S*)$/)?.[1].toLowerCase();

function close() {
	document.getElementById("names")?.remove();
	for (const name of ["aria-controls", "aria-activedescendant"]) box?.removeAttribute(name);
}

function mark(option) {
	for (const each of shown()) each.ariaSelected = each === option;
	box.setAttribute("aria-activedescendant", option.id);
	option.scrollIntoView({ block: "nearest" });
}

function take(option) {
	box.setRangeText(`${option.textContent} `, box.selectionStart - typed().length, box.selectionStart, "end");
	box.dispatchEvent(new Event("input", { bubbles: true }));
}

export async function offerNames(target) {
	box = target;
	if (typed()) names ??= fetch(box.dataset.names).then((answer) => answer.text(), () => "");
	else names = undefined;
	const list = parse(await names).getElementById("names");
	close();
	if (!list || box !== document.activeElement) return;
	for (const option of list.children) option.hidden = !option.textContent.toLowerCase().startsWith(typed());
	box.form.querySelector(".quick-note").before(list);
	if (!shown().length) return close();
	box.setAttribute("aria-controls", list.id);
	wasMoved = false;
	mark(shown()[0]);
}

on("keydown", (event) => {
	const { key } = event;
	const options = shown();
	if (!options.length || event.isComposing) return;
	const at = options.findIndex((each) => each.ariaSelected === "true");
	const step = { ArrowDown: 1, ArrowUp: -1 }[key];
	if (!typed() || event.shiftKey) return close();
	if (step) mark(options.at((at + step) % options.length));
	else if (key === "Tab" || (key === "Enter" && wasMoved)) take(options[at]);
	else if (key === "Escape") close();
	else return key === "Enter" && close();
	wasMoved = Boolean(step);
	event.preventDefault();
	event.stopPropagation();
}, { capture: true });

// The box keeps the focus, and a phone its keyboard.
on("mousedown", (event) => event.target.closest("#names") && event.preventDefault());
on("click", ({ target }) => (target.matches("#names > *") && typed() ? take(target) : close()));
