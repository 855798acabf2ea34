// Reading and writing what a person has entered in a form, as {name: [values]}.

import { all, isSame, make, one, pathOf } from "./page.js";

const NOT_ENTERED = "[type=hidden], [type=submit], [type=button], [type=file], [readonly], :disabled";
const BOOKKEEPING = ["csrfmiddlewaretoken", "next", "once"];
const TICKED = "[type=checkbox], [type=radio]";

/** A box stays on the page and takes one entry after another, such as a task or a memory. */
export const isBox = (form) => form.matches(".quick[method=post], [data-box]");

export const isTick = (button) => button?.matches('.circle[form="act"]');

export const actionOf = (form) => form.getAttribute("action") || location.pathname + location.search;

/** Return a name for the form that is the same on every page that shows it. */
export function keyOf(form) {
	const path = pathOf(actionOf(form));
	if (!isBox(form)) return path;
	const destination = all("[type=hidden]", form).filter(({ name }) => !BOOKKEEPING.includes(name));
	return [path, ...destination.map(({ name, value }) => `${name}=${value}`)].join(" ");
}

export const contentOf = (form) => [...new FormData(form)].filter(([name]) => !BOOKKEEPING.includes(name));

function isSecret(control) {
	const names = one("[data-secret-fields]")?.dataset.secretFields.split(" ") ?? [];
	return control.type === "password" || names.includes(control.name) || names.includes("*");
}

function controlsOf(form) {
	const controls = all("input[name], select[name], textarea[name]", form);
	return controls.filter((control) => !control.matches(NOT_ENTERED) && !isSecret(control));
}

function valuesOf(control) {
	if (control.matches("select")) return [...control.selectedOptions].map((option) => option.value);
	return control.matches(TICKED) && !control.checked ? [] : [control.value];
}

export function read(form) {
	const values = {};
	for (const control of controlsOf(form)) (values[control.name] ??= []).push(...valuesOf(control));
	return values;
}

/** Return the values that the server gave the form. */
export function readInitial(form) {
	const copy = form.cloneNode(true);
	copy.reset();
	return read(copy);
}

export const pick = (values, names) => Object.fromEntries(names.map((name) => [name, values[name] ?? []]));

export function differences(values, others) {
	return pick(values, Object.keys(values).filter((name) => !isSame(values[name], others[name] ?? [])));
}

/** Set the fields that `values` names, and let the form's previews know. */
export function write(form, values) {
	const controls = controlsOf(form).filter((control) => control.name in values);
	for (const control of controls) setValue(control, values[control.name]);
	// A box's preview has checkboxes of its own. These stand in for them until it has been read.
	for (const name of Object.keys(values).filter((each) => !form.elements.namedItem(each))) {
		one(".quick-note", form)?.append(...values[name].map((value) => unseenTick(name, value)));
	}
	for (const control of controls) control.dispatchEvent(new Event("input", { bubbles: true }));
}

function setValue(control, values) {
	if (control.matches(TICKED)) control.checked = values.includes(control.value);
	else if (!control.matches("select")) control.value = values[0] ?? "";
	else if (control.multiple) for (const option of control.options) option.selected = values.includes(option.value);
	else if ([...control.options].some((option) => option.value === values[0])) control.value = values[0];
}

export function unseenTick(name, value) {
	return make("input", { type: "checkbox", name, value, checked: true, hidden: true });
}

/** Return a field's label and the given values of it, as the person would read them. */
export function describe(form, name, values) {
	const controls = controlsOf(form).filter((control) => control.name === name);
	const labelOf = (control) => control.labels[0]?.textContent.trim() ?? name;
	const choices = controls.flatMap((control) => {
		if (control.matches("select")) return [...control.options].map((option) => [option.value, option.text]);
		return control.matches(TICKED) ? [[control.value, labelOf(control)]] : [];
	});
	const label = controls[0].closest("fieldset:not(.module)")?.querySelector("legend")?.textContent;
	const words = values.map((value) => new Map(choices).get(value) ?? value).join(", ");
	return `${label ?? labelOf(controls[0])} — ${words || "…"}`;
}
