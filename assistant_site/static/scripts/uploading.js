// Files join the queue as soon as they are chosen, since a page that is read again would forget them.

import { on, one } from "./page.js";
import { WHOLE_ANSWER, send } from "./queue.js";

on("change", (event) => {
	const form = event.target.closest("[data-upload]");
	if (!form || !event.target.files.length) return;
	const values = new FormData(form);
	const status = one("[data-sending]", form);
	const help = status.textContent;
	const upload = {
		path: form.action,
		event,
		hasFiles: true,
		timeout: 0, // Photos may take minutes.
		isPress: true,
		asPressed: [form.action, event.timeStamp],
		values() {
			status.textContent = status.dataset.sending;
			return values;
		},
		answered: () => WHOLE_ANSWER,
		ended: () => (status.textContent = help),
	};
	form.reset();
	send(upload);
});
