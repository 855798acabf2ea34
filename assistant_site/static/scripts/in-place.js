// Forms that open in the place of a row, and stay open while the page around them is replaced.

import { allDrafts, clear, formWith, hasDraft, setAside, takesDraft } from "./drafts.js";
import { keyOf } from "./fields.js";
import { all, byId, fromTemplate, make, on, onRender, one, parse } from "./page.js";

const OPENER = "main a[hx-boost][hx-target]";
const CANCEL = '[data-key="Escape"]';

const opened = new Map(); // The page's path, by the key of each open form.
const returning = new Set(); // Keys of forms that open by themselves.
let displaced = [];

const openerOf = (key) => all(OPENER).find((link) => link.pathname === key);

/** Let the form go when the page is next replaced. */
export const release = (key) => opened.delete(key);

/** Close a form as Cancel does, but keep its draft. */
export function leave(form) {
	if (takesDraft(form)) setAside(keyOf(form));
	one(CANCEL, form).click();
}

on("click", ({ target, isTrusted }) => {
	const form = target.closest("form");
	if (!takesDraft(form)) return;
	const cancels = target.closest(CANCEL);
	if (cancels && isTrusted) clear(keyOf(form)); // The click that `leave` makes is not trusted.
	if (cancels || target.closest('[form="act"]')) release(keyOf(form));
}, { capture: true });

function open(key) {
	const opener = openerOf(key);
	if (opener) htmx.ajax("get", opener.href, { source: opener }).catch(() => {}); // The toast tells of it.
}

// A form that nobody has just asked for must not take the focus, or keys would be typed into it.
on("htmx:beforeSwap", ({ detail }) => {
	if (!returning.delete(detail.requestConfig.elt.pathname)) return;
	const answer = parse(detail.serverResponse);
	for (const field of all("[autofocus]", answer)) field.removeAttribute("autofocus");
	detail.serverResponse = answer.documentElement.outerHTML;
});

// If the row was replaced while its form was on the way, the form has gone nowhere.
on("htmx:beforeSend", ({ detail: { requestConfig: { elt }, xhr } }) => {
	if (!elt.matches(OPENER)) return;
	xhr.addEventListener("load", () => {
		if (!elt.isConnected && !opened.has(elt.pathname)) open(elt.pathname);
	});
});

on("htmx:beforeSwap", ({ detail }) => {
	const { elt } = detail.requestConfig;
	if (!detail.shouldSwap) return;
	if (elt.matches(OPENER)) opened.set(elt.pathname, location.pathname);
	displaced = [...opened.keys()].map(formWith).filter(Boolean);
});

function putBack(form) {
	const key = keyOf(form);
	const opener = openerOf(key);
	if (opener) {
		const selector = opener.getAttribute("hx-target");
		const [, ancestor] = selector.split("closest ");
		const place = ancestor ? opener.closest(ancestor) : one(selector);
		if (opener.getAttribute("hx-swap") === "outerHTML") place.replaceWith(form);
		else place.replaceChildren(form);
	} else if (hasDraft(key)) {
		// Its row has left the page, pushed down by others or filtered out.
		const panel = make("div", { className: "card" });
		panel.append(form);
		one("main > header, main > h1").after(panel);
	} else return release(key);
	form.elements.next.value = byId("act").elements.next.value;
	one(CANCEL, form)?.setAttribute("href", form.elements.next.value);
	htmx.process(form);
}

function markDrafts() {
	const keys = new Set(allDrafts().map(({ key }) => key));
	for (const mark of all(".draft-mark")) mark.remove();
	for (const link of all(`${OPENER}, main a.button:not(${CANCEL})`)) {
		if (!keys.has(link.pathname) || formWith(link.pathname)) continue;
		const mark = fromTemplate("draft-mark");
		mark.onclick = () => link.click();
		const words = link.closest(".row")?.querySelector(".row-main");
		if (words) words.append(mark);
		else link.after(mark);
	}
}

onRender(() => {
	for (const form of displaced.splice(0)) {
		const key = keyOf(form);
		if (opened.get(key) !== location.pathname) release(key);
		else if (!formWith(key)) putBack(form);
	}
	markDrafts();
});

on("DOMContentLoaded", () => {
	const keys = new Set(allDrafts().filter(({ isAside }) => !isAside).map(({ key }) => key));
	for (const key of [...keys].filter(openerOf)) {
		returning.add(key);
		open(key);
	}
});
