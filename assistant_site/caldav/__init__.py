"""The calendar feed: a secret address from which a phone reads a member's dates."""
