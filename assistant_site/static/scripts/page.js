export const TYPED = "textarea, select, input:not([type=checkbox], [type=radio], [type=hidden], [type=file])";

export const all = (selector, root = document) => [...root.querySelectorAll(selector)];
export const one = (selector, root = document) => root.querySelector(selector);
export const byId = (id) => document.getElementById(id);
export const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
export const parse = (html) => new DOMParser().parseFromString(html, "text/html");
export const on = (name, handle, options) => document.addEventListener(name, handle, options);
export const announce = (name, detail) => document.dispatchEvent(new CustomEvent(`forenoon:${name}`, { detail }));
export const isShown = (element) => element.checkVisibility?.() ?? element.offsetParent !== null;
export const rows = (root) => all(".row[id]", root).filter(isShown);
export const isSame = (one, other) => JSON.stringify(one) === JSON.stringify(other);
export const isRefresh = ({ requestConfig }) => requestConfig?.elt.id === "main";
export const pathOf = (address) => new URL(address, location.href).pathname;

// `crypto.randomUUID` is missing over plain http.
export const randomName = () => crypto.getRandomValues(new Uint32Array(3)).join("-");

export const fromTemplate = (id) => byId(id).content.firstElementChild.cloneNode(true);

/** Call `handle` when the page is ready, and whenever HTMX has replaced a part of it. */
export function onRender(handle) {
	on("DOMContentLoaded", handle);
	on("htmx:afterSettle", handle);
}

export function focus(element) {
	if (element && element.tabIndex < 0) element.tabIndex = -1;
	element?.focus();
}

/** Return what `use` returns, or undefined if the browser's storage is full, blocked or garbled. */
export function withStorage(use) {
	try {
		return use();
	} catch {}
}
