// The service worker's part in reminders. A button's action is the address that it posts to.
self.addEventListener("push", (event) => {
	const { title, ...options } = event.data.json();
	event.waitUntil(self.registration.showNotification(title, options));
});

self.addEventListener("notificationclick", (event) => {
	event.waitUntil(obeyPress(event));
});

// A press that the server did not take opens the page, so it never passes for done.
async function obeyPress({ action, notification }) {
	const reply = action && (await fetch(action, { method: "POST", redirect: "error" }).catch(() => {}));
	notification.close();
	if (!reply?.ok) await self.clients.openWindow(notification.data);
}
