// The messages that the scripts themselves show.

import { all, byId, fromTemplate, make, on, one } from "./page.js";

export const toast = byId("toast");

export function failureWords(status) {
	const { content } = byId("failure");
	return (one(`[data-when="${status}"]`, content) ?? one('[data-when="error"]', content)).textContent;
}

export function warn(words, retry) {
	const message = fromTemplate("failure");
	for (const part of all(retry ? "[data-when]" : "[data-when], [data-retry]", message)) part.remove();
	message.prepend(make("span", { textContent: words }));
	toast.replaceChildren(message);
	one("[data-retry]", message)?.addEventListener("click", () => {
		toast.replaceChildren();
		retry();
	});
}

// A 403 means that the page is out of date. Its drafts will come back.
export const tellOfFailure = (status, retry) => warn(failureWords(status), status === 403 ? () => location.reload() : retry);

on("click", ({ target }) => {
	if (target.matches("[data-dismiss]")) toast.replaceChildren();
});
