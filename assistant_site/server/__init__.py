"""Serving, the background worker, health and start-up checks."""
