// The messages that the scripts themselves show.

import { all, byId, fromTemplate, make, on, one } from "./page.js";

export const toast = byId("toast");

export function tellOfFailure(status, retry) {
	const message = fromTemplate("failure");
	const kind = one(`[data-when="${status}"]`, message) ? `${status}` : "error";
	for (const words of all("[data-when]", message)) words.hidden = words.dataset.when !== kind;
	one("[data-retry]", message).onclick = () => {
		toast.replaceChildren();
		if (kind === "403") location.reload(); // The page is out of date. Its drafts will come back.
		else retry();
	};
	toast.replaceChildren(message);
}

export function tellOfRefusal(reason) {
	const message = fromTemplate("failure");
	for (const part of all("[data-when], [data-retry]", message)) part.remove();
	message.prepend(make("span", { textContent: reason }));
	toast.replaceChildren(message);
}

on("click", ({ target }) => {
	if (target.matches("[data-dismiss]")) toast.replaceChildren();
});
