"""Notes and episodes, and their recall."""
