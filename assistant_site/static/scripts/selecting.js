// Select, on the Tasks page. The ticks belong to the tab, and last through pages, filters and reloads.

import { owner } from "./draft-store.js";
import { unseenTick } from "./fields.js";
import { all, on, onRender, withStorage } from "./page.js";

const SLOT = `forenoon-ticks:${owner}`;
const ticked = new Set(withStorage(() => [...JSON.parse(sessionStorage.getItem(SLOT))]));

const boxes = () => all('[form="selected"][name="task"]');

function show() {
	const form = document.getElementById("selected");
	if (!form) return;
	const shown = boxes();
	for (const box of shown) box.checked = ticked.has(box.value);
	const elsewhere = [...ticked].filter((id) => !shown.some((box) => box.value === id));
	form.querySelector("[data-elsewhere]").replaceChildren(...elsewhere.map((id) => unseenTick("task", id)));
	form.querySelector("[data-tick-all]").checked = shown.length > 0 && shown.every((box) => box.checked);
	form.querySelector("[data-count]").textContent = ticked.size;
	form.querySelector("[data-ticked]").hidden = !ticked.size;
}

function tick(ids, isTicked) {
	for (const id of ids) {
		if (isTicked) ticked.add(id);
		else ticked.delete(id);
	}
	withStorage(() => sessionStorage.setItem(SLOT, JSON.stringify([...ticked])));
	show();
}

on("change", ({ target }) => {
	if (target.matches("[data-tick-all]")) tick(boxes().map((box) => box.value), target.checked);
	else if (boxes().includes(target)) tick([target.value], target.checked);
});

on("click", ({ target }) => {
	if (target.matches("[data-untick]")) tick([...ticked], false);
});

on("forenoon:saved", ({ detail }) => {
	if (detail.id === "selected") tick(detail.values.getAll("task"), false);
});

onRender(show);
