"""Pure functions on words and dates, shared by recall, search, capture and mail."""
