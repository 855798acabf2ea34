"""Search by meaning. `embedder` and `fusion` need the `semantic` extra; import them on use."""

import os

# Both libraries report on their use unless told otherwise before they are imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
