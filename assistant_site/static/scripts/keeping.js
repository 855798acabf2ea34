// Keeps a copy of each live page as it was last shown, for the service worker (worker.js).
// Browsers have both only over https and on localhost.

import { owner, pageCache, worker } from "./draft-store.js";
import { all, onRender, one } from "./page.js";

const workers = owner && navigator.serviceWorker;

async function keep(path, html) {
	await workers.ready;
	const cache = await caches.open(pageCache);
	const kept = (await cache.keys()).map(({ url }) => url);
	const loaded = performance.getEntriesByType("resource").map(({ name }) => name);
	await cache.addAll([...new Set(loaded)].filter((url) => /\.(js|css)$/.test(url) && !kept.includes(url)));
	await cache.put(path, new Response(html));
}

workers?.register(worker).catch(() => {}); // A private window may refuse.

onRender(({ target }) => {
	const isWhole = target === document || target.id === "main";
	if (!workers || !isWhole || location.search || !one("main[data-stamp]:not([data-kept-at])")) return;
	const copy = document.documentElement.cloneNode(true);
	for (const passing of all("#toast > *, body > form", copy)) passing.remove();
	Object.assign(one("main", copy).dataset, { stamp: "none", keptAt: Date.now() });
	keep(location.pathname, `<!doctype html>${copy.outerHTML}`).catch(() => {});
});
