// Shows what is in the outbox: ticked circles, lines below their box, and a count in the page's head.

import { takeLine } from "./boxes.js";
import { changes, home, removeChange } from "./draft-store.js";
import { draftedForms, formWith } from "./drafts.js";
import { isBox, isTick, keyOf, write } from "./fields.js";
import { add, amend, changeOf, flush, isOffline, waiting, withdraw } from "./outbox.js";
import { all, byId, fromTemplate, make, on, onRender, one } from "./page.js";
import { takeOver } from "./queue.js";

const { lang } = document.documentElement;

const boxes = () => draftedForms().filter(isBox);
const boxFor = ({ key }) => key && (formWith(key) ?? boxes()[0]);
const tickOf = (circle, among) => among.find(({ path }) => path === circle.getAttribute("formaction"));

takeOver((form, button) => isTick(button), (form, event) => {
	const circle = event.submitter;
	const tick = tickOf(circle, waiting());
	if (!tick) add({ path: circle.getAttribute("formaction"), content: [], text: circle.getAttribute("aria-label") }, event);
	else if (isOffline()) withdraw(tick); // While an answer is awaited, it is only a repeated press.
});

function statusWords() {
	if (!isOffline()) return "";
	const { dataset, content } = byId("outbox");
	const keptAt = Number(byId("main").dataset.keptAt);
	const count = waiting().filter(({ isWithdrawal }) => !isWithdrawal).length;
	const plural = new Intl.PluralRules(lang);
	const sample = all("data", content).find(({ value }) => plural.select(value) === plural.select(count));
	const when = { day: "numeric", month: "short", hour: "2-digit", minute: "2-digit", hourCycle: "h23" };
	const asOf = keptAt && `${dataset.asOf} ${new Date(keptAt).toLocaleString(lang === "en" ? "en-GB" : lang, when)}`;
	return [dataset.offline, count && sample.textContent.replace(/\d/, count), asOf].filter(Boolean).join(" · ");
}

function listed(change) {
	const item = fromTemplate("unsent-line");
	const state = change.refusal ? (change.failure ? "failed" : "refused") : isOffline() ? "waiting" : "sending";
	for (const part of all("[data-when]", item)) part.hidden = !part.dataset.when.includes(state);
	one("[data-do=change]", item).hidden ||= !boxFor(change);
	one("[data-text]", item).textContent = change.text;
	one("[data-reason]", item).textContent = change.refusal ?? "";
	item.dataset.once = change.once;
	return item;
}

/** Put a part at the end of `parent`. One that is unchanged stays, and so keeps the focus. */
function put(parent, tag, className, children) {
	const part = make(tag, { className, ariaLive: "polite" });
	part.append(...children);
	const old = one(`:scope > [class="${className}"]`, parent);
	if (old?.isEqualNode(part)) return;
	old?.remove();
	if (part.textContent) parent.append(part);
}

function show() {
	if (!byId("outbox")) return;
	const [kept, ticks] = [changes(), waiting()];
	for (const circle of all(".circle")) circle.parentElement.classList.toggle("ticked", Boolean(tickOf(circle, ticks)));
	for (const box of boxes()) put(box, "ul", "unsent", kept.filter(({ key }) => key === keyOf(box)).map(listed));
	const head = one(".page-head") ?? byId("main");
	put(head, "p", "lead offline", [statusWords()]);
	const near = kept.filter(({ page }) => [page, home].includes(location.pathname));
	put(head, "ul", "unsent", near.filter(({ key, refusal }) => refusal && !formWith(key)).map(listed));
}

const answers = {
	retry: (change) => amend(change, { refusal: undefined, failure: undefined }),
	dismiss: removeChange,
	change(change) {
		const box = boxFor(change);
		withdraw(change);
		if (box.elements.text.value.trim()) takeLine(box);
		write(box, change.entered);
		box.elements.text.focus();
	},
};

on("click", ({ target }) => {
	const change = target.dataset.do && changeOf(target.parentElement.dataset.once);
	if (!change) return;
	answers[target.dataset.do](change);
	flush();
});

onRender(show);
on("forenoon:outbox", show);
addEventListener("storage", show);
