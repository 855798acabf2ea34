// Offers the browser's time zone in the form for a new account.

for (const select of document.querySelectorAll("select[data-browser-zone]")) {
	const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
	const untouched = select.value === "UTC" && !select.form.querySelector(".errorlist");
	const own = [...select.options].find((option) => option.value === timeZone);
	if (!untouched || !own) continue;
	// As the default, it does not count as something entered, which would make a draft.
	for (const option of select.options) option.defaultSelected = option === own;
}
