// Every change is sent from here, one at a time and in order. A request has a `path`, an `event`, and:
//   values()            What to send when its turn comes, if anything.
//   answered(answer)    What to show: WHOLE_ANSWER, MESSAGE_ONLY, or the form for the errors.
//   ended(status)       May return a promise, for which the next waits. An answered one has no status.
// One that `isKept` is in the outbox, and is sent again from there. Retry sends the others.

import { all, isSame, make, on, one, parse, randomName } from "./page.js";
import { takeReceipt } from "./draft-store.js";
import { tellOfFailure, toast, warn } from "./toast.js";

export const WHOLE_ANSWER = "whole answer";
export const MESSAGE_ONLY = "message only";

// HTMX loses an answer whose sender has left the page. This form is never replaced, and sends for all.
const courier = document.body.appendChild(make("form", { hidden: true }));
const queue = []; // The first is on its way.
let stalled = []; // The request that failed last, and those that were waiting behind it.

export const isQueued = (matches) => queue.some(matches);

/** Call `take` in place of HTMX when a form that `matches` is submitted. */
export function takeOver(matches, take) {
	on("htmx:confirm", (event) => {
		const { elt, verb, target, triggeringEvent } = event.detail;
		if (verb !== "post" || target.id !== "main" || !elt.matches("form") || !matches(elt, triggeringEvent?.submitter)) return;
		event.preventDefault();
		take(elt, triggeringEvent);
	});
}

export function send(request) {
	// A press that failed is on no form, so Retry keeps it while the link is down.
	if (!request.isKept) stalled = stalled.filter((each) => each.isPress && !isSame(each.asPressed, request.asPressed));
	if (queue.push(request) === 1) work();
}

async function work() {
	const offeredRetry = one("[data-retry]", toast);
	while (queue.length) {
		const [request] = queue;
		const values = request.values();
		const status = values ? await post(request, values) : 200;
		if (request.wasDiverted) return stall(0);
		if (status !== 200 && status !== 422) return stall(status);
		if (!request.isKept) stalled = [];
		await request.ended();
		queue.shift();
	}
	if (offeredRetry && stalled.length) tellOfFailure(0, retry); // The outbox's messages have covered it.
}

/** Stop at a failure, since going on would change the order, and the next message would hide this one. */
function stall(status) {
	const failed = queue.splice(0);
	failed.forEach((request, at) => request.ended(at ? 0 : status));
	const retried = failed.filter(({ isKept }) => !isKept);
	stalled.push(...retried);
	if (retried.length && status !== "logged out") tellOfFailure(status, retry);
}

const retry = () => stalled.splice(0).forEach(send);

function post(request, values) {
	const headers = { "HX-Boosted": "true", "Forenoon-Sending": randomName() };
	request.once = values.get("once");
	takeReceipt();
	courier.enctype = request.hasFiles ? "multipart/form-data" : "";
	courier.setAttribute("hx-request", JSON.stringify({ timeout: request.timeout }));
	return new Promise((resolve) => {
		const awaitEnd = ({ detail: { xhr } }) =>
			xhr.addEventListener("loadend", () => resolve(xhr.getResponseHeader("HX-Redirect") ? "logged out" : xhr.status));
		courier.addEventListener("htmx:beforeSend", awaitEnd, { once: true });
		const { path, event } = request;
		htmx.ajax("post", path, { source: courier, target: courier, values, headers, event }).catch(() => {});
	});
}

function readAnswer(request, xhr) {
	const page = parse(xhr.response);
	const problems = all(".errorlist li, .toast.warning span", page).map((each) => each.textContent);
	const hasReceipt = takeReceipt() === request.once;
	return {
		isSaved: hasReceipt || !problems.length,
		hasErrors: one(".errorlist", page) !== null,
		hasMessage: one(".toast", page) !== null,
		isOurs: hasReceipt || one("#main, .errorlist", page) !== null,
		reason: problems.join(" "),
		// An answer without a redirect, such as a new token, cannot be read again.
		canBeSkipped: hasReceipt,
		path: new URL(xhr.responseURL).pathname,
	};
}

// It captures, so that the other scripts see the swap as it will be.
on("htmx:beforeSwap", ({ detail }) => {
	if (detail.requestConfig.elt !== courier || !detail.shouldSwap) return;
	const answer = readAnswer(queue[0], detail.xhr);
	// A shop's Wi-Fi may answer with its own login page.
	queue[0].wasDiverted = queue[0].isKept && !answer.isOurs;
	detail.shouldSwap = !queue[0].wasDiverted;
	if (!detail.shouldSwap) return;
	const shown = queue[0].answered(answer);
	const isForm = detail.target === courier;
	if (isForm && shown instanceof HTMLFormElement) detail.target = shown;
	else if (isForm || shown === MESSAGE_ONLY) {
		detail.shouldSwap = false;
		if (answer.isSaved) htmx.swap(toast, detail.serverResponse, { swapStyle: "none", ignoreTitle: true });
		else warn(answer.reason);
	}
}, { capture: true });

// Any other request only reads, and Retry asks again with what is on the screen.
function offerToAskAgain({ detail: { requestConfig, target, xhr } }) {
	const { elt, verb, path } = requestConfig;
	const refreshesItself = elt === target; // Such as a preview. Nobody is waiting for it.
	if (elt === courier || refreshesItself) return;
	tellOfFailure(xhr.status, () => {
		if (stalled.length) retry();
		else htmx.ajax(verb, path, { source: elt, target });
	});
}

for (const failure of ["htmx:sendError", "htmx:timeout", "htmx:responseError"]) on(failure, offerToAskAgain);
