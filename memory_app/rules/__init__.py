"""The decisions of memory, as pure functions: no Django, no clock, no network."""
