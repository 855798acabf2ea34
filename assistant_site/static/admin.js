// The admin's search-as-you-type boxes come without a name for screen readers.
addEventListener("load", () =>
	// They are made by jQuery's ready handlers, and this one waits its turn behind those.
	django.jQuery(() => {
		for (const select of document.querySelectorAll("select.admin-autocomplete")) {
			for (const part of select.nextElementSibling.querySelectorAll("[role]")) {
				part.removeAttribute("aria-labelledby");
				part.setAttribute("aria-label", select.labels[0].textContent);
			}
		}
	}),
);
