"""Recurring series, which ask before they create anything."""
