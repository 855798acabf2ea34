// The message at the foot of the page, where the script has something to say.

import { all, fromTemplate, on } from "./page.js";

export const toast = document.getElementById("toast");

/** Say that a request failed with this status, or got no answer, and offer to call `retry`. */
export function tellOfFailure(status, retry) {
  const message = fromTemplate("failure");
  const kind = message.querySelector(`[data-when="${status}"]`) ? `${status}` : "error";
  for (const words of all("[data-when]", message)) words.hidden = words.dataset.when !== kind;
  message.querySelector("[data-retry]").addEventListener("click", () => {
    toast.replaceChildren();
    if (kind === "403") location.reload(); // The page is out of date. Its drafts will come back.
    else retry();
  });
  toast.replaceChildren(message);
}

/** Say why a form was refused, where the form is no longer there to say it. */
export function tellOfRefusal(reason) {
  const message = fromTemplate("failure");
  for (const part of all("[data-when], [data-retry]", message)) part.remove();
  message.prepend(Object.assign(document.createElement("span"), { textContent: reason }));
  toast.replaceChildren(message);
}

on("click", ({ target }) => {
  if (target.matches("[data-dismiss]")) toast.replaceChildren();
});
