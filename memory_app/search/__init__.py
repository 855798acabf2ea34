"""Search through one person's memories, and the notes that others share with them.

recall       the search itself, and the list that is shown with no query
related      memories shown unasked beside a task, a mail or a new note
terms        which terms a query looks for, with completions and compounds
bm25         the arithmetic of the score; `postings` has the database add it up
passages     the highlighted part of a hit
spelling     "Did you mean"
meaning      search by meaning; `vectors` wraps the optional libraries that it needs
reranking    reorders its best hits; `reranker` runs the model, and `model_files` fetches both
index        updates the tables in `models`; `rebuilding` makes them anew
mentions     the names and links of notes, which `index` also keeps
"""

import os

# onnxruntime and huggingface_hub report on their use unless told not to before they are imported.
# Only modules of this package import them, so these lines always run first.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
