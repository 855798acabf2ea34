"""The writers. Tasks go in at once and can be undone; the rest goes in short transactions."""
