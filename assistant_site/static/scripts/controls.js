// Menus, Copy buttons and tabs.

import { all, byId, make, on } from "./page.js";

on("click", ({ target }) => {
	for (const menu of all(".menu[open]")) menu.open = menu.contains(target);
	if (target.matches("[data-copy]")) copy(target);
});

function copy(button) {
	const source = byId(button.dataset.copy);
	// The clipboard API is missing over plain http.
	const box = make("textarea", { className: "unseen", readOnly: true, value: source.value ?? source.textContent });
	document.body.append(box);
	box.focus({ preventScroll: true });
	box.select();
	if (document.execCommand("copy") && button.dataset.copied) button.textContent = button.dataset.copied;
	box.remove();
	button.focus();
}

// On a phone, a row of tabs may be wider than the screen.
for (const tab of all(".tabs [aria-current]")) tab.parentElement.scrollLeft = tab.offsetLeft - innerWidth / 2;
