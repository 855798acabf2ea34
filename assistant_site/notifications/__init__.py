"""Messages that Forenoon sends, to an address that their reader gave."""
