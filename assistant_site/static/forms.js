// A browser sends an impossible or half-typed date, time or number as empty, which would erase the
// stored one. Only the browser can tell the two apart, even where the server checks all the rest.
document.addEventListener(
  "submit",
  (event) => {
    const unreadable = [...event.target.elements].filter((field) => field.validity?.badInput);
    const shown = unreadable.find((field) => field.offsetParent);
    if (!shown) return;
    event.preventDefault();
    event.stopPropagation(); // Or HTMX would send it.
    shown.reportValidity();
  },
  { capture: true },
);
