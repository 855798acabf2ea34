// What HTML and HTMX cannot do alone: keys, focus, and telling of a failed request.
// Every page works without this script.

const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const isShown = (element) => element.checkVisibility?.() ?? element.offsetParent !== null;
const rows = (root) => all(".row[id]", root).filter(isShown);
const on = (name, handle) => document.addEventListener(name, handle);
const toast = document.getElementById("toast");
const TYPED = "textarea, select, input:not([type=checkbox], [type=radio], [type=hidden], [type=file])";

function focus(element) {
  if (element && element.tabIndex < 0) element.tabIndex = -1;
  element?.focus();
}

// Keys. An element says which key presses it with data-key; the focused row's own come first.

function step(by) {
  const shown = rows();
  const at = shown.indexOf(document.activeElement.closest(".row"));
  focus(at < 0 ? shown.at(by > 0 ? 0 : -1) : shown[at + by]);
}

function bound(key) {
  const selector = `[data-key="${CSS.escape(key)}"]`;
  const row = document.activeElement.closest(".row");
  const onPage = all(selector).findLast((each) => isShown(each) && !each.closest(".row"));
  // On a finished subtask, x must not complete the task that the page is about.
  return row?.querySelector(selector) ?? (row && key === "x" ? undefined : onPage);
}

function press(element) {
  if (element.matches(TYPED)) return element.focus();
  element.click();
  if (element.matches("[open] > summary")) element.nextElementSibling.querySelector("button")?.focus();
}

function backOut() {
  const active = document.activeElement;
  const unfolded = active.closest("details[open]") ?? active.querySelector(".row details[open]");
  const cancel = active.closest("form")?.querySelector('[data-key="Escape"]');
  if (unfolded) {
    unfolded.open = false;
    unfolded.querySelector("summary").focus();
  } else if (cancel) cancel.click();
  else if (active.matches(TYPED)) active.blur();
  else if (toast.firstElementChild) toast.replaceChildren();
  else bound("Escape")?.click();
}

on("keydown", (event) => {
  const { target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  if (event.key === "Enter" && !event.shiftKey && target.matches(".quick > textarea")) {
    event.preventDefault();
    return target.form.requestSubmit();
  }
  if (!("keys" in document.body.dataset) || document.querySelector("dialog[open]")) return;
  if (event.key === "Escape") return backOut();
  if (target.matches(TYPED) || (event.key === "Enter" && !target.matches(".row"))) return;
  // On a Cyrillic layout, go by where the key is.
  const key = /^[а-яё]$/.test(event.key) ? event.code.replace("Key", "").toLowerCase() : event.key;
  if (key === "j" || key === "k") step(key === "j" ? 1 : -1);
  else if (event.repeat) return; // A held key would act on one row after another.
  else if (key === "?") document.getElementById("keys").showModal();
  else if (bound(key)) press(bound(key));
  else return;
  event.preventDefault();
});

// HTMX follows a button's formaction and value only where the button stands inside its form.
on("htmx:configRequest", ({ detail }) => {
  const button = detail.triggeringEvent?.submitter;
  if (button?.hasAttribute("formaction")) detail.path = button.getAttribute("formaction");
  if (button?.name) detail.formData.set(button.name, button.value);
});

// The second click of a double click would land on the row that has moved up in the meantime.
function dropSecondClick(event) {
  if (event.detail < 2 || !event.target.closest("button, a[hx-boost]")) return;
  event.preventDefault();
  event.stopPropagation();
}

document.addEventListener("click", dropSecondClick, { capture: true });

// The plain buttons share one form, which each answer replaces. So a press that is made while an
// answer is awaited takes its turn afterwards, with the new form.

let awaited;
let presses = [];

function waitForTurn(event) {
  const { submitter } = event;
  if (!awaited || event.target.id !== "act" || !submitter) return;
  event.preventDefault();
  event.stopPropagation();
  const isSame = (other) => other?.formAction === submitter.formAction && other.value === submitter.value;
  if (![awaited.submitter, ...presses].some(isSame)) presses.push(submitter);
}

document.addEventListener("submit", waitForTurn, { capture: true });

on("htmx:beforeSend", ({ detail: { xhr, requestConfig } }) => {
  if (requestConfig.verb !== "post" || !requestConfig.boosted) return;
  awaited = { submitter: requestConfig.triggeringEvent?.submitter };
  xhr.addEventListener("loadend", () => {
    awaited = undefined;
    if (xhr.status !== 200) presses = []; // Their messages would hide the failure.
    const form = document.getElementById("act");
    if (presses.length) form.requestSubmit(form.appendChild(presses.shift().cloneNode()));
  });
});

// After a swap, give back what the person had: focus, text typed elsewhere, open forms and unfolded rows.

let before;

on("htmx:beforeSwap", ({ detail }) => {
  const sender = detail.requestConfig.elt;
  if (!detail.shouldSwap) return;
  const active = document.activeElement === document.body ? sender : document.activeElement;
  const row = active.closest(".row[id]");
  const neighbours = row ? rows(row.parentElement) : [];
  const at = neighbours.indexOf(row);
  const pressed = detail.requestConfig.triggeringEvent?.submitter ?? sender;
  const sentBox = sender.matches(".quick") && detail.xhr.status === 200 && sender.elements.text;
  if (sentBox) {
    // What was typed after Enter is the start of the next line.
    const sent = detail.requestConfig.formData.get("text");
    if (sentBox.value.startsWith(sent)) sentBox.value = sentBox.value.slice(sent.length);
  }
  before = {
    active,
    hadFocus: detail.target.contains(document.activeElement),
    undid: pressed.id === "undo",
    rows: new Map(rows().map((each) => [each.id, each.textContent])),
    heirs: [...neighbours.slice(at), ...neighbours.slice(0, at).reverse()].map((each) => each.id),
    section: active.closest("section[id]")?.id,
    unfolded: all(".unfold[open]").map((each) => each.parentElement.id).filter((id) => id !== row?.id),
    editing: all(".row[id] > form.stack, #task-body > form").filter((form) => !form.contains(pressed)),
    typed: all(".quick > [id]").filter((box) => box.value && (box === sentBox || box.form !== (sender.form ?? sender))),
  };
});

on("htmx:afterSettle", ({ target }) => {
  if (!before) return;
  const was = before;
  before = undefined;
  for (const old of was.typed.filter((box) => !box.isConnected)) {
    const box = document.getElementById(old.id);
    if (!box || box.value === old.value) continue;
    box.value = old.value;
    box.dispatchEvent(new Event("input", { bubbles: true }));
  }
  for (const form of was.editing.filter((each) => !each.isConnected)) {
    const place = document.getElementById(form.parentElement?.id);
    if (!place) continue;
    place.replaceChildren(form);
    htmx.process(form);
    if (form.contains(was.active)) was.active.focus();
  }
  for (const id of was.unfolded) document.getElementById(id)?.querySelector(".unfold")?.setAttribute("open", "");
  const invalid = was.active.isConnected ? null : target.querySelector?.('[aria-invalid="true"]');
  const restored = was.undid && rows().find((row) => !was.rows.has(row.id));
  const changed = was.undid && rows().find((row) => was.rows.get(row.id) !== row.textContent);
  if (invalid || restored || changed) return focus(invalid || restored || changed);
  if (document.activeElement !== document.body) return;
  if (target.id !== "main" && !was.hadFocus) return;
  const heir = was.heirs.map((id) => document.getElementById(id)).find((row) => row && isShown(row));
  const heading = was.section && document.getElementById(was.section)?.querySelector("h2");
  focus(heir || heading || document.querySelector("h1"));
});

// A failed request. Sending it again is safe, since the server obeys a form once.

function tellOfFailure({ detail }) {
  const { elt, verb, path, formData } = detail.requestConfig;
  const status = detail.xhr.status;
  const message = document.getElementById("failure").content.cloneNode(true);
  const kind = message.querySelector(`[data-when="${status}"]`) ? `${status}` : "error";
  for (const words of all("[data-when]", message)) words.hidden = words.dataset.when !== kind;
  message.querySelector("[data-retry]").addEventListener("click", () => {
    toast.replaceChildren();
    if (kind === "403") location.reload();
    else htmx.ajax(verb, path, { source: elt, target: detail.target, values: formData });
  });
  toast.replaceChildren(message);
}

for (const failure of ["htmx:sendError", "htmx:timeout", "htmx:responseError"]) on(failure, tellOfFailure);

// Small things.

on("click", ({ target }) => {
  if (target.matches("[data-dismiss]")) toast.replaceChildren();
  for (const menu of all(".menu[open]")) menu.open = menu.contains(target);
  if (target.matches("[data-ticks]")) {
    for (const box of all(`[name="${target.dataset.ticks}"]`)) box.checked = target.checked;
  }
  if (target.matches("[data-copy]")) copy(target);
});

function copy(button) {
  const source = document.getElementById(button.dataset.copy);
  // The clipboard API is missing over plain http, as on a home network.
  const box = document.body.appendChild(document.createElement("textarea"));
  Object.assign(box, { className: "unseen", readOnly: true, value: source.value ?? source.textContent });
  box.focus({ preventScroll: true });
  box.select();
  if (document.execCommand("copy") && button.dataset.copied) button.textContent = button.dataset.copied;
  box.remove();
  button.focus();
}

// A page that shows "today" says for how many seconds that holds, and is read again after them.
let loadedAt = Date.now();

on("htmx:afterSettle", ({ target }) => {
  if (target.id === "main") loadedAt = Date.now();
});

function refreshIfOutdated() {
  const seconds = document.querySelector("[data-holds-for]")?.dataset.holdsFor;
  if (document.hidden || !seconds || Date.now() < loadedAt + seconds * 1000) return;
  htmx.ajax("get", location.href, { source: "#main", target: "#main" });
}

on("visibilitychange", refreshIfOutdated);
addEventListener("focus", refreshIfOutdated);
setInterval(refreshIfOutdated, 60_000);

// On a phone, a row of tabs may be wider than the screen.
for (const tab of all(".tabs [aria-current]")) {
  tab.parentElement.scrollLeft = tab.offsetLeft - innerWidth / 2;
}

for (const select of all("select[data-browser-zone]")) {
  const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
  const untouched = select.value === "UTC" && !select.form.querySelector(".errorlist");
  if (untouched && [...select.options].some((option) => option.value === timeZone)) select.value = timeZone;
}
