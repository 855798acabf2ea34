// Starts the service worker. Browsers have one only over https and on localhost.

import { owner, worker } from "./draft-store.js";

if (owner) navigator.serviceWorker?.register(worker).catch(() => {}); // A private window may refuse.
