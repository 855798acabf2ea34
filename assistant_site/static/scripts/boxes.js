// The boxes for adding a task, a subtask or a memory. A line leaves its box as soon as it is entered,
// which frees the box for the next. It is listed below the box, and kept in the draft, until it is saved.

import { draftOf, formWith, takesDraft, tellOfSaving, update } from "./drafts.js";
import { actionOf, contentOf, isBox, keyOf, read, write } from "./fields.js";
import { release } from "./in-place.js";
import { all, fromTemplate, on, onRender, randomName } from "./page.js";
import { MESSAGE_ONLY, WHOLE_ANSWER, isQueued, send, takeOver } from "./queue.js";

let untouchedBox; // The key of the box to which a line has returned, until the person turns to that line.

const linesOf = (key) => draftOf(key).lines;
const textOf = (key) => formWith(key)?.elements.text.value;
const isOnItsWay = (line) => isQueued((request) => request.line === line && !request.isOver);

function setLines(key, lines) {
  update(key, { lines });
  showLines();
}

const removeLine = (key, line) => setLines(key, linesOf(key).filter((each) => each !== line));

/** Move what the box holds to the end of its lines. With `isRetry`, it corrects the line that came back. */
function takeLine(form, { button, isRetry } = {}) {
  const key = keyOf(form);
  const { base, returned } = draftOf(key);
  // The server may have saved a line that came back. Other words in its place must not undo that unasked.
  const continues = returned && textOf(key).startsWith(returned.entered.text[0]);
  const earlier = isRetry || continues ? returned : undefined;
  const line = {
    path: actionOf(form),
    content: contentOf(form),
    choice: button?.name ? [button.name, button.value] : returned?.choice,
    entered: read(form),
    once: earlier?.once ?? randomName(),
    isAgain: earlier?.isAgain,
  };
  for (const note of all(".quick-note", form)) htmx.trigger(note, "htmx:abort");
  for (const stale of all(".quick-note > *, .errorlist", form)) stale.remove();
  form.elements.text.removeAttribute("aria-invalid");
  write(form, { ...base, text: [""] });
  update(key, { fields: {}, base: {}, lines: [...linesOf(key), line] });
  showLines();
}

/** Move a line back into its box, which must be empty. */
function returnLine(key, line) {
  removeLine(key, line);
  write(formWith(key), line.entered);
  update(key, { returned: line });
}

class Line {
  constructor(key, line, event) {
    Object.assign(this, { key, line, event, path: line.path });
  }

  values() {
    const values = new FormData(document.getElementById("act"));
    for (const [name, value] of this.line.content) values.append(name, value);
    if (this.line.choice) values.set(...this.line.choice);
    if (this.line.isAgain) values.set("again", "yes");
    values.set("once", this.line.once);
    return values;
  }

  /** Return true if the box has nothing else to do: no text, and no other line. */
  get isAlone() {
    return textOf(this.key) === "" && linesOf(this.key).every((line) => line === this.line);
  }

  answered(answer) {
    const { key, line, isAlone } = this;
    this.isOver = true;
    if (answer.isSaved) {
      removeLine(key, line);
      tellOfSaving(key, line.entered);
      if (isAlone) release(key);
      const leadsAway = answer.path !== location.pathname;
      return leadsAway && !isAlone ? MESSAGE_ONLY : WHOLE_ANSWER;
    }
    if (isAlone) this.#giveBack();
    else setLines(key, linesOf(key).map((each) => (each === line ? { ...line, refusal: answer.reason } : each)));
    return isAlone && answer.hasErrors ? formWith(key) : MESSAGE_ONLY;
  }

  ended(wasAnswered) {
    if (wasAnswered) return;
    this.line.isAgain = true;
    if (this.isAlone) this.#giveBack();
    showLines();
  }

  #giveBack() {
    returnLine(this.key, this.line);
    untouchedBox = this.key;
  }

  retry() {
    const { key, line, event } = this;
    if (draftOf(key).returned === line && textOf(key)?.trim()) takeLine(formWith(key), { isRetry: true });
    sendLines(key, event);
  }
}

function sendLines(key, event) {
  for (const line of linesOf(key)) {
    if (!line.refusal && !isOnItsWay(line)) send(new Line(key, line, event));
  }
  showLines();
}

function showLines() {
  for (const form of all("form").filter((each) => takesDraft(each) && isBox(each))) {
    const key = keyOf(form);
    form.querySelector(".unsent")?.remove();
    if (!linesOf(key).length) continue;
    const list = Object.assign(document.createElement("ul"), { className: "unsent" });
    list.append(...linesOf(key).map((line) => listed(form, line)));
    form.append(list);
  }
}

function listed(form, line) {
  const key = keyOf(form);
  const item = fromTemplate("unsent-line");
  const state = isOnItsWay(line) ? "sending" : line.refusal ? "refused" : "waiting";
  for (const part of all("[data-when]", item)) part.hidden = !part.dataset.when.includes(state);
  item.querySelector("[data-text]").textContent = line.entered.text[0];
  item.querySelector("[data-reason]").textContent = line.refusal ?? "";
  item.querySelector("[data-send]").addEventListener("click", () => sendLines(key));
  item.querySelector("[data-change]").addEventListener("click", () => {
    if (textOf(key).trim()) takeLine(form);
    returnLine(key, line);
    form.elements.text.focus();
  });
  return item;
}

takeOver(isBox, (form, event) => {
  const key = keyOf(form);
  if (textOf(key).trim() || !linesOf(key).length) takeLine(form, { button: event.submitter });
  sendLines(key, event);
});

onRender(showLines);

// Someone who goes on with the next line has not seen that the last one came back. It makes way again,
// unless they first turn to it: with the pointer, an arrow key, Backspace or a space.

on("beforeinput", ({ target, inputType, data }) => {
  const key = untouchedBox;
  untouchedBox = undefined;
  if (!key || target !== formWith(key)?.elements.text) return;
  const startsWord = inputType.startsWith("insert") && /^[\p{L}\p{N}]/u.test(data ?? "");
  if (startsWord && target.selectionStart === target.value.length) takeLine(target.form);
});

on("pointerdown", () => (untouchedBox = undefined));

on("keydown", (event) => {
  if (/^(Arrow|Home|End|Tab)/.test(event.key)) untouchedBox = undefined;
  const hasModifier = event.shiftKey || event.ctrlKey || event.metaKey || event.altKey;
  if (event.key !== "Enter" || hasModifier || event.isComposing || !event.target.matches(".quick > textarea")) return;
  event.preventDefault();
  event.target.form.requestSubmit();
});
