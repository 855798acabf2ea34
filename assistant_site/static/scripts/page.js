// Small helpers that the other scripts share.

export const TYPED = "textarea, select, input:not([type=checkbox], [type=radio], [type=hidden], [type=file])";

export const all = (selector, root = document) => [...root.querySelectorAll(selector)];
export const on = (name, handle, options) => document.addEventListener(name, handle, options);
export const isShown = (element) => element.checkVisibility?.() ?? element.offsetParent !== null;
export const rows = (root) => all(".row[id]", root).filter(isShown);
export const isSame = (one, other) => JSON.stringify(one) === JSON.stringify(other);
export const isRefresh = ({ requestConfig }) => requestConfig?.elt.id === "main";
export const pathOf = (address) => new URL(address, location.href).pathname;

/** Return a random name. Unlike `crypto.randomUUID`, it is there over plain http too. */
export const randomName = () => crypto.getRandomValues(new Uint32Array(3)).join("-");

/** Return a copy of the element in a <template>, where the server has put the words. */
export const fromTemplate = (id) => document.getElementById(id).content.firstElementChild.cloneNode(true);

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
  } catch {
    return undefined;
  }
}
