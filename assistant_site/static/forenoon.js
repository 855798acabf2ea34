// What HTML and HTMX cannot do alone. Every page works without these scripts.

import "./scripts/keeping.js"; // First, to copy a page before the others add to it.
import "./scripts/drafts.js";
import "./scripts/in-place.js";
import "./scripts/saving.js";
import "./scripts/boxes.js";
import "./scripts/waiting.js";
import "./scripts/uploading.js";
import "./scripts/searching.js";
import "./scripts/keys.js";
import "./scripts/controls.js";
import "./scripts/live.js";
import "./scripts/focus.js"; // Last, since the others put back what may take the focus.
