"""The morning digest: once a day, to an address that its owner gave, and only with news."""
