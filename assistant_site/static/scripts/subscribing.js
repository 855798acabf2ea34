// Subscribes this browser to push messages, and gives the server the subscription.
document.addEventListener("click", async ({ target }) => {
	const form = target.closest("#subscribe button")?.form;
	if (!form) return;
	try {
		if ((await Notification.requestPermission()) !== "granted") throw new Error("Not allowed");
		const key = await fetch(form.dataset.keyUrl, { redirect: "error" });
		const applicationServerKey = await key.text();
		const { pushManager } = await navigator.serviceWorker.ready;
		// An earlier one may be another member's, or made for another key.
		await (await pushManager.getSubscription())?.unsubscribe();
		const options = { userVisibleOnly: true, applicationServerKey };
		form.elements.subscription.value = JSON.stringify(await pushManager.subscribe(options));
		form.submit();
	} catch {
		form.querySelector("[role=alert]").hidden = false;
	}
});
