// A browser sends a half-typed date, time or number as empty, which would erase the stored one.
document.addEventListener("submit", (event) => {
	const unreadable = [...event.target.elements].find((field) => field.validity?.badInput && field.offsetParent);
	if (!unreadable) return;
	event.preventDefault();
	event.stopPropagation(); // Or HTMX would send it.
	unreadable.reportValidity();
}, { capture: true });
