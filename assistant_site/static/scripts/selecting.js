// Select, on the Tasks page. The ticks belong to the tab, and last through pages, filters and reloads.

import { owner } from "./draft-store.js";
import { unseenTick } from "./fields.js";
import { all, byId, on, onRender, one, withStorage } from "./page.js";

const SLOT = `forenoon-ticks:${owner}`;
const ticked = new Set(withStorage(() => [...JSON.parse(sessionStorage.getItem(SLOT))]));

const boxes = () => all('[form="selected"][name="task"]');

function show() {
	const form = byId("selected");
	if (!form) return;
	const shown = boxes();
	for (const box of shown) box.checked = ticked.has(box.value);
	const elsewhere = [...ticked].filter((id) => !shown.some((box) => box.value === id));
	one("[data-elsewhere]", form).replaceChildren(...elsewhere.map((id) => unseenTick("task", id)));
	one("[data-tick-all]", form).checked = shown.length > 0 && shown.every((box) => box.checked);
	one("[data-count]", form).textContent = ticked.size;
	one("[data-ticked]", form).hidden = !ticked.size;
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
