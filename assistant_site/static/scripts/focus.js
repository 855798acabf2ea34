// After a swap, give back the focus, the caret and the rows that were unfolded.

import { TYPED, all, byId, focus, isRefresh, isShown, on, one, rows } from "./page.js";

const INVALID = '[aria-invalid="true"]';

let before;

/** Return a selector for the same control on the next page. */
function twinOf(control) {
	const name = ["id", "href", "formaction", "class"].find((each) => control.getAttribute(each));
	const scope = control.parentElement.closest("[id]");
	return name && scope && `#${CSS.escape(scope.id)} ${control.tagName}[${name}="${CSS.escape(control.getAttribute(name))}"]`;
}

on("htmx:beforeSwap", ({ detail }) => {
	if (!detail.shouldSwap) return;
	const { elt, triggeringEvent } = detail.requestConfig;
	const pressed = triggeringEvent?.submitter ?? elt;
	const active = document.activeElement === document.body ? pressed : document.activeElement;
	const row = active.closest(".row[id]");
	const neighbours = row ? rows(row.closest("#tasks") ?? row.parentElement) : [];
	const at = neighbours.indexOf(row);
	before = {
		active,
		isRefresh: isRefresh(detail),
		twin: twinOf(document.activeElement),
		caret: [active.selectionStart, active.selectionEnd],
		target: detail.target.id,
		hadFocus: detail.target.contains(document.activeElement),
		undid: pressed.closest(".toast") !== null,
		invalid: all(INVALID),
		rows: new Map(rows().map((each) => [each.id, each.textContent])),
		heirs: [...neighbours.slice(at), ...neighbours.slice(0, at).reverse()].map((each) => each.id),
		section: active.closest("section[id]")?.id,
		unfolded: all(isRefresh(detail) ? "details[open]" : ".unfold[open]").filter((each) => !row?.contains(each)).map(twinOf),
	};
});

function resumeTyping({ active, caret }) {
	const field = active.isConnected ? active : byId(active.id);
	if (!field?.matches(TYPED)) return false;
	field.focus({ preventScroll: true });
	if (typeof caret[0] === "number") field.setSelectionRange(...caret);
	return true;
}

function undoneRow(was) {
	return rows().find((row) => !was.rows.has(row.id)) ?? rows().find((row) => was.rows.get(row.id) !== row.textContent);
}

on("htmx:afterSettle", () => {
	if (!before) return;
	const was = before;
	before = undefined;
	for (const twin of was.unfolded) one(twin)?.setAttribute("open", "");
	const invalid = was.active.isConnected ? null : all(INVALID).find((each) => !was.invalid.includes(each));
	const wanted = invalid || (was.undid && undoneRow(was));
	if (wanted && wanted.id !== was.active.id) return focus(wanted);
	if (resumeTyping(was)) return;
	if (document.activeElement !== document.body) return;
	if (was.isRefresh) {
		const twin = was.twin && one(was.twin);
		if (twin || !was.hadFocus) return twin?.focus({ preventScroll: true });
	}
	if (was.active.isConnected && was.hadFocus) return was.active.focus();
	if (was.target !== "main" && !was.hadFocus) return;
	const heir = was.heirs.map(byId).find((row) => row && isShown(row));
	const heading = was.section && byId(was.section)?.querySelector("h2");
	focus(heir || heading || one("h1"));
});
