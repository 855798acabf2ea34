"""Search by meaning. `embedder` and `fusion` need the `semantic` extra; import them on use."""
