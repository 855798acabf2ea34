// The service worker. It always asks the server first, and falls back on what keeping.js has kept.
// POLICY and OFFLINE_PAGE come from the template server/service-worker.js, which imports this.

const PATIENCE_MS = 6000;

const asPage = (body, status) =>
	new Response(body, { status, headers: { "Content-Type": "text/html; charset=utf-8", "Content-Security-Policy": POLICY } });

async function forget(request) {
	for (const name of await caches.keys()) await (await caches.open(name)).delete(request);
}

async function answer(request) {
	const isPage = request.mode === "navigate";
	const fresh = fetch(request).catch(() => undefined);
	const kept = await caches.match(request, { ignoreVary: true }).catch(() => undefined);
	if (!kept) return (await fresh) ?? (isPage ? asPage(OFFLINE_PAGE, 503) : Response.error());
	const response = await Promise.race([fresh, new Promise((resolve) => setTimeout(resolve, PATIENCE_MS))]);
	// A proxy answers with these when it cannot reach the server.
	if (!response || [502, 503, 504].includes(response.status)) return isPage ? asPage(kept.body, 200) : kept;
	if (response.status === 404) await forget(request); // Such as a list that is no longer shared.
	return response;
}

addEventListener("install", () => skipWaiting());

addEventListener("fetch", (event) => {
	const { method, destination } = event.request;
	if (method === "GET" && ["document", "script", "style"].includes(destination)) event.respondWith(answer(event.request));
});
