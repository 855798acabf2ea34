"""Tasks on a phone: two-way CalDAV, and a secret feed from which a calendar reads their dates."""
